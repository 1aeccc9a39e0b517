"""Notices changes that are made outside the editor."""

import logging
import os
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from archline.api.system import ancestors, parent

MOST_WATCHES = 100  # Each costs a thread.
_MANY_FOLDERS = 50
_CLOCK_SLACK = 0.05  # File times come from a coarser clock.
_EVENTS: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent, events.EventsLostEvent),
]

WatchPlan = dict[Path, bool]  # The folders to watch, and whether with all that is below them.


def plan_for(root: Path, folders: Mapping[str, bool]) -> WatchPlan:
    """Few recursive watches that avoid large ignored folders. `folders` tells which ones are entered."""
    large = [folder for folder, is_entered in folders.items() if not is_entered and _is_large(root / folder)]
    split = {above for folder in large for above in ancestors(folder)}
    while True:
        whole = [
            f for f, entered in folders.items() if entered and f and f not in split and parent(f) in split
        ]
        if len(split) + len(whole) <= MOST_WATCHES:
            break
        deepest = max(len(Path(folder).parts) for folder in split)
        split = {folder for folder in split if len(Path(folder).parts) < deepest}
    return (
        {root: True} | {root / folder: True for folder in whole} | {root / folder: False for folder in split}
    )


def _is_large(folder: Path) -> bool:
    # `.git` may be small, but it is busy.
    if folder.name in (".git", "__pycache__"):
        return folder.name == ".git"
    return len(list(islice(os.walk(folder), _MANY_FOLDERS))) == _MANY_FOLDERS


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

    def __init__(self, on_change: Callable[[str], None], on_failure: Callable[[], None]) -> None:
        self._on_change = on_change
        self._watches: dict[tuple[Path, bool, int], ObservedWatch] = {}
        self._observer = Observer()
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
        new = sorted(wanted - self._watches.keys())
        for key in new:
            try:
                self._watches[key] = self._observer.schedule(
                    self, key[0], recursive=key[1], event_filter=_EVENTS
                )
            except (FileNotFoundError, NotADirectoryError, PermissionError):
                continue
            except OSError:
                self._on_failure()
                break
        return bool(new)

    def stop(self) -> None:
        logging.getLogger("watchdog").removeHandler(self._alarm)
        self._observer.stop()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        self._on_change(os.fsdecode(event.src_path))
        if event.dest_path:
            self._on_change(os.fsdecode(event.dest_path))

    def on_events_lost(self, event: events.EventsLostEvent) -> None:
        self._on_change(os.fsdecode(event.src_path))


class _Alarm(logging.Handler):
    """When watchdog meets the system's limit after it has started, a log record is all that it gives."""

    def __init__(self, on_failure: Callable[[], None]) -> None:
        super().__init__(logging.WARNING)
        self._on_failure = on_failure

    def emit(self, record: logging.LogRecord) -> None:
        if "limit reached" in f"{record.getMessage()} {record.exc_info}":
            self._on_failure()
