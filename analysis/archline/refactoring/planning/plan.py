"""A plan: the cures for findings, and the steps that untangle files, in the order in which they matter."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from archline.languages.rewriting import Refusal
from archline.refactoring.cures import attempts_for, tried
from archline.refactoring.declarations import rewriter_for
from archline.refactoring.outcome import tangled_files
from archline.refactoring.planning.search import Activity
from archline.refactoring.planning.steps import Shown, Step
from archline.refactoring.planning.untangling import Untangler
from archline.refactoring.sources import ProjectSources
from archline.rules.codes import FAILS
from archline.rules.findings import Finding

# With more incurable urgent findings than this for each step, the others are not tried.
_FAILURES_PER_STEP = 2
_FILES_PER_FINDING = 5  # A cure that is not urgent may change so many files for each finding that it ends.

Failing = Callable[[ProjectSources], list[Finding]]  # The findings to be cured.


class Planner:
    """`old_tangled` are the files that were in cycles in the reference, which are left as they are.

    Where neither a reference nor a baseline tells new imports from old, the findings that come from no
    declared rule mostly mark old tangles. Untangling ends many at once, so they are cured only after it.
    """

    def __init__(
        self,
        sources: ProjectSources,
        is_open: Callable[[str], bool],
        failing: Failing,
        in_order: Callable[[list[Finding]], list[Finding]],
        activity: Activity,
        shown: Shown,
        most: int,
    ) -> None:
        self._sources, self._is_open, self._shown, self._most = sources, is_open, shown, most
        self._failing, self._in_order, self._activity = failing, in_order, activity
        self._steps: list[Step] = []

    def plan(self, old_tangled: set[str], knows_new: bool) -> list[Step]:
        tangled = tangled_files(self._sources.codebase) - old_tangled

        def is_urgent(finding: Finding) -> bool:
            return knows_new or finding.code == FAILS or finding.contract is not None

        self._cure(is_urgent, is_urgent=True)
        self._untangle(tangled & tangled_files(self._sources.codebase), knows_new)
        self._cure(lambda finding: not is_urgent(finding), is_urgent=False)
        return self._steps

    def _cure(self, is_wanted: Callable[[Finding], bool], is_urgent: bool) -> None:
        failed: set[tuple[str, str, str | None]] = set()
        most_failures = _FAILURES_PER_STEP * self._most if is_urgent else self._most - len(self._steps)
        while len(self._steps) < self._most and len(failed) < most_failures:
            wanted = filter(is_wanted, self._failing(self._sources))
            findings = self._in_order([each for each in wanted if _identity(each) not in failed])
            if not (finding := next((e for e in findings if attempts_for(self._sources, e)), None)):
                return
            if step := self._best_cure(finding, is_urgent):
                self._add(step)
            else:
                failed.add(_identity(finding))

    def _best_cure(self, finding: Finding, is_urgent: bool) -> Step | None:
        """One that a reviewer could object to is the last resort, and only for an urgent finding."""
        fallback = None
        for step in self._cures(finding):
            if (is_urgent or self._is_cheap(step)) and step.is_tidy():
                return step
            fallback = fallback or step
        return fallback if is_urgent else None

    def _is_cheap(self, step: Step) -> bool:
        """Is it a small change, and does it move no file that something may know by its path?"""
        ended = len(self._failing(step.before)) - len(self._failing(step.after))
        is_doubtful = any(each.moves and each.mentions for each in step.after.rewrites_since(step.before))
        return len(step.written()) <= _FILES_PER_FINDING * ended and not is_doubtful

    def _cures(self, finding: Finding) -> Iterator[Step]:
        for number, attempt in enumerate(attempts_for(self._sources, finding)):
            site = attempt.site
            if self._is_open(site.path) and (cure := tried(self._sources, finding, attempt)):
                action = (
                    f"For {self._shown(site.path)}:{site.line + 1}, {cure.title[0].lower()}{cure.title[1:]}"
                )
                yield Step(action, partial(_cured, finding, number), self._sources, cure.after)

    def _untangle(self, files: set[str], knows_new: bool) -> None:
        first, files = len(self._steps), set(filter(rewriter_for, files))
        if files and first < self._most:
            untangler = Untangler(self._sources, files, self._is_open, self._activity, self._shown, knows_new)
            for step in untangler.steps(self._most - first):
                self._add(replace(step, needs=frozenset(first + number for number in step.needs)))

    def _add(self, step: Step) -> None:
        """A step also needs those that made a file which it edits, and all that those need."""
        edited = step.written()
        makers = {n for n, each in enumerate(self._steps) if edited & each.made_files()}
        needs = makers.union(step.needs)
        self._steps.append(
            replace(step, needs=frozenset(needs.union(*(self._steps[n].needs for n in needs))))
        )
        self._sources = step.after


def alone(sources: ProjectSources, steps: Sequence[Step], chosen: Sequence[int]) -> list[Step]:
    """The chosen steps, made again as if there were no others. Messages count them from 1."""
    remade = []
    for number in chosen:
        step = steps[number]
        if missing := sorted(step.needs.difference(chosen)):
            listing = ",".join(str(each + 1) for each in sorted({*chosen, *missing}))
            raise Refusal(f"step {number + 1} needs step {missing[0] + 1}: choose {listing}")
        try:
            after = step.after if sources is step.before else step.make(sources)
        except Refusal as refusal:
            raise Refusal(f"step {number + 1} needs the steps before it: without them, {refusal}") from None
        remade.append(replace(step, before=sources, after=after))
        sources = after
    return remade


def _identity(finding: Finding) -> tuple[str, str, str | None]:
    return finding.path, finding.code, finding.target


def _cured(finding: Finding, number: int, sources: ProjectSources) -> ProjectSources:
    for same in (each for each in sources.findings if _identity(each) == _identity(finding)):
        for attempt in attempts_for(sources, same)[number : number + 1]:
            if cure := tried(sources, same, attempt):
                return cure.after
    raise Refusal(f"it does not end the finding in {finding.path}")
