"""The `structure` method: order the children of each folder, and nest the orders."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from archline.graph.imports import Kind, Role
from archline.graph.indexed import Graph
from archline.structure.layers.layering import LAYERS, Layering
from archline.structure.layers.levels import Leveller
from archline.structure.layers.ordering import Order, order_siblings
from archline.structure.siblings import REPEATS, folder_of

# Imports are often deferred, or kept for types, just because they run against the order.
_STRENGTH = {Kind.RUNTIME: 100, Kind.DEFERRED: 25, Kind.TYPE: 15}

Numbers = NDArray[np.int64]
# A folder's children, their sizes, their leans and their arcs.
_Problem = tuple[tuple[str, ...], tuple[int, ...], tuple[int, ...], bytes]
_solved: dict[_Problem, Order] = {}  # Those of the last graph, which the next is likely to repeat.


class _Tree:
    """The folders and files, other than tests. The root is number 0, and a parent precedes its children."""

    def __init__(self, nodes: tuple[str, ...], roles: bytes) -> None:
        # A node of a graph file can have any name, and must not pass for a folder.
        files = [node if node[-1:].strip("/") else f"{node}\0" for node in nodes]
        self.children: dict[str, list[str]] = {"": []}
        known = {""}
        for name, role in zip(files, roles, strict=True):
            while role != Role.TEST and name not in known:
                known.add(name)
                self.children.setdefault(folder_of(name), []).append(name)
                name = folder_of(name)
        self.names = sorted(known)
        self.number = {name: position for position, name in enumerate(self.names)}
        self.of_node = [self.number.get(name, 0) for name in files]  # 0 for a test.
        self.parents = [self.number[folder_of(name)] for name in self.names]
        self.sizes = self.summed([int(name not in self.children) for name in self.names])

    def summed(self, values: list[int]) -> dict[str, int]:
        """For each file its value, and for each folder the sum of its files'."""
        for at in range(len(values) - 1, 0, -1):
            values[self.parents[at]] += values[at]
        return dict(zip(self.names, values, strict=True))


_tree_of = lru_cache(maxsize=1)(_Tree)


def structure_layers(graph: Graph) -> Layering:
    tree = _tree_of(graph.nodes, graph.roles)
    if not tree.sizes[""]:
        nothing = (None,) * len(graph.nodes)
        return Layering(nothing, nothing, nothing, 0)
    of_node = np.array(tree.of_node)
    sources, targets = of_node[np.asarray(graph.sources)], of_node[np.asarray(graph.targets)]
    counted = (sources > 0) & (targets > 0) & (sources != targets)
    sources, targets, kinds = (
        sources[counted],
        targets[counted],
        np.frombuffer(graph.kinds, np.uint8)[counted],
    )
    here, there, leans = _forks(tree, sources, targets)
    orders = _orders(tree, leans, _arcs(tree, here, there, targets, kinds.astype(np.int64)))
    ends = np.bincount(np.concatenate((sources, targets, of_node[of_node > 0])), minlength=len(tree.names))
    bands = Leveller(orders, tree.sizes, tree.summed(ends.tolist())).levels()
    return _layering(tree, orders, bands)


def _forks(tree: _Tree, sources: Numbers, targets: Numbers) -> tuple[Numbers, Numbers, dict[str, int]]:
    """The two siblings that each edge joins, and the lean of every file and folder."""
    parents = np.array(tree.parents)
    here, there = sources.copy(), targets.copy()
    leaves, enters = np.zeros((2, len(parents)), np.int64)
    # Of two nodes under different parents, the later parent cannot hold the other node.
    while len(apart := np.flatnonzero(parents[here] != parents[there])):
        first, second = parents[here[apart]], parents[there[apart]]
        for ends, crosses, rising in ((here, leaves, first > second), (there, enters, second > first)):
            crosses[ends[apart[rising]]] = 1
            ends[apart[rising]] = parents[ends[apart[rising]]]
    return here, there, dict(zip(tree.names, (leaves - enters).tolist(), strict=True))


def _arcs(tree: _Tree, here: Numbers, there: Numbers, targets: Numbers, kinds: Numbers) -> Numbers:
    """A row for each arc between siblings: their folder, the two of them, and its weight. Rows are sorted."""
    parents, count = np.array(tree.parents), len(tree.names)
    _, sample, use, repeats = np.unique(
        here * count + targets, return_index=True, return_inverse=True, return_counts=True
    )
    strengths = np.zeros(len(sample))
    for kind in sorted(Kind):
        strengths[use[kinds == kind]] = _STRENGTH[kind]
    pairs, arc = np.unique(here[sample] * count + there[sample], return_inverse=True)
    powers = np.where(there[sample] == targets[sample], 1, REPEATS)
    weights = np.bincount(arc, np.rint(strengths * repeats**powers), len(pairs)).astype(np.int64)
    rows = np.column_stack((parents[pairs // count], pairs // count, pairs % count, weights))
    return rows[np.argsort(rows[:, 0], kind="stable")]


def _orders(tree: _Tree, leans: dict[str, int], rows: Numbers) -> dict[str, Order]:
    place = np.zeros(len(tree.names), np.int64)  # Among its siblings, which new files elsewhere leave alone.
    place[[tree.number[name] for names in tree.children.values() for name in names]] = [
        at for names in tree.children.values() for at in range(len(names))
    ]
    local = np.column_stack((place[rows[:, 1]], place[rows[:, 2]], rows[:, 3]))
    spans = list(pairwise(np.searchsorted(rows[:, 0], np.arange(len(tree.names) + 1)).tolist()))
    orders, solved = {}, {}
    for folder, names in tree.children.items():
        arcs = local[slice(*spans[tree.number[folder]])]
        sizes, leaning = tuple(map(tree.sizes.__getitem__, names)), tuple(map(leans.__getitem__, names))
        problem = tuple(names), sizes, leaning, arcs.tobytes()
        orders[folder] = solved[problem] = _solved.get(problem) or order_siblings(
            dict(zip(names, sizes, strict=True)),
            leans,
            {(names[a], names[b]): weight for a, b, weight in arcs.tolist()},
        )
    _solved.clear()
    _solved.update(solved)
    return orders


def _layering(tree: _Tree, orders: dict[str, Order], bands: list[list[str]]) -> Layering:
    """Within a level, files are ranked by their folders' scores, outermost first, and then by their own."""
    level_of = {name: level for level, band in enumerate(bands, 1) for name in band}
    levels, keys = [0], [tuple[float, ...]()]
    members: list[list[int]] = [[] for _ in bands]
    for at, (name, parent) in enumerate(zip(tree.names, tree.parents, strict=True)):
        if at:
            levels.append(levels[parent] or level_of.get(name, 0))
            keys.append((*keys[parent], orders[tree.names[parent]].scores[name]))
            if name not in orders:
                members[levels[at] - 1].append(at)
    heights = [0.0] * len(levels)
    for below, files in enumerate(members):
        ranks = {key: rank for rank, key in enumerate(sorted({keys[at] for at in files}))}
        for at in files:
            heights[at] = (below + (ranks[keys[at]] + 0.5) / len(ranks)) / len(bands)
    layers = [LAYERS[(6 * level + 3) // (2 * len(bands))] for level in range(len(bands))]
    return Layering(
        tuple([heights[at] if at else None for at in tree.of_node]),
        tuple([levels[at] if at else None for at in tree.of_node]),
        tuple([layers[levels[at] - 1] if at else None for at in tree.of_node]),
        len(bands),
    )
