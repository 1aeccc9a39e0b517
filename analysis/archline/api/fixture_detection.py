"""Tells which files of an opened folder may be broken on purpose, and so never fail a check."""

from archline.api.scope import Scope
from archline.languages.file_names import is_fixture
from archline.languages.registry import has_manifest
from archline.settings.loaded import LoadedSettings


def is_in_fixture(path: str, loaded: LoadedSettings) -> bool:
    """Only folders below the opened one count, since whoever opens a fixture itself wants it checked."""
    scope = Scope(loaded.opened)
    start, rest = (loaded.opened, scope.inside(path) or "") if scope.holds(path) else ("", path)

    def is_project(folder: str) -> bool:
        here = loaded.root / start / folder
        return here == loaded.root or has_manifest(here)

    return is_fixture(rest, is_project)
