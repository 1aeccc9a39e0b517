"""Runs the files of one cycle as their language would, and finds the names that are read too early."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from itertools import chain, filterfalse
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from archline.languages.load_events import OWN, BindAll, Function, Load, Name, Read
from archline.rules.load_order.cycle_programs import Programs
from archline.rules.load_order.program import FINISHED, NOT_STARTED, Branch, Guard, Steps
from archline.rules.load_order.progress import Callee, Edges, Lookups, Progress, Unbound

if TYPE_CHECKING:
    from archline.rules.load_order.probes import Probe

Item = TypeVar("Item")

_DEEPEST_CALL = 12

Probes = Mapping[str, Sequence["Probe"]]  # By the file that makes the call.
Fingerprint = tuple[str | None, str | None, str]  # The reader, the owner and the last part of the name.

# A file that is running. It yields each file that must load before it goes on, with the imports that ask.
_Frame = Generator[tuple[Edges, str], None, None]


class Failure(Struct, frozen=True):
    running: tuple[str, ...]  # The files that have started and not finished, from the first to the reader.
    # The import by which each of those loads the next, after any that lead to a function that holds it.
    legs: tuple[Edges, ...]
    uses: Edges  # The imports through which the last of them comes to the name.
    name: str  # As it is written where it is read.
    taken: str  # The name that the first of `uses` takes, if that is known.
    owner: str  # The file that has yet to bind it.
    lookups: Lookups  # Those that led here. Had any of the names been patched, the run would have differed.
    is_probed: bool = False  # It is only a guess that the read is reached.

    @property
    def read(self) -> tuple[str, str, str]:
        """What fails, however the run got there."""
        return self.running[-1], self.owner, self.name

    def fingerprint(self, earlier_path: Callable[[str], str | None] = lambda path: path) -> Fingerprint:
        """To find it in an earlier state. A move changes paths, and the modules in a dotted name."""
        return earlier_path(self.running[-1]), earlier_path(self.owner), self.name.rpartition(".")[2]

    @property
    def route(self) -> Edges:
        return tuple(chain.from_iterable(self.legs))

    @property
    def loop(self) -> Edges:
        """The imports that make the circle: from the file that lacks the name round to the read of it."""
        reached = {self.owner, *(target for _, target in self.uses)}
        start = next((index for index, file in enumerate(self.running) if file in reached), 0)
        return (*chain.from_iterable(self.legs[start:]), *self.uses)


class _Taken(Enum):
    """Which branches a run takes."""

    NONE = auto()
    ALL_BUT_OPTIONAL = auto()
    ALL = auto()
    ALL_WITH_READS = auto()  # The others leave out the reads and calls that may not happen.


class _Outcome(Struct, frozen=True):
    progress: Progress
    failures: tuple[Failure, ...] = ()


class _Raised(Exception):
    def __init__(self, error: str) -> None:
        self.error = error


class Simulation:
    """How a cycle loads from each of its files."""

    def __init__(self, programs: Programs, probes: Probes | None = None) -> None:
        self.programs, self.probes = programs, probes or {}
        self._outcomes: dict[tuple[str, frozenset[str], _Taken, bool], _Outcome] = {}

    def failures(self, first: str, preloaded: frozenset[str], even_with_options: bool) -> Iterator[Failure]:
        """What goes wrong if this file is imported before the others, and after those preloaded.

        Each failure is the one that would raise if those before it did not. An import under a condition may
        save the day by loading a file early, so both ways have to fail.
        """
        taken = _Taken.ALL if even_with_options else _Taken.ALL_BUT_OPTIONAL
        passed: set[tuple[str, str, str]] = set()
        with_branches, next_read = (each.read for each in self._in_turn(first, preloaded, taken)), None
        for failure in self._in_turn(first, preloaded, _Taken.NONE):
            if next_read is None or next_read in passed:
                next_read = next(filterfalse(passed.__contains__, with_branches), None)
            if next_read is None:
                return
            yield failure
            passed.add(failure.read)

    def possible_failures(self, first: str, preloaded: frozenset[str]) -> Iterator[Failure]:
        """Those of a run that takes no branch, and of one in which all that may happen does."""
        for taken in (_Taken.NONE, _Taken.ALL_WITH_READS):
            yield from self._in_turn(first, preloaded, taken)

    def probed_failures(self, first: str, preloaded: frozenset[str]) -> Iterator[Failure]:
        found = self._outcome(first, preloaded, _Taken.ALL_WITH_READS, goes_on=True).failures
        return (each for each in found if each.is_probed)

    def real_start(self, first: str) -> str:
        """The file, or a package above it that loads it anyway. Files with the same start fail alike."""
        programs = self.programs
        for package in filter(programs.cycle.__contains__, programs.graph.packages_above(first)):
            outcome = self._outcome(package, frozenset(), _Taken.NONE, goes_on=False)
            if outcome.failures:
                outcome = self._outcome(package, frozenset(), _Taken.NONE, goes_on=True)
            if first in outcome.progress.times:
                return package
        return first

    def _in_turn(self, first: str, preloaded: frozenset[str], taken: _Taken) -> Iterator[Failure]:
        """Mostly only the first is asked for, and a run that ends there has far fewer files to parse."""
        if found := self._outcome(first, preloaded, taken, goes_on=False).failures:
            yield found[0]
            yield from self._outcome(first, preloaded, taken, goes_on=True).failures[1:]

    def refresh(self, path: str) -> None:
        """Catch up with an edit. Most leave every outcome as it was."""
        if not self.programs.refresh(path):
            self._outcomes.clear()

    def _outcome(self, first: str, preloaded: frozenset[str], taken: _Taken, goes_on: bool) -> _Outcome:
        """The files of a package share the run that loads the package."""
        if (key := (first, preloaded, taken, goes_on)) not in self._outcomes:
            programs = self.programs
            packages = [each for each in programs.graph.packages_above(first) if each in programs.cycle]
            if packages:
                outcome = self._outcome(packages[-1], preloaded, taken, goes_on)
            else:
                outcome = _Outcome(Progress(programs, preloaded))
            if first not in outcome.progress.times and (goes_on or not outcome.failures):
                outcome = _Run(programs, self.probes, outcome, taken, goes_on).load(first)
            self._outcomes[key] = outcome
        return self._outcomes[key]


class _Run:
    """It notes each error that nothing catches. If it `goes_on` after one, that hides no other."""

    def __init__(
        self, programs: Programs, probes: Probes, start: _Outcome, taken: _Taken, goes_on: bool
    ) -> None:
        self._probes, self._goes_on = probes, goes_on
        self._programs, self._progress, self._taken = programs, start.progress.copy(), taken
        self._failures = {each.read: each for each in start.failures}
        self._running: list[str] = []
        self._route: list[Edges] = []
        # The open guards and calls of all running files.
        self._guards: list[Guard] = []
        self._callees: list[Callee] = []
        # Names are only ever added, so a call that has passed once will pass again.
        self._called: set[tuple[str, Function]] = set()

    def load(self, first: str) -> _Outcome:
        """It keeps its own stack of frames, as a chain of imports can be deeper than our recursion may go."""
        frames = [self._file(first)]
        raised: _Raised | None = None
        while frames:
            following = None
            try:
                following = frames[-1].throw(raised) if raised else next(frames[-1])
            except StopIteration:
                raised = None
            except _Raised as error:
                raised = error
                self._called.clear()
            if following:
                raised = None
                self._route.append(following[0])
                frames.append(self._file(following[1]))
            else:
                del frames[-1], self._route[-1:]
        return _Outcome(self._progress, tuple(self._failures.values()))

    def _file(self, path: str) -> _Frame:
        progress = self._progress
        progress.times[path] = 0
        progress.unfinished.add(path)
        self._running.append(path)
        try:
            yield from self._skim(path) if progress.is_safe(path) else self._steps_after(path, -1)
            progress.times[path] = FINISHED
            for probe in self._probes.get(path, ()):  # The call may be no step of the program.
                self._probe(probe)
        except _Raised:
            del progress.times[path]  # The next import of it starts it again.
            progress.taken_at.pop(path, None)
            raise
        finally:
            self._running.pop()
            if path not in progress.taken_at:
                progress.unfinished.discard(path)

    def _skim(self, path: str) -> _Frame:
        """Run a file by its outline, for as long as it stays safe."""
        progress, times = self._progress, self._progress.times
        for load in self._programs.outline(path).loads:
            for file in load.files:
                if file not in times:
                    times[path] = load
                    yield ((path, load.target),), file
            if progress.taken_at and not progress.is_safe(path):
                yield from self._steps_after(path, self._programs.program(path).time_of(load))
                return

    def _steps_after(self, path: str, time: int) -> _Frame:
        steps = self._programs.program(path).steps
        return self._steps(path, steps if time < 0 else tuple(each for each in steps if each[0] > time), ())

    def _steps(self, path: str, steps: Steps, calls: tuple[Callee, ...]) -> _Frame:
        """`calls` are those that are open. The clock of the running file stands still during them."""
        times = self._progress.times
        for time, step in steps:
            if not calls:
                times[path] = time
            if isinstance(step, Load):
                for file in step.files:
                    if file not in times:
                        yield (*_uses_of(calls), (path, step.target)), file
            elif isinstance(step, Read):
                happens = step.is_sure or self._taken is _Taken.ALL_WITH_READS
                callee = self._read(path, step, calls) if happens else None
                yield from self._call(callee, calls) if callee and len(calls) < _DEEPEST_CALL else ()
                for probe in self._probes.get(path, ()) if step.is_call and not calls else ():
                    if not probe.callees.isdisjoint(step.name.parts[:1]):
                        self._probe(probe)
            elif isinstance(step, BindAll):
                self._take_all(path, step)
            elif isinstance(step, Branch):
                if self._takes(step):
                    yield from self._steps(path, step.steps, calls)
            else:
                yield from self._guarded(path, step, calls)

    def _takes(self, branch: Branch) -> bool:
        if self._taken is _Taken.ALL_BUT_OPTIONAL:
            return not branch.is_optional
        return self._taken is not _Taken.NONE

    def _call(self, callee: Callee, calls: tuple[Callee, ...]) -> _Frame:
        """A function may be called again by a file that it imports, before it has passed."""
        key = callee.owner, callee.function
        if key not in self._called and all(key != (each.owner, each.function) for each in calls):
            with _pushed(self._callees, callee):
                yield from self._steps(callee.owner, self._programs.call(*key), (*calls, callee))
            self._called.add(key)

    def _guarded(self, path: str, guard: Guard, calls: tuple[Callee, ...]) -> _Frame:
        following = guard.otherwise
        try:
            with _pushed(self._guards, guard):
                yield from self._steps(path, guard.steps, calls)
        except _Raised as raised:
            if raised.error not in guard.catches:
                raise
            following = guard.recovery
            self._called.clear()
        yield from self._steps(path, following, calls)

    def _take_all(self, path: str, star: BindAll) -> None:
        progress = self._progress
        if star.file and star.file != path and star.file in progress.unfinished:
            progress.taken_at[path] = {
                **progress.taken_at.get(path, {}),
                star.file: progress.time_of(star.file),
            }
            for name in progress.listed_by(star.file):
                self._read(path, Read(Name((name,), star.file, star.file), star.error), ())

    def _read(self, path: str, read: Read, calls: tuple[Callee, ...]) -> Callee | None:
        found = self._progress.follow(path, read.name, read.is_call)
        if not isinstance(found, Unbound):
            return found
        earlier = _uses_of(calls)
        if not earlier and not found.uses:  # The file alone is at fault, and no cycle.
            return None
        if any(read.error in guard.catches for guard in self._guards):
            raise _Raised(read.error)
        self._note(found, earlier, is_probed=False)
        if not self._goes_on:
            raise _Raised(read.error)
        return None

    def _probe(self, probe: "Probe") -> None:
        """A deferred import would load a file that has not started, so that one lacks nothing."""
        progress = self._progress
        if (
            not self._programs.hoists_imports
            and progress.time_of(probe.name.file or probe.reader) == NOT_STARTED
        ):
            return
        found = progress.follow(probe.reader, probe.name, is_call=False)
        if isinstance(found, Unbound) and (probe.uses or found.uses):
            self._note(found, probe.uses, is_probed=True)

    def _note(self, found: Unbound, earlier: Edges, is_probed: bool) -> None:
        """`earlier` are the imports that lead from the running file to the code that has the read."""
        name, taken = ".".join(found.parts).removeprefix(OWN), "" if earlier else found.taken
        running, route = tuple(self._running), tuple(self._route)
        lookups = (*(each for callee in self._callees for each in callee.lookups), *found.lookups)
        failure = Failure(running, route, earlier + found.uses, name, taken, found.owner, lookups, is_probed)
        self._failures.setdefault(failure.read, failure)


@contextmanager
def _pushed(stack: list[Item], item: Item) -> Iterator[None]:
    stack.append(item)
    try:
        yield
    finally:
        stack.pop()


def _uses_of(calls: tuple[Callee, ...]) -> Edges:
    return tuple([edge for call in calls for edge in call.uses])
