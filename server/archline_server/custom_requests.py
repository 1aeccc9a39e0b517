"""What richer clients ask for: a file's summary, the outline and the map."""

from collections import defaultdict
from concurrent.futures import Future
from statistics import fmean
from typing import TYPE_CHECKING, TypedDict

from archline.api.live_project import Codebase, LiveProject, Users
from archline.api.results import Finding, Gaps
from archline_server.hovers import own_section, render
from archline_server.routing import AnalysedFile
from archline_server.session import Session

if TYPE_CHECKING:
    from archline.report.map.page import MapData

_MapInput = tuple[Codebase, list[Finding], bool, Gaps, Users]
_LONGEST_WAIT = 120  # Seconds.
# In a larger project, listing the old findings would hold up edits, so the map estimates them.
_MOST_FILES_CHECKED = 2500


# The results, as docs/protocol.md describes them.
class FileInfo(TypedDict):
    path: str
    subsystem: str
    layer: str | None
    level: int | None
    levels: int
    dependents: int
    summary: str


class OutlineSubsystem(TypedDict):
    name: str
    files: list[str]


class OutlineLayer(TypedDict):
    name: str
    subsystems: list[OutlineSubsystem]


class Outline(TypedDict):
    name: str
    uri: str
    layers: list[OutlineLayer]


class MapView(TypedDict):
    uri: str
    map: "MapData"
    html: str | None


def file_summary(file: AnalysedFile) -> FileInfo | None:
    architecture = file.session.architecture
    if architecture is None or (position := architecture.position_of(file.path)) is None:
        return None
    return {
        "path": file.path,
        "subsystem": position.subsystem,
        "layer": position.layer,
        "level": position.level,
        "levels": position.levels,
        "dependents": file.user_count,
        "summary": render(own_section(file), as_markdown=False),
    }


def outline(session: Session) -> Outline | None:
    architecture, project = session.architecture, session.project
    if architecture is None or project is None:
        return None
    files: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    heights = defaultdict(list)
    for node, path in enumerate(architecture.graph.nodes):
        layer, level, levels = architecture.layer_of(node)
        if architecture.graph.roles[node] in architecture.roles_set_aside:
            layer, level = "set aside", -1  # Below every layer, and below the tests.
        files[layer or "tests"][architecture.subsystems[node]].append(path)
        heights[layer or "tests"].append((level or 0) / max(levels, 1))
    layers: list[OutlineLayer] = [
        {
            "name": layer,
            "subsystems": [{"name": n, "files": paths} for n, paths in sorted(files[layer].items())],
        }
        for layer in sorted(files, key=lambda layer: -fmean(heights[layer]))
    ]
    return {"name": session.folder.name, "uri": session.uri_of(project.root), "layers": layers}


def map_view(session: Session, with_page: bool, is_live: bool) -> MapView | None:
    """A live map does not wait for the history, as its client is told when that comes."""
    from archline.report.map.page import map_data, page_html

    architecture, project = session.architecture, session.project
    if architecture is None or project is None:
        return None
    taken: Future[_MapInput] = Future()
    session.later(lambda project: taken.set_result(_map_input(project)))
    codebase, findings, is_checked, gaps, users = taken.result(_LONGEST_WAIT)
    history = session.history.latest if is_live else session.history.current()
    data = map_data(
        architecture,
        codebase,
        session.folder.name,
        findings=findings,
        is_checked=is_checked,
        gaps=gaps,
        history=history,
        users=users,
    )
    return {"uri": session.uri_of(project.root), "map": data, "html": page_html(data) if with_page else None}


def _map_input(project: LiveProject) -> _MapInput:
    """The files, their findings, whether the old ones are among those, what was not seen, and the users."""
    codebase = project.codebase.copy()
    if len(codebase.edges) > _MOST_FILES_CHECKED:
        return codebase, project.findings(), False, project.gaps(), project.users.copy()
    return (
        codebase,
        [finding for path in codebase.edges for finding in project.findings_in(path)],
        True,
        project.gaps(),
        project.users.copy(),
    )
