"""A graph as the search reads it: undirected, with each node's neighbours side by side."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from archline.graph.indexed import Graph
from archline.structure.kernels import Floats, Ints, floats, ints

# Whole numbers that add up to no more than this are exact in floating point, even when doubled.
_EXACT = 2.0**50


class MqNetwork(NamedTuple):
    """Weights are whole numbers, so that running sums never drift. MQ does not depend on their scale."""

    starts: Ints  # The edges of node i run from starts[i] to starts[i + 1].
    neighbours: Ints
    weights: Floats
    loops: Floats  # The weight of the self loop at each node.
    volumes: Floats  # The weight of all the edge ends at a node.


def network(size: int, sources: Iterable[int], targets: Iterable[int], weights: Iterable[float]) -> MqNetwork:
    """Repeated and two-way edges add."""
    adjacency: list[dict[int, float]] = [{} for _ in range(size)]
    loops = [0.0] * size
    for source, target, weight in zip(sources, targets, _whole_numbers(list(weights)), strict=True):
        if source == target:
            loops[source] += weight
        elif weight:
            adjacency[source][target] = adjacency[target][source] = (
                adjacency[source].get(target, 0.0) + weight
            )
    return _packed(
        adjacency,
        loops,
        [sum(edges.values()) + 2 * loop for edges, loop in zip(adjacency, loops, strict=True)],
    )


def network_of(graph: Graph) -> MqNetwork:
    return network(len(graph.nodes), graph.sources, graph.targets, graph.weights)


def with_leaves_folded(whole: MqNetwork) -> tuple[MqNetwork, list[int]]:
    """Join each node whose only edge leads to one neighbour with it, and say which node each became.

    A leaf brings an inner edge and no outer one, so some best partition has it beside its neighbour.
    """
    anchors = list(range(len(whole.loops)))
    for node, start in enumerate(whole.starts[:-1]):
        if whole.starts[node + 1] == start + 1 and whole.weights[start] == whole.volumes[node]:
            anchors[node] = anchors[whole.neighbours[start]]
    kept = {node: number for number, node in enumerate(sorted(set(anchors)))}
    owners = [kept[anchor] for anchor in anchors]
    loops, volumes = [whole.loops[node] for node in kept], [whole.volumes[node] for node in kept]
    for node, owner in enumerate(owners):
        if node not in kept:
            loops[owner] += whole.volumes[node]
            volumes[owner] += whole.volumes[node]
    adjacency = [
        {kept[other]: weight for other, weight in _edges(whole, node) if other in kept} for node in kept
    ]
    return _packed(adjacency, loops, volumes), owners


def mq(graph: Graph, labels: Sequence[Hashable]) -> float:
    """The sum over clusters of `intra / (intra + inter / 2)`. There is one label for each node."""
    inner, volume = dict.fromkeys(labels, 0.0), dict.fromkeys(labels, 0.0)
    for source, target, weight in zip(graph.sources, graph.targets, graph.weights, strict=True):
        ours, theirs = labels[source], labels[target]
        volume[ours] += weight
        volume[theirs] += weight
        if ours == theirs:
            inner[ours] += weight
    return sum((2 * inner[label] / volume[label] for label in inner if inner[label]), 0.0)


def _whole_numbers(weights: list[float]) -> list[float]:
    """The weights as they are, or else scaled up and rounded."""
    total = sum(weights)
    if total <= _EXACT and not any(weight % 1 for weight in weights):
        return weights
    return [weight and max(1.0, weight / total * _EXACT // 1) for weight in weights]


def _edges(whole: MqNetwork, node: int) -> Iterable[tuple[int, float]]:
    span = slice(whole.starts[node], whole.starts[node + 1])
    return zip(whole.neighbours[span], whole.weights[span], strict=True)


def _packed(adjacency: list[dict[int, float]], loops: Iterable[float], volumes: Iterable[float]) -> MqNetwork:
    return MqNetwork(
        ints(accumulate(map(len, adjacency), initial=0)),
        ints(chain.from_iterable(adjacency)),
        floats(chain.from_iterable(edges.values() for edges in adjacency)),
        floats(loops),
        floats(volumes),
    )
