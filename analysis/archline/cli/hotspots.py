"""`archline hotspots`."""

from argparse import ArgumentParser, Namespace

from archline.cli.loading import load, progress_bar
from archline.cli.options import add_input, add_output, emit, emit_json
from archline.report.hotspots import hotspots_text


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument(
        "--top", type=int, default=10, metavar="N", help="the most files, and pairs, to list (default: 10)"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="seed the search (default: 0)")
    add_output(parser)


def run(arguments: Namespace) -> int:
    snapshot = load(arguments.input)
    with progress_bar("Analysing") as progress:
        snapshot.architecture(arguments.seed, progress)
    with progress_bar("Reading the history"):
        found = snapshot.hotspots(arguments.top, arguments.seed)
    if arguments.format == "json":
        emit_json(arguments, found)
    else:
        emit(arguments, hotspots_text(found))
    return 0
