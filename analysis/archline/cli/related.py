"""`archline related`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from archline.api.project import project_around
from archline.cli.loading import add_root, load_folder
from archline.cli.options import add_output, emit, emit_json, warn
from archline.errors import ArchlineError
from archline.report.related import related_paths, related_text


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="a file, a folder or a module")
    parser.add_argument(
        "--top", type=int, default=10, metavar="N", help="how many files to list (default: 10)"
    )
    parser.add_argument(
        "--since",
        metavar="REV",
        help="leave out what has changed since the merge base with REV; with no FILE, ask about all of that",
    )
    parser.add_argument("--tests", action="store_true", help="list the tests to run first")
    add_root(parser)
    add_output(parser, "paths")


def run(arguments: Namespace) -> int:
    files, since = arguments.files, arguments.since
    if not files and since is None:
        raise ArchlineError("name a file, or ask about a branch with `--since REV`")
    snapshot = load_folder(arguments.root or project_around(files[0] if files else "."), since)
    related = snapshot.related(*files, top=arguments.top, tests=arguments.tests, working_folder=Path.cwd())
    if related.notice:
        warn(related.notice)
    if arguments.format == "json":
        emit_json(arguments, related)
    elif arguments.format == "paths":
        emit(arguments, related_paths(related, snapshot.path, Path.cwd()))
    else:
        emit(arguments, related_text(related, None if files else since, arguments.tests))
    return 0
