"""How much lies below and above each node of an acyclic graph."""

from collections.abc import Callable, Collection, Iterable, Mapping

from msgspec import Struct

from archline.graph.algorithms import components
from archline.graph.feedback_arcs import Arc, predecessors_of, successors_of

_MOST_BITS = 1 << 14  # Past this, nodes share bits: the counts fall short, and the memory stays linear.


class ReachCounts(Struct, frozen=True):
    below: int = 0  # What the node builds on, directly or not.
    above: int = 0  # What builds on it.


def reach_counts(arcs: Collection[Arc], size: Callable[[str], int] = lambda _: 1) -> dict[str, ReachCounts]:
    """For each node, after all that it builds on, the summed sizes of the nodes on either side of it."""
    uses, users = successors_of(arcs), predecessors_of(arcs)
    upward = [node for (node,) in components(uses, uses.__getitem__)]
    # A set of nodes is one integer, in which each has as many bits as its size.
    bits, start = {}, 0
    for node in sorted(uses):
        bits[node] = ((1 << size(node)) - 1) << start % _MOST_BITS
        start += size(node)
    below, above = _reach(upward, uses, bits), _reach(reversed(upward), users, bits)
    return {node: ReachCounts(below[node], above[node]) for node in upward}


def _reach(
    order: Iterable[str], neighbours: Mapping[str, list[str]], bits: Mapping[str, int]
) -> dict[str, int]:
    reached: dict[str, int] = {}
    counts = {}
    for node in order:
        found = 0
        for other in neighbours[node]:
            found |= reached[other]
        counts[node], reached[node] = found.bit_count(), found | bits[node]
    return counts
