"""The worker process: it analyses structure, so that the server never waits for that."""

import gc
import os
import pickle
import sys
from collections.abc import Sequence
from functools import partial
from queue import SimpleQueue

from archline.api.analysis.analyser import Analyser, Detail, warm_kernels
from archline.api.analysis.architecture import Architecture
from archline.api.analysis.graphs import AnalysisGraphs, LiveGraphs
from archline.api.analysis.options import AnalysisOptions
from archline.api.analysis.source_texts import saved_text
from archline.api.analysis.stored_analysis import StoredAnalysis
from archline.api.system import private_stdio
from archline_server.differences import difference
from archline_server.inbox import inbox
from archline_server.worker_client import Job, JobSettings, Reply


class _AnalysedProject:
    def __init__(self, settings: JobSettings) -> None:
        self._analyser, self._settings = Analyser(), settings
        self._graphs = LiveGraphs(partial(saved_text, settings.sources))
        self.architecture: Architecture | None = None
        self._details: Sequence[Detail] = ()  # Those that are out of date.
        # What a stored analysis was made from, for as long as the analyser has not seen that.
        self._skipped: tuple[AnalysisGraphs, AnalysisOptions] | None = None

    def work_on(self, job: Job) -> Reply:
        self._settings, earlier = job.settings or self._settings, self.architecture
        if earlier is None:
            later = self._first_architecture(self._graphs.update(job.nodes))
        elif job.has_changes:
            self._catch_up(earlier)
            graphs = self._graphs.update(job.nodes)
            later, self._details = self._analyser.revise(earlier, graphs, self._settings.options)
        else:
            detail, *self._details = self._details
            later = detail(earlier)
        self.architecture, error = later, self._analyser.fault
        fault = (error.reason, error.path, error.line) if error else None
        return Reply(difference(earlier, later), fault, is_complete=not self._details)

    def _first_architecture(self, graphs: AnalysisGraphs) -> Architecture:
        options = self._settings.options
        stored = StoredAnalysis(graphs, options)
        if architecture := stored.load():
            self._skipped, self._details = (graphs, options), [self._catch_up]
            return architecture
        return stored.make(self._analyser.analyse)

    def _catch_up(self, shown: Architecture) -> Architecture:
        """Run the analysis that the cache stood in for, in the first pause or before the first edit.

        An analyser that remembers no clustering would search afresh after the edit, and could move any file.
        """
        if self._skipped:
            self._analyser.analyse(*self._skipped)
            self._skipped = None
        return shown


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
        pickle.dump(projects[job.key].work_on(job), replies)
        replies.flush()


if __name__ == "__main__":
    try:
        main()
    except BrokenPipeError:  # The server has ended in mid-job.
        os._exit(0)
