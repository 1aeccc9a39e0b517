"""The server's end of the worker process. A dead worker is replaced, and told everything again."""

import logging
import pickle
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from archline.api.system import start_module

if TYPE_CHECKING:
    from archline.api.analysis.architecture import Architecture
    from archline.api.analysis.file_nodes import FileNode
    from archline.api.analysis.options import AnalysisOptions

_MODULE = "archline_server.worker_process"
_MOST_ATTEMPTS = 3
_log = logging.getLogger(__name__)


class Brief(NamedTuple):
    """What the settings tell the worker."""

    options: "AnalysisOptions"
    folder: Path
    scope: str
    lenses: tuple[str, ...]


class Job(NamedTuple):
    key: int
    entries: "dict[str, FileNode | None]"  # Those that changed. None for a file that is gone.
    brief: Brief | None  # None if it has not changed.
    is_whole: bool
    open_keys: frozenset[int]


class Outcome(NamedTuple):
    architecture: "Architecture"
    fault: tuple[str, str | None, int | None] | None


Receiver = Callable[[Outcome | None], None]  # None if the job keeps killing the worker.


class _Assignment:
    """All that the worker should know of one project, and which part of it is still to be sent."""

    def __init__(self, receive: Receiver) -> None:
        self.receive = receive
        self.entries: dict[str, FileNode] = {}
        self.brief: Brief | None = None
        self.unsent: set[str] = set()
        self.is_brief_sent = self.is_known = False

    def next_job(self, key: int, open_keys: frozenset[int]) -> Job:
        is_whole = not self.is_known
        entries = {path: self.entries.get(path) for path in (self.entries if is_whole else self.unsent)}
        brief = self.brief if is_whole or not self.is_brief_sent else None
        self.unsent, self.is_brief_sent, self.is_known = set(), True, True
        return Job(key, entries, brief, is_whole, open_keys)


class Worker:
    """Changes that arrive during a job are merged into one, so the newest graph is always next."""

    def __init__(self) -> None:
        self._process = start_module(_MODULE)
        self._assignments: dict[int, _Assignment] = {}
        self._waiting: dict[int, None] = {}  # Keys, in order of arrival.
        self._needs_warming = False
        self._changed = threading.Condition()
        threading.Thread(target=self._drive, daemon=True).start()

    def warm(self) -> None:
        """Have it load its compiled kernels while the files are being read."""
        with self._changed:
            self._needs_warming = True
            self._changed.notify()

    def submit(
        self,
        key: int,
        entries: "dict[str, FileNode | None]",
        brief: Brief | None,
        is_whole: bool,
        receive: Receiver,
    ) -> None:
        with self._changed:
            if is_whole:
                self._assignments[key] = _Assignment(receive)
            if not (assignment := self._assignments.get(key)):
                return
            for path, entry in entries.items():
                if entry != assignment.entries.get(path):
                    assignment.unsent.add(path)
                    if entry is None:
                        del assignment.entries[path]
                    else:
                        assignment.entries[path] = entry
            if brief and brief != assignment.brief:
                assignment.brief, assignment.is_brief_sent = brief, False
            if is_whole or assignment.unsent or not assignment.is_brief_sent:
                self._waiting[key] = None
                self._changed.notify()

    def forget(self, key: int) -> None:
        with self._changed:
            self._assignments.pop(key, None)
            self._waiting.pop(key, None)

    def _drive(self) -> None:
        failures = 0
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._needs_warming)
                job, self._needs_warming = None, False
                if self._waiting:
                    del self._waiting[key := next(iter(self._waiting))]
                    assignment = self._assignments[key]
                    job = assignment.next_job(key, frozenset(self._assignments))
            try:
                outcome = self._exchange(job)
                failures = 0
            except Exception:  # Bytes that are cut short or garbled can make pickle raise anything.
                outcome, failures = None, failures + 1
                self._replace(job if failures < _MOST_ATTEMPTS else None)
            if job and (outcome or failures >= _MOST_ATTEMPTS):
                assignment.receive(outcome)

    def _exchange(self, job: Job | None) -> Outcome | None:
        assert self._process.stdin and self._process.stdout
        pickle.dump(job, self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout) if job else None

    def _replace(self, to_retry: Job | None) -> None:
        with suppress(OSError, ValueError), self._process:
            self._process.kill()
        _log.warning("The worker ended with status %s, and is being replaced.", self._process.poll())
        with suppress(OSError):
            self._process = start_module(_MODULE)
        with self._changed:
            for assignment in self._assignments.values():
                assignment.is_known = False
            if to_retry and to_retry.key in self._assignments:
                self._waiting[to_retry.key] = None
