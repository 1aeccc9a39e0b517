"""Chooses, for each subtree, how deep the folders that are subsystems lie.

A folder is either closed, and one subsystem, or opened into its subfolders and its own files.
Opening gains by parting files, more so the larger the folder is for this project. It costs in
proportion to how firmly the folder holds together, and to the number of names that a reader must learn.
The gains add up, so one pass from the leaves finds the best cut exactly.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from math import log2, sqrt

from archline.graph.paths import ancestors, parent

HOLD = 0.5  # The most that a folder can hold each file by. One with over this share of the project opens.
FULL_CORE = 0.05  # The share of own files, times entanglement squared, at which it holds that firmly.
NAME_COST = 0.05  # In files, for each bit that it takes to name a part.
SMALLEST = 5  # Files. Smaller subfolders are no reason to open a folder.
STRAYS = 2
CROWDED = 1 / 3  # The share of the project above which a folder's own files are divided,
FEWEST, FEWEST_IN_TRUNK = 40, 8  # if there are so many.
LARGE = 1000  # Files. Beyond this, subsystems grow only with the square root of the project.


class FolderTree:
    def __init__(
        self, files: Mapping[str, int], cores: Mapping[str, int], links: Mapping[tuple[str, str], int]
    ) -> None:
        """For each folder its own files, and those that are no entry file. For each pair, the edges."""
        self.own, self._cores = files, cores
        self.sizes: Counter[str] = Counter()
        for folder, count in files.items():
            for holder in (folder, *ancestors(folder)):
                self.sizes[holder] += count
        self.scale = min(self.sizes[""], sqrt(LARGE * self.sizes[""])) or 1
        self.children: defaultdict[str, list[str]] = defaultdict(list)
        self._upwards = sorted(self.sizes, reverse=True)
        for folder in filter(None, self._upwards):
            self.children[parent(folder)].append(folder)
        self._count_edges(links)

    def _count_edges(self, links: Mapping[tuple[str, str], int]) -> None:
        self._inner: Counter[str] = Counter()  # Edges with both ends in the subtree.
        self._crossing: Counter[str] = Counter()  # Those of them that join two of its parts.
        self._to_siblings: Counter[str] = Counter()  # Edges to the other parts of its parent.
        lines = {folder: [*reversed(list(ancestors(folder))), folder] for folder in self.own}
        for (one, other), count in links.items():
            ours, theirs = lines[one], lines[other]
            depth = min(len(ours), len(theirs))
            while ours[depth - 1] != theirs[depth - 1]:
                depth -= 1
            self._inner[ours[depth - 1]] += count
            if one != other:
                self._crossing[ours[depth - 1]] += count
            for part in ours[depth : depth + 1] + theirs[depth : depth + 1]:
                self._to_siblings[part] += count
        for folder in filter(None, self._upwards):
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

        Own files that the subfolders are tied to make it one thing. Without them it is a mere container.
        """
        size = self.sizes[folder]
        parts = [self.sizes[child] for child in self.children[folder] if self.sizes[child] >= SMALLEST]
        parts.append(size - sum(parts))
        if sum(part >= SMALLEST for part in parts) < 2:
            return 0.0
        count = sum(map(bool, parts))
        parted = (size * size - sum(part * part for part in parts)) / self.scale
        core = self._cores.get(folder, 0) / size * self.entanglement(folder) ** 2
        held = HOLD * min(1.0, core / FULL_CORE) * (size - max(parts))
        return parted - held - NAME_COST * count * log2(count)

    def best_cut(self) -> frozenset[str]:
        """The folders to open. One that holds most of the project tells nothing, so it always opens."""
        worth: dict[str, float] = {}
        for folder in self._upwards:
            worth[folder] = self.gain(folder) + sum(max(worth[child], 0) for child in self.children[folder])
        opened = {""}
        for folder in reversed(self._upwards):
            if parent(folder) in opened and (
                worth[folder] > 0 or self.is_trunk(folder) or self.is_crowded(folder)
            ):
                opened.add(folder)
        return frozenset(opened)

    def is_trunk(self, folder: str) -> bool:
        return not folder or self.sizes[folder] > max(self.scale / 2, 1)

    def is_crowded(self, folder: str) -> bool:
        """Whether the folder's own files are too many for one subsystem."""
        count = self.own.get(folder, 0)
        return count > CROWDED * self.scale and count >= (
            FEWEST_IN_TRUNK if self.is_trunk(folder) else FEWEST
        )

    def heart(self, folder: str) -> str:
        """The deepest folder that holds all but a stray file or two of this one."""
        fewest = max(self.sizes[folder] - STRAYS, 0.9 * self.sizes[folder], 1)
        while deeper := [child for child in self.children[folder] if self.sizes[child] >= fewest]:
            folder = deeper[0]
        return folder


def home_of(folder: str, opened: Container[str]) -> str:
    """The highest closed folder above this one, or else the folder itself."""
    return next((above for above in reversed(list(ancestors(folder))) if above not in opened), folder)
