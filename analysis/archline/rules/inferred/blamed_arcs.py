"""Keeps track of which new arcs to blame for the cycles of a changing graph, of siblings or of files."""

from collections.abc import Collection, Iterable
from typing import Protocol

from msgspec import Struct

from archline.graph.algorithms import components, reaches
from archline.graph.feedback_arcs import Arc


class ChangingGraph(Protocol):
    """A graph of old arcs, which are never blamed, and new ones."""

    def successors(self, node: str) -> Iterable[str]: ...

    def predecessors(self, node: str) -> Iterable[str]: ...

    def new_arcs(self, tangle: Collection[Arc], /) -> dict[Arc, int]:
        """Those of a tangle's arcs that may be blamed, with their weights."""

    def cut(self, new: dict[Arc, int], old: list[Arc], /) -> set[Arc]:
        """The new arcs to blame for a tangle."""


class NewTangle(Struct, frozen=True):
    """A strong component that holds a new arc."""

    nodes: frozenset[str]
    new: dict[Arc, int]
    old: list[Arc]
    blamed: set[Arc]


class NewCycles:
    """Finds the tangles that hold new arcs, and has the graph say which of those to blame."""

    def __init__(self, graph: ChangingGraph, most_single_checks: int) -> None:
        self._graph = graph
        # Past this many changes, one search for components costs less than asking about each arc.
        self._most_single_checks = most_single_checks
        self._tangles: dict[str, NewTangle] = {}
        self.blamed: set[Arc] = set()

    def update(self, changed: Collection[Arc]) -> set[Arc]:
        """Take in arcs that came, went or changed. Returns the new ones whose tangle may differ."""
        graph = self._graph
        seeds: set[str] = set()
        affected: set[Arc] = set()
        for source, target in changed:
            tangle = self._tangles.get(source)
            if tangle and target in tangle.nodes:
                affected |= self._forget(tangle)
                seeds.update((source,), (start for start, _ in tangle.new))
            elif len(changed) > self._most_single_checks or (
                target in graph.successors(source)
                and reaches(target, source, graph.successors, graph.predecessors)
            ):
                seeds.add(source)
        for nodes in components(seeds, graph.successors):
            if nodes[1:] and not seeds.isdisjoint(nodes):
                affected |= self._examine(frozenset(nodes))
        return affected

    def blamed_with(self, arcs: Iterable[Arc]) -> set[Arc]:
        """The blamed arcs of the tangles that hold any of these."""
        tangles = {tangle.nodes: tangle for tangle in map(self.tangle_with, arcs) if tangle}
        return {arc for tangle in tangles.values() for arc in tangle.blamed}

    def tangle_with(self, arc: Arc) -> NewTangle | None:
        tangle = self._tangles.get(arc[0])
        return tangle if tangle and arc[1] in tangle.nodes else None

    def _forget(self, tangle: NewTangle) -> set[Arc]:
        for node in tangle.nodes:
            del self._tangles[node]
        self.blamed -= tangle.blamed
        return set(tangle.new)

    def _examine(self, nodes: frozenset[str]) -> set[Arc]:
        affected: set[Arc] = set()
        for node in nodes:
            if node in self._tangles:
                affected |= self._forget(self._tangles[node])
        arcs = [(a, b) for a in nodes for b in self._graph.successors(a) if b in nodes]
        new = self._graph.new_arcs(arcs)
        if not new:
            return affected
        old = [arc for arc in arcs if arc not in new]
        tangle = NewTangle(nodes, new, old, self._graph.cut(new, old))
        self._tangles.update(dict.fromkeys(nodes, tangle))
        self.blamed |= tangle.blamed
        return affected.union(new)
