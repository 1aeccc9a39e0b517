"""Reads histories that real git has made."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from archline.history import diff_cache
from archline.history.bulk_commits import BULK
from archline.history.reading import read_history
from tests.changing import change, shallow_clone
from tests.support import commit, git, write


def lines(word):
    return "".join(f"{word}_{number} = {number}\n" for number in range(20))


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/archline/history"


@pytest.fixture
def root(tmp_path):
    files = {"a.py": lines("a"), "b.py": lines("b"), "sub/c.py": lines("c")}
    return change(commit(write(tmp_path.resolve() / "project", files)), "a.py", "sub/c.py")


@pytest.fixture
def asked(monkeypatch):
    """The number of commits that git was asked about, each time."""
    counts, read_diffs = [], diff_cache.read_diffs

    def counting(top, commits):
        counts.append(len(commits))
        return read_diffs(top, commits)

    monkeypatch.setattr(diff_cache, "read_diffs", counting)
    return counts


def files(folder):
    return [" ".join(sorted(each.files)) for each in read_history(folder).commits]


def move(root, old, new, addition=""):
    return commit(write(root, {new: (root / old).read_text() + addition, old: None}))


def test_commits_come_newest_first_and_recent_ones_count_for_more(root):
    history = read_history(change(root, "b.py"))
    assert files(root) == ["b.py", "a.py sub/c.py", "a.py b.py sub/c.py"]
    assert [each.name for each in history.commits] == git(root, "rev-list", "HEAD").split()
    assert (history.notice, history.is_missing, history.is_shallow) == (None, False, False)
    assert history.changes("a.py") == history.changes("b.py") == 2
    assert 2 > history.activity("b.py") > history.activity("a.py") > history.activity("none.py") == 0


def test_renames_are_followed_and_a_bare_move_is_no_change(root):
    move(move(root, "a.py", "sub/d.py"), "sub/d.py", "e.py", "more = 1\n")
    assert files(root) == ["e.py", "e.py sub/c.py", "b.py e.py sub/c.py"]


def test_a_new_file_at_an_old_path_does_not_inherit_its_history(root):
    commit(write(move(root, "a.py", "d.py"), {"a.py": lines("new")}))
    assert files(root) == ["a.py", "d.py sub/c.py", "b.py d.py sub/c.py"]


def test_an_edit_on_one_branch_follows_a_move_on_another(root, monkeypatch):
    git(root, "branch", "side")
    move(root, "a.py", "d.py")
    git(root, "checkout", "side")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2090-01-01T00:00:00Z")
    change(root, "a.py", "b.py")
    git(root, "merge", "main", "-m", "merge")
    assert files(root) == ["b.py d.py", "d.py sub/c.py", "b.py d.py sub/c.py"]


def test_a_bulk_commit_is_left_out_but_its_renames_hold(root):
    write(root, {f"many/{number}.py": f"x = {number}\n" for number in range(BULK)})
    move(root, "a.py", "d.py", "more = 1\n")
    assert files(root) == ["d.py sub/c.py", "b.py d.py sub/c.py"]


def test_a_deleted_file_is_gone_but_counts_in_the_size(root):
    newest = read_history(commit(write(root, {"a.py": None}))).commits[0]
    assert (newest.files, newest.size) == (("sub/c.py",), 2)


def test_a_subfolder_has_its_own_paths_and_what_moved_into_it(root):
    move(root, "b.py", "sub/b.py")
    assert files(root / "sub") == ["c.py", "b.py c.py"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_odd_names_survive_the_cache(root):
    names = ["a b\n.py", '"é".py', "M", "R100", "f" * 40, os.fsdecode(b"\xff.py")]
    commit(write(root, {name: lines(f"n{at}") for at, name in enumerate(names)}))
    assert [set(read_history(root).commits[0].files) for _ in range(2)] == [set(names)] * 2


def test_sha_256(tmp_path):
    git(tmp_path, "init", "--object-format=sha256", "new")
    assert files(commit(write(tmp_path / "new", {"a.py": ""}))) == ["a.py"]


def test_a_linked_worktree_has_its_own_head_and_shares_the_cache(root, tmp_path, asked):
    files(root)
    git(root, "worktree", "add", "--detach", str(tmp_path / "linked"), "HEAD^")
    assert files(tmp_path / "linked") == ["a.py b.py sub/c.py"]
    assert asked == [2]


def partial_clone(root, kind):
    git(root, "config", "uploadpack.allowFilter", "true")
    git(root.parent, "clone", f"--filter={kind}", root.as_uri(), "partial")
    return root.parent / "partial"


def test_a_clone_without_blobs_follows_moves_and_fetches_nothing(root):
    clone = partial_clone(move(move(root, "a.py", "sub/a.py", "more = 1\n"), "b.py", "d.py"), "blob:none")
    before = git(clone, "count-objects", "-v")
    assert files(clone) == files(root) == ["sub/a.py", "sub/a.py sub/c.py", "d.py sub/a.py sub/c.py"]
    assert git(clone, "count-objects", "-v") == before


def test_a_clone_without_trees_says_so(root):
    history = read_history(partial_clone(root, "tree:0"))
    assert history.is_missing and "partial clone" in history.notice


def test_a_shallow_clone_says_so_until_it_is_deepened(root, tmp_path):
    clone = shallow_clone(change(root, "b.py"), tmp_path / "shallow", 1)
    history = read_history(clone)
    assert history.is_shallow and history.is_missing and "fetch --unshallow" in history.notice
    git(clone, "fetch", "--deepen=1")
    assert files(clone) == ["b.py"] and read_history(clone).is_shallow
    git(clone, "fetch", "--unshallow")
    assert read_history(clone) == read_history(root)


def test_each_cause_of_a_missing_history_is_named(root, tmp_path, monkeypatch):
    git(tmp_path, "init", "empty")
    assert "not in a git repository" in read_history(tmp_path).notice
    assert "no commit yet" in read_history(tmp_path / "empty").notice
    assert "in this folder" in read_history(write(root, {"new/a.py": ""}) / "new").notice
    monkeypatch.setenv("PATH", "")
    assert "git is not installed" in read_history(root).notice


def test_only_new_commits_are_read_however_head_moves(root, asked):
    first = files(root)
    assert files(change(root, "b.py")) == ["b.py", *first]
    git(write(root, {"a.py": "other = 1\n"}), "commit", "-a", "--amend", "--no-edit")
    assert files(root) == ["a.py b.py", *first]
    git(root, "checkout", "-b", "side", "HEAD~2")
    assert files(root) == first[1:]
    assert files(commit(write(root, {"d.py": ""}))) == ["d.py", *first[1:]]
    git(root, "rebase", "main")
    assert files(root) == ["d.py", "a.py b.py", *first]
    git(root, "checkout", "main")
    assert files(root) == ["a.py b.py", *first]
    assert asked == [2, 1, 1, 1, 1]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-5], lambda data: data.replace(b"a.py", b"b.py")]
)
def test_a_damaged_cache_is_made_again(root, cache, asked, damage):
    expected = files(root)
    (file,) = cache.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert files(root) == files(root) == expected
    assert asked == [2, 2]


def test_a_cache_that_cannot_be_written_costs_only_time(root, tmp_path):
    write(tmp_path, {"cache": "a file where the folder should be"})
    assert files(root) == ["a.py sub/c.py", "a.py b.py sub/c.py"]


def test_writers_at_once_leave_a_sound_cache(root, cache, asked):
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(files, [root] * 4))
    asked.clear()
    assert found == [files(root)] * 4
    assert not asked and len(list(cache.iterdir())) == 1


def test_the_cache_is_bounded(root, cache, asked, monkeypatch):
    monkeypatch.setattr(diff_cache, "_MOST_SPARE_COMMITS", 0)
    cache.mkdir(mode=0o700, parents=True)
    for old in write(cache, {f"{number}.0": "" for number in range(40)}).iterdir():
        os.utime(old, (0, 0))
    files(root)
    assert len(list(cache.iterdir())) == 32
    git(root, "checkout", "--detach", "HEAD^")
    files(change(root, "b.py"))
    git(root, "checkout", "main")
    files(root)
    assert asked == [2, 1, 1]


def test_no_author_or_message_is_kept(root, cache):
    git(write(root, {"a.py": ""}), "commit", "-a", "--author=Wilhelmina <w@example.invalid>", "-m", "Quince")
    kept = repr(read_history(root).commits).encode() + next(cache.iterdir()).read_bytes()
    assert b"a.py" in kept and not any(word in kept for word in (b"Wilhelmina", b"example", b"Quince"))


@pytest.mark.skipif(sys.platform == "win32", reason="the programs are shell commands")
def test_no_program_that_the_repository_names_is_run(root, tmp_path):
    move(write(root, {".gitattributes": "* diff=own filter=own\n"}), "a.py", "d.py", "more = 1\n")
    for key in ("diff.external", "diff.own.textconv", "diff.own.command", "filter.own.clean", "core.pager"):
        git(root, "config", key, f"touch {tmp_path}/ran; cat")
    assert read_history(root).changes("d.py") == 3
    assert not (tmp_path / "ran").exists()
