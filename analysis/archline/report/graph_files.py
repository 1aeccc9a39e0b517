"""Graphs and labels in the file formats of other tools."""

from archline.api.snapshot import GraphSnapshot
from archline.graph.formats.labels import LABEL_FORMATS, write_labels

__all__ = ["LABEL_FORMATS", "graph_file", "write_labels"]


def graph_file(snapshot: GraphSnapshot, format: str, definitions: bool = False) -> str:
    from archline.graph.formats.graphs import write_graph

    return write_graph(snapshot.state.whole_graph(definitions), format)
