"""Checks `protected` rules: only certain files import a module directly."""

from collections.abc import Iterator

from archline.rules.declared.base import RuleChecker
from archline.rules.declared.context import CheckContext
from archline.rules.findings import Violation, whole_imports
from archline.rules.module_tree import nearest_nodes
from archline.settings import rule_kinds as rules
from archline.settings.loaded import DeclaredRule


class AccessChecker(RuleChecker):
    """The base of `protected` and `private`, which look at each direct import by itself."""

    code = "protected-import"

    def _why_denied(self, source: str, target: str) -> str | None:
        """The message, if the one file may not import the other."""
        raise NotImplementedError

    def violations(self, path: str) -> Iterator[Violation]:
        for target, links in self.imports(path).items():
            if message := self._why_denied(path, target):
                known = self.is_known(self.edge_statuses(path)[target])
                yield self.violation((path, target), message, known, whole_imports(links))


class ProtectedChecker(AccessChecker):
    def __init__(self, declared: DeclaredRule, context: CheckContext, rule: rules.Protected) -> None:
        super().__init__(declared, context, rule.external)
        protected = self.find(rule.modules)
        # Where protected modules are nested, the innermost lets the fewest files in.
        self._node_of = nearest_nodes(protected)
        self._files_in = {node: set(node.files()) for node in protected}
        importers = self.find(rule.importers)
        self._allowed = nearest_nodes(importers)
        names = [node.name for node in importers]
        self._allowed_names = ", ".join(
            names if len(names) <= 3 else [*names[:2], f"{len(names) - 2} others"]
        )

    def why_checks_nothing(self) -> str | None:
        others = (path for path in self.tree.files if path not in self._allowed and self.reads(path))
        protected = [self._files_in[node] for node in set(self._node_of.values())]
        if any(self._external or any(path not in files for files in protected) for path in others):
            return None
        return "every file that it reads may import all that it protects"

    def _why_denied(self, source: str, target: str) -> str | None:
        node = self._node_of.get(target)
        # A target that is no file of the tree is one of the rule's external packages.
        is_open = source in self._files_in[node] if node else target in self.tree.files
        if is_open or source in self._allowed:
            return None
        return f"{node.name if node else target} may be imported only by {self._allowed_names or 'itself'}."
