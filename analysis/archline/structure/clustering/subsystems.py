"""The subsystems of a graph, with the groups inside them."""

from collections.abc import Mapping

from msgspec import Struct

from archline.graph.indexed import Graph
from archline.settings.model import SpecialFiles
from archline.structure.clustering.special import find_special, find_torn


class Clustering(Struct, frozen=True):
    """`subsystems` and `groups` give a name for each node of the graph."""

    subsystems: tuple[str, ...]
    groups: tuple[str, ...]
    special: Mapping[int, str]
    torn: Mapping[int, tuple[str, ...]]


def find_subsystems(
    graph: Graph, special: SpecialFiles, seed: int = 0, previous: Clustering | None = None
) -> Clustering:
    """For now, a subsystem is a folder two levels down, and a group is a leaf folder."""
    folders = [node.split("/")[:-1] for node in graph.nodes]
    subsystems = tuple("/".join(folder[:2]) or "root" for folder in folders)
    groups = tuple("/".join(folder) or "root" for folder in folders)
    return Clustering(subsystems, groups, find_special(graph, special), find_torn(graph, subsystems))
