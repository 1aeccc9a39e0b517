"""What the analysis of structure needs to know of a project. It can be sent to another process in parts."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from archline.graph.imports import Role, Targets
from archline.graph.indexed import Graph, from_edges
from archline.workspace.dependencies import Dependencies


class Entry(Struct, frozen=True, gc=False):
    role: Role
    unit: str  # The file whose cluster and layer it shares. Most often itself.
    direct: Targets
    followed: Targets  # With re-exports followed.


Outline = Mapping[str, Entry]


def outline_of(dependencies: Dependencies, paths: Iterable[str]) -> dict[str, Entry]:
    codebase, outline = dependencies.codebase, {}
    for path in paths:
        followed, unit = dependencies.followed(path)
        direct = codebase.edges[path]
        outline[path] = Entry(codebase.roles[path], unit, direct, direct if followed == direct else followed)
    return outline


def graph_of(outline: Outline, is_direct: bool = False) -> Graph:
    edges = {path: entry.direct if is_direct else entry.followed for path, entry in outline.items()}
    return from_edges(edges, {path: entry.role for path, entry in outline.items()})


def leaders_of(outline: Outline) -> dict[str, str]:
    """The files that go with another. A chain of them is cut, so that each leads to one that stays."""
    led = {
        path: entry.unit for path, entry in outline.items() if entry.unit != path and entry.unit in outline
    }
    return {path: unit for path, unit in led.items() if unit not in led}
