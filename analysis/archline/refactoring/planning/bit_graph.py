"""Sets and small graphs as whole numbers. The search counts the tangles of thousands of graphs a second."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import or_

Bits = int  # A set of small numbers: n is in it if bit n is set.


def members(bits: Bits) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def bits_of(numbers: Iterable[int]) -> Bits:
    bits = 0
    for number in numbers:
        bits |= 1 << number
    return bits


def joined(sets: Iterable[Bits]) -> Bits:
    return reduce(or_, sets, 0)


def union(rows: Sequence[Bits], chosen: Bits) -> Bits:
    """All that is in any of the chosen rows."""
    found = 0
    while chosen:
        number = chosen.bit_length() - 1
        found |= rows[number]
        chosen ^= 1 << number
    return found


def reached(starts: Bits, rows: Sequence[Bits], within: Bits) -> Bits:
    """The starts and all that they lead to, where each node's row holds its neighbours."""
    found = frontier = starts
    while frontier and found != within:
        frontier = union(rows, frontier) & within & ~found
        found |= frontier
    return found


def tangles_among(nodes: Bits, successors: Sequence[Bits], predecessors: Sequence[Bits]) -> list[Bits]:
    """The strong components that have several nodes. It is quickest if low numbers lead to little."""
    found, parts = [], [nodes]
    while parts:
        part = parts.pop()
        while part:
            node = part & -part
            ahead = reached(node, successors, part)
            part ^= ahead
            if ahead != node:
                tangle = reached(node, predecessors, ahead)
                found += [tangle] * (tangle != node)
                parts.append(ahead ^ tangle)
    return found
