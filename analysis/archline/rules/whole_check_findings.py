"""Findings that only a check of the whole project reports. `Checker` does not keep these current."""

from collections.abc import Iterable

from archline.rules.checker import Checker
from archline.rules.codes import CYCLE
from archline.rules.findings import Finding, span_of


def cycles_through_baseline(checker: Checker, found: Iterable[Finding]) -> list[Finding]:
    """The new cycles that an accepted import hides, other than those that these findings would break.

    With a reference there are none.
    """
    if checker.reference or not (checker.infers and checker.accepted):
        return []
    left_out = {(each.path, each.target) for each in found if each.target and each.severity != "hint"}
    findings = []
    for cycle in checker.entries.new_cycles(left_out | checker.commented_edges()):
        path, target = cycle.source, cycle.target
        if checker.looks_for(CYCLE, path):
            span = span_of(path, checker.inferred_links(CYCLE, path, target)[0].site)
            chain = tuple(checker.step(path, edge) for edge in cycle.chain)
            findings.append(Finding(CYCLE, "warning", span, cycle.message, target, chain=chain))
    return findings


def doubtful_failures(checker: Checker) -> list[Finding]:
    """Hints at the imports that may fail to load."""
    failing = checker.failing_imports()
    findings = []
    for each in failing.doubts() if failing else ():
        # One with no chain says only that there is a cycle, which another finding may have told.
        if not each.chain and any(f.target == each.target for f in checker.findings(each.source, False)):
            continue
        span = span_of(each.source, each.sites[0][0].site)
        chain = tuple(checker.step(each.source, edge) for edge in each.chain)
        findings.append(Finding(each.code, each.severity, span, each.message, each.target, chain=chain))
    return list(checker.shown(findings))
