"""How the cycles of one state of a workspace load, and from which entries people load them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, islice, takewhile
from sys import maxsize

from msgspec import Struct

from archline.graph.algorithms import components, nearest_first
from archline.graph.imports import FileEdge, Role
from archline.languages.file_names import is_fixture
from archline.languages.load_events import OWN, Bind, BindAll, Load, Sources
from archline.languages.registry import loader_of
from archline.rules.load_order.cycle_programs import ProgramCache, Programs
from archline.rules.load_order.load_graph import NO_CYCLE, Cycle, LoadGraph
from archline.rules.load_order.patches import Patches
from archline.rules.load_order.progress import Edges
from archline.rules.load_order.simulation import Failure, Simulation

# A run from each door of a cycle may load all its files, so a large cycle is not entered at every door.
_MOST_LOADED_FILES = 200_000
_LEAST_DOORS = 40


class Approach(Struct, frozen=True):
    """How an entry comes to a cycle."""

    entry: str
    edges: Edges  # Empty if the entry is in the cycle itself.
    door: str  # The first file of the cycle to start.


class LoadState:
    """On the way to a cycle, a file is taken at its outline, unless it is among the `edited`."""

    def __init__(self, sources: Sources, edited: Collection[str] = ()) -> None:
        # A change is verified and then checked, and one state is compared with many others.
        self._program_cache = sources.derived(_program_cache_of)
        self.graph, self._edited = self._program_cache.graph, edited
        self.patches = Patches(self.graph)
        self._simulations: dict[Cycle, Simulation] = {}
        self._approaches: dict[tuple[Cycle, tuple[str, ...]], list[Approach]] = {}
        self._loads: dict[str, tuple[Load, ...]] = {}
        self._doors: dict[str, set[str]] = {}
        self._orders: dict[tuple[str, ...], list[list[str]]] = {}

    def new_programs(self, cycle: Cycle, callees: frozenset[str]) -> Programs:
        """Asking these does not add to what the cycle's simulation depends on."""
        return Programs(self.graph, cycle, callees, self._program_cache)

    def simulation(self, cycle: Cycle) -> Simulation:
        if cycle not in self._simulations:
            self._simulations[cycle] = Simulation(self.new_programs(cycle, self.graph.callees(cycle)))
        return self._simulations[cycle]

    def refresh(self, edited: Collection[str], have_edges_changed: bool) -> bool:
        """Catch up with edits. Returns whether the cycles, or the order in which they are met, may differ."""
        graph = self.graph
        self.patches.forget(edited)
        if have_cycles_changed := graph.forget(edited):
            self._doors = {}
            simulations = self._simulations.items()
            self._simulations = {
                cycle: each
                for cycle, each in simulations
                if graph.cycle_of(min(cycle)) == cycle and graph.callees(cycle) == each.programs.callees
            }
        for simulation in self._simulations.values():
            for path in filter(simulation.programs.has_read, edited):
                simulation.refresh(path)
        if have_edges_changed:
            self._approaches, self._orders = {}, {}
            self.__dict__.pop("declared", None)
            self.__dict__.pop("_unimported", None)
        return self.refresh_loads(edited) or have_cycles_changed

    def refresh_loads(self, edited: Iterable[str]) -> bool:
        """Returns whether an answer of `loads` has changed."""
        before = {path: self._loads.pop(path) for path in edited if path in self._loads}
        if has_changed := before != {path: self.loads(path) for path in before}:
            self._approaches, self._doors = {}, {}
        return has_changed

    def loads(self, path: str) -> tuple[Load, ...]:
        if path not in self._loads:
            is_edited = path in self._edited
            self._loads[path] = self.graph.sure_loads(path) if is_edited else self.graph.outline(path).loads
        return self._loads[path]

    @cached_property
    def declared(self) -> tuple[str, ...]:
        """The entries that people surely load first."""
        graph = self.graph
        loaders = set(filter(None, map(loader_of, graph.codebase.links)))
        found = {path for loader in loaders for path in loader.entries(graph)}
        return tuple(sorted(filter(graph.has, found)))

    @cached_property
    def _unimported(self) -> list[str]:
        """The files that can only be loaded first, in languages where not just any file is."""
        graph, importers = self.graph, self.graph.codebase.importers
        paths = [path for path in graph.codebase.links if graph.has(path)]
        paths = [path for path in paths if not graph.loader(path).ANY_FILE_IS_AN_ENTRY]
        roles = graph.codebase.roles
        return sorted(
            path
            for path in paths
            if all(roles[each] is Role.TEST is not roles[path] for each in importers.get(path, ()))
            and not (importers.get(path) and is_fixture(path))
        )

    def ways_in(self, cycle: Cycle) -> list[Approach]:
        """From each entry that people may load.

        A file that nothing imports is more likely unfinished or dead than an entry, unless it is a script.
        So those, and then tests, count only for a cycle that no better entry reaches.
        """
        members = [Approach(path, (), path) for path in sorted(cycle)]
        if self.graph.loader(members[0].entry).ANY_FILE_IS_AN_ENTRY:
            return members
        found = self.approaches(cycle, tuple(dict.fromkeys((*self.declared, *self._unimported))))
        roles = self.graph.codebase.roles
        product = [each for each in found if roles[each.entry] is not Role.TEST]
        likely = [each for each in product if each.entry in self.declared or self._is_script(each.entry)]
        return likely or product or found or members

    def ways_in_near(self, cycle: Cycle, paths: Collection[str], most_doors: int = maxsize) -> list[Approach]:
        """All the ways in, or if they are too many, those whose doors are nearest below the paths."""
        ways, most = self.ways_in(cycle), min(most_doors, max(_LEAST_DOORS, _MOST_LOADED_FILES // len(cycle)))
        if len(doors := {each.door for each in ways}) <= most:
            return ways
        starts = sorted(paths) or [min(cycle)]
        files = chain(starts, nearest_first(starts, lambda file: sorted(self.graph.successors(file) & cycle)))
        nearest = set(islice(filter(doors.__contains__, files), most))
        return [each for each in ways if each.door in nearest]

    def distinct(self, cycle: Cycle, ways: Iterable[Approach]) -> Iterator[Approach]:
        """Less those that only repeat another's run. The first, which is often enough, needs no run."""
        simulation, seen = self.simulation(cycle), set[Approach | str]()

        def run_of(way: Approach) -> Approach | str:
            return simulation.real_start(way.door) if way.entry == way.door else way

        for way in ways:
            if not seen or run_of(way) not in seen:
                yield way
                seen.add(run_of(way))

    def _is_script(self, path: str) -> bool:
        """Does it offer no name to other files?"""
        return not any(
            isinstance(event, BindAll) or (isinstance(event, Bind) and not event.name.startswith(OWN))
            for event in self.graph.events(path)
        )

    def approaches(self, cycle: Cycle, entries: tuple[str, ...]) -> list[Approach]:
        """From those of the entries that lead to the cycle."""
        if (cycle, entries) not in self._approaches:
            successors, upstream = self.graph.successors, set(cycle)
            if entries not in self._orders:
                self._orders[entries] = components(entries, successors)
            for files in self._orders[entries]:
                if not all(upstream.isdisjoint(successors(file)) for file in files):
                    upstream.update(files)
            found = (self._approach(entry, cycle, upstream) for entry in entries if entry in upstream)
            self._approaches[cycle, entries] = list(filter(None, found))
        return self._approaches[cycle, entries]

    def _approach(self, entry: str, cycle: Cycle, upstream: Collection[str]) -> Approach | None:
        for file, edges in self._starts(entry, upstream.__contains__):
            if file in cycle:
                return Approach(entry, tuple(edges), file)
        return None

    def doors(self, entry: str) -> set[str]:
        """The first file to start in each cycle that the entry leads to."""
        if entry not in self._doors:
            doors: dict[Cycle, str] = {}
            for file, _ in self._starts(entry, lambda _: True):
                doors.setdefault(self.graph.cycle_of(file), file)
            self._doors[entry] = {file for cycle, file in doors.items() if cycle != NO_CYCLE}
        return self._doors[entry]

    def _starts(
        self, entry: str, is_wanted: Callable[[str], bool]
    ) -> Iterator[tuple[str, Sequence[FileEdge]]]:
        """The wanted files in the order in which they start, each with the imports that lead to it."""
        started: set[str] = set()
        edges: list[FileEdge] = []
        frames = [_files_of("", [Load(entry, (*self.graph.packages_above(entry), entry))])]
        while frames:
            for edge, file in frames[-1]:
                if file not in started and is_wanted(file):
                    started.add(file)
                    edges += [edge] if edge[0] else []
                    yield file, edges
                    frames.append(_files_of(file, self.loads(file)))
                    break
            else:
                del frames[-1], edges[-1:]

    def is_sure(self, approach: Approach) -> bool:
        """Does each of its imports really run? Until now, most files were taken at their outlines."""
        loads = self.graph.sure_loads
        return all(any(load.target == target for load in loads(source)) for source, target in approach.edges)

    def failures(self, approach: Approach, even_with_options: bool = False) -> Iterator[Failure]:
        """The sure ones. The first is that which raises, and each other would if those before it did not."""
        found = self._simulated(approach, partial(Simulation.failures, even_with_options=even_with_options))
        return (each for each in found if not self.patches.may_prevent(each, approach.entry))

    def possible_failures(self, approach: Approach) -> Iterator[Failure]:
        """With those that are in doubt."""
        return self._simulated(approach, Simulation.possible_failures)

    def probed_failures(self, approach: Approach, with_probes: Simulation) -> Iterator[Failure]:
        return self._simulated(approach, Simulation.probed_failures, with_probes)

    def _simulated(
        self,
        approach: Approach,
        run: Callable[[Simulation, str, frozenset[str]], Iterator[Failure]],
        simulation: Simulation | None = None,
    ) -> Iterator[Failure]:
        """What the entry has loaded on its way to the cycle seldom matters, so that is asked second."""
        cycle = self.graph.cycle_of(approach.door)
        simulation = simulation or self.simulation(cycle)
        for count, failure in enumerate(run(simulation, approach.door, frozenset())):
            if failure.owner not in cycle and approach.entry != approach.door:
                started = (file for file, _ in self._starts(approach.entry, lambda _: True))
                preloaded = frozenset(takewhile(approach.door.__ne__, started))
                yield from islice(run(simulation, approach.door, preloaded), count, None)
                return
            yield failure

    def approaches_from(self, entry: str, cycles: Iterable[Cycle]) -> Iterator[Approach]:
        """To each of the cycles that the entry leads to. They lack their edges."""
        for cycle in cycles:
            for door in {entry} if entry in cycle else self.doors(entry) & cycle:
                yield Approach(entry, (), door)


def _program_cache_of(sources: Sources) -> ProgramCache:
    return ProgramCache(LoadGraph(sources))


def _files_of(path: str, loads: Iterable[Load]) -> Iterator[tuple[FileEdge, str]]:
    return (((path, load.target), file) for load in loads for file in load.files)
