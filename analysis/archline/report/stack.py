"""The subsystems on their levels. The text, the diagrams and the page all draw this."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from heapq import merge
from math import sqrt

from msgspec import Struct

from archline.engine.architecture import Architecture
from archline.structure.siblings import fork

_FEW_FILES = 30


class Shelf(Struct, frozen=True):
    """One level of the inferred layers, or one declared layer."""

    layer: str
    level: int
    levels: int
    is_declared: bool


class Part(Struct, frozen=True):
    """A subsystem without its tests. One that spans declared layers has a part in each."""

    name: str
    shelf: int  # That of its middle file.
    nodes: Sequence[int]
    height: float
    users: int  # The number of other parts that import from it.


class Stack(Struct, frozen=True):
    shelves: Sequence[Shelf]  # From the top down. Some may hold no part.
    parts: Sequence[Part]  # The most prominent first.
    shelf_of: Sequence[int]  # For each node, or -1 for a test.
    part_of: Sequence[int]  # Likewise.

    def label(self, shelf: int) -> str:
        found = self.shelves[shelf]
        is_odd_one = not found.is_declared and self.has_declared_layers()
        return f"inferred {found.layer}" if is_odd_one else found.layer

    def has_declared_layers(self) -> bool:
        return any(shelf.is_declared for shelf in self.shelves)

    def says_little(self) -> bool:
        """Are there so few subsystems that a picture should show the files?"""
        return len(self.parts) == 1 or (len(self.parts) == 2 and files_in(self.parts) <= _FEW_FILES)


def stack_of(architecture: Architecture, of_files: bool = False) -> Stack:
    """With `of_files`, each file is a part of its own."""
    graph, heights = architecture.graph, [height or 0.0 for height in architecture.layering.height]
    shelves, shelf_of = _shelves(architecture, heights)
    members: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
    for node, name in enumerate(graph.nodes if of_files else architecture.subsystems):
        if (shelf := shelf_of[node]) >= 0:
            members[name, shelf if shelves[shelf].is_declared else -1].append(node)

    owner = _owners(members.values(), len(graph.nodes)).__getitem__
    pairs = set(zip(map(owner, graph.sources), map(owner, graph.targets), strict=True))
    users = Counter(used for user, used in pairs if 0 <= user != used >= 0)
    parts = []
    for number, ((name, _), nodes) in enumerate(members.items()):
        middle = sorted(nodes, key=heights.__getitem__)[len(nodes) // 2]
        parts.append(Part(name, shelf_of[middle], nodes, heights[middle], users[number]))

    # Size alone would pass over a small core, and use alone over the applications at the top.
    # Files with no edge, such as translations, say little about a part's weight.
    degree = architecture.centrality.degree
    sizes = [sum([1 if degree[node] else 0.1 for node in part.nodes]) for part in parts]
    largest, most_used = max(sizes, default=1), max(users.values(), default=1)
    weights = [sqrt(size / largest) + sqrt(users[at] / most_used) for at, size in enumerate(sizes)]
    parts = [parts[at] for at in sorted(range(len(parts)), key=lambda at: -weights[at])]
    return Stack(shelves, parts, shelf_of, _owners((part.nodes for part in parts), len(graph.nodes)))


def files_in(parts: Iterable[Part]) -> int:
    return sum(len(part.nodes) for part in parts)


def common_folder(architecture: Architecture, parts: Iterable[Part]) -> str:
    """The deepest folder that holds all their files, ending in `/`, or "" for the root."""
    paths = architecture.graph.nodes
    ends = [paths[part.nodes[end]] for part in parts for end in (0, -1)]
    return fork(min(ends), max(ends))[0]


def most_central(architecture: Architecture, nodes: Iterable[int]) -> list[int]:
    """Those of the files that are imported, by eigenvector centrality."""
    eigenvector, users = architecture.centrality.eigenvector, architecture.centrality.in_degree
    return sorted((n for n in nodes if users[n]), key=lambda n: (-round(eigenvector[n], 9), -users[n]))


def _owners(members: Iterable[Sequence[int]], size: int) -> list[int]:
    owners = [-1] * size
    for number, nodes in enumerate(members):
        for node in nodes:
            owners[node] = number
    return owners


def _shelves(architecture: Architecture, heights: Sequence[float]) -> tuple[list[Shelf], list[int]]:
    members: defaultdict[Shelf, list[int]] = defaultdict(list)
    for node, path in enumerate(architecture.graph.nodes):
        layer, level, levels = architecture.layer_of(node)
        if layer is not None:
            members[Shelf(layer, level or 0, levels, path in architecture.declared_layers)].append(node)
    # Each rule's layers keep their order, as do the inferred ones. Height decides how they interleave.
    orders: defaultdict[tuple[bool, int], list[Shelf]] = defaultdict(list)
    for shelf in sorted(members, key=lambda shelf: -shelf.level):
        orders[shelf.is_declared, shelf.levels].append(shelf)
    depth = {shelf: -sum(map(heights.__getitem__, nodes)) / len(nodes) for shelf, nodes in members.items()}
    shelves = list(merge(*orders.values(), key=depth.__getitem__))
    return shelves, _owners(map(members.__getitem__, shelves), len(heights))
