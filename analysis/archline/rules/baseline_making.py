"""Makes a baseline of what a checker finds, and tells what a stored one has not recorded."""

from collections.abc import Iterable
from functools import partial

from archline.graph.paths import is_within
from archline.rules.baseline.file_format import CHAIN_END, Baseline, BaselineEntry
from archline.rules.baseline.partings import parting_entries
from archline.rules.checker import Checker
from archline.rules.codes import CYCLE, NOT_ON_IMPORTS, UPWARD
from archline.rules.declared.rule_set import RuleSet
from archline.rules.findings import Finding
from archline.structure.order.nesting import lifted_from_access_folders


def baseline_of(
    checker: Checker, findings: Iterable[Finding], kept: Iterable[BaselineEntry] | None = None
) -> Baseline:
    """A baseline that accepts these findings and `kept`. With None, it is to be added to the present."""
    entries = _entries_accepting(findings, checker.rule_set).union(_parting_entries(checker), kept or ())
    entries |= checker.entries.tangles_around(
        each for each in entries if checker.looks_for(CYCLE, each.source)
    )
    return checker.entries.baseline_with(entries, is_addition=kept is None)


def _entries_accepting(findings: Iterable[Finding], rule_set: RuleSet) -> set[BaselineEntry]:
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


def _parting_entries(checker: Checker) -> list[BaselineEntry]:
    """For the siblings that only the present imports lift out of their folders."""
    if checker.reference or not (parted := checker.parted()):
        return []
    by_name = lifted_from_access_folders(checker.codebase.roles, checker.policy.modules.homes)
    entries = parting_entries(dict(parted.items() - by_name.items()))
    return [entry for entry in entries if _is_sought(checker, UPWARD, entry.source)]


def present_order(checker: Checker) -> set[BaselineEntry]:
    """The entries that record it, within the opened folder."""
    if not checker.infers:
        return set()
    from archline.rules.baseline.orders import order_entries

    named = {(entry.source, entry.target) for entry in checker.accepted}
    is_ordered = partial(_is_sought, checker, UPWARD)
    return set(order_entries(checker.codebase, checker.upward_policy, is_ordered, named))


def may_baseline_hide_cycle(checker: Checker) -> bool:
    """One that was written by hand, or by Archline 0.1, does not say which cycles it accepts."""
    if not (checker.infers and checker.accepted):
        return False
    return checker.entries.has_unrecorded_tangle(partial(_is_sought, checker, CYCLE))


def may_baseline_hide_upward(checker: Checker) -> bool:
    """One in format 1 records no order, and a renamed file or folder has lost its place in that."""
    if not checker.infers:
        return False
    from archline.rules.baseline.orders import RecordedOrder

    is_ordered = partial(_is_sought, checker, UPWARD)
    return RecordedOrder(checker.accepted).is_lacking(checker.codebase, checker.upward_policy, is_ordered)


def _is_sought(checker: Checker, code: str, file_or_folder: str) -> bool:
    path = file_or_folder.removesuffix("/")
    return is_within(path, checker.loaded.opened) and checker.looks_for(code, path)
