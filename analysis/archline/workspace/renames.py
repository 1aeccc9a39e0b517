"""Pairs the files that have gone with the files that they became."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from itertools import takewhile
from operator import eq

from archline.graph.paths import basename, join, parent

_LEAST_SIMILARITY = 0.5
_TOO_COMMON = 50  # A line in more files than this tells nothing, and would make the pairing quadratic.
_MOST_CANDIDATES = 60


def _lines(text: str) -> frozenset[str]:
    return frozenset(filter(None, map(str.strip, text.split("\n"))))


class Renames:
    """Remembers each newcomer's likenesses, so that an edit costs one file's comparison."""

    def __init__(self, earlier_texts: Mapping[str, str]) -> None:
        self.gone = earlier_texts.keys()
        self._lines = {path: _lines(text) for path, text in earlier_texts.items()}
        self._holders: dict[Collection[str], list[str]] = {}  # By line, and by all of a file's lines.
        for path, lines in sorted(self._lines.items()):
            for line in (lines, *lines):
                self._holders.setdefault(line, []).append(path)
        self._likenesses: dict[str, list[tuple[tuple[float, int], str, str]]] = {}

    def forget(self, path: str) -> None:
        self._likenesses.pop(path, None)

    def pair(self, newcomers: Collection[str], text_of: Callable[[str], str | None]) -> dict[str, str]:
        """Earlier path to present path."""
        for path in newcomers:
            if path not in self._likenesses:
                self._likenesses[path] = self._compare(path, _lines(text_of(path) or ""))
        renames: dict[str, str] = {}
        taken = set()
        for _, old, new in sorted(
            (each for path in newcomers for each in self._likenesses[path]), reverse=True
        ):
            if old not in renames and new not in taken:
                renames[old] = new
                taken.add(new)
        # What is left, such as an empty `__init__.py`, goes where its neighbours went.
        moves = Counter(move for old, new in sorted(renames.items()) for move in _folder_moves(old, new))
        destinations = {old: new for (old, new), _ in reversed(moves.most_common())}
        for old in sorted(self.gone - renames.keys()):
            new = join(destinations.get(parent(old), parent(old)), basename(old))
            if new in newcomers and new not in taken:
                renames[old] = new
                taken.add(new)
        return renames

    def _compare(self, path: str, lines: frozenset[str]) -> list[tuple[tuple[float, int], str, str]]:
        if not lines:
            return []
        holders = [self._holders.get(line, ()) for line in (lines, *sorted(lines))]
        shared = Counter(old for files in holders if len(files) <= _TOO_COMMON for old in files)
        likenesses = []
        for old, _ in shared.most_common(_MOST_CANDIDATES):
            similarity = len(lines & self._lines[old]) / max(len(lines), len(self._lines[old]))
            # A moved file often has all its imports rewritten, so the same name counts for something.
            if similarity >= _LEAST_SIMILARITY / (1 + (basename(old) == basename(path))):
                likenesses.append(((similarity, _common_ends(old, path)), old, path))
        return likenesses


def _common_ends(old: str, new: str) -> int:
    return sum(sum(takewhile(bool, map(eq, old[::way], new[::way]))) for way in (1, -1))


def _folder_moves(old: str, new: str) -> list[tuple[str, str]]:
    moves = []
    while old and new and basename(old) == basename(new):
        old, new = parent(old), parent(new)
        moves.append((old, new))
    return moves
