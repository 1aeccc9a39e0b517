"""Notices changes that are made outside the editor."""

import logging
import os
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from queue import Empty

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch

from archline_server.watch_plan import WatchPlan

_CLOCK_SLACK = 0.05  # File times come from a coarser clock.
_WINDOWS_BATCH_SECONDS = 0.1  # There, watchdog holds events back for this long. Its default is a second.
# On Windows, `schedule` returns just before its thread starts to listen, and nothing tells when it has.
_SECONDS_TO_START = 0.1 if sys.platform == "win32" else 0
_EVENTS: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent, events.EventsLostEvent),
    events.FileAttribEvent,  # On Windows, a copy that keeps the original's time of writing shows as this.
]


def changed_since(moment: float, paths: Iterable[str]) -> list[Path]:
    """For the time in which nothing was watching. A file that went shows as a change to its folder."""
    changed = []
    for path in paths:
        with suppress(OSError):
            status = os.stat(path)
            if (
                max(status.st_mtime, status.st_ctime) >= moment - _CLOCK_SLACK
                and status.st_mtime <= time.time()
            ):
                changed.append(Path(path))
    return changed


class Watcher(events.FileSystemEventHandler):
    """Its callbacks run on watchdog's threads, and must only take note."""

    def __init__(
        self, on_change: Callable[[str], None], wake: Callable[[], None], on_failure: Callable[[], None]
    ) -> None:
        """`wake` is called when `changed_subfolders` may have news."""
        self._on_change, self._wake = on_change, wake
        self._subfolders: dict[str, set[str]] = {}  # Of each folder whose watch is not recursive.
        self._modified: set[str] = set()  # Those of them that have changed since they were listed.
        self._watches: dict[tuple[Path, bool, int], ObservedWatch] = {}
        self._observer = _observer()
        self._observer.start()
        self._on_failure = on_failure
        self._alarm = _Alarm(on_failure)
        logging.getLogger("watchdog").addHandler(self._alarm)

    def follow(self, plan: WatchPlan) -> bool:
        """Returns whether any watch is new. A folder that was made again counts as another."""
        wanted = set()
        for folder, is_recursive in plan.items():
            with suppress(OSError):
                wanted.add((folder, is_recursive, folder.stat().st_ino))
        alive = {emitter.watch for emitter in self._observer.emitters if emitter.is_alive()}
        for key in [key for key, watch in self._watches.items() if key not in wanted or watch not in alive]:
            with suppress(KeyError, OSError):
                self._observer.unschedule(self._watches.pop(key))
        shallow = (str(folder) for folder, is_recursive, _ in wanted if not is_recursive)
        known = self._subfolders
        self._subfolders = {each: known[each] if each in known else _subfolders(each) for each in shallow}
        new = sorted(wanted - self._watches.keys())
        for key in new:
            folder, is_recursive, _ = key
            kinds = _EVENTS if is_recursive else [*_EVENTS, events.DirModifiedEvent]
            try:
                self._watches[key] = self._observer.schedule(
                    self, folder, recursive=is_recursive, event_filter=kinds
                )
            except (FileNotFoundError, NotADirectoryError, PermissionError):
                continue
            except (OSError, Empty):  # The latter is how a watch fails to start on Windows.
                self._on_failure()
                break
        if new:
            time.sleep(_SECONDS_TO_START)
        return bool(new)

    def changed_subfolders(self) -> set[str]:
        """Those that came or went under the watches that are not recursive.

        Not every observer reports them there, but each says that the watched folder itself was modified.
        """
        changed: set[str] = set()
        while self._modified:
            if (folder := self._modified.pop()) in self._subfolders:
                before, self._subfolders[folder] = self._subfolders[folder], _subfolders(folder)
                changed |= before ^ self._subfolders[folder]
        return changed

    def stop(self) -> None:
        logging.getLogger("watchdog").removeHandler(self._alarm)
        self._observer.stop()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        path = os.fsdecode(event.src_path)
        if not isinstance(event, events.DirModifiedEvent):
            self._on_change(path)
        elif path in self._subfolders:
            self._modified.add(path)
            self._wake()
        if event.dest_path:
            self._on_change(os.fsdecode(event.dest_path))

    def on_events_lost(self, event: events.EventsLostEvent) -> None:
        self._on_change(os.fsdecode(event.src_path))


def _observer() -> BaseObserver:
    if sys.platform == "win32":
        from watchdog.observers import winapi
        from watchdog.observers.read_directory_changes import WindowsApiObserver

        # By default our own reading of a file would count as a change to it.
        changes = winapi.WATCHDOG_FILE_NOTIFY_FLAGS & ~winapi.FILE_NOTIFY_CHANGE_LAST_ACCESS
        return WindowsApiObserver(timeout=_WINDOWS_BATCH_SECONDS, notify_filter=changes)
    return Observer()


def _subfolders(folder: str) -> set[str]:
    try:
        with os.scandir(folder) as entries:
            return {entry.path for entry in entries if entry.is_dir(follow_symlinks=False)}
    except OSError:
        return set()


class _Alarm(logging.Handler):
    """When watchdog meets the system's limit after it has started, a log record is all that it gives."""

    def __init__(self, on_failure: Callable[[], None]) -> None:
        super().__init__(logging.WARNING)
        self._on_failure = on_failure

    def emit(self, record: logging.LogRecord) -> None:
        if "limit reached" in f"{record.getMessage()} {record.exc_info}":
            self._on_failure()
