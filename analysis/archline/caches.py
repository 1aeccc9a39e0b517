"""Where we keep what can be made again."""

import os
import stat
import sys
import zlib
from contextlib import suppress
from functools import partial
from pathlib import Path


def cache_folder() -> Path:
    """`XDG_CACHE_HOME` is honoured on every system."""
    if os.path.isabs(chosen := os.environ.get("XDG_CACHE_HOME", "")):
        return Path(chosen, "archline")
    from platformdirs import user_cache_path

    return user_cache_path("archline", appauthor=False)


def has_made_own(folder: Path) -> bool:
    """Is the folder there now, and can no other user have put a file, a link or a socket in it?"""
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        status = folder.lstat()
    except OSError:
        return False
    is_shared = sys.platform != "win32" and (status.st_uid != os.geteuid() or status.st_mode & 0o022)
    return stat.S_ISDIR(status.st_mode) and not is_shared


def read_cached(name: str) -> memoryview | None:
    """What `write_cached` kept under a name such as `history/1f`. None if it is gone or damaged."""
    with suppress(OSError):
        file = cache_folder() / name
        if has_made_own(file.parent):
            stored = memoryview(file.read_bytes())
            if stored[:4] == _checksum(stored[4:]):
                with suppress(OSError):
                    os.utime(file)  # What was used last is deleted last.
                return stored[4:]
    return None


def write_cached(name: str, data: bytes | bytearray, most_files: int, most_bytes: int) -> None:
    """Replace a file in one step, and keep its folder within bounds. A failure only costs time.

    Nothing waits for the disk, as the checksum tells if a crash has left only a part.
    """
    file = cache_folder() / name
    draft = file.with_name(f"{os.urandom(6).hex()}.tmp")
    with suppress(OSError):
        if not has_made_own(file.parent) or len(data) > most_bytes:
            return
        try:
            with open(draft, "xb", opener=partial(os.open, mode=0o600)) as stream:
                stream.writelines((_checksum(data), data))
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
        statuses = {each: each.stat() for each in file.parent.iterdir()}
        for count, each in enumerate(sorted(statuses, key=lambda each: -statuses[each].st_mtime_ns)):
            most_bytes -= statuses[each].st_size
            if count >= most_files or most_bytes < 0:
                each.unlink()


def _checksum(data: bytes | bytearray | memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(4)
