"""`archline graph`."""

from argparse import ArgumentParser, Namespace

from archline.api.snapshot import Snapshot
from archline.cli.loading import load
from archline.cli.options import add_input, add_output, emit, emit_json
from archline.errors import ArchlineError
from archline.report.graph import gaps_text, graph_text


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    add_output(parser, "tsv", "csv", "mdg", "rsf", "gml", "graphml", "dot")
    view = parser.add_mutually_exclusive_group()
    view.add_argument(
        "--definitions", action="store_true", help="follow re-exports to the file that defines each name"
    )
    view.add_argument("--gaps", action="store_true", help="list skipped files and unresolved imports instead")


def run(arguments: Namespace) -> int:
    # A graph is mostly exported once, and to start a cache would add a quarter to the time.
    snapshot = load(arguments.input, starts_cache=False)
    if arguments.gaps:
        if not isinstance(snapshot, Snapshot) or arguments.format not in ("text", "json"):
            raise ArchlineError("--gaps needs a folder, and the format text or json")
        gaps = snapshot.gaps()
        emit_json(arguments, gaps) if arguments.format == "json" else emit(arguments, gaps_text(gaps))
    elif arguments.format == "text":
        graph = snapshot.graph(arguments.definitions)
        emit(arguments, graph_text(graph, snapshot.gaps() if isinstance(snapshot, Snapshot) else None))
    elif arguments.format == "json":
        emit_json(arguments, snapshot.graph(arguments.definitions))
    else:
        from archline.report.graph_files import graph_file

        emit(arguments, graph_file(snapshot, arguments.format, arguments.definitions))
    return 0
