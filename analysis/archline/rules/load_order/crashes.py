"""Chooses the failures to report, and the import that is to blame for each."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache, cached_property

from msgspec import Struct

from archline.graph.algorithms import components
from archline.graph.imports import FileEdge
from archline.languages.file_names import is_fixture
from archline.languages.load_events import Bind, Events, Load, Read
from archline.rules.load_order.cycle_programs import Programs
from archline.rules.load_order.load_graph import Cycle
from archline.rules.load_order.progress import Edges
from archline.rules.load_order.simulation import Failure, Fingerprint
from archline.rules.load_order.state import Approach, LoadState


class Crash(Struct, frozen=True):
    """An entry that fails to load."""

    approach: Approach
    failure: Failure
    blamed: FileEdge

    @property
    def entry(self) -> str:
        return self.approach.entry if self.approach.edges else self.failure.running[0]

    @property
    def route(self) -> Edges:
        return (*self.approach.edges, *self.failure.route)


# Which failures of an approach count: the sure ones, or all that are possible.
FailuresOf = Callable[[LoadState, Approach], Iterator[Failure]]
IsReported = Callable[[Crash], bool]  # If it is not, the failure that comes after it is sought.


def present_crashes(state: LoadState, failures_of: FailuresOf, is_reported: IsReported) -> Iterator[Crash]:
    """The failures from a declared entry, and those of a cycle that fails however it is entered."""
    graph, declared = state.graph, state.declared
    entered = graph.reached_from(declared)
    for cycle in sorted(graph.cycles_of(filter(graph.has, graph.codebase.links)), key=min):
        if is_fixture(min(cycle)):
            continue
        approaches = state.approaches(cycle, declared) if not entered.isdisjoint(cycle) else []
        if not approaches:
            approaches = state.ways_in(cycle)
            if not all(any(failures_of(state, each)) for each in approaches):
                continue
        blame: dict[FileEdge, FileEdge] = {}  # One circle is one fault, at whichever end it raises.
        for approach in state.distinct(cycle, approaches):
            for failure in failures_of(state, approach):
                if not state.is_sure(approach):
                    break
                blamed = blame.get(failure.uses[0], failure.uses[0])
                blame = dict.fromkeys(failure.loop, blamed) | blame
                yield (crash := Crash(approach, failure, blamed))
                if is_reported(crash):
                    break


class _EarlierFailures:
    """Those of each way into the reference. Answers are kept, as every present failure asks for them."""

    def __init__(self, state: LoadState, failures_of: FailuresOf, is_reported: IsReported) -> None:
        self._state, self._failures_of, self._is_reported = state, failures_of, is_reported
        self.has_reported, self.fingerprints = cache(self._has_reported), cache(self._fingerprints)

    def _has_reported(self, way: Approach) -> bool:
        return any(self._is_reported(Crash(way, each, each.uses[0])) for each in self._state.failures(way))

    def _fingerprints(self, way: Approach) -> set[Fingerprint]:
        return {each.fingerprint() for each in self._failures_of(self._state, way)}


class Comparison:
    """Finds the entries that fail now and loaded in the reference. Only changed files lead it to a cycle."""

    def __init__(
        self, now: LoadState, then: LoadState, renames: Mapping[str, str], changed: set[str]
    ) -> None:
        self._now, self._then, self._changed = now, then, changed
        self._renames = renames

    @cached_property
    def _earlier_paths(self) -> dict[str, str]:
        return {new: old for old, new in self._renames.items()}

    def _earlier(self, path: str) -> str | None:
        path = self._earlier_paths.get(path, path)
        return path if self._then.graph.has(path) else None

    def _present(self, paths: Iterable[str]) -> set[str]:
        return set(filter(self._now.graph.has, (self._renames.get(path, path) for path in paths)))

    def suspects(self, path: str) -> set[Cycle]:
        """The cycles that may load differently because this file has changed."""
        graph, earlier = self._now.graph, self._earlier(path)
        loader, cycle = graph.loader(path), graph.cycle_of(path)
        suspects = {cycle} if cycle and (earlier != path or not self._runs_alike(cycle, path)) else set()
        if not loader.ANY_FILE_IS_AN_ENTRY:
            suspects |= self._entered_elsewhere(path, earlier)
        if earlier is not None and not loader.HOISTS_IMPORTS:
            suspects |= self._parted(path, earlier)
        return suspects | self._calling(path)

    def _calling(self, path: str) -> set[Cycle]:
        """The cycles that call one of the file's functions as they load, and that it imports from."""
        now = self._now
        targets = [target for call in now.graph.calls.offered(path).values() for target in call.targets]
        cycles = now.graph.cycles_of(now.graph.started_by(targets))
        return {cycle for cycle in cycles if path in now.simulation(cycle).programs.loaded}

    def _entered_elsewhere(self, path: str, earlier: str | None) -> set[Cycle]:
        """The cycles that the file now leads into at another of their files."""
        now, then = self._now, self._then
        if earlier is not None and now.loads(path) == then.loads(earlier):
            return set()
        return now.graph.cycles_of(now.doors(path) - self._present(then.doors(earlier) if earlier else ()))

    def _parted(self, path: str, earlier: str) -> set[Cycle]:
        """What is left of the file's cycle, if it has lost an import that may have loaded a file early."""
        now, then = self._now.graph, self._then.graph
        lost = self._present(then.successors(earlier)) - now.successors(path)
        before = self._present(then.cycle_of(earlier)) if lost else set()
        return set() if before.isdisjoint(lost) else now.cycles_of(before)

    def delays(self, path: str) -> bool:
        """Where imports are hoisted: does the file load another later than it did, or bind a name later?

        A cycle can need a file outside it to be ready, so this makes suspects of all the cycles `around` it.
        """
        now, then, earlier = self._now, self._then, self._earlier(path)
        if earlier is None or not now.graph.loader(path).HOISTS_IMPORTS:
            return False
        targets = iter([self._earlier(load.target) for load in now.loads(path)])
        if not all(load.target in targets for load in then.loads(earlier)):
            return True
        return not _ready_names(then.graph.events(earlier)).isdisjoint(_late_names(now.graph.events(path)))

    def around(self, paths: Collection[str]) -> set[Cycle]:
        graph = self._now.graph
        above = components(paths, lambda file: graph.codebase.importers.get(file, ()))
        return graph.cycles_of(graph.reached_from(paths).union(*above))

    def _programs(self, cycle: Cycle) -> tuple[Programs, Programs]:
        """Those of now and then, to compare."""
        callees = self._now.simulation(cycle).programs.callees
        return self._now.new_programs(cycle, callees), self._then.new_programs(cycle, callees)

    def _runs_alike(self, cycle: Cycle, path: str) -> bool:
        now, then = self._programs(cycle)
        return now.outline(path).loads == then.outline(path).loads and now.runs_as(then, path)

    def crashes(self, cycle: Cycle, failures_of: FailuresOf, is_reported: IsReported) -> Iterator[Crash]:
        """One new import can make hundreds of entries fail, and only one of them is told of.

        So the search ends once each changed file of the cycle, and each of their new imports, is blamed.
        """
        now, changed = self._now, cycle & self._changed
        within = (
            (path, load.target)
            for path in changed
            for load in now.loads(path)
            if not cycle.isdisjoint(load.files)
        )
        unblamed: set[str | FileEdge] = {*changed, *filter(self._is_new, within)}
        earlier = _EarlierFailures(self._then, failures_of, is_reported)
        ways = sorted(now.ways_in_near(cycle, changed), key=lambda each: each.entry not in changed)
        for approach in now.distinct(cycle, ways):
            for crash in self._new_crashes(cycle, approach, failures_of(now, approach), earlier):
                yield crash
                if is_reported(crash):
                    unblamed -= {crash.blamed, crash.blamed[0]}
                    if changed and not unblamed:
                        return
                    break

    def _new_crashes(
        self, cycle: Cycle, approach: Approach, failures: Iterable[Failure], earlier: _EarlierFailures
    ) -> Iterator[Crash]:
        """None if the entry surely failed before. An excused or doubtful failure hides no other."""
        for failure in failures:
            ways = self._earlier_ways(approach, failure)
            if any(map(earlier.has_reported, ways)):
                return
            fingerprint = failure.fingerprint(self._earlier)
            if not any(fingerprint in earlier.fingerprints(way) for way in ways) and self._now.is_sure(
                approach
            ):
                yield Crash(approach, failure, self._blamed(cycle, approach, failure))

    def _earlier_ways(self, approach: Approach, failure: Failure) -> list[Approach]:
        """A new file had none. But in a package that already failed, it adds no failure."""
        if not (entry := self._earlier(approach.entry if approach.edges else failure.running[0])):
            return []
        files = filter(None, map(self._earlier, (*failure.running, failure.owner)))
        return list(self._then.approaches_from(entry, self._then.graph.cycles_of(files)))

    def _blamed(self, cycle: Cycle, approach: Approach, failure: Failure) -> FileEdge:
        """A new import on the way, or else the import on the way in a file that now runs differently."""
        loop, reading = failure.loop, failure.uses[0]
        way = (reading, *loop, *failure.route[::-1], *approach.edges[::-1])
        changed = [edge for edge in way if edge[0] in self._changed]
        aside = (
            (path, load.target)
            for path in sorted(cycle & self._changed)
            for load in self._now.simulation(cycle).programs.outline(path).loads
        )
        candidates = (
            filter(self._is_new, changed),
            [reading] if reading[0] in self._changed and self._is_new_read(cycle, reading[0]) else [],
            (edge for edge in changed[::-1] if self._runs_differently(cycle, edge[0])),
            filter(self._is_new, aside),
        )
        return next((edge for edges in candidates for edge in edges), reading)

    def _is_new(self, edge: FileEdge) -> bool:
        source, target = map(self._earlier, edge)
        if source is None or target is None:
            return True
        loads_now = _loads(self._now.graph.sure_loads(edge[0]), edge[1])
        if loads_now and not _loads(self._then.graph.sure_loads(source), target):
            return True
        return source != target and target not in self._then.graph.codebase.edges[source]

    def _is_new_read(self, cycle: Cycle, path: str) -> bool:
        """Does the file read anything as it loads that it did not read before?"""
        if self._earlier(path) != path:
            return True
        now, then = (each.program(path).steps for each in self._programs(cycle))
        return not {step for _, step in now if isinstance(step, Read)} <= {step for _, step in then}

    def _runs_differently(self, cycle: Cycle, path: str) -> bool:
        earlier = self._earlier(path)
        if earlier != path:
            return True
        return (
            not self._runs_alike(cycle, path)
            if path in cycle
            else self._now.loads(path) != self._then.loads(path)
        )


def _ready_names(events: Events) -> set[str]:
    """Those that can be read before the file runs."""
    return {
        each.name for each in events if isinstance(each, Bind) and (each.is_hoisted or each.has_placeholder)
    }


def _late_names(events: Events) -> set[str]:
    return {each.name for each in events if isinstance(each, Bind)} - _ready_names(events)


def _loads(loads: Iterable[Load], target: str) -> bool:
    return any(load.target == target for load in loads)
