"""Keeps the diffs of a repository's commits, so that git is asked only about new ones.

A commit's name fixes its diff, so no entry can go out of date, whatever happens to the branches. The file is
replaced in one step, and where two writers race, the loser's new entries are simply read again.
"""

import os
import zlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

import msgspec

from archline.caches import cache_folder
from archline.errors import ArchlineError
from archline.history.diffs import Diff, read_diffs
from archline.workspace import git
from archline.writing import write_file

_FORMAT = 1  # Raise it when the same commit would give another `Diff`.
_MOST_SPARE_COMMITS = 20_000  # Of other branches, or older than those asked about.
_MOST_REPOSITORIES = 32


def diffs_of(top: Path, commits: Collection[str]) -> Mapping[str, Diff]:
    """The diffs of these commits, and perhaps of others."""
    # Linked worktrees share a file. So may two repositories by chance, which does no harm.
    key = zlib.crc32(os.fsencode(git.git_folders(top)[1]))
    file = cache_folder() / "history" / f"{key:08x}.{_FORMAT}"
    known = _load(file)
    if new := [name for name in commits if name not in known]:
        known |= read_diffs(top, new)
        wanted = {name: known.pop(name) for name in commits}
        known = wanted | dict(islice(known.items(), _MOST_SPARE_COMMITS))
        with suppress(OSError, ArchlineError):  # A cache that cannot be written only costs time.
            _store(file, known)
    return known


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


def _load(file: Path) -> dict[str, Diff]:
    with suppress(OSError, msgspec.DecodeError):
        stored = file.read_bytes()
        if stored[:4] == _checksum(data := stored[4:]):
            return msgspec.msgpack.decode(data, type=dict[str, Diff])
    return {}


def _store(file: Path, diffs: Mapping[str, Diff]) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # It holds the paths of private projects.
    data = msgspec.msgpack.encode(diffs)
    write_file(file, _checksum(data) + data)
    for stale in sorted(file.parent.iterdir(), key=os.path.getmtime, reverse=True)[_MOST_REPOSITORIES:]:
        stale.unlink()
