"""Keeps the order of a graph current, at a cost that follows each change."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from archline.graph.imports import Kind
from archline.graph.indexed import Graph
from archline.structure.order.policy import Policy
from archline.structure.order.project_order import KindedEdge, ProjectOrder, companions_in

_NodeEdges = tuple[Sequence[int], bytes]  # The targets and kinds of the edges that leave one node.


class LiveOrder:
    def __init__(self) -> None:
        self._order: ProjectOrder | None = None
        self._setting: object = None  # All that the order was made from, but for the edges.
        self._edges: dict[str, _NodeEdges] = {}

    def update(self, graph: Graph, policy: Policy, companions: Mapping[str, str]) -> ProjectOrder:
        """The same as `ProjectOrder.of_graph`."""
        companions = companions_in(graph, companions)
        setting, earlier = (graph.nodes, graph.roles, policy, companions), self._order
        is_alike = earlier is not None and setting == self._setting
        order = earlier if earlier and is_alike else ProjectOrder.of_graph(graph, policy, companions)
        files = list(order.roles)
        before, after = self._edges, dict(zip(files, _edges_by_node(graph), strict=True))
        if is_alike:
            changed = {companions.get(path, path) for path in files if before[path] != after[path]}
            changed |= {path for path, main in companions.items() if main in changed}
            order = order.replacing(_named(changed, before, files), _named(changed, after, files))
        elif earlier:
            order.reuse(earlier)
        self._order, self._setting, self._edges = order, setting, after
        return order


def _edges_by_node(graph: Graph) -> list[_NodeEdges]:
    starts = [bisect_left(graph.sources, node) for node in range(len(graph.nodes) + 1)]
    return [(graph.targets[start:end], graph.kinds[start:end]) for start, end in pairwise(starts)]


def _named(
    sources: Iterable[str], edges: Mapping[str, _NodeEdges], files: Sequence[str]
) -> Iterator[KindedEdge]:
    for source in sources:
        for target, kind in zip(*edges[source], strict=True):
            yield source, files[target], Kind(kind)
