"""`archline map`: the subsystems, the layers and the central files."""

import os
import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import TYPE_CHECKING

from archline.api.queries.centrality import GROUPINGS
from archline.api.results import CentralityTable
from archline.api.snapshot import GraphSnapshot, Snapshot
from archline.cli.loading import load, progress_bar
from archline.cli.options import add_input, add_output, emit, emit_json, warn
from archline.errors import ArchlineError
from archline.report.centrality import sampling_note, table_csv, table_text
from archline.report.graph import unseen_sentence
from archline.report.map.overview import snapshot_overview
from archline.report.map.text import Screen, map_text

if TYPE_CHECKING:
    from archline.report.map.page import MapData

_PICTURES = ("html", "markdown", "mermaid", "dot")
_SMALLEST = Screen(columns=44, lines=22)
_VIRTUAL_TERMINAL_PROCESSING = 0x4  # A mode of Windows consoles.


def configure(parser: ArgumentParser) -> None:
    add_input(parser)
    add_output(parser, *_PICTURES, "csv")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="seed the search (default: 0)")
    parser.add_argument("--by", choices=GROUPINGS, help="show the table of centralities, with a row for each")
    parser.add_argument(
        "--normalised", action="store_true", help="scale that table's values by the number of rows"
    )
    parser.add_argument(
        "--plan",
        action=BooleanOptionalAction,
        help="put the steps of `archline fix` in the page (default: unless the project is large)",
    )


def run(arguments: Namespace) -> int:
    is_table = arguments.by or arguments.normalised or arguments.format == "csv"
    if is_table and arguments.format in _PICTURES:
        raise ArchlineError(
            f"--by and --normalised give a table, as text, csv or json, not {arguments.format}"
        )
    if arguments.plan is not None and arguments.format != "html":
        raise ArchlineError("--plan and --no-plan are for the page: add --format html")
    snapshot, seed = load(arguments.input), arguments.seed
    with progress_bar("Analysing") as progress:
        snapshot.architecture(seed, progress)
    if is_table:
        _emit_table(arguments, snapshot.centrality(arguments.by or "file", arguments.normalised, seed))
    elif arguments.format == "json":
        found = snapshot.map(seed)
        _warn_of_sampling(found.sampled)
        emit_json(arguments, found)
    else:
        emit(arguments, _picture(arguments, snapshot))
    if is_table or arguments.format in ("mermaid", "dot"):  # These have no place to say it.
        gaps = snapshot.gaps()
        if missing := unseen_sentence(gaps.unread, len(gaps.unresolved)):
            warn(missing)
    return 0


def _picture(arguments: Namespace, snapshot: GraphSnapshot) -> str:
    if arguments.format == "html":
        return _page(arguments, snapshot)
    if arguments.format == "markdown":
        from archline.report.map.markdown import map_markdown

        return map_markdown(snapshot, arguments.seed)
    overview, name = snapshot_overview(snapshot, arguments.seed), snapshot.path.name
    if arguments.format == "text":
        gaps = snapshot.gaps() if isinstance(snapshot, Snapshot) else None
        return map_text(overview, name, gaps, _screen(arguments))
    from archline.report.map.diagrams import map_dot, map_mermaid

    return map_dot(overview, name) if arguments.format == "dot" else map_mermaid(overview)


def _page(arguments: Namespace, snapshot: GraphSnapshot) -> str:
    from archline.report.map.page import is_worth_planning, page_html, snapshot_data

    data = snapshot_data(snapshot, arguments.seed)
    is_wanted = is_worth_planning(data) if arguments.plan is None else arguments.plan
    if is_wanted and isinstance(snapshot, Snapshot):
        _add_plan(arguments, data)
    return page_html(data)


def _add_plan(arguments: Namespace, data: "MapData") -> None:
    from archline.api.rewritable import unrewritable_languages
    from archline.report.map.page import ailing_files

    if not arguments.plan and (languages := unrewritable_languages(ailing_files(data))):
        data["plan"] = {"steps": [], "notRewritten": languages}  # A search could find no step.
        return
    if not arguments.plan:
        warn("Planning the steps of `archline fix` for the page. To skip this wait, add --no-plan.")

    from archline.api.project import open_project
    from archline.report.map.plan_data import plan_data

    try:
        with progress_bar("Planning"):
            data["plan"] = plan_data(open_project(arguments.input).fix())
    except ArchlineError as error:
        warn(f"The page has no steps of `archline fix`: {error}")


def _emit_table(arguments: Namespace, table: CentralityTable) -> None:
    if arguments.format == "text":
        emit(arguments, table_text(table, _screen(arguments).lines - 3 if _is_terminal(arguments) else None))
        return
    _warn_of_sampling(table.sampled)
    emit(arguments, table_csv(table)) if arguments.format == "csv" else emit_json(arguments, table)


def _warn_of_sampling(sampled: float | None) -> None:
    if note := sampling_note(sampled):
        warn(note)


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
        not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb" and _turn_on_colour(),
    )


def _turn_on_colour() -> bool:
    """Returns whether the terminal now takes colour codes. A Windows console prints them unless asked."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        console = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdout.fileno()))
        return bool(
            kernel.GetConsoleMode(console, ctypes.byref(mode))
            and kernel.SetConsoleMode(console, mode.value | _VIRTUAL_TERMINAL_PROCESSING)
        )
    return True
