"""The MQ groups inside subsystems. Each subsystem is searched as a graph of its own."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence

from archline.graph.imports import Role
from archline.graph.indexed import Graph
from archline.graph.paths import basename, join, parent
from archline.structure.clustering.mq.network import network
from archline.structure.clustering.mq.search import improve_mq, maximise_mq
from archline.structure.clustering.subsystems.naming import first_free
from archline.structure.clustering.subsystems.neighbours import dependencies_of
from archline.structure.clustering.subsystems.node_names import logical_path, short_name
from archline.structure.clustering.subsystems.voting import plurality

_NamedEdge = tuple[str, str, float]

# The search gets this many steps, within these bounds on its sweeps. Groups gain little from more.
_STEPS, _FEWEST_SWEEPS, _MOST_SWEEPS = 1_000_000, 10, 60


class GroupSearch:
    """Searches the files of one or more subsystems, by the edges that stay inside a subsystem.

    Tests and special files are not searched. They join a group when the groups are named.
    """

    def __init__(self, graph: Graph, subsystems: Mapping[int, str], special: Container[str]) -> None:
        self.subsystems = {graph.nodes[node]: name for node, name in subsystems.items()}
        non_tests = (graph.nodes[node] for node in subsystems if graph.roles[node] != Role.TEST)
        self.searched = {path: number for number, path in enumerate(p for p in non_tests if p not in special)}
        self.edges: list[_NamedEdge] = []
        self._other_edges: list[_NamedEdge] = []  # Those of tests and special files.
        for node, name in subsystems.items():
            for target, weight in dependencies_of(graph, node):
                if subsystems.get(target) == name:
                    ends = graph.nodes[node], graph.nodes[target]
                    is_searched = ends[0] in self.searched and ends[1] in self.searched
                    (self.edges if is_searched else self._other_edges).append((*ends, weight))
        self._network = network(
            len(self.searched),
            [self.searched[edge[0]] for edge in self.edges],
            [self.searched[edge[1]] for edge in self.edges],
            [edge[2] for edge in self.edges],
        )

    def afresh(self, seed: int) -> list[int]:
        sweeps = _STEPS // (2 * len(self.edges) + 4 * len(self.searched) + 1)
        return maximise_mq(self._network, seed=seed, sweeps=min(max(sweeps, _FEWEST_SWEEPS), _MOST_SWEEPS))

    def around_changes(self, earlier: "GroupSearch", groups: Mapping[str, str]) -> list[int]:
        """Start from the earlier groups, and move files only near the edges that differ."""
        start = [
            groups[path] if path in earlier.searched and groups[path] != earlier.subsystems[path] else None
            for path in self.searched
        ]
        ends = {end for edge in set(self.edges) ^ set(earlier.edges) for end in edge[:2]}
        return improve_mq(self._network, start, map(self.searched.__getitem__, ends & self.searched.keys()))

    def named(
        self, labels: Sequence[int], dotted: bool, representatives: Mapping[str, str]
    ) -> dict[str, str]:
        """The group of every file. A group is named after its representative, the best connected file.

        A group that holds one of the earlier `representatives` keeps that name. Files in no group have the
        subsystem's name, and tests and special files join the group that they have most weight with.
        """
        members = defaultdict(list)
        for path in self._best_connected():
            members[labels[self.searched[path]]].append(path)
        groups, taken = dict(self.subsystems), set(representatives.values())
        for paths in members.values():
            if len(paths) > 1:
                name = next(filter(None, map(representatives.get, paths)), None)
                name = name or first_free(_group_names(groups[paths[0]], paths[0], dotted), taken)
                taken.add(name)
                groups.update(dict.fromkeys(paths, name))
        votes = defaultdict(list)
        for one, other, weight in self._other_edges:
            for path, neighbour in (one, other), (other, one):
                if neighbour in self.searched:
                    votes[path].append((groups[neighbour], weight))
        return groups | {path: plurality(cast) or groups[path] for path, cast in votes.items()}

    def representatives(self, groups: Mapping[str, str]) -> dict[str, str]:
        """Each group's best connected file, with the group's name."""
        first: dict[str, str] = {}
        for path in self._best_connected():
            if groups[path] != self.subsystems[path]:
                first.setdefault(groups[path], path)
        return {path: name for name, path in first.items()}

    def _best_connected(self) -> list[str]:
        return sorted(self.searched, key=lambda path: -self._network.volumes[self.searched[path]])


def _group_names(subsystem: str, representative: str, dotted: bool) -> list[str]:
    logical = logical_path(representative, dotted)
    choices = short_name(logical), join(basename(parent(logical)), basename(logical)), representative
    return [f"{subsystem}: {choice}" for choice in choices]
