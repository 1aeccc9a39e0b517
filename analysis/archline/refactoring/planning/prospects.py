"""How much good each change promises, even one that frees no file until others follow it.

A file is often held by several cycles. So a change is tried in a few *futures*, in most of which a random
half of the edges that other changes could cut are gone, and its prospect is the files that it frees in all.

All the trials run at once, on one graph. Each has a bit, and an edge has the bits of those that keep it.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from random import Random

import numpy as np

from archline.refactoring.planning.bit_graph import Bits, members
from archline.refactoring.planning.model import Layout

_FUTURES = 32
_ALL_FUTURES = (1 << _FUTURES) - 1
_AS_IT_IS = 0b1111  # In these futures nothing else changes, so that what a change frees at once counts.

Edge = tuple[int, int]
Neighbours = list[list[tuple[int, Bits]]]  # For each file: another, and the trials that have the edge.


def prospects(before: Layout, afters: Sequence[Layout]) -> list[int]:
    """Each of the layouts is one change away from `before`."""
    size, slots = len(before.paths), len(afters) + 1  # The last slot is for no change.
    every = sum(1 << slot * _FUTURES for slot in range(slots))
    differences = [_difference(before, after) for after in afters]
    cuttable = {
        edge
        for after, (gone, _) in zip(afters, differences, strict=True)
        if not any(after.successors[new] & before.tangled for new in range(size, len(after.paths)))
        for edge in gone
    }

    def futures(source: int, target: int) -> Bits:
        if source == target or (before.successors[source] >> target & 1 and (source, target) not in cuttable):
            return _ALL_FUTURES
        return _futures_that_keep(before.paths[source], before.paths[target])

    edges: dict[Edge, Bits] = defaultdict(int)
    for tangle in before.tangles:
        for source in members(tangle):
            for target in members(before.successors[source] & tangle):
                edges[source, target] = futures(source, target) * every
    for slot, (after, (gone, new)) in enumerate(zip(afters, differences, strict=True)):
        for edge in gone:
            edges[edge] &= ~(_ALL_FUTURES << slot * _FUTURES)
        for edge in new:
            # A new file's edges come and go with those that it took over from the old one.
            source, target = (after.parted if file == size else file for file in edge)
            edges[edge] |= futures(source, target) << slot * _FUTURES
    tangled = _tangled(edges, size + 1, _ALL_FUTURES * every)
    rows = b"".join(trials.to_bytes(slots * _FUTURES // 8, "little") for trials in tangled)
    counts = np.bitwise_count(np.frombuffer(rows, np.uint32)).reshape(-1, slots).sum(axis=0).tolist()
    return [counts[-1] - count for count in counts[:-1]]


@lru_cache(maxsize=1 << 16)
def _futures_that_keep(source: str, target: str) -> Bits:
    return Random(ascii((source, target))).getrandbits(_FUTURES) | _AS_IT_IS


def _difference(before: Layout, after: Layout) -> tuple[list[Edge], list[Edge]]:
    """The edges that go and those that come, among the tangled files and any new ones, which count as one."""
    size, gone, new = len(before.paths), list[Edge](), list[Edge]()
    among = before.tangled | (1 << len(after.paths)) - (1 << size)
    for source in members(after.relinked & among):
        old, present = before.successors[source] if source < size else 0, after.successors[source]
        gone += [(source, target) for target in members(old & ~present & among)]
        new += [(min(source, size), min(target, size)) for target in members(present & ~old & among)]
    return gone, new


def _tangled(edges: dict[Edge, Bits], size: int, trials: Bits) -> list[Bits]:
    """For each file, the trials in which it is on a cycle. Hubs go first, as they settle the most files."""
    ahead: Neighbours = [[] for _ in range(size)]
    behind: Neighbours = [[] for _ in range(size)]
    for (source, target), kept in edges.items():
        ahead[source].append((target, kept))
        behind[target].append((source, kept))
    unsettled, tangled = dict.fromkeys(range(size), trials), [0] * size
    for pivot in sorted(range(size - 1), key=lambda file: -len(ahead[file]) * len(behind[file])):
        if unsettled[pivot]:
            for file, joined in _reach(pivot, behind, _reach(pivot, ahead, unsettled)).items():
                unsettled[file] ^= joined
                if file != pivot:
                    tangled[file] |= joined
                    tangled[pivot] |= joined
    return tangled


def _reach(start: int, neighbours: Neighbours, allowed: dict[int, Bits]) -> dict[int, Bits]:
    """For each file, the trials in which the start leads to it through files that are allowed in them."""
    reach, frontier = {start: allowed[start]}, {start: None}
    while frontier:
        files, frontier = frontier, {}
        for file in files:
            here = reach[file]
            for other, kept in neighbours[file]:
                known = reach.get(other, 0)
                if (more := allowed.get(other, 0) & here & kept | known) != known:
                    reach[other], frontier[other] = more, None
    return reach
