"""Turns an imagined state into changes of files, and writes them: all, or none."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from archline.errors import ArchlineError
from archline.graph.paths import ancestors, is_within
from archline.refactoring.sources import ProjectSources
from archline.writing import change_files, locked


class FileChange(Struct, frozen=True):
    path: str
    old_path: str | None  # None for a new file. The same as `path` for one that stays.
    content: bytes
    old_content: bytes


class Patch(Struct, frozen=True):
    """Paths start at the root."""

    renames: tuple[tuple[str, str], ...]  # Of folders and single files, in order. They come first.
    files: tuple[FileChange, ...]  # Each that moves, is edited or is made.


def patch_between(before: ProjectSources, after: ProjectSources) -> Patch:
    moves, rewrites = after.moves_since(before), after.rewrites_since(before)
    old_paths = {new: old for old, new in moves.items()}
    files = []
    for path, content in sorted(after.changed.items()):
        old_path = old_paths.get(path, path)
        if content is None or (old_path == path and content == before.content(path)):
            continue
        before.originals.confirm_scanned(old_path)
        is_new = path not in old_paths and (path in moves or before.content(path) is None)
        old_content = b"" if is_new else before.content(old_path) or b""
        files.append(FileChange(path, None if is_new else old_path, content, old_content))
    folders = [pair for rewrite in rewrites for pair in rewrite.folders.items()]
    existing = before.files() if moves else ()
    singles = [
        (old, new)
        for old, new in moves.items()
        if old in existing and not any(is_within(old, folder) for folder, _ in folders)
    ]
    return Patch((*folders, *singles), tuple(files))


def write_patch(root: Path, patch: Patch) -> None:
    with locked([root / "archline"]):
        _check_unchanged(root, patch.files)
        change_files(
            [(root / old, root / new) for old, new in patch.renames],
            {root / each.path: each.content for each in patch.files if _is_written(each)},
        )
    for old, _ in patch.renames:
        with suppress(OSError):  # It stops at the first folder that still holds something.
            for folder in filter(None, ancestors(old)):
                os.rmdir(root / folder)


def _is_written(change: FileChange) -> bool:
    return change.old_path is None or change.content != change.old_content


def _check_unchanged(root: Path, files: Sequence[FileChange]) -> None:
    vacated = {each.old_path for each in files if each.old_path != each.path}
    for each in files:
        if each.old_path is None:
            is_as_read = each.path in vacated or not os.path.lexists(root / each.path)
        elif not (each.old_content or _is_written(each)):
            continue  # It only moves, and may be too large to have been read.
        else:
            try:
                is_as_read = (root / each.old_path).read_bytes() == each.old_content
            except OSError:
                is_as_read = False
        if not is_as_read:
            raise ArchlineError(
                f"{each.old_path or each.path} is not on disk as it was read, so nothing was changed"
            )
