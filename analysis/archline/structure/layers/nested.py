"""The `structure` method: order the children of each folder, and nest the orders."""

from collections import defaultdict
from functools import lru_cache
from operator import sub

from archline.graph.feedback_arcs import Arc, Arcs
from archline.graph.imports import Kind, Role
from archline.graph.indexed import Graph
from archline.structure.layers.layering import LAYERS, Layering, third
from archline.structure.layers.levels import Leveller
from archline.structure.order.folder_order import Order, order_siblings
from archline.structure.order.sibling_graph import REPEATS, folder_of

# Imports are often deferred, or kept for types, just because they run against the order.
_STRENGTH: dict[int, int] = {Kind.RUNTIME: 100, Kind.DEFERRED: 25, Kind.TYPE: 15}

# For two siblings and a file in the second, the kinds of the edges from the first to that file.
_Uses = dict[tuple[int, int, int], list[int]]
_Problem = tuple[dict[str, int], dict[str, int], Arcs]  # The sizes, leans and arcs of a folder's children.
_solved: dict[str, tuple[_Problem, Order]] = {}  # The last graph's folders, which the next mostly repeats.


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
    uses, leans, volumes = _walk(tree, graph)
    orders = _orders(tree, leans, _arcs(tree, uses))
    return _layering(tree, orders, Leveller(orders, tree.sizes, tree.summed(volumes)).levels())


def _walk(tree: _Tree, graph: Graph) -> tuple[_Uses, dict[str, int], list[int]]:
    """Follow each edge up to the two siblings that it joins. Also gives the leans, and the files' volumes."""
    parents, of_node, roles, vendored = tree.parents, tree.of_node, graph.roles, int(Role.VENDORED)
    uses: _Uses = defaultdict(list)
    leaves, enters = [0] * len(parents), [0] * len(parents)
    volumes = [int(name not in tree.children) for name in tree.names]
    for source, target, kind in zip(graph.sources, graph.targets, graph.kinds, strict=True):
        here, there = of_node[source], of_node[target]
        # A hook patched into another's library does not put that above the project.
        if not here or not there or here == there or roles[source] == vendored != roles[target]:
            continue
        volumes[here] += 1
        volumes[there] += 1
        # Of two nodes under different parents, the later parent cannot hold the other node.
        while parents[here] != parents[there]:
            if parents[here] > parents[there]:
                leaves[here], here = 1, parents[here]
            else:
                enters[there], there = 1, parents[there]
        uses[here, there, of_node[target]].append(kind)
    return uses, dict(zip(tree.names, map(sub, leaves, enters), strict=True)), volumes


def _arcs(tree: _Tree, uses: _Uses) -> dict[str, dict[Arc, int]]:
    """For each folder, the weights of the arcs between its children."""
    names, parents = tree.names, tree.parents
    graphs: dict[str, dict[Arc, int]] = {folder: {} for folder in tree.children}
    for (here, there, target), kinds in uses.items():
        arcs, arc = graphs[names[parents[here]]], (names[here], names[there])
        repeats = len(kinds) if there == target else len(kinds) ** REPEATS
        arcs[arc] = arcs.get(arc, 0) + round(_STRENGTH[max(kinds)] * repeats)
    return graphs


def _orders(tree: _Tree, leans: dict[str, int], graphs: dict[str, dict[Arc, int]]) -> dict[str, Order]:
    solved = {}
    for folder, names in tree.children.items():
        problem = (
            {name: tree.sizes[name] for name in names},
            {name: leans[name] for name in names},
            graphs[folder],
        )
        last = _solved.get(folder)
        solved[folder] = last if last and last[0] == problem else (problem, order_siblings(*problem))
    _solved.clear()
    _solved.update(solved)
    return {folder: order for folder, (_, order) in solved.items()}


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
    layers = [LAYERS[third(level, len(bands))] for level in range(len(bands))]
    return Layering(
        tuple([heights[at] if at else None for at in tree.of_node]),
        tuple([levels[at] if at else None for at in tree.of_node]),
        tuple([layers[levels[at] - 1] if at else None for at in tree.of_node]),
        len(bands),
    )
