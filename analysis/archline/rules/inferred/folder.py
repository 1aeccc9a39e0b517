"""Judges the arcs between the children of one folder, as they change."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import chain, pairwise

from archline.graph.algorithms import widest_path
from archline.graph.feedback_arcs import Arc
from archline.graph.imports import FileEdge, Kind
from archline.rules.inferred.cycles import NewCycles
from archline.rules.inferred.precedent import Bundle, Precedent, Rows, breadth_of, weight_of

_SAMPLE = 32


class Folder:
    """The order as it still stands, the new arcs, and which of those point up."""

    def __init__(self, reference: dict[Arc, Bundle]) -> None:
        self.old = reference  # From here on, only the edges that still exist.
        self.new: dict[Arc, Bundle] = {}
        self.precedent = Precedent(reference)
        self._order: Rows = {}  # What remains of the order.
        self._added: Rows = {}  # New arcs that the order has nothing against.
        self._users: dict[str, set[str]] = {}  # Both of those, reversed.
        self._suspects: set[Arc] = set()  # New arcs that point up, unless their way back has gone.
        self._against: dict[Arc, tuple[str, ...]] = {}  # Those that do, each with its way back.
        self._resting_on: dict[Arc, set[Arc]] = {}  # The suspects whose first way back takes an arc.
        self._shaken: set[Arc] = set()  # Those for which that way no longer serves.
        self._cycles = NewCycles(self, patience=2)
        self._pending: set[Arc] = set()
        self._worn: set[Arc] = set()  # Those of them whose old edges changed.
        self._sorted: dict[Arc, list[FileEdge]] = {}
        self.hinted: set[str] = set()  # The files whose known breaches were last worked out from all this.
        for arc, weight in self.precedent.arcs.items():
            self._link(arc, 0 if arc in self.precedent.cut else weight, 0)

    def successors(self, node: str) -> Iterable[str]:
        return chain(self._order.get(node, ()), self._added.get(node, ()))

    def predecessors(self, node: str) -> Iterable[str]:
        return self._users.get(node, ())

    def novelty(self, arc: Arc) -> int:
        return breadth_of(arc, self.new[arc]) if arc[1] in self._added.get(arc[0], ()) else 0

    def put(self, arc: Arc, file_edge: FileEdge, old: Kind | None, new: Kind | None) -> None:
        """Record that an edge is now old, new or neither. Call `settle` after the last."""
        if old or file_edge in self.old.get(arc, ()):
            self._worn.add(arc)
        for bundles, kind in ((self.old, old), (self.new, new)):
            if kind:
                bundles.setdefault(arc, {})[file_edge] = kind
            elif bundles.get(arc, {}).pop(file_edge, None) and not bundles[arc]:
                del bundles[arc]
        self._pending.add(arc)

    def settle(self) -> set[FileEdge]:
        """Judge what has changed. Returns the new edges whose verdict or evidence may differ."""
        changed, self._pending = self._pending, set()
        affected = self._cycles.update([arc for arc in changed if self._file(arc)])
        affected.update(*map(self._cycles.blamed_with, changed))
        touched = changed.union(*(self._resting_on.get(arc, ()) for arc in changed))
        if self._worn:
            touched |= self._shaken
            self._worn = set()
        for arc in touched & self._suspects:
            way_back = self._confirm(arc)
            if way_back is None:
                self._against.pop(arc, None)
            else:
                self._against[arc] = way_back
            affected.add(arc)
        return {file_edge for arc in affected for file_edge in self.new.get(arc, ())}

    def points_up(self, arc: Arc, file_edge: FileEdge) -> bool:
        kind = self.new.get(arc, {}).get(file_edge)
        if kind and arc in self._against:
            return not self.precedent.is_customary(arc[0], file_edge[1], kind)
        return kind is not None and arc in self._cycles.blamed

    def goes_against_order(self, arc: Arc) -> bool:
        """If so, the reference has settled which sibling is the lower, however many imports are added."""
        return arc in self._against

    def way_back(self, arc: Arc) -> tuple[str, ...]:
        """The widest path of siblings that runs against the arc, or nothing."""
        if arc in self._against:
            return self._against[arc]
        return tuple(widest_path(arc[1], arc[0], self._accepted)[1])

    def behind(self, arc: Arc) -> Bundle:
        """The edges that make an arc of the order."""
        return self.old.get(arc, {}) if arc[1] in self._below(arc[0]) else self.new[arc]

    def sample(self, arc: Arc, near: str) -> Bundle:
        """A few of those edges, for there may be thousands. They start at or near the file given."""
        bundle = self.behind(arc)
        if len(bundle) <= _SAMPLE:
            return bundle
        if arc not in self._sorted:
            self._sorted[arc] = sorted(bundle)
        start = min(bisect_left(self._sorted[arc], (near, "")), len(bundle) - _SAMPLE)
        return {file_edge: bundle[file_edge] for file_edge in self._sorted[arc][start : start + _SAMPLE]}

    def _below(self, sibling: str) -> dict[str, int]:
        return self._order.get(sibling, {})

    def _accepted(self, sibling: str) -> dict[str, int]:
        added = self._added.get(sibling, {})
        return self._below(sibling) | {
            n: w for n, w in added.items() if (sibling, n) not in self._cycles.blamed
        }

    def _file(self, arc: Arc) -> bool:
        """Put an arc where it now belongs. Returns whether that may change any cycle."""
        before = kept = self._below(arc[0]).get(arc[1], 0)
        was_added = arc[1] in self._added.get(arc[0], ())
        if arc in self._worn and arc not in self.precedent.cut:
            kept = weight_of(self.old.get(arc, {}))
        if arc in self._worn or not kept:
            self._sorted.pop(arc, None)
        added = 0
        self._suspects.discard(arc)
        if arc in self.new and not kept:
            opinion = self.precedent.opinion(arc)
            if opinion.needed or opinion.lopsided:
                self._suspects.add(arc)
                for step in pairwise(opinion.way_back):
                    self._resting_on.setdefault(step, set()).add(arc)
            elif not opinion.way_back:
                added = weight_of(self.new[arc])
        if arc not in self._suspects:
            self._against.pop(arc, None)
        self._link(arc, kept, added)
        return was_added or added > 0 or (before > 0) != (kept > 0)

    def _link(self, arc: Arc, kept: int, added: int) -> None:
        source, target = arc
        for rows, weight in ((self._order, kept), (self._added, added)):
            if weight:
                rows.setdefault(source, {})[target] = weight
            elif source in rows:
                rows[source].pop(target, None)
        users = self._users.setdefault(target, set())
        (users.add if kept or added else users.discard)(source)

    def _confirm(self, arc: Arc) -> tuple[str, ...] | None:
        """A suspect's way back, if enough of it is left: turning a dependency round is no offence."""
        opinion = self.precedent.opinion(arc)
        if all(self._below(a).get(b, 0) >= opinion.needed for a, b in pairwise(opinion.way_back)):
            self._shaken.discard(arc)
            return opinion.way_back
        self._shaken.add(arc)
        width, path = widest_path(arc[1], arc[0], self._below)
        return tuple(path) if width >= opinion.needed else None
