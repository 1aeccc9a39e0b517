"""Finds the commit that `git cherry-pick --no-commit` has applied. Git keeps only its message."""

from pathlib import Path

from archline.workspace import git

_MOST_CANDIDATES = 20


def picked_commit(folder: Path, prepared: str) -> str | None:
    """`prepared` is the message. A commit with that subject counts only if its change is in the index."""
    subject = prepared.lstrip().partition("\n")[0]
    if not subject:
        return None
    search = ("--fixed-strings", f"--grep={subject}", f"--max-count={_MOST_CANDIDATES}", "--no-merges")
    listed = git.answer(folder, "rev-list", *search, "--format=%B%x00", "--all", "--not", "HEAD")
    records = (each.lstrip().removeprefix("commit ").partition("\n") for each in listed.split("\0")[:-1])
    candidates = [name for name, _, message in records if prepared.strip().startswith(message.strip())]
    staged = _changes(folder, "diff-index", "--cached", "HEAD") if candidates else {}
    changes = {
        name: _changes(folder, "diff-tree", "-r", "--root", "--no-commit-id", name) for name in candidates
    }
    fitting = [name for name, change in changes.items() if change and change.keys() <= staged.keys()]
    # Where the pick had to be merged, the files differ from the commit's. Then there must be no rival.
    exact = [name for name in fitting if changes[name].items() <= staged.items()]
    return exact[0] if exact else fitting[0] if len(fitting) == 1 else None


def _changes(folder: Path, command: str, *arguments: str) -> dict[str, str]:
    """The new object of each path that differs."""
    fields = git.answer(folder, command, "--raw", "-z", "--no-renames", *arguments).split("\0")[:-1]
    return {path: record.split()[3] for record, path in zip(fields[::2], fields[1::2], strict=True)}
