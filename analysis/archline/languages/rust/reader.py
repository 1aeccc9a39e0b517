"""The reader of Rust. A file depends on the modules that it names, in a `use` or in its code."""

from collections.abc import Iterator, Sequence

from archline.graph.imports import Import, Link, Role
from archline.languages.comment_places import c_like_comments
from archline.languages.protocol import Facts, Insertion, View
from archline.languages.rust import links, module_tree, paths, scanner
from archline.languages.rust.meanings import MODULE, as_modules
from archline.languages.rust.module_tree import Scope
from archline.languages.rust.summary import GLOB, WHOLE_FILE


def scan(path: str, text: str) -> Facts:
    return scanner.scan(path, text)


def resolve(view: View, path: str, facts: Facts) -> tuple[Link, ...]:
    return links.links_of(view, path, facts)


def module_name(view: View, path: str) -> str:
    return module_tree.module_name(view, path)


def role(view: View, path: str) -> Role | None:
    return module_tree.role_of(view, path)


def origin(view: View, path: str, name: str) -> tuple[str, ...]:
    """A module from which no name is taken defines nothing for its user, and nor does another project."""
    if name == GLOB:
        return ()
    return (path,) if paths.IMPL in name or name == WHOLE_FILE else view.memo(_origins, path, name)


def _origins(view: View, path: str, name: str) -> tuple[str, ...]:
    meanings = paths.meanings_after(view, as_modules([Scope(path)]), tuple(name.split("::")))
    items = [each for each in meanings if each.sort is not MODULE] or meanings
    return tuple(dict.fromkeys(each.scope.file for each in items if each.scope.file))


def unit(view: View, path: str) -> str:
    return path


def cut_hint(path: str, text: str, links: Sequence[Link]) -> str | None:
    return None


def comment_places(path: str, lines: Sequence[str], site: Import | None, words: str) -> Iterator[Insertion]:
    return c_like_comments(lines, site, words)
