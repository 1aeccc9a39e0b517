"""Brings a clustering up to date around the edges that have changed.

The result depends on the last full search and on the present graph, and not on the edits between them.
That is why undoing an edit restores every file's subsystem and group.
"""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from itertools import compress
from typing import TypeVar

from archline.graph.imports import Role
from archline.graph.indexed import Graph
from archline.graph.paths import parent
from archline.structure.clustering.rows import changed_edges, number_of, numbers_of, users_of, uses_of
from archline.structure.clustering.subsystems.groups import Interior
from archline.structure.clustering.subsystems.node_names import place_of
from archline.structure.clustering.subsystems.plan import Plan
from archline.structure.clustering.subsystems.special import isomorphic_between, kind_of

Value = TypeVar("Value")


class Revision:
    """Each method takes a part of the result for the earlier graph, and gives it for the present one."""

    def __init__(self, plan: Plan, before: Graph, graph: Graph) -> None:
        self._plan, self._before, self._graph = plan, before, graph
        self._olds = None if before.nodes == graph.nodes else list(map(before.index().get, graph.nodes))
        self._edges = changed_edges(before, graph)
        self._recast = _recast(before, graph)
        # The edges of a file that became a test, or ceased to be one, count differently with no change.
        stayed = [
            path for path in self._recast if None not in (number_of(before, path), number_of(graph, path))
        ]
        touched = self._recast.union(*self._edges, _around(before, stayed), _around(graph, stayed))
        self._users = users_of(graph, numbers_of(graph, touched))

    def subsystems(self, earlier: Sequence[str]) -> tuple[str, ...]:
        """A folder keeps its files. A crowded one lets a file go where most of its ties have newly gone."""
        plan, graph, names = self._plan, self._graph, self._carried(earlier)
        drawn = {}
        for node, users in self._users.items():
            path = graph.nodes[node]
            if graph.roles[node] == Role.TEST:
                names[node] = plan.of_test(graph, node)
                continue
            is_loose = parent(place_of(path, plan.dotted)) in plan.crowded
            name = plan.by_ties(graph, uses_of(graph, node) + users) if is_loose else None
            old = number_of(plan.graph, path) if path in plan.degrees else None
            if old is None:
                names[node] = name or plan.by_folder(path)
            else:
                names[node] = plan.subsystems[path]
                if name and name != names[node]:
                    drawn[old] = node, name
        for old, users in users_of(plan.graph, drawn).items():
            node, name = drawn[old]
            if name != plan.by_ties(plan.graph, uses_of(plan.graph, old) + users):
                names[node] = name
        return tuple(names)

    def special(self, earlier: Mapping[int, str]) -> dict[int, str]:
        plan, graph, kinds = self._plan, self._graph, {}
        for node, users in self._users.items():
            uses = 0 if graph.roles[node] == Role.TEST else len(uses_of(graph, node))
            kinds[node] = kind_of(graph.nodes[node], len(users), uses, plan.bar, plan.corrections)
        return self._patched(earlier, kinds)

    def isomorphic(
        self, earlier: Mapping[int, tuple[str, ...]], were: Sequence[str], subsystems: Sequence[str]
    ) -> dict[int, tuple[str, ...]]:
        graph, isomorphic = self._graph, {}
        beside_moved = numbers_of(graph, _around(graph, self._moved(were, subsystems) - self._recast))
        for node, users in (self._users | users_of(graph, beside_moved)).items():
            ties: defaultdict[str, float] = defaultdict(float)
            for other, weight in () if graph.roles[node] == Role.TEST else users + uses_of(graph, node):
                ties[subsystems[other]] += weight
            isomorphic[node] = isomorphic_between(ties)
        return self._patched(earlier, isomorphic)

    def groups(
        self, earlier: Sequence[str], were: Sequence[str], subsystems: Sequence[str]
    ) -> tuple[str, ...]:
        plan, graph, groups = self._plan, self._graph, self._carried(earlier)
        paths = self._recast | self._moved(were, subsystems)
        names = self._disturbed(graph, subsystems, paths) | self._disturbed(self._before, were, paths)
        founders = _members(map(plan.subsystems.__getitem__, plan.graph.nodes), names)
        for name, members in _members(subsystems, names).items():
            now = Interior(graph, dict.fromkeys(members, name), plan.special)
            then = Interior(plan.graph, dict.fromkeys(founders[name], name), plan.special)
            leads = {path: plan.leads[path] for path in then.searched if path in plan.leads}
            found = now.named(now.search_around(then, plan.groups), plan.dotted, leads)
            for node in members:
                groups[node] = found[graph.nodes[node]]
        return tuple(groups)

    def _disturbed(self, graph: Graph, subsystems: Sequence[str], paths: Iterable[str]) -> set[str]:
        """The subsystems that hold one of the files, or both ends of a changed edge."""
        names = {subsystems[node] for node in numbers_of(graph, paths)}
        for edge in self._edges:
            ends = [subsystems[node] for node in numbers_of(graph, edge)]
            if len(ends) == 2 and ends[0] == ends[1]:
                names.add(ends[0])
        return names

    def _moved(self, were: Sequence[str], subsystems: Sequence[str]) -> set[str]:
        carried = self._carried(were)
        return {self._graph.nodes[node] for node in self._users if carried[node] != subsystems[node]}

    def _carried(self, names: Sequence[str]) -> list[str]:
        """Under the present numbers. A new node has an empty name."""
        return (
            list(names) if self._olds is None else ["" if old is None else names[old] for old in self._olds]
        )

    def _patched(self, table: Mapping[int, Value], changes: Mapping[int, Value | None]) -> dict[int, Value]:
        if self._olds is not None:
            table = {
                node: table[old] for node, old in enumerate(self._olds) if old is not None and old in table
            }
        return {node: value for node, value in sorted({**table, **changes}.items()) if value}


def _recast(before: Graph, after: Graph) -> set[str]:
    """The files that came, went or changed their role."""
    if before.nodes == after.nodes and before.roles == after.roles:
        return set()
    old, new = (set(zip(graph.nodes, graph.roles, strict=True)) for graph in (before, after))
    return {path for path, _ in old ^ new}


def _around(graph: Graph, paths: Collection[str]) -> set[str]:
    """The files at either end of these files' edges."""
    if not paths:
        return set()
    nodes = set(numbers_of(graph, paths))
    users = compress(graph.sources, map(nodes.__contains__, graph.targets))
    uses = compress(graph.targets, map(nodes.__contains__, graph.sources))
    return {graph.nodes[node] for node in (*users, *uses)}


def _members(subsystems: Iterable[str], wanted: Container[str]) -> defaultdict[str, list[int]]:
    members = defaultdict(list)
    for node, name in enumerate(subsystems):
        if name in wanted:
            members[name].append(node)
    return members
