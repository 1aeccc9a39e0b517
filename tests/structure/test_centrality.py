import pickle
import random
import subprocess
import sys

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from archline.graph.imports import Kind, Role
from archline.graph.indexed import from_rows
from archline.structure import centrality
from archline.structure.centrality import MEASURES, centralities, group_centralities, normalised
from archline.structure.kernels import compiling

FIGURE = ["AD", "AE", "AF", "BE", "CD", "DF", "DG", "EC", "EF", "EG"]


def graph_of(pairs, lone=()):
    return from_rows(((str(a), str(b), 1.0, Kind.RUNTIME) for a, b in pairs), lone)


def tangle(size, edges):
    rng = random.Random(1)
    return graph_of((rng.randrange(size), rng.randrange(size)) for _ in range(edges))


def sample_early(monkeypatch, passes, distances):
    """Lowers the limits, so that a small graph is treated as a large one."""
    limits = {"ALWAYS_EXACT": 0, "_EXACT_READS": 0, "_EXACT_PASSES": 2 * passes, "_SAMPLE_PASSES": passes}
    for name, value in {**limits, "_DISTANCES_SAMPLED": distances}.items():
        monkeypatch.setattr(centrality, name, value)


def oracle_of(graph):
    oracle = nx.DiGraph((a, b) for a, b, *_ in graph.rows() if a != b)
    oracle.add_nodes_from(graph.nodes)
    return oracle


def test_the_figure_of_the_paper():
    found = centralities(graph_of(FIGURE))
    assert list(found.in_degree) == [0, 0, 1, 2, 2, 3, 2]
    assert list(found.out_degree) == [3, 1, 1, 2, 3, 0, 0]
    assert list(found.degree) == [3, 1, 2, 4, 5, 3, 2]
    assert list(found.betweenness) == pytest.approx([0, 0, 2, 2.5, 5.5, 0, 0])
    assert list(found.closeness) == pytest.approx([5 / 7, 0.5, 0.6, 1, 0.8, 0, 0])
    ranked = "".join(name for _, name in sorted(zip(found.eigenvector, "ABCDEFG", strict=True)))
    assert ranked.startswith("AB") and ranked.endswith("DGF")
    assert found.of(5)["eigenvector"] == 1


def test_the_layers_of_the_figure():
    names, found = group_centralities(graph_of(FIGURE), "2221100")
    assert names == ("0", "1", "2")
    assert (list(found.in_degree), list(found.out_degree)) == ([5, 4, 1], [0, 5, 5])
    assert list(found.closeness) == [0, 1, 1]
    assert found.eigenvector[0] == 1 > found.eigenvector[1] == found.eigenvector[2]
    assert list(normalised(found).degree) == [0.5, 0.9, 0.6]


def test_a_file_without_a_group_is_left_out():
    names, found = group_centralities(graph_of(["AB", "BC"], lone="D"), ["x", None, "y", "z"])
    assert names == ("x", "y", "z")
    assert not any(found.degree)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=40))
def test_every_measure_agrees_with_networkx(pairs):
    graph = graph_of(pairs, lone="xy")
    oracle = oracle_of(graph)
    with compiling(False):
        raw = centralities(graph)
    scaled = normalised(raw)

    def check(values, expected, tolerance=1e-9):
        assert dict(zip(graph.nodes, values, strict=True)) == pytest.approx(dict(expected), abs=tolerance)

    check(raw.in_degree, oracle.in_degree)
    check(raw.out_degree, oracle.out_degree)
    check(raw.degree, oracle.degree)
    check(raw.closeness, nx.closeness_centrality(oracle.reverse(), wf_improved=False))
    check(raw.betweenness, nx.betweenness_centrality(oracle, normalized=False))
    check(scaled.in_degree, nx.in_degree_centrality(oracle))
    check(scaled.out_degree, nx.out_degree_centrality(oracle))
    check(scaled.degree, nx.degree_centrality(oracle))
    check(scaled.closeness, nx.closeness_centrality(oracle.reverse()))
    check(scaled.betweenness, nx.betweenness_centrality(oracle))
    damped = nx.DiGraph()
    damped.add_weighted_edges_from(
        (a, b, oracle.has_edge(a, b) + 1 / len(oracle)) for a in oracle for b in oracle
    )
    vector = nx.eigenvector_centrality(damped, weight="weight", tol=1e-12, max_iter=10_000)
    check(raw.eigenvector, {node: value / max(vector.values()) for node, value in vector.items()}, 1e-5)


def test_tests_shape_nothing():
    alone = centralities(graph_of(FIGURE))
    graph = replace(graph_of([*FIGURE, "TA", "TF", "GT"]), roles=bytes([0] * 7 + [Role.TEST]))
    found = centralities(graph)
    assert [found.of(node) for node in range(7)] == [alone.of(node) for node in range(7)]
    assert normalised(found).of(4) == normalised(alone).of(4)
    assert found.of(7) == dict.fromkeys(MEASURES, 0)


@pytest.mark.parametrize("lone", ["", "a"])
def test_a_graph_without_edges(lone):
    assert list(normalised(centralities(graph_of([], lone))).degree) == [0] * len(lone)


def test_more_shortest_paths_than_a_float_holds(monkeypatch):
    sample_early(monkeypatch, passes=2, distances=4)
    ladder = graph_of((f"{n}{a}", f"{n + 1}{b}") for n in range(1500) for a in "ab" for b in "ab")
    monkeypatch.setattr(centrality, "_shuffled", lambda members, _: members)
    monkeypatch.setattr(centrality, "_EIGENVECTOR_ROUNDS", 1)
    with compiling(False):
        assert all(0 <= value < 1e9 for value in centralities(ladder).betweenness)


def test_a_large_tangle_is_sampled_and_says_so(monkeypatch):
    graph = tangle(300, 900)
    exact = centralities(graph)
    sample_early(monkeypatch, passes=100, distances=100)
    sampled = centralities(graph)
    assert exact.sampled is None
    assert 0.3 < sampled.sampled < 0.5
    assert list(sampled.closeness) == pytest.approx(list(exact.closeness), rel=0.15)
    assert list(sampled.reach) == pytest.approx(list(exact.reach), rel=0.15)
    assert sum(sampled.betweenness) == pytest.approx(sum(exact.betweenness), rel=0.1)
    assert sampled.eigenvector == exact.eigenvector


def test_a_large_graph_of_small_parts_stays_exact(monkeypatch):
    sample_early(monkeypatch, passes=2, distances=4)
    found = centralities(graph_of((f"{n:02}{a}", f"{n:02}{b}") for n in range(50) for a, b in FIGURE))
    assert found.sampled is None
    assert list(found.betweenness) == pytest.approx([0, 0, 2, 2.5, 5.5, 0, 0] * 50)


@pytest.mark.parametrize("passes", [10, 2000])
def test_compiled_and_plain_kernels_agree(monkeypatch, passes):
    sample_early(monkeypatch, passes, distances=16)
    with compiling(False):
        plain = centralities(tangle(60, 200))
    with compiling():
        assert centralities(tangle(60, 200)) == plain == pickle.loads(pickle.dumps(plain))


def test_a_small_graph_loads_no_heavy_library():
    code = """
import sys
from archline.graph.indexed import from_rows
from archline.structure.centrality import centralities
centralities(from_rows((str(a), str(a * b % 50), 1, 3) for a in range(50) for b in range(8)))
print(*{"numba", "numpy", "scipy", "networkx"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
