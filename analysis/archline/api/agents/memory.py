"""What is remembered of one agent's work in one project. It is kept in the cache, and may be lost."""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec

from archline import VERSION
from archline.api.agents.messages import Memory, decoded, encoded
from archline.caches import cache_folder, has_made_own
from archline.errors import ArchlineError
from archline.writing import locked

_KEPT_FOR = 7 * 24 * 3600  # Seconds.
_LONGEST_WAIT = 10  # Seconds. The hook whose turn it is may have been suspended with its agent.


class MemoryFile:
    """Without a file, each edit is judged as if it were the first."""

    def __init__(self, file: Path | None, has_turn: bool = False) -> None:
        self._file = file
        self.locked_folder = file.parent if file and has_turn else None

    def read(self) -> Memory:
        with suppress(OSError, ValueError, RecursionError, msgspec.ValidationError):
            if self._file:
                return decoded(self._file.read_bytes(), Memory)
        return Memory()

    def write(self, memory: Memory) -> None:
        with suppress(OSError):
            if self._file:
                is_first = not self._file.exists()
                self._file.write_bytes(encoded(memory))
                if is_first:
                    _drop_old_files(self._file.parent.parent)


@contextmanager
def memory_file(root: Path, agent: str) -> Iterator[MemoryFile]:
    """Agents run the hooks of a batch of edits side by side. Here they take turns."""
    folder = cache_folder() / "edits" / short_name(os.fspath(root))
    is_own = has_made_own(folder.parent) and has_made_own(folder)
    file = folder / short_name(f"{VERSION} {agent}") if is_own else None
    with ExitStack() as turn:
        has_turn = False
        if file:
            with suppress(ArchlineError):
                turn.enter_context(locked([file], _LONGEST_WAIT))
                has_turn = True
        yield MemoryFile(file, has_turn)


def _drop_old_files(projects: Path) -> None:
    oldest = time.time() - _KEPT_FOR
    for file in projects.glob("*/*"):
        with suppress(OSError):
            if file.stat().st_mtime < oldest:
                file.unlink()
                file.parent.rmdir()  # If that was its last file.


def short_name(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:20]
