"""Checks `dependencies` rules: each module directly imports only what it lists, through interfaces.

The settings of tach are translated into one such rule. Throughout, `here` is the name of the importing
module, and `there` that of the imported one.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, partial
from typing import NamedTuple

from msgspec.structs import replace

from archline.errors import did_you_mean
from archline.graph.feedback_arcs import tangles
from archline.graph.imports import Link
from archline.graph.paths import basename, parent
from archline.rules.declared.base import RuleChecker
from archline.rules.declared.context import CheckContext
from archline.rules.findings import Severity, Violation
from archline.rules.module_tree import PACKAGE_FILES, ModuleNode, nearest_nodes
from archline.rules.settings_problems import SettingsProblem
from archline.settings import rule_kinds as rules
from archline.settings.loaded import DeclaredRule
from archline.settings.patterns import has_wildcard, interface_expression, parse_pattern
from archline.settings.rule_kinds import UNCLAIMED
from archline.structure.layers.layering import DeclaredLayer


class _Permission(NamedTuple):
    """Whether one module may import another, and if not, the finding."""

    code: str = ""  # Empty if the import is allowed.
    message: str = ""
    severity: Severity = "error"
    is_explicit: bool = False  # A layer or a list allows it, and not merely the lack of a list.


_LISTED = _Permission(is_explicit=True)
_NEEDS_NO_ENTRY = _Permission(message="It needs no entry in a list.", is_explicit=True)


def _is_literal(text: str) -> bool:
    return not has_wildcard(text) and not parse_pattern(text).is_optional


def _matches(expression: str, name: str) -> bool:
    return bool(interface_expression(expression)(name))


class DependenciesChecker(RuleChecker):
    def __init__(self, declared: DeclaredRule, context: CheckContext, rule: rules.Dependencies) -> None:
        super().__init__(declared, context)
        self._rule = rule
        self._modules = {UNCLAIMED: rules.Module((UNCLAIMED,), depends_on=())} if rule.unclaimed else {}
        nodes: dict[str, ModuleNode] = {}
        for module in rule.modules:
            found = {
                node.name: node for node in self.find(path for path in module.paths if path != UNCLAIMED)
            }
            nodes |= found
            self._modules |= dict.fromkeys(found, module)
            if UNCLAIMED in module.paths and rule.unclaimed:
                self._modules[UNCLAIMED] = module
        self._nodes = nodes
        self._module_of = dict.fromkeys(self.tree.files if rule.unclaimed else (), UNCLAIMED)
        self._module_of.update((path, node.name) for path, node in nearest_nodes(nodes.values()).items())
        self._modules_named = cache(self._find_modules_named)
        self._permission = cache(self._find_permission)
        self._exposed = cache(self._find_exposed)
        self._entries_needed_by: dict[str, set[tuple[str, str]]] = {}  # By file. Only for `exact`.
        self._need_counts = Counter[tuple[str, str]]()  # How many files need each entry.
        self._check_interfaces()
        if not declared.tolerates_missing:
            self._check_lists()

    def _check_lists(self) -> None:
        """Each entry must match files. A ban must also match a module, or it could never apply."""
        modules = self._rule.modules
        banned = dict.fromkeys(text for module in modules for text in module.cannot_depend_on)
        lists = ((*(each.depends_on or ()), *each.deprecated, *(each.visible_to or ())) for each in modules)
        for text in banned | dict.fromkeys(text for texts in lists for text in texts):
            if text == UNCLAIMED or not self.find([text]) or text not in banned:
                continue
            if self._modules.keys().isdisjoint(self._modules_named((text,))):
                self.note_mistake(text, "is none of its modules, so nothing would stop an import of it")

    def _check_interfaces(self) -> None:
        names = tuple(self._modules)
        for interface in self._rule.interfaces:
            expressions = (text for text in interface.modules if text not in self._modules)
            unknown = [text for text in expressions if not any(_matches(text, name) for name in names)]
            unknown += [text for text in interface.visible_to or () if text not in self._modules]
            for text in unknown:
                self.note_mistake(
                    text, "is none of its modules", suggestion=partial(did_you_mean, text, names)
                )

    def why_checks_nothing(self) -> str | None:
        if len(self._modules) < 2:
            return "it has fewer than two modules"
        limits = (
            each.depends_on is not None or each.cannot_depend_on or each.deprecated or each.layer
            for each in self._modules.values()
        )
        return None if self._rule.interfaces or any(limits) else "no module has a list or a layer"

    def start(self) -> None:
        if self._rule.exact:
            self._entries_needed_by = {path: self._entries_needed(path) for path in self._module_of}
            self._need_counts.update(pair for pairs in self._entries_needed_by.values() for pair in pairs)

    def _find_modules_named(self, texts: tuple[str, ...]) -> frozenset[str]:
        """The modules that a list names, without the modules that are nested in those."""
        nodes = (node for text in texts for node in self.tree.find(parse_pattern(text)))
        return frozenset({*map(self._name_of, nodes)} | {UNCLAIMED}.intersection(texts))

    def _name_of(self, node: ModuleNode) -> str:
        """The name under which the node is declared as a module: a list may write `shop/db` for `shop.db`."""
        if node.name not in self._nodes and (files := node.files()):
            module = self._nodes.get(self._module_of.get(min(files, key=len), ""))
            if module and module.is_path != node.is_path and set(module.files()) == set(files):
                return module.name
        return node.name

    def _find_permission(self, here: str, there: str) -> _Permission:
        source, target, layers = self._modules[here], self._modules[there], self._rule.layers
        if source.layer and target.layer and source.layer != target.layer:
            start, end = layers.index(source.layer), layers.index(target.layer)
            ban = f"{here} (layer {source.layer}) may not import {there} (layer {target.layer})"
            if start > end:
                return _Permission("layer-violation", f"{ban}, which is higher.")
            if closed := [layer for layer in layers[start + 1 : end] if layer in self._rule.closed_layers]:
                return _Permission("layer-violation", f"{ban} past the closed layer {closed[0]}.")
            if target.utility or not self._rule.explicit:
                return _NEEDS_NO_ENTRY
        if there in self._modules_named(source.cannot_depend_on):
            return _Permission("forbidden-import", f"{here} may not import {there}.")
        if target.utility:
            return _NEEDS_NO_ENTRY
        if there in self._modules_named(source.depends_on or ()):
            return _LISTED
        if there in self._modules_named(source.deprecated):
            return _Permission(
                "undeclared-dependency", f"{here} imports {there}, a deprecated dependency.", "hint"
            )
        if source.depends_on is None:
            return _Permission()
        return _Permission("undeclared-dependency", f"{here} does not list {there} as a dependency.")

    def _find_exposed(self, here: str, there: str) -> list[str] | None:
        """What the one module may take from the other. None if no interface limits it."""
        interfaces = [
            interface
            for interface in self._rule.interfaces
            if any(_matches(name, there) for name in interface.modules)
            and (interface.visible_to is None or here in interface.visible_to)
        ]
        chosen = [interface for interface in interfaces if interface.exclusive][:1] or interfaces
        return [name for each in chosen for name in each.expose] if chosen else None

    def _edges_out_of_module(self, path: str) -> Iterator[tuple[str, str, str, list[Link]]]:
        """The file's edges into other modules: both modules, the target, and the imports."""
        here = self._module_of.get(path)
        if here is not None and not self._modules[here].unchecked:
            for target, links in self.imports(path).items():
                there = self._module_of.get(target, here)
                if there != here:
                    yield here, there, target, links

    def violations(self, path: str) -> Iterator[Violation]:
        for here, there, target, links in self._edges_out_of_module(path):
            permission, exposed = self._permission(here, there), self._exposed(here, there)
            if not permission.code and exposed is None:
                continue
            sites = [(link, name) for link in links for name in link.names or ("",)]
            if permission.code:
                known = self._is_accepted(path, target, permission.code, "")
                code, message, severity, _ = permission
                yield self.violation(
                    (path, target), message, known, tuple(sites), code=code, severity=severity
                )
            for link, name in sites if exposed is not None else ():
                imported = self._imported_name(there, target, link, name)
                if imported and not any(_matches(expression, imported) for expression in exposed or ()):
                    known = self._is_accepted(path, target, "protected-import", name)
                    message = f"{imported} is not in the interface of {there}."
                    site = link, name
                    yield self.violation((path, target), message, known, (site,), code="protected-import")

    def _is_accepted(self, path: str, target: str, code: str, name: str) -> bool:
        """Does the baseline or the reference excuse taking this name, or with "" the whole import?"""
        if target in self.baselined(path, code):
            return True
        return self.context.excuses_reference and (target, name) in self.earlier_imports(path)

    def _imported_name(self, module: str, target: str, link: Link, name: str) -> str:
        """The dotted name of what is imported, less its module: `rows.Row` for `db.rows.Row` in `db`."""
        if module == UNCLAIMED:
            return ""
        if self._nodes[module].is_path:
            path = target.rpartition(".")[0]
            if basename(target) in PACKAGE_FILES:
                path = parent(path) or path
            below = path[len(module) + 1 :].replace("/", ".")
        else:
            below = self.tree.modules[target][len(module) + 1 :]
        return ".".join(filter(None, (below, "*" if link.site.names == ("*",) else name)))

    def _entries_needed(self, path: str) -> set[tuple[str, str]]:
        """The pairs of modules for which the file needs an entry in a list."""
        ignores = self.context.ignores.get(path, ())
        return {
            (here, there)
            for here, there, _, links in self._edges_out_of_module(path)
            if self._permission(here, there) != _NEEDS_NO_ENTRY
            and not all(any(each.covers("undeclared-dependency", link) for each in ignores) for link in links)
        }

    def update(self, touched: Iterable[str]) -> set[str]:
        for path in touched:
            if path in self._entries_needed_by:
                self._need_counts.subtract(self._entries_needed_by[path])
                self._entries_needed_by[path] = self._entries_needed(path)
                self._need_counts.update(self._entries_needed_by[path])
        return super().update(touched)

    def explicitly_allows(self, source: str, target: str) -> bool:
        here, there = self._module_of.get(source), self._module_of.get(target)
        if here and there and here != there and self._permission(here, there).is_explicit:
            return True
        return super().explicitly_allows(source, target)

    def layers(self) -> Mapping[str, DeclaredLayer]:
        names = self._rule.layers
        by_name = {
            name: DeclaredLayer(name, len(names) - depth, len(names)) for depth, name in enumerate(names)
        }
        return {
            path: by_name[layer]
            for path, module in self._module_of.items()
            if (layer := self._modules[module].layer)
        }

    def problems(self) -> Iterator[SettingsProblem]:
        yield from super().problems()
        yield from self._contradictions
        for here, written, modules in self._entries if self._rule.exact else ():
            if not any(self._need_counts[here, there] for there in modules):
                yield self._problem_on_entry(
                    here, written, f"{here} lists {written}, but no import needs that.", "warning"
                )

    @cached_property
    def _entries(self) -> list[tuple[str, str, frozenset[str]]]:
        """The entries that `exact` checks, as the listing module, the text, and the modules that it names.

        All the wildcards of a list count as one entry. A list is left out if its module was declared by a
        wildcard, as many modules then share the list, and each needs only a part of it.
        """
        found = []
        for here, module in self._modules.items():
            if here == UNCLAIMED or here in self._modules_named(tuple(filter(_is_literal, module.paths))):
                texts = (*(module.depends_on or ()), *module.deprecated)
                groups: list[tuple[str, ...]] = [(text,) for text in texts if _is_literal(text)]
                groups.append(tuple(text for text in texts if not _is_literal(text)))
                found += [
                    (here, parse_pattern(group[0]).text, self._modules_named(group))
                    for group in groups
                    if group
                ]
        return found

    @cached_property
    def _listed_by_name(self) -> list[tuple[str, str]]:
        """The pairs of modules in which the first lists the second without a wildcard."""
        return sorted(
            (here, there)
            for here, module in self._modules.items()
            for there in self._modules_named(
                tuple(filter(_is_literal, (*(module.depends_on or ()), *module.deprecated)))
            )
        )

    @cached_property
    def _contradictions(self) -> list[SettingsProblem]:
        """The entries that go against `visible-to` or `acyclic`, whatever the code imports."""
        found = []
        for here, there in self._listed_by_name:
            visible_to = self._modules[there].visible_to if there in self._modules else None
            if visible_to is not None and here not in self._modules_named(visible_to):
                found.append(
                    self._problem_on_entry(here, there, f"{here} lists {there}, which is not visible to it.")
                )
        for tangle in tangles(dict.fromkeys(self._listed_by_name, 1)) if self._rule.acyclic else ():
            names = ", ".join(sorted({here for here, _ in tangle}))
            found.append(self._problem_on_entry(*min(tangle), f"The lists of {names} form a cycle."))
        return found

    def _problem_on_entry(
        self, here: str, there: str, message: str, severity: Severity = "error"
    ) -> SettingsProblem:
        return replace(self.problem(there, message, severity), module=here)
