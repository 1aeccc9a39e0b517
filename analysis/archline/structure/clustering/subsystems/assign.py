"""Gives a subsystem folder to every file but the tests.

A subsystem folder is the path that a subsystem is known by until it is named. It stands for a closed
folder, for the own files of an opened one, or for a community of those files. A community has the path of
a subfolder, so it joins a real subfolder of the same name.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from archline.graph.imports import Role
from archline.graph.indexed import Graph
from archline.graph.paths import ancestors, basename, is_within, join, parent
from archline.settings.keys import SpecialFiles
from archline.structure.clustering.subsystems.choose_folders import FolderTree, folder_at_cut
from archline.structure.clustering.subsystems.communities import Member, find_communities, shared_prefixes
from archline.structure.clustering.subsystems.features import TextOf, no_text
from archline.structure.clustering.subsystems.naming import count_words, name_community
from archline.structure.clustering.subsystems.node_names import (
    are_dotted,
    header_implementations,
    logical_paths,
    short_name,
    stands_for_folder,
)
from archline.structure.clustering.subsystems.special import Degrees, is_listed

COMMON = "common"  # For the files at the root that fit no community, as they have no folder to be called by.


class SubsystemFolders:
    """`of_node` has each file's subsystem folder, and `of_folder` the default for each folder's files."""

    def __init__(
        self, graph: Graph, degrees: Degrees, corrections: SpecialFiles, seed: int, text_of: TextOf = no_text
    ) -> None:
        self._nodes, self._roles, self._text_of = graph.nodes, graph.roles, text_of
        self.dotted = are_dotted(graph.nodes)
        self._degrees, self.special, self._seed = degrees.total, degrees.special(corrections), seed
        listed = corrections.omnipresent + corrections.libraries
        self._listed_special = {node for node in self.special if is_listed(graph.nodes[node], listed)}
        self._paths = logical_paths(graph, self.dotted)
        non_tests = [node for node, role in enumerate(graph.roles) if role != Role.TEST]
        # A header counts as a part of its implementation, which takes over its edges.
        owners = self._implementations = header_implementations(graph.without_tests(), self._paths)
        self._folders = {node: parent(self._paths[node]) for node in non_tests if node not in owners}
        edges = [(owners.get(a, a), owners.get(b, b), weight) for a, b, weight in degrees.edges]
        self._edges = [edge for edge in edges if edge[0] != edge[1]]

        self.tree = self._tree()
        self.opened = self.tree.best_cut()
        own_files = defaultdict(list)
        for node, folder in self._folders.items():
            own_files[folder].append(node)
        self.of_folder = self._defaults(own_files)
        self.of_node: dict[int, str] = {}
        self.crowded = frozenset(filter(self.tree.is_crowded, own_files))
        for folder in sorted(own_files):
            self._assign(folder, own_files[folder])
        self.of_node.update({header: self.of_node[owner] for header, owner in owners.items()})

    def in_opened_folders(self) -> Iterator[tuple[str, str]]:
        """The logical path and subsystem folder of each own file of an opened folder."""
        for node, folder in self._folders.items():
            if folder in self.opened:
                yield self._paths[node], self.of_node[node]

    def _tree(self) -> FolderTree:
        files = dict.fromkeys(self._folders.values(), 0)
        core_files, sources = Counter[str](), Counter[str]()
        for node, folder in self._folders.items():
            is_core = not stands_for_folder(self._paths[node])
            # An entry file with no edges is most often empty.
            if is_core or node in self._degrees:
                files[folder] += 1
                sources[folder] += self._roles[node] == Role.SOURCE
            core_files[folder] += is_core
        edges = Counter(
            (self._folders[one], self._folders[other])
            for one, other, _ in self._edges
            if self._is_evidence(one, other) and self._is_evidence(other, one)
        )
        return FolderTree(files, core_files, sources, edges)

    def _is_evidence(self, node: int, neighbour: int) -> bool:
        """A special file's edges count only inside its own folder, where they show that it holds together."""
        return node not in self.special or is_within(self._folders[neighbour], self._folders[node])

    def _defaults(self, folders: Iterable[str]) -> dict[str, str]:
        """A file that finds nothing to join in its parent is still known by its own folder."""
        defaults = {folder: self._default_for(folder) for folder in folders}
        sharers = Counter(defaults.values())
        at_cut = {folder: folder_at_cut(folder, self.opened) for folder in defaults}
        return {
            folder: at_cut[folder] if sharers[chosen] == 1 and chosen == parent(at_cut[folder]) else chosen
            for folder, chosen in defaults.items()
        }

    def _default_for(self, folder: str) -> str:
        """Where the cut puts the folder's files, with two exceptions that avoid tiny subsystems.

        A folder of one file joins its parent's own files. A stray file or two in an opened folder join
        the subfolder that holds all the rest.
        """
        chosen = folder_at_cut(folder, self.opened)
        if self.tree.sizes[chosen] <= 1 and not self.tree.is_dominant(parent(chosen)):
            chosen = parent(chosen)
        if chosen in self.opened and not self.tree.is_dominant(chosen):
            return folder_at_cut(self.tree.bulk_of(chosen), self.opened)
        return chosen

    def _assign(self, folder: str, nodes: Sequence[int]) -> None:
        """Give a subsystem folder to the folder's own files. The folders above must have been done."""
        parts: Mapping[int, str] = {}
        if folder in self.crowded:
            parts = self._divide(folder, nodes)
            if parts and not folder:
                self.of_folder[folder] = COMMON
        elif folder in self.opened and self.of_folder[folder] == folder:
            parts = shared_prefixes({node: short_name(self._paths[node]) for node in nodes})
            if all(stands_for_folder(self._paths[node]) for node in nodes):
                self.of_folder[folder] = self._inherited(folder)
        for node in nodes:
            self.of_node[node] = join(folder, parts[node]) if node in parts else self.of_folder[folder]

    def _inherited(self, folder: str) -> str:
        """An entry file alone is no subsystem, so it joins the nearest own files above it.

        That of the project's main package does not join the files at the root, which are mostly scripts.
        """
        holders = (above for above in ancestors(folder) if above or not self.tree.is_dominant(folder))
        return next((self.of_folder[above] for above in holders if above in self.of_folder), folder)

    def _divide(self, folder: str, nodes: Sequence[int]) -> dict[int, str]:
        """The name of each file's community, if it has one. A folder with no clear division gives none."""
        files = {node: [self._nodes[node]] for node in nodes}
        for header, owner in self._implementations.items():
            if owner in files:
                files[owner].append(self._nodes[header])
        members = {
            node: Member(
                short_name(self._paths[node]),
                "\n".join(map(self._text_of, own)),
                len(own),
                node in self.special,
            )
            for node, own in files.items()
        }
        # Sharing a special neighbour still says a little, unless the settings list that file as special.
        edges = [edge for edge in self._edges if self._listed_special.isdisjoint(edge[:2])]
        found = find_communities(members, edges, self._seed)
        return self._named(folder, found, members) if len(found) >= len(nodes) / 2 else {}

    def _named(self, folder: str, labels: Mapping[int, int], files: Mapping[int, Member]) -> dict[int, str]:
        """Names in place of the labels. A file in no community joins one that has its own name."""

        def main_first(node: int) -> tuple[bool, int, int]:
            """People know a part by a file that is both large and well connected."""
            prominence = (self._degrees[node] + 1) * (len(files[node].text) + 1)
            return stands_for_folder(self._paths[node]), -prominence, node

        names, members = {node: file.name for node, file in files.items()}, defaultdict(list)
        for node in sorted(labels, key=main_first):
            members[labels[node]].append(names[node])
        in_folder, communities, taken = count_words(names.values()), {}, {COMMON, basename(folder)}
        for label in sorted(members, key=lambda label: -len(members[label])):
            communities[label] = name_community(members[label], in_folder, taken)
            taken.add(communities[label])
        namesakes = {node: name for node, name in names.items() if name in communities.values()}
        return namesakes | {node: communities[label] for node, label in labels.items()}
