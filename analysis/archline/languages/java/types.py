"""Finds the type that a name means, by the scoping rules of the language."""

from collections.abc import Callable

from msgspec import Struct

from archline.languages.java import model
from archline.languages.java.modules import Choice, choose, declarers_of, package_of, source_root
from archline.languages.protocol import View

Type = tuple[str, str]  # A path, and an inner name.
Supertypes = Callable[[Type], tuple[Type | None, ...]]
NO_IMPORT = -1

# Code that compiles stays far below these, and they bound the work on code that does not.
_MOST_ANCESTORS = 200
_DEEPEST_LOOKUP = 20
# Names of `java.lang` that projects also give to classes of their own.
_JAVA_LANG = frozenset(
    """Boolean Byte Character Class Compiler Double Enum Error Exception Float Integer Iterable Long Math
    Module Number Object Override Package Process Record Runnable Runtime String System Thread Void""".split()  # noqa: SIM905
)


class Outline(Struct, frozen=True):
    """All of a file that bears on the names of types. An import is known by its number."""

    package: str
    root: str
    statements: tuple[model.Statement, ...]
    singles: dict[str, list[int]]  # By the last name.
    wildcards: tuple[int, ...]
    types: dict[str, tuple[int, tuple[str, ...]]]  # Flags and supertypes, by inner name.


def outline_of(view: View, path: str) -> Outline:
    package, statements, types = model.summary_of(view, path)[0]
    singles: dict[str, list[int]] = {}
    for number, (name, _) in enumerate(statements):
        singles.setdefault(name.rpartition(".")[2], []).append(number)
    wildcards = tuple(singles.pop("*", ()))
    declared = {name: (flags, supertypes) for name, flags, supertypes in types}
    return Outline(package, source_root(path, package), statements, singles, wildcards, declared)


def has_package(view: View, package: str) -> bool:
    return bool(view.providers(model.package_key(package)))


def flags_of(view: View, type_: Type) -> int:
    return view.memo(outline_of, type_[0]).types.get(type_[1], (0,))[0]


class TypeNames:
    """The names of types as one file sees them."""

    def __init__(self, view: View, path: str, member_type: Callable[[Type, str], Type | None]) -> None:
        self.view, self.path, self.member_type = view, path, member_type
        self.outline = view.memo(outline_of, path)
        self._imported: dict[str, tuple[Type | None, int]] = {}
        self._canonical: dict[str, Type | None] = {}

    def simple(self, scope: str, name: str) -> tuple[Type | None, int]:
        """The type, if the workspace has it, and the import that gives the name, if one does."""
        types = self.outline.types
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

    def written(self, scope: str, chain: str) -> Type | None:
        """The type in a declaration, or the type of its elements."""
        first, *steps = chain.split(".")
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

    def canonical(self, name: str) -> Type | None:
        """The type of a full name, as in an import."""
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

    def top_level(self, package: str, name: str) -> Type | None:
        choice = self.choice(package, name)
        return (choice.path, name) if choice and choice.path else None

    def choice(self, package: str, name: str) -> Choice | None:
        if package not in self.view.memo(declarers_of, name):
            return None
        return self.view.memo(choose, self.outline.root, package, name)

    def is_visible(self, flags: int, owner: Type) -> bool:
        if flags & model.PRIVATE:
            return owner[0] == self.path
        return not flags & model.PACKAGE or self.view.memo(package_of, owner[0]) == self.outline.package

    def _in_file(self, name: str) -> tuple[Type | None, int]:
        outline = self.outline
        if name in outline.types:
            return (self.path, name), NO_IMPORT
        for number in outline.singles.get(name, ()):
            imported, is_static = outline.statements[number]
            found = self.canonical(imported)
            if found or not is_static or not self.canonical(imported.rpartition(".")[0]):
                return found, number
        own = self.choice(outline.package, name)
        if own and own.is_near:
            return (own.path, name) if own.path else None, NO_IMPORT
        if (found_on_demand := self._on_demand(name))[0]:
            return found_on_demand
        if own and own.path and not self._may_be_outside(name):
            return (own.path, name), NO_IMPORT
        return self.top_level("java.lang", name), NO_IMPORT

    def _on_demand(self, name: str) -> tuple[Type | None, int]:
        far: tuple[Type | None, int] = None, NO_IMPORT
        packages = self.view.memo(declarers_of, name)
        for number in self.outline.wildcards:
            holder = self.outline.statements[number][0].removesuffix(".*")
            if choice := holder in packages and self.choice(holder, name):
                found = (choice.path, name) if choice.path else None
            else:
                outer = self.canonical(holder)
                found = outer and self.member_type(outer, name)
            if found and self.is_visible(self.view.memo(flags_of, found), found):
                if not choice or choice.is_near:
                    return found, number
                far = found, number
        return far

    def _may_be_outside(self, name: str) -> bool:
        """Could a library give this name? Then a namesake in an unrelated module is not taken for it."""
        wildcards = (self.outline.statements[number] for number in self.outline.wildcards)
        packages = (imported.removesuffix(".*") for imported, is_static in wildcards if not is_static)
        return name in _JAVA_LANG or not all(self.view.memo(has_package, package) for package in packages)


def type_names(view: View, path: str) -> TypeNames:
    return TypeNames(view, path, lambda owner, name: view.memo(_member_type, owner, name))


def supertypes_of(view: View, type_: Type) -> tuple[Type | None, ...]:
    """The superclass, then the interfaces. None stands for one that is not in the workspace.

    A supertype's name may itself be inherited, and in broken code that can go round in a circle. A query
    must not ask for itself, so this one works out by itself whatever other supertypes it needs.
    """
    known: dict[Type, tuple[Type | None, ...]] = {}
    depth = 0

    def member_type(owner: Type, name: str) -> Type | None:
        if f"{owner[1]}/{name}" in view.memo(outline_of, owner[0]).types:
            return owner[0], f"{owner[1]}/{name}"
        return _declared_in(view, _lineage(owner, supertypes), name)

    def supertypes(each: Type) -> tuple[Type | None, ...]:
        nonlocal depth
        if each not in known and depth < _DEEPEST_LOOKUP:
            known[each] = ()
            depth += 1
            names, scope = TypeNames(view, each[0], member_type), each[1].rpartition("/")[0]
            chains = names.outline.types.get(each[1], (0, ()))[1]
            known[each] = tuple(names.written(scope, chain) if chain else None for chain in chains)
            depth -= 1
        return known.get(each, ())

    return supertypes(type_)


def lineage_of(view: View, type_: Type) -> tuple[Type, ...]:
    """A type and its ancestors in the workspace, with superclasses before interfaces."""
    return _lineage(type_, lambda each: view.memo(supertypes_of, each))


def _lineage(type_: Type, supertypes: Supertypes) -> tuple[Type, ...]:
    found: dict[Type, None] = {}
    starts = [type_]
    for start in starts:
        current: Type | None = start
        while current and current not in found and len(found) < _MOST_ANCESTORS:
            found[current] = None
            current, *interfaces = supertypes(current) or (None,)
            starts += filter(None, interfaces)
    return tuple(found)


def is_inherited(view: View, flags: int, owner: Type, heir: Type) -> bool:
    if owner == heir or not flags & (model.PRIVATE | model.PACKAGE):
        return True
    return not flags & model.PRIVATE and view.memo(package_of, owner[0]) == view.memo(package_of, heir[0])


def _member_type(view: View, owner: Type, name: str) -> Type | None:
    return _declared_in(view, view.memo(lineage_of, owner), name)


def _declared_in(view: View, lineage: tuple[Type, ...], name: str) -> Type | None:
    for owner in lineage:
        inner = f"{owner[1]}/{name}"
        declared = view.memo(outline_of, owner[0]).types.get(inner)
        if declared and is_inherited(view, declared[0], owner, lineage[0]):
            return owner[0], inner
    return None
