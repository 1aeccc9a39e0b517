import pytest

from tests.support import SHOP, archline, archline_json, commit, write


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return commit(write(tmp_path_factory.mktemp("shop"), SHOP))


def test_explain_gives_the_reach_by_distance(shop):
    found = archline_json("explain", "session.py", cwd=shop / "shop/db")
    assert (found["path"], found["layer"], found["importers"]) == ("shop/db/session.py", "lower", 1)
    assert [(ring["distance"], ring["files"]) for ring in found["reach"]] == [(1, 1), (2, 2), (3, 1)]
    assert "A change here can reach 4 files" in archline("explain", "shop.db.session", cwd=shop).stdout


def test_an_unknown_file_gets_the_nearest_names(shop):
    done = archline("explain", "shop/db/row.py", cwd=shop)
    assert done.returncode == 2
    assert "Did you mean 'shop/db/rows.py'" in done.stderr


def test_why_gives_every_shortest_chain_with_its_lines(shop):
    found = archline_json("why", "shop/web", "shop.db.session", cwd=shop)
    assert found["total"] == 2
    assert [
        [(file_edge["source"], file_edge["line"]) for file_edge in chain] for chain in found["chains"]
    ] == [
        [("shop/web/pages.py", 1), ("shop/orders/basket.py", 1), ("shop/db/rows.py", 2)],
        [("shop/web/pages.py", 2), ("shop/orders/tax.py", 1), ("shop/db/rows.py", 2)],
    ]


def test_why_says_when_only_the_other_way_is_open(shop):
    said = archline("why", "shop/db", "shop/web", cwd=shop).stdout
    assert said == "shop/db does not reach shop/web. But shop/web reaches shop/db.\n"


def test_a_misspelt_base_name_gets_the_nearest_paths(tmp_path):
    done = archline("explain", "bakset.py", cwd=write(tmp_path, SHOP))
    assert done.returncode == 2
    assert "Did you mean 'shop/orders/basket.py'?" in done.stderr


def test_explain_claims_no_more_than_imports_show(tmp_path):
    files = {
        "sum.c": "",
        "a.ts": "import { b } from './all'",
        "all.ts": "export * from './b'",
        "b.ts": "export let b",
    }
    write(tmp_path, files)
    assert "It may still be run, linked" in archline("explain", "sum.c", cwd=tmp_path).stdout
    assert "only for what it passes on" in archline("explain", "all.ts", cwd=tmp_path).stdout
