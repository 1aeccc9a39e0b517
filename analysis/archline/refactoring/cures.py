"""The changes that end a finding on an import. Each is tried on an imagined state before it is offered."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from enum import IntEnum, auto
from functools import partial
from math import inf

from msgspec import Struct

from archline.graph.algorithms import components
from archline.graph.codebase import Codebase
from archline.graph.declarations import Declaration, FileDeclarations
from archline.graph.imports import FileEdge, Kind
from archline.graph.paths import basename, join, parent
from archline.languages.file_names import is_entry
from archline.languages.rewriting import Refusal, Rewrite
from archline.refactoring.declarations import declaration_graph, rewriter_for
from archline.refactoring.moving import moved_paths
from archline.refactoring.moving_declarations import moved_declarations, with_needs
from archline.refactoring.naming import new_file_for
from archline.refactoring.outcome import finding_changes
from archline.refactoring.sources import ProjectSources
from archline.refactoring.verification import verify
from archline.rules.codes import CYCLE, FAILS, UPWARD
from archline.rules.findings import Finding, Span

_MOST_DECLARATIONS = 15  # More is no longer a quick fix, and nobody would know what they had accepted.
_MOST_IMPORTS = 3  # Of a cycle, at which a cure is sought.


class Remedy(IntEnum):
    """The kinds of cure, the best first."""

    FROM_DEFINITION = auto()
    FOR_TYPES = auto()
    MOVE_DECLARATIONS = auto()
    MOVE_FILE = auto()
    IN_FUNCTION = auto()


class Cure(Struct, frozen=True):
    title: str
    after: ProjectSources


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
    is_on_cycle = path in _loaded(codebase, [target])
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
        if edge != (path, target) and step.target in codebase.edges.get(step.span.path, ()):
            opens_cycle = path not in _loaded(codebase, [target], without=edge)
            for attempt in _at_import(sources, step.span, step.target, True, most_files):
                # A failure in an old cycle can end though the cycle stays. That is worth only a cheap try.
                if opens_cycle or (finding.code == FAILS and attempt.remedy != Remedy.MOVE_DECLARATIONS):
                    attempts.append(attempt)
    return sorted(attempts, key=lambda attempt: attempt.remedy)


def tried(sources: ProjectSources, finding: Finding, attempt: Attempt) -> Cure | None:
    """None unless it ends the finding, and makes no other."""
    with suppress(Refusal):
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
    # To end a cycle, declarations need only leave their file, unless their folder is above the importer's.
    may_stay_near = is_cycle and _has_precedent(sources.codebase, path, target)
    for folder in dict.fromkeys([parent(target)] * may_stay_near + [parent(path)]):
        move = partial(_moving_declarations, sources, path, target, folder, most_files)
        yield Attempt(Remedy.MOVE_DECLARATIONS, site, move)


def _moving_file(sources: ProjectSources, path: str, folder: str, title: str, most_files: float) -> Cure:
    if len(sources.codebase.importers.get(path, ())) > most_files:
        raise Refusal(f"too many files import {path}")
    return Cure(title, moved_paths(sources, path, join(folder, basename(path))))


def _moving_declarations(
    sources: ProjectSources, path: str, target: str, folder: str, most_files: float
) -> Cure:
    """What the importer takes goes to a file in the folder, or to the importer itself if it needs that."""
    codebase, declarations = sources.codebase, declaration_graph(sources)
    chosen = _taken(declarations.file(path), declarations.file(target), target)
    group, needs = _self_sufficient(codebase, declarations.file(target), path, target, chosen)
    names, moving = ([name for each in some for name in each.names] for some in (chosen, group))
    if len(_importers_of(codebase, target, moving)) > most_files:
        raise Refusal(f"too many files import {names[0]}")
    if path not in needs:
        destination = join(folder, basename(new_file_for(sources, target, names)))
    elif folder == parent(path):
        destination = path
    else:
        raise Refusal(f"{names[0]} needs {path}")
    after = moved_declarations(sources, target, moving, destination, keep_importable=False)
    what = ", ".join(names) if len(names) <= 3 else f"{len(names)} declarations"
    helpers = f" and {'their' if names[1:] else 'its'} helpers" * (len(moving) > len(names))
    return Cure(f"Move {what}{helpers} to {destination}", after)


def _taken(importer: FileDeclarations, file: FileDeclarations, target: str) -> list[Declaration]:
    uses = (*importer.other_uses, *(use for each in importer.declarations for use in each.uses))
    taken = {use.name for use in (*uses, *(e.source for e in importer.re_exports)) if use.path == target}
    chosen = [each for each in file.declarations if not taken.isdisjoint(each.names) and not each.why_fixed]
    if not taken or not taken.issubset(name for each in chosen for name in each.names):
        raise Refusal(f"not all that is taken from {target} can leave it")
    return chosen


def _self_sufficient(
    codebase: Codebase, file: FileDeclarations, path: str, target: str, chosen: list[Declaration]
) -> tuple[list[Declaration], set[str]]:
    """The chosen declarations with their helpers, and the files that they load. Refuses a hopeless move."""
    movable = sum(not each.why_fixed for each in file.declarations)
    # Types go along if they can. Otherwise they are imported from the old file, which does not load it.
    for weakest in (Kind.TYPE, Kind.DEFERRED):
        group = with_needs(file, target, chosen, weakest)
        names = {name for each in group for name in each.names}
        needs = {
            use.path
            for each in group
            for use in each.uses
            if use.kind != Kind.TYPE
            and (use.name not in names if use.path == target else use.import_kind == Kind.RUNTIME)
        }
        is_small = len(group) <= _MOST_DECLARATIONS and len(group) < movable
        if is_small and {path, target}.isdisjoint(_loaded(codebase, needs - {path})):
            return group, needs
    raise Refusal(f"that needs too much of {target}, or something that imports {path}")


def _loaded(codebase: Codebase, paths: Collection[str], without: FileEdge | None = None) -> set[str]:
    """These files, and all that they import as they load."""

    def successors(path: str) -> list[str]:
        edges = codebase.edges.get(path, {}).items()
        return [target for target, edge in edges if edge.kind == Kind.RUNTIME and (path, target) != without]

    return set().union(*components(paths, successors))


def _importers_of(codebase: Codebase, path: str, names: Collection[str]) -> set[str]:
    return {
        importer
        for importer in codebase.importers.get(path, ())
        if any(name in names for link in codebase.links_between(importer, path) for name in link.names)
    }


def _has_precedent(codebase: Codebase, path: str, target: str) -> bool:
    """Does any other import lead from the folder of the one to that of the other?"""
    return any(
        parent(other) == parent(target) and (source, other) != (path, target)
        for source, targets in codebase.edges.items()
        if parent(source) == parent(path)
        for other in targets
    )
