"""Decides which folders to watch, and which of their events matter."""

import os
import sys
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from archline.api.system import ancestors, is_below, parent

MOST_WATCHES = 100  # Each costs a thread.
_MANY_FOLDERS = 50
# There, a recursive watch costs the same however much is below it. Linux pays for each folder.
_WATCHES_WHOLE_TREES = sys.platform in ("win32", "darwin")

WatchPlan = dict[Path, bool]  # The folders to watch, and whether with all that is below them.


def plan_for(
    root: Path, folders: Mapping[str, bool], files: Iterable[Path], git_folders: Iterable[Path]
) -> WatchPlan:
    """`folders` tells which ones are entered. `files` matter even in a folder that is not."""
    if _WATCHES_WHOLE_TREES:
        # No watch is inside another: Windows lets nobody rename a folder that has a watched one in it.
        trees = {root, *git_folders}
        return {tree: True for tree in trees if trees.isdisjoint(tree.parents)}
    plan = _around_large_folders(root, folders)
    for folder in {file.parent for file in files if is_below(file, root)}:
        while not folder.is_dir() and folder != root:
            folder = folder.parent
        if not any(plan.get(above) for above in (folder, *folder.parents)):
            plan[folder] = False
    for state in git_folders:
        plan |= {state: False, state / "refs": True, state / "reftable": False, state / "info": False}
    return plan


def _around_large_folders(root: Path, folders: Mapping[str, bool]) -> WatchPlan:
    """Few recursive watches that avoid large ignored folders."""
    large = [folder for folder, is_entered in folders.items() if not is_entered and _is_large(root / folder)]
    split = {above for folder in large for above in ancestors(folder)}
    while True:
        whole = [
            f for f, entered in folders.items() if entered and f and f not in split and parent(f) in split
        ]
        if len(split) + len(whole) <= MOST_WATCHES:
            break
        deepest = max(len(Path(folder).parts) for folder in split)
        split = {folder for folder in split if len(Path(folder).parts) < deepest}
    return (
        {root: True} | {root / folder: True for folder in whole} | {root / folder: False for folder in split}
    )


def _is_large(folder: Path) -> bool:
    # `.git` may be small, but it is busy.
    if folder.name in (".git", "__pycache__"):
        return folder.name == ".git"
    return len(list(islice(os.walk(folder), _MANY_FOLDERS))) == _MANY_FOLDERS


class EventFilter(NamedTuple):
    """The paths whose events matter. It works on strings, as `npm install` makes a great many that do not."""

    folders: frozenset[str] = frozenset()  # With all that is directly in them.
    trees: tuple[str, ...] = ()  # With all that is below them. Each ends in a separator.
    files: frozenset[str] = frozenset()  # With the folders on the way to them.

    def passes(self, path: str) -> bool:
        path = os.path.normcase(path)
        return os.path.dirname(path) in self.folders or path in self.files or path.startswith(self.trees)

    def enters(self, folder: str) -> bool:
        return os.path.normcase(folder) in self.folders

    def is_within(self, other: "EventFilter") -> bool:
        return self.folders <= other.folders and self.files <= other.files


def filter_for(
    root: Path, folders: Mapping[str, bool], files: Iterable[Path], git_folders: Iterable[Path]
) -> EventFilter:
    """For the same arguments as `plan_for`."""
    states = [os.path.normcase(state) for state in git_folders]
    entered = (os.path.join(root, folder) for folder, is_entered in folders.items() if is_entered and folder)
    in_git = (os.path.join(state, name) for state in states for name in ("info", "reftable"))
    on_the_way: set[str] = set()
    for path in (*states, *map(os.path.normcase, [root, *files])):
        while path not in on_the_way:
            on_the_way.add(path)
            path = os.path.dirname(path)
    return EventFilter(
        frozenset(map(os.path.normcase, [str(root), *entered, *states, *in_git])),
        tuple(os.path.join(state, "refs", "") for state in states),
        frozenset(on_the_way),
    )
