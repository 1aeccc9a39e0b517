"""Louvain's method (Blondel and others, 2008), which finds communities of high modularity.

networkx has it too, but takes five times as long and lacks the last pass over single nodes.
"""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from archline.structure.clustering.mq.search import numbered

# An undirected graph: for each node, the weight of its edge to each neighbour.
WeightedAdjacency = list[dict[int, float]]

_BONUS_FOR_STAYING = 1e-9  # So that rounding cannot move a node back and forth.


def modularity(graph: WeightedAdjacency, labels: Sequence[int], resolution: float) -> float:
    between, volumes = _aggregated(graph, _volumes(graph), labels)
    whole = sum(volumes) or 1
    crossing = sum(_volumes(between))
    return 1 - crossing / whole - resolution * sum((volume / whole) ** 2 for volume in volumes)


def louvain(graph: WeightedAdjacency, resolution: float, random: Random) -> list[int]:
    """Each node's community. Move nodes, then whole communities until nothing gains, then nodes once more."""
    volumes = _volumes(graph)
    labels = list(range(len(graph)))
    coarse, coarse_volumes = graph, volumes
    while True:
        joined = _move_nodes(coarse, coarse_volumes, list(range(len(coarse))), resolution, random)
        if len(set(joined)) == len(coarse):
            return _move_nodes(graph, volumes, labels, resolution, random)
        labels = [joined[label] for label in labels]
        coarse, coarse_volumes = _aggregated(coarse, coarse_volumes, joined)


def _volumes(graph: WeightedAdjacency) -> list[float]:
    """The total weight of each node's edges."""
    return [sum(edges.values()) for edges in graph]


def _move_nodes(
    graph: WeightedAdjacency, volumes: Sequence[float], labels: list[int], resolution: float, random: Random
) -> list[int]:
    """Put each node in the community that gains most, and look again at the neighbours of one that moves."""
    totals, whole = [0.0] * len(graph), sum(volumes) / resolution or 1
    for label, volume in zip(labels, volumes, strict=True):
        totals[label] += volume
    queue = random.sample(range(len(graph)), len(graph))
    waiting = set(queue)
    for node in queue:
        waiting.remove(node)
        current, share = labels[node], volumes[node] / whole
        weight_to = {current: _BONUS_FOR_STAYING}
        for other, weight in graph[node].items():
            weight_to[labels[other]] = weight_to.get(labels[other], 0.0) + weight
        totals[current] -= volumes[node]
        _, best = max((weight - share * totals[label], label) for label, weight in weight_to.items())
        totals[best] += volumes[node]
        if best != current:
            labels[node] = best
            affected = [other for other in graph[node] if labels[other] != best and other not in waiting]
            queue += affected
            waiting.update(affected)
    return numbered(labels)


def _aggregated(
    graph: WeightedAdjacency, volumes: Sequence[float], labels: Sequence[int]
) -> tuple[WeightedAdjacency, list[float]]:
    """The graph that has a node for each community, and the volumes of those nodes."""
    between: WeightedAdjacency = [defaultdict(float) for _ in set(labels)]
    totals = [0.0] * len(between)
    for edges, volume, label in zip(graph, volumes, labels, strict=True):
        totals[label] += volume
        for other, weight in edges.items():
            if labels[other] != label:
                between[label][labels[other]] += weight
    return between, totals
