"""A graph in the form that the rest of Python's graph tools take."""

import networkx

from archline.graph.imports import Kind, Role
from archline.graph.indexed import Graph


def to_networkx(graph: Graph) -> networkx.DiGraph:
    """Nodes are paths, each with its `role`. Each edge has a `kind` and a `weight`."""
    digraph = networkx.DiGraph()
    digraph.add_nodes_from(
        (path, {"role": Role(role).name.lower()}) for path, role in zip(graph.nodes, graph.roles, strict=True)
    )
    digraph.add_edges_from(
        (source, target, {"kind": Kind(kind).label, "weight": weight})
        for source, target, weight, kind in graph.rows()
    )
    return digraph
