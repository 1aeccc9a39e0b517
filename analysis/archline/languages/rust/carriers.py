"""Finds the import through which a file has a name."""

from typing import NamedTuple

from archline.languages.protocol import View
from archline.languages.rust import names, summary
from archline.languages.rust.module_tree import Scope
from archline.languages.rust.scopes import contents_of
from archline.languages.rust.summary import GLOB, Path


class Carrier(NamedTuple):
    """One leaf of a `use`."""

    scope: str
    name: str  # Or GLOB.
    path: Path

    def path_to(self, name: str) -> Path:
        """The whole path of a name that it brings."""
        return (*self.path, name) if self.name == GLOB else self.path


def carriers_of(view: View, scope: Scope, name: str, seen: tuple[Scope, ...] = ()) -> list[Carrier]:
    """There is one for each platform, and none for a name that the file declares."""
    contents = contents_of(view, scope)
    is_own = name in contents.modules or contents.items.get(name, 0) & (summary.TYPE | summary.MODULE)
    if is_own or scope in seen:
        return []
    if name in contents.uses or name in contents.items:
        return [Carrier(scope.name, name, path) for _, path, _ in contents.uses.get(name, ())]
    found = []
    for path, source in view.memo(_globbed_modules, scope) if GLOB in contents.uses else ():
        if source.file == scope.file:
            found += carriers_of(view, source, name, (*seen, scope))
        elif names.member_for(view, scope, source, name):
            found.append(Carrier(scope.name, GLOB, path))
    if not found and summary.is_block(scope.name):
        return carriers_of(view, Scope(scope.file, summary.outer_scope(scope.name)), name, seen)
    return list(dict.fromkeys(found))


def _globbed_modules(view: View, scope: Scope) -> list[tuple[Path, Scope]]:
    return [
        (path, source.scope)
        for (_, path, _), sources in view.memo(names.glob_sources, scope)
        for source in sources
        if source.sort is names.MODULE
    ]
