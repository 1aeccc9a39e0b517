"""Finds `macro_rules!` macros, which are in scope by their place in the text and need no import."""

from archline.languages.protocol import View
from archline.languages.rust import summary
from archline.languages.rust.module_tree import Scope, lineage, parents_of, place_of
from archline.languages.rust.scopes import binding_of


def _definitions(view: View, name: str) -> tuple[tuple[Scope, int], ...]:
    """Every macro of this name, each with its bits."""
    return tuple(
        (Scope(file, scope), bits)
        for file in view.providers(summary.macro_key(name))
        for scope, own_name, bits in summary.summary_of(view, file)[2]
        if own_name == name
    )


def exported(view: View, root: str, name: str) -> list[Scope]:
    """Where a crate defines the macro that its root gives under this name."""
    return [
        scope
        for scope, bits in view.memo(_definitions, name)
        if bits & summary.EXPORTED and root in view.memo(place_of, scope.file).roots
    ]


def exporting_roots(view: View, name: str) -> list[str]:
    homes = (scope for scope, bits in view.memo(_definitions, name) if bits & summary.EXPORTED)
    return [root for home in homes for root in view.memo(place_of, home.file).roots]


def _reach(view: View, scope: Scope, bits: int) -> frozenset[Scope]:
    """The scopes below which the macros of this one can be called. `#[macro_use]` lifts them a level."""
    reached = [scope, *(parents_of(view, scope) if bits & summary.MACRO_USE else ())]
    for each in reached:
        above = parents_of(view, each)
        if each.name:
            module = view.memo(binding_of, above[0], each.name.rpartition("::")[2])
            is_lifted = bool(module.bits & summary.MACRO_USE)
        else:
            is_lifted = view.memo(place_of, each.file).keeps_macros
        reached += [outer for outer in above if is_lifted and outer not in reached]
    return frozenset(reached)


def in_textual_scope(view: View, scope: Scope, name: str) -> list[Scope]:
    """Where the nearest macro of this name is defined. Several are as near if each platform has its own."""
    candidates = view.memo(_definitions, name)
    for around in view.memo(lineage, scope) if candidates else ():
        if found := [home for home, bits in candidates if around in view.memo(_reach, home, bits)]:
            return [home for home in found if home.file == scope.file] or found
    return []
