"""Scans many files, in several processes if there is enough work to repay starting them.

Run as a program, this module is one such worker process. One that is late or dies only costs time, because
the main process then scans its files.
"""

import os
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import IO, Any, NamedTuple

from msgspec.structs import astuple

from archline.graph.imports import Import
from archline.languages.protocol import Facts
from archline.workspace.file_scan import ScanResult, digest_of, read_file, scan
from archline.workspace.lfs import unless_pointer

Progress = Callable[[int, int], None]  # Files done, and in all.
ScanResults = dict[str, ScanResult | None]
_BATCHES = 64  # Enough to share the work evenly. Each costs a switch of threads.
_SMALLEST_BATCH, _LARGEST_BATCH = 8, 256
_SECONDS_FOR_A_WORKER = 0.15  # The work left that justifies a worker, which takes a third of it to start.
_FILES_FOR_A_WORKER = 2500  # The same amount of work, in the language that is quickest to scan.
_FILES_FOR_AN_EARLY_START = 400  # From here on, the first worker gains more by being ready than it costs.
_MOST_WORKERS = 7
_MOST_QUEUED = 4  # Batches for one worker, besides the one that it is scanning.


class _ScanJob(NamedTuple):
    root: str
    paths: list[str]

    def scan(self, batch: slice) -> ScanResults:
        contents = ((path, unless_pointer(read_file(f"{self.root}/{path}"))) for path in self.paths[batch])
        return {path: scan(path, content, digest_of(content)) for path, content in contents}


class ParallelScan:
    """For one scan. This process takes batches from the front of a queue, and workers from the back."""

    def __init__(self, root: str) -> None:
        self._job = _ScanJob(root, [])
        self._batches: deque[slice] = deque()
        self._scanned: deque[ScanResults] = deque()
        self._workers: list[_ScanWorker] = []
        count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._most_workers = min(count - 1, _MOST_WORKERS)

    def expect(self, files: int) -> None:
        """Given the number of files that a walk has found so far, start workers before they are needed."""
        if files >= _FILES_FOR_AN_EARLY_START:
            self._start_workers(1 + files // _FILES_FOR_A_WORKER)

    def scan(
        self,
        paths: Sequence[str],
        progress: Progress | None,
        meanwhile: Callable[[ScanResults], None] | None = None,
    ) -> ScanResults:
        """While workers run, `meanwhile` is given each scanned batch, before this process scans another."""
        results: ScanResults = dict.fromkeys(paths)
        batches, scanned = self._batches, self._scanned
        self._job.paths.extend(paths)
        size = min(max(len(paths) // _BATCHES, _SMALLEST_BATCH), _LARGEST_BATCH)
        batches.extend(slice(at, at + size) for at in range(0, len(paths), size))
        took_before = 0.0
        self._let_workers_begin()
        while batches or scanned:
            if progress:
                progress(max(len(paths) - len(batches) * size, 0), len(paths))
            if scanned:
                results.update(done := scanned.popleft())
                if meanwhile and self._workers:
                    meanwhile(done)
            elif batch := _take(batches.popleft):
                started = time.perf_counter()
                scanned.append(self._job.scan(batch))
                took = time.perf_counter() - started
                # One batch may be slow because it imported a reader, so the quicker of two is used.
                if self._start_workers(int(min(took, took_before) * len(batches) / _SECONDS_FOR_A_WORKER)):
                    self._let_workers_begin()
                took_before = took
        for worker in self._workers:
            scanned.extend(map(self._job.scan, worker.finish()))
        for done in scanned:
            results.update(done)
        return results

    def _start_workers(self, wanted: int) -> bool:
        """Start workers until there are this many, or the most allowed. Returns whether any was started."""
        missing = min(wanted, self._most_workers) - len(self._workers)
        for _ in range(missing):
            self._workers.append(_ScanWorker(self._job, self._batches, self._scanned))
        return missing > 0

    def _let_workers_begin(self) -> None:
        for worker in self._workers:
            worker.may_begin.set()


class _ScanWorker:
    """A worker process, and the thread that sends it batches and collects its results."""

    def __init__(self, job: _ScanJob, batches: deque[slice], scanned: deque[ScanResults]) -> None:
        from threading import Event, Thread

        self.may_begin = Event()
        self._job, self._batches, self._scanned = job, batches, scanned
        self._pending: deque[slice] = deque()
        self._is_ready = False
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def finish(self) -> deque[slice]:
        """Wait for the worker, and return the batches that it took and did not scan."""
        if self._is_ready:
            self._thread.join()
        return self._pending

    def _run(self) -> None:
        import pickle

        from archline.workspace.processes import start_module

        with suppress(OSError, EOFError, pickle.UnpicklingError), start_module(__name__) as process:
            assert process.stdin and process.stdout
            try:
                self._feed(process.stdin, process.stdout)
            finally:
                process.kill()

    def _feed(self, requests: IO[bytes], output: IO[bytes]) -> None:
        import pickle

        # One stream for all the batches keeps the strings that they share shared.
        replies = pickle.Unpickler(output)
        replies.load()
        self._is_ready = True
        self.may_begin.wait(timeout=60)  # The walk may have failed.
        # Send all paths now, while the worker only reads. Once it writes too, a long request could deadlock.
        pickle.dump(tuple(self._job), requests)
        while True:
            # With batches queued, the worker need not wait for this thread. But the last ones are better
            # left to whoever is free, or the main process would wait for the worker.
            queued = min(len(self._batches) // 3, _MOST_QUEUED)
            while len(self._pending) <= queued and (batch := _take(self._batches.pop)):
                self._pending.append(batch)
                pickle.dump(batch, requests)
                requests.flush()
            if not self._pending:
                return
            paths = self._job.paths[self._pending[0]]
            self._scanned.append(dict(zip(paths, _unpacked(*replies.load()), strict=True)))
            self._pending.popleft()


def _take(pop: Callable[[], slice]) -> slice | None:
    try:
        return pop()
    except IndexError:
        return None


def _packed(results: ScanResults) -> tuple[list[Any], list[Any]]:
    """Results in the form in which a worker sends them. Imports go as columns, which pickle much faster."""
    imports: list[Import] = []
    rest: list[Any] = []
    for result in results.values():
        if result and result.facts:
            imports += result.facts.imports
            rest.append((len(result.facts.imports), astuple(result.facts)[1:], result.digest))
        else:
            rest.append(result)
    return list(zip(*map(astuple, imports), strict=True)), rest


def _unpacked(columns: list[Any], rest: list[Any]) -> list[ScanResult | None]:
    imports = map(Import, *columns) if columns else iter(())
    return [
        ScanResult(Facts(tuple(islice(imports, each[0])), *each[1]), None, each[2])
        if type(each) is tuple
        else each
        for each in rest
    ]


def _serve() -> None:
    import gc
    import pickle

    from archline.workspace.processes import private_stdio

    gc.disable()
    requests, output = private_stdio()
    replies = pickle.Pickler(output, protocol=3)
    try:
        replies.dump(None)
        output.flush()
        job = _ScanJob(*pickle.load(requests))
        while True:
            replies.dump(_packed(job.scan(pickle.load(requests))))
            output.flush()
    finally:
        # Whatever went wrong, the parent meets it too when it scans the batch itself.
        os._exit(0)


if __name__ == "__main__":
    _serve()
