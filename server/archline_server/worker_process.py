"""The worker process: it analyses structure, so that the server never waits for that."""

import gc
import os
import pickle
import sys
import threading
import time
from queue import SimpleQueue
from typing import BinaryIO

from archline.api.analysis.analyser import Analyser, warm_kernels
from archline.api.analysis.architecture import Architecture
from archline.api.analysis.graphs import LiveGraphs
from archline.api.system import private_stdio
from archline_server.lens_cache import remember
from archline_server.worker_client import Brief, Job, Outcome

_WORTH_REMEMBERING = 600  # Files. Fewer are analysed about as soon as they could be recalled.
_SECONDS_BETWEEN_WRITES = 300


class _Project:
    def __init__(self, brief: Brief) -> None:
        self._analyser, self._brief, self._outline = Analyser(), brief, LiveGraphs()
        self._next_write = 0.0

    def analyse(self, job: Job) -> Outcome:
        self._brief = job.brief or self._brief
        architecture = self._analyser.analyse(self._outline.update(job.entries), self._brief.options)
        fault = self._analyser.fault
        return Outcome(architecture, (fault.reason, fault.path, fault.line) if fault else None)

    def remember(self, architecture: Architecture) -> None:
        if len(architecture.graph.nodes) > _WORTH_REMEMBERING and time.monotonic() >= self._next_write:
            remember(self._brief.folder, self._brief.scope, architecture, self._brief.lenses)
            self._next_write = time.monotonic() + _SECONDS_BETWEEN_WRITES


def _listen(requests: BinaryIO, jobs: "SimpleQueue[Job | None]") -> None:
    """The input closes however the server ends, and this process goes with it, even in mid-job."""
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:
        os._exit(0)


def main() -> None:
    requests, replies = private_stdio()
    gc.set_threshold(500_000)
    if sys.platform != "win32":
        os.nice(5)  # Keystrokes come first.
    jobs: SimpleQueue[Job | None] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    projects: dict[int, _Project] = {}
    while True:
        job = jobs.get()
        if job is None:
            warm_kernels()
            continue
        projects = {key: project for key, project in projects.items() if key in job.open_keys}
        if job.is_whole and job.brief:
            projects[job.key] = _Project(job.brief)
        outcome = projects[job.key].analyse(job)
        pickle.dump(outcome, replies)
        replies.flush()
        projects[job.key].remember(outcome.architecture)


if __name__ == "__main__":
    main()
