"""The search for the partition with the highest MQ.

A partition is a list with a cluster for each node. Results are numbered from 0, by first member.
Effort is counted in sweeps, each about one look at every node and edge, so a seed fixes the result.
"""

import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from random import Random

from archline.graph.indexed import Graph
from archline.structure import kernels
from archline.structure.clustering.mq.hill_climb import anneal, hill_climb
from archline.structure.clustering.mq.network import MqNetwork, network, network_of, with_leaves_folded
from archline.structure.clustering.mq.partition import NEGLIGIBLE, WORK, singletons, sweep_work, work_at
from archline.structure.clustering.mq.perturbation import blank_trial, rebuild
from archline.structure.clustering.mq.tournament import blank_tournament
from archline.structure.kernels import Ints, ints

METHODS = ("rebuild", "anneal", "hill-climb")
DEFAULT_SWEEPS = 1000
LOCAL_SWEEPS = 30

_UNLIMITED = 1 << 40
_CLIMB_SWEEPS = 100  # About what a whole climb takes.
_PROBE_SWEEPS = 4
_PATIENCE = 100  # Rounds without a gain, after which the rest of a time budget is given back.


def maximise_mq(
    whole: MqNetwork,
    *,
    method: str = "rebuild",
    seed: int = 0,
    sweeps: int | None = None,
    seconds: float | None = None,
    clock: Callable[[], float] = time.perf_counter,
) -> list[int]:
    """One run of so many sweeps, or the best of as many as fit in the time. A climb runs to its end."""
    if not whole.neighbours:
        return list(range(len(whole.loops)))
    if seconds is not None:
        warm(method)
    started = clock()
    searched, owners = with_leaves_folded(whole) if method == "rebuild" else (whole, range(len(whole.loops)))
    random = Random(seed)
    if seconds is not None:
        labels = _best_in_time(searched, method, random, lambda: started + seconds - clock())
    else:
        usual = _UNLIMITED if method == "hill-climb" else DEFAULT_SWEEPS
        _, labels, _ = _round(searched, method, random, sweeps or usual)
    # A node without edges adds nothing anywhere, so it is not left where chance put it.
    return numbered(labels[owner] if searched.volumes[owner] else ~owner for owner in owners)


def mq_clusters(
    graph: Graph,
    method: str = "rebuild",
    seed: int = 0,
    sweeps: int | None = None,
    seconds: float | None = None,
) -> list[str]:
    """For each node, its cluster, named after the member with the most weight inside it."""
    labels = maximise_mq(network_of(graph), method=method, seed=seed, sweeps=sweeps, seconds=seconds)
    inside = [0.0] * len(labels)
    for source, target, weight in zip(graph.sources, graph.targets, graph.weights, strict=True):
        if labels[source] == labels[target]:
            inside[source] += weight
            inside[target] += weight
    names: dict[int, str] = {}
    for node in sorted(range(len(labels)), key=inside.__getitem__, reverse=True):
        names.setdefault(labels[node], graph.nodes[node])
    return [names[label] for label in labels]


def improve_mq(
    whole: MqNetwork,
    start: Sequence[Hashable | None],
    around: Iterable[int],
    *,
    seed: int = 0,
    sweeps: int = LOCAL_SWEEPS,
) -> list[int]:
    """Change `start` only where that gains, spreading from the nodes given. None starts a node alone."""
    labels = ints(numbered(object() if label is None else label for label in start))
    focus = ints(sorted(set(around)))
    if focus:
        partition = singletons(whole, Random(seed).getrandbits(32))
        arguments = whole, partition, labels, sweeps, blank_trial(len(labels)), focus, True
        kernels.run(rebuild, *arguments, steps=sweep_work(whole) + work_at(whole, focus) * sweeps)
    return numbered(labels)


def warm(method: str = "rebuild") -> None:
    """Load a method's compiled kernel ahead of need."""
    with kernels.compiling():
        _round(network(2, [0], [1], [1.0]), method, Random(0), 1)


def numbered(labels: Iterable[Hashable]) -> list[int]:
    """The same partition, with its clusters numbered from 0 in order of appearance."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(label, len(numbers)) for label in labels]


def _round(searched: MqNetwork, method: str, random: Random, sweeps: int) -> tuple[float, Ints, float]:
    """One run from the start: its MQ, its partition, and the sweeps that it took."""
    size = len(searched.loops)
    partition = singletons(searched, random.getrandbits(32))
    labels = ints(range(size))
    steps = sweep_work(searched) * sweeps
    if method == "rebuild":
        extras = blank_trial(size), ints(range(size)), False
        score = kernels.run(rebuild, searched, partition, labels, sweeps, *extras, steps=steps)
    elif method == "anneal":
        score = kernels.run(anneal, searched, partition, labels, sweeps, steps=steps)
    else:
        labels = ints(random.choices(range(size), k=size))
        steps = min(steps, sweep_work(searched) * _CLIMB_SWEEPS)
        score = kernels.run(
            hill_climb, searched, partition, labels, sweeps, blank_tournament(size), steps=steps
        )
    return score, labels, partition.counters[WORK] / sweep_work(searched)


def _best_in_time(searched: MqNetwork, method: str, random: Random, time_left: Callable[[], float]) -> Ints:
    """A short round measures the pace. A small graph gains more from fresh starts than long rounds."""
    longest = _UNLIMITED if method == "hill-climb" else max(DEFAULT_SWEEPS // 2, len(searched.loops) * 8)
    best, fruitless = -1.0, 0
    best_labels: Ints = ints(0)
    sweeps = _PROBE_SWEEPS
    while sweeps >= _PROBE_SWEEPS and fruitless < _PATIENCE:
        before = time_left()
        score, labels, taken = _round(searched, method, random, sweeps)
        after = time_left()
        fruitless += 1
        if score > best + NEGLIGIBLE:
            best, best_labels, fruitless = score, labels, 0
        affordable = 0.9 * after * taken / max(before - after, 1e-6)
        sweeps = int(min(longest, affordable))
    return best_labels
