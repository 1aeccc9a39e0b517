import json

from msgspec.structs import replace

from archline import open_project, read_graph
from archline.report.map.page import map_data, page_html
from archline.report.map.plan_data import plan_data
from tests.report.maps import BROKEN, TANGLED, chain, data_of, graph_file
from tests.support import SHOP, write


def imports_in(data):
    paths, imports = data["files"]["path"], data["imports"]
    rows = zip(imports["source"], imports["line"], imports["target"], imports["phrase"], strict=True)
    return {(paths[a], line, paths[b], data["phrases"][phrase]) for a, line, b, phrase in rows}


def wrong_in(data):
    paths = data["files"]["path"]
    return [(paths[a], paths[b], message.partition(":")[0]) for a, b, message, _ in data["wrong"]]


def test_the_data_is_plain_and_holds_each_import(tmp_path):
    data = data_of(write(tmp_path, BROKEN))
    assert json.loads(json.dumps(data)) == data
    assert ("shop/db/session.py", 3, "shop/web/style.py", "COLOUR") in imports_in(data)
    assert data["imports"]["source"] == sorted(data["imports"]["source"])
    assert wrong_in(data) == [("shop/db/session.py", "shop/web/style.py", "layer-violation")]


def test_a_known_finding_is_marked_but_is_not_new(tmp_path):
    loaded = read_graph(write(tmp_path, BROKEN))
    (finding,) = loaded.check()
    for known in (True, False):
        findings = [replace(finding, known=known)]
        data = map_data(
            loaded.architecture(), loaded.state.codebase, "demo", findings=findings, is_checked=True
        )
        assert [is_new for *_, is_new in data["wrong"]] == [not known]


def test_a_folder_below_the_settings_has_its_own_paths(tmp_path):
    data = data_of(write(tmp_path, BROKEN) / "shop")
    assert ("db/session.py", 3, "web/style.py", "COLOUR") in imports_in(data)
    assert wrong_in(data) == [("db/session.py", "web/style.py", "layer-violation")]


def test_without_a_review_the_order_decides_and_types_are_spared(tmp_path):
    typed = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import shop.orders.tax\n"
    loaded = read_graph(write(tmp_path, BROKEN | {"shop/db/types.py": typed}))
    data = map_data(loaded.architecture(), None, "demo")
    assert wrong_in(data) == [("shop/db/session.py", "shop/web/style.py", "")]
    # Where the findings are known, nothing is estimated.
    assert wrong_in(map_data(loaded.architecture(), loaded.state.codebase, "demo", is_checked=True)) == []


def test_a_folder_whose_name_is_not_text(tmp_path):
    architecture = read_graph(write(tmp_path, SHOP)).architecture()
    assert '"name":"caf\\\\udce9"' in page_html(map_data(architecture, None, "caf\udce9"))


def test_a_cycle_in_a_graph_file_has_one_edge_that_goes_up(tmp_path):
    data = data_of(graph_file(tmp_path, chain("abca")))
    assert len(data["imports"]["source"]) == 3
    assert len(data["wrong"]) == 1


def test_the_codebase_may_be_newer_than_the_architecture(tmp_path):
    architecture = read_graph(write(tmp_path, SHOP)).architecture()
    write(tmp_path, {"shop/orders/tax.py": None, "shop/new.py": "", "shop/web/style.py": "import shop.new"})
    data = map_data(architecture, read_graph(tmp_path).state.codebase, "demo")
    assert {source for source, *_ in imports_in(data)} == {
        "shop/web/pages.py",
        "shop/orders/basket.py",
        "shop/db/rows.py",
    }


def test_a_plan_says_which_edges_and_files_each_step_cures(tmp_path):
    cure, untangling = plan_data(open_project(write(tmp_path, TANGLED)).fix())["steps"]
    assert ["shop/db/session.py", "shop/web/style.py"] in cure["ends"]
    assert untangling["frees"] == ["shop/orders/basket.py", "shop/orders/tax.py"]


def test_a_deferred_import_makes_a_tangle_and_one_for_types_does_not(tmp_path):
    typed = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import shop.db.rows\n"
    data = data_of(write(tmp_path, TANGLED | {"shop/db/session.py": typed}))
    tangles = [[data["files"]["path"][node] for node in tangle] for tangle in data["tangles"]]
    assert tangles == [["shop/orders/basket.py", "shop/orders/tax.py"]]
