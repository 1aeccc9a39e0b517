"""The hook skips a check only where that would find nothing new."""

import random

import pytest

from archline import open_project
from archline.api.edits import new_findings
from archline.api.edits.review import Edit, reviews_of
from tests.support import SHOP, commit, git, write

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


@pytest.fixture
def checks(tmp_path_factory, monkeypatch):
    """Gains an item with each full check."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    made, real = [], new_findings.checked
    monkeypatch.setattr(new_findings, "checked", lambda *given: made.append(given) or real(*given))
    return made


def told(root, files):
    write(root, files)
    reviews = reviews_of(Edit(root, deleted=list(files)))
    return {(each.code, each.path, each.target) for review in reviews for each in review.findings}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_edits_that_cannot_matter_are_not_checked(tmp_path, checks, line_end):
    commit(write(tmp_path, FILES))
    git(tmp_path, "config", "core.autocrlf", "true")
    write(tmp_path, {path: text.replace("\n", line_end) for path, text in FILES.items()})
    assert not told(tmp_path, {"shop/web/style.py": "import os\n"})
    for path, text in {
        "shop/web/style.py": "\nimport os\ndef new(): return os.sep\n",
        "shop/db/rows.py": f"# Moved down.\n{SHOP['shop/db/rows.py']}LIMIT = session.TIMEOUT\n",
        "a.py": CYCLE["a.py"].replace("(self): return 1", "(self): return b.B"),
        "y.ts": f"// Moved down.\n{CYCLE['y.ts']}",
        "README.md": "# Shop\n",
    }.items():
        assert not told(tmp_path, {path: text})
    assert len(checks) == 1


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("b.py", "import a\nB = a.A\n"),
        ("a.py", CYCLE["a.py"].replace("first(): return 1", "first(): return b.B")),
        ("late.py", CYCLE["late.py"].replace("L = 1", "load()\nL = 1")),
        ("y.ts", f"{CYCLE['y.ts']}console.log(x);\n"),
    ],
)
def test_a_failure_is_found_though_no_import_has_changed(tmp_path, checks, path, text):
    assert not told(commit(write(tmp_path, FILES)), {"README.md": ""})
    assert {code for code, *_ in told(tmp_path, {path: text})} == {"import-fails"}


def test_going_back_to_the_committed_text_can_make_a_finding(tmp_path, checks):
    files = {"a.py": "from b import B\nA = 1\n", "b.py": "B = 1\n"}
    assert not told(commit(write(tmp_path, files)), {"a.py": "A = 1\n"})
    assert not told(tmp_path, {"b.py": "from a import A\nB = 1\n"})
    assert told(tmp_path, {"a.py": files["a.py"]})


def test_an_import_that_moves_from_its_comment_is_found(tmp_path, checks):
    excused = "# archline: ignore[upward-import]\nfrom shop.web import style\n"
    assert not told(commit(write(tmp_path, SHOP)), {"shop/db/session.py": excused})
    assert told(tmp_path, {"shop/db/session.py": excused.replace("\n", "\nx = 1\n", 1)})


def test_a_file_that_only_a_manifest_names_is_watched(tmp_path, checks):
    base = '{"compilerOptions": {"paths": {"@own/*": ["./src/deep/*"]}}}'
    files = {"tsconfig.json": '{"extends": "./base.json"}', "base.json": base}
    commit(write(tmp_path, files | {"src/a.ts": "import '@own/b';\n", "src/deep/b.ts": ""}))
    assert not told(tmp_path, {"README.md": ""})
    assert told(tmp_path, {"base.json": "{}"})


def test_moving_head_is_noticed(tmp_path, checks):
    commit(write(commit(write(tmp_path, SHOP)), {"shop/db/session.py": "from shop.web import style\n"}))
    assert not told(tmp_path, {"README.md": ""})
    git(tmp_path, "reset", "--soft", "HEAD~")
    assert told(tmp_path, {})


@pytest.mark.parametrize("seed", range(2))
def test_each_edit_is_told_just_what_a_check_gains(tmp_path, checks, seed):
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
    assert len(checks) < 40
