"""Looks where the simulation of a change is blind: at the calls and imports that it does not follow."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from functools import cache

from archline.graph.algorithms import nearest_first
from archline.graph.imports import FileEdge, Kind, Link
from archline.languages.load_events import Name
from archline.rules.load_order.crashes import Crash
from archline.rules.load_order.cycle_programs import Programs
from archline.rules.load_order.load_graph import Cycle
from archline.rules.load_order.probes import mentions_of, probes_of, variable_of
from archline.rules.load_order.simulation import Fingerprint, Probes, Simulation
from archline.rules.load_order.state import LoadState

# In a large tangle each call may reach nearly all the code, so guessing for every file would take minutes.
_ENOUGH_PROBES = 10_000
_MOST_LOOKUPS = 100_000


class BlindSpots:
    """Only what is new since the earlier state counts. `renames` lead from there to here."""

    def __init__(
        self, now: LoadState, then: LoadState, renames: Mapping[str, str], changed: Set[str]
    ) -> None:
        self._now, self._then, self._changed = now, then, changed
        self._earlier_paths = {new: old for old, new in renames.items()}

    def _earlier(self, path: str) -> str:
        return self._earlier_paths.get(path, path)

    def _cycles(self) -> list[Cycle]:
        return sorted(self._now.graph.cycles_of(self._changed), key=min)

    def _new_links(self, path: str, cycle: Cycle) -> list[Link]:
        """The file's imports of files in the cycle which it did not load before."""
        old = self._then.graph.codebase.edges.get(self._earlier(path), {})
        return [
            link
            for link in self._now.graph.codebase.links[path]
            if link.target and link.target in cycle and link.site.kind is Kind.RUNTIME
            if (edge := old.get(self._earlier(link.target))) is None or edge.kind is not Kind.RUNTIME
        ]

    def untried_imports(self) -> Iterator[tuple[FileEdge, str]]:
        """The new imports in cycles whose loading was not wholly tried, each with the reason."""
        for cycle in self._cycles():
            changed = cycle & self._changed
            if not (
                new := [(path, link) for path in sorted(changed) for link in self._new_links(path, cycle)]
            ):
                continue
            tried, ways = len(self._now.ways_in_near(cycle, changed)), len(self._now.ways_in(cycle))
            for path, link in new:
                edge = path, link.target or ""
                if self._is_unfollowed(path, link):
                    yield edge, "the order of loading is not worked out for `require` and its like"
                elif tried < ways:
                    yield edge, f"only the nearest {tried:,} of its {ways:,} entries were tried"

    def _is_unfollowed(self, path: str, link: Link) -> bool:
        """Where imports are hoisted, each that is in use has an event, unless it is really a call."""
        graph = self._now.graph
        if link.site.is_idle or not graph.loader(path).HOISTS_IMPORTS:
            return False
        return all(load.target != link.target for load in graph.sure_loads(path))

    def crashes(self, left_out: Set[Cycle]) -> list[Crash]:
        """Those that would happen if a call at load ran all the code that it may reach."""
        cycles = (cycle for cycle in self._cycles() if cycle not in left_out)
        found = dict.fromkeys(crash for cycle in cycles for crash in self._guessed_crashes(cycle))
        callers = {self._earlier(crash.failure.running[-1]) for crash in found}
        earlier = _EarlierGuesses(self._then, callers, set(map(self._earlier, self._changed)))
        return [crash for crash in found if not earlier.has(crash, self._earlier)]

    def _guessed_crashes(self, cycle: Cycle) -> Iterator[Crash]:
        now, programs = self._now, _programs_of(self._now, cycle)
        if not (callers := self._callers(programs, cycle)):
            return
        probes = _first_probes(programs, filter(callers.__contains__, self._most_affected_first(cycle)))
        simulation = Simulation(programs, probes)
        for approach in now.ways_in_near(cycle, cycle & self._changed, _most_doors(probes)):
            for failure in now.probed_failures(approach, simulation):
                if now.is_sure(approach):
                    yield Crash(approach, failure, failure.uses[0])

    def _most_affected_first(self, cycle: Cycle) -> list[str]:
        """The changed files, then those that a new import may load earlier, then those that use a change."""
        graph, changed = self._now.graph, sorted(cycle & self._changed)
        targets = [link.target for path in changed for link in self._new_links(path, cycle) if link.target]
        below = nearest_first(targets, lambda file: sorted(graph.successors(file) & cycle))
        importers = graph.codebase.importers
        above = nearest_first(changed, lambda file: sorted(cycle.intersection(importers.get(file, ()))))
        return list(dict.fromkeys((*changed, *targets, *below, *above, *sorted(cycle))))

    def _callers(self, programs: Programs, cycle: Cycle) -> Set[str]:
        """The files whose calls may reach more than they did. All of them, if the cycle has a new use."""
        callers = set()
        for path in cycle & self._changed:
            if not self._then.graph.has(earlier := self._earlier(path)) or self._new_links(path, cycle):
                return cycle
            old = mentions_of(self._then.graph, earlier).by_piece()
            words = {name[0] for _, name in mentions_of(programs.graph, path).by_piece() - old}
            bindings = [
                each for word in words for each in programs.bindings(path, variable_of(programs, word))
            ]
            deferred = (
                link for link in programs.graph.codebase.links[path] if link.site.kind is Kind.DEFERRED
            )
            taken = (name for link in deferred if link.target in cycle for name in link.names)
            if any(isinstance(each.value, Name) for each in bindings) or not words.isdisjoint(taken):
                return cycle
            callers |= {path} if bindings else set()
        return callers


class _EarlierGuesses:
    """What the same guess says of these callers in the earlier state, under the paths of that state."""

    def __init__(self, state: LoadState, callers: Set[str], changed: Set[str]) -> None:
        self._state, self._callers, self._changed = state, callers, changed
        self._simulation, self._failures = cache(self._new_simulation), cache(self._find_failures)

    def has(self, crash: Crash, earlier_path: Callable[[str], str]) -> bool:
        graph, caller = self._state.graph, earlier_path(crash.failure.running[-1])
        if not (graph.has(caller) and (cycle := graph.cycle_of(caller))):
            return False
        return crash.failure.fingerprint(earlier_path) in self._failures(cycle, earlier_path(crash.entry))

    def _new_simulation(self, cycle: Cycle) -> Simulation:
        programs = _programs_of(self._state, cycle)
        return Simulation(programs, {path: probes_of(programs, path) for path in cycle & self._callers})

    def _find_failures(self, cycle: Cycle, entry: str) -> set[Fingerprint]:
        state, simulation = self._state, self._simulation(cycle)
        ways = list(state.approaches_from(entry, [cycle])) if state.graph.has(entry) else []
        # An entry that is new, or new to the cycle, is held to those that there were.
        ways = ways or state.ways_in_near(cycle, cycle & self._changed, _most_doors(simulation.probes))
        return {each.fingerprint() for way in ways for each in state.probed_failures(way, simulation)}


def _first_probes(programs: Programs, callers: Iterable[str]) -> Probes:
    """Those of one caller after another, until there are enough."""
    probes, count = {}, 0
    for path in filter(programs.graph.has, callers):
        probes[path] = probes_of(programs, path)
        if (count := count + len(probes[path])) >= _ENOUGH_PROBES:
            break
    return probes


def _most_doors(probes: Probes) -> int:
    """The run from each door may look up every probe."""
    return 1 + _MOST_LOOKUPS // max(1, sum(map(len, probes.values())))


def _programs_of(state: LoadState, cycle: Cycle) -> Programs:
    return state.new_programs(cycle, state.graph.callees(cycle))
