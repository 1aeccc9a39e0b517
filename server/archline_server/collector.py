"""Keeps Python's garbage collector away from what lasts, as a full collection would stall a keystroke."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_MOST_BLOCKS_LEFT = 500_000  # Of Python's allocator. They come to about 50 MB.


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that keeps nearly all that it makes. That is then frozen, and later collections pass it by."""
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        gc.enable()


class Leftovers:
    """What imagined states leave behind. It forms cycles, so only a full collection frees it."""

    def __init__(self) -> None:
        self._blocks_before: int | None = None  # The blocks in use before the first that is not freed.

    def make_room(self) -> None:
        """Call it before each. If they come with no pause between, they must not pile up."""
        before = self._blocks_before
        if before is not None and sys.getallocatedblocks() - before > _MOST_BLOCKS_LEFT:
            self.free()
        self._blocks_before = self._blocks_before or sys.getallocatedblocks()

    def free(self) -> None:
        gc.collect()
        self._blocks_before = None


def collect_everything() -> None:
    """What is frozen too. This frees the workspaces that were closed or replaced."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
