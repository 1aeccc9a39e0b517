"""Checks `private` rules: a module whose name starts with `_` is imported only from within its parent."""

from archline.rules.declared.context import CheckContext
from archline.rules.declared.protected import AccessChecker
from archline.rules.module_tree import ModuleNode, nearest_nodes
from archline.settings import rule_kinds as rules
from archline.settings.loaded import DeclaredRule


class PrivateChecker(AccessChecker):
    def __init__(self, declared: DeclaredRule, context: CheckContext, rule: rules.Private) -> None:
        super().__init__(declared, context)
        self._parent_of: dict[ModuleNode, ModuleNode] = {
            child: parent
            for top in self.find(rule.within)
            for parent in top.subtree()
            for name, child in parent.children.items()
            if name.startswith("_") and not (name.startswith("__") and name.endswith("__"))
        }
        self._node_of = nearest_nodes(self._parent_of)
        self._files_in = {parent: set(parent.files()) for parent in set(self._parent_of.values())}

    def why_checks_nothing(self) -> str | None:
        return None  # The rule states a convention, which is worth having before any module is private.

    def _why_denied(self, source: str, target: str) -> str | None:
        node = self._node_of.get(target)
        if node is None or source in self._files_in[self._parent_of[node]]:
            return None
        return f"{node.name} is private to {self._parent_of[node].name}."
