"""Follows the files that a baseline names to their present paths, with or without history.

A file is known by its features: what it imports, and who takes what from it. Other files count by
their base names, so a renamed folder changes none. A sketch is the lowest few hashes of the features.
"""

from collections.abc import Iterable, Iterator
from zlib import crc32

from archline.graph.codebase import Change, Codebase, Reference
from archline.graph.imports import Link
from archline.graph.paths import basename, parent
from archline.rules.suppression.baseline import Baseline, BaselineEntry

_SKETCH_SIZE = 12
_ALIKE = 0.5  # The likeness above which a file under another name is the same file.
_ALIKE_NAMESAKE = 0.3
_FRESH = 0.75  # A stored sketch this good is kept, so that the baseline's diffs stay small.

Sketch = frozenset[int]


def _stem(path: str) -> str:
    return basename(path).partition(".")[0]


def _features(codebase: Codebase, path: str) -> Iterator[str]:
    for link in codebase.links[path]:
        yield f">{_stem(link.target) if link.target else link.module}"
        yield from (f">.{name}" for name in link.names)
    for importer in codebase.importers.get(path, ()):
        yield f"<{_stem(importer)}"
        yield from (f"<.{name}" for link in codebase.links_between(importer, path) for name in link.names)


def _sketch(codebase: Codebase, path: str) -> Sketch:
    return frozenset(sorted(set(map(_hash, set(_features(codebase, path)))))[:_SKETCH_SIZE])


def _hash(feature: str) -> int:
    # The multiplication mixes the bits, as a checksum of like texts is too regular.
    return crc32(feature.encode(errors="replace")) * 0x9E3779B1 >> 16 & 0xFFFF


def _parsed(sketch: str) -> Sketch:
    return frozenset(int(sketch[at : at + 4], 16) for at in range(0, len(sketch), 4))


def _likeness(stored: Sketch, present: Sketch, outdated: Sketch = frozenset()) -> float:
    """An estimate of the share of their features that two files have in common.

    An outdated feature names a file that is gone too, so any one unknown feature may be its new form.
    """
    common = stored & present
    if not common:
        return 0.0
    sample = frozenset(sorted(stored | present)[:_SKETCH_SIZE])
    renamed = min(len(sample & outdated - present), len(sample - stored))
    return (len(common & sample) + renamed) / (len(sample) - renamed)


def _has_only_lost(stored: Sketch, present: Sketch, outdated: Sketch) -> bool:
    """Could deleting imports and renaming files have made the one of the other?"""
    sample = frozenset(sorted(stored | present)[:_SKETCH_SIZE])
    return len(sample - stored) <= len(sample & stored & outdated - present)


def _unplaced(links: Iterable[Link]) -> list[tuple[str | None, str, tuple[str, ...]]]:
    return [(link.target, link.module, link.names) for link in links]


class Follower:
    """Holds the baseline's entries under the present paths."""

    def __init__(self, codebase: Codebase, baseline: Baseline, reference: Reference | None) -> None:
        self._codebase, self._baseline, self._reference = codebase, baseline, reference
        self._named = {path for entry in baseline.entries for path in (entry.source, entry.target)}
        self._moves: dict[str, str] = {}
        self.entries = baseline.entries
        self._survey()
        self._follow()

    def update(self, change: Change) -> bool:
        """Catch up. Returns whether the entries changed."""
        if change.reshaped:
            self._survey()
        elif not self._lost or not any(
            map(self._may_matter, set[str]().union(*map(self._forget, change.touched)))
        ):
            return False
        return self._follow()

    def holding(self, entries: Iterable[BaselineEntry]) -> Baseline:
        """A baseline of these entries, with a sketch of each file that they name."""
        entries = frozenset(entries)
        stored = {self._moves.get(path, path): sketch for path, sketch in self._baseline.sketches.items()}
        sketches = {}
        for path in {path for entry in entries for path in (entry.source, entry.target)}:
            if path in self._codebase.edges:
                sketch = _sketch(self._codebase, path)
                if _likeness(sketch, _parsed(stored.get(path, ""))) < _FRESH:
                    stored[path] = "".join(f"{value:04x}" for value in sorted(sketch))
            if path in stored:
                sketches[path] = stored[path]
        return Baseline(entries, sketches, exists=True)

    def _survey(self) -> None:
        files, sketches = self._codebase.edges, self._baseline.sketches
        renames = self._reference.renames if self._reference else {}
        gone = self._named - files.keys()
        self._renamed = {path: renames[path] for path in gone if path in renames}
        self._lost = {path: _parsed(sketches[path]) for path in gone - renames.keys() if path in sketches}
        self._outdated = frozenset(
            _hash(way + _stem(path)) for path in gone & sketches.keys() for way in "<>"
        )
        self._sketches: dict[str, Sketch] = {}
        self._considered: set[str] = set()  # The files that stand, or stood, where a lost one would.
        self._links = dict(self._codebase.links) if self._lost else {}
        self._leads = [e for e in self._baseline.entries if e.source in self._lost or e.target in self._lost]
        self._nearby: dict[str, list[str]] = {}  # Files by base name, and by folder.
        for path in files if self._lost else ():
            self._nearby.setdefault(basename(path), []).append(path)
            self._nearby.setdefault(parent(path) + "/", []).append(path)

    def _forget(self, path: str) -> set[str]:
        """Drop the sketches that an edit has changed. Returns those of files that could be lost ones."""
        before, self._links[path] = self._links[path], self._codebase.links[path]
        edited = set(_unplaced(before)) ^ set(_unplaced(self._links[path]))
        changed = {end for target, _, _ in edited for end in (path, target or path)}
        for end in changed:
            self._sketches.pop(end, None)
        ends = {self._moves.get(end, end) for entry in self._leads for end in (entry.source, entry.target)}
        if not changed.isdisjoint(ends):
            self._considered |= changed - ends
        return changed & self._considered

    def _may_matter(self, path: str) -> bool:
        return path in self._moves.values() or any(self._resemblance(lost, path) for lost in self._lost)

    def _resemblance(self, lost: str, path: str) -> float:
        """The likeness of the two, or 0 if it is too little for them to be one file."""
        if path not in self._sketches:
            self._sketches[path] = _sketch(self._codebase, path)
        sketches = self._lost[lost], self._sketches[path], self._outdated
        likeness = _likeness(*sketches)
        is_alike = likeness > (_ALIKE_NAMESAKE if basename(lost) == basename(path) else _ALIKE)
        # A file that the baseline names was there all along, so it takes more to pass for a lost one.
        is_remnant = path not in self._named and _has_only_lost(*sketches)
        return likeness if is_alike or is_remnant else 0

    def _follow(self) -> bool:
        moves = dict(self._renamed)
        # A file that is found may lead to its neighbours.
        while found := self._matches(moves):
            moves |= found
        if moves == self._moves:
            return False
        self._moves = moves
        self.entries = frozenset(
            BaselineEntry(moves.get(e.source, e.source), moves.get(e.target, e.target), e.code, e.contract)
            for e in self._baseline.entries
        )
        return True

    def _matches(self, moves: dict[str, str]) -> dict[str, str]:
        """Pair lost paths with the files most like them, one to one."""
        taken = set(moves.values())
        pairs = {pair for entry in self._leads for pair in self._candidates(entry, moves)}
        self._considered.update(path for _, path in pairs)
        ranked = []
        for lost, path in pairs:
            if (
                path not in taken
                and not self._coexisted(lost, path)
                and (likeness := self._resemblance(lost, path))
            ):
                shared = len(set(lost.split("/")) & set(path.split("/")))
                doubts = (path in self._named) + (basename(lost) != basename(path))
                ranked.append((-likeness, doubts, -shared, lost, path))
        found: dict[str, str] = {}
        for *_, lost, path in sorted(ranked):
            if lost not in found and path not in taken:
                found[lost] = path
                taken.add(path)
        return found

    def _candidates(self, entry: BaselineEntry, moves: dict[str, str]) -> Iterator[tuple[str, str]]:
        """The files that could be a lost end of the entry, as they stand where it would."""
        edges, importers = self._codebase.edges, self._codebase.importers
        source, target = moves.get(entry.source, entry.source), moves.get(entry.target, entry.target)
        for lost, other, neighbours in ((source, target, importers), (target, source, edges)):
            if lost not in self._lost:
                continue
            if other in edges:
                yield from ((lost, path) for path in neighbours.get(other, ()))
            else:
                for key in (basename(lost), parent(lost) + "/"):
                    yield from ((lost, path) for path in self._nearby.get(key, ()))

    def _coexisted(self, lost: str, path: str) -> bool:
        earlier = self._reference.codebase.edges if self._reference else {}
        return lost in earlier and path in earlier
