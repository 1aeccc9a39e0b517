"""Files that are one for clusters and layers, such as a header and its source."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from archline.api.analysis.file_nodes import FileNode, graph_of, leaders_of
from archline.graph.indexed import Graph, from_rows
from archline.structure.layers.layering import Layering

Value = TypeVar("Value")
_MOST_PATCHES = 100


class AnalysisGraphs:
    """`graph` and `direct` have one node for each unit. The methods give each file the result of its unit.

    `files` and `graph` follow re-exports. Layers are found on `direct`, as findings are, so that a lens
    and a warning never disagree about which way is up.
    """

    def __init__(self, files: Graph, leaders: Mapping[str, str], direct: Graph | None = None) -> None:
        self.files = files
        self.graph = _merged(files, leaders)
        self.direct = self.graph if direct is None or direct == files else _merged(direct, leaders)
        number = self.graph.index() if leaders else {}
        self._nodes = [number[leaders.get(node, node)] for node in files.nodes] if leaders else None

    def each(self, values: Sequence[Value]) -> tuple[Value, ...]:
        return tuple(values if self._nodes is None else map(values.__getitem__, self._nodes))

    def some(self, values: Mapping[int, Value]) -> Mapping[int, Value]:
        if self._nodes is None:
            return values
        return {node: values[unit] for node, unit in enumerate(self._nodes) if unit in values}

    def layering(self, found: Layering) -> Layering:
        return Layering(self.each(found.height), self.each(found.level), self.each(found.layer), found.levels)


class LiveGraphs:
    """An outline that is told of changes. Where only a few files' edges changed, its graph is patched."""

    def __init__(self) -> None:
        self._entries: dict[str, FileNode] = {}
        self._followed = self._direct = graph_of({})
        self._leaders: dict[str, str] = {}

    def update(self, changes: Mapping[str, FileNode | None]) -> AnalysisGraphs:
        patches = {}
        for path, entry in changes.items():
            before = self._entries.pop(path, None)
            if entry:
                self._entries[path] = entry
                if before and (before.role, before.unit) == (entry.role, entry.unit):
                    patches[path] = entry
        if len(patches) == len(changes) <= _MOST_PATCHES:
            for path, entry in patches.items():
                self._followed = self._followed.with_edges(path, entry.followed)
                self._direct = self._direct.with_edges(path, entry.direct)
        else:
            self._followed, self._direct = graph_of(self._entries), graph_of(self._entries, is_direct=True)
            self._leaders = leaders_of(self._entries)
        return AnalysisGraphs(self._followed, self._leaders, self._direct)


def _merged(graph: Graph, leaders: Mapping[str, str]) -> Graph:
    if not leaders:
        return graph
    rows = ((leaders.get(a, a), leaders.get(b, b), weight, kind) for a, b, weight, kind in graph.rows())
    kept = {node: role for node, role in zip(graph.nodes, graph.roles, strict=True) if node not in leaders}
    return replace(from_rows((row for row in rows if row[0] != row[1]), kept), roles=bytes(kept.values()))
