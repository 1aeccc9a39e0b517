"""The reader of Java. An edge is a type that is used."""

import re
from collections.abc import Iterator, Sequence
from typing import cast

from msgspec import Struct

from archline.graph.imports import Import, Link
from archline.graph.paths import basename
from archline.languages.java import model, scanner
from archline.languages.java.expressions import Chains
from archline.languages.java.modules import package_of
from archline.languages.java.types import NO_IMPORT, TypeNames, has_package
from archline.languages.protocol import Facts, View

# Where a library's package ends and its type begins, only the custom of capitals can tell.
_FULL_NAME = re.compile(r"((?:[a-z_][\w$]*+\.)++)([A-Z][\w$]*+)")


class _Target(Struct, gc=False):
    first: Import
    names: dict[str, None]
    statements: dict[int, dict[str, None]]  # The names that each import gave.
    uses: int = 0


def scan(path: str, text: str) -> Facts:
    return scanner.scan(path, text)


def resolve(view: View, path: str, facts: Facts) -> tuple[Link, ...]:
    chains = Chains(view, path)
    count = len(chains.names.outline.statements)
    targets: dict[str, _Target] = {}
    outside: dict[str, Import] = {}
    for site in facts.imports[count:]:
        scope, occurrences = cast(tuple[str, int], site.extra)
        meaning = chains.meaning(scope, site.module)
        statement, counted = meaning.statement, []
        for file, name in meaning.used:
            if file != path:
                target = targets.get(file) or targets.setdefault(file, _Target(site, {}, {}))
                target.names[name] = None
                if statement != NO_IMPORT:
                    target.statements.setdefault(statement, {})[name] = None
                if file not in counted:
                    counted.append(file)
                    target.uses += occurrences
            statement = NO_IMPORT
        # `a.B` in an expression is more often a field of a variable that a library's class hands down.
        if meaning.package.count(".") > (site.module[0] == "?") and _FULL_NAME.fullmatch(meaning.package):
            outside.setdefault(meaning.package, site)
    links = [link for file, target in targets.items() for link in _links(view, facts, file, target)]
    links += [_outside(chains.names, _shown(site, name), name) for name, site in outside.items()]
    links += _other_imports(chains.names, facts.imports[:count])
    return tuple(sorted(links, key=lambda link: (link.site.line, link.site.column)))


def _links(view: View, facts: Facts, file: str, target: _Target) -> Iterator[Link]:
    """One for each import through which the file is used, else one at the first use."""
    package, uses = view.memo(package_of, file), target.uses
    for number, inner_names in sorted(target.statements.items()) or [(NO_IMPORT, target.names)]:
        names = tuple(name.replace("/", ".") for name in inner_names)
        module = model.qualified(package, names[0].partition(".")[0])
        site = _shown(target.first, module) if number == NO_IMPORT else facts.imports[number]
        yield Link(site, module, file, names, uses=uses)
        uses = 0


def _shown(site: Import, module: str) -> Import:
    """A use under the name of its type, since chains mean nothing to others."""
    return Import(module, (), site.kind, site.line, site.column, site.end_line, site.end_column)


def _other_imports(names: TypeNames, sites: tuple[Import, ...]) -> Iterator[Link]:
    """The imports of what is not in the workspace. Whether a library's types are used cannot be known."""
    for site, (imported, is_static) in zip(sites, names.outline.statements, strict=True):
        is_wildcard = imported.endswith(".*")
        name = imported.rpartition(".")[0] if is_static or is_wildcard else imported
        if not names.canonical(name) and not (is_wildcard and names.view.memo(has_package, name)):
            yield _outside(names, site, name)


def _outside(names: TypeNames, site: Import, name: str) -> Link:
    """It is unresolved if its package is ours."""
    full = _FULL_NAME.match(name)
    return Link(site, name, None, unresolved=bool(full and names.view.memo(has_package, full[1][:-1])))


def module_name(view: View, path: str) -> str:
    return model.qualified(view.memo(package_of, path), basename(path).removesuffix(".java"))


def origin(view: View, path: str, name: str) -> str:
    return path


def unit(view: View, path: str) -> str:
    return path


def cut_hint(path: str, text: str, links: Sequence[Link]) -> str | None:
    return None
