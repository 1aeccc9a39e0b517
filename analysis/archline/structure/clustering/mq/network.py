"""A graph as the search reads it: undirected, with each node's neighbours side by side."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from archline.graph.indexed import Graph
from archline.structure.kernels import Floats, Ints, floats, ints

# Whole numbers that add up to no more than this are exact in floating point, even when doubled.
_EXACT = 2.0**50


class Network(NamedTuple):
    """Weights are whole numbers, so that running sums never drift. MQ does not depend on their scale."""

    starts: Ints  # The edges of node i run from starts[i] to starts[i + 1].
    neighbours: Ints
    weights: Floats
    loops: Floats
    volumes: Floats  # The weight of all the edge ends at a node.


def network(size: int, sources: Iterable[int], targets: Iterable[int], weights: Iterable[float]) -> Network:
    """Repeated and two-way edges add."""
    rows: list[dict[int, float]] = [{} for _ in range(size)]
    loops = [0.0] * size
    for source, target, weight in zip(sources, targets, _whole(list(weights)), strict=True):
        if source == target:
            loops[source] += weight
        elif weight:
            rows[source][target] = rows[target][source] = rows[source].get(target, 0.0) + weight
    return _packed(rows, loops, [sum(row.values()) + 2 * loop for row, loop in zip(rows, loops, strict=True)])


def network_of(graph: Graph) -> Network:
    return network(len(graph.nodes), graph.sources, graph.targets, graph.weights)


def with_leaves_folded(whole: Network) -> tuple[Network, list[int]]:
    """Join each node whose only edge leads to one neighbour with it, and say which node each became.

    A leaf brings an inner edge and no outer one, so some best partition has it beside its neighbour.
    """
    hosts = list(range(len(whole.loops)))
    for node, start in enumerate(whole.starts[:-1]):
        if whole.starts[node + 1] == start + 1 and whole.weights[start] == whole.volumes[node]:
            hosts[node] = hosts[whole.neighbours[start]]
    kept = {node: number for number, node in enumerate(sorted(set(hosts)))}
    owners = [kept[host] for host in hosts]
    loops, volumes = [whole.loops[node] for node in kept], [whole.volumes[node] for node in kept]
    for node, owner in enumerate(owners):
        if node not in kept:
            loops[owner] += whole.volumes[node]
            volumes[owner] += whole.volumes[node]
    rows = [{kept[other]: weight for other, weight in _edges(whole, node) if other in kept} for node in kept]
    return _packed(rows, loops, volumes), owners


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


def _whole(weights: list[float]) -> list[float]:
    total = sum(weights)
    if total <= _EXACT and not any(weight % 1 for weight in weights):
        return weights
    return [weight and max(1.0, weight / total * _EXACT // 1) for weight in weights]


def _edges(of: Network, node: int) -> Iterable[tuple[int, float]]:
    span = slice(of.starts[node], of.starts[node + 1])
    return zip(of.neighbours[span], of.weights[span], strict=True)


def _packed(rows: list[dict[int, float]], loops: Iterable[float], volumes: Iterable[float]) -> Network:
    return Network(
        ints(accumulate(map(len, rows), initial=0)),
        ints(chain.from_iterable(rows)),
        floats(chain.from_iterable(row.values() for row in rows)),
        floats(loops),
        floats(volumes),
    )
