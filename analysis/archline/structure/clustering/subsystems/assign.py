"""The full search: a home for every file but the tests.

A home is a path. It is a closed folder, the own files of an opened one, or a community of those files.
A community is called as if it were a subfolder, so it joins a real subfolder of the same name.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from archline.graph.imports import Role
from archline.graph.indexed import Graph
from archline.graph.paths import ancestors, basename, is_within, join, parent
from archline.settings.model import SpecialFiles
from archline.structure.clustering.subsystems.folder_cut import FolderTree, home_of
from archline.structure.clustering.subsystems.louvain import Tie, find_communities, find_families
from archline.structure.clustering.subsystems.naming import count_words, name_community
from archline.structure.clustering.subsystems.node_names import (
    are_dotted,
    header_hosts,
    is_entry,
    place_of,
    title_of,
)
from archline.structure.clustering.subsystems.special import Census, is_listed
from archline.structure.clustering.subsystems.test_files import majority, pull

SMALLEST = 3  # Files in a community.
COMMON = "common"  # What is left over when the files have no folder to be called by.


class Homes:
    def __init__(self, graph: Graph, census: Census, corrections: SpecialFiles, seed: int) -> None:
        self.dotted = are_dotted(graph.nodes)
        self._degrees, self.special, self._seed = census.degrees, census.special(corrections), seed
        listed = corrections.omnipresent + corrections.libraries
        self._muted = {node for node in self.special if is_listed(graph.nodes[node], listed)}
        self._places = [place_of(node, self.dotted) for node in graph.nodes]
        product = [node for node, role in enumerate(graph.roles) if role != Role.TEST]
        hosts = self._hosts = header_hosts(graph.without_tests(), self._places)
        self._folders = {node: parent(self._places[node]) for node in product if node not in hosts}
        edges = [(hosts.get(a, a), hosts.get(b, b), weight) for a, b, weight in census.edges]
        self._edges = [edge for edge in edges if edge[0] != edge[1]]

        self.tree = self._tree()
        self.opened = self.tree.best_cut()
        own = defaultdict(list)
        for node, folder in self._folders.items():
            own[folder].append(node)
        self.of_folder = {folder: self._home(folder) for folder in own}
        self.of_node: dict[int, str] = {}
        self.crowded = frozenset(filter(self.tree.is_crowded, own))
        for folder in sorted(own):
            self._settle(folder, own[folder])
        self.of_node.update({header: self.of_node[source] for header, source in hosts.items()})

    def loose_places(self) -> Iterator[tuple[str, str]]:
        """The place and home of each own file of an opened folder."""
        for node, folder in self._folders.items():
            if folder in self.opened:
                yield self._places[node], self.of_node[node]

    def _tree(self) -> FolderTree:
        files, cores = dict.fromkeys(self._folders.values(), 0), Counter[str]()
        for node, folder in self._folders.items():
            is_plain = not is_entry(self._places[node])
            # An entry file with no edges is most often empty.
            files[folder] += is_plain or node in self._degrees
            cores[folder] += is_plain
        links = Counter(
            (self._folders[one], self._folders[other])
            for one, other, _ in self._edges
            if self._counts(one, other) and self._counts(other, one)
        )
        return FolderTree(files, cores, links)

    def _counts(self, node: int, other: int) -> bool:
        """A special file can show that its own folder is all of a piece, and nothing else."""
        return node not in self.special or is_within(self._folders[other], self._folders[node])

    def _home(self, folder: str) -> str:
        """A folder of one file stays with its parent's own files, and strays with the folder's heart."""
        home = home_of(folder, self.opened)
        if self.tree.sizes[home] <= 1 and not self.tree.is_trunk(parent(home)):
            home = parent(home)
        if home in self.opened and not self.tree.is_trunk(home):
            return home_of(self.tree.heart(home), self.opened)
        return home

    def _settle(self, folder: str, nodes: Sequence[int]) -> None:
        """Give a home to the folder's own files. The folders above have theirs."""
        parts: Mapping[int, str] = {}
        if folder in self.crowded:
            parts = self._divide(folder, nodes)
            if parts and not folder:
                self.of_folder[folder] = COMMON
        elif folder in self.opened and self.of_folder[folder] == folder:
            parts = find_families({node: title_of(self._places[node]) for node in nodes})
            if all(is_entry(self._places[node]) for node in nodes):
                self.of_folder[folder] = self._home_above(folder)
        for node in nodes:
            self.of_node[node] = join(folder, parts[node]) if node in parts else self.of_folder[folder]

    def _home_above(self, folder: str) -> str:
        """A container's `__init__.py` is no subsystem, though that of the project's own package may be."""
        holders = (above for above in ancestors(folder) if above or not self.tree.is_trunk(folder))
        return next((self.of_folder[above] for above in holders if above in self.of_folder), folder)

    def _divide(self, folder: str, nodes: Sequence[int]) -> dict[int, str]:
        """The name of each file's community, if it has one. A folder that is all of a piece gives none."""
        titles = {node: title_of(self._places[node]) for node in nodes}
        edges = [edge for edge in self._edges if edge[0] in titles and edge[1] in titles]
        searched = {node: title for node, title in titles.items() if node not in self.special}
        # Sharing a special neighbour still says a little, unless the settings call that file noise.
        evidence = [edge for edge in self._edges if self._muted.isdisjoint(edge[:2])]
        labels = find_communities(searched, evidence, self._seed)
        sizes = Counter(labels[node] for node in (*labels, *self._hosts.values()) if node in labels)
        found = {node: str(labels[node]) for node in searched if sizes[labels[node]] >= SMALLEST}
        if len(set(found.values())) < 2 or len(found) < len(searched) / 2:
            return {}
        found |= self._followers(found, edges)
        members = defaultdict(list)
        for node in sorted(found, key=lambda node: (is_entry(self._places[node]), -self._degrees[node])):
            members[found[node]].append(titles[node])
        everywhere, names, taken = count_words(titles.values()), {}, {COMMON, basename(folder)}
        for label in sorted(members, key=lambda label: -len(members[label])):
            names[label] = name_community(members[label], everywhere, taken)
            taken.add(names[label])
        namesakes = {node: title for node, title in titles.items() if title in names.values()}
        return namesakes | {node: names[label] for node, label in found.items()}

    def _followers(self, found: Mapping[int, str], edges: Sequence[Tie]) -> dict[int, str]:
        """The files outside every community that mostly serve one. The others serve all, or none."""
        ties = defaultdict(list)
        for one, other, weight in edges:
            for node, neighbour in (one, other), (other, one):
                if node not in found and neighbour in found:
                    ties[node].append((found[neighbour], pull(weight, self._degrees[neighbour])))
        return {node: label for node, row in ties.items() if (label := majority(row))}
