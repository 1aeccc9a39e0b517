"""Brings a baseline up to date with the code."""

from archline.engine.project import Project
from archline.rules.baseline import CHAIN_END, Baseline, Entry
from archline.rules.codes import INFERRED
from archline.rules.findings import Finding
from archline.rules.fixes import can_baseline
from archline.rules.review import Review


def updated_baseline(project: Project) -> Baseline:
    """One that accepts every present finding under the project's folder, and no former one."""
    review = project.review
    disabled = project.loaded.settings.disable

    def is_unjudged(entry: Entry) -> bool:
        if project.shown(entry.source) is None or (project.scope and entry.code == CHAIN_END):
            return True
        is_off = entry.code in disabled or (entry.code in INFERRED and not review.infers)
        return is_off and entry.is_in(project.codebase)

    def findings_of(review: Review, paths: set[str]) -> list[Finding]:
        return [each for path in paths if project.shown(path) is not None for each in review.findings(path)]

    # Entries that still hold are kept, so that the side of a cycle which is blamed never flips.
    present = findings_of(review, {*review.flagged(), *(entry.source for entry in review.accepted)})
    baseline = review.baseline_of(present, filter(is_unjudged, review.accepted))
    # Entries that were each of no more use can together close a cycle.
    while True:
        review = Review(project.codebase, project.loaded, None, baseline, excuse_reference=False)
        left = list(filter(can_baseline, findings_of(review, set(review.flagged()))))
        fuller = review.baseline_of(left, baseline.entries) if left else baseline
        if fuller.entries == baseline.entries:
            return baseline
        baseline = fuller
