"""The order of one folder's children."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from math import isqrt

from msgspec import Struct

from archline.graph.feedback_arcs import feedback_arcs_among, successors_of, tangles
from archline.graph.imports import Kind
from archline.graph.reach_counts import ReachCounts, reach_counts
from archline.languages.file_names import has_harmless_cycles, is_entry
from archline.structure.order.policy import usual_place, weight_of
from archline.structure.order.sibling_graph import EdgeKinds, SiblingEdge, SiblingGraph

_DOUBT = 2  # Draws the score of a sibling with few relations towards the middle.
_OUTSIDE = 6  # What the rest of the project adds, on the side where it has a sibling's only relations.
_GAP = 1e-6  # The least that a sibling stands above one that it uses.
_TIE_SCALE = 1 << 20  # Weights are multiplied by this, to leave room for a term that only breaks ties.


class FolderOrder(Struct, frozen=True):
    scores: dict[str, float]  # From about -1, at the bottom, to 1.
    uses: dict[str, list[str]]  # The edges that the order keeps. They all run to a lower score.
    upward: set[SiblingEdge]  # The binding edges that it does not keep. They all run to a higher score.


def order_siblings(
    graph: SiblingGraph,
    upward: set[SiblingEdge],
    declared: Sequence[SiblingEdge],
    sizes: Mapping[str, int],
    outside: Mapping[str, int],
) -> FolderOrder:
    """A sibling scores by the share of its relations that lie below it.

    Depth would not do: a command that uses one library is as much at the top as one that uses twenty.
    `upward` has the binding edges that are set aside, and `declared` the dependencies of modules.
    `sizes` counts files. `outside` is 1 for a sibling that uses the rest of the project and is not used
    by it, -1 for the reverse, and otherwise 0.
    """
    entries = set(filter(is_entry, sizes))
    # The binding edges have been ordered first, and alone. The others have to fit in.
    kept = [edge for edge in graph.binding if edge not in upward]
    # A dependency that no binding import uses weighs as one import would.
    unused = {edge: {edge: Kind.RUNTIME} for edge in declared if edge not in graph.binding}
    settled = graph.binding.keys() | unused.keys()
    weak = {
        edge: kinds for edge, kinds in graph.weak.items() if edge not in settled and entries.isdisjoint(edge)
    }
    refused = upward_edges(unused, fixed=kept)
    kept += [edge for edge in unused if edge not in refused]
    overruled = upward_edges(weak, fixed=kept)
    kept += [edge for edge in weak if edge not in overruled]

    uses = successors_of(kept)
    scores = {name: _score_alone(outside[name], usual_place(name)) for name in sizes}
    reach = reach_counts(kept, lambda name: isqrt(sizes[name]))
    inherited = _inherited({edge: weak[edge] for edge in overruled}, reach)
    for name, counts in reach.items():
        below = max(counts.below, inherited.get(name, 0)) + _OUTSIDE * (
            outside[name] > 0 and not counts.above
        )
        above = counts.above + _OUTSIDE * (outside[name] < 0 and not counts.below)
        balance = (below - above) / (below + above + _DOUBT)
        least = max(map(scores.__getitem__, uses[name]), default=-1) + _GAP
        scores[name] = max(least, balance + scores[name] * _GAP)
    scores |= {entry: _entry_score(entry, graph.weak) for entry in entries}
    return FolderOrder(scores, uses, upward)


def upward_edges(
    edges: Mapping[SiblingEdge, EdgeKinds],
    fixed: Collection[SiblingEdge] = (),
    weigh: Callable[[SiblingEdge, EdgeKinds], int] = weight_of,
) -> set[SiblingEdge]:
    """The edges to set aside so that no cycle is left. The `fixed` ones, which form none, all stay."""
    upward: set[SiblingEdge] = set()
    for tangle in tangles(dict.fromkeys([*fixed, *edges], 1)) if edges else ():
        weights = {edge: weigh(edge, edges[edge]) for edge in tangle if edge in edges}
        upward |= cut_tangle(weights, [edge for edge in tangle if edge not in edges])
    return upward


def cut_tangle(weights: Mapping[SiblingEdge, int], fixed: Collection[SiblingEdge]) -> set[SiblingEdge]:
    """The lightest of one tangle's weighted edges, without which none of the others lies on a cycle.

    Each end of an edge adds a quarter to its weight if its name agrees with the direction, or takes one
    away. Among equals, the lighter edge is the one from a much used node to one that mostly uses others.
    """
    outward: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for (source, target), weight in (dict.fromkeys(fixed, 1) | dict(weights)).items():
        outward[source] += weight
        total[source] += weight
        total[target] += weight
    share = {node: 1000 * outward[node] // total[node] for node in total}
    place = {node: usual_place(node) for node in total}
    adjusted = {
        (a, b): weight * (4 + place[a] - place[b]) * _TIE_SCALE + share[a] - share[b]
        for (a, b), weight in weights.items()
    }
    return feedback_arcs_among(adjusted, fixed)


def _inherited(
    overruled: Mapping[SiblingEdge, EdgeKinds], reach: Mapping[str, ReachCounts]
) -> dict[str, int]:
    """Where cycles are harmless, a file still builds on all that lies under a file that it needs.

    Many a C file includes only the one central header, whose source calls it in turn. With that edge set
    aside, it would seem to need nothing, and sink below the libraries that it gets through the header.
    """
    inherited: dict[str, int] = {}
    for (source, target), imports in overruled.items():
        if has_harmless_cycles(source) and Kind.RUNTIME in imports.values():
            inherited[source] = max(inherited.get(source, 0), reach[target].below)
    return inherited


def _score_alone(outside: int, place: int) -> float:
    """The score of a sibling that has no edge with another. For the rest, this only breaks ties."""
    return outside * _OUTSIDE / (_OUTSIDE + _DOUBT) or 0.5 * place


def _entry_score(entry: str, edges: Collection[SiblingEdge]) -> float:
    """At the top if it gathers its folder's names, and at the bottom if it provides for the folder."""
    outward = sum(source == entry for source, _ in edges)
    inward = sum(target == entry for _, target in edges)
    return (outward - inward) / max(outward + inward, 1)
