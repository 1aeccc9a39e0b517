"""The subsystems of a graph, with the groups inside them, found afresh or around what has changed."""

from collections.abc import Mapping

from msgspec import Struct

from archline.graph.indexed import Graph
from archline.settings.model import SpecialFiles
from archline.structure.clustering.rows import numbers_of
from archline.structure.clustering.subsystems.incremental import Revision
from archline.structure.clustering.subsystems.plan import Plan, draw_plan
from archline.structure.clustering.subsystems.special import find_isomorphic

OUTGROWN = 0.2  # A full search is due when this share of the files has come or gone since the last.


class Clustering(Struct, frozen=True):
    """`subsystems` and `groups` give a name for each node. No two subsystems have a group of one name."""

    subsystems: tuple[str, ...]
    groups: tuple[str, ...]
    special: Mapping[int, str]  # "omnipresent" or "library".
    isomorphic: Mapping[int, tuple[str, ...]]  # The subsystems that an isomorphic node is tied to equally.
    graph: Graph
    plan: Plan


def find_subsystems(
    graph: Graph, special: SpecialFiles, seed: int = 0, previous: Clustering | None = None
) -> Clustering:
    """With `previous`, which may be of other nodes, only files near the changes can move."""
    earlier: dict[str, str] = {}
    if previous is not None:
        if previous.plan.corrections == special and not _is_outgrown(previous, graph):
            return _revised(previous, graph)
        earlier = dict(zip(previous.graph.nodes, previous.subsystems, strict=True))
    plan = draw_plan(graph, special, seed, earlier)
    subsystems = tuple(map(plan.subsystems.__getitem__, graph.nodes))
    groups = tuple(map(plan.groups.__getitem__, graph.nodes))
    kinds = {node: plan.special[graph.nodes[node]] for node in numbers_of(graph, plan.special)}
    return Clustering(subsystems, groups, kinds, find_isomorphic(graph, subsystems), graph, plan)


def _is_outgrown(previous: Clustering, graph: Graph) -> bool:
    """Edges alone never bring on a full search, which could move any file."""
    planned = previous.plan.subsystems.keys()
    return graph.nodes != previous.graph.nodes and len(planned ^ graph.nodes) > OUTGROWN * len(planned)


def _revised(previous: Clustering, graph: Graph) -> Clustering:
    revision = Revision(previous.plan, previous.graph, graph)
    subsystems = revision.subsystems(previous.subsystems)
    return Clustering(
        subsystems,
        revision.groups(previous.groups, previous.subsystems, subsystems),
        revision.special(previous.special),
        revision.isomorphic(previous.isomorphic, previous.subsystems, subsystems),
        graph,
        previous.plan,
    )
