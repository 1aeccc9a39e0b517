"""The order of every folder of a project."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from sys import intern

from archline.graph.imports import Edges, FileEdge, Kind, Role, roles_set_aside
from archline.graph.indexed import Graph
from archline.structure.order.companions import ordered_companions
from archline.structure.order.edge_ends import EdgeEnds
from archline.structure.order.folder_order import FolderOrder, order_siblings, upward_edges
from archline.structure.order.nesting import Nesting, lifted_from_access_folders
from archline.structure.order.parting import Graphs, parted
from archline.structure.order.policy import BINDING, NONE, Policy, weight_of
from archline.structure.order.sibling_graph import (
    EdgeKinds,
    SiblingEdge,
    SiblingGraph,
    folder_of,
    folders_above,
    fork,
    fork_of_folders,
)
from archline.structure.order.sibling_tree import SiblingTree

KindedEdge = tuple[str, str, Kind]  # The importing file, the imported one, and the kind.
# What `order_siblings` takes.
_OrderInputs = tuple[SiblingGraph, set[SiblingEdge], list[SiblingEdge], dict[str, int], dict[str, int]]
_MANY_IMPORTS = 100
_KINDS = {int(kind): kind for kind in Kind}


class ProjectOrder:
    """Each folder is ordered alone, when it is first asked for.

    `companions` maps each file that goes with another, such as a header, to that main file. Its edges bind
    as they are written, and weakly order the main file too.
    """

    def __init__(
        self,
        edges: Iterable[KindedEdge],
        roles: Mapping[str, int],
        policy: Policy,
        companions: Mapping[str, str] | None = None,
    ) -> None:
        self.roles, self.policy = roles, policy
        self.companions = {
            path: main
            for path, main in (companions or {}).items()
            if Role.TEST not in (roles[path], roles[main])
        }
        self._by_path = _sibling_graphs(edges, roles, policy, self.companions)  # With no sibling lifted.
        # Each of these holds, by folder, the last answer and what it was worked out from.
        self._upward: dict[str, tuple[dict[SiblingEdge, EdgeKinds], set[SiblingEdge]]] = {}
        self._orders: dict[str, tuple[_OrderInputs, FolderOrder]] = {}
        self._earlier: dict[str, tuple[_OrderInputs, FolderOrder]] = {}
        self._weights: dict[SiblingEdge, tuple[EdgeKinds, int]] = {}  # The same by edge, for the heavy ones.

    @classmethod
    def of_edges(
        cls,
        edges: Edges,
        roles: Mapping[str, Role],
        policy: Policy,
        companions: Mapping[str, str] | None = None,
    ) -> "ProjectOrder":
        rows = ((a, b, edge.kind) for a, targets in edges.items() for b, edge in targets.items())
        ordered = ordered_companions(companions or {}, lambda path: edges.get(path, ()))
        return cls(rows, roles, policy, ordered)

    @classmethod
    def of_graph(
        cls, graph: Graph, policy: Policy, companions: Mapping[str, str] | None = None
    ) -> "ProjectOrder":
        """Its `roles` are in the sequence of the graph's nodes."""
        files = file_names(graph)
        name, kind = files.__getitem__, _KINDS.__getitem__
        rows = zip(map(name, graph.sources), map(name, graph.targets), map(kind, graph.kinds), strict=True)
        roles = dict(zip(files, graph.roles, strict=True))
        return cls(rows, roles, policy, companions_in(graph, companions or {}))

    def replacing(self, old: Iterable[KindedEdge], new: Iterable[KindedEdge]) -> "ProjectOrder":
        """The order of the same files after a change. Only the folders that it touches are ordered again.

        `old` and `new` have all the edges, before and after, from some main files and their companions.
        """
        later = ProjectOrder(new, self.roles, self.policy, self.companions)
        gone = _sibling_graphs(old, self.roles, self.policy, self.companions)
        come, empty = later._by_path, SiblingGraph()
        later._by_path = self._by_path | {
            folder: self._by_path.get(folder, empty).replacing(
                gone.get(folder, empty), come.get(folder, empty)
            )
            for folder in gone.keys() | come.keys()
            if gone.get(folder) != come.get(folder)
        }
        later._upward, later._weights, later._layout = dict(self._upward), self._weights, self._layout
        later.reuse(self)
        if later.nesting.lifted == self.nesting.lifted:
            later._keep_untouched(self)
        return later

    def _keep_untouched(self, earlier: "ProjectOrder") -> None:
        """From an order with the same siblings, take over all that the changed edges cannot reach."""
        old, new = earlier._graphs, self._graphs
        changed = {folder for folder in old.keys() | new.keys() if old.get(folder) is not new.get(folder)}
        before, after = ({folder: order.graph(folder) for folder in changed} for order in (earlier, self))
        self.ends, relinked = earlier.ends.replacing(before, after)
        self.tree, self._orders = earlier.tree, dict(earlier._orders)
        for folder in changed | relinked:
            self._orders.pop(folder, None)

    def reuse(self, earlier: "ProjectOrder") -> None:
        """Take over from an earlier order each folder that turns out not to have changed."""
        self._earlier = earlier._orders

    @cached_property
    def _layout(self) -> tuple[Nesting, set[str]]:
        """What the paths alone decide: the nesting before any parting, and the folders with subfolders."""
        modules = self.policy.modules
        nesting = Nesting(lifted_from_access_folders(self.roles, modules.homes) | modules.lifted())
        outer = {above for folder in set(map(folder_of, self.roles)) for above in folders_above(folder)}
        return nesting, outer.union(nesting.lifted.values())

    @cached_property
    def _regrouped(self) -> tuple[Graphs, Nesting]:
        """Excused edges count for the parting, so that to accept today's findings cannot bring others."""
        (nesting, outer), homes = self._layout, self.policy.modules.homes
        graphs = nesting.regrouped(self._by_path, nesting.lifted)
        return parted(graphs, nesting, outer, {*homes, *homes.values()}, self._upward_in)

    @cached_property
    def _graphs(self) -> Graphs:
        graphs, nesting = self._regrouped
        excused: defaultdict[str, SiblingGraph] = defaultdict(SiblingGraph)
        for file_edge in self.policy.excused:
            folder, edge = nesting.fork(*file_edge)
            if folder in graphs and (kind := graphs[folder].binding.get(edge, {}).get(file_edge)):
                excused[folder].binding.setdefault(edge, {})[file_edge] = kind
        return graphs | {name: graphs[name].replacing(gone, SiblingGraph()) for name, gone in excused.items()}

    @cached_property
    def nesting(self) -> Nesting:
        """It tells which siblings a file edge joins."""
        return self._regrouped[1]

    @cached_property
    def tree(self) -> SiblingTree:
        """Of the files that are not tests. A companion or a file set aside adds nothing to any size."""
        aside = roles_set_aside(self.roles.values())
        test, companions = Role.TEST, self.companions
        return SiblingTree(
            {
                path: int(path not in companions and role not in aside)
                for path, role in self.roles.items()
                if role != test
            },
            self.nesting,
        )

    def graph(self, folder: str) -> SiblingGraph:
        return self._graphs.get(folder) or SiblingGraph()

    def linked_folders(self) -> Iterable[str]:
        """Those with an edge between two children."""
        return self._graphs.keys()

    def folder(self, folder: str) -> FolderOrder:
        if folder not in self._orders:
            names, outside = self.tree.children.get(folder, ()), self.ends.outside
            inputs = (
                self.graph(folder),
                self.upward(folder),
                self._declared.get(folder, []),
                {name: self.tree.sizes[name] for name in names},
                {name: outside(name) for name in names},
            )
            last = self._earlier.get(folder)
            self._orders[folder] = last if last and last[0] == inputs else (inputs, order_siblings(*inputs))
        return self._orders[folder][1]

    def upward(self, folder: str) -> set[SiblingEdge]:
        """The binding edges between the folder's children that its order sets aside."""
        return self._upward_in(folder, self.graph(folder))

    def is_declared(self, edge: SiblingEdge) -> bool:
        """Do the manifests lead from the one sibling to the other? Then the edge is never set aside."""
        return edge[1] in self._modules_below.get(edge[0], ())

    def _upward_in(self, folder: str, graph: SiblingGraph) -> set[SiblingEdge]:
        binding, last = graph.binding, self._upward.get(folder)
        if last is None or (last[0] is not binding and last[0] != binding):
            fixed = set(filter(self.is_declared, binding)) if self._modules_below else set()
            free = {edge: binding[edge] for edge in binding if edge not in fixed} if fixed else binding
            last = self._upward[folder] = binding, upward_edges(free, fixed, self._weight_of)
        return last[1]

    def _weight_of(self, edge: SiblingEdge, imports: EdgeKinds) -> int:
        if len(imports) < _MANY_IMPORTS:
            return weight_of(edge, imports)
        last = self._weights.get(edge)
        if last is None or (last[0] is not imports and last[0] != imports):
            last = self._weights[edge] = imports, weight_of(edge, imports)
        return last[1]

    @cached_property
    def _modules_below(self) -> dict[str, set[str]]:
        return self.policy.modules.below()

    @cached_property
    def _declared(self) -> dict[str, list[SiblingEdge]]:
        """By folder, the dependencies between modules. They lead through any module that has no files."""
        declared: dict[str, list[SiblingEdge]] = {}
        parents = self.tree.parents
        for user, used in self.policy.modules.edges:
            for target in [used] if used in parents else sorted(self._modules_below[used]):
                if user in parents and target in parents:
                    declared.setdefault(parents[user], []).append((user, target))
        return declared

    def goes_up(self, folder: str, edge: SiblingEdge) -> bool:
        """Is the edge's target above its source? A sibling that holds only tests has no place."""
        if not self.nesting.lifted.keys().isdisjoint(edge):
            folder, edge = self.nesting.fork(*edge)
        scores = self.folder(folder).scores
        return edge[0] in scores and edge[1] in scores and scores[edge[0]] < scores[edge[1]]

    def upward_file_edges(self) -> Iterator[FileEdge]:
        """The binding edges that go against the order: those that a `check` with no reference blames."""
        for folder, graph in self._graphs.items():
            for edge in self.upward(folder):
                yield from graph.binding[edge]

    @cached_property
    def ends(self) -> EdgeEnds:
        """Of the edges that have any influence."""
        aside = roles_set_aside(self.roles.values())
        files_aside = {path for path, role in self.roles.items() if role in aside}
        return EdgeEnds(self.tree, self._graphs, self.companions, files_aside)


def companions_in(graph: Graph, companions: Mapping[str, str]) -> dict[str, str]:
    return ordered_companions(companions, lambda path: {target for _, target, _, _ in graph.rows_from(path)})


def file_names(graph: Graph) -> list[str]:
    """The nodes as the order names them. One from a graph file may have a name that passes for a folder's."""
    return [node if node[-1:].strip("/") else f"{node}\0" for node in graph.nodes]


class _Folders(dict[str, str]):
    """The folder of each file that is asked for. It is quicker to look up than to work out for every edge."""

    def __missing__(self, path: str) -> str:
        folder = self[path] = intern(folder_of(path))
        return folder


def _sibling_graphs(
    edges: Iterable[KindedEdge],
    roles: Mapping[str, int],
    policy: Policy,
    companions: Mapping[str, str],
) -> dict[str, SiblingGraph]:
    """By the folders where the files lie. An excused edge is among the binding ones if it would bind."""
    graphs: defaultdict[str, SiblingGraph] = defaultdict(SiblingGraph)
    influence_of, excused = Policy(policy.kinds).influence, policy.excused
    folders = _Folders()
    for source, target, kind in edges:
        file_edge = source, target
        folder, here, there = fork_of_folders(folders[source], folders[target])
        edge = here or source, there or target
        influence = influence_of(file_edge, edge, kind, roles[source], roles[target])
        if influence is NONE or source == target:
            continue
        if influence is BINDING:
            graphs[folder].binding.setdefault(edge, {})[file_edge] = kind
            if not companions:
                continue
        if excused and file_edge in excused:
            continue
        if source in companions or target in companions:
            file_edge = companions.get(source, source), companions.get(target, target)
            folder, edge = fork(*file_edge)
        elif influence is BINDING:
            continue
        if edge[0] != edge[1]:
            imports = graphs[folder].weak.setdefault(edge, {})
            imports[file_edge] = max(kind, imports.get(file_edge, kind))
    return dict(graphs)
