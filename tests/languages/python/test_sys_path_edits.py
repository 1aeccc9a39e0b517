"""Which folders an edit of `sys.path` adds. Python itself is the judge."""

import subprocess
import sys

import pytest

from archline.languages.python.sys_path_edits import added_by_line
from tests.rules.projects import found
from tests.support import commit, edges, open_workspace, write

HEAD = "import os, site, sys\nfrom os.path import abspath, dirname, join\nfrom pathlib import Path\n"
EDITS = [
    "sys.path.insert(0, join(dirname(dirname(abspath(__file__))), 'kit'))",
    "sys.path.insert(\n    1,\n    os.path.join(dirname(__file__), os.pardir, 'kit'),  # Ours.\n)",
    "sys.path.append(dirname(__file__) + '/../kit/')",
    "ROOT: Path = Path(__file__).resolve().parent.parent\nsys.path.append(f'{ROOT}/kit')",
    "top = Path(__file__).parent\ntop = top.parent\nif 1: sys.path += [top.joinpath('kit').as_posix()]",
    "sys.path[:0] = [os.fspath(Path(__file__).parent.with_name('kit'))]",
    "sys.path = [join(sys.path[0], '..', 'kit')] + sys.path",
    "sys.path.extend([join(os.path.split(__file__)[0], '../kit'), os.environ['PATH']])",
    "for name in ('none', 'kit'):\n    sys.path.append(str(Path(__file__).parents[1] / name))",
    "import sys as system\nsystem.path.append('%s/../kit' % dirname(__file__))",
    "from sys import argv, path\npath.append('{}/../kit'.format(dirname(__file__)))",
    "import inspect\nos.sys.path.append(join(dirname(inspect.getfile(inspect.currentframe())), '../kit'))",
    "def add(folder):\n    sys.path.insert(0, folder)\nadd('../none')\nadd('../kit')",
    "site.addsitedir(join(dirname(os.getcwd()), 'kit'))",
]


@pytest.mark.parametrize("edit", EDITS)
def test_an_import_leads_where_python_finds_it(tmp_path, edit):
    files = {"kit/saw.py": "", "spare/saw.py": "", "run/a.py": f"{HEAD}{edit}\nimport saw\n"}
    script = write(tmp_path, files) / "run/a.py"
    subprocess.run([sys.executable, "-B", script], cwd=script.parent, check=True)
    assert edges(tmp_path) == {("run/a.py", "kit/saw.py", "runtime")}


@pytest.mark.parametrize(
    "text",
    [
        "'''\nsys.path.append('kit')\n'''",
        "# sys.path.append('kit')",
        "sys.path.remove('kit')",
        "sys.path.append('/opt/kit')",
        "sys.path.append(str(Path(__file__).parents[9]))",
        "sys.path.append(join(home(), 'kit'))",
        "sys.path.append(join(dirname(__file__), ",
        "a = a + a\n" * 99 + "sys.path.append(a)",
    ],
    ids=range(8),
)
def test_what_adds_no_known_folder(text):
    assert added_by_line("run/a.py", text) == {}


@pytest.mark.parametrize(
    ("code", "kind"),
    [("import paths\nimport saw", "runtime"), ("def f():\n    import saw\nimport sys\nEDIT", "deferred")],
)
def test_an_edit_elsewhere_that_runs_first(tmp_path, code, kind):
    edit = "sys.path.append('../kit')"
    files = {"kit/saw.py": "", "run/paths.py": f"import sys\n{edit}", "run/a.py": code.replace("EDIT", edit)}
    assert ("run/a.py", "kit/saw.py", kind) in edges(write(tmp_path, files))


def test_a_computed_edit_leaves_a_gap(tmp_path):
    write(tmp_path, {"kit/saw.py": "", "run/a.py": "import sys\nsys.path.append(sys.argv[1])\nimport saw"})
    assert [x.module for x in open_workspace(tmp_path).codebase.links["run/a.py"] if x.unresolved] == ["saw"]


def test_a_module_found_by_an_edit_starts_no_package_above_it(tmp_path):
    edit = "import sys\nsys.path.append('shop/kit')\n"
    files = {"shop/__init__.py": "from tool import NAME\n", "shop/kit/__init__.py": "", "shop/kit/saw.py": ""}
    commit(write(tmp_path, files | {"tool.py": "NAME = 1\n"}))
    write(tmp_path, {"tool.py": f"{edit}import saw\nNAME = 1\n"})
    assert "import-fails" not in str(found(tmp_path, "HEAD"))
    write(tmp_path, {"tool.py": "import shop.kit.saw\nNAME = 1\n"})
    assert "import-fails" in str(found(tmp_path, "HEAD"))
