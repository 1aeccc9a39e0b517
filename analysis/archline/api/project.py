"""Opens a folder of sources, and gives snapshots of it: as it is, as it was, and as it might be."""

import os
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from archline.api.imagining import Present
from archline.api.root_and_settings import load_again, open_workspace, reads_same_files, settings_above
from archline.api.snapshot import GraphSnapshot, PathLike, Snapshot
from archline.api.state import GraphFileState, ProjectState
from archline.errors import ArchlineError
from archline.graph.paths import is_below
from archline.languages.file_names import outside_packages
from archline.languages.registry import LANGUAGES, language_of
from archline.settings.loading import load_settings, read_settings_file
from archline.workspace.discovery import enclosing_repository
from archline.workspace.parallel_scan import Progress as Progress
from archline.workspace.workspace import LinksChanged, Workspace

if TYPE_CHECKING:
    from archline.api.queries.fix import Plan
    from archline.api.refactorings import Refactoring
    from archline.workspace.base_state import BaseRevision


def open_project(
    folder: PathLike = ".", since: str | None = None, progress: Progress | None = None
) -> "Project":
    """Read a folder of sources. With `since`, its reference is the merge base of that revision and HEAD."""
    return Project(folder, since, progress)


def read_snapshot(
    folder: PathLike = ".",
    since: str | None = None,
    progress: Progress | None = None,
    *,
    keep_texts: bool = True,
    starts_cache: bool = True,
) -> Snapshot:
    """`open_project(...).snapshot()`, but quicker, as it does not prepare for changes.

    Without `keep_texts` it is quicker still, but must be checked before the files change.
    Without `starts_cache`, it uses the project's cache only if there is one already.
    """
    if since is not None:
        return Project(folder, since, progress).snapshot()
    above = settings_above(_existing_folder(Path(folder)), read_settings_file)
    loaded, workspace = open_workspace(
        above, read_settings_file, is_live=False, progress=progress, starts_cache=starts_cache
    )
    frozen = workspace.freeze()
    if keep_texts:
        frozen.sources.keep_texts()
    return Snapshot(_with_sources(ProjectState(loaded, frozen), Path(folder)))


def read_graph(
    path: PathLike = ".",
    progress: Progress | None = None,
    *,
    keep_texts: bool = True,
    starts_cache: bool = True,
) -> GraphSnapshot:
    """Read a graph file, an archive of compiled code, or a folder of sources."""
    path = Path(path)
    if not path.exists():
        raise ArchlineError(f"no such file or folder: {path}")
    if path.is_dir():
        return read_snapshot(path, None, progress, keep_texts=keep_texts, starts_cache=starts_cache)
    if language_of(path.name):
        raise ArchlineError(f"{path} is a source file: give its folder, or try `archline explain {path}`")
    from archline.api.graph_files import read_graph_file

    graph = read_graph_file(path)
    return GraphSnapshot(path.resolve(), GraphFileState(load_settings(path.resolve().parent), graph))


def project_around(name: str) -> Path:
    """The folder to open for a question about this file or module: the repository, if there is one."""
    here, file = Path.cwd(), Path(name).resolve()
    if not file.exists() or file.is_relative_to(here):
        return settings_above(here, read_settings_file).root
    return enclosing_repository(file) or outside_packages(file if file.is_dir() else file.parent)


class Project:
    """A folder of sources. It changes only in `refresh`, and may be shared between threads."""

    def __init__(self, folder: PathLike, since: str | None = None, progress: Progress | None = None) -> None:
        self.folder = _existing_folder(Path(folder))
        self._since = since
        self._lock = threading.Lock()
        above = settings_above(self.folder, read_settings_file)
        self._loaded, self._workspace = open_workspace(above, read_settings_file, True, progress=progress)
        self._take_snapshot(Path(folder), None)

    def __repr__(self) -> str:
        return f"<Project in {self.folder}>"

    def snapshot(self) -> Snapshot:
        """The project as it was on disk when it was opened, or last refreshed."""
        return self._snapshot

    def refresh(self) -> Snapshot:
        """Catch up with the disk and with git. Only the files that changed are scanned again."""
        with self._lock:
            self._is_half_refreshed = True
            is_current = self._has_refreshed_workspace()
            loaded = load_again(self._loaded, self._workspace, read_settings_file)
            if not (is_current and reads_same_files(loaded, self._loaded)):
                above = settings_above(self.folder, read_settings_file)
                loaded, self._workspace = open_workspace(above, read_settings_file, is_live=True)
            self._loaded = loaded
            self._take_snapshot(self.folder, self._snapshot)
            return self._snapshot

    def with_overlay(self, files: Mapping[str, str | None] | Mapping[Path, str | None]) -> Snapshot:
        """The project as it would be if these files held these texts. None deletes a file.

        Nothing is written. Paths start at the folder, and may name manifests, settings and the baseline too.
        """
        for path, text in files.items():
            if not isinstance(text, str | None):
                raise ArchlineError(
                    f"the overlay of {path} must be a text or None, not {type(text).__name__}"
                )
        texts = {self._path(path): text for path, text in files.items()}
        with self._present() as present:
            state = present.imagined(texts)
            state.workspace.sources.fallback = self._snapshot.state.workspace.sources
            return Snapshot(state, is_imagined=True)

    def move(
        self,
        source: PathLike,
        destination: PathLike,
        *,
        keep_importable: bool = False,
        working_folder: Path | None = None,
    ) -> "Refactoring":
        """Work out the move of a file, a folder or `FILE:NAME,NAME`. Only the result's `apply` writes.

        Paths start at the folder, or at `working_folder`.
        """
        from archline.api.queries.move import planned_move

        with self._present() as present:
            start = working_folder or self.folder
            return planned_move(present, start, os.fspath(source), os.fspath(destination), keep_importable)

    def fix(self, steps: int = 10, *, only: Collection[int] | None = None) -> "Plan":
        """Work out at most so many steps that end findings and cycles. Only the result's `apply` writes.

        With `only`, the plan holds just the steps that have these numbers, made as if there were no others.
        """
        from archline.api.queries.fix import Planning

        with self._present() as present:
            return Planning(present, self._snapshot.state, steps).plan(only)

    @contextmanager
    def _present(self) -> Iterator[Present]:
        with self._lock:
            if self._is_half_refreshed:
                raise ArchlineError("the last refresh failed: mend its cause, and refresh again")
            yield Present(self._loaded, self._workspace, self._base, self._base_of, read_settings_file)

    def _take_snapshot(self, as_given: Path, previous: Snapshot | None) -> None:
        base = self._base = self._base_of(self._workspace)
        earlier = ProjectState(self._loaded, base.workspace) if base else None
        reference = base.reference if base else None
        state = ProjectState(self._loaded, self._workspace.freeze(), reference, earlier)
        state.workspace.sources.fallback = base.workspace.sources if base else None
        state.workspace.sources.keep_texts(previous.state.workspace.sources if previous else None)
        self._snapshot = Snapshot(_with_sources(state, as_given))
        self._is_half_refreshed = False  # While it is, the workspace has moved on from the snapshot.

    def _base_of(self, workspace: Workspace) -> "BaseRevision | None":
        if self._since is None:
            return None
        from archline.workspace.base_state import BaseRevision, commits_since

        return BaseRevision(workspace, commits_since(workspace, self._since))

    def _has_refreshed_workspace(self) -> bool:
        try:
            self._workspace.refresh([""])
        except LinksChanged:
            return False
        return True

    def _path(self, path: str | Path) -> str:
        file = Path(os.path.realpath(self.folder / path))
        if not is_below(file, self._loaded.root):
            raise ArchlineError(f"{path} is outside the project in {self._loaded.root}")
        if file.is_dir():
            raise ArchlineError(f"{path} is a folder; an overlay names each of its files")
        return file.relative_to(self._loaded.root).as_posix()


def _existing_folder(folder: Path) -> Path:
    if not folder.is_dir():
        raise ArchlineError(f"{folder} is not a folder" if folder.exists() else f"no such folder: {folder}")
    return folder.resolve()


def _with_sources(state: ProjectState, as_given: Path) -> ProjectState:
    """The state, if it has a source file. An empty result would pass for a clean one."""
    if any(map(state.scope.holds, state.codebase.edges)):
        return state
    for path, reason in sorted(
        each for each in state.workspace.skipped.items() if state.scope.holds(each[0])
    ):
        raise ArchlineError(f"no source file in {as_given} can be analysed: {path or as_given} {reason}")
    names = ", ".join(language.name for language in LANGUAGES)
    raise ArchlineError(
        f"no source files in {as_given} (looked for {names}; ignored and hidden folders are left out)"
    )
