"""`archline init`: writes the inferred layers as rules."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from archline.api.project import Project
from archline.api.queries.init import propose
from archline.cli.loading import progress_bar, warn_of_gaps
from archline.cli.options import add_input
from archline.errors import ArchlineError
from archline.report.columns import counted, printable
from archline.report.init import proposal_toml
from archline.settings.reading import OWN_NAME


def configure(parser: ArgumentParser) -> None:
    add_input(parser, "a folder")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--print", action="store_true", help="print the rules, and write no file")
    where.add_argument(
        "--output", "-o", type=Path, metavar="FILE", help=f"write this new file, not {OWN_NAME}"
    )


def run(arguments: Namespace) -> int:
    with progress_bar("Reading") as progress:
        project = Project(arguments.input, None, progress)
    warn_of_gaps(project)
    if not arguments.print and not arguments.output:
        _refuse_to_displace(project)
    rules = propose(project.codebase)
    if not rules:
        raise ArchlineError("no layers to write: no folder has parts that import each other in one direction")
    text = proposal_toml(rules)
    if arguments.print:
        sys.stdout.buffer.write(text.encode())
        return 0
    path = arguments.output or Path(arguments.input, OWN_NAME)
    try:
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise ArchlineError(f"cannot write {path}: {error.strerror}") from error
    lines = [f"Wrote {path}:"]
    for rule in rules:
        exceptions = f", {counted(len(rule.ignore), 'exception')}" if rule.ignore else ""
        lines.append(f"  {rule.name}: {counted(len(rule.layers), 'layer')}{exceptions}")
    step = "run `archline check`" if path.name == OWN_NAME else f"add the rules to {OWN_NAME}"
    lines.append(f"Read it over, then {step}.")
    sys.stdout.buffer.write("".join(f"{printable(line)}\n" for line in lines).encode())
    return 0


def _refuse_to_displace(project: Project) -> None:
    """A new file would hide our settings in `pyproject.toml`, and any settings in a folder above."""
    if place := project.loaded.place:
        reason = "these settings exist already. `archline init --print` shows the rules, to add by hand"
        raise ArchlineError(reason, os.path.relpath(place.path))
    if project.scope:
        raise ArchlineError(
            f"this folder is part of the project in {project.root}. Run `archline init` there"
        )
