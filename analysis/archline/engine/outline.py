"""What the analysis of structure needs to know of a project. It can be sent to another process in parts."""

from collections.abc import Iterable, Mapping

from archline.graph.imports import Role, Targets
from archline.graph.indexed import Graph, from_edges
from archline.workspace.dependencies import Dependencies

# A file's role, its edges with re-exports followed, and the file whose cluster and layer it shares.
Entry = tuple[Role, Targets, str]
Outline = Mapping[str, Entry]


def outline_of(dependencies: Dependencies, paths: Iterable[str]) -> dict[str, Entry]:
    roles = dependencies.codebase.roles
    return {path: (roles[path], *dependencies.followed(path)) for path in paths}


def graph_of(outline: Outline) -> Graph:
    edges = {path: targets for path, (_, targets, _) in outline.items()}
    return from_edges(edges, {path: role for path, (role, _, _) in outline.items()})


def leaders_of(outline: Outline) -> dict[str, str]:
    """The files that go with another. A chain of them is cut, so that each leads to one that stays."""
    led = {path: unit for path, (_, _, unit) in outline.items() if unit != path and unit in outline}
    return {path: unit for path, unit in led.items() if unit not in led}
