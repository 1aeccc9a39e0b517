"""Finds the code that loads the old file of a move in a way that makes no edge in the graph.

That is an import in a page, a test's `requireActual`, a glob or a computed specifier. None is rewritten: each
is listed, and the old file goes on offering what it may need.
"""

import re

from archline.graph.paths import basename, is_within, join, normalised, parent
from archline.languages.globs import matches
from archline.languages.protocol import COMPUTED
from archline.languages.typescript.file_sets import folder_named
from archline.languages.typescript.rewriting.moving_declarations.move_state import Move
from archline.languages.typescript.rewriting.reading.path_literals import (
    PAGES,
    PathLiteral,
    Purpose,
    is_code,
    literals_in,
    mention_of,
)
from archline.languages.typescript.rewriting.reading.scopes import WORD
from archline.languages.typescript.rewriting.reading.top_level import module_at
from archline.languages.typescript.rewriting.specifiers.targets import is_source, target_of

_LOADS_WITHOUT_AN_EDGE = re.compile(r"\.(?:requireActual|importActual|glob|globEager|context)\b")


def needed_by_unlinked_users(move: Move) -> set[str]:
    """Those of the moved exports that the old file must go on offering."""
    sources, needed = move.sources, set[str]()
    for path in _possible_users(move):
        for literal in sources.parsed(literals_in, path):
            names = _names_taken(move, path, literal)
            finds_more = move.is_to_new_file and _is_found_by(move, path, literal, move.new.path)
            if (names or finds_more) and is_code(sources, path, literal):
                needed |= names
                move.mentions.append(mention_of(sources, path, literal))
    return needed


def _possible_users(move: Move) -> list[str]:
    sources = move.sources
    scripts = [
        path
        for path, links in sources.codebase.links.items()
        if is_source(path)
        and (any(link.module == COMPUTED for link in links) or sources.parsed(_may_load_without_edge, path))
    ]
    return [*scripts, *(path for path in sources.files() if path.endswith(PAGES))]


def _may_load_without_edge(path: str, text: str) -> bool:
    return _LOADS_WITHOUT_AN_EDGE.search(text) is not None


def _names_taken(move: Move, path: str, literal: PathLiteral) -> set[str]:
    view, text = move.sources.view, move.sources.text(path) or ""
    if _is_found_by(move, path, literal, move.old.path):
        return set(move.offered)
    is_unlinked = path.endswith(PAGES) or "Actual" in text[literal.opening : literal.start]
    if literal.purpose not in (Purpose.IMPORT, Purpose.REQUIRE) or not is_unlinked:
        return set()
    if target_of(view, path, literal.written) != move.old.path:
        return set()
    if path.endswith(PAGES):
        return {"default", *WORD.findall(text)}.intersection(move.offered)
    # A name that the test imports is repointed with that import, unless it also takes it as a member.
    words = set(WORD.findall(text)) - module_at(move.sources, path).imported.keys()
    return {name for name in move.offered if name in words or re.search(rf"\.{re.escape(name)}\b", text)}


def _is_found_by(move: Move, path: str, literal: PathLiteral, file: str) -> bool:
    """Does the file fit this glob, or this start of a computed specifier?"""
    if literal.purpose not in (Purpose.GLOB, Purpose.PREFIX) or file == path:
        return False
    if (place := folder_named(move.sources.view, path, parent(literal.written) or ".")) is None:
        return False
    place = normalised(join(place, basename(literal.written))) or ""
    if literal.purpose is Purpose.GLOB:
        return matches(place, file)
    return is_within(file, place) if literal.written.endswith("/") else file.startswith(place)
