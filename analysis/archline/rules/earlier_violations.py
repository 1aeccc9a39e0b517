"""Applies the declared rules to the reference, to tell what a move of code or of files has changed."""

from functools import cached_property

from archline.graph.codebase import Codebase, Reference
from archline.rules.declared.context import CheckContext
from archline.rules.declared.rule_set import RuleSet
from archline.rules.findings import Violation
from archline.rules.moved_imports import origins
from archline.settings.loaded import LoadedSettings


class EarlierViolations:
    def __init__(self, codebase: Codebase, reference: Reference, loaded: LoadedSettings) -> None:
        self._codebase, self._reference, self._loaded = codebase, reference, loaded

    @cached_property
    def _rules(self) -> RuleSet:
        return RuleSet(self._loaded, CheckContext(self._reference.codebase, None, False, None, {}))

    def _had(self, violation: Violation, source: str, target: str) -> bool:
        """Did the import between these earlier paths break the same rule in the same way?"""
        return any(
            (earlier.target, earlier.code, earlier.contract) == (target, violation.code, violation.contract)
            for earlier in self._rules.violations(source)
        )

    def has_followed_code(self, violation: Violation) -> bool:
        """For a new import: was it there, and at fault, before its code moved to another file?"""
        edges = origins(self._codebase, self._reference, (violation.source, violation.target))
        return any(self._had(violation, *edge) for edge in edges)

    def comes_of_rename(self, violation: Violation, present: RuleSet) -> bool:
        """For an old import: did it keep the rule until one of the files got another path?"""
        edges = [(violation.source, violation.target), *violation.chain]
        paths = {path: present.context.earlier_path(path) or path for edge in edges for path in edge}
        if all(now == then for now, then in paths.items()):
            return False
        # A rule that was reworded along with the rename has names that the reference lacks.
        if not _faulty_words(self._rules, violation) <= _faulty_words(present, violation):
            return False
        return not any(self._had(violation, paths[source], paths[target]) for source, target in edges)


def _faulty_words(rules: RuleSet, violation: Violation) -> set[str]:
    checkers = (each for each in rules.checkers if each.name == violation.contract)
    return {mistake.words for checker in checkers for mistake in checker.mistakes}
