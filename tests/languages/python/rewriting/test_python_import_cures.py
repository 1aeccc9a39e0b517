import subprocess
import sys

import pytest

from archline.languages.python.rewriting import import_for_types, import_from_definitions, import_in_function
from archline.languages.rewriting import Refusal
from tests.refactoring.projects import sources_in, write_rewrite

PAGE, ROWS, BARREL = "shop/page.py", "shop/db/rows.py", "shop/api.py"
SHOP = {
    "shop/__init__.py": "",
    "shop/db/__init__.py": "from .rows import *\n",
    ROWS: "class Row:\n    pass\n\n\ndef load():\n    return 1\n",
    BARREL: "from os import sep\n\nfrom .db import Row as Record, load, rows\n\nOWN = 1\n",
}
IMPORT = "from shop.db.rows import Row\n"


def cured(root, cure, text, target=ROWS, others=None):
    """The new text, which must load without the target."""
    sources = sources_in(root, {**SHOP, PAGE: text, **(others or {})})
    rewrite = cure(sources, PAGE, target)
    write_rewrite(root, sources, rewrite)
    code = f"import sys, shop.page; assert {target[:-3].replace('/', '.')!r} not in sys.modules"
    code += "; getattr(shop.page, 'run', int)()"
    assert not subprocess.run([sys.executable, "-Bc", code], cwd=root, capture_output=True, text=True).stderr
    return rewrite.texts[PAGE]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "from shop.api import Record, load\n",
            "from shop.db.rows import Row as Record, load\n",
        ),
        ("from .api import load as get\n", "from .db.rows import load as get\n"),
        ("from shop.api import rows\n", "from shop.db import rows\n"),
        ("from shop.api import sep\n", "from os import sep\n"),
        ("from shop import api\n\napi.load().real\n", "from shop.db.rows import load\n\nload().real\n"),
        ("import shop.api\n\nshop.api.load()\n", "from shop.db.rows import load\n\nload()\n"),
        ("from shop.api import *\n\nload()\n", "from shop.db.rows import load\n\nload()\n"),
    ],
)
def test_names_are_taken_from_their_definitions(tmp_path, before, after):
    assert cured(tmp_path, import_from_definitions, before, BARREL) == after


@pytest.mark.parametrize(
    ("text", "others", "reason"),
    [
        ("from shop.api import OWN, load", {}, "not simply passed on"),
        ("from shop import api", {}, "only for its effect"),
        ("from shop import api\nprint(api)", {}, "needs shop/api.py itself"),
        ("from shop import api\nload = api.load()", {}, "already uses the name"),
        ("from shop import api\napi.load()", {"check.py": "patch('shop.api.load')\n"}, "replaces `load`"),
        ("from shop.api import load", {BARREL: "from .db import load\nload.safe = True\n"}, "its line 2"),
        ("from shop.api import load", {BARREL: "if 1:\n    from .db import load\n"}, "not simply"),
    ],
)
def test_a_barrel_that_does_more_than_pass_names_on_is_kept(tmp_path, text, others, reason):
    with pytest.raises(Refusal, match=reason):
        cured(tmp_path, import_from_definitions, f"{text}\n", BARREL, others)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            f'"""Pages."""\n\n{IMPORT}\n\ndef f(a: Row | None, b: "Row") -> list[Row]:\n    c: Row = a\n',
            f'"""Pages."""\n\nfrom typing import TYPE_CHECKING\n\nif TYPE_CHECKING:\n    {IMPORT}\n\n'
            'def f(a: "Row | None", b: "Row") -> "list[Row]":\n    c: Row = a\n',
        ),
        (
            f"from __future__ import annotations\n\nimport typing as t\n\n{IMPORT}\nx: Row = t\n",
            "from __future__ import annotations\n\nimport typing as t\n\n"
            f"if t.TYPE_CHECKING:\n    {IMPORT}\nx: Row = t\n",
        ),
        (
            f"from typing import TYPE_CHECKING\n\n{IMPORT}\n"
            "if TYPE_CHECKING:\n    import os\n\nx: tuple[Row, 'os']\n",
            f"from typing import TYPE_CHECKING\n\nif TYPE_CHECKING:\n    import os\n\n    {IMPORT}\n"
            "x: \"tuple[Row, 'os']\"\n",
        ),
    ],
)
def test_an_import_can_be_only_for_types(tmp_path, before, after):
    assert cured(tmp_path, import_for_types, before) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            f'{IMPORT}\n\ndef run():\n    """Runs."""\n    # First.\n    return [Row() for _ in "a"]\n',
            f'def run():\n    """Runs."""\n    {IMPORT}\n    # First.\n    return [Row() for _ in "a"]\n',
        ),
        (
            f"import os\n\n{IMPORT}\n\nclass C:\n\tdef f(self):\n\t\treturn Row(os)\n",
            f"import os\n\n\nclass C:\n\tdef f(self):\n\t\t{IMPORT}\n\t\treturn Row(os)\n",
        ),
    ],
)
def test_an_import_can_go_into_its_one_function(tmp_path, before, after):
    assert cured(tmp_path, import_in_function, before) == after


@pytest.mark.parametrize(
    ("cure", "code", "reason"),
    [
        (import_for_types, "def f(x: Row): return Row", "code that runs"),
        (import_for_types, "import vendor\nclass C(vendor.Model):\n    x: Row", "may be read"),
        (import_for_types, "", "for its effect"),
        (import_for_types, "x: Row\n__all__ = ['Row']", "offers `Row`"),
        (import_for_types, "x: Row\nRow = 1", "not a plain one"),
        (import_in_function, "def f(): Row\ndef g(): Row", "more places"),
        (import_in_function, "def f(x: Row):\n    Row()", "more places"),
        (import_in_function, "def f(): Row", "cannot safely"),
        (import_in_function, "def f():\n    '''\n    >>> Row\n    '''\n    Row", "doctest"),
    ],
)
def test_an_import_that_is_needed_where_it_is_stays(tmp_path, cure, code, reason):
    with pytest.raises(Refusal, match=reason):
        cured(tmp_path, cure, f"{IMPORT}{code}\n")


@pytest.mark.parametrize("cure", [import_for_types, import_in_function])
@pytest.mark.parametrize(
    "user",
    [
        "from shop.page import Row",
        "from shop.page import *\nRow",
        "patch('shop.page.Row')",
        "from shop import page\n(page.  # The class.\n    Row)",
        "from shop import page\ngetattr(page, 'Row')",
        "from shop import page\npatch.multiple(page, Row=1)",
    ],
)
def test_an_import_that_another_file_relies_on_stays(tmp_path, cure, user):
    with pytest.raises(Refusal, match=r"check.py:\d needs `Row`"):
        cured(tmp_path, cure, f"{IMPORT}def f():\n    x: Row = 1\n", others={"check.py": f"{user}\n"})


def test_the_only_import_of_a_file_that_has_an_effect_stays(tmp_path):
    others = {"shop/hooks.py": "import atexit\n\nHook = int\natexit.register(int)\n"}
    with pytest.raises(Refusal, match="its line 4"):
        cured(tmp_path, import_for_types, "from .hooks import Hook\nx: Hook\n", "shop/hooks.py", others)


@pytest.mark.parametrize("record", ["@dataclass\nclass A", "class A(TypedDict)"])
def test_the_fields_of_a_record_stay_readable_for_a_loader_anywhere_in_the_project(tmp_path, record):
    imports = "from dataclasses import dataclass\nfrom typing import TypedDict\nfrom b import B\n"
    files = {"a.py": f"{imports}{record}:\n    b: B\n", "b.py": "class B: ...\n"}
    assert import_for_types(sources_in(tmp_path, files), "a.py", "b.py").texts
    with pytest.raises(Refusal):
        import_for_types(
            sources_in(tmp_path, {"load.py": "from typing import get_type_hints\n"}), "a.py", "b.py"
        )
