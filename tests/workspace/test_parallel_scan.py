import os
from contextlib import suppress
from shutil import copytree

import psutil
import pytest
from msgspec.structs import replace

from archline.workspace.file_scan import digest_of, read_file, scan
from archline.workspace.parallel_scan import ParallelScan, with_packed_facts
from archline.workspace.workers import Workers
from tests.support import REPOSITORY, open_workspace, state, write

pytestmark = pytest.mark.skipif(
    not hasattr(os, "sched_getaffinity") or len(os.sched_getaffinity(0)) < 2,
    reason="workers need a second processor",
)
TEXTS = {
    ".py": "import a  # archline: ignore[x]\ndef f():\n    from . import b, c\n",
    ".ts": "export * from './a';\n",
    ".java": "package p; class A extends B {}\n",
    ".c": "\0",
}


@pytest.mark.parametrize("is_killed", [False, True])
def test_workers_give_what_one_process_would(tmp_path, is_killed):
    files = {f"f{number}{suffix}": text for number in range(150) for suffix, text in TEXTS.items()}
    paths = [*sorted(files), "pyproject.toml", "vanished.py"]
    write(tmp_path, files | {"pyproject.toml": ""})
    others = set(psutil.Process().children())
    contents = {path: read_file(f"{tmp_path}/{path}") for path in paths}
    with ParallelScan(str(tmp_path)) as scanners:
        scanners.expect(paths[:500])
        queued = scanners.workers._unfinished
        while scanners.workers.waiting == queued:  # Until the result is not ours alone.
            os.sched_yield()
        for worker in set(psutil.Process().children()) - others if is_killed else ():
            with suppress(psutil.NoSuchProcess):
                worker.kill()
        results = scanners.scan(paths, None)
    unstamped = {path: each and replace(each, stamp=None) for path, each in results.items()}
    expected = {path: scan(path, content, digest_of(content)) for path, content in contents.items()}
    assert list(results) == paths
    assert with_packed_facts(unstamped) == with_packed_facts(expected)
    assert not psutil.wait_procs(set(psutil.Process().children()) - others, timeout=60)[1]


@pytest.mark.parametrize("content", [b"", b"\0"], ids=["all readable", "one skipped"])
def test_resolving_during_the_scan_changes_nothing(tmp_path, monkeypatch, content):
    root = copytree(REPOSITORY / "tests/cases", tmp_path / "cases")
    write(root, {"a/__init__.py": "", "a/first.py": "import a.last", "a/last.py": content})
    monkeypatch.setenv("ARCHLINE_NO_CACHE", "1")
    expected = state(open_workspace(root, live=True))
    monkeypatch.setattr("archline.workspace.parallel_scan._FILES_FOR_AN_EARLY_START", 2)
    assert state(open_workspace(root)) == expected


@pytest.fixture
def always_shared(monkeypatch):
    """Workers resolve a share of any project, and are waited for."""
    monkeypatch.setattr("archline.workspace.parallel_scan._FILES_FOR_AN_EARLY_START", 2)
    monkeypatch.setattr("archline.workspace.shared_resolution._FEWEST_FILES", 2)
    monkeypatch.setattr(Workers, "_next_task", lambda _: None)


def test_resolving_in_workers_changes_nothing(tmp_path, monkeypatch, request):
    root = copytree(REPOSITORY / "tests/cases", tmp_path / "cases")
    write(root, {"skipped/A.java": b"\0\0", "broken/Cargo.toml": "[", "broken/src/lib.rs": "mod a;"})
    monkeypatch.setenv("ARCHLINE_NO_CACHE", "1")
    expected = open_workspace(root, live=True)
    request.getfixturevalue("always_shared")
    shared = open_workspace(root)
    assert shared.resolver.view.stored_resolutions
    assert state(shared) == state(expected) and shared.complaints() == expected.complaints() != []


@pytest.mark.parametrize("pick", [min, max], ids=["first run", "last run"])
def test_the_cache_knows_what_workers_looked_up(tmp_path, monkeypatch, always_shared, pick):
    users = {
        f"p/U{number}.java": f"package p; class U{number} extends B{number} {{}}" for number in range(60)
    }
    root, cache = write(tmp_path / "project", users), str(tmp_path / "cache")
    monkeypatch.setenv("XDG_CACHE_HOME", cache)
    shared = open_workspace(root).resolver.view.stored_resolutions
    monkeypatch.undo()
    monkeypatch.setenv("XDG_CACHE_HOME", cache)
    base = pick(shared).replace("U", "B")
    write(root, {base.replace("p/", "q/"): f"package p; class {base[2:-5]} {{}}"})
    assert list(open_workspace(root).codebase.edges[pick(shared)]) == [base.replace("p/", "q/")]
