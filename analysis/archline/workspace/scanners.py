"""Scans many files, on several processors if it turns out to be worth starting them.

Run as a program, this module is one such helper. A helper that is late or dies only costs time.
"""

import os
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from archline.workspace.reading import Reading, digest_of, read_file, scan

if TYPE_CHECKING:
    from threading import Thread

Progress = Callable[[int, int], None]  # Files done, and in all.
Readings = dict[str, Reading | None]
_BATCH = 48
_SECONDS_FOR_A_HELPER = 0.15  # Of work that is left. It takes a third of that to start.
_MOST_HELPERS = 7


def scan_files(root: str, paths: Sequence[str], with_digests: bool, progress: Progress | None) -> Readings:
    readings: Readings = dict.fromkeys(paths)
    batches = deque(paths[at : at + _BATCH] for at in range(0, len(paths), _BATCH))
    helpers: list[_Helper] = []
    quickest, done = float("inf"), 0
    while batch := _take(batches.popleft):
        if progress:
            progress(max(len(paths) - (len(batches) + 1) * _BATCH, 0), len(paths))
        started = time.perf_counter()
        readings.update(_scan_batch(root, batch, with_digests))
        took, done = time.perf_counter() - started, done + 1
        # The first batch also pays for importing a reader, so two must agree that the work is long.
        wanted = min(int(min(took, quickest) * len(batches) / _SECONDS_FOR_A_HELPER), _spare_processors())
        quickest = took
        if done > 1:
            helpers += [_Helper(root, with_digests, batches, readings) for _ in range(wanted - len(helpers))]
    for helper in helpers:
        for batch in helper.finish():
            readings.update(_scan_batch(root, batch, with_digests))
    return readings


def _scan_batch(root: str, paths: Sequence[str], with_digests: bool) -> Readings:
    contents = ((path, read_file(f"{root}/{path}")) for path in paths)
    return {
        path: scan(path, content, digest_of(content) if with_digests else None) for path, content in contents
    }


def _take(pop: Callable[[], Sequence[str]]) -> Sequence[str]:
    try:
        return pop()
    except IndexError:
        return ()


def _spare_processors() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(count - 1, _MOST_HELPERS)


class _Helper:
    """A process, and the thread that feeds it from the far end of the queue."""

    def __init__(
        self, root: str, with_digests: bool, batches: deque[Sequence[str]], readings: Readings
    ) -> None:
        import threading

        self._owed: deque[Sequence[str]] = deque()
        self._is_ready = False
        self._thread: Thread = threading.Thread(
            target=self._feed, args=(root, with_digests, batches, readings), daemon=True
        )
        self._thread.start()

    def finish(self) -> deque[Sequence[str]]:
        """The batches that it took and did not return."""
        if self._is_ready:
            self._thread.join()
        return self._owed

    def _feed(self, root: str, with_digests: bool, batches: deque[Sequence[str]], readings: Readings) -> None:
        import pickle

        from archline.workspace.processes import start_module

        try:
            process = start_module(__name__)
            assert process.stdin and process.stdout
            # One stream for all the batches keeps the strings that they share shared.
            replies = pickle.Unpickler(process.stdout)
            replies.load()
            self._is_ready = True
            while True:
                # With two in hand it never waits for us. More could fill both pipes.
                while len(self._owed) < 2 and (batch := _take(batches.pop)):
                    self._owed.append(batch)
                    pickle.dump((root, batch, with_digests), process.stdin)
                    process.stdin.flush()
                if not self._owed:
                    break
                readings.update(replies.load())
                self._owed.popleft()
            process.kill()
            process.wait()
        except (OSError, EOFError, pickle.UnpicklingError):
            return


def _serve() -> None:
    import gc
    import pickle

    from archline.workspace.processes import private_stdio

    gc.disable()
    requests, output = private_stdio()
    replies = pickle.Pickler(output, protocol=3)
    try:
        replies.dump(None)
        while True:
            output.flush()
            replies.dump(_scan_batch(*pickle.load(requests)))
    finally:
        # Whatever went wrong, the parent meets it too when it scans the batch itself.
        os._exit(0)


if __name__ == "__main__":
    _serve()
