"""A partition with running sums, and the one evaluation of a move that every search method shares.

All but `singletons` is kernel code: see `archline.structure.kernels` for what it may use.
"""

from array import array
from math import log
from typing import NamedTuple

from archline.structure.clustering.mq.network import MqNetwork
from archline.structure.kernels import Floats, Ints, floats, ints

NONE = -1
NEGLIGIBLE = 1e-10  # A gain that may be rounding alone.
VISIT = 4  # Work is counted in edges read. Looking at a node costs this much, besides its edges.

# Positions in `Partition.counters`: the random state, the number of empty clusters, and the work done.
RANDOM, EMPTIES, WORK = range(3)


class Partition(NamedTuple):
    """There is one more cluster than there are nodes, so one is always empty."""

    cluster: Ints  # For each node.
    inner: Floats  # For each cluster, the weight of the edges inside it.
    volume: Floats  # For each cluster, the sum of its members' volumes.
    # Each cluster's members, as a doubly linked list.
    first: Ints
    after: Ints
    before: Ints
    # A stack of the empty clusters, and where each stands in it.
    empties: Ints
    slot: Ints
    # Scratch space: the clusters next to one node, and the weight of its edges to each.
    near: Ints
    weight_to: Floats
    counters: Ints


def singletons(network: MqNetwork, seed: int) -> Partition:
    size = len(network.loops)
    return Partition(
        cluster=ints(range(size)),
        inner=floats(network.loops) + floats(1),
        volume=floats(network.volumes) + floats(1),
        first=ints(range(size)) + ints([NONE]),
        after=ints([NONE]) * size,
        before=ints([NONE]) * size,
        empties=ints([size]) + ints(size),
        slot=ints(size + 1),
        near=ints(size + 2),
        weight_to=floats(size + 1),
        counters=array("q", [seed, 1, 0]),
    )


def sweep_work(network: MqNetwork) -> int:
    return len(network.neighbours) + VISIT * len(network.loops)


def work_at(network: MqNetwork, nodes: Ints) -> int:
    """The work of a sweep over some of the nodes."""
    work = 0
    for position in range(len(nodes)):
        work += network.starts[nodes[position] + 1] - network.starts[nodes[position]] + VISIT
    return work


def random_fraction(partition: Partition) -> float:
    """A number strictly between 0 and 1, from a congruential generator that fits in 64 bits."""
    state = (partition.counters[RANDOM] * 1664525 + 1013904223) & 0xFFFFFFFF
    partition.counters[RANDOM] = state
    return (state + 0.5) * 2.0**-32


def cluster_factor(inner: float, volume: float) -> float:
    """One cluster's share of MQ. An empty one has no inner weight, and other volumes are at least 1."""
    return 2 * inner / (volume if volume > 1.0 else 1.0)


def quality(partition: Partition) -> float:
    total = 0.0
    for cluster in range(len(partition.inner)):
        total += cluster_factor(partition.inner[cluster], partition.volume[cluster])
    return total


def empty_cluster(partition: Partition) -> int:
    return partition.empties[partition.counters[EMPTIES] - 1]


def best_move(network: MqNetwork, partition: Partition, node: int, temperature: float) -> tuple[int, float]:
    """The cluster that suits the node, and what MQ gains by it, in time proportional to its degree.

    Above temperature 0, a cluster is drawn with odds `exp(gain / temperature)`, by adding Gumbel noise.
    A cluster that holds no neighbour is never better than an empty one, so it is not tried.
    """
    cluster, inner, volume = partition.cluster, partition.inner, partition.volume
    near, weight_to = partition.near, partition.weight_to
    count = 0
    for edge in range(network.starts[node], network.starts[node + 1]):
        other = cluster[network.neighbours[edge]]
        near[count] = other
        count += weight_to[other] == 0  # Not an `if`: the processor would guess it wrong half the time.
        weight_to[other] += network.weights[edge]
    partition.counters[WORK] += network.starts[node + 1] - network.starts[node] + VISIT

    current, loop, node_volume = cluster[node], network.loops[node], network.volumes[node]
    loss = cluster_factor(inner[current], volume[current]) - cluster_factor(
        inner[current] - weight_to[current] - loop, volume[current] - node_volume
    )
    if volume[current] > node_volume:
        near[count] = empty_cluster(partition)
        count += 1
    best = current
    highest = -temperature * log(-log(random_fraction(partition))) if temperature > 0 else 0.0
    for position in range(count):
        other = near[position]
        joined = cluster_factor(inner[other] + weight_to[other] + loop, volume[other] + node_volume)
        gain = joined - cluster_factor(inner[other], volume[other]) - loss
        weight_to[other] = 0.0
        # Noise seldom makes up for more than six times the temperature, and logarithms are slow.
        if gain > highest - 6 * temperature and other != current:
            if temperature > 0:
                gain -= temperature * log(-log(random_fraction(partition)))
            if gain > highest + NEGLIGIBLE:
                best, highest = other, gain
    return best, highest


def move(network: MqNetwork, partition: Partition, node: int, target: int) -> float:
    """Put the node in another cluster, and return the change in MQ."""
    cluster, inner, volume = partition.cluster, partition.inner, partition.volume
    current = cluster[node]
    lost = gained = network.loops[node]
    for edge in range(network.starts[node], network.starts[node + 1]):
        other = cluster[network.neighbours[edge]]
        lost += network.weights[edge] * (other == current)
        gained += network.weights[edge] * (other == target)
    partition.counters[WORK] += (network.starts[node + 1] - network.starts[node]) // 2 + VISIT
    earlier = cluster_factor(inner[current], volume[current]) + cluster_factor(inner[target], volume[target])
    inner[current] -= lost
    inner[target] += gained
    volume[current] -= network.volumes[node]
    volume[target] += network.volumes[node]
    _relink(partition, node, target)
    return (
        cluster_factor(inner[current], volume[current])
        + cluster_factor(inner[target], volume[target])
        - earlier
    )


def _relink(partition: Partition, node: int, target: int) -> None:
    first, after, before = partition.first, partition.after, partition.before
    current = partition.cluster[node]
    partition.cluster[node] = target
    if before[node] == NONE:
        first[current] = after[node]
    else:
        after[before[node]] = after[node]
    if after[node] != NONE:
        before[after[node]] = before[node]

    if first[target] == NONE:
        top = empty_cluster(partition)
        partition.empties[partition.slot[target]] = top
        partition.slot[top] = partition.slot[target]
        partition.counters[EMPTIES] -= 1
    else:
        before[first[target]] = node
    after[node], before[node] = first[target], NONE
    first[target] = node

    if first[current] == NONE:
        partition.slot[current] = partition.counters[EMPTIES]
        partition.empties[partition.slot[current]] = current
        partition.counters[EMPTIES] += 1


def load_labels(network: MqNetwork, partition: Partition, labels: Ints) -> None:
    for node in range(len(labels)):
        if partition.cluster[node] != labels[node]:
            move(network, partition, node, labels[node])


def save_labels(partition: Partition, labels: Ints) -> None:
    for node in range(len(labels)):
        labels[node] = partition.cluster[node]
