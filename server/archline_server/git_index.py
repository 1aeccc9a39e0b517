"""Tells a change to which files git tracks from a mere refresh of its index, as `git status` makes.

The format is described in `git help gitformat-index`.
"""

import struct
from contextlib import suppress
from pathlib import Path

_HEADER = struct.Struct(">4xII")  # The version, and the number of entries.
_EXTENSION = struct.Struct(">4sI")  # Its name and its length.
_STATUS_SIZE = 40  # A file's times, size and so on, which are what a refresh rewrites.
_HASH_SIZES = (20, 32)  # SHA-1 and SHA-256. The index does not say which it uses.
_HAS_MORE_FLAGS = 0x40


def tracked_digest(index: Path) -> int | None:
    """It changes whenever the tracked paths do. None if there is no index."""
    try:
        content = index.read_bytes()
    except OSError:
        return None
    for hash_size in _HASH_SIZES:
        with suppress(IndexError, ValueError, struct.error):
            return hash(_flags_and_paths(content, hash_size))
    return hash(content)


def _flags_and_paths(index: bytes, hash_size: int) -> tuple[bytes, ...]:
    version, count = _HEADER.unpack_from(index)
    entries, start = [], _HEADER.size
    for _ in range(count):
        flags = start + _STATUS_SIZE + hash_size
        path = flags + (4 if index[flags] & _HAS_MORE_FLAGS else 2)
        if version == 4:  # A number comes first, and its last byte is the one below 128.
            while index[path] >= 128:
                path += 1
            path += 1
        end = index.index(0, path)
        entries.append(index[flags:end])
        start = end + 1 if version == 4 else start + (end - start + 8) // 8 * 8
    while start != len(index) - hash_size:
        name, length = _EXTENSION.unpack_from(index, start)
        if name == b"link":
            raise ValueError("a split index keeps most of its entries in another file")
        start += _EXTENSION.size + length
    return tuple(entries)
