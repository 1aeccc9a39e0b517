"""Keeps track of which new arcs to blame for the cycles of a changing graph."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Protocol

from msgspec import Struct

from archline.graph.algorithms import components, reaches
from archline.graph.feedback_arcs import Arc, closing_arcs, feedback_arcs, successors_of
from archline.structure.order.sibling_graph import with_conventions

# Weights are scaled by this, to leave room for a term that only breaks ties.
_FINE = 1 << 20


class Network(Protocol):
    """A graph of old arcs, which are never blamed, and new ones."""

    def successors(self, node: str) -> Iterable[str]: ...

    def predecessors(self, node: str) -> Iterable[str]: ...

    def novelty(self, arc: Arc) -> int:
        """The weight of a new arc, and 0 for an old one."""


class _Tangle(Struct, frozen=True):
    """A strong component that holds a new arc."""

    nodes: frozenset[str]
    new: dict[Arc, int]
    blamed: set[Arc]


class NewCycles:
    """Without the arcs in `blamed`, no cycle holds a new arc."""

    def __init__(self, network: Network, patience: int) -> None:
        self._network = network
        # Past this many changes, one search for components costs less than asking about each arc.
        self._patience = patience
        self._tangles: dict[str, _Tangle] = {}
        self.blamed: set[Arc] = set()

    def update(self, changed: Collection[Arc]) -> set[Arc]:
        """Take in arcs that came, went or changed. Returns those whose blame or cycle may differ."""
        network = self._network
        seeds: set[str] = set()
        affected: set[Arc] = set()
        for source, target in changed:
            tangle = self._tangles.get(source)
            if tangle and target in tangle.nodes:
                affected |= self._forget(tangle)
                seeds.update((source,), (start for start, _ in tangle.new))
            elif len(changed) > self._patience or (
                target in network.successors(source)
                and reaches(target, source, network.successors, network.predecessors)
            ):
                seeds.add(source)
        for nodes in components(seeds, network.successors):
            if nodes[1:] and not seeds.isdisjoint(nodes):
                affected |= self._examine(frozenset(nodes))
        return affected

    def blamed_with(self, arc: Arc) -> set[Arc]:
        """The blamed arcs of the tangle that holds this arc, if one does."""
        tangle = self._tangles.get(arc[0])
        return tangle.blamed if tangle and arc[1] in tangle.nodes else set()

    def remaining(self, node: str) -> list[str]:
        """The successors in the node's own tangle, without those by a blamed arc."""
        nodes = self._tangles[node].nodes
        return sorted(
            n for n in self._network.successors(node) if n in nodes and (node, n) not in self.blamed
        )

    def _forget(self, tangle: _Tangle) -> set[Arc]:
        for node in tangle.nodes:
            del self._tangles[node]
        self.blamed -= tangle.blamed
        return tangle.blamed

    def _examine(self, nodes: frozenset[str]) -> set[Arc]:
        affected: set[Arc] = set()
        for node in nodes:
            if node in self._tangles:
                affected |= self._forget(self._tangles[node])
        arcs = [(a, b) for a in nodes for b in self._network.successors(a) if b in nodes]
        new = {arc: weight for arc in arcs if (weight := self._network.novelty(arc))}
        if not new:
            return affected
        tangle = _Tangle(nodes, new, _blame([arc for arc in arcs if arc not in new], new))
        self._tangles.update(dict.fromkeys(nodes, tangle))
        self.blamed |= tangle.blamed
        return affected | tangle.blamed


def _blame(old: list[Arc], new: dict[Arc, int]) -> set[Arc]:
    """The lightest set of new arcs that leaves none of the others on a cycle."""
    if len(new) == 1:
        return set(new)
    weights = _with_ties_broken(old, new)
    if not old:
        return feedback_arcs(weights)
    # Old cycles are no one's fault, so each counts as one node.
    successors = successors_of(old)
    groups = components(successors, successors.__getitem__)
    merged = {node: name for group in groups for name in [min(group)] for node in group}
    outer = {arc: (merged.get(arc[0], arc[0]), merged.get(arc[1], arc[1])) for arc in (*old, *new)}
    immovable = sum(weights.values()) + 1
    totals: Counter[Arc] = Counter()
    for arc, joined in outer.items():
        totals[joined] += weights.get(arc, immovable)
    cut = feedback_arcs(totals)
    # A search may cut an old arc in spite of its weight, so its answer serves only as an order of preference.
    return set(closing_arcs(old, sorted(new, key=lambda arc: (outer[arc] in cut, -weights[arc], arc))))


def _with_ties_broken(old: list[Arc], new: dict[Arc, int]) -> dict[Arc, int]:
    """Among equals, the lighter arc is the one from a much used node to one that mostly uses others."""
    outward: Counter[str] = Counter()
    volume: Counter[str] = Counter()
    for source, target in (*old, *new):
        weight = new.get((source, target), 1)
        outward[source] += weight
        volume[source] += weight
        volume[target] += weight
    share = {node: 1000 * outward[node] // volume[node] for node in volume}
    return {(a, b): weight * _FINE + share[a] - share[b] for (a, b), weight in with_conventions(new).items()}
