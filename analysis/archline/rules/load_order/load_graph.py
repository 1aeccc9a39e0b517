"""Which files load which, in one state of a workspace. Everything is worked out when first asked for."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import filterfalse
from typing import cast

from msgspec.structs import replace

from archline.graph.algorithms import components
from archline.graph.imports import Kind
from archline.languages.load_events import BindAll, Events, Function, Load, Loader, Outline, Sources
from archline.languages.protocol import Answer, Arguments, View
from archline.languages.registry import loader_of
from archline.rules.load_order.load_calls import LoadCalls

Cycle = frozenset[str]  # Files that all lead to each other as they load.
NO_CYCLE: Cycle = frozenset()
_RUNTIME, _TYPE = Kind.RUNTIME, Kind.TYPE  # Looking up a member of an enum is slow.


class LoadGraph:
    """A file leads to those that it may load, and to the packages above it, which start before it does.

    It is asked only about files in a language that has a loader.
    """

    def __init__(self, sources: Sources) -> None:
        self._sources, self.codebase = sources, sources.codebase
        self._answers: dict[tuple[Callable[[View, str], object], str], object] = {}
        self._packages: dict[str, tuple[str, ...]] = {}
        self._events: dict[str, Events] = {}
        # The cycles that there would be if every deferred import ran. A real one lies within one of them, so
        # they spare reading most texts. They are not kept current, and so are None once edits are expected.
        self._knots: dict[str, Cycle] | None = {}
        self._start_over()

    def _start_over(self) -> None:
        self.calls = LoadCalls(self._sources, self._may_lead_back)
        self._outlines: dict[str, Outline] = {}
        self._successors: dict[str, frozenset[str]] = {}
        self._cycles: dict[str, Cycle] = {}

    def expect_edits(self) -> bool:
        """Returns whether that is news. If so, cycles are sought anew."""
        if self._knots is None:
            return False
        self._knots = None
        self._start_over()
        return True

    def _may_lead_back(self, path: str, target: str) -> bool:
        return self._knots is None or target in self._knot_of(path, self._knots)

    def _knot_of(self, path: str, knots: dict[str, Cycle]) -> Cycle:
        def unmet(file: str) -> Iterable[str]:
            targets = [target for target, edge in self.codebase.edges[file].items() if edge.kind is not _TYPE]
            return filterfalse(knots.__contains__, (*targets, *self.packages_above(file)))

        if path not in knots:
            for files in components([path], unmet):
                knots.update(dict.fromkeys(files, frozenset(files) if len(files) > 1 else NO_CYCLE))
        return knots[path]

    def knot_finder(self) -> Callable[[str], Cycle]:
        """It is good until the next edit."""
        return partial(self._knot_of, knots={} if self._knots is None else self._knots)

    def has(self, path: str) -> bool:
        return path in self.codebase.links and loader_of(path) is not None

    def ask(self, query: Callable[[View, str], Answer], argument: str) -> Answer:
        """Loaders ask about manifests through this, so that we know what an edit to one can change."""
        if (query, argument) not in self._answers:
            self._answers[query, argument] = self._sources.ask(query, argument)
        return cast(Answer, self._answers[query, argument])

    def parsed(self, parse: Callable[[*Arguments], Answer], *arguments: *Arguments) -> Answer:
        return self._sources.parsed(parse, *arguments)

    def are_answers_current(self) -> bool:
        return all(self._sources.ask(*question) == answer for question, answer in self._answers.items())

    def loader(self, path: str) -> Loader:
        loader = loader_of(path)
        assert loader is not None
        return loader

    def outline(self, path: str) -> Outline:
        if path not in self._outlines:
            outline = self.loader(path).outline(self.codebase, path)
            self._outlines[path] = replace(outline, watched=None) if self.calls.targets(path) else outline
        return self._outlines[path]

    def callees(self, cycle: Cycle) -> frozenset[str]:
        """The files whose functions the cycle calls as it loads, and that import from it."""
        calls = (call for path in cycle if self.has(path) for call in self.calls.outward(path))
        return frozenset(
            file
            for call in calls
            if not cycle.isdisjoint(self.started_by(call.targets))
            for file in call.files
        )

    def started_by(self, targets: Collection[str]) -> frozenset[str]:
        return frozenset(targets).union(*map(self.packages_above, targets))

    def is_replaced(self, path: str) -> bool:
        return self.loader(path).is_replaced(self, path)

    def text(self, path: str) -> str:
        return self._sources.source_text(path) or ""

    def packages_above(self, path: str) -> tuple[str, ...]:
        if path not in self._packages:
            self._packages[path] = self.loader(path).packages_above(self.codebase, path)
        return self._packages[path]

    def successors(self, path: str) -> frozenset[str]:
        if path not in self._successors:
            edges = self.codebase.edges[path].items()
            targets = [target for target, edge in edges if edge.kind is _RUNTIME]
            targets += self.calls.targets(path) if self.has(path) else ()
            self._successors[path] = self.started_by(targets).union(self.packages_above(path))
        return self._successors[path]

    def neighbours(self, path: str) -> frozenset[str]:
        """Every file that its events can name. It can import itself, though that makes no edge."""
        return (
            self.successors(path).union(self.codebase.edges[path], (path,)) if self.has(path) else frozenset()
        )

    def submodule(self, path: str, name: str) -> str | None:
        return self.loader(path).submodule(self.codebase, path, name)

    def events(self, path: str) -> Events:
        if path not in self._events:
            self._events[path] = self._read(path) if self.has(path) else ()
        return self._events[path]

    def _read(self, path: str) -> Events:
        """A file whose text is lost may bind any name."""
        text = self._sources.source_text(path)
        if text is None:
            return BindAll(None, is_hoisted=True), *self.outline(path).loads
        return self.loader(path).events(self, path, text)

    def call_events(self, path: str, function: Function) -> Events:
        return self.loader(path).call_events(self, path, function)

    def sure_loads(self, path: str) -> tuple[Load, ...]:
        """The imports that run whenever the file does. This may need its text parsed."""
        if not self.outline(path).doubtful:
            return self.outline(path).loads
        return tuple([event for event in self.events(path) if isinstance(event, Load)])

    def cycle_of(self, path: str) -> Cycle:
        if path not in self._cycles:
            self.cycles_of([path])
        return self._cycles[path]

    def cycles_of(self, paths: Iterable[str]) -> set[Cycle]:
        paths, known, successors = list(paths), self._cycles, self._successors_in_cycles
        starts = [path for path in paths if path not in known]
        for files in components(starts, lambda file: filterfalse(known.__contains__, successors(file))):
            is_cycle = len(files) > 1 or self._is_called_back(files[0])
            known.update(dict.fromkeys(files, frozenset(files) if is_cycle else NO_CYCLE))
        return {known[path] for path in paths} - {NO_CYCLE}

    def _successors_in_cycles(self, path: str) -> frozenset[str]:
        if self._knots is None:
            return self.successors(path)
        knot = self._knot_of(path, self._knots)
        return knot and self.successors(path) & knot

    def _is_called_back(self, path: str) -> bool:
        """Does the file call another's function that imports from it? That is a cycle of one file."""
        return path in self._successors_in_cycles(path) and bool(self.callees(frozenset([path])))

    def reached_from(self, paths: Iterable[str]) -> set[str]:
        reached = frontier = set(paths)
        while frontier:
            frontier = set[str]().union(*map(self.successors, frontier)) - reached
            reached |= frontier
        return reached

    def forget(self, paths: Collection[str]) -> bool:
        """Catch up with edits to files, none of which came or went. Returns whether the cycles may differ."""
        is_first = self.expect_edits()
        callers = self.calls.forget(paths)
        paths = {*paths, *callers}
        before = {path: self._successors.pop(path) for path in paths if path in self._successors}
        for path in paths:
            self._outlines.pop(path, None)
            self._events.pop(path, None)
        have_changed = (
            is_first
            or bool(callers)
            or any(self._changes_cycles(path, earlier) for path, earlier in before.items())
        )
        if have_changed:
            self._cycles.clear()
        return have_changed

    def _changes_cycles(self, path: str, before: frozenset[str]) -> bool:
        now, cycle = self.successors(path), self._cycles.get(path, NO_CYCLE)
        return not cycle.isdisjoint(before - now) or path in self.reached_from(now - before - cycle)
