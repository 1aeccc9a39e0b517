"""What the order of the reference says about a new edge between the children of one folder."""

from msgspec import Struct

from archline.graph.imports import Kind
from archline.graph.reach_counts import reach_counts
from archline.graph.weighted_arcs import WeightedArcs
from archline.structure.order.policy import KIND_WEIGHTS, strength_of, usual_place
from archline.structure.order.project_order import ProjectOrder
from archline.structure.order.sibling_graph import SiblingEdge, is_folder

_MARGIN = 2  # A way back must be over this many times as strong as the edge that it puts at fault.
_FOUNDATION_SHARE = 0.1  # The share of its siblings that must build on a folder for it to be plainly low.
_USERS_TO_OUTWEIGH_UTILITY = 3  # How many must, to put it below a folder that builds on nothing.


class Evidence(Struct, frozen=True):
    """That an edge points up. A way back is a path of siblings from the edge's target to its source."""

    way_back: tuple[str, ...] = ()  # The widest.
    least_width: int = 0  # The edge points up for as long as a way back is this wide. 0 if it does not.
    seems_upward: bool = False  # No path joins the two, but by every measure the source is the lower.


class ReferenceOrder:
    """It blames only edges that go up the order, and of those only the ones where the case is clear."""

    def __init__(self, order: ProjectOrder, folder: str) -> None:
        self._order, self._folder = order, folder
        self.edges = order.graph(folder).binding
        self.strengths = {edge: strength_of(imports) for edge, imports in self.edges.items()}
        self.upward = order.upward(folder)
        self.is_declared = order.is_declared
        self.reach_counts = reach_counts(self.edges.keys() - self.upward)
        self._all = WeightedArcs(self.strengths.items())
        self._downward = WeightedArcs(each for each in self.strengths.items() if each[0] not in self.upward)
        self._evidence: dict[SiblingEdge, Evidence] = {}

    def prepare(self) -> None:
        """Score the siblings now, if an edit may need their scores."""
        if any(map(self._is_foundation, self.reach_counts)):
            self._order.folder(self._folder)

    def evidence(self, edge: SiblingEdge) -> Evidence:
        if edge not in self._evidence:
            self._evidence[edge] = self._find_evidence(*edge)
        return self._evidence[edge]

    def _find_evidence(self, source: str, target: str) -> Evidence:
        counts, edge = self.reach_counts, (source, target)
        if source not in counts or target not in counts or self._downward.weight(edge):
            return Evidence()
        if not counts[source].above:
            return Evidence()
        width, way_back = self._downward.widest_path(target, source)
        if not way_back:
            return Evidence(seems_upward=self._seems_below(source, target))
        runtime = KIND_WEIGHTS[Kind.RUNTIME]
        least_width = max(
            runtime, _MARGIN * self.strengths.get(edge, 0) + 1, runtime * len(self.edges.get(edge, ())) + 1
        )
        is_clear = width >= least_width and not self._is_close_call(source, target, width)
        return Evidence(tuple(way_back), least_width if is_clear else 0)

    def _seems_below(self, source: str, target: str) -> bool:
        """Is the source a folder that many build on, and the target higher by every measure?"""
        lower, upper = self.reach_counts[source], self.reach_counts[target]
        # What imports no sibling is likely a utility, however few have used it so far.
        is_utility = usual_place(target) < 0 or (
            not upper.below and (not is_folder(target) or lower.above < _USERS_TO_OUTWEIGH_UTILITY)
        )
        return (
            self._is_foundation(source)
            and not is_utility
            and upper.above < lower.above
            and upper.below >= lower.below
            and self._order.goes_up(self._folder, (source, target))
        )

    def _is_foundation(self, sibling: str) -> bool:
        """Is this a folder on which a fair part of its siblings build?"""
        least = max(2, _FOUNDATION_SHARE * len(self.reach_counts))
        return is_folder(sibling) and self.reach_counts[sibling].above >= least

    def _is_close_call(self, source: str, target: str, width: int) -> bool:
        """In a tangle the order may be an accident of the cut. It is, if nothing else speaks for it."""
        return (
            self._outward_share(source) >= self._outward_share(target)
            and self._all.widest_path(source, target)[0] >= width
        )

    def _outward_share(self, sibling: str) -> float:
        outgoing = sum(self._all.leaving(sibling).values())
        return outgoing / (outgoing + sum(self._all.entering(sibling).values()))
