"""Keeps Python's garbage collector away from what lasts, as a full collection would stall a keystroke."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that keeps nearly all that it makes. That is then frozen, and later collections pass it by."""
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        gc.enable()


def collect_everything() -> None:
    """What is frozen too. This frees the workspaces that were closed or replaced."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
