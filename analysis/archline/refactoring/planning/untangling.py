"""Makes the steps that the search finds. One that fails on the real code gives way to another."""

from collections.abc import Callable, Collection, Iterator
from functools import cache, partial

from archline.languages.rewriting import Refusal
from archline.refactoring.declarations import declaration_graph
from archline.refactoring.outcome import failing_findings, finding_changes, tangled_files
from archline.refactoring.planning.bit_graph import members
from archline.refactoring.planning.candidates import Candidates
from archline.refactoring.planning.changes import Change, Move, Reimport
from archline.refactoring.planning.making import Failure, made, reimported
from archline.refactoring.planning.model import Layout, model_of
from archline.refactoring.planning.search import Activity, Search
from archline.refactoring.planning.steps import Shown, Step, action_of
from archline.refactoring.review_standards import Customs, is_tiny, withdraws
from archline.refactoring.sources import ProjectSources
from archline.rules.codes import INFERRED
from archline.rules.findings import Finding

_FAILURES_PER_STEP = 3  # With more failures than this for each step that is asked for, the plan ends.
# A failure that costs the plan more files than this has it sought anew.
_SLIGHT_LOSS, _MOST_SEARCHES = 3, 3
_MOST_SEARCHED_FILES = 900  # In all the searches together, as each is slow in a large tangle.
_NOTABLE_PART = 20  # A step that a reviewer may frown at must bring a twentieth of the plan's gain.


class Untangler:
    """Takes these files out of the cycles among them. It changes only those that are open to it.

    It `knows_new` if a reference or a baseline sets the old findings aside, so that any other fails a check.
    """

    def __init__(
        self,
        sources: ProjectSources,
        files: Collection[str],
        is_open: Callable[[str], bool],
        activity: Activity,
        shown: Shown,
        knows_new: bool,
    ) -> None:
        declarations = declaration_graph(sources)
        self._sources, self._shown, self._knows_new = sources, shown, knows_new
        self._parts, self._start = model_of(files, sources.codebase.edges, declarations)
        self._others = tangled_files(sources.codebase).difference(files)
        self._customs = Customs(sources, declarations, is_open)
        self._candidates = Candidates(self._parts, self._customs)
        self._search = Search(self._parts, self._candidates, self._is_allowed, self._least_gain, activity)
        self._screen = cache(self._screened)

    def steps(self, most: int) -> list[Step]:
        """Their `needs` count from the first of them."""
        done: list[tuple[Change, Step, Layout]] = []
        most_searches = min(_MOST_SEARCHES, _MOST_SEARCHED_FILES // len(self._start.paths))
        waiting, failures, searches = self._search.best(self._start, most), 0, 1
        while waiting and failures < _FAILURES_PER_STEP * most:
            sources, layout = (done[-1][1].after, done[-1][2]) if done else (self._sources, self._start)
            change, goal = waiting[0], self._search.cost(layout, waiting)
            expected = self._search.after(layout, [change]).settled()
            try:
                after = self._tried(change, sources, expected)
            except Refusal as refusal:
                failures += 1
                self._candidates.dropped.update(_culprits(refusal, change))
                waiting = self._search.mended(layout, waiting, most - len(done))
                if self._search.cost(layout, waiting) > goal + _SLIGHT_LOSS and searches < most_searches:
                    searches += 1
                    fresh = self._search.best(layout, most - len(done))
                    waiting = min(waiting, fresh, key=partial(self._search.cost, layout))
            else:
                done.append(
                    (change, self._step(change, [each[0] for each in done], sources, after), expected)
                )
                waiting = waiting[1:]
        steps = [step for _, step, _ in done]
        # A last step that frees nothing was to prepare for one that was then dropped.
        while steps and _tangled_count(steps[-1].after) >= _tangled_count(steps[-1].before):
            steps.pop()
        return steps

    def _is_allowed(self, change: Change) -> bool:
        """What can be told before the change is made."""
        for piece in change.pieces:
            if not self._screen(piece):
                self._candidates.dropped.add(piece)
        return not self._candidates.is_dropped(change)

    def _least_gain(self, change: Change, left: int) -> int:
        """How many files a change must free to be worth its review, in a plan that leaves so many."""
        notable = (self._start.tangled.bit_count() - left) // _NOTABLE_PART
        groups = [(move, self._parts.declared(move.group)) for move in change.moves]
        leaving = (g for move, g in groups if withdraws(move.source, g) and not move.keeps_importable)
        if withdrawn := sum(each.is_public for group in leaving for each in group):
            return max(2, withdrawn * notable)
        is_petty = any(move.destination not in self._start.numbers and is_tiny(g) for move, g in groups)
        return notable if is_petty else 0

    def _screened(self, piece: Move | Reimport) -> bool:
        if isinstance(piece, Move):
            group = self._parts.declared(piece.group)
            is_safe = piece.keeps_importable or not withdraws(piece.source, group)
            return is_safe or self._customs.may_withdraw(piece.source, group)
        if piece.target not in self._sources.codebase.edges.get(piece.path, ()):
            return True  # An earlier change makes this import.
        try:
            reimported(piece, self._sources)
        except Refusal:
            return False
        return True

    def _tried(self, change: Change, sources: ProjectSources, expected: Layout) -> ProjectSources:
        after = made(change, self._parts, sources)
        promised = self._others.union(expected.paths[file] for file in members(expected.tangled))
        for path in sorted(tangled_files(after.codebase) - promised):
            raise Refusal(f"{path} would be on a cycle")
        for finding in _harm(sources, after, self._knows_new):
            raise Failure(str(finding), *(each for each in change.reimports if each.path == finding.path))
        return after

    def _step(
        self, change: Change, earlier: list[Change], before: ProjectSources, after: ProjectSources
    ) -> Step:
        action, make = action_of(change, self._parts, self._shown), partial(made, change, self._parts)
        return Step(action, make, before, after, frozenset(self._needs(change, earlier)))

    def _needs(self, change: Change, earlier: list[Change]) -> Iterator[int]:
        def gain(plan: list[Change]) -> int | None:
            before = self._search.after(self._start, plan)
            after = change.made_on(before, self._parts)
            return before.tangled.bit_count() - after.tangled.bit_count() if after else None

        kept, frees_files = earlier, bool(gain(earlier))
        for number, other in reversed(list(enumerate(earlier))):
            without = gain(rest := [each for each in kept if each != other])
            if without is None or (frees_files and without <= 0):
                yield number
            else:
                kept = rest


def _harm(before: ProjectSources, after: ProjectSources, knows_new: bool) -> list[Finding]:
    """The findings that a change makes. Two kinds are not its doing, but must not fail a check that passed.

    One has followed moved code. The other is inferred: in a tangle, blame passes from import to import,
    and one that has always gone the wrong way shows once its cycle is broken.
    """
    changes = finding_changes(before, after)
    then, now = (len(failing_findings(each)) for each in (before, after))
    if now > then and (knows_new or not then):
        return changes.new_failing
    ended = {(each.code, each.contract, end) for each in changes.ended for end in (each.path, each.target)}
    return [
        each
        for each in changes.new_failing
        if each.code not in INFERRED
        and ended.isdisjoint((each.code, each.contract, end) for end in (each.path, each.target))
    ]


def _culprits(refusal: Refusal, change: Change) -> Collection[Change | Move | Reimport]:
    if isinstance(refusal, Failure) and refusal.culprits:
        return refusal.culprits
    return [change] if change.pieces[1:] else [change, *change.moves]


def _tangled_count(sources: ProjectSources) -> int:
    return len(tangled_files(sources.codebase))
