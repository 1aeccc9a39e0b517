"""Finds the subcommand, runs it, and turns whatever stops it into an exit status."""

import argparse
import gc
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from importlib import import_module
from io import StringIO
from typing import TextIO

from archline import VERSION
from archline.cli.options import show, warn
from archline.errors import ArchlineError, ArchlineWarning

# Each is a module here, with `configure(parser)` and `run(arguments) -> status`.
COMMANDS = {
    "map": "show the subsystems, layers and central files",
    "check": "report the imports that break the architecture",
    "explain": "say where a file stands, and what a change to it reaches",
    "why": "show the shortest import chains from one file to another",
    "related": "list the files that probably must change with some others",
    "hotspots": "show where change and structure hurt each other most",
    "cuts": "list the fewest imports whose removal untangles a folder",
    "move": "move a file, a folder or declarations, and rewrite what refers to them",
    "fix": "plan the changes that end findings and cycles, and make them",
    "diff": "show what changed in the architecture since a revision",
    "init": "write the inferred layers as rules that pass today",
    "hook": "tell a coding agent of the findings that its edit made",
    "mcp": "serve the architecture to a coding agent, over MCP",
    "graph": "list the direct dependencies between files",
    "cluster": "divide the files into clusters",
    "layers": "assign the files to layers",
    "compare": "measure how alike two decompositions are",
    "stability": "measure how much repeated clusterings differ",
}


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="archline", description="See the architecture of your code.")
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    # Only the chosen command is set up, as start-up is most of a small run.
    chosen = [name for name in words[:1] if name in COMMANDS]
    for name in chosen or COMMANDS:
        summary = COMMANDS[name]
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if chosen:
            module = import_module(f"archline.cli.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def run(words: Sequence[str]) -> int:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", ArchlineWarning)
            warnings.showwarning = lambda message, *_, **__: warn(str(message))
            return _dispatch(words)
    except ArchlineError as error:
        warn(str(error))
        return 2


def _dispatch(words: Sequence[str]) -> int:
    parser = _parser(words)
    try:
        # Argparse would ignore a failure to print the help.
        with redirect_stdout(StringIO()) as help_text:
            arguments = parser.parse_args(words)
    except SystemExit as stop:
        show(help_text.getvalue().encode())
        return 2 if stop.code else 0
    if arguments.version:
        show(f"archline {VERSION}\n".encode())
        return 0
    if "run" not in arguments:
        parser.print_help(sys.stderr)
        return 2
    status: int = arguments.run(arguments)
    return status


def _unwritable_stream() -> TextIO:
    """Stands in for a standard stream that was closed. Writing to it fails, as it would have."""
    descriptor = os.open(os.devnull, os.O_RDONLY)  # This takes the closed one's number, so no file can.
    os.set_inheritable(descriptor, True)
    return open(descriptor, "w", buffering=1, encoding="utf-8", errors="replace")


def main() -> None:
    # A command keeps nearly all that it allocates, so collecting would only cost time.
    gc.set_threshold(1_000_000)
    sys.stdin, sys.stdout, sys.stderr = (
        stream or _unwritable_stream() for stream in (sys.stdin, sys.stdout, sys.stderr)
    )
    try:
        status = run(sys.argv[1:])
        sys.stderr.flush()
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        status = 141
    except Exception:
        # Left alone, a crash would exit with 1, which means "findings".
        import traceback

        with suppress(OSError):  # Standard error may be the very thing that failed.
            traceback.print_exc()
        status = 2
    # Freeing a large graph object by object takes longer than some commands do.
    os._exit(status)
