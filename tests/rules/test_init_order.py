"""Imports from a package's own `__init__.py` are blamed only where Python would refuse them."""

import random
import subprocess
import sys

import pytest

from archline import read_snapshot
from tests.rules.graphs import checker_of
from tests.rules.projects import accept, check, found
from tests.support import commit, open_workspace, write

PACKAGE = {
    "shop/__init__.py": "from .money import Money\nfrom .basket import Basket\n",
    "shop/money.py": "class Money: ...\n",
    "shop/basket.py": "import shop.rows\nclass Basket: ...\n",
    "shop/rows.py": "",
}
EARLY = "from shop import Basket"


def test_a_name_that_is_not_there_yet_is_blamed_with_the_order_of_loading(tmp_path):
    commit(write(tmp_path, PACKAGE))
    (finding,) = check(tmp_path, {"shop/rows.py": f"{EARLY}  # expect: import-cycle\n"}, since="HEAD")
    assert finding.message == (
        "This import fails: shop/__init__.py has no Basket yet when it loads this file, through basket.py."
    )
    assert len(finding.chain) == 2
    accept(tmp_path)


@pytest.mark.parametrize(
    "files",
    [
        {"shop/rows.py": "from shop import Money\n"},
        {"shop/rows.py": "import shop\n"},
        {"shop/rows.py": f"def f():\n    {EARLY}\n"},
        {"shop/rows.py": f"try:\n    {EARLY}\nexcept ImportError:\n    pass\n"},
        {"shop/rows.py": f"{EARLY}  # archline: ignore[import-cycle] never loaded\n"},
        {"shop/later.py": f"{EARLY}\n"},
        {"shop/rows.py": EARLY, "shop/__init__.py": "from .money import *\nfrom .basket import Basket\n"},
    ],
)
def test_other_imports_of_the_package_pass(tmp_path, files):
    assert found(write(tmp_path, PACKAGE | files)) == []


def test_the_finding_follows_the_order_of_lines_in_the_entry_file(tmp_path):
    write(tmp_path, PACKAGE | {"shop/rows.py": "from shop import Money\n"})
    workspace = open_workspace(tmp_path, live=True)
    checker = checker_of(workspace.codebase)
    assert not checker.flagged()
    lines = PACKAGE["shop/__init__.py"].splitlines(keepends=True)
    for text, flagged in ((lines[::-1], ["shop/rows.py"]), (lines, [])):
        assert "shop/rows.py" in checker.update(workspace.edit("shop/__init__.py", "".join(text)))
        assert checker.flagged() == flagged


@pytest.mark.parametrize("seed", range(20))
def test_the_finding_is_that_of_python(tmp_path, seed):
    rng = random.Random(seed)
    files = {"p/__init__.py": "".join(f"from .m{n} import X{n}\n" for n in rng.sample(range(4), 4))}
    for n in range(4):
        lines = [f"import p.m{other}\n" for other in range(n) if rng.random() < 0.4]
        lines += [f"from p import X{other}\n" for other in range(n) if rng.random() < 0.2]
        files[f"p/m{n}.py"] = "".join(rng.sample(lines, len(lines))) + f"X{n} = 1\n"
    write(tmp_path, files)
    loading = subprocess.run([sys.executable, "-BSc", "import p"], cwd=tmp_path, capture_output=True)
    assert bool(read_snapshot(tmp_path).check()) == (b"ImportError" in loading.stderr)
