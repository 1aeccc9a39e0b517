"""Work that waits for a pause in the typing."""

import threading
import time
from collections.abc import Callable
from math import inf


class InPause:
    """Runs a task on a thread of its own, once it is wanted and nothing has changed for so many seconds."""

    def __init__(self, seconds: float, task: Callable[[], object]) -> None:
        self._seconds, self._task = seconds, task
        self._wanted = threading.Event()
        self._changed_at = -inf
        self._is_stopped = False

    def start(self) -> None:
        threading.Thread(target=self._work, daemon=True).start()

    def stop(self) -> None:
        self._is_stopped = True
        self._wanted.set()

    def note_change(self, is_wanted: bool) -> None:
        """The pause begins anew. A task that was wanted before still is."""
        self._changed_at = time.monotonic()
        if is_wanted and not self._wanted.is_set():
            self._wanted.set()

    def _work(self) -> None:
        while not self._is_stopped and self._wanted.wait():
            while (left := self._changed_at + self._seconds - time.monotonic()) > 0:
                time.sleep(left)
            self._wanted.clear()
            if not self._is_stopped:
                self._task()
