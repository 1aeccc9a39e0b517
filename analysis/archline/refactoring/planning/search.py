"""Finds the few changes that together leave the fewest files in cycles.

It takes the change with the best prospect again and again, well past the number of steps that are wanted.
Then it drops those that it misses least, and swaps in others for as long as that helps.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import islice

from msgspec.structs import replace

from archline.refactoring.planning.bit_graph import members
from archline.refactoring.planning.candidates import Candidates
from archline.refactoring.planning.changes import Change
from archline.refactoring.planning.model import Layout, Parts
from archline.refactoring.planning.prospects import prospects
from archline.refactoring.planning.shortlist import Shortlist

_OVERSHOOT = 6  # How many more moves than steps the greedy pass takes.
_RUNNERS_UP = 8  # Of each greedy choice, which are kept to be swapped in later.
_MOST_REIMPORTS = 12  # Small changes of imports that are alike are one step, up to this many.
_RECENT_LAYOUTS, _RECENT_PLANS = 256, 256

Activity = Callable[[str], float]  # How much a file has changed of late. The first call can be slow.


class Search:
    """`is_allowed` costs too much to ask of every candidate, so it is asked only of the best.

    `least_gain` gives how many files a change must free to stay in a plan that leaves so many in cycles.
    `activity` settles ties and the order of the steps, and so is never bought with a file left in a cycle.
    """

    def __init__(
        self,
        parts: Parts,
        candidates: Candidates,
        is_allowed: Callable[[Change], bool],
        least_gain: Callable[[Change, int], int],
        activity: Activity,
    ) -> None:
        self._parts, self._candidates = parts, candidates
        self._is_allowed, self._least_gain, self._activity = is_allowed, least_gain, activity
        self._pool: dict[Change, None] = {}
        self._in_active_code: dict[Change, None] = {}
        self._shortlist = Shortlist()
        # The plans that are compared mostly begin alike, and many are met again.
        self._made = lru_cache(_RECENT_LAYOUTS)(lambda layout, change: change.made_on(layout, parts))
        # For each plan, a table that `_costs_after` fills as the pool grows.
        self._known_costs = lru_cache(_RECENT_PLANS)(lambda start, plan: dict[Change, int]())

    def best(self, start: Layout, most: int) -> list[Change]:
        """At most so many, in the order in which they free active files soonest. None of them is idle."""
        plan = self.mended(start, self._greedy(start, most + _OVERSHOOT), most)
        return self._ordered(start, active) if (active := self._made_active(start, plan)) != plan else plan

    def mended(self, start: Layout, plan: Sequence[Change], most: int) -> list[Change]:
        """The best that can be made of a plan, with the changes that earlier searches thought well of."""
        best = self._improved(start, plan, most)
        for _ in range(most):
            if not (slight := self._too_slight(start, best)):
                break
            self._candidates.dropped.update(slight)
            best = self._improved(start, best, most)
        return self._ordered(start, best)

    def _made_active(self, start: Layout, plan: list[Change]) -> list[Change]:
        """Each change gives way to one that is as good, and frees files that are more active."""
        goal = self.cost(start, plan)
        for change in reversed(plan if self._in_active_code else []):
            if len(others := [each for each in plan if each != change]) == len(plan):
                continue  # An earlier swap has trimmed it.
            without = self.after(start, others).settled()
            afters = {each: self.after(without, [each]) for each in (change, *self._in_active_code)}
            active = self._activity_freed(without, afters)
            options = (
                [*others, each]
                for each in _most_active(active, active[change])
                if afters[each].tangled.bit_count() <= goal
                and not afters[each].tangled & ~without.tangled
                and _withdraws(each) <= _withdraws(change)
                and self._is_allowed(each)
            )
            lean = (self._shortened(start, option, len(option)) for option in options)
            plan = next((option for option in lean if not self._too_slight(start, option)), plan)
        return plan

    def _too_slight(self, start: Layout, plan: list[Change]) -> list[Change]:
        cost = self.cost(start, plan)
        return [
            change
            for at, change in enumerate(plan)
            if self.cost(start, plan[:at] + plan[at + 1 :]) - cost < self._least_gain(change, cost)
        ]

    def _improved(self, start: Layout, plan: Sequence[Change], most: int) -> list[Change]:
        kept = [change for change in plan if not self._candidates.is_dropped(change)]
        best = self._shortened(start, kept, most)
        while True:
            # Some of the extra changes may find room in a batch.
            longer = self._shortened(start, self._swapped(start, best, most + _OVERSHOOT), most)
            swapped = self._shortened(start, self._swapped(start, best, most), most)
            better = min(swapped, longer, key=partial(self.cost, start))
            if self.cost(start, better) >= self.cost(start, best):
                return best
            best = better

    def _shortened(self, start: Layout, plan: list[Change], most: int) -> list[Change]:
        useful = self._trimmed(start, self._pruned(start, plan, len(plan)))
        return self._trimmed(start, self._pruned(start, self._batched(start, useful), most))

    def after(self, layout: Layout, plan: Iterable[Change]) -> Layout:
        """A change that cannot be made is passed over."""
        for change in plan:
            layout = self._made(layout, change) or layout
        return layout

    def cost(self, start: Layout, plan: Iterable[Change]) -> int:
        return self.after(start, plan).tangled.bit_count()

    def _greedy(self, layout: Layout, most_moves: int) -> list[Change]:
        plan: list[Change] = []
        while sum(bool(each.moves) for each in plan) < most_moves and len(plan) < 2 * most_moves:
            if not (best := next(filter(self._is_allowed, ranked := self._ranked(layout)), None)):
                break
            plan.append(best)
            self._pool |= dict.fromkeys(islice(ranked, _RUNNERS_UP))
            self._pool[best] = None
            layout = self.after(layout, [best]).settled()
        return plan

    def _ranked(self, layout: Layout) -> Iterator[Change]:
        """The changes that promise some good, the best first."""
        changes = self._shortlist.among(self._candidates.on(layout), layout.tangled.bit_count())
        made = ((each, each.made_on(layout, self._parts)) for each in changes)
        afters = {change: after for change, after in made if after}
        good = dict(zip(afters, prospects(layout, list(afters.values())), strict=True))
        self._shortlist.note({change: good.get(change, 0) for change in changes})
        ranked = sorted((each for each in good if good[each] > 0), key=lambda c: (-good[c], _burden(c)))
        active = self._activity_freed(layout, {change: afters[change] for change in ranked})
        self._in_active_code |= dict.fromkeys(_most_active(active, 0)[:_RUNNERS_UP])
        untangled = (1 << len(layout.paths)) - 1 & ~layout.tangled
        return (change for change in ranked if not afters[change].tangled & untangled)

    def _activity_freed(self, before: Layout, afters: Mapping[Change, Layout]) -> dict[Change, float]:
        """That of the files which each change frees. If all free the same, there is no need to ask."""
        freed = {change: before.tangled & ~after.tangled for change, after in afters.items()}
        if len(set(freed.values()) - {0}) < 2:
            return dict.fromkeys(freed, 0)
        return {
            change: sum(self._activity(before.paths[file]) for file in members(files))
            for change, files in freed.items()
        }

    def _pruned(self, start: Layout, plan: list[Change], most: int) -> list[Change]:
        """Without the changes that are idle, and with as few others dropped as leaves so many."""
        while plan:
            costs = [
                self.cost(before, plan[at + 1 :]) for at, before in enumerate(self._layouts(start, plan))
            ]
            at = min(range(len(plan)), key=lambda at: (costs[at], -at))
            if len(plan) <= most and costs[at] > self.cost(start, plan):
                break
            plan = plan[:at] + plan[at + 1 :]
        return plan

    def _trimmed(self, start: Layout, plan: list[Change]) -> list[Change]:
        """Without the reimports that are idle."""
        goal, trimmed = self.cost(start, plan), []
        for at, change in enumerate(plan):
            # Most of a long list is idle, so whole runs of it are tried first.
            runs = [change.reimports] * bool(change.reimports)
            for run in runs:
                less = replace(change, reimports=tuple(each for each in change.reimports if each not in run))
                if less not in self._candidates.dropped and self.cost(start, [less, *plan[at + 1 :]]) <= goal:
                    change = less
                elif half := len(run) // 2:
                    runs += [run[:half], run[half:]]
            trimmed += [change] * bool(change.pieces)
            start = self.after(start, [change])
        return trimmed

    def _batched(self, start: Layout, plan: list[Change]) -> list[Change]:
        """Each change of imports alone joins an earlier one of its kind, if that has room."""
        goal, batched = self.cost(start, plan), list[Change]()
        for at, change in enumerate(plan):
            options = (
                [*batched[:number], both, *batched[number + 1 :]]
                for number, earlier in enumerate(batched)
                if (both := _together(earlier, change))
            )
            fitting = (
                option
                for option in options
                if self._candidates.dropped.isdisjoint(option)
                and self.cost(start, [*option, *plan[at + 1 :]]) <= goal
            )
            batched = next(fitting, [*batched, change])
        return batched

    def _swapped(self, start: Layout, plan: list[Change], most: int) -> list[Change]:
        """Fill each free place, and replace one change by another, for as long as that helps."""
        cost, at, idle = self.cost(start, plan), 0, 0
        while idle <= len(plan):
            others = plan if len(plan) < most and not idle else plan[:at] + plan[at + 1 :]
            costs = self._costs_after(start, tuple(others))
            better = sorted((each for each in costs if costs[each] < cost), key=costs.__getitem__)
            if best := next(filter(self._is_allowed, better), None):
                plan, cost, idle = [*others, best], costs[best], 0
            else:
                at, idle = (at + 1) % max(len(plan), 1), idle + 1
        return plan

    def _costs_after(self, start: Layout, plan: tuple[Change, ...]) -> dict[Change, int]:
        """Of the plan with each change of the pool added."""
        costs = self._known_costs(start, plan)
        if missing := [change for change in self._pool if change not in costs]:
            without = self.after(start, plan).settled()
            costs |= {
                each: (each.made_on(without, self._parts) or without).tangled.bit_count() for each in missing
            }
        return costs

    def _ordered(self, start: Layout, plan: list[Change]) -> list[Change]:
        """Each place goes to the change that frees most at once, if the plan then ends as well.

        A file counts as one, and as much again as it is active.
        """
        goal, ordered = self.cost(start, plan), []
        while plan:
            afters = {change: self.after(start, [change]) for change in plan}
            active = self._activity_freed(start, afters)
            for change in sorted(plan, key=lambda each: afters[each].tangled.bit_count() - active[each]):
                after, rest = change.made_on(start, self._parts), [each for each in plan if each != change]
                if change == plan[0] or (after and self.cost(after, rest) <= goal):
                    break
            ordered += [change] * bool(after)
            start, plan = after or start, rest
        return ordered

    def _layouts(self, layout: Layout, plan: Sequence[Change]) -> Iterator[Layout]:
        """The one before each change."""
        for change in plan:
            yield layout
            layout = self.after(layout, [change])


def _together(first: Change, second: Change) -> Change | None:
    reimports = (*first.reimports, *second.reimports)
    is_alike = not (first.moves or second.moves) and len({each.is_for_types for each in reimports}) == 1
    return Change((), reimports) if is_alike and len(reimports) <= _MOST_REIMPORTS else None


def _most_active(activities: Mapping[Change, float], floor: float) -> list[Change]:
    """Those above the floor."""
    above = (change for change in activities if activities[change] > floor)
    return sorted(above, key=lambda change: (-activities[change], _burden(change)))


def _withdraws(change: Change) -> bool:
    return not all(move.keeps_importable for move in change.moves)


def _burden(change: Change) -> tuple[bool, int, int, int]:
    """Of changes that promise as much, a reviewer prefers the one with less of this."""
    return (
        _withdraws(change),
        len(change.moves),
        sum(move.group.bit_count() for move in change.moves),
        len(change.reimports),
    )
