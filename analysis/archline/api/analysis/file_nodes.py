"""What the analysis of structure needs to know of each file. It can be sent to another process in parts."""

from collections.abc import Iterable, Mapping
from operator import attrgetter

from msgspec import Struct

from archline.api.scope import Scope
from archline.graph.imports import Kind, Role, Targets
from archline.graph.indexed import Graph, from_edges
from archline.workspace.frozen import FrozenWorkspace
from archline.workspace.resolver import Resolver, main_file_of


class FileNode(Struct, frozen=True, gc=False):
    role: Role
    main_file: str  # The file whose subsystem and layer it shares, such as a header's source. Often itself.
    direct: Targets
    through_reexports: Targets  # Each edge leads to the file that defines the name.
    is_marker: bool


FileNodes = Mapping[str, FileNode]


def file_nodes_of(resolver: Resolver | FrozenWorkspace, paths: Iterable[str]) -> dict[str, FileNode]:
    codebase, nodes = resolver.codebase, {}
    for path in paths:
        through_reexports, main_file = resolver.followed(path)
        direct = codebase.edges[path]
        if codebase.roles[path] is not Role.TEST:
            through_reexports = _without_test_code(through_reexports)
        # Where the two are equal, one object is stored and sent.
        nodes[path] = FileNode(
            codebase.roles[path],
            main_file,
            direct,
            direct if through_reexports == direct else through_reexports,
            path in codebase.markers,
        )
    return nodes


def _without_test_code(targets: Targets) -> Targets:
    if Kind.TEST not in map(attrgetter("kind"), targets.values()):
        return targets
    return {target: edge for target, edge in targets.items() if edge.kind is not Kind.TEST}


def direct_nodes_of(workspace: FrozenWorkspace, paths: Iterable[str]) -> dict[str, FileNode]:
    """For a use that needs no `through_reexports`, which is slow to find. It is the same as `direct`."""
    codebase, ask = workspace.codebase, workspace.sources.ask
    edges, roles, markers = codebase.edges, codebase.roles, codebase.markers
    return {
        path: FileNode(roles[path], ask(main_file_of, path), edges[path], edges[path], path in markers)
        for path in paths
    }


def nodes_inside(scope: Scope, nodes: FileNodes) -> FileNodes:
    """Those in the scope, with their paths from it, and without the edges that leave it."""
    if not scope.folder:
        return nodes

    def inside(node: FileNode) -> FileNode:
        direct, followed = map(scope.keys_inside, (node.direct, node.through_reexports))
        return FileNode(node.role, scope.inside(node.main_file) or "", direct, followed, node.is_marker)

    return {path: inside(node) for path, node in scope.keys_inside(nodes).items()}


def graph_of(nodes: FileNodes, is_direct: bool = False) -> Graph:
    edges = {path: node.direct if is_direct else node.through_reexports for path, node in nodes.items()}
    return from_edges(edges, {path: node.role for path, node in nodes.items()})


def companions_of(nodes: FileNodes) -> dict[str, str]:
    """The files that go with another, each with that main file. No main file is itself a companion."""
    mains = {
        path: node.main_file
        for path, node in nodes.items()
        if node.main_file != path and node.main_file in nodes
    }
    return {path: main for path, main in mains.items() if main not in mains}
