"""Reads a repository through plumbing commands alone.

`git diff`, `ls-files` and `check-ignore` run programs that a repository's settings name. These do not.
"""

import os
import shutil
import subprocess
from collections.abc import Collection
from pathlib import Path

from archline.errors import ArchlineError

# A hook's variables would point git at another repository than the one asked about.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master")
SYMBOLIC_LINK, SUBMODULE = b"120000", b"160000"


class GitError(ArchlineError):
    pass


def _run(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    program = shutil.which("git")
    # Windows looks in the working folder first, which may be the repository.
    if program is None or not os.path.isabs(program):
        raise GitError("git is not installed")
    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED} | _OFFLINE
    command = [program, "-C", str(folder), "-c", "core.fsmonitor=false", *arguments]
    done = subprocess.run(command, input=given, capture_output=True, env=environment)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().splitlines()
        raise GitError(f"git: {said[0].removeprefix('fatal: ')}" if said else "")
    return done.stdout


def _answer(folder: Path, *arguments: str) -> str | None:
    """None where git says no, which it does by failing in silence."""
    try:
        return os.fsdecode(_run(folder, *arguments)).strip()
    except GitError as error:
        if error.reason:
            raise
        return None


def commit_of(folder: Path, revision: str) -> str | None:
    return _answer(folder, "rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")


def merge_base(folder: Path, revision: str) -> str:
    commit, head = commit_of(folder, revision), commit_of(folder, "HEAD")
    base = commit and head and _answer(folder, "merge-base", commit, head)
    if base:
        return base
    if head is None:
        raise GitError("the repository has no commit yet")
    is_shallow = _answer(folder, "rev-parse", "--is-shallow-repository") == "true"
    remedy = "this is a shallow clone; run `git fetch --unshallow`, or in CI set `fetch-depth: 0`"
    if commit is None:
        if commit_of(folder, f"origin/{revision}"):
            raise GitError(f"unknown revision {revision!r}. Did you mean 'origin/{revision}'?")
        raise GitError(f"unknown revision {revision!r}" + f": {remedy}" * is_shallow)
    raise GitError(f"{revision!r} and HEAD have no merge base" + f": {remedy}" * is_shallow)


def editor_base(folder: Path) -> str | None:
    """The merge base with the remote's default branch, else HEAD. None if there is no commit to read."""
    try:
        head = commit_of(folder, "HEAD")
        listed = _answer(folder, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/remotes/*/HEAD", *(
            f"refs/remotes/{name}" for name in _DEFAULT_BRANCHES
        ))  # fmt: skip
        present = (listed or "").split()
        branch = next((name for name in (*_DEFAULT_BRANCHES, *present) if name in present), None)
        return (head and branch and _answer(folder, "merge-base", f"refs/remotes/{branch}", head)) or head
    except GitError:
        return None


def tree(folder: Path, commit: str) -> dict[str, tuple[bytes, bytes]]:
    """The mode and the object's name for each path below the folder."""
    entries = {}
    for line in _run(folder, "ls-tree", "-r", "-z", commit).split(b"\0")[:-1]:
        details, _, path = line.partition(b"\t")
        mode, _, name = details.split()
        entries[os.fsdecode(path)] = mode, bytes.fromhex(name.decode())
    return entries


def blobs(folder: Path, names: Collection[bytes]) -> dict[bytes, bytes]:
    asked = "".join(f"{name.hex()}\n" for name in names).encode()
    output = _run(folder, "cat-file", "--batch", given=asked) if names else b""
    contents, position = {}, 0
    for name in names:
        start = output.index(b"\n", position) + 1
        header = output[position:start].split()
        if len(header) != 3:
            raise GitError("this partial clone lacks files of the reference; run `git fetch --refetch`")
        contents[name] = output[start : start + int(header[2])]
        position = start + int(header[2]) + 1
    return contents


def state_folders(folder: Path) -> list[Path]:
    """Where HEAD and the refs are kept. In a worktree these are two places."""
    if (folder / ".git").is_dir():
        return [(folder / ".git").resolve()]  # Git would disown one that `git init` is still filling.
    try:
        listed = _answer(folder, "rev-parse", "--git-dir", "--git-common-dir") or ""
    except GitError:
        return []
    return sorted({(folder / line).resolve() for line in listed.splitlines()})
