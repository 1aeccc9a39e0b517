"""The imports that a map marks as wrong."""

from collections.abc import Callable, Iterable, Mapping

from archline.api.analysis.architecture import Architecture
from archline.graph.imports import Kind, Role
from archline.languages.file_names import is_entry
from archline.rules.findings import Finding
from archline.structure.order.sibling_graph import fork

NodePair = tuple[int, int]  # The nodes at the ends of an edge.
Shown = Callable[[str], str | None]

_OF_ORDER = ("", "upward-import", "import-cycle", "layer-violation", "sibling-cycle")


def reported(
    architecture: Architecture, findings: Iterable[Finding], shown: Shown | None
) -> dict[NodePair, str]:
    """The edges that have a finding, each with its code and message."""
    node, shown = architecture.node, shown or str
    wrong: dict[NodePair, str] = {}
    for finding in findings:
        source, target = node(shown(finding.span.path) or ""), node(shown(finding.target or "") or "")
        if source is not None and target is not None:
            wrong.setdefault((source, target), f"{finding.code}: {finding.message}")
    return wrong


def against_order(architecture: Architecture, edges: Iterable[tuple[int, int, int]]) -> dict[NodePair, str]:
    """An estimate of the findings, from each edge's source, target and kind, for when there is no review."""
    paths, roles = architecture.graph.nodes, architecture.graph.roles
    if architecture.declared_layers:
        places = [architecture.declared_layers.get(path) for path in paths]
        return {
            (source, target): ""
            for source, target, kind in edges
            if (here := places[source]) and (there := places[target])
            if there[1] > here[1] and there[2] == here[2] and kind != Kind.TYPE
        }
    heights = [height or 0.0 for height in architecture.layering.height]
    return {
        (source, target): ""
        for source, target, kind in edges
        if heights[target] > heights[source]
        if roles[source] == Role.SOURCE and not _is_spared(paths[source], paths[target], kind)
    }


def wrong_term(wrong: Mapping[NodePair, str]) -> str:
    is_of_order = all(message.partition(":")[0] in _OF_ORDER for message in wrong.values())
    return "upward" if is_of_order else "rule-breaking"


def _is_spared(source: str, target: str, kind: int) -> bool:
    """As by the rules: types, a folder's entry file, and a deferred import within one folder."""
    files = {source, target}.intersection(fork(source, target)[1])
    return kind == Kind.TYPE or any(map(is_entry, files)) or (kind == Kind.DEFERRED and len(files) == 2)
