"""All declared rules, applied to one set of files."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial

from archline.rules.declared.base import RuleChecker
from archline.rules.declared.context import CheckContext
from archline.rules.findings import Finding, Violation
from archline.rules.module_tree import nearest_nodes
from archline.rules.settings_problems import SettingsProblem, as_finding, findings_of, problems_outside_rules
from archline.settings import rule_kinds
from archline.settings.loaded import DeclaredRule, LoadedSettings, RuleScope
from archline.settings.patterns import parse_pattern
from archline.structure.layers.layering import DeclaredLayer


def _checker_for(declared: DeclaredRule, context: CheckContext) -> RuleChecker:
    # Imported here, so that a project without rules does not wait for them.
    from archline.rules.declared import (
        acyclic,
        dependencies,
        forbidden,
        independent,
        layers,
        private,
        protected,
    )

    match rule := declared.rule:
        case rule_kinds.Layers():
            return layers.LayersChecker(declared, context, rule)
        case rule_kinds.Forbidden():
            return forbidden.ForbiddenChecker(declared, context, rule)
        case rule_kinds.Independent():
            return independent.IndependentChecker(declared, context, rule)
        case rule_kinds.Protected():
            return protected.ProtectedChecker(declared, context, rule)
        case rule_kinds.Private():
            return private.PrivateChecker(declared, context, rule)
        case rule_kinds.Acyclic():
            return acyclic.AcyclicChecker(declared, context, rule)
        case rule_kinds.Dependencies():
            return dependencies.DependenciesChecker(declared, context, rule)


class RuleSet:
    """A checker for each rule. It follows edits, and is replaced when files come or go."""

    def __init__(self, loaded: LoadedSettings, context: CheckContext) -> None:
        self._loaded, self.context = loaded, context
        self._checkers: list[RuleChecker] | None = None
        self._as_finding = cache(partial(as_finding, loaded.root))

    @property
    def checkers(self) -> list[RuleChecker]:
        """They are made, and look at the imports, when first asked for."""
        if self._checkers is None:
            self._checkers = [_checker_for(declared, self.context) for declared in self._loaded.rules]
            for checker in self._checkers:
                checker.start()
        return self._checkers

    def update(self, touched: frozenset[str]) -> set[str]:
        """Catch up with edits to these files. Returns the other files whose violations may differ."""
        self.context.update(touched)
        return set[str]().union(*(checker.update(touched) for checker in self._checkers or ()))

    def violations(self, path: str) -> list[Violation]:
        return [violation for checker in self.checkers for violation in checker.violations(path)]

    def problems(self) -> tuple[Finding, ...]:
        """The findings in the settings. `disable` does not turn off those that are errors."""
        problems = [*self._lasting_problems, *(p for checker in self.checkers for p in checker.problems())]
        shown = (each for each in problems if each.severity == "error" or not self._is_disabled(each))
        return findings_of(shown, self._as_finding)

    def unverified_names(self, text: Callable[[str], str | None]) -> dict[str, list[str]]:
        """By rule, the names of external packages that nothing knows. `text` gives that of any file."""
        text = cache(text)
        return {each.name: names for each in self.checkers if (names := each.unverified_names(text))}

    def _is_disabled(self, problem: SettingsProblem) -> bool:
        file = problem.places[0].path.relative_to(self._loaded.root)
        return self._loaded.is_disabled(problem.code, file.as_posix())

    @cached_property
    def _lasting_problems(self) -> list[SettingsProblem]:
        """Those that depend only on which files there are, and so outlast an edit."""
        outside = problems_outside_rules(self._loaded, self.context.module_tree)
        return [*outside, *self._rules_that_check_nothing()]

    def _rules_that_check_nothing(self) -> Iterator[SettingsProblem]:
        """These are hints, as a rule may be written before the modules that it is meant for."""
        for checker in self.checkers:
            is_off = self._loaded.turns_off(checker.code, checker.name, checker.declared.scope.folder)
            reason = f"{checker.code!r} is disabled" if is_off else checker.why_checks_nothing()
            if reason and not any(mistake.severity == "error" for mistake in checker.mistakes):
                message = f"The rule {checker.name!r} checks nothing: {reason}."
                yield SettingsProblem("invalid-config", "hint", (checker.declared.place,), "", message)

    @cached_property
    def layers(self) -> dict[str, DeclaredLayer]:
        """Each file's layer, by the first rule that gives it one, in the nearest settings."""
        layered = [
            each
            for folder in reversed(self._loaded.by_folder)
            for each in folder.rules
            if isinstance(each.rule, rule_kinds.Layers | rule_kinds.Dependencies)
        ]
        checkers = (_checker_for(each, self.context) for each in reversed(layered))
        return {path: layer for checker in checkers for path, layer in checker.layers().items()}

    @cached_property
    def subsystems(self) -> dict[str, str]:
        """Each file's declared subsystem. Where several patterns match, the most specific counts."""
        names = {
            node: name
            for each in self._loaded.by_folder
            for name, texts in each.settings.subsystems.items()
            for text in texts
            for node in self.context.module_tree(RuleScope(each.folder)).find(parse_pattern(text))
        }
        return {path: names[node] for path, node in nearest_nodes(names).items()}
