"""Findings in the settings that depend on which files there are, and not on their imports."""

from collections.abc import Iterator
from pathlib import Path

from archline.errors import did_you_mean
from archline.rules.codes import CODES
from archline.rules.findings import Finding, Span
from archline.rules.judging import Docket, Problem
from archline.settings.loaded import Loaded, Place, Scope
from archline.settings.model import SpecialFiles
from archline.settings.patterns import parse_pattern


def settled_problems(loaded: Loaded, docket: Docket) -> Iterator[Problem]:
    for notice in loaded.notices:
        yield Problem("invalid-config", "hint", notice.place, "", notice.message)
    for scope, file in {each.scope: each.place.at(0) for each in loaded.rules}.items():
        for package in scope.packages:
            if not docket.units(scope).find(parse_pattern(package)):
                hint = docket.units(Scope()).suggestion(parse_pattern(package))
                yield _mistake(
                    file.of("importlinter"), package, f"The root package {package!r} has no files here.{hint}"
                )
    if (place := loaded.place) is None:
        return
    settings, files = loaded.settings, docket.codebase.edges
    for code in settings.disable:
        if code not in CODES:
            yield _mistake(place, code, f"No finding has the code {code!r}.{did_you_mean(code, CODES)}")
    for name, texts in settings.subsystems.items():
        units = docket.units(Scope())
        for pattern in map(parse_pattern, texts):
            if not pattern.is_optional and not units.find(pattern):
                message = f"In the subsystem {name!r}, {pattern.text!r} matches no file."
                yield _mistake(place.of("subsystems"), pattern.text, message + units.suggestion(pattern))
    if settings.special != SpecialFiles():
        from archline.structure.clustering.special import unmatched

        for key, glob, message in unmatched(settings.special, files):
            yield _mistake(place.of(key), glob, message)


def _mistake(after: Place, words: str, message: str) -> Problem:
    return Problem("invalid-config", "error", after.of(words), words, message)


def as_finding(problem: Problem, root: Path) -> Finding:
    """It covers its words if they were found, and else the rest of the line."""
    place, words = problem.place, problem.words
    if not words or not place.text.startswith(words, place.offset):
        words = place.text[place.offset : place.offset + 200].partition("\n")[0]
    line, column = place.line - 1, place.column
    span = Span(place.path.relative_to(root).as_posix(), line, column, line, column + len(words))
    return Finding(problem.code, problem.severity, span, problem.message)
