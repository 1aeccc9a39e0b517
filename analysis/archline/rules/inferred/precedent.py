"""What the reference says about the order of one folder's children."""

from collections import Counter
from collections.abc import Mapping
from operator import itemgetter

from msgspec import Struct

from archline.graph.algorithms import widest_path
from archline.graph.feedback_arcs import Arc, feedback_arcs, tangles
from archline.graph.imports import FileEdge, Kind
from archline.graph.reach_counts import ReachCounts, reach_counts
from archline.structure.order.sibling_graph import REPEATS, convention, is_folder, with_conventions

Bundle = dict[FileEdge, Kind]  # The edges behind one arc.
Rows = dict[str, dict[str, int]]  # For each sibling, the weights of the arcs that leave it.

# A deferred import is often a known way round a cycle, so it says less about the order.
_STRENGTH = {Kind.RUNTIME: 4, Kind.DEFERRED: 1, Kind.TYPE: 1}
_MARGIN = 2  # A way back must be over this many times as wide as the arc that it condemns.
_FOOTING = 0.1  # The share of its siblings that must build on a folder for it to be plainly low.
_FIRM_FOOTING = 3  # How many must, to put it below a folder that builds on nothing.
_CUSTOM = 3  # When this many files of a sibling import one file, the next to do so is not at fault.


def weight_of(bundle: Bundle) -> int:
    return sum(map(_STRENGTH.__getitem__, bundle.values()))


def breadth_of(arc: Arc, bundle: Bundle) -> int:
    """The weight by which a tangle is ordered. The layers use the same."""
    strongest = {target: kind for (_, target), kind in sorted(bundle.items(), key=itemgetter(1))}
    power = REPEATS if is_folder(arc[1]) else 1
    uses = Counter(map(itemgetter(1), bundle))
    return sum(round(25 * _STRENGTH[strongest[target]] * count**power) for target, count in uses.items())


class Opinion(Struct, frozen=True):
    """What the order makes of one arc."""

    way_back: tuple[str, ...] = ()  # The widest path from the arc's target to its source.
    needed: int = 0  # The arc points up for as long as a way back is this wide. 0 if it does not.
    lopsided: bool = False  # No path joins the two, but by every measure the source is the lower.


def _outranks(name: str, upper: ReachCounts, lower: ReachCounts) -> bool:
    # What imports no sibling is likely a utility, however few have used it so far.
    is_utility = not upper.below and (not is_folder(name) or lower.above < _FIRM_FOOTING)
    return (
        convention(name) >= 0 and not is_utility and upper.above < lower.above and upper.below >= lower.below
    )


class Precedent:
    """The sibling graph of the reference, and its order: that graph less a minimum feedback arc set."""

    def __init__(self, bundles: Mapping[Arc, Bundle]) -> None:
        self.arcs = {arc: weight_of(bundle) for arc, bundle in bundles.items()}
        self._counts = {arc: len(bundle) for arc, bundle in bundles.items()}
        tangled = {arc: breadth_of(arc, bundles[arc]) for tangle in tangles(self.arcs) for arc in tangle}
        self.cut = feedback_arcs(with_conventions(tangled))
        self.reach_counts = reach_counts(self.arcs.keys() - self.cut)
        self._all: Rows = {}
        self._order: Rows = {}
        self._inflow: Counter[str] = Counter()
        for (source, target), weight in self.arcs.items():
            self._inflow[target] += weight
            self._all.setdefault(source, {})[target] = weight
            if (source, target) not in self.cut:
                self._order.setdefault(source, {})[target] = weight
        self._exceptions = Counter(
            (arc[0], target, weaker)
            for arc in self.cut
            for (_, target), kind in bundles[arc].items()
            for weaker in Kind
            if weaker <= kind
        )
        self._opinions: dict[Arc, Opinion] = {}

    def is_customary(self, sibling: str, target: str, kind: Kind) -> bool:
        """Is this file one that the sibling already makes an exception for, such as a module of errors?"""
        return self._exceptions[sibling, target, kind] >= _CUSTOM

    def opinion(self, arc: Arc) -> Opinion:
        if arc not in self._opinions:
            self._opinions[arc] = self._consider(*arc)
        return self._opinions[arc]

    def _consider(self, source: str, target: str) -> Opinion:
        if (
            source not in self.reach_counts
            or target not in self.reach_counts
            or target in self._order.get(source, ())
        ):
            return Opinion()
        lower, upper = self.reach_counts[source], self.reach_counts[target]
        if not lower.above:
            return Opinion()
        width, way_back = widest_path(target, source, lambda node: self._order.get(node, {}))
        if not way_back:
            return Opinion(lopsided=self._is_footing(source) and _outranks(target, upper, lower))
        runtime, arc = _STRENGTH[Kind.RUNTIME], (source, target)
        needed = max(runtime, _MARGIN * self.arcs.get(arc, 0) + 1, runtime * self._counts.get(arc, 0) + 1)
        convincing = width >= needed and not self._is_toss_up(source, target, width)
        return Opinion(tuple(way_back), needed if convincing else 0)

    def _is_footing(self, sibling: str) -> bool:
        """Is this a folder on which a fair part of its siblings build?"""
        least = max(2, _FOOTING * len(self.reach_counts))
        return is_folder(sibling) and self.reach_counts[sibling].above >= least

    def _is_toss_up(self, source: str, target: str, width: int) -> bool:
        """In a tangle the order may be an accident of the cut. It is, if nothing else speaks for it."""
        return (
            self._outward(source) >= self._outward(target)
            and widest_path(source, target, lambda node: self._all.get(node, {}))[0] >= width
        )

    def _outward(self, sibling: str) -> float:
        outflow = sum(self._all.get(sibling, {}).values())
        return outflow / (outflow + self._inflow[sibling])
