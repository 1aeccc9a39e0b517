"""What each file declares and imports, and which files declare a name of a package."""

from itertools import chain

from msgspec import Struct

from archline.languages.name_lookup import summary
from archline.languages.name_lookup.dialect import Declarers, Dialect, dialect_of
from archline.languages.protocol import View

# The path of a file, and the inner name of a type in it, or the name of a top-level function or variable.
Declared = tuple[str, str]


class FileScope(Struct, frozen=True):
    """The part of a file's summary that decides what type names refer to. Imports go by their number."""

    package: str
    place: str
    imports: tuple[summary.ImportRow, ...]
    single_imports: dict[str, list[int]]  # The imports of single names, by the name that they give.
    wildcards: tuple[int, ...]
    static_wildcards: tuple[int, ...]  # Those of them that give functions and variables too.
    types: dict[str, tuple[int, tuple[str, ...]]]  # Flags and supertypes, by inner name.


def file_scope_of(view: View, path: str) -> FileScope:
    package, _, types = summary.summary_of(view, path)[0]
    dialect = dialect_of(path)
    imports = dialect.imports_of(view, path)
    single_imports: dict[str, list[int]] = {}
    for number, (_, alias, _) in enumerate(imports):
        single_imports.setdefault(alias, []).append(number)
    wildcards = tuple(single_imports.pop(summary.WILDCARD, ()))
    declared = {name: (flags, supertypes) for name, flags, supertypes, _ in types}
    place = dialect.place_of(view, path, package)
    static = tuple(number for number in wildcards if imports[number][2] & summary.STATIC)
    return FileScope(package, place, imports, single_imports, wildcards, static, declared)


def flags_of(view: View, type_: Declared) -> int:
    return view.memo(file_scope_of, type_[0]).types.get(type_[1], (0,))[0]


def package_of(view: View, path: str, scope: str = "") -> str:
    """The package of a file, or of the code in one of its types."""
    if scope[:1] == ":":
        return scope[1:]
    package, by_type = view.memo(_packages, path)
    return by_type.get(scope.partition("/")[0], (package,))[0] if by_type else package


def _packages(view: View, path: str) -> tuple[str, dict[str, list[str]]]:
    """The file's package, and if it has several, those in which it declares each top-level name."""
    package, _, types = summary.summary_of(view, path)[0]
    by_type: dict[str, list[str]] = {}
    for name, _, _, own in types if any(row[3] for row in types) else ():
        if "/" not in name:
            by_type.setdefault(name, []).append(own or package)
    return package, by_type


def has_package(view: View, family: str, package: str) -> bool:
    return bool(view.providers(summary.package_key(family, package)))


def providers_by_package(view: View, key: str) -> dict[str, list[str]]:
    """The files that provide a key, by package, so that one lookup serves all wildcards."""
    found: dict[str, list[str]] = {}
    name = key.rpartition(" ")[2]
    for path in view.providers(key):
        package, by_type = view.memo(_packages, path)
        for each in dict.fromkeys(by_type.get(name) or chain((package,), *by_type.values())):
            found.setdefault(each, []).append(path)
    return found


def declarers(view: View, dialect: Dialect, place: str, package: str, key: str) -> Declarers | None:
    """The files that provide a key in a package, as seen from a place in the build."""
    if package not in view.memo(providers_by_package, key):
        return None
    return view.memo(_chosen, dialect, place, package, key)


def _chosen(view: View, dialect: Dialect, place: str, package: str, key: str) -> Declarers | None:
    paths = view.memo(providers_by_package, key).get(package, ())
    return dialect.choose(view, place, package, key.rpartition(" ")[2], paths)


def parts_of(view: View, type_: Declared) -> tuple[Declared, ...]:
    """The type, and then its declarations in other files."""
    inner = type_[1]
    others = _beside(view, type_, summary.type_key(dialect_of(type_[0]).family, inner.partition("/")[0]))
    return (type_, *((path, inner) for path in others if inner in view.memo(file_scope_of, path).types))


def member_holders(view: View, type_: Declared) -> tuple[str, ...]:
    """The type's own file, and then those that give it members without declaring it."""
    return (type_[0], *_beside(view, type_, summary.owner_key(dialect_of(type_[0]).family, type_[1])))


def _beside(view: View, type_: Declared, key: str) -> list[str]:
    """The other files that provide a key in the package of a type, if it is split."""
    path = type_[0]
    if not view.memo(flags_of, type_) & summary.SPLIT:
        return []
    place = view.memo(file_scope_of, path).place
    found = declarers(view, dialect_of(path), place, package_of(view, *type_), key)
    return [other for other in found.paths if other != path] if found else []
