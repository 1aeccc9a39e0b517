"""Keeps one project's history current, without ever making the rest of the server wait."""

import logging
import pickle
import threading
from collections.abc import Callable
from pathlib import Path

from archline.api.live_history import History
from archline.api.system import start_module

_LONGEST_WAIT = 120  # Seconds.
_log = logging.getLogger(__name__)


class HistoryFollower:
    """`latest` is None until the first reading ends. During a later one, it is the one before."""

    def __init__(self, announce: Callable[[], None]) -> None:
        self.latest: History | None = None
        self._announce = announce
        self._changed = threading.Condition()
        self._wanted: Path | None = None
        self._is_reading = False

    def read(self, root: Path) -> None:
        """Calls that come during a reading merge into one more."""
        with self._changed:
            self._wanted = root
            if not self._is_reading:
                self._is_reading = True
                threading.Thread(target=self._work, daemon=True).start()

    def current(self) -> History | None:
        """Waits for any reading, so it is only for a request that has a thread of its own."""
        with self._changed:
            self._changed.wait_for(lambda: self.latest and not self._is_reading, _LONGEST_WAIT)
        return self.latest

    def _work(self) -> None:
        while root := self._next():
            history = _read_elsewhere(root)
            if history != self.latest:
                history.ages  # noqa: B018 (built here, so that no request has to)
                self.latest = history
                self._announce()

    def _next(self) -> Path | None:
        with self._changed:
            root, self._wanted = self._wanted, None
            self._is_reading = root is not None
            self._changed.notify_all()
        return root


def _read_elsewhere(root: Path) -> History:
    try:
        with start_module("archline_server.history_process") as process:
            assert process.stdin and process.stdout
            pickle.dump(root, process.stdin)
            process.stdin.flush()
            history: History = pickle.load(process.stdout)
            return history
    except Exception:  # Bytes that are cut short can make pickle raise anything.
        _log.exception("Could not read the history of %s", root)
        return History(notice="The history could not be read; see the log.")
