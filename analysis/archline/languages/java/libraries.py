"""Links to what the workspace does not declare: a library's, or else something of the project's own."""

import re
from collections.abc import Iterator, Mapping

from archline.graph.imports import Import, Link
from archline.languages.java.class_path import FAMILY, PLATFORM_PACKAGES, fixture_of, is_in_tests, source_root
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.declarations import has_package
from archline.languages.name_lookup.links import public_site
from archline.languages.name_lookup.type_names import TypeNames
from archline.languages.protocol import View

# In a library's name, only the convention of capitals tells where the package ends and the type begins.
_FULL_NAME = re.compile(r"((?:[a-z_][\w$]*+\.)++)([A-Z][\w$]*+)")
# What Android's build writes from resources and settings. No source file is missing for these.
_FROM_RESOURCES = re.compile(
    r"\.(?:R|BR|BuildConfig|Manifest|databinding\.\w+Binding|\w+(?:Fragment|Activity)Args|\w+Directions)(?:\.|$)"
)


def external_link(names: TypeNames, site: Import, name: str, *, may_be_function: bool = False) -> Link:
    """A link to something that was not found. It is unresolved if its package is in the workspace."""
    package = names.view.memo(_known_package, name, may_be_function)
    is_missing = bool(package) and _is_own(names, package) and not _FROM_RESOURCES.search(name)
    return Link(site, name, None, unresolved=is_missing)


def _known_package(view: View, name: str, may_be_function: bool) -> str:
    """The package in a full name. It is empty if no file is in it, as for most libraries."""
    full = _FULL_NAME.match(name)
    package = full[1][:-1] if full else name.rpartition(".")[0] if may_be_function else ""
    return package if package and view.memo(has_package, FAMILY, package) else ""


def _is_own(names: TypeNames, package: str) -> bool:
    """A project may also put extensions into a library's package, and anything into a platform's."""
    view, fixture = names.view, fixture_of(names.file_scope.place)
    if package.partition(".")[0] == names.file_scope.package.partition(".")[0]:
        return view.memo(_has_files, fixture, package)
    return not package.startswith(PLATFORM_PACKAGES) and view.memo(_has_classes, fixture, package)


def _files(view: View, fixture: str, package: str) -> Iterator[str]:
    """Those of the package that code in this fixture, or in none, can see."""
    paths = view.providers(summary.package_key(FAMILY, package))
    return (path for path in paths if fixture_of(source_root(view, path, package)) in ("", fixture))


def _has_files(view: View, fixture: str, package: str) -> bool:
    return any(_files(view, fixture, package))


def _has_classes(view: View, fixture: str, package: str) -> bool:
    paths = (path for path in _files(view, fixture, package) if not is_in_tests(path))
    types = (row for path in paths for row in summary.summary_of(view, path)[0][2])
    return any(flags & summary.STATIC and not flags & summary.PRIVATE for _, flags, _, _ in types)


def qualified_uses(names: TypeNames, outside: Mapping[str, Import]) -> Iterator[Link]:
    """The links of the types that are named in full, and were not found."""
    for name, site in outside.items():
        if _FULL_NAME.fullmatch(name):
            yield external_link(names, public_site(site, name), name)
