"""`archline diff`."""

from argparse import ArgumentParser, Namespace

from archline.cli.cluster import add_common
from archline.cli.loading import load_folder, progress_bar
from archline.cli.options import add_input, add_output, emit, emit_json
from archline.errors import ArchlineError
from archline.report.diff import difference_markdown, difference_text


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("revision", metavar="REV", help="compare with the merge base of this and HEAD")
    add_input(parser, "a folder in a git repository")
    add_common(parser)
    add_output(parser, "markdown")


def run(arguments: Namespace) -> int:
    if arguments.input.is_file():
        raise ArchlineError(f"{arguments.input} is not a folder; `archline compare` compares saved clusters")
    snapshot = load_folder(arguments.input, arguments.revision)
    with progress_bar("Comparing"):
        found = snapshot.diff(arguments.seed)
    if arguments.format == "json":
        emit_json(arguments, found)
    else:
        render = difference_text if arguments.format == "text" else difference_markdown
        emit(arguments, render(found, arguments.revision, snapshot.import_line, arguments.all))
    return 0
