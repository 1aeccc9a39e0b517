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


class JobSettings(NamedTuple):
    """What the settings tell the worker."""

    options: "AnalysisOptions"
    folder: Path
    scope: str
    lenses: tuple[str, ...]
    sources: Path  # The folder that the paths of the nodes start from.


class Job(NamedTuple):
    key: int
    nodes: "dict[str, FileNode | None]"  # Those that changed. None for a file that is gone.
    settings: JobSettings | None  # None if it has not changed.
    is_whole: bool
    open_keys: frozenset[int]


class JobResult(NamedTuple):
    architecture: "Architecture"
    fault: tuple[str, str | None, int | None] | None


Receiver = Callable[[JobResult | None], None]  # None if the job keeps killing the worker.


class _Submission:
    """All that the worker should know of one project, and which part of it is still to be sent."""

    def __init__(self, receive: Receiver) -> None:
        self.receive = receive
        self.nodes: dict[str, FileNode] = {}
        self.settings: JobSettings | None = None
        self.unsent: set[str] = set()
        self.are_settings_sent = self.is_known = False

    def next_job(self, key: int, open_keys: frozenset[int]) -> Job:
        is_whole = not self.is_known
        nodes = {path: self.nodes.get(path) for path in (self.nodes if is_whole else self.unsent)}
        settings = self.settings if is_whole or not self.are_settings_sent else None
        self.unsent, self.are_settings_sent, self.is_known = set(), True, True
        return Job(key, nodes, settings, is_whole, open_keys)


class Worker:
    """Changes that arrive during a job are merged into one, so the newest graph is always next."""

    def __init__(self) -> None:
        self._process = start_module(_MODULE)
        self._submissions: dict[int, _Submission] = {}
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
        nodes: "dict[str, FileNode | None]",
        settings: JobSettings | None,
        is_whole: bool,
        receive: Receiver,
    ) -> None:
        with self._changed:
            if is_whole:
                self._submissions[key] = _Submission(receive)
            if not (submission := self._submissions.get(key)):
                return
            for path, node in nodes.items():
                if node != submission.nodes.get(path):
                    submission.unsent.add(path)
                    if node is None:
                        del submission.nodes[path]
                    else:
                        submission.nodes[path] = node
            if settings and settings != submission.settings:
                submission.settings, submission.are_settings_sent = settings, False
            if is_whole or submission.unsent or not submission.are_settings_sent:
                self._waiting[key] = None
                self._changed.notify()

    def forget(self, key: int) -> None:
        with self._changed:
            self._submissions.pop(key, None)
            self._waiting.pop(key, None)

    def _drive(self) -> None:
        failures = 0
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._needs_warming)
                job, self._needs_warming = None, False
                if self._waiting:
                    del self._waiting[key := next(iter(self._waiting))]
                    submission = self._submissions[key]
                    job = submission.next_job(key, frozenset(self._submissions))
            try:
                result = self._exchange(job)
                failures = 0
            except Exception:  # Bytes that are cut short or garbled can make pickle raise anything.
                result, failures = None, failures + 1
                self._replace(job if failures < _MOST_ATTEMPTS else None)
            if job and (result or failures >= _MOST_ATTEMPTS):
                submission.receive(result)

    def _exchange(self, job: Job | None) -> JobResult | None:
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
            for submission in self._submissions.values():
                submission.is_known = False
            if to_retry and to_retry.key in self._submissions:
                self._waiting[to_retry.key] = None
