"""The direct dependencies, and what is missing from them."""

from itertools import groupby

from archline.api.results import DependencyGraph, Gaps
from archline.report.columns import counted, printable

_MOST_IN_A_FILE = 10


def gaps_text(gaps: Gaps) -> str:
    lines = [f"{printable(each.path)}: skipped, as it {each.reason}" for each in gaps.skipped]
    for path, group in groupby(gaps.unresolved, key=lambda each: each.path):
        imports = list(group)
        lines += [
            printable(f"{path}:{each.line}: cannot find {each.module}") for each in imports[:_MOST_IN_A_FILE]
        ]
        if imports[_MOST_IN_A_FILE:]:
            lines.append(f"{printable(path)}: and {len(imports) - _MOST_IN_A_FILE} more, which JSON lists")
    return "\n".join([*lines, _gaps_summary(gaps) or "No file was skipped, and every import was resolved."])


def graph_text(graph: DependencyGraph, gaps: Gaps | None) -> str:
    lines = []
    for source, edges in groupby(graph.edges, key=lambda edge: edge.source):
        lines.append(printable(source))
        for edge in edges:
            lines.append(f"  -> {printable(edge.target)}" + f" ({edge.kind})" * (edge.kind != "runtime"))
    summary = f"{counted(len(graph.files), 'file')}, {counted(len(graph.edges), 'edge')}."
    if gaps and (missing := _gaps_summary(gaps)):
        summary += f" {missing} `archline graph --gaps` lists them."
    return "\n".join([*lines, "", summary]).lstrip("\n")


def _gaps_summary(gaps: Gaps) -> str:
    if not gaps.skipped and not gaps.unresolved:
        return ""
    return (
        f"{counted(len(gaps.skipped), 'file')} skipped, {counted(len(gaps.unresolved), 'import')} unresolved."
    )
