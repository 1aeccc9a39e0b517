from itertools import count
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archline.graph.indexed import from_rows
from archline.structure import kernels
from archline.structure.clustering.mq.network import mq, network_of
from archline.structure.clustering.mq.partition import best_move, empty_cluster, move, quality, singletons
from archline.structure.clustering.mq.search import METHODS, improve_mq, maximise_mq, mq_clusters, numbered

needs_numba = pytest.mark.skipif(not kernels.can_compile(), reason="numba has no wheel for this platform")

NODES = "abcdefg"
WEIGHTS = st.sampled_from([1.0, 1.0, 2.0, 7.0, 0.1, 0.0])
graphs = st.lists(
    st.tuples(st.sampled_from(NODES), st.sampled_from(NODES), WEIGHTS, st.just(3)), max_size=14
).map(lambda rows: from_rows(rows, NODES))


@pytest.fixture(autouse=True)
def plain_python():
    with kernels.compiling(False):
        yield


def graph_of(text, lone=""):
    return from_rows(((a, b, 1.0, 3) for a, b in text.split()), lone)


def random_graph(size, seed):
    random = Random(seed)
    pairs = [(a, (a + int(random.paretovariate(0.6))) % size) for a in range(size) for _ in range(3)]
    return from_rows((f"{a:03}", f"{b:03}", float(random.randint(1, 4)), 3) for a, b in pairs)


def partitions(size):
    if not size:
        yield []
        return
    for smaller in partitions(size - 1):
        for label in range(max(smaller, default=-1) + 2):
            yield [*smaller, label]


def neighbours(labels):
    for node in range(len(labels)):
        for label in range(len(labels) + 1):
            yield [*labels[:node], label, *labels[node + 1 :]]


def test_mq_adds_two_way_edges_and_counts_a_loop_once():
    graph = graph_of("ab ba bc cc", lone="z")
    assert mq(graph, "xxyz") == pytest.approx(2 / (2 + 1 / 2) + 1 / (1 + 1 / 2))
    assert mq(graph_of("ab"), "xy") == 0


@given(graphs, st.lists(st.tuples(st.integers(0, 6), st.integers(0, 7)), max_size=12))
def test_running_sums_agree_with_a_recount(graph, steps):
    network = network_of(graph)
    partition = singletons(network, 0)
    for node, target in steps:
        labels = list(partition.cluster)
        before = mq(graph, labels)
        best = max(mq(graph, [*labels[:node], label, *labels[node + 1 :]]) for label in range(8))
        assert best_move(network, partition, node, 0.0)[1] == pytest.approx(best - before, abs=1e-9)
        if target != labels[node]:
            gain = move(network, partition, node, target)
            assert gain == pytest.approx(mq(graph, partition.cluster) - before, abs=1e-9)
        assert quality(partition) == pytest.approx(mq(graph, partition.cluster), abs=1e-9)
        assert empty_cluster(partition) not in partition.cluster


@settings(max_examples=40)
@given(graphs)
def test_the_default_finds_the_optimum_of_a_small_graph(graph):
    optimum = max(mq(graph, labels) for labels in partitions(len(NODES)))
    assert mq(graph, maximise_mq(network_of(graph), sweeps=300)) == pytest.approx(optimum, abs=1e-9)


@settings(max_examples=30)
@given(graphs, st.sampled_from(METHODS), st.integers(0, 9))
def test_no_single_move_improves_a_result(graph, method, seed):
    labels = maximise_mq(network_of(graph), method=method, seed=seed, sweeps=100)
    assert max(mq(graph, other) for other in neighbours(labels)) <= mq(graph, labels) + 1e-9


@pytest.mark.parametrize("seed", range(3))
def test_the_climb_takes_the_steepest_step_each_time(seed):
    # Unequal weights leave no ties to break.
    random = Random(seed)
    graph = from_rows((a, b, random.uniform(1, 2), 3) for a, b, _, _ in random_graph(12, seed).rows())
    random = Random(seed)
    random.getrandbits(32)
    labels = random.choices(range(12), k=12)
    while (
        mq(graph, best := max(neighbours(labels), key=lambda other: mq(graph, other)))
        > mq(graph, labels) + 1e-9
    ):
        labels = best
    assert maximise_mq(network_of(graph), method="hill-climb", seed=seed) == numbered(labels)


def test_the_default_beats_the_other_methods_for_the_same_work():
    totals = dict.fromkeys(METHODS, 0.0)
    for seed in range(3):
        graph = random_graph(80, seed)
        for method in METHODS:
            totals[method] += mq(graph, maximise_mq(network_of(graph), method=method, sweeps=150))
    assert totals["rebuild"] > totals["anneal"] > totals["hill-climb"]


@needs_numba
@pytest.mark.parametrize("method", METHODS)
def test_compiled_and_plain_agree(method):
    network = network_of(random_graph(60, 1))
    plain = maximise_mq(network, method=method, seed=5, sweeps=60)
    with kernels.compiling():
        assert maximise_mq(network, method=method, seed=5, sweeps=60) == plain


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("graph", "expected"),
    [
        (graph_of(""), []),
        (graph_of("", "a"), ["a"]),
        (graph_of("aa", "bc"), ["a", "b", "c"]),
        (graph_of("ab cb de", "yz"), ["b", "b", "b", "d", "d", "y", "z"]),
    ],
)
def test_the_smallest_graphs(method, graph, expected):
    assert mq_clusters(graph, method, sweeps=50) == expected


def test_weights_far_apart_do_not_upset_the_sums():
    graph = from_rows([("a", "b", 1e15, 3), ("b", "c", 1e-15, 3), ("c", "d", 0.3, 3), ("d", "e", 1e-3, 3)])
    assert mq(graph, maximise_mq(network_of(graph), sweeps=50)) == pytest.approx(2)


def test_a_time_budget_is_kept():
    graph, ticks = random_graph(20, 0), count()
    labels = maximise_mq(network_of(graph), seconds=20, clock=lambda: next(ticks))
    assert next(ticks) <= 21
    assert mq(graph, labels) >= mq(graph, maximise_mq(network_of(graph), method="hill-climb"))


def test_a_local_search_changes_only_what_is_near():
    network = network_of(graph_of("ab bc ca de ef fd cd xy"))
    # The pair x and y would gain by joining, but nothing near them is in question.
    assert improve_mq(network, [0, 0, None, 1, 1, 1, 2, 3], around=[2]) == [0, 0, 0, 1, 1, 1, 2, 3]
    assert improve_mq(network, "pppqqqrs", around=[]) == [0, 0, 0, 1, 1, 1, 2, 3]


@given(graphs, st.lists(st.integers(0, 3), min_size=7, max_size=7), st.sets(st.integers(0, 6)))
def test_a_local_search_gains_or_changes_nothing(graph, start, around):
    labels = improve_mq(network_of(graph), start, around)
    assert labels == numbered(start) or mq(graph, labels) > mq(graph, start)
