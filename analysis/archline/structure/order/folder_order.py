"""The order of one folder's children."""

from collections.abc import Mapping
from math import isqrt

from msgspec import Struct

from archline.graph.feedback_arcs import Arcs, feedback_arcs, successors_of
from archline.graph.reach_counts import reach_counts
from archline.languages.file_names import is_entry
from archline.structure.order.sibling_graph import convention, with_conventions

_DOUBT = 2  # Draws the score of a sibling with few relations towards the middle.
_OUTSIDE = 6  # What the rest of the project adds, on the side where it has a sibling's only relations.
_GAP = 1e-6  # The least that a sibling stands above one that it uses.


class Order(Struct, frozen=True):
    scores: dict[str, float]  # From about -1, at the bottom, to 1.
    uses: dict[str, list[str]]  # The arcs that the order keeps. They all run to a lower score.


def order_siblings(sizes: Mapping[str, int], leans: Mapping[str, int], arcs: Arcs) -> Order:
    """A sibling scores by the share of its relations that lie below it.

    Depth would not do: a command that uses one library is as much at the top as one that uses twenty.
    `sizes` counts files. A lean is 1 for a sibling that only uses what is outside the folder, -1 for one
    that is only used from there, and otherwise 0.
    """
    # An entry file speaks for the whole folder, so a path through it says nothing about two children.
    entries = set(filter(is_entry, sizes))
    proper = with_conventions({arc: weight for arc, weight in arcs.items() if entries.isdisjoint(arc)})
    cut = feedback_arcs(proper)
    kept = [arc for arc in proper if arc not in cut]
    uses = successors_of(kept)
    scores = {name: _alone(leans[name], convention(name)) for name in sizes}
    for node, standing in reach_counts(kept, lambda node: isqrt(sizes[node])).items():
        below = standing.below + _OUTSIDE * (leans[node] > 0 and not standing.above)
        above = standing.above + _OUTSIDE * (leans[node] < 0 and not standing.below)
        balance = (below - above) / (below + above + _DOUBT)
        least = max(map(scores.__getitem__, uses[node]), default=-1) + _GAP
        scores[node] = max(least, balance + scores[node] * _GAP)
    scores |= {entry: _entry_score(entry, arcs) for entry in entries}
    return Order(scores, uses)


def _alone(lean: int, named: int) -> float:
    """The score of a sibling that has no edge with another. For the rest, this only breaks ties."""
    return lean * _OUTSIDE / (_OUTSIDE + _DOUBT) or 0.5 * named


def _entry_score(entry: str, arcs: Arcs) -> float:
    """At the top if it gathers its folder's names, and at the bottom if it provides for the folder."""
    outward = sum(source == entry for source, _ in arcs)
    inward = sum(target == entry for _, target in arcs)
    return (outward - inward) / max(outward + inward, 1)
