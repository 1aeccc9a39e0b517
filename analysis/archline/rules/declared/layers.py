"""Checks `layers` rules: no layer imports a higher one, directly or through other files."""

from collections.abc import Iterable, Iterator, Mapping

from archline.graph.imports import Role
from archline.rules.declared.context import CheckContext
from archline.rules.declared.indirect_base import IndirectRuleChecker
from archline.rules.declared.indirect_imports import Members
from archline.rules.findings import Violation
from archline.rules.module_tree import ModuleNode, name_within, nearest_nodes
from archline.settings import rule_kinds as rules
from archline.settings.loaded import DeclaredRule
from archline.settings.patterns import has_wildcard, parse_layer
from archline.structure.layers.layering import DeclaredLayer


def layered_members(layers: Iterable[tuple[list[ModuleNode], bool]]) -> tuple[Members, dict[str, ModuleNode]]:
    """The members of these layers, and the node that holds each.

    The layers come highest first, each with whether its nodes are independent. If they are, each node is
    a part with a bit of its own. If not, the whole layer is one part.
    """
    bit_of: dict[ModuleNode, int] = {}
    forbidden: dict[ModuleNode, int] = {}
    higher_bits, count = 0, 0
    for nodes, is_independent in layers:
        parts = [[node] for node in nodes] if is_independent else [nodes]
        layer_bits = (1 << len(parts)) - 1 << count
        for part in parts:
            for node in part:
                bit_of[node] = 1 << count
                forbidden[node] = higher_bits | (layer_bits ^ bit_of[node])
            count += 1
        higher_bits |= layer_bits
    node_of = nearest_nodes(bit_of)
    members = Members(
        {path: bit_of[node] for path, node in node_of.items()},
        {path: forbidden[node] for path, node in node_of.items()},
    )
    return members, node_of


class LayersChecker(IndirectRuleChecker):
    code = "layer-violation"

    def __init__(self, declared: DeclaredRule, context: CheckContext, rule: rules.Layers) -> None:
        super().__init__(declared, context, rule.indirect)
        self._is_exhaustive = rule.exhaustive
        self._node_of: list[dict[str, ModuleNode]] = []  # For each container, the node of each file.
        self._layer_of: dict[ModuleNode, DeclaredLayer] = {}
        self._unlayered: dict[str, ModuleNode] = {}  # The nodes in no layer, by the file that reports each.
        layers = [parse_layer(layer) for layer in rule.layers]
        has_own_name = [isinstance(layer, rules.Layer) for layer in rule.layers]
        literal = [[text for text in layer.modules if not has_wildcard(text)] for layer in layers]
        wild = [[text for text in layer.modules if has_wildcard(text)] for layer in layers]
        for container in self.find(rule.containers) if rule.containers else [None]:
            listed = [self.find(texts, container) for texts in literal]
            # A wildcard does not match what another layer lists by name.
            taken = {node.name for nodes in listed for node in nodes}
            found = []
            for depth, layer in enumerate(layers):
                matched = [node for node in self.find(wild[depth], container) if node.name not in taken]
                nodes = listed[depth] + matched
                found.append((nodes, layer.independent))
                for node in nodes:
                    name = layer.name if has_own_name[depth] else name_within(container, node)
                    self._layer_of[node] = DeclaredLayer(name, len(layers) - depth, len(layers))
            members, node_of = layered_members(found)
            self._groups.append(members)
            self._node_of.append(node_of)
            if rule.exhaustive:
                self._find_unlayered(container, node_of, self.find(rule.exempt, container))

    def _find_unlayered(
        self, container: ModuleNode | None, node_of: dict[str, ModuleNode], exempt: list[ModuleNode]
    ) -> None:
        """Note each sibling of the layers that has files outside them, under the first of those files."""
        placed = node_of.keys() | nearest_nodes(exempt).keys()
        roles = self.context.codebase.roles
        parents = [container] if container else {self.tree.parent_of(node) for node in set(node_of.values())}
        for child in (child for parent in parents for child in parent.children.values()):
            files = [path for path in child.files() if path not in placed]
            # Without a container the layers may be top folders, and those often have tests beside them.
            if files := [path for path in files if container or roles[path] != Role.TEST]:
                first = min(files, key=lambda path: (path not in child.own_files, path))
                earlier = self._unlayered.get(first, child)
                self._unlayered[first] = max(child, earlier, key=lambda node: node.depth)

    def _headline(self, group: int, source: str, target: str) -> str:
        lower, upper = self._node_of[group][source], self._node_of[group][target]
        (here, level, _), (there, other_level, _) = self._layer_of[lower], self._layer_of[upper]
        if level == other_level:
            return f"{lower.name} may not import {upper.name}, as they are independent."
        if lower.name.endswith(here) and upper.name.endswith(there):
            return f"{lower.name} may not import {upper.name}, which is a higher layer."
        return f"{lower.name} (layer {here}) may not import {upper.name} (layer {there}), which is higher."

    def why_checks_nothing(self) -> str | None:
        return None if self._is_exhaustive else super().why_checks_nothing()

    def candidate_files(self) -> Iterable[str]:
        return [*super().candidate_files(), *self._unlayered]

    def violations(self, path: str) -> Iterator[Violation]:
        yield from super().violations(path)
        if node := self._unlayered.get(path):
            was_there = self.context.excuses_reference and any(map(self.context.earlier_path, node.files()))
            known = was_there or any("" in self.baselined(file, self.code) for file in node.files())
            yield self.violation((path, ""), f"{node.name} is in no layer.", known, sites=())

    def explicitly_allows(self, source: str, target: str) -> bool:
        """The rule has the last word on any import from one of its nodes to another."""
        return super().explicitly_allows(source, target) or any(
            node_of[source] is not node_of[target]
            for node_of in self._node_of
            if source in node_of and target in node_of
        )

    def layers(self) -> Mapping[str, DeclaredLayer]:
        return {path: self._layer_of[node] for node_of in self._node_of for path, node in node_of.items()}
