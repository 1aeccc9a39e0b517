"""Tells a mended import from one that this run merely cannot see."""

import os
import re
from collections.abc import Callable
from enum import Enum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from archline.graph.codebase import Codebase
from archline.graph.imports import Link
from archline.graph.paths import ancestors, basename, is_within, join, parent
from archline.languages.file_names import is_entry
from archline.languages.protocol import COMPUTED
from archline.rules.baseline.file_format import Baseline, BaselineEntry, can_be_path
from archline.rules.module_tree import PACKAGE_FILES

if TYPE_CHECKING:
    from archline.workspace.frozen import FrozenWorkspace
    from archline.workspace.workspace import Workspace

_SUBMODULE_PATH = re.compile(r'(?mi)^[ \t]*path[ \t]*=[ \t]*"?([^"\n]*[^"\s])')


class EntryStatus(Enum):
    PRESENT = "present"  # The import is still there.
    MENDED = "mended"  # It has gone, or the file that held it has.
    UNKNOWN = "unknown"  # One of its files is unseen, or the import has lost its file.


def status_of(entry: BaselineEntry, codebase: Codebase, is_unseen: Callable[[str], bool]) -> EntryStatus:
    if entry.is_in(codebase):
        return EntryStatus.PRESENT
    if entry.source not in codebase.links:
        return EntryStatus.UNKNOWN if is_unseen(entry.source) else EntryStatus.MENDED
    is_gone = entry.target not in codebase.edges
    has_lost_file = any(_may_mean(link, entry.target, is_gone) for link in codebase.links[entry.source])
    return EntryStatus.UNKNOWN if has_lost_file or is_unseen(entry.target) else EntryStatus.MENDED


def with_unseen(baseline: Baseline, root: Path, workspace: "Workspace | FrozenWorkspace") -> Baseline:
    """The baseline, now able to tell which of its files this workspace does not see."""
    return replace(baseline, is_unseen=partial(_is_unseen, root, workspace))


def _is_unseen(root: Path, workspace: "Workspace | FrozenWorkspace", path: str) -> bool:
    """Is the file not analysed, though nobody deleted it?

    It may be unreadable, excluded, or in a part of the repository that is not checked out.
    """
    if not path or path in workspace.codebase.edges:
        return False
    if not workspace.skipped.keys().isdisjoint((path, *ancestors(path))):
        return True
    if not can_be_path(path):
        return True
    if workspace.text(path) is not None:
        return not _is_former_name(root, path, workspace.codebase)
    submodules = (
        join(folder, inner)
        for folder in ancestors(path)
        for inner in _SUBMODULE_PATH.findall(workspace.text(join(folder, ".gitmodules")) or "")
    )
    return any(is_within(path, each) and not any((root / each).glob("*")) for each in submodules)


def _is_former_name(root: Path, path: str, codebase: Codebase) -> bool:
    """A moved file still opens under its old path if a link was left there, or if only the case changed."""
    real = Path(os.path.realpath(root / path))
    if real.is_relative_to(root) and real.relative_to(root).as_posix() in codebase.edges:
        return True
    steps = (step for step in (path, *ancestors(path)) if step)
    try:
        return real.exists() and any(basename(step) not in os.listdir(root / parent(step)) for step in steps)
    except OSError:
        return False


def _may_mean(link: Link, target: str, is_gone: bool) -> bool:
    """Could this import be the one that led to the target, and that now leads nowhere?"""
    if link.module == COMPUTED:
        return False
    name, words = _import_name(target), _words(link.site.module)
    is_named = _words(name) <= words.union(link.site.names)
    if link.target:
        # The import of a lost module can fall back to a package above it.
        is_above = basename(link.target) in PACKAGE_FILES and is_within(target, parent(link.target))
        return is_gone and is_named and is_above and _import_name(link.target) != name
    if is_gone:
        return is_named or link.unresolved
    # Without its manifest, an alias such as `@/web/style` passes for an external package.
    return is_named and (link.unresolved or len(words) > 1)


def _import_name(path: str) -> str:
    """The last name in an import of the file."""
    return basename(parent(path)) if is_entry(path) else basename(path).partition(".")[0]


def _words(module: str) -> set[str]:
    return set(re.findall(r"\w+", module))
