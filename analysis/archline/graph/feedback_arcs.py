"""Minimum feedback arc sets: the lightest arcs whose removal leaves no cycle.

The answer for a tangle depends on that tangle alone, and never on the order of the input.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache

from archline.graph.algorithms import components, shortest_path

Arc = tuple[str, str]
Arcs = Mapping[Arc, int]  # Weights are positive whole numbers, so that sums compare exactly.
_NumberedArcs = tuple[tuple[int, int, int], ...]  # Source, target and weight, with nodes counted from 0.

EXACT_NODES = 9  # Trying every subset of this many nodes takes about a millisecond.
_MOST_SWEEPS = 30


def successors_of(arcs: Collection[Arc]) -> dict[str, list[str]]:
    """Every node, with its successors in the order of the arcs."""
    successors: dict[str, list[str]] = {node: [] for arc in arcs for node in arc}
    for source, target in arcs:
        successors[source].append(target)
    return successors


def predecessors_of(arcs: Collection[Arc]) -> dict[str, list[str]]:
    return successors_of([(target, source) for source, target in arcs])


def tangles(arcs: Arcs) -> list[dict[Arc, int]]:
    """The arcs that lie on cycles, grouped by strong component. Self loops are left out."""
    successors = successors_of(arcs)
    groups = sorted(sorted(group) for group in components(successors, successors.__getitem__) if group[1:])
    group_of = {node: number for number, group in enumerate(groups) for node in group}
    return [
        {
            (a, b): arcs[a, b]
            for a in group
            for b in sorted(successors[a])
            if group_of.get(b) == number and a != b
        }
        for number, group in enumerate(groups)
    ]


def feedback_arcs(arcs: Arcs) -> set[Arc]:
    """The arcs to remove: the lightest set in tangles of up to `EXACT_NODES`, and a light one in others.

    Each arc returned would close a cycle if it alone were put back.
    """
    return {arc for tangle in tangles(arcs) for arc in _untangle(tuple(tangle.items()))}


def feedback_arcs_among(arcs: Arcs, fixed: Collection[Arc]) -> set[Arc]:
    """A light set of `arcs` without which none of the others lies on a cycle. The `fixed` arcs all stay."""
    if not fixed:
        return feedback_arcs(arcs)
    if len(arcs) == 1:
        return set(closing_arcs(fixed, list(arcs)))
    # A cycle of fixed arcs cannot be broken, so it counts as one node.
    successors = successors_of(fixed)
    groups = components(successors, successors.__getitem__)
    merged = {node: name for group in groups for name in [min(group)] for node in group}
    outer = {arc: (merged.get(arc[0], arc[0]), merged.get(arc[1], arc[1])) for arc in (*fixed, *arcs)}
    immovable = sum(arcs.values()) + 1
    totals: Counter[Arc] = Counter()
    for arc, joined in outer.items():
        totals[joined] += arcs.get(arc, immovable)
    cut = feedback_arcs(totals)
    if cut.isdisjoint(map(outer.__getitem__, fixed)):
        return {arc for arc in arcs if outer[arc] in cut or outer[arc][0] == outer[arc][1]}
    # The search cut a fixed arc in spite of its weight, so its answer serves only as an order of preference.
    return set(closing_arcs(fixed, sorted(arcs, key=lambda arc: (outer[arc] in cut, -arcs[arc], arc))))


@lru_cache(maxsize=256)
def _untangle(tangle: tuple[tuple[Arc, int], ...]) -> frozenset[Arc]:
    nodes = sorted({node for arc, _ in tangle for node in arc})
    number = {node: position for position, node in enumerate(nodes)}
    numbered = tuple((number[a], number[b], weight) for (a, b), weight in tangle)
    order = (_exact_order if len(nodes) <= EXACT_NODES else _searched_order)(len(nodes), numbered)
    place = {nodes[node]: position for position, node in enumerate(order)}
    backward = {arc: weight for arc, weight in tangle if place[arc[0]] > place[arc[1]]}
    if len(nodes) <= EXACT_NODES:
        return frozenset(backward)
    kept = [arc for arc, _ in tangle if arc not in backward]
    return frozenset(closing_arcs(kept, sorted(backward, key=lambda arc: -backward[arc])))


def closing_arcs(kept: Collection[Arc], offered: list[Arc]) -> list[Arc]:
    """Add the offered arcs to the kept ones in turn, and return those refused for closing a cycle."""
    successors = defaultdict(list, successors_of(kept))
    predecessors = defaultdict(list, predecessors_of(kept))
    refused = []
    for source, target in offered:
        if shortest_path(target, source, successors.__getitem__, predecessors.__getitem__):
            refused.append((source, target))
        else:
            successors[source].append(target)
            predecessors[target].append(source)
    return refused


def _exact_order(size: int, arcs: _NumberedArcs) -> list[int]:
    """The order with the least weight running backward, by dynamic programming over its prefixes."""
    weights = [[0] * size for _ in range(size)]
    for source, target, weight in arcs:
        weights[source][target] = weight
    into_subset = []  # For each node, the weight of its arcs into every subset.
    for row in weights:
        sums = [0]
        for weight in row:
            sums += [total + weight for total in sums]
        into_subset.append(sums)
    best = [(0, 0)]  # For each subset: the least cost, and the node that then comes last.
    for subset in range(1, 1 << size):
        best.append(
            min(
                (best[subset ^ 1 << node][0] + into_subset[node][subset], node)
                for node in range(size)
                if subset >> node & 1
            )
        )
    order, subset = [], (1 << size) - 1
    while subset:
        order.append(best[subset][1])
        subset ^= 1 << order[-1]
    return order[::-1]


def _searched_order(size: int, arcs: _NumberedArcs) -> list[int]:
    """The better of two local optima, which start from different ideas of which nodes come first."""
    surplus: list[dict[int, int]] = [{} for _ in range(size)]  # Weight to a neighbour, less weight from it.
    volume = [0] * size
    for source, target, weight in arcs:
        surplus[source][target] = surplus[source].get(target, 0) + weight
        surplus[target][source] = -surplus[source][target]
        volume[source] += weight
        volume[target] += weight
    starts = (
        [-sum(row.values()) / total for row, total in zip(surplus, volume, strict=True)],
        [sum((net < 0) - (net > 0) for net in row.values()) / len(row) for row in surplus],
    )
    places = min(
        (_sift(start, surplus) for start in starts),
        key=lambda place: sum(weight for source, target, weight in arcs if place[source] > place[target]),
    )
    return sorted(range(size), key=places.__getitem__)


def _sift(start: list[float], surplus: list[dict[int, int]]) -> list[float]:
    """Move each node to its best place among its neighbours, until that gains nothing.

    Places are fractions, so a move shifts no other node and costs only the node's degree.
    """
    place = _ranks(start)
    idle = 0
    for _ in range(_MOST_SWEEPS):
        gained = False
        for node, row in enumerate(surplus):
            neighbours = sorted(row, key=place.__getitem__)
            cost = least = present = slot = 0
            for passed, other in enumerate(neighbours, 1):
                cost += row[other]
                if place[other] < place[node]:
                    present = cost
                # Sweeps that gain nothing break ties each way in turn, which walks off a plateau.
                if cost < least or (cost == least and idle % 2):
                    least, slot = cost, passed
            if least < present or idle:
                gained |= least < present
                before = place[neighbours[slot - 1]] if slot else place[neighbours[0]] - 1
                after = place[neighbours[slot]] if slot < len(neighbours) else before + 1
                place[node] = (before + after) / 2
        place = _ranks(place)
        idle = 0 if gained else idle + 1
        if idle > 3:
            break
    return place


def _ranks(values: list[float]) -> list[float]:
    ranks = [0.0] * len(values)
    for rank, node in enumerate(sorted(range(len(values)), key=values.__getitem__)):
        ranks[node] = rank
    return ranks


def tiers(arcs: Collection[Arc]) -> dict[str, int]:
    """For each node of an acyclic graph, the length of the longest path that leaves it."""
    successors = successors_of(arcs)
    tier: dict[str, int] = {}
    for (node,) in components(successors, successors.__getitem__):
        tier[node] = 1 + max(map(tier.__getitem__, successors[node]), default=-1)
    return tier
