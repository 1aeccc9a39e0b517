"""A check never passes on code that it did not read, and says what it did not see."""

import pytest

from archline import read_snapshot, update_baseline
from archline.api.baseline_update import add_to_baseline
from archline.api.live_project import LiveProject
from archline.languages.python import reader
from tests.api.test_subfolders import LAYERS, SESSION, SITE, below
from tests.support import SHOP, archline, archline_json, commit, git, write

BINARY = b"\0\0\1import shop.web"
BROKEN_MANIFEST = {"tsconfig.json": '{"compilerOptions": {"strict": true "paths": {}}}'}


def failing(folder, since=None):
    return [(each.path, each.code) for each in read_snapshot(folder, since).check_report().failing]


def test_an_unreadable_source_fails_and_keeps_no_rule(tmp_path):
    done = archline("check", write(tmp_path, SHOP | {SESSION: BINARY, "archline.toml": LAYERS}))
    assert done.returncode == 1
    assert SESSION in done.stdout and "kept" not in done.stdout


def test_a_reader_that_crashes_fails(tmp_path, monkeypatch):
    scan = reader.scan
    monkeypatch.setattr(reader, "scan", lambda path, text: 1 / 0 if path == SESSION else scan(path, text))
    assert failing(write(tmp_path, SHOP)) == [(SESSION, "skipped-file")]


def test_a_broken_manifest_fails_the_folders_below_it(tmp_path):
    write(commit(write(tmp_path, SITE)), BROKEN_MANIFEST)
    assert failing(tmp_path, "HEAD") == [("tsconfig.json", "skipped-file")]
    assert failing(tmp_path / "src/db") == [("../../tsconfig.json", "skipped-file")]


@pytest.mark.parametrize(
    "excuse",
    [
        {"archline.toml": 'exclude = ["session.py", "tsconfig.json"]'},
        {"archline.toml": 'disable = ["skipped-file"]'},
        {"archline.baseline": f'format 1\n{SESSION} -> "" skipped-file\ntsconfig.json -> "" skipped-file\n'},
    ],
)
def test_what_is_excluded_or_excused_passes(tmp_path, excuse):
    assert len(failing(write(tmp_path, SHOP | SITE | BROKEN_MANIFEST | {SESSION: BINARY}))) == 2
    assert failing(write(tmp_path, excuse)) == []


def test_the_baseline_accepts_unreadable_files_until_they_are_mended(tmp_path):
    update_baseline(read_snapshot(write(tmp_path, SHOP | SITE | BROKEN_MANIFEST | {SESSION: BINARY})))
    assert failing(tmp_path) == []
    assert update_baseline(read_snapshot(write(tmp_path, SHOP | SITE))).accepted == 0


def test_what_was_already_unreadable_is_not_new_even_when_moved(tmp_path):
    commit(write(tmp_path, SHOP | SITE | BROKEN_MANIFEST | {SESSION: BINARY}))
    git(tmp_path, "mv", "shop/db/session.py", "shop/web/session.py")
    assert [each.severity for each in read_snapshot(tmp_path, "HEAD").check() if not each.target] == [
        "hint"
    ] * 2
    write(tmp_path, {"shop/web/style.py": BINARY})
    assert ("shop/web/style.py", "skipped-file") in failing(tmp_path, "HEAD")


def test_a_fixture_never_fails_and_a_test_only_under_a_rule(tmp_path):
    fixture = below("tests/fixtures/bad", SITE | BROKEN_MANIFEST | {"a.py": BINARY})
    write(tmp_path, SHOP | fixture | {"shop/db/test_rows.py": BINARY})
    assert failing(tmp_path) == []
    assert failing(write(tmp_path, {"archline.toml": LAYERS})) == [("shop/db/test_rows.py", "skipped-file")]


def test_a_skipped_file_has_the_role_that_the_settings_give_it(tmp_path):
    roles = '[roles]\nsource = ["shop/test/"]\ntest = ["checks/"]\n'
    write(tmp_path, SHOP | {"shop/test/client.py": BINARY, "checks/rows.py": BINARY, "archline.toml": roles})
    assert failing(tmp_path) == [("shop/test/client.py", "skipped-file")]


@pytest.mark.parametrize(
    ("folder", "files", "fails"),
    [
        ("tests/expected/XML", {}, False),
        ("tests/bad-settings", {"Program.cs": "class Program {}"}, False),
        ("packages/test", {"Program.cs": "class Program {}"}, True),
        ("src/testing/Fakes", {"Clock.cs": "class Clock {}"}, True),
        ("build", {}, True),
    ],
)
def test_a_broken_manifest_passes_only_where_it_serves_nothing_but_tests(tmp_path, folder, files, fails):
    write(tmp_path, {"Shop/Row.cs": "class Row {}"} | below(folder, files | {"Bad.csproj": "<Project"}))
    assert failing(tmp_path) == [(f"{folder}/Bad.csproj", "skipped-file")] * fails


def test_a_skipped_file_elsewhere_matters_only_under_a_shared_rule(tmp_path):
    commit(write(tmp_path, SHOP | {"shop/web/style.py": BINARY}))
    assert failing(tmp_path / "shop/db") == []
    write(tmp_path, {"archline.toml": LAYERS})
    assert failing(tmp_path / "shop/db") == [("../web/style.py", "skipped-file")]


def test_the_editor_marks_a_manifest_that_has_just_been_broken(tmp_path):
    project = LiveProject(commit(write(tmp_path.resolve(), SITE)), {})
    project.edit(tmp_path.resolve() / "tsconfig.json", BROKEN_MANIFEST["tsconfig.json"])
    assert [(each.code, each.severity) for each in project.problems()] == [("skipped-file", "error")]


@pytest.fixture
def polyglot(tmp_path):
    others = {f"jobs/job{number}.rb": "" for number in range(23)} | {"main.ml": ""}
    return write(tmp_path, SITE | others | {"src/db/table.ts": "import './gone';"})


@pytest.mark.parametrize(
    "words",
    ["check", "map", *(f"check --format {form}" for form in ("github", "sarif"))]
    + [f"map --format {form}" for form in ("html", "mermaid", "csv")],
)
def test_what_was_not_seen_is_said(polyglot, words):
    done = archline(*words.split(), polyglot)
    assert "23 Ruby files, 1 OCaml file, 1 unresolved import" in " ".join((done.stdout + done.stderr).split())


@pytest.mark.parametrize("command", ["check", "map"])
def test_programs_are_told_too(polyglot, command):
    document = archline_json(command, polyglot)
    assert (document["unread"], document["unresolved"]) == ({"Ruby": 23, "OCaml": 1}, 1)


def test_a_submodule_that_a_clone_lacks_fails_only_under_a_rule(tmp_path):
    inner, outer = commit(write(tmp_path / "inner", SITE)), commit(write(tmp_path / "outer", SHOP))
    git(outer, "-c", "protocol.file.allow=always", "submodule", "add", str(inner), "inner")
    git(tmp_path, "clone", str(commit(outer)), "clone")
    assert [(each.path, each.severity) for each in read_snapshot(tmp_path / "clone").check()] == [
        ("inner", "hint")
    ]
    assert failing(write(tmp_path / "clone", {"archline.toml": LAYERS})) == [("inner", "skipped-file")]


@pytest.mark.parametrize(
    ("path", "fails"),
    [
        ("shop/db/templates/rows.py", True),
        ("shop/fixtures/league.py", True),
        ("components/templates/Page.tsx", True),
        ("fixtures/bad.py", False),
        ("packages/cli/templates/plain/bad.ts", False),
        ("packages/playground/bad.ts", False),
        ("shop/tests/templates/bad.py", False),
    ],
)
def test_a_name_makes_a_fixture_only_among_tests_or_at_the_top_of_a_project(tmp_path, path, fails):
    write(tmp_path, SHOP | {"packages/cli/package.json": "{}", "archline.toml": LAYERS, path: BINARY})
    assert failing(tmp_path) == [(path, "skipped-file")] * fails


def test_the_rules_of_a_package_called_templates_apply(tmp_path):
    package = SHOP | {"archline.toml": LAYERS, SESSION: "import shop.web.style"}
    assert failing(commit(write(tmp_path, below("packages/templates", package)))) == [
        (f"packages/templates/{SESSION}", "layer-violation")
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"tools/setup.cfg": b"[metadata]\nauthor = J\xfcrgen\n"},
        {"tools/pyproject.toml": '[project\ndescription = "Attachments"\n'},
    ],
)
def test_an_odd_manifest_without_settings_does_not_end_the_run(tmp_path, files):
    assert failing(commit(write(tmp_path, SHOP | files | {"tools/run.py": "import os"})), "HEAD") == []


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_settings_in_another_encoding_do_end_it(tmp_path, encoding):
    write(tmp_path, SHOP | {"pyproject.toml": "# J\xfcrgen\n[tool.archline]\n".encode(encoding)})
    assert "not UTF-8" in archline("check", tmp_path).stderr


def test_an_unreadable_manifest_in_an_ignored_folder_fails_with_its_reason(tmp_path, monkeypatch):
    monkeypatch.setattr("archline.workspace.workspace.LARGEST_MANIFEST", 100)
    files = {".gitignore": "build/", "a.c": '#include "b.h"', "inc/b.h": ""}
    write(tmp_path, files | {"build/compile_commands.json": "[]" + " " * 100})
    (finding,) = read_snapshot(tmp_path).check_report().failing
    assert finding.path == "build/compile_commands.json" and "is larger than" in finding.message


def test_one_fault_in_a_manifest_is_one_finding(tmp_path):
    write(tmp_path, SHOP | {"pyproject.toml": "[tool.uv.workspace]\nmembers = [", "a/pyproject.toml": ""})
    assert [each.code for each in read_snapshot(tmp_path).check()] == ["skipped-file"]


@pytest.mark.parametrize(
    ("path", "sound", "broken"),
    [
        ("A.java", "class A { int x = (1); }", "class A { int x = (; }"),
        ("A.kt", "class A { fun f() {} }", "class A { fun f() { }"),
        ("A.cs", "class A { int x = (1); }", "class A { int x = (; }"),
        ("B.cs", "#if X\nnamespace A\n#elif Y\nnamespace B\n#else\n#endif\n{ class C {} }", "class C {"),
        ("a.go", "package a\nvar x = (1)\n", "package a\nvar x = (\n"),
        ("b.go", 'package a\nimport "fmt"\n', 'package a\nimport "fmt\n'),
        ("lib.rs", 'fn f() { "{"; }', "fn f() { {; }"),
    ],
)
def test_a_syntax_error_is_counted_since_it_may_hide_a_use(tmp_path, path, sound, broken):
    for text, count in (sound, 0), (broken, 1):
        assert read_snapshot(write(tmp_path, {path: text})).check_report().unresolved == count


def test_check_counts_the_bundles_that_it_did_not_read(tmp_path):
    done = archline("check", write(tmp_path, SITE | {"src/db/old.min.js": "f()"}))
    assert done.returncode == 0 and "Not seen: 1 minified JavaScript file." in done.stdout


def test_an_accepted_broken_import_moves_with_its_folder(tmp_path):
    files = {"a.ts": "import './b';", "b.ts": "", "archline.toml": ""}
    root = write(commit(write(tmp_path.resolve(), below("web", files))), {"web/b.ts": None})
    (finding,) = read_snapshot(root, "HEAD").check_report().failing
    assert add_to_baseline(LiveProject(root, {}), finding).read_text().count("a.ts -> ./b broken-import") == 1
    (root / "web").rename(root / "site")
    report = read_snapshot(root, "HEAD").check_report()
    assert (report.failing, report.accepted) == ([], 1)


def test_files_that_import_our_languages_in_a_form_we_do_not_read_are_counted(tmp_path):
    write(tmp_path, SHOP | dict.fromkeys(["b.mm", "c.gts"], ""))
    assert set(read_snapshot(tmp_path).check_report().unread) == {"Objective-C++", "Glimmer"}
