"""The server's end of the worker process. A dead worker is replaced, and told everything again."""

import logging
import pickle
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from archline.api.system import start_module
from archline_server.differences import patched

if TYPE_CHECKING:
    from archline.api.analysis.architecture import Architecture
    from archline.api.analysis.file_nodes import FileNode
    from archline.api.analysis.options import AnalysisOptions

_MODULE = "archline_server.worker_process"
_MOST_ATTEMPTS = 3
_SECONDS_BEFORE_DETAILS = 0.3  # Longer than the time between two keys, as a lens would wait for them.
_log = logging.getLogger(__name__)


class JobSettings(NamedTuple):
    """What the settings tell the worker."""

    options: "AnalysisOptions"
    sources: Path  # The folder that the paths of the nodes start from.


class Job(NamedTuple):
    """One that tells of no change asks for the next detail that the last change left out of date."""

    key: int
    nodes: "dict[str, FileNode | None]"  # Those that changed. None for a file that is gone.
    settings: JobSettings | None  # None if it has not changed.
    is_whole: bool
    open_keys: frozenset[int]

    @property
    def has_changes(self) -> bool:
        return bool(self.nodes or self.settings)


Fault = tuple[str, str | None, int | None]  # The reason, the path and the line.


class Reply(NamedTuple):
    change: object  # The `difference` from the architecture of the last reply.
    fault: Fault | None
    is_complete: bool  # No detail is out of date.


class JobResult(NamedTuple):
    architecture: "Architecture"
    fault: Fault | None
    has_new_lenses: bool  # If not, only its details are new.


Receiver = Callable[[JobResult | None], None]  # None if the job keeps killing the worker.


class _Submission:
    """All that the worker should know of one project, and which part of it is still to be sent."""

    def __init__(self, receive: Receiver) -> None:
        self.receive = receive
        self.nodes: dict[str, FileNode] = {}
        self.settings: JobSettings | None = None
        self.unsent: set[str] = set()
        self.are_settings_sent = self.is_known = False
        self.architecture: Architecture | None = None  # As of the last reply.
        self.details_due: float | None = None  # When to ask for them, if any is out of date.

    def next_job(self, key: int, open_keys: frozenset[int]) -> Job:
        is_whole = not self.is_known
        nodes = {path: self.nodes.get(path) for path in (self.nodes if is_whole else self.unsent)}
        settings = self.settings if is_whole or not self.are_settings_sent else None
        self.unsent, self.are_settings_sent, self.is_known = set(), True, True
        self.details_due = None
        return Job(key, nodes, settings, is_whole, open_keys)

    def take(self, job: Job, reply: Reply) -> None:
        """The details are passed on together, as each result has the map drawn again."""
        self.architecture = architecture = patched(self.architecture, reply.change)
        if not reply.is_complete:
            self.details_due = time.monotonic() + _SECONDS_BEFORE_DETAILS * job.has_changes
        if job.has_changes or reply.is_complete:
            self.receive(JobResult(architecture, reply.fault, job.has_changes))


class Worker:
    """Changes that arrive during a job are merged into one, so the newest graph is always next.

    What no lens shows is asked for in a pause, one detail at a time, so that an edit waits for one at most.
    """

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
                self._wait_for_work()
                job, self._needs_warming = None, False
                if self._waiting:
                    del self._waiting[key := next(iter(self._waiting))]
                    submission = self._submissions[key]
                    job = submission.next_job(key, frozenset(self._submissions))
            try:
                reply = self._exchange(job)
                failures = 0
            except Exception:  # Bytes that are cut short or garbled can make pickle raise anything.
                reply, failures = None, failures + 1
                self._replace(job if failures < _MOST_ATTEMPTS else None)
            if job and reply:
                submission.take(job, reply)
            elif job and failures >= _MOST_ATTEMPTS:
                submission.receive(None)

    def _wait_for_work(self) -> None:
        while not (self._waiting or self._needs_warming):
            due = [(each.details_due, key) for key, each in self._submissions.items() if each.details_due]
            if not due:
                self._changed.wait()
            elif (seconds := min(due)[0] - time.monotonic()) > 0:
                self._changed.wait(seconds)
            else:
                self._waiting[min(due)[1]] = None

    def _exchange(self, job: Job | None) -> Reply | None:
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
