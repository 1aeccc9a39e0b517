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
from archline.structure.clustering.mq.tournament import FINAL, Tournament, mark_stale, pop_stale, set_gain
from archline.structure.kernels import Ints

# Annealing temperatures. A cluster adds at most 1 to MQ in any graph, so they need no scaling.
HOT = 0.03
COLD = 0.0003


def hill_climb(
    network: MqNetwork, partition: Partition, labels: Ints, sweeps: int, tournament: Tournament
) -> float:
    """Steepest ascent: make the one best move of all, until none gains or the sweeps' work is spent."""
    load_labels(network, partition, labels)
    end = partition.counters[WORK] + float(sweeps) * sweep_work(network)
    while partition.counters[WORK] < end:
        while tournament.height[0]:
            node = pop_stale(tournament)
            set_gain(tournament, node, best_move(network, partition, node, 0.0)[1])
        mover = tournament.winners[FINAL]
        if tournament.gains[mover] == 0:
            break
        current, target = partition.cluster[mover], best_move(network, partition, mover, 0.0)[0]
        move(network, partition, mover, target)
        _invalidate_gains(network, partition, current, tournament)
        _invalidate_gains(network, partition, target, tournament)
    save_labels(partition, labels)
    return quality(partition)


def _invalidate_gains(network: MqNetwork, partition: Partition, cluster: int, tournament: Tournament) -> None:
    """A change to a cluster alters the gains of its members and their neighbours, and no others."""
    member = partition.first[cluster]
    while member != NONE:
        mark_stale(tournament, member)
        for edge in range(network.starts[member], network.starts[member + 1]):
            mark_stale(tournament, network.neighbours[edge])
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
