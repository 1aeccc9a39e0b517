import os
from contextlib import suppress
from shutil import copytree

import psutil
import pytest

from archline.workspace.file_scan import digest_of, read_file, scan
from archline.workspace.parallel_scan import ParallelScan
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
    others, scanners = set(psutil.Process().children()), ParallelScan(str(tmp_path))
    scanners.expect(5000)

    def hold_back(done, total):
        # Until a worker has taken work, so that the result is not ours alone.
        while not done and not any(
            worker._pending or not worker._thread.is_alive() for worker in scanners._workers
        ):
            os.sched_yield()
        for worker in set(psutil.Process().children()) - others if is_killed and not done else ():
            with suppress(psutil.NoSuchProcess):
                worker.kill()

    contents = {path: read_file(f"{tmp_path}/{path}") for path in paths}
    assert scanners.scan(paths, hold_back) == {
        p: scan(p, content, digest_of(content)) for p, content in contents.items()
    }


@pytest.mark.parametrize("content", [b"", b"\0"], ids=["all readable", "one skipped"])
def test_resolving_during_the_scan_changes_nothing(tmp_path, monkeypatch, content):
    root = copytree(REPOSITORY / "tests/cases", tmp_path / "cases")
    write(root, {"a/__init__.py": "", "a/first.py": "import a.last", "a/last.py": content})
    expected = state(open_workspace(root))
    monkeypatch.setattr("archline.workspace.parallel_scan._FILES_FOR_A_WORKER", 2)
    assert state(open_workspace(root)) == expected
