"""Reads the edges of a few nodes, and finds what differs between two graphs, without indexing either."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from itertools import compress

from archline.graph.imports import Role
from archline.graph.indexed import Graph
from archline.structure.kernels import ints

Row = list[tuple[int, float]]


def number_of(graph: Graph, path: str) -> int | None:
    node = bisect_left(graph.nodes, path)
    return node if graph.nodes[node : node + 1] == (path,) else None


def numbers_of(graph: Graph, paths: Iterable[str]) -> list[int]:
    """Of those that the graph has, in order."""
    return sorted(node for path in paths if (node := number_of(graph, path)) is not None)


def _span(graph: Graph, first: int, end: int) -> slice:
    return slice(bisect_left(graph.sources, first), bisect_left(graph.sources, end))


def uses_of(graph: Graph, node: int) -> Row:
    """The other nodes that this one depends on, with the weights. Tests are left out."""
    span = _span(graph, node, node + 1)
    row = zip(graph.targets[span], graph.weights[span], strict=True)
    return [(target, weight) for target, weight in row if target != node and graph.roles[target] != Role.TEST]


def users_of(graph: Graph, nodes: Collection[int]) -> dict[int, Row]:
    """The other nodes that depend on each of these, with the weights. Tests are left out."""
    users: dict[int, Row] = {node: [] for node in nodes}
    for edge in compress(range(len(graph.targets)), map(users.__contains__, graph.targets)) if nodes else ():
        source, target = graph.sources[edge], graph.targets[edge]
        if source != target and Role.TEST not in (graph.roles[source], graph.roles[target]):
            users[target].append((source, graph.weights[edge]))
    return users


def changed_edges(before: Graph, after: Graph) -> set[tuple[str, str]]:
    """The edges that were added, removed or given another weight."""
    if before.nodes != after.nodes:
        nodes = tuple(sorted([*before.nodes, *set(after.nodes).difference(before.nodes)]))
        before, after = _among(before, nodes), _among(after, nodes)
    return {
        (after.nodes[source], after.nodes[target])
        for source in _changed_sources(before, after, 0, len(after.nodes))
        for target, _ in set(uses_of(before, source)) ^ set(uses_of(after, source))
    }


def _among(graph: Graph, nodes: tuple[str, ...]) -> Graph:
    """The same edges, numbered among more nodes."""
    if graph.nodes == nodes:
        return graph
    numbers = list(compress(range(len(nodes)), map(set(graph.nodes).__contains__, nodes)))
    roles = bytearray(len(nodes))
    for number, role in zip(numbers, graph.roles, strict=True):
        roles[number] = role
    sources, targets = (ints([numbers[end] for end in ends]) for ends in (graph.sources, graph.targets))
    return Graph(nodes, bytes(roles), sources, targets, graph.weights, graph.kinds)


def _changed_sources(before: Graph, after: Graph, first: int, end: int) -> Iterator[int]:
    if _packed(before, first, end) == _packed(after, first, end):
        return
    if end - first == 1:
        yield first
    else:
        yield from _changed_sources(before, after, first, (first + end) // 2)
        yield from _changed_sources(before, after, (first + end) // 2, end)


def _packed(graph: Graph, first: int, end: int) -> list[bytes]:
    span = _span(graph, first, end)
    return [column[span].tobytes() for column in (graph.sources, graph.targets, graph.weights)]
