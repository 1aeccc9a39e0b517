"""The reader of Java. A file depends on the types that it uses, whether or not it imports them."""

from collections.abc import Iterator, Sequence

from archline.graph.imports import Import, Link
from archline.graph.paths import basename
from archline.languages.comment_places import c_like_comments
from archline.languages.java import scanner
from archline.languages.java.header import MODULE_PREFIX
from archline.languages.java.libraries import external_link, qualified_uses
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.declarations import package_of
from archline.languages.name_lookup.expressions import AccessResolver
from archline.languages.name_lookup.links import in_order, links_of_uses
from archline.languages.name_lookup.sites import without_unfollowed
from archline.languages.name_lookup.type_names import TypeNames
from archline.languages.protocol import Facts, Insertion, View


def scan(path: str, text: str) -> Facts:
    return scanner.scan(path, text)


def resolve(view: View, path: str, facts: Facts) -> tuple[Link, ...]:
    resolver = AccessResolver(view, path)
    facts, unfollowed = without_unfollowed(facts)
    links, outside = links_of_uses(resolver, facts)
    gaps = (site for site in unfollowed if not site.extra or resolver.names.canonical(site.extra))
    links += (Link(site, site.module, None, unresolved=True) for site in gaps)
    links += qualified_uses(resolver.names, outside)
    return in_order([*links, *_external_imports(resolver.names, facts.imports)])


def _external_imports(names: TypeNames, sites: tuple[Import, ...]) -> Iterator[Link]:
    """The links of imports from outside the workspace. They count even if unused, as we cannot tell."""
    for site, (imported, alias, flags) in zip(sites, names.file_scope.imports, strict=False):
        is_wildcard = alias == summary.WILDCARD
        name = imported.rpartition(".")[0] if flags & summary.STATIC and not is_wildcard else imported
        if name.startswith(MODULE_PREFIX):
            # Which packages a module exports is not read. Only the platform's surely hold no file of ours.
            module = name.removeprefix(MODULE_PREFIX)
            yield Link(site, module, None, unresolved=not module.startswith(("java.", "jdk.")))
        elif not names.canonical(name) and not (is_wildcard and names.has_package(name)):
            yield external_link(names, site, name)


def module_name(view: View, path: str) -> str:
    return summary.qualified(package_of(view, path), basename(path).removesuffix(".java"))


def unit(view: View, path: str) -> str:
    return path


def cut_hint(path: str, text: str, links: Sequence[Link]) -> str | None:
    return None


def comment_places(path: str, lines: Sequence[str], site: Import | None, words: str) -> Iterator[Insertion]:
    return c_like_comments(lines, site, words)
