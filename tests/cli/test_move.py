import os
import subprocess
import sys

import pytest

from archline import ArchlineError, open_project
from tests.support import SHOP, archline, archline_json, commit, git, write

UPWARD = {"shop/db/session.py": "from shop.web import style\n"}
VIEW = """import json
import os

LIMIT = 3


def _first(rows):
    return rows[:LIMIT]


def clip(rows):
    return json.dumps(_first(rows))


def page():
    return os.sep * LIMIT
"""


def contents(root):
    files = (path for path in root.rglob("*") if ".git" not in path.parts)
    return {path.relative_to(root).as_posix(): path.is_file() and path.read_bytes() for path in files}


def python(root, code):
    done = subprocess.run([sys.executable, "-Bc", code], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def move(root, *words):
    done = archline("move", *words, cwd=root)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refusal(root, *words):
    before, done = contents(root), archline("move", *words, cwd=root)
    assert (done.returncode, contents(root)) == (2, before)
    assert "Traceback" not in done.stderr
    return done.stderr


@pytest.fixture
def shop(tmp_path):
    return write(tmp_path, SHOP)


def test_a_file_moves_and_its_users_follow(shop):
    said = move(shop, "shop/db/rows.py", "shop/db/records.py")
    assert said.startswith("Moved shop/db/rows.py to shop/db/records.py.\nRewrote 2 files.")
    assert (shop / "shop/orders/tax.py").read_text() == "from shop.db.records import Row\n"
    python(shop, "import shop.web.pages")


def test_paths_start_at_the_working_folder_and_a_folder_receives_the_source(shop):
    commit(shop)
    move(shop / "shop/db", "session.py", "../orders")
    python(shop, "import shop.db.rows, shop.orders.session")


def test_a_folder_takes_its_ignored_files_along(shop):
    commit(write(shop, {".gitignore": "*.local\n", "shop/db/keys.local": "secret"}))
    move(shop, "shop/db", "shop/store")
    assert (shop / "shop/store/keys.local").read_text() == "secret"
    assert not (shop / "shop/db").exists()
    python(shop, "import shop.web.pages")


def test_a_dry_run_gives_a_diff_that_git_applies_and_the_findings_that_would_go(shop):
    commit(write(shop, UPWARD | {"shop/web/pages.py": "from . import style"}))
    before = contents(shop)
    planned = archline_json("move", "shop/web/style.py", "shop/db", "--dry-run", cwd=shop)
    assert contents(shop) == before
    assert planned["moved"] == {"shop/web/style.py": "shop/db/style.py"}
    subprocess.run(["git", "apply"], cwd=shop, input=planned["diff"].encode(), check=True)
    by_git = contents(shop)
    git(shop, "stash", "-u")
    move(shop, "shop/web/style.py", "shop/db")
    assert contents(shop) == by_git


def test_the_effect_names_the_findings_that_come_and_go(shop):
    rule = '[[rules]]\ntype = "layers"\nname = "Down"\nlayers = ["shop.web", "shop.orders", "shop.db"]\n'
    write(shop, UPWARD | {"archline.toml": rule})
    said = move(shop, "shop/web/style.py", "shop/db", "--dry-run")
    assert "Findings that end\n  shop/db/session.py:1 -> shop/web/style.py [layer-violation]" in said
    said = move(shop, "shop/orders/tax.py", "shop/web", "--dry-run")
    assert "New findings\n  shop/orders/basket.py:2 -> shop/web/tax.py [layer-violation]" in said


def test_line_ends_marks_modes_and_stray_bytes_are_kept(shop):
    text = b"\xef\xbb\xbffrom shop.db.%s import Row\r\nNAME = 'caf\xc3\xa9'\r\n"
    latin = b"# coding: latin-1\nimport shop.db.%s\nNAME = 'caf\xe9'"
    write(shop, {"shop/orders/tax.py": text % b"rows", "run.py": latin % b"rows"})
    (shop / "run.py").chmod(0o755)
    mode = (shop / "run.py").stat().st_mode
    move(shop, "shop/db/rows.py", "shop/db/records.py")
    assert (shop / "shop/orders/tax.py").read_bytes() == text % b"records"
    assert ((shop / "run.py").read_bytes(), (shop / "run.py").stat().st_mode) == (latin % b"records", mode)


def test_excluded_files_are_rewritten_too(shop):
    write(shop, {"archline.toml": 'exclude = ["old/"]\n', "old/report.py": "from shop.db import rows\n"})
    move(shop, "shop/db/rows.py", "shop/orders/rows.py")
    python(shop, "import old.report")


def test_other_mentions_are_listed(shop):
    commit(
        write(
            shop, {".github/workflows/ci.yml": "run: python shop/db/rows.py\n", "a.md": "rows, x/arrows.py"}
        )
    )
    doubts = archline_json("move", "shop/db/rows.py", "shop/db/records.py", cwd=shop)["doubts"]
    assert doubts == [{"path": ".github/workflows/ci.yml", "line": 1, "text": "run: python shop/db/rows.py"}]


@pytest.mark.parametrize("name", ['f"{app}.rows"', 'app + ".rows"', '"%s.rows" % app'])
def test_an_import_that_computes_only_the_package_is_listed(shop, name):
    write(shop, {"load.py": f"from importlib import import_module\n\ndef load(app): import_module({name})\n"})
    doubts = archline_json("move", "shop/db/rows.py", "shop/db/records.py", cwd=shop)["doubts"]
    assert [(each["path"], each["line"]) for each in doubts] == [("load.py", 3)]


def test_mentions_in_code_come_first_and_a_long_run_elsewhere_takes_one_line(shop):
    write(
        shop, {"a.po": "#: shop/db/rows.py:1\n" * 9, "z.py": "import sys\n\nsys.argv.append('db/rows.py')\n"}
    )
    assert move(shop, "shop/db/rows.py", "shop/db/records.py").splitlines()[-2:] == [
        "  z.py:3: sys.argv.append('db/rows.py')",
        "  a.po:1: #: shop/db/rows.py:1 (and 8 more lines)",
    ]


@pytest.mark.parametrize(
    ("source", "destination"),
    [
        ("shop/db/session.py", "shop/db/link.py"),
        ("shop/web", "shop/site"),
        ("shop/db/session.py:f", "shop/db/new.py"),
    ],
)
def test_what_was_accepted_stays_accepted(shop, source, destination):
    rule = '[[rules]]\ntype = "layers"\nname = "Down"\nlayers = ["shop.web", "shop.db"]\nindirect = false\n'
    session = "from shop.web import style\n\n\ndef f():\n    return style.COLOUR\n"
    write(shop, {"shop/db/session.py": session, "archline.toml": rule})
    archline("check", "--update-baseline", cwd=shop)
    baseline = shop / "archline.baseline"
    baseline.write_text(
        baseline.read_text().replace("shop/db/session.py ->", "# Ours.\nshop/db/session.py ->")
    )
    move(shop, source, destination)
    checked = archline("check", cwd=shop)
    assert (checked.returncode, "Not looked for: new cycles" in checked.stdout) == (0, False)
    assert destination in baseline.read_text()
    assert "# Ours." in baseline.read_text()


def test_a_moved_baseline_is_the_one_that_an_update_would_write(shop):
    commit(write(shop, {"shop/db/session.py": "import shop.web.pages\n"}))
    archline("check", "--update-baseline", cwd=shop)
    move(shop, "shop/db", "shop/store")
    moved = (shop / "archline.baseline").read_text()
    archline("check", "--update-baseline", cwd=shop)
    assert '"shop/store/*"' in moved
    assert (shop / "archline.baseline").read_text() == moved


def test_a_declaration_takes_its_own_helpers_and_leaves_what_is_shared(shop):
    write(shop, {"shop/web/view.py": VIEW, "shop/web/log.py": "from shop.web.view import clip\n"})
    said = move(shop, "shop/web/view.py:clip", "shop/web/text.py")
    assert said.startswith("Moved _first, clip from shop/web/view.py to shop/web/text.py.")
    python(shop, "import shop.web.log as log, shop.web.view as view; log.clip([1]); view.page()")


def test_what_is_shared_goes_too_where_it_would_make_a_cycle(shop):
    write(shop, {"shop/web/view.py": VIEW.replace("os.sep * LIMIT", "clip([os.sep]) * LIMIT")})
    assert move(shop, "shop/web/view.py:clip", "shop/web/text.py").startswith(
        "Moved LIMIT, _first, clip from"
    )
    python(shop, "import shop.web.view as view; view.page()")


@pytest.mark.parametrize(
    ("source", "destination", "reason"),
    [
        ("shop/db/rows.py", "shop/db/session.py", "already exists"),
        ("shop/db/rows.py", "shop/db/Session.py", "already exists"),
        ("shop/db/rows.py", "shop/db/rows.py", "already there"),
        ("shop/db", "shop/db/inner", "inside itself"),
        ("shop/db/rows.py", "shop/db/session.py/rows.py", "not a folder"),
        ("shop/db/gone.py", "shop/db/new.py", "no such file"),
        ("shop/db/rows.py", "../rows.py", "outside the project"),
        ("shop/db/rows.py", "shop/.hidden/rows.py", "ignored or hidden"),
        ("shop/db/rows.py:Rwo", "shop/db/new.py", "Did you mean 'Row'?"),
        ("shop/db/rows.py:", "shop/db/new.py", "names no declaration"),
        ("shop/db/rows.py:Row", "shop/db", "is a folder"),
        ("shop/db/rows.py:Row", "shop/db/new.ts", "not a file in the language"),
    ],
)
def test_a_refusal_gives_its_reason_and_changes_nothing(shop, source, destination, reason):
    assert reason in refusal(shop, source, destination)


def test_a_move_that_would_make_an_import_fail_is_refused(shop):
    write(shop, {"shop/web/__init__.py": "from shop.orders.basket import Basket\n"})
    assert "would fail" in refusal(shop, "shop/db/rows.py", "shop/web/rows.py")


def test_another_language_gets_the_effect_and_no_move(tmp_path):
    files = {
        "app/main.c": '#include "../lib/list.h"\n',
        "lib/list.h": "",
        "lib/list.c": '#include "list.h"\n',
    }
    rule = '[[rules]]\ntype = "layers"\nname = "Down"\nlayers = ["app/", "lib/"]\n'
    write(tmp_path, files | {"archline.toml": rule})
    said = move(tmp_path, "lib/list.h", "app", "--dry-run")
    assert "nothing was rewritten" in said
    assert "lib/list.c:1 -> app/list.h [layer-violation]" in said
    assert "nothing was moved" in refusal(tmp_path, "lib/list.h", "app")


@pytest.mark.parametrize("when", ["before it is worked out", "before it is applied"])
def test_text_that_has_changed_is_never_overwritten(shop, when):
    project, newer = open_project(shop), {"shop/orders/tax.py": "from shop.db.rows import Row\nRATE = 2\n"}
    with pytest.raises(ArchlineError, match="shop/orders/tax"):
        write(shop, newer if "worked out" in when else {})
        planned = project.move("shop/db/rows.py", "shop/db/records.py")
        write(shop, newer)
        planned.apply()
    assert contents(shop) == contents(write(shop.parent / f"{shop.name}-same", SHOP | newer))


@pytest.mark.parametrize("failing_call", [1, 2, 3])
def test_a_write_that_fails_undoes_all_the_others(shop, monkeypatch, failing_call):
    before, calls, real = contents(shop), [], os.replace

    def replace(source, destination):
        calls.append(source)
        if len(calls) == failing_call:
            raise OSError(5, "Input/output error")
        real(source, destination)

    planned = open_project(shop).move("shop/db/rows.py", "shop/db/tables/records.py")
    monkeypatch.setattr(os, "replace", replace)
    with pytest.raises(ArchlineError, match="Input/output error"):
        planned.apply()
    assert contents(shop) == before


@pytest.mark.parametrize("report", ["shop/db/rows.py", "shop/store", "shop/db/a.txt", "shop/orders/tax.py"])
def test_the_report_cannot_take_the_place_of_what_changes(shop, report):
    assert "write the report elsewhere" in refusal(shop, "shop/db", "shop/store", "-o", report)


def test_a_file_that_only_moves_must_also_be_as_it_was_read(tmp_path):
    write(tmp_path, {"p/__init__.py": "", "p/a.py": "A = 1\n", "p/b.py": ""})
    planned = open_project(tmp_path).move("p/a.py", "p/sub/a.py")
    write(tmp_path, {"p/a.py": "from . import b\n"})
    with pytest.raises(ArchlineError, match="not on disk as it was read"):
        planned.apply()


@pytest.mark.parametrize("name", ["layout", "*"])
def test_a_module_that_its_own_function_hides_can_be_renamed(tmp_path, name):
    files = {"p/__init__.py": f"from .layout import {name}\n", "p/layout.py": "def layout(): ...\n"}
    move(
        write(tmp_path, files | {"app.py": "from p import layout\n\nlayout()\n"}), "p/layout.py", "p/plan.py"
    )
    python(tmp_path, "import app")


def test_a_doubt_is_listed_where_it_is_after_the_move(tmp_path):
    files = {"p/__init__.py": "", "p/a.py": "from p import a, b\nHERE = __file__\n", "p/b.py": ""}
    write(tmp_path, files)
    assert "p/a.py:2: HERE" in move(tmp_path, "p/a.py", "p/sub/a.py", "--dry-run")
    assert "p/sub/a.py:3: HERE" in move(tmp_path, "p/a.py", "p/sub/a.py")


def test_a_manifest_that_has_the_path_of_a_moved_folder_is_listed(tmp_path):
    write(tmp_path, {"src/p/__init__.py": "", "hatch.toml": 'packages = ["src/p"]\nother = "src/pp"\n'})
    assert move(tmp_path, "src/p", "src/q").endswith('are\n  hatch.toml:1: packages = ["src/p"]\n')


def test_a_file_that_cannot_be_parsed_is_not_said_to_lack_the_name(tmp_path):
    write(tmp_path, {"a.py": "def f():\n    print 1\n"})
    assert "syntax error" in refusal(tmp_path, "a.py:f", "b.py")
