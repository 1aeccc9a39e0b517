"""Blame falls on the cause, once. What only adds to an old fault is a hint."""

import pytest

from archline import read_snapshot
from archline.api.live_project import LiveProject
from archline.rules.causes import with_causes
from archline.rules.findings import Finding, Span
from archline.structure.order.nesting import Nesting
from tests.rules.graphs import checker_of, codebase_of, edit, reference_to
from tests.rules.projects import accept
from tests.rules.test_inferred import parsed
from tests.support import SHOP, archline, archline_json, commit, write

RING = "a.ts>b.ts b.ts>c.ts c.ts>d.ts d.ts>a.ts"
BARREL = "p/index.ts>p/a.ts p/a.ts>q/b.ts q/b.ts>p/index.ts p/c.ts>q/c.ts"


def verdicts(before, change):
    """The new violations. The files that only the change names are new."""
    codebase = codebase_of(parsed(before))
    reference = reference_to(codebase)
    for path, role in codebase_of(parsed(change)).roles.items():
        codebase.roles[path] = role
        codebase.edges.setdefault(path, {})
    edit(codebase, parsed(change))
    checker = checker_of(codebase, reference)
    return [each for path in checker.flagged() for each in checker.violations(path) if not each.known]


def failing(findings):
    return [each for each in findings if each.severity != "hint"]


@pytest.mark.parametrize(
    ("before", "change"),
    [
        pytest.param(RING, "c.ts>b.ts", id="between tangled files"),
        pytest.param(RING, "b.ts>new.ts new.ts>a.ts", id="a new file"),
        pytest.param(RING, "b.ts>new.ts new.ts>more.ts more.ts>new.ts more.ts>a.ts", id="two new files"),
        pytest.param(RING, "d.ts!a.ts d.ts>new.ts new.ts>a.ts", id="code that is split out"),
        pytest.param(f"{BARREL} p/d.ts>q/d.ts", "q/c.ts>p/index.ts", id="as its neighbour does"),
        pytest.param(BARREL, "p/index.ts>p/new.ts p/new.ts>p/a.ts", id="a line in a tangled barrel"),
        pytest.param(f"{RING} a.ts>p/index.ts", "p/index.ts>p/new.ts p/new.ts>b.ts", id="a line in another"),
    ],
)
def test_what_only_adds_to_an_old_tangle_is_a_hint(before, change):
    found = verdicts(before, change)
    assert found and not failing(found)
    assert all(each.message.startswith("This only adds to an existing cycle") for each in found)


def test_the_hint_names_the_old_import_that_goes_against_the_order():
    (hint,) = verdicts(BARREL, "p/index.ts>p/new.ts p/new.ts>p/a.ts")
    assert hint.message == "This only adds to an existing cycle, in which q/b.ts imports p/index.ts."


@pytest.mark.parametrize(
    ("before", "change", "blamed"),
    [
        pytest.param(f"{RING} e.ts>f.ts", "f.ts>e.ts c.ts>b.ts", "f.ts", id="a first cycle beside it"),
        pytest.param(f"{RING} a.ts>low.ts", "low.ts>b.ts c.ts>b.ts", "low.ts", id="a file below it"),
        pytest.param(f"{RING} high.ts>a.ts", "c.ts>high.ts", "c.ts", id="a file above it"),
        pytest.param(f"{RING} a.ts>e.ts e.ts>f.ts f.ts>e.ts", "f.ts>b.ts", "f.ts", id="another tangle"),
        pytest.param(
            "p/index.ts>p/a.ts q/b.ts>p/index.ts",
            "p/index.ts>p/new.ts p/new.ts>q/b.ts",
            "p/new.ts",
            id="no barrel",
        ),
        pytest.param(
            f"{RING} a.ts>e.ts e.ts>p/index.ts a.ts>p/index.ts",
            "p/index.ts>b.ts",
            "p/index.ts",
            id="a barrel's user",
        ),
    ],
)
def test_what_draws_untangled_code_in_fails(before, change, blamed):
    assert [each.source for each in failing(verdicts(before, change))] == [blamed]


def test_the_message_names_the_file_that_is_drawn_in():
    (found,) = verdicts(f"{RING} high.ts>a.ts", "c.ts>high.ts")
    assert found.message.endswith("It pulls high.ts into an existing cycle.")


def test_a_habit_does_not_excuse_a_first_cycle():
    before = " ".join([*(f"a/{n}.py>b/{n}.py" for n in range(20)), "b/u.py>a/0.py b/v.py>a/0.py"])
    assert not failing(verdicts(before, "b/1.py>a/0.py"))
    assert failing(verdicts(before, "b/0.py>a/0.py"))


# The application defers its imports, to start quickly. One command is found by its name, and uses `upload/`.
PROGRAM = " ".join(
    [
        *(f"cli/app.py~work/{n}.py" for n in range(10)),
        "cli/app.py~cli/log.py cli/commands/publish.py~upload/a.py",
        "upload/b.py>work/0.py cli/app.py>cli/errors.py",
    ]
)


@pytest.mark.parametrize("source", ["work/3.py", "cli/log.py", "upload/b.py"])
def test_nothing_that_a_top_file_or_its_folder_builds_on_may_import_it(source):
    assert [each.code for each in failing(verdicts(PROGRAM, f"{source}>cli/app.py"))] == ["upward-import"]


@pytest.mark.parametrize(
    "change", ["main.py>cli/app.py", "upload/b.py>cli/errors.py", "cli/log.py~cli/app.py"]
)
def test_a_top_file_may_be_started_and_its_low_neighbours_used(change):
    assert verdicts(PROGRAM, change) == []


LAYERS = '[[rules]]\ntype = "layers"\nname = "Shop"\nlayers = ["shop.web", "shop.orders", "shop.db"]\n'
UPWARD, SESSION, EXPORT = "from shop.web.style import COLOUR\n", "shop/db/session.py", "shop/db/export.py"
MOVES = {
    "moved": {SESSION: "TIMEOUT = 5\n", EXPORT: UPWARD},
    "passed on": {SESSION: "from shop.db.export import COLOUR\n", EXPORT: UPWARD},
}
WITH_A_REFERENCE = {
    "split": {SESSION: f"{UPWARD}import shop.db.export\n", EXPORT: UPWARD},
    "its target moved": {SESSION: UPWARD.replace("style", "colours"), "shop/web/colours.py": "COLOUR = 1\n"},
}


@pytest.fixture(params=["", LAYERS], ids=["inferred", "declared"])
def shop(request, tmp_path):
    return write(tmp_path, SHOP | {"archline.toml": request.param, SESSION: UPWARD})


@pytest.mark.parametrize("move", [*MOVES, *WITH_A_REFERENCE])
def test_an_old_import_that_follows_its_code_stays_accepted(shop, move):
    write(commit(shop), (MOVES | WITH_A_REFERENCE)[move])
    assert not failing(read_snapshot(shop, "HEAD").check())


@pytest.mark.parametrize("move", [*MOVES, *WITH_A_REFERENCE])
def test_so_does_one_in_the_baseline(shop, move):
    accept(shop)
    live = LiveProject(commit(shop), {})
    for path, text in (MOVES | WITH_A_REFERENCE)[move].items():
        live.findings()
        live.refresh([write(shop, {path: text}) / path])
    assert live.findings() == []
    if move in MOVES:
        assert read_snapshot(shop).check() == []
        accept(shop)
        assert f"{EXPORT} -> shop/web/style.py" in (shop / "archline.baseline").read_text()


@pytest.mark.parametrize("change", [{EXPORT: UPWARD}, {SESSION: "", EXPORT: "import shop.web.pages\n"}])
def test_a_copy_or_another_import_is_new(shop, change):
    accept(shop)
    write(commit(shop), change)
    for since in (None, "HEAD"):
        assert [each.path for each in failing(read_snapshot(shop, since).check())] == [EXPORT]


def test_an_import_inside_a_tangle_that_the_baseline_accepts_is_a_hint(tmp_path):
    accept(write(tmp_path, {"a.py": "import b\n", "b.py": "import c\n", "c.py": "import a\n"}))
    write(tmp_path, dict.fromkeys(("a.py", "b.py", "c.py"), "import a, b, c\n"))
    found = read_snapshot(tmp_path).check()
    assert found and not failing(found)


def test_findings_with_one_cause_are_said_once(tmp_path):
    pages = {f"shop/web/page{n}.py": f"import shop.db.table{n}\n" for n in range(30)}
    write(tmp_path, SHOP | pages | {f"shop/db/table{n}.py": UPWARD * (n < 3) for n in range(30)})
    cause = (
        "shop/web/style.py belongs lower: 3 files below it import it, and it needs nothing of its own folder."
    )
    findings = archline_json("check", tmp_path)["findings"]
    assert [(each["severity"], each["cause"]) for each in findings] == [("warning", cause)] * 3
    said = archline("check", tmp_path).stdout
    assert (said.count("belongs lower"), said.count("back:")) == (1, 1)


def test_a_cause_goes_by_the_folders_as_they_are_parted():
    codebase = codebase_of(
        parsed("db/a.py>core/cli/out.py db/b.py>core/cli/out.py core/cli/out.py>core/errors.py")
    )
    found = [Finding("upward-import", "warning", Span(f"db/{n}.py"), "", "core/cli/out.py") for n in "ab"]
    assert "is imported by 2 files" in with_causes(found, codebase, Nesting({}))[0].cause
    assert "belongs lower" in with_causes(found, codebase, Nesting({"core/errors.py": ""}))[0].cause


def test_one_import_each_way_does_not_settle_the_place_of_a_single_file(tmp_path):
    files = {"a.js": "import './data/b';", "data/b.js": "", "data/c.js": "import '../a';"}
    assert [each.severity for each in read_snapshot(write(tmp_path, files)).check()] == ["hint"]


def test_deleting_imports_does_not_undo_a_parting_that_the_baseline_saw(tmp_path):
    files = {"core/errors.py": "", "core/__init__.py": "", "db/__init__.py": ""}
    for n in range(12):
        files[f"db/table{n}.py"] = "import core.errors\n"
        files[f"core/command{n}.py"] = f"import db.table{n}\n"
    accept(write(tmp_path, files))
    assert 'core/errors.py -> "" parted 1' in (tmp_path / "archline.baseline").read_text()
    write(tmp_path, {f"db/table{n}.py": "" for n in range(9)})
    assert read_snapshot(tmp_path).check() == []
    assert read_snapshot(write(tmp_path, {"archline.baseline": None})).check()
