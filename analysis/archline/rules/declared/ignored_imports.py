"""The entries of a rule's `ignore`: imports that the rule does not see, as `importer -> imported`."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from archline.graph.imports import Link
from archline.rules.declared.external_imports import may_name
from archline.rules.module_tree import ModuleTree, module_separator
from archline.settings.patterns import parse_import_pattern

LinksOf = Callable[[str], Iterable[Link]]  # A file's imports that the rule would see without `ignore`.


class _IgnoreEntry:
    def __init__(self, written: str, tree: ModuleTree) -> None:
        self.importer, self.imported, self.is_optional = parse_import_pattern(written)
        self.sources = {path for node in tree.find(self.importer) for path in node.files()}
        self.targets = {path for node in tree.find(self.imported) for path in node.files()}
        self.used_by: set[str] | None = None  # The files with an import that it matches, once asked for.
        self._files = tree.files

    def matches(self, source: str, link: Link) -> bool:
        if link.target in self._files:
            return link.target in self.targets or link.header in self.targets
        return may_name(self.imported, link) and self.imported.covers(link.module, module_separator(source))

    def matches_any(self, source: str, links_of: LinksOf) -> bool:
        return any(self.matches(source, link) for link in links_of(source))


class IgnoredImports:
    """Filters a file's imports, and keeps track of the entries that match none."""

    def __init__(self, entries: Iterable[str], tree: ModuleTree) -> None:
        self._entries = [_IgnoreEntry(written, tree) for written in entries]
        self._by_source: dict[str, list[_IgnoreEntry]] = {}
        for entry in self._entries:
            for path in entry.sources:
                self._by_source.setdefault(path, []).append(entry)

    def remove_from(self, source: str, links: Sequence[Link]) -> Sequence[Link]:
        """Those of a file's links that no entry matches."""
        for entry in self._by_source.get(source, ()):
            links = [link for link in links if not entry.matches(source, link)]
        return links

    def covers(self, source: str, target: str) -> bool:
        return any(target in entry.targets for entry in self._by_source.get(source, ()))

    def update(self, touched: Iterable[str], links_of: LinksOf) -> None:
        for path in touched:
            for entry in self._by_source.get(path, ()):
                if entry.used_by is not None:
                    is_used = entry.matches_any(path, links_of)
                    (entry.used_by.add if is_used else entry.used_by.discard)(path)

    def unused(self, links_of: LinksOf) -> Iterator[str]:
        """The text of each entry that matches no import, and is not marked as optional."""
        for entry in self._entries:
            if entry.is_optional:
                continue
            if entry.used_by is None:
                entry.used_by = {path for path in entry.sources if entry.matches_any(path, links_of)}
            if not entry.used_by:
                yield f"{entry.importer.text} -> {entry.imported.text}"
