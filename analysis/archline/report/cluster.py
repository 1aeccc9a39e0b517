"""What `archline cluster` prints."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from archline.graph.indexed import Graph
from archline.report.columns import aligned, counted
from archline.report.listing import WIDTH, filled, first_lines, first_rows, largest_parts, section
from archline.structure.clustering.mq.network import mq
from archline.structure.clustering.subsystems.special import LIBRARY, OMNIPRESENT

_MOST_CLUSTERS = 60
_MOST_LINES = 3
_MOST_TORN = 8


class Clusters(Struct, frozen=True):
    """A decomposition by path, which is also the JSON."""

    objective: str
    mq: float
    clusters: Mapping[str, str]
    groups: Mapping[str, str] | None
    special: Mapping[str, str]
    isomorphic: Mapping[str, Sequence[str]]


def by_path(
    graph: Graph,
    labels: Sequence[str],
    groups: Sequence[str] | None,
    special: Mapping[int, str],
    isomorphic: Mapping[int, Sequence[str]],
) -> Clusters:
    """Only subsystems have groups."""
    return Clusters(
        "mq" if groups is None else "subsystems",
        mq(graph, labels),
        dict(zip(graph.nodes, labels, strict=True)),
        None if groups is None else dict(zip(graph.nodes, groups, strict=True)),
        {graph.nodes[node]: kind for node, kind in sorted(special.items())},
        {graph.nodes[node]: clusters for node, clusters in sorted(isomorphic.items())},
    )


def clusters_text(found: Clusters, in_full: bool) -> str:
    """The clusters from the largest down, each with what it holds, and then the special files."""
    sizes = Counter(found.clusters.values())
    noun, score = ("cluster", f", MQ {found.mq:.4f}") if found.groups is None else ("subsystem", "")
    lines = [f"{counted(len(found.clusters), 'file')} in {counted(len(sizes), noun)}{score}"]
    if not sizes:
        return lines[0]
    details, whole = (
        [*_table(found, sizes, noun, full), *_special_lines(found, full)] for full in (in_full, True)
    )
    return "\n".join([*lines, "", *details, *([] if details == whole else ["", "--all shows everything."])])


def _table(found: Clusters, sizes: Counter[str], noun: str, in_full: bool) -> Iterator[str]:
    ranked = sorted(sizes, key=lambda name: (-sizes[name], name))
    shown = ranked if in_full else ranked[:_MOST_CLUSTERS]
    rows = [["files", noun], *([f"{sizes[name]:,}", name] for name in shown)]
    # An MQ cluster has the name of one of its files, which says nothing that the list does not.
    title, *heads = aligned((row[:1] if found.groups is None else row for row in rows), right=[0])
    indent = max(map(len, [title, *heads])) + 2
    parts = largest_parts(found.clusters)
    yield f"{title:{indent}}holds"
    for head, name in zip(heads, shown, strict=True):
        for at, names in enumerate(filled(parts[name], WIDTH - indent, None if in_full else _MOST_LINES)):
            yield f"{'' if at else head:{indent}}{names}"
    if rest := ranked[len(shown) :]:
        files = sum(sizes[name] for name in rest)
        yield f"and {counted(len(rest), f'more {noun}')}, with {counted(files, 'file')}"


def _special_lines(found: Clusters, in_full: bool) -> Iterator[str]:
    titles = {
        OMNIPRESENT: "Omnipresent files, tied to far more files than most",
        LIBRARY: "Libraries, which many use and which use nothing",
    }
    for kind, title in titles.items():
        paths = Counter(path for path, its_kind in found.special.items() if its_kind == kind)
        yield from section(title, filled(paths, WIDTH - 2, None if in_full else _MOST_LINES))
    isomorphic = list(found.isomorphic.items())
    rows = [
        (path, " | ".join(first_lines(clusters, None if in_full else 2))) for path, clusters in isomorphic
    ]
    lines = first_rows(rows, None if in_full else _MOST_TORN)
    yield from section("Isomorphic files, tied equally to several clusters", lines)
