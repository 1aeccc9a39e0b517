"""A file's imports stay old when it moves, but from its new place they can break a rule or the order."""

import pytest

from archline import read_snapshot
from tests.rules.projects import accept
from tests.support import commit, write

FORM = "import shop.web.style\n" + "".join(f"def field{n}(): ...\n" for n in range(9))
SHOP = dict.fromkeys(("shop/__init__.py", "shop/web/style.py", "shop/db/rows.py", "shop/kit/text.py"), "") | {
    "shop/web/page.py": "import shop.db.rows\n"
}
RULES = [
    'type = "layers"\nlayers = ["shop.web", "shop.db"]',
    'type = "forbidden"\nfrom = ["shop.db"]\nto = ["shop.web"]',
    'type = "acyclic"\nwithin = ["shop"]',
    'type = "dependencies"\nmodules = [{ paths = ["shop.web"] }, { paths = ["shop.db"], depends-on = [] }]',
]


def settings(rule):
    return {"archline.toml": f'[[rules]]\nname = "Ours"\n{rule}\n'}


def broken(root, since=None):
    return [(each.path, each.contract) for each in read_snapshot(root, since).check_report().failing]


@pytest.mark.parametrize("rule", RULES)
def test_a_move_that_breaks_a_rule_fails_until_it_is_accepted(tmp_path, rule):
    commit(write(tmp_path, SHOP | settings(rule) | {"shop/web/form.py": FORM}))
    write(tmp_path, {"shop/web/form.py": None, "shop/db/form.py": FORM})
    assert broken(tmp_path, "HEAD") == broken(tmp_path) != []
    accept(tmp_path)
    assert broken(tmp_path, "HEAD") == []


@pytest.mark.parametrize(("folder", "fails"), [("db", True), ("kit", False), ("web/forms", False)])
def test_with_no_rule_a_move_fails_if_it_makes_the_first_import_up_between_two_folders(
    tmp_path, folder, fails
):
    commit(write(tmp_path, SHOP | {"shop/web/form.py": FORM}))
    write(tmp_path, {"shop/web/form.py": None, f"shop/{folder}/form.py": FORM})
    assert broken(tmp_path, "HEAD") == [("shop/db/form.py", None)] * fails


@pytest.mark.parametrize("is_used_back", [True, False])
def test_so_does_one_that_ties_a_new_folder_and_the_old_one_together(tmp_path, is_used_back):
    users = {f"shop/web/view{n}.py": "import shop.web.form\n" * is_used_back for n in range(3)}
    commit(write(tmp_path, SHOP | users | {"shop/web/form.py": FORM}))
    users = {path: text.replace("web.form", "forms.form") for path, text in users.items()}
    write(tmp_path, users | {"shop/web/form.py": None, "shop/forms/form.py": FORM})
    assert broken(tmp_path, "HEAD") == broken(tmp_path) == [("shop/forms/form.py", None)] * is_used_back


@pytest.mark.parametrize("name", ["aaa", "zzz"])
def test_a_renamed_folder_keeps_its_old_cycle(tmp_path, name):
    commit(write(tmp_path, SHOP | {"shop/db/form.py": FORM}))
    (tmp_path / "shop/db").rename(tmp_path / "shop" / name)
    assert broken(write(tmp_path, {"shop/web/page.py": f"import shop.{name}.rows\n"}), "HEAD") == []


def test_so_does_one_that_takes_over_the_name_of_another(tmp_path):
    def shop(old, new):
        users = {f"shop/web/view{n}.py": f"import shop.{old}.rows, shop.{new}.form\n" for n in range(3)}
        return users | {f"shop/{old}/rows.py": "ROWS = []\n", f"shop/{new}/form.py": FORM}

    commit(write(tmp_path, {"shop/__init__.py": "", "shop/web/style.py": ""} | shop("store", "next")))
    write(tmp_path, dict.fromkeys(shop("store", "next")) | shop("legacy", "store"))
    assert broken(tmp_path, "HEAD") == []


def test_a_move_fails_if_it_lifts_the_imported_file(tmp_path):
    text = FORM.replace("web.style", "db.rows")
    commit(write(tmp_path, SHOP | {"shop/db/form.py": text, "shop/db/pool.py": "import shop.db.form\n"}))
    write(
        tmp_path,
        {"shop/db/form.py": None, "shop/web/form.py": text, "shop/db/pool.py": "import shop.web.form\n"},
    )
    assert broken(tmp_path, "HEAD") == [("shop/db/pool.py", None)]


def test_a_move_may_not_start_an_illegal_chain(tmp_path):
    form = FORM.replace("web.style", "kit.text")
    commit(write(tmp_path, SHOP | settings(RULES[0]) | {"shop/web/form.py": form, "shop/kit/text.py": FORM}))
    write(tmp_path, {"shop/web/form.py": None, "shop/db/form.py": form})
    assert broken(tmp_path, "HEAD") == [("shop/db/form.py", "Ours")]


@pytest.mark.parametrize("rule", RULES)
def test_an_old_violation_stays_old_when_its_file_moves(tmp_path, rule):
    commit(write(tmp_path, SHOP | settings(rule) | {"shop/db/form.py": FORM}))
    write(tmp_path, {"shop/db/form.py": None, "shop/db/old/sheet.py": FORM})
    assert broken(tmp_path) and not broken(tmp_path, "HEAD")


@pytest.mark.parametrize("rule", RULES)
def test_or_when_a_layer_is_renamed_in_the_rule_too(tmp_path, rule):
    files = SHOP | settings(rule) | {"shop/db/form.py": FORM}
    commit(write(tmp_path, files))
    write(tmp_path, dict.fromkeys(files))
    write(
        tmp_path, {path.replace("db", "store"): text.replace("db", "store") for path, text in files.items()}
    )
    assert broken(tmp_path) and not broken(tmp_path, "HEAD")
