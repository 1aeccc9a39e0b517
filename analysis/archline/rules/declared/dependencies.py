"""Judges `dependencies` rules: each module directly imports only what it lists, through interfaces."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, partial
from typing import NamedTuple

from msgspec.structs import replace

from archline.errors import did_you_mean
from archline.graph.feedback_arcs import tangles
from archline.graph.imports import Link
from archline.rules.declared.base import CheckContext, DeclaredLayer, RuleChecker, Ruling
from archline.rules.findings import Severity
from archline.rules.module_tree import Unit, owners
from archline.rules.settings_problems import Problem
from archline.settings import rules
from archline.settings.loaded import DeclaredRule
from archline.settings.patterns import interface_expression, is_wild, parse_pattern
from archline.settings.rules import UNCLAIMED


class _Verdict(NamedTuple):
    code: str = ""  # Empty if the import is allowed.
    message: str = ""
    severity: Severity = "error"
    is_approved: bool = False  # Allowed by a layer or a list, and not for the lack of one.


_LISTED = _Verdict(is_approved=True)
_FREE = _Verdict(message="It needs no entry in a list.", is_approved=True)


def _is_literal(text: str) -> bool:
    return not is_wild(text) and not parse_pattern(text).is_optional


def _fits(expression: str, name: str) -> bool:
    return bool(interface_expression(expression)(name))


class DependenciesChecker(RuleChecker):
    def __init__(self, declared: DeclaredRule, context: CheckContext, rule: rules.Dependencies) -> None:
        super().__init__(declared, context)
        self._rule = rule
        self._modules = {UNCLAIMED: rules.Module((UNCLAIMED,), depends_on=())} if rule.unclaimed else {}
        units: dict[str, Unit] = {}
        for module in rule.modules:
            found = {
                unit.name: unit for unit in self.find(path for path in module.paths if path != UNCLAIMED)
            }
            units |= found
            self._modules |= dict.fromkeys(found, module)
            if UNCLAIMED in module.paths and rule.unclaimed:
                self._modules[UNCLAIMED] = module
        self._units = units
        self._homes = dict.fromkeys(self.units.projects if rule.unclaimed else (), UNCLAIMED)
        self._homes.update((path, unit.name) for path, unit in owners(units.values()).items())
        self._named = cache(self._find_named)
        self._verdict = cache(self._decide)
        self._exposed = cache(self._find_exposed)
        self._used: dict[str, set[tuple[str, str]]] = {}  # The pairs of modules that each file joins.
        self._counts = Counter[tuple[str, str]]()
        self._check_interfaces()
        if not declared.tolerates_missing:
            self._check_lists()

    def _check_lists(self) -> None:
        """An entry names files that exist. One that bans them names a module, as only modules are judged."""
        modules = self._rule.modules
        banned = dict.fromkeys(text for module in modules for text in module.cannot_depend_on)
        lists = ((*(each.depends_on or ()), *each.deprecated, *(each.visible_to or ())) for each in modules)
        for text in banned | dict.fromkeys(text for texts in lists for text in texts):
            if text == UNCLAIMED or not self.find([text]) or text not in banned:
                continue
            if self._modules.keys().isdisjoint(self._named((text,))):
                self.note(text, "is none of its modules, so nothing would stop an import of it")

    def _check_interfaces(self) -> None:
        names = tuple(self._modules)
        for interface in self._rule.interfaces:
            expressions = (text for text in interface.modules if text not in self._modules)
            strays = [text for text in expressions if not any(_fits(text, name) for name in names)]
            strays += [text for text in interface.visible_to or () if text not in self._modules]
            for text in strays:
                self.note(text, "is none of its modules", suggestion=partial(did_you_mean, text, names))

    def why_idle(self) -> str | None:
        if len(self._modules) < 2:
            return "it has fewer than two modules"
        limits = (
            each.depends_on is not None or each.cannot_depend_on or each.deprecated or each.layer
            for each in self._modules.values()
        )
        return None if self._rule.interfaces or any(limits) else "no module has a list or a layer"

    def start(self) -> None:
        if self._rule.exact:
            self._used = {path: self._uses_of(path) for path in self._homes}
            self._counts.update(pair for pairs in self._used.values() for pair in pairs)

    def _find_named(self, texts: tuple[str, ...]) -> frozenset[str]:
        """The modules that a list names. It does not take in the modules below those."""
        units = (unit for text in texts for unit in self.units.find(parse_pattern(text)))
        return frozenset({*map(self._name_of, units)} | {UNCLAIMED}.intersection(texts))

    def _name_of(self, unit: Unit) -> str:
        """`shop/db` and `shop.db` are one module, whichever way it was declared."""
        if unit.name not in self._units and (files := unit.files()):
            module = self._units.get(self._homes.get(min(files, key=len), ""))
            if module and module.is_path != unit.is_path and set(module.files()) == set(files):
                return module.name
        return unit.name

    def _decide(self, here: str, there: str) -> _Verdict:
        source, target, layers = self._modules[here], self._modules[there], self._rule.layers
        if source.layer and target.layer and source.layer != target.layer:
            start, end = layers.index(source.layer), layers.index(target.layer)
            ban = f"{here} (layer {source.layer}) may not import {there} (layer {target.layer})"
            if start > end:
                return _Verdict("layer-violation", f"{ban}, which is higher.")
            if closed := [layer for layer in layers[start + 1 : end] if layer in self._rule.closed_layers]:
                return _Verdict("layer-violation", f"{ban} past the closed layer {closed[0]}.")
            if target.utility or not self._rule.explicit:
                return _FREE
        if there in self._named(source.cannot_depend_on):
            return _Verdict("forbidden-import", f"{here} may not import {there}.")
        if target.utility:
            return _FREE
        if there in self._named(source.depends_on or ()):
            return _LISTED
        if there in self._named(source.deprecated):
            return _Verdict(
                "undeclared-dependency", f"{here} imports {there}, a deprecated dependency.", "hint"
            )
        if source.depends_on is None:
            return _Verdict()
        return _Verdict("undeclared-dependency", f"{here} does not list {there} as a dependency.")

    def _find_exposed(self, here: str, there: str) -> list[str] | None:
        """What the one module may take from the other. None if no interface limits it."""
        interfaces = [
            interface
            for interface in self._rule.interfaces
            if any(_fits(name, there) for name in interface.modules)
            and (interface.visible_to is None or here in interface.visible_to)
        ]
        chosen = [interface for interface in interfaces if interface.exclusive][:1] or interfaces
        return [name for each in chosen for name in each.expose] if chosen else None

    def _crossings(self, path: str) -> Iterator[tuple[str, str, str, list[Link]]]:
        """The file's edges into other modules: both modules, the target, and the imports."""
        here = self._homes.get(path)
        if here is not None and not self._modules[here].unchecked:
            for target, links in self.imports(path).items():
                there = self._homes.get(target, here)
                if there != here:
                    yield here, there, target, links

    def rulings(self, path: str) -> Iterator[Ruling]:
        for here, there, target, links in self._crossings(path):
            verdict, exposed = self._verdict(here, there), self._exposed(here, there)
            if not verdict.code and exposed is None:
                continue
            sites = [(link, name) for link in links for name in link.names or ("",)]
            if verdict.code:
                known = self._was_accepted(path, target, verdict.code, "")
                violation = self.violation((path, target), verdict.message, known, code=verdict.code)
                yield Ruling(violation, tuple(sites), verdict.severity)
            for link, name in sites if exposed is not None else ():
                member = self._member(there, target, link, name)
                if member and not any(_fits(expression, member) for expression in exposed or ()):
                    known = self._was_accepted(path, target, "protected-import", name)
                    message = f"{member} is not in the interface of {there}."
                    yield Ruling(
                        self.violation((path, target), message, known, code="protected-import"),
                        ((link, name),),
                    )

    def _was_accepted(self, path: str, target: str, code: str, name: str) -> bool:
        if target in self.baselined(path, code):
            return True
        return self.context.excuses_reference and (target, name) in self.earlier_imports(path)

    def _member(self, module: str, target: str, link: Link, name: str) -> str:
        """The dotted name, below its module, of what is imported."""
        if module == UNCLAIMED:
            return ""
        if self._units[module].is_path:
            below = target.rpartition(".")[0].removesuffix("/__init__")[len(module) + 1 :].replace("/", ".")
        else:
            below = self.units.modules[target][len(module) + 1 :]
        return ".".join(filter(None, (below, "*" if link.site.names == ("*",) else name)))

    def _uses_of(self, path: str) -> set[tuple[str, str]]:
        """The pairs of modules for which the file needs an entry in a list."""
        ignores = self.context.ignores.get(path, ())
        return {
            (here, there)
            for here, there, _, links in self._crossings(path)
            if self._verdict(here, there) != _FREE
            and not all(any(each.covers("undeclared-dependency", link) for each in ignores) for link in links)
        }

    def update(self, touched: Iterable[str]) -> set[str]:
        for path in touched:
            if path in self._used:
                self._counts.subtract(self._used[path])
                self._used[path] = self._uses_of(path)
                self._counts.update(self._used[path])
        return super().update(touched)

    def approves(self, source: str, target: str) -> bool:
        here, there = self._homes.get(source), self._homes.get(target)
        if here and there and here != there and self._verdict(here, there).is_approved:
            return True
        return super().approves(source, target)

    def layers(self) -> Mapping[str, DeclaredLayer]:
        names = self._rule.layers
        ranks = {
            name: DeclaredLayer(name, len(names) - depth, len(names)) for depth, name in enumerate(names)
        }
        return {
            path: ranks[layer] for path, home in self._homes.items() if (layer := self._modules[home].layer)
        }

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self._contradictions
        for here, written, modules in self._entries if self._rule.exact else ():
            if not any(self._counts[here, there] for there in modules):
                yield self._on_entry(
                    here, written, f"{here} lists {written}, but no import needs that.", "warning"
                )

    @cached_property
    def _entries(self) -> list[tuple[str, str, frozenset[str]]]:
        """Each entry of a list, with the modules that it names. A list's wildcards count as one entry.

        A list that a wildcard gives to many modules has none, as each of them needs only a part.
        """
        found = []
        for here, module in self._modules.items():
            if here == UNCLAIMED or here in self._named(tuple(filter(_is_literal, module.paths))):
                texts = (*(module.depends_on or ()), *module.deprecated)
                groups: list[tuple[str, ...]] = [(text,) for text in texts if _is_literal(text)]
                groups.append(tuple(text for text in texts if not _is_literal(text)))
                found += [
                    (here, parse_pattern(group[0]).text, self._named(group)) for group in groups if group
                ]
        return found

    @cached_property
    def _listed(self) -> list[tuple[str, str]]:
        """The dependencies that are listed by name."""
        return sorted(
            (here, there)
            for here, module in self._modules.items()
            for there in self._named(
                tuple(filter(_is_literal, (*(module.depends_on or ()), *module.deprecated)))
            )
        )

    @cached_property
    def _contradictions(self) -> list[Problem]:
        found = []
        for here, there in self._listed:
            visible_to = self._modules[there].visible_to if there in self._modules else None
            if visible_to is not None and here not in self._named(visible_to):
                found.append(
                    self._on_entry(here, there, f"{here} lists {there}, which is not visible to it.")
                )
        for tangle in tangles(dict.fromkeys(self._listed, 1)) if self._rule.acyclic else ():
            names = ", ".join(sorted({here for here, _ in tangle}))
            found.append(self._on_entry(*min(tangle), f"The lists of {names} form a cycle."))
        return found

    def _on_entry(self, here: str, there: str, message: str, severity: Severity = "error") -> Problem:
        return replace(self.problem(there, message, severity), module=here)
