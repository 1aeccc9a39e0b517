"""What the name of a node says: the folder that it is in, and the words that it is called by."""

import re
from collections import Counter
from collections.abc import Sequence

from archline.graph.indexed import Graph
from archline.graph.paths import basename, parent
from archline.languages.file_names import FOLDER_STEMS

# These sort files by kind, not by purpose: `net/src` and `net/include` are one folder.
_LAYOUT = frozenset({"src", "include", "inc", "", ".", ".."})
_SOURCE_SET = re.compile(r"(?<![^/])src/(?:main|test)/(?:java\d*|kotlin|scala)/")
_HEADERS = (".h", ".hh", ".hpp", ".hxx")
_SOURCES = (".c", ".cc", ".cpp", ".cxx")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")


def are_dotted(nodes: Sequence[str]) -> bool:
    """Whether these are names such as `org.shop.Order`. File names would end in just a few ways."""
    if any("/" in node or "\\" in node for node in nodes):
        return False
    endings = Counter(node.rpartition(".")[2] for node in nodes if "." in node)
    extensions = [
        count
        for ending, count in endings.most_common(3)
        if (ending.islower() and len(ending) <= 4) or count > len(nodes) / 2
    ]
    return endings.total() - sum(extensions) > len(nodes) / 2


def folders_of(nodes: Sequence[str]) -> dict[str, str]:
    """The folder or package that holds each node, as the names spell it."""
    if are_dotted(nodes):
        return {node: node.rpartition(".")[0] for node in nodes}
    return {node: parent(node.replace("\\", "/")) for node in nodes}


def place_of(node: str, dotted: bool) -> str:
    """The node as a path, with no extension and no layout folders."""
    *folders, name = node.split(".") if dotted else _SOURCE_SET.sub("", node.replace("\\", "/")).split("/")
    stem = name.rpartition(".")[0].removesuffix(".d") or name or "unnamed"
    return "/".join([*(folder for folder in folders if folder not in _LAYOUT), stem])


def is_entry(place: str) -> bool:
    """Whether the file stands for its folder."""
    return basename(place) in FOLDER_STEMS


def title_of(place: str) -> str:
    """What people call the file."""
    return (is_entry(place) and basename(parent(place))) or basename(place)


def words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def singular(word: str) -> str:
    return word.removesuffix("s") or word


def header_hosts(graph: Graph, places: Sequence[str]) -> dict[int, int]:
    """Each C or C++ header with the source file of the same name that includes it."""
    headers = {node for node, name in enumerate(graph.nodes) if name.endswith(_HEADERS)}
    return {
        target: source
        for source, target in (zip(graph.sources, graph.targets, strict=True) if headers else ())
        if target in headers
        and basename(places[source]) == basename(places[target])
        and graph.nodes[source].endswith(_SOURCES)
    }
