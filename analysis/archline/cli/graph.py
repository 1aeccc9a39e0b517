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
    parser.add_argument(
        "--gaps", action="store_true", help="list skipped files and unresolved imports instead"
    )


def run(arguments: Namespace) -> int:
    snapshot = load(arguments.input)
    if arguments.gaps:
        if not isinstance(snapshot, Snapshot) or arguments.format not in ("text", "json"):
            raise ArchlineError("--gaps needs a folder, and the format text or json")
        gaps = snapshot.gaps()
        emit_json(arguments, gaps) if arguments.format == "json" else emit(arguments, gaps_text(gaps))
    elif arguments.format == "text":
        emit(
            arguments,
            graph_text(snapshot.graph(), snapshot.gaps() if isinstance(snapshot, Snapshot) else None),
        )
    elif arguments.format == "json":
        emit_json(arguments, snapshot.graph())
    else:
        from archline.report.graph_files import graph_file

        emit(arguments, graph_file(snapshot, arguments.format))
    return 0
