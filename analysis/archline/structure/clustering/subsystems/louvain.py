"""Louvain's method (Blondel and others, 2008) on a square matrix, which is one array of its rows.

It maximises the sum, over the pairs that share a community, of their entry less a threshold. That is the
constant Potts model (Traag and others, 2011). Unlike modularity, it does not favour communities of one size.
"""

from random import Random

from archline.structure.clustering.mq.search import numbered
from archline.structure.kernels import Floats, Ints, expect, floats, ints, run

RUNS = 15
_BONUS_FOR_STAYING = 1e-9  # So that rounding cannot move a node back and forth.
_USUAL_SWEEPS = 2
_FEWEST_ROUNDS = 2  # Of a run that joins any communities.


def consensus(matrix: Floats, size: int, threshold: float, random: Random) -> Ints:
    """Communities of the nodes that most runs put together. An edit moves them less than one run's."""
    gains = floats(entry - threshold for entry in matrix)
    votes = floats([-RUNS / 2]) * len(matrix)
    expect(_move_nodes, RUNS * _FEWEST_ROUNDS * _USUAL_SWEEPS * len(gains))
    for _ in range(RUNS):
        run(_count_pairs, louvain(gains, size, random), votes, steps=len(votes))
    return louvain(votes, size, random)


def louvain(gains: Floats, size: int, random: Random) -> Ints:
    """Each node's community. Move nodes and whole communities by turns, until nothing gains."""
    labels: Ints = ints(range(size))
    while True:
        labels = _moved(gains, labels, random)
        count = max(labels) + 1
        between = floats(count * count)
        run(_aggregate, gains, labels, between, count, steps=len(gains))
        joined = _moved(between, ints(range(count)), random)
        if max(joined) + 1 == count:
            return labels
        labels = ints(joined[label] for label in labels)


def _moved(gains: Floats, labels: Ints, random: Random) -> Ints:
    order = ints(random.sample(range(len(labels)), len(labels)))
    run(_move_nodes, gains, order, labels, floats(len(labels)), steps=_USUAL_SWEEPS * len(gains))
    return ints(numbered(labels))


def _move_nodes(gains: Floats, order: Ints, labels: Ints, totals: Floats) -> None:
    """Put each node in the community that gains most, which may be an empty one, until none moves."""
    size, turn, unmoved = len(labels), 0, 0
    while unmoved < size:
        node = order[turn % size]
        row, current = node * size, labels[node]
        for other in range(size):
            totals[labels[other]] += gains[row + other]
        best, most = current, totals[current] - gains[row + node] + _BONUS_FOR_STAYING
        for label in range(size):
            if totals[label] > most and label != current:
                best, most = label, totals[label]
            totals[label] = 0.0
        labels[node] = best
        turn, unmoved = turn + 1, unmoved + 1 if best == current else 0


def _aggregate(gains: Floats, labels: Ints, between: Floats, count: int) -> None:
    """Add up the entries between each two communities."""
    size = len(labels)
    for one in range(size):
        row, into = one * size, labels[one] * count
        for other in range(size):
            between[into + labels[other]] += gains[row + other]


def _count_pairs(labels: Ints, votes: Floats) -> None:
    size = len(labels)
    for one in range(size):
        for other in range(size):
            if labels[one] == labels[other]:
                votes[one * size + other] += 1
