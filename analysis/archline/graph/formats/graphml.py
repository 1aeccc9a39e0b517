"""GraphML, read with expat so that each fault has its line, which networkx cannot give."""

from html import escape
from xml.parsers import expat

from archline.graph.formats.elements import Element, assemble
from archline.graph.formats.text import Malformed, check_names, plain_number, shown
from archline.graph.imports import Kind
from archline.graph.indexed import Graph, from_rows

_HEAD = """\
<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="weight" for="edge" attr.name="weight" attr.type="double"/>
  <key id="kind" for="edge" attr.name="kind" attr.type="string"/>
  <graph edgedefault="directed">
"""
_ID_ATTRIBUTES = ("id", "source", "target")


class _GraphmlParser:
    def __init__(self) -> None:
        self.found: dict[str, list[Element]] = {"node": [], "edge": []}
        self.keys: dict[str, dict[str, str]] = {}
        self.defaults: dict[str, dict[str, tuple[str, int]]] = {"node": {}, "edge": {}}
        self.opened: list[tuple[str, dict[str, str], int, list[str]]] = []  # Tag, attributes, line and text.
        self.owners: list[Element] = []  # The nodes and edges among those.
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = self.end
        self.parser.CharacterDataHandler = lambda text: self.opened[-1][3].append(text)
        self.parser.EntityDeclHandler = self.refuse_entity

    def refuse_entity(self, *_: object) -> None:
        raise Malformed("entity declarations are not read", self.parser.CurrentLineNumber)

    def start(self, name: str, attributes: dict[str, str]) -> None:
        tag, line = name.rpartition(":")[2], self.parser.CurrentLineNumber
        if not self.opened and tag != "graphml":
            raise Malformed(f"expected a graphml element, found {shown(name)}", line)
        if tag == "hyperedge":
            raise Malformed("hyperedges are not read", line)
        self.opened.append((tag, attributes, line, []))
        if tag == "key":
            self.keys[attributes.get("id", "")] = attributes
        elif tag in self.found:
            ids = {key: (attributes[key], line) for key in _ID_ATTRIBUTES if key in attributes}
            self.owners.append(Element(line, self.defaults[tag] | ids))
            self.found[tag].append(self.owners[-1])

    def end(self, _: str) -> None:
        tag, attributes, line, pieces = self.opened.pop()
        value = "".join(pieces).strip(), line
        if tag in self.found:
            self.owners.pop()
        elif tag == "default" and self.opened[-1][0] == "key":
            key = self.opened[-1][1]
            if (name := self.name(key.get("id", ""))) in ("weight", "kind") and key.get("for") != "node":
                self.defaults["edge"][name] = value
        elif tag == "data" and self.opened[-1][0] in self.found:
            if (name := self.name(attributes.get("key", ""))) not in _ID_ATTRIBUTES:
                self.owners[-1].values[name] = value
        elif tag == "NodeLabel" and self.owners:  # Where yEd keeps a name.
            self.owners[-1].values.setdefault("label", value)

    def name(self, key: str) -> str:
        return self.keys.get(key, {}).get("attr.name", key).lower()


def parse_graphml(text: str) -> Graph:
    if not text.strip():
        return from_rows(())
    reader = _GraphmlParser()
    # XML allows nothing before its declaration, so blank lines there move behind it.
    body = text.lstrip()
    try:
        reader.parser.Parse(body.replace(">", ">" + text[: len(text) - len(body)], 1), True)
    except expat.ExpatError as error:
        raise Malformed(f"not XML: {expat.ErrorString(error.code)}", error.lineno) from error
    return assemble(reader.found["node"], reader.found["edge"])


def graphml_text(graph: Graph) -> str:
    check_names(graph.nodes, r"[\x01-\x1f\ufffe\uffff]", "graphml")
    nodes = [f'    <node id="{escape(name)}"/>\n' for name in graph.nodes]
    edges = [
        f'    <edge source="{escape(source)}" target="{escape(target)}">'
        f'<data key="weight">{plain_number(weight)}</data><data key="kind">{Kind(kind).label}</data></edge>\n'
        for source, target, weight, kind in graph.rows()
    ]
    return "".join([_HEAD, *nodes, *edges, "  </graph>\n</graphml>\n"])
