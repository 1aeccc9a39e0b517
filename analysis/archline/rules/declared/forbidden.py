"""Checks `forbidden` rules: some files do not import others, directly or through other files."""

from collections.abc import Iterable

from archline.rules.declared.context import CheckContext
from archline.rules.declared.indirect_base import EXTERNAL_BIT, IndirectRuleChecker
from archline.rules.declared.indirect_imports import Members
from archline.rules.module_tree import nearest_nodes
from archline.settings import rule_kinds as rules
from archline.settings.loaded import DeclaredRule


class ForbiddenChecker(IndirectRuleChecker):
    code = "forbidden-import"

    def __init__(self, declared: DeclaredRule, context: CheckContext, rule: rules.Forbidden) -> None:
        super().__init__(declared, context, rule.indirect, rule.external)
        sources, banned = self.find(rule.sources), self.find(rule.to)
        self._sources, self._banned = nearest_nodes(sources), nearest_nodes(banned)
        self._groups.append(
            _forbidden_members(
                [set(node.files()) for node in sources], [set(node.files()) for node in banned]
            )
        )

    def restricted_files(self) -> Iterable[str]:
        return self._sources

    def _headline(self, group: int, source: str, target: str) -> str:
        banned = self._banned[target].name if target in self._banned else target
        return f"{self._sources[source].name} may not import {banned}."


def _forbidden_members(sources: list[set[str]], banned: list[set[str]]) -> Members:
    """The members of a rule, given the files of each module in its `from` and in its `to`.

    Each source is paired with each banned module. Where one of a pair holds the other, the inner one is
    taken out of the outer. So from `shop.db` to `shop`, the rest of `shop` is banned, and from `shop` to
    `shop.db`, the files of `shop.db` may still import each other.
    """
    every_source = set[str]().union(*sources)
    parts = dict.fromkeys(every_source, 0)
    # What overlaps no source is banned to all of them, as external packages are, and so shares their bit.
    parts.update((path, EXTERNAL_BIT) for files in banned if files.isdisjoint(every_source) for path in files)
    # Each other banned module gets a bit of its own.
    overlapping = [files for files in banned if not files.isdisjoint(every_source)]
    numbers_of: dict[str, list[int]] = {}
    for number, files in enumerate(overlapping, 1):
        for path in files:
            parts[path] = parts.get(path, 0) | 1 << number
            numbers_of.setdefault(path, []).append(number)
    count = len(overlapping) + 1
    every_banned, forbidden = (1 << count) - 1, dict.fromkeys(every_source, 0)
    for files in sources:
        bits = every_banned
        for number in sorted({number for path in files for number in numbers_of.get(path, ())}):
            # For this source, a new bit for the rest of the banned module replaces that for all of it.
            if rest := overlapping[number - 1] - files:
                bits = bits & ~(1 << number) | 1 << count
                for path in rest:
                    parts[path] |= 1 << count
                count += 1
        for path in files:
            forbidden[path] |= bits & ~parts[path]
    return Members(parts, forbidden)
