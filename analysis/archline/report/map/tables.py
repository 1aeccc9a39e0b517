"""The map as data: the JSON document, and the table of centralities."""

from collections.abc import Sequence

from archline.api.analysis.architecture import Architecture
from archline.api.analysis.stack import stack_of
from archline.graph.paths import parent
from archline.report.centrality import Table, file_table, group_table
from archline.report.columns import printable
from archline.report.file_summary import position_document

GROUPINGS = ("file", "folder", "cluster", "layer")


def map_document(architecture: Architecture, name: str) -> dict[str, object]:
    stack, nodes = stack_of(architecture), range(len(architecture.graph.nodes))
    subsystems = [
        {
            "name": architecture.subsystems[part.nodes[0]],
            "layer": architecture.layer_of(part.middle)[0],
            "level": stack.shelves[part.shelf].level,
            "files": len(part.nodes),
            "used_by": part.users,
        }
        for part in sorted(stack.parts, key=lambda part: part.shelf)
    ]
    return {
        "name": printable(name),
        "sampled": architecture.centrality.sampled,
        "subsystems": subsystems,
        "files": [position_document(architecture.position(node)) for node in nodes],
    }


def centrality_table(architecture: Architecture, by: str, normalise: bool) -> Table:
    graph = architecture.graph
    places = [architecture.layer_of(node) for node in range(len(graph.nodes))]
    layers = [layer for layer, _, _ in places]
    if by == "folder":
        return group_table(graph, [parent(path) or "." for path in graph.nodes], by, normalise)
    if by != "file":
        return group_table(graph, layers if by == "layer" else architecture.subsystems, by, normalise)
    extra: dict[str, Sequence[object]] = {
        "layer": layers,
        "level": [level for _, level, _ in places],
        "height": architecture.layering.height,
        "cluster": architecture.subsystems,
    }
    return file_table(graph, architecture.centrality, extra, normalise)
