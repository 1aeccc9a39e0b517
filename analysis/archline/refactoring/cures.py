"""The changes that end a finding on an import. Each is tried on an imagined state before it is offered."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import IntEnum, auto
from functools import partial
from math import inf

from msgspec import Struct

from archline.errors import ArchlineError
from archline.graph.codebase import Codebase
from archline.graph.imports import Kind
from archline.graph.paths import basename, join, parent
from archline.languages.file_names import is_entry
from archline.languages.rewriting import Refusal, Rewrite
from archline.refactoring.curing_moves import Cure, CuringMoves, loaded_by
from archline.refactoring.declarations import rewriter_for
from archline.refactoring.moving_files import moved_paths
from archline.refactoring.outcome import finding_changes
from archline.refactoring.sources import ProjectSources
from archline.refactoring.verification import verify
from archline.rules.codes import CYCLE, FAILS, UPWARD
from archline.rules.findings import Finding, Span

_MOST_IMPORTS = 3  # Of a cycle, at which a cure is sought.


class Remedy(IntEnum):
    """The kinds of cure, the best first."""

    FROM_DEFINITION = auto()
    FOR_TYPES = auto()
    MOVE_DOWN = auto()  # The declarations that are imported.
    MOVE_FILE = auto()
    MOVE_UP = auto()  # The declarations that need the import.
    IN_FUNCTION = auto()


class Attempt(Struct, frozen=True):
    remedy: Remedy
    site: Span  # The import that it changes. In a cycle, that need not be the one with the finding.
    make: Callable[[], Cure]


def cures_for(sources: ProjectSources, finding: Finding, most_files: float) -> Iterator[tuple[Attempt, Cure]]:
    """At most one of each kind, the best first."""
    found = set()
    for attempt in attempts_for(sources, finding, most_files):
        if attempt.remedy not in found and (cure := tried(sources, finding, attempt)):
            found.add(attempt.remedy)
            yield attempt, cure


def attempts_for(sources: ProjectSources, finding: Finding, most_files: float = inf) -> list[Attempt]:
    """The best first. No file is parsed until they are tried. What over `most_files` import does not move."""
    path, target, codebase = finding.path, finding.target, sources.codebase
    if finding.code == "misplaced-file":
        # The hint is only for a file with no import to or from its folder, and names a folder that has one.
        move = partial(_moving_file, sources, path, target or "", "Move it there", most_files)
        return [Attempt(Remedy.MOVE_FILE, finding.span, move)]
    if target is None or target not in codebase.edges.get(path, ()):
        return []
    is_cycle = finding.code in (CYCLE, FAILS)
    is_on_cycle = path in loaded_by(codebase, [target])
    attempts = list(_at_import(sources, finding.span, target, is_cycle, most_files))
    folder = parent(path)
    if rewriter_for(path) and not (is_cycle or is_on_cycle or parent(target) == folder or is_entry(target)):
        title = f"Move {target} to {folder or '.'}/"
        move = partial(_moving_file, sources, target, folder, title, most_files)
        attempts.append(Attempt(Remedy.MOVE_FILE, finding.span, move))
    # Between two files of one folder, an upward import is no more than the cycle that it closes.
    is_mutual = is_cycle or (finding.code == UPWARD and is_on_cycle and parent(target) == folder)
    for step in finding.chain[:_MOST_IMPORTS] if is_mutual else ():
        edge = step.span.path, step.target
        is_other_import = edge != (path, target) and step.target in codebase.edges.get(edge[0], ())
        if is_other_import and path not in loaded_by(codebase, [target], without=edge):
            attempts += _at_import(sources, step.span, step.target, True, most_files)
    return sorted(attempts, key=lambda attempt: attempt.remedy)


def tried(sources: ProjectSources, finding: Finding, attempt: Attempt) -> Cure | None:
    """None unless it ends the finding, and makes no other."""
    with suppress(ArchlineError):  # A refusal, or settings that cannot be read as they would then be.
        cure = attempt.make()
        if _ends(sources, cure.after, finding) and not finding_changes(sources, cure.after).new:
            return cure
    return None


def _ends(before: ProjectSources, after: ProjectSources, finding: Finding) -> bool:
    """It must be gone, and not only have become a known one, here or in a new file."""
    moves = after.moves_since(before)
    path = moves.get(finding.path, finding.path)
    others = {moves.get(each, each) for each in before.codebase.edges[finding.path] if each != finding.target}
    changed_targets = after.codebase.edges[path].keys() - others
    new_files = after.codebase.edges.keys() - before.codebase.edges.keys() - set(moves.values())
    is_left = any(each.target in changed_targets for each in after.checker.findings(path))
    return not is_left and not any(map(after.checker.findings, new_files))


def _at_import(
    sources: ProjectSources, site: Span, target: str, is_cycle: bool, most_files: float
) -> Iterator[Attempt]:
    path, rewriter = site.path, rewriter_for(site.path)
    if rewriter is None:
        return

    def changing(remedy: Remedy, title: str, rewrite: Callable[..., Rewrite]) -> Attempt:
        def make() -> Cure:
            after = sources.after(rewrite(sources, path, target))
            verify(sources, after)
            return Cure(title, after)

        return Attempt(remedy, site, make)

    title = f"Import from the definition, and not through {basename(target)}"
    yield changing(Remedy.FROM_DEFINITION, title, rewriter.import_from_definitions)
    yield changing(Remedy.FOR_TYPES, "Import only for types", rewriter.import_for_types)
    yield changing(
        Remedy.IN_FUNCTION, "Import inside the function that needs it", rewriter.import_in_function
    )
    moves = CuringMoves(sources, path, target, most_files)
    # To end a cycle, declarations need only leave their file, unless their folder is above the importer's.
    may_stay_near = is_cycle and _has_precedent(sources.codebase, path, target)
    for folder in dict.fromkeys([parent(target)] * may_stay_near + [parent(path)]):
        yield Attempt(Remedy.MOVE_DOWN, site, partial(moves.down, folder))
    yield Attempt(Remedy.MOVE_UP, site, moves.up)


def _moving_file(sources: ProjectSources, path: str, folder: str, title: str, most_files: float) -> Cure:
    if len(sources.codebase.importers.get(path, ())) > most_files:
        raise Refusal(f"too many files import {path}")
    after = moved_paths(sources, path, join(folder, basename(path)))
    if any(each.path == path for rewrite in after.rewrites_since(sources) for each in rewrite.mentions):
        raise Refusal(f"{path} may depend on where it is")
    return Cure(title, after)


def _has_precedent(codebase: Codebase, path: str, target: str) -> bool:
    """Does any other import load, from the folder of the one, a file in that of the other?"""
    return any(
        edge.kind == Kind.RUNTIME and parent(other) == parent(target) and (source, other) != (path, target)
        for source, targets in codebase.edges.items()
        if parent(source) == parent(path)
        for other, edge in targets.items()
    )
