"""Weighted arcs that can change, and be looked up from either end."""

from collections.abc import Iterable

from archline.graph.algorithms import widest_path
from archline.graph.feedback_arcs import Arc


class WeightedArcs:
    def __init__(self, weights: Iterable[tuple[Arc, int]] = ()) -> None:
        self._leaving: dict[str, dict[str, int]] = {}
        self._entering: dict[str, dict[str, int]] = {}
        for arc, weight in weights:
            self.put(arc, weight)

    def put(self, arc: Arc, weight: int) -> None:
        """A weight of 0 removes the arc."""
        source, target = arc
        if weight:
            self._leaving.setdefault(source, {})[target] = weight
            self._entering.setdefault(target, {})[source] = weight
        elif self.weight(arc):
            del self._leaving[source][target], self._entering[target][source]

    def weight(self, arc: Arc) -> int:
        return self.leaving(arc[0]).get(arc[1], 0)

    def leaving(self, node: str) -> dict[str, int]:
        return self._leaving.get(node, {})

    def entering(self, node: str) -> dict[str, int]:
        return self._entering.get(node, {})

    def widest_path(self, start: str, end: str) -> tuple[int, list[str]]:
        return widest_path(start, end, self.leaving, self.entering)
