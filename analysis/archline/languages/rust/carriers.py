"""Finds the import through which a file has a name."""

from msgspec import Struct

from archline.languages.protocol import View
from archline.languages.rust import names, summary
from archline.languages.rust.meanings import MODULE
from archline.languages.rust.module_tree import Scope, lineage
from archline.languages.rust.scopes import binding_of
from archline.languages.rust.summary import GLOB, Path


class Carrier(Struct, frozen=True, gc=False):
    """One leaf of a `use`."""

    scope: str
    name: str  # Or GLOB.
    path: Path

    def path_to(self, name: str) -> Path:
        """The whole path of a name that it brings."""
        return (*self.path, name) if self.name == GLOB else self.path


def carriers_of(view: View, scope: Scope, name: str, seen: tuple[Scope, ...] = ()) -> list[Carrier]:
    """There is one for each platform, and none for a name that the file declares."""
    binding = view.memo(binding_of, scope, name)
    if binding.modules or binding.bits & (summary.TYPE | summary.MODULE) or scope in seen:
        return []
    if binding.uses or binding.bits:
        return [Carrier(scope.name, name, path) for _, path, _ in binding.uses]
    found = []
    globbed = view.memo(_globbed_modules, scope)
    binders = view.memo(names.binders_of, name) if globbed else frozenset()
    for path, source, sees_private in globbed:
        if source.file == scope.file:
            found += carriers_of(view, source, name, (*seen, scope))
        elif names.may_have(view, source, binders):
            query = names.member if sees_private else names.public_member
            found += [Carrier(scope.name, GLOB, path)] if view.memo(query, source, name) else []
    if not found and summary.is_block(scope.name):
        return carriers_of(view, Scope(scope.file, summary.outer_scope(scope.name)), name, seen)
    return list(dict.fromkeys(found))


def _globbed_modules(view: View, scope: Scope) -> list[tuple[Path, Scope, bool]]:
    """Each with the path of its glob, and whether the scope may see its private names."""
    return [
        (path, source.scope, source.scope in view.memo(lineage, scope))
        for (_, path, _), sources in view.memo(names.glob_sources, scope)
        for source in sources
        if source.sort is MODULE
    ]
