"""A baseline records the inferred order, so that a plain check gives the verdict of `--since`."""

import random

import pytest

from archline import read_snapshot
from archline.api.baseline_update import update_baseline, updated_baseline
from archline.graph.codebase import Reference
from archline.rules.baseline.comments import Comments, text_with
from archline.rules.baseline.file_format import Baseline, order_entry, order_in, parse_baseline
from archline.rules.checker import Checker
from archline.rules.whole_check_findings import cycles_through_baseline
from archline.settings.loading import load_settings
from tests.rules.graphs import reference_to
from tests.rules.projects import accept, found
from tests.support import archline, commit, open_workspace, write

BASELINE = "archline.baseline"
# So few imports go down that the code alone cannot tell which side is at fault.
THIN = {
    "app/__init__.py": "",
    "app/web/page.py": "import app.db.rows\n",
    "app/web/style.py": "",
    "app/db/rows.py": "",
    "app/db/pool.py": "",
}
DEFERRED = {"app/db/pool.py": "def load():\n    import app.web.style\n"}
# No import leads from `jobs/` to `core/`, but much builds on that.
APART = {f"app/{name}/run.py": "import app.core.base\n" for name in "abc"} | {
    "app/__init__.py": "",
    "app/core/base.py": "",
    "app/jobs/run.py": "import app.text.clip\n",
    "app/text/clip.py": "",
}
ONTO_APART = {"app/core/base.py": "import app.jobs.run\n"}
# An entry point that defers all its imports.
TOP = {f"app/part{n}.py": "" for n in range(20)} | {
    "app/__init__.py": "",
    "app/cli.py": "def run():\n" + "".join(f"    import app.part{n}\n" for n in range(20)),
}
CASES = [
    pytest.param(THIN, DEFERRED, id="thin evidence"),
    pytest.param(THIN, {"app/db/pool.py": "import app.web.style, app.web.page\n"}, id="outweighing"),
    pytest.param(APART, ONTO_APART, id="nothing joins them"),
    pytest.param(TOP, {"app/part3.py": "import app.cli\n"}, id="a top file"),
]


def failing(root, since=None):
    return [(each.path, each.target) for each in read_snapshot(root, since).check_report().failing]


@pytest.mark.parametrize("folder", ["", "inner"])
@pytest.mark.parametrize(("files", "change"), CASES)
def test_a_new_upward_import_fails_as_with_since_until_it_is_accepted(tmp_path, folder, files, change):
    commit(write(tmp_path, {"README": ""}))
    accept(root := write(tmp_path / folder, files | {"archline.toml": ""}))
    commit(tmp_path)
    write(root, change)
    assert failing(tmp_path) == failing(tmp_path, "HEAD") != []
    accept(root)
    assert update_baseline(read_snapshot(root)).written == ()


def test_a_comment_excuses_an_import_that_only_the_order_speaks_against(tmp_path):
    accept(write(tmp_path, APART))
    assert found(write(tmp_path, {"app/core/base.py": "import app.jobs.run  # archline: ignore\n"})) == []
    write(tmp_path, {"app/core/base.py": "", "app/a/run.py": "import app.b.run  # archline: ignore\n"})
    assert found(tmp_path) == ["app/a/run.py:1 unused-ignore"]


def test_a_dependency_may_be_turned_round(tmp_path):
    accept(write(tmp_path, THIN))
    assert found(write(tmp_path, DEFERRED | {"app/web/page.py": ""})) == []


def test_an_old_import_that_goes_up_and_was_no_finding_is_not_taken_for_new(tmp_path):
    rule = '[[rules]]\ntype = "layers"\nname = "L"\nlayers = ["app.web : app.db", "app.base"]\n'
    files = {"archline.toml": rule + '[inference]\nfindings = "all"\n', "app/base.py": ""}
    accept(write(tmp_path, THIN | DEFERRED | files))
    assert "app/db/pool.py -> app/web/style.py allowed" in (tmp_path / BASELINE).read_text()
    report = read_snapshot(tmp_path).check_report()
    assert (report.findings, report.accepted) == ([], 0)
    assert update_baseline(read_snapshot(tmp_path)).written == ()


def test_a_baseline_in_format_1_opens_whole_and_an_update_adds_the_order(tmp_path):
    old = "# Ours.\nformat 1\n# Until May.\napp/db/pool.py -> app/web/style.py upward-import\n"
    done = archline("check", write(tmp_path, THIN | DEFERRED | {BASELINE: old}))
    assert done.returncode == 0 and "accepts 1" in done.stdout and "lacks the order" in done.stdout
    accept(tmp_path)
    text = (tmp_path / BASELINE).read_text()
    assert text.startswith("# Ours.\nformat 2\napp/ = web/ > db/\n") and old.partition("1\n")[2] in text
    assert not read_snapshot(tmp_path).check_report().may_baseline_hide_upward


def test_merged_orders_blame_only_what_goes_up_both(tmp_path):
    orders = "format 2\napp/ = a/ > jobs/ > core/\n", "format 2\napp/ = a/ > core/ > jobs/\n"
    assert failing(write(tmp_path, APART | ONTO_APART | {BASELINE: orders[0]}))
    assert not failing(write(tmp_path, {BASELINE: "".join(orders)}))


@pytest.mark.parametrize("is_by_move", [True, False])
def test_a_renamed_folder_keeps_its_place_or_the_check_says_that_it_has_none(tmp_path, is_by_move):
    accept(write(tmp_path, THIN))
    if is_by_move:
        assert archline("move", "app/web", "app/site", cwd=tmp_path).returncode == 0
    else:
        (tmp_path / "app/web").rename(tmp_path / "app/site")
    write(tmp_path, {"app/db/pool.py": DEFERRED["app/db/pool.py"].replace("web", "site")})
    report = read_snapshot(tmp_path).check_report()
    assert (bool(report.failing), report.may_baseline_hide_upward) == (is_by_move, not is_by_move)


def test_a_child_that_is_moved_into_its_sibling_loses_its_place(tmp_path):
    accept(write(tmp_path, THIN | {"app/main.py": "import app.web.page\n"}))
    assert archline("move", "app/main.py", "app/web/main.py", cwd=tmp_path).returncode == 0
    assert "\napp/ = web/ > db/\n" in (tmp_path / BASELINE).read_text()


LAYERED = THIN | {f"app/web/page{n}.py": "import app.db.rows\n" for n in range(3)}
FORM = "import app.web.style\n" + "".join(f"def field{n}(): ...\n" for n in range(9))


@pytest.mark.parametrize(("folder", "fails"), [("db", True), ("forms", False)])
def test_a_file_that_takes_its_imports_up_the_order_fails_with_since_too(tmp_path, folder, fails):
    accept(write(tmp_path, LAYERED | {"app/web/form.py": FORM}))
    write(commit(tmp_path), {"app/web/form.py": None, f"app/{folder}/form.py": FORM})
    assert failing(tmp_path) == failing(tmp_path, "HEAD") == [("app/db/form.py", "app/web/style.py")] * fails
    accept(tmp_path)
    assert not failing(tmp_path, "HEAD")


def test_an_entry_follows_its_file_and_not_an_old_neighbour_with_the_same_imports(tmp_path):
    twins = dict.fromkeys(("app/db/form.py", "app/db/a.py"), "import app.web.style\n")
    accept(write(tmp_path, LAYERED | twins | {"app/db/a.py": "import app.web.style  # archline: ignore\n"}))
    assert not failing(write(tmp_path, {"app/db/form.py": None, "app/db/sheet.py": twins["app/db/form.py"]}))


@pytest.mark.parametrize("folder", ["", "a b/"])
def test_any_name_survives_in_an_order(folder):
    children = [folder + name for name in (">", "x > y/", '"', "=", "e\u0301.py", "\n")]
    baseline = Baseline(frozenset([order_entry(folder, children)]), exists=True)
    (entry,) = parse_baseline(text_with(baseline, Comments())).entries
    assert order_in(entry) == (folder, children)


MODULES = [f"app.{part}.{leaf}" for part in "abcdef" for leaf in "xyz"] + ["app.g", "app.h"]


def layered_project(root, rng):
    """Its imports mostly go down the list of modules. Returns their texts, and a baseline."""
    texts = dict.fromkeys(MODULES, "")
    for _ in range(rng.randint(10, 40)):
        source, target = sorted(rng.sample(MODULES, 2), reverse=rng.random() < 0.05)
        texts[source] += f"import {target}\n"
    write(root, {"app/__init__.py": ""} | {path_of(module): text for module, text in texts.items()})
    return texts, updated_baseline(read_snapshot(root).state)


def path_of(module):
    return module.replace(".", "/") + ".py"


def random_import(rng):
    return rng.choice(["", "", "def later(): "]) + f"import {rng.choice(MODULES)}"


def verdict(checker):
    found = [each for path in checker.flagged() for each in checker.findings(path, with_known=False)]
    return any(each.severity != "hint" for each in (*found, *cycles_through_baseline(checker, found)))


@pytest.mark.parametrize("seed", range(8))
def test_any_one_import_gets_the_verdict_of_since(tmp_path, seed):
    rng = random.Random(seed)
    texts, baseline = layered_project(tmp_path, rng)
    workspace, loaded = open_workspace(tmp_path, live=True), load_settings(tmp_path)
    reference = reference_to(workspace.codebase)
    for module in rng.choices(MODULES, k=30):
        workspace.edit(path_of(module), f"{texts[module]}{random_import(rng)}\n")
        plain, since = (
            Checker(workspace.codebase, loaded, each, baseline, True) for each in (None, reference)
        )
        assert verdict(plain) == verdict(since)
        workspace.edit(path_of(module), None)


@pytest.mark.parametrize("seed", range(6))
def test_any_one_move_gets_the_verdict_of_since(tmp_path, seed):
    rng = random.Random(seed)
    texts, baseline = layered_project(tmp_path / "start", rng)
    start = read_snapshot(tmp_path / "start").state
    for number, module in enumerate(rng.sample(MODULES, 6)):
        moved = f"app.{rng.choice('abcdefn')}.moved"
        files = {
            path_of(moved if each == module else each): texts[each].replace(module, moved) for each in texts
        }
        codebase = read_snapshot(
            write(tmp_path / str(number), files | {"app/__init__.py": ""})
        ).state.codebase
        renames = {path_of(module): path_of(moved)}
        reference = Reference(start.codebase, renames, codebase.edges)
        plain, since = (Checker(codebase, start.loaded, each, baseline, True) for each in (None, reference))
        assert verdict(plain) == verdict(since)


@pytest.mark.parametrize("seed", range(4))
def test_an_updated_checker_equals_a_fresh_one(tmp_path, seed):
    rng = random.Random(seed)
    texts, baseline = layered_project(tmp_path, rng)
    workspace, paths = open_workspace(tmp_path, live=True), list(map(path_of, MODULES))
    arguments = workspace.codebase, load_settings(tmp_path), None, baseline, False
    checker = Checker(*arguments)
    before = list(map(checker.findings, paths))
    for module in rng.choices(MODULES[-8:], k=25):
        added = rng.choice(["", "", random_import(rng), f"{random_import(rng)}  # archline: ignore"])
        affected = checker.update(workspace.edit(path_of(module), f"{texts[module]}{added}\n"))
        after = list(map(checker.findings, paths))
        assert after == list(map(Checker(*arguments).findings, paths))
        assert {path for path, old, new in zip(paths, before, after, strict=True) if old != new} <= affected
        before = after
