"""Judges the rules that say who may import a module directly: `protected` and `private`."""

from collections.abc import Iterator

from archline.rules.declared.base import CheckContext, RuleChecker, Ruling, whole
from archline.rules.module_tree import Unit, owners
from archline.settings import rules
from archline.settings.loaded import DeclaredRule


class GuardChecker(RuleChecker):
    code = "protected-import"

    def _objection(self, source: str, target: str) -> str | None:
        raise NotImplementedError

    def rulings(self, path: str) -> Iterator[Ruling]:
        for target, links in self.imports(path).items():
            if message := self._objection(path, target):
                known = self.is_known(self.standings(path)[target])
                yield Ruling(self.violation((path, target), message, known), whole(links))


class ProtectedChecker(GuardChecker):
    def __init__(self, declared: DeclaredRule, context: CheckContext, rule: rules.Protected) -> None:
        super().__init__(declared, context, rule.external)
        units = self.find(rule.modules)
        self._homes = owners(units)  # The nearest is the strictest.
        self._insiders = {unit: set(unit.files()) for unit in units}
        importers = self.find(rule.importers)
        self._allowed = owners(importers)
        names = [unit.name for unit in importers]
        self._who = ", ".join(names if len(names) <= 3 else [*names[:2], f"{len(names) - 2} others"])

    def why_idle(self) -> str | None:
        barred = (path for path in self.units.projects if path not in self._allowed and self.reads(path))
        guarded = [self._insiders[home] for home in set(self._homes.values())]
        if any(self._external or any(path not in inside for inside in guarded) for path in barred):
            return None
        return "every file that it reads may import all that it protects"

    def _objection(self, source: str, target: str) -> str | None:
        home = self._homes.get(target)
        if source in self._allowed or (
            source in self._insiders[home] if home else target in self.units.projects
        ):
            return None
        name = home.name if home else target
        return f"{name} may be imported only by {self._who or 'itself'}."


class PrivateChecker(GuardChecker):
    def __init__(self, declared: DeclaredRule, context: CheckContext, rule: rules.Private) -> None:
        super().__init__(declared, context)
        self._parents: dict[Unit, Unit] = {
            child: parent
            for top in self.find(rule.within)
            for parent in top.tree()
            for key, child in parent.children.items()
            if key.startswith("_") and not (key.startswith("__") and key.endswith("__"))
        }
        self._homes = owners(self._parents)
        self._insiders = {parent: set(parent.files()) for parent in set(self._parents.values())}

    def why_idle(self) -> str | None:
        return None  # It is a convention, which holds from the first private module on.

    def _objection(self, source: str, target: str) -> str | None:
        home = self._homes.get(target)
        if home is None or source in self._insiders[self._parents[home]]:
            return None
        return f"{home.name} is private to {self._parents[home].name}."
