"""A branch cannot excuse itself unseen, and is not accused where it excuses nothing more."""

import pytest

from archline import read_snapshot
from tests.api.test_subfolders import LAYERS, SESSION, UPWARD, below
from tests.support import SHOP, archline, archline_json, commit, git, write

IGNORED = "from shop.web import style  # archline: ignore[upward-import] For now.\n"
ENTRY = f"format 1\n{SESSION} -> shop/web/style.py upward-import\n"
ONLY_SHOP = 'exclude = ["/*", "!/shop"]\n'
DISABLED = 'disable = ["upward-import"]'
MODULES = """[[rules]]
type = "dependencies"
name = "Modules"
modules = [{ paths = ["shop.web", "shop.orders"], depends-on = ["shop.orders", "shop.db"] }, %s]
"""
DB = '{ paths = ["shop.db"], depends-on = [] }'
CONTRACT = """[importlinter]
root_package = shop
[importlinter:contract:a]
name = A
type = layers
layers =
  shop.web
  shop.db
"""


def added(root, before, after):
    write(commit(write(root, SHOP | before)), after)
    return [
        f"{each.path}:{each.line} {each.message}"
        for each in read_snapshot(root, "HEAD").check_report().exceptions
    ]


def settings(text):
    return {"archline.toml": text}


@pytest.mark.parametrize(
    ("before", "after", "told"),
    [
        (
            {},
            {SESSION: IGNORED},
            f"{SESSION}:1 A comment now excuses upward-import on the import of shop/web/style.py",
        ),
        ({SESSION: IGNORED}, {SESSION: IGNORED.replace("[upward-import]", "")}, "now excuses any finding"),
        ({SESSION: IGNORED}, {SESSION: IGNORED.replace("style", "pages")}, "import of shop/web/pages.py"),
        ({}, {SESSION: "# @generated\n" + UPWARD}, "now counts as generated"),
        (
            {},
            {SESSION: UPWARD, "archline.baseline": ENTRY},
            "archline.baseline:2 The baseline now accepts upward-import",
        ),
        ({}, settings('\nexclude = ["session.py"]'), "archline.toml:2 The settings now exclude 'session.py'"),
        ({}, {"shop/db/archline.toml": 'disable = ["upward-import"]'}, "now disable upward-import"),
        ({}, settings('[roles]\ntest = ["db"]'), "now count 'db' as test"),
        ({}, settings('[inference]\nkinds = ["runtime"]'), "no longer call deferred imports upward"),
        ({}, settings('[inference]\nfindings = "new"'), "no longer have a plain check"),
        (settings(LAYERS), {"archline.toml": None}, "The rule 'Shop' is gone"),
        (settings(ONLY_SHOP + LAYERS), settings(ONLY_SHOP), "The rule 'Shop' is gone"),
        (settings(ONLY_SHOP), {SESSION: UPWARD, "archline.baseline": ENTRY}, "The baseline now accepts"),
        (
            {SESSION: "import os\nimport sys\n"},
            {SESSION: None, "shop/db/link.py": "# @generated\nimport os\nimport sys\n"},
            "now counts as generated",
        ),
        (
            settings('exclude = ["t*", "!tax.py"]'),
            settings('exclude = ["!tax.py", "t*"]'),
            "exclude 'tax.py'",
        ),
        (
            settings('roles.test = ["t*", "!tax.py"]'),
            settings('roles.test = ["t*"]'),
            "count 'tax.py' as test",
        ),
        (settings('roles.source = ["t*"]'), settings('roles.source = ["t*", "!tax.py"]'), "no longer count"),
        ({"archline.toml": "", "shop/archline.toml": ""}, settings(DISABLED), "now disable"),
        (
            settings('inference.findings = "all"'),
            {"shop/archline.toml": 'inference.findings = "new"'},
            "plain check",
        ),
        ({".importlinter": CONTRACT}, settings("other-tools = []"), "The rule 'A' is gone"),
        (
            {".importlinter": CONTRACT},
            {".importlinter": CONTRACT + "ignore_imports = shop.db.* -> shop.web.*"},
            "added to `ignore`",
        ),
        (
            settings(LAYERS),
            settings(LAYERS.replace('web", "', "web : ")),
            "now lets 'shop.db' import 'shop.web'",
        ),
        (settings(LAYERS), settings(LAYERS + "indirect = false"), "`indirect` changed from true to false"),
        (settings(LAYERS), settings(LAYERS + 'kinds = ["runtime", "type"]'), "'deferred' taken from `kinds`"),
        (
            settings(MODULES % DB),
            settings(MODULES % DB.replace("[]", '["shop.web"]')),
            "added to `depends-on`, for 'shop.db'",
        ),
        (settings(MODULES % DB), settings(MODULES % '{ paths = ["shop.db"] }'), "no longer has `depends-on`"),
        (
            settings(MODULES % DB),
            settings(MODULES % DB.replace(" }", ", unchecked = true }")),
            "`unchecked` changed",
        ),
    ],
)
def test_an_exception_is_listed(tmp_path, before, after, told):
    (line,) = added(tmp_path, before, after)
    assert told in line


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({SESSION: IGNORED}, {SESSION: "\n# archline: ignore[upward-import] Other words.\n" + UPWARD}),
        ({SESSION: IGNORED.replace("[upward-import]", "")}, {SESSION: IGNORED}),
        ({SESSION: IGNORED}, {SESSION: None, "shop/db/link.py": IGNORED}),
        ({SESSION: UPWARD, "archline.baseline": ENTRY}, {"archline.baseline": "# Why.\n" + ENTRY}),
        ({}, settings(LAYERS)),
        (settings('exclude = ["old"]'), settings("")),
        (settings(LAYERS), settings(LAYERS.replace("Shop", "Tiers") + 'reason = "Why."')),
        (settings(LAYERS), settings(LAYERS.replace('web", ', 'web", "shop.orders", '))),
        (settings(LAYERS + "indirect = false"), settings(LAYERS)),
        (
            settings(LAYERS),
            {"archline.toml": None, "pyproject.toml": LAYERS.replace("[[", "[[tool.archline.")},
        ),
        (settings(MODULES % '{ paths = ["shop.db"] }'), settings(MODULES % DB)),
        (settings("rules = ["), settings(LAYERS)),
        (settings(ONLY_SHOP), settings(ONLY_SHOP + LAYERS)),
        (settings(ONLY_SHOP) | {SESSION: UPWARD, "archline.baseline": ENTRY}, settings(ONLY_SHOP + "# Why.")),
        (settings('roles.test = ["t*"]'), settings('roles.test = ["t*", "!tax.py"]')),
        (settings('exclude = ["a", "b", "!c"]'), settings('exclude = ["b", "a", "!c"]')),
        (settings(DISABLED), {"shop/archline.toml": DISABLED}),
    ],
)
def test_what_excuses_nothing_more_is_not(tmp_path, before, after):
    assert added(tmp_path, before, after) == []


def test_a_moved_folder_takes_its_exceptions_along(tmp_path):
    files = {SESSION: UPWARD, "shop/db/rows.py": IGNORED, "archline.baseline": ENTRY}
    commit(write(tmp_path, below("backend", SHOP | files | settings('exclude = ["old"]\n' + LAYERS))))
    git(tmp_path, "mv", "backend", "server")
    for folder in (tmp_path, tmp_path / "server"):
        assert read_snapshot(folder, "HEAD").check_report().exceptions == []


def test_they_are_shown_everywhere_and_fail_only_on_request(tmp_path):
    write(commit(write(tmp_path, SHOP)), {SESSION: IGNORED})
    for words in (
        "check --since HEAD",
        "check --since HEAD --format github",
        "diff HEAD",
        "diff HEAD --format markdown",
    ):
        done = archline(*words.split(), cwd=tmp_path)
        assert done.returncode == 0 and "A comment now excuses" in done.stdout
    for words in ("check --since HEAD", "diff HEAD"):
        assert [each["path"] for each in archline_json(*words.split(), cwd=tmp_path)["exceptions"]] == [
            SESSION
        ]
    assert archline("check", "--since", "HEAD", "--no-new-exceptions", cwd=tmp_path).returncode == 1
    assert "needs --since" in archline("check", "--no-new-exceptions", cwd=tmp_path).stderr


def test_an_external_module_keeps_its_name_in_a_subfolder(tmp_path):
    entry = f"format 1\n{SESSION} -> requests forbidden-import Offline\n"
    write(commit(write(tmp_path, SHOP)), {SESSION: "import requests", "archline.baseline": entry})
    (exception,) = read_snapshot(tmp_path / "shop", "HEAD").check_report().exceptions
    assert exception.message.endswith("for db/session.py -> requests.")


@pytest.mark.parametrize("folder", ["shop/db", "shop/new"])
def test_settings_that_exclude_every_source_of_their_folder_are_listed(tmp_path, folder):
    after = {f"{folder}/archline.toml": 'exclude = ["*.py"]\n', f"{folder}/session.py": UPWARD}
    assert [each.partition(" ")[0] for each in added(tmp_path, {}, after)] == [f"{folder}/archline.toml:1"]
