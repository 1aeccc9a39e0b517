"""Snapshots never change, an overlay equals the same files on disk, and the command prints their results."""

import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from archline import ArchlineError, ArchlineWarning, open_project, read_snapshot, to_json, update_baseline
from tests.api.test_live import FOLDERS, NAMES, RULES, random_text
from tests.support import SHOP, archline, commit, write

SESSION, UPWARD = "shop/db/session.py", "from shop.web import style\n"


def answers(snapshot):
    return [
        to_json(each) for each in (snapshot.check_report(), snapshot.graph(), snapshot.map(), snapshot.gaps())
    ]


def random_overlay(rng):
    files = {rng.choice(FOLDERS) + rng.choice(NAMES): random_text(rng) for _ in range(rng.randrange(4))}
    moved = rng.choice(sorted(SHOP))
    others = [
        {moved: None},
        {moved: None, "shop/web/moved.py": SHOP[moved]},
        {"archline.toml": RULES},
        {"archline.toml": 'exclude = ["tax.py"]'},
        {"archline.baseline": f"format 1\n{SESSION} -> shop/web/style.py upward-import\n", SESSION: UPWARD},
        {"pyproject.toml": "[tool.setuptools"},
        {"shop/db/binary.py": "\0\0"},
    ]
    return files | rng.choice(others) | rng.choice(others)


@pytest.mark.parametrize("seed", range(25))
def test_an_overlay_equals_the_same_files_on_disk(tmp_path, seed):
    rng, since = random.Random(seed), "HEAD" if seed % 3 else None
    project = open_project(commit(write(tmp_path, SHOP)), since)
    before = answers(read_snapshot(tmp_path, since))
    earlier, _, overlay = project.snapshot(), project.with_overlay(random_overlay(rng)), random_overlay(rng)
    imagined, unchanged = project.with_overlay(overlay), project.with_overlay({})
    write(tmp_path, overlay)
    after = answers(read_snapshot(tmp_path, since))
    assert answers(project.refresh()) == after
    # These are asked only now, after the disk and the project have moved on.
    assert answers(imagined) == after
    assert answers(earlier) == answers(unchanged) == before


def test_a_snapshot_keeps_the_manifests_that_it_was_made_with(tmp_path):
    files = {
        "tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
        "src/app.ts": "import { a } from '@/lib';",
        "src/lib/index.ts": "export { a } from '@/lib/a';",
        "src/lib/a.ts": "export const a = 1;",
    }
    for snapshot in (open_project(write(tmp_path, files)).snapshot(), read_snapshot(tmp_path)):
        write(tmp_path, {"tsconfig.json": "{}"})
        assert snapshot.explain("src/lib/a.ts").centrality["in_degree"] == 2


def test_a_snapshot_keeps_the_settings_of_its_reference(tmp_path):
    project = open_project(commit(write(tmp_path, SHOP | {"archline.toml": RULES})), "HEAD")
    imagined = project.with_overlay({"archline.toml": ""})
    write(tmp_path, {"archline.toml": ""})
    assert [each.message for each in imagined.check_report().exceptions] == ["The rule 'apart' is gone."]


def test_the_name_of_a_package_stands_for_all_of_it_in_a_chain(tmp_path):
    snapshot = read_snapshot(write(tmp_path, SHOP))
    assert snapshot.why("shop.web", "shop.db") == snapshot.why("shop/web", "shop/db")
    assert (
        snapshot.why("shop.web", "shop.db").total
        and snapshot.explain("shop.db").path == "shop/db/__init__.py"
    )


def test_paths_start_at_the_folder_that_was_opened(tmp_path):
    project = open_project(commit(write(tmp_path, SHOP | {"archline.toml": ""})) / "shop/db", "HEAD")
    (finding,) = project.with_overlay({"session.py": UPWARD}).check()
    assert (finding.path, finding.line, finding.column, finding.target) == (
        "session.py",
        1,
        1,
        "../web/style.py",
    )
    assert project.snapshot().explain("rows.py").path == "rows.py"
    assert project.snapshot().import_line("rows.py", "session.py") == 2


def test_only_the_command_reads_a_name_from_the_working_folder(tmp_path, monkeypatch):
    files = {"main.py": "import util\n", "util.py": "", "tools/main.py": ""}
    snapshot = read_snapshot(commit(write(tmp_path, files)))
    monkeypatch.chdir(tmp_path / "tools")
    assert snapshot.explain("main.py").path == "main.py"
    assert snapshot.why("main.py", "util.py").total == 1
    assert archline("explain", "main.py").stdout.startswith("tools/main.py")
    assert "does not reach" in archline("why", "main.py", "../util.py").stdout


def test_a_path_object_names_what_its_text_does(tmp_path):
    snapshot = read_snapshot(write(tmp_path, SHOP))
    assert snapshot.explain(Path("rows.py")) == snapshot.explain(tmp_path / "shop/db/rows.py")
    assert snapshot.why(Path("shop/web"), Path("shop/db")) == snapshot.why("shop/web", "shop/db")
    assert snapshot.cuts(Path("shop/db")).folder == "shop/db/"


@pytest.mark.parametrize(
    ("damage", "cause"),
    [({"archline.toml": "[[", SESSION: UPWARD}, "Invalid TOML"), (dict.fromkeys(SHOP), "no source files")],
)
def test_a_refresh_that_fails_gives_no_verdict_until_one_succeeds(tmp_path, damage, cause):
    project = open_project(write(tmp_path, SHOP))
    before = project.snapshot()
    write(tmp_path, damage)
    with pytest.raises(ArchlineError, match=cause):
        project.refresh()
    assert project.snapshot() is before
    with pytest.raises(ArchlineError, match="last refresh failed"):
        project.with_overlay({})
    write(tmp_path, SHOP | {"archline.toml": ""})
    assert answers(project.refresh()) == answers(project.with_overlay({})) == answers(before)


def test_threads_share_a_project(tmp_path):
    project = open_project(commit(write(tmp_path, SHOP)), "HEAD")

    def lines(blanks):
        return [finding.line for finding in project.with_overlay({SESSION: "\n" * blanks + UPWARD}).check()]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lines, range(40))) == [[blanks + 1] for blanks in range(40)]


@pytest.mark.parametrize(
    ("words", "query"),
    [
        ("check", lambda snapshot: snapshot.check_report()),
        ("graph", lambda snapshot: snapshot.graph()),
        ("map", lambda snapshot: snapshot.map()),
        ("map --by folder", lambda snapshot: snapshot.centrality("folder")),
        ("explain rows.py", lambda snapshot: snapshot.explain("rows.py")),
        ("why shop/web shop/db", lambda snapshot: snapshot.why("shop/web", "shop/db")),
        ("cuts", lambda snapshot: snapshot.cuts()),
        ("layers", lambda snapshot: snapshot.layers()),
        ("cluster", lambda snapshot: snapshot.cluster()),
        ("stability", lambda snapshot: snapshot.stability()),
    ],
)
def test_the_command_prints_the_result_of_the_query(tmp_path, words, query):
    write(tmp_path, SHOP | {SESSION: UPWARD})
    printed = archline(*words.split(), "--format", "json", cwd=tmp_path).stdout
    assert printed == to_json(query(read_snapshot(tmp_path))).decode() + "\n"


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda project: project.with_overlay({"../other.py": ""}), "outside the project"),
        (lambda project: project.with_overlay({"shop/db": None}), "is a folder"),
        (lambda project: project.with_overlay({SESSION: Path("new.py")}), "a text or None"),
        (lambda project: project.snapshot().diff(), "since"),
        (lambda project: update_baseline(project.with_overlay({SESSION: ""})), "only imagined"),
        (lambda project: project.snapshot().cuts(kinds=["static"]), "none of runtime"),
        (lambda project: project.snapshot().cluster("best"), "none of subsystems"),
        (lambda project: project.snapshot().cluster("mq", sweeps=-1), "above 0"),
        (lambda project: project.snapshot().layers("guess"), "none of structure"),
        (lambda project: project.snapshot().centrality("team"), "none of file"),
    ],
)
def test_a_mistake_names_its_cause(tmp_path, mistake, cause):
    with pytest.raises(ArchlineError, match=cause):
        mistake(open_project(write(tmp_path, SHOP)))


def test_a_search_option_that_is_not_used_gives_a_warning(tmp_path):
    with pytest.warns(ArchlineWarning, match="method has no effect"):
        read_snapshot(write(tmp_path, SHOP)).cluster(method="hill-climb")
