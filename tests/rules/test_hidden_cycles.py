"""Neither rules, nor `init`, nor a file's role hide a cycle."""

import pytest

from archline import read_snapshot
from archline.api.live_project import LiveProject
from tests.rules.projects import accept, found
from tests.support import SHOP, archline, commit, write

RULE = '[[rules]]\ntype = "layers"\nname = "Shop"\nlayers = ["shop.web : shop.orders : shop.db"]\n'
OTHER_RULE = '[[rules]]\ntype = "forbidden"\nname = "Offline"\nfrom = ["shop.db"]\nexternal = ["requests"]\n'
LINTER = """[importlinter]
root_package = shop
[importlinter:contract:a]
name = Apart
type = independence
modules =
    shop.web.style
    shop.db
"""
# No file takes a name from another, so this cycle loads from any end.
CYCLE = {
    "shop/db/session.py": "import shop.web.pages\n",
    "shop/web/pages.py": "import shop.orders.basket\nimport shop.orders.tax\n",
    "shop/orders/basket.py": "import shop.db.rows\nimport shop.orders.tax\n",
    "shop/orders/tax.py": "import shop.db.rows\n",
}
UPWARD = {"shop/db/session.py": "import shop.web.style\n"}


def codes(root, since=None):
    return [line.split()[1] for line in found(root, since)]


@pytest.mark.parametrize("since", [None, "HEAD"])
@pytest.mark.parametrize(
    "settings",
    [
        {"archline.toml": RULE.replace(" : shop.db", ' : shop.db", "top'), "top.py": ""},
        {"archline.toml": RULE.replace(" : ", '", "') + 'ignore = ["shop.db -> shop.web"]\n'},
        {"archline.toml": 'disable = ["layer-violation", "invalid-config"]\n' + RULE.replace(" : ", '", "')},
        {"shop/db/archline.toml": 'disable = ["upward-import"]\n'},
    ],
)
def test_an_import_that_may_go_up_still_closes_a_cycle(tmp_path, settings, since):
    commit(write(tmp_path, SHOP | settings))
    assert codes(write(tmp_path, UPWARD), since) == []
    assert codes(write(tmp_path, CYCLE), since) == ["import-cycle"]
    accept(tmp_path)


def test_beside_rules_a_plain_check_finds_cycles_but_leaves_the_order_to_them(tmp_path):
    commit(write(tmp_path, SHOP | {"archline.toml": OTHER_RULE}))
    assert (codes(write(tmp_path, UPWARD)), codes(tmp_path, "HEAD")) == ([], ["upward-import"])
    assert codes(write(tmp_path, CYCLE)) == ["import-cycle"]
    assert codes(write(tmp_path, {"archline.toml": OTHER_RULE + '[inference]\nfindings = "new"\n'})) == []


@pytest.mark.parametrize("code", ["upward-import", "import-cycle"])
def test_a_comment_with_either_code_excuses_such_a_cycle(tmp_path, code):
    commented = {"shop/db/session.py": f"import shop.web.pages  # archline: ignore[{code}]\n"}
    assert codes(write(tmp_path, SHOP | {"archline.toml": OTHER_RULE} | commented)) == []


def test_another_tool_s_rules_give_that_tool_s_verdict(tmp_path):
    assert (
        codes(write(tmp_path, SHOP | {".importlinter": LINTER, "a.py": "import b", "b.py": "import a"})) == []
    )


TACH = '[[modules]]\npath = "shop.db"\ndepends_on = []\n[[modules]]\npath = "shop.web"\n'


@pytest.mark.parametrize("settings", [{".importlinter": LINTER}, {"tach.toml": TACH}])
def test_beside_another_tool_s_rules_a_new_cycle_is_found_or_said_to_be_unsought(tmp_path, settings):
    inner = write(
        tmp_path.resolve() / "inner",
        SHOP | settings | {"shop/db/a.py": "import shop.db.b\n", "shop/db/b.py": ""},
    )
    commit(tmp_path)
    write(inner, {"shop/db/b.py": "import shop.db.a\n"})
    assert (
        codes(inner, "HEAD") == [each.code for each in LiveProject(inner, {}).findings()] == ["import-cycle"]
    )
    plain = archline("check", inner)
    assert plain.returncode == 0 and "Not looked for: cycles" in plain.stdout
    assert list(read_snapshot(tmp_path).check_report().unsought) == ["inner"]
    assert read_snapshot(inner, "HEAD").check_report().unsought == {}
    write(inner, {"archline.toml": '[inference]\nfindings = "all"\n'})
    assert (codes(inner), read_snapshot(inner).check_report().unsought) == (["import-cycle"], {})


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ("", "", ["Not looked for: upward imports, imports against the build."]),
        ('disable = ["upward-import"]\n', "", ["Not looked for: imports against the build."]),
        ("", '[inference]\nfindings = "new"\n', []),
        ("", '[inference]\nfindings = "all"\n', []),
    ],
)
def test_beside_our_own_rules_a_pass_says_what_it_left_out(tmp_path, before, after, said):
    commit(write(tmp_path, SHOP | {"archline.toml": f"{before}{OTHER_RULE}\n{after}"}))
    plain = archline("check", tmp_path)
    assert plain.returncode == 0
    assert [line for line in plain.stdout.splitlines() if line.startswith("Not looked")] == said
    assert "Not looked" not in archline("check", tmp_path, "--since", "HEAD").stdout


def test_entries_that_a_plain_check_does_not_look_for_stay_in_the_baseline(tmp_path):
    accept(write(tmp_path, SHOP | UPWARD))
    accept(write(tmp_path, {"archline.toml": OTHER_RULE}))
    assert "upward-import" in (tmp_path / "archline.baseline").read_text()


TANGLED = SHOP | {"shop/db/a.py": "import shop.db.b\n", "shop/db/b.py": "import shop.db.a\n"}


def test_init_accepts_today_s_findings_and_finds_the_next(tmp_path):
    assert "accepts the 1 finding of today" in archline("init", write(tmp_path, TANGLED)).stdout
    assert codes(tmp_path) == []
    assert codes(write(tmp_path, {"shop/db/session.py": "import shop.db.rows\n"})) == ["import-cycle"]


@pytest.mark.parametrize(("files", "findings"), [(SHOP, "all"), (TANGLED, "new")])
def test_the_text_of_init_passes_with_no_baseline(tmp_path, files, findings):
    text = archline("init", write(tmp_path, files), "--print").stdout
    assert f'\nfindings = "{findings}"\n' in text
    assert codes(write(tmp_path, {"archline.toml": text})) == []


@pytest.mark.parametrize("since", [None, "HEAD"])
@pytest.mark.parametrize(("folder", "head"), [("vendor", ""), ("made", "// @generated\n")])
@pytest.mark.parametrize(("last", "expected"), [("../app", 1), ("./a", 0)])
def test_vendored_and_generated_files_close_only_cycles_with_a_source(
    tmp_path, since, folder, head, last, expected
):
    files = {"app.js": f"import './{folder}/a';\n", f"{folder}/a.js": f"{head}import './b';\n"}
    commit(write(tmp_path, files | {f"{folder}/b.js": head}))
    assert len(found(write(tmp_path, {f"{folder}/b.js": f"{head}import '{last}';\n"}), since)) == expected


def test_an_import_between_vendored_files_can_close_a_cycle_with_a_source(tmp_path):
    commit(
        write(
            tmp_path, {"app.js": "import './vendor/a';", "vendor/a.js": "", "vendor/b.js": "import '../app';"}
        )
    )
    assert found(write(tmp_path, {"vendor/a.js": "import './b';"}), "HEAD") == ["vendor/a.js:1 import-cycle"]
