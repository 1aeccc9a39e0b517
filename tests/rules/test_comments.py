"""Comments that excuse an import, and the quick fixes that write them."""

import pytest

from archline import read_snapshot
from archline.api.ignore_edits import ignore_edit
from tests.rules.projects import check, found
from tests.support import SHOP, commit, write

LAYERS = '[[rules]]\ntype = "layers"\nname = "Core"\nlayers = ["shop.web", "shop.orders", "shop.db"]\n'
SESSION = "shop/db/session.py"


@pytest.mark.parametrize(
    "text",
    [
        "import shop.web.style  # archline: ignore[layer-violation] why\n",
        "import shop.web.style  # noqa: F401  # archline:ignore [ upward-import,layer-violation ]\n",
        "# archline: ignore\nimport shop.web.style\n",
        "# archline: ignore[layer-violation]\n# archline: ignore[misplaced-file]\nimport shop.web.style\n",
        "from shop.web.style import (\n    COLOUR,  # archline: ignore[layer-violation]\n)\n",
        "import os  # archline: ignore expect: unused-ignore\nimport shop.web  # expect: layer-violation\n",
        "import shop.web  # archline: ignore[sibling-cycle] expect: layer-violation expect: unused-ignore\n",
        "import shop.web  # expect: layer-violation # tach-ignore\nimport shop.web  # archline: ignore\n",
        "import shop.web  # archline: ignore(sibling-cycle) expect: layer-violation expect: unused-ignore\n",
        "import shop.web  # archline: ignore (for now)\n",
        "import shop.web  # archline: ignore[layer-violation, upwards] expect: unused-ignore\n",
        "text = '# archline: ignore'\nimport shop.web.style  # expect: layer-violation\n",
    ],
)
def test_what_a_comment_covers(tmp_path, text):
    check(tmp_path, {**SHOP, "archline.toml": LAYERS, SESSION: text})


def test_a_comment_on_any_link_excuses_the_chain(tmp_path):
    files = {
        SESSION: "import shop.text\n",
        "shop/text.py": "import shop.web.style  # archline: ignore[layer-violation]\n",
    }
    check(tmp_path, {**SHOP, "archline.toml": LAYERS, **files})
    assert found(write(tmp_path, {SESSION: ""})) == ["shop/text.py:1 unused-ignore"]


@pytest.mark.parametrize("commented", ["a", "b"])
@pytest.mark.parametrize("settings", ["", '[[rules]]\ntype = "private"\nname = "R"\nwithin = ["./"]'])
def test_a_comment_chooses_which_side_of_a_cycle_is_excused(tmp_path, commented, settings):
    files = {"a.py": "import b", "b.py": "import a", "archline.toml": settings}
    files[f"{commented}.py"] += "  # archline: ignore[import-cycle]"
    files["c.py"] = "import a  # archline: ignore[import-cycle] expect: unused-ignore"
    check(tmp_path, files)
    stale = read_snapshot(commit(tmp_path), "HEAD").check()
    assert [(each.span.path, each.severity) for each in stale] == [("c.py", "hint")]


def test_a_misspelt_code_is_corrected(tmp_path):
    (finding,) = check(tmp_path, {"a.py": "import os  # archline: ignore[upward] expect: unused-ignore"})
    assert finding.message == "No finding has the code 'upward'. Did you mean 'upward-import'?"


def test_tach_holds_its_comments_to_its_own_levels(tmp_path):
    settings = (
        '[[modules]]\npath = "shop.*"\nlayer = "all"\n[rules]\nrequire_ignore_directive_reasons = "error"\n'
    )
    text = "import shop.web  # tach-ignore(old)\nimport requests  # tach-ignore\n"
    findings = read_snapshot(
        write(tmp_path, {**SHOP, "tach.toml": 'layers = ["all"]\n' + settings, SESSION: text})
    ).check()
    assert [(each.span.line, each.severity) for each in findings] == [(0, "hint"), (1, "warning")]


@pytest.mark.parametrize(
    ("path", "text", "other"),
    [
        ("low/a.py", "def f():\n\tfrom high.b import (\n\t\tx,\n\t)\n", "high/b.py"),
        ("low/a.ts", 'import {\n  x,\n} from "../high/b";\n', "high/b.ts"),
        ("low/a.c", '#include "../high/b.h"\n', "high/b.h"),
    ],
)
def test_the_quick_fix_excuses_its_finding(tmp_path, path, text, other):
    settings = '[[rules]]\ntype = "layers"\nname = "R"\nlayers = ["high/", "low/"]'
    (finding,) = read_snapshot(write(tmp_path, {path: text, other: "", "archline.toml": settings})).check()
    lines = text.splitlines(keepends=True)
    edit = ignore_edit(finding, text, "why")
    lines[edit.line] = lines[edit.line][: edit.column] + edit.text + lines[edit.line][edit.column :]
    assert found(write(tmp_path, {path: "".join(lines)})) == []
