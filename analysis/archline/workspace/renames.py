"""Detects renames, by pairing each removed file with the most similar added one."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from itertools import takewhile
from operator import eq

from archline.graph.paths import basename, join, parent

_LEAST_SIMILARITY = 0.5
_TOO_COMMON = 50  # A line in more files than this tells nothing, and would make the pairing quadratic.
_MOST_CANDIDATES = 60

# A rank (the similarity of the texts, then of the paths), the removed path, and the added path.
_RenameCandidate = tuple[tuple[float, int], str, str]


def _lines(text: str) -> frozenset[str]:
    return frozenset(filter(None, map(str.strip, text.split("\n"))))


class Renames:
    """Caches the candidates for each added file, so that an edit costs the comparison of one file."""

    def __init__(self, earlier_texts: Mapping[str, str]) -> None:
        self.gone = earlier_texts.keys()
        self._lines = {path: _lines(text) for path, text in earlier_texts.items()}
        # The removed files that hold each line, and each whole set of lines.
        self._holders: dict[Collection[str], list[str]] = {}
        for path, lines in sorted(self._lines.items()):
            for line in (lines, *lines):
                self._holders.setdefault(line, []).append(path)
        self._candidates: dict[str, list[_RenameCandidate]] = {}

    def forget(self, path: str) -> None:
        """Compare this added file again, as its text has changed."""
        self._candidates.pop(path, None)

    def pair(self, added: Collection[str], text_of: Callable[[str], str | None]) -> dict[str, str]:
        """The renames, from the earlier path to the present one."""
        for path in added:
            if path not in self._candidates:
                self._candidates[path] = self._compare(path, _lines(text_of(path) or ""))
        renames: dict[str, str] = {}
        taken = set()
        for _, old, new in sorted((each for path in added for each in self._candidates[path]), reverse=True):
            if old not in renames and new not in taken:
                renames[old] = new
                taken.add(new)
        # A file that is still unpaired, such as an empty `__init__.py`, follows its neighbours.
        moves = Counter(move for old, new in sorted(renames.items()) for move in _folder_moves(old, new))
        destinations = {old: new for (old, new), _ in reversed(moves.most_common())}
        for old in sorted(self.gone - renames.keys()):
            new = join(destinations.get(parent(old), parent(old)), basename(old))
            if new in added and new not in taken:
                renames[old] = new
                taken.add(new)
        return renames

    def _compare(self, path: str, lines: frozenset[str]) -> list[_RenameCandidate]:
        """The removed files that are similar enough to this added one."""
        if not lines:
            return []
        holders = [self._holders.get(line, ()) for line in (lines, *sorted(lines))]
        shared = Counter(old for files in holders if len(files) <= _TOO_COMMON for old in files)
        candidates = []
        for old, _ in shared.most_common(_MOST_CANDIDATES):
            similarity = len(lines & self._lines[old]) / max(len(lines), len(self._lines[old]))
            # A moved file often has all its imports rewritten, so the same name counts for something.
            if similarity >= _LEAST_SIMILARITY / (1 + (basename(old) == basename(path))):
                candidates.append(((similarity, _common_ends(old, path)), old, path))
        return candidates


def _common_ends(old: str, new: str) -> int:
    """How many characters two paths share at their starts and at their ends."""
    return sum(sum(takewhile(bool, map(eq, old[::way], new[::way]))) for way in (1, -1))


def _folder_moves(old: str, new: str) -> list[tuple[str, str]]:
    """The folder moves that a rename suggests. For `a/x/f` to `b/x/f`: `a/x` to `b/x`, and `a` to `b`."""
    moves = []
    while old and new and basename(old) == basename(new):
        old, new = parent(old), parent(new)
        moves.append((old, new))
    return moves
