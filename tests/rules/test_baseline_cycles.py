"""An accepted import hides no new cycle from a plain check, and passes to no old file."""

import re

import pytest

from archline import read_snapshot
from archline.api.baseline_update import add_to_baseline
from archline.api.live_project import LiveProject
from tests.rules.projects import accept, found
from tests.support import SHOP, archline, commit, write

RULE = '[[rules]]\ntype = "layers"\nname = "Shop"\nlayers = ["shop.web", "shop.orders", "shop.db"]\n'
SESSION, BASELINE = "shop/db/session.py", "archline.baseline"
UPWARD = "import shop.web.style\n"


def modules(**imports):
    """Each file of the package `p`, with the one-letter names of those that it imports."""
    files = {f"p/{name}.py": "".join(f"import p.{each}\n" for each in used) for name, used in imports.items()}
    return {"p/__init__.py": "", **files}


def failing(root, since=None):
    return [each.code for each in read_snapshot(root, since).check_report().failing]


@pytest.mark.parametrize("settings", [{}, {"archline.toml": RULE}])
def test_a_first_cycle_through_an_accepted_import_fails_until_it_is_accepted(tmp_path, settings):
    accept(write(tmp_path, SHOP | settings | {SESSION: UPWARD}))
    write(tmp_path, {"shop/web/style.py": "import shop.db.session\n"})
    assert found(tmp_path) == ["shop/web/style.py:1 import-cycle"]
    assert failing(tmp_path) == ["import-cycle"]
    accept(tmp_path)
    assert failing(tmp_path) == []


def test_a_comment_excuses_such_a_cycle(tmp_path):
    accept(write(tmp_path, SHOP | {SESSION: UPWARD}))
    write(tmp_path, {"shop/web/style.py": "import shop.db.session  # archline: ignore[import-cycle]\n"})
    assert found(tmp_path) == found(commit(tmp_path), "HEAD") == []


@pytest.mark.parametrize("folder", ["", "inner/"])
@pytest.mark.parametrize(
    ("change", "fails"),
    [
        (modules(a="bx", x="c"), True),  # An old file is drawn in, by one way round or another.
        (modules(b="cx", x="a"), True),
        (modules(c="ax", x="b"), True),
        (modules(a="bd", d="ea"), True),  # Two tangles become one.
        (modules(c="an", n="a"), False),  # A new file joins.
        (modules(a="bx"), False),
        (modules(b=""), False),
        (modules(a="n", n="c") | {"p/b.py": None}, False),  # A file is renamed.
    ],
)
def test_a_plain_check_agrees_with_since_on_an_accepted_tangle(tmp_path, folder, change, fails):
    root = write(tmp_path / folder, modules(a="b", b="c", c="a", d="e", e="d", x="") | {"archline.toml": ""})
    commit(tmp_path)
    accept(root)
    commit(tmp_path)
    write(root, change)
    assert (bool(failing(tmp_path)), bool(failing(tmp_path, "HEAD"))) == (fails, fails)


def test_an_update_keeps_the_record_of_a_tangle_as_it_is(tmp_path):
    accept(write(tmp_path, modules(a="b", b="c", c="a")))
    before = re.findall(r".* tangled", (tmp_path / BASELINE).read_text())
    accept(write(tmp_path, modules(a="bc")))
    assert len(before) == 2 and re.findall(r".* tangled", (tmp_path / BASELINE).read_text()) == before
    accept(write(tmp_path, modules(a="", b="", c="")))
    assert (tmp_path / BASELINE).read_text().endswith("format 2\n")


@pytest.mark.parametrize("drawn_in", "xy")
def test_merged_baselines_know_the_files_of_both_branches(tmp_path, drawn_in):
    texts = []
    for added in "xy":
        accept(write(tmp_path / added, modules(a="b", b="a", **{added: ""})))
        texts.append((tmp_path / added / BASELINE).read_text())
    merged = write(tmp_path / "merged", modules(a="b", b="a", x="", y="") | {BASELINE: "".join(texts)})
    assert failing(merged) == []
    assert failing(write(merged, modules(a=f"b{drawn_in}", **{drawn_in: "b"}))) == ["import-cycle"]


def test_a_baseline_that_records_no_tangles_still_passes_and_says_so(tmp_path):
    write(tmp_path, modules(a="b", b="a") | {BASELINE: "format 1\np/a.py -> p/b.py import-cycle\n"})
    done = archline("check", tmp_path)
    assert done.returncode == 0 and "Not looked for: new cycles" in done.stdout
    accept(tmp_path)
    assert not read_snapshot(tmp_path).check_report().may_baseline_hide_cycle


def test_the_editor_s_fix_accepts_the_cycle_for_a_plain_check_too(tmp_path):
    commit(write(tmp_path, modules(a="b", b="", x="")))
    project = LiveProject(write(tmp_path, modules(b="a")).resolve(), {})
    add_to_baseline(project, *project.findings())
    assert failing(tmp_path) == []
    assert failing(write(tmp_path, modules(a="bx", x="b"))) == ["import-cycle"]


@pytest.mark.parametrize("rest", ["", "import shop.db.log\n"])
@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("settings", [{}, {"archline.toml": RULE + "indirect = false\n"}])
def test_an_accepted_import_follows_its_code_only_into_a_new_file(tmp_path, settings, is_old, rest):
    accept(write(tmp_path, SHOP | settings | {SESSION: UPWARD} | ({"shop/db/log.py": ""} if is_old else {})))
    write(tmp_path, {SESSION: rest, "shop/db/log.py": UPWARD})
    assert len(failing(tmp_path)) == is_old
