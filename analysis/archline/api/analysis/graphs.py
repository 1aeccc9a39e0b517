"""The graphs on which subsystems, layers and centralities are found."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import chain
from typing import TypeVar

from msgspec.structs import replace

from archline.api.analysis.file_nodes import FileNode, companions_of, graph_of
from archline.api.analysis.source_texts import ReadText, SourceTexts
from archline.graph.imports import Targets
from archline.graph.indexed import Graph, Row, from_rows
from archline.structure.layers.layering import Layering
from archline.structure.order.policy import Policy
from archline.structure.order.project_order import ProjectOrder

Value = TypeVar("Value")
_MOST_PATCHES = 100


class AnalysisGraphs:
    """`files` follows re-exports. So does `merged`, where a companion and its main file are one node,
    and where what is set aside counts as a test.

    `direct` has the edges as they are written. The order is found on those, as the findings are.
    """

    def __init__(
        self,
        files: Graph,
        companions: Mapping[str, str],
        direct: Graph | None = None,
        read_text: ReadText | None = None,
        markers: Collection[str] = (),
    ) -> None:
        self.files, self.direct, self.companions = files, direct or files, companions
        self.markers = markers
        self.merged = _merged(files, companions).product_only()
        self.texts = SourceTexts(read_text, companions)
        number = self.merged.index() if companions else {}
        # For each file, its node in `merged`.
        self._nodes = [number[companions.get(node, node)] for node in files.nodes] if companions else None

    def with_edges(self, path: str, node: FileNode) -> "AnalysisGraphs":
        """After a change to one file's edges, and to nothing else."""
        later, main = copy(self), self.companions.get(path, path)
        later.files = self.files.with_edges(path, _rows(path, node.through_reexports))
        later.direct = self.direct.with_edges(path, _rows(path, node.direct))
        together = [main, *(each for each, its_main in self.companions.items() if its_main == main)]
        rows = _merged_rows(chain(*map(later.files.rows_from, together)), self.companions)
        later.merged = self.merged.with_edges(main, from_rows(rows).rows())
        return later

    def order(self, policy: Policy) -> ProjectOrder:
        return ProjectOrder.of_graph(self.direct, policy, self.companions)

    def for_files(self, values: Sequence[Value]) -> tuple[Value, ...]:
        """From a value for each node of `merged`, one for each file."""
        return tuple(values if self._nodes is None else map(values.__getitem__, self._nodes))

    def for_some_files(self, values: Mapping[int, Value]) -> Mapping[int, Value]:
        """The same, where only some nodes have a value."""
        if self._nodes is None:
            return values
        return {file: values[node] for file, node in enumerate(self._nodes) if node in values}

    def layering_of_files(self, merged: Layering) -> Layering:
        spread = self.for_files
        return Layering(spread(merged.height), spread(merged.level), spread(merged.layer), merged.levels)


class LiveGraphs:
    """Graphs that are told of changes. Where only a few files' edges changed, they are patched."""

    def __init__(self, read_text: ReadText | None = None) -> None:
        self._read_text = read_text
        self._nodes: dict[str, FileNode] = {}
        self._graphs = AnalysisGraphs(graph_of({}), {}, read_text=read_text, markers=[])

    def update(self, changes: Mapping[str, FileNode | None]) -> AnalysisGraphs:
        """None stands for a file that has gone."""
        patches = {}
        for path, node in changes.items():
            before = self._nodes.pop(path, None)
            if node:
                self._nodes[path] = node
                if before and _all_but_edges(before) == _all_but_edges(node):
                    patches[path] = node
        if len(patches) == len(changes) <= _MOST_PATCHES:
            for path, node in patches.items():
                self._graphs = self._graphs.with_edges(path, node)
        else:
            nodes = self._nodes
            markers = sorted(path for path, node in nodes.items() if node.is_marker)
            self._graphs = AnalysisGraphs(
                graph_of(nodes),
                companions_of(nodes),
                graph_of(nodes, is_direct=True),
                self._read_text,
                markers,
            )
        return self._graphs


def _all_but_edges(node: FileNode) -> FileNode:
    return replace(node, direct={}, through_reexports={})


def _rows(source: str, targets: Targets) -> Iterator[Row]:
    return ((source, target, edge.weight, edge.kind) for target, edge in targets.items())


def _merged(graph: Graph, companions: Mapping[str, str]) -> Graph:
    if not companions:
        return graph
    kept = {node: role for node, role in zip(graph.nodes, graph.roles, strict=True) if node not in companions}
    return replace(from_rows(_merged_rows(graph.rows(), companions), kept), roles=bytes(kept.values()))


def _merged_rows(rows: Iterable[Row], companions: Mapping[str, str]) -> Iterator[Row]:
    main = companions.get
    renamed = ((main(a, a), main(b, b), weight, kind) for a, b, weight, kind in rows)
    return (row for row in renamed if row[0] != row[1])
