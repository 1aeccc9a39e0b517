"""Tells without reading a file that it has not changed, and the same of Archline's own code."""

import os
import sys
import time
from contextlib import suppress
from functools import cache

# Size, inode, and the times of the last write and of the last change. No program can set the last.
Stamp = tuple[int, int, int, int]

_SETTLING_NS = 2 * 10**9  # A younger file could change again within the same tick of the disk's clock.
_COARSE_NS = 10**7
_LOADED_NS = time.time_ns()


def stamp_of(file: str, now_ns: int) -> Stamp | None:
    """Take it before reading the file. None if the file could change and keep its stamp.

    That is so on Windows, and on disks with coarse times such as FAT, which keep no time of change.
    """
    if sys.platform == "win32":
        return None
    try:
        status = os.stat(file)
    except OSError:
        return None
    changed = status.st_ctime_ns
    if changed > now_ns - _SETTLING_NS or not changed % _COARSE_NS:
        return None
    return status.st_size, status.st_ino, status.st_mtime_ns, changed


@cache
def code_stamp() -> str:
    """It changes with Python, with the version of any library, and with any file of this package."""
    marks: list[object] = [sys.version]
    for folder in sys.path:
        with suppress(OSError):
            marks += (name for name in os.listdir(folder) if name.endswith(".dist-info"))
    waiting = [os.path.dirname(os.path.dirname(__file__))]
    while waiting:
        for entry in os.scandir(waiting.pop()):
            if entry.is_file():
                status = entry.stat()
                times = status.st_mtime_ns, status.st_ctime_ns
                # A server that outlives an upgrade still runs the old code, and must not pass for the new.
                marks.append((entry.path, status.st_size, times, max(times) > _LOADED_NS))
            elif entry.is_dir() and entry.name != "__pycache__":
                waiting.append(entry.path)
    return "\n".join(sorted(set(map(str, marks))))
