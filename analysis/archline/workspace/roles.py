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
    """A name only suggests a test. If the product imports it, as with `django/test`, it is product.

    The files that stand or fall together form a zone: a test folder, or a lone file named as a test.
    A folder that holds files named as tests stays a test folder, whoever imports it.
    """

    def __init__(self) -> None:
        self._plain: dict[str, Role] = {}  # What each file is, unless it is a test.
        self._zone: dict[str, str] = {}
        self._members: dict[str, set[str]] = {}
        self._named_tests: set[str] = set()
        self._named_counts: Counter[str] = Counter()
        self._product_imports: Counter[str] = Counter()
        self._imported_zones: dict[str, set[str]] = {}
        self._verdicts: dict[str, bool] = {}  # For each zone, as last told.
        self._unsettled: set[str] = set()

    def add(self, path: str, is_generated: bool = False) -> None:
        folder, _, name = path.rpartition("/")
        language = language_of(name)
        zone, is_vendored, is_product = _folder_traits(language, folder) if language else (None, False, True)
        self._plain[path] = Role.VENDORED if is_vendored else Role.GENERATED if is_generated else Role.SOURCE
        is_named = language and not is_product and _compiled(language.test_files).search(name)
        if (zone or is_named) and path not in self._zone:
            if zone and is_named:
                self._named_tests.add(path)
                self._named_counts[zone] += 1
            zone = self._zone[path] = zone or path
            self._members.setdefault(zone, set()).add(path)
            self._unsettled.add(zone)

    def remove(self, path: str) -> None:
        self.set_targets(path, ())
        del self._plain[path]
        if zone := self._zone.pop(path, None):
            self._members[zone].discard(path)
            self._named_counts[zone] -= path in self._named_tests
            self._named_tests.discard(path)
            self._unsettled.add(zone)

    def set_targets(self, path: str, targets: Iterable[str]) -> None:
        if path in self._zone or not (self._zone or self._imported_zones):
            return
        before = self._imported_zones.pop(path, set())
        if after := {self._zone[target] for target in targets if target in self._zone}:
            self._imported_zones[path] = after
        for zone in before ^ after:
            self._product_imports[zone] += 1 if zone in after else -1
            self._unsettled.add(zone)

    def settle(self) -> list[str]:
        """The files of the zones whose verdict has changed since the last call."""
        changed: list[str] = []
        for zone in self._unsettled:
            is_test = bool(self._named_counts[zone]) or not self._product_imports[zone]
            if self._verdicts.get(zone) != is_test:
                changed += self._members[zone]
            self._verdicts[zone] = is_test
        self._unsettled.clear()
        return changed

    def of(self, path: str) -> Role:
        return Role.TEST if path in self._zone and self._verdicts[self._zone[path]] else self._plain[path]


@lru_cache(256)
def _folder_traits(language: Language, folder: str) -> tuple[str | None, bool, bool]:
    """The nearest test folder at or above this one, whether it is vendored, and whether it is product."""
    cuts = [at for name in language.product_folders if (at := f"/{folder}/".rfind(f"/{name}/")) >= 0]
    parts = (folder[: max(cuts)] if cuts else folder).split("/")
    depth = max((n for n, part in enumerate(parts, 1) if part in language.test_folders), default=0)
    return (
        "/".join(parts[:depth]) or None,
        any(part in language.vendored_folders for part in parts),
        bool(cuts),
    )


def roles_by_name(edges: Mapping[str, Iterable[str]]) -> list[Role]:
    """For the nodes of a graph file, in their order."""
    roles = Roles()
    for path in edges:
        roles.add(path)
    for path, targets in edges.items():
        roles.set_targets(path, targets)
    roles.settle()
    return [roles.of(path) for path in edges]
