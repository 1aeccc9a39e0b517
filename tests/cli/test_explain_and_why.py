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
    assert archline("explain", "all.ts", cwd=tmp_path).stdout.endswith("Used by 1 file:\n  a.ts\n")


BANK = """
    === bank/__init__.py
    from bank.rates import rate
    === bank/rates.py
    BASE = 2


    def rate():
        return BASE


    def close(): ...
    === bank/loans.py
    from bank import rate


    def interest(debt):
        return debt * rate()


    def close(): ...
    === bank/pages.py
    from bank import loans


    def statement():
        return loans.interest(5)
    === web/index.ts
    export * from "./theme";
    === web/theme.ts
    export const colour = "green";
    === web/page.ts
    import { colour as ink } from "./index";
    export const title = () => ink;
"""


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    return commit(write(tmp_path_factory.mktemp("bank"), BANK))


@pytest.mark.parametrize("name", ["rate", "rates.py:rate", "bank/__init__.py:rate", "bank.rates.rate"])
def test_explain_gives_what_a_declaration_uses_and_its_users_through_barrels(bank, name):
    found = archline_json("explain", name, cwd=bank)
    assert (found["path"], found["sort"], found["line"]) == ("bank/rates.py", "function", 4)
    assert [each["target_name"] for each in found["uses"]] == ["BASE"]
    assert [(each["source"], each["source_name"], each["line"]) for each in found["users"]] == [
        ("bank/__init__.py", None, 1),
        ("bank/loans.py", "interest", 5),
    ]


def test_explain_follows_a_star_and_an_alias(bank):
    assert archline("explain", "colour", cwd=bank).stdout == (
        "web/theme.ts:1: constant colour, 1 line\n\nIt uses nothing of the project.\n\n"
        "Used by\n  title  web/page.ts:2\n"
    )


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("close", "'close' is declared in 2 files: name one, such as bank/loans.py:close or"),
        ("rates.py:rat", "bank/rates.py declares no 'rat' at its top level. Did you mean 'rate'?"),
        ("bank:rate", "bank is a folder"),
        ("nothing", "no analysed file is called 'nothing'"),
    ],
)
def test_a_name_must_lead_to_one_declaration(bank, name, message):
    done = archline("explain", name, cwd=bank)
    assert done.returncode == 2 and message in done.stderr


def test_why_gives_the_chain_of_declarations(bank):
    assert archline("why", "bank/pages.py", "BASE", cwd=bank).stdout.splitlines() == [
        "bank/pages.py reaches BASE in 3 steps.",
        "",
        "  bank/pages.py:5 statement  ->  bank/loans.py interest (deferred)",
        "  bank/loans.py:5 interest   ->  bank/rates.py rate (deferred)",
        "  bank/rates.py:5 rate       ->  bank/rates.py BASE (deferred)",
    ]


def test_a_declaration_does_not_reach_all_that_its_file_imports(bank):
    assert archline_json("why", "loans.py:close", "bank/rates.py", cwd=bank)["total"] == 0
    assert archline_json("why", "interest", "bank/rates.py", cwd=bank)["total"] == 1


def test_explain_gives_a_folder_s_neighbours(shop):
    found = archline_json("explain", "shop/orders", cwd=shop)
    assert (found["files"], found["uses"], found["users"]) == (3, {"shop/db/": 2}, {"shop/web/": 1})
    assert found["most_used"] == {"shop/orders/basket.py": 1, "shop/orders/tax.py": 1}
    assert "Its files use\n  2  shop/db/\n" in archline("explain", "shop/orders", cwd=shop).stdout
