import os
import signal
import subprocess

import pytest

from archline import open_project
from tests.support import SCRIPTS, SHOP, archline, archline_json, commit, git, write


def test_json_lists_files_and_edges(tmp_path):
    write(tmp_path, {"a.py": "from b import x, y", "b.py": "def f():\n import a", "c.py": ""})
    assert archline_json("graph", tmp_path) == {
        "files": ["a.py", "b.py", "c.py"],
        "edges": [
            {"source": "a.py", "target": "b.py", "kind": "runtime", "weight": 2},
            {"source": "b.py", "target": "a.py", "kind": "deferred", "weight": 1},
        ],
    }


@pytest.mark.parametrize(
    ("user", "entry", "definer", "texts"),
    [
        (
            "app.py",
            "db/__init__.py",
            "db/rows.py",
            ("from db import Row", "from .rows import Row", "Row = 1"),
        ),
        (
            "app.ts",
            "db/index.ts",
            "db/rows.ts",
            ("import { Row } from './db'", "export * from './rows'", "export class Row {}"),
        ),
    ],
)
def test_definitions_lead_through_re_exports_in_every_format(tmp_path, user, entry, definer, texts):
    write(tmp_path, dict(zip((user, entry, definer), texts, strict=True)))
    direct, followed = (archline_json("graph", tmp_path, *flags) for flags in ((), ("--definitions",)))
    assert [edge["target"] for edge in direct["edges"] if edge["source"] == user] == [entry]
    assert [edge["target"] for edge in followed["edges"] if edge["source"] == user] == [definer]
    assert followed["files"] == direct["files"]
    assert f"{user}\n  -> {definer}" in archline("graph", tmp_path, "--definitions").stdout
    assert f"{user}\t{definer}" in archline("graph", tmp_path, "--definitions", "--format", "tsv").stdout
    snapshot = open_project(tmp_path).snapshot()
    assert list(snapshot.to_networkx(definitions=True).successors(user)) == [definer]


def test_paths_are_relative_to_the_input_when_the_settings_are_above_it(tmp_path):
    commit(write(tmp_path, SHOP | {"archline.toml": 'exclude = ["/shop/db/__init__.py"]'}))
    found = archline_json("graph", tmp_path / "shop/db")
    assert found["files"] == ["rows.py", "session.py"]
    assert [(edge["source"], edge["target"]) for edge in found["edges"]] == [("rows.py", "session.py")]


def test_what_is_missing_is_counted_and_can_be_listed(tmp_path):
    write(tmp_path, {"app/__init__.py": "\nimport app.gone", "app/blob.py": b"\0\0"})
    done = archline("graph", tmp_path)
    assert "skipped app/blob.py: it is binary" in done.stderr
    assert "1 file skipped, 1 import unresolved." in done.stdout
    assert "app/__init__.py:2: cannot resolve app.gone" in archline("graph", tmp_path, "--gaps").stdout


def test_a_fault_that_may_hide_imports_is_a_gap(tmp_path):
    write(tmp_path, {"tsconfig.json": '{\n"compilerOptions": {]}', "a.ts": "import 'kit'"})
    first, summary = archline("graph", tmp_path, "--gaps").stdout.splitlines()
    assert first.startswith(
        "tsconfig.json: skipped, as it has a fault on line 2: This file is not valid JSON"
    )
    assert summary == "1 file skipped, 0 imports unresolved."


@pytest.mark.parametrize("command", ["graph", "map", "check"])
@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no such"),
        ({"notes.txt": ""}, "no source files"),
        ({"a.py": b"\0\0"}, "a.py is binary"),
        ({"a.py": "", "archline.toml": "exlude = []"}, "exclude"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(tmp_path, command, files, cause):
    done = archline(command, write(tmp_path / "project", files))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def test_revisions_that_cannot_serve_are_named(tmp_path):
    origin = commit(write(tmp_path / "origin", SHOP))
    git(origin, "branch", "old")
    commit(origin)
    git(tmp_path, "clone", "--depth=1", "--no-single-branch", origin.as_uri(), "shallow")
    for root, revision, cause in [
        (origin, "nowhere", "unknown revision 'nowhere'"),
        (origin, "--output=x", "unknown revision"),
        (tmp_path / "shallow", "origin/old", "shallow clone"),
        (write(tmp_path / "plain", SHOP), "HEAD", "not a git repository"),
    ]:
        done = archline("check", root, f"--since={revision}")
        assert done.returncode == 2
        assert cause in done.stderr


@pytest.mark.parametrize(
    ("stop", "status"),
    [
        (lambda process: process.stdout.close(), 141),
        (lambda process: os.kill(process.pid, signal.SIGINT), 130),
    ],
    ids=["closed pipe", "interrupt"],
)
def test_a_command_that_is_cut_short_ends_quietly(tmp_path, stop, status):
    # The output is larger than a pipe, so the command is still writing when it is stopped.
    (tmp_path / "g.mdg").write_text("".join(f"first{n} second{n}\n" for n in range(20_000)))
    command = [SCRIPTS / "archline", "graph", tmp_path / "g.mdg"]
    # A test run in a shell's background ignores the signal, and so would the command.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    signal.signal(signal.SIGINT, before)
    with process:
        process.stdout.read(1)
        stop(process)
        assert (process.wait(), process.stderr.read()) == (status, b"")


def test_each_gap_is_named(tmp_path):
    write(tmp_path, {"A.java": "class A { int x = ( }", "lib/a.js": "require.resolve('..')\nrequire(name)"})
    assert archline("graph", tmp_path, "--gaps").stdout.splitlines()[:-1] == [
        "A.java:1: cannot resolve what a syntax error in this file may hide",
        "lib/a.js:1: cannot resolve ..",
        "lib/a.js:2: cannot resolve a computed name",
    ]
