"""The worker process: it analyses structure, so that the server never waits for that."""

import gc
import os
import pickle
import sys
import time
from functools import partial
from queue import SimpleQueue

from archline.api.analysis.analyser import Analyser, warm_kernels
from archline.api.analysis.architecture import Architecture
from archline.api.analysis.graphs import LiveGraphs
from archline.api.analysis.source_texts import saved_text
from archline.api.system import private_stdio
from archline_server.inbox import inbox
from archline_server.lens_cache import save_lenses
from archline_server.worker_client import Job, JobResult, JobSettings

_WORTH_CACHING = 600  # Files. Fewer are analysed about as soon as they could be read from the cache.
_SECONDS_BETWEEN_WRITES = 300


class _AnalysedProject:
    def __init__(self, settings: JobSettings) -> None:
        self._analyser, self._settings = Analyser(), settings
        self._graphs = LiveGraphs(partial(saved_text, settings.sources))
        self._next_write = 0.0

    def analyse(self, job: Job) -> JobResult:
        self._settings = job.settings or self._settings
        architecture = self._analyser.analyse(self._graphs.update(job.nodes), self._settings.options)
        fault = self._analyser.fault
        return JobResult(architecture, (fault.reason, fault.path, fault.line) if fault else None)

    def save_lenses(self, architecture: Architecture) -> None:
        if len(architecture.graph.nodes) > _WORTH_CACHING and time.monotonic() >= self._next_write:
            save_lenses(self._settings.folder, self._settings.scope, architecture, self._settings.lenses)
            self._next_write = time.monotonic() + _SECONDS_BETWEEN_WRITES


def main() -> None:
    requests, replies = private_stdio()
    gc.set_threshold(500_000)
    if sys.platform != "win32":
        os.nice(5)  # Keystrokes come first.
    jobs: SimpleQueue[Job | None] = inbox(requests)
    projects: dict[int, _AnalysedProject] = {}
    while True:
        job = jobs.get()
        if job is None:
            warm_kernels()
            continue
        projects = {key: project for key, project in projects.items() if key in job.open_keys}
        if job.is_whole and job.settings:
            projects[job.key] = _AnalysedProject(job.settings)
        result = projects[job.key].analyse(job)
        pickle.dump(result, replies)
        replies.flush()
        projects[job.key].save_lenses(result.architecture)


if __name__ == "__main__":
    main()
