"""Graph Modelling Language. networkx reads it too, but cannot give the line of a bad value."""

import re
from collections.abc import Iterator
from html import unescape

from archline.graph.formats.elements import Element, assemble
from archline.graph.formats.text import Malformed, check_names, plain_number, shown
from archline.graph.imports import Kind
from archline.graph.indexed import Graph

_TOKEN = re.compile(r'\n|#[^\n]*+|"[^"]*+"?|[\[\]]|[^\s\[\]"]++')
_KEY = re.compile(r"[A-Za-z_][\w.]*+")
_ENTITY = re.compile(r"&#?\w{1,10};")
_NOT_PLAIN = re.compile(r"[^ !#-%'-~]")


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    line = 1
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token[0] == '"' and token.count('"') == 1:
            raise Malformed("a quote is not closed", line)
        if token[0] not in "\n#":
            yield token, line
        line += token.count("\n")


def _value(token: str) -> str:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), token[1:-1]) if token[0] == '"' else token


def parse_gml(text: str) -> Graph:
    found: dict[str, list[Element]] = {"graph": [], "node": [], "edge": []}
    opened: list[tuple[str, Element]] = []
    tokens = _tokens(text)
    for key, line in tokens:
        if key == "]" and opened:
            opened.pop()
            continue
        if not _KEY.fullmatch(key):
            raise Malformed(f"expected a key, found {shown(key)}", line)
        key = key.lower()
        token, _ = next(tokens, ("]", line))
        if token == "]":
            raise Malformed(f"{shown(key)} has no value", line)
        if token == "[":
            element = Element(line, {})
            in_graph = len(opened) == 1 and opened[0][0] == "graph"
            if (in_graph and key in ("node", "edge")) or (not opened and key == "graph"):
                found[key].append(element)
            opened.append((key, element))
        elif opened:
            opened[-1][1].values[key] = _value(token), line
    if opened:
        raise Malformed("a [ is not closed", opened[-1][1].line)
    if len(found["graph"]) > 1:
        raise Malformed("a second graph; keep one in each file", found["graph"][1].line)
    if not found["graph"] and text.strip():
        raise Malformed("expected `graph [`", 1)
    return assemble(found["node"], found["edge"])


def _string(text: str) -> str:
    return '"' + _NOT_PLAIN.sub(lambda match: f"&#{ord(match[0])};", text) + '"'


def _real(weight: float) -> str:
    # An exponent is only allowed after a decimal point.
    return re.sub(r"^(\d+)e", r"\1.0e", str(plain_number(weight)))


def gml_text(graph: Graph) -> str:
    # Character references cannot spell control characters or non-characters.
    check_names(graph.nodes, r"[\x01-\x08\x0b\x0e-\x1f\x7f-\x9f\ufdd0-\ufdef\ufffe\uffff]", "gml")
    nodes = [f"  node [ id {number} label {_string(name)} ]\n" for number, name in enumerate(graph.nodes)]
    edges = [
        f'  edge [ source {source} target {target} weight {_real(weight)} kind "{Kind(kind).label}" ]\n'
        for source, target, weight, kind in zip(
            graph.sources, graph.targets, graph.weights, graph.kinds, strict=True
        )
    ]
    return "".join(["graph [\n  directed 1\n", *nodes, *edges, "]\n"])
