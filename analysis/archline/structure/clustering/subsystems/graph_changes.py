"""What differs between two graphs. It is quick when they are nearly alike, as they are after an edit."""

from itertools import compress

from archline.graph.imports import FileEdge
from archline.graph.indexed import Graph
from archline.structure.clustering.subsystems.neighbours import dependencies_of
from archline.structure.kernels import ints


def changed_nodes(before: Graph, after: Graph) -> set[str]:
    """The files that came, went or changed their role."""
    if before.nodes == after.nodes and before.roles == after.roles:
        return set()
    old, new = (set(zip(graph.nodes, graph.roles, strict=True)) for graph in (before, after))
    return {path for path, _ in old ^ new}


def changed_edges(before: Graph, after: Graph) -> set[FileEdge]:
    """The edges that were added, removed or given another weight."""
    if before.nodes != after.nodes:
        nodes = tuple(sorted([*before.nodes, *set(after.nodes).difference(before.nodes)]))
        before, after = _renumbered(before, nodes), _renumbered(after, nodes)
    return {
        (after.nodes[source], after.nodes[target])
        for source in before.sources_unlike(after)
        for target, _ in set(dependencies_of(before, source)) ^ set(dependencies_of(after, source))
    }


def _renumbered(graph: Graph, nodes: tuple[str, ...]) -> Graph:
    """The same edges, numbered among more nodes."""
    if graph.nodes == nodes:
        return graph
    numbers = list(compress(range(len(nodes)), map(set(graph.nodes).__contains__, nodes)))
    roles = bytearray(len(nodes))
    for number, role in zip(numbers, graph.roles, strict=True):
        roles[number] = role
    sources, targets = (ints([numbers[end] for end in ends]) for ends in (graph.sources, graph.targets))
    return Graph(nodes, bytes(roles), sources, targets, graph.weights, graph.kinds)
