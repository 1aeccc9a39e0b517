"""Turns the inferred order of the main folders into layer rules that the code keeps today."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial

from archline.graph.codebase import Codebase
from archline.graph.feedback_arcs import Arc, feedback_arcs, tiers
from archline.graph.imports import FileEdge, Kind, Role
from archline.graph.paths import ancestors, basename, join, parent
from archline.languages.file_names import FOLDER_STEMS
from archline.settings.rules import KindName, Layers
from archline.structure.order.sibling_graph import sibling_graphs

_MOST_RULES = 4
_LEAST_SHARE = 0.15  # Of the product's files, for a folder to get a rule beside the largest one's.
_LEAST_FILES = 10
_MOST_PARTS = 40
_MOST_EXCEPTIONS = 15
_MOST_LISTED = 2  # More upward edges between two parts than this make one exception.

Hops = Mapping[Arc, list[FileEdge]]  # The edges behind each arc between two parts of a folder.

# A name with one of these cannot be written in a layer or an exception.
_UNWRITABLE = re.compile(r"[|:*?\\]|->|^\s|\s$|[\ud800-\udfff]")


def propose(codebase: Codebase) -> list[Layers]:
    """A rule for each large folder whose parts have an order."""
    product = {path for path, role in codebase.roles.items() if role != Role.TEST}
    sizes = Counter(folder for path in product for folder in ancestors(path))
    edges = {(a, b): edge.kind for a in product for b, edge in codebase.edges[a].items()}
    graphs = sibling_graphs(sorted(file_edge for file_edge, kind in edges.items() if kind > Kind.TYPE))
    rules: list[Layers] = []
    for folder in sorted((name.rstrip("/") for name in graphs), key=lambda name: (-sizes[name], name)):
        if len(rules) == _MOST_RULES or (
            rules and sizes[folder] < max(_LEAST_FILES, _LEAST_SHARE * len(product))
        ):
            break
        file_edges = _between_parts(graphs[f"{folder}/" if folder else ""])
        parts = Counter(part for arc, behind in file_edges.items() for part in arc for _ in behind)
        if (rules and len(parts) > 3 * _MOST_PARTS) or _UNWRITABLE.search(folder):
            continue
        main = {part for part, _ in parts.most_common(_MOST_PARTS)}
        file_edges = {arc: behind for arc, behind in file_edges.items() if main.issuperset(arc)}
        if rule := _rule(codebase, folder, file_edges, edges):
            rules.append(rule)
    return rules


def _between_parts(graph: Hops) -> Hops:
    """Rules know `ui.c`, `ui.h` and `ui/` as one part. The file that stands for the folder is none."""
    file_edges: dict[Arc, list[FileEdge]] = {}
    for arc, behind in graph.items():
        here, there = (
            basename(end[:-1]) if end[-1] == "/" else basename(end).rpartition(".")[0] for end in arc
        )
        if (
            here != there
            and not {here, there} & FOLDER_STEMS
            and not any(map(_UNWRITABLE.search, (here, there)))
        ):
            file_edges.setdefault((here, there), []).extend(behind)
    return file_edges


def _rule(codebase: Codebase, folder: str, file_edges: Hops, edges: Mapping[FileEdge, Kind]) -> Layers | None:
    kinds: tuple[KindName, ...] = ("runtime", "deferred")
    if _length(file_edges, levels := _levels(file_edges)) > _MOST_EXCEPTIONS:
        # Imports inside functions are how tangled code gets by, so the order shows best without them.
        at_load = {
            arc: [file_edge for file_edge in behind if edges[file_edge] == Kind.RUNTIME]
            for arc, behind in file_edges.items()
        }
        kinds, file_edges = ("runtime",), {arc: behind for arc, behind in at_load.items() if behind}
        levels = _levels(file_edges)
    while _length(file_edges, levels) > _MOST_EXCEPTIONS:
        levels = min(_mergers(file_edges, levels), key=partial(_cost, file_edges, levels))
    heights = sorted(set(levels.values()), reverse=True)
    if len(heights) < 2:
        return None
    names = _Names(codebase, folder, file_edges)
    rows = (sorted(part for part in levels if levels[part] == height) for height in heights)
    return Layers(
        name=f"Layers of {names.package or folder or 'the project'}",
        containers=(names.package or _as_path(f"{folder}/"),),
        layers=tuple(" : ".join(f"./{part}" if _is_odd(part) else part for part in row) for row in rows),
        kinds=kinds,
        indirect=False,
        tests=False,
        ignore=tuple(
            sorted(line for arc in _upward(file_edges, levels) for line in names.arrows(arc, file_edges[arc]))
        ),
    )


class _Names:
    """Names things as modules inside a Python package, and elsewhere as paths."""

    def __init__(self, codebase: Codebase, folder: str, file_edges: Hops) -> None:
        self._modules, self._folder = codebase.modules, folder
        package = self._modules.get(f"{folder}/__init__.py", "")
        namesakes = [path for path, name in self._modules.items() if name == package and path.endswith(".py")]
        files = {path for behind in file_edges.values() for file_edge in behind for path in file_edge}
        # A package can hold scripts in other languages, and projects of their own.
        is_plain = all(self._modules[path] == _dotted(package, path[len(folder) :]) for path in files)
        is_named = all(part.isidentifier() for arc in file_edges for part in arc)
        self.package = package if len(namesakes) == 1 and is_plain and is_named else ""

    def arrows(self, arc: Arc, file_edges: list[FileEdge]) -> list[str]:
        """The exceptions for an arc: its edges if they are few, else the two parts."""
        if _is_listed(file_edges):
            return [" -> ".join(map(self._file, file_edge)) for file_edge in file_edges]
        parts = (
            f"{self.package}.{part}" if self.package else _as_path(join(self._folder, part)) for part in arc
        )
        return [" -> ".join(parts)]

    def _file(self, path: str) -> str:
        exact = "=" if basename(path).startswith("__init__.py") else ""
        if self.package:
            return exact + self._modules[path]
        return exact + _as_path(parent(path) if exact else path)


def _dotted(package: str, below: str) -> str:
    return package + below.rpartition(".")[0].removesuffix("/__init__").replace("/", ".")


def _is_odd(name: str) -> bool:
    """Would a pattern read it as more than a name?"""
    return name.startswith(("(", "=", ".", "/")) or ".." in name


def _as_path(path: str) -> str:
    return f"./{path.lstrip('/')}" if _is_odd(path) or "/" not in path else path


def _is_listed(file_edges: list[FileEdge]) -> bool:
    return len(file_edges) <= _MOST_LISTED and not any(
        _UNWRITABLE.search(path) for file_edge in file_edges for path in file_edge
    )


def _levels(file_edges: Hops) -> dict[str, int]:
    weights = {arc: len(behind) for arc, behind in file_edges.items()}
    return tiers(weights.keys() - feedback_arcs(weights))


def _upward(file_edges: Hops, levels: Mapping[str, int]) -> list[Arc]:
    return [(here, there) for here, there in file_edges if levels[here] < levels[there]]


def _length(file_edges: Hops, levels: Mapping[str, int]) -> int:
    """The number of exceptions that these levels need."""
    return sum(
        len(file_edges[arc]) if _is_listed(file_edges[arc]) else 1 for arc in _upward(file_edges, levels)
    )


def _mergers(file_edges: Hops, levels: Mapping[str, int]) -> Iterator[dict[str, int]]:
    """Each way to make one level of all those that an upward import spans."""
    for low, high in sorted({(levels[here], levels[there]) for here, there in _upward(file_edges, levels)}):
        yield {part: low if low <= level <= high else level for part, level in levels.items()}


def _cost(file_edges: Hops, levels: Mapping[str, int], merged: Mapping[str, int]) -> float:
    """The pairs of parts that lose their order, for each exception too many that is saved."""
    before, after = (
        sum(size * size for size in Counter(each.values()).values()) for each in (levels, merged)
    )
    return (after - before) / (
        _length(file_edges, levels) - max(_length(file_edges, merged), _MOST_EXCEPTIONS)
    )
