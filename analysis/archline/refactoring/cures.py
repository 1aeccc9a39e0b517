"""The changes that end a finding on an import. Each is tried on an imagined state before it is offered."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from msgspec import Struct

from archline.graph.paths import basename, join, parent
from archline.languages.file_names import is_entry
from archline.languages.rewriting import Refusal, Rewrite
from archline.refactoring.declarations import declaration_graph, rewriter_for
from archline.refactoring.moving import moved_paths
from archline.refactoring.moving_declarations import moved_with_needs
from archline.refactoring.naming import new_file_for
from archline.refactoring.outcome import finding_changes
from archline.refactoring.sources import ProjectSources
from archline.refactoring.verification import verify
from archline.rules.codes import CYCLE, FAILS
from archline.rules.findings import Finding

_MOST_DECLARATIONS = 15  # More is no longer a quick fix, and nobody would know what they had accepted.


class Cure(Struct, frozen=True):
    title: str
    after: ProjectSources


Attempt = Callable[[], Cure]


def cures_for(sources: ProjectSources, finding: Finding) -> Iterator[Cure]:
    """Those that end the finding and make no other, the best first. Each is worked out when asked for."""
    for attempt in attempts_for(sources, finding):
        if cure := tried(sources, finding, attempt):
            yield cure


def attempts_for(sources: ProjectSources, finding: Finding) -> list[Attempt]:
    """These cost nothing until they are tried."""
    path, target = finding.path, finding.target
    if finding.code == "misplaced-file":
        return [partial(_moving_file, sources, path, target or "", "Move it there")]
    rewriter = rewriter_for(path)
    if rewriter is None or target is None or target not in sources.codebase.edges.get(path, ()):
        return []

    def changing_import(title: str, rewrite: Callable[[ProjectSources, str, str], Rewrite]) -> Attempt:
        return lambda: _verified(title, sources, sources.after(rewrite(sources, path, target)))

    name, folder, is_cycle = basename(target), parent(path), finding.code in (CYCLE, FAILS)
    attempts: list[Attempt] = [
        changing_import(
            f"Import from the definition, and not through {name}", rewriter.import_from_definitions
        ),
        changing_import("Import only for types", rewriter.import_for_types),
        # To end a cycle, the declarations need only leave their file. Else they must come down.
        partial(_moving_declarations, sources, path, target, parent(target) if is_cycle else folder),
    ]
    if parent(target) != folder and not is_entry(target):
        attempts.append(partial(_moving_file, sources, target, folder, f"Move {target} to {folder or '.'}/"))
    return [
        *attempts,
        changing_import("Import inside the function that needs it", rewriter.import_in_function),
    ]


def tried(sources: ProjectSources, finding: Finding, attempt: Attempt) -> Cure | None:
    with suppress(Refusal):
        cure = attempt()
        if _ends(sources, cure.after, finding) and not finding_changes(sources, cure.after).new:
            return cure
    return None


def _ends(before: ProjectSources, after: ProjectSources, finding: Finding) -> bool:
    """It must be gone, and not only have become a known one, here or in a new file."""
    moves = after.moves_since(before)
    earlier = {
        (moves.get(each.target or "", each.target), each.code)
        for each in before.checker.findings(finding.path)
        if each.target != finding.target
    }
    new_files = after.codebase.edges.keys() - before.codebase.edges.keys() - set(moves.values())
    left = after.checker.findings(moves.get(finding.path, finding.path))
    return all((each.target, each.code) in earlier for each in left) and not any(
        map(after.checker.findings, new_files)
    )


def _verified(title: str, before: ProjectSources, after: ProjectSources) -> Cure:
    verify(before, after)
    return Cure(title, after)


def _moving_file(sources: ProjectSources, path: str, folder: str, title: str) -> Cure:
    return Cure(title, moved_paths(sources, path, join(folder, basename(path))))


def _moving_declarations(sources: ProjectSources, path: str, target: str, folder: str) -> Cure:
    """What the importer takes goes to a new file in the folder, which both can then import."""
    declarations = declaration_graph(sources)
    file = declarations.file(path)
    uses = (*file.other_uses, *(use for each in file.declarations for use in each.uses))
    taken = {use.name for use in (*uses, *(each.source for each in file.re_exports)) if use.path == target}
    declared = declarations.file(target).declarations
    chosen = [each for each in declared if not taken.isdisjoint(each.names)]
    names = [name for each in chosen for name in each.names]
    if not taken or not taken.issubset(names):
        raise Refusal(f"{path} takes more from {target} than its own declarations")
    destination = join(folder, basename(new_file_for(sources, target, names)))
    moved, after = moved_with_needs(sources, target, names, destination, False, _MOST_DECLARATIONS)
    if len(moved) >= sum(len(each.names) for each in declared if not each.why_fixed):
        raise Refusal(f"that is all of {target}")
    what = ", ".join(names) if len(names) <= 3 else f"{len(names)} declarations"
    return Cure(f"Move {what}{' and its helpers' * (len(moved) > len(names))} to {destination}", after)
