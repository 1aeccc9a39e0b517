"""Scans many files, on several processors if it turns out to be worth starting them.

Run as a program, this module is one such helper. A helper that is late or dies only costs time.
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
from archline.workspace.reading import Reading, digest_of, read_file, scan

Progress = Callable[[int, int], None]  # Files done, and in all.
Readings = dict[str, Reading | None]
_BATCHES = 64  # Enough to share the work evenly. Each costs a switch of threads.
_SMALLEST_BATCH, _LARGEST_BATCH = 8, 256
_SECONDS_FOR_A_HELPER = 0.15  # Of work that is left. It takes a third of that to start.
_FILES_FOR_A_HELPER = 2500  # As much work, in the quickest language.
_MOST_HELPERS = 7


class _Job(NamedTuple):
    root: str
    with_digests: bool
    paths: list[str]

    def scan(self, batch: slice) -> Readings:
        contents = ((path, read_file(f"{self.root}/{path}")) for path in self.paths[batch])
        return {
            path: scan(path, content, digest_of(content) if self.with_digests else None)
            for path, content in contents
        }


class ParallelScan:
    """For one job. This process takes batches from the front of a queue, and helpers from the back."""

    def __init__(self, root: str, with_digests: bool) -> None:
        self._job = _Job(root, with_digests, [])
        self._batches: deque[slice] = deque()
        self._scanned: deque[Readings] = deque()
        self._helpers: list[_Helper] = []
        count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._most_helpers = min(count - 1, _MOST_HELPERS)

    def expect(self, files: int) -> None:
        """Told how a walk is going, it starts helpers before they are needed."""
        if files >= _FILES_FOR_A_HELPER // 2:
            self._hire(1 + files // _FILES_FOR_A_HELPER)

    def scan(
        self,
        paths: Sequence[str],
        progress: Progress | None,
        meanwhile: Callable[[Readings], None] | None = None,
    ) -> Readings:
        """While there are helpers, `meanwhile` is given each batch, and goes before our own scanning."""
        readings: Readings = dict.fromkeys(paths)
        batches, scanned = self._batches, self._scanned
        self._job.paths.extend(paths)
        size = min(max(len(paths) // _BATCHES, _SMALLEST_BATCH), _LARGEST_BATCH)
        batches.extend(slice(at, at + size) for at in range(0, len(paths), size))
        took_before = 0.0
        self._release()
        while batches:
            if progress:
                progress(max(len(paths) - len(batches) * size, 0), len(paths))
            if scanned:
                readings.update(done := scanned.popleft())
                if meanwhile and self._helpers:
                    meanwhile(done)
            elif batch := _take(batches.popleft):
                started = time.perf_counter()
                scanned.append(self._job.scan(batch))
                took = time.perf_counter() - started
                # A batch may also pay for importing a reader, so two must agree that the work is long.
                if self._hire(int(min(took, took_before) * len(batches) / _SECONDS_FOR_A_HELPER)):
                    self._release()
                took_before = took
        for helper in self._helpers:
            scanned.extend(map(self._job.scan, helper.finish()))
        for done in scanned:
            readings.update(done)
        return readings

    def _hire(self, wanted: int) -> bool:
        missing = min(wanted, self._most_helpers) - len(self._helpers)
        for _ in range(missing):
            self._helpers.append(_Helper(self._job, self._batches, self._scanned))
        return missing > 0

    def _release(self) -> None:
        for helper in self._helpers:
            helper.may_begin.set()


class _Helper:
    """A process, and the thread that feeds it."""

    def __init__(self, job: _Job, batches: deque[slice], scanned: deque[Readings]) -> None:
        from threading import Event, Thread

        self.may_begin = Event()
        self._job, self._batches, self._scanned = job, batches, scanned
        self._owed: deque[slice] = deque()
        self._is_ready = False
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def finish(self) -> deque[slice]:
        """The batches that it took and did not return."""
        if self._is_ready:
            self._thread.join()
        return self._owed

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
        # The paths go now, while it only reads. Later, long requests could block both ends.
        pickle.dump(tuple(self._job), requests)
        while True:
            # With two in hand it never waits for us.
            while len(self._owed) < 2 and (batch := _take(self._batches.pop)):
                self._owed.append(batch)
                pickle.dump(batch, requests)
                requests.flush()
            if not self._owed:
                return
            paths = self._job.paths[self._owed[0]]
            self._scanned.append(dict(zip(paths, _unpacked(*replies.load()), strict=True)))
            self._owed.popleft()


def _take(pop: Callable[[], slice]) -> slice | None:
    try:
        return pop()
    except IndexError:
        return None


def _packed(readings: Readings) -> tuple[list[Any], list[Any]]:
    """The imports go as columns, which pickle several times as fast as objects."""
    imports: list[Import] = []
    rest: list[Any] = []
    for reading in readings.values():
        if reading and reading.facts:
            imports += reading.facts.imports
            rest.append((len(reading.facts.imports), astuple(reading.facts)[1:], reading.digest))
        else:
            rest.append(reading)
    return list(zip(*map(astuple, imports), strict=True)), rest


def _unpacked(columns: list[Any], rest: list[Any]) -> list[Reading | None]:
    imports = map(Import, *columns) if columns else iter(())
    return [
        Reading(Facts(tuple(islice(imports, each[0])), *each[1]), None, each[2])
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
        job = _Job(*pickle.load(requests))
        while True:
            replies.dump(_packed(job.scan(pickle.load(requests))))
            output.flush()
    finally:
        # Whatever went wrong, the parent meets it too when it scans the batch itself.
        os._exit(0)


if __name__ == "__main__":
    _serve()
