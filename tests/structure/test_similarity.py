import json
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict

from archline.graph.imports import Kind
from archline.graph.indexed import from_rows
from archline.structure.similarity import Moved, compare, decompose

WORKED = Path(__file__).parents[1] / "worked"


def graph_of(edges):
    return from_rows((a, b, 1.0, Kind.RUNTIME) for a, b in edges)


def clusters(text):
    return {item: group for group in text.split() for item in group}


@pytest.mark.parametrize("case", json.loads((WORKED / "examples.json").read_text())["similarity"])
def test_the_figures_of_the_paper(case):
    found = compare(case["a"], case["b"], graph_of(case["edges"]) if "edges" in case else None)
    assert {key: getattr(found.similarity, key) for key in case["expected"]} == pytest.approx(
        case["expected"], abs=0.006
    )


def test_mojo_agrees_with_the_reference_implementation():
    cases = json.loads((WORKED / "mojo_cases.json").read_text())["cases"]
    assert len(cases) == 200
    for case in cases:
        a, b = ({str(item): str(label) for item, label in enumerate(case[side])} for side in "ab")
        found = compare(a, b).similarity
        assert (found.mojo, found.mojo_reverse) == (case["mojo_ab"], case["mojo_ba"])
        assert found.mojofm == pytest.approx(case["mojofm_ab"], abs=0.006)


def test_the_moves_and_joins_are_named():
    found = compare(clusters("abc de fg x"), clusters("ab cdefg y"))
    assert found.moved == (Moved("c", "abc", "cdefg"),)
    assert found.joined == {"cdefg": ("de", "fg")}
    assert (found.common, found.only_a, found.only_b) == (7, ("x",), ("y",))
    assert found.similarity.mojo == 2
    assert found.similarity.edgesim is None


def test_edges_count_by_weight_and_only_between_common_files():
    graph = from_rows([("a", "b", 3.0, 3), ("b", "c", 1.0, 3), ("c", "z", 50.0, 3)])
    found = compare(clusters("ab c z"), clusters("a bc"), graph).similarity
    assert (found.mecl, found.mecl_reverse, found.edgesim) == (25, 75, 0)


def test_a_file_tied_equally_to_two_clusters_is_at_home_in_either():
    graph = graph_of(["ab", "bc", "ca", "de", "ef", "fd", "xa", "xd"])
    a, b = clusters("abcx def"), clusters("abc defx")
    assert compare(a, b, graph).similarity.mojo == 1
    found = compare(a, b, graph, isomorphic=True)
    assert found.isomorphic == ("x",)
    assert set(asdict(found.similarity).values()) == {0, 100}


@pytest.mark.parametrize("text", ["", "a", "a b"])
def test_nothing_to_disagree_on_is_full_agreement(text):
    assert set(asdict(compare(clusters(text), clusters(text), graph_of([])).similarity).values()) == {0, 100}


NODES = "abcdefghi"
labellings = st.fixed_dictionaries(dict.fromkeys(NODES, st.sampled_from("wxyz")))


@settings(derandomize=True, max_examples=80, deadline=None)
@given(labellings, labellings, st.lists(st.tuples(*[st.sampled_from(NODES)] * 2), max_size=20))
def test_isomorphic_membership_follows_its_definition_and_never_hurts(a, b, edges):
    graph = from_rows(graph_of(edges).rows(), NODES)
    plain, lenient = (compare(a, b, graph, isomorphic).similarity for isomorphic in (False, True))
    theirs = decompose(graph, [b[node] for node in NODES], isomorphic=True)
    clusters = {node: set(theirs.clusters_of(number)) for number, node in enumerate(NODES)}
    kept = [bool(clusters[x] & clusters[y]) for x, y in combinations(NODES, 2) if a[x] == a[y]]
    cut = sum(a[x] == a[y] and not clusters[x] & clusters[y] for x, y in edges)
    assert lenient.precision == pytest.approx(100 * sum(kept) / len(kept))
    assert lenient.mecl == pytest.approx(100 - 100 * cut / max(len(edges), 1))
    for name, value in asdict(lenient).items():
        before = getattr(plain, name)
        assert value <= before if name in ("mojo", "mojo_reverse") else value >= before


def test_a_long_chain_of_overlapping_clusters_is_matched():
    # Every cluster of A has two equally good matches, and the last one's choice shifts all the others'.
    length = 3000
    a = {str(file): str(file // 2) for file in range(2 * length)} | {"x": "last", "y": "last"}
    b = {str(file): str((file + 1) // 2) for file in range(2 * length)} | {"x": "0", "y": "1"}
    assert compare(a, b).similarity.mojo == length + 1
