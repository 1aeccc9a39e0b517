"""The `structure` method: order the children of each folder, and nest the orders."""

from archline.graph.imports import Kind, Role
from archline.graph.indexed import Graph
from archline.structure.feedback import feedback_arcs, tiers
from archline.structure.layers.layering import LAYERS, Layering
from archline.structure.siblings import folder_of, sibling_graphs

MOST_LEVELS = 7


def structure_layers(graph: Graph) -> Layering:
    rows = graph.without_tests().rows()
    graphs = sibling_graphs((a, b) for a, b, _, kind in rows if kind != Kind.TYPE and a != b)
    tier: dict[str, int] = {}
    for arcs in graphs.values():
        tier |= tiers(arcs.keys() - feedback_arcs({arc: len(hops) for arc, hops in arcs.items()}))

    def key(path: str) -> tuple[int, ...]:
        return (*key(folder_of(path)), tier.get(path, 0)) if path else ()

    keys = [None if role == Role.TEST else key(n) for n, role in zip(graph.nodes, graph.roles, strict=True)]
    rank = {found: number for number, found in enumerate(sorted({k for k in keys if k is not None}))}
    levels = min(MOST_LEVELS, len(rank))
    level = tuple(None if k is None else 1 + rank[k] * levels // len(rank) for k in keys)
    return Layering(
        tuple(None if k is None else (rank[k] + 0.5) / len(rank) for k in keys),
        level,
        tuple(None if n is None else LAYERS[(6 * n - 3) // (2 * levels)] for n in level),
        levels,
    )
