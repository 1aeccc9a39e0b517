"""The reader of Kotlin. A file depends on those that declare what it names, with or without an import."""

from collections.abc import Iterator, Sequence

from archline.graph.imports import Import, Link, Role
from archline.graph.paths import basename
from archline.languages.comment_places import c_like_comments
from archline.languages.java.class_path import in_test_set
from archline.languages.java.libraries import external_link, qualified_uses
from archline.languages.kotlin import scanner
from archline.languages.kotlin.resolver import KotlinResolver
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.declarations import Declared, package_of
from archline.languages.name_lookup.links import in_order, links_of_uses, qualified_name
from archline.languages.name_lookup.top_level import visible_members
from archline.languages.protocol import Facts, Insertion, View


def scan(path: str, text: str) -> Facts:
    return scanner.scan(path, text)


def resolve(view: View, path: str, facts: Facts) -> tuple[Link, ...]:
    resolver = KotlinResolver(view, path)
    links, outside = links_of_uses(resolver, facts)
    followed = {link.site for link in links}
    for site, (imported, alias, _) in zip(facts.imports, resolver.names.file_scope.imports, strict=False):
        if site not in followed:
            links += _import_links(resolver, site, imported, alias)
    return in_order([*links, *qualified_uses(resolver.names, outside)])


def _import_links(resolver: KotlinResolver, site: Import, imported: str, alias: str) -> Iterator[Link]:
    """The links of an import that no use led to. It may give an operator, or extend an unknown type."""
    names = resolver.names
    if alias == summary.WILDCARD and names.has_package(imported):
        return
    declarations = _imported(resolver, imported)
    if not declarations:
        yield external_link(names, site, imported, may_be_function=alias != summary.WILDCARD)
    for path, name in declarations:
        if path != names.path:
            yield Link(site, qualified_name(names.view, path, name), path, (name.replace("/", "."),))


def _imported(resolver: KotlinResolver, imported: str) -> list[Declared]:
    """A type, or the top-level members of a name, or else the type that must hold such a member."""
    names, (holder, _, name) = resolver.names, imported.rpartition(".")
    if type_ := names.canonical(imported):
        return list(resolver.variants(type_))
    members = (each for step in (name, f"{name}(") for each in visible_members(names, holder, step))
    if found := list(dict.fromkeys(member.declarations[0] for member in members)):
        return found
    return [type_] if (type_ := names.canonical(holder)) else []


def module_name(view: View, path: str) -> str:
    """A dot in the stem, as in `Clock.jvm.kt`, would look like a package's."""
    return summary.qualified(package_of(view, path), basename(path).removesuffix(".kt").replace(".", "_"))


def role(view: View, path: str) -> Role | None:
    """A build may name its source sets freely, as in `jvmTest` or `testDemoDebug`."""
    return Role.TEST if in_test_set(path) else None


def unit(view: View, path: str) -> str:
    return path


def cut_hint(path: str, text: str, links: Sequence[Link]) -> str | None:
    return None


def comment_places(path: str, lines: Sequence[str], site: Import | None, words: str) -> Iterator[Insertion]:
    return c_like_comments(lines, site, words)
