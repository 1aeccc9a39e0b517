"""Moves of what a notebook, a Cython file, a Django string or an edit of `sys.path` refers to."""

import json

import pytest

from archline.languages.python.rewriting import move_declarations
from archline.languages.rewriting import Refusal
from archline.refactoring.moving_files import moved_paths
from tests.languages.python.test_notebooks import notebook
from tests.refactoring.projects import sources_in

RATES, EXCHANGE = "bank/core/rates.py", "bank/tools/exchange.py"
BANK = {
    **{f"bank/{folder}__init__.py": "" for folder in ("", "core/", "tools/")},
    RATES: "def rate():\n    return 1\n",
    "bank/core/money.py": "ONE = 1\n",
}


def moved(root, files, old=RATES, new=EXCHANGE):
    return moved_paths(sources_in(root, BANK | files), old, new)


def code_of(text):
    return "".join(json.loads(text)["cells"][1]["source"])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "from bank.core.rates import (\n    rate,  # é\n)",
            "from bank.tools.exchange import (\n    rate,  # é\n)",
        ),
        ("import bank.core.rates as r", "import bank.tools.exchange as r"),
        (
            "if 1:\n  from bank.core import money, rates",
            "if 1:\n  from bank.core import money\n  from bank.tools import exchange as rates",
        ),
    ],
)
def test_imports_are_rewritten_to_bind_the_same_names(tmp_path, before, after):
    result = moved(tmp_path, {"a.pyx": before, "a.ipynb": notebook(before)})
    assert (result.text("a.pyx"), code_of(result.text("a.ipynb"))) == (after, after)


def test_a_cython_module_takes_its_declarations_along(tmp_path):
    files = {
        "bank/core/fast.pyx": "from .rates import rate\n",
        "bank/core/fast.pxd": "",
        "bank/core/user.pyx": "from .fast cimport f\nfrom . cimport fast\n",
        "run.py": "from bank.core.fast import f\n",
    }
    result = moved(tmp_path, files, "bank/core/fast.pyx", "bank/tools/fast.pyx")
    assert [
        result.text(path)
        for path in ("bank/tools/fast.pyx", "bank/tools/fast.pxd", "bank/core/user.pyx", "run.py")
    ] == [
        "from ..core.rates import rate\n",
        "",
        "from ..tools.fast cimport f\nfrom ..tools cimport fast\n",
        "from bank.tools.fast import f\n",
    ]


def test_a_package_keeps_its_relative_imports_and_includes(tmp_path):
    text = "from .rates import rate\nfrom . cimport types\ninclude 'b.pxi'\n"
    files = {
        "bank/core/a.pyx": text,
        "bank/core/types.pxd": "",
        "bank/core/b.pxi": "cimport bank.core.types as t",
    }
    result = moved(tmp_path, files, "bank/core", "bank/base")
    assert (result.text("bank/base/a.pyx"), result.text("bank/base/b.pxi")) == (
        text,
        "cimport bank.base.types as t",
    )


def test_include_is_rewritten(tmp_path):
    result = moved(tmp_path, {"urls.py": "from django.urls import include\ninclude('bank.core.rates')\n"})
    assert "include('bank.tools.exchange')" in result.text("urls.py")


@pytest.mark.parametrize(
    ("old", "new", "user", "expected"),
    [
        ("k/b.pxi", "k/parts/b.pxi", "k/a.pyx", "include 'parts/b.pxi'"),
        ("k/a.pyx", "k/fast/a.pyx", "k/fast/a.pyx", "include '../b.pxi'"),
        ("k/a.pyx", "k/fast/a.pyx", "setup.py", "sources = ['k/fast/a.pyx']"),
    ],
)
def test_the_paths_of_cython_files_are_rewritten(tmp_path, old, new, user, expected):
    files = {
        "k/__init__.py": "",
        "k/a.pyx": "include 'b.pxi'",
        "k/b.pxi": "",
        "setup.py": "sources = ['k/a.pyx']",
    }
    assert moved(tmp_path, files, old, new).text(user) == expected


def test_what_a_notebook_runs_is_rewritten(tmp_path):
    files = {"a.ipynb": notebook(f"%run -i {RATES}\n%run ./b"), "b.ipynb": notebook("1")}
    assert code_of(moved(tmp_path, files).text("a.ipynb")) == f"%run -i {EXCHANGE}\n%run ./b"
    assert code_of(moved(tmp_path, files, "b.ipynb", "n/c.ipynb").text("a.ipynb")).endswith("%run n/c")


MODELS = {
    "sites/__init__.py": "",
    "sites/models.py": "from django.db import models\nclass Site(models.Model): ...\n",
    "racks/models.py": "from django.db import models\na = models.ForeignKey('sites.Site')\n",
}
EDIT = "import sys\nsys.path.append('kit')\nimport saw\n"


@pytest.mark.parametrize(
    ("files", "old", "new", "reason"),
    [
        ({"a.ipynb": notebook("import bank.core.rates")}, RATES, EXCHANGE, "by its full name"),
        ({"a.ipynb": notebook("%run b"), "b.ipynb": notebook("1")}, "b.ipynb", "b 2.ipynb", "by hand"),
        ({"n/a.ipynb": notebook("import b"), "n/b.py": ""}, "n/a.ipynb", "m/a.ipynb", "no longer reach"),
        ({"a.py": "import cython.cimports.b", "b.pxd": ""}, "b.pxd", "c.pxd", "no longer reach"),
        ({"a.pyx": "", "a.pxd": ""}, "a.pxd", "b.pxd", "only with that file"),
        (MODELS, "sites", "places", "no longer reach"),
        ({"run/a.py": EDIT, "kit/saw.py": ""}, "kit/saw.py", "kit/blade.py", "sys.path"),
    ],
    ids=range(7),
)
def test_what_cannot_be_rewritten_is_refused(tmp_path, files, old, new, reason):
    with pytest.raises(Refusal, match=reason):
        moved(tmp_path, files, old, new)


def test_a_declaration_leaves_only_if_its_users_import_it_by_name(tmp_path):
    sources = sources_in(tmp_path, BANK | {"a.ipynb": notebook("from bank.core.rates import rate")})
    rewrite = move_declarations(sources, RATES, ["rate"], EXCHANGE, False)
    assert code_of(rewrite.texts["a.ipynb"]) == "from bank.tools.exchange import rate"
    sources = sources_in(tmp_path, {"a.pyx": "from bank.core import rates\nrates.rate()\n"})
    with pytest.raises(Refusal, match="only imports are rewritten"):
        move_declarations(sources, RATES, ["rate"], EXCHANGE, False)
