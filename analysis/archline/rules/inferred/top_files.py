"""Files at the top of the reference, such as a program's entry point, which nothing below may import."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import islice

from archline.graph.algorithms import nearest_first, reaches, shortest_path
from archline.graph.imports import Edges, Kind, Role

_MOST_USERS = 3  # How many files may load a top file, directly or not.
_LEAST_USED = 10  # How many files it must build on, for itself and for each of those.


class TopFiles:
    """A top file builds on much, at once or by deferred imports, and next to nothing loads it.

    Its own imports are often deferred to start quickly, so they are weak evidence of the order of its folder.
    """

    def __init__(self, edges: Edges, roles: Mapping[str, Role]) -> None:
        self._edges, self._roles = edges, roles
        self._verdicts: dict[str, bool] = {}

    def is_top(self, path: str) -> bool:
        if path not in self._verdicts:
            users = _count(nearest_first([path], self._loaders), _MOST_USERS + 1)
            least = _LEAST_USED * (users + 1)
            used = nearest_first([path], self._used)
            self._verdicts[path] = users <= _MOST_USERS and _count(used, least) == least
        return self._verdicts[path]

    def way_down(self, top: str, path: str) -> list[str]:
        """The files through which the one builds on the other, if it does."""
        if not reaches(top, path, self._used, lambda node: self.importers.get(node, ())):
            return []
        return shortest_path(top, path, lambda node: sorted(self._used(node))) or []

    def built_on(self, path: str) -> int:
        return _count(nearest_first([path], self._used), None)

    @cached_property
    def importers(self) -> dict[str, list[str]]:
        importers: dict[str, list[str]] = {}
        for source in self._edges:
            for target in self._used(source):
                importers.setdefault(target, []).append(source)
        return importers

    def _used(self, path: str) -> list[str]:
        targets = self._edges.get(path, {}) if self._roles.get(path) == Role.SOURCE else {}
        return [target for target, edge in targets.items() if edge.kind > Kind.TYPE]

    def _loaders(self, path: str) -> list[str]:
        return [each for each in self.importers.get(path, ()) if self._edges[each][path].kind == Kind.RUNTIME]


def _count(items: Iterable[str], most: int | None) -> int:
    return sum(1 for _ in islice(items, most))
