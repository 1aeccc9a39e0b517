"""Kernels that move one node at a time. Each takes a partition in `labels`, and leaves its result there."""

from archline.structure.clustering.moves import Partition, adopt, best_move, move, quality, record
from archline.structure.clustering.network import Network
from archline.structure.kernels import Ints

# A cluster is worth at most 1 in any graph, so these need no scaling.
HOT = 0.03
COLD = 0.0003


def hill_climb(network: Network, partition: Partition, labels: Ints, sweeps: int) -> float:
    """Steepest ascent: each sweep makes the one best move of all, until none gains."""
    adopt(network, partition, labels)
    for _ in range(sweeps):
        mover, destination, steepest = 0, 0, 0.0
        for node in range(len(labels)):
            target, gain = best_move(network, partition, node, 0.0)
            if gain > steepest:
                mover, destination, steepest = node, target, gain
        if steepest == 0:
            break
        move(network, partition, mover, destination)
    record(partition, labels)
    return quality(partition)


def anneal(network: Network, partition: Partition, labels: Ints, sweeps: int) -> float:
    adopt(network, partition, labels)
    cool(network, partition, HOT, COLD, sweeps)
    descend(network, partition, sweeps)
    record(partition, labels)
    return quality(partition)


def cool(network: Network, partition: Partition, hot: float, cold: float, sweeps: int) -> None:
    for done in range(sweeps):
        sweep(network, partition, hot * (cold / hot) ** ((done + 0.5) / sweeps))


def descend(network: Network, partition: Partition, most_sweeps: int) -> None:
    for _ in range(most_sweeps):
        if not sweep(network, partition, 0.0):
            break


def sweep(network: Network, partition: Partition, temperature: float) -> bool:
    """Offer each node a move, and say whether any took it."""
    moved = False
    for node in range(len(partition.cluster)):
        target, _ = best_move(network, partition, node, temperature)
        if target != partition.cluster[node]:
            move(network, partition, node, target)
            moved = True
    return moved
