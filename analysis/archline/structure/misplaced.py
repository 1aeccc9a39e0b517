"""Files that have nothing to do with their own folder, and much to do with one other.

A file's *features* are what it imports, what imports it, and the words of its name. An import or importer
is evidence for the folder at its other end. Every feature is evidence for the folders of the file's
*peers*, which are the other files that have that feature.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import lru_cache
from heapq import nlargest
from math import log1p, sqrt

from msgspec import Struct

from archline.graph.imports import Role
from archline.graph.indexed import Graph
from archline.graph.paths import basename, is_within, join, parent
from archline.languages.file_names import FOLDER_STEMS, is_entry
from archline.languages.registry import LANGUAGES

# Files with these stems take their meaning from their folder, so they are never misplaced.
_FIXED_STEMS = FOLDER_STEMS.union(*(language.fixed_stems for language in LANGUAGES))
# Unlike the words that name subsystems, these leave out fragments such as the `To` of `addToCart`.
_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]{2,}")

# A feature that this many files have says nothing, and to skip it keeps the cost linear.
_MOST_PEERS = 100

# Where more than one source in this many seems misplaced, folders follow some other logic. The surest stay.
_SOURCES_PER_HINT = 50

# A hint needs this much more for it than against it, which sets how rare a false one is.
_MARGIN = 3.25
_LEAD = 0.5  # Of the better folder over the next. A file that fits two equally belongs to neither.
_WIDELY_USED = 10  # With this many importers for each one in the better folder, a file serves everyone.
# The weights are rounded from logistic regressions on files moved at random. This favours a move:
_COHESION = 3.0  # The other files of its folder import each other.
# These count against it:
_OWN = 2.0  # The score of its own folder.
_RIVAL = 0.5  # The score of the next best folder.
_PRECEDENT = 1.5  # Other files of its folder deal with the better one too.
_SHARED = 1.0  # The share of its importers outside the better folder.
_CLIENT = 2.0  # It only uses the better folder, and as other outsiders do.
_SUBFOLDER = 1.0  # It deals with a subfolder of its own.
_ALREADY_INSIDE = 1.5  # Its folder is inside the better one.


class _FeatureWeights(Struct, frozen=True):
    """What a kind of feature adds to a folder's score."""

    end: float  # For holding the import's other end, and more so the fewer files share that end.
    any_end: float  # Once, for holding the other end of any such import.
    share: float  # For the share of the peers that it holds.
    surprise: float  # For holding more of the peers than its size would explain.


_IMPORT = _FeatureWeights(end=1.5, any_end=0.75, share=2.0, surprise=1.25)
_IMPORTER = _FeatureWeights(end=2.25, any_end=1.0, share=1.5, surprise=1.5)
_NAME = _FeatureWeights(end=0.0, any_end=0.0, share=2.0, surprise=1.25)


class Misplacement(Struct, frozen=True):
    path: str
    folder: str  # The better one. The root is "".
    reason: str  # A full sentence.


def misplaced_files(graph: Graph) -> tuple[Misplacement, ...]:
    """The source files that belong with another folder, in the order of their paths."""
    index = _FolderIndex(graph.product_only().without_tests())
    moves = [(*move, file) for file in index.candidates() if (move := _better_folder(index, file))]
    surest = nlargest(max(graph.roles.count(Role.SOURCE) // _SOURCES_PER_HINT, 1), moves)
    hints = (Misplacement(graph.nodes[file], to, _reason(index, file, to)) for _, to, file in surest)
    return tuple(sorted(hints, key=lambda hint: hint.path))


def is_movable(path: str) -> bool:
    """Whether the file could stand in another folder and mean the same."""
    return basename(path).partition(".")[0] not in _FIXED_STEMS and not is_entry(path)


@lru_cache(maxsize=1 << 16)
def _words(name: str) -> tuple[str, ...]:
    stem = name.partition(".")[0] if is_movable(name) else ""
    return tuple(sorted({word.lower().removesuffix("s") for word in _WORD.findall(stem)}))


def _suffix(path: str) -> str:
    return basename(path).rpartition(".")[2] if "." in basename(path) else ""


class _FolderIndex:
    """Indexes of a graph without tests. What few files need is worked out on demand."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.paths = frozenset(graph.nodes)
        self.folder = list(map(parent, graph.nodes))
        self.imports: list[list[int]] = [[] for _ in graph.nodes]
        self.importers: list[list[int]] = [[] for _ in graph.nodes]
        self.with_inner_edge: set[int] = set()  # The files with an edge that stays in their folder.
        # One pass fills all three, several times faster than `Graph.successors` and `predecessors` would.
        folder, imports, importers, mark = self.folder, self.imports, self.importers, self.with_inner_edge.add
        for source, target in zip(graph.sources, graph.targets, strict=True):
            if source != target:
                imports[source].append(target)
                importers[target].append(source)
                if folder[source] == folder[target]:
                    mark(source)
                    mark(target)
        self.members: dict[str, list[int]] = defaultdict(list)
        self.named: dict[str, list[int]] = defaultdict(list)
        for file, path in enumerate(graph.nodes):
            if graph.roles[file] != Role.TEST:
                self.members[self.folder[file]].append(file)
                for word in _words(basename(path)):
                    self.named[word].append(file)
        self.size = sum(map(len, self.members.values()))
        self._counts: dict[Hashable, Counter[str]] = {}
        self._suffixes: dict[str, set[str]] = {}
        self._connected: dict[str, tuple[int, int]] = {}

    def candidates(self) -> list[int]:
        """The movable sources that have edges, but none within their folder."""
        return [
            file
            for file, path in enumerate(self.graph.nodes)
            if file not in self.with_inner_edge
            and self.graph.roles[file] == Role.SOURCE
            # A script at the top, such as `manage.py`, stands where people look for it.
            and (self.importers[file] or (self.imports[file] and self.folder[file]))
            and is_movable(path)
        ]

    def count_by_folder(self, feature: Hashable, files: Sequence[int]) -> Counter[str]:
        """How many of the files that have this feature are in each folder."""
        if feature not in self._counts:
            self._counts[feature] = Counter(map(self.folder.__getitem__, files))
        return self._counts[feature]

    def cohesion(self, folder: str) -> float | None:
        """The chance that another file here has an edge within the folder, or None if none has any edge."""
        if folder not in self._connected:
            connected = [file for file in self.members[folder] if self.imports[file] or self.importers[file]]
            self._connected[folder] = len(connected), len(self.with_inner_edge.intersection(connected))
        connected_count, inner = self._connected[folder]
        return (inner + 0.5) / connected_count if connected_count > 1 else None

    def has_precedent(self, file: int, other: str) -> bool:
        """Whether a neighbour in the file's folder deals with the other folder in the same direction."""
        own = self.folder[file]
        for direction, edges in (("out", self.imports), ("in", self.importers)):
            if (direction, own) not in self._counts:
                self.count_by_folder(
                    (direction, own), [end for member in self.members[own] for end in edges[member]]
                )
            if 0 < self.count_in(other, edges[file]) < self._counts[direction, own][other]:
                return True
        return False

    def count_in(self, folder: str, files: Sequence[int]) -> int:
        return sum(self.folder[file] == folder for file in files)

    def could_hold(self, folder: str, path: str) -> bool:
        """Whether the name is free there, and it has sources of the same sort: headers stay with headers."""
        if folder not in self._suffixes:
            nodes, roles = self.graph.nodes, self.graph.roles
            sources = (file for file in self.members[folder] if roles[file] == Role.SOURCE)
            self._suffixes[folder] = {_suffix(nodes[file]) for file in sources}
        return _suffix(path) in self._suffixes[folder] and join(folder, basename(path)) not in self.paths


def _better_folder(index: _FolderIndex, file: int) -> tuple[float, str] | None:
    """The margin by which the evidence favours a move, and the folder."""
    path, own = index.graph.nodes[file], index.folder[file]
    cohesion = index.cohesion(own)
    if cohesion is None:
        return None  # The folder was made for this file.
    importers = index.importers[file]
    if len(importers) > _MOST_PEERS:
        return None
    scores = _scores(index, file)
    margin = _COHESION * cohesion - _OWN * scores.pop(own, 0.0)
    if margin + max(scores.values()) < _MARGIN:
        return None
    ranked = sorted(scores, key=lambda folder: (-scores[folder], folder))
    fitting = (folder for folder in ranked if index.could_hold(folder, path))
    best, rival = next(fitting, None), next(fitting, None)
    ends = index.imports[file] + importers
    # Ask for an edge too, as peers alone would gather the like-named files of all plugins in one folder.
    if best is None or not index.count_in(best, ends):
        return None
    rival_score = 0.0 if rival is None else scores[rival]
    if scores[best] < rival_score + _LEAD:
        return None
    users = index.count_in(best, importers)
    if len(importers) >= _WIDELY_USED * max(users, 1):
        return None
    against = (
        _RIVAL * rival_score
        + _PRECEDENT * index.has_precedent(file, best)
        + _SHARED * (len(importers) - users) / max(len(importers), 1)
        + _CLIENT * (0.0 if users else _outside_share(index, file, best))
        + _SUBFOLDER * any(is_within(index.folder[end], own) for end in ends)
        + _ALREADY_INSIDE * is_within(own, best)
    )
    margin += scores[best] - against
    return (margin, best) if margin >= _MARGIN else None


def _outside_share(index: _FolderIndex, file: int, folder: str) -> float:
    """Of the folder's files that this one imports, the least share of importers outside the folder."""
    used = (end for end in index.imports[file] if index.folder[end] == folder)
    inside = (
        (index.count_by_folder((True, end), index.importers[end])[folder] + 0.5) / len(index.importers[end])
        for end in used
    )
    return 1 - max(inside, default=0.0)


def _scores(index: _FolderIndex, file: int) -> dict[str, float]:
    """How well the file would fit each folder that one of its features is evidence for."""
    own = index.folder[file]
    scores: dict[str, float] = defaultdict(float)

    def add_peers(feature: Hashable, peers: Sequence[int], weights: _FeatureWeights, part: float) -> None:
        if not 1 < len(peers) <= _MOST_PEERS:
            return
        for folder, count in index.count_by_folder(feature, peers).items():
            if share := (count - (folder == own)) / len(peers):
                expected = (len(index.members[folder]) - (folder == own) + 2) / index.size
                scores[folder] += part * (
                    weights.share * share + weights.surprise * log1p(share / expected / 10)
                )

    for weights, ends, peers_of in (
        (_IMPORT, index.imports[file], index.importers),
        (_IMPORTER, index.importers[file], index.imports),
    ):
        for folder in {index.folder[end] for end in ends}:
            scores[folder] += weights.any_end
        for end in ends:
            # Many imports are better evidence than few, but not in proportion.
            part = 1 / sqrt(len(ends))
            scores[index.folder[end]] += part * weights.end / sqrt(len(peers_of[end]))
            add_peers((weights is _IMPORT, end), peers_of[end], weights, part)
    words = _words(basename(index.graph.nodes[file]))
    for word in words:
        add_peers(word, index.named[word], _NAME, 1 / sqrt(len(words)))
    return scores


def _reason(index: _FolderIndex, file: int, folder: str) -> str:
    """The plainest evidence for the folder, and the lack of any for the present one."""
    imports, importers = index.imports[file], index.importers[file]
    facts = []
    if users := index.count_in(folder, importers):
        facts.append(_some_of(users, len(importers), "import it" if len(importers) > 1 else "imports it"))
    if used := index.count_in(folder, imports):
        facts.append(_some_of(used, len(imports), "it imports"))
    if len(facts) < 2 and (similar := _similar_name(index, file, folder)):
        facts.append(f"it is named like {similar}")
    evidence = ", and ".join(facts)
    return f"{evidence[0].upper()}{evidence[1:]}. No import joins it to a file beside it."


def _some_of(some: int, total: int, clause: str) -> str:
    if total == 1:
        return f"the only file that {clause} is there"
    if some == total:
        return f"{'both' if total == 2 else f'all {total}'} files that {clause} are there"
    return f"{some} of the {total} files that {clause} {'is' if some == 1 else 'are'} there"


def _similar_name(index: _FolderIndex, file: int, folder: str) -> str | None:
    """The name in the folder that is most like the file's, if they share a third of their words."""
    words = set(_words(basename(index.graph.nodes[file])))
    alike = (other for word in words if len(index.named[word]) <= _MOST_PEERS for other in index.named[word])
    names = sorted({basename(index.graph.nodes[other]) for other in alike if index.folder[other] == folder})

    def likeness(name: str) -> float:
        return len(words.intersection(_words(name))) / len(words.union(_words(name)))

    return max((name for name in names if likeness(name) >= 1 / 3), key=likeness, default=None)
