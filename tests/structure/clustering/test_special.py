from archline.settings.keys import SpecialFiles
from archline.structure.clustering.subsystems.special import find_isomorphic, find_special
from tests.structure.clustering.projects import FLAT, SHOP, by_path, cluster, graph_of, ring

FILES = graph_of(SHOP).nodes
HUBS = [
    *SHOP,
    *(("shop/main.py", path) for path in FILES),
    *((path, "shop/text.py") for path in FILES[:6]),
]


def special(edges, **corrections):
    graph = graph_of(edges)
    return {
        graph.nodes[node]: kind for node, kind in find_special(graph, SpecialFiles(**corrections)).items()
    }


def test_hubs_and_libraries_are_proposed():
    assert special(HUBS) == {"shop/main.py": "omnipresent", "shop/text.py": "library"}


def test_tests_and_self_loops_do_not_count():
    tests = [(f"tests/test_{number}.py", FILES[0]) for number in range(30)]
    assert special([*HUBS, *tests, ("shop/text.py", "shop/text.py")]) == special(HUBS)


def test_settings_add_and_remove_by_path_or_pattern():
    found = special(HUBS, ordinary=("shop/main.py",), omnipresent=("shop/text.py",), libraries=("*/db/e*",))
    assert found == {"shop/text.py": "omnipresent", "shop/db/elm.py": "library"}


def test_the_edges_of_a_special_file_do_not_shape_the_others():
    loose = [f"app/{stem}.py" for stem in ("zip", "tar", "rar")]
    glued = [*FLAT, *(("app/glue.py", path) for path in loose)]
    plain = by_path(cluster(FLAT, loose))
    assert {by_path(cluster(glued))[path] for path in loose} == {"glue"}
    found = by_path(cluster(glued, omnipresent=("app/glue.py",)))
    assert {found[path] for path in loose} == {"app"}
    assert all((found[a] == found[b]) == (plain[a] == plain[b]) for a in plain for b in plain)


def test_a_file_is_isomorphic_between_the_clusters_that_share_its_greatest_weight():
    graph = graph_of([("m", "a", 2), ("b", "m", 1), ("m", "b", 1), ("m", "c", 1)])
    assert find_isomorphic(graph, ["A", "B", "C", "A"]) == {3: ("A", "B")}


def test_settings_can_name_a_folder():
    for folder in "shop/db", "shop/db/":
        found = special([*ring("shop/db", 3), *ring("shop/dbx", 3)], libraries=(folder,))
        assert found.keys() == {"shop/db/alder.py", "shop/db/birch.py", "shop/db/cedar.py"}
