"""The files that use each file. Every "used by" of a single file that a person sees comes from here."""

from collections.abc import Collection, Mapping

from archline.graph.indexed import Graph


class Users:
    """A file's users import it, or take one of its names from a file that re-exports it. Tests count.

    So a barrel has the files that import it, and each file behind it has those that take its names.
    """

    def __init__(self, importers: Mapping[str, Collection[str]]) -> None:
        self._importers = importers
        # The uses that are no imports, both ways round. The importers are not among them, so counts add up.
        self._indirect: dict[str, set[str]] = {}
        self._used_indirectly: dict[str, set[str]] = {}

    @classmethod
    def of_graph(cls, graph: Graph) -> "Users":
        """For a graph that knows of no re-exports."""
        importers: dict[str, list[str]] = {}
        for source, target, *_ in graph.without_self_loops().rows():
            importers.setdefault(target, []).append(source)
        return cls(importers)

    def follow(self, source: str, imported: Collection[str], defining: Collection[str]) -> None:
        """Record the files that one imports, and those that define the names it takes."""
        for target in self._used_indirectly.pop(source, ()):
            self._indirect[target].discard(source)
        if targets := set(defining).difference(imported):
            self._used_indirectly[source] = targets
            for target in targets:
                self._indirect.setdefault(target, set()).add(source)

    def count(self, path: str) -> int:
        return len(self._importers.get(path, ())) + len(self._indirect.get(path, ()))

    def of(self, path: str) -> set[str]:
        return {*self._importers.get(path, ()), *self._indirect.get(path, ())}

    def copy(self) -> "Users":
        """One that later changes leave alone."""
        return Users({path: self.of(path) for path in self._importers.keys() | self._indirect})
