"""The same settings give the same findings, however they came to be, and a fault costs only its own part."""

import random

import pytest

from archline.api.live_project import LiveProject
from tests.server.editor import Editor
from tests.support import SHOP, commit, write

SETTINGS, ROWS, TAX = "archline.toml", "shop/db/rows.py", "shop/orders/tax.py"


def forbid(name, source, target):
    return f'[[rules]]\nname = "{name}"\ntype = "forbidden"\nfrom = ["{source}"]\nto = ["{target}"]\n\n'


OLD, NEW = forbid("old", "shop.db.rows", "shop.db.session"), forbid("new", "shop.orders.tax", "shop.db")
OTHER = forbid("other", "shop.web.style", "shop.db")
MODULES = '[[rules]]\nname = "m"\ntype = "dependencies"\n[[rules.modules]]\npaths = ["shop.db"]\n\n'
FAULTS = [
    ("exclud = []\n" + NEW, 0, "this setting is not applied"),
    ("exclude = [\n\n" + NEW, 2, "this setting is not applied"),
    ("[inferenc]\nmethod = 'rules'\n" + NEW, 0, "this table is not applied"),
    (OTHER.replace("from", "form") + NEW, 3, "this rule is not applied"),
    (OTHER.replace('"other"', '"oth') + NEW, 1, "this rule is not applied"),
    (NEW + MODULES.replace("paths", "path"), 10, "this rule is not applied"),
    (NEW + "[[rul", 6, "this rule is not applied"),
    (OTHER.replace("style", "stile") + NEW, 3, "matches no file"),
]


def test_a_fault_keeps_no_deleted_rule_in_force_and_no_new_one_out(editor):
    editor.open(SETTINGS, OLD)
    for text, line, said in FAULTS:
        editor.change(SETTINGS, OLD)
        editor.expect(TAX)
        editor.expect(SETTINGS)
        editor.expect(ROWS, (1, "forbidden-import"))
        editor.change(SETTINGS, text)
        editor.expect(SETTINGS, (line, "invalid-config"))
        assert said in editor.diagnostics(SETTINGS)[0]["message"]
        editor.expect(ROWS)
        editor.expect(TAX, (0, "forbidden-import"))


def test_a_fault_in_a_closed_file_is_told(shop):
    with Editor(write(shop, {SETTINGS: "exclud = []\n" + NEW})) as editor:
        editor.expect(TAX, (0, "forbidden-import"))
        editor.until(
            lambda: "archline.toml:1: Unknown key 'exclud'" in str(editor.sent("window/showMessage"))
        )


def test_a_half_typed_setting_does_not_have_the_project_read_again(tmp_path):
    start = 'exclude = ["tax.py"]\n'
    project = LiveProject(write(tmp_path.resolve(), SHOP | {SETTINGS: start}), {})
    workspace, typed = project.workspace, 'disable = ["upward-import"]\n' + OLD
    for length in range(len(typed)):
        project.edit(project.root / SETTINGS, start + typed[:length])
        assert project.workspace is workspace


def test_a_conflict_in_the_baseline_leaves_both_sides_accepted(tmp_path):
    sides = [f"{ROWS} -> shop/db/session.py forbidden-import old", f"{TAX} -> {ROWS} forbidden-import new"]
    baseline = "format 1\n<<<<<<< ours\n{}\n=======\n{}\n>>>>>>> theirs\n".format(*sides)
    root = write(tmp_path.resolve(), SHOP | {SETTINGS: OLD + NEW, "archline.baseline": baseline})
    found = [(each.path, each.line) for each in LiveProject(root, {}).findings()]
    assert found == [("archline.baseline", line) for line in (2, 4, 6)]


@pytest.mark.parametrize("name", [SETTINGS, "shop/archline.toml", "pyproject.toml"])
def test_after_any_damage_the_findings_are_those_of_a_restart(tmp_path, name):
    chance, root = random.Random(name), commit(write(tmp_path.resolve(), SHOP))
    project, file = LiveProject(root, {}), root / name
    for _ in range(30):
        text = 'exclude = ["pages.py"]\n' + "".join(chance.sample([OLD, NEW, OTHER, MODULES], 2))
        if name == "pyproject.toml":
            text = "[tool.archline]\n" + text.replace("[[", "[[tool.archline.")
        for _ in range(chance.randrange(3)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(["", "x", '"', "[", "\n"]) + text[at + chance.randrange(3) :]
        project.edit(file, text)
        assert project.findings() == LiveProject(root, {file: text}).findings(), text
