"""What is remembered of one agent's work in one project. It is kept in the cache, and may be lost."""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec

from archline import VERSION
from archline.api.edits.messages import Memory, decoded, encoded
from archline.caches import cache_folder
from archline.errors import ArchlineError
from archline.writing import locked

_KEPT_FOR = 7 * 24 * 3600  # Seconds.


class MemoryFile:
    def __init__(self, file: Path) -> None:
        self._file = file
        self.folder = file.parent  # It is the project's, and only the user can enter it.

    def read(self) -> Memory:
        with suppress(OSError, ValueError, RecursionError, msgspec.ValidationError):
            return decoded(self._file.read_bytes(), Memory)
        return Memory()

    def write(self, memory: Memory) -> None:
        with suppress(OSError):
            is_first = not self._file.exists()
            self._file.write_bytes(encoded(memory))
            if is_first:
                self._drop_old_files()

    def _drop_old_files(self) -> None:
        projects, oldest = self.folder.parent, time.time() - _KEPT_FOR
        for file in projects.glob("*/*"):
            with suppress(OSError):
                if file.stat().st_mtime < oldest:
                    file.unlink()
                    file.parent.rmdir()  # If that was its last file.


@contextmanager
def memory_file(root: Path, agent: str) -> Iterator[MemoryFile]:
    """Agents run the hooks of a batch of edits side by side. Here they take turns."""
    folder = cache_folder() / "edits" / short_name(os.fspath(root))
    file = folder / short_name(f"{VERSION} {agent}")
    with ExitStack() as turn:
        # Without a cache, each edit is judged as if it were the first.
        with suppress(OSError, ArchlineError):
            folder.mkdir(0o700, parents=True, exist_ok=True)
            turn.enter_context(locked([file]))
        yield MemoryFile(file)


def short_name(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:20]
