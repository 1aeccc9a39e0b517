"""What the analysis of structure needs to know of a project. It can be sent to another process in parts."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from archline.graph.imports import Role, Targets
from archline.graph.indexed import Graph, from_edges
from archline.workspace.frozen import FrozenWorkspace
from archline.workspace.resolver import Resolver


class FileNode(Struct, frozen=True, gc=False):
    role: Role
    unit: str  # The file whose cluster and layer it shares. Most often itself.
    direct: Targets
    followed: Targets  # With re-exports followed.


FileNodes = Mapping[str, FileNode]


def file_nodes_of(resolver: Resolver | FrozenWorkspace, paths: Iterable[str]) -> dict[str, FileNode]:
    codebase, outline = resolver.codebase, {}
    for path in paths:
        followed, unit = resolver.followed(path)
        direct = codebase.edges[path]
        outline[path] = FileNode(
            codebase.roles[path], unit, direct, direct if followed == direct else followed
        )
    return outline


def graph_of(outline: FileNodes, is_direct: bool = False) -> Graph:
    edges = {path: entry.direct if is_direct else entry.followed for path, entry in outline.items()}
    return from_edges(edges, {path: entry.role for path, entry in outline.items()})


def leaders_of(outline: FileNodes) -> dict[str, str]:
    """The files that go with another. A chain of them is cut, so that each leads to one that stays."""
    led = {
        path: entry.unit for path, entry in outline.items() if entry.unit != path and entry.unit in outline
    }
    return {path: unit for path, unit in led.items() if unit not in led}
