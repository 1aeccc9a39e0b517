"""Measures how alike two decompositions of the same files are."""

import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from unicodedata import normalize

from msgspec.structs import asdict

from archline.api.results import ComparisonReport
from archline.api.snapshot import GraphSnapshot
from archline.errors import ArchlineError, ArchlineWarning
from archline.graph.formats.labels import read_labels
from archline.graph.formats.text import shown
from archline.graph.indexed import Graph
from archline.structure import similarity
from archline.structure.clustering.subsystems.node_names import folders_of
from archline.structure.clustering.subsystems.special import find_special

FOLDERS = "folders"

ClusterByPath = Mapping[str, str]
# Each file's cluster, a snapshot for its subsystems, a labels file, or the word "folders".
Side = ClusterByPath | GraphSnapshot | str | os.PathLike[str]


def compare(
    a: Side,
    b: Side,
    graph: GraphSnapshot | None = None,
    *,
    drop_special: bool = False,
    isomorphic: bool = False,
) -> ComparisonReport:
    """Compare A with the reference B. EdgeSim and MeCl need a graph, which by default is that of a side."""
    graph = graph or next((side for side in (b, a) if isinstance(side, GraphSnapshot)), None)
    if graph is None and (drop_special or isomorphic):
        raise ArchlineError("--drop-special and --isomorphic need the dependencies: add --graph INPUT")
    edges = graph.state.followed if graph else None
    first, second = _clusters_of_both(a, b, edges.nodes if edges else ())
    common, dropped = first.keys() & second.keys(), []
    if graph and edges:
        _check_coverage(edges, common, _name(graph))
        if drop_special:
            graph.state.check_special_files()
            special = {edges.nodes[node] for node in find_special(edges, graph.state.options.special)}
            first, second = (
                {path: side[path] for path in side if path not in special} for side in (first, second)
            )
            dropped = sorted(special & common)
    details = asdict(similarity.compare(first, second, edges, isomorphic))
    return ComparisonReport(**asdict(details.pop("similarity")), **details, dropped=dropped)


def _clusters_of_both(a: Side, b: Side, nodes: Iterable[str]) -> tuple[ClusterByPath, ClusterByPath]:
    read = {at: _clusters_of(side) for at, side in enumerate((a, b)) if side != FOLDERS}
    if not read:
        raise ArchlineError(f"only one side can be `{FOLDERS}`")
    # An `é` can be one code point or two. Each file is spelt as in the graph, or else as it is first met.
    spellings = {normalize("NFC", node): node for node in nodes}
    for at, side in read.items():
        read[at] = {spellings.setdefault(normalize("NFC", path), path): side[path] for path in side}
    folders = {path: folder or "." for path, folder in folders_of([*next(iter(read.values()))]).items()}
    first, second = read.get(0, folders), read.get(1, folders)
    if (first or second) and first.keys().isdisjoint(second):
        samples = (
            f"{_name((a, b)[at])} has {shown(min(side)) if side else 'none'}" for at, side in read.items()
        )
        raise ArchlineError(f"the two have no file in common: {', and '.join(samples)}")
    return first, second


def _clusters_of(side: Side) -> ClusterByPath:
    if isinstance(side, GraphSnapshot):
        return side.cluster().clusters
    return side if isinstance(side, Mapping) else read_labels(Path(side))


def _name(side: Side) -> str:
    if isinstance(side, Mapping):
        return "a table"
    return str(side.path if isinstance(side, GraphSnapshot) else side)


def _check_coverage(graph: Graph, files: set[str], name: str) -> None:
    """Names that do not match would leave no edge to disagree on, and so a perfect score."""
    missing = files.difference(graph.nodes)
    if missing and missing == files and graph.nodes:
        reason = (
            f"has none of the files compared: it has {shown(graph.nodes[0])}, and they {shown(min(files))}"
        )
        raise ArchlineError(reason, name)
    if missing:
        lack = f"{name} lacks {len(missing):,} of the files compared, such as {shown(min(missing))}"
        warnings.warn(lack, ArchlineWarning, stacklevel=3)
