"""A partition with running sums, and the one evaluation of a move that every search method shares.

All but `singletons` is kernel code: see `archline.structure.kernels` for what it may use.
"""

from array import array
from math import log
from typing import NamedTuple

from archline.structure.clustering.mq.network import Network
from archline.structure.kernels import Floats, Ints, floats, ints

NONE = -1
NEGLIGIBLE = 1e-10  # A gain that may be rounding alone.
VISIT = 4  # The work of looking at a node, apart from its edges, in edges.

# Places in `Partition.counters`.
RANDOM, EMPTIES, WORK = range(3)


class Partition(NamedTuple):
    """There is one more cluster than there are nodes, so one is always empty."""

    cluster: Ints
    inner: Floats
    volume: Floats
    # Each cluster's members, as a doubly linked list.
    first: Ints
    after: Ints
    before: Ints
    # A stack of the empty clusters, and where each stands in it.
    empties: Ints
    slot: Ints
    # Scratch space: the clusters next to one node, and the weight that ties it to each.
    near: Ints
    tie: Floats
    counters: Ints


def singletons(network: Network, seed: int) -> Partition:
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
        tie=floats(size + 1),
        counters=array("q", [seed, 1, 0]),
    )


def sweep_work(network: Network) -> int:
    return len(network.neighbours) + VISIT * len(network.loops)


def work_at(network: Network, nodes: Ints) -> int:
    """The work of a sweep over some of the nodes."""
    work = 0
    for place in range(len(nodes)):
        work += network.starts[nodes[place] + 1] - network.starts[nodes[place]] + VISIT
    return work


def chance(partition: Partition) -> float:
    """A number strictly between 0 and 1, from a congruential generator that fits in 64 bits."""
    state = (partition.counters[RANDOM] * 1664525 + 1013904223) & 0xFFFFFFFF
    partition.counters[RANDOM] = state
    return (state + 0.5) * 2.0**-32


def worth(inner: float, volume: float) -> float:
    """One cluster's share of MQ. An empty one has no inner weight, and other volumes are at least 1."""
    return 2 * inner / (volume if volume > 1.0 else 1.0)


def quality(partition: Partition) -> float:
    total = 0.0
    for cluster in range(len(partition.inner)):
        total += worth(partition.inner[cluster], partition.volume[cluster])
    return total


def empty_cluster(partition: Partition) -> int:
    return partition.empties[partition.counters[EMPTIES] - 1]


def best_move(network: Network, partition: Partition, node: int, temperature: float) -> tuple[int, float]:
    """The cluster that suits the node, and what MQ gains by it, in time proportional to its degree.

    When it is warm, a cluster is drawn with odds `exp(gain / temperature)`, by adding Gumbel noise to gains.
    A cluster that holds no neighbour is never better than an empty one, so it is not tried.
    """
    cluster, inner, volume = partition.cluster, partition.inner, partition.volume
    near, tie = partition.near, partition.tie
    count = 0
    for edge in range(network.starts[node], network.starts[node + 1]):
        other = cluster[network.neighbours[edge]]
        near[count] = other
        count += tie[other] == 0  # Not an `if`: the processor would guess it wrong half the time.
        tie[other] += network.weights[edge]
    partition.counters[WORK] += network.starts[node + 1] - network.starts[node] + VISIT

    home, loop, ends = cluster[node], network.loops[node], network.volumes[node]
    loss = worth(inner[home], volume[home]) - worth(inner[home] - tie[home] - loop, volume[home] - ends)
    if volume[home] > ends:
        near[count] = empty_cluster(partition)
        count += 1
    best = home
    highest = -temperature * log(-log(chance(partition))) if temperature > 0 else 0.0
    for place in range(count):
        other = near[place]
        joined = worth(inner[other] + tie[other] + loop, volume[other] + ends)
        gain = joined - worth(inner[other], volume[other]) - loss
        tie[other] = 0.0
        # Noise seldom makes up for more than six times the temperature, and logarithms are dear.
        if gain > highest - 6 * temperature and other != home:
            if temperature > 0:
                gain -= temperature * log(-log(chance(partition)))
            if gain > highest + NEGLIGIBLE:
                best, highest = other, gain
    return best, highest


def move(network: Network, partition: Partition, node: int, target: int) -> float:
    """Put the node in another cluster, and return the change in MQ."""
    cluster, inner, volume = partition.cluster, partition.inner, partition.volume
    home = cluster[node]
    lost = gained = network.loops[node]
    for edge in range(network.starts[node], network.starts[node + 1]):
        other = cluster[network.neighbours[edge]]
        lost += network.weights[edge] * (other == home)
        gained += network.weights[edge] * (other == target)
    partition.counters[WORK] += (network.starts[node + 1] - network.starts[node]) // 2 + VISIT
    earlier = worth(inner[home], volume[home]) + worth(inner[target], volume[target])
    inner[home] -= lost
    inner[target] += gained
    volume[home] -= network.volumes[node]
    volume[target] += network.volumes[node]
    _relink(partition, node, target)
    return worth(inner[home], volume[home]) + worth(inner[target], volume[target]) - earlier


def _relink(partition: Partition, node: int, target: int) -> None:
    first, after, before = partition.first, partition.after, partition.before
    home = partition.cluster[node]
    partition.cluster[node] = target
    if before[node] == NONE:
        first[home] = after[node]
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

    if first[home] == NONE:
        partition.slot[home] = partition.counters[EMPTIES]
        partition.empties[partition.slot[home]] = home
        partition.counters[EMPTIES] += 1


def adopt(network: Network, partition: Partition, labels: Ints) -> None:
    for node in range(len(labels)):
        if partition.cluster[node] != labels[node]:
            move(network, partition, node, labels[node])


def record(partition: Partition, labels: Ints) -> None:
    for node in range(len(labels)):
        labels[node] = partition.cluster[node]
