"""Checks `independent` rules: none of the modules imports another, directly or through other files."""

from archline.rules.declared.context import CheckContext
from archline.rules.declared.indirect_base import IndirectRuleChecker
from archline.rules.declared.layers import layered_members
from archline.settings import rule_kinds as rules
from archline.settings.loaded import DeclaredRule


class IndependentChecker(IndirectRuleChecker):
    code = "independence-violation"

    def __init__(self, declared: DeclaredRule, context: CheckContext, rule: rules.Independent) -> None:
        super().__init__(declared, context, rule.indirect)
        # The rule amounts to a single layer, `a | b | c`.
        members, self._node_of = layered_members([(self.find(rule.modules), True)])
        self._groups.append(members)

    def _headline(self, group: int, source: str, target: str) -> str:
        importer, imported = self._node_of[source], self._node_of[target]
        return f"{importer.name} may not import {imported.name}, as they are independent."
