"""Chooses the file for a group of declarations: beside their old one, and named in their folder's style."""

import keyword
import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, count

from archline.graph.declaration_graph import DeclarationGraph
from archline.graph.declarations import Declaration
from archline.graph.paths import ancestors, basename, join, parent
from archline.languages.file_names import is_entry
from archline.languages.registry import language_of
from archline.languages.rewriting import Sources
from archline.languages.words import singular
from archline.refactoring.declarations import declaration_graph
from archline.refactoring.themes import Theme, spelling, subjects, themes_of, without_verb, words_of_file

Style = Callable[[Sequence[str]], str]


def _pascal_case(name: Sequence[str]) -> str:
    return "".join(map(str.capitalize, name))


def _camel_case(name: Sequence[str]) -> str:
    return name[0] + _pascal_case(name[1:])


_STYLES: dict[str, Style] = {
    r"_?[a-z\d]+(_[a-z\d]+)+": "_".join,
    r"_?[a-z\d]+(-[a-z\d]+)+": "-".join,
    r"_?[a-z\d]+([A-Z][a-z\d]*)+": _camel_case,
}
SYNONYMS = {"exceptions": ("exceptions", "errors"), "constants": ("constants", "consts", "const")}
_MOST_WORDS = 4


def new_file_for(sources: Sources, path: str, names: Collection[str]) -> str:
    """A free path for these declarations of a file. Even unrelated ones get a name: that of the largest."""
    declarations = declaration_graph(sources)
    group = [each for each in declarations.file(path).declarations if set(each.names) & set(names)]
    largest = max(group, key=lambda each: (each.is_public, each.line_count))
    themes = themes_of(path, group, words_of_file(path))
    own = spelling(largest.names[0]) or ("shared",)
    # The last resort must end even where the name makes every file look like a test.
    last = (Theme(("shared",) * length) for length in count(1))
    paths = FileNamer(sources, declarations).files_for(
        path, group, chain(themes, [Theme(own, largest), Theme((*own, "base"))], last)
    )
    return next(each for each in paths if sources.text(each) is None)


class FileNamer:
    def __init__(self, sources: Sources, declarations: DeclarationGraph) -> None:
        self._sources, self._declarations = sources, declarations
        self._style, self._has_capitals = cache(self._style_near), cache(self._has_capitals_near)
        self._children: dict[str, set[str]] = {}  # The names in each folder, of files and of folders.
        for path in sources.files():
            for folder in ancestors(path):
                is_known = folder in self._children
                self._children.setdefault(folder, set()).add(basename(path))
                if is_known:
                    break
                path = folder

    def files_for(self, path: str, group: Sequence[Declaration], themes: Iterable[Theme]) -> Iterator[str]:
        """The paths that suit the themes, best first. Those that exist come before new ones."""
        folder, suffix = parent(path), self._suffix(path, group)
        for theme in themes:
            stems = list(self._stems(path, theme))
            for stem in (*SYNONYMS.get(theme.words[0], ()), *stems) if theme.is_sort else stems:
                if (old := join(folder, stem + suffix)) != path and old in self._sources.codebase.edges:
                    yield old
            yield from (join(folder, stem + suffix) for stem in stems if self._is_free(path, stem, suffix))

    def _stems(self, path: str, theme: Theme) -> Iterator[str]:
        old_stem = basename(path).partition(".")[0]
        owner = () if is_entry(path) else tuple(word for word in spelling(old_stem) if subjects(word))
        if set(map(singular, owner)) & set(map(singular, theme.words)):
            owner = ()
        is_private = old_stem.startswith("_") and not is_entry(path)
        is_private |= has_module_names(path) and theme.leader is not None and not theme.leader.is_public
        style, mark = self._style(path), "_" * is_private
        if theme.leader:
            name = theme.leader.names[0]
            if re.fullmatch(r"([A-Z]+[a-z\d]+)+", name) and self._has_capitals(path):
                yield name
            # A script is named after its one function, but a module after what the function deals with.
            is_thing = has_module_names(path) or theme.leader.word != "function"
            choices = [without_verb(theme.words)] * is_thing + [theme.words]
            choices.append((*owner, *choices[0]))
        elif theme.is_sort:
            is_errors = theme.words == ("exceptions",) and not has_module_names(path)
            sort = ("errors",) if is_errors else theme.words
            choices = [sort, (*owner, *sort)]
        else:
            # One word says too little for a script, but a module's name is read after its package's.
            is_enough = bool(theme.words[1:]) or has_module_names(path)
            choices = [theme.words] * is_enough + [(*owner, *theme.words), theme.words]
        short_first = sorted(dict.fromkeys(choices), key=lambda choice: len(choice) > _MOST_WORDS)
        yield from (mark + style(choice) for choice in short_first)
        if is_entry(path) and has_module_names(path):
            # The package goes on offering the names, one of which may be the very name of the module.
            yield f"_{style(short_first[0])}"

    def _stems_in(self, folder: str, path: str) -> list[str]:
        """Of the folder's files that are in the same language as this one."""
        names = (name for name in self._children.get(folder, ()) if language_of(name) is language_of(path))
        return sorted(name.partition(".")[0] for name in names)

    def _style_near(self, path: str) -> Style:
        """How the nearest folder that has names of several words joins them."""
        if has_module_names(path):
            return "_".join
        for folder in ancestors(path):
            stems = self._stems_in(folder, path)
            if votes := Counter(each for stem in stems for each in _STYLES if re.fullmatch(each, stem)):
                return _STYLES[votes.most_common(1)[0][0]]
        return _camel_case

    def _has_capitals_near(self, path: str) -> bool:
        """Does the folder name files just as their classes and components are named?"""
        stems = self._stems_in(parent(path), path)
        return 3 * sum(stem[:1].isupper() for stem in stems) >= len(stems)

    def _suffix(self, path: str, group: Sequence[Declaration]) -> str:
        suffix, language, text = path[path.rfind(".") :], language_of(path), self._sources.text(path) or ""
        if not (language and language.suffix_for):
            return suffix
        lines = text.split("\n")
        code = "\n".join(line for each in group for line in lines[each.line : each.line + each.line_count])
        return language.suffix_for(suffix, text, code)

    def _is_free(self, path: str, stem: str, suffix: str) -> bool:
        """Would nothing else answer to the name, even on a disk that ignores case?"""
        folder, language = parent(path), language_of(path)
        children = self._children.get(folder, set())
        if not language or is_entry(stem + suffix) or re.search(language.test_files, stem + suffix):
            return False
        if any(name.partition(".")[0].lower() == stem.lower() for name in children):
            return False
        if not has_module_names(path):
            return True
        if stem in parent(folder).split("/"):
            return False  # It would be mistaken for the package of that name.
        markers = [join(folder, name) for name in language.package_markers if name in children]
        if keyword.iskeyword(stem) or (not markers and stem in sys.stdlib_module_names):
            return False
        # Loading a module binds its name in its package, over whatever the package had by that name.
        return not any(stem in self._bound_names(marker) for marker in markers)

    def _bound_names(self, path: str) -> set[str | None]:
        return {
            *self._declarations.by_name(path),
            *(e.name for e in self._declarations.file(path).re_exports),
        }


def has_module_names(path: str) -> bool:
    """Is a file of this language imported by a name that must be an identifier, and not by its path?"""
    language = language_of(path)
    return language is not None and language.module_separator == "."
