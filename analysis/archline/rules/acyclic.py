"""Judges `acyclic` rules: the children of a package or folder form no cycle."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from archline.rules.findings import Hop
from archline.rules.judging import BASELINED, NEW, OLD, Docket, RuleJudge, Ruling, whole
from archline.rules.units import Unit
from archline.settings import declared as rules
from archline.settings.loaded import Declared
from archline.structure.feedback import Arc, closing_arcs, feedback_arcs, successors_of, tangles
from archline.structure.paths import reaches, shortest_path


class _Family:
    """The children of one unit, and the edges between them."""

    def __init__(self) -> None:
        self.hops: dict[Arc, dict[Hop, int]] = {}
        self._successors: dict[str, set[str]] = defaultdict(set)
        self._predecessors: dict[str, set[str]] = defaultdict(set)
        self._tangled: set[Arc] = set()
        self.blamed: dict[Hop, Arc] = {}
        self._ways: list[dict[str, list[str]]] = []

    def set(self, arc: Arc, hop: Hop, standing: int | None) -> None:
        if standing is not None:
            self.hops.setdefault(arc, {})[hop] = standing
            self._successors[arc[0]].add(arc[1])
            self._predecessors[arc[1]].add(arc[0])
            return
        del self.hops[arc][hop]
        if not self.hops[arc]:
            del self.hops[arc]
            self._successors[arc[0]].remove(arc[1])
            self._predecessors[arc[1]].remove(arc[0])

    def is_on_cycle(self, arc: Arc) -> bool:
        """Was it when the family was last judged, or is it now?"""
        steps = self._successors.__getitem__, self._predecessors.__getitem__
        return arc in self._tangled or (arc in self.hops and reaches(arc[1], arc[0], *steps))

    def judge(self) -> None:
        """Cut the old cycles as lightly as can be, then refuse the new edges that close one."""
        tangled = sorted(arc for tangle in tangles(dict.fromkeys(self.hops, 1)) for arc in tangle)
        old, new = (
            {arc: count for arc in tangled if (count := list(self.hops[arc].values()).count(standing))}
            for standing in (OLD, NEW)
        )
        cut = feedback_arcs(old)
        kept = [arc for arc in old if arc not in cut]
        offered = sorted((arc for arc in new if arc in cut or arc not in old), key=lambda arc: -new[arc])
        refused = set(closing_arcs(kept, offered))
        self._tangled = set(tangled)
        self._ways = [successors_of(sorted({*kept, *offered} - refused)), successors_of(tangled)]
        self.blamed = {
            hop: arc
            for arc in tangled
            for hop, standing in self.hops[arc].items()
            if standing >= BASELINED or arc in (cut if standing == OLD else refused)
        }

    def way_back(self, arc: Arc) -> list[str]:
        """The children from the arc's target round to its source, over unblamed edges if there are any."""
        ways = (shortest_path(arc[1], arc[0], defaultdict(list, way).__getitem__) for way in self._ways)
        return next(filter(None, ways))


class AcyclicJudge(RuleJudge):
    code = "sibling-cycle"

    def __init__(self, declared: Declared, docket: Docket, rule: rules.Acyclic) -> None:
        super().__init__(declared, docket)
        skipped = {unit.name for unit in self.find(rule.skip)}
        # For each file, the checked units above it, nearest first, each with its child that holds the file.
        self._forks: dict[str, dict[Unit, str]] = defaultdict(dict)
        checked: set[Unit] = set()
        for top in self.find(rule.within):
            units = [top]
            for unit in units:
                if unit.depth - top.depth < rule.depth:
                    units += (child for child in unit.children.values() if child.name not in skipped)
            checked.update(unit for unit in units if len(unit.children) > 1)
        for unit in sorted(checked, key=lambda unit: (-unit.depth, unit.name)):
            for child in unit.children.values():
                for path in child.files():
                    self._forks[path][unit] = child.name
        self._families: dict[Unit, _Family] = defaultdict(_Family)
        self._edges: dict[str, dict[str, int]] = {}

    def start(self) -> None:
        for path in self._forks:
            self._refresh(path)
        for family in self._families.values():
            family.judge()

    def _fork(self, source: str, target: str) -> tuple[_Family, Arc] | None:
        theirs = self._forks.get(target, {})
        for unit, child in self._forks[source].items():
            if unit in theirs:
                return None if theirs[unit] == child else (self._families[unit], (child, theirs[unit]))
        return None

    def _refresh(self, path: str) -> list[tuple[_Family, Arc]]:
        before, edges = self._edges.get(path, {}), self.standings(path)
        self._edges[path], changed = edges, []
        for target in before.keys() | edges.keys():
            if before.get(target) != edges.get(target) and (fork := self._fork(path, target)):
                fork[0].set(fork[1], (path, target), edges.get(target))
                changed.append(fork)
        return changed

    def update(self, touched: Iterable[str]) -> set[str]:
        affected = super().update(touched)
        changed = [fork for path in touched if path in self._forks for fork in self._refresh(path)]
        for family in {family for family, arc in changed if family.is_on_cycle(arc)}:
            affected.update(source for source, _ in family.blamed)
            family.judge()
            affected.update(source for source, _ in family.blamed)
        return affected

    def suspects(self) -> Iterable[str]:
        return {source for family in self._families.values() for source, _ in family.blamed}

    def rulings(self, path: str) -> Iterator[Ruling]:
        for unit in self._forks.get(path, ()):
            family = self._families[unit]
            for target, standing in self._edges[path].items() if family.blamed else ():
                if arc := family.blamed.get((path, target)):
                    way = family.way_back(arc)
                    chain = tuple(min(family.hops[step]) for step in pairwise(way))
                    message = f"{arc[0]} may not import {arc[1]}, which leads back to it."
                    message += f" The cycle is {' -> '.join([arc[0], *way])}."
                    breach = self.breach((path, target), message, self.is_known(standing), chain)
                    yield Ruling(breach, whole(self.imports(path)[target]))
