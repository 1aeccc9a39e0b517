"""The table of centralities, with a row for each file or for each group of files."""

from collections import Counter
from collections.abc import Sequence

from archline.api.analysis.architecture import Architecture
from archline.api.results import CentralityTable, FileCentrality, GroupCentrality
from archline.errors import ArchlineError
from archline.graph.imports import Role
from archline.graph.paths import parent
from archline.structure.centrality import group_centralities, normalised

GROUPINGS = ("file", "folder", "cluster", "layer")


def centrality_table(architecture: Architecture, by: str, normalise: bool) -> CentralityTable:
    """Tests have no row. They count in no group, and nor do the files that are set aside."""
    if by == "file":
        return _of_files(architecture, normalise)
    graph, groups = architecture.graph.product_only(), _group_of_each_file(architecture, by)
    names, raw = group_centralities(graph, groups)
    measures = normalised(raw) if normalise else raw
    sizes = Counter(group for group, role in zip(groups, graph.roles, strict=True) if role != Role.TEST)
    rows = [GroupCentrality(name, sizes[name], measures.of(row)) for row, name in enumerate(names)]
    return CentralityTable(by, rows, normalise, measures.sampled)


def _of_files(architecture: Architecture, normalise: bool) -> CentralityTable:
    graph, heights, subsystems = architecture.graph, architecture.layering.height, architecture.subsystems
    measures = normalised(architecture.centrality) if normalise else architecture.centrality
    rows = []
    for node, path in enumerate(graph.nodes):
        if graph.roles[node] != Role.TEST:
            layer, level, _ = architecture.layer_of(node)
            rows.append(
                FileCentrality(path, layer, level, heights[node], subsystems[node], measures.of(node))
            )
    return CentralityTable("file", rows, normalise, measures.sampled)


def _group_of_each_file(architecture: Architecture, by: str) -> Sequence[str | None]:
    paths = architecture.graph.nodes
    match by:
        case "folder":
            return [parent(path) or "." for path in paths]
        case "cluster":
            return architecture.subsystems
        case "layer":
            return [architecture.layer_of(node)[0] for node in range(len(paths))]
    raise ArchlineError(f"{by!r} is none of {', '.join(GROUPINGS)}")
