"""What GML and GraphML share: nodes are declared with an id, and edges refer to the ids."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from archline.graph.formats.text import Malformed, parse_kind, parse_weight, shown
from archline.graph.indexed import Graph, Row, from_rows


class Element(Struct, frozen=True):
    """A node or an edge. Each value comes with its own line."""

    line: int
    values: dict[str, tuple[str, int]]

    def first(self, *keys: str) -> tuple[str, int]:
        return next((self.values[key] for key in keys if key in self.values), ("", self.line))


def assemble(nodes: Sequence[Element], edges: Sequence[Element]) -> Graph:
    names = _names(nodes)
    return from_rows((_row(edge, names) for edge in edges), names.values())


def _names(nodes: Sequence[Element]) -> dict[str, str]:
    names: dict[str, str] = {}
    taken: set[str] = set()
    for node in nodes:
        key, line = node.first("id")
        if not key:
            raise Malformed("a node has no id", line)
        if key in names:
            raise Malformed(f"two nodes have the id {shown(key)}", line)
        name, line = node.first("path", "label", "name")
        name = name or key
        if name in taken:
            raise Malformed(f"two nodes are named {shown(name)}; give each its own label or path", line)
        names[key] = name
        taken.add(name)
    return names


def _row(edge: Element, names: Mapping[str, str]) -> Row:
    def end(side: str) -> str:
        key, line = edge.first(side)
        if key not in names:
            raise Malformed(f"no node has the id {shown(key)}" if key else f"an edge has no {side}", line)
        return names[key]

    weight, line = edge.first("weight", "value")
    return end("source"), end("target"), parse_weight(weight.strip(), line), parse_kind(*edge.first("kind"))
