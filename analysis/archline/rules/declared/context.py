"""What every declared rule is checked against."""

from collections.abc import Iterable, Mapping, Sequence

from archline.graph.codebase import Codebase, Reference
from archline.rules.baseline.file_format import BaselineEntry
from archline.rules.declared.external_imports import ExternalImports, ExternalModule
from archline.rules.ignore_comments import IgnoreComment
from archline.rules.module_tree import ModuleTree
from archline.settings.loaded import RuleScope


class CheckContext:
    """The code, and all that can excuse a violation in it: the reference, the baseline and the comments."""

    def __init__(
        self,
        codebase: Codebase,
        reference: Reference | None,
        excuses_reference: bool,  # Whether a violation that the reference already had counts as known.
        entries: frozenset[BaselineEntry] | None,  # None without a baseline.
        ignores: Mapping[str, Sequence[IgnoreComment]],
    ) -> None:
        self.codebase, self.reference, self.ignores = codebase, reference, ignores
        self.excuses_reference = excuses_reference and reference is not None
        self.has_baseline = entries is not None
        # The targets of the baseline's entries: by rule and code, and then by source.
        self.baselined: dict[tuple[str, str], dict[str, set[str]]] = {}
        for entry in entries or ():
            by_source = self.baselined.setdefault((entry.contract, entry.code), {})
            by_source.setdefault(entry.source, set()).add(entry.target)
        self._earlier = {now: then for then, now in reference.renames.items()} if reference else {}
        self._trees: dict[RuleScope, ModuleTree] = {}
        self._external: ExternalImports | None = None

    def update(self, touched: Iterable[str]) -> None:
        if self._external:
            self._external.update(touched)

    def external_modules(self) -> frozenset[ExternalModule]:
        """All that any file imports. It is the same object until one comes or goes."""
        if self._external is None:
            self._external = ExternalImports(self.codebase)
        return self._external.modules

    def module_tree(self, scope: RuleScope) -> ModuleTree:
        if scope not in self._trees:
            self._trees[scope] = ModuleTree(self.codebase, scope)
        return self._trees[scope]

    def earlier_path(self, path: str) -> str | None:
        """The file's path in the reference, if it was there."""
        if self.reference is None or (path in self.reference.renames and path not in self._earlier):
            return None
        earlier = self._earlier.get(path, path)
        return earlier if earlier in self.reference.codebase.edges else None
