"""Findings in the settings: those that depend only on which files there are, and where each is shown."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from archline.errors import did_you_mean
from archline.graph.paths import is_within, normalised
from archline.rules.codes import CODES
from archline.rules.findings import Finding, Severity, Span
from archline.rules.module_tree import Units
from archline.settings.loaded import LoadedSettings, Location, RuleScope
from archline.settings.model import SpecialFiles
from archline.settings.patterns import parse_pattern

MOST_PROBLEMS = 200  # Placing one searches the settings.
_MOST_SUGGESTIONS = 10  # Making one compares every name.
_GRAVEST_FIRST = ("error", "warning", "hint")


class Problem(Struct, frozen=True):
    """A finding in the settings, before the costly work that only those which are shown need."""

    code: str
    severity: Severity
    places: tuple[Location, ...]  # It is shown after the first of these that the words follow.
    words: str
    message: str
    module: str = ""  # The module in whose lists the words stand.
    suggestion: Callable[[], str] | None = None


def settled_problems(loaded: LoadedSettings, units_in: Callable[[RuleScope], Units]) -> Iterator[Problem]:
    for notice in loaded.notices:
        yield Problem("invalid-config", "hint", (notice.place,), "", notice.message)
    for scope, file in {each.scope: each.place.at(0) for each in loaded.rules}.items():
        for pattern in map(parse_pattern, scope.packages):
            if not units_in(scope).find(pattern):
                message = f"The root package {pattern.text!r} has no files here."
                suggestion = partial(units_in(RuleScope()).suggestion, pattern)
                yield _mistake(file.of("importlinter"), pattern.text, message, suggestion)
    if loaded.place:
        yield from _own_problems(loaded, loaded.place, units_in(RuleScope()))


def _own_problems(loaded: LoadedSettings, place: Location, units: Units) -> Iterator[Problem]:
    settings = loaded.settings
    for code in settings.disable:
        if code not in CODES:
            message = f"No finding has the code {code!r}."
            yield _mistake(place, code, message, partial(did_you_mean, code, tuple(CODES)))
    for root in loaded.own_source_roots:
        folder = normalised(root) or ""
        if not any(is_within(path, folder) for path in units.projects):
            # It may be generated, and so missing from a fresh checkout.
            yield Problem("invalid-config", "hint", (place,), root, f"The source root {root!r} has no files.")
    heading = place.of("subsystems")
    for name, texts in settings.subsystems.items():
        for pattern in map(parse_pattern, texts):
            if not pattern.is_optional and not units.find(pattern):
                message = f"In the subsystem {name!r}, {pattern.text!r} matches no file."
                yield _mistake(heading, pattern.text, message, partial(units.suggestion, pattern))
    if settings.special != SpecialFiles():
        from archline.structure.clustering.subsystems.special import unmatched

        for key, glob, message in unmatched(settings.special, units.modules):
            yield _mistake(place.of(key), glob, message)


def _mistake(
    after: Location, words: str, message: str, suggestion: Callable[[], str] | None = None
) -> Problem:
    return Problem("invalid-config", "error", (after,), words, message, suggestion=suggestion)


def findings_of(problems: Iterable[Problem], placed: Callable[[Problem], Finding]) -> tuple[Finding, ...]:
    """The gravest of them, in the order of the text."""
    ranked = sorted(problems, key=lambda problem: _GRAVEST_FIRST.index(problem.severity))
    shown = ranked[:_MOST_SUGGESTIONS]
    shown += [replace(each, suggestion=None) for each in ranked[_MOST_SUGGESTIONS:MOST_PROBLEMS]]
    if rest := ranked[MOST_PROBLEMS:]:
        message = f"The settings have {len(rest):,} more problems, which are not listed."
        shown.append(replace(rest[0], message=message, suggestion=None))
    return tuple(sorted(set(map(placed, shown)), key=lambda finding: (finding.span, finding.message)))


def as_finding(root: Path, problem: Problem) -> Finding:
    """It covers its words if they were found, and else the rest of the line."""
    place, words = _place_of(problem), problem.words
    if not words or not place.text.startswith(words, place.offset):
        words = place.text[place.offset : place.offset + 200].partition("\n")[0]
    line, column = place.line - 1, place.column
    span = Span(place.path.relative_to(root).as_posix(), line, column, line, column + len(words))
    suggestion = problem.suggestion() if problem.suggestion else ""
    return Finding(problem.code, problem.severity, span, problem.message + suggestion)


def _place_of(problem: Problem) -> Location:
    if not (first := problem.module or problem.words):
        return problem.places[0]
    found = (at for place in problem.places if (at := place.of(first)) is not place)
    place = next(found, problem.places[0])
    if not problem.module:
        return place
    heading = re.search(rf"""\bpaths?\s*=[^=]*?["']{re.escape(problem.module)}["']""", place.text)
    return (place.at(heading.start()) if heading else place).of(problem.words)
