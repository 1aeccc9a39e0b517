"""The imports that a map marks as wrong."""

from collections.abc import Iterable, Mapping
from operator import itemgetter

from archline.api.analysis.architecture import Architecture
from archline.graph.imports import Kind
from archline.rules.findings import Finding
from archline.structure.order.project_order import ProjectOrder, file_names

NodePair = tuple[int, int]  # The nodes at the ends of an edge.

_OF_ORDER = ("", "upward-import", "import-cycle", "layer-violation", "sibling-cycle")


def reported(architecture: Architecture, findings: Iterable[Finding]) -> dict[NodePair, str]:
    """The edges that have a finding, each with its code and message."""
    wrong: dict[NodePair, str] = {}
    for finding in findings:
        source, target = architecture.node(finding.path), architecture.node(finding.target or "")
        if source is not None and target is not None:
            wrong.setdefault((source, target), f"{finding.code}: {finding.message}")
    return wrong


def against_order(architecture: Architecture, imports: Iterable[tuple[int, int, int]]) -> dict[NodePair, str]:
    """For a map that lacks the findings: the edges that go up, from each import's source, target and kind."""
    # An edge has the strongest kind of its imports.
    kinds = {(source, target): kind for source, target, kind in sorted(imports, key=itemgetter(2))}
    find = _against_declared_layers if architecture.declared_layers else _against_inferred_order
    return dict.fromkeys(find(architecture, kinds), "")


def wrong_term(wrong: Mapping[NodePair, str]) -> str:
    is_of_order = all(message.partition(":")[0] in _OF_ORDER for message in wrong.values())
    return "upward" if is_of_order else "rule-breaking"


def _against_declared_layers(architecture: Architecture, kinds: Mapping[NodePair, int]) -> list[NodePair]:
    layers = [architecture.declared_layers.get(path) for path in architecture.graph.nodes]
    return [
        (source, target)
        for (source, target), kind in kinds.items()
        if (here := layers[source]) and (there := layers[target])
        if there.level > here.level and there.levels == here.levels and kind > Kind.TYPE
    ]


def _against_inferred_order(architecture: Architecture, kinds: Mapping[NodePair, int]) -> list[NodePair]:
    if architecture.blame_policy is None:
        return []
    files = file_names(architecture.graph)
    edges = ((files[source], files[target], Kind(kind)) for (source, target), kind in kinds.items())
    roles = dict(zip(files, architecture.graph.roles, strict=True))
    node = {path: number for number, path in enumerate(files)}
    order = ProjectOrder(edges, roles, architecture.blame_policy)
    return sorted((node[source], node[target]) for source, target in order.upward_file_edges())
