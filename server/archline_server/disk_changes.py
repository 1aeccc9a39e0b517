"""Collects the changes on disk that one project must catch up with."""

import os
import threading
import time
from collections.abc import Callable
from pathlib import Path

from archline.api.live import LiveProject
from archline.api.system import is_below
from archline_server.file_watcher import Watcher, WatchPlan, changed_since, plan_for

POLL_SECONDS = 2.0
_QUIET_SECONDS = 0.02
_LONGEST_BURST = 1.0
_GIT_STATE = ("HEAD", "packed-refs", "refs", "reftable")


class DiskChanges:
    """Watches where it can, and polls where it cannot."""

    def __init__(self, wake: Callable[[], None], warn: Callable[[str], None]) -> None:
        self._wake, self._warn = wake, warn
        self._lock = threading.Lock()
        self._paths: set[str] = set()
        self._git_folders: set[Path] = set()
        self._watcher: Watcher | None = None
        self._has_failed = self._is_root_missing = False
        self._looked = time.time()  # Whatever changed before this has been taken.

    @property
    def is_polling(self) -> bool:
        return self._has_failed or self._is_root_missing

    def note(self, path: str) -> None:
        with self._lock:
            self._paths.add(path)
        self._wake()

    def take(self, project: LiveProject) -> tuple[set[Path], bool]:
        """The files and folders that changed, and whether git's state may have."""
        # One checkout or one save is many events, and a state half-way through would only mislead.
        deadline, seen = time.monotonic() + _LONGEST_BURST, 0
        while seen != (seen := len(self._paths)) and time.monotonic() < deadline:
            time.sleep(_QUIET_SECONDS)
        earlier, self._looked = self._looked, time.time()
        with self._lock:
            noted, self._paths = set(map(Path, self._paths)), set()
        if self.is_polling:
            noted.update(self._unwatched_changes(project, earlier))
        if self._is_root_missing and project.root.exists():
            noted.add(project.root)
        states = self._git_folders
        in_git = {path: state for path in noted for state in states if is_below(path, state)}
        has_git_moved = any(
            path == state or path.parts[len(state.parts)] in _GIT_STATE for path, state in in_git.items()
        )
        if any(path == state / "info/exclude" for path, state in in_git.items()):
            noted.add(project.root)
        configuration = project.configuration_files() if noted else set()
        relevant = {
            path
            for path in noted
            if is_below(path, project.root) or path in configuration or path in project.root.parents
        }
        return relevant - (in_git.keys() - states), has_git_moved

    def follow(self, project: LiveProject, since: float) -> None:
        """Watch the project as it now is, and note what happened after `since` where nothing watched."""
        self._is_root_missing = not project.root.is_dir()
        self._git_folders = project.git_folders()
        if self._has_failed:
            return
        try:
            self._watcher = self._watcher or Watcher(self.note, self._fail)
        except OSError:
            self._fail()
            return
        if self._watcher.follow(self._plan(project)):
            for path in self._unwatched_changes(project, since):
                self.note(str(path))

    def stop(self) -> None:
        if self._watcher:
            self._watcher.stop()
            self._watcher = None

    def _plan(self, project: LiveProject) -> WatchPlan:
        plan = plan_for(project.root, project.folders())
        # The root's own parent is what tells of the root being moved or deleted.
        others = {project.root.parent, *(file.parent for file in project.configuration_files())}
        for folder in others:
            while not folder.is_dir() and folder != folder.parent:
                folder = folder.parent
            if not any(plan.get(above) for above in (folder, *folder.parents)):
                plan[folder] = False
        for state in self._git_folders:
            plan |= {state: False, state / "refs": True, state / "reftable": False, state / "info": False}
        return plan

    def _unwatched_changes(self, project: LiveProject, since: float) -> list[Path]:
        folders = [folder for folder, is_entered in project.folders().items() if is_entered]
        paths = [f"{project.root}/{path}" for path in (*folders, *project.paths())]
        paths += map(str, project.configuration_files())
        paths += [f"{folder}/.gitignore" for folder in paths[: len(folders)]]
        for state in self._git_folders:
            paths += [str(state), *(folder for folder, _, _ in os.walk(state / "refs"))]
        missing = [] if project.root.is_dir() or not project.paths() else [project.root]
        return changed_since(since, paths) + missing

    def _fail(self) -> None:
        if not self._has_failed:
            self._has_failed = True
            self._warn(
                f"Archline cannot watch every folder, so it looks for changes every {POLL_SECONDS:.0f} s. "
                "On Linux, raise fs.inotify.max_user_watches and max_user_instances."
            )
            self._wake()
