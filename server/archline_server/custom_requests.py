"""What richer clients ask for: a file's summary, and the outline."""

from collections import defaultdict
from statistics import fmean
from typing import TypedDict

from archline_server.hovers import own_section, render
from archline_server.routing import AnalysedFile
from archline_server.session import Session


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
