"""`archline map`: the subsystems, the layers and the central files."""

import os
import sys
from argparse import ArgumentParser, Namespace

from archline.api.analysis.architecture import Architecture
from archline.api.snapshot import Input
from archline.cli.loading import load_checked, progress_bar
from archline.cli.options import add_input, add_output, emit, emit_json, warn
from archline.errors import ArchlineError
from archline.report.centrality import sampling_note, table_csv, table_json, table_text
from archline.report.graph import gaps_of
from archline.report.map.marked_imports import against_order, reported
from archline.report.map.overview import Overview, overview_of
from archline.report.map.tables import GROUPINGS, centrality_table, map_document
from archline.report.map.text import Screen, map_text

_PICTURES = ("html", "mermaid", "dot")
_SMALLEST = Screen(columns=44, lines=22)


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    add_output(parser, *_PICTURES, "csv")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="seed the search (default: 0)")
    parser.add_argument("--by", choices=GROUPINGS, help="show the table of centralities, with a row for each")
    parser.add_argument("--normalised", action="store_true", help="scale that table's values from 0 to 1")


def run(arguments: Namespace) -> int:
    is_table = arguments.by or arguments.normalised or arguments.format == "csv"
    if is_table and arguments.format in _PICTURES:
        raise ArchlineError(
            f"--by and --normalised give a table, as text, csv or json, not {arguments.format}"
        )
    loaded = load_checked(arguments.input)
    with progress_bar("Analysing") as progress:
        architecture = loaded.architecture(arguments.seed, progress)
    if is_table:
        _emit_table(arguments, architecture)
    elif arguments.format == "json":
        _warn_of_sampling(sampling_note(architecture.centrality))
        emit_json(arguments, map_document(architecture, loaded.name))
    elif arguments.format == "html":
        emit(arguments, _page(loaded, architecture))
    elif arguments.format == "text":
        gaps = gaps_of(loaded.project) if loaded.project else None
        emit(arguments, map_text(_overview(loaded, architecture), loaded.name, gaps, _screen(arguments)))
    else:
        from archline.report.map.diagrams import map_dot, map_mermaid

        overview = _overview(loaded, architecture)
        emit(
            arguments, map_dot(overview, loaded.name) if arguments.format == "dot" else map_mermaid(overview)
        )
    return 0


def _emit_table(arguments: Namespace, architecture: Architecture) -> None:
    table = centrality_table(architecture, arguments.by or "file", arguments.normalised)
    if arguments.format == "text":
        emit(arguments, table_text(table, _screen(arguments).lines - 3 if _is_terminal(arguments) else None))
        return
    _warn_of_sampling(sampling_note(table.centrality))
    if arguments.format == "csv":
        emit(arguments, table_csv(table))
    else:
        emit_json(arguments, {"by": table.heading, "rows": table_json(table)})


def _warn_of_sampling(note: str | None) -> None:
    if note:
        warn(note)


def _page(loaded: Input, architecture: Architecture) -> str:
    from archline.report.map.page import map_data, page_html

    if (project := loaded.project) is None:
        return page_html(map_data(architecture, None, loaded.name))
    findings = project.findings()
    return page_html(map_data(architecture, project.codebase, loaded.name, project.shown, findings, True))


def _overview(loaded: Input, architecture: Architecture) -> Overview:
    graph = loaded.direct()
    if loaded.project:
        wrong = reported(architecture, loaded.project.findings(), loaded.project.shown)
    else:
        wrong = against_order(architecture, zip(graph.sources, graph.targets, graph.kinds, strict=True))
    return overview_of(architecture, list(zip(graph.sources, graph.targets, strict=True)), wrong)


def _is_terminal(arguments: Namespace) -> bool:
    return arguments.output is None and sys.stdout.isatty()


def _screen(arguments: Namespace) -> Screen:
    """A file or a pipe always gets the same text."""
    largest = Screen()
    if not _is_terminal(arguments):
        return largest
    from shutil import get_terminal_size

    columns, lines = get_terminal_size((largest.columns, largest.lines))
    return Screen(
        max(_SMALLEST.columns, min(columns, largest.columns)),
        max(_SMALLEST.lines, min(lines - 2, largest.lines)),  # The command and the next prompt stay in sight.
        not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb",
    )
