"""Each state of git gives the verdict of a plain clone, or an error whose remedy works."""

import os
import re
import shutil
import subprocess

import pytest

from archline import read_snapshot
from archline.api.live_project import LiveProject
from archline.errors import ArchlineError
from archline.workspace import git as plumbing
from tests.support import SCRIPTS, SHOP, archline, commit, git, open_workspace, state, write

SESSION, ROWS = "shop/db/session.py", "shop/db/rows.py"
UPWARD = "from shop.web import style\n"


@pytest.fixture
def shop(tmp_path):
    return commit(write(tmp_path.resolve() / "shop", SHOP))


def blamed(root, since="HEAD"):
    return [each.path for each in read_snapshot(root, since=since).check() if each.severity != "hint"]


def blamed_in_editor(root):
    project = LiveProject(root, {})
    assert project.reference_notice is None
    return [each.path for each in project.findings() if each.severity != "hint"]


def run_remedy(message, folder):
    command = re.findall(r"`(.+?)`", message)[0]
    subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True)


def blamed_after_remedy(root, since="HEAD"):
    with pytest.raises(ArchlineError) as refusal:
        blamed(root, since)
    run_remedy(str(refusal.value), os.getcwd())
    return blamed(root, since)


def stops(root, *arguments):
    with pytest.raises(subprocess.CalledProcessError):
        git(root, *arguments)


def branch(root, name, files, start="main"):
    git(root, "checkout", "-B", name, start)
    return commit(write(root, files))


def clone(origin, *options):
    git(origin.parent, "clone", *options, origin.as_uri(), "clone")
    return origin.parent / "clone"


# Operations in progress


@pytest.mark.parametrize(
    "command",
    [
        "merge main",
        "merge --squash main",
        "cherry-pick main",
        "cherry-pick -n main",
        "merge --no-commit main other",
    ],
)
def test_what_is_being_brought_in_is_not_new(shop, command):
    is_octopus = "other" in command
    branch(shop, "other", {"shop/web/forms.py": ""})
    branch(shop, "topic", {"shop/web/more.py" if is_octopus else SESSION: "TIMEOUT = 6\n"})
    branch(shop, "main", {SESSION: UPWARD + "TIMEOUT = 7\n"})
    git(shop, "checkout", "topic")
    (git if is_octopus else stops)(shop, *command.split())
    assert ("<<<<<<<" in (shop / SESSION).read_text()) != is_octopus
    assert blamed(shop) == blamed(shop, "topic") == blamed(shop, "main") == blamed_in_editor(shop) == []
    git(shop, "update-ref", "refs/remotes/origin/main", "main")
    assert blamed_in_editor(shop) == []
    write(shop, {"shop/orders/tax.py": "import shop.web.pages\n"})
    assert blamed(shop) == blamed(shop, "main") == blamed_in_editor(shop) == ["shop/orders/tax.py"]


def test_an_uncommitted_pick_is_told_from_a_commit_with_the_same_message(shop):
    branch(shop, "topic", {"shop/web/more.py": ""})
    branch(shop, "other", {"shop/orders/tax.py": UPWARD})
    branch(shop, "main", {SESSION: UPWARD})
    git(shop, "checkout", "topic")
    git(shop, "cherry-pick", "--no-commit", "main")
    assert blamed(shop) == blamed(shop, "main") == blamed_in_editor(shop) == []
    write(shop, {"shop/orders/tax.py": UPWARD})
    git(shop, "add", "-A")
    assert blamed(shop, "main") == ["shop/orders/tax.py"]


def test_a_rebase_brings_nothing_new_but_the_branch_is_still_judged_against_main(shop):
    branch(shop, "topic", {SESSION: UPWARD})
    branch(shop, "main", {SESSION: "TIMEOUT = 7\n"})
    stops(shop, "rebase", "main", "topic")
    assert blamed(shop) == blamed_in_editor(shop) == []
    assert blamed(shop, "main") == [SESSION]


def test_a_revert_brings_nothing_new(shop):
    commit(write(commit(write(shop, {SESSION: UPWARD})), SHOP))
    git(shop, "revert", "--no-commit", "HEAD")
    assert blamed(shop) == blamed_in_editor(shop) == []


@pytest.mark.parametrize(("ours", "theirs"), [("moved", "edited"), ("edited", "moved")])
def test_one_side_renames_a_file_that_the_other_edits(shop, ours, theirs):
    text = "".join(f"A{number} = 1\n" for number in range(9))
    commit(write(shop, {"shop/db/pool.py": text}))
    branch(shop, "moved", {"shop/db/pool.py": None, "shop/db/pools.py": text})
    branch(shop, "edited", {"shop/db/pool.py": text + UPWARD, "shop/db/extra.py": ""})
    git(shop, "checkout", ours)
    git(shop, "merge", "--no-commit", theirs)
    assert blamed(shop) == []
    assert archline("diff", "HEAD", cwd=shop).returncode == 0


def test_a_cycle_that_neither_side_had_is_new(shop):
    commit(write(shop, {"shop/a.py": "", "shop/b.py": ""}))
    branch(shop, "topic", {"shop/a.py": "import shop.b\n"})
    branch(shop, "other", {"shop/b.py": "import shop.a\n"})
    git(shop, "merge", "--no-commit", "topic")
    assert blamed(shop) == ["shop/a.py"]


def test_the_base_of_a_merge_has_the_settings_and_the_faults_of_both_sides(shop):
    branch(shop, "topic", {"archline.toml": "# Theirs\n", "shop/blob.py": b"\0\0\0"})
    branch(shop, "main", {SESSION: ""})
    git(shop, "merge", "--no-commit", "topic")
    base = read_snapshot(shop, since="HEAD").state.earlier.workspace
    assert (base.settings_files, base.text("archline.toml")) == (["archline.toml"], "# Theirs\n")
    assert "shop/blob.py" in base.skipped


@pytest.mark.parametrize("hook", ["pre-commit", "pre-merge-commit"])
def test_hooks(shop, hook):
    branch(shop, "topic", {SESSION: UPWARD})
    branch(shop, "main", {"shop/web/forms.py": ""})
    write(shop, {f".git/hooks/{hook}": f"#!/bin/sh\n'{SCRIPTS.as_posix()}/archline' check --since HEAD\n"})
    (shop / ".git/hooks" / hook).chmod(0o755)
    git(shop, "merge", "--no-edit", "topic")
    if hook == "pre-commit":
        git(write(shop, {"shop/web/forms.py": "A = 1\n"}), "commit", "-am", "good")
        stops(write(shop, {"shop/orders/tax.py": "import shop.web.pages\n"}), "commit", "-am", "bad")


# Clones that lack something


@pytest.mark.parametrize("options", [["--cone"], ["--cone", "--sparse-index"], ["--no-cone"]])
def test_a_sparse_checkout_is_read_as_a_full_one(shop, options):
    site = {
        "site/tsconfig.json": '{"extends": "./base.json"}',
        "site/base.json": '{"compilerOptions": {"paths": {"@/*": ["./linked/*"]}}}',
        "site/a.ts": "import '@/b'",
        "site/lib/b.ts": "",
        "site/job.rb": "",
    }
    (write(shop, site) / "site/linked").symlink_to("lib")
    full = open_workspace(commit(shop), live=True)
    expected, project = state(full), LiveProject(shop, {})
    git(shop, "sparse-checkout", "set", *options, "shop/db")
    project.refresh([shop / "site", shop / "shop"], has_git_moved=True)
    assert not (shop / "site").exists()
    assert state(open_workspace(shop)) == state(project.workspace) == expected
    assert open_workspace(shop).freeze().unread == {"site/job.rb"}
    assert blamed(shop) == []
    assert blamed(write(shop, {SESSION: UPWARD})) == blamed_in_editor(shop) == [SESSION]


@pytest.mark.parametrize(
    "options",
    [
        "--filter=blob:none",
        "--filter=tree:0",
        "--filter=blob:none --sparse",
        "--depth=1",
        "--depth=1 --no-single-branch",
        "--single-branch",
    ],
)
def test_a_clone_that_lacks_the_base_gets_a_remedy(shop, options):
    commit(branch(shop, "topic", {SESSION: UPWARD}))
    assert blamed_after_remedy(clone(shop, *options.split()), "origin/main") == [SESSION]


@pytest.mark.parametrize("revision", ["main", "HEAD~1"])
def test_other_revisions_that_a_shallow_clone_lacks(shop, revision):
    branch(shop, "topic", {SESSION: UPWARD})
    assert blamed_after_remedy(clone(shop, "--depth=1"), revision) == [SESSION]


def test_a_shallow_clone_does_not_settle_for_an_older_merge_base(shop):
    git(shop, "branch", "start")
    commit(write(shop, {SESSION: UPWARD}))
    git(shop, "branch", "topic")
    for name in ("main", "topic"):
        git(shop, "checkout", name)
        commit(commit(shop, f"{name} 1"), f"{name} 2")
        tip = git(shop, "commit-tree", "-p", "HEAD", "-p", "start", "-m", name, "HEAD^{tree}")
        git(shop, "reset", tip)
    assert blamed_after_remedy(clone(shop, "--depth=2", "--no-single-branch"), "origin/main") == []


def test_what_a_sparse_partial_clone_lacks_is_skipped(shop):
    root = clone(commit(write(shop, {"main.py": ""})), "--filter=blob:none", "--sparse")
    ((path, reason),) = open_workspace(root).skipped.items()
    assert path == "shop"
    run_remedy(reason, root)
    assert state(open_workspace(root)) == state(open_workspace(shop))


def test_settings_outside_a_sparse_checkout_can_be_read(shop):
    git(commit(write(shop, {"shop/web/archline.toml": "# Here\n"})), "sparse-checkout", "set", "shop/db")
    assert open_workspace(shop).with_absent(lambda file: None)(shop / "shop/web/archline.toml") == "# Here\n"


# Submodules


@pytest.fixture
def outer(shop):
    root = commit(write(shop.parent / "outer", {"main.py": ""}))
    git(root, "submodule", "add", shop.as_uri(), "inner")
    return commit(root)


def move_on(outer, files):
    commit(write(outer.parent / "shop", files))
    git(outer / "inner", "pull")
    return commit(outer)


def test_a_submodule_that_is_not_checked_out_is_skipped(outer):
    root = clone(move_on(outer, {SESSION: UPWARD}))
    assert "inner" in read_snapshot(root, since="HEAD").state.earlier.workspace.skipped
    assert "inner" not in read_snapshot(root, since="HEAD~").state.earlier.workspace.skipped
    run_remedy(open_workspace(root).skipped["inner"], root)
    assert blamed(root, "HEAD~") == [f"inner/{SESSION}"]


def test_a_shallow_submodule_gets_a_remedy(outer):
    root = clone(move_on(outer, {SESSION: UPWARD}), "--recurse-submodules", "--shallow-submodules")
    assert blamed_after_remedy(root, "HEAD~") == [f"inner/{SESSION}"]


def test_a_moved_submodule_is_compared_with_what_it_was(outer):
    git(move_on(outer, {SESSION: UPWARD}), "mv", "inner", "moved")
    assert blamed(outer) == blamed_in_editor(outer) == []
    assert blamed(outer, "HEAD~") == [f"moved/{SESSION}"]


def test_a_submodule_inside_a_submodule(outer):
    top = commit(write(outer.parent / "top", {"top.py": ""}))
    git(top, "submodule", "add", outer.as_uri(), "outer")
    git(commit(top), "submodule", "update", "--init", "--recursive")
    commit(write(top / "outer/inner", {SESSION: UPWARD}))
    assert blamed(top) == [f"outer/inner/{SESSION}"]


# Files that git stores in another form


@pytest.fixture
def coded(shop):
    git(shop, "config", "filter.coded.clean", "base64")
    git(shop, "config", "filter.coded.smudge", "base64 -d")
    write(shop, {".gitattributes": "shop/db/*.py filter=coded\n", SESSION: UPWARD})
    git(shop, "add", "--renormalize", ".")
    return commit(shop)


def test_untouched_and_moved_files_need_no_filter(coded):
    assert blamed(coded) == blamed_in_editor(coded) == []
    git(coded, "mv", SESSION, "shop/db/sessions.py")
    assert "shop/db/sessions.py" not in blamed(coded)


def test_a_filter_is_run_only_if_the_user_trusts_the_repository(coded):
    git(coded, "config", "archline.trustFilters", "*")
    write(coded, {SESSION: UPWARD + "A = 1\n", "shop/orders/tax.py": "import shop.web.pages\n"})
    assert "archline.trustFilters" in LiveProject(coded, {}).reference_notice
    assert blamed_after_remedy(coded) == blamed_in_editor(coded) == ["shop/orders/tax.py"]


@pytest.mark.parametrize("encoding", ["UTF-16", "ISO-8859-1"])
def test_the_base_has_the_encoding_of_the_working_tree(shop, encoding):
    files = {".gitattributes": f"{SESSION} working-tree-encoding={encoding}\n"}
    commit(write(shop, files | {SESSION: (UPWARD + "# \u00e9\n").encode(encoding)}))
    os.utime(shop / SESSION, (1, 1))
    now = read_snapshot(shop, since="HEAD").state
    assert (now.earlier.workspace.skipped, now.reference.edges) == (now.workspace.skipped, now.codebase.edges)


def test_a_pointer_of_lfs_is_no_source(shop):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 1\n"
    assert "git lfs pull" in open_workspace(write(shop, {SESSION: pointer})).skipped[SESSION]


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs Git LFS")
def test_the_base_comes_from_the_objects_of_lfs(shop):
    git(shop, "lfs", "install")
    git(shop, "lfs", "track", SESSION)
    commit(write(shop, {SESSION: UPWARD}))
    commit(write(shop, {SESSION: UPWARD + "A = 1\n"}))
    assert blamed(shop, "HEAD~") == blamed_after_remedy(clone(shop), "HEAD~") == []


@pytest.mark.parametrize("kind", ["autocrlf", "eol", "committed", "sha256"])
def test_an_unchanged_file_is_not_fetched(tmp_path, monkeypatch, kind):
    git(tmp_path, "init", f"--object-format={'sha256' if kind == 'sha256' else 'sha1'}")
    git(tmp_path, "config", "core.autocrlf", str(kind == "autocrlf"))
    files = {path: text.replace("\n", "\r\n") for path, text in SHOP.items()}
    commit(write(tmp_path, files | {".gitattributes": "* text eol=crlf" * (kind == "eol")}))
    fetched, blobs = [], plumbing.blobs
    monkeypatch.setattr(
        plumbing, "blobs", lambda folder, names: fetched.extend(names) or blobs(folder, names)
    )
    assert blamed(write(tmp_path, {SESSION: UPWARD})) == [SESSION]
    assert len(fetched) == 1


# The rest


def test_a_linked_worktree_in_the_middle_of_a_merge(shop):
    git(shop, "worktree", "add", "-b", "topic", "../linked")
    linked = commit(write(shop.parent / "linked", {"shop/web/forms.py": ""}))
    commit(write(shop, {SESSION: UPWARD}))
    git(linked, "merge", "--no-commit", "main")
    assert blamed(linked) == blamed_in_editor(linked) == []


def test_before_the_first_commit_everything_is_new(tmp_path):
    git(write(tmp_path, {"a.py": "import b", "b.py": "import a"}), "init")
    assert len(blamed(tmp_path)) == 1


def test_a_repository_of_another_user(shop, monkeypatch):
    write(shop, {SESSION: UPWARD})
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert "safe.directory" in LiveProject(shop, {}).reference_notice
    assert blamed_after_remedy(shop) == blamed_in_editor(shop) == [SESSION]


def test_the_editor_says_why_it_has_no_commit(tmp_path, monkeypatch):
    root = write(tmp_path.resolve(), SHOP)
    project = LiveProject(root, {})
    assert "`git init`" in project.reference_notice
    git(root, "init")
    project.refresh([root / ".git"])
    assert "no commit yet" in project.reference_notice
    commit(root)
    project.refresh([], has_git_moved=True)
    assert project.reference_notice is None
    monkeypatch.setenv("PATH", "")
    assert "git is not installed" in LiveProject(root, {}).reference_notice


def test_the_base_has_its_own_faults_and_texts(shop):
    then = {
        "shop/blob.py": b"\0\0\0",
        "tsconfig.json": "{ nonsense",
        "a.ts": "import 'b'",
        "archline.toml": "# Then\n",
    }
    commit(write(shop, then))
    write(shop, {"shop/blob.py": "", "tsconfig.json": "{}", "archline.toml": None})
    base = read_snapshot(shop, since="HEAD").state.earlier.workspace
    write(shop, {ROWS: "", "shop/late.py": ""})
    assert [*base.skipped, *(each.path for each in base.complaints)] == ["shop/blob.py", "tsconfig.json"]
    assert list(map(base.text, ["archline.toml", ROWS, "shop/late.py"])) == ["# Then\n", SHOP[ROWS], None]


def test_the_base_reads_a_file_that_only_its_own_manifest_names(tmp_path):
    paths = '{"compilerOptions": {"paths": {"@/*": ["./*"]}}}'
    files = {
        "tsconfig.json": '{"extends": "./base.json"}',
        "base.json": paths,
        "a.ts": "import '@/b'",
        "b.ts": "",
    }
    write(commit(write(tmp_path, files)), {"tsconfig.json": paths, "base.json": None})
    assert "b.ts" in read_snapshot(tmp_path, since="HEAD").state.reference.edges["a.ts"]


def test_the_base_has_its_own_symbolic_links(tmp_path):
    (write(tmp_path, {"a.ts": "import './lib/b'", "x/b.ts": "", "y/b.ts": ""}) / "lib").symlink_to("x")
    (commit(tmp_path) / "lib").unlink()
    (tmp_path / "lib").symlink_to("y")
    now = read_snapshot(tmp_path, since="HEAD").state
    assert [*now.reference.edges["a.ts"], *now.codebase.edges["a.ts"]] == ["x/b.ts", "y/b.ts"]
