"""Finds the type or the package that a name refers to, and the ancestors of a type."""

from collections.abc import Callable, Collection, Iterator
from functools import cached_property

from msgspec import Struct

from archline.languages.name_lookup import summary
from archline.languages.name_lookup.declarations import (
    Declared,
    declarers,
    file_scope_of,
    flags_of,
    has_package,
    package_of,
    parts_of,
    providers_by_package,
)
from archline.languages.name_lookup.dialect import Declarers, dialect_of
from archline.languages.protocol import View

Supertypes = Callable[[Declared], tuple[Declared | None, ...]]
NO_IMPORT = -1

# These limits bound the work on broken code. Code that compiles stays far below them.
_MOST_ANCESTORS = 200
_DEEPEST_LOOKUP = 20


class Level(Struct, frozen=True):
    """A package that code sees without an import, and the imports that are searched right after it."""

    package: str
    single_imports: set[int]
    packages: dict[str, int]  # Those of its wildcard imports, each with the number of the import.
    types: dict[Declared, int]  # The same for the wildcards that give the members of a type.


class TypeNames:
    """The names of types and packages as one file sees them."""

    def __init__(
        self, view: View, path: str, member_type: Callable[[Declared, str], Declared | None]
    ) -> None:
        self.view, self.path, self.member_type = view, path, member_type
        self.dialect = dialect_of(path)
        self.file_scope = view.memo(file_scope_of, path)
        self._outside_types: dict[tuple[str, str], tuple[Declared | None, int]] = {}
        self._canonical: dict[str, Declared | None] = {}
        self._levels: dict[str, list[Level]] = {}

    def simple(self, scope: str, name: str) -> tuple[Declared | None, int]:
        """The type, if the workspace has it, and the import that gives the name, if one does."""
        if name[:1] == "^":
            return self.top_level("", name[1:]), NO_IMPORT
        types, outermost = self.file_scope.types, ""
        while scope:
            if (inner := f"{scope}/{name}") in types:
                return (self.path, inner), NO_IMPORT
            flags, supertypes = types.get(scope, (0, ()))
            if (flags & summary.SPLIT or any(supertypes)) and (
                inherited := self.member_type((self.path, scope), name)
            ):
                return inherited, NO_IMPORT
            outermost, scope = scope, scope.rpartition("/")[0]
        if (found := self._outside_types.get(key := (outermost, name))) is None:
            search = self._outwards if self.dialect.nesting else self._in_file
            found = self._outside_types[key] = search(outermost, name)
        return found

    def package(self, scope: str, name: str, statement: int) -> str:
        """The package for which a simple name that is no type may stand. Empty if it stands for none."""
        if statement != NO_IMPORT:
            imported, _, flags = self.file_scope.imports[statement]
            return imported if flags & summary.PACKAGE_ALIAS else ""
        if not self.dialect.nesting or name[:1] == "^":
            return name.removeprefix("^")
        return self._nested_package(scope, name) or name

    def _nested_package(self, scope: str, name: str, depth: int | None = None) -> str | None:
        """The package of this name in one of those that enclose the code, up to so many levels out."""
        nesting, place = self.dialect.nesting, self.file_scope.place
        if not nesting or not self.view.memo(_ends_a_package, self.dialect.family, name):
            return None
        around = _with_outer_packages(package_of(self.view, self.path, scope))
        nested = (summary.qualified(package, name) for package in around[:depth])
        return next((each for each in nested if self.view.memo(nesting.sees_package, place, each)), None)

    def levels(self, scope: str) -> list[Level]:
        """Where code looks for a name that its types do not have, the nearest first."""
        own = package_of(self.view, self.path, scope)
        if own not in self._levels:
            imports = self.file_scope.imports
            holders = tuple((n, self.canonical(imports[n][0])) for n in self.file_scope.static_wildcards)
            self._levels[own] = self.view.memo(_levels, self.path, own, holders)
        return self._levels[own]

    def has_package(self, package: str) -> bool:
        return self.view.memo(has_package, self.dialect.family, package)

    def written(self, scope: str, access_path: str) -> Declared | None:
        """The type that an access path in a declaration names. For an array, the type of its elements."""
        first, *steps = access_path.split(".")
        name = first[1:]
        found, statement = ((self.path, name), 0) if first[:1] == "=" else self.simple(scope, name)
        package = "" if found or not steps else self.package(scope, name, statement)
        if not (found or package):
            return None
        for name in (step[1:] for step in steps if step != "]"):
            if found is None:
                found, package = self.top_level(package, name), f"{package}.{name}"
            elif (found := self.member_type(found, name)) is None:
                return None
        return found

    def canonical(self, name: str) -> Declared | None:
        """The type that a fully qualified name refers to, as in an import."""
        if name not in self._canonical:
            found = None
            for package, outermost, inner_names in self.view.memo(_readings, self.dialect.family, name):
                if found := self.top_level(package, outermost):
                    for inner in inner_names:
                        found = found and self.member_type(found, inner)
                    break
            self._canonical[name] = found
        return self._canonical[name]

    def top_level(self, package: str, name: str) -> Declared | None:
        return _first(self.declarers(package, summary.type_key(self.dialect.family, name)), name)

    def declarers(self, package: str, key: str) -> Declarers | None:
        return declarers(self.view, self.dialect, self.file_scope.place, package, key)

    def is_visible(self, flags: int, owner: Declared) -> bool:
        if flags & summary.PRIVATE:
            return owner[0] == self.path
        return not flags & summary.PACKAGE or package_of(self.view, *owner) == self.file_scope.package

    def _in_file(self, scope: str, name: str) -> tuple[Declared | None, int]:
        file_scope = self.file_scope
        if name in file_scope.types:
            return (self.path, name), NO_IMPORT
        for number in file_scope.single_imports.get(name, ()):
            imported, _, flags = file_scope.imports[number]
            found = self.canonical(imported)
            if found or not flags & summary.STATIC or not self.canonical(imported.rpartition(".")[0]):
                return found, number
        key = summary.type_key(self.dialect.family, name)
        holders = self.view.memo(providers_by_package, key)
        if not holders:  # Most names are a library's.
            return self._on_demand(key, name) if self._wildcards_of_types else (None, NO_IMPORT)
        if (own := self.declarers(package_of(self.view, self.path, scope), key)) and own.is_reachable:
            return _first(own, name), NO_IMPORT
        if (found_on_demand := self._on_demand(key, name))[0]:
            return found_on_demand
        if (far := _first(own, name)) and not self._may_be_outside(name):
            return far, NO_IMPORT
        implicit = (self.top_level(each, name) for each in self.dialect.implicit_packages if each in holders)
        return next(filter(None, implicit), None), NO_IMPORT

    def _outwards(self, scope: str, name: str) -> tuple[Declared | None, int]:
        """Search each enclosing package, and after each the imports that stand in its declaration."""
        key = summary.type_key(self.dialect.family, name)
        holders, file_scope = self.view.memo(providers_by_package, key), self.file_scope
        far: tuple[Declared | None, int] = None, NO_IMPORT
        if not (holders or file_scope.static_wildcards or name in file_scope.single_imports):
            return far  # Most names are a library's.
        for depth, level in enumerate(self.levels(scope)):
            if not (level.package in holders or level.packages or level.single_imports or level.types):
                continue
            for found, number, is_reachable in self._at_level(level, name, key, holders):
                if is_reachable:
                    is_hidden = self._nested_package(scope, name, depth + (number != NO_IMPORT))
                    return (None, NO_IMPORT) if is_hidden else (found, number)
                if not far[0] and (number != NO_IMPORT or not self._may_be_outside(name)):
                    far = found, number
        return far

    def _at_level(
        self, level: Level, name: str, key: str, holders: Collection[str]
    ) -> Iterator[tuple[Declared | None, int, bool]]:
        """Each meaning of the name, with its import and whether the build lets the file reach it."""
        if name in self.file_scope.types and package_of(self.view, self.path, name) == level.package:
            yield (self.path, name), NO_IMPORT, True
        if level.package in holders and (own := self.declarers(level.package, key)):
            yield _first(own, name), NO_IMPORT, own.is_reachable
        for number in self.file_scope.single_imports.get(name, ()):
            if number in level.single_imports:
                yield self.canonical(self.file_scope.imports[number][0]), number, True
        for package in holders:
            if package in level.packages and (declaring := self.declarers(package, key)):
                yield _first(declaring, name), level.packages[package], declaring.is_reachable
        for holder, number in level.types.items():
            if nested := self.member_type(holder, name):
                yield nested, number, True

    def _on_demand(self, key: str, name: str) -> tuple[Declared | None, int]:
        """The type that a wildcard import gives, and the number of that import."""
        far: tuple[Declared | None, int] = None, NO_IMPORT
        packages = self.view.memo(providers_by_package, key)
        for number in self.file_scope.wildcards if packages else self._wildcards_of_types:
            holder = self.file_scope.imports[number][0]
            if declaring := holder in packages and self.declarers(holder, key):
                found = _first(declaring, name)
            else:
                outer = self.canonical(holder)
                found = outer and self.member_type(outer, name)
            if found and self.is_visible(self.view.memo(flags_of, found), found):
                if not declaring or declaring.is_reachable:
                    return found, number
                far = found, number
        return far

    @cached_property
    def _wildcards_of_types(self) -> list[int]:
        imports = self.file_scope.imports
        return [number for number in self.file_scope.wildcards if self.canonical(imports[number][0])]

    def _may_be_outside(self, name: str) -> bool:
        """Could a library give this name? If so, it is not taken for a type of an unrelated module."""
        wildcards = (self.file_scope.imports[number] for number in self.file_scope.wildcards)
        packages = (imported for imported, _, flags in wildcards if not flags & summary.STATIC)
        return name in self.dialect.built_in_names or not all(map(self.has_package, packages))


def _ends_a_package(view: View, family: str, name: str) -> bool:
    return bool(view.providers(summary.last_name_key(family, name)))


def _with_outer_packages(package: str) -> list[str]:
    """The nearest first."""
    packages = [package]
    while package:
        packages.append(package := package.rpartition(".")[0])
    return packages


def _levels(view: View, path: str, own: str, holders: tuple[tuple[int, Declared | None], ...]) -> list[Level]:
    """`holders` has the type that each wildcard names, if it names one, after the number of that import."""
    imports, nesting, holder_of = (
        view.memo(file_scope_of, path).imports,
        dialect_of(path).nesting,
        dict(holders),
    )
    levels = {each: Level(each, set(), {}, {}) for each in (_with_outer_packages(own) if nesting else [own])}
    homes = view.memo(nesting.import_homes, path) if nesting else [own] * len(imports)
    for number, ((imported, alias, _), home) in enumerate(zip(imports, homes, strict=True)):
        if (level := levels.get(home)) is None:
            continue
        if alias != summary.WILDCARD:
            level.single_imports.add(number)
        elif holder := holder_of.get(number):
            level.types.setdefault(holder, number)
        else:
            level.packages.setdefault(imported, number)
    return list(levels.values())


def _readings(view: View, family: str, name: str) -> list[tuple[str, str, list[str]]]:
    """The ways to read a full name as a package, a type that some file declares there, and nested types."""
    parts = name.split(".")[:_MOST_ANCESTORS]
    return [
        (package, part, parts[at + 1 :])
        for at, part in enumerate(parts)
        if (holders := view.memo(providers_by_package, summary.type_key(family, part)))
        if (package := ".".join(parts[:at])) in holders
    ]


def _first(found: Declarers | None, name: str) -> Declared | None:
    """One declaration stands for a type that has several. `parts_of` gives the others."""
    return (found.paths[0], name) if found and found.paths else None


def type_names(view: View, path: str) -> TypeNames:
    return TypeNames(view, path, lambda owner, name: view.memo(_member_types, owner).get(name))


def supertypes_of(view: View, type_: Declared) -> tuple[Declared | None, ...]:
    """The superclass, then the interfaces. None stands for one that is not in the workspace.

    A supertype's name may itself be inherited, and in broken code that can form a cycle. A query must not
    ask for itself, so this one computes any other supertypes that it needs without the cache.
    """
    known: dict[Declared, tuple[Declared | None, ...]] = {}
    depth = 0

    def member_type(owner: Declared, name: str) -> Declared | None:
        if f"{owner[1]}/{name}" in view.memo(file_scope_of, owner[0]).types:
            return owner[0], f"{owner[1]}/{name}"
        return _declared_in(view, _hierarchy(view, owner, supertypes)).get(name)

    def supertypes(each: Declared) -> tuple[Declared | None, ...]:
        nonlocal depth
        if each not in known and depth < _DEEPEST_LOOKUP:
            known[each] = ()
            depth += 1
            names = TypeNames(view, each[0], member_type)
            scope = each[1].rpartition("/")[0] or f":{package_of(view, *each)}"
            access_paths = names.file_scope.types.get(each[1], (0, ()))[1]
            known[each] = tuple(
                names.written(scope, access_path) if access_path else None for access_path in access_paths
            )
            depth -= 1
        return known.get(each, ())

    return supertypes(type_)


def unaliased(view: View, type_: Declared) -> Declared:
    """The type for which an alias stands. An alias of a library's type stands for itself."""
    for _ in range(_DEEPEST_LOOKUP):
        if not view.memo(flags_of, type_) & summary.ALIAS:
            break
        type_ = next(filter(None, view.memo(supertypes_of, type_)), type_)
    return type_


def hierarchy_of(view: View, type_: Declared) -> tuple[Declared, ...]:
    """The parts of a type and of its ancestors in the workspace, with superclasses before interfaces."""
    return _hierarchy(view, type_, lambda each: view.memo(supertypes_of, each))


def _hierarchy(view: View, type_: Declared, supertypes: Supertypes) -> tuple[Declared, ...]:
    found: dict[Declared, None] = {}
    starts = [type_]
    for start in starts:
        current: Declared | None = start
        while current and current not in found and len(found) < _MOST_ANCESTORS:
            parts, current = view.memo(parts_of, current), None
            for part in parts:
                found[part] = None
                superclass, *interfaces = supertypes(part) or (None,)
                starts += filter(None, (superclass if current else None, *interfaces))
                current = current or superclass
    return tuple(found)


def is_inherited(view: View, flags: int, owner: Declared, subtype: Declared) -> bool:
    if not flags & (summary.PRIVATE | summary.PACKAGE) or owner in view.memo(parts_of, subtype):
        return True
    return not flags & summary.PRIVATE and package_of(view, *owner) == package_of(view, *subtype)


def _member_types(view: View, owner: Declared) -> dict[str, Declared]:
    return _declared_in(view, view.memo(hierarchy_of, owner))


def _declared_in(view: View, hierarchy: tuple[Declared, ...]) -> dict[str, Declared]:
    """The types that the first of a hierarchy declares or inherits, by their simple names."""
    found: dict[str, Declared] = {}
    for owner in hierarchy:
        for name, flags in view.memo(_nested_types, owner[0]).get(owner[1], ()):
            if name not in found and is_inherited(view, flags, owner, hierarchy[0]):
                found[name] = owner[0], f"{owner[1]}/{name}"
    return found


def _nested_types(view: View, path: str) -> dict[str, list[tuple[str, int]]]:
    """The simple names and the flags of a file's nested types, by the type that holds them."""
    found: dict[str, list[tuple[str, int]]] = {}
    for inner, (flags, _) in view.memo(file_scope_of, path).types.items():
        outer, slash, name = inner.rpartition("/")
        if slash:
            found.setdefault(outer, []).append((name, flags))
    return found
