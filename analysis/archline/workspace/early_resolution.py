"""Resolves files while other processes still scan, since resolving cannot itself be shared out."""

from collections.abc import Collection

from archline.workspace.parallel_scan import ScanResults
from archline.workspace.query_cache import QueryCache
from archline.workspace.resolver import resolved
from archline.workspace.view import NotScannedYet, WorkspaceView

# A file that needs the facts of others must wait. Once such files lead by this many, trying is a waste.
_MOST_FAILURES_AHEAD = 20


class EarlyResolution:
    """It only fills the view's cache, presuming that no file will be skipped, and so changes no result."""

    def __init__(self, view: WorkspaceView, cache: QueryCache, paths: Collection[str]) -> None:
        self._view, self._cache, self._paths = view, cache, paths
        self._failures_ahead = 0

    def take(self, results: ScanResults) -> None:
        view = self._view
        if not view.is_scanning:
            view.is_scanning = True
            view.fill(dict.fromkeys(self._paths))
        for path, result in results.items():
            if self._failures_ahead < _MOST_FAILURES_AHEAD and result and result.facts:
                view.put(path, result, [])
                try:
                    view.memo(resolved, path)
                    self._failures_ahead -= 1
                except NotScannedYet:
                    self._failures_ahead += 1

    def finish(self, results: ScanResults) -> None:
        self._view.is_scanning = False
        if not all(result and not result.skipped for result in results.values()):
            self._cache.forget()
