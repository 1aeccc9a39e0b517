"""Finds the code that builds, shows or describes a product, and is no part of it."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from enum import Enum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from archline.graph.imports import PRODUCT, Role
from archline.graph.paths import is_within, parent
from archline.languages.protocol import Language
from archline.languages.registry import MANIFESTS, listed_name


class _Place(Enum):
    """Where a name must stand to mean anything. Deep in a product, `templates` is the product's own word."""

    ANYWHERE = auto()
    PACKAGE_TOP = auto()  # At the root, or beside a manifest.
    PACKAGE_OR_TOP = auto()  # There too, or on a folder that has a manifest of its own.


# The names of folders that mean the same in every language. Each group is named after its `_Place`.
_FOLDER_NAMES = re.compile(
    r"(?P<PACKAGE_OR_TOP>(?i:"
    r"(?:.+[-_])?(?:examples?|samples|demos?|playgrounds?|benchmarks|fixtures)|examples?-.+|sample"
    r"|bench(?:es|mark|marking)?|(?:dev-)?docs?|docs?[-_]src|documentation|fuzz(?:ers|ing)?|test[-_]?data))"
    r"|(?P<PACKAGE_TOP>(?i:scripts?|ci|templates?|template-.+|\..+))"
    r"|(?P<ANYWHERE>__\w*(?:fixtures|tests)\w*__|.*\{\{.+\}\}.*)"
)


class _Group(NamedTuple):
    """A folder, or a single file, whose name suggests that it is auxiliary."""

    path: str
    place: _Place


class AuxiliaryGroups:
    """A file is auxiliary if any group that holds it is.

    A group is product after all if the product imports it, if it holds the folder that was opened, or if
    the project has no other product.
    """

    def __init__(self, opened: str) -> None:
        self._opened = opened
        self._manifests: set[str] = set()
        self._files: set[str] = set()
        # Of the few files that have any, from the outermost in.
        self._groups: dict[str, tuple[_Group, ...]] = {}
        self._members: defaultdict[_Group, set[str]] = defaultdict(set)
        self._imported: dict[str, set[str]] = {}  # By file: what it imports from groups that it is not in.
        self._auxiliary: set[_Group] = set()  # As of the last `settle`.
        self._is_stale = False

    def add(self, path: str, folder: str, language: Language) -> bool:
        """Returns whether the file is in any group."""
        self._files.add(path)
        self._is_stale = True
        groups = _folder_groups(folder, language)
        if found := _language_pattern(language).search(f"/{path}"):
            groups += _group_for(path, found)
        if groups:
            self._groups[path] = groups
            for group in groups:
                self._members[group].add(path)
        return bool(groups)

    def remove(self, path: str) -> None:
        self._files.discard(path)
        self._imported.pop(path, None)
        self._is_stale = True
        for group in self._groups.pop(path, ()):
            self._members[group].discard(path)
            if not self._members[group]:
                del self._members[group]

    def note_other_file(self, path: str, exists: bool) -> None:
        if listed_name(path) in MANIFESTS and exists != (path in self._manifests):
            self._manifests ^= {path}
            self._is_stale = True

    def set_targets(self, path: str, targets: Collection[str]) -> None:
        groups = self._groups
        before, own = self._imported.pop(path, set()), set(groups.get(path, ()))
        if after := {target for target in targets if not own.issuperset(groups.get(target, ()))}:
            self._imported[path] = after
        self._is_stale |= before != after

    def settle(self, role_of: Callable[[str], Role], have_others_changed: bool) -> list[str]:
        """The files whose role may be new. `role_of` must go by what `holds` says at each moment."""
        if not (self._is_stale or have_others_changed):
            return []
        before, self._auxiliary, self._is_stale = self._auxiliary, self._named(), False
        if PRODUCT.isdisjoint(map(role_of, self._files)):
            outermost = {groups[0] for groups in self._groups.values()}
            self._auxiliary -= {group for group in outermost if group.path not in self._files}
        # What the product imports is product, and so is what that imports in turn.
        while reached := self._auxiliary.intersection(self._imported_by_product(role_of)):
            self._auxiliary -= reached
        return [path for group in before ^ self._auxiliary for path in self._members.get(group, ())]

    def _imported_by_product(self, role_of: Callable[[str], Role]) -> Iterator[_Group]:
        """A test or a library inside a group says nothing about the rest of it."""
        for path, targets in self._imported.items():
            for target in targets if role_of(path) in PRODUCT else ():
                if target in self._groups and role_of(target) is Role.AUXILIARY:
                    yield from self._groups[target]

    def holds(self, path: str) -> bool:
        return path in self._groups and not self._auxiliary.isdisjoint(self._groups[path])

    def _named(self) -> set[_Group]:
        """The groups that stand where their names mean something."""
        tops = {"", *map(parent, self._manifests)}
        return {
            group
            for group in self._members
            if not is_within(self._opened, group.path)
            and (
                group.place is _Place.ANYWHERE
                or parent(group.path) in tops
                or (group.place is _Place.PACKAGE_OR_TOP and group.path in tops)
            )
        }


@lru_cache(1024)
def _folder_groups(folder: str, language: Language) -> tuple[_Group, ...]:
    if not folder:
        return ()
    above, _, name = folder.rpartition("/")
    found = _FOLDER_NAMES.fullmatch(name) or _language_pattern(language).search(f"/{folder}")
    return _folder_groups(above, language) + _group_for(folder, found)


def _group_for(path: str, found: re.Match[str] | None) -> tuple[_Group, ...]:
    return (_Group(path, _Place[found.lastgroup]),) if found and found.lastgroup else ()


@cache
def _language_pattern(language: Language) -> re.Pattern[str]:
    """It is found at the end of a path, after a slash. That fixed start makes the search quick."""
    anywhere, at_top = (
        "|".join(each) or "(?!)" for each in (language.auxiliary_paths, language.auxiliary_top_names)
    )
    return re.compile(f"/(?:(?P<ANYWHERE>{anywhere})|(?P<PACKAGE_TOP>{at_top}))$")
