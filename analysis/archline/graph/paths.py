"""Workspace paths: relative, with `/`, and "" for the root."""

import posixpath
from collections.abc import Iterator
from pathlib import PurePath


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def ancestors(path: str) -> Iterator[str]:
    """The folders above, nearest first, ending with the root."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def is_below(file: PurePath, folder: PurePath) -> bool:
    """As `is_within`, for absolute paths. `is_relative_to` is too slow for a burst of file events."""
    return file.parts[: len(folder.parts)] == folder.parts


def normalised(path: str) -> str | None:
    """Without `.` and `..`, or None if it leaves the workspace."""
    path = posixpath.normpath(path)
    if path == ".." or path.startswith(("../", "/")):
        return None
    return "" if path == "." else path
