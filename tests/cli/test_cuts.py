import pytest

from tests.support import archline, archline_json, write

TANGLE = {
    **{f"app/web/page{n}.py": f"import app.db.table{n}\n" for n in range(3)},
    **{f"app/db/table{n}.py": "" for n in range(3)},
    "app/web/forms.py": "class Form: ...\n",
}
IMPORT = "from app.web.forms import Form\n"


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        (IMPORT + "def f(a: 'list[Form]') -> Form: ...\n", "used only in annotations"),
        (IMPORT + "class A:\n    def f(self):\n        return Form()\n", "used only in A.f()"),
        ("import app.web.forms\ndef f():\n    return app.web.forms.Form\n", "used only in f()"),
        (IMPORT, "not used in this file"),
        (IMPORT + "def f(a=Form): ...\n", None),
        (IMPORT + "__all__ = ['Form']\n", None),
        (IMPORT + "def broken(:\n", None),
    ],
)
def test_a_cut_has_its_line_and_a_hint(tmp_path, text, hint):
    found = archline_json("cuts", write(tmp_path, TANGLE | {"app/db/rows.py": text}))
    assert found["exact"]
    assert [(cut["source"], cut["lines"], cut["hint"]) for cut in found["cuts"]] == [
        ("app/db/rows.py", [1], hint)
    ]


def test_the_text_and_a_misspelt_folder(tmp_path):
    write(tmp_path, TANGLE | {"app/db/rows.py": IMPORT})
    assert "db/ -> web/: 1 import, against 3 the other way" in archline("cuts", tmp_path).stdout
    assert archline("cuts", tmp_path, "--within", "app.db").stdout.startswith("Nothing to cut")
    refused = archline("cuts", tmp_path, "--within", "app/wbe")
    assert refused.returncode == 2
    assert "Did you mean 'app/web'" in refused.stderr


def test_a_tangle_that_only_tests_make_says_how_to_leave_them_out(tmp_path):
    write(tmp_path, TANGLE | {"app/db/test_rows.py": IMPORT})
    assert "Tests hold 1 of them. --no-tests" in archline("cuts", tmp_path).stdout
    assert archline("cuts", tmp_path, "--no-tests").stdout.startswith("Nothing to cut")
