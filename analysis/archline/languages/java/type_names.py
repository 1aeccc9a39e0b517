"""Finds the type that a name refers to, by Java's scoping rules."""

from collections.abc import Callable

from msgspec import Struct

from archline.languages.java import summary
from archline.languages.java.class_path import (
    DeclaringFile,
    declarers_of,
    declaring_file,
    package_of,
    source_root,
)
from archline.languages.protocol import View

JavaType = tuple[str, str]  # The path of its file, and its inner name.
Supertypes = Callable[[JavaType], tuple[JavaType | None, ...]]
NO_IMPORT = -1

# These limits bound the work on broken code. Code that compiles stays far below them.
_MOST_ANCESTORS = 200
_DEEPEST_LOOKUP = 20
# Names of `java.lang` that projects also give to classes of their own.
_JAVA_LANG = frozenset(
    """Boolean Byte Character Class Compiler Double Enum Error Exception Float Integer Iterable Long Math
    Module Number Object Override Package Process Record Runnable Runtime String System Thread Void""".split()  # noqa: SIM905
)


class FileScope(Struct, frozen=True):
    """The part of a file's summary that decides what type names refer to. Imports go by their number."""

    package: str
    root: str
    statements: tuple[summary.ImportStatement, ...]
    single_imports: dict[str, list[int]]  # The imports of single names, by their last part.
    wildcards: tuple[int, ...]
    types: dict[str, tuple[int, tuple[str, ...]]]  # Flags and supertypes, by inner name.


def file_scope_of(view: View, path: str) -> FileScope:
    package, statements, types = summary.summary_of(view, path)[0]
    single_imports: dict[str, list[int]] = {}
    for number, (name, _) in enumerate(statements):
        single_imports.setdefault(name.rpartition(".")[2], []).append(number)
    wildcards = tuple(single_imports.pop("*", ()))
    declared = {name: (flags, supertypes) for name, flags, supertypes in types}
    return FileScope(package, source_root(path, package), statements, single_imports, wildcards, declared)


def has_package(view: View, package: str) -> bool:
    return bool(view.providers(summary.package_key(package)))


def flags_of(view: View, type_: JavaType) -> int:
    return view.memo(file_scope_of, type_[0]).types.get(type_[1], (0,))[0]


class TypeNames:
    """The names of types as one file sees them."""

    def __init__(
        self, view: View, path: str, member_type: Callable[[JavaType, str], JavaType | None]
    ) -> None:
        self.view, self.path, self.member_type = view, path, member_type
        self.file_scope = view.memo(file_scope_of, path)
        self._imported: dict[str, tuple[JavaType | None, int]] = {}
        self._canonical: dict[str, JavaType | None] = {}

    def simple(self, scope: str, name: str) -> tuple[JavaType | None, int]:
        """The type, if the workspace has it, and the import that gives the name, if one does."""
        types = self.file_scope.types
        while scope:
            if f"{scope}/{name}" in types:
                return (self.path, f"{scope}/{name}"), NO_IMPORT
            if any(types.get(scope, (0, ()))[1]) and (
                inherited := self.member_type((self.path, scope), name)
            ):
                return inherited, NO_IMPORT
            scope = scope.rpartition("/")[0]
        if name not in self._imported:
            self._imported[name] = self._in_file(name)
        return self._imported[name]

    def written(self, scope: str, access_path: str) -> JavaType | None:
        """The type that an access path in a declaration names. For an array, the type of its elements."""
        first, *steps = access_path.split(".")
        package = first[1:]
        found, statement = ((self.path, package), 0) if first[:1] == "=" else self.simple(scope, package)
        if found is None and statement != NO_IMPORT:
            return None
        for name in (step[1:] for step in steps if step != "]"):
            if found is None:
                found, package = self.top_level(package, name), f"{package}.{name}"
            elif (found := self.member_type(found, name)) is None:
                return None
        return found

    def canonical(self, name: str) -> JavaType | None:
        """The type that a fully qualified name refers to, as in an import."""
        if name not in self._canonical:
            package, *names = name.split(".")
            found = None
            for part in names[:_MOST_ANCESTORS]:
                if found is None:
                    found, package = self.top_level(package, part), f"{package}.{part}"
                elif (found := self.member_type(found, part)) is None:
                    break
            self._canonical[name] = found
        return self._canonical[name]

    def top_level(self, package: str, name: str) -> JavaType | None:
        declaring = self.file_of(package, name)
        return (declaring.path, name) if declaring and declaring.path else None

    def file_of(self, package: str, name: str) -> DeclaringFile | None:
        if package not in self.view.memo(declarers_of, name):
            return None
        return self.view.memo(declaring_file, self.file_scope.root, package, name)

    def is_visible(self, flags: int, owner: JavaType) -> bool:
        if flags & summary.PRIVATE:
            return owner[0] == self.path
        return not flags & summary.PACKAGE or self.view.memo(package_of, owner[0]) == self.file_scope.package

    def _in_file(self, name: str) -> tuple[JavaType | None, int]:
        file_scope = self.file_scope
        if name in file_scope.types:
            return (self.path, name), NO_IMPORT
        for number in file_scope.single_imports.get(name, ()):
            imported, is_static = file_scope.statements[number]
            found = self.canonical(imported)
            if found or not is_static or not self.canonical(imported.rpartition(".")[0]):
                return found, number
        own = self.file_of(file_scope.package, name)
        if own and own.is_on_class_path:
            return (own.path, name) if own.path else None, NO_IMPORT
        if (found_on_demand := self._on_demand(name))[0]:
            return found_on_demand
        if own and own.path and not self._may_be_outside(name):
            return (own.path, name), NO_IMPORT
        return self.top_level("java.lang", name), NO_IMPORT

    def _on_demand(self, name: str) -> tuple[JavaType | None, int]:
        """The type that a wildcard import gives, and the number of that import."""
        far: tuple[JavaType | None, int] = None, NO_IMPORT
        packages = self.view.memo(declarers_of, name)
        for number in self.file_scope.wildcards:
            holder = self.file_scope.statements[number][0].removesuffix(".*")
            if declaring := holder in packages and self.file_of(holder, name):
                found = (declaring.path, name) if declaring.path else None
            else:
                outer = self.canonical(holder)
                found = outer and self.member_type(outer, name)
            if found and self.is_visible(self.view.memo(flags_of, found), found):
                if not declaring or declaring.is_on_class_path:
                    return found, number
                far = found, number
        return far

    def _may_be_outside(self, name: str) -> bool:
        """Could a library give this name? If so, it is not taken for a type of an unrelated module."""
        wildcards = (self.file_scope.statements[number] for number in self.file_scope.wildcards)
        packages = (imported.removesuffix(".*") for imported, is_static in wildcards if not is_static)
        return name in _JAVA_LANG or not all(self.view.memo(has_package, package) for package in packages)


def type_names(view: View, path: str) -> TypeNames:
    return TypeNames(view, path, lambda owner, name: view.memo(_member_type, owner, name))


def supertypes_of(view: View, type_: JavaType) -> tuple[JavaType | None, ...]:
    """The superclass, then the interfaces. None stands for one that is not in the workspace.

    A supertype's name may itself be inherited, and in broken code that can form a cycle. A query must not
    ask for itself, so this one computes any other supertypes that it needs without the cache.
    """
    known: dict[JavaType, tuple[JavaType | None, ...]] = {}
    depth = 0

    def member_type(owner: JavaType, name: str) -> JavaType | None:
        if f"{owner[1]}/{name}" in view.memo(file_scope_of, owner[0]).types:
            return owner[0], f"{owner[1]}/{name}"
        return _declared_in(view, _hierarchy(owner, supertypes), name)

    def supertypes(each: JavaType) -> tuple[JavaType | None, ...]:
        nonlocal depth
        if each not in known and depth < _DEEPEST_LOOKUP:
            known[each] = ()
            depth += 1
            names, scope = TypeNames(view, each[0], member_type), each[1].rpartition("/")[0]
            access_paths = names.file_scope.types.get(each[1], (0, ()))[1]
            known[each] = tuple(
                names.written(scope, access_path) if access_path else None for access_path in access_paths
            )
            depth -= 1
        return known.get(each, ())

    return supertypes(type_)


def hierarchy_of(view: View, type_: JavaType) -> tuple[JavaType, ...]:
    """A type and its ancestors in the workspace, with superclasses before interfaces."""
    return _hierarchy(type_, lambda each: view.memo(supertypes_of, each))


def _hierarchy(type_: JavaType, supertypes: Supertypes) -> tuple[JavaType, ...]:
    found: dict[JavaType, None] = {}
    starts = [type_]
    for start in starts:
        current: JavaType | None = start
        while current and current not in found and len(found) < _MOST_ANCESTORS:
            found[current] = None
            current, *interfaces = supertypes(current) or (None,)
            starts += filter(None, interfaces)
    return tuple(found)


def is_inherited(view: View, flags: int, owner: JavaType, subtype: JavaType) -> bool:
    if owner == subtype or not flags & (summary.PRIVATE | summary.PACKAGE):
        return True
    return not flags & summary.PRIVATE and view.memo(package_of, owner[0]) == view.memo(
        package_of, subtype[0]
    )


def _member_type(view: View, owner: JavaType, name: str) -> JavaType | None:
    return _declared_in(view, view.memo(hierarchy_of, owner), name)


def _declared_in(view: View, hierarchy: tuple[JavaType, ...], name: str) -> JavaType | None:
    for owner in hierarchy:
        inner = f"{owner[1]}/{name}"
        declared = view.memo(file_scope_of, owner[0]).types.get(inner)
        if declared and is_inherited(view, declared[0], owner, hierarchy[0]):
            return owner[0], inner
    return None
