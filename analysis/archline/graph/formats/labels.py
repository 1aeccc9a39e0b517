"""Files that give each item a label: decompositions into clusters, and assignments to layers."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from unicodedata import normalize

import msgspec

from archline.graph.formats import tables
from archline.graph.formats.own_json import parse_json
from archline.graph.formats.rsf import CONTAINMENT, rsf_text, rsf_tuples
from archline.graph.formats.text import Malformed, check_names, content_lines, read, shown

LabelledItem = tuple[str, str, int | None]  # An item, its label, and the line that says so.

LABEL_FORMATS = ("rsf", "sil", "tsv", "csv")

_ITEM = ("path", "file", "item", "node", "module", "class", "entity", "file name", "filename", "name", "id")
_LABELS = {
    "cluster": ("cluster", "subsystem", "component", "community", "group", "label", "layer", "rank", "level"),
    "layer": ("layer", "rank", "level", "label", "tier", "cluster", "subsystem"),
}
_SUBSYSTEM = re.compile(r"SS\s*+\((.+?)\)\s*+=(.*)", re.IGNORECASE)


def read_labels(path: Path, wanted: str = "cluster") -> dict[str, str]:
    """Each labelled item's label. `wanted`, `cluster` or `layer`, picks where a file has both."""
    table = partial(_table_entries, wanted=wanted)
    readers: dict[str, Callable[[str], Iterable[LabelledItem]]] = {
        ".rsf": _rsf_entries,
        ".sil": _sil_entries,
        ".json": partial(_json_entries, wanted=wanted),
        ".csv": table,
        ".tsv": table,
    }
    parsers = {suffix: partial(_labels, entries, wanted) for suffix, entries in readers.items()}
    return read(path, parsers, "a file of clusters or labels")


def write_labels(labels: Mapping[str, str], format: str, heading: str = "cluster") -> str:
    """The labels in one of `LABEL_FORMATS`. A name that the format cannot hold is an error."""
    pairs = sorted((label, item) for item, label in labels.items())
    if format == "rsf":
        return rsf_text(("contain", label, item) for label, item in pairs)
    check_names([*labels, *labels.values()], tables.UNFIT_NAME, format)
    if format != "sil":
        return tables.csv_text([("file", heading), *sorted(labels.items())], "\t" if format == "tsv" else ",")
    check_names(labels, ",", format)
    check_names(labels.values(), "=", format)
    members: dict[str, list[str]] = {}
    for label, item in pairs:
        members.setdefault(label, []).append(item)
    return "".join(f"SS({label}) = {', '.join(items)}\n" for label, items in members.items())


def folded(text: str) -> str:
    """The same for any texts that differ only in case or in Unicode form, as full-width letters do."""
    return normalize("NFKC", normalize("NFKD", text).casefold())


def _labels(entries: Callable[[str], Iterable[LabelledItem]], wanted: str, text: str) -> dict[str, str]:
    rows = list(_spelt_alike((row for row in entries(text) if row[1]), wanted))
    if wanted == "cluster":
        _check_case(rows)
    firsts: dict[str, tuple[str, int | None]] = {}
    for item, label, line in rows:
        first, first_line = firsts.setdefault(item, (label, line))
        if first != label:
            raise Malformed(
                f"{shown(item)} is in both {shown(first)}{_at(first_line)} and {shown(label)}", line
            )
    labels = {item: label for item, (label, _) in firsts.items()}
    # Bunch and ACDC end a subsystem's name in `.ss`, and nest subsystems. The innermost are kept.
    nested = {label for label in labels.values() if label.endswith(".ss")}
    return {item: label for item, label in labels.items() if item not in nested or item == label}


def _spelt_alike(rows: Iterable[LabelledItem], wanted: str) -> Iterator[LabelledItem]:
    """With the first spelling of each name. An `é` can be one code point or two, and layers have no case."""
    names: dict[str, str] = {}
    layers: dict[str, str] = {}
    for item, label, line in rows:
        item, label = (names.setdefault(normalize("NFC", name), name) for name in (item, label))
        yield item, layers.setdefault(folded(label), label) if wanted == "layer" else label, line


def _check_case(rows: Iterable[LabelledItem]) -> None:
    """Clusters whose names differ only in case may be one or two. They are two if their folders say so."""
    members: dict[str, list[LabelledItem]] = {}
    for row in rows:
        if row[2] is not None:  # JSON has no lines. We wrote it, so it holds no slip.
            members.setdefault(row[1], []).append(row)
    firsts: dict[str, str] = {}
    for label in members:
        first = firsts.setdefault(folded(label), label)
        if first != label and not all(any(map(_names_folder, members[each])) for each in (first, label)):
            other = shown(first) + _at(members[first][0][2])
            reason = (
                f"{shown(label)} differs only in case or form from {other}; "
                "spell them alike if they are one cluster, or else rename one"
            )
            raise Malformed(reason, members[label][0][2])


def _names_folder(row: LabelledItem) -> bool:
    """Is the label the name of a folder or package that holds the item?"""
    item, label, _ = row
    folder = item.rpartition("/" if "/" in item else ".")[0]
    return f"/{label.strip('/')}/".replace(".", "/") in f"/{folder}/".replace(".", "/")


def _at(line: int | None) -> str:
    return f" (line {line})" if line else ""


def _rsf_entries(text: str) -> Iterator[LabelledItem]:
    tuples = list(rsf_tuples(text))
    containments = [(line, fields) for line, fields in tuples if fields[0] in CONTAINMENT]
    if tuples and not containments:
        raise Malformed("expected `contain cluster item`, and no line has that form", tuples[0][0])
    for line, fields in containments:
        if len(fields) != 3:
            raise Malformed("expected `contain cluster item`; put a name with spaces in quotes", line)
        yield fields[2], fields[1], line


def _sil_entries(text: str) -> Iterator[LabelledItem]:
    for number, line in content_lines(text):
        match = _SUBSYSTEM.fullmatch(line)
        if match is None or not match[1].strip():
            raise Malformed(f"expected `SS(cluster) = item, item`, found {shown(line)}", number)
        for item in filter(None, map(str.strip, match[2].split(","))):
            yield item, match[1].strip(), number


class _JsonFile(msgspec.Struct, frozen=True):
    path: str
    cluster: str | int | None = None
    layer: str | int | None = None


class _JsonLabels(msgspec.Struct, frozen=True):
    clusters: dict[str, str | int] | None = None
    files: list[_JsonFile] | None = None


def _json_entries(text: str, wanted: str) -> Iterator[LabelledItem]:
    document = parse_json(text, _JsonLabels, "cluster`, `layers` or `map")
    if document.clusters is not None:
        columns = [document.clusters.items()]
    elif document.files is not None:
        columns = [
            {file.path: label for file in document.files if (label := getattr(file, key)) is not None}.items()
            for key in (wanted, "cluster", "layer")
        ]
    else:
        raise Malformed("expected the key `clusters` or `files`")
    for item, label in next(filter(None, columns), ()):
        yield item, str(label), None


def _table_entries(text: str, wanted: str) -> Iterator[LabelledItem]:
    records, columns, width = _layout(text, wanted)
    for record in records:
        item, label = tables.picked(record, columns, width)
        if not item:
            raise Malformed("the item is missing", record[0])
        yield item, label, record[0]


def _layout(text: str, wanted: str) -> tuple[list[tables.Record], list[int | None], int]:
    """The rows of data, the columns of the item and of its label, and the number of columns."""
    if table := tables.below_header(text, _ITEM, _LABELS[wanted]):
        headings, records = table[0], list(table[1])
        columns = [tables.column(headings, _ITEM), tables.column(headings, _LABELS[wanted])]
        # A row such as `module,component` is data if others have that label too.
        if len(headings) > 2 or not any(cells[1:] == headings[1:] for _, cells in records):
            return records, columns, len(headings)
    return _below_other_header(list(tables.without_header(text))), [0, 1], 2


def _below_other_header(records: list[tables.Record]) -> list[tables.Record]:
    """Without a first row that has one known heading, unless other rows show it to be a label."""
    pairs = [cells for _, cells in records if len(cells) > 1]
    if records and not pairs:
        raise Malformed("expected an item and then its label", records[0][0])
    if len(pairs) < 2 or any(cells[1] == pairs[0][1] for cells in pairs[1:]):
        return records
    item, label = (cell.lower() for cell in pairs[0][:2])
    if item in _ITEM or any(label in headings for headings in _LABELS.values()):
        return [record for record in records if record[1] is not pairs[0]]
    return records
