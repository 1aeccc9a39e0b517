"""Vendored and auxiliary files have a place, but neither shape the product's map nor hide a finding."""

from itertools import pairwise

from archline import read_graph, read_snapshot
from archline.report.lens_text import layer_title
from tests.support import SHOP, archline, archline_json, commit, write

BESIDE = {
    **{f"examples/e{n}/run.py": "import shop.web.style\nfrom . import kit\n" for n in range(12)},
    **{f"examples/e{n}/kit.py": "import shop.db.rows\n" for n in range(12)},
    **{f"third_party/zip/z{n}.py": "from . import z0\n" for n in range(20)},
    "shop/db/migrations/first.py": "import shop.web.pages\n",
}


def failing(root, since=None):
    return [(each.path, each.code) for each in read_snapshot(root, since).check_report().failing]


def test_the_product_s_map_is_as_it_would_be_alone(tmp_path):
    def places(found):
        keys = "cluster", "level", "centrality"
        return {file["path"]: [file[key] for key in keys] for file in found["files"] if file["path"] in SHOP}

    alone = archline_json("map", write(tmp_path, SHOP))
    beside = archline_json("map", write(tmp_path, BESIDE))
    assert (places(beside), beside["subsystems"]) == (places(alone), alone["subsystems"])
    assert beside["set_aside"] == {"auxiliary": 25, "vendored": 20}
    assert (
        "Set aside: 25 auxiliary files (examples, db/migrations) and 20" in archline("map", tmp_path).stdout
    )


def test_an_auxiliary_file_stands_just_above_what_it_serves(tmp_path):
    place = read_graph(write(tmp_path, SHOP | BESIDE)).architecture().position_of
    paths = "shop/db/rows.py", "shop/db/migrations/first.py", "shop/web/pages.py", "examples/e0/run.py"
    assert all(place(low).height < place(high).height for low, high in pairwise(paths))
    assert layer_title(place("examples/e0/run.py")) == "auxiliary, set aside from the layers"


def test_the_folder_that_was_opened_is_mapped(tmp_path):
    commit(write(tmp_path, SHOP | BESIDE))
    for folder in ("examples", "examples/e0", "third_party/zip"):
        found = archline_json("map", tmp_path / folder)
        assert sum(each["files"] for each in found["subsystems"]) == len(found["files"])
    assert {file["role"] for file in archline_json("map", tmp_path / "examples")["files"]} == {"source"}


def test_product_code_that_starts_to_import_an_example_fails(tmp_path):
    commit(write(tmp_path, SHOP | BESIDE))
    assert failing(tmp_path) == []
    write(tmp_path, {"shop/web/pages.py": SHOP["shop/web/pages.py"] + "import examples.e0.kit\n"})
    assert failing(tmp_path, "HEAD") == [("shop/web/pages.py", "upward-import")]


def test_a_cycle_through_an_auxiliary_file_is_found(tmp_path):
    commit(write(tmp_path, SHOP | BESIDE | {"archline.toml": '[roles]\nauxiliary = ["examples/"]\n'}))
    write(tmp_path, {"shop/db/session.py": "import examples.e0.kit\n"})
    assert failing(tmp_path, "HEAD") == [("shop/db/session.py", "import-cycle")]


def test_declared_rules_see_auxiliary_files(tmp_path):
    rule = '[[rules]]\ntype = "layers"\nname = "Shop"\nlayers = ["shop.web", "shop.db"]\n'
    write(tmp_path, SHOP | BESIDE | {"archline.toml": rule})
    assert [path for path, _ in failing(tmp_path)] == ["shop/db/migrations/first.py"]


def test_an_annotation_keeps_its_edges_but_is_not_central(tmp_path):
    files = {f"p/U{n}.java": f"package p; @Beta class U{n} {{ Core core; }}" for n in range(4)}
    files["p/Core.java"] = "package p; @Beta class Core {}"
    files["p/Beta.java"] = "package p; import java.lang.annotation.*; @Documented @interface Beta {}"
    place = read_graph(write(tmp_path, files)).architecture().position_of
    core, beta = place("p/Core.java").centrality, place("p/Beta.java").centrality
    assert beta["in_degree"] == 5
    assert beta["eigenvector"] < core["eigenvector"] == 1
