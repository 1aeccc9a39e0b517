"""The reader of Java. A file depends on the types that it uses, whether or not it imports them."""

import re
from collections.abc import Iterator, Sequence
from typing import cast

from msgspec import Struct

from archline.graph.imports import Import, Link
from archline.graph.paths import basename
from archline.languages.comment_places import c_like_comments
from archline.languages.java import scanner, summary
from archline.languages.java.class_path import package_of
from archline.languages.java.expressions import AccessResolver
from archline.languages.java.header import MODULE_PREFIX
from archline.languages.java.type_names import NO_IMPORT, TypeNames, has_package
from archline.languages.protocol import Facts, Insertion, View

# In a library's name, only the convention of capitals tells where the package ends and the type begins.
_FULL_NAME = re.compile(r"((?:[a-z_][\w$]*+\.)++)([A-Z][\w$]*+)")


class _UsedFile(Struct, gc=False):
    """How the file being resolved uses another. Dictionaries of None are ordered sets of inner names."""

    first: Import
    names: dict[str, None]
    statements: dict[int, dict[str, None]]  # The names that each import gave.
    uses: int = 0


def scan(path: str, text: str) -> Facts:
    return scanner.scan(path, text)


def resolve(view: View, path: str, facts: Facts) -> tuple[Link, ...]:
    resolver = AccessResolver(view, path)
    count = len(resolver.names.file_scope.statements)
    targets: dict[str, _UsedFile] = {}
    external: dict[str, Import] = {}
    for site in facts.imports[count:]:
        scope, occurrences = cast(tuple[str, int], site.extra)
        resolved = resolver.resolve(scope, site.module)
        statement, counted = resolved.statement, []
        for file, name in resolved.used:
            if file != path:
                target = targets.get(file) or targets.setdefault(file, _UsedFile(site, {}, {}))
                target.names[name] = None
                if statement != NO_IMPORT:
                    target.statements.setdefault(statement, {})[name] = None
                if file not in counted:
                    counted.append(file)
                    target.uses += occurrences
            statement = NO_IMPORT
        # In an expression, `a.B` is seldom a package's type. More often `a` is a field inherited from a
        # library's class. So an expression needs at least `a.b.C`.
        if resolved.package.count(".") > (site.module[0] == "?") and _FULL_NAME.fullmatch(resolved.package):
            external.setdefault(resolved.package, site)
    links = [link for file, target in targets.items() for link in _links(view, facts, file, target)]
    links += [
        _external_link(resolver.names, _public_site(site, name), name) for name, site in external.items()
    ]
    links += _external_imports(resolver.names, facts.imports[:count])
    return tuple(sorted(links, key=lambda link: (link.site.line, link.site.column)))


def _links(view: View, facts: Facts, file: str, target: _UsedFile) -> Iterator[Link]:
    """A link for each import through which the file is used, or else one at its first use."""
    package, uses = view.memo(package_of, file), target.uses
    for number, inner_names in sorted(target.statements.items()) or [(NO_IMPORT, target.names)]:
        names = tuple(name.replace("/", ".") for name in inner_names)
        module = summary.qualified(package, names[0].partition(".")[0])
        site = _public_site(target.first, module) if number == NO_IMPORT else facts.imports[number]
        yield Link(site, module, file, names, uses=uses)
        uses = 0


def _public_site(site: Import, module: str) -> Import:
    """A use, with its type's name in place of its access path, which means nothing outside this package."""
    return Import(module, (), site.kind, site.line, site.column, site.end_line, site.end_column)


def _external_imports(names: TypeNames, sites: tuple[Import, ...]) -> Iterator[Link]:
    """The links of imports from outside the workspace. They count even if unused, as we cannot tell."""
    for site, (imported, is_static) in zip(sites, names.file_scope.statements, strict=True):
        is_wildcard = imported.endswith(".*")
        name = imported.rpartition(".")[0] if is_static or is_wildcard else imported
        if name.startswith(MODULE_PREFIX):
            # Which packages a module exports is not read. Only the platform's surely hold no file of ours.
            module = name.removeprefix(MODULE_PREFIX)
            yield Link(site, module, None, unresolved=not module.startswith(("java.", "jdk.")))
        elif not names.canonical(name) and not (is_wildcard and names.view.memo(has_package, name)):
            yield _external_link(names, site, name)


def _external_link(names: TypeNames, site: Import, name: str) -> Link:
    """A link to a type that was not found. It is unresolved if its package is in the workspace."""
    full = _FULL_NAME.match(name)
    return Link(site, name, None, unresolved=bool(full and names.view.memo(has_package, full[1][:-1])))


def module_name(view: View, path: str) -> str:
    return summary.qualified(view.memo(package_of, path), basename(path).removesuffix(".java"))


def origin(view: View, path: str, name: str) -> str:
    return path


def unit(view: View, path: str) -> str:
    return path


def cut_hint(path: str, text: str, links: Sequence[Link]) -> str | None:
    return None


def comment_places(path: str, lines: Sequence[str], site: Import | None, words: str) -> Iterator[Insertion]:
    return c_like_comments(lines, site, words)
