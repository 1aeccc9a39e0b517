"""Turns the uses in a file into its links. It depends on what it uses, whether or not it imports it."""

from collections.abc import Callable, Iterable, Iterator
from typing import cast

from msgspec import Struct

from archline.graph.imports import Import, Link
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.declarations import Declared, package_of
from archline.languages.name_lookup.expressions import AccessResolver
from archline.languages.name_lookup.type_names import NO_IMPORT
from archline.languages.protocol import Facts, View


class _UsedFile(Struct, gc=False):
    """How the file being resolved uses another. Dictionaries of None are ordered sets of inner names."""

    first: Import
    names: dict[str, None]
    statements: dict[int, dict[str, None]]  # The names that each import gave.
    uses: int = 0


def qualified_name(view: View, path: str, inner_name: str) -> str:
    """The full name of the top-level declaration that is, or holds, this one."""
    return summary.qualified(package_of(view, path, inner_name), inner_name.partition("/")[0])


def links_of_uses(
    resolver: AccessResolver,
    facts: Facts,
    module_of: Callable[[View, str, str], str] = qualified_name,
    seen_variants: Callable[[tuple[Declared, ...]], tuple[Declared, ...]] = tuple,
) -> tuple[list[Link], dict[str, Import]]:
    """The links to other files, and the first use of each dotted name that the workspace does not have.

    Of the declarations of one name, `seen_variants` gives those that can be built with the file.
    """
    view, path = resolver.names.view, resolver.names.path
    count = len(cast("summary.Summary", facts.summary)[0][1])
    targets: dict[str, _UsedFile] = {}
    outside: dict[str, Import] = {}
    sites = facts.imports[count:]
    extras = cast("list[summary.UseExtra]", [site.extra for site in sites])
    for site, (scope, occurrences) in zip(sites, extras, strict=True):
        resolved = resolver.resolve(scope, site.module)
        statement, counted = resolved.statement, []
        for file, name in resolved.used and seen_variants(resolved.used):
            if file != path:
                target = targets.get(file) or targets.setdefault(file, _UsedFile(site, {}, {}))
                target.names[name] = None
                # A signature's types come by no import, but each part or variant comes by the same one.
                if 0 <= statement < count and name == resolved.used[0][1]:
                    target.statements.setdefault(statement, {})[name] = None
                if file not in counted:
                    counted.append(file)
                    target.uses += occurrences
        # In an expression, `a.B` is seldom a package's type. More often `a` is a field inherited from a
        # library's class. So an expression needs at least `a.b.C`.
        if resolved.package and resolved.package.count(".") > (site.module[0] == "?"):
            outside.setdefault(resolved.package, site)
    links = [
        link for file, target in targets.items() for link in _links(view, facts, file, target, module_of)
    ]
    return links, outside


def _links(
    view: View, facts: Facts, file: str, target: _UsedFile, module_of: Callable[[View, str, str], str]
) -> Iterator[Link]:
    """A link for each import through which the file is used, or else one at its first use."""
    uses = target.uses
    for number, inner_names in sorted(target.statements.items()) or [(NO_IMPORT, target.names)]:
        module = module_of(view, file, next(iter(inner_names)))
        site = public_site(target.first, module) if number == NO_IMPORT else facts.imports[number]
        yield Link(site, module, file, tuple(name.replace("/", ".") for name in inner_names), uses=uses)
        uses = 0


def public_site(site: Import, module: str) -> Import:
    """A use, with a name in place of its access path, which means nothing outside this package."""
    return Import(module, (), site.kind, site.line, site.column, site.end_line, site.end_column)


def in_order(links: Iterable[Link]) -> tuple[Link, ...]:
    return tuple(sorted(links, key=lambda link: (link.site.line, link.site.column)))
