"""Loads the graphs that benchmarks are given."""

from msgspec.structs import replace

from archline.graph.formats.graphs import load_graph
from archline.graph.formats.labels import read_labels
from archline.graph.indexed import from_rows
from archline.workspace.role_tracker import roles_by_name

GRAPH_FILES = ("graph.tsv", "graph.mdg")


def graphs_in(folder):
    """The name and graph of each subfolder that holds a graph file, or else of the folder's own sources."""
    files = sorted(file for name in GRAPH_FILES for file in folder.glob(f"*/{name}"))
    if files:
        return [(file.parent.name, with_roles(load_graph(file))) for file in files]
    from archline import read_snapshot

    return [(folder.name, read_snapshot(folder).state.followed)]


def ranked_projects(folder):
    """The name, graph and files' ranks of each subfolder that holds `graph.tsv` and `files.tsv`."""
    for file in sorted(folder.glob("*/files.tsv")):
        ranks = {path: int(rank) for path, rank in read_labels(file, "layer").items()}
        graph = from_rows(load_graph(file.with_name("graph.tsv")).rows(), ranks)
        yield file.parent.name, with_roles(graph), ranks


def with_roles(graph):
    """A graph file has no roles. These are the ones that its files would have in a workspace."""
    targets = {node: [] for node in graph.nodes}
    for source, target, *_ in graph.rows():
        targets[source].append(target)
    return replace(graph, roles=bytes(roles_by_name(targets)))
