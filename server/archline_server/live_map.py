"""The map of one workspace folder, as it is with the unsaved texts."""

from concurrent.futures import Future
from typing import TypedDict

from archline.api.live_map import MapInput, map_input
from archline.api.results import to_json
from archline.report.map.page import MapData, map_data, page_html
from archline_server.session import Session

_LONGEST_WAIT = 120  # Seconds.


class MapView(TypedDict):
    """As docs/protocol.md describes it."""

    uri: str
    map: MapData | str
    html: str | None


def map_view(
    session: Session, is_live: bool, *, with_page: bool, is_served: bool, as_text: bool
) -> MapView | None:
    """A live map does not wait for the history, as its client is told when that comes."""
    architecture, project = session.architecture, session.project
    if architecture is None or project is None:
        return None
    taken: Future[MapInput] = Future()
    session.later(lambda project: taken.set_result(map_input(project)))
    given = taken.result(_LONGEST_WAIT)
    data = map_data(
        architecture,
        given.codebase,
        session.folder.name,
        findings=given.findings,
        is_checked=given.is_checked,
        gaps=given.gaps,
        users=given.users,
        history=session.history.latest if is_live else session.history.current(),
    )
    return {
        "uri": session.uri_of(project.root),
        "map": to_json(data).decode() if as_text else data,
        "html": page_html(data, is_served) if with_page else None,
    }
