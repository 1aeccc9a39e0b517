"""Keeps track of the imports that fail because a package's entry file has not yet bound their name."""

from collections.abc import Iterable

from archline.graph.codebase import Codebase
from archline.graph.imports import FileEdge
from archline.languages.python.early_imports import PACKAGE_FILE, EarlyImport, early_imports
from archline.structure.order.sibling_graph import folder_of, folders_above


class EarlyImports:
    """Looks only at the edges that it is told to watch."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._watched: dict[str, set[str]] = {}  # For each entry file, those that import it.
        self._found: dict[str, dict[str, EarlyImport]] = {}  # By entry file, then by importer.

    def watch(self, file_edge: FileEdge, is_wanted: bool) -> None:
        source, target = file_edge
        if is_wanted and target.endswith(f"/{PACKAGE_FILE}") and source.startswith(folder_of(target)):
            self._watched.setdefault(target, set()).add(source)
        elif target in self._watched:
            self._watched[target].discard(source)

    def update(self, touched: Iterable[str]) -> set[str]:
        """Take in files whose imports changed or moved. Returns those whose findings may differ."""
        affected: set[str] = set()
        folders = {
            above for folder in set(map(folder_of, touched)) for above in (folder, *folders_above(folder))
        }
        for entry in self._watched.keys() & {folder + PACKAGE_FILE for folder in folders}:
            affected.update(self._found.get(entry, ()))
            importers = self._watched[entry]
            found = early_imports(self._codebase.links, entry, importers) if importers else ()
            self._found[entry] = {early.path[-1]: early for early in found}
            affected.update(self._found[entry])
        return affected

    def get(self, file_edge: FileEdge) -> EarlyImport | None:
        return self._found.get(file_edge[1], {}).get(file_edge[0])

    def file_edges(self) -> set[FileEdge]:
        return {(source, entry) for entry, found in self._found.items() for source in found}
