"""The files that probably must change with one: a few for its hover, and a list."""

from archline.api.live_history import related_files
from archline.report.hover_text import Fact, related_fact
from archline_server.lenses import Listing, item_of
from archline_server.routing import AnalysedFile

COMMAND = "archline.showRelated"
_IN_A_HOVER, _IN_A_LIST = 3, 20


def facts(file: AnalysedFile) -> list[Fact]:
    """It never waits, so there is none until the history has been read."""
    if (history := file.session.history.latest) is None:
        return []
    found = related_files(file.session.codebase, history, [file.path], _IN_A_HOVER)
    return [related_fact(found, history)] if found else []


def listing(file: AnalysedFile) -> Listing | None:
    if (history := file.session.history.current()) is None:
        return None
    found = related_files(file.session.codebase.copy(), history, [file.path], _IN_A_LIST)
    title = f"What probably must change with {file.path}" if found else f"No file is related to {file.path}"
    return {
        "title": f"{title}. {history.notice}" if history.notice else title,
        "items": [item_of(file, each.path, 0, each.reason) for each in found],
    }
