"""Looks where the simulation of a change is blind: at the calls and imports that it does not follow."""

from collections.abc import Iterator, Mapping, Set

from archline.graph.imports import FileEdge, Kind, Link
from archline.languages.load_events import Name
from archline.rules.load_order.crashes import Crash
from archline.rules.load_order.cycle_programs import Programs
from archline.rules.load_order.load_graph import Cycle
from archline.rules.load_order.probes import mentions_of, probes_of, variable_of
from archline.rules.load_order.simulation import Simulation
from archline.rules.load_order.state import LoadState


class BlindSpots:
    """Only what is new since the earlier state counts. `renames` lead from there to here."""

    def __init__(
        self, now: LoadState, then: LoadState, renames: Mapping[str, str], changed: Set[str]
    ) -> None:
        self._now, self._then, self._changed = now, then, changed
        self._earlier_paths = {new: old for old, new in renames.items()}
        self._earlier_simulations: dict[Cycle, Simulation] = {}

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

    def crashes(self) -> Iterator[Crash]:
        """Those that would happen if a call at load ran all the code that it may reach."""
        now = self._now
        for cycle in self._cycles():
            programs = _programs_of(now, cycle)
            if not (callers := self._callers(programs, cycle)):
                continue
            simulation = _with_probes(programs, callers)
            for approach in now.ways_in_near(cycle, cycle & self._changed):
                for failure in now.probed_failures(approach, simulation):
                    crash = Crash(approach, failure, failure.uses[0])
                    if now.is_sure(approach) and not self._is_old(crash):
                        yield crash

    def _is_old(self, crash: Crash) -> bool:
        then, caller = self._then, self._earlier(crash.failure.running[-1])
        if not (then.graph.has(caller) and (cycle := then.graph.cycle_of(caller))):
            return False
        if cycle not in self._earlier_simulations:
            self._earlier_simulations[cycle] = _with_probes(_programs_of(then, cycle), cycle)
        entry = self._earlier(crash.entry)
        # An entry that is new, or new to the cycle, is held to those that there were.
        ways = list(then.approaches_from(entry, [cycle])) if then.graph.has(entry) else []
        return any(
            crash.failure.repeats(each, self._earlier)
            for way in ways or then.ways_in_near(cycle, [caller])
            for each in then.probed_failures(way, self._earlier_simulations[cycle])
        )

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


def _with_probes(programs: Programs, callers: Set[str]) -> Simulation:
    return Simulation(
        programs, {path: probes_of(programs, path) for path in callers if programs.graph.has(path)}
    )


def _programs_of(state: LoadState, cycle: Cycle) -> Programs:
    return state.new_programs(cycle, state.graph.callees(cycle))
