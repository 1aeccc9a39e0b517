"""Finds what a name means in a scope, through imports, re-exports and globs."""

from archline.graph.paths import join, parent
from archline.languages.protocol import View
from archline.languages.rust import crates, macros, summary
from archline.languages.rust.meanings import (
    EXPORTED_MACRO,
    EXTERNAL,
    LOST,
    MODULE,
    OUTSIDE,
    TYPE,
    UNSEEN,
    VALUE,
    Meaning,
    Meanings,
    as_modules,
    can_go_on,
    followed,
)
from archline.languages.rust.module_tree import Scope, lineage, parents_of, place_of
from archline.languages.rust.scopes import Binding, binding_of, extern_crates, outline_of
from archline.languages.rust.summary import PUBLIC, Path

GlobSources = tuple[tuple[summary.Use, Meanings], ...]


def member(view: View, scope: Scope, name: str) -> Meanings:
    """What `name` means after the path of a module."""
    return Search(view).member(scope, name)


def public_member(view: View, scope: Scope, name: str) -> Meanings:
    return Search(view).member(scope, name, sees_private=False)


def glob_sources(view: View, scope: Scope) -> GlobSources:
    """Each glob in the scope, with what its path means."""
    return Search(view, is_for_globs=True).glob_sources(scope)


def _merged_scopes(view: View, scope: Scope) -> list[Scope]:
    """The scope, and all whose names can come into it without being listed."""
    reached, seen = [scope], {scope}
    for each in reached:
        if new := [other for other in view.memo(_directly_merged, each) if other not in seen]:
            reached += new
            seen.update(new)
    return reached


def _directly_merged(view: View, scope: Scope) -> tuple[Scope, ...]:
    sources = (
        each.scope for _, found in view.memo(glob_sources, scope) for each in found if each.sort is MODULE
    )
    included = (Scope(each.file) for each in view.memo(outline_of, scope).included if each.file)
    return tuple(dict.fromkeys((*sources, *included)))


def _merged_files(view: View, scope: Scope) -> frozenset[str]:
    return frozenset(each.file for each in _merged_scopes(view, scope))


def binders_of(view: View, name: str) -> frozenset[str]:
    """The files that declare or import something of this name, and the roots that export such a macro."""
    return frozenset((*view.providers(summary.name_key(name)), *macros.exporting_roots(view, name)))


def may_have(view: View, scope: Scope, binders: frozenset[str]) -> bool:
    """Given the `binders_of` a name, a quick test that spares a search through every module of a prelude."""
    return bool(binders) and not binders.isdisjoint(view.memo(_merged_files, scope))


def is_open(view: View, scope: Scope) -> bool:
    """May the scope have names that cannot be seen, from a macro or from a glob of another project?"""
    for each in _merged_scopes(view, scope):
        outline = view.memo(outline_of, each)
        sorts = {meaning.sort for _, found in view.memo(glob_sources, each) for meaning in found or OUTSIDE}
        if (
            outline.has_unseen_names
            or sorts - {MODULE, TYPE}
            or not all(part.file for part in outline.included)
        ):
            return True
    return False


class Search:
    """Imports can go round in circles, which queries must not. So a search records what it has asked."""

    def __init__(self, view: View, is_for_globs: bool = False, within: str = "") -> None:
        """A search that no other starts may stay `within` a file, and ask the queries for the rest."""
        self._view, self._is_for_globs, self._within = view, is_for_globs, within
        self._members: dict[tuple[Scope, str, bool], Meanings] = {}
        self._globs: dict[Scope, GlobSources] = {}

    def member(self, scope: Scope, name: str, sees_private: bool = True) -> Meanings:
        if name == "super":
            return as_modules(map(self._module_of, parents_of(self._view, scope)))
        if self._within and scope.file != self._within:
            return self._view.memo(member if sees_private else public_member, scope, name)
        key = scope, name, sees_private
        if key not in self._members:
            binding = self._view.memo(binding_of, scope, name)
            # An import can lead through a module of the name that it binds, as `use self::parse::parse` does.
            own = self._members[key] = _declared_in(scope, name, binding, sees_private)
            for _, path, bits in binding.uses:
                if sees_private or bits & PUBLIC:
                    own += followed(*self.start(scope, path, is_use=True, binds=name), self.member)
            found = own + self._unlisted(scope, name, sees_private, own)
            self._members[key] = tuple(dict.fromkeys(found)) if len(found) > 1 else found
        return self._members[key]

    def _unlisted(self, scope: Scope, name: str, sees_private: bool, own: Meanings) -> Meanings:
        """The meanings that come from elsewhere than the scope's own items and named imports."""
        view, outline = self._view, self._view.memo(outline_of, scope)
        found: Meanings = ()
        for included in outline.included:
            found += self.member(Scope(included.file), name, sees_private) if included.file else ()
        if outline.is_root:
            found += tuple(
                [Meaning(EXPORTED_MACRO, home, name) for home in macros.exported(view, scope.file, name)]
            )
        if outline.globs and not (can_go_on(own) or (own and name[0].isupper())):
            # A function hides no module that a glob brings.
            found += tuple(
                [
                    each
                    for each in self._from_globs(scope, name, sees_private)
                    if not own or each.sort is MODULE
                ]
            )
        if outline.has_unseen_names and not (own or found) and name.islower():
            return _undeclared_module(view, scope, name)
        return found

    def _from_globs(self, scope: Scope, name: str, sees_private: bool) -> list[Meaning]:
        view = self._view
        binders = view.memo(binders_of, name)
        if not (binders if self._is_for_globs else may_have(view, scope, binders)):
            return []
        around = view.memo(lineage, scope)
        return [
            meaning
            for (_, _, bits), sources in self.glob_sources(scope)
            if sees_private or bits & PUBLIC
            for source in sources
            if source.sort is MODULE and (self._is_for_globs or may_have(view, source.scope, binders))
            for meaning in self.member(source.scope, name, sees_private and source.scope in around)
        ]

    def glob_sources(self, scope: Scope) -> GlobSources:
        if not self._is_for_globs:
            return self._view.memo(glob_sources, scope)
        if scope not in self._globs:
            self._globs[scope] = ()
            for use in self._view.memo(outline_of, scope).globs:
                sources = can_go_on(
                    followed(*self.start(scope, use[1], is_use=True, goes_on=True), self.member)
                )
                self._globs[scope] += ((use, sources),)
        return self._globs[scope]

    def start(
        self, scope: Scope, path: Path, is_use: bool, binds: str = "", goes_on: bool = False
    ) -> tuple[Meanings, Path]:
        """What a path's first name means, and the rest of it.

        `binds` is the name that a `use` gives. With `goes_on`, the path is only the start of a longer one.
        """
        view, head, rest = self._view, path[0], path[1:]
        place = view.memo(place_of, scope.file)
        if head == "crate" or path == (summary.EXTERN, "self"):
            return as_modules(map(Scope, place.roots)), rest if head == "crate" else ()
        if head in ("self", "super"):
            return as_modules([self._module_of(scope)]), rest if head == "self" else path
        if head == summary.EXTERN and rest:
            return crates.declared(view, place.package, rest[0]) or crates.undeclared(
                view, place.package, rest[0]
            ), ()
        if is_global := not head and bool(rest):
            head, rest = rest[0], rest[1:]
        goes_on = goes_on or bool(rest)
        crate = view.memo(crates.declared, place.package, head)
        found: Meanings = ()
        if (is_use or is_global) and view.memo(crates.is_2015, place.package):
            found = tuple(each for root in place.roots for each in self.member(Scope(root), head))
            found = can_go_on(found) if goes_on else found
            if any(each.sort in (TYPE, VALUE, EXPORTED_MACRO) for each in found):  # The root itself gives it.
                return as_modules(map(Scope, place.roots)), (head, *rest)
        if not (found or is_global or (crate and goes_on and binds == head)):
            found = self._in_scope(scope, head, goes_on, globs_count=not (is_use and crate))
        if crate and goes_on and found and found[0].sort in (EXTERNAL, UNSEEN):
            found = crate  # As after `use log::log;`.
        if not found and (statement := view.memo(extern_crates, place.roots[0]).get(head)):
            found = self.start(Scope(place.roots[0]), statement[1], is_use=True)[0]
        if not (found or crate) and head[:1].islower() and (is_use or goes_on):
            found = self._unknown_crate(scope, head, is_use)
        return found or crate, rest

    def _in_scope(self, scope: Scope, name: str, goes_on: bool, globs_count: bool) -> Meanings:
        """An import that could mean either a crate or what a glob brings does not compile."""
        view = self._view
        found = (
            self.member(scope, name) if globs_count or view.memo(binding_of, scope, name) != Binding() else ()
        )
        if goes_on:
            found = can_go_on(found)
        elif not found:
            found = tuple([Meaning(VALUE, home, name) for home in macros.in_textual_scope(view, scope, name)])
        if not found and (outer := self._enclosing(scope)):
            return self._in_scope(outer, name, goes_on, globs_count)
        return found

    def _enclosing(self, scope: Scope) -> Scope | None:
        """The scope whose names a block or an included file sees too."""
        is_included = not scope.name and self._view.memo(place_of, scope.file).is_included
        return parents_of(self._view, scope)[0] if is_included or summary.is_block(scope.name) else None

    def _module_of(self, scope: Scope) -> Scope:
        outer = self._enclosing(scope)
        return self._module_of(outer) if outer else scope

    def _unknown_crate(self, scope: Scope, name: str, is_use: bool) -> Meanings:
        """It is taken for a library of the workspace only if nothing unseen can have that name."""
        view, outline = self._view, self._view.memo(outline_of, scope)
        if outline.has_unseen_names:
            return OUTSIDE
        found = crates.undeclared(view, view.memo(place_of, scope.file).package, name)
        if found is OUTSIDE:
            lacks_mod = is_use and not outline.globs and _undeclared_module(view, scope, name)
            return (Meaning(LOST, scope, name),) if lacks_mod else OUTSIDE
        return found if is_use or not is_open(view, self._module_of(scope)) else ()


def _declared_in(scope: Scope, name: str, binding: Binding, sees_private: bool) -> Meanings:
    found: Meanings = ()
    if (bits := binding.bits) and (sees_private or bits & PUBLIC):
        if bits & summary.MODULE:
            found += (Meaning(MODULE, Scope(scope.file, summary.inner_scope(scope.name, name))),)
        if bits & (summary.TYPE | summary.VALUE):
            found += (Meaning(TYPE if bits & summary.TYPE else VALUE, scope, name),)
    if binding.modules and (
        modules := [each for each in binding.modules if sees_private or each.bits & PUBLIC]
    ):
        found += as_modules(Scope(each.file) for each in modules if each.file) or (
            Meaning(LOST, scope, name),
        )
    return found


def _undeclared_module(view: View, scope: Scope, name: str) -> Meanings:
    """The file that `mod name;` would mean in this scope. A macro can write such a declaration."""
    folder = (
        parent(scope.file) if view.memo(place_of, scope.file).owns_folder else scope.file.removesuffix(".rs")
    )
    files = filter(view.is_file, (join(folder, f"{name}.rs"), join(folder, f"{name}/mod.rs")))
    return as_modules(Scope(file) for file in files if scope in view.memo(place_of, file).parents)
