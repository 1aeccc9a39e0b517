import random

import pytest
from msgspec.structs import replace

from archline.graph.imports import Kind, Role
from archline.graph.indexed import from_rows
from archline.structure.layers.layering import LAYERS
from archline.structure.layers.nested import structure_layers
from archline.structure.order.policy import Policy
from archline.structure.order.project_order import ProjectOrder


def graph_of(pairs, lone=()):
    return from_rows([(a, b, 1, Kind.RUNTIME) for a, b in pairs], lone)


def layers_of(graph):
    return structure_layers(ProjectOrder.of_graph(graph, Policy()))


def levels_of(pairs):
    graph = graph_of(pairs)
    return dict(zip(graph.nodes, layers_of(graph).level, strict=True))


def test_levels_fall_between_folders():
    found = levels_of([("s/a/x", "s/a/y"), ("s/a/y", "s/b/x"), ("s/b/x", "s/b/y"), ("s/b/y", "s/c/x")])
    assert found == {"s/a/x": 3, "s/a/y": 3, "s/b/x": 2, "s/b/y": 2, "s/c/x": 1}


def test_unconnected_projects_stand_side_by_side():
    found = levels_of(
        [(f"{top}/{a}/x", f"{top}/{b}/x") for top in ("front", "back") for a, b in ("ab", "bc")]
    )
    assert [found[f"{top}/{name}/x"] for top in ("front", "back") for name in "abc"] == [3, 2, 1] * 2


def test_the_packages_of_a_monorepo_have_levels_beside_more_files_of_examples():
    packages = [(f"packages/{a}/{n}", f"packages/{b}/{n}") for a, b in ("ab", "bc") for n in range(3)]
    found = levels_of(packages + [(f"examples/{n}", "packages/a/0") for n in range(9)])
    assert [found[path] for path in ("packages/c/0", "packages/b/0", "packages/a/0", "examples/0")] == [
        1,
        2,
        3,
        4,
    ]


def test_samples_are_no_foundation_for_the_folder_beside_them():
    sources = [(f"src/a/{n}", target) for n in range(9) for target in (f"src/b/{n}", "include/api")]
    found = levels_of([*sources, ("docs/sample", "include/api")])
    assert found["include/api"] < found["src/b/0"] < found["docs/sample"]


def test_a_vendored_library_stays_below_in_spite_of_its_hooks():
    graph = graph_of([("deps/a", "src/a"), ("deps/b", "src/b"), ("src/a", "deps/b")])
    found = layers_of(replace(graph, roles=bytes([Role.VENDORED] * 2 + [Role.SOURCE] * 2)))
    assert max(found.height[:2]) < min(found.height[2:])
    assert found.levels == 1  # The library takes no level of its own.


def test_using_many_files_outweighs_using_one_many_times():
    found = levels_of([(f"a/{n}", "b/0") for n in range(6)] + [(f"b/{n}", f"a/{n}") for n in range(4)])
    assert found["a/0"] < found["b/0"]


def test_tests_have_no_layer_and_shape_none():
    graph = graph_of([("a/x", "b/x"), ("b/t", "a/x"), ("b/t", "a/y")])
    found = layers_of(replace(graph, roles=bytes(Role.TEST * (n == "b/t") for n in graph.nodes)))
    assert found.layer == ("upper", "upper", None, "lower")
    assert layers_of(graph_of([])).levels == 0


@pytest.mark.parametrize("seed", range(40))
def test_heights_levels_and_layers_agree_whatever_the_names(seed):
    rng = random.Random(seed)
    names = ["".join(rng.choices("ab/", k=rng.randint(0, 6))) for _ in range(40)]
    graph = graph_of([rng.choices(names, k=2) for _ in range(rng.randint(0, 90))], names)
    found = layers_of(graph)
    heights, levels, layers = zip(
        *sorted(zip(found.height, found.level, found.layer, strict=True)), strict=True
    )
    assert 0 < heights[0] <= heights[-1] < 1
    assert list(levels) == sorted(levels)
    assert set(levels) == set(range(1, found.levels + 1))
    assert list(layers) == sorted(layers, key=LAYERS.index)
    assert layers_of(graph) == found


def c_heights(includes):
    """`includes` has the headers of each file. A header goes with the source of its name."""
    graph = graph_of((path, f"{name}.h") for path, names in includes.items() for name in names.split())
    headers = (path for path in graph.nodes if path.endswith(".h"))
    companions = {path: main for path in headers if (main := f"{path[:-1]}c") in includes}
    layering = structure_layers(ProjectOrder.of_graph(graph, Policy(), companions))
    return dict(zip(graph.nodes, layering.height, strict=True))


LIBRARIES = {"alloc.c": "alloc", "text.c": "text alloc", "table.c": "table alloc", "server.h": "text table"}


def test_a_c_file_stands_above_the_libraries_that_it_gets_through_the_central_header():
    found = c_heights(LIBRARIES | {"server.c": "server jobs", "jobs.c": "server jobs"})
    assert found["text.c"] < found["jobs.c"] < found["server.c"]


def test_a_header_that_its_source_gets_only_through_another_has_its_own_place():
    low = {path: f"{names} config" for path, names in LIBRARIES.items()}
    found = c_heights(low | {"server.c": "server", "config.c": "server"})
    assert found["config.h"] < found["alloc.c"] < found["server.c"] < found["config.c"]
    assert found["text.h"] == found["text.c"]
