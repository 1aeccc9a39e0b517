from archline.graph.imports import Kind
from archline.graph.indexed import from_rows

GRAPH = from_rows([(*ends, 1.0, Kind.RUNTIME) for ends in ("ab", "ad", "bb", "da")], lone="c")


def test_names_are_looked_up_and_unknown_ones_left_out():
    assert (GRAPH.node("c"), GRAPH.node("bb"), GRAPH.node("z")) == (2, None, None)
    assert GRAPH.numbers(["d", "z", "a"]) == [0, 3]


def test_neighbours_in_both_directions():
    assert [list(GRAPH.successors(node)) for node in range(4)] == [[1, 3], [1], [], [0]]
    assert [list(GRAPH.predecessors().of(node)) for node in range(4)] == [[3], [0, 1], [], [0]]
    assert list(GRAPH.edge_starts()) == [0, 2, 3, 3, 4]


def test_self_loops_can_be_dropped():
    assert [source + target for source, target, _, _ in GRAPH.without_self_loops().rows()] == [
        "ab",
        "ad",
        "da",
    ]
