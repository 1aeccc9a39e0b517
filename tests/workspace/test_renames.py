import pytest

from archline.workspace.rename_detection import Renames
from tests.support import SHOP, open_workspace, state, write


@pytest.mark.parametrize("text", ["", "from . import base\n", "import {package}.base\n"])
@pytest.mark.parametrize(("old", "new"), [("backend", "server"), ("shop", "src/shop"), ("a/b", "b")])
def test_a_moved_folder_pairs_every_file_however_alike_they_are(old, new, text):
    folders = ["", *(f"p{a}/" for a in range(60)), *(f"p{a}/q{b}/" for a in range(60) for b in range(20))]
    names = [folder + name for folder in folders for name in ("__init__.py", "models.py")]
    renames = Renames({f"{old}/{name}": text.format(package=old) for name in names})
    found = renames.pair({f"{new}/{name}" for name in names}, lambda path: text.format(package=new))
    assert found == {f"{old}/{name}": f"{new}/{name}" for name in names}


def test_a_change_of_case_is_a_rename_whatever_the_text():
    assert Renames({"a/tax.py": "one"}).pair({"A/Tax.py"}, lambda path: "two") == {"a/tax.py": "A/Tax.py"}


def test_unrelated_files_of_one_name_are_not_paired():
    texts = {"a/x/models.py": "one", "a/x/__init__.py": ""}
    assert Renames(texts).pair({"b/y/models.py", "b/y/__init__.py"}, {"b/y/models.py": "two"}.get) == {}


@pytest.mark.parametrize(("old", "new"), [("shop/db/rows.py", "shop/db/Rows.py"), ("shop/db", "shop/DB")])
def test_a_workspace_drops_the_old_spelling(tmp_path, old, new):
    """The old name still opens on a disk that ignores case."""
    workspace = open_workspace(write(tmp_path, SHOP), live=True)
    (tmp_path / old).rename(tmp_path / "between").rename(tmp_path / new)  # Wine ignores a direct one.
    workspace.refresh([old, new])
    assert state(workspace) == state(open_workspace(tmp_path))
