"""Ranks the files that probably must change with some given ones. docs/methods/history.md has the method."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from heapq import nsmallest
from itertools import chain

from msgspec import Struct

from archline.graph.codebase import Codebase
from archline.graph.imports import Role
from archline.graph.paths import parent
from archline.history.co_change import CoChange
from archline.history.commits import History
from archline.history.likeness import Likeness, are_namesakes, likeness_of_paths, likeness_of_texts
from archline.languages.file_names import is_runnable_test
from archline.languages.registry import language_of

# What each kind of evidence is worth, where changing together is worth 1.
_TEXT, _PATH, _IMPORT = 0.35, 0.2, 0.2
_CHAIN = 0.01  # A test that reaches the file through others. It only settles what nothing else does.
_TEST_FACTOR = 1.8
_JUST_CHANGED_FACTOR, _JUST_CHANGED_HALF_LIFE = 1.5, 3
_SHORTLIST = 60  # Only so many texts are read, which keeps the cost of a large project that of a small one.

_ReadText = Callable[[str], str | None]


class RelatedFile(Struct, frozen=True):
    path: str
    score: float  # From 0 to 1. The higher, the likelier, but it is no probability.
    reason: str  # Such as "changed together in 14 of 20 commits; imports it".


def related_files(
    codebase: Codebase,
    history: History,
    given: Collection[str],
    top: int = 10,
    *,
    text: _ReadText,
    tests: bool = False,
    without: Collection[str] = (),
    shown: Callable[[str], str] = str,
    earlier: Codebase | None = None,
) -> list[RelatedFile]:
    """The likeliest analysed files, or with `tests`, the tests to run first. Paths start at the root.

    `shown` gives the path to put in a result. `earlier` has the imports of any given file that is gone.
    """
    candidates = codebase.edges.keys() - {*given, *without}
    if tests:
        candidates = {path for path in candidates if holds_tests(codebase, path, text)}
    paths = likeness_of_paths(frozenset(codebase.edges).union(given))
    starts = [
        _Start(path, codebase if path in codebase.edges else earlier or codebase, history, paths, tests)
        for path in sorted(given)
    ]
    considered = {path for start in starts for path, strength in start.ties.items() if strength} & candidates
    if len(considered) < _SHORTLIST:  # Files with no tie yet fill the list up, as their texts may show one.
        considered = candidates
    factors = {path: _factor(codebase, history, path) for path in considered}
    rough = dict.fromkeys(considered, 0.0) | _totals(starts, factors)
    shortlist = nsmallest(_SHORTLIST, considered, key=lambda path: (-rough[path], -factors[path], path))
    texts = likeness_of_texts({path: text(path) or "" for path in (*given, *shortlist)})
    for start in starts:
        start.add_texts(texts, shortlist)

    found = [
        RelatedFile(shown(path), 1.0, "is one of the files in question, and holds tests")
        for path in sorted(given)
        if tests and path in codebase.edges and holds_tests(codebase, path, text)
    ]
    totals = _totals(starts, factors)
    for path in sorted(totals, key=lambda path: (-totals[path], path)):
        if len(found) >= top:
            break
        tied = sorted((each for each in starts if path in each.ties), key=lambda each: -each.ties[path])
        names = {each: shown(each.path) if len(starts) > 1 else None for each in tied}
        if reason := _best_reason(path, names, texts):
            found.append(RelatedFile(shown(path), round(totals[path] / (totals[path] + 1), 3), reason))
    return found[:top]


def holds_tests(codebase: Codebase, path: str, text: _ReadText) -> bool:
    """Is it a test to run, or a source with tests inside, as in Rust?"""
    if codebase.roles.get(path) is Role.TEST:
        return is_runnable_test(path, bool(codebase.importers.get(path)))
    language = language_of(path)
    return bool(language and language.inline_tests and re.search(language.inline_tests, text(path) or ""))


class _Start:
    """A given file, and how strongly each other file is tied to it."""

    def __init__(
        self, path: str, codebase: Codebase, history: History, paths: Likeness, chains: bool
    ) -> None:
        self.path = path
        self._together = CoChange(history, path)
        self._imported, self._importers = codebase.edges.get(path, {}), codebase.importers.get(path, set())
        self._steps = _steps_to(codebase, path) if chains else {}
        self._compared: Collection[str] = ()
        self.ties: dict[str, float] = defaultdict(float, self._together.strengths)
        for other, likeness in paths.to(path, paths.near(path)).items():
            self.ties[other] += _PATH * likeness**2
        for neighbours in (self._imported, self._importers):
            for other in neighbours:
                self.ties[other] += _IMPORT / len(neighbours)
        for other, steps in self._steps.items():
            self.ties[other] += _CHAIN / steps

    def add_texts(self, texts: Likeness, shortlist: Collection[str]) -> None:
        """The most alike gets the whole weight, since how alike texts can be varies with the project."""
        likeness = texts.to(self.path, shortlist)
        self._compared = likeness.keys()
        most = max(likeness.values(), default=0)
        for other, each in likeness.items():
            self.ties[other] += _TEXT * each / most

    def reason(self, other: str, texts: Likeness, name: str | None) -> str:
        """Empty if the tie is too faint to put into words. `name` is what to call this file, if not "it"."""
        reasons = [self._together.reason(other, name)] if other in self._together.shared else []

        def add(words: str) -> None:
            reasons.append(words.replace("{}", "it" if reasons else name or "it"))

        if are_namesakes(self.path, other):
            add("is named like {}")
        if other in self._importers:
            add("uses {} and is used by it" if other in self._imported else "uses {}")
        elif other in self._steps:
            add(f"reaches {{}} in {self._steps[other]} steps")
        elif other in self._imported:
            add("is used by {}")
        if len(reasons) < 2 and other in self._compared and (rare := texts.rare_names(self.path, other)):
            add(f"shares the name {rare[0]} with {{}}")
        return "; ".join(reasons)


def _best_reason(path: str, names: Mapping[_Start, str | None], texts: Likeness) -> str | None:
    """`names` has the most tied given file first. A shared folder is told only if nothing else can be."""
    telling = (start.reason(path, texts, name) for start, name in names.items())
    beside = (name or "it" for start, name in names.items() if parent(start.path) == parent(path))
    return next(chain(filter(None, telling), (f"is in the same folder as {name}" for name in beside)), None)


def _factor(codebase: Codebase, history: History, path: str) -> float:
    """Tests follow the code more often than other code does, and work goes on where it just was."""
    ages = history.ages.get(path)
    freshness = 0.5 ** (ages[0] / _JUST_CHANGED_HALF_LIFE) if ages else 0.0
    return float(_JUST_CHANGED_FACTOR**freshness) * (_TEST_FACTOR if codebase.roles[path] is Role.TEST else 1)


def _totals(starts: Iterable[_Start], factors: Mapping[str, float]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for start in starts:
        for path, strength in start.ties.items():
            if path in factors:
                totals[path] += strength * factors[path]
    return totals


def _steps_to(codebase: Codebase, target: str) -> dict[str, int]:
    """The length of the shortest chain of imports from each file that has one."""
    steps, reached = {target: 0}, [target]
    for path in reached:
        for importer in codebase.importers.get(path, ()):
            if importer not in steps:
                steps[importer] = steps[path] + 1
                reached.append(importer)
    del steps[target]
    return steps
