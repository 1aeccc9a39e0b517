"""What a baseline accepts in the code as it is now, and the entries that would accept more."""

from collections.abc import Iterable

from archline.graph.codebase import Change, Codebase, Reference
from archline.rules.codes import NOT_ON_IMPORTS
from archline.rules.declared.rule_set import RuleSet
from archline.rules.findings import Finding
from archline.rules.moved_imports import followed_entries
from archline.rules.suppression.baseline import CHAIN_END, Baseline, BaselineEntry
from archline.rules.suppression.baseline_renames import RenameTracker


class BaselineEntries:
    """Follows the entries of a baseline through renamed files and moved code."""

    def __init__(self, codebase: Codebase, baseline: Baseline, reference: Reference | None) -> None:
        self._codebase, self._reference = codebase, reference
        self._renames = RenameTracker(codebase, baseline, reference)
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

    def baseline_with(self, entries: Iterable[BaselineEntry]) -> Baseline:
        return self._renames.baseline_with(entries)

    def _with_followed(self) -> frozenset[BaselineEntry]:
        return self.accepted | followed_entries(self._codebase, self._reference, self.accepted)


def entries_accepting(findings: Iterable[Finding], rule_set: RuleSet) -> set[BaselineEntry]:
    """One for each finding, and one for the last edge of each chain that a rule found."""
    entries = {
        BaselineEntry(each.span.path, each.target or "", each.code, each.contract or "")
        for each in findings
        if each.code not in NOT_ON_IMPORTS
    }
    for checker in rule_set.checkers:
        edges = [(entry.source, entry.target) for entry in entries if entry.contract == checker.name]
        ends = checker.chain_ends(edges) - set(edges)
        entries.update(BaselineEntry(*edge, CHAIN_END, checker.name) for edge in ends)
    return entries
