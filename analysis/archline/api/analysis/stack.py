"""The subsystems on their levels. The text, the diagrams and the page all draw this."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from heapq import merge
from itertools import accumulate
from math import sqrt

from msgspec import Struct

from archline.api.analysis.architecture import Architecture
from archline.graph.imports import Role
from archline.structure.layers.layering import DeclaredLayer
from archline.structure.order.sibling_graph import fork

_FEW_FILES = 30


class StackRow(Struct, frozen=True):
    """One level of the inferred layers, or of the declared ones. Layers side by side are named `a | b`."""

    layer: str
    level: int
    levels: int
    is_declared: bool


class Part(Struct, frozen=True):
    """A subsystem's files of the product. One that spans declared layers has a part in each."""

    name: str  # The subsystem's, or the file's if it is all that its subsystem has in this layer.
    middle: int  # The node of its middle file, by height.
    row: int  # The number, in `Stack.rows`, of its middle file's row.
    nodes: Sequence[int]
    height: float
    users: int  # The number of other parts that import from it.


class Stack(Struct, frozen=True):
    rows: Sequence[StackRow]  # From the top down. Some may hold no part.
    parts: Sequence[Part]  # The most prominent first.
    row_of: Sequence[int]  # For each node, or -1 for a test or a file set aside.
    part_of: Sequence[int]  # For each node, or -1 likewise.

    def label(self, row: int) -> str:
        found = self.rows[row]
        is_inferred_among_declared = not found.is_declared and self.has_declared_layers()
        return f"inferred {found.layer}" if is_inferred_among_declared else found.layer

    def has_declared_layers(self) -> bool:
        return any(row.is_declared for row in self.rows)

    def says_little(self) -> bool:
        """Are there so few subsystems that a picture should show the files?"""
        return len(self.parts) == 1 or (len(self.parts) == 2 and files_in(self.parts) <= _FEW_FILES)


def stack_of(architecture: Architecture, of_files: bool = False) -> Stack:
    """With `of_files`, each file is a part of its own."""
    graph, heights = architecture.graph, [height or 0.0 for height in architecture.layering.height]
    rows, row_of = _rows(architecture, heights)
    members: defaultdict[tuple[str, DeclaredLayer | None], list[int]] = defaultdict(list)
    for node, name in enumerate(graph.nodes if of_files else architecture.subsystems):
        if row_of[node] >= 0:
            members[name, architecture.declared_layers.get(graph.nodes[node])].append(node)

    owner = _owners(members.values(), len(graph.nodes)).__getitem__
    pairs = set(zip(map(owner, graph.sources), map(owner, graph.targets), strict=True))
    users = Counter(used for user, used in pairs if 0 <= user != used >= 0)
    parts_named = Counter(name for name, _ in members)
    parts = []
    for number, ((name, _), nodes) in enumerate(members.items()):
        if parts_named[name] > 1 and len(nodes) == 1:
            name = "/".join(graph.nodes[nodes[0]].split("/")[-2:])
        middle = sorted(nodes, key=heights.__getitem__)[len(nodes) // 2]
        parts.append(Part(name, middle, row_of[middle], nodes, heights[middle], users[number]))

    # Size alone would pass over a small core, and use alone over the applications at the top.
    # Files with no edge, such as translations, say little about a part's weight.
    degree = architecture.centrality.degree
    sizes = [sum([1 if degree[node] else 0.1 for node in part.nodes]) for part in parts]
    largest, most_used = max(sizes, default=1), max(users.values(), default=1)
    weights = [sqrt(size / largest) + sqrt(users[at] / most_used) for at, size in enumerate(sizes)]
    parts = [parts[at] for at in sorted(range(len(parts)), key=lambda at: -weights[at])]
    return Stack(rows, parts, row_of, _owners((part.nodes for part in parts), len(graph.nodes)))


def files_in(parts: Iterable[Part]) -> int:
    return sum(len(part.nodes) for part in parts)


def common_folder(architecture: Architecture, parts: Iterable[Part]) -> str:
    """The deepest folder that holds all their files, ending in `/`, or "" for the root."""
    paths = architecture.graph.nodes
    ends = [paths[part.nodes[end]] for part in parts for end in (0, -1)]
    return fork(min(ends), max(ends))[0]


def set_aside(architecture: Architecture) -> dict[str, Counter[str]]:
    """For each role that is set aside, its number of files in each subsystem."""
    graph, found = architecture.graph, defaultdict[str, Counter[str]](Counter)
    for node in graph.set_aside():
        found[Role(graph.roles[node]).name.lower()][architecture.subsystems[node]] += 1
    return dict(sorted(found.items()))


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


def _rows(architecture: Architecture, heights: Sequence[float]) -> tuple[list[StackRow], list[int]]:
    levels: defaultdict[tuple[int, int, bool], dict[int, str]] = defaultdict(dict)
    for node, path in enumerate(architecture.graph.nodes):
        layer, level, count = architecture.layer_of(node)
        is_set_aside = architecture.graph.roles[node] in architecture.roles_set_aside
        if layer is not None and not is_set_aside:
            levels[level or 0, count, path in architecture.declared_layers][node] = layer
    members = {
        StackRow(" | ".join(sorted(set(own.values()))), *key): list(own) for key, own in levels.items()
    }
    from_top = sorted(members, key=lambda row: -row.level)
    # Each rule's layers keep their order, and height decides how the rules interleave.
    rules: defaultdict[int, list[StackRow]] = defaultdict(list)
    for row in from_top:
        if row.is_declared:
            rules[row.levels].append(row)
    depth = {row: -sum(map(heights.__getitem__, nodes)) / len(nodes) for row, nodes in members.items()}
    declared = list(merge(*rules.values(), key=depth.__getitem__))
    inferred = [row for row in from_top if not row.is_declared]
    above = _number_above(architecture, [members[row] for row in inferred]) if declared else 0
    rows = [*inferred[:above], *declared, *inferred[above:]]
    return rows, _owners(map(members.__getitem__, rows), len(heights))


def _number_above(architecture: Architecture, inferred: Sequence[Sequence[int]]) -> int:
    """How many inferred levels go above the declared layers, so that the fewest imports point up."""
    graph = architecture.graph
    owner = _owners(inferred, len(graph.nodes))
    is_declared = [
        role != Role.TEST and at < 0 for role, at in zip(graph.product_only().roles, owner, strict=True)
    ]
    net_uses = [0] * len(inferred)
    for source, target in zip(graph.sources, graph.targets, strict=True):
        if owner[source] >= 0 and is_declared[target]:
            net_uses[owner[source]] += 1
        elif owner[target] >= 0 and is_declared[source]:
            net_uses[owner[target]] -= 1
    gains = list(accumulate(net_uses, initial=0))
    return gains.index(max(gains))
