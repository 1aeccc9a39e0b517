"""Finds the text that may still refer to what has moved, in files of any kind."""

import re
from collections.abc import Iterable, Iterator, Mapping

from archline.graph.paths import basename
from archline.languages.rewriting import Mention
from archline.refactoring.sources import ProjectSources
from archline.workspace.workspace import surprising_skips


def mentions_of_paths(
    before: ProjectSources, after: ProjectSources, moved: Mapping[str, str]
) -> list[Mention]:
    """Where an old path stands, or enough of its end to tell it from any other, on a line that is kept."""
    moves = after.moves_since(before)
    found: list[Mention] = []
    for old in moved:
        ending = _telling_end(old, before.files())
        # A folder's bare name is an ordinary word, unless it is written as a path.
        is_word = "/" not in ending and old not in moves
        whole = r"(?![\w-]|\.\w)"
        as_path = re.escape(old if "/" in old else f"./{old}")
        after_it = rf"(?:/|(?<={as_path}){whole})" if is_word else whole
        expression = re.compile(rf"(?<![\w.-]){re.escape(ending)}{after_it}")
        for path in before.containing(ending):
            kept = set((after.text(moves.get(path, path)) or "").split("\n"))
            found += (each for each in _lines(before, path, expression) if each.text in kept)
    return [Mention(each.path, each.line, each.text.strip()) for each in found]


def mentions_in_unread_files(sources: ProjectSources, words: Iterable[str]) -> list[Mention]:
    """A source file that could not be analysed may import anything."""
    expression = re.compile(rf"\b(?:{'|'.join(map(re.escape, words))})\b")
    unread = (path for path, _ in surprising_skips(sources.frozen.skipped))
    found = (each for path in unread for each in _lines(sources, path, expression))
    return [Mention(each.path, each.line, each.text.strip()) for each in found]


def _telling_end(path: str, files: Iterable[str]) -> str:
    name, parts = basename(path), path.split("/")
    others = [f"/{file}/" for file in files if name in file and not f"{file}/".startswith(f"{path}/")]
    endings = ("/".join(parts[start:]) for start in reversed(range(len(parts))))
    return next((end for end in endings if not any(f"/{end}/" in other for other in others)), path)


def _lines(sources: ProjectSources, path: str, expression: re.Pattern[str]) -> Iterator[Mention]:
    for number, line in enumerate((sources.text(path) or "").split("\n")):
        if expression.search(line):
            yield Mention(path, number, line)
