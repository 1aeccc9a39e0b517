"""Finds mistakes in the settings by comparing them with the files, and shows each on its line."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from archline.errors import did_you_mean
from archline.graph.paths import is_within, join, normalised
from archline.rules.codes import CODES
from archline.rules.findings import Finding, Severity, Span
from archline.rules.module_tree import ModuleTree
from archline.settings.keys import SpecialFiles
from archline.settings.loaded import FolderSettings, LoadedSettings, Location, RuleScope
from archline.settings.patterns import parse_pattern

MOST_PROBLEMS = 200  # Finding the line of each takes a search through the settings.
_MOST_SUGGESTIONS = 10  # Each takes a comparison with every name in the project.
_WORST_FIRST = ("error", "warning", "hint")


class SettingsProblem(Struct, frozen=True):
    """A mistake in the settings. It becomes a `Finding` once its line and its suggestion are worked out.

    Both are slow, and so are left until it is known to be among those that are shown.
    """

    code: str
    severity: Severity
    places: tuple[Location, ...]  # Where to search from. The first place with a match counts.
    words: str  # The text to search for, and to underline.
    message: str
    module: str = ""  # In a `dependencies` rule, the module in whose lists to search.
    suggestion: Callable[[], str] | None = None  # Makes the "Did you mean" that ends the message.


def problems_outside_rules(
    loaded: LoadedSettings, tree_of: Callable[[RuleScope], ModuleTree]
) -> Iterator[SettingsProblem]:
    """Those in root packages, source roots, subsystems and so on. Each rule's checker finds its own."""
    for notice in (notice for each in loaded.by_folder for notice in each.notices):
        severity: Severity = "error" if notice.is_error else "hint"
        yield SettingsProblem("invalid-config", severity, (notice.place,), "", notice.message)
    for scope, file in {each.scope: each.place.at(0) for each in loaded.rules}.items():
        for pattern in map(parse_pattern, scope.packages):
            if not tree_of(scope).find(pattern):
                message = f"The root package {pattern.text!r} has no files here."
                suggestion = partial(tree_of(RuleScope(scope.folder)).suggestion, pattern)
                yield _mistake(file.of("importlinter"), pattern.text, message, suggestion)
    for each in loaded.by_folder:
        if each.place:
            yield from _own_problems(each, each.place, tree_of(RuleScope(each.folder)))


def _own_problems(loaded: FolderSettings, place: Location, tree: ModuleTree) -> Iterator[SettingsProblem]:
    settings = loaded.written
    for code in settings.disable:
        if code not in CODES:
            message = f"No finding has the code {code!r}."
            yield _mistake(place, code, message, partial(did_you_mean, code, tuple(CODES)))
    for root in settings.source_roots:
        folder = normalised(join(loaded.folder, root)) or ""
        if not any(is_within(path, folder) for path in tree.files):
            # It may be generated, and so missing from a fresh checkout.
            yield SettingsProblem(
                "invalid-config", "hint", (place,), root, f"The source root {root!r} has no files."
            )
    heading = place.of("subsystems")
    for name, texts in settings.subsystems.items():
        for pattern in map(parse_pattern, texts):
            if not pattern.is_optional and not tree.find(pattern):
                message = f"In the subsystem {name!r}, {pattern.text!r} matches no file."
                yield _mistake(heading, pattern.text, message, partial(tree.suggestion, pattern))
    if settings.special != SpecialFiles():
        from archline.structure.clustering.subsystems.special import unmatched

        paths = [path.removeprefix(f"{loaded.folder}/") for path in tree.files]
        for key, glob, message in unmatched(settings.special, paths):
            yield _mistake(place.of(key), glob, message)


def _mistake(
    after: Location, words: str, message: str, suggestion: Callable[[], str] | None = None
) -> SettingsProblem:
    return SettingsProblem("invalid-config", "error", (after,), words, message, suggestion=suggestion)


def findings_of(
    problems: Iterable[SettingsProblem], to_finding: Callable[[SettingsProblem], Finding]
) -> tuple[Finding, ...]:
    """The findings for the most severe of the problems, in the order of the text."""
    ranked = sorted(problems, key=lambda problem: _WORST_FIRST.index(problem.severity))
    shown = ranked[:_MOST_SUGGESTIONS]
    shown += [replace(each, suggestion=None) for each in ranked[_MOST_SUGGESTIONS:MOST_PROBLEMS]]
    if rest := ranked[MOST_PROBLEMS:]:
        message = f"The settings have {len(rest):,} more problems, which are not listed."
        shown.append(replace(rest[0], message=message, suggestion=None))
    return tuple(sorted(set(map(to_finding, shown)), key=lambda finding: (finding.span, finding.message)))


def as_finding(root: Path, problem: SettingsProblem) -> Finding:
    """The finding underlines the problem's words if they are found, and else the rest of the line."""
    place, words = _place_of(problem), problem.words
    if not words or not place.text.startswith(words, place.offset):
        words = place.text[place.offset : place.offset + 200].partition("\n")[0]
    line, column = place.line - 1, place.column
    span = Span(place.path.relative_to(root).as_posix(), line, column, line, column + len(words))
    suggestion = problem.suggestion() if problem.suggestion else ""
    return Finding(problem.code, problem.severity, span, problem.message + suggestion)


def _place_of(problem: SettingsProblem) -> Location:
    if not (first := problem.module or problem.words):
        return problem.places[0]
    found = (at for place in problem.places if (at := place.of(first)) is not place)
    place = next(found, problem.places[0])
    if not problem.module:
        return place
    heading = re.search(rf"""\bpaths?\s*=[^=]*?["']{re.escape(problem.module)}["']""", place.text)
    return (place.at(heading.start()) if heading else place).of(problem.words)
