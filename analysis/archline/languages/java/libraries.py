"""Links to what the workspace does not declare: a library's, or else something of the project's own."""

import re
from collections.abc import Iterator, Mapping

from archline.graph.imports import Import, Link
from archline.languages.java.class_path import PLATFORM_PACKAGES, fixture_of, sees_package
from archline.languages.name_lookup.links import public_site
from archline.languages.name_lookup.type_names import TypeNames

# In a library's name, only the convention of capitals tells where the package ends and the type begins.
_FULL_NAME = re.compile(r"((?:[a-z_][\w$]*+\.)++)([A-Z][\w$]*+)")
# What Android's build writes from resources and settings. No source file is missing for these.
_FROM_RESOURCES = re.compile(
    r"\.(?:R|BR|BuildConfig|Manifest|databinding\.\w+Binding|\w+(?:Fragment|Activity)Args|\w+Directions)(?:\.|$)"
)


def external_link(names: TypeNames, site: Import, name: str, *, may_be_function: bool = False) -> Link:
    """A link to something that was not found. It is unresolved if its package is in the workspace."""
    full = _FULL_NAME.match(name)
    package = full[1][:-1] if full else name.rpartition(".")[0] if may_be_function else ""
    if (
        package.startswith(PLATFORM_PACKAGES)
        and package.split(".")[0] != names.file_scope.package.split(".")[0]
    ):
        return Link(site, name, None)
    is_own = package and names.view.memo(sees_package, fixture_of(names.path), package)
    return Link(site, name, None, unresolved=bool(is_own) and not _FROM_RESOURCES.search(name))


def qualified_uses(names: TypeNames, outside: Mapping[str, Import]) -> Iterator[Link]:
    """The links of the types that are named in full, and were not found."""
    for name, site in outside.items():
        if _FULL_NAME.fullmatch(name):
            yield external_link(names, public_site(site, name), name)
