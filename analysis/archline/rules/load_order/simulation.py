"""Runs the files of one cycle as their language would, and finds a name that is read before it is bound."""

from collections.abc import Generator
from enum import Enum, auto
from itertools import chain

from msgspec import Struct

from archline.languages.load_events import OWN, BindAll, Function, Load, Name, Read
from archline.rules.load_order.cycle_programs import Programs
from archline.rules.load_order.program import FINISHED, Branch, Guard, Steps
from archline.rules.load_order.progress import Callee, Edges, Progress, Unbound

_DEEPEST_CALL = 12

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


class _Raised(Exception):
    def __init__(self, error: str, failure: Failure) -> None:
        self.error, self.failure = error, failure


class Simulation:
    """How a cycle loads from each of its files."""

    def __init__(self, programs: Programs) -> None:
        self.programs = programs
        self._outcomes: dict[tuple[str, frozenset[str], _Taken], Progress | Failure] = {}

    def failure(self, first: str, preloaded: frozenset[str], even_with_options: bool) -> Failure | None:
        """What goes wrong if this file is imported before the others, and after those preloaded.

        An import under a condition may save the day by loading a file early, so both ways have to fail.
        """
        outcome = self._outcome(first, preloaded, _Taken.NONE)
        if not isinstance(outcome, Failure):
            return None
        other_way = self._outcome(
            first, preloaded, _Taken.ALL if even_with_options else _Taken.ALL_BUT_OPTIONAL
        )
        return outcome if isinstance(other_way, Failure) else None

    def refresh(self, path: str) -> None:
        """Catch up with an edit. Most leave every outcome as it was."""
        if not self.programs.refresh(path):
            self._outcomes.clear()

    def _outcome(self, first: str, preloaded: frozenset[str], taken: _Taken) -> Progress | Failure:
        """The files of a package share the run that loads the package."""
        if (key := (first, preloaded, taken)) not in self._outcomes:
            programs = self.programs
            packages = [each for each in programs.graph.packages_above(first) if each in programs.cycle]
            outcome = (
                self._outcome(packages[-1], preloaded, taken) if packages else Progress(programs, preloaded)
            )
            if isinstance(outcome, Progress) and first not in outcome.times:
                outcome = _Run(programs, outcome.copy(), taken).load(first)
            self._outcomes[key] = outcome
        return self._outcomes[key]


class _Run:
    def __init__(self, programs: Programs, progress: Progress, taken: _Taken) -> None:
        self._programs, self._progress, self._taken = programs, progress, taken
        self._running: list[str] = []
        self._route: list[Edges] = []
        # Names are only ever added, so a call that has passed once will pass again.
        self._called: set[tuple[str, Function]] = set()

    def load(self, first: str) -> Progress | Failure:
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
        return raised.failure if raised else self._progress

    def _file(self, path: str) -> _Frame:
        progress = self._progress
        progress.times[path] = 0
        progress.unfinished.add(path)
        self._running.append(path)
        try:
            yield from self._skim(path) if progress.is_safe(path) else self._steps_after(path, -1)
            progress.times[path] = FINISHED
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
                callee = self._read(path, step, calls)
                yield from self._call(callee, calls) if callee and len(calls) < _DEEPEST_CALL else ()
            elif isinstance(step, BindAll):
                self._take_all(path, step)
            elif isinstance(step, Branch):
                if self._taken is _Taken.ALL or not (self._taken is _Taken.NONE or step.is_optional):
                    yield from self._steps(path, step.steps, calls)
            else:
                yield from self._guarded(path, step, calls)

    def _call(self, callee: Callee, calls: tuple[Callee, ...]) -> _Frame:
        """A function may be called again by a file that it imports, before it has passed."""
        key = callee.owner, callee.function
        if key not in self._called and all(key != (each.owner, each.function) for each in calls):
            yield from self._steps(callee.owner, self._programs.call(*key), (*calls, callee))
            self._called.add(key)

    def _guarded(self, path: str, guard: Guard, calls: tuple[Callee, ...]) -> _Frame:
        following = guard.otherwise
        try:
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
        name, taken = ".".join(found.parts).removeprefix(OWN), "" if earlier else found.taken
        running, route = tuple(self._running), tuple(self._route)
        failure = Failure(running, route, earlier + found.uses, name, taken, found.owner)
        raise _Raised(read.error, failure)


def _uses_of(calls: tuple[Callee, ...]) -> Edges:
    return tuple([edge for call in calls for edge in call.uses])
