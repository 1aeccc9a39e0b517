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
from archline.structure.clustering.subsystems.full_search import FullSearch
from archline.structure.clustering.subsystems.graph_changes import changed_edges, changed_nodes
from archline.structure.clustering.subsystems.groups import GroupSearch
from archline.structure.clustering.subsystems.neighbours import dependencies_of, dependents_of
from archline.structure.clustering.subsystems.node_names import logical_path
from archline.structure.clustering.subsystems.special import isomorphic_between, special_kind
from archline.structure.clustering.subsystems.voting import tally

Value = TypeVar("Value")


class IncrementalUpdate:
    """Each method takes a part of the result for the earlier graph, and gives it for the present one."""

    def __init__(self, full_search: FullSearch, before: Graph, graph: Graph) -> None:
        self._full, self._before, self._graph = full_search, before, graph
        # Each node's number in the earlier graph, unless all are the same.
        self._old_numbers = (
            None if before.nodes == graph.nodes else list(map(before.index().get, graph.nodes))
        )
        self._changed_edges = changed_edges(before, graph)
        self._changed_nodes = changed_nodes(before, graph)
        # When a file becomes a test or ceases to be one, the same edges count differently.
        new_role = [path for path in self._changed_nodes if None not in (before.node(path), graph.node(path))]
        affected = self._changed_nodes.union(
            *self._changed_edges, _neighbours(before, new_role), _neighbours(graph, new_role)
        )
        # The nodes to look at again, each with its dependents.
        self._affected = dependents_of(graph, graph.numbers(affected))

    def subsystems(self, earlier: Sequence[str]) -> tuple[str, ...]:
        """A file stays with its folder, unless that is crowded and its neighbours' vote has changed."""
        full, graph, names = self._full, self._graph, self._renumbered(earlier)
        outvoted = {}  # By their numbers in the full search.
        for node, dependents in self._affected.items():
            path = graph.nodes[node]
            if graph.roles[node] == Role.TEST:
                names[node] = full.place_test(graph, node)
                continue
            voted = None
            if parent(logical_path(path, full.dotted)) in full.crowded:
                voted = full.place_by_neighbours(graph, dependencies_of(graph, node) + dependents)
            old = full.graph.node(path) if path in full.degrees else None
            if old is None:
                names[node] = voted or full.place_by_folder(path)
            else:
                names[node] = full.subsystems[path]
                if voted and voted != names[node]:
                    outvoted[old] = node, voted
        # Where the vote went the same way at the full search, that search overruled it, and still does.
        for old, dependents in dependents_of(full.graph, outvoted).items():
            node, voted = outvoted[old]
            if voted != full.place_by_neighbours(full.graph, dependencies_of(full.graph, old) + dependents):
                names[node] = voted
        return tuple(names)

    def special(self, earlier: Mapping[int, str]) -> dict[int, str]:
        full, graph, kinds = self._full, self._graph, {}
        for node, dependents in self._affected.items():
            out_degree = 0 if graph.roles[node] == Role.TEST else len(dependencies_of(graph, node))
            kinds[node] = special_kind(
                graph.nodes[node], len(dependents), out_degree, full.omnipresent_degree, full.corrections
            )
        return self._patched(earlier, kinds)

    def isomorphic(
        self, earlier: Mapping[int, tuple[str, ...]], old_subsystems: Sequence[str], subsystems: Sequence[str]
    ) -> dict[int, tuple[str, ...]]:
        graph, isomorphic = self._graph, {}
        moved = self._moved(old_subsystems, subsystems) - self._changed_nodes
        beside_moved = dependents_of(graph, graph.numbers(_neighbours(graph, moved)))
        for node, dependents in (self._affected | beside_moved).items():
            neighbours = [] if graph.roles[node] == Role.TEST else dependents + dependencies_of(graph, node)
            isomorphic[node] = isomorphic_between(
                tally((subsystems[other], weight) for other, weight in neighbours)
            )
        return self._patched(earlier, isomorphic)

    def groups(
        self, earlier: Sequence[str], old_subsystems: Sequence[str], subsystems: Sequence[str]
    ) -> tuple[str, ...]:
        full, graph, groups = self._full, self._graph, self._renumbered(earlier)
        paths = self._changed_nodes | self._moved(old_subsystems, subsystems)
        changed = self._changed_subsystems(graph, subsystems, paths)
        changed |= self._changed_subsystems(self._before, old_subsystems, paths)
        original_members = _members(map(full.subsystems.__getitem__, full.graph.nodes), changed)
        for name, members in _members(subsystems, changed).items():
            now = GroupSearch(graph, dict.fromkeys(members, name), full.special)
            original = GroupSearch(full.graph, dict.fromkeys(original_members[name], name), full.special)
            kept = {path: group for path in original.searched if (group := full.representatives.get(path))}
            found = now.named(now.around_changes(original, full.groups), full.dotted, kept)
            for node in members:
                groups[node] = found[graph.nodes[node]]
        return tuple(groups)

    def _changed_subsystems(self, graph: Graph, subsystems: Sequence[str], paths: Iterable[str]) -> set[str]:
        """The subsystems that hold one of the files, or both ends of a changed edge."""
        names = {subsystems[node] for node in graph.numbers(paths)}
        for edge in self._changed_edges:
            ends = [subsystems[node] for node in graph.numbers(edge)]
            if len(ends) == 2 and ends[0] == ends[1]:
                names.add(ends[0])
        return names

    def _moved(self, old_subsystems: Sequence[str], subsystems: Sequence[str]) -> set[str]:
        old = self._renumbered(old_subsystems)
        return {self._graph.nodes[node] for node in self._affected if old[node] != subsystems[node]}

    def _renumbered(self, names: Sequence[str]) -> list[str]:
        """The earlier graph's names, under the present numbers. A new node has an empty name."""
        if self._old_numbers is None:
            return list(names)
        return ["" if old is None else names[old] for old in self._old_numbers]

    def _patched(self, table: Mapping[int, Value], changes: Mapping[int, Value | None]) -> dict[int, Value]:
        """The earlier graph's table, under the present numbers and with the changes. Empty values go."""
        if self._old_numbers is not None:
            numbers = enumerate(self._old_numbers)
            table = {node: table[old] for node, old in numbers if old is not None and old in table}
        return {node: value for node, value in sorted({**table, **changes}.items()) if value}


def _neighbours(graph: Graph, paths: Collection[str]) -> set[str]:
    """The files at the other end of these files' edges, in either direction. Tests are among them."""
    if not paths:
        return set()
    nodes = set(graph.numbers(paths))
    sources = compress(graph.sources, map(nodes.__contains__, graph.targets))
    return {graph.nodes[node] for node in set(sources).union(*map(graph.successors, nodes))}


def _members(subsystems: Iterable[str], wanted: Container[str]) -> defaultdict[str, list[int]]:
    members = defaultdict(list)
    for node, name in enumerate(subsystems):
        if name in wanted:
            members[name].append(node)
    return members
