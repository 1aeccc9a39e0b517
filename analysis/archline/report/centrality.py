"""The table of centralities, as text and as CSV."""

from msgspec.structs import asdict

from archline.api.results import CentralityTable, FileCentrality, GroupCentrality
from archline.graph.formats.tables import csv_text
from archline.report.terminal_text import aligned
from archline.structure.centrality import MEASURES

_SHORT_HEADINGS = ("in", "out", "degree", "close", "between", "eigen")
_RAW_FORMATS = (",.0f", ",.0f", ",.0f", ".2f", ",.1f", ".3f")
_NORMALISED_FORMATS = (".4f",) * len(MEASURES)


def table_csv(table: CentralityTable) -> str:
    """With raw values and a row for each file, this is also a labels file for the classifiers."""
    fields = (FileCentrality if table.by == "file" else GroupCentrality).__struct_fields__
    others = [field for field in fields if field not in ("name", "centrality")]
    rows = ([row.name, *row.centrality.values(), *map(asdict(row).get, others)] for row in table.rows)
    return csv_text([[table.by, *MEASURES, *others], *([*map(_rounded, row)] for row in rows)])


def table_text(table: CentralityTable, most: int | None = None) -> str:
    """The most central first. Names come last, so that a long one leaves the figures in line."""
    named = ((row.name, row.centrality) for row in table.rows)
    ranked = sorted(named, key=lambda row: -round(row[1]["eigenvector"], 9))
    formats = _NORMALISED_FORMATS if table.is_normalised else _RAW_FORMATS
    rows = [[*map(format, measures.values(), formats), name] for name, measures in ranked[:most]]
    lines = aligned([[*_SHORT_HEADINGS, table.by], *rows], right=range(len(MEASURES)))
    if len(rows) < len(ranked):
        lines.append(f"and {len(ranked) - len(rows):,} more")
    return "\n".join(filter(None, [*lines, sampling_note(table.sampled)]))


def sampling_note(sampled: float | None) -> str | None:
    """What to tell the user if some values are estimates."""
    if sampled is None:
        return None
    return f"Closeness and betweenness are estimated, from a sample of {sampled:.1%} of the sources."


def _rounded(value: object) -> object:
    return float(f"{value:.10g}") if isinstance(value, float) else value
