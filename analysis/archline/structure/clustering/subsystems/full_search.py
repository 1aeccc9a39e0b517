"""Clusters a whole graph afresh. Incremental updates start from the result, until the next full search."""

from collections import Counter
from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from archline.graph.imports import Role
from archline.graph.indexed import Graph
from archline.graph.paths import basename, join, parent
from archline.settings.keys import SpecialFiles
from archline.structure.clustering.subsystems.assign import SubsystemFolders
from archline.structure.clustering.subsystems.choose_folders import folder_at_cut
from archline.structure.clustering.subsystems.features import TextOf
from archline.structure.clustering.subsystems.groups import GroupSearch
from archline.structure.clustering.subsystems.naming import (
    TOP_LEVEL,
    first_free,
    kept_names,
    name_of_root,
    name_subsystems,
)
from archline.structure.clustering.subsystems.neighbours import WeightedNeighbours, dependencies_of
from archline.structure.clustering.subsystems.node_names import logical_path
from archline.structure.clustering.subsystems.special import Degrees
from archline.structure.clustering.subsystems.tested_subsystem import by_file_name, by_folder_name, by_imports
from archline.structure.clustering.subsystems.voting import majority, vote_weight

TESTS = "tests"  # The subsystem of the tests that are about no other.


class FullSearch(Struct, frozen=True):
    """What a full search found. Its methods place a file by this and the file's own edges, and nothing else.

    So an edit can move only the files at the ends of the edges that it changes.
    """

    graph: Graph
    corrections: SpecialFiles
    omnipresent_degree: float
    dotted: bool  # Whether nodes have names such as `org.shop.Order`.
    opened: frozenset[str]
    crowded: frozenset[str]
    subsystem_of_folder: Mapping[str, str]  # For each closed folder, and for an opened one's own files.
    subsystem_of_own_file: Mapping[str, str]  # For each own file of an opened folder, by its logical path.
    subsystem_by_basename: Mapping[str, str]  # `hue` gives `components/hue`, if no other name ends so.
    # These are by path.
    special: Mapping[str, str]
    degrees: Mapping[str, int]  # Of every file but the tests.
    subsystems: Mapping[str, str]
    groups: Mapping[str, str] = {}
    representatives: Mapping[str, str] = {}  # The best connected file of each group, with the group's name.

    def place_by_folder(self, path: str) -> str:
        """The subsystem that the file's folder suggests. A new folder beside subsystems is a new one."""
        folder = folder_at_cut(parent(logical_path(path, self.dotted)), self.opened)
        known = self.subsystem_of_folder
        if folder in known:
            return known[folder]
        # Its name follows its siblings': `contrib/polls` beside `contrib/admin`.
        siblings = (name for other, name in known.items() if other and parent(other) == parent(folder))
        name = join(parent(next(siblings, "")), basename(folder)) or TOP_LEVEL
        return first_free([name, folder or name], set(self.subsystems.values()))

    def place_by_neighbours(self, graph: Graph, neighbours: WeightedNeighbours) -> str | None:
        """The subsystem with a majority of their votes. Special files have none, as they are everywhere."""
        votes = self._votes(graph, neighbours)
        return majority((subsystem, weight) for path, subsystem, weight in votes if path not in self.special)

    def place_test(self, graph: Graph, node: int) -> str:
        """The subsystem whose folder the test is in, or else the one that it is named after or imports."""
        test = logical_path(graph.nodes[node], self.dotted)
        folder = folder_at_cut(parent(test), self.opened)
        if folder not in self.opened and folder in self.subsystem_of_folder:
            return self.subsystem_of_folder[folder]
        imports = (
            (logical_path(path, self.dotted), subsystem, weight, path in self.special)
            for path, subsystem, weight in self._votes(graph, dependencies_of(graph, node))
        )
        return (
            by_file_name(test, self.subsystem_of_own_file)
            or by_folder_name(test, self.subsystem_by_basename)
            or by_imports(test, imports)
            or TESTS
        )

    def _votes(self, graph: Graph, neighbours: WeightedNeighbours) -> Iterator[tuple[str, str, float]]:
        """The path, subsystem and vote of each neighbour that the search knew."""
        for other, weight in neighbours:
            if (path := graph.nodes[other]) in self.degrees:
                yield path, self.subsystems[path], vote_weight(weight, self.degrees[path])


def search_afresh(
    graph: Graph, corrections: SpecialFiles, seed: int, earlier: Mapping[str, str], text_of: TextOf
) -> FullSearch:
    """`earlier` has the subsystems that files had, whose names are kept where they still fit."""
    degrees = Degrees(graph)
    folders = SubsystemFolders(graph, degrees, corrections, seed, text_of)
    every_folder = {*folders.of_node.values(), *folders.of_folder.values()}
    root = name_of_root([graph.nodes[node] for node, folder in folders.of_node.items() if not folder])
    names = name_subsystems(every_folder, folders.crowded, folders.tree, root)
    found = {graph.nodes[node]: names[folder] for node, folder in sorted(folders.of_node.items())}
    kept = kept_names(found, {path: earlier[path] for path in found if path in earlier})
    names = {folder: kept.get(name, name) for folder, name in names.items()}
    # A test folder that is named after the whole project says nothing of its subsystem.
    specific = [name for folder, name in names.items() if not folders.tree.is_dominant(folder)]
    basenames = Counter(map(basename, specific))
    subsystems = {path: kept.get(name, name) for path, name in found.items()}
    result = FullSearch(
        graph=graph,
        corrections=corrections,
        omnipresent_degree=degrees.omnipresent_degree,
        dotted=folders.dotted,
        opened=folders.opened,
        crowded=folders.crowded,
        subsystem_of_folder={
            folder_at_cut(folder, folders.opened): names[chosen]
            for folder, chosen in folders.of_folder.items()
        },
        subsystem_of_own_file={path: names[folder] for path, folder in folders.in_opened_folders()},
        subsystem_by_basename={basename(name): name for name in specific if basenames[basename(name)] == 1},
        special={graph.nodes[node]: kind for node, kind in folders.special.items()},
        degrees={graph.nodes[node]: degrees.total[node] for node in folders.of_node},
        subsystems=subsystems,
    )
    tests = (node for node, role in enumerate(graph.roles) if role == Role.TEST)
    subsystems = subsystems | {graph.nodes[node]: result.place_test(graph, node) for node in tests}
    search = GroupSearch(graph, dict(enumerate(map(subsystems.__getitem__, graph.nodes))), result.special)
    groups = search.named(search.afresh(seed), result.dotted, {})
    return replace(
        result, subsystems=subsystems, groups=groups, representatives=search.representatives(groups)
    )
