"""Finds the root of the project that a folder is part of, and every settings file that bears on the folder.

A subfolder gets the same answers as it has when the whole repository is checked. So the root is the top of
the repository, and the settings above, in and below the folder all apply, each to its own files.
"""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from archline.api.fixture_detection import is_in_fixture
from archline.graph.paths import is_within, parent
from archline.languages.registry import has_manifest
from archline.settings.loaded import LoadedSettings
from archline.settings.loading import ReadText, load_settings, with_folder, with_places_above
from archline.workspace.discovery import Finder, enclosing_repository
from archline.workspace.parallel_scan import Progress
from archline.workspace.workspace import Workspace


def settings_above(folder: Path, read: ReadText) -> LoadedSettings:
    """The root, and the settings from there down to the folder."""
    loaded = _settings_from_root(folder, read)
    return loaded if enclosing_repository(folder) else with_places_above(loaded)


def _settings_from_root(folder: Path, read: ReadText) -> LoadedSettings:
    loaded = load_settings(folder, read)
    top = repository_top(folder) or _manifest_top(loaded)
    # A folder that is ignored or excluded from above was opened on purpose, and stands alone.
    for root in dict.fromkeys((top, *(loaded.root / each.folder for each in loaded.by_folder))):
        if root == folder:
            break
        loaded_there = loaded if root == loaded.root else load_settings(folder, read, root)
        if Finder(root, loaded_there.reading.exclude).enters(loaded_there.opened):
            return loaded_there
    return loaded if loaded.root == folder else load_settings(folder, read, folder)


def with_settings_below(above: LoadedSettings, files: Iterable[str], read: ReadText) -> LoadedSettings:
    """`files` are those that can hold settings or a baseline, anywhere in the project."""
    loaded = above
    # The settings of a fixture are part of some test's input, and may be broken on purpose.
    inner = (path for path in files if is_within(path, above.opened) and not is_in_fixture(path, above))
    finder = None  # Only needed once an inner folder has excluded more than the walk knew of.
    for folder in sorted(set(map(parent, inner)) - {above.opened}):
        if finder is None or finder.enters(folder):
            before, loaded = loaded, with_folder(loaded, folder, read)
            if loaded is not before and loaded.by_folder and loaded.by_folder[-1].settings.exclude:
                finder = Finder(loaded.root, loaded.reading.exclude)
    return loaded


def open_workspace(
    above: LoadedSettings,
    read: ReadText,
    is_live: bool,
    buffers: Mapping[str, str] | None = None,
    progress: Progress | None = None,
    starts_cache: bool = True,
) -> tuple[LoadedSettings, Workspace]:
    """Only a walk finds the settings below. If they change what is read, which is rare, it is repeated."""
    workspace = Workspace(above.root, above.reading, is_live, buffers, progress, starts_cache)
    files = workspace.settings_files()
    if all(os.path.lexists(f"{above.root}/{path}") for path in files):
        loaded = with_settings_below(above, files, read)
    else:  # A sparse checkout can leave out even the settings above.
        loaded = load_again(above, workspace, read)
    if not reads_same_files(loaded, above):
        workspace = Workspace(loaded.root, loaded.reading, is_live, buffers, progress, starts_cache)
    return loaded, workspace


def load_again(
    before: LoadedSettings, workspace: Workspace, read: ReadText, more_files: Iterable[str] = ()
) -> LoadedSettings:
    """The settings as they are now. `more_files` are settings files that the workspace does not have."""
    read = workspace.with_absent(read)
    above = settings_above(before.root / before.opened, read)
    if above.root != before.root:
        return above
    # Settings can exclude their own file, and then the workspace does not have it.
    return with_settings_below(above, {*workspace.settings_files(), *more_files, *before.paths}, read)


def reads_same_files(one: LoadedSettings, other: LoadedSettings) -> bool:
    """If not, a workspace that was read under the one must be read anew for the other."""
    return (one.root, one.reading) == (other.root, other.reading)


def repository_top(folder: Path) -> Path | None:
    top = enclosing_repository(folder)
    return None if top is None or _is_personal(top) else top


def _manifest_top(loaded: LoadedSettings) -> Path:
    """Outside a repository: the nearest folder that has settings, a baseline or a manifest."""
    folder = loaded.root / loaded.opened
    if loaded.by_folder or loaded.baseline_folders != (loaded.opened,):
        return loaded.root / (loaded.by_folder[0].folder if loaded.by_folder else loaded.baseline_folders[0])
    for above in (folder, *folder.parents):
        if _is_personal(above):
            break
        if has_manifest(above):
            return above
    return folder


def _is_personal(folder: Path) -> bool:
    """The home folder may be a repository of dotfiles, but neither it nor one above it is a project."""
    return Path(os.path.expanduser("~")).is_relative_to(folder)
