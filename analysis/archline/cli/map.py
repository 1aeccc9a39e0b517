"""`archline map`: the subsystems, the layers and the central files."""

from argparse import ArgumentParser, Namespace

from archline.cli.loading import load
from archline.cli.options import add_input, add_output, emit, emit_json, warn
from archline.report.centrality import sampling_note, table_csv, table_json, table_text
from archline.report.map_tables import GROUPINGS, centrality_table, map_document


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    add_output(parser, "csv")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of the search (default: 0)")
    parser.add_argument("--by", choices=GROUPINGS, help="show the table of centralities, with a row for each")
    parser.add_argument("--normalised", action="store_true", help="scale the table's values from 0 to 1")


def run(arguments: Namespace) -> int:
    architecture = load(arguments.input).architecture(arguments.seed)
    table = centrality_table(architecture, arguments.by or "file", arguments.normalised)
    if arguments.format == "json":
        emit_json(arguments, {"rows": table_json(table)} if arguments.by else map_document(architecture))
    else:
        emit(arguments, table_csv(table) if arguments.format == "csv" else table_text(table, 20))
    if note := sampling_note(table.centrality):
        warn(note)
    return 0
