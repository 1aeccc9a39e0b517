"""Turns failing circles into violations, and applies the exceptions to them. See docs/import-fails.md."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from archline.graph.codebase import Change, Reference
from archline.graph.imports import FileEdge, Link
from archline.graph.paths import is_within
from archline.languages.load_events import Sources
from archline.rules.baseline.file_format import BaselineEntry
from archline.rules.codes import CYCLE, FAILS, MAY_FAIL
from archline.rules.findings import Violation, whole_imports
from archline.rules.ignore_comments import IgnoreComment
from archline.rules.load_order.crashes import Crash
from archline.rules.load_order.failing_circle import FailingCircle, shortened
from archline.rules.load_order.package_cycles import PackageCycles
from archline.rules.load_order.tracker import CrashTracker

_EXCUSING = (FAILS, CYCLE)
_EXCUSING_A_DOUBT = (MAY_FAIL, *_EXCUSING)
_EXCUSED_AS_CYCLE = f"An exception for {CYCLE} lets it pass. If that is meant, make one for {FAILS}."


class Exceptions(Struct, frozen=True):
    """What a project has accepted. All parts are always current."""

    ignores: Mapping[str, Sequence[IgnoreComment]]
    entries: Callable[[], Collection[BaselineEntry]]
    # Whether the baseline's entries for a file are from Archline 0.1, which called a crash a cycle.
    has_old_entries: Callable[[str], bool]


class _Verdict(Struct, frozen=True):
    violations: list[Violation]
    explained: set[FileEdge]  # The imports in circles that fail, whether or not those are excused.


class FailingImports:
    """`is_wanted_in` tells whether the settings ask for the finding in a file. None if they do in no file."""

    def __init__(
        self,
        present: Sources,
        earlier: Sources | None,
        reference: Reference | None,
        exceptions: Exceptions,
        is_wanted_in: Callable[[str], bool] | None,
        opened: str,  # The folder whose findings are shown.
    ) -> None:
        self._opened = opened
        self._codebase, self._reference = present.codebase, reference
        self._exceptions, self._is_wanted_in = exceptions, is_wanted_in
        self._tracker = CrashTracker(
            present, earlier, reference.renames if reference else {}, self._is_reported
        )
        self._packages = PackageCycles(present.codebase, reference.codebase if reference else None)
        self._known_verdict: _Verdict | None = None
        self._verdict_before: _Verdict | None = None  # That before the last change, if it was asked for.
        self._commented: set[str] = set()  # The files whose comments were judged by the present state.

    def prepare(self) -> None:
        """Do now the work that the first edit would otherwise wait for."""
        if self._is_wanted_in:
            self._tracker.prepare()
            self._tracker.crashes()
        self.flagged()

    def update(self, change: Change) -> set[str]:
        """Catch up with a change already made. Returns files whose findings may now differ."""
        self._verdict_before, self._known_verdict = self._known_verdict, None
        self._tracker.update(change)
        self._packages.update(change.touched)
        affected, self._commented = self._commented, set()
        return affected

    def settle(self) -> set[str]:
        """The rest of those files, which it takes the order of loading to name. Call it after each update."""
        before, after = self._verdict_before, self._verdict
        verdicts = filter(None, (before, after)) if before != after else ()
        return {source for verdict in verdicts for source, _ in verdict.explained}

    def can_wait(self, path: str) -> bool:
        """May the edited file's other findings be shown before `settle`, with no flicker afterwards?

        A crash replaces the findings on its circle by one. So the file must have no part in a known crash,
        and a new one must have at most one import to blame, and nothing that could excuse it.
        """
        before, reference, exceptions = self._verdict_before, self._reference, self._exceptions
        if before is None or reference is None or path in exceptions.ignores:
            return False
        if self._packages.has_imports_in(path):
            return False  # Their cycles are quick to find.
        targets, old_targets = self._codebase.edges[path], reference.edges.get(path, {})
        if any(source == path and target in targets for source, target in before.explained):
            return False
        gained = {target for target, edge in targets.items() if edge != old_targets.get(target)}
        rivals = [
            *(link.target for link in self._codebase.links[path] if link.target in gained),
            *self._tracker.changed - {path},
            *(file for file, each in exceptions.ignores.items() if any(c.may_be_for([FAILS]) for c in each)),
            *(entry.source for entry in exceptions.entries() if entry.code == FAILS),
        ]
        return len(rivals) < 2 or sum(map(self._tracker.cycle_of(path).__contains__, rivals)) < 2

    def flagged(self) -> list[str]:
        return [violation.source for violation in self._verdict.violations]

    def violations(self, path: str) -> list[Violation]:
        return [violation for violation in self._verdict.violations if violation.source == path]

    def doubts(self) -> list[Violation]:
        """The failures that may happen, one for each import. A sure one comes first, and brings many more."""
        sure = (each for each in self._verdict.violations if not each.known)
        if self._is_wanted_in is None or any(is_within(each.source, self._opened) for each in sure):
            return []
        found: dict[FileEdge, FailingCircle] = {}
        for circle in (*self._excused_as_cycles(), *filter(self._is_doubt, self._doubtful_circles())):
            found.setdefault(circle.blamed, circle)
        violations = (self._violation(found[edge], is_known=False) for edge in sorted(found))
        return [replace(each, code=MAY_FAIL, severity="hint") for each in violations]

    def unproven(self) -> list[str]:
        """The files that a search for failures cannot vouch for, as it does not follow all code."""
        return sorted(filter(self._is_shown_in, self._tracker.unproven())) if self._is_wanted_in else []

    def _excused_as_cycles(self) -> Iterator[FailingCircle]:
        """Whoever accepted the cycle may not know that it fails."""
        for circle in map(_circle_of, sorted(self._tracker.crashes(), key=_directness)):
            if self._is_shown(circle) and not self._is_acknowledged(circle):
                yield replace(circle, message=f"{circle.message} {_EXCUSED_AS_CYCLE}")

    def _doubtful_circles(self) -> Iterator[FailingCircle]:
        def is_doubt(crash: Crash) -> bool:
            return self._is_doubt(_circle_of(crash))

        crashes = self._tracker.possible_crashes(is_doubt)
        for crash in sorted(crashes, key=_directness):
            yield _circle_of(crash, is_sure=False)
        if blind_spots := self._tracker.blind_spots():
            # Where a run has already gone wrong, guesses would only tell of that many times over.
            hinted = {self._tracker.cycle_of(crash.approach.door) for crash in filter(is_doubt, crashes)}
            for crash in sorted(blind_spots.crashes(hinted), key=_directness):
                yield _circle_of(crash, is_sure=False)
            for edge, reason in blind_spots.untried_imports():
                message = f"This import is in a cycle that may fail to load: {reason}."
                yield FailingCircle(edge, (edge,), (), message, (edge,))

    def _is_doubt(self, circle: FailingCircle) -> bool:
        is_explained = not self._verdict.explained.isdisjoint(circle.loop)
        return self._is_shown(circle) and not (is_explained or self._is_acknowledged(circle))

    def _is_acknowledged(self, circle: FailingCircle) -> bool:
        """Does an exception speak of its failure, and not only of its cycle?"""
        return any(
            self._is_commented(circle, edge, code) or BaselineEntry(*edge, code) in self._exceptions.entries()
            for edge in (circle.blamed, *circle.loop)
            for code in (FAILS, MAY_FAIL)
        )

    def explains(self, edge: FileEdge) -> bool:
        """Is the import part of a circle that fails? Then it needs no finding for closing a cycle."""
        return edge in self._verdict.explained

    def is_in_use(self, path: str, ignore: IgnoreComment) -> bool:
        """Would the comment excuse a failure? That may be old, or from an entry that is not reported."""
        links = [link for link in self._codebase.links[path] if link.target and _covers(ignore, link)]
        if not links:
            return False
        self._commented.add(path)
        edges = {(path, link.target) for link in links}
        # Some doubts show only against a reference, so any import in a cycle may have had one.
        if MAY_FAIL in ignore.codes and any(link.target in self._tracker.cycle_of(path) for link in links):
            return True
        return not edges.isdisjoint(self._verdict.explained) or not edges.isdisjoint(
            self._tracker.failing_edges(path)
        )

    @property
    def _verdict(self) -> _Verdict:
        if self._known_verdict is None:
            is_wanted = self._is_wanted_in
            circles = [each for each in self._circles() if is_wanted(each.blamed[0])] if is_wanted else []
            self._known_verdict = self._judge(circles)
        return self._known_verdict

    def _circles(self) -> list[FailingCircle]:
        """The most direct come first."""
        crashes = sorted(self._tracker.crashes(), key=_directness)
        return [*map(_circle_of, crashes), *self._packages.circles()]

    def _is_reported(self, crash: Crash) -> bool:
        circle = _circle_of(crash)
        return self._is_shown(circle) and not (self._has_comment(circle) or self._is_in_baseline(circle))

    def _is_shown(self, circle: FailingCircle) -> bool:
        return self._is_shown_in(circle.blamed[0])

    def _is_shown_in(self, path: str) -> bool:
        is_wanted = self._is_wanted_in
        return is_within(path, self._opened) and is_wanted is not None and is_wanted(path)

    def _judge(self, circles: Sequence[FailingCircle]) -> _Verdict:
        """One violation for each import to blame, which tells of its most direct circle."""
        by_edge: dict[FileEdge, list[tuple[bool, FailingCircle]]] = {}
        for circle in circles:
            if not self._has_comment(circle):
                is_known = circle.is_old or self._is_in_baseline(circle)
                by_edge.setdefault(circle.blamed, []).append((is_known, circle))
        chosen = (min(found, key=lambda each: each[0]) for _, found in sorted(by_edge.items()))
        violations = [self._violation(circle, is_known) for is_known, circle in chosen]
        return _Verdict(violations, {edge for each in circles for edge in (*each.explained, *each.loop)})

    def _excuses_for(self, circle: FailingCircle) -> Iterable[tuple[FileEdge, str]]:
        """Each import and code for which an exception excuses the circle.

        With no reference the blame could fall on any import of the circle, so any will do. But a cycle that
        was accepted while it was harmless does not excuse the change that makes it fail.
        """
        codes = (FAILS,) if self._reference else _EXCUSING
        yield from ((circle.blamed, code) for code in _EXCUSING)
        yield from ((edge, code) for edge in circle.loop for code in codes)

    def _has_comment(self, circle: FailingCircle) -> bool:
        return any(self._is_commented(circle, edge, code) for edge, code in self._excuses_for(circle))

    def _is_commented(self, circle: FailingCircle, edge: FileEdge, code: str) -> bool:
        return any(
            not ignore.is_tach and ignore.covers(code, link)
            for ignore in self._exceptions.ignores.get(edge[0], ())
            for link in self._links_in(circle, edge)
        )

    def _links_in(self, circle: FailingCircle, edge: FileEdge) -> list[Link]:
        """Of the imports behind an edge of the circle: those that take the missing name, or else all."""
        links = self._codebase.links_between(*edge)
        return [link for link in links if any((edge, name) == circle.taken for name in link.names)] or links

    def _is_in_baseline(self, circle: FailingCircle) -> bool:
        entries, has_old_entries = self._exceptions.entries(), self._exceptions.has_old_entries
        return any(
            BaselineEntry(*edge, code) in entries and (code == FAILS or has_old_entries(edge[0]))
            for edge, code in self._excuses_for(circle)
        )

    def _violation(self, circle: FailingCircle, is_known: bool) -> Violation:
        # The one that takes the name, or else the first that always runs.
        link = min(
            self._links_in(circle, circle.blamed), key=lambda each: (-each.site.kind, each.site.column)
        )
        return Violation(
            FAILS, *circle.blamed, circle.message, circle.chain, known=is_known, sites=whole_imports([link])
        )


def _directness(crash: Crash) -> tuple[int, bool, str]:
    return len(crash.route), crash.entry != crash.blamed[0], crash.entry


def _circle_of(crash: Crash, is_sure: bool = True) -> FailingCircle:
    failure = crash.failure
    chain = tuple(dict.fromkeys((*crash.route, *failure.uses)))
    taken = failure.uses[0], failure.taken
    message = _message(crash, is_sure)
    return FailingCircle(crash.blamed, tuple(failure.loop), chain, message, (crash.blamed,), taken)


def _covers(ignore: IgnoreComment, link: Link) -> bool:
    return not ignore.is_tach and any(ignore.covers(code, link) for code in _EXCUSING_A_DOUBT)


def _message(crash: Crash, is_sure: bool) -> str:
    failure, entry = crash.failure, crash.entry
    reader = failure.running[-1]
    files = dict.fromkeys((entry, *(source for source, _ in crash.approach.edges), *failure.running))
    who = "it" if reader == entry else reader
    order = f" The order of loading is {shortened(list(files))}." if len(files) > 2 else ""
    fails, needs = ("fails", "needs") if is_sure else ("may fail", "may need")
    fault = f"{who} {needs} {failure.name} before {failure.owner} has defined it"
    guess = " That is a guess from the names that its calls can reach." * failure.is_probed
    return f"Loading {entry} {fails}: {fault}.{guess}{order}"
