"""Resolves files while other processes still scan. That suits those which need no other file's facts."""

from collections.abc import Collection

from archline.workspace.parallel_scan import ScanResults
from archline.workspace.query_cache import QueryCache
from archline.workspace.resolver import resolved
from archline.workspace.view import NotScannedYet, WorkspaceView

# A file that needs the facts of others must wait. Once such files lead by this many, trying is a waste.
_MOST_FAILURES_AHEAD = 20


class EarlyResolution:
    """It fills the view's cache, presuming that no file will be skipped.

    The first update would do the same, so this changes no result.
    """

    def __init__(self, view: WorkspaceView, cache: QueryCache, paths: Collection[str]) -> None:
        self._view, self._cache, self._paths = view, cache, paths
        self._failures_ahead = 0
        self.done: set[str] = set()

    def take(self, results: ScanResults) -> None:
        view = self._view
        if not view.is_scanning:
            view.is_scanning = True
            view.fill(dict.fromkeys(self._paths))
        for path, result in results.items():
            if result and result.facts and self._failures_ahead < _MOST_FAILURES_AHEAD:
                view.put(path, result, [])
                try:
                    view.memo(resolved, path)
                    self.done.add(path)
                    self._failures_ahead -= 1
                except NotScannedYet:
                    self._failures_ahead += 1

    def finish(self, results: ScanResults) -> None:
        self._view.is_scanning = False
        if not all(result and not result.skipped for result in results.values()):
            self._cache.forget()
            self.done.clear()
