"""Brings a baseline up to date with the code."""

from archline.api.project import Project
from archline.api.quick_fixes import can_baseline
from archline.rules.checker import Checker
from archline.rules.codes import INFERRED
from archline.rules.findings import Finding
from archline.rules.suppression.baseline import CHAIN_END, Baseline, BaselineEntry


def updated_baseline(project: Project) -> Baseline:
    """One that accepts every present finding under the project's folder, and no former one."""
    checker = project.checker
    disabled = project.loaded.settings.disable

    def is_unjudged(entry: BaselineEntry) -> bool:
        if project.shown(entry.source) is None or (project.scope and entry.code == CHAIN_END):
            return True
        is_off = entry.code in disabled or (entry.code in INFERRED and not checker.infers)
        return is_off and entry.is_in(project.codebase)

    def findings_of(checker: Checker, paths: set[str]) -> list[Finding]:
        return [each for path in paths if project.shown(path) is not None for each in checker.findings(path)]

    # Entries that still hold are kept, so that the side of a cycle which is blamed never flips.
    present = findings_of(checker, {*checker.flagged(), *(entry.source for entry in checker.accepted)})
    baseline = checker.baseline_of(present, filter(is_unjudged, checker.accepted))
    # Entries that were each of no more use can together close a cycle.
    while True:
        checker = Checker(project.codebase, project.loaded, None, baseline, excuse_reference=False)
        left = list(filter(can_baseline, findings_of(checker, set(checker.flagged()))))
        fuller = checker.baseline_of(left, baseline.entries) if left else baseline
        if fuller.entries == baseline.entries:
            return baseline
        baseline = fuller
