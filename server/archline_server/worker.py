"""The worker process: it analyses structure, so that the server never waits for that."""

import gc
import os
import pickle
import sys
import threading
from queue import SimpleQueue
from typing import BinaryIO

from archline.engine.analyst import Analyst, warm_kernels
from archline.engine.guidance import Guidance
from archline.engine.outline import Entry, graph_of, leaders_of
from archline.engine.units import Units
from archline.workspace.processes import private_stdio
from archline_server.workers import Job, Outcome


class _Project:
    def __init__(self) -> None:
        self._analyst, self._guidance = Analyst(), Guidance()
        self._outline: dict[str, Entry] = {}

    def analyse(self, job: Job) -> Outcome:
        for path, entry in job.entries.items():
            if entry is None:
                self._outline.pop(path, None)
            else:
                self._outline[path] = entry
        self._guidance = job.guidance or self._guidance
        units = Units(graph_of(self._outline), leaders_of(self._outline))
        architecture = self._analyst.analyse(units, self._guidance)
        fault = self._analyst.fault
        return Outcome(architecture, (fault.reason, fault.path, fault.line) if fault else None)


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
        if job.is_whole:
            projects[job.key] = _Project()
        pickle.dump(projects[job.key].analyse(job), replies)
        replies.flush()


if __name__ == "__main__":
    main()
