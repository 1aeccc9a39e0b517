import ast

import pytest

from archline.languages.python.rewriting.editing.import_editor import ImportEditor
from archline.languages.python.rewriting.editing.import_text import clauses_of
from archline.languages.python.rewriting.reading.parsing import python_file
from archline.languages.text_edits import edited
from tests.refactoring.projects import sources_in

LONG = "from " + "n" * 75 + " import x"

# Each case replaces the clause that imports `x`.
CASES = {
    "module": ("from m import x  # Why.\n", "from n import x", "from n import x  # Why.\n"),
    "split": ("from m import a, x, z\n", "from n import x", "from m import a, z\nfrom n import x\n"),
    "sorted": ("from b import b\nfrom m import x\n", "from a import x", "from a import x\nfrom b import b\n"),
    "sorted without regard to case": (
        "from b import b\nfrom b import C\nfrom m import x\n",
        "from a import x",
        "from a import x\nfrom b import b\nfrom b import C\n",
    ),
    "unsorted": (
        "from z import b\nfrom m import x\n",
        "from a import x",
        "from z import b\nfrom a import x\n",
    ),
    "merge": ("from m import x\nfrom n import a, z\n", "from n import x", "from n import a, x, z\n"),
    "present": ("from m import x\nfrom n import y\n", "from n import y", "from n import y\n"),
    "renamed": ("from m import b, x\n", "from m import a", "from m import a, b\n"),
    "plain": ("from m import x  # Why.\n", "import x", "import x  # Why.\n"),
    "pragma": (
        "from m import a, x  # noqa: F401\n",
        "from n import x",
        "from m import a  # noqa: F401\nfrom n import x  # noqa: F401\n",
    ),
    "pragma of another": (
        "from m import x\nfrom n import a  # type: ignore\n",
        "from n import x",
        "from n import a  # type: ignore\nfrom n import x\n",
    ),
    "vertical": (
        "from m import (\n    a,  # A.\n    # Above.\n    x,  # X.\n)\n",
        "from n import x",
        "from m import (\n    a,  # A.\n)\n# Above.\nfrom n import x  # X.\n",
    ),
    "into vertical": (
        "from m import x  # X.\nfrom n import (\n    a,\n    b\n)\n",
        "from n import x",
        "from n import (\n    a,\n    b,\n    x  # X.\n)\n",
    ),
    "aligned": (
        "from m import (x,\n               x)\n",
        "from mmm import x",
        "from mmm import (x,\n                 x)\n",
    ),
    "backslash": ("from m import a, \\\n    x\n", "", "from m import a\n"),
    "comment before last": ("from m import (a,  # A.\n    x)\n", "", "from m import (a,  # A.\n    )\n"),
    "wrapped": ("from m import x\n", LONG, LONG[:-1] + "(\n    x,\n)\n"),
    "semicolon": ("a = 1; from m import a, x\n", "import x", "a = 1; import x; from m import a\n"),
    "before semicolon": ("from m import x; a = 1\n", "", "a = 1\n"),
    "emptied": ("try:\n    import x\nfinally:\n    a\n", "", "try:\n    pass\nfinally:\n    a\n"),
    "emptied for types": ("import a\n\nif TYPE_CHECKING:\n    import x\n\n\na\n", "", "import a\n\n\na\n"),
    "new section": (
        "from .a import a\nfrom .m import x\n",
        "from p import x",
        "from p import x\n\nfrom .a import a\n",
    ),
    "other section": (
        "from p.z import z\n\nfrom .a import a\nfrom .m import x\n",
        "from p.m import x",
        "from p.m import x\nfrom p.z import z\n\nfrom .a import a\n",
    ),
    "two runs": ("if TYPE_CHECKING:\n    import x\n\n    from m import x\na\n", "", "a\n"),
    "whole file": ("import x\n\nfrom m import x\n", "", ""),
    "first in function": ("def f():\n    import x\n\n    a\n", "", "def f():\n    a\n"),
    "wide characters": ("é = 'é'; import x", "import y", "é = 'é'; import y"),
}


@pytest.mark.parametrize(("before", "clause", "after"), CASES.values(), ids=CASES)
def test_a_clause_is_replaced_in_the_style_of_the_file(tmp_path, before, clause, after):
    sources = sources_in(tmp_path, {"a.py": before})
    editor = ImportEditor(sources, file := python_file(sources, "a.py"))
    for alias in ast.walk(file.tree):
        if isinstance(alias, ast.alias) and alias.name == "x":
            editor.replace(alias, *(clauses_of(clause) if clause else ()))
    assert edited(file.text, editor.edits()) == after
