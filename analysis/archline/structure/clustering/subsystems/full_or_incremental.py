"""The subsystems of a graph, with the groups inside them, found afresh or around what has changed."""

from collections.abc import Mapping

from msgspec import Struct

from archline.graph.indexed import Graph
from archline.settings.keys import SpecialFiles
from archline.structure.clustering.subsystems.features import TextOf, no_text
from archline.structure.clustering.subsystems.full_search import FullSearch, search_afresh
from archline.structure.clustering.subsystems.incremental import IncrementalUpdate
from archline.structure.clustering.subsystems.special import find_isomorphic

OUTGROWN = 0.2  # A full search is due when this share of the files has come or gone since the last.


class Clustering(Struct, frozen=True):
    """`subsystems` and `groups` give a name for each node. No two subsystems have a group of one name."""

    subsystems: tuple[str, ...]
    groups: tuple[str, ...]
    special: Mapping[int, str]  # "omnipresent" or "library".
    isomorphic: Mapping[int, tuple[str, ...]]  # The subsystems that an isomorphic node fits equally.
    graph: Graph
    full_search: FullSearch


def find_subsystems(
    graph: Graph,
    special: SpecialFiles,
    seed: int = 0,
    previous: Clustering | None = None,
    text_of: TextOf = no_text,
) -> Clustering:
    """With `previous`, which may be of other nodes, only files near the changes can move.

    Text is read only in a full search, and only that of the files in crowded folders.
    """
    earlier: dict[str, str] = {}
    if previous is not None:
        if previous.full_search.corrections == special and not _is_outgrown(previous, graph):
            return _updated(previous, graph)
        earlier = dict(zip(previous.graph.nodes, previous.subsystems, strict=True))
    full_search = search_afresh(graph, special, seed, earlier, text_of)
    subsystems = tuple(map(full_search.subsystems.__getitem__, graph.nodes))
    groups = tuple(map(full_search.groups.__getitem__, graph.nodes))
    kinds = {node: full_search.special[graph.nodes[node]] for node in graph.numbers(full_search.special)}
    return Clustering(subsystems, groups, kinds, find_isomorphic(graph, subsystems), graph, full_search)


def _is_outgrown(previous: Clustering, graph: Graph) -> bool:
    """Edges alone never bring on a full search, which could move any file."""
    searched = previous.full_search.subsystems.keys()
    return graph.nodes != previous.graph.nodes and len(searched ^ graph.nodes) > OUTGROWN * len(searched)


def _updated(previous: Clustering, graph: Graph) -> Clustering:
    update = IncrementalUpdate(previous.full_search, previous.graph, graph)
    subsystems = update.subsystems(previous.subsystems)
    return Clustering(
        subsystems,
        update.groups(previous.groups, previous.subsystems, subsystems),
        update.special(previous.special),
        update.isomorphic(previous.isomorphic, previous.subsystems, subsystems),
        graph,
        previous.full_search,
    )
