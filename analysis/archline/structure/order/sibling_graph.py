"""Siblings are the files and subfolders of one folder. An edge joins the two at which its paths part.

A sibling is named by its whole path, which for a subfolder ends in `/`. So does a folder's; the root is "".
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from archline.graph.feedback_arcs import Arc, Arcs
from archline.graph.imports import FileEdge

# Using many files shows more dependence than using one file many times, as code below often does.
# So a file that a sibling imports n times weighs n to this power. That is for a file in a subfolder:
# one that is itself a sibling can be used in no broader way, and weighs n.
REPEATS = 0.25
# What these names nearly always mean. They settle only what the imports leave in doubt.
_CONVENTIONS = {
    **dict.fromkeys(("base", "common", "compat", "config", "constants", "core", "errors", "exceptions"), -1),
    **dict.fromkeys(("helpers", "settings", "shared", "types", "util", "utils"), -1),
    **dict.fromkeys(("app", "cli", "examples", "gui", "main", "scripts", "server", "ui", "views", "web"), 1),
}


def folder_of(sibling: str) -> str:
    return sibling[: sibling.rfind("/", 0, -1) + 1]


def folders_above(sibling: str) -> Iterator[str]:
    """From the innermost to the root."""
    while sibling:
        sibling = folder_of(sibling)
        yield sibling


def is_folder(sibling: str) -> bool:
    return sibling.endswith("/")


def convention(sibling: str) -> int:
    """-1 for a name that usually stands at the bottom, 1 for one at the top, and otherwise 0."""
    name = sibling.removesuffix("/").rpartition("/")[2].partition(".")[0]
    return _CONVENTIONS.get(name.strip("_").lower(), 0)


def with_conventions(arcs: Arcs) -> dict[Arc, int]:
    """Each end of an arc adds a quarter to its weight if its name agrees with it, or takes one away."""
    lean = {node: convention(node) for node in {node for arc in arcs for node in arc}}
    return {(a, b): weight * (4 + lean[a] - lean[b]) for (a, b), weight in arcs.items()}


def fork(source: str, target: str) -> tuple[str, Arc]:
    """The innermost folder that holds both files, and its children that hold each."""
    folder, here, there = _fork(source[: source.rfind("/") + 1], target[: target.rfind("/") + 1])
    return folder, (here or source, there or target)


@lru_cache(maxsize=1 << 16)
def _fork(first: str, second: str) -> tuple[str, str, str]:
    folder = first
    while not second.startswith(folder):
        folder = folder_of(folder)
    start = len(folder)
    return folder, first[: first.find("/", start) + 1], second[: second.find("/", start) + 1]


def sibling_graphs(file_edges: Iterable[FileEdge]) -> dict[str, dict[Arc, list[FileEdge]]]:
    """For each folder, the arcs between its children, each with the edges behind it."""
    graphs: dict[str, dict[Arc, list[FileEdge]]] = {}
    for file_edge in file_edges:
        folder, arc = fork(*file_edge)
        graphs.setdefault(folder, {}).setdefault(arc, []).append(file_edge)
    return graphs
