"""What the reference says about the order of one folder's children."""

from collections import Counter
from collections.abc import Callable, Mapping

from msgspec import Struct

from archline.graph.imports import Kind
from archline.structure.feedback import Arc, Arcs, feedback_arcs
from archline.structure.paths import widest_path

# A deferred import is often a known way round a cycle, so it says less about the order.
STRENGTH = {Kind.RUNTIME: 4, Kind.DEFERRED: 1, Kind.TYPE: 1}

Widths = Callable[[str], Mapping[str, int]]


class Opinion(Struct, frozen=True):
    """What the order makes of one arc."""

    way_back: tuple[str, ...] = ()  # The widest path from the arc's target to its source.
    needed: int = 0  # The arc points up for as long as a way back is this wide. 0 if it does not.
    lopsided: bool = False  # No path joins the two, but the source stands far below the target.


class Precedent:
    """The sibling graph of the reference, and its order: that graph less a minimum feedback arc set."""

    def __init__(self, arcs: Arcs) -> None:
        self.arcs = arcs
        self.cut = feedback_arcs(arcs)
        self._order: dict[str, dict[str, int]] = {}
        self._out: Counter[str] = Counter()
        self._in: Counter[str] = Counter()
        for (source, target), weight in arcs.items():
            self._out[source] += weight
            self._in[target] += weight
            if (source, target) not in self.cut:
                self._order.setdefault(source, {})[target] = weight
        self._opinions: dict[Arc, Opinion] = {}

    def below(self, sibling: str) -> Mapping[str, int]:
        return self._order.get(sibling, {})

    def opinion(self, arc: Arc) -> Opinion:
        if arc not in self._opinions:
            self._opinions[arc] = self._consider(*arc)
        return self._opinions[arc]

    def _consider(self, source: str, target: str) -> Opinion:
        if target in self.below(source) or not self._in[source]:
            return Opinion()
        width, way_back = widest_path(target, source, self.below)
        needed = max(STRENGTH[Kind.RUNTIME], 2 * self.arcs.get((source, target), 0))
        return Opinion(tuple(way_back), needed if width >= needed else 0)
