import pytest

from archline.graph.indexed import from_rows
from archline.structure.stability import study

GRAPH = from_rows((a, b, 1.0, 3) for a, b in ["ab", "bc", "ca", "de", "ef", "fd", "xa", "xd"])


def wavering(graph, seed):
    left = "abcx" if seed == 0 else "abc"
    return ["left" if node in left else "right" for node in graph.nodes]


def test_each_condition_of_the_study():
    steps = []
    found = study(GRAPH, ["x"], wavering, range(3), lambda *step: steps.append(step))
    plain, isomorphic, *without_special = found.conditions
    assert [(each.special_removed, each.isomorphic) for each in without_special] == [
        (True, False),
        (True, True),
    ]

    # Two of the three pairs differ in x, which has 2 of the 8 edges.
    edgesim = plain.measures["edgesim"]
    assert (edgesim.least, edgesim.most, edgesim.mean) == pytest.approx((75, 100, 250 / 3))
    assert edgesim.histogram == (0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 1)
    assert plain.drift == {"x": pytest.approx(200 / 3)}
    for condition in (isomorphic, *without_special):
        assert {spread.least for spread in condition.measures.values()} == {100}
        assert not condition.drift
    assert steps[-1][0] == steps[-1][1]
