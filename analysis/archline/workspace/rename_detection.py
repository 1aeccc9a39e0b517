"""Detects renames, by pairing each removed file with the most similar added one."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import takewhile
from operator import eq

from archline.graph.paths import ancestors, basename, join, parent
from archline.workspace.file_systems import folded

_LEAST_SIMILARITY = 0.5
_TOO_COMMON = 50  # A line in more files than this tells nothing, and would make the pairing quadratic.
_MOST_CANDIDATES = 60
_LEAST_FILES_FOR_MOVE = 3  # How many paths must agree that a folder has moved, if no text does.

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
        # The removed files whose paths end in the same names. These tell apart files that are all alike.
        self._namesakes: dict[str, list[str]] = {}
        for path in sorted(self._lines):
            for end in _ends(path):
                self._namesakes.setdefault(end, []).append(path)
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
        ranked = moves.most_common() + self._moves_by_path(set(added) - taken, renames)
        destinations = {old: new for (old, new), _ in reversed(ranked)}
        for old in sorted(self.gone - renames.keys()):
            folder = next((folder for folder in ancestors(old) if folder in destinations), "")
            new = join(destinations.get(folder, ""), old[len(folder) :].lstrip("/"))
            if new in added and new not in taken:
                renames[old] = new
                taken.add(new)
        return renames

    def _moves_by_path(self, added: set[str], paired: Collection[str]) -> list[tuple[tuple[str, str], int]]:
        """The folder moves that paths alone suggest, each with its number of files, the likeliest first."""
        moves: Counter[tuple[str, str]] = Counter()
        for path in sorted(added):
            end = self._longest_end(path)
            if "/" in end and len(namesakes := self._namesakes[end]) == 1 and namesakes[0] not in paired:
                moves.update(_folder_moves(namesakes[0], path))
        return [each for each in moves.most_common() if each[1] >= _LEAST_FILES_FOR_MOVE]

    def _longest_end(self, path: str) -> str:
        """The most of the path's end that a removed file shares."""
        return next((end for end in _ends(path) if end in self._namesakes), "")

    def _compare(self, path: str, lines: frozenset[str]) -> list[_RenameCandidate]:
        """The removed files that are similar enough to this added one."""
        end = self._longest_end(path)
        namesakes = self._namesakes.get(end, [])
        if same := [old for old in namesakes if folded(old) == folded(path)]:
            return [((2.0, 0), old, path) for old in same]  # Only the spelling differs, whatever the text.
        namesakes = namesakes if len(namesakes) <= _TOO_COMMON else []
        if not lines:
            # A base name alone says too little about an empty file.
            empty = [old for old in namesakes if not self._lines[old] and "/" in end]
            return [((1.0, _common_ends(old, path)), old, path) for old in empty]
        holders = [self._holders.get(line, ()) for line in (lines, *sorted(lines))]
        shared = Counter(old for files in holders if len(files) <= _TOO_COMMON for old in files)
        candidates = []
        for old in {*namesakes, *(old for old, _ in shared.most_common(_MOST_CANDIDATES))}:
            similarity = len(lines & self._lines[old]) / max(len(lines), len(self._lines[old]))
            # A moved file often has all its imports rewritten, so the same name counts for something.
            if similarity >= _LEAST_SIMILARITY / (1 + (basename(old) == basename(path))):
                candidates.append(((similarity, _common_ends(old, path)), old, path))
        return candidates


def _ends(path: str) -> Iterator[str]:
    """The path, then the path without its first folder, and so on. Case and Unicode form are set aside."""
    names = folded(path).split("/")
    return ("/".join(names[start:]) for start in range(len(names)))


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
