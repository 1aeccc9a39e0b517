"""Finds the subcommand, runs it, and turns whatever stops it into an exit status."""

import argparse
import gc
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from archline import VERSION
from archline.cli.options import warn
from archline.errors import ArchlineError, ArchlineWarning

# Each is a module here, with `configure(parser)` and `run(arguments) -> status`.
COMMANDS = {
    "map": "show the subsystems, layers and central files",
    "check": "report the imports that break the architecture",
    "explain": "say where a file stands, and what a change to it reaches",
    "why": "show the shortest import chains from one file to another",
    "cuts": "list the fewest imports whose removal untangles a folder",
    "diff": "show what changed in the architecture since a revision",
    "init": "write the inferred layers as rules that pass today",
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
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        # Only the chosen command is imported, as start-up is most of a small run.
        if name in words[:1]:
            module = import_module(f"archline.cli.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def run(words: Sequence[str]) -> int:
    parser = _parser(words)
    arguments = parser.parse_args(words)
    if arguments.version:
        print("archline", VERSION)
        return 0
    if "run" not in arguments:
        parser.print_help(sys.stderr)
        return 2
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", ArchlineWarning)
            warnings.showwarning = lambda message, *_, **__: warn(str(message))
            status: int = arguments.run(arguments)
    except ArchlineError as error:
        warn(str(error))
        return 2
    return status


def main() -> None:
    # A command keeps nearly all that it allocates, so collecting would only cost time.
    gc.set_threshold(1_000_000)
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        status = 141
    except Exception:
        # Left alone, a crash would exit with 1, which means "findings".
        import traceback

        traceback.print_exc()
        status = 2
    sys.stderr.flush()
    # Freeing a large graph object by object takes longer than some commands do.
    os._exit(status)
