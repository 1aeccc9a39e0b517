"""What a reviewer expects of a step, beyond that it works."""

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property

from archline.graph.codebase import Codebase
from archline.graph.declaration_graph import DeclarationGraph
from archline.graph.declarations import Declaration, FileDeclarations
from archline.graph.imports import Role
from archline.graph.paths import ancestors, basename, is_within, join, parent
from archline.languages.file_names import is_entry
from archline.languages.registry import SUFFIXES, language_of
from archline.languages.rewriting import Sources
from archline.languages.words import singular
from archline.refactoring.naming import SYNONYMS, FileNamer, has_module_names
from archline.refactoring.themes import (
    GATHERED_SORTS,
    plural,
    sort_of,
    spelling,
    subjects,
    themes_of,
    words_of_file,
)

_GREATEST_SHARE, _MOST_LINES = 2 / 3, 600
_FEWEST_LINES = 15
_AMPLE_LINES = 50  # With so many left, a file is still one in its own right.
_MANUAL_SUFFIXES = (".md", ".mdx", ".rst", ".txt")
_MANUAL_PAGE = re.compile(r"(?<!\.txt)$|(^|/)docs?/")  # A text file is one only among the docs.
_HISTORY = re.compile(r"change|history|news|release", re.IGNORECASE)


class Customs:
    def __init__(
        self, sources: Sources, declarations: DeclarationGraph, is_open: Callable[[str], bool]
    ) -> None:
        self._sources, self._declarations, self._is_open = sources, declarations, is_open
        self._package_of = cache(self._find_package)

    @cached_property
    def _namer(self) -> FileNamer:
        return FileNamer(self._sources, self._declarations)

    def may_change(self, path: str) -> bool:
        return self._is_open(path) and self._sources.codebase.roles.get(path, Role.SOURCE) == Role.SOURCE

    def may_bypass(self, path: str, barrel: str) -> bool:
        """Another package's barrel is its interface."""
        return self._package_of(path) == self._package_of(barrel)

    def _find_package(self, path: str) -> str | None:
        """The nearest folder with a manifest."""
        language, files = language_of(path), self._sources.files()
        names = language.manifests if language else ()
        return next((f for f in ancestors(path) if any(join(f, name) in files for name in names)), None)

    def must_stay(self, path: str, group: list[Declaration]) -> bool:
        return is_heart(path, self._declarations.file(path), group)

    def destinations(self, path: str, group: list[Declaration]) -> list[str]:
        """The best file that exists, and the best new one. There is none for a bag of unrelated things."""
        themes = themes_of(path, group, words_of_file(path))
        found: list[str] = []
        for destination in self._namer.files_for(path, group, themes):
            if destination not in self._sources.codebase.edges:
                return [*found[:1], destination]
            found += [destination] * self.may_change(destination)
        return found[:1]

    def ways_to_keep(self, path: str, group: list[Declaration]) -> list[bool]:
        public = {name for each in group if each.is_public for name in each.names}
        if public and (is_entry(path) or self._is_in_manifest(path)):
            return [True]
        if not withdraws(path, group):
            return [False]
        return [True] if any(map(self._is_documented, public)) else [True, False]

    def may_withdraw(self, path: str, group: list[Declaration]) -> bool:
        """Can the names leave a module that anyone can import? Not if code may look them up as it runs."""
        codebase = self._sources.codebase
        for name in (name for each in group if each.is_public for name in each.names):
            for other in self._sources.containing(name, SUFFIXES):
                is_taken = any(name in link.names for link in codebase.links.get(other, ()))
                is_known = is_taken or other == path or path in codebase.edges.get(other, ())
                if not is_known and re.search(rf"\b{name}\b", self._sources.text(other) or ""):
                    return False
        return True

    def _is_in_manifest(self, path: str) -> bool:
        """Manifests name the built file, so only the stems are compared."""
        language, stem = language_of(path), re.escape(basename(path).partition(".")[0])
        names = language.manifests if language else ()
        texts = (self._sources.text(join(folder, name)) for folder in ancestors(path) for name in names)
        return any(re.search(rf'/{stem}\.[\w.]+"', text) for text in texts if text)

    def _is_documented(self, name: str) -> bool:
        """Is it among the words of the project's manual?"""
        paths = self._sources.containing(name, _MANUAL_SUFFIXES)
        pages = (path for path in paths if _MANUAL_PAGE.search(path) and not _HISTORY.search(path))
        word = re.compile(rf"\b{re.escape(name)}\b")
        return any(word.search(self._sources.text(page) or "") for page in pages)


def is_open_to_outsiders(path: str) -> bool:
    """Could code outside the project import this file, although no manifest lists it?"""
    return has_module_names(path) and not re.search(r"(^|/)_(?!_)", path)


def withdraws(path: str, group: Sequence[Declaration]) -> bool:
    """Could outside code miss these, if their file no longer offered them?"""
    return is_open_to_outsiders(path) and any(each.is_public for each in group)


def is_tiny(group: Sequence[Declaration]) -> bool:
    """Is this too little for a file of its own? Constants, exceptions and types are often kept apart."""
    is_short = sum(each.line_count for each in group) < _FEWEST_LINES
    return is_short and len(group) == 1 and sort_of(group[0]) not in GATHERED_SORTS


def is_home_for(path: str, group: Sequence[Declaration]) -> bool:
    """Would one look for these in a file of this name?"""
    stem = basename(path).partition(".")[0]
    words = {word for each in group for word in subjects(each.names[0])}
    sorts = {plural(sort_of(each)) for each in group}
    is_of_sort = all(stem in SYNONYMS.get(sort, (sort,)) for sort in sorts)
    return is_of_sort or not words.isdisjoint(words_of_file(path))


def is_among_users(path: str, codebase: Codebase) -> bool:
    """Does the file's folder hold most of the source files that import it?"""
    users = [each for each in codebase.importers.get(path, ()) if codebase.roles[each] == Role.SOURCE]
    return 2 * sum(is_within(each, parent(path)) for each in users) > len(users)


def is_heart(path: str, file: FileDeclarations, group: Sequence[Declaration]) -> bool:
    """What a file is named after stays in it, as does enough of its code. A barrel is better with none."""
    lines, total = (sum(each.line_count for each in some) for some in (group, file.declarations))
    is_most = lines > _GREATEST_SHARE * total and total - lines < _AMPLE_LINES and not is_entry(path)
    return is_most or lines > _MOST_LINES or any(_is_named_after(path, each) for each in group)


def _is_named_after(path: str, declaration: Declaration) -> bool:
    """By its own name, or as a class in a file of errors. `VNode` is the namesake of `vnode`."""
    stem = "".join(spelling(basename(path).partition(".")[0]))
    is_of_sort = declaration.word == "class" and stem in SYNONYMS["exceptions"]
    return is_of_sort or singular(stem) == singular("".join(spelling(declaration.names[0])))
