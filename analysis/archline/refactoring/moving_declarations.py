"""Moves declarations to another file, on an imagined state. The result has been verified."""

from collections.abc import Collection, Iterable

from archline.errors import did_you_mean
from archline.graph.declarations import Declaration, FileDeclarations
from archline.graph.imports import Kind
from archline.languages.registry import language_of
from archline.languages.rewriting import Refusal, Rewrite, Rewriter
from archline.refactoring.baselines import baselines_following_declarations
from archline.refactoring.declarations import rewriter_for
from archline.refactoring.mentions import mentions_in_unread_files
from archline.refactoring.moving_files import check_free
from archline.refactoring.outcome import finding_changes, tangled_files
from archline.refactoring.sources import ProjectSources
from archline.refactoring.verification import verify


def moved_declarations(
    sources: ProjectSources, path: str, names: Collection[str], destination: str, keep_importable: bool
) -> ProjectSources:
    """Exactly these move."""
    rewriter = _rewriter(path)
    if destination == path:
        raise Refusal(f"that is already in {path}")
    if language_of(destination) != language_of(path):
        raise Refusal(f"{destination} is not a file in the language of {path}")
    if destination not in sources.codebase.edges:
        check_free(sources, destination)
    after = sources.after(rewriter.move_declarations(sources, path, names, destination, keep_importable))
    verify(sources, after)
    own = baselines_following_declarations(sources, after, path, destination)
    return after.after(Rewrite(own.texts, mentions=tuple(mentions_in_unread_files(sources, names))))


def moved_with_needs(
    sources: ProjectSources, path: str, names: Collection[str], destination: str, keep_importable: bool
) -> tuple[list[str], ProjectSources]:
    """The names that move, and the result.

    Helpers that nothing else uses always go along. Shared ones stay, unless that would do harm.
    """
    file = _rewriter(path).declarations(sources, path)
    if not file.declarations:
        # If that is because the file cannot be parsed, only the rewriter can say so.
        _rewriter(path).move_declarations(sources, path, names, destination, keep_importable)
    chosen = _named(file, path, names)
    groups = [with_own_helpers(sources, file, path, chosen), with_needs(file, path, chosen)]
    attempts: list[tuple[tuple[int, int], list[str], ProjectSources]] = []
    refusals = []
    for group in dict.fromkeys(map(tuple, groups)):
        moving = [name for each in group for name in each.names]
        try:
            after = moved_declarations(sources, path, moving, destination, keep_importable)
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        newly_tangled = tangled_files(after.codebase) - tangled_files(sources.codebase)
        harm = len(finding_changes(sources, after).new_failing), len(newly_tangled)
        attempts.append((harm, moving, after))
        if not any(harm):
            break
    if not attempts:
        raise refusals[0]
    return min(attempts, key=lambda attempt: attempt[0])[1:]


def _rewriter(path: str) -> Rewriter:
    if rewriter := rewriter_for(path):
        return rewriter
    raise Refusal(f"Archline does not rewrite the language of {path}, so nothing was moved")


def _named(file: FileDeclarations, path: str, names: Iterable[str]) -> set[Declaration]:
    by_name = {name: each for each in file.declarations for name in each.names}
    for name in names:
        if name not in by_name:
            raise Refusal(f"{path} declares no {name!r} at its top level.{did_you_mean(name, by_name)}")
        if by_name[name].why_fixed:
            raise Refusal(f"{name} cannot leave {path}: it {by_name[name].why_fixed}")
    return {by_name[name] for name in names}


def with_needs(
    file: FileDeclarations, path: str, chosen: Collection[Declaration], weakest: Kind = Kind.TYPE
) -> list[Declaration]:
    """With all of the same file that they use, directly or not, and that can move. In the text's order."""
    by_name = {name: each for each in file.declarations for name in each.names if not each.why_fixed}
    found, waiting = set(chosen), list(chosen)
    while waiting:
        uses = (use for use in waiting.pop().uses if use.kind >= weakest)
        used = {by_name[use.name] for use in uses if use.path == path and use.name in by_name}
        waiting += used - found
        found |= used
    return [each for each in file.declarations if each in found]


def with_own_helpers(
    sources: ProjectSources, file: FileDeclarations, path: str, chosen: Collection[Declaration]
) -> list[Declaration]:
    """With those of the same file that nothing else needs."""
    needed = with_needs(file, path, chosen)
    importers = sources.codebase.importers.get(path, ())
    links = (link for importer in importers for link in sources.codebase.links_between(importer, path))
    taken = {name for link in links for name in link.names}
    taken.update(use.name for use in file.other_uses if use.path == path and use.name)
    others = [each for each in file.declarations if each not in needed or not taken.isdisjoint(each.names)]
    staying = set(others).difference(chosen)
    # What stays keeps all that it needs, except by way of the chosen ones.
    rest = FileDeclarations(tuple(each for each in file.declarations if each not in chosen))
    shared = set(with_needs(rest, path, staying))
    return [each for each in needed if each not in shared]
