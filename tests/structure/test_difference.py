import pytest

from archline.graph.imports import Kind, Role
from archline.graph.indexed import from_rows
from archline.structure.difference import Cycles, Dependency, DiffSide, Shift, difference

KINDS = {">": Kind.RUNTIME, "~": Kind.DEFERRED, ":": Kind.TYPE}


def state(edges, subsystems="ab cd", layers="abcd"):
    """Files are letters. A subsystem is named by its first file, and a layer by its place."""
    return DiffSide(
        {(a, b): KINDS[kind] for a, kind, b in edges.split()},
        {path: group[0].upper() for group in subsystems.split() for path in group},
        {path: str(level) for level, group in enumerate(layers.split()) for path in group},
        dict.fromkeys(subsystems.replace(" ", ""), Role.SOURCE),
    )


def between(earlier, later, **renames):
    graph = from_rows((a, b, 1.0, kind) for (a, b), kind in later.edges.items())
    return difference(earlier, later, renames, graph)


def test_only_the_first_import_between_two_subsystems_is_a_new_dependency():
    found = between(state("a>c"), state("a>c b>d d:a"))
    assert found.added_imports == 2
    assert found.new_dependencies == (Dependency("C", "A", (("d", "a"),), type_only=True, mutual=True),)
    assert between(state("a>c b>d d:a"), state("a>c")).removed_dependencies == found.new_dependencies


def test_a_cycle_is_blamed_on_its_new_edge_and_shown_once():
    earlier, later = state("a>b c~a"), state("a>b b>c c>a")
    assert between(earlier, later).new_cycles == Cycles(2, (("b", "c", "a", "b"),))
    assert between(later, earlier).broken_cycles == Cycles(2, (("b", "c", "a", "b"),))
    assert between(earlier, state("a>b b>c c~a")).new_cycles == Cycles(0, ())


@pytest.mark.parametrize(
    ("before", "added", "cycles"),
    [
        pytest.param("a>b b>c c>a", "b>a a>c", [], id="inside a tangle"),
        pytest.param("a>b b>a", "a>x x>y y>b x>b", [], id="new files in a tangle"),
        pytest.param("a>b b>a c>a c>b", "a>c b>c", ["aca"], id="an old file is drawn in"),
        pytest.param("a>b b>a", "a>c c>b", ["cbac"], id="by its own import"),
        pytest.param("a>b b>a c>a", "a>x x>a x>c", ["xcax"], id="a new file draws one in"),
        pytest.param("a>b b>a c>d d>c", "a>x x>a c>x x>c", ["cxc"], id="two tangles are joined"),
        pytest.param("a>b b>a", "c>x x>c", ["cxc"], id="a first cycle with a new file"),
        pytest.param("", "x>y y>x", ["xyx"], id="a first cycle of new files"),
    ],
)
def test_a_cycle_is_listed_only_if_it_tangles_what_was_apart(before, added, cycles):
    earlier, later = state(before), state(f"{before} {added}", "ab cd xy")
    found = between(earlier, later).new_cycles
    assert found == Cycles(len(added.split()), tuple(map(tuple, cycles)))
    assert between(later, earlier).broken_cycles == found


def test_a_rename_is_no_change():
    found = between(state("a>b b>a b>c"), state("a>x x>a x>c", "ax cd", "axcd"), b="x")
    assert (found.added_files, found.removed_files, found.renamed_files) == ((), (), {"b": "x"})
    assert found.new_cycles.edges == found.broken_cycles.edges == found.similarity.mojo == 0
    assert found.new_dependencies == found.removed_dependencies == ()


def test_a_file_that_the_search_moves_brings_no_new_dependency():
    found = between(state("a>b"), state("a>b", "a cbd", "acd b"))
    assert found.changed_subsystem == (Shift("b", "A", "C"),)
    assert found.changed_layer == (Shift("b", "0", "1"),)
    assert found.new_dependencies == ()
    assert (found.similarity.mojo, found.similarity.edgesim) == (1, 0)


def test_a_file_that_its_author_moves_does():
    found = between(state("a>b"), state("a>x", "a cxd", "axcd"), b="x")
    assert [(each.source, each.target) for each in found.new_dependencies] == [("A", "C")]


def test_a_renamed_subsystem_keeps_its_files_and_dependencies():
    found = between(state("a>c d>b"), state("x>c d>y", "xy cd", "xycd"), a="x", b="y")
    assert found.renamed_subsystems == {"A": "X"}
    assert found.new_dependencies == found.removed_dependencies == found.changed_subsystem == ()
    assert found.added_subsystems == found.removed_subsystems == ()


def test_a_subsystem_that_joins_another_is_gone_and_not_renamed():
    found = between(state("", "abc d"), state("", "dabc e", "abcde"))
    assert (found.added_subsystems, found.removed_subsystems, found.renamed_subsystems) == (
        ("E",),
        ("A",),
        {},
    )
    assert len(found.changed_subsystem) == 3
