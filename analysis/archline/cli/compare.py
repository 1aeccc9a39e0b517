"""`archline compare`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

from archline.api.snapshot import Input
from archline.cli.loading import load_checked, progress_bar
from archline.cli.options import add_output, emit, emit_json, warn
from archline.errors import ArchlineError
from archline.graph.formats.labels import read_labels
from archline.graph.formats.text import shown
from archline.graph.indexed import Graph
from archline.report.compare import comparison_json, comparison_text
from archline.structure.clustering.subsystems.node_names import folders_of
from archline.structure.clustering.subsystems.special import find_special
from archline.structure.similarity import compare

_FOLDERS = "folders"

Labels = Mapping[str, str]


def configure(parser: ArgumentParser) -> None:
    kinds = "a .rsf, .sil, .json, .csv or .tsv file, a project's folder"
    parser.add_argument("a", metavar="A", help=f"{kinds}, or the word {_FOLDERS}")
    parser.add_argument("b", metavar="B", help="the same, as the reference")
    parser.add_argument(
        "--graph", type=Path, metavar="INPUT", help="a folder or a graph file, for EdgeSim and MeCl"
    )
    parser.add_argument("--drop-special", action="store_true", help="leave out omnipresent and library files")
    parser.add_argument(
        "--isomorphic", action="store_true", help="count a file in each cluster that it is tied to equally"
    )
    parser.add_argument("--all", action="store_true", help="cut no list short")
    add_output(parser)


def run(arguments: Namespace) -> int:
    projects = [Path(name) for name in (arguments.a, arguments.b) if _is_project(name)]
    source = arguments.graph or next(reversed(projects), None)
    if source is None and (arguments.drop_special or arguments.isomorphic):
        raise ArchlineError("--drop-special and --isomorphic need the dependencies: add --graph INPUT")
    opened = cache(load_checked)
    a, b = _sides((arguments.a, arguments.b), opened)
    common = a.keys() & b.keys()
    graph, dropped = None, []
    if source is not None:
        loaded = opened(source)
        graph = loaded.followed()
        _check_coverage(graph, common, str(source))
        if arguments.drop_special:
            special = {graph.nodes[node] for node in find_special(graph, loaded.options().special)}
            a, b = ({path: side[path] for path in side if path not in special} for side in (a, b))
            dropped = sorted(special & common)
    comparison = compare(a, b, graph, arguments.isomorphic)
    if arguments.format == "json":
        emit_json(arguments, comparison_json(comparison, dropped))
    else:
        emit(arguments, comparison_text(comparison, arguments.a, arguments.b, dropped, arguments.all))
    return 0


def _is_project(name: str) -> bool:
    return name != _FOLDERS and Path(name).is_dir()


def _subsystems(loaded: Input) -> Labels:
    with progress_bar("Clustering"):
        graph, found = loaded.clustering()
    return dict(zip(graph.nodes, found.subsystems, strict=True))


def _sides(names: Sequence[str], opened: Callable[[Path], Input]) -> tuple[Labels, Labels]:
    read = {
        name: _subsystems(opened(Path(name))) if _is_project(name) else read_labels(Path(name))
        for name in names
        if name != _FOLDERS
    }
    if not read:
        raise ArchlineError(f"only one side can be `{_FOLDERS}`")
    folders = {path: folder or "." for path, folder in folders_of([*next(iter(read.values()))]).items()}
    a, b = (read.get(name, folders) for name in names)
    if (a or b) and a.keys().isdisjoint(b):
        samples = (f"{name} has {shown(min(side)) if side else 'none'}" for name, side in read.items())
        raise ArchlineError(f"the two have no file in common: {', and '.join(samples)}")
    return a, b


def _check_coverage(graph: Graph, files: set[str], name: str) -> None:
    """Names that do not match would leave no edge to disagree on, and so a perfect score."""
    missing = files.difference(graph.nodes)
    if missing and missing == files and graph.nodes:
        reason = (
            f"has none of the files compared: it has {shown(graph.nodes[0])}, and they {shown(min(files))}"
        )
        raise ArchlineError(reason, name)
    if missing:
        warn(f"{name} lacks {len(missing):,} of the files compared, such as {shown(min(missing))}")
