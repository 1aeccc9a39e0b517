"""The programs of the files of one cycle. A file is parsed only when a run first needs its program."""

from collections.abc import Sequence

from msgspec.structs import replace

from archline.languages.load_events import LISTING, Events, Function, Outline
from archline.rules.load_order.load_graph import Cycle, LoadGraph
from archline.rules.load_order.program import (
    Binding,
    Program,
    Star,
    Steps,
    call_steps,
    load_within,
    program_of,
)


class ProgramCache:
    """The last program of each file. It serves any cycle that holds the same neighbours of the file."""

    def __init__(self, graph: LoadGraph) -> None:
        self.graph = graph
        self._last: dict[str, tuple[Events, Cycle, Program]] = {}

    def program(self, path: str, cycle: Cycle) -> Program:
        graph, last = self.graph, self._last.get(path)
        events, near = graph.events(path), cycle & graph.neighbours(path)
        if not (last and last[0] is events and last[1] == near):
            last = self._last[path] = events, near, program_of(events, near)
        return last[2]


class Programs:
    """It notes what runs have asked for, and so can tell whether an edit could change how they end.

    The cycle's `callees` count among its files, so that calls are followed into them.
    """

    def __init__(self, graph: LoadGraph, cycle: Cycle, callees: frozenset[str], cache: ProgramCache) -> None:
        self.graph, self.cycle, self.callees, self._cache = graph, cycle | callees, callees, cache
        self.loaded = callees - cycle  # These cannot lead into the cycle as they load, so they have finished.
        self.hoists_imports = graph.loader(min(cycle)).HOISTS_IMPORTS
        self._targets: dict[str, tuple[str, ...]] = {}
        self._outlines: dict[str, Outline] = {}
        self._programs: dict[str, Program] = {}
        self._asked: dict[str, set[str]] = {}  # By file, the names that were looked up there.
        self._calls: dict[str, dict[Function, Steps]] = {}
        self._stars: dict[tuple[str, str], tuple[Star, ...]] = {}

    def outline(self, path: str) -> Outline:
        """That of a file of the cycle. Its `watched` is None if only its program tells what it loads."""
        if path not in self._outlines:
            whole, cycle = self.graph.outline(path), self.cycle
            loads = tuple(filter(None, [load_within(load, cycle) for load in whole.loads]))
            doubtful = whole.doubtful & cycle
            is_plain = not doubtful and path not in self.callees
            watched = whole.watched & cycle if is_plain and whole.watched is not None else None
            self._outlines[path] = Outline(loads, doubtful, watched)
        return self._outlines[path]

    def targets(self, path: str) -> tuple[str, ...]:
        """All that a file loads, in order, whether or not that is in the cycle."""
        if path not in self._targets:
            loads = self.graph.sure_loads(path) if path in self.cycle else self.graph.outline(path).loads
            self._targets[path] = tuple([load.target for load in loads])
        return self._targets[path]

    def program(self, path: str) -> Program:
        if path not in self._programs:
            self._programs[path] = self._cache.program(path, self.cycle)
            self._asked.setdefault(path, set())
        return self._programs[path]

    def bindings(self, path: str, name: str) -> Sequence[Binding]:
        program = self.program(path)
        self._asked[path].add(name)
        return program.bindings.get(name, ())

    def call(self, path: str, function: Function) -> Steps:
        calls = self._calls.setdefault(path, {})
        if function not in calls:
            calls[function] = call_steps(
                self.graph.call_events(path, function), self.program(path), self.cycle
            )
        return calls[function]

    def stars_with(self, path: str, name: str) -> tuple[Star, ...]:
        """The file's stars that may bring this name, once all files have finished."""
        if (path, name) not in self._stars:
            stars = self.program(path).stars
            self._stars[path, name] = tuple([each for each in stars if self._offers(each.file, name, {path})])
        return self._stars[path, name]

    def _offers(self, path: str | None, name: str, seen: set[str]) -> bool:
        waiting = [path]
        for file in waiting:
            if file is None:
                return True
            if file not in seen:
                seen.add(file)
                if self.bindings(file, name):
                    return True
                waiting += [each.file for each in self.program(file).stars]
        return False

    def has_read(self, path: str) -> bool:
        return path in self._outlines or path in self._programs or path in self._targets

    def refresh(self, path: str) -> bool:
        """Catch up with an edit. Returns whether the runs so far would still end as they did."""
        outline, program = self._outlines.pop(path, None), self._programs.pop(path, None)
        calls = self._calls.pop(path, {})
        targets = self._targets.pop(path, None)
        holds = outline is None or outline == self.outline(path)
        holds = (targets is None or targets == self.targets(path)) and holds
        if program is not None:
            after = self.program(path)
            holds = holds and (program.steps, program.stars) == (after.steps, after.stars)
            for name in self._asked[path]:
                was, now = program.bindings.get(name, ()), after.bindings.get(name, ())
                holds = holds and list(map(_without_code, was)) == list(map(_without_code, now))
                for old, new in zip(was, now, strict=False):
                    if (
                        isinstance(old.value, Function)
                        and isinstance(new.value, Function)
                        and old.value in calls
                    ):
                        holds = holds and calls[old.value] == self.call(path, new.value)
        if not holds:
            self._stars.clear()
        return holds

    def runs_as(self, other: "Programs", path: str) -> bool:
        """Does the file do the same here as in another state of the workspace, whatever is asked of it?

        A name that is only bound here makes no difference, unless another file has changed to read it.
        """
        mine, theirs = self.program(path), other.program(path)
        if (mine.steps, mine.stars) != (theirs.steps, theirs.stars):
            return False
        for name, was in theirs.bindings.items():
            now = mine.bindings.get(name, ())
            if was != now and (
                list(map(_without_code, was)) != list(map(_without_code, now))
                or any(
                    self._call_of(path, new) != other._call_of(path, old)
                    for old, new in zip(was, now, strict=True)
                )
            ):
                return False
        return LISTING in theirs.bindings or LISTING not in mine.bindings

    def _call_of(self, path: str, binding: Binding) -> Steps:
        return self.call(path, binding.value) if isinstance(binding.value, Function) else ()


def _without_code(binding: Binding) -> Binding:
    return replace(binding, value=Function("")) if isinstance(binding.value, Function) else binding
