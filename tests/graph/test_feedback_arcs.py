import random
from itertools import pairwise, permutations

import networkx as nx
import pytest

from archline.graph.algorithms import components, reaches, shortest_path
from archline.graph.feedback_arcs import _exact_order, feedback_arcs
from archline.graph.imports import Kind
from archline.graph.reach_counts import ReachCounts, reach_counts
from archline.graph.weighted_arcs import WeightedArcs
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


@pytest.mark.parametrize("seed", range(5))
def test_a_search_from_both_ends_finds_the_first_of_the_shortest_paths(seed):
    graph = nx.DiGraph(sorted(random_arcs(seed, 30, 70)))
    for a, b in permutations(graph, 2):
        first = min(nx.all_shortest_paths(graph, a, b)) if nx.has_path(graph, a, b) else None
        assert shortest_path(a, b, graph.successors) == first
        assert shortest_path(a, b, graph.successors, graph.predecessors) == first


def test_a_search_from_both_ends_sees_little_of_a_large_tangle():
    graph, seen = nx.DiGraph(list(random_arcs(0, 5000, 25_000))), []

    def watched(neighbours):
        return lambda node: seen.append(node) or neighbours(node)

    for end in range(1, 11):
        assert shortest_path("0", str(end), watched(graph.successors), watched(graph.predecessors))
    assert len(seen) < len(graph) / 2


def test_the_widest_path_need_not_be_the_shortest():
    arcs = WeightedArcs([(("a", "b"), 5), (("a", "c"), 1), (("b", "c"), 3)])
    assert arcs.widest_path("a", "c") == (3, ["a", "b", "c"])
    assert arcs.widest_path("c", "a") == (0, [])
    arcs.put(("b", "c"), 0)
    assert arcs.widest_path("a", "c") == (1, ["a", "c"])


@pytest.mark.parametrize("seed", range(5))
def test_the_widest_path_is_the_best_of_all_paths(seed):
    weights = random_arcs(seed, 8, 20)
    graph, arcs = nx.DiGraph(list(weights)), WeightedArcs(weights.items())
    for a, b in permutations(graph, 2):
        ways = [(min(map(weights.get, pairwise(way))), way) for way in nx.all_simple_paths(graph, a, b)]
        best = min(ways, key=lambda each: (-each[0], len(each[1]), each[1]), default=(0, []))
        assert arcs.widest_path(a, b) == best


def test_a_node_reached_in_two_ways_counts_once():
    found = reach_counts([("a", "b"), ("a", "c"), ("b", "d"), ("c", "d")])
    assert (found["a"], found["b"], found["d"]) == (ReachCounts(3, 0), ReachCounts(1, 1), ReachCounts(0, 3))
