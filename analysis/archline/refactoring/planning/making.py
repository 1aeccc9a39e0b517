"""Really makes a change of the model, on an imagined state."""

from archline.graph.imports import Kind, Role
from archline.languages.rewriting import Refusal, Rewrite
from archline.refactoring.declarations import rewriter_for
from archline.refactoring.moving_declarations import moved_declarations
from archline.refactoring.planning.changes import Change, Move, Reimport
from archline.refactoring.planning.model import Parts
from archline.refactoring.sources import ProjectSources
from archline.refactoring.verification import verify


class Failure(Refusal):
    """A refusal that can be put down to some pieces of a change, which may work without them."""

    def __init__(self, reason: str, *culprits: Move | Reimport) -> None:
        super().__init__(reason)
        self.culprits = culprits


def made(change: Change, parts: Parts, sources: ProjectSources) -> ProjectSources:
    after = sources
    for move in change.moves:
        after = _moved(move, parts, after)
    start, edited = after, set[str]()
    for reimport in change.reimports:
        # Reading a state anew costs much, and is needed only before a file is edited again.
        if reimport.path in edited:
            start, edited = after, set()
        # A move leaves behind the imports that it does not need, which may be all that was asked for.
        if change.moves and not _loads(start, reimport.path, reimport.target):
            continue
        rewrite = reimported(reimport, start)
        after = after.after(rewrite)
        edited.update(rewrite.texts)
    if change.reimports:
        verify(sources, after)
    return after


def reimported(reimport: Reimport, sources: ProjectSources) -> Rewrite:
    path, target = reimport.path, reimport.target
    if not (rewriter := rewriter_for(path)) or target not in sources.codebase.edges.get(path, ()):
        raise Failure(f"{path} does not import {target}", reimport)
    rewrite = rewriter.import_for_types if reimport.is_for_types else rewriter.import_from_definitions
    try:
        return rewrite(sources, path, target)
    except Refusal as refusal:
        raise Failure(refusal.reason, reimport) from None


def _loads(sources: ProjectSources, path: str, target: str) -> bool:
    edge = sources.codebase.edges.get(path, {}).get(target)
    return edge is not None and edge.kind != Kind.TYPE


def _moved(move: Move, parts: Parts, sources: ProjectSources) -> ProjectSources:
    names = [name for each in parts.declared(move.group) for name in each.names]
    try:
        after = moved_declarations(sources, move.source, names, move.destination, move.keeps_importable)
    except Refusal as refusal:
        raise Failure(refusal.reason, move) from None
    # A class's module shows in tracebacks and representations, even where its old name still works.
    module, roles = sources.codebase.modules[move.source], sources.codebase.roles
    for mention in (each for rewrite in after.rewrites_since(sources) for each in rewrite.mentions):
        if roles.get(mention.path) == Role.TEST and any(f"{module}.{name}" in mention.text for name in names):
            raise Failure(f"{mention.path} may expect it to be in {module}", move)
    return after
