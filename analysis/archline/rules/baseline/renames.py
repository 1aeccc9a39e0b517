"""Follows the files that a baseline names to their present paths, so that a rename brings back no finding.

Where there is a reference, its renames are used. But a baseline can be older than any history at hand, so
it also stores a *fingerprint* of each file. This is made from the file's *features*: what it imports (`>`),
and who takes what from it (`<`). Say that `db/rows.py` has `from web.views import render`, and that
`shop/cart.py` takes `Row` from it. Its features are then

    >views   >.render   <cart   <.Row

Other files count only by their stems, so renaming a folder changes no feature. The fingerprint is the
lowest 12 hashes of the features. This is a bottom-k MinHash sketch: from two of them, one can estimate the
share of their features that two files have in common, which is their Jaccard similarity.

A file is *missing* if the baseline names it, it was deleted, and the reference knows no new path for it. If
`db/rows.py` of the entry `db/rows.py -> web/views.py` is missing, the candidates are the files that now
import `web/views.py`. The most similar of them takes its place, if it is similar enough.
"""

from collections.abc import Iterable, Iterator
from itertools import filterfalse

from archline.graph.codebase import Change, Codebase, Reference
from archline.graph.imports import Link
from archline.graph.paths import basename, parent
from archline.rules.baseline.file_format import Baseline, BaselineEntry
from archline.rules.baseline.hashes import hash_of, hashes_as_text, hashes_from_text
from archline.rules.baseline.listings import Listings

_FINGERPRINT_SIZE = 12
# The similarity above which a candidate is the missing file. With the same base name, less will do.
_SAME_FILE = 0.5
_SAME_FILE_IF_SAME_NAME = 0.3
# A stored fingerprint that is still this similar is not rewritten, so that the baseline's diffs stay small.
_STILL_CURRENT = 0.75

Fingerprint = frozenset[int]


def _stem(path: str) -> str:
    return basename(path).partition(".")[0]


def _features(codebase: Codebase, path: str) -> Iterator[str]:
    for link in codebase.links[path]:
        yield f">{_stem(link.target) if link.target else link.module}"
        yield from (f">.{name}" for name in link.names)
    for importer in codebase.importers.get(path, ()):
        yield f"<{_stem(importer)}"
        yield from (f"<.{name}" for link in codebase.links_between(importer, path) for name in link.names)


def _lowest(hashes: Iterable[int]) -> Fingerprint:
    return frozenset(sorted(hashes)[:_FINGERPRINT_SIZE])


def _fingerprint(codebase: Codebase, path: str) -> Fingerprint:
    return _lowest(set(map(hash_of, set(_features(codebase, path)))))


def _similarity(stored: Fingerprint, present: Fingerprint, outdated: frozenset[int] = frozenset()) -> float:
    """An estimate of the share of their features that two files have in common.

    The lowest hashes of both files together are a random sample of all their features. An `outdated`
    feature names another file that is gone too, and may have been renamed along with this one. So it is
    paired with any one feature that is new, and the two count as one that the files share.
    """
    common = stored & present
    if not common:
        return 0.0
    sample = _lowest(stored | present)
    renamed = min(len(sample & outdated - present), len(sample - stored))
    return (len(common & sample) + renamed) / (len(sample) - renamed)


def _has_gained_nothing(stored: Fingerprint, present: Fingerprint, outdated: frozenset[int]) -> bool:
    """Could deleting imports and renaming files, and no other change, have led from the one to the other?"""
    sample = _lowest(stored | present)
    return len(sample - stored) <= len(sample & stored & outdated - present)


def _without_positions(links: Iterable[Link]) -> set[tuple[str | None, str, tuple[str, ...]]]:
    return {(link.target, link.module, link.names) for link in links}


class RenameTracker:
    """Holds the baseline's entries under the present paths, as `entries`."""

    def __init__(self, codebase: Codebase, baseline: Baseline, reference: Reference | None) -> None:
        self._codebase, self._baseline, self._reference = codebase, baseline, reference
        self._in_baseline = {path for entry in baseline.entries for path in (entry.source, entry.target)}
        self.renames: dict[str, str] = {}  # From the path in the baseline to the present one.
        self.entries = baseline.entries
        self._find_missing()
        self._apply_renames()

    def update(self, change: Change) -> bool:
        """Catch up with a change. Returns whether the entries changed."""
        if change.reshaped:
            self._find_missing()
            return self._apply_renames()
        if not self._missing:
            return False
        changed_candidates = set[str]().union(*map(self._note_edit, change.touched))
        return any(map(self._may_be_renamed, changed_candidates)) and self._apply_renames()

    def baseline_with(self, entries: Iterable[BaselineEntry]) -> Baseline:
        """A baseline of these entries, with a fingerprint of each file that they name."""
        entries = frozenset(entries)
        stored = {self.renames.get(path, path): text for path, text in self._baseline.fingerprints.items()}
        fingerprints = {}
        for path in {path for entry in entries for path in (entry.source, entry.target)}:
            if path in self._codebase.edges:
                present = _fingerprint(self._codebase, path)
                if _similarity(present, hashes_from_text(stored.get(path, ""))) < _STILL_CURRENT:
                    stored[path] = hashes_as_text(present)
            if path in stored:
                fingerprints[path] = stored[path]
        return Baseline(entries, fingerprints, exists=True, is_unseen=self._baseline.is_unseen)

    def _find_missing(self) -> None:
        """Start afresh from the files that there now are."""
        files, stored = self._codebase.edges, self._baseline.fingerprints
        renames = self._reference.renames if self._reference else {}
        gone = self._in_baseline - files.keys()
        self._reference_renames = {path: renames[path] for path in gone if path in renames}
        lost = filterfalse(self._baseline.is_unseen, (gone - renames.keys()) & stored.keys())
        self._missing = {path: hashes_from_text(stored[path]) for path in lost}
        self._entries_of_missing = [
            e for e in self._baseline.entries if e.source in self._missing or e.target in self._missing
        ]
        self._outdated_features = frozenset(
            hash_of(direction + _stem(path)) for path in gone & stored.keys() for direction in "<>"
        )
        self._fingerprints: dict[str, Fingerprint] = {}  # Of present files, made when first needed.
        self._candidates: set[str] = set()  # Every file that is or was a candidate for a missing one.
        self._last_links = dict(self._codebase.links) if self._missing else {}  # To see what an edit changes.
        self._by_name_or_folder: dict[str, list[str]] = {}  # A folder's key ends in "/".
        for path in files if self._missing else ():
            self._by_name_or_folder.setdefault(basename(path), []).append(path)
            self._by_name_or_folder.setdefault(parent(path) + "/", []).append(path)

    def _note_edit(self, path: str) -> set[str]:
        """Drop the fingerprints that an edit to a file has changed. Returns the candidates among them."""
        before, self._last_links[path] = self._last_links[path], self._codebase.links[path]
        edited = _without_positions(before) ^ _without_positions(self._last_links[path])
        changed = {end for target, _, _ in edited for end in (path, target or path)}
        for end in changed:
            self._fingerprints.pop(end, None)
        # A new import to or from one end of an entry can make a candidate for its other end.
        ends = {self.renames.get(end, end) for e in self._entries_of_missing for end in (e.source, e.target)}
        if not changed.isdisjoint(ends):
            self._candidates |= changed - ends
        return changed & self._candidates

    def _may_be_renamed(self, path: str) -> bool:
        """Is the file taken for a missing one, or could it now be?"""
        return path in self.renames.values() or any(self._score(missing, path) for missing in self._missing)

    def _score(self, missing: str, path: str) -> float:
        """The similarity of a missing file and a present one, or 0 if they cannot be the same file."""
        if path not in self._fingerprints:
            self._fingerprints[path] = _fingerprint(self._codebase, path)
        compared = self._missing[missing], self._fingerprints[path], self._outdated_features
        similarity = _similarity(*compared)
        if similarity > (_SAME_FILE_IF_SAME_NAME if basename(missing) == basename(path) else _SAME_FILE):
            return similarity
        # Deleting imports must never bring back a finding, however little of the file is left. But a file
        # that the baseline names was there all along, and passes for a missing one only if it is similar.
        return similarity if path not in self._in_baseline and _has_gained_nothing(*compared) else 0

    def _apply_renames(self) -> bool:
        """Work out the renames, and apply them to the entries. Returns whether they changed."""
        renames = dict(self._reference_renames)
        # Once one end of an entry is found, its neighbours are the candidates for the other end.
        while found := self._match_missing(renames):
            renames |= found
        if renames == self.renames:
            return False
        self.renames = renames
        self.entries = self._baseline.renamed(renames).entries
        return True

    def _match_missing(self, renames: dict[str, str]) -> dict[str, str]:
        """Further renames: missing files paired one to one with candidates, the most similar first."""
        taken, listed = set(renames.values()), Listings(self._baseline.fingerprints, {})
        pairs = {pair for entry in self._entries_of_missing for pair in self._candidate_pairs(entry, renames)}
        self._candidates.update(path for _, path in pairs)
        ranked = []
        for missing, path in pairs:
            if (
                path not in taken
                and not self._coexisted(missing, path)
                and (score := self._score(missing, path))
            ):
                # Ties go to an equal fingerprint, to a new file with the same name, and to the nearest.
                was_there = path in self._in_baseline or listed.had(path)
                doubts = was_there + (basename(missing) != basename(path))
                shared_segments = len(set(missing.split("/")) & set(path.split("/")))
                has_changed = self._missing[missing] != self._fingerprints[path]
                ranked.append((-score, has_changed, doubts, -shared_segments, missing, path))
        found: dict[str, str] = {}
        for *_, missing, path in sorted(ranked):
            if missing not in found and path not in taken:
                found[missing] = path
                taken.add(path)
        return found

    def _candidate_pairs(self, entry: BaselineEntry, renames: dict[str, str]) -> Iterator[tuple[str, str]]:
        """Each missing end of the entry, with each file that it could have become.

        Those are the neighbours of the other end. If that is no present file either, they are the files
        with the missing one's base name, and those in its folder.
        """
        edges, importers = self._codebase.edges, self._codebase.importers
        source, target = renames.get(entry.source, entry.source), renames.get(entry.target, entry.target)
        for end, other, neighbours in ((source, target, importers), (target, source, edges)):
            if end not in self._missing:
                continue
            if other in edges:
                yield from ((end, path) for path in neighbours.get(other, ()))
            else:
                for key in (basename(end), parent(end) + "/"):
                    yield from ((end, path) for path in self._by_name_or_folder.get(key, ()))

    def _coexisted(self, missing: str, path: str) -> bool:
        """Did the reference have both? Then the one is not the other under a new name."""
        earlier = self._reference.codebase.edges if self._reference else {}
        return missing in earlier and path in earlier
