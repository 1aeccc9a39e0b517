"""Judges `acyclic` rules: the children of a package or folder form no cycle."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from archline.graph.algorithms import reaches, shortest_path
from archline.graph.feedback_arcs import Arc, closing_arcs, feedback_arcs, tangles
from archline.graph.imports import FileEdge
from archline.rules.declared.base import COMMENTED, NEW, OLD, CheckContext, RuleChecker, Ruling, whole
from archline.rules.module_tree import Unit
from archline.settings import rules
from archline.settings.loaded import DeclaredRule


class _Bundle:
    """The edges from one child to another."""

    def __init__(self) -> None:
        self.file_edges: dict[FileEdge, int] = {}
        self.counts = [0] * (COMMENTED + 1)  # By standing.
        self._first: FileEdge | None = None

    def put(self, file_edge: FileEdge, standing: int | None) -> None:
        if file_edge in self.file_edges:
            self.counts[self.file_edges.pop(file_edge)] -= 1
        if standing is not None:
            self.file_edges[file_edge] = standing
            self.counts[standing] += 1
        if self._first and file_edge <= self._first:
            self._first = None

    def first(self) -> FileEdge:
        self._first = self._first or min(self.file_edges)
        return self._first


class _Verdict(NamedTuple):
    tangled: dict[Arc, FileEdge]  # The arcs on cycles, each with the edge that stands for it in chains.
    cut: set[Arc]  # Those whose old edges are blamed.
    refused: set[Arc]  # Those whose new edges are.
    sound: set[Arc]  # Those with edges that are neither blamed nor excused. They form no cycle.


class _Family:
    """The children of one unit, and the edges between them."""

    def __init__(self) -> None:
        self._bundles: dict[Arc, _Bundle] = {}
        self._successors: dict[str, set[str]] = defaultdict(set)
        self._predecessors: dict[str, set[str]] = defaultdict(set)
        self._verdict = _Verdict({}, set(), set(), set())
        self._ways: dict[Arc, list[str]] = {}

    def put(self, arc: Arc, file_edge: FileEdge, standing: int | None) -> None:
        if arc not in self._bundles:
            self._bundles[arc] = _Bundle()
            self._successors[arc[0]].add(arc[1])
            self._predecessors[arc[1]].add(arc[0])
        self._bundles[arc].put(file_edge, standing)
        if not self._bundles[arc].file_edges:
            del self._bundles[arc]
            self._successors[arc[0]].remove(arc[1])
            self._predecessors[arc[1]].remove(arc[0])

    def is_on_cycle(self, arc: Arc) -> bool:
        """Was it when the family was last judged, or is it now?"""
        steps = self._successors.__getitem__, self._predecessors.__getitem__
        return arc in self._verdict.tangled or (arc in self._bundles and reaches(arc[1], arc[0], *steps))

    def judge(self) -> set[str]:
        """Cut the old cycles as lightly as can be, then refuse the new edges that close one.

        Returns the files that were or are blamed, if anything changed.
        """
        bundles = self._bundles
        tangled = sorted(arc for tangle in tangles(dict.fromkeys(bundles, 1)) for arc in tangle)
        old, new = (
            {arc: count for arc in tangled if (count := bundles[arc].counts[each])} for each in (OLD, NEW)
        )
        cut = feedback_arcs(old)
        kept = [arc for arc in old if arc not in cut]
        offered = sorted((arc for arc in new if arc in cut or arc not in old), key=lambda arc: -new[arc])
        refused = set(closing_arcs(kept, offered))
        verdict = _Verdict(
            {arc: bundles[arc].first() for arc in tangled}, cut, refused, {*kept, *offered} - refused
        )
        if verdict == self._verdict:
            return set()
        before = self.culprits()
        self._verdict, self._ways = verdict, {}
        return before | self.culprits()

    def blames(self, arc: Arc, standing: int) -> bool:
        verdict = self._verdict
        return arc in (
            verdict.cut if standing == OLD else verdict.refused if standing == NEW else verdict.tangled
        )

    def culprits(self) -> set[str]:
        found: set[str] = set()
        for arc in self._verdict.tangled.keys() & self._bundles.keys():
            bundle = self._bundles[arc]
            if blamed := [
                each for each, count in enumerate(bundle.counts) if count and self.blames(arc, each)
            ]:
                found.update(
                    file_edge[0] for file_edge, standing in bundle.file_edges.items() if standing in blamed
                )
        return found

    def way_back(self, arc: Arc) -> tuple[list[str], tuple[FileEdge, ...]]:
        """The children from the arc's target round to its source, by sound arcs if it can, and the edges."""
        tangled = self._verdict.tangled

        def search(arcs: Container[Arc]) -> list[str]:
            def steps(node: str) -> list[str]:
                return sorted(other for other in self._successors[node] if (node, other) in arcs)

            return shortest_path(arc[1], arc[0], steps) or []

        if arc not in self._ways:
            self._ways[arc] = search(self._verdict.sound) or search(tangled)
        return self._ways[arc], tuple(tangled[step] for step in pairwise(self._ways[arc]))


class AcyclicChecker(RuleChecker):
    code = "sibling-cycle"

    def __init__(self, declared: DeclaredRule, context: CheckContext, rule: rules.Acyclic) -> None:
        super().__init__(declared, context)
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

    def why_idle(self) -> str | None:
        return None if any(map(self.reads, self._forks)) else "nothing that it names has two children"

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
                fork[0].put(fork[1], (path, target), edges.get(target))
                changed.append(fork)
        return changed

    def update(self, touched: Iterable[str]) -> set[str]:
        affected = super().update(touched)
        changed = [fork for path in touched if path in self._forks for fork in self._refresh(path)]
        for family in {family for family, arc in changed if family.is_on_cycle(arc)}:
            affected |= family.judge()
        return affected

    def suspects(self) -> Iterable[str]:
        return {path for family in self._families.values() for path in family.culprits()}

    def rulings(self, path: str) -> Iterator[Ruling]:
        for target, standing in self._edges.get(path, {}).items():
            fork = self._fork(path, target)
            if fork and fork[0].blames(arc := fork[1], standing):
                way, chain = fork[0].way_back(arc)
                message = f"{arc[0]} may not import {arc[1]}, which leads back to it."
                message += f" The cycle is {' -> '.join([arc[0], *way])}."
                violation = self.violation((path, target), message, self.is_known(standing), chain)
                yield Ruling(violation, whole(self.imports(path)[target]))
