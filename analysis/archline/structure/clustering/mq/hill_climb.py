"""Kernels that move one node at a time. Each takes a partition in `labels`, and leaves its result there."""

from archline.structure.clustering.mq.network import MqNetwork
from archline.structure.clustering.mq.partition import (
    NONE,
    WORK,
    Partition,
    best_move,
    load_labels,
    move,
    quality,
    save_labels,
    sweep_work,
)
from archline.structure.kernels import Floats, Ints

# Annealing temperatures. A cluster adds at most 1 to MQ in any graph, so they need no scaling.
HOT = 0.03
COLD = 0.0003

UNKNOWN = -1.0  # A gain that must be worked out again.


def hill_climb(network: MqNetwork, partition: Partition, labels: Ints, sweeps: int, gains: Floats) -> float:
    """Steepest ascent: make the one best move of all, until none gains or the sweeps' work is spent."""
    load_labels(network, partition, labels)
    for node in range(len(labels)):
        gains[node] = UNKNOWN
    end = partition.counters[WORK] + float(sweeps) * sweep_work(network)
    while partition.counters[WORK] < end:
        mover = 0
        for node in range(len(labels)):
            if gains[node] == UNKNOWN:
                gains[node] = best_move(network, partition, node, 0.0)[1]
            if gains[node] > gains[mover]:
                mover = node
        partition.counters[WORK] += len(labels) // 8  # Comparing gains is far cheaper than finding them.
        if gains[mover] == 0:
            break
        current, target = partition.cluster[mover], best_move(network, partition, mover, 0.0)[0]
        move(network, partition, mover, target)
        _invalidate_gains(network, partition, current, gains)
        _invalidate_gains(network, partition, target, gains)
    save_labels(partition, labels)
    return quality(partition)


def _invalidate_gains(network: MqNetwork, partition: Partition, cluster: int, gains: Floats) -> None:
    """A change to a cluster alters the gains of its members and their neighbours, and no others."""
    member = partition.first[cluster]
    while member != NONE:
        gains[member] = UNKNOWN
        for edge in range(network.starts[member], network.starts[member + 1]):
            gains[network.neighbours[edge]] = UNKNOWN
        member = partition.after[member]


def anneal(network: MqNetwork, partition: Partition, labels: Ints, sweeps: int) -> float:
    load_labels(network, partition, labels)
    cool(network, partition, HOT, COLD, sweeps)
    descend(network, partition, sweeps)
    save_labels(partition, labels)
    return quality(partition)


def cool(network: MqNetwork, partition: Partition, hot: float, cold: float, sweeps: int) -> None:
    for done in range(sweeps):
        sweep(network, partition, hot * (cold / hot) ** ((done + 0.5) / sweeps))


def descend(network: MqNetwork, partition: Partition, most_sweeps: int) -> None:
    for _ in range(most_sweeps):
        if not sweep(network, partition, 0.0):
            break


def sweep(network: MqNetwork, partition: Partition, temperature: float) -> bool:
    """Offer each node a move, and say whether any took it."""
    moved = False
    for node in range(len(partition.cluster)):
        target, _ = best_move(network, partition, node, temperature)
        if target != partition.cluster[node]:
            move(network, partition, node, target)
            moved = True
    return moved
