"""Tells tests, and generated, vendored and auxiliary files, from the project's own sources."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from archline.graph.imports import Edges, Kind, Role, Targets, shared_edge
from archline.graph.paths import ancestors, basename, parent
from archline.languages.protocol import Language
from archline.languages.registry import language_of
from archline.workspace.auxiliary_files import AuxiliaryGroups
from archline.workspace.file_scan import ScanResult
from archline.workspace.gitignore import IgnoreRules

_compiled = cache(re.compile)
_SOURCE = Role.SOURCE  # Looking up a member of an enum is slow.
_SPEC = r"\w(?:Spec|_spec)\."  # Such a name means a test only in a folder that may hold tests.


class RoleNews(NamedTuple):
    """What one update of a workspace has found."""

    results: Mapping[str, ScanResult | None]
    gone: Collection[str]  # Those of them that were sources, and are no longer.
    proven: Mapping[str, Role | None]  # For each file that was resolved, the role that its code gives it.
    relinked: Collection[str]  # The files whose edges changed.


class Roles:
    """The role of each file, kept current as files and edges change.

    A role that the settings give is final. Otherwise a name suggests one, and imports can overrule the name.
    """

    def __init__(self, patterns: Iterable[tuple[str, str]] = (), opened: str = "") -> None:
        """`patterns` are the names of roles, each with a pattern in the syntax of `.gitignore`."""
        self._patterns = [
            (Role[role.upper()], IgnoreRules(pattern for _, pattern in run))
            for role, run in groupby(patterns, key=lambda pair: pair[0])
        ]
        self._declared: dict[str, Role] = {}
        self._files: set[str] = set()
        self._generated: set[str] = set()
        self._proven: dict[str, Role] = {}
        self._newly_proven: set[str] = set()  # Since the last `settle`.
        # The few files of which a name or a setting says anything, and those that import one or once did.
        self._marked: set[str] = set()
        self._involved: set[str] = set()
        self._tests, self._vendored = _TestGroups(), _VendoredFolders()
        self._auxiliary = AuxiliaryGroups(opened)

    def follow(self, news: RoleNews, edges: Edges) -> dict[str, Role]:
        """Returns the roles that may be new."""
        scanned, gone = [], set(news.gone)
        for path, result in news.results.items():
            if result and result.facts:
                scanned.append(path)
                self.add(path, result.facts.generated)
            elif path in gone:
                self._remove(path)
            else:  # A manifest marks the top of a package.
                self._auxiliary.note_other_file(path, exists=bool(result and not result.skipped))
        for path, role in news.proven.items():
            if role is not self._proven.get(path):
                self._set_proven(path, role)
        for path in news.relinked:
            if path in edges:
                self.set_targets(path, edges[path])
        return {path: self.of(path) for path in (*self.settle(), *scanned)}

    def add(self, path: str, is_generated: bool = False) -> None:
        """Add a file, or note that its text has changed."""
        (self._generated.add if is_generated else self._generated.discard)(path)
        if path in self._files:
            return
        self._files.add(path)
        if (declared := self._declared_role(path) if self._patterns else None) is not None:
            self._declared[path] = declared
            self._marked.add(path)
        if language := language_of(path):
            folder, _, name = path.rpartition("/")
            traits = _folder_traits(language, folder)
            has_test_name = bool(traits.test_names and traits.test_names.search(name))
            is_test = (has_test_name or traits.test_folder) if declared is None else declared is Role.TEST
            if is_test:
                self._tests.add(path, traits, has_test_name)
            if traits.vendored_folder:
                self._vendored.add(path, traits.vendored_folder, traits.has_ambiguous_vendored_name)
            if self._auxiliary.add(path, folder, language) or is_test or traits.vendored_folder:
                self._marked.add(path)

    def _set_proven(self, path: str, role: Role | None) -> None:
        """Note that the code itself gives a file another role, or none. No name or import overrules that."""
        self._newly_proven.add(path)
        if role is None:
            del self._proven[path]
        else:
            self._proven[path] = role

    def _remove(self, path: str) -> None:
        for paths in (self._files, self._generated, self._marked, self._involved):
            paths.discard(path)
        self._declared.pop(path, None)
        self._proven.pop(path, None)
        self._tests.remove(path)
        self._vendored.remove(path)
        self._auxiliary.remove(path)

    def set_targets(self, path: str, edges: Targets) -> None:
        """Record which files this one now imports."""
        if path not in self._marked and path not in self._involved and self._marked.isdisjoint(edges):
            return
        self._involved.add(path)
        targets = [target for target, edge in edges.items() if edge.kind is not Kind.TEST]
        self._tests.set_targets(path, targets)
        self._vendored.set_targets(path, targets)
        self._auxiliary.set_targets(path, targets)

    def settle(self) -> list[str]:
        """Judge the folders that changes have touched, and return the files whose role may be new."""
        changed = [*self._tests.settle(), *self._vendored.settle(), *(self._newly_proven & self._files)]
        self._newly_proven.clear()
        return changed + self._auxiliary.settle(self.of, bool(changed))

    def of(self, path: str) -> Role:
        if path in self._proven:
            return self._declared.get(path, self._proven[path])
        if path in self._marked:
            if path in self._declared:
                return self._declared[path]
            if self._tests.holds(path):
                return Role.TEST
            if self._vendored.holds(path):
                return Role.VENDORED
            if self._auxiliary.holds(path):
                return Role.AUXILIARY
        return Role.GENERATED if path in self._generated else _SOURCE

    def _declared_role(self, path: str) -> Role | None:
        """The last role with a pattern for the file or a folder above it. `!` takes a file back out."""
        places = [(path, basename(path))]
        places += [(f"{folder}/", f"{basename(folder)}/") for folder in ancestors(path) if folder]
        for role, rules in reversed(self._patterns):
            verdicts = (rules.verdict(*place) for place in places)
            if next((verdict for verdict in verdicts if verdict is not None), False):
                return role
        return None


class _FolderTraits(NamedTuple):
    """What the names of a folder, and of those above it, suggest."""

    test_names: re.Pattern[str] | None  # Those of the files in it that are tests. None if no name says so.
    test_folder: str | None
    has_ambiguous_test_name: bool
    vendored_folder: str | None
    has_ambiguous_vendored_name: bool


@lru_cache(256)
def _folder_traits(language: Language, folder: str) -> _FolderTraits:
    product_starts = [
        at for name in language.product_folders if (at := f"/{folder}/".rfind(f"/{name}/")) >= 0
    ]
    parts = (folder[: max(product_starts)] if product_starts else folder).split("/")
    tests = _nearest_named(parts, language.test_folders, language)
    test_names = f"{language.test_files}|{_SPEC}" if tests[0] else language.test_files
    vendored = _nearest_named(parts, language.vendored_folders, language)
    return _FolderTraits(None if product_starts else _compiled(test_names), *tests, *vendored)


def _nearest_named(parts: list[str], names: tuple[str, ...], language: Language) -> tuple[str | None, bool]:
    """The nearest folder with one of the names, and whether it is ambiguous. Plain names come first."""
    if set(parts).isdisjoint(names):
        return None, False
    found = [(part not in language.ambiguous_folders, n) for n, part in enumerate(parts, 1) if part in names]
    is_plain, depth = max(found)
    return "/".join(parts[:depth]), not is_plain


class _TestGroups:
    """Judges *test groups*: a test folder, or a single file that is named like a test.

    If the product imports a group, as with `django/test`, the group is product too. But a folder that holds
    files named like tests stays a test folder, whoever imports it. A folder with an ambiguous name, such as
    `spec`, needs both signs: it holds such files, and the product does not import it. Where the name is
    ambiguous in only some of the folder's languages, the files of the others count as the first sign.
    """

    def __init__(self) -> None:
        self._group: dict[str, str] = {}  # By file.
        self._members: dict[str, set[str]] = {}
        self._doubtful: set[str] = set()  # The files in whose language the group's name is ambiguous.
        self._named_tests: set[str] = set()  # The files in test folders that are also named like tests.
        self._named_counts: Counter[str] = Counter()  # How many of those each group has.
        self._product_imports: Counter[str] = Counter()  # How many product files import each group.
        self._imported_groups: dict[str, set[str]] = {}  # By product file.
        # Whether each group's plain and doubtful files are tests, as of the last `settle`.
        self._verdicts: dict[str, tuple[bool, bool]] = {}
        self._stale_groups: set[str] = set()  # The groups to judge again.

    def add(self, path: str, traits: _FolderTraits, is_named: bool) -> None:
        folder = traits.test_folder
        group = self._group[path] = folder or path
        self._members.setdefault(group, set()).add(path)
        self._stale_groups.add(group)
        if traits.has_ambiguous_test_name:
            self._doubtful.add(path)
        if folder and is_named:
            self._named_tests.add(path)
            self._named_counts[group] += 1

    def remove(self, path: str) -> None:
        self.set_targets(path, ())
        if group := self._group.pop(path, None):
            self._members[group].discard(path)
            self._named_counts[group] -= path in self._named_tests
            self._named_tests.discard(path)
            self._doubtful.discard(path)
            self._stale_groups.add(group)

    def set_targets(self, path: str, targets: Collection[str]) -> None:
        if path in self._group:
            return
        before = self._imported_groups.pop(path, set())
        if after := {self._group[target] for target in targets if target in self._group}:
            self._imported_groups[path] = after
        for group in before ^ after:
            self._product_imports[group] += 1 if group in after else -1
            self._stale_groups.add(group)

    def settle(self) -> list[str]:
        changed: list[str] = []
        for group in self._stale_groups:
            has_named, is_unused = bool(self._named_counts[group]), not self._product_imports[group]
            has_plain = not self._members[group] <= self._doubtful
            verdicts = has_named or is_unused, (has_named or has_plain) and is_unused
            if self._verdicts.get(group) != verdicts:
                changed += self._members[group]
            self._verdicts[group] = verdicts
        self._stale_groups.clear()
        return changed

    def holds(self, path: str) -> bool:
        if path not in self._group:
            return False
        for_plain, for_doubtful = self._verdicts[self._group[path]]
        return path in self._named_tests or (for_doubtful if path in self._doubtful else for_plain)


class _VendoredFolders:
    """Judges the folders that are named as if they held copies of other projects.

    A copy knows nothing of the project around it. So a folder with an ambiguous name, such as a shop's
    `vendor`, is the project's own if it imports the project. The exception is a subfolder of one at the top,
    such as `deps/lua`, which is where libraries are kept and patched.
    """

    def __init__(self) -> None:
        self._folder: dict[str, str] = {}  # By file.
        self._members: dict[str, set[str]] = {}
        self._witnesses: set[str] = set()  # The files whose imports can overrule their folder's name.
        self._project_importers: dict[str, set[str]] = {}  # Those that do, by folder.
        self._stale_folders: set[str] = set()

    def add(self, path: str, folder: str, has_ambiguous_name: bool) -> None:
        self._folder[path] = folder
        self._members.setdefault(folder, set()).add(path)
        if has_ambiguous_name and (parent(folder) or parent(path) == folder):
            self._witnesses.add(path)

    def remove(self, path: str) -> None:
        self.set_targets(path, ())
        self._witnesses.discard(path)
        if folder := self._folder.pop(path, None):
            self._members[folder].discard(path)

    def set_targets(self, path: str, targets: Collection[str]) -> None:
        if path not in self._witnesses:
            return
        folder = self._folder[path]
        importers = self._project_importers.setdefault(folder, set())
        had_any = bool(importers)
        (importers.discard if all(target in self._folder for target in targets) else importers.add)(path)
        if had_any != bool(importers):
            self._stale_folders.add(folder)

    def settle(self) -> list[str]:
        changed = [path for folder in self._stale_folders for path in self._members[folder]]
        self._stale_folders.clear()
        return changed

    def holds(self, path: str) -> bool:
        return path in self._folder and not self._project_importers.get(self._folder[path])


def roles_by_name(
    edges: Mapping[str, Collection[str]], patterns: Iterable[tuple[str, str]] = ()
) -> list[Role]:
    """The roles of files whose text is not known, such as the nodes of a graph file, in their order."""
    roles = Roles(patterns)
    for path in edges:
        roles.add(path)
    for path, targets in edges.items():
        roles.set_targets(path, dict.fromkeys(targets, shared_edge(Kind.RUNTIME, 1)))
    roles.settle()
    return [roles.of(path) for path in edges]
