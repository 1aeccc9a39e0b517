"""The default search kernel. It upsets one spot, lets the nodes nearby settle, and keeps or undoes it all.

Good MQ clusters hold a few nodes each, and a new one only pays once several have moved together.
Single moves seldom cross that valley.
"""

from math import log
from typing import NamedTuple

from archline.structure.clustering.mq.hill_climb import HOT, cool, descend
from archline.structure.clustering.mq.network import Network
from archline.structure.clustering.mq.partition import (
    NEGLIGIBLE,
    NONE,
    VISIT,
    WORK,
    Partition,
    adopt,
    best_move,
    chance,
    empty_cluster,
    move,
    quality,
    record,
    work_at,
)
from archline.structure.kernels import Ints, ints

# The odds of each upset. The rest are rebuilds.
SPLITS = 0.45
MERGES = 0.15
MOST_UPSET = 12
# A node is looked at again when a neighbour with this share of its weight moves. That spares the hubs.
NOTICEABLE = 0.05

ANNEALED_SHARE = 0.1
ANNEALED_TO = 0.002
# The temperatures at which upsets are judged, as shares of MQ per node.
FIRST_TOLERANCE = 0.1
LAST_TOLERANCE = 0.002
MOST_STAGES = 20

# Places in `Trial.lengths`.
WAITING, MOVED = range(2)


class Trial(NamedTuple):
    """The nodes that have yet to settle, and the moves to undo."""

    waiting: Ints
    is_waiting: Ints
    moved: Ints
    origin: Ints
    lengths: Ints


def blank_trial(size: int) -> Trial:
    return Trial(ints(size), ints(size), ints(size), ints([NONE]) * size, ints(2))


def rebuild(
    network: Network, partition: Partition, labels: Ints, sweeps: int, trial: Trial, spots: Ints, local: bool
) -> float:
    """Upset the spots for as much work as that many sweeps over them. A local search takes only gains."""
    adopt(network, partition, labels)
    if local:
        for place in range(len(spots)):
            _wake(trial, spots[place])
        _settle(network, partition, trial)
        _conclude(network, partition, trial, True)
    else:
        cool(network, partition, HOT, ANNEALED_TO, 1 + int(sweeps * ANNEALED_SHARE))

    scale = 0.0 if local else quality(partition) / len(labels)
    stages = min(MOST_STAGES, 1 + sweeps // 10)
    stage_work = work_at(network, spots) * (1 - ANNEALED_SHARE) * sweeps / stages
    best = -1.0
    for stage in range(stages):
        temperature = (
            scale * LAST_TOLERANCE * (FIRST_TOLERANCE / LAST_TOLERANCE) ** (1 - (stage + 1) / stages)
        )
        end = partition.counters[WORK] + stage_work
        while partition.counters[WORK] < end:
            gain = _upset(network, partition, trial, spots[int(chance(partition) * len(spots))])
            gain += _settle(network, partition, trial)
            _conclude(network, partition, trial, gain > temperature * log(chance(partition)) + NEGLIGIBLE)
        if not local:
            descend(network, partition, 2 if stage < stages - 1 else sweeps)
        if quality(partition) > best + NEGLIGIBLE:
            best = quality(partition)
            record(partition, labels)
    return best


def _upset(network: Network, partition: Partition, trial: Trial, node: int) -> float:
    partition.counters[WORK] += VISIT
    kind = chance(partition)
    partner = _close_neighbour(network, partition, node)
    home, theirs = partition.cluster[node], partition.cluster[partner]
    gain = 0.0
    if partner == node:
        return gain
    if kind < SPLITS:
        # The two leave to found a cluster, which others may then join.
        gain += _try_move(network, partition, trial, node, empty_cluster(partition))
        return gain + _try_move(network, partition, trial, partner, partition.cluster[node])
    for _ in range(MOST_UPSET):
        member = partition.first[home]
        if member == NONE:
            break
        if kind >= SPLITS + MERGES:
            # Members scatter, each to a neighbour of its own.
            theirs = partition.cluster[_close_neighbour(network, partition, member)]
            if theirs == home and partition.after[member] != NONE:
                theirs = empty_cluster(partition)
        if theirs == home:
            break
        _wake(trial, member)
        gain += _try_move(network, partition, trial, member, theirs)
    return gain


def _close_neighbour(network: Network, partition: Partition, node: int) -> int:
    """Of two neighbours at random, the one to which the node matters more. With none, the node itself."""
    start = network.starts[node]
    degree = network.starts[node + 1] - start
    if degree == 0:
        return node
    one, other = start + int(chance(partition) * degree), start + int(chance(partition) * degree)
    first, second = network.neighbours[one], network.neighbours[other]
    closer = network.weights[one] * network.volumes[second] >= network.weights[other] * network.volumes[first]
    return first if closer else second


def _wake(trial: Trial, node: int) -> None:
    if not trial.is_waiting[node]:
        trial.is_waiting[node] = 1
        trial.waiting[trial.lengths[WAITING]] = node
        trial.lengths[WAITING] += 1


def _try_move(network: Network, partition: Partition, trial: Trial, node: int, target: int) -> float:
    home = partition.cluster[node]
    if trial.origin[node] == NONE:
        trial.origin[node] = home
        trial.moved[trial.lengths[MOVED]] = node
        trial.lengths[MOVED] += 1
    for edge in range(network.starts[node], network.starts[node + 1]):
        other = network.neighbours[edge]
        theirs = partition.cluster[other]
        if theirs == home or (
            theirs != target and network.weights[edge] >= NOTICEABLE * network.volumes[other]
        ):
            _wake(trial, other)
    return move(network, partition, node, target)


def _settle(network: Network, partition: Partition, trial: Trial) -> float:
    gain = 0.0
    while trial.lengths[WAITING]:
        place = int(chance(partition) * trial.lengths[WAITING])
        node = trial.waiting[place]
        trial.lengths[WAITING] -= 1
        trial.waiting[place] = trial.waiting[trial.lengths[WAITING]]
        trial.is_waiting[node] = 0
        target, _ = best_move(network, partition, node, 0.0)
        if target != partition.cluster[node]:
            gain += _try_move(network, partition, trial, node, target)
    return gain


def _conclude(network: Network, partition: Partition, trial: Trial, keep: bool) -> None:
    for place in range(trial.lengths[MOVED]):
        node = trial.moved[place]
        if not keep and partition.cluster[node] != trial.origin[node]:
            move(network, partition, node, trial.origin[node])
        trial.origin[node] = NONE
    trial.lengths[MOVED] = 0
