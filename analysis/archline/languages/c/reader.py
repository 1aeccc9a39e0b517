"""The reader of C and C++."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import cast

from msgspec.structs import replace

from archline.graph.imports import Import, Link
from archline.languages.c import scanner
from archline.languages.c.conventions import LANGUAGE
from archline.languages.c.includes import folder_key, header_name, locate
from archline.languages.comment_places import c_like_comments
from archline.languages.protocol import Facts, Insertion, View


def scan(path: str, text: str) -> Facts:
    return replace(scanner.scan(text), provides=tuple(map(folder_key, sorted(set(path.split("/")[:-1])))))


def resolve(view: View, path: str, facts: Facts) -> tuple[Link, ...]:
    links = []
    for site in facts.imports:
        found = locate(view, path, site.module, bool(site.extra))
        module = found.target or header_name(site.module)
        links.append(Link(site, module, found.target, unresolved=found.unresolved))
    return tuple(links)


def module_name(view: View, path: str) -> str:
    return path


def origin(view: View, path: str, name: str) -> str:
    return path


def unit(view: View, path: str) -> str:
    """A header's implementation: the file of its stem beside it, or else the only one that includes it."""
    headers, sources = LANGUAGE.header_suffixes, LANGUAGE.implementation_suffixes
    stem, suffix = posixpath.splitext(path)
    if suffix in sources:
        return path
    if beside := next((stem + other for other in sources if view.is_file(stem + other)), None):
        return beside
    if suffix not in headers:
        header = next((stem + other for other in headers if view.is_file(stem + other)), None)
        return unit(view, header) if header else path
    namesakes = [source for other in sources for source in view.named(posixpath.basename(stem) + other)]
    owners = [
        source
        for source in namesakes
        if _is_test_or_example(source) == _is_test_or_example(path)
        and path in view.memo(_included_by, source)
    ]
    return owners[0] if len(owners) == 1 else path


def _is_test_or_example(path: str) -> bool:
    """Tests and examples are often named after the header that they try out."""
    *folders, name = path.split("/")
    folder_names = {*LANGUAGE.test_folders, "example", "examples", "samples", "bench", "benchmarks", "fuzz"}
    return bool(folder_names.intersection(folders) or re.search(LANGUAGE.test_files, name))


def _included_by(view: View, source: str) -> frozenset[str | None]:
    includes = cast(tuple[tuple[str, bool], ...], view.summary(source) or ())
    return frozenset(locate(view, source, written, is_next).target for written, is_next in includes)


def cut_hint(path: str, text: str, links: Sequence[Link]) -> str | None:
    return None


def comment_places(path: str, lines: Sequence[str], site: Import | None, words: str) -> Iterator[Insertion]:
    return c_like_comments(lines, site, words)
