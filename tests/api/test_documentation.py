"""Runs the examples in docs/api.md."""

import doctest
import pydoc
import re
import subprocess
import sys

import archline
from tests.support import REPOSITORY, SHOP, commit, write

PAGE = (REPOSITORY / "docs/api.md").read_text("utf-8")


def test_the_examples_run_as_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(commit(write(tmp_path, SHOP)))
    examples = "\n".join(re.findall(r"(?ms)^```pycon\n(.*?)^```$", PAGE))
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(examples, {}, "api.md", None, 0))
    assert result.attempted and not result.failed


def test_the_architecture_test_passes_until_an_import_breaks_it(tmp_path):
    def last_line():
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:tach", "-p", "no:cacheprovider"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout.splitlines()[-1]

    write(tmp_path, SHOP | dict(re.findall(r'(?ms)^```python title="(.+?)"\n(.*?)^```$', PAGE)))
    assert last_line().startswith("3 passed")
    write(tmp_path, {"shop/db/session.py": "import shop.web.pages\n"})
    assert last_line().startswith("3 failed")


def test_every_name_on_the_page_is_exported():
    assert all(getattr(archline, name) for name in dir(archline))
    assert set(re.findall(r"`([A-Z][a-z]\w+)`", PAGE)) - {"None"} <= set(dir(archline))
    for query in re.findall(r"(?m)^\| `(\w+)\(", PAGE):
        assert hasattr(archline.Snapshot, query) or hasattr(archline, query)


def test_help_shows_the_exported_names():
    shown = pydoc.plain(pydoc.render_doc(archline))
    assert "open_project(folder" in shown and "class Snapshot(" in shown
