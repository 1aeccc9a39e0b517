"""Chooses the commits that a workspace is compared with."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from archline.graph.paths import join
from archline.workspace import git
from archline.workspace.discovery import Finder

_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master")
_CI_REMEDY = "or in CI set `fetch-depth: 0`"


class Revision(NamedTuple):
    repository: str  # The folder of the workspace where it now is.
    commit: str  # Empty before the first commit.


# One earlier state of the whole workspace: the revision that stood in each folder. Submodules make several.
Side = Mapping[str, Revision]
# There is more than one side while a merge or the like is in progress.
Commits = tuple[Side, ...]


def sides_since(root: Path, finder: Finder, revision: str) -> Commits:
    """A submodule stands where the outer repository had it."""
    sides = tuple(_with_submodules(root, finder, commit) for commit in _bases(root, revision))
    for folder, commit in {each for side in sides for at, each in side.items() if at and each.commit}:
        if not git.commit_of(root / folder, commit):
            remedy = git.command_for_user(root / folder, "fetch", git.remotes(root / folder)[0], commit)
            raise git.GitError(f"the submodule {folder!r} lacks its commit of {revision!r}; run `{remedy}`")
    return sides


def editor_sides(root: Path, finder: Finder) -> Commits:
    """Each repository has its own base. One without a commit is in no side."""
    bases = {folder: found for folder in sorted(finder.checkouts) if (found := _editor_bases(root / folder))}
    placed = _with_submodules(root, finder, bases[""][0]) if "" in bases else {}
    places = {folder: folder for folder in bases} | {each.repository: at for at, each in placed.items()}
    first = {places[folder]: Revision(folder, commits[0]) for folder, commits in bases.items()}
    others = (
        first | {places[folder]: Revision(folder, commit)}
        for folder, commits in bases.items()
        for commit in commits[1:]
    )
    return first, *others


def _editor_bases(folder: Path) -> list[str]:
    """From the remote's default branch if that shares a history with HEAD, else from HEAD."""
    top = git.enclosing_repository(folder)
    if top is None or not git.read_line(git.git_folders(top)[0] / "HEAD"):
        return []
    if not (head := git.commit_of(folder, "HEAD")):
        return []
    patterns = (f"refs/remotes/{name}" for name in ("*/HEAD", *_DEFAULT_BRANCHES))
    present = git.answer(folder, "for-each-ref", "--format=%(refname:lstrip=2)", *patterns).split("\n")
    branch = next((name for name in (*_DEFAULT_BRANCHES, *present) if name in present), "")
    merged, picked = _in_progress(folder)
    shared = _merge_bases(folder, f"refs/remotes/{branch}", [head, *merged], picked) if branch else []
    return shared or [head, *merged, *picked]


def _bases(root: Path, revision: str) -> list[str]:
    """The merge bases that the revision will have with HEAD, once what is in progress has been committed."""
    head = git.commit_of(root, "HEAD")
    commit = head if revision == "HEAD" else git.commit_of(root, revision)
    if not head:
        if revision == "HEAD":
            return [""]  # As in a hook before the first commit. Everything is new.
        raise git.GitError(f"this branch has no commit yet, so it shares none with {revision!r}; use HEAD")
    if not commit:
        raise _unknown(root, revision)
    merged, picked = _in_progress(root)
    if commit == head and (not merged + picked or _full_name(root, revision) == _full_name(root, "HEAD")):
        return [head, *merged, *picked]
    bases = _merge_bases(root, commit, [head, *merged], picked)
    if not bases and not _is_shallow(root):
        raise git.GitError(f"{revision!r} and HEAD have no merge base")
    if not bases or (bases[0] not in (commit, head) and _may_hide_nearer_base(root, commit, bases[0])):
        remedy = git.command_for_user(root, "fetch", "--unshallow")
        raise git.GitError(
            f"this shallow clone lacks the merge base of {revision!r} and HEAD; run `{remedy}`, {_CI_REMEDY}"
        )
    return bases


def _merge_bases(folder: Path, commit: str, parents: list[str], picked: list[str]) -> list[str]:
    """A picked commit counts only if it is in the history of `commit`, which then had all that it brings."""
    bases = git.answer(folder, "merge-base", "--all", commit, *parents).split()
    inside = [each for each in picked if git.answer(folder, "merge-base", commit, each) == each]
    return list(dict.fromkeys(bases + inside)) if bases else []


def _in_progress(folder: Path) -> tuple[list[str], list[str]]:
    """The commits being merged, and those whose change a cherry-pick, rebase or revert is bringing in."""
    state = git.git_folders(git.enclosing_repository(folder) or folder)[0]
    merged = git.read_line(state / "MERGE_HEAD").split()
    # `git merge --squash` names what it merged only in the message that it prepares.
    merged += re.findall(r"(?m)^commit ([0-9a-f]{40,64})$", git.read_line(state / "SQUASH_MSG"))[:1]
    # The hook `pre-merge-commit` runs before MERGE_HEAD is written.
    merged += [name[8:] for name in os.environ if re.fullmatch(r"(?i)GITHEAD_[0-9a-f]{40,64}", name)]
    is_rebasing = any(os.path.isdir(state / name) for name in ("rebase-merge", "rebase-apply"))
    picked = ["CHERRY_PICK_HEAD", "REVERT_HEAD^", *["REBASE_HEAD"] * is_rebasing]
    if not os.path.isdir(state / "reftable"):  # Otherwise these are no files. Looking spares a run of git.
        picked = [name for name in picked if os.path.exists(state / name.rstrip("^"))]

    def commits(names: list[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, (git.commit_of(folder, name) for name in names))))

    merged, picked = commits(merged), commits(picked)
    if not (merged or picked) and (prepared := git.read_line(state / "MERGE_MSG")):
        from archline.workspace.uncommitted_pick import picked_commit

        picked = list(filter(None, [picked_commit(folder, prepared)]))
    return merged, picked


def _full_name(root: Path, revision: str) -> str:
    listed = git.answer(root, "rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", revision)
    return listed.rpartition("\n")[2]


def _is_shallow(root: Path) -> bool:
    return git.answer(root, "rev-parse", "--is-shallow-repository") == "true"


def _may_hide_nearer_base(root: Path, commit: str, base: str) -> bool:
    """Is a shallow clone's history cut off anywhere between the merge base that it found and the two tips?"""
    if not _is_shallow(root):
        return False
    time = git.answer(root, "rev-list", "--max-count=1", "--timestamp", base).split()[0]
    return bool(
        git.answer(root, "rev-list", "--max-parents=0", f"--max-age={time}", commit, "HEAD", f"^{base}")
    )


def _unknown(root: Path, revision: str) -> git.GitError:
    message, remotes = f"unknown revision {revision!r}", git.remotes(root)
    if git.commit_of(root, f"{remotes[0]}/{revision}"):
        return git.GitError(f"{message}. Did you mean '{remotes[0]}/{revision}'?")
    if not git.config(root, r"^remote\..*\.url$") or revision.startswith("-"):
        return git.GitError(message)
    # A clone made for CI has one branch, and a plain `git fetch` would not bring another.
    name = re.split(r"[~^@]", revision)[0].removeprefix("refs/remotes/")
    remote = next((each for each in remotes if name.startswith(f"{each}/")), None)
    if remote:
        wanted = [remote, f"{name.removeprefix(remote + '/')}:refs/remotes/{name}"]
    elif git.commit_of(root, name or "HEAD"):
        wanted = []
    else:
        wanted = [remotes[0], name if re.fullmatch(r"[0-9a-f]{7,64}", name) else f"{name}:{name}"]
    if _is_shallow(root):
        remedy = git.command_for_user(root, "fetch", "--unshallow", *wanted)
        return git.GitError(f"{message}: this is a shallow clone; run `{remedy}`, {_CI_REMEDY}")
    remedy = git.command_for_user(root, "fetch", *wanted)
    return git.GitError(f"{message}; if the remote has it, run `{remedy}`" if wanted else message)


def _with_submodules(root: Path, finder: Finder, commit: str) -> dict[str, Revision]:
    """Puts each inner repository where the commit had it. One that it did not have stands at its HEAD."""
    side, waiting = {"": Revision("", commit)}, [""]
    unplaced = sorted(finder.repositories - {""})
    while unplaced:
        if not waiting:
            folder = unplaced.pop(0)
            side[folder], waiting = Revision(folder, git.commit_of(root / folder, "HEAD")), [folder]
            continue
        outer = side[at := waiting.pop()]
        is_at_hand = outer.commit and git.commit_of(root / outer.repository, outer.commit)
        entries = tree_of(root, outer) if is_at_hand else {}
        recorded = {path: entry.name for path, entry in entries.items() if entry.mode == git.SUBMODULE}
        in_place = {join(outer.repository, path) for path in recorded}
        for path, name in recorded.items():
            moved = (each for each in unplaced if each not in in_place and _was_at(root / each, path, name))
            folder = join(outer.repository, path)
            if folder := folder if folder in unplaced else next(moved, ""):
                unplaced.remove(folder)
                side[join(at, path)] = Revision(folder, name)
                waiting.append(join(at, path))
        # A folder that has since become a submodule is still compared with what it held.
        folders = {join(at, path.rpartition("/")[0]) + "/" for path in entries}
        unplaced = [each for each in unplaced if not any(old.startswith(each + "/") for old in folders)]
    return side


def _was_at(repository: Path, path: str, commit: str) -> bool:
    """Is this a submodule that has moved? Git names its own folder for one after the path it first had."""
    is_named = git.git_folders(repository)[0].as_posix().endswith(f"/modules/{path}")
    return is_named or bool(git.commit_of(repository, commit))


def tree_of(root: Path, revision: Revision) -> dict[str, git.Entry]:
    try:
        return git.tree(root / revision.repository, revision.commit) if revision.commit else {}
    except git.MissingObjects:
        raise lacks_files({root / revision.repository: [revision.commit]}) from None


def lacks_files(commits: Mapping[Path, list[str]], is_sparse: bool = False) -> git.GitError:
    """`commits` has those that are needed of each repository."""
    partial = [folder for folder in commits if git.config(folder, r"^remote\..*\.promisor$")]
    if not partial:
        return git.GitError("the repository has lost objects; run `git fsck` to see which")
    remedy = " && ".join(git.fetch_command(folder, commits[folder], is_sparse) for folder in partial)
    return git.GitError(f"this partial clone lacks files that the comparison needs; run `{remedy}`")
