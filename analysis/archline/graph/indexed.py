"""A graph as flat arrays, which is what kernels read and what crosses between processes."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, compress
from operator import eq, ne
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from archline.graph.imports import Edges, Role, roles_set_aside

Row = tuple[str, str, float, int]  # An edge as a table lists it: source, target, weight and kind.


class Predecessors(Struct, frozen=True):
    """A graph's edges reversed: those into a node come from `sources[starts[node] : starts[node + 1]]`."""

    starts: "array[int]"
    sources: "array[int]"

    def of(self, node: int) -> Sequence[int]:
        return self.sources[self.starts[node] : self.starts[node + 1]]

    def beyond(self, node: int, nearest: set[int]) -> Iterator[set[int]]:
        """The nodes that reach this one in two steps, then in three, and so on. `nearest` do in one."""
        seen, farthest = {node, *nearest}, nearest
        while farthest := set().union(*map(self.of, farthest)) - seen:
            seen |= farthest
            yield farthest


class Graph(Struct, frozen=True):
    """Nodes are sorted, and edges are sorted by source and target, one for each pair.

    Only a graph file can hold a self loop.
    """

    nodes: tuple[str, ...]
    roles: bytes
    sources: "array[int]"
    targets: "array[int]"
    weights: "array[float]"
    kinds: bytes

    def index(self) -> dict[str, int]:
        return {node: number for number, node in enumerate(self.nodes)}

    def node(self, path: str) -> int | None:
        """The number of the node with this name, if there is one."""
        node = bisect_left(self.nodes, path)
        return node if self.nodes[node : node + 1] == (path,) else None

    def numbers(self, paths: Iterable[str]) -> list[int]:
        """The sorted numbers of those of the paths that are nodes."""
        return sorted(node for node in map(self.node, paths) if node is not None)

    def edge_span(self, first: int, end: int) -> slice:
        """Where the edges from the nodes in `range(first, end)` lie in the arrays."""
        return slice(bisect_left(self.sources, first), bisect_left(self.sources, end))

    def edge_starts(self) -> "array[int]":
        """Where each node's edges start in the arrays, and then where the last node's end."""
        return array("i", [bisect_left(self.sources, node) for node in range(len(self.nodes) + 1)])

    def successors(self, node: int) -> Sequence[int]:
        return self.targets[self.edge_span(node, node + 1)]

    def predecessors(self) -> "Predecessors":
        """Those of every node at once, as finding one node's takes a pass over all the edges."""
        counts = Counter(self.targets)
        by_target = sorted(range(len(self.targets)), key=self.targets.__getitem__)
        starts = accumulate(map(counts.__getitem__, range(len(self.nodes))), initial=0)
        return Predecessors(array("i", starts), array("i", map(self.sources.__getitem__, by_target)))

    def rows(self) -> Iterator[Row]:
        name = self.nodes.__getitem__
        return zip(map(name, self.sources), map(name, self.targets), self.weights, self.kinds, strict=True)

    def rows_from(self, source: str) -> Iterator[Row]:
        node = bisect_left(self.nodes, source)
        edges = range(len(self.sources))[self.edge_span(node, node + 1)]
        return ((source, self.nodes[self.targets[at]], self.weights[at], self.kinds[at]) for at in edges)

    def keeping(self, kept: Sequence[bool]) -> "Graph":
        """The same nodes, with only the edges marked."""
        return replace(
            self,
            sources=array("i", compress(self.sources, kept)),
            targets=array("i", compress(self.targets, kept)),
            weights=array("d", compress(self.weights, kept)),
            kinds=bytes(compress(self.kinds, kept)),
        )

    def with_edges(self, source: str, rows: Iterable[Row]) -> "Graph":
        """With these edges from one node in place of its own. All ends must be nodes already."""
        node, edges = bisect_left(self.nodes, source), sorted(rows)
        span = self.edge_span(node, node + 1)

        def spliced(values: "array[Any]", new: list[Any]) -> "array[Any]":
            return values[: span.start] + array(values.typecode, new) + values[span.stop :]

        return replace(
            self,
            sources=spliced(self.sources, [node] * len(edges)),
            targets=spliced(self.targets, [bisect_left(self.nodes, target) for _, target, _, _ in edges]),
            weights=spliced(self.weights, [weight for _, _, weight, _ in edges]),
            kinds=self.kinds[: span.start] + bytes(kind for *_, kind in edges) + self.kinds[span.stop :],
        )

    def sources_unlike(self, other: "Graph") -> Iterator[int]:
        """The nodes whose edges differ in a graph of the same nodes. It is quick if they are few."""
        return _sources_unlike(self, other, 0, len(self.nodes))

    def without_tests(self) -> "Graph":
        """The same nodes, with every test isolated."""
        if Role.TEST not in self.roles:
            return self
        kept = [role != Role.TEST for role in self.roles]
        return self.keeping([kept[a] and kept[b] for a, b in zip(self.sources, self.targets, strict=True)])

    def set_aside(self) -> list[int]:
        """The vendored and auxiliary nodes, if there is a product beside them."""
        aside = roles_set_aside(self.roles)
        return list(compress(range(len(self.roles)), map(aside.__contains__, self.roles)))

    def product_only(self) -> "Graph":
        """The same, but what is set aside counts as a test, and so shapes nothing."""
        aside = bytes(roles_set_aside(self.roles))
        roles = self.roles.translate(bytes.maketrans(aside, bytes([Role.TEST] * len(aside))))
        return self if roles == self.roles else replace(self, roles=roles)

    def without_self_loops(self) -> "Graph":
        if not any(map(eq, self.sources, self.targets)):
            return self
        return self.keeping(list(map(ne, self.sources, self.targets)))


def _sources_unlike(one: Graph, other: Graph, first: int, end: int) -> Iterator[int]:
    """Those in this range, found by halving it, as bytes compare quickly."""
    if _edge_bytes(one, first, end) == _edge_bytes(other, first, end):
        return
    if end - first == 1:
        yield first
    else:
        yield from _sources_unlike(one, other, first, (first + end) // 2)
        yield from _sources_unlike(one, other, (first + end) // 2, end)


def _edge_bytes(graph: Graph, first: int, end: int) -> list[bytes]:
    span = graph.edge_span(first, end)
    return [bytes(column[span]) for column in (graph.sources, graph.targets, graph.weights, graph.kinds)]


def from_edges(edges: Edges, roles: Mapping[str, Role]) -> Graph:
    nodes = tuple(sorted(edges))
    number = {node: position for position, node in enumerate(nodes)}
    ordered = [sorted(edges[node].items()) for node in nodes]
    return Graph(
        nodes,
        bytes(roles[node] for node in nodes),
        array("i", [source for source, row in enumerate(ordered) for _ in row]),
        array("i", [number[target] for row in ordered for target, _ in row]),
        array("d", [edge.weight for row in ordered for _, edge in row]),
        bytes([edge.kind for row in ordered for _, edge in row]),
    )


def from_rows(rows: Iterable[Row], lone: Iterable[str] = ()) -> Graph:
    """Repeated pairs add their weights and keep the strongest kind. `lone` are nodes that need no edge.

    Every node has the role of a source file.
    """
    merged: dict[tuple[str, str], tuple[float, int]] = {}
    for source, target, weight, kind in rows:
        total, strongest = merged.get((source, target), (0.0, kind))
        merged[source, target] = total + weight, max(strongest, kind)
    nodes = tuple(sorted({*lone, *(end for pair in merged for end in pair)}))
    number = {node: position for position, node in enumerate(nodes)}
    pairs = sorted(merged)
    return Graph(
        nodes,
        bytes(len(nodes)),
        array("i", [number[source] for source, _ in pairs]),
        array("i", [number[target] for _, target in pairs]),
        array("d", [merged[pair][0] for pair in pairs]),
        bytes([merged[pair][1] for pair in pairs]),
    )
