"""Tells tests, generated files and vendored files from the project's own sources."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

from archline.graph.imports import Role
from archline.languages.protocol import Language
from archline.languages.registry import language_of

_compiled = cache(re.compile)


class Roles:
    """The role of each file, kept current as files and edges change.

    A name only suggests a test. Files are judged in *test groups*: a test folder, or a single file that is
    named like a test. If the product imports a group, as with `django/test`, the group is product too. But a
    folder that holds files named like tests stays a test folder, whoever imports it.
    """

    def __init__(self) -> None:
        self._base_roles: dict[str, Role] = {}  # What each file is, unless it is a test.
        self._group: dict[str, str] = {}  # By file.
        self._members: dict[str, set[str]] = {}
        self._named_tests: set[str] = set()  # The files in test folders that are also named like tests.
        self._named_counts: Counter[str] = Counter()  # How many of those each group has.
        self._product_imports: Counter[str] = Counter()  # How many product files import each group.
        self._imported_groups: dict[str, set[str]] = {}  # By product file.
        self._verdicts: dict[str, bool] = {}  # Whether each group is tests, as of the last `settle`.
        self._stale_groups: set[str] = set()  # The groups to judge again.

    def add(self, path: str, is_generated: bool = False) -> None:
        folder, _, name = path.rpartition("/")
        language = language_of(name)
        group, is_vendored, is_product = _folder_traits(language, folder) if language else (None, False, True)
        self._base_roles[path] = (
            Role.VENDORED if is_vendored else Role.GENERATED if is_generated else Role.SOURCE
        )
        is_named = language and not is_product and _compiled(language.test_files).search(name)
        if (group or is_named) and path not in self._group:
            if group and is_named:
                self._named_tests.add(path)
                self._named_counts[group] += 1
            group = self._group[path] = group or path
            self._members.setdefault(group, set()).add(path)
            self._stale_groups.add(group)

    def remove(self, path: str) -> None:
        self.set_targets(path, ())
        del self._base_roles[path]
        if group := self._group.pop(path, None):
            self._members[group].discard(path)
            self._named_counts[group] -= path in self._named_tests
            self._named_tests.discard(path)
            self._stale_groups.add(group)

    def set_targets(self, path: str, targets: Iterable[str]) -> None:
        """Record which files this one now imports."""
        if path in self._group or not (self._group or self._imported_groups):
            return
        before = self._imported_groups.pop(path, set())
        if after := {self._group[target] for target in targets if target in self._group}:
            self._imported_groups[path] = after
        for group in before ^ after:
            self._product_imports[group] += 1 if group in after else -1
            self._stale_groups.add(group)

    def settle(self) -> list[str]:
        """Judge the groups that changes have touched, and return the files of those whose verdict is new."""
        changed: list[str] = []
        for group in self._stale_groups:
            is_test = bool(self._named_counts[group]) or not self._product_imports[group]
            if self._verdicts.get(group) != is_test:
                changed += self._members[group]
            self._verdicts[group] = is_test
        self._stale_groups.clear()
        return changed

    def of(self, path: str) -> Role:
        return (
            Role.TEST if path in self._group and self._verdicts[self._group[path]] else self._base_roles[path]
        )


@lru_cache(256)
def _folder_traits(language: Language, folder: str) -> tuple[str | None, bool, bool]:
    """The nearest test folder at or above this one, whether it is vendored, and whether it is product."""
    product_starts = [
        at for name in language.product_folders if (at := f"/{folder}/".rfind(f"/{name}/")) >= 0
    ]
    parts = (folder[: max(product_starts)] if product_starts else folder).split("/")
    depth = max((n for n, part in enumerate(parts, 1) if part in language.test_folders), default=0)
    return (
        "/".join(parts[:depth]) or None,
        any(part in language.vendored_folders for part in parts),
        bool(product_starts),
    )


def roles_by_name(edges: Mapping[str, Iterable[str]]) -> list[Role]:
    """The roles of the nodes of a graph file, in their order, judged by names and edges alone."""
    roles = Roles()
    for path in edges:
        roles.add(path)
    for path, targets in edges.items():
        roles.set_targets(path, targets)
    roles.settle()
    return [roles.of(path) for path in edges]
