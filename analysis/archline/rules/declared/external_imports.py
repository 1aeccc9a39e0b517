"""What a project imports from outside itself."""

from collections import Counter
from collections.abc import Iterable

from archline.graph.codebase import Codebase
from archline.graph.imports import Link
from archline.rules.module_tree import module_separator
from archline.settings.patterns import Pattern, has_wildcard

ExternalModule = tuple[str, str]  # Its name, and what divides the parts of that.


def may_name(pattern: Pattern, link: Link) -> bool:
    """An unresolved import may be of a package after all, so a pattern covers it if it spells out a name."""
    return not (link.unresolved and has_wildcard(pattern.text[:1]))


class ExternalImports:
    """The modules that the imports without a target name. It follows edits."""

    def __init__(self, codebase: Codebase) -> None:
        self._links = codebase.links
        self._by_file = {path: self._modules_in(path) for path in self._links}
        self._importers = Counter(module for found in self._by_file.values() for module in found)
        self.modules = frozenset(self._importers)  # The same object until one comes or goes.

    def update(self, touched: Iterable[str]) -> None:
        for path in touched:
            before, after = self._by_file.get(path, set()), self._modules_in(path)
            if before != after:
                self._by_file[path] = after
                self._importers.update(after)
                self._importers -= Counter(before)
                if self._importers.keys() != self.modules:
                    self.modules = frozenset(self._importers)

    def _modules_in(self, path: str) -> set[ExternalModule]:
        separator = module_separator(path)
        return {(link.module, separator) for link in self._links.get(path, ()) if link.target is None}
