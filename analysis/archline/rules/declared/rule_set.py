"""The settings applied to one set of files. When files come or go, another rulebook takes over."""

from collections.abc import Iterator
from functools import cache, cached_property, partial

from archline.rules.declared.base import CheckContext, DeclaredLayer, RuleChecker
from archline.rules.findings import Finding
from archline.rules.module_tree import owners
from archline.rules.settings_problems import Problem, as_finding, findings_of, settled_problems
from archline.settings import rules
from archline.settings.loaded import DeclaredRule, LoadedSettings, RuleScope
from archline.settings.patterns import parse_pattern


def _judge_of(declared: DeclaredRule, context: CheckContext) -> RuleChecker:
    from archline.rules.declared import acyclic, chains, dependencies
    from archline.rules.declared import protected as guards

    match rule := declared.rule:
        case rules.Layers():
            return chains.LayersChecker(declared, context, rule)
        case rules.Forbidden():
            return chains.ForbiddenChecker(declared, context, rule)
        case rules.Independent():
            return chains.IndependentChecker(declared, context, rule)
        case rules.Protected():
            return guards.ProtectedChecker(declared, context, rule)
        case rules.Private():
            return guards.PrivateChecker(declared, context, rule)
        case rules.Acyclic():
            return acyclic.AcyclicChecker(declared, context, rule)
        case rules.Dependencies():
            return dependencies.DependenciesChecker(declared, context, rule)


class RuleSet:
    def __init__(self, loaded: LoadedSettings, context: CheckContext) -> None:
        self._loaded, self.context = loaded, context
        self._judges: list[RuleChecker] | None = None
        self._placed = cache(partial(as_finding, loaded.root))

    @property
    def judges(self) -> list[RuleChecker]:
        """They look at the imports when first asked for."""
        if self._judges is None:
            self._judges = [_judge_of(declared, self.context) for declared in self._loaded.rules]
            for judge in self._judges:
                judge.start()
        return self._judges

    def update(self, touched: frozenset[str]) -> set[str]:
        """Catch up with edits to these files. Returns the other files whose rulings may differ."""
        return set[str]().union(*(judge.update(touched) for judge in self._judges or ()))

    def problems(self) -> tuple[Finding, ...]:
        """The findings in the settings. Those that stop a check cannot be turned off."""
        disabled = self._loaded.settings.disable
        problems = [*self._settled, *(problem for judge in self.judges for problem in judge.problems())]
        shown = (each for each in problems if each.code not in disabled or each.severity == "error")
        return findings_of(shown, self._placed)

    @cached_property
    def _settled(self) -> list[Problem]:
        return [*settled_problems(self._loaded, self.context.units), *self._idle_rules()]

    def _idle_rules(self) -> Iterator[Problem]:
        """These are hints, as a rule may be waiting for its second module."""
        for judge in self.judges:
            is_off = judge.code in self._loaded.settings.disable
            reason = f"{judge.code!r} is disabled" if is_off else judge.why_idle()
            if reason and not any(mistake.severity == "error" for mistake in judge.mistakes):
                message = f"The rule {judge.name!r} checks nothing: {reason}."
                yield Problem("invalid-config", "hint", (judge.declared.place,), "", message)

    @cached_property
    def layers(self) -> dict[str, DeclaredLayer]:
        """Each file's layer, by the first rule that gives it one."""
        layered = [
            each for each in self._loaded.rules if isinstance(each.rule, rules.Layers | rules.Dependencies)
        ]
        judges = (_judge_of(each, self.context) for each in reversed(layered))
        return {path: layer for judge in judges for path, layer in judge.layers().items()}

    @cached_property
    def subsystems(self) -> dict[str, str]:
        """Each file's named subsystem, by its nearest pattern."""
        names = {
            unit: name
            for name, texts in self._loaded.settings.subsystems.items()
            for text in texts
            for unit in self.context.units(RuleScope()).find(parse_pattern(text))
        }
        return {path: names[unit] for path, unit in owners(names).items()}
