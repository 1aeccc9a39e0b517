"""Finds what a name means in a scope, through imports, re-exports and globs.

A name can have several meanings: one for each platform, and one each as a type and as a value.
"""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from archline.graph.paths import join, parent
from archline.languages.protocol import View
from archline.languages.rust import macros, scopes, summary
from archline.languages.rust.module_tree import Scope, lineage, parents_of, place_of
from archline.languages.rust.scopes import contents_of
from archline.languages.rust.summary import GLOB, PUBLIC, Path


class Sort(Enum):
    MODULE = auto()
    TYPE = auto()
    VALUE = auto()
    EXPORTED_MACRO = auto()
    UNSEEN = auto()  # Its module does not show it, so a macro may have made it.
    EXTERNAL = auto()
    LOST = auto()  # A module or a crate that is declared, and has no file.


MODULE, TYPE, VALUE, EXPORTED_MACRO, UNSEEN, EXTERNAL, LOST = Sort


class Meaning(NamedTuple):
    sort: Sort
    scope: Scope  # A module's own. For anything else, the one that declares it.
    name: str = ""


Meanings = tuple[Meaning, ...]
_OUTSIDE = (Meaning(EXTERNAL, Scope("")),)


def member(view: View, scope: Scope, name: str) -> Meanings:
    """What `name` means after the path of a module."""
    return Names(view).member(scope, name, True)


def member_for(view: View, user: Scope, scope: Scope, name: str) -> Meanings:
    """What a glob of `scope` brings to `user` under this name."""
    return view.memo(member if scope in view.memo(lineage, user) else _public_member, scope, name)


def _public_member(view: View, scope: Scope, name: str) -> Meanings:
    return Names(view).member(scope, name, False)


def glob_sources(view: View, scope: Scope) -> tuple[tuple[summary.Use, Meanings], ...]:
    """Each glob in the scope, with what its path means."""
    return Names(view, is_for_globs=True).glob_sources(scope)


def is_open(view: View, scope: Scope) -> bool:
    """May the scope have names that cannot be seen, from a macro or from a glob of another project?"""
    reached = [scope]
    for each in reached:
        contents = contents_of(view, each)
        sources = [
            meaning for _, meanings in view.memo(glob_sources, each) for meaning in meanings or _OUTSIDE
        ]
        included = [module.file for module in contents.modules.get("", ())]
        if (
            contents.is_open
            or None in included
            or any(source.sort not in (MODULE, TYPE) for source in sources)
        ):
            return True
        more = [source.scope for source in sources if source.sort is MODULE] + [
            Scope(f) for f in included if f
        ]
        reached += [other for other in more if other not in reached]
    return False


def can_go_on(meanings: Meanings) -> Meanings:
    """Those after which a path can go on. What is outside or unseen may be a function of the same name."""
    if len(meanings) == 1 and meanings[0].sort is MODULE:
        return meanings
    own = tuple(each for each in meanings if each.sort in (MODULE, TYPE, LOST))
    return own or tuple(each for each in meanings if each.sort in (EXTERNAL, UNSEEN))


def _modules(found: Iterable[Scope]) -> Meanings:
    return tuple([Meaning(MODULE, scope) for scope in found])


class Names:
    """One search. Imports can go round in circles, so it keeps its own record of what it has asked."""

    def __init__(self, view: View, is_for_globs: bool = False) -> None:
        self._view, self._is_for_globs = view, is_for_globs
        self._members: dict[tuple[Scope, str, bool], Meanings] = {}
        self._globs: dict[Scope, tuple[tuple[summary.Use, Meanings], ...]] = {}

    def member(self, scope: Scope, name: str, sees_private: bool) -> Meanings:
        if name == "super":
            return _modules(
                each for above in parents_of(self._view, scope) for each in self._module_of(above)
            )
        key = scope, name, sees_private
        if key not in self._members:
            self._members[key] = ()
            own = self._own(scope, name, sees_private)
            # A function hides no module that a glob brings.
            is_settled = can_go_on(own) or (own and name[0].isupper())
            self._members[key] = own if is_settled else own + self._from_globs(scope, name, sees_private, own)
        return self._members[key]

    def _own(self, scope: Scope, name: str, sees_private: bool) -> Meanings:
        view, contents = self._view, contents_of(self._view, scope)
        found: list[Meaning] = []
        if (bits := contents.items.get(name)) and (sees_private or bits & PUBLIC):
            if bits & summary.MODULE:
                found.append(Meaning(MODULE, Scope(scope.file, summary.inner_scope(scope.name, name))))
            if bits & (summary.TYPE | summary.VALUE):
                found.append(Meaning(TYPE if bits & summary.TYPE else VALUE, scope, name))
        if declared := [
            each for each in contents.modules.get(name, ()) if sees_private or each.bits & PUBLIC
        ]:
            found += _modules(Scope(each.file) for each in declared if each.file) or [
                Meaning(LOST, scope, name)
            ]
        # An import can lead through a module of the name that it binds, as `use self::parse::parse` does.
        self._members[scope, name, sees_private] = tuple(found)
        for _, path, bits in contents.uses.get(name, ()):
            if sees_private or bits & PUBLIC:
                found += self.imported(scope, path, name)
        for included in contents.modules.get("", ()):
            found += self.member(Scope(included.file), name, sees_private) if included.file else ()
        if not scope.name and not view.memo(place_of, scope.file).parents:
            found += [Meaning(EXPORTED_MACRO, home, name) for home in macros.exported(view, scope.file, name)]
        if not found and contents.is_open:
            found += self._undeclared_module(scope, name)
        return tuple(dict.fromkeys(found))

    def _undeclared_module(self, scope: Scope, name: str) -> Meanings:
        """A macro can write `mod a;`. Then the file is where such a module would be."""
        view = self._view
        folder = parent(scope.file) if view.memo(place_of, scope.file).owns_folder else scope.file[:-3]
        files = (join(folder, f"{name}.rs"), join(folder, f"{name}/mod.rs"))
        return _modules(
            Scope(file) for file in files if view.is_file(file) and scope in view.memo(place_of, file).parents
        )

    def _from_globs(self, scope: Scope, name: str, sees_private: bool, own: Meanings) -> Meanings:
        found: list[Meaning] = []
        if GLOB in contents_of(self._view, scope).uses:
            around = self._view.memo(lineage, scope)
            for (_, _, bits), sources in self.glob_sources(scope):
                for source in sources if sees_private or bits & PUBLIC else ():
                    if source.sort is MODULE:
                        found += self.member(source.scope, name, sees_private and source.scope in around)
        return tuple(dict.fromkeys(each for each in found if not own or each.sort is MODULE))

    def glob_sources(self, scope: Scope) -> tuple[tuple[summary.Use, Meanings], ...]:
        if not self._is_for_globs:
            return self._view.memo(glob_sources, scope)
        if scope not in self._globs:
            self._globs[scope] = ()
            for use in contents_of(self._view, scope).uses.get(GLOB, ()):
                self._globs[scope] += ((use, can_go_on(self.imported(scope, use[1], GLOB))),)
        return self._globs[scope]

    def imported(self, scope: Scope, path: Path, alias: str) -> Meanings:
        """What the path of a `use` means."""
        meanings, rest = self.start(scope, path, is_use=True, binds=alias)
        for name in rest:
            found: list[Meaning] = []
            for each in can_go_on(meanings):
                if each.sort is MODULE:
                    found += self.member(each.scope, name, True) or [Meaning(UNSEEN, each.scope, name)]
                else:
                    found.append(each)
            meanings = tuple(found)
        return meanings

    def start(self, scope: Scope, path: Path, is_use: bool, binds: str = "") -> tuple[Meanings, Path]:
        """What a path's first name means, and the rest of it. `binds` is the name that a `use` gives."""
        view, head, rest = self._view, path[0], path[1:]
        place = view.memo(place_of, scope.file)
        if head == "crate" or path == (summary.EXTERN, "self"):
            return _modules(map(Scope, place.roots)), rest if head == "crate" else ()
        if head in ("self", "super"):
            return _modules(self._module_of(scope)), rest if head == "self" else path
        if head == summary.EXTERN and rest:
            return self._declared(scope, rest[0]) or self._undeclared(scope, rest[0]), rest[1:]
        is_global = not head and bool(rest)
        if is_global:
            head, rest = rest[0], rest[1:]
        found: Meanings = ()
        if (is_use or is_global) and view.memo(scopes.is_2015, place.package):
            found = can_go_on(
                tuple(each for root in place.roots for each in self.member(Scope(root), head, True))
            )
        if not found and not is_global and not (rest and binds == head and self._declared(scope, head)):
            found = self._in_scope(scope, head, bool(rest), is_use)
        return found or self._crate(scope, head) or self._unknown(scope, head, is_use, bool(rest)), rest

    def _in_scope(self, scope: Scope, name: str, goes_on: bool, is_use: bool) -> Meanings:
        # An import that could mean either a crate or what a glob brings does not compile.
        declared = self._declared(scope, name) if is_use else ()
        contents = contents_of(self._view, scope)
        if declared and not (name in contents.items or name in contents.modules or name in contents.uses):
            found: Meanings = ()
        else:
            found = self.member(scope, name, True)
            if not goes_on and not found:  # As in `use name;`, which is still being looked up.
                found = tuple(
                    Meaning(VALUE, home, name) for home in macros.in_textual_scope(self._view, scope, name)
                )
        found = can_go_on(found) if goes_on else found
        if goes_on and found and found[0].sort in (EXTERNAL, UNSEEN):
            found = self._declared(scope, name) or found  # As after `use log::log;`.
        for outer in () if found else self._enclosing(scope):
            found += self._in_scope(outer, name, goes_on, is_use)
        return found

    def _enclosing(self, scope: Scope) -> tuple[Scope, ...]:
        """The scopes whose names a block or an included file sees too."""
        if summary.is_block(scope.name) or (
            not scope.name and self._view.memo(place_of, scope.file).is_included
        ):
            return parents_of(self._view, scope)[:1]
        return ()

    def _module_of(self, scope: Scope) -> tuple[Scope, ...]:
        outer = self._enclosing(scope)
        return self._module_of(outer[0]) if outer else (scope,)

    def _declared(self, scope: Scope, name: str) -> Meanings:
        """The crate that the manifest gives this name."""
        package = self._view.memo(place_of, scope.file).package
        crates = self._view.memo(scopes.declared_crates, package)
        if root := crates.get(name):
            return _modules([Scope(root)])
        if name in crates and name in self._view.memo(scopes.lost_crates, package):
            return (Meaning(LOST, Scope(""), name),)
        return _OUTSIDE if name in crates else ()

    def _crate(self, scope: Scope, name: str) -> Meanings:
        """An `extern crate` in the root gives its name to the whole crate."""
        root = Scope(self._view.memo(place_of, scope.file).roots[0])
        for _, path, _ in contents_of(self._view, root).uses.get(name, ()):
            if path[0] == summary.EXTERN:
                return self.start(root, path, True)[0]
        return self._declared(scope, name)

    def _undeclared(self, scope: Scope, name: str) -> Meanings:
        """A library of the same workspace, which the manifest should have listed."""
        package = self._view.memo(place_of, scope.file).package
        root = self._view.memo(scopes.neighbouring_crates, package).get(name)
        return _modules([Scope(root)]) if root else _OUTSIDE

    def _unknown(self, scope: Scope, name: str, is_use: bool, goes_on: bool) -> Meanings:
        """In code it is mostly a type of the prelude. It is taken for a crate only if nothing hides one."""
        if not name[:1].islower() or not (is_use or goes_on):
            return ()
        found = self._undeclared(scope, name)
        if found is _OUTSIDE or contents_of(self._view, scope).is_open:
            return _OUTSIDE
        return found if is_use or not is_open(self._view, self._module_of(scope)[0]) else ()
