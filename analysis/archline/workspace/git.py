"""Runs git's plumbing commands, in such a way that they change nothing, fetch nothing and start no program.

Opening a folder must be safe, and `git diff` or `git status` would run programs that its settings name.
"""

import os
import re
import sys
from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from archline.errors import ArchlineError

# A hook's variables would point git at another repository than the one asked about.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_CONFIG")
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
_WINDOWS = sys.platform == "win32"
_CREATE_NO_WINDOW = 0x08000000
SYMBOLIC_LINK, SUBMODULE = "120000", "160000"


class GitError(ArchlineError):
    """Where a command would mend the fault, it is the first backquoted text of the message."""


class MissingObjects(GitError):
    """A partial clone would have had to fetch something."""


class Entry(Struct, frozen=True, gc=False):
    """A path's record in a commit or in the index."""

    mode: str
    name: str  # Of the object, in hexadecimal.


class Process:
    """A command that runs alongside ours until its output is asked for."""

    def __init__(self, folder: Path, *arguments: str, index: Path | None = None) -> None:
        from subprocess import PIPE, Popen

        environment = {name: value for name, value in os.environ.items() if name not in _INHERITED} | _OFFLINE
        if index:
            environment["GIT_INDEX_FILE"] = str(index)
        command = [_program(), "-C", str(folder), "-c", "core.fsmonitor=false", *arguments]
        flags = _CREATE_NO_WINDOW if _WINDOWS else 0
        try:
            self._process = Popen(
                command, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment, creationflags=flags
            )
        except OSError as error:
            raise GitError(f"{command[0]} cannot be run: {error.strerror}") from None

    def output(self, given: bytes = b"") -> bytes:
        output, said = self._process.communicate(given)
        if self._process.returncode:
            raise _failure(said.decode(errors="replace"))
        return output


def _program() -> str:
    """Not `shutil.which`, which on Windows looks in the working folder first, and takes `git.js` for git."""
    for folder in os.get_exec_path():
        file = os.path.join(folder.strip('"'), "git.exe" if _WINDOWS else "git")
        if os.path.isabs(file) and os.path.isfile(file) and os.access(file, os.X_OK):
            return file
    raise GitError("git is not installed; install it, or put it on the PATH")


def _failure(said: str) -> GitError:
    if remedy := re.search(r"git config --global --add safe\.directory .*\S", said):
        return GitError(
            f"git refuses a repository that another user owns; if you trust it, run `{remedy[0]}`"
        )
    lines = said.strip().splitlines()
    cause = next((line for line in lines if line.startswith("fatal: ")), lines[0] if lines else "")
    kind = MissingObjects if "promisor" in said or "lazy fetching" in said else GitError
    return kind(cause and f"git: {cause.removeprefix('fatal: ')}")


def run(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    return Process(folder, *arguments).output(given)


def answer(folder: Path, *arguments: str) -> str:
    """Empty where git says no, which it does by failing in silence."""
    try:
        return os.fsdecode(run(folder, *arguments)).removesuffix("\n")
    except GitError as error:
        if error.reason:
            raise
        return ""


def commit_of(folder: Path, revision: str) -> str:
    """Empty if there is no such commit."""
    try:
        return answer(
            folder, "rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}"
        )
    except MissingObjects:
        return ""


def config(folder: Path, pattern: str) -> dict[str, str]:
    """The settings whose keys match. Git gives a key's first and last part in lower case."""
    records = answer(folder, "config", "-z", "--get-regexp", pattern).split("\0")[:-1]
    parts = (record.partition("\n") for record in records)
    return {key: value if has_value else "true" for key, has_value, value in parts}


def remotes(folder: Path) -> list[str]:
    """Never empty. The first is the one to fetch from."""
    names = [key[len("remote.") : -len(".url")] for key in config(folder, r"^remote\..*\.url$")]
    return sorted(names, key=lambda name: name != "origin") or ["origin"]


def tree(folder: Path, commit: str) -> dict[str, Entry]:
    """The entry for each path below the folder."""
    records = os.fsdecode(run(folder, "ls-tree", "-r", "-z", commit)).split("\0")[:-1]
    parts = (record.partition("\t") for record in records)
    return {path: Entry(head[:6], head.rpartition(" ")[2]) for head, _, path in parts}


def blobs(folder: Path, names: Collection[str]) -> dict[str, bytes]:
    """The contents of objects, as they are stored."""
    asked = "".join(f"{name}\n" for name in names).encode()
    output = run(folder, "cat-file", "--batch", given=asked) if names else b""
    contents, position = {}, 0
    for name in names:
        start = output.index(b"\n", position) + 1
        header = output[position:start].split()
        if len(header) != 3:
            raise MissingObjects(f"git lacks the object {name}")
        contents[name] = output[start : start + int(header[2])]
        position = start + int(header[2]) + 1
    return contents


def unignored(folder: Path, names: Collection[str]) -> list[str]:
    """Those of the folder's files that git does not ignore. Outside a repository, all."""
    given = b"".join(os.fsencode(name) + b"\0" for name in names)
    try:
        ignored = run(folder, "check-ignore", "--stdin", "-z", given=given).split(b"\0") if names else []
    except GitError:  # It also fails if none is ignored.
        ignored = []
    return [name for name in names if os.fsencode(name) not in ignored]


def command_for_user(folder: Path, *arguments: str) -> str:
    """A command to paste into a shell, which acts on the folder's repository from the working folder."""
    import shlex

    top = enclosing_repository(folder) or folder
    is_here = os.path.isdir(".") and top == enclosing_repository(Path(os.path.realpath(".")))
    words = ["git", *(() if is_here else ("-C", top.as_posix())), *arguments]
    if _WINDOWS:
        return " ".join(word if shlex.quote(word) == word else f'"{word}"' for word in words)
    return shlex.join(words)


def fetch_command(folder: Path, commits: Collection[str], is_sparse: bool = False) -> str:
    """Makes a partial clone fetch what it lacks of these commits, which counting changed lines does.

    `git fetch --refetch` would apply the clone's filter again, and without that would fetch all of history.
    """
    nothing = run(folder, "hash-object", "-t", "tree", "--stdin").decode().strip()
    compared = [("--cached", nothing)] * is_sparse + [(commit,) for commit in commits]
    return " && ".join(
        command_for_user(folder, "diff", "--shortstat", "--no-renames", *each) for each in compared
    )


def enclosing_repository(folder: Path) -> Path | None:
    return next((above for above in (folder, *folder.parents) if os.path.lexists(above / ".git")), None)


def git_folders(top: Path) -> tuple[Path, Path]:
    """Where HEAD and the index are kept, and where the rest is. They differ in a linked worktree.

    Git is not asked, as it disowns a repository that another user owns or that `git init` is still filling.
    """
    own = top / (read_line(top / ".git").removeprefix("gitdir: ") or ".git")
    return Path(os.path.realpath(own)), Path(os.path.realpath(own / read_line(own / "commondir")))


def state_folders(folder: Path) -> list[Path]:
    """The folders in which a change may move the base revision."""
    top = enclosing_repository(folder)
    return sorted(filter(os.path.isdir, set(git_folders(top)))) if top else []


def read_line(file: Path) -> str:
    """The text of one of git's small files, without its last line end. Empty if there is no such file."""
    try:
        return os.fsdecode(file.read_bytes()).rstrip("\r\n") if file.is_file() else ""
    except (OSError, UnicodeError):
        return ""
