"""The hook's daemon finds what a new process would. Imports can be tried unwritten."""

import os
import random
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from archline import open_project
from archline.api.agents import daemon_client, memory, new_findings
from archline.api.agents.proposals import tried
from archline.api.agents.review import Edit, reviews_of
from archline.errors import ArchlineError
from tests.support import REPOSITORY, SHOP, commit, git, write

CYCLE = {
    "a.py": "import b\nA = 1\ndef first(): return 1\nfirst()\nclass C:\n    def run(self): return 1\n",
    "b.py": "import a\nB = 1\n",
    "late.py": "def load():\n    from early import E\nL = 1\n",
    "early.py": "from late import L\nE = 1\n",
    "main.ts": "import { x } from './x';\nconsole.log(x);\n",
    "x.ts": "import { y } from './y';\nexport const x = 1;\nexport class X { run() { return y; } }\n",
    "y.ts": "import { x } from './x';\nexport function y() { return x; }\n",
}
FILES = SHOP | CYCLE
UPWARD = {"shop/db/session.py": "from shop.web import style\n"}
with_sockets = pytest.mark.skipif(sys.platform == "win32", reason="it needs sockets and links as files")


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """Deleting it ends the daemon."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(autouse=True)
def only_the_daemon(request, monkeypatch):
    if sys.platform != "win32" and "own_check" not in request.fixturenames:
        monkeypatch.delattr(new_findings, "verdict_on")
        monkeypatch.setattr(daemon_client, "_TO_START", 60)  # The machine may be busy.


@pytest.fixture
def own_check():
    """Lets the hook make the check itself."""


def told(root, files):
    write(root, files)
    reviews = reviews_of(Edit(root, deleted=list(files)), with_daemon=True)
    return {(each.code, each.path, each.target) for review in reviews for each in review.findings}


def daemons():
    """Those that this test has started, and that have not ended."""
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):
            is_daemon = "archline.api.agents.daemon" in child.cmdline()
            if is_daemon and child.environ().get("XDG_CACHE_HOME") == os.environ["XDG_CACHE_HOME"]:
                found.append(child)
    return found


@pytest.fixture
def shop(tmp_path):
    """It has been checked once."""
    root = commit(write(tmp_path / "shop", SHOP))
    assert not told(root, {"README.md": ""})
    return root


@with_sockets
@pytest.mark.parametrize("lost", ["project", "socket"])
def test_one_daemon_answers_all_edits_until_it_cannot_be_asked(shop, cache, lost):
    (daemon,), (socket,) = daemons(), cache.rglob("archline-*")
    assert told(shop, UPWARD) and daemons() == [daemon]
    assert not (socket.stat().st_mode | socket.parent.stat().st_mode) & 0o077
    (shop if lost == "project" else socket).rename(shop.with_name("gone"))
    daemon.wait(60)


@with_sockets
def test_a_daemon_that_was_killed_is_replaced(shop):
    (daemon,) = daemons()
    daemon.kill()
    daemon.wait(60)
    assert told(shop, UPWARD) and len(daemons()) == 1


@with_sockets
def test_a_daemon_that_hangs_is_replaced_and_ends_when_it_wakes(shop):
    (daemon,) = daemons()
    daemon.suspend()
    try:
        assert told(shop, UPWARD)
    finally:
        daemon.resume()
    daemon.wait(60)
    assert len(daemons()) == 1


@with_sockets
@pytest.mark.parametrize(
    "fault",
    [
        "import time; verdict_on = lambda *_: time.sleep(600)",
        "raise SystemExit",
        "verdict_on = lambda *_: 1 / 0",
        "verdict_on = lambda *_: 'no verdict'",
    ],
)
def test_the_hook_checks_by_itself_if_the_daemon_fails(tmp_path, monkeypatch, own_check, fault):
    monkeypatch.setattr(daemon_client, "_TO_ANSWER", 1)
    change_library(tmp_path, monkeypatch)(fault)
    assert told(commit(write(tmp_path / "shop", SHOP)), UPWARD)


@with_sockets
def test_a_daemon_that_is_idle_ends(tmp_path, monkeypatch, own_check):
    change_library(tmp_path, monkeypatch)(
        "import signal; signal.alarm = lambda _, real=signal.alarm: real(2)"
    )
    assert told(commit(write(tmp_path / "shop", SHOP)), UPWARD)
    assert not psutil.wait_procs(daemons(), 60)[1]


def test_a_hook_that_never_ends_its_turn_holds_up_no_other(shop, monkeypatch, own_check):
    monkeypatch.setattr(memory, "_LONGEST_WAIT", 0.05)
    with ThreadPoolExecutor() as others, memory.memory_file(shop, "suspended"):
        assert others.submit(told, shop, UPWARD).result(60)
        assert not others.submit(told, shop, UPWARD).result(60)


@with_sockets
@pytest.mark.parametrize("folder", ["archline/edits", "archline/edits/*"])
@pytest.mark.parametrize("flaw", ["another owner", "open to all", "a link"])
def test_a_folder_that_others_could_fill_is_left_alone(tmp_path, cache, monkeypatch, own_check, folder, flaw):
    root = commit(write(tmp_path / "shop", SHOP))
    assert not reviews_of(Edit(root), with_daemon=False)
    (flawed,), (file,) = cache.glob(folder), cache.glob("archline/edits/*/*")
    before = file.read_bytes()
    if flaw == "another owner":
        monkeypatch.setattr(os, "geteuid", lambda: flawed.stat().st_uid + 1)
    elif flaw == "open to all":
        flawed.chmod(0o777)
    else:
        flawed.symlink_to(flawed.rename(tmp_path / "elsewhere"))
    assert told(root, UPWARD) and file.read_bytes() == before and not daemons()


@with_sockets
def test_long_paths_get_a_daemon_too(tmp_path, cache, monkeypatch):
    long = "/".join(["long" * 50] * 2)
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache / long))
    assert told(commit(write(tmp_path / long, SHOP)), UPWARD)


@with_sockets
def test_a_deleted_working_folder_starts_no_second_daemon(shop, tmp_path, monkeypatch, own_check):
    first = daemons()
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    (tmp_path / "here").rmdir()
    assert told(shop, UPWARD) and daemons() == first


def change_library(tmp_path, monkeypatch):
    """Gives daemons a copy of the library, and returns a function that adds a line to it."""
    library = shutil.copytree(REPOSITORY / "analysis/archline", tmp_path / "library/archline")
    monkeypatch.setenv("PYTHONPATH", str(library.parent))
    file = library / "api/agents/new_findings.py"
    return lambda line: file.write_text(f"{file.read_text()}{line}\n")


@with_sockets
def test_a_daemon_does_not_outlast_its_code(tmp_path, monkeypatch):
    add = change_library(tmp_path, monkeypatch)
    assert not told(root := commit(write(tmp_path / "shop", SHOP)), {"README.md": ""})
    add("verdict_on = lambda question, _: Verdict(question.memory, fault='the new code')")
    assert [each.fault for each in reviews_of(Edit(root, list(UPWARD)), True)] == ["the new code"]


def test_the_cache_may_be_damaged_or_deleted(tmp_path, cache):
    assert told(commit(write(tmp_path, SHOP)), UPWARD)
    for file in filter(Path.is_file, cache.rglob("*")):
        file.write_bytes(file.read_bytes()[:-9])
    assert told(tmp_path, UPWARD) and not told(tmp_path, UPWARD)
    shutil.rmtree(cache / "archline")
    assert told(tmp_path, UPWARD) and not told(tmp_path, UPWARD)


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(tmp_path):
    ((path, text),) = UPWARD.items()
    assert not told(commit(write(tmp_path, SHOP)), {path: f"#{text[1:]}"})
    before = (tmp_path / path).stat()
    write(tmp_path, UPWARD)
    os.utime(tmp_path / path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert told(tmp_path, {})


@pytest.mark.parametrize(
    "hiding",
    [
        {"archline.toml": 'exclude = ["shop/db/new.py"]\n'},
        {".gitignore": "new.py\n"},
        {".git/info/exclude": "new.py\n"},
    ],
)
def test_a_change_to_the_settings_is_seen(tmp_path, hiding):
    write(commit(write(tmp_path, SHOP)), hiding)
    assert not told(tmp_path, {"shop/db/new.py": "from shop.web import style\nfrom shop.db import rows\n"})
    write(tmp_path, dict.fromkeys(hiding))
    assert told(tmp_path, {})


@with_sockets
def test_a_package_that_is_linked_anew_is_seen(tmp_path):
    files = {
        ".gitignore": "node_modules\n",
        "a/package.json": '{"name": "a"}',
        "a/index.ts": "import 'other';\n",
        "b/package.json": '{"name": "b"}',
        "b/index.ts": "",
    }
    project = open_project(commit(write(tmp_path, files)))
    assert not project.snapshot().state.codebase.edges["a/index.ts"]
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/other").symlink_to("../b")
    assert list(project.refresh().state.codebase.edges["a/index.ts"]) == ["b/index.ts"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("b.py", "import a\nB = a.A\n"),
        ("a.py", CYCLE["a.py"].replace("first(): return 1", "first(): return b.B")),
        ("late.py", CYCLE["late.py"].replace("L = 1", "load()\nL = 1")),
        ("y.ts", f"{CYCLE['y.ts']}console.log(x);\n"),
    ],
)
def test_a_failure_is_found_though_no_import_has_changed(tmp_path, path, text):
    assert not told(commit(write(tmp_path, FILES)), {"README.md": ""})
    assert {code for code, *_ in told(tmp_path, {path: text})} == {"import-fails"}


def test_going_back_to_the_committed_text_can_make_a_finding(tmp_path):
    files = {"a.py": "from b import B\nA = 1\n", "b.py": "B = 1\n"}
    assert not told(commit(write(tmp_path, files)), {"a.py": "A = 1\n"})
    assert not told(tmp_path, {"b.py": "from a import A\nB = 1\n"})
    assert told(tmp_path, {"a.py": files["a.py"]})


def test_an_import_that_moves_from_its_comment_is_found(tmp_path):
    excused = "# archline: ignore[upward-import]\nfrom shop.web import style\n"
    assert not told(commit(write(tmp_path, SHOP)), {"shop/db/session.py": excused})
    assert told(tmp_path, {"shop/db/session.py": excused.replace("\n", "\nx = 1\n", 1)})


def test_a_file_that_only_a_manifest_names_is_watched(tmp_path):
    base = '{"compilerOptions": {"paths": {"@own/*": ["./src/deep/*"]}}}'
    files = {"tsconfig.json": '{"extends": "./base.json"}', "base.json": base}
    commit(write(tmp_path, files | {"src/a.ts": "import '@own/b';\n", "src/deep/b.ts": ""}))
    assert not told(tmp_path, {"README.md": ""})
    assert told(tmp_path, {"base.json": "{}"})


def test_moving_head_is_noticed(tmp_path):
    commit(write(commit(write(tmp_path, SHOP)), {"shop/db/session.py": "from shop.web import style\n"}))
    assert not told(tmp_path, {"README.md": ""})
    git(tmp_path, "reset", "--soft", "HEAD~")
    assert told(tmp_path, {})


@pytest.mark.parametrize("seed", range(2))
def test_each_edit_is_told_just_what_a_check_gains(tmp_path, seed):
    chance, names = random.Random(seed), "abc"

    def statement():
        other = chance.choice(names)
        return chance.choice(
            [
                *(f"import {other}", f"from {other} import X", f"def late():\n    from {other} import X"),
                *(
                    "X = 1",
                    f"Y = {other}.X",
                    "late()",
                    f"def late(): return {other}.X",
                    "# A remark.",
                    "Z = 2",
                ),
            ]
        )

    lines = {f"{name}.py": [statement(), "X = 1"] for name in names}
    commit(write(tmp_path, {path: "\n".join(each) for path, each in lines.items()}))
    project, before = open_project(tmp_path, "HEAD"), set()
    for _ in range(40):
        path = chance.choice(list(lines))
        at = chance.randrange(len(lines[path]) + 1)
        lines[path][at : at + chance.randrange(2)] = [statement()]
        heard = told(tmp_path, {path: "\n".join(lines[path])})
        now = {(each.code, each.path, each.target) for each in project.refresh().check_report().failing}
        assert heard == now - before
        before = now


JAVA_ROW = "package db;\n\npublic class Row {}\n"


@pytest.mark.parametrize(
    ("files", "statement"),
    [
        ({"a.py": '"""Words.\n"""\ndef f():\n    import os\n', "b.py": ""}, "import b"),
        (
            {"a.ts": "import {\n  x,\n} from 'x';\n", "b.ts": "export const b = 1;\n"},
            "import { b } from './b';",
        ),
        ({"a.vue": "<template><p/></template>\n<script>\nlet a;\n</script>\n", "b.ts": ""}, "import './b';"),
        (
            {"web/Page.java": "package web;\n\nclass Page {\n  Row r;\n}\n", "db/Row.java": JAVA_ROW},
            "import db.Row;",
        ),
        (
            {"web/Page.kt": "package web\n\nclass Page\n", "db/Row.kt": "package db\nclass Row\n"},
            "import db.Row",
        ),
        ({"a.c": "#include <stdio.h>\nint a;\n", "b.h": "int b;\n"}, '#include "b.h"'),
        (
            {"src/a.rs": "fn a() {}\n", "src/b.rs": "pub struct B;\n", "src/lib.rs": "mod a;\nmod b;\n"},
            "use crate::b::B;",
        ),
        (
            {
                "a/a.go": "package a\n\nfunc A() {}\n",
                "b/b.go": "package b\nfunc B() {}\n",
                "go.mod": "module m\n",
            },
            'import "m/b"',
        ),
        (
            {"A.cs": "namespace Web;\nclass A { Row r; }\n", "B.cs": "namespace Db;\nclass Row {}\n"},
            "using Db;",
        ),
    ],
)
def test_a_proposed_import_is_put_where_its_language_sees_it(tmp_path, files, statement):
    source, target, *_ = files
    trial = tried(open_project(write(tmp_path, files)), {source: statement}, {})
    assert trial.targets == {source: [target]}


@pytest.mark.parametrize(
    ("files", "statement"),
    [
        ({"web/Page.java": "package web;\nclass Page {}\n", "db/Row.java": JAVA_ROW}, "import db.Row;"),
        ({"A.cs": "namespace Web;\nclass A {}\n", "B.cs": "namespace Db;\nclass Row {}\n"}, "using Db;"),
    ],
)
def test_an_import_that_counts_only_when_used_does_not_pass_for_harmless(tmp_path, files, statement):
    with pytest.raises(ArchlineError, match="only where it uses it"):
        tried(open_project(write(tmp_path, files)), {next(iter(files)): statement}, {})
