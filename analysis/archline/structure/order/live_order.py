"""Keeps the order of a graph current, at a cost that follows each change."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from archline.graph.imports import Kind
from archline.graph.indexed import Graph
from archline.structure.order.policy import Policy
from archline.structure.order.project_order import KindedEdge, ProjectOrder, companions_in


class LiveOrder:
    def __init__(self) -> None:
        self._last: tuple[Graph, ProjectOrder] | None = None
        self._setting: object = None  # All that the order was made from, but for the edges.

    def update(self, graph: Graph, policy: Policy, companions: Mapping[str, str]) -> ProjectOrder:
        """The same as `ProjectOrder.of_graph`."""
        companions = companions_in(graph, companions)
        setting = graph.nodes, graph.roles, policy, companions
        if self._last and setting == self._setting:
            before, earlier = self._last
            changed = {graph.nodes[node] for node in graph.sources_unlike(before)}
            mains = {companions.get(path, path) for path in changed}
            sources = graph.numbers(mains | {path for path, main in companions.items() if main in mains})
            files = list(earlier.roles)
            order = earlier.replacing(_edges_from(sources, before, files), _edges_from(sources, graph, files))
        else:
            order = ProjectOrder.of_graph(graph, policy, companions)
            if self._last:
                order.reuse(self._last[1])
        self._last, self._setting = (graph, order), setting
        return order


def _edges_from(sources: Iterable[int], graph: Graph, files: Sequence[str]) -> Iterator[KindedEdge]:
    for source in sources:
        span = graph.edge_span(source, source + 1)
        for target, kind in zip(graph.targets[span], graph.kinds[span], strict=True):
            yield files[source], files[target], Kind(kind)
