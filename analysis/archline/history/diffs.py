"""Asks git which files each commit touched. Paths start at the top of the repository, and are git's bytes."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from archline.history.bulk_commits import BULK
from archline.workspace import git

# A replaced commit would have another diff under the same name, and the cache goes by names.
AS_STORED = "--no-replace-objects"

# Git's status of a file, such as `M` or `R095`, with its path before the commit and after it.
_Record = tuple[bytes, bytes, bytes]
_ONLY_MOVED = b"R100"


class Diff(Struct, frozen=True, gc=False, array_like=True):
    """What one commit did."""

    size: int = 0
    edited: tuple[bytes, ...] = ()  # Or added. A bulk commit lists none.
    renames: tuple[tuple[bytes, bytes], ...] = ()  # The old path and the new one.


def read_diffs(top: Path, commits: Collection[str]) -> dict[str, Diff]:
    """Trees are enough for all but a file that was moved and edited at once, so few contents are read."""
    records = _records(top, commits, "-M100%")
    doubtful = [name for name, each in records.items() if {b"A", b"D"} <= {status for status, *_ in each}]
    try:
        records |= _records(top, doubtful, "-M")
    except git.GitError:  # A partial clone lacks the contents.
        records |= {name: list(_with_namesakes_paired(records[name])) for name in doubtful}
    return {name: _diff(records.get(name, ())) for name in commits}


def _records(top: Path, commits: Collection[str], renames: str) -> dict[str, list[_Record]]:
    """A commit that changed nothing is absent."""
    if not commits:
        return {}
    options = ("--stdin", "--root", "-r", "-z", "--name-status", "--ignore-submodules", "-l1000", renames)
    output = git.run(top, AS_STORED, "diff-tree", *options, given="\n".join([*commits, ""]).encode())
    records: dict[str, list[_Record]] = {}
    fields = iter(output.split(b"\0")[:-1])
    for field in fields:
        if len(field) > len(_ONLY_MOVED):  # Too long for a status, so it is the next commit's name.
            current = records[field.decode()] = []
        else:
            path = next(fields)
            current.append((field, path, next(fields) if field.startswith(b"R") else path))
    return records


def _with_namesakes_paired(records: Sequence[_Record]) -> Iterator[_Record]:
    """Takes it for a move where one file goes and one of the same base name comes."""
    by_name: dict[bytes, list[_Record]] = {}
    for record in records:
        if record[0] in (b"A", b"D"):
            by_name.setdefault(record[1].rpartition(b"/")[2], []).append(record)
        else:
            yield record
    for namesakes in by_name.values():
        match sorted(namesakes):
            case [(b"A", new, _), (b"D", old, _)]:
                yield b"R", old, new
            case _:
                yield from namesakes


def _diff(records: Sequence[_Record]) -> Diff:
    edited = tuple(path for status, _, path in records if status not in (b"D", _ONLY_MOVED))
    renames = tuple((old, new) for _, old, new in records if old != new)
    return Diff(len(records), edited if len(records) <= BULK else (), renames)
