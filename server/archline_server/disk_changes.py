"""Collects the changes on disk that one project must catch up with."""

import os
import threading
import time
from collections.abc import Callable
from pathlib import Path

from archline.api.live_project import LiveProject
from archline.api.system import is_below
from archline_server.file_watcher import Watcher, changed_since
from archline_server.git_index import tracked_digest
from archline_server.watch_plan import EventFilter, filter_for, plan_for

POLL_SECONDS = 2.0
_QUIET_SECONDS = 0.02
_LONGEST_BURST = 1.0
# The entries of a git folder that can move the reference, or change how files are read.
_GIT_STATE = (
    *("HEAD", "config", "packed-refs", "refs", "reftable", "shallow"),
    *("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD", "SQUASH_MSG", "MERGE_MSG"),
    *("rebase-merge", "rebase-apply"),
)

_Stamp = tuple[int, ...] | None


class DiskChanges:
    """Watches the project and git's state, and polls where it cannot.

    The root's own name and the files outside it are always polled. To watch their folders would be to
    hear of everything in the home folder on macOS.
    """

    def __init__(self, wake: Callable[[], None], warn: Callable[[str], None]) -> None:
        self._wake, self._warn = wake, warn
        self._lock = threading.Lock()
        self._paths: set[str] = set()
        self._tracked: dict[Path, int | None] = {}  # For each git folder, a digest of the paths in its index.
        self._polled: dict[Path, _Stamp] = {}
        self._filter = EventFilter()
        self._watcher: Watcher | None = None
        self._has_failed = self._is_root_missing = False
        self._looked = time.time()  # Whatever changed before this has been taken.

    def note(self, path: str) -> None:
        with self._lock:
            self._paths.add(path)
        self._wake()

    def poll(self) -> None:
        """Note the changes that no watch covers. Call it at least every `POLL_SECONDS`."""
        for path, before in self._polled.items():
            self._polled[path] = _stamp(path)
            if self._polled[path] != before:
                self.note(str(path))
        if self._has_failed or self._is_root_missing:
            self._wake()

    def take(self, project: LiveProject) -> tuple[list[Path], bool]:
        """The files and folders that changed, and whether git's state may have."""
        # One checkout or one save is many events, and a state half-way through would only mislead.
        deadline, seen = time.monotonic() + _LONGEST_BURST, 0
        while seen != (seen := len(self._paths)) and time.monotonic() < deadline:
            time.sleep(_QUIET_SECONDS)
        earlier, self._looked = self._looked, time.time()
        with self._lock:
            names, self._paths = self._paths, set()
        if self._watcher:
            names.update(filter(self._filter.passes, self._watcher.changed_subfolders()))
        if self._has_failed or self._is_root_missing:
            names.update(map(str, self._unwatched_changes(project, earlier)))
        if self._is_root_missing and project.root.exists():
            names.add(str(project.root))
        # Not a set: on Windows, that would keep only one name from a rename that changes only the case.
        noted = list(map(Path, names))
        # One git folder can be inside another, as a submodule's or a linked worktree's is.
        in_git = [(path, state) for path in noted for state in self._tracked if is_below(path, state)]
        moves = [self._has_git_moved(path, state) for path, state in in_git]
        if any(path == state / "info/exclude" for path, state in in_git):
            noted.append(project.root)
        gits_own = {path for path, state in in_git if path != state}
        return [path for path in noted if path not in gits_own], any(moves)

    def follow(self, project: LiveProject, since: float, is_reshaped: bool) -> None:
        """Cover the project as it now is, and note what happened after `since` where nothing listened.

        If only sources were rewritten, it is not reshaped, and the watches stay as they are.
        """
        root, folders, files = project.root, project.folders(), project.configuration_files()
        self._is_root_missing = not root.is_dir()
        polled = [root, *(file for file in files if not is_below(file, root))]
        self._polled = {path: self._polled.get(path, _stamp(path)) for path in polled}
        if is_reshaped:
            self._tracked = {
                state: self._tracked.get(state) or tracked_digest(state / "index")
                for state in project.git_folders()
            }
        if self._has_failed:
            return
        before, self._filter = self._filter, filter_for(root, folders, files, self._tracked)
        try:
            self._watcher = self._watcher or Watcher(self._hear, self._wake, self._fail)
        except OSError:
            self._fail()
            return
        if is_reshaped and self._watcher.follow(plan_for(root, folders, files, self._tracked)):
            missed = self._unwatched_changes(project, since)
        else:
            missed = [] if self._filter.is_within(before) else self._unwatched_changes(project, since, before)
        for path in missed:
            self.note(str(path))

    def stop(self) -> None:
        if self._watcher:
            self._watcher.stop()
            self._watcher = None

    def _hear(self, path: str) -> None:
        if self._filter.passes(path):
            self.note(path)

    def _has_git_moved(self, path: Path, state: Path) -> bool:
        if path == state / "index":
            before, self._tracked[state] = self._tracked[state], tracked_digest(path)
            return before != self._tracked[state]
        return path == state or path.parts[len(state.parts)] in _GIT_STATE

    def _unwatched_changes(
        self, project: LiveProject, since: float, heard: EventFilter | None = None
    ) -> list[Path]:
        """Judged by the files' times. What `heard` has passed on all along is left out."""
        root = project.root
        folders = [f"{root}/{path}" for path, is_entered in project.folders().items() if is_entered]
        files = [f"{root}/{path}" for path in project.paths()]
        files += map(str, project.configuration_files())
        files += [f"{folder}/.gitignore" for folder in folders]
        for state in self._tracked:
            if not (heard and heard.enters(str(state))):
                folders += [str(state), *(folder for folder, _, _ in os.walk(state / "refs"))]
        if heard:
            folders = [folder for folder in folders if not heard.enters(os.path.normpath(folder))]
            files = [file for file in files if not heard.passes(os.path.normpath(file))]
        missing = [] if root.is_dir() or not project.paths() else [root]
        return changed_since(since, [*folders, *files]) + missing

    def _fail(self) -> None:
        if not self._has_failed:
            self._has_failed = True
            self._warn(
                f"Archline cannot watch every folder, so it looks for changes every {POLL_SECONDS:.0f} s. "
                "On Linux, raise fs.inotify.max_user_watches and max_user_instances."
            )
            self._wake()


def _stamp(path: Path) -> _Stamp:
    """It changes when a file is rewritten, or when a folder goes or another takes its name."""
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_ino,) if path.is_dir() else (status.st_ino, status.st_size, status.st_mtime_ns)
