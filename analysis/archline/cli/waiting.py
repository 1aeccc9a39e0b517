"""Shows on a terminal that a long search is alive. Compiled code cannot report, so a thread does."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from archline.structure.kernels import is_compiling
from archline.workspace.scanners import Progress

_PATIENCE = 1.0  # Seconds. Shorter work shows nothing.
_TICK = 0.25
_COMPILING = "Compiling the search, for this first run only"


@contextmanager
def working(label: str) -> Iterator[Progress]:
    """Gives a function to call with the steps done and the steps in all, if those are known."""
    started, finished, share = time.monotonic(), Event(), ""

    def advance(done: int, total: int) -> None:
        nonlocal share
        share = f"{100 * done // total}%, "

    def draw() -> None:
        width, pause = 0, _PATIENCE
        while not finished.wait(pause):
            line = f"{_COMPILING if is_compiling() else label}: {share}{time.monotonic() - started:.0f} s"
            width, pause = max(width, len(line)), _TICK
            print(f"\r{line:{width}}", end="", file=sys.stderr, flush=True)
        if width:
            print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)

    if not sys.stderr.isatty():
        yield advance
        return
    thread = Thread(target=draw, daemon=True)
    thread.start()
    try:
        yield advance
    finally:
        finished.set()
        thread.join()
