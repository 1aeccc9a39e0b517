"""What counts as running when a Python module loads, beyond what the random programs try."""

import pytest

from tests.rules.load_programs import fails_from, python_errors
from tests.support import write

# While `b` runs, `a` has `EARLY` and not yet `LATE`.
A = "EARLY = 1\nimport p.b\nLATE = int\n"
IMPORT = "import p.a as a\n"


def fails(root, b, a=A, **others):
    return fails_from(
        write(root, {"p/__init__.py": "", "p/other.py": "", "p/a.py": a, "p/b.py": b, **others})
    )("p/a.py")


@pytest.mark.parametrize(
    "code",
    [
        "x = [a.LATE for _ in ()]",
        "x = [each for each in [a.LATE]]",
        "x = f'{a.LATE}'",
        "x = {\n'key': 1,\n'late': a.LATE}",
        "x = lambda: a.LATE",
        "x = getattr(a, 'LATE', None)",
        "a.LATE = 1",
        "other = a\nother.LATE",
        "a = str\na.upper",
        "@a.LATE\ndef f(): ...",
        "x: a.LATE = 1",
        "def f(\n    x: int,  # Why.\n) -> a.LATE:\n    pass",
        "def f():\n    x: a.LATE = 1\nf()",
        "def f():\n    yield a.LATE\nf()",
        "def f(a):\n    return a.real\nf(1)",
        "def f():\n    if a.EARLY:\n        return\n    a.LATE\nf()",
        "def f():\n    from p.a import LATE\nf()",
        "def f():\n    from p import a as local\n    local.LATE\nf()",
        "def f():\n    import os as a\n    a.sep\nf()",
        "import p.a\nimport p.other\np.a.LATE",
        "def skip(f): return print\n@skip\ndef f():\n    a.LATE\nf()",
        "class C:\n    def __init__(self):\n        self.x = a.LATE\nC()",
        "class C:\n    def m(self):\n        return a.LATE\nC()",
        "class C:\n    class D:\n        x = a.LATE",
        "class C:\n    from p.a import LATE",
        "class C(metaclass=a.LATE): x = 1",
        "text = '''\nfrom p.a import LATE\n'''",
        "if hasattr(a, 'LATE'):\n    a.LATE",
        "import typing\nif not typing.TYPE_CHECKING:\n    a.LATE",
        "with open(__file__):\n    a.LATE",
        "import contextlib\nwith contextlib.suppress(AttributeError):\n    a.LATE",
        "try:\n    a.LATE\nexcept ImportError:\n    pass",
        "try:\n    from p.a import LATE\nexcept ModuleNotFoundError:\n    pass",
        "try:\n    from p.a import LATE\nexcept ImportError as error:\n    raise ImportError from error",
        "try:\n    from p.a import LATE\nexcept (KeyError, ImportError):\n    pass\nelse:\n    a.LATE",
        "try:\n    from p.a import LATE\nexcept:\n    a.LATE",
        "import p.a\np.a.EARLY",
        "from p.a import __doc__",
    ],
)
def test_a_use_fails_as_in_python(tmp_path, code):
    ours = fails(tmp_path, f"{IMPORT}{code}\n")
    assert [ours] == [error is not None for error in python_errors([(tmp_path, "p.a")])]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("def __getattr__(name): return 1\n" + A, "from p.a import LATE"),
        ("globals()['LATE'] = 1\n" + A, "from p.a import LATE"),
        ("def f():\n    global LATE\n    LATE = 1\nf()\n" + A, "from p.a import LATE"),
        ("for LATE in [1]: pass\n" + A, "from p.a import LATE"),
        ("LATE: int\n" + A, "from p.a import LATE"),
        ("from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    LATE = 1\n" + A, "from p.a import LATE"),
        ("__all__ = ['LATE']\n" + A, "from p.a import *"),
        ("__all__ = ['EARLY']\n" + A, "from p.a import *"),
        (A + "from p.b import LATE as again\n", "from p.a import *"),
        ("def f(): return LATE\n" + A, "from p.a import f\nf()"),
    ],
)
def test_a_name_is_bound_as_in_python(tmp_path, a, b):
    ours = fails(tmp_path, b, a)
    assert [ours] == [error is not None for error in python_errors([(tmp_path, "p.a")])]


def test_postponed_annotations_read_nothing(tmp_path):
    use = f"{IMPORT}def f(x: a.LATE): ...\n"
    assert not fails(tmp_path, f"from __future__ import annotations\n{use}")
    for oldest, is_failing in (("3.13", True), ("3.14", False)):
        manifest = {"pyproject.toml": f'[project]\nrequires-python = ">={oldest}"\n'}
        assert fails(tmp_path, use, **manifest) == is_failing


def test_a_name_that_never_exists_is_another_fault(tmp_path):
    assert not fails(tmp_path, "from p.a import LAT")


@pytest.mark.parametrize(
    "broken",
    ["x = f(1,", "def f(x", "class C(", "if x", "from os import (", "x = 'open", "    stray", "@", "\0"],
)
def test_half_typed_code_costs_only_its_own_statement(tmp_path, broken):
    assert fails(tmp_path, f"y = 1\n{broken}\nfrom p.a import LATE\n")
    assert not fails(tmp_path, "from p.a import EARLY\n", f"EARLY = {broken}\nimport p.b\nEARLY = 2\n")


@pytest.mark.parametrize(
    "definition",
    ["class N[T: int]: ...", "def N[T](x: T): ...", "type N[T] = list[T]", 'N = f"{"x"}"', "N = t'{1}'"],
)
def test_newer_syntax_binds_its_names(tmp_path, definition):
    assert fails(tmp_path, "from p.a import N\n", f"import p.b\n{definition}\n")
    assert not fails(tmp_path, "from p.a import N\n", f"{definition}\nimport p.b\nN = 1\n")


def test_a_lazy_import_loads_nothing(tmp_path):
    assert not fails(tmp_path, f"{IMPORT}lazy from p.a import LATE\n")


def test_an_import_under_a_condition_may_save_the_day(tmp_path):
    b, c = "from p.c import C\nB = 1\n", {"p/c.py": "C = 1\nimport p.a\nfrom p.b import B\n"}
    assert fails(tmp_path, b, "import p.b\n", **c)
    assert not fails(
        tmp_path, b, "import sys\nif sys.version_info > (3,):\n    import p.c\nimport p.b\n", **c
    )


@pytest.mark.parametrize("depth", [100, 250, 320, 2000])
def test_a_long_chain_of_conditions_is_survived(tmp_path, depth):
    chain = "if a.EARLY: pass\n" + "elif a.EARLY:\n    import p.a\n" * depth
    assert fails(tmp_path, f"{IMPORT}{chain}from p.a import LATE\n")
