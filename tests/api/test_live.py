"""Whatever happens to a live project, it equals one that is opened afterwards."""

import random
import shutil

import pytest

from archline import read_snapshot
from archline.api.analysis.graphs import LiveGraphs
from archline.api.live_project import LiveProject
from archline.workspace.query_cache import TrackingQueryCache
from tests.support import SHOP, commit, git, state, write

FOLDERS = ["", "shop/", "shop/web/", "shop/db/", "shop/orders/", "shop/test/", "src/lib/", "src/", "tools/"]
NAMES = ["__init__.py", "rows.py", "tax.py", "pages.py", "rows.pyi", "test_tax.py", "json.py", "setup.py"]
MODULES = ["shop", "shop.web", "shop.db", "shop.orders", "shop.test", "lib", "tools", "json", "db", "."]
RULES = '[[rules]]\nname = "apart"\ntype = "forbidden"\nfrom = ["shop.db"]\nto = ["shop.web"]\n'


def random_text(rng):
    def line():
        module, name = rng.choice(MODULES), rng.choice(["rows", "tax", "pages", "Row"])
        statement = rng.choice(
            [
                *(f"from {module} import {name}", f"from {module} import *", f"from ..{name} import Row"),
                *(
                    f"import {module.strip('.') or 'os'}.{name}",
                    f"from .{name} import *",
                    "class Row: ...",
                    "def (",
                ),
            ]
        )
        lead = rng.choice(["", "", "", "def f():\n    ", "if TYPE_CHECKING:\n    "])
        return lead + statement + rng.choice([""] * 9 + ["  # archline: ignore[upward-import] why"])

    return "".join(f"{line()}\n" for _ in range(rng.randrange(5)))


def take_random_step(rng, root, project, buffers):
    path, folder = root / (rng.choice(FOLDERS) + rng.choice(NAMES)), root / rng.choice(FOLDERS[1:])
    existing = rng.choice(sorted(root.rglob("*.py")) or [path])
    step = rng.choice(
        ["edit"] * 4 + ["write"] * 4 + ["close", "delete", "move", "move", "folder", "other", "commit"]
    )
    if step in ("edit", "close"):
        file = rng.choice([path, existing, existing, *buffers])
        buffers[file] = random_text(rng) if step == "edit" else None
        return project.edit(file, buffers[file])
    if step == "commit":
        commit(root)
        return project.refresh([], has_git_moved=True)
    if step == "folder" and folder.exists():
        other = root / rng.choice(FOLDERS[1:])
        is_free = not other.exists() and not other.is_relative_to(folder)
        shutil.move(folder, other) if is_free else shutil.rmtree(folder)
        return project.refresh([folder, other])
    if step == "other":
        name, text = rng.choice([(".gitignore", "tax.py"), (".gitignore", "db/"), ("archline.toml", RULES)])
        write(root, {name: rng.choice([text, ""])})
        return project.refresh([root / name])
    if step in ("move", "delete") and existing.exists():
        write(root, {existing: None} | ({path: existing.read_bytes()} if step == "move" else {}))
        return project.refresh([existing, path])
    write(root, {path: random_text(rng)})
    return project.refresh([path])


def findings(project):
    return {path: found for path in project.codebase.edges if (found := project.checker.findings(path))}


@pytest.mark.parametrize("seed", range(12))
def test_equals_a_cold_run_after_every_step(tmp_path, seed):
    rng, root, buffers = random.Random(seed), commit(write(tmp_path.resolve(), SHOP)), {}
    project = LiveProject(root, {})
    shown, outline = findings(project), None
    for _ in range(40):
        affected = take_random_step(rng, root, project, buffers)
        cold = LiveProject(
            root, {file: text for file in buffers if (text := project.text_of(file)) is not None}
        )
        assert state(project.workspace) == state(cold.workspace)
        # A front that listens only to what it is told must end up the same too.
        for path in {*shown, *project.codebase.edges} if affected is None else affected:
            shown[path] = project.checker.findings(path) if path in project.codebase.edges else ()
        assert {path: found for path, found in shown.items() if found} == findings(cold)
        entries, _, is_whole = project.take_changes()
        outline = LiveGraphs() if is_whole else outline
        assert vars(outline.update(entries)) == vars(LiveGraphs().update(cold.take_changes()[0]))


def test_half_typed_imports_leave_nothing_behind(tmp_path):
    root = commit(write(tmp_path.resolve(), SHOP))
    project, file = LiveProject(root, {}), root / "shop/db/rows.py"
    cache = project.workspace.resolver.view.cache
    assert isinstance(cache, TrackingQueryCache)
    before = len(cache)
    for number in range(50):
        project.edit(file, f"from shop.web.m{number} import x\nimport other{number}")
    project.edit(file, None)
    assert len(cache) == before


def test_the_reference_is_what_a_checkout_would_give(tmp_path):
    root = commit(write(tmp_path, SHOP))
    earlier = read_snapshot(root).state.codebase
    write(
        root,
        {"shop/db/session.py": None, "shop/db/rows.py": "import shop.web", "shop/orders/tax/__init__.py": ""},
    )
    project = read_snapshot(root, since="HEAD").state
    assert project.reference.codebase.links == earlier.links
    assert project.codebase.links == read_snapshot(root).state.codebase.links


def test_renames_are_paired_even_when_edited_or_empty(tmp_path):
    root = commit(write(tmp_path, SHOP))
    git(root, "mv", "shop/orders", "shop/sales")
    git(root, "mv", "shop/db/rows.py", "shop/db/records.py")
    write(
        root, {"shop/db/records.py": SHOP["shop/db/rows.py"] + "MORE = 1\n", "shop/db/new.py": "OTHER = 2\n"}
    )
    moved = {f"shop/orders/{name}.py": f"shop/sales/{name}.py" for name in ("__init__", "basket", "tax")}
    assert read_snapshot(root, since="HEAD").state.reference.renames == moved | {
        "shop/db/rows.py": "shop/db/records.py"
    }


def test_a_submodule_has_its_own_reference(tmp_path):
    inner = commit(write(tmp_path / "inner", SHOP))
    root = commit(write(tmp_path.resolve() / "outer", {"main.py": ""}))
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", str(inner), "inner")
    commit(root)
    write(root, {"inner/shop/db/session.py": "import shop.web.style"})
    for found in (read_snapshot(root, since="HEAD").check(), LiveProject(root, {}).findings()):
        assert [finding.path for finding in found] == ["inner/shop/db/session.py"]


@pytest.mark.parametrize("is_open_before", [True, False])
def test_an_open_file_is_renamed_without_git(tmp_path, is_open_before):
    root, text = write(tmp_path.resolve(), SHOP), SHOP["shop/db/rows.py"]
    old, new = root / "shop/db/rows.py", root / "shop/db/records.py"
    project = LiveProject(root, {old: text} if is_open_before else {})
    old.rename(new)
    project.edit(new, text)
    project.edit(old, None)
    project.refresh([old, new])
    assert project.reference.renames == {"shop/db/rows.py": "shop/db/records.py"}


def test_an_import_is_unresolved_only_while_a_folder_of_its_name_is_there(tmp_path):
    root = write(tmp_path, {"app/__init__.py": "", "app/main.py": "import extras.plots\n"}).resolve()
    project = LiveProject(root, {})
    assert not project.gaps().unresolved
    write(root, {"deep/inside/extras/plots.py": ""})
    project.refresh([root / "deep"])
    assert project.gaps() == read_snapshot(root).gaps()
    assert [each.path for each in project.gaps().unresolved] == ["app/main.py"]
    shutil.rmtree(root / "deep")
    project.refresh([root / "deep"])
    assert not project.gaps().unresolved


def test_a_file_that_is_deleted_before_its_opening_is_handled_counts_only_once_it_is_edited(tmp_path):
    path = "shop/orders/tax.py"
    project, file = LiveProject(commit(write(tmp_path, SHOP)), {}), tmp_path / path
    file.unlink()
    project.edit(file, SHOP[path])
    project.refresh([file])
    assert path not in project.codebase.edges
    project.edit(file, f"{SHOP[path]}\n")
    project.refresh([file])
    assert path in project.codebase.edges
