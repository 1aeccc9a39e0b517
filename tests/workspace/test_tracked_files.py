"""What git tracks is read, and what it ignores is not."""

import os
import sys

import pytest

from archline import read_snapshot
from archline.api.live_project import LiveProject
from archline.workspace.discovery import Finder
from tests.support import SHOP, commit, git, open_workspace, state, write

ODD_NAMES = ["-dash", "wide\u3000space", "cafe\u0301"]
if sys.platform == "linux":
    ODD_NAMES += ["two\nlines", "tab\t", os.fsdecode(b"caf\xe9")]


def found(root, *exclude):
    paths = set(Finder(root, exclude).walk())
    assert all(map(Finder(root, exclude).admits, paths))
    return paths


def empty(*paths):
    return dict.fromkeys(paths, "")


def test_tracked_files_are_read_whatever_ignores_them_but_not_if_excluded(tmp_path):
    tracked = {"a.py", "made.py", "lib/x/b.py", "old/c.py"}
    commit(write(tmp_path, empty(*tracked, "lib/job.rb")))
    write(
        tmp_path,
        empty("lib/new.py", "lib/y/new.py") | {".gitignore": "lib/\nmade.py\nold", "lib/.gitignore": "!*"},
    )
    assert found(tmp_path, "old/") == tracked - {"old/c.py"}
    assert not Finder(tmp_path).admits("lib/new.py")
    assert open_workspace(tmp_path).freeze().unread == {"lib/job.rb"}


@pytest.mark.parametrize("name", ODD_NAMES)
def test_any_name_is_tracked_ignored_and_compared(tmp_path, name):
    commit(write(tmp_path, {f"{name}/a.py": "import b", f"{name}/b.py": ""}))
    write(
        tmp_path,
        {
            f"{name}/a.py": "",
            f"{name}/new.py": "",
            ".git/info/exclude": os.fsencode(f"{name[:3]}*{name[-1]}/"),
        },
    )
    assert found(tmp_path) == {f"{name}/a.py", f"{name}/b.py"}
    assert read_snapshot(tmp_path, since="HEAD").state.reference.edges[f"{name}/a.py"].keys() == {
        f"{name}/b.py"
    }


def test_a_hidden_folder_is_read_once_git_tracks_a_source_in_it(tmp_path):
    commit(write(tmp_path, empty("app/.server/db.ts", ".yarn/releases/yarn.cjs", ".github/ci.yml")))
    write(tmp_path, empty("app/.server/new.ts", ".cache/x.py", ".github/x.py"))
    git(tmp_path, "worktree", "add", "app/.server/spare")
    assert found(tmp_path) == {"app/.server/db.ts", "app/.server/new.ts"}


def test_committed_packages_stay_out_but_own_code_in_such_folders_is_read(tmp_path):
    installed = [
        "node_modules/a/a.js",
        "web/node_modules/a/a.js",
        "env/site-packages/a.py",
        "env/site-packages/a-1.dist-info/RECORD",
    ]
    own = {"web/package.json", "packages/node_modules/core/a.js", "shop/site-packages/a.py", "env/main.py"}
    commit(write(tmp_path, empty(*installed, *own, "env/pyvenv.cfg")))
    write(tmp_path, empty("env/bin/activate_this.py"))
    assert found(tmp_path) == own


def test_the_exclude_file_of_a_linked_worktree_and_of_a_submodule(tmp_path):
    inner, main = (commit(write(tmp_path / name, empty("a.py"))) for name in ("inner", "main"))
    git(main, "worktree", "add", "../linked")
    git(main, "submodule", "add", str(inner), "sub")
    write(
        main,
        {".git/info/exclude": "b.py", ".git/modules/sub/info/exclude": "c.py"}
        | empty("sub/b.py", "sub/c.py"),
    )
    assert found(write(tmp_path / "linked", empty("b.py", "c.py"))) == {"a.py", "c.py"}
    assert found(main) == {"a.py", "sub/a.py", "sub/b.py"}


def test_the_personal_ignore_file_comes_last(tmp_path, home):
    git(write(tmp_path, empty("a.py", "b.py", "c.py") | {".gitignore": "!c.py"}), "init")
    write(home, {".config/git/ignore": "a.py\nc.py", "other": "b.py"})
    assert found(tmp_path) == {"b.py", "c.py"}
    git(tmp_path, "config", "core.excludesFile", "~/other")
    assert found(tmp_path) == {"a.py", "c.py"}


@pytest.mark.parametrize(
    ("key", "in_git", "on_disk"),
    [("ignorecase", "Lib", "lib"), ("precomposeunicode", "caf\u00e9", "cafe\u0301")],
)
def test_the_disk_may_spell_a_tracked_name_in_another_way(tmp_path, key, in_git, on_disk):
    commit(write(tmp_path, {f"{in_git}/a.py": "import b", f"{in_git}/b.py": ""}))
    (tmp_path / in_git).rename(tmp_path / on_disk)
    git(write(tmp_path, {".gitignore": in_git, f"{on_disk}/new.py": ""}), "config", f"core.{key}", "true")
    assert found(tmp_path) == {f"{on_disk}/a.py", f"{on_disk}/b.py"}
    now = read_snapshot(tmp_path, since="HEAD").state
    assert now.reference.edges == now.codebase.edges


@pytest.mark.parametrize("path", ["made.py", "lib/x/a.py", ".tools/a.py"])
def test_an_editor_follows_what_is_tracked(tmp_path, path):
    root = commit(write(tmp_path.resolve(), SHOP | {".gitignore": "made.py\nlib/"}))
    project = LiveProject(write(root, {path: "import shop.web"}), {})
    for command, is_read in ((("add", "-f"), True), (("rm", "--cached"), False)):
        git(root, *command, path)
        project.refresh([], has_git_moved=True)
        assert (path in project.codebase.edges) == is_read
        assert state(project.workspace) == state(LiveProject(root, {}).workspace)


def test_the_base_has_an_ignored_file_that_has_since_been_removed(tmp_path):
    commit(write(commit(write(tmp_path, empty("a.py", "lib/b.py"))), {".gitignore": "lib"}))
    git(tmp_path, "rm", "-r", "lib")
    assert read_snapshot(tmp_path, since="HEAD").state.reference.edges.keys() == {"a.py", "lib/b.py"}


def test_a_hook_reads_its_own_index_and_no_other_repository_does(tmp_path, monkeypatch):
    root, other = (
        commit(write(tmp_path / name, {".gitignore": "b.py", "a.py": "", "b.py": ""})) for name in "ab"
    )
    monkeypatch.setenv("GIT_INDEX_FILE", str(root / ".git/next-index"))
    git(root, "add", "-f", "b.py")
    assert (found(root), found(other)) == ({"a.py", "b.py"}, {"a.py"})


def test_without_git_only_sources_that_may_be_tracked_are_skipped(tmp_path, monkeypatch):
    commit(write(tmp_path, empty("a.py", "lib/b.py", "made.py", ".github/ci.yml")))
    write(
        tmp_path,
        {".gitignore": "lib\nmade.py"} | empty(".venv/pyvenv.cfg", ".venv/c.py", "node_modules/d.js"),
    )
    monkeypatch.setenv("PATH", "")
    skipped = open_workspace(tmp_path).skipped
    assert skipped.keys() == {"lib", "made.py"} and "git is not installed" in skipped["lib"]
