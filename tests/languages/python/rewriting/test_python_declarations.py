import pytest

from archline.graph.imports import Kind
from archline.languages.python.rewriting import declarations
from tests.refactoring.projects import sources_in

SHOP = {
    "shop/__init__.py": "",
    "shop/db/__init__.py": "from .rows import Row\n",
    "shop/db/rows.py": "class Row:\n    pass\n\n\ndef load():\n    pass\n",
}
ROWS, PAGE = "shop/db/rows.py", "shop/page.py"
LOADING, DEFERRED, TYPE = max(Kind), Kind.DEFERRED, Kind.TYPE


def read(root, text, others=None, path=PAGE):
    return declarations(sources_in(root, {**SHOP, **(others or {}), path: text}), path)


def uses_of_last(root, text, others=None):
    last = read(root, text, others).declarations[-1]
    return {(use.path, use.name, use.kind) for use in last.uses}


def test_statements_for_one_name_are_one_declaration(tmp_path):
    text = (
        "from typing import TypeVar, overload\nT = TypeVar('T')\na, _b = 1, 2\nMOST = 1\nMOST += 1\n"
        "@overload\ndef f(x: int): ...\n@overload\ndef f(x: str): ...\ndef f(x): ...\nf.safe = True\n"
        "class _C: ...\n"
    )
    found = [(d.names, d.word, d.line, d.line_count, d.is_public) for d in read(tmp_path, text).declarations]
    assert found == [
        (("T",), "type", 1, 1, True),
        (("a", "_b"), "variable", 2, 1, True),
        (("MOST",), "constant", 3, 2, True),
        (("f",), "function", 5, 6, True),
        (("_C",), "class", 11, 1, False),
    ]


@pytest.mark.parametrize(
    ("text", "use"),
    [
        ("from shop.db.rows import load as get\nx = get()", (ROWS, "load", LOADING)),
        ("from .db import rows\ndef f(): rows.load()", (ROWS, "load", DEFERRED)),
        ("import shop.db.rows\ndef f(): shop.db.rows.load.cache", (ROWS, "load", DEFERRED)),
        ("from .db.rows import *\nclass C(Row): ...", (ROWS, "Row", LOADING)),
        ("from .db import Row\nx = Row", ("shop/db/__init__.py", "Row", LOADING)),
        ("from .db import rows\nx = [rows]", (ROWS, None, LOADING)),
        ("def f():\n    from .db.rows import load\n    load()", (ROWS, "load", DEFERRED)),
        ("def f():\n    from .db.rows import load", (ROWS, "load", DEFERRED)),
        ("from .db.rows import Row\ndef f(x: 'list[Row]'): ...", (ROWS, "Row", TYPE)),
        ("from .db.rows import Row\ndef f(x=Row): ...", (ROWS, "Row", LOADING)),
        ("def g(): ...\nclass C:\n    g = g", (PAGE, "g", LOADING)),
        ("def g(): ...\ndef f(): return lambda: g", (PAGE, "g", DEFERRED)),
    ],
)
def test_a_use_has_its_file_its_name_and_its_time(tmp_path, text, use):
    assert uses_of_last(tmp_path, text) == {use}


def test_local_names_and_the_logger_are_no_uses(tmp_path):
    text = "import logging\nlog = logging.getLogger(__name__)\nx = 1\ndef f(x): log.info([y for y in x])"
    assert uses_of_last(tmp_path, text) == set()


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("def f(x: Row): ...", TYPE),
        ("import dataclasses\n@dataclasses.dataclass\nclass C:\n    x: Row", LOADING),  # A loader is at hand.
        ("import vendor\nclass C(vendor.Base):\n    def f(self, x: Row): ...", TYPE),
        ("import pydantic\ndef f():\n    x: Row = 1", TYPE),
        ("import vendor\nclass C(vendor.Base):\n    x: Row", LOADING),
        ("from .base import Base\nclass C(Base):\n    x: Row", LOADING),
        ("import vendor\n@vendor.command\ndef f(x: Row): ...", LOADING),
        ("import attrs\n@attrs.define\nclass C:\n    x: Row", LOADING),
        ("from dataclasses import *\n@dataclass\nclass C:\n    x: InitVar[Row]", LOADING),
        ("import fastapi\ndef f(x: Row): ...", LOADING),
        ("from functools import singledispatch\ndef f(x: Row): ...", LOADING),
        ("class Form:\n    x: Row", LOADING),
    ],
)
def test_an_annotation_is_for_types_unless_something_may_read_it(tmp_path, code, kind):
    others = {
        "shop/base.py": "from pydantic import BaseModel\nclass Base(BaseModel): ...\n",
        "shop/api.py": "from typing import get_type_hints\nfrom .page import Form\n",
    }
    assert (ROWS, "Row", kind) in uses_of_last(tmp_path, f"from .db.rows import Row\n{code}", others)


def test_assignments_are_marked(tmp_path):
    text = "from .db import rows\nn = 0\ndef f():\n    global n\n    n = 1\n"
    text += "    rows.load = 1\n    rows.Row.x = 1\n"
    uses = read(tmp_path, text).declarations[-1].uses
    assert {(use.name, use.is_assigned) for use in uses} == {("n", True), ("load", True), ("Row", False)}


def test_imports_that_stay_whatever_moves_are_other_uses(tmp_path):
    text = (
        "import shop.db\nfrom .db.rows import Row, load as get\n__all__ = ['Row', 'f']\ndef f(): Row(get())\n"
    )
    file = read(tmp_path, text)
    assert {(use.path, use.name) for use in file.other_uses} == {
        ("shop/db/__init__.py", None),
        (ROWS, "Row"),
        (PAGE, "f"),
    }
    assert [(each.name, each.source.name) for each in file.re_exports] == [("Row", "Row"), ("get", "load")]


def test_broken_code_still_has_its_imports(tmp_path):
    file = read(tmp_path, "from .db.rows import load\ndef f(:\n")
    assert not file.declarations and [(use.path, use.name) for use in file.other_uses] == [(ROWS, None)]


REGISTRY = "KINDS = {}\ndef kind(f):\n    KINDS[f.__name__] = f\n    return f\n"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("import logging\nx = logging.getLogger(__name__)", "own logger"),
        ("def x(): return __file__", "uses `__file__`"),
        ("def x(code): return eval(code)", "uses `eval`"),
        ("def x(): ...\ndef y(name): return globals()[name]", "looked up by name"),
        ("if 1:\n    x = 1", "under `if`"),
        ("try:\n    import x\nexcept ImportError:\n    x = None", "under `try`"),
        ("from django.db import models\nclass A(models.Model): ...\nclass x(A): ...", "Django model"),
        ("import vendor\nclass x(vendor.Base):\n    __tablename__ = 'x'", "declares a table"),
        ("import vendor\napp = vendor.App()\n@app.get('/')\ndef x(): ...", "registered by `@app.get`"),
        ("import atexit\n@atexit.register\ndef x(): ...", "registered by `@atexit.register`"),
        (f"{REGISTRY}@kind\ndef x(): ...", "registered by `@kind`"),
        (f"{REGISTRY.replace('KINDS', 'x')}@kind\ndef y(): ...", "changed by line 5"),
        (
            "class A:\n    def __init_subclass__(cls):\n        cls.all.append(cls)\nclass x(A): ...",
            "registered by `A`",
        ),
        ("class A: ...\nclass x(A): ...\ndef kinds(): return A.__subclasses__()", "registered by `A`"),
        ("import vendor\nclass x: ...\nvendor.install(x)", "set up by line 3"),
        ("x = []\ny = 1\nx.append(y)", "changed by line 3"),
        ("import os, dotenv\ndotenv.load()\nx = os.getenv('A')", "what line 2 sets up"),
        (
            "class M(type): ...\nclass A(metaclass=M): ...\nclass x(A): ...\nM.__new__ = None",
            "before line 4 changes `M`",
        ),
        ("x = 1\ny = x\nx = 2", "another value when line 2"),
        ("x = open\ndef open(): ...", "reads `open` before"),
        ("from .db.rows import *\ndef load(): ...\nx = load = 1", "overrides a name"),
    ],
)
def test_some_declarations_work_only_in_their_file(tmp_path, text, reason):
    (why,) = [each.why_fixed for each in read(tmp_path, text).declarations if "x" in each.names]
    assert reason in why


@pytest.mark.parametrize(
    ("path", "name"), [(PAGE, "__version__"), ("shop/urls.py", "urlpatterns"), ("shop/test_a.py", "test_b")]
)
def test_tools_look_for_some_names_in_their_file(tmp_path, path, name):
    assert read(tmp_path, f"{name} = 1\n", path=path).declarations[0].why_fixed


@pytest.mark.parametrize(
    "text",
    [
        "import functools\n@functools.cache\ndef x(): ...",
        "def plain(f): return f\n@plain\ndef x(): ...",
        "def x(code): return eval(code, {})",
        "def x(): ...\ndef y(name): return __import__(name, globals(), locals())",
        "import numpy\nx = numpy.append([], 1)",
        "def x(): ...\nif __name__ == '__main__':\n    x()",
        "x = {}\nx['a'] = 1",
    ],
)
def test_harmless_code_can_move(tmp_path, text):
    assert not any(each.why_fixed for each in read(tmp_path, text).declarations)
