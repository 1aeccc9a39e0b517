import random
from itertools import permutations

import networkx as nx
import pytest

from archline.graph.algorithms import components, reaches, widest_path
from archline.graph.feedback_arcs import _exact_order, feedback_arcs
from archline.graph.imports import Kind
from archline.graph.reach_counts import ReachCounts, reach_counts
from archline.structure.cuts import untangle


def random_arcs(seed, nodes, count):
    rng = random.Random(seed)
    return {tuple(map(str, rng.sample(range(nodes), 2))): rng.randint(1, 9) for _ in range(count)}


def backward(order, arcs):
    return sum(weight for (a, b), weight in arcs.items() if order.index(a) > order.index(b))


@pytest.mark.parametrize("seed", range(10))
def test_a_small_tangle_is_cut_as_lightly_as_by_trying_every_order(seed):
    arcs = random_arcs(seed, 6, 20)
    assert sum(map(arcs.get, feedback_arcs(arcs))) == min(backward(o, arcs) for o in permutations("012345"))


@pytest.mark.parametrize("seed", range(5))
def test_a_large_tangle_loses_only_needed_arcs_whatever_their_order(seed):
    arcs = random_arcs(seed, 60, 300)
    cut = feedback_arcs(arcs)
    rest = nx.DiGraph(list(arcs.keys() - cut))
    assert nx.is_directed_acyclic_graph(rest)
    assert all(nx.has_path(rest, b, a) for a, b in cut)
    assert feedback_arcs(dict(reversed(arcs.items()))) == cut


@pytest.mark.parametrize("seed", range(3))
def test_the_integer_program_agrees_with_trying_every_subset(seed):
    arcs = random_arcs(seed, 12, 70)
    siblings = {(a, b): [(f"{a}/{n}", b) for n in range(weight)] for (a, b), weight in arcs.items()}
    kinds = {file_edge: Kind.RUNTIME for file_edges in siblings.values() for file_edge in file_edges}
    found = untangle(siblings, kinds, goes_up=lambda edge: edge[0] < edge[1])
    order = _exact_order(12, tuple((int(a), int(b), weight) for (a, b), weight in arcs.items()))
    assert found.exact
    assert sum(map(len, found.cuts.values())) == backward(list(map(str, order)), arcs)


@pytest.mark.parametrize("seed", range(5))
def test_walks_agree_with_networkx(seed):
    graph = nx.DiGraph(list(random_arcs(seed, 20, 30)))
    found = components(graph, graph.successors)
    assert set(map(frozenset, found)) == set(map(frozenset, nx.strongly_connected_components(graph)))
    for a, b in permutations(graph, 2):
        assert reaches(a, b, graph.successors, graph.predecessors) == nx.has_path(graph, a, b)


def test_the_widest_path_need_not_be_the_shortest():
    rows = {"a": {"b": 5, "c": 1}, "b": {"c": 3}, "c": {}}
    assert widest_path("a", "c", rows.get) == (3, ["a", "b", "c"])
    assert widest_path("c", "a", rows.get) == (0, [])


def test_a_node_reached_in_two_ways_counts_once():
    found = reach_counts([("a", "b"), ("a", "c"), ("b", "d"), ("c", "d")])
    assert (found["a"], found["b"], found["d"]) == (ReachCounts(3, 0), ReachCounts(1, 1), ReachCounts(0, 3))
