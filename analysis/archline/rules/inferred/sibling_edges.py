"""Checks the edges between the children of one folder, as they change."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import chain, filterfalse, pairwise

from archline.graph.algorithms import widest_path
from archline.graph.imports import FileEdge, Kind
from archline.graph.weighted_arcs import WeightedArcs
from archline.rules.inferred.blamed_arcs import NewCycles
from archline.rules.inferred.reference_order import ReferenceOrder
from archline.structure.order.folder_order import cut_tangle
from archline.structure.order.policy import strength_of, weight_of
from archline.structure.order.sibling_graph import EdgeKinds, SiblingEdge

_SAMPLE = 32


class FolderChecker:
    """Knows what remains of the reference's order, the new binding edges, and which of those point up.

    A way back is a path of siblings from an edge's target to its source.
    """

    def __init__(self, reference: ReferenceOrder) -> None:
        self.reference = reference
        # The reference's edges that still exist, and those that it lacked.
        self.old = dict(reference.edges)  # An edge's file edges are the reference's own until one changes.
        self.new: dict[SiblingEdge, EdgeKinds] = {}
        # The strengths of the old edges that the order kept, and of new edges about which it says nothing.
        self._downward = WeightedArcs(
            each for each in reference.strengths.items() if each[0] not in reference.upward
        )
        self._added = WeightedArcs()
        self._suspects: set[SiblingEdge] = set()  # New edges that point up, unless their way back has gone.
        self._against: dict[SiblingEdge, tuple[str, ...]] = {}  # Those that do, each with its way back.
        self._relying_on: dict[SiblingEdge, set[SiblingEdge]] = {}  # The suspects, by each step of that way.
        self._rerouted: set[SiblingEdge] = set()  # The suspects whose original way back has become too weak.
        self._cycles = NewCycles(self, most_single_checks=2)
        self._changed: set[SiblingEdge] = set()  # Since the last `update`.
        self._old_changed: set[SiblingEdge] = set()  # Those of them whose old file edges changed.
        self._sorted: dict[SiblingEdge, list[FileEdge]] = {}
        self.hinted: set[str] = set()  # The files whose known violations were worked out from this state.

    def successors(self, node: str) -> Iterable[str]:
        return chain(self._downward.leaving(node), self._added.leaving(node))

    def predecessors(self, node: str) -> Iterable[str]:
        return chain(self._downward.entering(node), self._added.entering(node))

    def new_arcs(self, tangle: Iterable[SiblingEdge]) -> dict[SiblingEdge, int]:
        added = filter(self._added.weight, tangle)
        return {
            edge: weight_of(edge, self.new[edge]) for edge in filterfalse(self.reference.is_declared, added)
        }

    def cut(self, new: dict[SiblingEdge, int], old: list[SiblingEdge]) -> set[SiblingEdge]:
        return cut_tangle(new, old)

    def put(self, edge: SiblingEdge, file_edge: FileEdge, old: Kind | None, new: Kind | None) -> None:
        """Record that a file edge is now old, new or neither. Call `update` after the last."""
        if old or file_edge in self.old.get(edge, ()):
            self._old_changed.add(edge)
            if edge in self.old and self.old[edge] is self.reference.edges.get(edge):
                self.old[edge] = dict(self.old[edge])
        for edges, kind in ((self.old, old), (self.new, new)):
            if kind:
                edges.setdefault(edge, {})[file_edge] = kind
            elif edges.get(edge, {}).pop(file_edge, None) and not edges[edge]:
                del edges[edge]
        self._changed.add(edge)

    def update(self) -> set[FileEdge]:
        """Check what has changed. Returns the new file edges whose blame or evidence may differ."""
        changed, self._changed = self._changed, set()
        affected = self._cycles.update([edge for edge in changed if self._classify(edge)])
        affected |= self._cycles.blamed_with(changed)
        touched = changed.union(*(self._relying_on.get(edge, ()) for edge in changed))
        if self._old_changed:
            touched |= self._rerouted
            self._old_changed = set()
        for edge in touched & self._suspects:
            way_back = self._remaining_way_back(edge)
            if way_back is None:
                self._against.pop(edge, None)
            else:
                self._against[edge] = way_back
            affected.add(edge)
        return {file_edge for edge in affected for file_edge in self.new.get(edge, ())}

    def points_up(self, edge: SiblingEdge, file_edge: FileEdge) -> bool:
        return file_edge in self.new.get(edge, ()) and (edge in self._against or edge in self._cycles.blamed)

    def upward_imports(self) -> set[FileEdge]:
        """All the file edges for which `points_up` holds."""
        edges = chain(self._against, self._cycles.blamed)
        return {file_edge for edge in edges for file_edge in self.new.get(edge, ())}

    def goes_against_order(self, edge: SiblingEdge) -> bool:
        """If so, the reference has settled which sibling is the lower, however many imports are added."""
        return edge in self._against

    def way_back(self, edge: SiblingEdge) -> tuple[str, ...]:
        """The widest one, or nothing."""
        if edge in self._against:
            return self._against[edge]
        return tuple(widest_path(edge[1], edge[0], self._unblamed_from, self._unblamed_into)[1])

    def old_way_back(self, edge: SiblingEdge) -> tuple[str, ...]:
        """The widest one that is left of the reference's order, however thin, or nothing."""
        return tuple(self._downward.widest_path(edge[1], edge[0])[1])

    def behind(self, edge: SiblingEdge) -> EdgeKinds:
        """The file edges that make one step of a way back."""
        return self.old.get(edge, {}) if self._downward.weight(edge) else self.new[edge]

    def sample(self, edge: SiblingEdge, near: str) -> EdgeKinds:
        """A few of those file edges, for there may be thousands. They start at or near the file given."""
        imports = self.behind(edge)
        if len(imports) <= _SAMPLE:
            return imports
        if edge not in self._sorted:
            self._sorted[edge] = sorted(imports)
        start = min(bisect_left(self._sorted[edge], (near, "")), len(imports) - _SAMPLE)
        return {file_edge: imports[file_edge] for file_edge in self._sorted[edge][start : start + _SAMPLE]}

    def _unblamed_from(self, sibling: str) -> dict[str, int]:
        added, blamed = self._added.leaving(sibling), self._cycles.blamed
        return self._downward.leaving(sibling) | {
            target: strength for target, strength in added.items() if (sibling, target) not in blamed
        }

    def _unblamed_into(self, sibling: str) -> dict[str, int]:
        added, blamed = self._added.entering(sibling), self._cycles.blamed
        return self._downward.entering(sibling) | {
            source: strength for source, strength in added.items() if (source, sibling) not in blamed
        }

    def _classify(self, edge: SiblingEdge) -> bool:
        """As downward, added, a suspect or none of them. Returns whether that may change any cycle."""
        before = downward = self._downward.weight(edge)
        was_added = self._added.weight(edge) > 0
        if edge in self._old_changed and edge not in self.reference.upward:
            downward = strength_of(self.old.get(edge, {}))
        if edge in self._old_changed or not downward:
            self._sorted.pop(edge, None)
        added = 0
        self._suspects.discard(edge)
        if edge in self.new and not downward:
            evidence = self.reference.evidence(edge)
            if evidence.least_width or evidence.seems_upward:
                self._suspects.add(edge)
                for step in pairwise(evidence.way_back):
                    self._relying_on.setdefault(step, set()).add(edge)
            elif not evidence.way_back:
                added = strength_of(self.new[edge])
        if edge not in self._suspects:
            self._against.pop(edge, None)
        self._downward.put(edge, downward)
        self._added.put(edge, added)
        return was_added or added > 0 or (before > 0) != (downward > 0)

    def _remaining_way_back(self, edge: SiblingEdge) -> tuple[str, ...] | None:
        """A suspect's way back, if enough of it is left: turning a dependency round is no fault."""
        evidence = self.reference.evidence(edge)
        steps = pairwise(evidence.way_back)
        if all(self._downward.weight(step) >= evidence.least_width for step in steps):
            self._rerouted.discard(edge)
            return evidence.way_back
        self._rerouted.add(edge)
        width, path = self._downward.widest_path(edge[1], edge[0])
        return tuple(path) if width >= evidence.least_width else None
