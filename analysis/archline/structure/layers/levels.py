"""Cuts the nested order into a few levels, between whole folders wherever it can.

No cut turns the order round: a sibling is never on a lower level than one that the order has it use.
"""

from collections.abc import Mapping
from itertools import groupby

from archline.graph.algorithms import components
from archline.structure.order.folder_order import FolderOrder
from archline.structure.order.sibling_graph import is_folder

MOST_LEVELS = 7
_ENOUGH_LEVELS = 3
_LEAST_SHARE = 0.02  # Of the files and edges. A lighter level joins its neighbour.
_SEPARATE_SHARE = (
    0.15  # Of a folder's files. A part this large, with no edge to the rest, has its own levels.
)
_PACKAGES_SHARE = 0.25  # Of the files. With this many in its subfolders, a folder can make up for few levels.
_MOST_DEPTH = 40

Band = list[str]  # The files and whole folders on one level.


class Leveller:
    """`sizes` counts the files in each file or folder, and `volumes` adds the ends of their edges."""

    def __init__(
        self, orders: Mapping[str, FolderOrder], sizes: Mapping[str, int], volumes: Mapping[str, int]
    ) -> None:
        self._orders, self._sizes, self._volumes = orders, sizes, volumes

    def levels(self) -> list[Band]:
        """From the bottom up."""
        return self._folder_levels("", self._sizes[""], 0)

    def _folder_levels(self, folder: str, whole: int, depth: int) -> list[Band]:
        """The levels of a folder. `whole` is the size of the part of the project that they will span."""
        order = self._orders[folder]
        parts = self._separate_parts(order, _SEPARATE_SHARE * whole)
        if len(parts) == 1:
            return self._part_levels(order, parts[0], whole, depth)
        stacks = [self._part_levels(order, part, self._size(part), depth) for part in parts]
        merged: list[Band] = [[] for _ in range(max(map(len, stacks)))]
        for stack in stacks:
            for number, band in enumerate(stack):
                merged[(2 * number + 1) * len(merged) // (2 * len(stack))] += band
        return merged

    def _separate_parts(self, order: FolderOrder, least: float) -> list[Band]:
        """Unconnected parts, such as a front end and a back end. Small ones join the largest."""
        linked = {node: list(order.uses.get(node, ())) for node in order.scores}
        for node, used in order.uses.items():
            for other in used:
                linked[other].append(node)
        largest, *others = sorted(components(linked, linked.__getitem__), key=lambda part: -self._size(part))
        parts = [largest]
        for part in others:
            if self._size(part) >= least and any(map(is_folder, part)):
                parts.append(part)
            else:
                largest += part
        return parts

    def _part_levels(self, order: FolderOrder, siblings: Band, whole: int, depth: int) -> list[Band]:
        """The levels of connected siblings. One large subfolder among them may be opened into several."""
        siblings = sorted(siblings, key=lambda node: (order.scores[node], node))
        bands = self._joined(_bands(order, siblings))
        used = {node for user in siblings for node in order.uses.get(user, ())}
        opened = self._folder_to_open(siblings, used, whole, len(bands)) if depth < _MOST_DEPTH else None
        if opened is None:
            return bands
        inside = self._folder_levels(opened, whole, depth + 1)
        inside[len(inside) // 2] += [node for node in siblings if node not in order.uses and node != opened]
        # What nothing builds on, such as a folder of samples, is no foundation for the opened one.
        under = [node for node in siblings[: siblings.index(opened)] if node in used]
        placed = {opened, *under}
        over = [node for node in siblings if node in order.uses and node not in placed]
        return self._joined([*_bands(order, under), *inside, *_bands(order, over)])

    def _folder_to_open(self, siblings: Band, used: set[str], whole: int, levels: int) -> str | None:
        """The subfolder, if any, that has levels inside it: most of the project, or a monorepo's packages."""
        folders = sorted(filter(is_folder, siblings), key=lambda node: -self._sizes[node])
        if folders and self._sizes[folders[0]] > (0.8 if levels >= _ENOUGH_LEVELS else 0.5) * whole:
            return folders[0]
        for folder in folders if levels < _ENOUGH_LEVELS else ():
            nested = self._size([node for node in self._orders[folder].scores if is_folder(node)])
            if folder in used and nested > _PACKAGES_SHARE * whole:
                return folder
        return None

    def _joined(self, bands: list[Band]) -> list[Band]:
        """Join the lightest band to its lighter neighbour, until they are few and none is tiny."""
        volumes = [sum(map(self._volumes.__getitem__, band)) for band in bands]
        while len(bands) > MOST_LEVELS or min(volumes) < _LEAST_SHARE * sum(volumes):
            lightest = volumes.index(min(volumes))
            pairs = [at for at in (lightest - 1, lightest) if 0 <= at < len(bands) - 1]
            at = min(pairs, key=lambda at: volumes[at] + volumes[at + 1])
            bands[at : at + 2] = [bands[at] + bands[at + 1]]
            volumes[at : at + 2] = [volumes[at] + volumes[at + 1]]
        return bands

    def _size(self, band: Band) -> int:
        return sum(map(self._sizes.__getitem__, band))


def _bands(order: FolderOrder, siblings: Band) -> list[Band]:
    """Cut at fixed scores, so that an edit moves only the siblings whose own score it changes."""

    def slot(node: str) -> int:
        return min(int((order.scores[node] + 1) / 2 * MOST_LEVELS), MOST_LEVELS - 1)

    bands: list[Band] = []
    for _, group in groupby(siblings, slot):
        band = list(group)
        # A band that uses nothing in the one before it stands beside that one, not on it.
        if bands and set(bands[-1]).isdisjoint(used for node in band for used in order.uses.get(node, ())):
            bands[-1] += band
        else:
            bands.append(band)
    return bands
