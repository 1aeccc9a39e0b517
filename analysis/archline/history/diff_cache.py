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

from archline.caches import read_cached, write_cached
from archline.history.diffs import Diff, read_diffs
from archline.workspace import git

_FORMAT = 1  # Raise it when the same commit would give another `Diff`.
_MOST_SPARE_COMMITS = 20_000  # Of other branches, or older than those asked about.
_MOST_REPOSITORIES, _MOST_BYTES = 32, 256 << 20


def diffs_of(top: Path, commits: Collection[str]) -> Mapping[str, Diff]:
    """The diffs of these commits, and perhaps of others."""
    # Linked worktrees share a file. So may two repositories by chance, which does no harm.
    key = zlib.crc32(os.fsencode(git.git_folders(top)[1]))
    file = f"history/{key:08x}.{_FORMAT}"
    known = _load(file)
    if new := [name for name in commits if name not in known]:
        known |= read_diffs(top, new)
        wanted = {name: known.pop(name) for name in commits}
        known = wanted | dict(islice(known.items(), _MOST_SPARE_COMMITS))
        write_cached(file, msgspec.msgpack.encode(known), _MOST_REPOSITORIES, _MOST_BYTES)
    return known


def _load(name: str) -> dict[str, Diff]:
    with suppress(msgspec.DecodeError):
        return msgspec.msgpack.decode(read_cached(name) or b"", type=dict[str, Diff])
    return {}
