"""Chooses, for each subtree, how deep the folders that are subsystems lie.

A folder is either closed, and one subsystem, or opened into its subfolders and its own files,
which are those that lie directly in it. The cut is the set of opened folders.

Opening gains by parting files, more so the larger the folder is for this project. It costs in
proportion to how firmly the folder holds together, and to the number of names that a reader must learn.
The gains add up, so one pass from the leaves finds the best cut exactly.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from math import log2, sqrt

from archline.graph.paths import ancestors, parent

# What opening a folder can lose, in files, for each file that it parts from the largest part.
HOLD = 0.5
# It loses all that from this core on. The core is the share of own files, times the entanglement squared.
FULL_CORE = 0.05
NAME_COST = 0.05  # In files, for each bit that it takes to name a part.
SMALLEST_PART = 5  # Files. Smaller subfolders are no reason to open a folder.
MOST_STRAYS = 2  # The files that may lie outside the bulk of a folder.
# A folder is crowded if its own sources are over this share of the project's, and are at least so many.
CROWDED = 1 / 3
FEWEST_CROWDED, FEWEST_CROWDED_IF_DOMINANT = 40, 8
LARGE_PROJECT = 1000  # Files. Beyond this, subsystems grow only with the square root of the project.


class FolderTree:
    def __init__(
        self,
        files: Mapping[str, int],
        core_files: Mapping[str, int],
        sources: Mapping[str, int],
        edges: Mapping[tuple[str, str], int],
    ) -> None:
        """`files` counts each folder's own files, and `edges` the edges between each two folders.

        Of those files, `core_files` counts the ones that are no entry file, and `sources` the ones that are
        the project's own work, and so not vendored or generated.
        """
        self.own, self._core_files, self._sources = files, core_files, sources
        self.sizes: Counter[str] = Counter()  # The files at any depth.
        for folder, count in files.items():
            for holder in (folder, *ancestors(folder)):
                self.sizes[holder] += count
        self.scale, self._scale_of_sources = _scale(self.sizes[""]), _scale(sum(sources.values()))
        self.children: defaultdict[str, list[str]] = defaultdict(list)
        self._bottom_up = sorted(self.sizes, reverse=True)
        for folder in filter(None, self._bottom_up):
            self.children[parent(folder)].append(folder)
        self._count_edges(edges)

    def _count_edges(self, edges: Mapping[tuple[str, str], int]) -> None:
        self._inner: Counter[str] = Counter()  # Edges with both ends in the subtree.
        self._crossing: Counter[str] = Counter()  # Those of them that join two of its parts.
        self._to_siblings: Counter[str] = Counter()  # Edges to the other parts of its parent.
        lineage = {folder: [*reversed(list(ancestors(folder))), folder] for folder in self.own}
        for (one, other), count in edges.items():
            ours, theirs = lineage[one], lineage[other]
            depth = min(len(ours), len(theirs))
            while ours[depth - 1] != theirs[depth - 1]:
                depth -= 1
            self._inner[ours[depth - 1]] += count
            if one != other:
                self._crossing[ours[depth - 1]] += count
            for part in ours[depth : depth + 1] + theirs[depth : depth + 1]:
                self._to_siblings[part] += count
        for folder in filter(None, self._bottom_up):
            self._inner[parent(folder)] += self._inner[folder]

    def entanglement(self, folder: str) -> float:
        """The edges between the folder's parts, over what chance would give. It is at most 1."""
        edges = self._inner[folder]
        ends = [2 * self._inner[child] + self._to_siblings[child] for child in self.children[folder]]
        ends.append(2 * edges - sum(ends))
        expected = edges - sum(count * count for count in ends) / (4 * edges or 1)
        return min(1.0, (self._crossing[folder] + 1) / (expected + 1))

    def gain(self, folder: str) -> float:
        """What opening the folder is worth, in files.

        A folder holds together if its subfolders share edges with its own files. Else it is a mere container.
        """
        size = self.sizes[folder]
        parts = [self.sizes[child] for child in self.children[folder] if self.sizes[child] >= SMALLEST_PART]
        parts.append(size - sum(parts))
        if sum(part >= SMALLEST_PART for part in parts) < 2:
            return 0.0
        count = sum(map(bool, parts))
        separation = (size * size - sum(part * part for part in parts)) / self.scale
        core = self._core_files.get(folder, 0) / size * self.entanglement(folder) ** 2
        cohesion = HOLD * min(1.0, core / FULL_CORE) * (size - max(parts))
        return separation - cohesion - NAME_COST * count * log2(count)

    def best_cut(self) -> frozenset[str]:
        """The folders to open. A dominant or crowded one is too large for a subsystem, so it always opens."""
        best_gain: dict[str, float] = {}
        for folder in self._bottom_up:
            best_gain[folder] = self.gain(folder) + sum(
                max(best_gain[child], 0) for child in self.children[folder]
            )
        opened = {""}
        for folder in reversed(self._bottom_up):
            if parent(folder) in opened and (
                best_gain[folder] > 0 or self.is_dominant(folder) or self.is_crowded(folder)
            ):
                opened.add(folder)
        return frozenset(opened)

    def is_dominant(self, folder: str) -> bool:
        """Whether the folder holds most of the project."""
        return not folder or self.sizes[folder] > max(self.scale / 2, 1)

    def is_crowded(self, folder: str) -> bool:
        """Whether the folder's own sources are too many for one subsystem."""
        count = self._sources.get(folder, 0)
        return count > CROWDED * self._scale_of_sources and count >= (
            FEWEST_CROWDED_IF_DOMINANT if self.is_dominant(folder) else FEWEST_CROWDED
        )

    def bulk_of(self, folder: str) -> str:
        """The deepest folder that holds all but a stray file or two of this one."""
        fewest = max(self.sizes[folder] - MOST_STRAYS, 0.9 * self.sizes[folder], 1)
        while deeper := [child for child in self.children[folder] if self.sizes[child] >= fewest]:
            folder = deeper[0]
        return folder


def _scale(files: int) -> float:
    """The size that folders are measured against, which is that of the project unless it is large."""
    return min(files, sqrt(LARGE_PROJECT * files)) or 1


def folder_at_cut(folder: str, opened: Container[str]) -> str:
    """The highest closed folder above this one, or else the folder itself."""
    return next((above for above in reversed(list(ancestors(folder))) if above not in opened), folder)
