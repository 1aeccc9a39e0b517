from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from archline.settings.keys import SpecialFiles
from archline.structure.clustering.subsystems.full_or_incremental import find_subsystems
from archline.structure.clustering.subsystems.special import find_isomorphic
from tests.structure.clustering.projects import FLAT, SHOP, by_path, clique, cluster, graph_of, members, ring


def shown(found):
    return found.subsystems, found.groups, found.special, found.isomorphic


def test_a_new_file_joins_its_folder_and_a_new_folder_is_a_new_subsystem():
    first = cluster(SHOP)
    found = cluster(SHOP, ["shop/db/deep/new.py", "shop/mail/new.py"], first)
    assert found.full_search is first.full_search
    assert by_path(found) == by_path(first) | {"shop/db/deep/new.py": "db", "shop/mail/new.py": "mail"}


def test_a_new_file_in_a_flat_folder_follows_its_imports():
    first = cluster(FLAT)
    empty = cluster(FLAT, ["app/new.py"], first)
    assert by_path(empty)["app/new.py"] == "app"
    assert by_path(cluster([*FLAT, ("app/new.py", "app/lexer.py")], previous=empty))["app/new.py"] == "parser"


def test_special_files_do_not_draw_a_new_file_to_their_own_subsystem():
    basics = "app/errors.py", "app/log.py"
    first = cluster(FLAT, basics, libraries=basics)
    edges = [*FLAT, *(("app/new.py", path) for path in (*basics, "app/lexer.py"))]
    assert by_path(cluster(edges, previous=first, libraries=basics))["app/new.py"] == "parser"


def test_a_file_in_a_flat_folder_moves_only_when_most_of_its_edges_do():
    first = cluster(FLAT)
    one = cluster([*FLAT, ("app/refund.py", "app/lexer.py")], previous=first)
    assert one.subsystems == first.subsystems
    rewired = [edge for edge in FLAT if "app/refund.py" not in edge] + clique("refund", "lexer")
    assert by_path(cluster(rewired, previous=one)) == by_path(first) | {"app/refund.py": "parser"}


def test_an_import_between_two_idle_files_makes_a_group():
    idle = ["shop/db/x.py", "shop/db/y.py"]
    found = cluster([*SHOP, idle], previous=cluster(SHOP, idle))
    assert members(found, found.groups)["db: x"] == set(idle)


def test_names_outlast_a_full_search():
    first = cluster(FLAT)
    grown = [
        *FLAT,
        *clique("ast", "parser", "lexer", "grammar", "syntax", "walk"),
        *clique("ast", "walk", "fold"),
    ]
    assert "parser" not in cluster(grown).subsystems
    found = cluster(grown, previous=first)
    assert found.full_search is not first.full_search
    assert by_path(found)["app/lexer.py"] == "parser"


def test_a_test_that_becomes_a_source_starts_to_count():
    edges = [*SHOP, ("shop/testing/kit.py", "shop/db/elm.py"), ("shop/testing/kit.py", "shop/web/elm.py")]
    first = cluster(edges)
    graph = replace(first.graph, roles=bytes(len(first.graph.nodes)))
    found = find_subsystems(graph, SpecialFiles(), previous=first)
    assert by_path(found)["shop/testing/kit.py"] == "testing"
    assert found.isomorphic == find_isomorphic(graph, found.subsystems) != first.isomorphic
    assert shown(cluster(edges, previous=found)) == shown(first)


def test_other_settings_bring_on_a_full_search():
    found = cluster(SHOP, previous=cluster(SHOP), libraries=("shop/db/elm.py",))
    assert shown(found) == shown(cluster(SHOP, libraries=("shop/db/elm.py",)))


@settings(max_examples=60)
@given(st.data(), st.sampled_from([SHOP, FLAT + ring("app/io")]))
def test_edits_move_few_files_and_leave_no_trace(data, start):
    lone = [*graph_of(start).nodes, "tests/test_a.py"]
    files = st.sampled_from([*lone, "app/new.py", "shop/mail/new.py", "tests/test_b.py"])
    first = found = cluster(start, lone)
    edges = set(start)
    for edge in data.draw(st.lists(st.tuples(files, files) | st.sampled_from(start), max_size=12)):
        edges ^= {edge}
        after = cluster(edges, lone, found)
        assert {path for path, _ in by_path(after).items() ^ by_path(found).items()} <= set(edge)
        assert shown(after) == shown(cluster(edges, lone, first))
        assert after.isomorphic == find_isomorphic(after.graph, after.subsystems)
        assert len(set(zip(after.groups, after.subsystems, strict=True))) == len(set(after.groups))
        found = after
    assert shown(cluster(start, lone, found)) == shown(first)


PATHS = st.lists(
    st.sampled_from(["a", "b", "src", "test", "index", "x.c", "x.h", ".", "", "é", "1"]), max_size=4
).map("/".join)
EDGES = st.lists(st.tuples(PATHS, PATHS, st.sampled_from([0, 1, 3, 1e-300, 1e300])), max_size=40)


@settings(max_examples=150)
@given(EDGES, st.lists(PATHS, max_size=20))
def test_any_graph_gives_every_node_a_subsystem_that_an_update_keeps(edges, lone):
    first = cluster(edges, lone)
    assert all(first.subsystems) and all(first.groups)
    after = cluster(edges[1:], first.graph.nodes, first)
    assert shown(cluster(edges, lone, after)) == shown(first)
    assert all(cluster(edges[1:], lone, first).subsystems)
