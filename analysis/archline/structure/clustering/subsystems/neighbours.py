"""The edges of a few nodes, read without indexing the whole graph. Tests and self loops are left out."""

from collections.abc import Collection
from itertools import compress

from archline.graph.imports import Role
from archline.graph.indexed import Graph

WeightedEdge = tuple[int, int, float]  # Source, target and weight.
WeightedNeighbours = list[tuple[int, float]]  # The node at the other end of each edge, and its weight.


def dependencies_of(graph: Graph, node: int) -> WeightedNeighbours:
    span = graph.edge_span(node, node + 1)
    targets = zip(graph.targets[span], graph.weights[span], strict=True)
    return [(other, weight) for other, weight in targets if other != node and graph.roles[other] != Role.TEST]


def dependents_of(graph: Graph, nodes: Collection[int]) -> dict[int, WeightedNeighbours]:
    """Those of several nodes at once, as it takes a pass over all the edges."""
    if not nodes:
        return {}
    dependents: dict[int, WeightedNeighbours] = {node: [] for node in nodes}
    for edge in compress(range(len(graph.targets)), map(dependents.__contains__, graph.targets)):
        source, target = graph.sources[edge], graph.targets[edge]
        if source != target and Role.TEST not in (graph.roles[source], graph.roles[target]):
            dependents[target].append((source, graph.weights[edge]))
    return dependents
