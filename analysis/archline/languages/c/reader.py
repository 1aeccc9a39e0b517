"""The reader of C and C++."""

import posixpath
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from archline.graph.imports import Import, Kind, Link
from archline.languages.c import scanner
from archline.languages.c.includes import forced_into, header_name
from archline.languages.c.linking import Linker
from archline.languages.c.nearness import in_nearest_folder, is_test_or_example
from archline.languages.c.roles_and_suffixes import INCLUDED_SUFFIXES, LANGUAGE
from archline.languages.c.summary import Form
from archline.languages.c.visibility import imported, included_by, way_to
from archline.languages.comment_places import c_like_comments
from archline.languages.protocol import Facts, Insertion, View


def scan(path: str, text: str) -> Facts:
    return scanner.scan(path, text)


def resolve(view: View, path: str, facts: Facts) -> tuple[Link, ...]:
    links = [
        Link(Import(f'"{header}"', (), Kind.RUNTIME, 0, 0, 0, 0, extra=Form.INCLUDE), header, header)
        for header in view.memo(forced_into, path)
    ]
    uses = []
    for site in facts.imports:
        if not isinstance(site.extra, Form):
            uses.append(site)
            continue
        found = imported(view, path, site.module, site.extra)
        links += [Link(site, target, target) for target in found.targets] or [
            Link(site, header_name(site.module), None, unresolved=found.unresolved)
        ]
    if uses:
        links += _links_to_definitions(view, path, uses)
    return tuple(sorted(links, key=lambda link: (link.site.line, link.site.column)))


def _links_to_definitions(view: View, path: str, uses: Sequence[Import]) -> Iterator[Link]:
    """One for each file, at the first use of it."""
    first_uses: dict[str, Import] = {}
    names: dict[str, dict[str, None]] = {}
    declarers: dict[str, set[str]] = {}
    for site, definition in Linker(view, path).definitions(uses):
        first_uses.setdefault(definition.path, site)
        names.setdefault(definition.path, {})[definition.name] = None
        declarers.setdefault(definition.path, set()).update(definition.declared_in)
    for target, use in first_uses.items():
        headers = [each for each in way_to(view, path, declarers[target]) if each != target]
        header = next(iter(in_nearest_folder(target, headers)), None)
        site = replace(use, module=use.module.strip(".("), extra=None)
        yield Link(site, target, target, tuple(names[target]), header=header)


def module_name(view: View, path: str) -> str:
    return path


def unit(view: View, path: str) -> str:
    """A header's implementation: the file of its stem beside it, or else the only one that includes it."""
    headers, sources = LANGUAGE.header_suffixes, LANGUAGE.implementation_suffixes
    stem, suffix = posixpath.splitext(path)
    if suffix not in INCLUDED_SUFFIXES:
        return path
    if beside := next((stem + other for other in sources if view.is_file(stem + other)), None):
        return beside
    if suffix not in headers:
        header = next((stem + other for other in headers if view.is_file(stem + other)), None)
        return unit(view, header) if header else path
    namesakes = [source for other in sources for source in view.named(posixpath.basename(stem) + other)]
    # Tests and examples are often named after the header that they try out.
    owners = [
        source
        for source in namesakes
        if is_test_or_example(source) == is_test_or_example(path) and path in view.memo(included_by, source)
    ]
    return owners[0] if len(owners) == 1 else path


def cut_hint(path: str, text: str, links: Sequence[Link]) -> str | None:
    return None


def comment_places(path: str, lines: Sequence[str], site: Import | None, words: str) -> Iterator[Insertion]:
    return c_like_comments(lines, site, words)
