"""The subsystems of a graph, with the groups inside them, found afresh or around what has changed.

A local run gives a result that depends on the last full search and on the present graph, and not on
the edits between them. That is why undoing an edit restores every file's subsystem and group.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import TypeVar

from msgspec import Struct

from archline.graph.imports import Role
from archline.graph.indexed import Graph
from archline.graph.paths import parent
from archline.settings.model import SpecialFiles
from archline.structure.clustering.groups import Interior
from archline.structure.clustering.places import place_of
from archline.structure.clustering.plan import Plan, draw_plan
from archline.structure.clustering.rows import Row, changed_edges, number_of, numbers_of, users_of, uses_of
from archline.structure.clustering.special import find_torn, kind_of, torn_between

Value = TypeVar("Value")

# A full search is due when this share of the files has come or gone since the last, or changes at once.
UPHEAVAL = 0.2
_HANDFUL = 10


class Clustering(Struct, frozen=True):
    """`subsystems` and `groups` give a name for each node. No two subsystems have a group of one name."""

    subsystems: tuple[str, ...]
    groups: tuple[str, ...]
    special: Mapping[int, str]  # "omnipresent" or "library".
    torn: Mapping[int, tuple[str, ...]]  # The subsystems that an isomorphic node is tied to equally.
    graph: Graph
    plan: Plan


def find_subsystems(
    graph: Graph, special: SpecialFiles, seed: int = 0, previous: Clustering | None = None
) -> Clustering:
    """With `previous`, which may be of other nodes, only files near the changes can move."""
    earlier: dict[str, str] = {}
    if previous is not None:
        edges = changed_edges(previous.graph, graph)
        if previous.plan.corrections == special and not _is_upheaval(graph, previous, edges):
            return _updated(graph, previous, edges)
        earlier = dict(zip(previous.graph.nodes, previous.subsystems, strict=True))
    plan = draw_plan(graph, special, seed, earlier)
    subsystems = tuple(map(plan.subsystems.__getitem__, graph.nodes))
    groups = tuple(map(plan.groups.__getitem__, graph.nodes))
    kinds = {node: plan.special[graph.nodes[node]] for node in numbers_of(graph, plan.special)}
    return Clustering(subsystems, groups, kinds, find_torn(graph, subsystems), graph, plan)


def _is_upheaval(graph: Graph, previous: Clustering, edges: Iterable[tuple[str, str]]) -> bool:
    """Edges that change a few at a time never bring on a full search, which could move any file."""
    limit = UPHEAVAL * len(previous.plan.graph.nodes)
    if graph.nodes != previous.graph.nodes and len(previous.plan.subsystems.keys() ^ graph.nodes) > limit:
        return True
    return len({source for source, _ in edges}) > max(limit, _HANDFUL) and graph.nodes == previous.graph.nodes


def _updated(graph: Graph, previous: Clustering, edges: set[tuple[str, str]]) -> Clustering:
    plan, before = previous.plan, previous.graph
    subsystems, groups, special, torn = _carried(graph, previous)
    recast = _recast(before, graph)
    nodes = numbers_of(graph, recast.union(*edges, *(_around(side, recast) for side in (before, graph))))
    users = users_of(graph, nodes)
    moved = []
    for node in nodes:
        is_test = graph.roles[node] == Role.TEST
        uses = [] if is_test else uses_of(graph, node)
        _put(
            special, node, kind_of(graph.nodes[node], len(users[node]), len(uses), plan.bar, plan.corrections)
        )
        name = plan.of_test(graph, node) if is_test else _subsystem(plan, graph, node, uses + users[node])
        if name != subsystems[node]:
            subsystems[node] = name
            moved.append(graph.nodes[node])

    if further := set(numbers_of(graph, _around(graph, moved))) - users.keys():
        users |= users_of(graph, further)
    for node, row in users.items():
        ties: defaultdict[str, float] = defaultdict(float)
        for other, weight in row + uses_of(graph, node) if graph.roles[node] != Role.TEST else ():
            ties[subsystems[other]] += weight
        _put(torn, node, torn_between(ties))

    for name in _disturbed(graph, subsystems, edges, {*moved, *recast}) | _disturbed(
        before, previous.subsystems, edges, {*moved, *recast}
    ):
        for node, group in _regrouped(plan, graph, subsystems, name).items():
            groups[node] = group
    return Clustering(tuple(subsystems), tuple(groups), special, torn, graph, plan)


def _carried(
    graph: Graph, previous: Clustering
) -> tuple[list[str], list[str], dict[int, str], dict[int, tuple[str, ...]]]:
    """The previous result, under the numbers of this graph. A new node has empty names."""
    if graph.nodes == previous.graph.nodes:
        return list(previous.subsystems), list(previous.groups), dict(previous.special), dict(previous.torn)
    olds = list(map(previous.graph.index().get, graph.nodes))
    return (
        ["" if old is None else previous.subsystems[old] for old in olds],
        ["" if old is None else previous.groups[old] for old in olds],
        {node: previous.special[old] for node, old in enumerate(olds) if old in previous.special},
        {node: previous.torn[old] for node, old in enumerate(olds) if old in previous.torn},
    )


def _recast(before: Graph, after: Graph) -> set[str]:
    """The files that came, went or changed their role."""
    if before.nodes == after.nodes and before.roles == after.roles:
        return set()
    old, new = (set(zip(graph.nodes, graph.roles, strict=True)) for graph in (before, after))
    return {path for path, _ in old ^ new}


def _around(graph: Graph, paths: Iterable[str]) -> set[str]:
    """The files at either end of these files' edges."""
    nodes = set(numbers_of(graph, paths))
    if not nodes:
        return set()
    users = compress(graph.sources, map(nodes.__contains__, graph.targets))
    uses = compress(graph.targets, map(nodes.__contains__, graph.sources))
    return {graph.nodes[node] for node in (*users, *uses)}


def _put(table: dict[int, Value], node: int, value: Value | None) -> None:
    if value:
        table[node] = value
    else:
        table.pop(node, None)


def _subsystem(plan: Plan, graph: Graph, node: int, row: Row) -> str:
    """A folder keeps its files. A crowded one lets a file go where most of its ties have newly gone."""
    path = graph.nodes[node]
    old = number_of(plan.graph, path) if path in plan.degrees else None
    drawn = plan.by_ties(graph, row) if parent(place_of(path, plan.dotted)) in plan.crowded else None
    if old is None:
        return drawn or plan.by_folder(path)
    if drawn is None or drawn == plan.subsystems[path]:
        return plan.subsystems[path]
    old_row = uses_of(plan.graph, old) + users_of(plan.graph, [old])[old]
    return plan.subsystems[path] if drawn == plan.by_ties(plan.graph, old_row) else drawn


def _disturbed(
    graph: Graph, subsystems: Sequence[str], edges: Iterable[tuple[str, str]], paths: Iterable[str]
) -> set[str]:
    """The subsystems that hold one of the files, or both ends of one of the edges."""
    names = {subsystems[node] for node in numbers_of(graph, paths)}
    for edge in edges:
        ends = [subsystems[node] for node in numbers_of(graph, edge)]
        if len(ends) == 2 and ends[0] == ends[1]:
            names.add(ends[0])
    return names


def _regrouped(plan: Plan, graph: Graph, subsystems: Sequence[str], name: str) -> dict[int, str]:
    members = list(compress(range(len(subsystems)), map(name.__eq__, subsystems)))
    founders = numbers_of(plan.graph, compress(plan.subsystems, map(name.__eq__, plan.subsystems.values())))
    now = Interior(graph, dict.fromkeys(members, name), plan.special)
    then = Interior(plan.graph, dict.fromkeys(founders, name), plan.special)
    leads = {path: plan.leads[path] for path in then.searched if path in plan.leads}
    groups = now.named(now.search_around(then, plan.groups), plan.dotted, leads)
    return {node: groups[graph.nodes[node]] for node in members}
