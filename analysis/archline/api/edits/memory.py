"""What is remembered of one agent's work in one project. It is kept in the cache, and may be lost."""

import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from archline import VERSION
from archline.api.edits.last_check import LastCheck
from archline.caches import cache_folder
from archline.errors import ArchlineError
from archline.workspace.file_scan import content_digest
from archline.writing import locked

_KEPT_FOR = 7 * 24 * 3600  # Seconds.


class Memory(Struct, frozen=True):
    """A finding is remembered by its key, and only for as long as it stands."""

    settled: frozenset[str] = frozenset()  # Those that the agent was told of, or that were there before it.
    # Those that its first edit did not make, each with its files. Another edit of the same batch may have.
    put_aside: Mapping[str, frozenset[str]] = {}
    has_begun: bool = False  # If so, a finding that is in neither of those is the agent's.
    last_check: LastCheck | None = None
    fault: str | None = None  # Why the last check failed, if the agent was told.


class MemoryFile:
    def __init__(self, file: Path) -> None:
        self._file = file

    def read(self) -> Memory:
        # Unlike msgspec, `json` can spell a file name that is not Unicode.
        with suppress(OSError, ValueError, msgspec.ValidationError):
            return msgspec.convert(json.loads(self._file.read_bytes()), Memory)
        return Memory()

    def write(self, memory: Memory) -> None:
        with suppress(OSError):
            if not self._file.exists():
                self._drop_old_files()
            self._file.write_text(json.dumps(msgspec.to_builtins(memory)), "ascii")

    def _drop_old_files(self) -> None:
        for file in self._file.parent.parent.glob("*/*"):
            with suppress(OSError):
                if file.stat().st_mtime < time.time() - _KEPT_FOR:
                    file.unlink()


@contextmanager
def memory_file(root: Path, agent: str) -> Iterator[MemoryFile]:
    """Agents run the hooks of a batch of edits side by side. Here they take turns."""
    folder = cache_folder() / "edits" / _name(os.fspath(root))
    file = folder / _name(f"{VERSION} {agent}")
    with ExitStack() as turn:
        with suppress(
            OSError, ArchlineError
        ):  # Without a cache, each edit is judged as if it were the first.
            folder.mkdir(0o700, parents=True, exist_ok=True)  # It will hold some of the user's code.
            turn.enter_context(locked([file]))
        yield MemoryFile(file)


def _name(text: str) -> str:
    return (content_digest(text) or b"").hex()[:20]
