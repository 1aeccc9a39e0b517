"""Keeps the crashes of a workspace current, at a cost that follows each edit."""

from collections.abc import Mapping, Set
from functools import partial
from typing import TYPE_CHECKING

from archline.graph.codebase import Change
from archline.graph.imports import FileEdge
from archline.languages.load_events import Sources
from archline.languages.registry import language_of
from archline.rules.load_order.crashes import Comparison, Crash, FailuresOf, IsReported, present_crashes
from archline.rules.load_order.load_graph import NO_CYCLE, Cycle
from archline.rules.load_order.state import LoadState

if TYPE_CHECKING:
    from archline.rules.load_order.blind_spots import BlindSpots


class CrashTracker:
    """Given an earlier state, only the crashes that it did not have. `renames` lead from there to here."""

    def __init__(
        self,
        present: Sources,
        earlier: Sources | None,
        renames: Mapping[str, str],
        is_reported: IsReported,
    ) -> None:
        self._is_reported = is_reported
        self._present, self._earlier, self._renames = present, earlier, renames
        self._start_over()

    def _start_over(self) -> None:
        self._changed: set[str] = set()
        self._now = LoadState(self._present, self._changed)
        self._then = LoadState(self._earlier, self._changed) if self._earlier else None
        self._comparison = None
        if self._then:
            self._comparison = Comparison(self._now, self._then, self._renames, self._changed)
            self._changed.update(filter(self._differs, self._present.codebase.links))
        self._suspects: dict[str, set[Cycle]] = {}  # By changed file.
        self._delays: dict[str, bool] = {}  # Likewise.
        self._around: tuple[set[str], set[Cycle]] = set(), set()  # The files that delay, and their suspects.
        self._crashes: list[Crash] | None = None
        # The edits that `_now` has yet to follow: their files, and whether any edges changed.
        self._unfollowed: list[tuple[list[str], bool]] = []

    def _differs(self, path: str) -> bool:
        assert self._earlier is not None
        links, earlier = self._present.codebase.links[path], self._earlier.codebase.links.get(path)
        is_same = (links is earlier or links == earlier) and self._present.digest(
            path
        ) == self._earlier.digest(path)
        return not is_same and self._now.graph.has(path)

    def prepare(self) -> None:
        """Read the files that have or call deferred imports, as the search for a first cycle would."""
        graph = self._now.graph
        if graph.expect_edits():
            self._now.patches.forget(())
            self._crashes = None
            self._suspects.clear()
        for path in filter(graph.has, graph.codebase.links):
            graph.calls.targets(path)

    def crashes(self) -> list[Crash]:
        self._follow_edits()
        if self._crashes is None:
            sure = partial(LoadState.failures, even_with_options=self._comparison is None)
            self._crashes = self._search(sure, self._is_reported)
        return self._crashes

    def possible_crashes(self, is_reported: IsReported) -> list[Crash]:
        """With those that are in doubt. They are sought anew at each call."""
        self._follow_edits()
        return self._search(LoadState.possible_failures, is_reported)

    def blind_spots(self) -> "BlindSpots | None":
        """None unless a changed file is in a cycle. In old code, most of what they would show is harmless."""
        self._follow_edits()
        if not (self._then and self._now.graph.cycles_of(self._changed)):
            return None
        from archline.rules.load_order.blind_spots import BlindSpots

        return BlindSpots(self._now, self._then, self._renames, self._changed)

    def unproven(self) -> set[str]:
        """The files where code that is not followed could fail. Given an earlier state, only by a change."""
        from archline.rules.load_order.unproven import unproven_files, unproven_since

        self._follow_edits()
        if self._then is None:
            return unproven_files(self._now.graph)
        return unproven_since(self._now.graph, self._then.graph, self._renames, self._changed)

    def _search(self, failures_of: FailuresOf, is_reported: IsReported) -> list[Crash]:
        def counts(crash: Crash) -> bool:
            return self._takes_effect(crash) and is_reported(crash)

        if comparison := self._comparison:
            cycles = self._suspect_cycles(comparison)
            found = [crash for cycle in cycles for crash in comparison.crashes(cycle, failures_of, counts)]
        else:
            found = list(present_crashes(self._now, failures_of, counts))
        return list(filter(self._takes_effect, found))

    def _takes_effect(self, crash: Crash) -> bool:
        return not self._now.graph.is_replaced(crash.blamed[0])

    def _suspect_cycles(self, comparison: Comparison) -> list[Cycle]:
        for path in self._changed - self._suspects.keys():
            self._suspects[path] = comparison.suspects(path)
        for path in self._changed - self._delays.keys():
            self._delays[path] = comparison.delays(path)
        if (delaying := set(filter(self._delays.get, self._changed))) != self._around[0]:
            self._around = delaying, comparison.around(delaying)
        return sorted(self._around[1].union(*self._suspects.values()), key=min)

    def update(self, change: Change) -> None:
        """Note a change already made. The work waits until something is asked."""
        now, paths = self._now, change.touched | change.rewritten
        if change.reshaped or not (all(map(language_of, paths)) or now.graph.are_answers_current()):
            self._start_over()
            return
        edited = list(filter(now.graph.has, paths))
        for path in edited:
            self._crashes = None
            self._suspects.pop(path, None)
            self._delays.pop(path, None)
            (self._changed.add if self._then and self._differs(path) else self._changed.discard)(path)
        if change.edges_before:
            self._around = set(), set()
        self._unfollowed.append((edited, bool(change.edges_before)))

    def _follow_edits(self) -> None:
        while self._unfollowed:
            edited, have_edges_changed = self._unfollowed.pop(0)
            has_order_changed = self._now.refresh(edited, have_edges_changed)
            if (self._then and self._then.refresh_loads(edited)) or has_order_changed:
                self._suspects.clear()

    @property
    def changed(self) -> Set[str]:
        """The files that differ from the earlier state."""
        return self._changed

    def cycle_of(self, path: str) -> Cycle:
        self._follow_edits()
        return self._now.graph.cycle_of(path) if self._now.graph.has(path) else NO_CYCLE

    def failing_edges(self, path: str) -> set[FileEdge]:
        """The imports in the circles that may fail near this file, from any entry, whether old or new."""
        cycle = self.cycle_of(path)
        approaches = self._now.distinct(cycle, self._now.ways_in_near(cycle, [path])) if cycle else ()
        failures = (failure for each in approaches for failure in self._now.possible_failures(each))
        return {edge for failure in failures for edge in (*failure.route, *failure.uses)}
