import json

import pytest

import archline as api
from archline.history.coupling import couplings
from archline.history.recent import recent_changes
from tests.changing import change, shallow_clone
from tests.report.maps import graph_file
from tests.support import SHOP, archline, archline_json, commit, write

NOW, DAY = 1_800_000_000, 86_400
ROWS, TAX, PAGES = "shop/db/rows.py", "shop/orders/tax.py", "shop/web/pages.py"
SESSION, STYLE, BASKET = "shop/db/session.py", "shop/web/style.py", "shop/orders/basket.py"
# Web imports orders, and that imports db. Nothing joins web and db.
PROJECT = SHOP | {
    "archline.toml": "[subsystems]\n"
    + "".join(f'{name} = ["shop/{name}/"]\n' for name in ("web", "orders", "db")),
    "tests/test_rows.py": "from shop.db import rows\nfrom tests import helpers\n",
    "tests/helpers.py": "",
}


@pytest.fixture
def shop(tmp_path):
    return commit(write(tmp_path / "shop", PROJECT))


def files_of(found):
    return [(each["path"], each["commits"], each["used_by"]) for each in found["files"]]


def test_a_hotspot_is_both_used_and_changed(shop):
    change(shop, PAGES, "tests/helpers.py", times=4)  # Nothing in the product uses these.
    change(shop, SESSION, TAX, times=2)
    found = archline_json("hotspots", shop)
    assert files_of(found) == [(TAX, 3, 2), (SESSION, 3, 1)]
    assert found["notice"] is None and found["couplings"] == []
    assert json.loads(api.to_json(api.read_snapshot(shop).hotspots())) == found
    assert files_of(archline_json("hotspots", shop / "shop/db", "--top", 1)) == [("session.py", 3, 1)]


def test_subsystems_that_change_together_without_an_import(shop, tmp_path):
    change(shop, STYLE, SESSION, times=5)
    change(shop, STYLE, TAX, times=5)  # Web imports orders.
    [found] = archline_json("hotspots", shop)["couplings"]
    assert (found["subsystems"], found["files"]) == (["db", "web"], [SESSION, STYLE])
    assert (found["commits"], found["file_commits"]) == (5, 5)

    assert archline("hotspots", shop, "--output", tmp_path / "out").stdout == ""
    text = (tmp_path / "out").read_text()
    assert f"  db and web, in 5 commits\n    All of them, up to {found['last']}, changed both" in text
    assert "Test" not in text and "example.invalid" not in text


def test_a_change_that_runs_along_imports_is_no_coupling(shop):
    change(shop, PAGES, BASKET, ROWS, times=6)
    assert archline_json("hotspots", shop)["couplings"] == []


def test_sweeps_chance_meetings_and_old_ties_are_no_couplings():
    def found(*commits):
        history = api.History(
            [api.Commit("", NOW - days * DAY, files, size) for days, files, size in commits]
        )
        return [each.files for each in couplings(history, {"a": "north", "b": "south"}, [])]

    both, only_a, only_b = (0, ("a", "b"), 2), (0, ("a",), 1), (0, ("b",), 1)
    assert found(*[both] * 5) == found(*[both] * 5, *[only_a] * 50) == [("a", "b")]
    assert found(*[both] * 4) == []
    assert found(*[both] * 5, *[only_a, only_b] * 50) == []
    assert found(*[(0, ("a", "b"), 16)] * 5) == []
    assert found(only_a, *[(1100, ("a", "b"), 2)] * 5) == []


def test_only_the_last_year_counts_in_a_long_history():
    def recent(days_apart):
        times = (NOW - age * days_apart * DAY for age in range(500))
        return recent_changes(api.History([api.Commit("", time, ("a.py",), 1) for time in times]))

    assert (recent(1).counts, recent(1).since) == ({"a.py": 365}, "2026-01-16")
    assert recent(10).counts == {"a.py": 300}


def test_without_a_whole_history_it_says_so_and_uses_imports(shop, tmp_path):
    change(shop, STYLE, SESSION, times=6)
    inputs = {
        "not in a git repository": write(tmp_path / "plain", PROJECT),
        "shallow": shallow_clone(shop, tmp_path / "clone", depth=6),
        "not a folder": graph_file(tmp_path, [(TAX, ROWS), (BASKET, ROWS), (BASKET, TAX)]),
    }
    for cause, path in inputs.items():
        found, done = archline_json("hotspots", path), archline("hotspots", path)
        assert cause in found["notice"] and found["notice"] in done.stdout
        assert "By imports alone" in done.stdout and done.returncode == 0
        assert (files_of(found)[0], found["couplings"], found["since"]) == ((ROWS, None, 2), [], None)


def test_a_list_of_nothing_is_refused(shop):
    done = archline("hotspots", shop, "--top", 0)
    assert (done.returncode, done.stderr) == (2, "archline: --top must be at least 1, and not 0\n")
