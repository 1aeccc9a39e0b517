"""A file's events, arranged for running one cycle: the steps to take, and when each name is bound.

A file's own imports from outside the cycle are no steps, as those have loaded whole before it uses them.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from archline.languages.load_events import (
    Attempt,
    Bind,
    BindAll,
    Event,
    Events,
    Function,
    Listing,
    Load,
    Maybe,
    Name,
    Read,
)
from archline.rules.load_order.load_graph import Cycle

# A file's time is the number of the step that it is taking. These lie before and after all of them.
NOT_STARTED = -1
FINISHED = 1 << 30


class Binding(Struct, frozen=True, gc=False):
    time: int  # It holds from this time on. `NOT_STARTED` if it is hoisted.
    value: Name | Function | Listing | None
    has_placeholder: bool


class Star(Struct, frozen=True, gc=False):
    """A `BindAll`, and when it happens."""

    time: int
    file: str | None


class Branch(Struct, frozen=True, gc=False):
    """A `Maybe`."""

    steps: "Steps"
    is_optional: bool


class Guard(Struct, frozen=True, gc=False):
    """An `Attempt`."""

    steps: "Steps"
    catches: frozenset[str]
    recovery: "Steps"
    otherwise: "Steps"


Steps = tuple[tuple[int, Load | Read | BindAll | Branch | Guard], ...]  # Each with its time.


class Program(Struct, frozen=True):
    steps: Steps
    bindings: Mapping[str, Sequence[Binding]]  # Those of each name, in order.
    stars: tuple[Star, ...]

    def time_of(self, load: Load) -> int:
        """When an import of the file's outline runs."""
        times = (time for time, step in self.steps if isinstance(step, Load) and step.target == load.target)
        return next(times, FINISHED)


def program_of(events: Events, cycle: Cycle) -> Program:
    flat = list(_flattened(events))
    followed = {each.name for each in flat if isinstance(each, Bind) and _value_within(each.value, cycle)}
    has_stars = any(each.file in cycle and not each.is_hoisted for each in flat if isinstance(each, BindAll))
    # Reading one's own variable too early is a fault, but not one that a cycle causes.
    builder = _Builder(cycle, None if has_stars else followed)
    return Program(builder.steps(events), builder.bindings, tuple(builder.stars))


def call_steps(events: Events, program: Program, cycle: Cycle) -> Steps:
    """The steps of a call to one of the program's functions."""
    return _Builder(cycle, None if program.stars else set(program.bindings)).steps(events)


def _flattened(events: Iterable[Event]) -> Iterator[Event]:
    for event in events:
        if isinstance(event, Attempt):
            yield from _flattened((*event.events, *event.recovery, *event.otherwise))
        else:
            yield event


def _value_within(value: Name | Function | Listing | None, cycle: Cycle) -> Name | Function | Listing | None:
    return None if isinstance(value, Name) and value.target and value.target not in cycle else value


class _Builder:
    """`followed` are the file's own names whose reads can matter. With None, all can."""

    def __init__(self, cycle: Cycle, followed: set[str] | None) -> None:
        self._cycle, self._followed = cycle, followed
        self._time = 0
        self.bindings: dict[str, list[Binding]] = {}
        self.stars: list[Star] = []

    def steps(self, events: Events, is_certain: bool = True) -> Steps:
        steps = []
        for event in events:
            if isinstance(event, Bind):
                self._bind(event, is_certain)
            elif step := self._step(event, is_certain):
                steps.append((self._time, step))
                self._time += 1
        return tuple(steps)

    def _bind(self, event: Bind, is_certain: bool) -> None:
        """A name that may be bound counts as bound, so that we never claim a failure on a guess."""
        if event.is_hoisted:
            binding = Binding(NOT_STARTED, event.value, event.has_placeholder)
        else:
            value = _value_within(event.value, self._cycle) if is_certain else None
            if value is None and is_certain and self._binds_same_module(event):
                return
            binding = Binding(self._time, value, event.has_placeholder)
        self.bindings.setdefault(event.name, []).append(binding)

    def _binds_same_module(self, event: Bind) -> bool:
        """Imports of two submodules can bind one package. Either may be the one that is in the cycle."""
        if event.name not in self.bindings:
            return False
        old, new = self.bindings[event.name][-1].value, event.value
        return (
            isinstance(old, Name) and isinstance(new, Name) and (old.file, old.parts) == (new.file, new.parts)
        )

    def _step(self, event: Event, is_certain: bool) -> Load | Read | BindAll | Branch | Guard | None:
        cycle = self._cycle
        match event:
            case Read(name):
                is_own_followed = self._followed is None or not self._followed.isdisjoint(name.parts[:1])
                if name.target in cycle if name.file else is_own_followed:
                    return event if is_certain else replace(event, is_sure=False)
            case Load():
                return load_within(event, cycle)
            case BindAll(file, is_hoisted=True):
                self.stars.append(Star(NOT_STARTED, file))
            case BindAll(file):
                self.stars.append(Star(self._time + (file in cycle and is_certain), file))
                return event if file in cycle and is_certain else None
            case Maybe(events, is_optional):
                return Branch(steps, is_optional) if (steps := self.steps(events, is_certain=False)) else None
            case Attempt(events, catches, recovery, otherwise):
                # In this order, a name that only the recovery binds counts as late as it can.
                tried, rest = self.steps(events, is_certain), self.steps(otherwise, is_certain)
                saved = self._recovery(recovery, is_certain)
                return Guard(tried, catches, saved, rest) if tried or rest or saved else None
        return None

    def _recovery(self, events: Events, is_certain: bool) -> Steps:
        """It may not run, so the values that it binds are not followed."""
        doubted = tuple([Bind(each.name) if isinstance(each, Bind) else each for each in events])
        return self.steps(doubted, is_certain)


def load_within(load: Load, cycle: Cycle) -> Load | None:
    if cycle.isdisjoint(load.files):
        return None
    if cycle.issuperset(load.files):
        return load
    return Load(load.target, tuple([file for file in load.files if file in cycle]))
