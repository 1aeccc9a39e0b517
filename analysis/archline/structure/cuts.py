"""The fewest edges whose removal leaves no cycle among a folder's children."""

from collections.abc import Callable, Mapping
from itertools import pairwise

from msgspec import Struct

from archline.graph.algorithms import shortest_path
from archline.graph.feedback_arcs import EXACT_NODES, feedback_arcs, successors_of, tangles
from archline.graph.imports import FileEdge, Kind
from archline.structure.order.sibling_graph import SiblingEdge, has_entry_file

# The limits of the exact search count work and not time, so that every machine gives the same answer.
MOST_PROVED_EDGES = 600
_MOST_ROUNDS = 20
_MOST_BRANCHES = 200

_Cycles = dict[frozenset[SiblingEdge], None]  # A set that keeps its order, so that every run is alike.
_Weights = Mapping[SiblingEdge, int]


class Untangling(Struct, frozen=True):
    """How to untangle one folder."""

    cuts: dict[SiblingEdge, list[FileEdge]]  # Each edge between children that must go, with those behind it.
    tangled: int  # How many children lie on a cycle.
    exact: bool  # No fewer edges would do.


def untangle(
    siblings: Mapping[SiblingEdge, list[FileEdge]],
    kinds: Mapping[FileEdge, Kind],
    goes_up: Callable[[SiblingEdge], bool],
    prove: bool = True,
) -> Untangling:
    """`siblings` is one folder's graph.

    Of equally few file edges, those that go up the folder's order are preferred, and then the weaker kinds.
    """
    graph = {edge: file_edges for edge, file_edges in siblings.items() if not has_entry_file(edge)}
    cut: set[SiblingEdge] = set()
    tangled, exact = 0, True
    for tangle in tangles(dict.fromkeys(graph, 1)):
        counts = {edge: len(graph[edge]) for edge in tangle}
        by_order = _with_tie_break(counts, {edge: 0 if goes_up(edge) else counts[edge] for edge in tangle})
        weights = _with_tie_break(
            by_order,
            {edge: sum(kinds[file_edge] - Kind.TYPE for file_edge in graph[edge]) for edge in tangle},
        )
        size = len(successors_of(tangle))
        answers = [feedback_arcs(weights)]
        if size > EXACT_NODES:
            # Plain counts are far quicker to prove, and the cycles met on the way speed the second proof.
            cycles: _Cycles = {}
            fewest = _proved(counts, cycles) if prove else None
            answers += filter(None, (fewest, fewest and _proved(by_order, cycles)))
            exact &= fewest is not None
        cut |= min(answers, key=lambda answer: sum(map(weights.__getitem__, answer)))
        tangled += size
    return Untangling({edge: sorted(graph[edge]) for edge in sorted(cut)}, tangled, exact)


def _with_tie_break(first: _Weights, second: _Weights) -> dict[SiblingEdge, int]:
    """Weights by which sets of edges compare by their sums of `first`, and where those tie, of `second`."""
    scale = sum(second.values()) + 1
    return {edge: weight * scale + second[edge] for edge, weight in first.items()}


def _proved(weights: _Weights, cycles: _Cycles) -> set[SiblingEdge] | None:
    """The lightest set of edges that leaves no cycle, or None past the limits. It adds to `cycles`.

    An integer program picks the lightest edges that meet every cycle known so far. If cycles are
    left, they are added and it runs again. If none is, no lighter set can exist.
    """
    if len(weights) > MOST_PROVED_EDGES:
        return None
    cut = _lightest_cover(weights, list(cycles)) if cycles else set()
    for _ in range(_MOST_ROUNDS):
        if cut is None:
            break
        left = tangles({edge: weight for edge, weight in weights.items() if edge not in cut})
        if not left:
            return cut
        cycles |= dict.fromkeys(cycle for tangle in left for cycle in _short_cycles(tangle))
        cut = _lightest_cover(weights, list(cycles))
    return None


def _short_cycles(tangle: _Weights) -> list[frozenset[SiblingEdge]]:
    """A shortest cycle through each edge."""
    successors = successors_of(tangle).__getitem__
    return [frozenset(pairwise([a, *(shortest_path(b, a, successors) or ())])) for a, b in tangle]


def _lightest_cover(weights: _Weights, cycles: list[frozenset[SiblingEdge]]) -> set[SiblingEdge] | None:
    from scipy.optimize import milp
    from scipy.sparse import coo_array

    column = {edge: number for number, edge in enumerate(weights)}
    cells = sorted((row, column[edge]) for row, cycle in enumerate(cycles) for edge in cycle)
    members = coo_array(([1] * len(cells), tuple(zip(*cells, strict=True))), (len(cycles), len(weights)))
    found = milp(
        list(weights.values()),
        integrality=1,
        bounds=(0, 1),
        constraints=(members, 1, float("inf")),
        options={"mip_rel_gap": 0, "node_limit": _MOST_BRANCHES},
    )
    return (
        {edge for edge, taken in zip(weights, found.x, strict=True) if taken > 0.5} if found.success else None
    )
