"""What the name of a node says: the folder that it is in, and the words that it is called by.

A node of a graph file is in no known language, so the conventions of all languages apply to every node.
"""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from archline.graph.imports import Role
from archline.graph.indexed import Graph
from archline.graph.paths import basename, parent
from archline.languages.file_names import FOLDER_STEMS, folder_headed_by, is_entry
from archline.languages.registry import LANGUAGES

_LAYOUT_FOLDERS = {"", ".", ".."}.union(*(language.layout_folders for language in LANGUAGES))
_SOURCE_SET = re.compile(
    "|".join(f"(?<![^/])(?:{language.source_sets})" for language in LANGUAGES if language.source_sets)
)
_HEADERS = tuple(suffix for language in LANGUAGES for suffix in language.header_suffixes)
_IMPLEMENTATIONS = tuple(suffix for language in LANGUAGES for suffix in language.implementation_suffixes)
# The first halves of double suffixes, such as the `.d` of `index.d.ts`.
_INNER_SUFFIXES = tuple(
    suffix
    for language in LANGUAGES
    for name in language.entry_files
    for suffix in PurePosixPath(name).suffixes[:-1]
)


def are_dotted(nodes: Sequence[str]) -> bool:
    """Whether these are qualified names such as `org.shop.Order`. File names would share a few suffixes."""
    if any("/" in node or "\\" in node for node in nodes):
        return False
    endings = Counter(node.rpartition(".")[2] for node in nodes if "." in node)
    suffix_counts = [
        count
        for ending, count in endings.most_common(3)
        if (ending.islower() and len(ending) <= 4) or count > len(nodes) / 2
    ]
    return endings.total() - sum(suffix_counts) > len(nodes) / 2


def folders_of(nodes: Sequence[str]) -> dict[str, str]:
    """The folder or package that holds each node, as the names spell it."""
    if are_dotted(nodes):
        return {node: node.rpartition(".")[0] for node in nodes}
    return {node: parent(node.replace("\\", "/")) for node in nodes}


def logical_path(node: str, dotted: bool) -> str:
    """The node as a path with no suffix and no layout folders.

    Both `net/src/tcp.c` and `net/include/tcp.h` give `net/tcp`, as does the dotted name `net.tcp`.
    """
    *folders, name = node.split(".") if dotted else _SOURCE_SET.sub("", node.replace("\\", "/")).split("/")
    stem = name.rpartition(".")[0]
    if stem.endswith(_INNER_SUFFIXES):
        stem = stem.rpartition(".")[0]
    if is_entry(name) and stem not in FOLDER_STEMS:
        stem = name  # Only its suffix makes it an entry file.
    return "/".join(
        [*(folder for folder in folders if folder not in _LAYOUT_FOLDERS), stem or name or "unnamed"]
    )


def logical_paths(graph: Graph, dotted: bool) -> list[str]:
    """Those of all the nodes. A file that heads a folder beside it counts as the entry file in it."""
    folders = {
        f"{parent(node)}/" for node, role in zip(graph.nodes, graph.roles, strict=True) if role != Role.TEST
    }
    return [
        logical_path(node, dotted) + "/index" * (folder_headed_by(node) in folders) for node in graph.nodes
    ]


def stands_for_folder(logical: str) -> bool:
    """Whether this logical path is that of an entry file, or of a file that describes its folder."""
    return basename(logical) in FOLDER_STEMS or is_entry(logical)


def short_name(logical: str) -> str:
    """What people call the file with this logical path: its stem, or the folder that it stands for."""
    return (stands_for_folder(logical) and basename(parent(logical))) or basename(logical)


def header_implementations(graph: Graph, logical_paths: Sequence[str]) -> dict[int, int]:
    """For each header, the implementation file that has the same stem and includes it."""
    headers = {node for node, name in enumerate(graph.nodes) if name.endswith(_HEADERS)}
    return {
        target: source
        for source, target in (zip(graph.sources, graph.targets, strict=True) if headers else ())
        if target in headers
        and basename(logical_paths[source]) == basename(logical_paths[target])
        and graph.nodes[source].endswith(_IMPLEMENTATIONS)
    }
