"""The table of centralities, of files or of groups."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct

from archline.graph.formats.tables import csv_text
from archline.graph.imports import Role
from archline.graph.indexed import Graph
from archline.report.columns import aligned
from archline.structure.centrality import MEASURES, Centrality, group_centralities, normalised

_SHORT_HEADINGS = ("in", "out", "degree", "close", "between", "eigen")
_RAW_FORMATS = (",.0f", ",.0f", ",.0f", ".2f", ",.1f", ".3f")
_NORMALISED_FORMATS = (".4f",) * len(MEASURES)


class Table(Struct, frozen=True):
    heading: str  # What a row is: "file", "folder", "cluster" or "layer".
    names: Sequence[str]
    rows: Sequence[int]  # The positions, in `names` and every column, that are shown.
    centrality: Centrality
    is_normalised: bool
    extra: Mapping[str, Sequence[object]]


def file_table(
    graph: Graph, raw: Centrality, extra: Mapping[str, Sequence[object]], normalise: bool = False
) -> Table:
    """A row for each file but tests. `extra` holds more columns for the CSV, such as the layer."""
    rows = [node for node, role in enumerate(graph.roles) if role != Role.TEST]
    return Table("file", graph.nodes, rows, normalised(raw) if normalise else raw, normalise, extra)


def group_table(graph: Graph, labels: Sequence[str | None], heading: str, normalise: bool = False) -> Table:
    """A row for each group, given the group of each node."""
    names, raw = group_centralities(graph, labels)
    sizes = Counter(label for label, role in zip(labels, graph.roles, strict=True) if role != Role.TEST)
    extra = {"files": [sizes[name] for name in names]}
    return Table(heading, names, range(len(names)), normalised(raw) if normalise else raw, normalise, extra)


def table_csv(table: Table) -> str:
    """With raw values and a layer column, this is also a labels file for the classifiers."""
    columns = [table.names, *(getattr(table.centrality, name) for name in MEASURES), *table.extra.values()]
    rows = ([_rounded(column[row]) for column in columns] for row in table.rows)
    return csv_text([[table.heading, *MEASURES, *table.extra], *rows])


def table_json(table: Table) -> list[dict[str, object]]:
    return [
        {"name": table.names[row]}
        | {heading: column[row] for heading, column in table.extra.items()}
        | {"centrality": table.centrality.of(row)}
        for row in table.rows
    ]


def table_text(table: Table, most: int | None = None) -> str:
    """The most central first. Names come last, so that a long one leaves the figures in line."""
    ranked = sorted(table.rows, key=lambda row: -round(table.centrality.eigenvector[row], 9))
    formats = _NORMALISED_FORMATS if table.is_normalised else _RAW_FORMATS
    rows = [
        [*map(format, table.centrality.of(row).values(), formats), table.names[row]] for row in ranked[:most]
    ]
    lines = aligned([[*_SHORT_HEADINGS, table.heading], *rows], right=range(len(MEASURES)))
    if len(rows) < len(ranked):
        lines.append(f"and {len(ranked) - len(rows):,} more")
    return "\n".join(filter(None, [*lines, sampling_note(table.centrality)]))


def sampling_note(centrality: Centrality) -> str | None:
    """What to tell the user if some values are estimates."""
    if centrality.sampled is None:
        return None
    return (
        f"Closeness and betweenness are estimated, from a sample of {centrality.sampled:.1%} of the sources."
    )


def _rounded(value: object) -> object:
    return float(f"{value:.10g}") if isinstance(value, float) else value
