"""The default search kernel, an iterated local search. It perturbs one cluster, lets the nodes nearby
move to where they gain, and then keeps or undoes it all.

Good MQ clusters hold a few nodes each, and a new one only pays once several have moved together.
Moves of single nodes seldom get there.
"""

from math import log
from typing import NamedTuple

from archline.structure.clustering.mq.hill_climb import HOT, cool, descend
from archline.structure.clustering.mq.network import MqNetwork
from archline.structure.clustering.mq.partition import (
    NEGLIGIBLE,
    NONE,
    VISIT,
    WORK,
    Partition,
    best_move,
    empty_cluster,
    load_labels,
    move,
    quality,
    random_fraction,
    save_labels,
    work_at,
)
from archline.structure.kernels import Ints, ints

# The shares of perturbations that split a cluster or merge two. The rest scatter a cluster's members.
SPLITS = 0.45
MERGES = 0.15
MOST_PERTURBED = 12  # Nodes that one perturbation moves.
# A node is looked at again when a neighbour with this share of its weight moves. That spares the hubs.
NOTICEABLE = 0.05

# A full search starts by annealing, for this share of its sweeps and down to this temperature.
ANNEALED_SHARE = 0.1
ANNEALED_TO = 0.002
# The temperatures at which perturbations are accepted, as shares of MQ per node.
FIRST_TOLERANCE = 0.1
LAST_TOLERANCE = 0.002
MOST_STAGES = 20

# Positions in `Trial.lengths`.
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
    network: MqNetwork,
    partition: Partition,
    labels: Ints,
    sweeps: int,
    trial: Trial,
    focus: Ints,
    local: bool,
) -> float:
    """Perturb around the nodes in `focus`, for as much work as that many sweeps over them.

    A local search accepts only gains. Gives the best MQ, whose partition is left in `labels`.
    """
    load_labels(network, partition, labels)
    if local:
        for position in range(len(focus)):
            _enqueue(trial, focus[position])
        _settle(network, partition, trial)
        _keep_or_undo(network, partition, trial, True)
    else:
        cool(network, partition, HOT, ANNEALED_TO, 1 + int(sweeps * ANNEALED_SHARE))

    scale = 0.0 if local else quality(partition) / len(labels)
    stages = min(MOST_STAGES, 1 + sweeps // 10)
    stage_work = work_at(network, focus) * (1 - ANNEALED_SHARE) * sweeps / stages
    best = -1.0
    for stage in range(stages):
        temperature = (
            scale * LAST_TOLERANCE * (FIRST_TOLERANCE / LAST_TOLERANCE) ** (1 - (stage + 1) / stages)
        )
        end = partition.counters[WORK] + stage_work
        while partition.counters[WORK] < end:
            gain = _perturb(network, partition, trial, focus[int(random_fraction(partition) * len(focus))])
            gain += _settle(network, partition, trial)
            _keep_or_undo(
                network, partition, trial, gain > temperature * log(random_fraction(partition)) + NEGLIGIBLE
            )
        if not local:
            descend(network, partition, 2 if stage < stages - 1 else sweeps)
        if quality(partition) > best + NEGLIGIBLE:
            best = quality(partition)
            save_labels(partition, labels)
    return best


def _perturb(network: MqNetwork, partition: Partition, trial: Trial, node: int) -> float:
    partition.counters[WORK] += VISIT
    kind = random_fraction(partition)
    partner = _close_neighbour(network, partition, node)
    current, theirs = partition.cluster[node], partition.cluster[partner]
    gain = 0.0
    if partner == node:
        return gain
    if kind < SPLITS:
        # The two leave to found a cluster, which others may then join.
        gain += _try_move(network, partition, trial, node, empty_cluster(partition))
        return gain + _try_move(network, partition, trial, partner, partition.cluster[node])
    for _ in range(MOST_PERTURBED):
        member = partition.first[current]
        if member == NONE:
            break
        if kind >= SPLITS + MERGES:
            # Members scatter, each to a neighbour of its own.
            theirs = partition.cluster[_close_neighbour(network, partition, member)]
            if theirs == current and partition.after[member] != NONE:
                theirs = empty_cluster(partition)
        if theirs == current:
            break
        _enqueue(trial, member)
        gain += _try_move(network, partition, trial, member, theirs)
    return gain


def _close_neighbour(network: MqNetwork, partition: Partition, node: int) -> int:
    """Of two neighbours at random, the one to which the node matters more. With none, the node itself."""
    start = network.starts[node]
    degree = network.starts[node + 1] - start
    if degree == 0:
        return node
    one, other = (
        start + int(random_fraction(partition) * degree),
        start + int(random_fraction(partition) * degree),
    )
    first, second = network.neighbours[one], network.neighbours[other]
    closer = network.weights[one] * network.volumes[second] >= network.weights[other] * network.volumes[first]
    return first if closer else second


def _enqueue(trial: Trial, node: int) -> None:
    if not trial.is_waiting[node]:
        trial.is_waiting[node] = 1
        trial.waiting[trial.lengths[WAITING]] = node
        trial.lengths[WAITING] += 1


def _try_move(network: MqNetwork, partition: Partition, trial: Trial, node: int, target: int) -> float:
    current = partition.cluster[node]
    if trial.origin[node] == NONE:
        trial.origin[node] = current
        trial.moved[trial.lengths[MOVED]] = node
        trial.lengths[MOVED] += 1
    for edge in range(network.starts[node], network.starts[node + 1]):
        other = network.neighbours[edge]
        theirs = partition.cluster[other]
        if theirs == current or (
            theirs != target and network.weights[edge] >= NOTICEABLE * network.volumes[other]
        ):
            _enqueue(trial, other)
    return move(network, partition, node, target)


def _settle(network: MqNetwork, partition: Partition, trial: Trial) -> float:
    gain = 0.0
    while trial.lengths[WAITING]:
        position = int(random_fraction(partition) * trial.lengths[WAITING])
        node = trial.waiting[position]
        trial.lengths[WAITING] -= 1
        trial.waiting[position] = trial.waiting[trial.lengths[WAITING]]
        trial.is_waiting[node] = 0
        target, _ = best_move(network, partition, node, 0.0)
        if target != partition.cluster[node]:
            gain += _try_move(network, partition, trial, node, target)
    return gain


def _keep_or_undo(network: MqNetwork, partition: Partition, trial: Trial, keep: bool) -> None:
    for position in range(trial.lengths[MOVED]):
        node = trial.moved[position]
        if not keep and partition.cluster[node] != trial.origin[node]:
            move(network, partition, node, trial.origin[node])
        trial.origin[node] = NONE
    trial.lengths[MOVED] = 0
