import os
import pickle
import subprocess
import sys
from itertools import combinations

import pytest

from tests.structure.clustering.projects import FLAT, NAMES, SHOP, by_path, clique, cluster, members, ring
from tests.support import REPOSITORY


@pytest.mark.parametrize(
    ("lone", "expected"),
    [
        ([], ()),
        (["main.py"], ("top level",)),
        (["app/main.py"], ("app",)),
        (["app/__init__.py"], ("app",)),
        (["db/a.py", "db/b.py", "web/a.py", "web/b.py"], ("db", "db", "web", "web")),
        (["tests/test_a.py"], ("tests",)),
    ],
)
def test_graphs_without_edges(lone, expected):
    assert cluster([], lone).subsystems == expected


def test_the_folders_of_a_plain_project_are_its_subsystems():
    assert {name: len(files) for name, files in members(cluster(SHOP)).items()} == {
        "web": 6,
        "orders": 6,
        "db": 6,
    }


def test_depth_is_chosen_for_each_subtree():
    container = [*ring("shop/plugins/mail"), *ring("shop/plugins/chat")]
    with_core = [
        *ring("shop/db/drivers"),
        *((f"shop/db/drivers/{n}.py", f"shop/db/{n}.py") for n in NAMES[:6]),
    ]
    found = cluster([*SHOP, *container, *with_core])
    assert members(found).keys() == {"web", "orders", "db", "plugins/mail", "plugins/chat"}


def test_many_tiny_folders_stay_together():
    widgets = [(f"shop/widgets/{name}/index.ts", f"shop/widgets/{name}/view.ts") for name in NAMES[:8]]
    assert len(members(cluster([*SHOP, *widgets]))["widgets"]) == 16


def test_a_folder_keeps_a_file_that_is_used_only_elsewhere():
    found = cluster([*SHOP, ("shop/web/elm.py", "shop/db/page.py"), ("shop/web/fir.py", "shop/db/page.py")])
    assert by_path(found)["shop/db/page.py"] == "db"


def test_the_entry_file_of_a_container_is_no_subsystem():
    found = cluster(
        [*SHOP, *ring("shop/plugins/mail"), *ring("shop/plugins/chat")],
        ["shop/plugins/__init__.py", "shop/main.py"],
    )
    assert by_path(found)["shop/plugins/__init__.py"] == "shop"


def test_a_package_opened_from_inside_has_the_same_subsystems():
    edges = [*SHOP, *ring("shop/plugins/mail"), *ring("shop/plugins/chat")]
    lone = ["shop/plugins/__init__.py", "shop/main.py"]
    inside = cluster([(a[5:], b[5:]) for a, b in edges], [path[5:] for path in lone])
    assert [name.replace("top level", "shop") for name in inside.subsystems] == [
        *cluster(edges, lone).subsystems
    ]


def test_a_flat_folder_is_divided_and_named_by_a_shared_word_or_a_hub():
    found = members(cluster(FLAT))
    assert found == {
        "parser": {f"app/{stem}.py" for stem in ("parser", "lexer", "grammar", "syntax")},
        "mail": {f"app/{stem}.py" for stem in ("mail_queue", "mail_sender", "mail_format", "smtp")},
        "invoice": {f"app/{stem}.py" for stem in ("invoice", "ledger", "payment", "refund")},
    }


def test_names_alone_divide_a_flat_folder_without_edges():
    files = [
        f"{topic}_{name}.py"
        for topic, names in (("audio", NAMES[:6]), ("video", NAMES[6:]))
        for name in names
    ]
    assert cluster([], files).subsystems == ("audio",) * 6 + ("video",) * 6


def test_files_that_use_the_same_files_belong_together_without_an_edge_between_them():
    kinds = {"db": NAMES[::2], "web": NAMES[1::2]}
    edges = [(f"app/{name}.py", f"app/{kind}/elm.py") for kind, names in kinds.items() for name in names]
    found = members(cluster(edges)).values()
    assert all({f"app/{name}.py" for name in names} in found for names in kinds.values())


def test_a_long_row_of_plugins_is_not_cut_up_by_the_alphabet():
    plugins = [f"app/{one}{other}.py" for one, other in combinations(NAMES[:10], 2)]
    found = by_path(cluster([*FLAT, *((plugin, "app/host.py") for plugin in plugins)]))
    assert len({*map(found.get, plugins)}) == 1


def test_a_flat_folder_that_is_all_of_a_piece_stays_whole():
    assert set(cluster(clique(*NAMES)).subsystems) == {"app"}


def test_a_file_that_serves_all_of_a_flat_folder_belongs_to_none_of_its_parts():
    edges = [
        *FLAT,
        *(
            (f"app/{stem}.py", "app/errors.py")
            for stem in ("lexer", "syntax", "smtp", "mail_queue", "ledger", "refund")
        ),
    ]
    assert members(cluster(edges))["app"] == {"app/errors.py"}


def test_a_family_of_loose_files_is_a_subsystem():
    family = [f"shop/export_{name}.py" for name in NAMES[:5]]
    others = [f"shop/{name}.py" for name in NAMES[:5]]
    found = members(cluster([*SHOP, *ring("shop/mail", 12)], family + others))
    assert (found["export"], found["shop"]) == (set(family), set(others))


def test_a_header_goes_with_its_source():
    edges = [
        (f"src/{part}/{n}.c", f"include/api/{n}.h")
        for part, n in zip(["net", "disk"] * 6, NAMES, strict=True)
    ]
    found = by_path(cluster(edges))
    assert set(found.values()) == {"net", "disk"}
    assert all(found[source] == found[header] for source, header in edges)


@pytest.mark.parametrize(
    "spell", [lambda path: "org." + path[:-3].replace("/", "."), lambda path: path.replace("/", "\\")]
)
def test_dotted_names_and_backslashes_read_as_paths(spell):
    assert cluster([tuple(map(spell, edge)) for edge in SHOP]).subsystems == cluster(SHOP).subsystems


@pytest.mark.parametrize(
    ("path", "imports", "expected"),
    [
        ("shop/web/tests/test_x.py", ["shop/db/elm.py"], "web"),
        ("tests/orders/test_x.py", ["shop/db/elm.py"], "orders"),
        ("tests/test_x.py", ["shop/db/elm.py", "shop/db/fir.py", "shop/web/cedar.py"], "db"),
        ("tests/test_cedar.py", ["shop/db/elm.py", "shop/db/fir.py", "shop/web/cedar.py"], "web"),
        ("shop/tests/test_main.py", ["shop/db/elm.py"], "shop"),
        ("tests/shop/test_x.py", ["shop/db/elm.py"], "db"),
        ("tests/conftest.py", [], "tests"),
    ],
)
def test_a_test_joins_what_it_tests_and_changes_nothing_else(path, imports, expected):
    found = by_path(cluster([*SHOP, *((path, target) for target in imports)], [path, "shop/main.py"]))
    assert found == by_path(cluster(SHOP, ["shop/main.py"])) | {path: expected}


def test_a_special_file_draws_only_the_test_that_is_named_after_it():
    edges = [*SHOP, ("tests/test_elm.py", "shop/db/elm.py"), ("tests/test_x.py", "shop/db/elm.py")]
    assert cluster(edges, omnipresent=("shop/db/elm.py",)).subsystems[-2:] == ("db", "tests")


def test_a_build_module_is_one_tree_of_sources_tests_and_strays():
    edges = [
        edge
        for module in ("cart", "till", "bank")
        for package in ("api", "store")
        for edge in ring(f"{module}/src/main/java/org/{module}/{package}")
    ]
    test, stray = "cart/src/test/java/org/cart/store/X.py", "cart/src/main/java/org/cart/Main.py"
    found = by_path(cluster(edges, [test, stray, "cart/src/module/module-info.java"]))
    assert found[test] == "cart/store"
    assert found[stray] == found["cart/src/module/module-info.java"] == "cart"


def test_a_crowded_folder_beside_others_is_divided_too():
    topics = ["audio", "video", "print", "image"]
    files = [f"x/media/{topic}_{name}.py" for topic in topics for name in NAMES]
    edges = [pair for start in range(0, 48, 12) for pair in combinations(files[start : start + 12], 2)]
    found = cluster([*edges, *(edge for name in NAMES[:5] for edge in ring(f"x/{name}", 12))])
    assert set(found.subsystems) == {*NAMES[:5], *(f"media/{topic}" for topic in topics)}


def test_groups_are_the_mq_clusters_inside_a_subsystem():
    triangles = [*clique("x/a", "x/b", "x/c"), *clique("x/d", "x/e", "x/f"), ("app/x/a.py", "app/x/d.py")]
    found = cluster([*SHOP, *triangles, ("app/x/test_e.py", "app/x/e.py")], ["app/x/idle.py"])
    groups = {name: files for name, files in members(found, found.groups).items() if name.startswith("app")}
    assert groups == {
        "app: a": {"app/x/a.py", "app/x/b.py", "app/x/c.py"},
        "app: d": {"app/x/d.py", "app/x/e.py", "app/x/f.py", "app/x/test_e.py"},
        "app": {"app/x/idle.py"},
    }


def test_the_result_can_be_pickled():
    found = cluster(FLAT)
    assert pickle.loads(pickle.dumps(found)) == found


def test_a_small_project_needs_no_heavy_library_and_ignores_the_hash_seed():
    code = (
        "import sys; from tests.structure.clustering.projects import *; found = cluster(FLAT + ring('lib'));"
        "print(found.subsystems, found.groups); assert not {'numpy', 'scipy', 'numba'} & sys.modules.keys()"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", code], cwd=REPOSITORY, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(outputs) == 1
