"""The cycles of files at run time: which new edges close them, and whether that does new harm."""

from collections.abc import Callable, Collection, Iterable, Mapping, Set
from functools import cached_property
from itertools import pairwise

from archline.graph.algorithms import shortest_path
from archline.graph.codebase import Codebase
from archline.graph.feedback_arcs import feedback_arcs
from archline.graph.imports import Edges, FileEdge, Kind, Role
from archline.languages.file_names import is_entry
from archline.rules.inferred.blamed_arcs import NewCycles, NewTangle
from archline.rules.inferred.growing_tangles import OldTangles
from archline.structure.order.folder_order import cut_tangle
from archline.structure.order.policy import can_form_cycle

_BARREL_WEIGHT = 1000  # A line of a barrel only passes on what its folder holds, so it is the last to be cut.


class FileCycles:
    """The graph of files in which `NewCycles` looks. Its owner keeps `new` and `upward` current."""

    def __init__(
        self,
        codebase: Codebase,
        old_edges: Edges,  # Empty if there is no reference.
        old_roles: Mapping[str, Role],
        excused: Set[FileEdge],
        new: Set[FileEdge],
        upward: Set[FileEdge],
    ) -> None:
        self._codebase, self._old_edges, self._old_roles = codebase, old_edges, old_roles
        self._excused, self._new, self._upward = excused, new, upward
        self._old_tangles = OldTangles(self._old_successors, old_roles)
        self._tangles = NewCycles(self, most_single_checks=32)
        self._unsearched: list[FileEdge] = []  # The edges that have changed since the last search.
        self._affected: set[FileEdge] = set()  # What searches have returned since the last `settle`.
        self._successors: dict[str, list[str]] = {}
        self._counted: dict[str, list[str]] = {}  # By file, in order: the targets of its edges that count.
        self._counted_importers: dict[str, list[str]] = {}  # Likewise, the sources of those that enter it.
        self._last_harmless: tuple[NewTangle, set[FileEdge]] | None = None

    @property
    def blamed(self) -> set[FileEdge]:
        """Without these edges and the upward ones, no cycle holds a new edge."""
        return self._search().blamed

    def forget(self, changed: Iterable[FileEdge]) -> None:
        """Drop what is remembered of edges that came, went or changed, whether or not `update` follows."""
        for source, target in changed if self._successors or self._counted or self._counted_importers else ():
            self._successors.pop(source, None)
            self._counted.pop(source, None)
            self._counted_importers.pop(target, None)

    def update(self, changed: Iterable[FileEdge]) -> None:
        """Take in edges that came, went or changed."""
        self._unsearched += changed

    def settle(self) -> set[FileEdge]:
        """The new edges whose tangle may differ since the last call."""
        self._search()
        affected, self._affected = self._affected, set()
        return affected

    def _search(self) -> NewCycles:
        """The present tangles. They are found only when asked for, as many findings do not depend on them."""
        if self._unsearched:
            changed, self._unsearched = self._unsearched, []
            self._affected |= self._tangles.update(changed)
        return self._tangles

    # What `NewCycles` asks

    def successors(self, node: str) -> Iterable[str]:
        if node not in self._successors:
            targets = self._codebase.edges.get(node, ())
            self._successors[node] = [target for target in targets if self._is_held(node, target)]
        return self._successors[node]

    def predecessors(self, node: str) -> Iterable[str]:
        return (source for source in self._codebase.importers.get(node, ()) if self._is_held(source, node))

    def new_arcs(self, tangle: Collection[FileEdge]) -> dict[FileEdge, int]:
        """Cycles that lie wholly in vendored or generated code are not the project's to mend."""
        edges, roles = self._codebase.edges, self._codebase.roles
        own = [(a, b) for a, b in tangle if Role.SOURCE in (roles[a], roles[b])]
        blameable = tangle if own and self._old_edges else own
        return {(a, b): edges[a][b].weight for a, b in blameable if (a, b) in self._new}

    def cut(self, new: dict[FileEdge, int], old: list[FileEdge]) -> set[FileEdge]:
        """Upward edges are blamed already. Those that do harm are cut as if the harmless ones had to stay."""
        weights = {
            edge: weight * (_BARREL_WEIGHT if is_entry(edge[0]) else 1)
            for edge, weight in new.items()
            if edge not in self._upward
        }
        harmless = self._old_tangles.harmless([*new, *old]) if weights else set()
        inner = {edge: weight for edge, weight in weights.items() if edge in harmless}
        outer = {edge: weight for edge, weight in weights.items() if edge not in harmless}
        cuts = (outer, [*old, *harmless.intersection(new)]), (inner, old)
        return {edge for arcs, fixed in cuts if arcs for edge in cut_tangle(arcs, fixed)}

    # Cycles to show

    def way_back(self, edge: FileEdge, avoided: Collection[FileEdge] = ()) -> list[str]:
        """The files of the shortest cycle that holds the edge, from its target on, or nothing."""
        return self._way(edge[1], edge[0], avoided) if self._counts(*edge) else []

    def way_within_tangle(self, edge: FileEdge) -> list[str]:
        """The same for a new edge, among those that `update` was given. It shuns other blamed edges."""
        if not (self._counts(*edge) and (tangle := self._search().tangle_with(edge))):
            return []

        def way(is_open: Callable[[FileEdge], bool]) -> list[str] | None:
            return shortest_path(
                edge[1],
                edge[0],
                lambda a: sorted(b for b in self.successors(a) if b in tangle.nodes and is_open((a, b))),
                lambda b: (a for a in self.predecessors(b) if a in tangle.nodes and is_open((a, b))),
            )

        def is_unblamed(arc: FileEdge) -> bool:
            return arc not in tangle.new or not (arc in tangle.blamed or arc in self._upward)

        return way(is_unblamed) or way(lambda _: True) or []

    @cached_property
    def old_cuts(self) -> set[FileEdge]:
        """The edges of the reference on which its cycles are blamed."""
        return feedback_arcs(
            {
                (source, target): targets[target].weight
                for source, targets in self._old_edges.items()
                for target in self._old_successors(source)
                if (source, target) not in self._excused
            }
        )

    # Old tangles

    def old_cause(self, edge: FileEdge, is_at_fault: Callable[[FileEdge], bool]) -> FileEdge | None:
        """If a new edge joins only what was tangled already, an old edge that makes that tangle."""
        if not self._old_edges:
            return self._accepted_cause(edge)
        tangle = self._search().tangle_with(edge)
        if not tangle or edge not in (harmless := self._harmless_in(tangle)):
            return None
        near = [step for step in pairwise(self.way_within_tangle(edge)) if step not in tangle.new]
        old = near or sorted(harmless.difference(tangle.new)) or sorted(harmless)
        return next(filter(is_at_fault, old), old[0])

    def was_tangled(self, edge: FileEdge) -> bool:
        """Were both its ends in one tangle of the reference?"""
        return self._old_tangles.name_of(edge[0]) == self._old_tangles.name_of(edge[1]) != ""

    def drawn_in(self, edge: FileEdge, way_back: Iterable[str]) -> list[str]:
        """The files of a new edge's cycle that were in no tangle, if the cycle leads through an old one."""
        tangle = self._search().tangle_with(edge)
        if not (tangle and self._old_edges and any(map(self._old_tangles.name_of, way_back))):
            return []
        return [path for path in way_back if path in self._old_edges and not self._old_tangles.name_of(path)]

    def _accepted_cause(self, edge: FileEdge) -> FileEdge | None:
        """With no reference, a tangle is old if accepted edges make it without the blamed ones."""
        if not self._excused:
            return None
        blamed = self.blamed | self._upward
        there, back = self._way(edge[0], edge[1], blamed), self._way(edge[1], edge[0], blamed)
        steps = [*pairwise(back), *pairwise(there)] if there and back else []
        return next((step for step in steps if step in self._excused), None)

    def _harmless_in(self, tangle: NewTangle) -> set[FileEdge]:
        if not self._last_harmless or self._last_harmless[0] is not tangle:
            self._last_harmless = tangle, self._old_tangles.harmless([*tangle.new, *tangle.old])
        return self._last_harmless[1]

    # Which edges count

    def _way(self, start: str, end: str, avoided: Collection[FileEdge]) -> list[str]:
        edges, importers = self._codebase.edges, self._codebase.importers

        def ahead(node: str) -> list[str]:
            if node not in self._counted:
                self._counted[node] = sorted(n for n in edges[node] if self._counts(node, n))
            return (
                [n for n in self._counted[node] if (node, n) not in avoided]
                if avoided
                else self._counted[node]
            )

        def behind(node: str) -> Iterable[str]:
            if node not in self._counted_importers:
                self._counted_importers[node] = [n for n in importers.get(node, ()) if self._counts(n, node)]
            sources = self._counted_importers[node]
            return (n for n in sources if (n, node) not in avoided) if avoided else sources

        return shortest_path(start, end, ahead, behind) or []

    def _is_held(self, source: str, target: str) -> bool:
        """Can this edge be part of a cycle that is held against a new one? A new, excused one cannot."""
        if not self._counts(source, target):
            return False
        if (source, target) in self._new:
            return True
        before = self._old_edges.get(source, {}).get(target)
        return before is not None and before.kind == Kind.RUNTIME

    def _counts(self, source: str, target: str) -> bool:
        return counts_in_cycles(self._codebase.edges, self._codebase.roles, source, target)

    def _old_successors(self, source: str) -> list[str]:
        edges = self._old_edges
        return [
            target
            for target in edges.get(source, ())
            if counts_in_cycles(edges, self._old_roles, source, target)
        ]


def counts_in_cycles(edges: Edges, roles: Mapping[str, Role], source: str, target: str) -> bool:
    return (
        edges[source][target].kind == Kind.RUNTIME
        and Role.TEST not in (roles.get(source, Role.TEST), roles.get(target, Role.TEST))
        and can_form_cycle(source, target)
    )
