"""Resolves files while helpers still scan others, since resolving cannot itself be shared out."""

from collections.abc import Collection

from archline.workspace.parallel_scan import Readings
from archline.workspace.query_cache import QueryCache
from archline.workspace.resolver import resolved
from archline.workspace.view import WorkspaceView

_PATIENCE = 20  # By how many the files that must wait may outnumber the others.


class _TooEarly(Exception):
    """The answer depends on files that are not yet scanned."""


def _refuse(key: str) -> None:
    raise _TooEarly


class EarlyResolution:
    """It only fills the view's memos, presuming that no file will be skipped, and so changes no result."""

    def __init__(self, view: WorkspaceView, cache: QueryCache, paths: Collection[str]) -> None:
        self._view, self._cache, self._paths = view, cache, paths
        self._lookups = {name: getattr(view, name) for name in ("summary", "providers")}
        self._has_begun, self._credit = False, _PATIENCE

    def take(self, readings: Readings) -> None:
        view = self._view
        if not self._has_begun:
            self._has_begun = True
            view.presume(self._paths)
            vars(view).update(dict.fromkeys(self._lookups, _refuse))
        for path, reading in readings.items():
            if self._credit > 0 and reading and reading.facts:
                view.put(path, reading, [])
                try:
                    view.memo(resolved, path)
                    self._credit += 1
                except _TooEarly:
                    self._credit -= 1

    def finish(self, readings: Readings) -> None:
        vars(self._view).update(self._lookups)
        if not all(reading and not reading.skipped for reading in readings.values()):
            self._cache.forget()
