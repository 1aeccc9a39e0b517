"""Works out the move of a file, a folder or some declarations."""

import os
import re
from pathlib import Path

from msgspec.structs import replace

from archline.api.imagining import Present
from archline.api.refactorings import Refactoring, refactoring_of, sources_of
from archline.api.scope import Scope
from archline.errors import ArchlineError
from archline.graph.paths import basename, is_below, join
from archline.languages.rewriting import Rewrite
from archline.refactoring.moving_declarations import moved_with_needs
from archline.refactoring.moving_files import bare_move, languages_without_rewriter, moved_paths
from archline.refactoring.sources import ProjectSources


def planned_move(
    present: Present, start: Path, source: str, destination: str, keep_importable: bool
) -> Refactoring:
    """The paths start at `start`. As with `mv`, a destination that is a folder receives the source."""
    root, scope = present.loaded.root, Scope(present.loaded.opened)
    file, names = split_source(start, source)
    path, new_path = _from_root(root, start, file), _from_root(root, start, destination)
    if not os.path.lexists(root / path):
        raise ArchlineError(f"no such file or folder: {file}")
    if path in present.workspace.aliases:
        raise ArchlineError(f"{file} is a symbolic link; move what it leads to")
    is_folder = destination.endswith(("/", os.sep)) or (root / new_path).is_dir()
    if names:
        if is_folder:
            raise ArchlineError(f"declarations move to a file, and {destination} is a folder")
        sources = sources_of(present)
        if path not in sources.codebase.edges:
            reason = sources.frozen.skipped.get(path, "is not one of the project's source files")
            raise ArchlineError(f"{file} {reason}")
        moved, after = moved_with_needs(sources, path, names, new_path, keep_importable)
        title = f"Move {', '.join(moved)} from {scope.relative(path)} to {scope.relative(new_path)}"
        return refactoring_of(title, sources, after, scope)
    if keep_importable:
        raise ArchlineError("only declarations can stay importable from their old file")
    # On a disk that ignores case, a folder's new spelling already seems to be there.
    if is_folder and new_path.casefold() != path.casefold():
        new_path = join(new_path, basename(path))
    title = f"Move {scope.relative(path)} to {scope.relative(new_path)}"
    sources = sources_of(present)
    bare = bare_move(sources, {path: new_path})
    if languages := languages_without_rewriter(bare.moves):
        sources = sources_of(present, present.workspace)
        after = _as_if_rewritten(sources, bare)
        return refactoring_of(title, sources, after, scope, [each.name for each in languages])
    return refactoring_of(title, sources, moved_paths(sources, path, new_path), scope)


def split_source(start: Path, source: str) -> tuple[str, list[str]]:
    """`FILE:NAME,NAME` as the file and the names. A path can have a colon of its own."""
    parts = re.fullmatch(r"(.+\.\w+):([^/\\:]*)", source)
    if parts is None or os.path.lexists(start / source):
        return source, []
    if not (names := [name.strip() for name in parts[2].split(",") if name.strip()]):
        raise ArchlineError(f"{source} names no declaration after its colon")
    return parts[1], names


def _from_root(root: Path, start: Path, name: str) -> str:
    """Links on the way are followed, but not one at the end."""
    given = Path(os.path.abspath(start / name))
    file = Path(os.path.realpath(given.parent)) / given.name
    if not is_below(file, root):
        raise ArchlineError(f"{name} is outside the project in {root}")
    return "/".join(file.parts[len(root.parts) :])


def _as_if_rewritten(sources: ProjectSources, bare: Rewrite) -> ProjectSources:
    """With every import leading where it did, as it would once a person had rewritten it."""
    after, moves = sources.after(bare), bare.moves
    for path, links in sources.codebase.links.items():
        if (present := moves.get(path, path)) in after.codebase.links:
            edges = sources.codebase.edges[path]
            after.codebase.links[present] = tuple(
                replace(link, target=link.target and moves.get(link.target, link.target)) for link in links
            )
            after.codebase.set_edges(present, {moves.get(target, target): edges[target] for target in edges})
    return after
