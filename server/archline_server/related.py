"""The files that probably must change with one: a few for its hover, and a list."""

from functools import partial

from archline.api.analysis.source_texts import saved_text
from archline.api.live_history import History, RelatedFile, related_files
from archline.api.live_project import Codebase
from archline.report.hover_text import Fact, related_fact
from archline_server.lenses import Listing, items_of
from archline_server.routing import AnalysedFile

COMMAND = "archline.showRelated"
_IN_A_HOVER, _IN_A_LIST = 3, 20


def facts(file: AnalysedFile) -> list[Fact]:
    """It never waits, so there is none until the history has been read."""
    if (history := file.session.history.latest) is None:
        return []
    found = _related(file, file.session.codebase, history, _IN_A_HOVER)
    return [related_fact(found, history)] if found else []


def listing(file: AnalysedFile) -> Listing | None:
    if (history := file.session.history.current()) is None:
        return None
    found = _related(file, file.session.codebase.copy(), history, _IN_A_LIST)
    title = f"What probably must change with {file.path}" if found else f"No file is related to {file.path}"
    return {
        "title": f"{title}. {history.notice}" if history.notice else title,
        "items": items_of(file, [(each.path, 0, each.reason) for each in found]),
    }


def _related(file: AnalysedFile, codebase: Codebase, history: History, top: int) -> list[RelatedFile]:
    return related_files(codebase, history, [file.path], top, text=partial(saved_text, file.project.root))
