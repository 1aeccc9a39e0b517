"""The direct dependencies, and what is missing from them."""

from collections.abc import Mapping
from itertools import groupby

from archline.api.results import DependencyGraph, Gaps
from archline.report.terminal_text import counted, printable

_MOST_IN_A_FILE = 10
_MOST_LANGUAGES = 3


def unseen(unread: Mapping[str, int], unresolved: int, most: int | None = _MOST_LANGUAGES) -> list[str]:
    """What a result lacks, in phrases such as "23 Ruby files" and "3 unresolved imports"."""
    counts = list(unread.items())
    phrases = [counted(count, f"{language} file") for language, count in counts[:most]]
    if rest := sum(count for _, count in counts[len(phrases) :]):
        phrases.append(f"{counted(rest, 'file')} in other languages")
    return phrases + [counted(unresolved, "unresolved import")] * bool(unresolved)


def unseen_sentence(unread: Mapping[str, int], unresolved: int) -> str:
    """Empty if everything was seen."""
    phrases = unseen(unread, unresolved)
    return f"Not seen: {', '.join(phrases)}." if phrases else ""


def gaps_text(gaps: Gaps) -> str:
    lines = [f"{printable(each.path)}: skipped, as it {each.reason}" for each in gaps.skipped]
    for path, group in groupby(gaps.unresolved, key=lambda each: each.path):
        imports = list(group)
        lines += [
            printable(f"{path}:{each.line}: cannot resolve {each.module}")
            for each in imports[:_MOST_IN_A_FILE]
        ]
        if imports[_MOST_IN_A_FILE:]:
            lines.append(f"{printable(path)}: and {len(imports) - _MOST_IN_A_FILE} more, which JSON lists")
    return "\n".join(
        [
            *lines,
            _gaps_summary(gaps)
            or "No file was skipped, and every import led to a file or names an external package.",
        ]
    )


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
    if not (gaps.skipped or gaps.unresolved or gaps.unread):
        return ""
    counts = (
        f"{counted(len(gaps.skipped), 'file')} skipped, {counted(len(gaps.unresolved), 'import')} unresolved."
    )
    return counts + f" Archline does not read its {', '.join(unseen(gaps.unread, 0, None))}." * bool(
        gaps.unread
    )
