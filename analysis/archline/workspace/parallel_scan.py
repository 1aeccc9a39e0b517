"""Scans many files, in several processes if there is enough work to repay starting them.

Run as a program, this module is one such worker process.
"""

import time
from collections.abc import Callable, Sequence
from functools import partial

from msgspec import msgpack

from archline.workspace.file_scan import ScanResult, digest_of, read_file, scan
from archline.workspace.lfs import unless_pointer
from archline.workspace.packing import PackedScan, packed_scan
from archline.workspace.stamps import stamp_of
from archline.workspace.workers import Workers, serve

Progress = Callable[[int, int], None]  # Files done, and in all.
ScanResults = dict[str, ScanResult | None]
_BATCHES = 64  # Enough to share the work evenly. Each costs a switch of threads.
_BATCHES_AHEAD = 8  # For each worker, while files are still being found.
_BATCHES_DIVIDED = 4  # The last so many are each cut into as many, so that the processes end together.
_SMALLEST_BATCH, _LARGEST_BATCH = 8, 256
_SECONDS_FOR_A_WORKER = 0.15  # The work left that justifies a worker, which takes a third of it to start.
_FILES_FOR_A_WORKER = 2500  # The same amount of work, in the language that is quickest to scan.
_FILES_FOR_AN_EARLY_START = 400  # From here on, the first worker gains more by being ready than it costs.


class ParallelScan:
    """For one scan. Its `workers` can be given other tasks afterwards, and end with the `with` block."""

    def __init__(self, root: str, with_digests: bool = True) -> None:
        """Digests and stamps serve only to tell later whether a file has changed."""
        self.workers = Workers(__name__)
        self._scan = partial(_scan, root, with_digests)
        self._queued: list[str] = []
        self._took_before = 0.0

    def __enter__(self) -> "ParallelScan":
        return self

    def __exit__(self, *_: object) -> None:
        self.workers.stop()

    def expect(self, found: Sequence[str]) -> None:
        """Given the files that a walk has found so far, have workers begin on them."""
        if len(found) >= _FILES_FOR_AN_EARLY_START:
            self.workers.start(1 + len(found) // _FILES_FOR_A_WORKER)
            # The later a batch is made, the larger it can be.
            if self.workers.waiting < _BATCHES_AHEAD * self.workers.count:
                size, start = _size(len(found)), len(self._queued)
                count = min((len(found) - start) // size, _BATCHES_AHEAD)
                self._queue(found[start : start + count * size], size)

    def scan(
        self,
        paths: Sequence[str],
        progress: Progress | None,
        meanwhile: Callable[[ScanResults], None] | None = None,
    ) -> ScanResults:
        """While workers run, `meanwhile` is given each scanned batch, before this process scans another."""
        queued = set(self._queued)
        rest, size = [path for path in paths if path not in queued], _size(len(paths))
        last = max(len(rest) - _BATCHES_DIVIDED * size, 0)
        self._queue(rest[:last], size)
        self._queue(rest[last:], max(size // _BATCHES_DIVIDED, _SMALLEST_BATCH))
        results: ScanResults = {}
        if progress and paths:
            progress(0, len(paths))
        for batch in self.workers.results():
            results |= batch
            if meanwhile and self.workers.count:
                meanwhile(batch)
            if progress:
                progress(min(len(results), len(paths)), len(paths))
        return {path: results[path] for path in paths}

    def _queue(self, paths: Sequence[str], size: int) -> None:
        self._queued += paths
        for at in range(0, len(paths), size):
            batch = paths[at : at + size]
            there = partial(_scan_and_pack, self._scan, batch)
            self.workers.add(partial(self._scan_here, batch), there, partial(_received, batch))

    def _scan_here(self, paths: Sequence[str]) -> ScanResults:
        started = time.perf_counter()
        results = self._scan(paths)
        took = time.perf_counter() - started
        # One batch may be slow because it imported a reader, so the quicker of two is used.
        self.workers.start(int(min(took, self._took_before) * self.workers.waiting / _SECONDS_FOR_A_WORKER))
        self._took_before = took
        return results


def _size(files: int) -> int:
    """That of a batch."""
    return min(max(files // _BATCHES, _SMALLEST_BATCH), _LARGEST_BATCH)


def _scan(root: str, with_digests: bool, paths: Sequence[str]) -> ScanResults:
    results: ScanResults = {}
    now = time.time_ns()
    for path in paths:
        file = f"{root}/{path}"
        stamp = stamp_of(file, now) if with_digests else None
        content = unless_pointer(read_file(file))
        results[path] = scan(path, content, digest_of(content) if with_digests else None, stamp)
    return results


def _scan_and_pack(scan_all: Callable[[Sequence[str]], ScanResults], paths: Sequence[str]) -> bytes:
    """Packed facts are quick to send, and the cache needs them so."""
    return msgpack.encode(list(with_packed_facts(scan_all(paths)).values()))


def _received(paths: Sequence[str], packed: bytes) -> ScanResults:
    return dict(zip(paths, msgpack.decode(packed, type=list[PackedScan | None]), strict=True))


def with_packed_facts(results: ScanResults) -> ScanResults:
    return {path: each and packed_scan(each) for path, each in results.items()}


if __name__ == "__main__":
    serve()
