"""Siblings are the files and subfolders of one folder. An edge joins the two at which its paths part.

A sibling is named by its whole path, which for a subfolder ends in `/`. So does a folder's; the root is "".
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from msgspec import Struct

from archline.graph.imports import FileEdge, Kind
from archline.languages.file_names import folder_headed_by, is_entry

SiblingEdge = tuple[str, str]  # The importing sibling and the imported one.
EdgeKinds = dict[FileEdge, Kind]  # The file edges behind one sibling edge, each with its kind.


class SiblingGraph(Struct, frozen=True):
    """The edges between one folder's children, divided by their `Influence` on its order."""

    binding: dict[SiblingEdge, EdgeKinds] = {}
    weak: dict[SiblingEdge, EdgeKinds] = {}

    def replacing(self, old: "SiblingGraph", new: "SiblingGraph") -> "SiblingGraph":
        """A copy without the file edges of `old`, and with those of `new`. What is unchanged is shared."""
        return SiblingGraph(
            _replacing(self.binding, old.binding, new.binding), _replacing(self.weak, old.weak, new.weak)
        )


def _replacing(
    edges: dict[SiblingEdge, EdgeKinds], old: dict[SiblingEdge, EdgeKinds], new: dict[SiblingEdge, EdgeKinds]
) -> dict[SiblingEdge, EdgeKinds]:
    edges = dict(edges)
    for edge in old.keys() | new.keys():
        imports = dict(edges.pop(edge, {}))
        for file_edge in old.get(edge, ()):
            del imports[file_edge]
        if imports := imports | new.get(edge, {}):
            edges[edge] = imports
    return edges


def folder_of(sibling: str) -> str:
    return sibling[: sibling.rfind("/", 0, -1) + 1]


def folders_above(sibling: str) -> Iterator[str]:
    """From the innermost to the root."""
    while sibling:
        sibling = folder_of(sibling)
        yield sibling


def is_folder(sibling: str) -> bool:
    return sibling.endswith("/")


def has_entry_file(edge: SiblingEdge) -> bool:
    """A folder's entry file stands for the whole folder, so its edges say nothing about two children."""
    return is_entry(edge[0]) or is_entry(edge[1]) or is_one_module(edge)


def is_one_module(edge: SiblingEdge) -> bool:
    """Is one end a folder, and the other the file beside it that does the job of its entry file?"""
    return folder_headed_by(edge[0]) == edge[1] or folder_headed_by(edge[1]) == edge[0]


def fork(source: str, target: str) -> tuple[str, SiblingEdge]:
    """The innermost folder that holds both files, and its children that hold each."""
    folder, here, there = fork_of_folders(source[: source.rfind("/") + 1], target[: target.rfind("/") + 1])
    return folder, (here or source, there or target)


@lru_cache(maxsize=1 << 16)
def fork_of_folders(first: str, second: str) -> tuple[str, str, str]:
    """The innermost folder that holds both, and its children that do. For that folder itself, it is ""."""
    folder = first
    while not second.startswith(folder):
        folder = folder_of(folder)
    start = len(folder)
    return folder, first[: first.find("/", start) + 1], second[: second.find("/", start) + 1]


def edges_by_folder(
    file_edges: Iterable[FileEdge], fork: Callable[[str, str], tuple[str, SiblingEdge]] = fork
) -> dict[str, dict[SiblingEdge, list[FileEdge]]]:
    """For each folder, the edges between its children, each with all the file edges behind it."""
    graphs: dict[str, dict[SiblingEdge, list[FileEdge]]] = {}
    for file_edge in file_edges:
        folder, edge = fork(*file_edge)
        graphs.setdefault(folder, {}).setdefault(edge, []).append(file_edge)
    return graphs
