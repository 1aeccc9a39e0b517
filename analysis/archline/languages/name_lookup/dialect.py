"""How one language differs from the others that look names up in packages."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any, cast

from msgspec import Struct

from archline.languages.name_lookup.summary import ImportRow, summary_of
from archline.languages.protocol import View
from archline.languages.registry import language_of


class Declarers(Struct, frozen=True):
    """The files that declare one name of a package, as seen from some place in the build."""

    paths: tuple[str, ...]  # Several for parts or variants. None if rivals serve equally well.
    is_reachable: bool = True  # As far as the build's manifests tell. If not, any other meaning comes first.


def _as_written(view: View, path: str) -> tuple[ImportRow, ...]:
    return summary_of(view, path)[0][1]


class Nesting(Struct, frozen=True):
    """For a language in which code in `a.b` sees what `a` holds, other packages too."""

    # For each import in force in a file, the package in whose declaration it stands.
    import_homes: Callable[[View, str], tuple[str, ...]]
    sees_package: Callable[[View, str, str], bool]  # From a place and a package, whether it is there.


class Dialect(Struct, frozen=True, eq=False):
    """The `DIALECT` in the `dialect` module of a language's package."""

    family: str  # Languages of one family share their packages, as Java and Kotlin do.
    # From a file and its package, its place in the build. All files of one place see the same declarers.
    place_of: Callable[[View, str, str], str]
    # From a place, a package, a name and the files that declare it, those that count. None if none does.
    choose: Callable[[View, str, str, str, Sequence[str]], Declarers | None]
    # The imports in force in a file: one for each of its statements, and then any that it gets elsewhere.
    imports_of: Callable[[View, str], tuple[ImportRow, ...]] = _as_written
    nesting: Nesting | None = None
    implicit_packages: tuple[str, ...] = ()  # Every file sees these, after all else.
    built_in_names: frozenset[str] = frozenset()  # The platform's types that projects also declare.
    # Whether using a member depends on the receiver's type and on the signature, as Java's class files do.
    # Otherwise it depends on the files that declare the member.
    follows_signatures: bool = False
    calls_construct: bool = True  # Whether `Name(...)` can be a constructor's call or a conversion.
    has_method_groups: bool = False  # Whether a method's bare name is a value, and a field can be called.
    # The platform's members of arrays and collections that keep the elements' type, as `name` or `name(`.
    # Each has the dimensions that it adds: 0 if it filters, and -1 if it gives an element.
    collection_members: Mapping[str, int] = {}
    # The simple name of the type that such a member has, where no declaration of the workspace is found.
    known_results: Mapping[str, str] = {}
    # The platform's types that no other can extend. Each has its usual name, as some have two.
    final_types: Mapping[str, str] = {}
    # Names that many of the platform's methods have. An extension of such a name counts only if it fits.
    built_in_members: frozenset[str] = frozenset()
    # A subclass of `AccessResolver`, for a language whose access paths have steps of their own.
    resolver: type[Any] | None = None


@cache
def dialect_of(source: str) -> Dialect:
    return _dialect(source[source.rfind(".") :])


@cache
def _dialect(suffix: str) -> Dialect:
    language = language_of(suffix)
    assert language is not None
    return cast(Dialect, import_module(f"{language.package}.dialect").DIALECT)
