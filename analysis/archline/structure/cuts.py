"""The fewest edges whose removal leaves no cycle among a folder's children."""

from collections.abc import Mapping
from itertools import pairwise

from msgspec import Struct

from archline.graph.algorithms import shortest_path
from archline.graph.feedback_arcs import EXACT_NODES, Arc, Arcs, feedback_arcs, successors_of, tangles
from archline.graph.imports import FileEdge, Kind
from archline.languages.file_names import is_entry

# The limits of the exact search count work and not time, so that every machine gives the same answer.
MOST_PROVED_ARCS = 600
_MOST_ROUNDS = 20
_MOST_BRANCHES = 200


class Untangling(Struct, frozen=True):
    """How to untangle one folder."""

    cuts: dict[Arc, list[FileEdge]]  # For each arc between children that must go, the edges behind it.
    tangled: int  # How many children lie on a cycle.
    exact: bool  # No fewer edges would do.


def untangle(
    siblings: Mapping[Arc, list[FileEdge]], kinds: Mapping[FileEdge, Kind], prove: bool = True
) -> Untangling:
    """`siblings` is one folder's graph. Of equally few edges, those that run least often are preferred."""
    # The entry file is the folder itself, and not one of its children.
    arcs = {arc: file_edges for arc, file_edges in siblings.items() if not any(map(is_entry, arc))}
    cut: set[Arc] = set()
    tangled, exact = 0, True
    for tangle in tangles(dict.fromkeys(arcs, 1)):
        effort = {arc: sum(kinds[file_edge] - Kind.TYPE for file_edge in arcs[arc]) for arc in tangle}
        per_edge = sum(effort.values()) + 1
        weights = {arc: len(arcs[arc]) * per_edge + effort[arc] for arc in tangle}
        size = len(successors_of(tangle))
        counts = {arc: len(arcs[arc]) for arc in tangle}
        # Plain counts are far quicker to prove, so the search's answer, which minds the kinds, wins a tie.
        searched = feedback_arcs(weights)
        proved = _proved(counts) if prove and size > EXACT_NODES else None
        cut |= min(searched, proved or searched, key=lambda chosen: sum(map(counts.__getitem__, chosen)))
        tangled += size
        exact &= size <= EXACT_NODES or proved is not None
    return Untangling({arc: sorted(arcs[arc]) for arc in sorted(cut)}, tangled, exact)


def _proved(arcs: Arcs) -> set[Arc] | None:
    """The lightest feedback arc set, or None past the limits.

    An integer program picks the lightest arcs that meet every cycle known so far. If cycles are
    left, they are added and it runs again. If none is, no lighter set can exist.
    """
    if len(arcs) > MOST_PROVED_ARCS:
        return None
    cycles: dict[frozenset[Arc], None] = {}
    cut: set[Arc] | None = set()
    for _ in range(_MOST_ROUNDS):
        if cut is None:
            break
        left = tangles({arc: weight for arc, weight in arcs.items() if arc not in cut})
        if not left:
            return cut
        cycles |= dict.fromkeys(cycle for tangle in left for cycle in _short_cycles(tangle))
        cut = _lightest_cover(arcs, list(cycles))
    return None


def _short_cycles(tangle: Arcs) -> list[frozenset[Arc]]:
    """A shortest cycle through each arc."""
    successors = successors_of(tangle).__getitem__
    return [frozenset(pairwise([a, *(shortest_path(b, a, successors) or ())])) for a, b in tangle]


def _lightest_cover(arcs: Arcs, cycles: list[frozenset[Arc]]) -> set[Arc] | None:
    from scipy.optimize import milp
    from scipy.sparse import coo_array

    column = {arc: number for number, arc in enumerate(arcs)}
    cells = sorted((row, column[arc]) for row, cycle in enumerate(cycles) for arc in cycle)
    members = coo_array(([1] * len(cells), tuple(zip(*cells, strict=True))), (len(cycles), len(arcs)))
    found = milp(
        list(arcs.values()),
        integrality=1,
        bounds=(0, 1),
        constraints=(members, 1, float("inf")),
        options={"mip_rel_gap": 0, "node_limit": _MOST_BRANCHES},
    )
    return {arc for arc, taken in zip(arcs, found.x, strict=True) if taken > 0.5} if found.success else None
