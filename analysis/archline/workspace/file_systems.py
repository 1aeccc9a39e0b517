"""Where file systems differ: Windows has junctions beside symbolic links, and some disks ignore case."""

import os
import stat
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from unicodedata import normalize

from archline.graph.paths import join

HAS_JUNCTIONS = sys.platform == "win32"
_JUNCTION_TAG = 0xA0000003  # IO_REPARSE_TAG_MOUNT_POINT, which `stat` has only on Windows.


def is_junction(status: os.stat_result) -> bool:
    """npm links a workspace's packages with these. Python takes them for plain folders."""
    return getattr(status, "st_reparse_tag", 0) == _JUNCTION_TAG


def is_link(file: str | Path) -> bool:
    try:
        status = os.lstat(file)
    except (OSError, ValueError):
        return False
    return stat.S_ISLNK(status.st_mode) or is_junction(status)


def is_link_to(file: Path, target: bytes) -> bool:
    """Is this the symbolic link that git stores so? Where there are none, git writes the target as a file."""
    try:
        if is_link(file):
            return os.fsencode(os.readlink(file).replace(os.sep, "/")) == target
        return file.is_file() and file.read_bytes() == target
    except OSError:
        return False


def link_target(root: str | Path, path: str) -> str | None:
    """Where a link leads. None if the path is no link, or leads out of the root."""
    if not is_link(link := f"{root}/{path}"):
        return None
    real = Path(os.path.realpath(link))
    return "/".join(real.relative_to(root).parts) if real.is_relative_to(root) else None


def folded(path: str) -> str:
    """The same for all spellings that a disk may take for one name."""
    return normalize("NFC", path).casefold()


def respelt(root: Path, paths: Iterable[str]) -> dict[str, str]:
    """Of the paths that can be opened, those that the disk spells in another way, with that spelling."""

    @cache
    def names_in(folder: str) -> set[str]:
        try:
            return set(os.listdir(root / folder))
        except OSError:
            return set()

    def on_disk(path: str) -> str:
        real = ""
        for name in path.split("/"):
            if name not in names_in(real):
                name = next((each for each in names_in(real) if folded(each) == folded(name)), name)
            real = join(real, name)
        return real

    existing = (path for path in paths if os.path.lexists(root / path))
    return {path: real for path in existing if (real := on_disk(path)) != path}
