"""Brings a baseline up to date with the code."""

from pathlib import Path
from typing import TYPE_CHECKING

from archline.api.queries.check import settings_mistakes
from archline.api.results import BaselineUpdate
from archline.api.snapshot import Snapshot
from archline.api.state import ProjectState
from archline.errors import ArchlineError
from archline.rules.checker import Checker
from archline.rules.codes import INFERRED, NOT_ON_IMPORTS
from archline.rules.findings import Finding
from archline.rules.suppression.baseline import (
    BASELINE_NAME,
    CHAIN_END,
    Baseline,
    BaselineEntry,
    findings_in,
    parse_baseline,
    write_baseline,
)
from archline.settings.loading import read_settings_file

if TYPE_CHECKING:
    from archline.api.live import LiveProject


def can_baseline(finding: Finding) -> bool:
    return not finding.known and finding.code not in NOT_ON_IMPORTS


def update_baseline(snapshot: Snapshot) -> BaselineUpdate:
    """Write a baseline that accepts the snapshot's findings. Later snapshots read it."""
    state = snapshot.state
    for mistake in settings_mistakes(state.checker):
        raise ArchlineError(mistake.message, str(state.root / mistake.path), mistake.line)
    baseline = updated_baseline(state)
    write_baseline(state.root, baseline.text())
    before, after = findings_in(state.checker.accepted), findings_in(baseline.entries)
    return BaselineUpdate(len(after), len(after - before), len(before - after), not state.baseline.exists)


def add_to_baseline(project: "LiveProject", finding: Finding) -> Path:
    """Write the finding into the baseline as that is on disk now. Returns the file."""
    file = project.root / BASELINE_NAME
    baseline, added = parse_baseline(read_settings_file(file)), project.checker.baseline_of([finding])
    fuller = Baseline(baseline.entries | added.entries, {**added.fingerprints, **baseline.fingerprints})
    write_baseline(project.root, fuller.text())
    return file


def updated_baseline(state: ProjectState) -> Baseline:
    """One that accepts every present finding under the project's folder, and no former one."""
    checker = state.checker
    disabled = state.loaded.settings.disable

    def is_unchecked(entry: BaselineEntry) -> bool:
        """This run cannot tell whether the entry still holds, so it must stay."""
        if not state.scope.holds(entry.source) or (state.scope.folder and entry.code == CHAIN_END):
            return True
        is_off = entry.code in disabled or (entry.code in INFERRED and not checker.infers)
        return is_off and entry.is_in(state.codebase)

    def findings_of(checker: Checker, paths: set[str]) -> list[Finding]:
        return [each for path in paths if state.scope.holds(path) for each in checker.findings(path)]

    # Entries that still hold are kept, so that the side of a cycle which is blamed never flips.
    present = findings_of(checker, {*checker.flagged(), *(entry.source for entry in checker.accepted)})
    baseline = checker.baseline_of(present, filter(is_unchecked, checker.accepted))
    # Dropping entries puts their imports back into the order, where they can close a cycle. Accept those too.
    while True:
        checker = Checker(state.codebase, state.loaded, None, baseline, excuse_reference=False)
        left = list(filter(can_baseline, findings_of(checker, set(checker.flagged()))))
        fuller = checker.baseline_of(left, baseline.entries) if left else baseline
        if fuller.entries == baseline.entries:
            return baseline
        baseline = fuller
