"""A plan of changes that end findings and cycles."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import ClassVar

from msgspec import Struct

from archline.api.imagining import Present
from archline.api.queries.active_first import active_first
from archline.api.queries.check import judged, settings_mistakes
from archline.api.refactorings import Refactoring, refactoring_of, sources_of
from archline.api.scope import Scope
from archline.api.state import ProjectState
from archline.errors import ArchlineError
from archline.graph.imports import Role
from archline.refactoring.moving_files import languages_without_rewriter
from archline.refactoring.outcome import failing_among, tangled_files
from archline.refactoring.planning.plan import Failing, Planner, alone
from archline.refactoring.planning.steps import Step
from archline.refactoring.sources import ProjectSources
from archline.rules.findings import Finding


class PlanStep(Struct, frozen=True):
    JSON_FIELDS: ClassVar = ("number", "title", "action", "gain", "needs", "withdrawn", "change")

    number: int  # Counting from 1.
    action: str
    gain: str
    needs: Sequence[int]  # The earlier steps without which it cannot be made, or does no good.
    withdrawn: Sequence[str]  # The modules and public names that outside code can no longer import there.
    change: Refactoring  # From the state that the steps before it leave.
    freed: Sequence[str] = ()  # The files that it takes out of their cycles, under their paths before it.

    @property
    def title(self) -> str:
        return f"{self.action}: {self.gain}"


class Plan(Struct, frozen=True):
    """Nothing is written until `apply` is called."""

    JSON_FIELDS: ClassVar = (
        *("steps", "tangled_before", "tangled_after"),
        *("failing_before", "failing_after", "not_rewritten"),
    )

    steps: Sequence[PlanStep]
    tangled_before: int  # How many of the folder's files are in cycles.
    tangled_after: int
    failing_before: int  # How many of its findings fail a check.
    failing_after: int
    not_rewritten: Sequence[str]  # The folder's languages in which nothing can be planned.
    change: Refactoring  # All the steps as one.

    def apply(self) -> None:
        """Write all of it, or raise and write nothing."""
        self.change.apply()


class Planning:
    """Seeks the steps once. Any choice of them can then be made into a plan."""

    def __init__(self, present: Present, state: ProjectState, most: int) -> None:
        if most < 1:
            raise ArchlineError(f"a plan needs at least 1 step, and not {most}")
        self._start, self._state, scope = sources_of(present), state, state.scope
        self._failing = cache(self._found_failing)
        for mistake in settings_mistakes(self._start.checker):
            raise ArchlineError(mistake.message, scope.relative(mistake.path), mistake.line)
        old_tangled = set()
        if reference := state.reference:
            old_tangled = {reference.renames.get(path, path) for path in tangled_files(reference.codebase)}
        planner = Planner(
            self._start, self._is_open, self._failing, self._in_order, state.activity, scope.relative, most
        )
        self._steps = planner.plan(old_tangled, knows_new=reference is not None or state.baseline.exists)

    def plan(self, only: Collection[int] | None = None) -> Plan:
        """Of all the steps, or of those with these numbers, made as if there were no others."""
        start, steps, scope = self._start, self._steps, self._state.scope
        numbers = sorted(set(only)) if only is not None else list(range(1, len(steps) + 1))
        for number in (number for number in numbers if not 1 <= number <= len(steps)):
            raise ArchlineError(f"there is no step {number}: the plan has {len(steps) or 'none'}")
        chosen = alone(start, steps, [number - 1 for number in numbers])
        end = chosen[-1].after if chosen else start
        roles = self._state.codebase.roles
        own = {path: path for path, role in roles.items() if role == Role.SOURCE and self._is_open(path)}
        return Plan(
            [
                _described(number, step, steps, scope, self._failing)
                for number, step in zip(numbers, chosen, strict=True)
            ],
            self._tangled_count(start),
            self._tangled_count(end),
            len(self._failing(start)),
            len(self._failing(end)),
            [each.name for each in languages_without_rewriter(own)],
            refactoring_of("Make the steps of the plan", start, end, scope),
        )

    def _is_open(self, path: str) -> bool:
        """Rewriters also see the files that the settings exclude. Those are only kept working."""
        is_excluded = path in self._start.codebase.edges and path not in self._state.codebase.edges
        return self._state.scope.holds(path) and not is_excluded

    def _found_failing(self, sources: ProjectSources) -> list[Finding]:
        """Those of the folder that `check` would fail on."""
        verdicts = judged(
            list(sources.findings), self._state, sources.codebase, sources.checker.nesting, sources.text
        )
        return [each for each in failing_among(verdicts) if self._is_open(each.path)]

    def _in_order(self, findings: list[Finding]) -> list[Finding]:
        """The gravest first, and among equals those in active code."""
        return failing_among(active_first(findings, self._state.activity) or findings)

    def _tangled_count(self, sources: ProjectSources) -> int:
        return sum(map(self._is_open, tangled_files(sources.codebase)))


def _described(number: int, step: Step, plan: Sequence[Step], scope: Scope, failing: Failing) -> PlanStep:
    change = refactoring_of(step.action, step.before, step.after, scope)
    freed = change.tangled_before - change.tangled_after
    ended = len(failing(step.before)) - len(failing(step.after))
    gains = [
        *["1 file leaves its cycle" if freed == 1 else f"{freed:,} files leave their cycle"] * (freed > 0),
        *["1 finding ends" if ended == 1 else f"{ended:,} findings end"] * (ended > 0),
    ]
    if freed <= 0:
        gains += [f"it prepares step {at}" for at, later in enumerate(plan, 1) if number - 1 in later.needs][
            :1
        ]
    gain = ", and ".join(gains) or "it loosens a cycle"
    if ended < 0:
        gain += ", but 1 more finding shows" if ended == -1 else f", but {-ended:,} more findings show"
    needs = sorted(at + 1 for at in step.needs)
    return PlanStep(number, step.action, gain, needs, step.withdrawn(), change, _freed(step, scope))


def _freed(step: Step, scope: Scope) -> list[str]:
    moves, tangled = step.after.moves_since(step.before), tangled_files(step.after.codebase)
    freed = (path for path in tangled_files(step.before.codebase) if moves.get(path, path) not in tangled)
    return sorted(map(scope.relative, freed))
