"""What CMake's commands make of lists: those of globs, of filters and of a function's keywords."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from archline.graph.paths import join
from archline.languages.c.cmake.variables import Word
from archline.languages.protocol import View

_INCLUDE_FLAG = re.compile(r"(?:^|\s|SHELL:)(?:[-/]I|-isystem)\s*+(\S++)")


def globbed(view: View, pattern: str, is_deep: bool) -> list[str]:
    """If `is_deep`, the last name of the pattern is sought in all the folders below too."""
    *folders, last = pattern.split("/")
    places = [""]
    for name in folders:
        places = [each for place in places for each in _children(view, place, name)]
    for place in places if is_deep else ():
        # A link to a folder is not followed, as it may lead in a circle.
        inner = ((join(place, name), join(view.real(place), name)) for name in view.children(place))
        places += (path for path, real in inner if view.is_folder(path) and view.real(path) == real)
    return [each for place in places for each in _children(view, place, last)]


def _children(view: View, folder: str, pattern: str) -> Iterator[str]:
    return (join(folder, name) for name in view.children(folder) if fnmatchcase(name, pattern))


def filtered(words: Sequence[Word], expression: str, keeps_matches: bool) -> Sequence[Word]:
    try:
        pattern = re.compile(expression.replace("\\\\", "\\").replace("[[", r"[\["))
    except (re.error, RecursionError, OverflowError):
        return words
    return [word for word in words if bool(pattern.search(word.text)) == keeps_matches]


def by_keyword(words: Iterable[Word], keywords: Collection[str]) -> dict[str, list[Word]]:
    """The words after each keyword. Those before the first are under `UNPARSED_ARGUMENTS`."""
    groups: dict[str, list[Word]] = {}
    keyword = "UNPARSED_ARGUMENTS"
    for word in words:
        if word.text in keywords:
            keyword = word.text
        else:
            groups.setdefault(keyword, []).append(word)
    return groups


def in_include_flags(words: Iterable[Word]) -> list[Word]:
    """The folders that a compiler's options name. One may stand in the word after its flag."""
    folders: list[Word] = []
    flag = ""
    for word in words:
        folders += (Word(folder, word.is_optional) for folder in _INCLUDE_FLAG.findall(flag + word.text))
        flag = word.text if word.text in ("-I", "/I", "-isystem") else ""
    return folders
