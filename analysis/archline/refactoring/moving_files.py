"""Moves a file or a folder, on an imagined state. The result has been verified."""

import os
from collections.abc import Mapping
from posixpath import splitext

from archline.graph.paths import ancestors, basename, is_within
from archline.languages.protocol import Language
from archline.languages.registry import LANGUAGES, language_of, rewriter_of
from archline.languages.rewriting import Mention, Refusal, Rewrite
from archline.refactoring.baselines import baselines_following_files
from archline.refactoring.mentions import mentions_in_unread_files, mentions_of_paths
from archline.refactoring.settings_files import settings_following
from archline.refactoring.sources import ProjectSources
from archline.refactoring.verification import verify, verify_same_edges
from archline.workspace.file_systems import folded, is_link
from archline.workspace.workspace import Workspace


def moved_paths(sources: ProjectSources, source: str, destination: str) -> ProjectSources:
    return moved_together(sources, {source: destination})


def moved_together(sources: ProjectSources, paths: Mapping[str, str]) -> ProjectSources:
    """Each of these files and folders goes to its new path."""
    bare = bare_move(sources, paths)
    if fixed := languages_without_rewriter(bare.moves):
        raise Refusal(f"Archline does not rewrite {fixed[0].name}, so nothing was moved")
    after = sources.after(_with_references(sources, bare))
    verify_same_edges(sources, after)
    verify(sources, after)
    return with_own_files(sources, after, bare)


def with_own_files(sources: ProjectSources, after: ProjectSources, bare: Rewrite) -> ProjectSources:
    """With the settings and baselines brought up to date, and the last mentions listed."""
    after = after.after(settings_following(sources, after, bare.folders))
    after = after.after(baselines_following_files(sources, after, bare.folders))
    named = {old: new for old, new in bare.moves.items() if not any(is_within(old, f) for f in bare.folders)}
    named |= bare.folders
    stems = (splitext(basename(path))[0] for path in named)
    mentions = (*mentions_of_paths(sources, after, named), *mentions_in_unread_files(sources, stems))
    return after.after(Rewrite(mentions=mentions))


def bare_move(sources: ProjectSources, paths: Mapping[str, str]) -> Rewrite:
    """The files that move, with no reference rewritten."""
    files = sources.files()
    moves: dict[str, str] = {}
    folders = {}
    for source, destination in paths.items():
        _check_way(sources, source, destination)
        if source in files:
            moves[source] = destination
        elif inside := sorted(path for path in files if is_within(path, source)):
            folders[source] = destination
            moves |= {path: destination + path.removeprefix(source) for path in inside}
        else:
            raise Refusal(f"{source} is not among the project's files; it may be empty or ignored")
    if len(set(map(folded, moves.values()))) < len(moves):
        raise Refusal("two files would get the same name")
    return Rewrite(moves=moves, folders=folders)


def languages_without_rewriter(moves: Mapping[str, str]) -> list[Language]:
    met = set(map(language_of, moves))
    return [language for language in LANGUAGES if language in met and not language.has_rewriter]


def check_free(sources: ProjectSources, destination: str, vacated: str = "") -> None:
    """Refuse a path that is taken, even only on a disk that ignores case, or that lies below a file."""
    root, files = sources.originals.root, sources.files()
    wanted = folded(destination)
    for taken in (path for path in files if is_within(folded(path), wanted)):
        if not (vacated and is_within(taken, vacated)):
            raise Refusal(f"{taken[: len(destination)]} already exists")
    is_respelt = wanted == folded(vacated)
    if os.path.lexists(root / destination) and destination not in sources.changed and not is_respelt:
        raise Refusal(f"{destination} already exists")
    for folder in filter(None, ancestors(destination)):
        if folder in files or is_link(root / folder):
            raise Refusal(f"{folder} is a {'file' if folder in files else 'link'}, and not a folder")
    with sources.originals.workspace() as workspace:
        if not workspace.finder.reaches(destination) and workspace.finder.reaches(vacated or "a"):
            raise Refusal(f"{destination} is ignored or hidden, so it would leave the project")


def _check_way(sources: ProjectSources, source: str, destination: str) -> None:
    if not source:
        raise Refusal("the project's own folder cannot be moved")
    if is_within(destination, source):
        raise Refusal(
            f"{source} is already there" if source == destination else f"{source} cannot go inside itself"
        )
    check_free(sources, destination, source)
    with sources.originals.workspace() as workspace:
        _check_surroundings(workspace, source, destination)


def _check_surroundings(workspace: Workspace, source: str, destination: str) -> None:
    for link, target in sorted(workspace.aliases.items()):
        if is_within(link, source) != is_within(target, source):
            raise Refusal(f"the symbolic link {link} would no longer lead to {target}")
    for inner in sorted(workspace.finder.repositories - {""}):
        if is_within(inner, source) or is_within(source, inner) != is_within(destination, inner):
            raise Refusal(f"{inner} is a repository of its own, which only git can rearrange")
    for absent in sorted(path for path in workspace.absent.contents if is_within(path, source)):
        raise Refusal(f"{absent} is not checked out")


def _with_references(sources: ProjectSources, bare: Rewrite) -> Rewrite:
    """Any language can refer to any file, such as an image, so each that the project has is asked."""
    present = set(map(language_of, sources.codebase.links))
    rewriters = filter(None, (rewriter_of(language) for language in LANGUAGES if language in present))
    texts: dict[str, str] = {}
    moves, mentions = dict(bare.moves), set[Mention]()
    for rewriter in rewriters:
        rewrite = rewriter.move_files(sources, bare.moves, bare.folders)
        for path in sorted(texts.keys() & rewrite.texts.keys()):
            raise Refusal(f"{path} refers to these files in the ways of two languages")
        texts |= rewrite.texts
        moves |= rewrite.moves  # A file can take another along, as a source does its stub.
        mentions.update(rewrite.mentions)
    for old in moves.keys() - bare.moves.keys():
        check_free(sources, moves[old], old)
    return Rewrite(texts, moves, tuple(sorted(mentions)), bare.folders)
