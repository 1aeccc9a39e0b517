"""Where every file stands: its subsystem, its layer and its centrality."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from archline.api.scope import Scope
from archline.graph.imports import Role
from archline.graph.indexed import Graph, Predecessors
from archline.structure.centrality import Centrality
from archline.structure.layers.layering import DeclaredLayer, Layering
from archline.structure.misplaced import Misplacement
from archline.structure.order.policy import Policy


class FilePosition(Struct, frozen=True):
    """One file's place. A test has no layer, level or height."""

    path: str
    role: Role
    is_set_aside: bool  # It is vendored or auxiliary, and there is a product beside it.
    subsystem: str
    subsystem_size: int
    group: str
    special: str | None  # "omnipresent" or "library".
    isomorphic: tuple[str, ...]  # The subsystems to which an isomorphic file is tied equally.
    layer: str | None
    is_declared: bool  # Then the level is the layer's place in its rule.
    level: int | None
    levels: int
    height: float | None
    centrality: Mapping[str, float]
    top_percent: int | None  # By eigenvector. None for a file that only tests import, or nothing.


class Architecture(Struct, frozen=True):
    """Sequences have an entry for each node of the graph, whose edges follow re-exports."""

    graph: Graph
    users: Predecessors
    subsystems: tuple[str, ...]
    sizes: Mapping[str, int]  # Of the subsystems, in files of the product if they have any.
    groups: tuple[str, ...]
    special: Mapping[int, str]
    isomorphic: Mapping[int, tuple[str, ...]]
    layering: Layering
    declared_layers: Mapping[str, DeclaredLayer]
    blame_policy: Policy | None  # By which imports are upward. None if that finding is disabled.
    centrality: Centrality
    ranking: Sequence[float]  # The eigenvectors of the product's files, ascending.
    misplaced: Mapping[str, Misplacement]
    roles_set_aside: frozenset[Role]

    def from_root(self, scope: Scope) -> "Architecture":
        """For that of a scope: the same, with its paths starting at the root."""
        if not scope.folder:
            return self
        full, policy = scope.from_root, self.blame_policy
        return replace(
            self,
            graph=replace(self.graph, nodes=tuple(map(full, self.graph.nodes))),
            declared_layers={full(path): layer for path, layer in self.declared_layers.items()},
            blame_policy=policy
            and replace(
                policy,
                excused=frozenset((full(a), full(b)) for a, b in policy.excused),
                modules=policy.modules.renamed(full),
            ),
            misplaced={
                full(path): replace(found, path=full(path), folder=full(found.folder))
                for path, found in self.misplaced.items()
            },
        )

    def node(self, path: str) -> int | None:
        return self.graph.node(path)

    def position_of(self, path: str) -> FilePosition | None:
        node = self.node(path)
        return None if node is None else self.position(node)

    def position(self, node: int) -> FilePosition:
        path, role, layering = self.graph.nodes[node], Role(self.graph.roles[node]), self.layering
        layer, level, levels = self.layer_of(node)
        return FilePosition(
            path,
            role,
            role in self.roles_set_aside,
            self.subsystems[node],
            self.sizes[self.subsystems[node]],
            self.groups[node],
            self.special.get(node),
            self.isomorphic.get(node, ()),
            layer,
            layer is not None and path in self.declared_layers,
            level,
            levels,
            layering.height[node],
            self.centrality.of(node),
            self._top_percent(node),
        )

    def layer_of(self, node: int) -> tuple[str | None, int | None, int]:
        """Its layer, its level and the number of levels: declared if they are, and else inferred."""
        inferred = self.layering.layer[node], self.layering.level[node], self.layering.levels
        return (inferred[0] and self.declared_layers.get(self.graph.nodes[node])) or inferred

    def on_level_of(self, position: FilePosition) -> list[int]:
        """The product's files on its level. For a test or a file set aside, the files of its role."""
        roles = enumerate(self.graph.roles)
        if position.is_set_aside or position.role == Role.TEST:
            return [node for node, role in roles if role == position.role]
        wanted = position.layer, position.level, position.levels
        return [
            node for node, role in roles if role not in self.roles_set_aside and self.layer_of(node) == wanted
        ]

    def _top_percent(self, node: int) -> int | None:
        if not self.centrality.in_degree[node]:
            return None
        as_central = len(self.ranking) - bisect_left(self.ranking, self.centrality.eigenvector[node])
        return ceil(100 * as_central / len(self.ranking))
