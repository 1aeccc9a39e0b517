"""Checks `acyclic` rules: the children of a package or folder form no cycle.

Each checked package has a graph of its children. An edge between two files counts in one of these: that
of the nearest package above both files. There it is part of an *arc*, from one child to another.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from archline.graph.algorithms import reaches, shortest_path
from archline.graph.feedback_arcs import Arc, closing_arcs, feedback_arcs, tangles
from archline.graph.imports import FileEdge
from archline.rules.declared.base import RuleChecker
from archline.rules.declared.context import CheckContext
from archline.rules.declared.edge_status import NEW, OLD, EdgeStatus
from archline.rules.findings import Violation, whole_imports
from archline.rules.module_tree import ModuleNode
from archline.settings import rule_kinds as rules
from archline.settings.loaded import DeclaredRule

_STATUS_COUNT = len(EdgeStatus)


class _ArcEdges:
    """The edges between files that make up one arc."""

    def __init__(self) -> None:
        self.statuses: dict[FileEdge, EdgeStatus] = {}
        self.counts = [0] * _STATUS_COUNT  # By status.
        self._first: FileEdge | None = None

    def put(self, edge: FileEdge, status: EdgeStatus | None) -> None:
        """Add or change an edge. With None, remove it."""
        if edge in self.statuses:
            self.counts[self.statuses.pop(edge)] -= 1
        if status is not None:
            self.statuses[edge] = status
            self.counts[status] += 1
        if self._first and edge <= self._first:
            self._first = None

    def first(self) -> FileEdge:
        """The first edge by name, which stands for the arc when a cycle is shown."""
        self._first = self._first or min(self.statuses)
        return self._first


class _CycleBlame(NamedTuple):
    """Which arcs of a graph are blamed for its cycles."""

    tangled: dict[Arc, FileEdge]  # Every arc on a cycle, with its first edge.
    cut: set[Arc]  # Those whose old edges are blamed.
    closing: set[Arc]  # Those whose new edges are blamed.
    kept: set[Arc]  # Those with edges that are neither blamed nor excused. They form no cycle.


class _ChildGraph:
    """The children of one package or folder, and the arcs between them."""

    def __init__(self) -> None:
        self._arcs: dict[Arc, _ArcEdges] = {}
        self._successors: dict[str, set[str]] = defaultdict(set)
        self._predecessors: dict[str, set[str]] = defaultdict(set)
        self._blame = _CycleBlame({}, set(), set(), set())
        self._paths_back: dict[Arc, list[str]] = {}

    def put(self, arc: Arc, edge: FileEdge, status: EdgeStatus | None) -> None:
        """Add or change an edge of an arc. With None, remove it."""
        if arc not in self._arcs:
            self._arcs[arc] = _ArcEdges()
            self._successors[arc[0]].add(arc[1])
            self._predecessors[arc[1]].add(arc[0])
        self._arcs[arc].put(edge, status)
        if not self._arcs[arc].statuses:
            del self._arcs[arc]
            self._successors[arc[0]].remove(arc[1])
            self._predecessors[arc[1]].remove(arc[0])

    def affects_cycles(self, arc: Arc) -> bool:
        """Is the arc on a cycle, or was it at the last `assign_blame`?"""
        steps = self._successors.__getitem__, self._predecessors.__getitem__
        return arc in self._blame.tangled or (arc in self._arcs and reaches(arc[1], arc[0], *steps))

    def assign_blame(self) -> set[str]:
        """Blame the fewest old edges that break the old cycles, and then each new arc that closes one.

        Returns the files that were or are blamed, if anything changed.
        """
        arcs = self._arcs
        tangled = sorted(arc for tangle in tangles(dict.fromkeys(arcs, 1)) for arc in tangle)
        old, new = (
            {arc: count for arc in tangled if (count := arcs[arc].counts[status])} for status in (OLD, NEW)
        )
        cut = feedback_arcs(old)
        kept = [arc for arc in old if arc not in cut]
        # The heaviest are added first, so that a cycle of new arcs is blamed on its lightest.
        added = sorted((arc for arc in new if arc in cut or arc not in old), key=lambda arc: -new[arc])
        closing = set(closing_arcs(kept, added))
        blame = _CycleBlame(
            {arc: arcs[arc].first() for arc in tangled}, cut, closing, {*kept, *added} - closing
        )
        if blame == self._blame:
            return set()
        before = self.blamed_files()
        self._blame, self._paths_back = blame, {}
        return before | self.blamed_files()

    def blames(self, arc: Arc, status: int) -> bool:
        """Do the arc's edges with this status get a violation? On a cycle, excused ones get a known one."""
        blame = self._blame
        return arc in (blame.cut if status == OLD else blame.closing if status == NEW else blame.tangled)

    def blamed_files(self) -> set[str]:
        found: set[str] = set()
        for arc in self._blame.tangled.keys() & self._arcs.keys():
            edges = self._arcs[arc]
            if blamed := [
                each for each, count in enumerate(edges.counts) if count and self.blames(arc, each)
            ]:
                found.update(source for (source, _), status in edges.statuses.items() if status in blamed)
        return found

    def path_back(self, arc: Arc) -> tuple[list[str], tuple[FileEdge, ...]]:
        """The children from the arc's target round to its source, and an edge for each step.

        It avoids other blamed or excused arcs if it can.
        """
        tangled = self._blame.tangled

        def search(arcs: Container[Arc]) -> list[str]:
            def steps(child: str) -> list[str]:
                return sorted(other for other in self._successors[child] if (child, other) in arcs)

            def steps_back(child: str) -> list[str]:
                return [other for other in self._predecessors[child] if (other, child) in arcs]

            return shortest_path(arc[1], arc[0], steps, steps_back) or []

        if arc not in self._paths_back:
            self._paths_back[arc] = search(self._blame.kept) or search(tangled)
        return self._paths_back[arc], tuple(tangled[step] for step in pairwise(self._paths_back[arc]))


class AcyclicChecker(RuleChecker):
    code = "sibling-cycle"

    def __init__(self, declared: DeclaredRule, context: CheckContext, rule: rules.Acyclic) -> None:
        super().__init__(declared, context)
        skipped = {node.name for node in self.find(rule.skip)}
        checked: set[ModuleNode] = set()
        for top in self.find(rule.within):
            nodes = [top]
            for node in nodes:
                if node.depth - top.depth < rule.depth:
                    nodes += (child for child in node.children.values() if child.name not in skipped)
            checked.update(node for node in nodes if len(node.children) > 1)
        # For each file, the checked nodes above it, nearest first, each with its child that holds the file.
        self._ancestors: dict[str, dict[ModuleNode, str]] = defaultdict(dict)
        for node in sorted(checked, key=lambda node: (-node.depth, node.name)):
            for child in node.children.values():
                for path in child.files():
                    self._ancestors[path][node] = child.name
        self._graphs: dict[ModuleNode, _ChildGraph] = defaultdict(_ChildGraph)
        self._statuses: dict[str, dict[str, EdgeStatus]] = {}

    def why_checks_nothing(self) -> str | None:
        return None if any(map(self.reads, self._ancestors)) else "nothing that it names has two children"

    def start(self) -> None:
        for path in self._ancestors:
            self._read_edges(path)
        for graph in self._graphs.values():
            graph.assign_blame()

    def _arc_of(self, source: str, target: str) -> tuple[_ChildGraph, Arc] | None:
        """The graph and the arc in which an edge counts, if it leads from one child to another."""
        above_target = self._ancestors.get(target, {})
        for node, child in self._ancestors[source].items():
            if node in above_target:
                other = above_target[node]
                return None if other == child else (self._graphs[node], (child, other))
        return None

    def _read_edges(self, path: str) -> list[tuple[_ChildGraph, Arc]]:
        """Bring the graphs up to date with a file's edges. Returns the arcs that changed."""
        before, statuses = self._statuses.get(path, {}), self.edge_statuses(path)
        self._statuses[path], changed = statuses, []
        for target in before.keys() | statuses.keys():
            if before.get(target) is not statuses.get(target) and (found := self._arc_of(path, target)):
                graph, arc = found
                graph.put(arc, (path, target), statuses.get(target))
                changed.append(found)
        return changed

    def update(self, touched: Iterable[str]) -> set[str]:
        affected = super().update(touched)
        changed = [each for path in touched if path in self._ancestors for each in self._read_edges(path)]
        for graph in {graph for graph, arc in changed if graph.affects_cycles(arc)}:
            affected |= graph.assign_blame()
        return affected

    def candidate_files(self) -> Iterable[str]:
        return {path for graph in self._graphs.values() for path in graph.blamed_files()}

    def violations(self, path: str) -> Iterator[Violation]:
        for target, status in self._statuses.get(path, {}).items():
            if not (found := self._arc_of(path, target)):
                continue
            graph, arc = found
            if graph.blames(arc, status):
                children, chain = graph.path_back(arc)
                message = f"{arc[0]} may not import {arc[1]}, which leads back to it."
                message += f" The cycle is {' -> '.join([arc[0], *children])}."
                sites = whole_imports(self.imports(path)[target])
                yield self.violation((path, target), message, self.is_known(status), sites, chain)
