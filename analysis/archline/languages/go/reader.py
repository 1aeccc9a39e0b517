"""The reader of Go. A file depends on the files that declare what it names, in its own package or another."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from msgspec.structs import replace

from archline.graph.imports import Import, Link
from archline.graph.paths import parent
from archline.languages.comment_places import c_like_comments
from archline.languages.conditions import both
from archline.languages.go import scanner
from archline.languages.go.cgo import include_link
from archline.languages.go.expressions import GoResolver
from archline.languages.go.header import CGO, INCLUDE
from archline.languages.go.modules import Location, import_path_of, locate
from archline.languages.go.packages import PROGRAM, Package, files_of, imported_by
from archline.languages.go.summary import go_file, is_test_file
from archline.languages.name_lookup.declarations import Declared
from archline.languages.name_lookup.links import in_order, links_of_uses, public_site
from archline.languages.name_lookup.sites import without_unfollowed
from archline.languages.package_imports import PackageImport
from archline.languages.protocol import Facts, Insertion, View

# Stands for the name that an import takes from a file if it takes none.
_NO_NAME = "_"


def scan(path: str, text: str) -> Facts:
    return scanner.scan(path, text)


def resolve(view: View, path: str, facts: Facts) -> tuple[Link, ...]:
    resolver, sees = GoResolver(view, path), cache(partial(_sees, view, path))

    def seen_variants(declarations: tuple[Declared, ...]) -> tuple[Declared, ...]:
        """None of the others can be built with a file that declares the name itself."""
        if any(file == path for file, _ in declarations):
            return ()
        return tuple([(file, name.partition("/")[0]) for file, name in declarations if sees(file)])

    facts, linked_names = without_unfollowed(facts)
    by_package: dict[str, list[Link]] = {}
    for link in links_of_uses(resolver, facts, _full_name, seen_variants)[0]:
        by_package.setdefault(view.memo(go_file, link.target or "").package, []).append(link)
    own = (site for site in linked_names if locate(view, parent(path), site.extra).is_own)
    links = [Link(site, site.module, None, unresolved=True) for site in own]
    imported = view.memo(imported_by, path)
    for site, (location, package) in zip(facts.imports, imported, strict=False):
        if site.extra == INCLUDE:
            links.append(include_link(view, path, site))
        elif package is None:
            links.append(Link(site, site.module, None, unresolved=location.is_own))
        else:
            links += _import_links(view, path, site, location, package, by_package.pop(package.id, []))
    links += _missing_names(resolver, facts.imports, imported)
    return in_order([*links, *(link for rest in by_package.values() for link in rest)])


def _sees(view: View, user: str, other: str) -> bool:
    """Does any build compile the one file with the other in sight?"""
    if is_test_file(other) and not (is_test_file(user) and parent(user) == parent(other)):
        return False
    condition = view.memo(go_file, user).condition
    return not condition or bool(both(condition, view.memo(go_file, other).condition))


def _full_name(view: View, path: str, name: str) -> str:
    return f"{view.memo(import_path_of, parent(path))}.{name}"


def _import_links(
    view: View, path: str, site: Import, location: Location, package: Package, used: list[Link]
) -> Iterator[Link]:
    """One for each file of the package that is used, even if only through a method or a field."""
    own, is_blank = view.memo(go_file, path), site.extra == "_"
    # A program cannot be imported at all, though `tools.go` files name them. Test data is broken on purpose.
    if package.name != PROGRAM and "/testdata/" not in f"/{path}":
        site = replace(site, extra=PackageImport(own.package, package.id, own.condition, is_test_file(path)))
    yield from (Link(site, site.module, link.target, link.names, uses=link.uses) for link in used)
    if is_blank or not used:
        # The package is compiled and run all the same.
        files = view.memo(files_of, location.folder or "")
        seen = [each for each in files if _sees(view, path, each)] or files
        running = [each for each in seen if is_blank and view.memo(go_file, each).has_init]
        yield from (Link(site, site.module, each, (_NO_NAME,)) for each in running or seen[:1])
    if not location.is_own:
        yield Link(site, site.module, None)  # Rules know a library by its path, vendored or not.


def _missing_names(
    resolver: GoResolver, sites: Sequence[Import], imported: Sequence[tuple[Location, Package | None]]
) -> Iterator[Link]:
    """The first use of each name that is asked of one of the project's packages, which does not have it."""
    paths = {package.id: site.module for site, (_, package) in zip(sites, imported, strict=False) if package}
    for site in sites[len(imported) :] if paths else ():
        package, _, name = resolver.resolve("", site.module).package.rpartition(".")
        if package in paths:
            missing = f"{paths[package]}.{name}"
            yield Link(public_site(site, missing), missing, None, (name,), unresolved=True)


def module_name(view: View, path: str) -> str:
    return path


def origin(view: View, path: str, name: str) -> str | tuple[()]:
    """A file from which no name is taken defines nothing for its user."""
    return () if name == _NO_NAME else path


def unit(view: View, path: str) -> str:
    return path


def cut_hint(path: str, text: str, links: Sequence[Link]) -> str | None:
    return None


def comment_places(path: str, lines: Sequence[str], site: Import | None, words: str) -> Iterator[Insertion]:
    """A comment above `import "C"` would be compiled as C, and so would one above an `#include`."""
    if site and (site.module == CGO or site.extra == INCLUDE):
        yield Insertion(site.line, len(lines[site.line]), f" // {words}")
    else:
        yield from c_like_comments(lines, site, words)
