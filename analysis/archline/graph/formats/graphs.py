"""Graph files, in and out."""

from collections.abc import Callable
from pathlib import Path

import msgspec

from archline.graph.formats import tables
from archline.graph.formats.gml import gml_text, parse_gml
from archline.graph.formats.graphml import graphml_text, parse_graphml
from archline.graph.formats.own_json import parse_json
from archline.graph.formats.rsf import CONTAINMENT, rsf_text, rsf_tuples
from archline.graph.formats.text import (
    Malformed,
    check_names,
    checked_weight,
    content_lines,
    dot_quote,
    parse_kind,
    parse_weight,
    plain_number,
    read,
    shown,
)
from archline.graph.imports import Kind
from archline.graph.indexed import Graph, Row, from_rows

_SOURCE = ("source", "src", "from", "importer", "source file", "caller")
_TARGET = ("target", "dst", "to", "imported", "target file", "callee", "dest", "destination")
_WEIGHT = ("weight", "weights", "count", "strength", "value")
_DECLARATIONS = ("type", "$instance")
_DOT_STYLES = {Kind.DEFERRED: " [style=dashed]", Kind.TYPE: " [style=dotted]"}


def load_graph(path: Path) -> Graph:
    return read(path, _PARSERS, "a graph file")


def write_graph(graph: Graph, format: str) -> str:
    """The graph in one of the formats of `_WRITERS`. A name that the format cannot hold is an error."""
    return _WRITERS[format](graph)


def _lone_nodes(graph: Graph) -> list[str]:
    joined = {*graph.sources, *graph.targets}
    return [name for number, name in enumerate(graph.nodes) if number not in joined]


def _parse_mdg(text: str) -> Graph:
    rows: list[Row] = []
    lone = []
    for number, line in content_lines(text):
        fields = line.split()
        if len(fields) > 3:
            raise Malformed(f"expected `source target [weight]`, found {shown(line)}", number)
        if len(fields) == 1:
            lone.append(line)
        else:
            rows.append((fields[0], fields[1], parse_weight("".join(fields[2:]), number), Kind.RUNTIME))
    return from_rows(rows, lone)


def _mdg_text(graph: Graph) -> str:
    check_names(graph.nodes, r"\s|\A(?:#|//|```|\ufeff)", "mdg")
    edges = [f"{source} {target} {plain_number(weight)}" for source, target, weight, _ in graph.rows()]
    return "".join(f"{line}\n" for line in [*edges, *_lone_nodes(graph)])


def _parse_rsf(text: str) -> Graph:
    rows: list[Row] = []
    declared, contained = [], []
    for number, (relation, first, second, *weight) in rsf_tuples(text):
        if relation in _DECLARATIONS:
            declared.append(first)
        elif relation in CONTAINMENT:
            contained.append((first, second))
        else:
            rows.append((first, second, parse_weight("".join(weight), number), Kind.RUNTIME))
    if contained and not rows and not declared:
        raise Malformed("holds only `contain` lines: it is a decomposition, not a graph")
    clusters = {cluster for cluster, _ in contained}
    return from_rows(rows, {*declared, *(item for _, item in contained)} - clusters)


def _rsf_text(graph: Graph) -> str:
    edges = [("depends", source, target) for source, target, _, _ in graph.rows()]
    return rsf_text([*edges, *(("type", name, "File") for name in _lone_nodes(graph))])


def _parse_table(text: str) -> Graph:
    table = tables.below_header(text, _SOURCE, _TARGET)
    if table is None:
        for line, _ in tables.without_header(text):
            raise Malformed("expected a header with the columns `source` and `target`", line)
        return from_rows(())
    headings, records = table
    columns = [tables.column(headings, names) for names in (_SOURCE, _TARGET, _WEIGHT, ("kind",))]
    rows: list[Row] = []
    lone = []
    for record in records:
        line = record[0]
        source, target, weight, kind = tables.picked(record, columns, len(headings))
        if source and target:
            rows.append((source, target, parse_weight(weight, line), parse_kind(kind, line)))
        elif source and not weight:
            lone.append(source)
        else:
            raise Malformed(f"the {'target' if source else 'source'} is missing", line)
    return from_rows(rows, lone)


def _table_text(graph: Graph, format: str) -> str:
    check_names(graph.nodes, tables.UNFIT_NAME, format)
    rows: list[tuple[object, ...]] = [("source", "target", "kind", "weight")]
    rows += [(a, b, Kind(kind).label, plain_number(weight)) for a, b, weight, kind in graph.rows()]
    rows += [(name, None, None, None) for name in _lone_nodes(graph)]
    return tables.csv_text(rows, "\t" if format == "tsv" else ",")


class _JsonEdge(msgspec.Struct, frozen=True, gc=False):
    source: str
    target: str
    kind: str = "runtime"
    weight: float = 1.0


class _JsonGraph(msgspec.Struct, frozen=True, kw_only=True):
    files: list[str] = []
    edges: list[_JsonEdge]


def _parse_json(text: str) -> Graph:
    document = parse_json(text, _JsonGraph, "graph")
    rows: list[Row] = []
    for edge in document.edges:
        try:
            rows.append(
                (edge.source, edge.target, checked_weight(edge.weight, None), parse_kind(edge.kind, None))
            )
        except Malformed as error:
            raise Malformed(f"from {shown(edge.source)} to {shown(edge.target)}, {error}") from error
    return from_rows(rows, document.files)


def _json_text(graph: Graph) -> str:
    check_names(graph.nodes, r"[\ud800-\udfff]", "json")
    edges = [_JsonEdge(a, b, Kind(kind).label, plain_number(weight)) for a, b, weight, kind in graph.rows()]
    return msgspec.json.encode(_JsonGraph(files=list(graph.nodes), edges=edges)).decode()


def _dot_text(graph: Graph) -> str:
    names = [dot_quote(name) for name in graph.nodes]
    edges = [
        f"  {names[source]} -> {names[target]}{_DOT_STYLES.get(Kind(kind), '')};\n"
        for source, target, kind in zip(graph.sources, graph.targets, graph.kinds, strict=True)
    ]
    return "".join(["digraph {\n  node [shape=box];\n", *(f"  {name};\n" for name in names), *edges, "}\n"])


_PARSERS: dict[str, Callable[[str], Graph]] = {
    ".mdg": _parse_mdg,
    ".rsf": _parse_rsf,
    ".gml": parse_gml,
    ".graphml": parse_graphml,
    ".csv": _parse_table,
    ".tsv": _parse_table,
    ".json": _parse_json,
}
_WRITERS: dict[str, Callable[[Graph], str]] = {
    "json": _json_text,
    "tsv": lambda graph: _table_text(graph, "tsv"),
    "csv": lambda graph: _table_text(graph, "csv"),
    "mdg": _mdg_text,
    "rsf": _rsf_text,
    "gml": gml_text,
    "graphml": graphml_text,
    "dot": _dot_text,
}
GRAPH_SUFFIXES = tuple(_PARSERS)
