"""The `structure` method: nests the orders of all folders, and cuts the result into levels."""

from collections.abc import Mapping
from itertools import chain

from archline.structure.layers.auxiliary_files import place_auxiliary
from archline.structure.layers.layering import LAYERS, Layering, third
from archline.structure.layers.levels import Band, Leveller
from archline.structure.order.folder_order import FolderOrder
from archline.structure.order.project_order import ProjectOrder
from archline.structure.order.sibling_tree import SiblingTree


def structure_layers(order: ProjectOrder) -> Layering:
    """With an entry for each of the order's files, tests included, in the sequence of its `roles`."""
    tree = order.tree
    orders = {folder: order.folder(folder) for folder in tree.folders}
    bands = Leveller(orders, tree.sizes, order.ends.volumes).levels() if tree.files else []
    levels, heights = _levels_and_heights(tree, orders, bands)
    for companion, main in _placed_with_main_file(order).items():
        levels[companion], heights[companion] = levels[main], heights[main]
    place_auxiliary(order.roles, levels, heights)
    layers = {level: LAYERS[third(level - 1, len(bands))] for level in range(1, len(bands) + 1)}
    level = tuple(map(levels.get, order.roles))
    return Layering(
        tuple(map(heights.get, order.roles)),
        level,
        tuple([layers.get(each or 0) for each in level]),
        len(bands),
    )


def _placed_with_main_file(order: ProjectOrder) -> dict[str, str]:
    """A companion at an end of an upward import keeps its own place, so that the import is seen to go up."""
    apart = set(chain.from_iterable(order.upward_file_edges())) if order.companions else set()
    return {companion: main for companion, main in order.companions.items() if companion not in apart}


def _levels_and_heights(
    tree: SiblingTree, orders: Mapping[str, FolderOrder], bands: list[Band]
) -> tuple[dict[str, int], dict[str, float]]:
    """Within a level, files are ranked by their folders' scores, outermost first, and then by their own."""
    level_of = {name: level for level, band in enumerate(bands, 1) for name in band}
    folders: dict[str, tuple[int, tuple[float, ...]]] = {"": (0, ())}  # The level and the scores of each.
    members: list[dict[str, tuple[float, ...]]] = [{} for _ in bands]
    for folder in tree.folders:
        outer_level, outer_scores = folders[folder]
        for name, score in orders[folder].scores.items():
            level, scores = outer_level or level_of.get(name, 0), (*outer_scores, score)
            if name in orders:
                folders[name] = level, scores
            else:
                members[level - 1][name] = scores
    levels: dict[str, int] = {}
    heights: dict[str, float] = {}
    for below, files in enumerate(members):
        ranked = sorted(set(files.values()))
        height = {
            scores: (below + (rank + 0.5) / len(ranked)) / len(bands) for rank, scores in enumerate(ranked)
        }
        levels |= dict.fromkeys(files, below + 1)
        heights |= zip(files, map(height.__getitem__, files.values()), strict=True)
    return levels, heights
