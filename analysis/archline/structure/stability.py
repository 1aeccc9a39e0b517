"""The study of Mitchell and Mancoridis (2001): cluster many times, and compare every pair of results."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import combinations
from math import comb
from statistics import fmean, pstdev

from msgspec import Struct

from archline.graph.indexed import Graph
from archline.structure.similarity import Decomposition, decompose, measure, restricted

Clusterer = Callable[[Graph, int], Sequence[str]]  # From a graph and a seed, a cluster for each node.

MEASURES = ("precision_recall", "mojo_quality", "edgesim", "mecl_min")
BINS = 11  # Tens of percent, and 100 alone.


class Distribution(Struct, frozen=True):
    """How one measure is distributed over the pairs of runs."""

    mean: float
    deviation: float
    least: float
    most: float
    histogram: tuple[int, ...]


class Condition(Struct, frozen=True):
    """The results with or without special files, and with or without allowing for isomorphic ones."""

    special_removed: bool
    isomorphic: bool
    measures: Mapping[str, Distribution]
    drift: Mapping[str, float]  # The percentage of pairs of runs in which a file moves, highest first.


class Study(Struct, frozen=True):
    runs: int
    pairs: int
    files: int
    special: tuple[str, ...]
    conditions: tuple[Condition, ...]


def study(
    graph: Graph,
    special: Collection[str],
    cluster: Clusterer,
    seeds: Sequence[int],
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Study:
    """The four conditions of the paper's Table 1, in its order. It takes at least two seeds."""
    pairs = comb(len(seeds), 2)
    done = 0

    def advance(steps: int) -> None:
        nonlocal done
        done += steps
        # Half of the progress bar is for the runs, and half for the comparisons.
        progress(done, 8 * len(seeds) * pairs)

    conditions = []
    for removed, studied in enumerate((graph, restricted(graph, {*graph.nodes}.difference(special)))):
        runs = []
        for seed in seeds:
            runs.append(cluster(studied, seed))
            advance(2 * pairs)
        for isomorphic in (False, True):
            decompositions = [decompose(studied, labels, isomorphic) for labels in runs]
            measures, drift = _compared(studied, decompositions, lambda: advance(len(seeds)))
            conditions.append(Condition(bool(removed), isomorphic, measures, drift))
    return Study(len(seeds), pairs, len(graph.nodes), tuple(sorted(special)), tuple(conditions))


def _compared(
    graph: Graph, runs: Sequence[Decomposition], tick: Callable[[], None]
) -> tuple[dict[str, Distribution], dict[str, float]]:
    scores = []
    moves: Counter[str] = Counter()
    for a, b in combinations(runs, 2):
        found, script = measure(a, b, graph.weights)
        # Which run of a pair comes first is chance, so each measure is one that has no direction.
        scores.append(
            ((found.precision + found.recall) / 2, found.mojo_quality, found.edgesim, found.mecl_min)
        )
        moves.update(graph.nodes[node] for node in script.moved)
        tick()
    spreads = dict(zip(MEASURES, map(_spread, zip(*scores, strict=True)), strict=True))
    ranked = sorted(moves, key=lambda path: (-moves[path], path))
    return spreads, {path: 100 * moves[path] / len(scores) for path in ranked}


def _spread(values: Sequence[float]) -> Distribution:
    counts = Counter(int(round(value, 9) // 10) for value in values)
    histogram = tuple(counts[tens] for tens in range(BINS))
    return Distribution(fmean(values), pstdev(values), min(values), max(values), histogram)
