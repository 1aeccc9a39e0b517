"""Reads a dependency graph that is stored in one file."""

from pathlib import Path

from msgspec.structs import replace

from archline.graph.formats.graphs import load_graph
from archline.graph.indexed import Graph
from archline.languages.registry import is_archive, read_archive
from archline.workspace.role_tracker import roles_by_name


def read_graph_file(path: Path) -> Graph:
    """The names of its nodes tell which are tests."""
    graph = read_archive(path) if is_archive(path) else load_graph(path)
    targets: dict[str, list[str]] = {node: [] for node in graph.nodes}
    for source, target, _, _ in graph.rows():
        targets[source].append(target)
    return replace(graph, roles=bytes(roles_by_name(targets)))
