"""`archline move`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from archline.api.project import open_project, project_around
from archline.api.queries.move import split_source
from archline.cli.changes import apply_change
from archline.cli.loading import add_root, progress_bar, warn_of_faults
from archline.cli.options import add_output, emit, emit_json
from archline.report.move import move_text


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a file, a folder, or FILE:NAME[,NAME]")
    parser.add_argument("destination", metavar="DESTINATION", help="its new path, or a folder to put it in")
    parser.add_argument(
        "--dry-run", action="store_true", help="show the diff and the effect, and write nothing"
    )
    parser.add_argument(
        "--keep-importable", action="store_true", help="have the old file go on offering the moved names"
    )
    add_root(parser)
    add_output(parser)


def run(arguments: Namespace) -> int:
    here = Path.cwd()
    with progress_bar("Reading") as progress:
        folder = arguments.root or project_around(split_source(here, arguments.source)[0])
        project = open_project(folder, progress=progress)
    warn_of_faults(project.snapshot())
    with progress_bar("Rewriting"):
        move = project.move(
            arguments.source,
            arguments.destination,
            keep_importable=arguments.keep_importable,
            working_folder=here,
        )
    is_applied = not (arguments.dry_run or move.not_rewritten)
    if is_applied:
        move = apply_change(arguments, move)
    if arguments.format == "json":
        emit_json(arguments, move)
    else:
        emit(arguments, move_text(move, is_applied))
    if not (is_applied or arguments.dry_run):
        move.apply()  # It refuses, with the reason.
    return 0
