"""Finds the sources that a glob matches."""

import re
from collections.abc import Iterator

from archline.graph.paths import join
from archline.languages.globs import matches
from archline.languages.protocol import View
from archline.languages.typescript.roles_and_suffixes import LANGUAGE

_WILDCARD = re.compile(r"[*?{]")


def split_pattern(pattern: str) -> tuple[str, str]:
    """The folder before the first wildcard, with its last `/`, and the rest. A plain path has no rest."""
    if not (wildcard := _WILDCARD.search(pattern)):
        return pattern, ""
    end = pattern.rfind("/", 0, wildcard.start()) + 1
    return pattern[:end], pattern[end:]


def sources_matching(view: View, pattern: str) -> list[str]:
    start, rest = split_pattern(pattern)
    if not rest:
        return [start] if start.endswith(LANGUAGE.suffixes) and view.is_file(start) else []
    found = view.memo(sources_below, start.rstrip("/"), "/" in rest or "**" in rest)
    return [path for path in found if matches(rest, path[len(start) :])]


def sources_below(view: View, folder: str, is_deep: bool) -> tuple[str, ...]:
    return tuple(_walk(view, folder, is_deep))


def _walk(view: View, folder: str, is_deep: bool) -> Iterator[str]:
    """Tools pass over hidden names. A link to a folder is not followed, as it may lead in a circle."""
    folder_is_at = view.real(folder)
    for name in view.children(folder):
        path = join(folder, name)
        if name.startswith("."):
            continue
        if name.endswith(LANGUAGE.suffixes) and view.is_file(path):
            yield path
        elif is_deep and view.real(path) == join(folder_is_at, name):
            yield from _walk(view, path, is_deep)
