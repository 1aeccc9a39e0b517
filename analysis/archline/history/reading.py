"""Reads the history of a folder."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from msgspec.structs import replace

from archline.history.bulk_commits import BULK
from archline.history.commits import Commit, History
from archline.history.diff_cache import diffs_of
from archline.history.diffs import AS_STORED, Diff
from archline.workspace import git

_MOST_COMMITS = 20_000


def read_history(folder: Path, most_commits: int | None = None) -> History:
    """Paths start at the folder, which must be absolute. It never fails: `notice` says what is lacking."""
    top = git.enclosing_repository(folder)
    if top is None:
        return _missing("this folder is not in a git repository")
    try:
        return _history(top, folder, most_commits or _MOST_COMMITS)
    except git.MissingObjects:
        return _missing("this partial clone lacks the trees of its commits; clone with `--filter=blob:none`")
    except git.GitError as error:
        return _missing(error.reason or "git failed")


def divided_at(history: History, folder: Path, bases: Collection[str]) -> tuple[History, list[Commit]]:
    """The history up to these commits, and the commits that HEAD has gained since."""
    if history.is_missing or not bases:
        return history, []
    newer = set(git.answer(folder, AS_STORED, "rev-list", "HEAD", "--not", *bases, "--").split())
    older = tuple(each for each in history.commits if each.name not in newer)
    return replace(history, commits=older), [each for each in history.commits if each.name in newer]


def _missing(cause: str) -> History:
    return History(notice=f"There is no history, as {cause}.")


def _history(top: Path, folder: Path, most_commits: int) -> History:
    if not (head := git.commit_of(top, "HEAD")):
        return _missing("the branch has no commit yet")
    listing = ("rev-list", "--no-merges", "--timestamp", f"--max-count={most_commits}", head, "--")
    log = git.Process(top, AS_STORED, *listing)
    try:
        present = git.run(top, "ls-tree", "-r", "-z", "--name-only", head).split(b"\0")[:-1]
    finally:
        words = log.output().decode().split()
    # Where a clone is cut off, a commit seems to add every file. That must not be believed, nor cached.
    cut_off = set(git.read_line(git.git_folders(top)[1] / "shallow").split())
    times = {
        name: int(time) for time, name in zip(words[::2], words[1::2], strict=True) if name not in cut_off
    }
    prefix = os.fsencode("".join(f"{name}/" for name in folder.relative_to(top).parts))
    paths = {path: os.fsdecode(path[len(prefix) :]) for path in present if path.startswith(prefix)}
    diffs = diffs_of(top, times)
    edited = _under_last_paths([diffs[name] for name in times], set(present))
    commits = tuple(
        Commit(name, time, files, diffs[name].size)
        for (name, time), each in zip(times.items(), edited, strict=True)
        if (files := tuple({paths[path]: None for path in each if path in paths}))
    )
    if cut_off:
        remedy = git.command_for_user(top, "fetch", "--unshallow")
        lack = "most of the history may be missing" if commits else "there is no history"
        return History(commits, True, f"This clone is shallow, so {lack}; `{remedy}` fetches it.")
    if not commits:
        return _missing(f"no commit of up to {BULK} files has changed a file in this folder")
    return History(commits)


def _under_last_paths(diffs: Iterable[Diff], present: Collection[bytes]) -> list[list[bytes]]:
    """The files that each diff edited, under the paths that later ones gave them. The newest comes first."""
    last: dict[bytes, bytes] = {}
    edited = []
    for diff in diffs:
        edited.append([last.get(path, path) for path in diff.edited])
        if diff.renames:
            last |= {old: last.get(new, new) for old, new in diff.renames}
    # A branch can go on editing a file after another branch has moved it.
    late = {old: _followed(old, last, present) for old in last if old not in present}
    return [[late.get(path, path) for path in each] for each in edited]


def _followed(path: bytes, renames: Mapping[bytes, bytes], present: Collection[bytes]) -> bytes:
    seen = set()
    while path in renames and path not in present and path not in seen:
        seen.add(path)
        path = renames[path]
    return path
