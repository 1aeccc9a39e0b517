"""Finds Python files that take a name from their package's `__init__.py` before it has that name.

Most cycles through that file are harmless. But it always runs before the rest of its package, so the order
of loading is fixed, and it can be told which ones raise `ImportError`.
"""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from archline.graph.algorithms import trace
from archline.graph.codebase import Codebase
from archline.graph.imports import FileEdge, Kind, Link
from archline.structure.order.sibling_graph import folder_of, folders_above

_ENTRY = "__init__.py"


class Unready(Struct, frozen=True):
    name: str
    path: list[str]  # From the entry file to the one that asks it for the name.


class UnreadyNames:
    """Follows the edges that it is told to watch."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._watched: dict[str, set[str]] = {}  # For each entry file, those that import it.
        self._found: dict[str, dict[str, Unready]] = {}

    def watch(self, file_edge: FileEdge, is_wanted: bool) -> None:
        source, target = file_edge
        if is_wanted and target.endswith(f"/{_ENTRY}") and source.startswith(folder_of(target)):
            self._watched.setdefault(target, set()).add(source)
        elif target in self._watched:
            self._watched[target].discard(source)

    def update(self, touched: Iterable[str]) -> set[str]:
        """Take in files whose imports changed or moved. Returns those whose verdict may differ."""
        affected: set[str] = set()
        folders = {
            above for folder in set(map(folder_of, touched)) for above in (folder, *folders_above(folder))
        }
        for entry in self._watched.keys() & {folder + _ENTRY for folder in folders}:
            affected.update(self._found.get(entry, ()))
            self._found[entry] = dict(self._search(entry)) if self._watched[entry] else {}
            affected.update(self._found[entry])
        return affected

    def get(self, file_edge: FileEdge) -> Unready | None:
        return self._found.get(file_edge[1], {}).get(file_edge[0])

    def file_edges(self) -> set[FileEdge]:
        return {(source, entry) for entry, found in self._found.items() for source in found}

    def _search(self, entry: str) -> Iterator[tuple[str, Unready]]:
        """Go through the entry file's imports in order, with the files of its package that each one loads."""
        links, package = self._codebase.links, folder_of(entry)
        missing = {name for link in links.get(entry, ()) if _always_runs(link) for name in link.names}
        parents = {entry: entry}
        for first in links.get(entry, ()):
            pending = [(entry, first)]
            for source, link in pending if missing else ():
                if link.target is None or not _always_runs(link):
                    continue
                if link.target not in parents and link.target.startswith(package):
                    parents[link.target] = source
                    pending += ((link.target, following) for following in links.get(link.target, ()))
                elif link.target == entry and source in self._watched[entry]:
                    for name in sorted(missing.intersection(link.names))[:1]:
                        yield source, Unready(name, trace(parents, source))
            if "*" in first.site.names:  # It may bring any name.
                return
            missing.difference_update(first.names)


def _always_runs(link: Link) -> bool:
    """An indented import may be under a condition, or have its failure caught."""
    return link.site.kind == Kind.RUNTIME and not link.site.column and not link.site.is_call
