"""`archline graph`."""

from argparse import ArgumentParser, Namespace

from archline.cli.loading import load
from archline.cli.options import add_input, add_output, emit, emit_json
from archline.errors import ArchlineError
from archline.report import graph as report


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    add_output(parser, "tsv", "csv", "mdg", "rsf", "gml", "graphml", "dot")
    parser.add_argument(
        "--gaps", action="store_true", help="list skipped files and unresolved imports instead"
    )


def run(arguments: Namespace) -> int:
    loaded = load(arguments.input)
    project, edges = loaded.project, loaded.edges()
    if arguments.gaps:
        if project is None or arguments.format not in ("text", "json"):
            raise ArchlineError("--gaps needs a folder, and the format text or json")
        gaps = report.gaps_of(project)
        emit_json(arguments, gaps) if arguments.format == "json" else emit(arguments, report.gaps_text(gaps))
    elif arguments.format == "text":
        emit(arguments, report.graph_text(loaded.direct(), report.gaps_of(project) if project else None))
    elif arguments.format == "json" and edges is not None:
        emit_json(arguments, report.edges_document(edges))
    else:
        from archline.graph.formats.graphs import write_graph

        emit(arguments, write_graph(loaded.direct(), arguments.format))
    return 0
