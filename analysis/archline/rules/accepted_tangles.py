"""Finds the new cycles that run through an accepted import, where there is no reference.

Inference leaves accepted imports out, and so sees none of their cycles. The baseline therefore records the
tangle around each: just enough of its imports to join all its files. A tangle that now joins files which
those imports do not has grown.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import cache

from msgspec.structs import replace

from archline.graph.algorithms import Neighbours, components, shortest_path
from archline.graph.codebase import Codebase
from archline.graph.imports import FileEdge
from archline.rules.baseline.file_format import TANGLED, BaselineEntry
from archline.rules.baseline.listings import Listings
from archline.rules.findings import Violation
from archline.rules.inferred.file_cycles import counts_in_cycles
from archline.rules.inferred.messages import cycle_violation


class _Groups:
    """Disjoint sets of files, each named after one of its members."""

    def __init__(self, edges: Iterable[FileEdge] = ()) -> None:
        self._above: dict[str, str] = {}
        for edge in edges:
            self.join(*edge)

    def name_of(self, path: str) -> str:
        while (above := self._above.get(path, path)) != path:
            self._above[path] = self._above.get(above, above)  # Shortens the next search.
            path = above
        return path

    def join(self, one: str, other: str) -> bool:
        """Returns whether they were apart."""
        one, other = self.name_of(one), self.name_of(other)
        self._above[one] = other
        return one != other


def tangle_entries(
    codebase: Codebase, accepted: Collection[FileEdge], recorded: Collection[FileEdge]
) -> set[BaselineEntry]:
    """Those for the tangles that hold an accepted edge. They keep what they can of the `recorded` ones."""
    successors, groups = _successors(codebase, ()), _Groups()
    edges = [
        (source, target)
        for tangle in _tangles_through(accepted, successors)
        for source in tangle
        for target in successors(source)
        if target in tangle
    ]
    edges.sort(key=lambda edge: (edge not in recorded, edge))
    return {BaselineEntry(*edge, TANGLED) for edge in edges if groups.join(*edge)}


def new_cycles(
    codebase: Codebase,
    accepted: Collection[FileEdge],
    recorded: Collection[FileEdge],
    listings: Listings,
    left_out: Collection[FileEdge],
) -> Iterator[Violation]:
    """One for each tangle that has grown. As with a reference, a new file may join an old tangle."""
    successors, groups = _successors(codebase, left_out), _Groups(recorded)
    tangled = {path for edge in recorded for path in edge}
    # A file that the baseline has lost track of may be any of those in a folder without a listing.
    bereft = {groups.name_of(path) for path in tangled - codebase.edges.keys()}
    for tangle in _tangles_through([edge for edge in accepted if listings.covers(edge[0])], successors):
        old_tangles = {groups.name_of(path) for path in tangle & tangled}
        drawn_in = {
            path
            for path in tangle - tangled
            if listings.had(path) or (not listings.covers(path) and bereft.isdisjoint(old_tangles))
        }
        if len(old_tangles) == 1 and not drawn_in:
            continue
        joining = [
            (source, target)
            for source in sorted(tangle)
            for target in successors(source)
            if target in tangle
            and (source, target) not in accepted
            and groups.name_of(source) != groups.name_of(target)
        ]
        # Any of these may be the new one. An import of a file that was not tangled is the likeliest.
        for source, target in sorted(joining, key=lambda edge: edge[1] not in drawn_in)[:1]:
            way = shortest_path(target, source, successors)
            assert way is not None
            cycle = cycle_violation(way, known=False)
            remark = "The baseline accepts an import among these files, but not this cycle."
            yield replace(cycle, message=f"{cycle.message} {remark}")


def has_unrecorded_tangle(codebase: Codebase, accepted: Iterable[FileEdge], listings: Listings) -> bool:
    """Is an accepted edge on a cycle of which the baseline cannot say whether it is new?"""
    unlisted = [edge for edge in accepted if not listings.covers(edge[0])]
    return bool(_tangles_through(unlisted, _successors(codebase, ())))


def _successors(codebase: Codebase, left_out: Collection[FileEdge]) -> Neighbours[str]:
    edges, roles = codebase.edges, codebase.roles

    @cache
    def successors(source: str) -> list[str]:
        return sorted(
            target
            for target in edges.get(source, ())
            if (source, target) not in left_out and counts_in_cycles(edges, roles, source, target)
        )

    return successors


def _tangles_through(edges: Collection[FileEdge], successors: Neighbours[str]) -> list[set[str]]:
    held = [(source, target) for source, target in edges if target in successors(source)]
    tangles = (
        set(files) for files in components(sorted(source for source, _ in held), successors) if files[1:]
    )
    return [tangle for tangle in tangles if any(map(tangle.issuperset, held))]
