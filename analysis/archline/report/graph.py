"""The direct dependencies, and what is missing from them."""

from itertools import groupby

from msgspec import Struct

from archline.api.project import Project
from archline.graph.imports import Edges, Kind
from archline.graph.indexed import Graph
from archline.report.columns import counted, printable

_MOST_IN_A_FILE = 10
_LABELS = {kind: kind.label for kind in Kind}


class _Edge(Struct, gc=False):
    source: str
    target: str
    kind: str
    weight: int


class Skipped(Struct, frozen=True):
    path: str
    reason: str


class Unresolved(Struct, frozen=True):
    path: str
    line: int
    module: str


class Gaps(Struct, frozen=True):
    skipped: list[Skipped]
    unresolved: list[Unresolved]


def edges_document(edges: Edges) -> object:
    files = sorted(edges)
    rows = [
        _Edge(source, target, _LABELS[edge.kind], edge.weight)
        for source in files
        for target, edge in sorted(edges[source].items())
    ]
    return {"files": files, "edges": rows}


def gaps_of(project: Project) -> Gaps:
    skipped = sorted(project.workspace.skipped.items())
    return Gaps(
        [Skipped(printable(shown), reason) for path, reason in skipped if (shown := project.shown(path))],
        [
            Unresolved(shown, link.site.line + 1, link.module)
            for path, links in sorted(project.codebase.links.items())
            for link in links
            if link.unresolved and (shown := project.shown(path))
        ],
    )


def gaps_text(gaps: Gaps) -> str:
    lines = [f"{each.path}: skipped, as it {each.reason}" for each in gaps.skipped]
    for path, group in groupby(gaps.unresolved, key=lambda each: each.path):
        imports = list(group)
        lines += [
            printable(f"{path}:{each.line}: cannot find {each.module}") for each in imports[:_MOST_IN_A_FILE]
        ]
        if imports[_MOST_IN_A_FILE:]:
            lines.append(f"{printable(path)}: and {len(imports) - _MOST_IN_A_FILE} more, which JSON lists")
    return "\n".join([*lines, _gaps_summary(gaps) or "No file was skipped, and every import was resolved."])


def graph_text(graph: Graph, gaps: Gaps | None) -> str:
    lines = []
    for source, rows in groupby(graph.rows(), key=lambda row: row[0]):
        lines.append(printable(source))
        for _, target, _, kind in rows:
            lines.append(f"  -> {printable(target)}" + f" ({Kind(kind).label})" * (kind != Kind.RUNTIME))
    summary = f"{counted(len(graph.nodes), 'file')}, {counted(len(graph.sources), 'edge')}."
    if gaps and (missing := _gaps_summary(gaps)):
        summary += f" {missing} `archline graph --gaps` lists them."
    return "\n".join([*lines, "", summary]).lstrip("\n")


def _gaps_summary(gaps: Gaps) -> str:
    if not gaps.skipped and not gaps.unresolved:
        return ""
    return (
        f"{counted(len(gaps.skipped), 'file')} skipped, {counted(len(gaps.unresolved), 'import')} unresolved."
    )
