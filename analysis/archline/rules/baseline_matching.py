"""What a baseline accepts in the code as it is now."""

from collections.abc import Callable, Collection, Iterable

from msgspec.structs import replace

from archline.graph.codebase import Change, Codebase, Reference
from archline.graph.imports import FileEdge
from archline.rules.baseline.file_format import (
    ORDER,
    TANGLED,
    Baseline,
    BaselineEntry,
    findings_in,
)
from archline.rules.baseline.listings import Listings, listing_names, listings
from archline.rules.baseline.renames import RenameTracker
from archline.rules.findings import Violation
from archline.rules.moved_imports import followed_entries


class BaselineEntries:
    """Follows the entries of a baseline through renamed files and moved code."""

    def __init__(self, codebase: Codebase, baseline: Baseline, reference: Reference | None) -> None:
        self._codebase, self._reference = codebase, reference
        self._renames = RenameTracker(codebase, baseline, reference)
        self._fingerprints = baseline.fingerprints
        self.has_baseline = baseline.exists
        self.in_force = self._with_followed()  # `accepted`, and the imports that have followed their code.

    @property
    def accepted(self) -> frozenset[BaselineEntry]:
        """The baseline's own entries, under the present paths."""
        return self._renames.entries

    def update(self, change: Change) -> bool:
        """Catch up with a change. Returns whether the entries changed."""
        has_renamed = self._renames.update(change)
        if not (has_renamed or (self.accepted and change.touched)):
            return False
        before, self.in_force = self.in_force, self._with_followed()
        return has_renamed or self.in_force != before

    def new_cycles(self, left_out: Collection[FileEdge]) -> Iterable[Violation]:
        """Those that run through an accepted import, and through none of the edges that are left out."""
        from archline.rules.accepted_tangles import new_cycles

        accepted = _edges(findings_in(self.in_force))
        return new_cycles(self._codebase, accepted, self._tangled_edges(), self._listings(), left_out)

    def has_unrecorded_tangle(self, is_sought_in: Callable[[str], bool]) -> bool:
        from archline.rules.accepted_tangles import has_unrecorded_tangle

        entries = (entry for entry in findings_in(self.accepted) if is_sought_in(entry.source))
        return has_unrecorded_tangle(self._codebase, _edges(entries), self._listings())

    def tangles_around(self, entries: Iterable[BaselineEntry]) -> set[BaselineEntry]:
        """The entries that record the cycles which now run through the imports of these."""
        from archline.rules.accepted_tangles import tangle_entries

        return tangle_entries(self._codebase, _edges(findings_in(entries)), self._tangled_edges())

    def baseline_with(self, entries: Collection[BaselineEntry], is_addition: bool) -> Baseline:
        """A baseline of these entries. An addition leaves alone the listings that other entries rest on."""
        baseline = self._renames.baseline_with(entries)
        names = listing_names(entries) - listing_names(self.accepted if is_addition else ())
        listed = listings(names, self._codebase.edges, self._fingerprints, baseline.fingerprints)
        return replace(baseline, fingerprints={**baseline.fingerprints, **listed})

    def is_unlisted(self, path: str) -> bool:
        """Is the file's folder without a listing, as in a baseline that Archline 0.1 wrote?"""
        return not self._listings().covers(path)

    def _listings(self) -> Listings:
        return Listings(self._fingerprints, self._renames.renames)

    def _tangled_edges(self) -> set[FileEdge]:
        return _edges(entry for entry in self.accepted if entry.code == TANGLED)

    def _with_followed(self) -> frozenset[BaselineEntry]:
        movable = [entry for entry in self.accepted if entry.code not in (TANGLED, ORDER)]
        return self.accepted | followed_entries(self._codebase, self._reference, movable, self._listings())


def _edges(entries: Iterable[BaselineEntry]) -> set[FileEdge]:
    return {(entry.source, entry.target) for entry in entries}
