"""How many file edges end in each file and folder, and how many of those lead out of its own folder."""

from collections import Counter
from collections.abc import Collection, Container, Iterable, Mapping
from copy import copy
from itertools import chain
from operator import itemgetter

from archline.graph.imports import FileEdge
from archline.structure.order.sibling_graph import EdgeKinds, SiblingEdge, SiblingGraph
from archline.structure.order.sibling_tree import SiblingTree

Graphs = Mapping[str, SiblingGraph]  # By folder.


class EdgeEnds:
    """Main files stand in for `companions`. The files that are `aside` add nothing to any volume."""

    def __init__(
        self, tree: SiblingTree, graphs: Graphs, companions: Collection[str], aside: Container[str]
    ) -> None:
        self._parents, self._companions, self._aside = tree.parents, set(companions), aside
        self._lineage = tree.nesting.lineage
        # For each file and folder, the number of its files plus that of the ends of their edges.
        self.volumes = dict(tree.sizes)
        # How often each sibling imports from outside its folder, and how often it is imported from there.
        self._crossings: tuple[dict[str, int], dict[str, int]] = {}, {}
        for folder, graph in graphs.items():
            self._count(folder, chain(*graph.binding.values(), *graph.weak.values()), 1)

    def outside(self, sibling: str) -> int:
        """1 if it uses what lies outside its folder and is not used by it, -1 for the reverse, or else 0."""
        leaving, entering = self._crossings
        return bool(leaving.get(sibling)) - bool(entering.get(sibling))

    def replacing(self, before: Graphs, after: Graphs) -> tuple["EdgeEnds", set[str]]:
        """Given two graphs of some folders. Also gives the folders in which a child's `outside` changed."""
        later, touched = copy(self), set[str]()
        later.volumes, later._crossings = (
            dict(self.volumes),
            (dict(self._crossings[0]), dict(self._crossings[1])),
        )
        for folder in after:
            old, new = before[folder], after[folder]
            for one, other, sign in ((old, new, -1), (new, old, 1)):
                edges = _only_in(one.binding, other.binding) + _only_in(one.weak, other.weak)
                touched.update(later._count(folder, edges, sign))
        return later, {self._parents[name] for name in touched if self.outside(name) != later.outside(name)}

    def _count(self, folder: str, file_edges: Iterable[FileEdge], sign: int) -> list[str]:
        """Add edges between the folder's children, or take them away. Gives the siblings that they cross."""
        edges = list(filter(self._companions.isdisjoint, file_edges) if self._companions else file_edges)
        parents, volumes, crossed, total = self._parents, self.volumes, [], 0
        for end, crossings in enumerate(self._crossings):
            for name, count in Counter(map(itemgetter(end), edges)).items():
                volume = 0 if name in self._aside else sign * count
                while (parent := parents[name]) != folder:
                    crossings[name] = crossings.get(name, 0) + sign * count
                    volumes[name] += volume
                    crossed.append(name)
                    name = parent
                volumes[name] += volume
                total += volume
        for name in self._lineage(folder) if total else ():
            volumes[name] += total
        return crossed


def _only_in(
    edges: Mapping[SiblingEdge, EdgeKinds], others: Mapping[SiblingEdge, EdgeKinds]
) -> list[FileEdge]:
    return [
        file_edge
        for edge, imports in edges.items()
        if (other := others.get(edge, {})) is not imports and other != imports
        for file_edge in set(imports).difference(other)
    ]
