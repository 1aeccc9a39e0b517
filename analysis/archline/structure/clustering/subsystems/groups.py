"""The MQ groups inside subsystems. Each subsystem is searched as a graph of its own."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence

from archline.graph.imports import Role
from archline.graph.indexed import Graph
from archline.graph.paths import basename, join, parent
from archline.structure.clustering.mq.network import network
from archline.structure.clustering.mq.search import improve_mq, maximise_mq
from archline.structure.clustering.rows import uses_of
from archline.structure.clustering.subsystems.naming import first_free
from archline.structure.clustering.subsystems.node_names import place_of, title_of
from archline.structure.clustering.subsystems.test_files import strongest

Edge = tuple[str, str, float]

# The search gets this many steps, within these bounds on its sweeps. Groups gain little from more.
_STEPS, _FEWEST_SWEEPS, _MOST_SWEEPS = 1_000_000, 10, 60


class Interior:
    """The files of one or more subsystems, and the edges that stay inside a subsystem."""

    def __init__(self, graph: Graph, subsystems: Mapping[int, str], special: Container[str]) -> None:
        self.subsystems = {graph.nodes[node]: name for node, name in subsystems.items()}
        product = (graph.nodes[node] for node in subsystems if graph.roles[node] != Role.TEST)
        self.searched = {path: number for number, path in enumerate(p for p in product if p not in special)}
        self.edges: list[Edge] = []
        self._side_edges: list[Edge] = []  # Those of tests and special files.
        for node, name in subsystems.items():
            for target, weight in uses_of(graph, node):
                if subsystems.get(target) == name:
                    ends = graph.nodes[node], graph.nodes[target]
                    is_searched = ends[0] in self.searched and ends[1] in self.searched
                    (self.edges if is_searched else self._side_edges).append((*ends, weight))
        self._network = network(
            len(self.searched),
            [self.searched[edge[0]] for edge in self.edges],
            [self.searched[edge[1]] for edge in self.edges],
            [edge[2] for edge in self.edges],
        )

    def search(self, seed: int) -> list[int]:
        sweeps = _STEPS // (2 * len(self.edges) + 4 * len(self.searched) + 1)
        return maximise_mq(self._network, seed=seed, sweeps=min(max(sweeps, _FEWEST_SWEEPS), _MOST_SWEEPS))

    def search_around(self, earlier: "Interior", groups: Mapping[str, str]) -> list[int]:
        """Start from the earlier groups, and move files only near the edges that differ."""
        start = [
            groups[path] if path in earlier.searched and groups[path] != earlier.subsystems[path] else None
            for path in self.searched
        ]
        ends = {end for edge in set(self.edges) ^ set(earlier.edges) for end in edge[:2]}
        return improve_mq(self._network, start, map(self.searched.__getitem__, ends & self.searched.keys()))

    def named(self, labels: Sequence[int], dotted: bool, leads: Mapping[str, str]) -> dict[str, str]:
        """The group of every file. A group is called after its lead, which is its best connected file.

        `leads` has the names that files gave to their groups before. Files in no group share the
        subsystem's name, and tests and special files join the group that they are most tied to.
        """
        members = defaultdict(list)
        for path in self._best_connected():
            members[labels[self.searched[path]]].append(path)
        groups, taken = dict(self.subsystems), set(leads.values())
        for paths in members.values():
            if len(paths) > 1:
                name = next(filter(None, map(leads.get, paths)), None)
                name = name or first_free(_names(groups[paths[0]], paths[0], dotted), taken)
                taken.add(name)
                groups.update(dict.fromkeys(paths, name))
        ties = defaultdict(list)
        for one, other, weight in self._side_edges:
            for path, neighbour in (one, other), (other, one):
                if neighbour in self.searched:
                    ties[path].append((groups[neighbour], weight))
        return groups | {path: strongest(row) or groups[path] for path, row in ties.items()}

    def leads(self, groups: Mapping[str, str]) -> dict[str, str]:
        """Each group's lead, with the group's name."""
        first: dict[str, str] = {}
        for path in self._best_connected():
            if groups[path] != self.subsystems[path]:
                first.setdefault(groups[path], path)
        return {path: name for name, path in first.items()}

    def _best_connected(self) -> list[str]:
        return sorted(self.searched, key=lambda path: -self._network.volumes[self.searched[path]])


def _names(subsystem: str, lead: str, dotted: bool) -> list[str]:
    place = place_of(lead, dotted)
    titles = title_of(place), join(basename(parent(place)), basename(place)), lead
    return [f"{subsystem}: {title}" for title in titles]
