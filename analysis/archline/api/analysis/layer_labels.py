"""Reads the labels that layer methods learn from and are scored against."""

import re
from collections.abc import Collection, Sequence
from math import isfinite
from pathlib import Path
from statistics import fmean

from msgspec import Struct

from archline.errors import ArchlineError, did_you_mean
from archline.graph.formats import tables
from archline.graph.formats.labels import folded, read_labels
from archline.graph.formats.text import Malformed, read, shown
from archline.settings.keys import LayerInference
from archline.structure.layers.layering import LAYERS, third
from archline.structure.layers.learned.classifiers import CLASSIFIERS
from archline.structure.layers.learned.examples import (
    LOWER,
    MIDDLE,
    UPPER,
    Features,
    Label,
    Training,
    seen_from,
)
from archline.structure.layers.methods import FROM_RULES, no_labels

_TIERS = {
    **dict.fromkeys(("lower", "low", "bottom"), LOWER),
    **dict.fromkeys(("middle", "mid"), MIDDLE),
    **dict.fromkeys(("upper", "high", "top"), UPPER),
}
_RANK = re.compile(r"[+-]?[0-9]{1,9}(?:\.[0-9]{1,20})?")

# The headings of the paper's table, in the order of `Features`.
_MEASURES = (
    ("in degree", "in-degree", "indegree"),
    ("out degree", "out-degree", "outdegree"),
    ("closeness",),
    ("betweenness",),
    ("eigenvector",),
)
_LAYER = ("layer", "rank", "level", "tier")
_ITEM = ("path", "file", "label", "class", "module", "name", "node", "id")


class _Row(Struct, frozen=True, gc=False):
    item: str
    label: str
    features: Features | None = None
    height: float | None = None


def read_training(root: Path, inference: LayerInference, scope: str = "") -> Training | None:
    """What `assign_layers` needs from disk, if anything. The settings name the file relative to `root`.

    `scope` is the folder, below the root, to which the graph's paths are relative.
    """
    if inference.method not in CLASSIFIERS or inference.labels == FROM_RULES:
        return None
    if not inference.labels:
        raise no_labels(inference.method)
    training = read_layer_labels(root / inference.labels)
    return seen_from(scope, training) if scope else training


def read_layer_labels(path: Path) -> Training:
    """Any labels file, or the paper's table of centralities with a layer column."""
    rows = None
    if path.suffix.lower() in (".csv", ".tsv"):
        rows = read(path, {path.suffix.lower(): _table_rows}, "a table")
    if rows is None:
        rows = [_Row(item, label) for item, label in read_labels(path, "layer").items()]
    tiers = _tiers(rows, str(path))
    labels = tuple(Label(row.item, tiers[folded(row.label)], row.features) for row in rows)
    return Training(str(path), labels, {name: tier for name, tier in tiers.items() if name not in _TIERS})


def _table_rows(text: str) -> list[_Row] | None:
    table = tables.below_header(text, *_MEASURES)
    if table is None:
        return None
    headings, records = table
    if tables.column(headings, _LAYER) is None:
        raise Malformed("this table of centralities has no column `layer`")
    columns = [tables.column(headings, names) for names in (_ITEM, _LAYER, ("height",), *_MEASURES)]
    rows = []
    for record in records:
        line = record[0]
        item, label, height, *cells = tables.picked(record, columns, len(headings))
        if not label:
            continue
        features = Features(
            *(_number(cell, names[0], line) for cell, names in zip(cells, _MEASURES, strict=True))
        )
        if features.eigenvector > 1:
            raise Malformed("the eigenvector is above 1; scale it to at most 1, and leave out totals", line)
        if features.in_degree % 1 or features.out_degree % 1:
            raise Malformed(
                "a degree is not a whole number; give raw centralities, not normalised ones", line
            )
        rows.append(
            _Row(item or f"line {line}", label, features, _number(height, "height", line) if height else None)
        )
    return rows


def _number(cell: str, what: str, line: int) -> float:
    try:
        value = float(cell)
    except ValueError:
        value = -1
    if not (isfinite(value) and 0 <= value <= 1e15):
        raise Malformed(f"the {what} {shown(cell)} is not a number such as 3 or 0.5", line)
    return value


def _tiers(rows: Sequence[_Row], source: str) -> dict[str, int]:
    """The tier of each label, in lower case. Other labels than the three are ordered and cut into thirds."""
    heights: dict[str, list[float]] = {}
    for row in rows:
        heights.setdefault(folded(row.label), []).extend([] if row.height is None else [row.height])
    names = list(heights)
    if not names:
        raise ArchlineError("no file is labelled", source)
    if len(names) == 1:
        raise ArchlineError(
            f"every label is {shown(rows[0].label)}; label files of at least two layers", source
        )
    if all(name in _TIERS for name in names):
        return {name: _TIERS[name] for name in names}
    if all(map(_RANK.fullmatch, names)):
        place = {name: float(name) for name in names}
    elif all(heights.values()):
        place = {name: fmean(heights[name]) for name in names}
    else:
        _check_unmixed(names, source)
        place = {name: float(at) for at, name in enumerate(names)}
    rank = {value: at for at, value in enumerate(sorted(set(place.values())))}
    return {name: third(rank[place[name]], len(rank)) for name in sorted(names, key=place.__getitem__)}


def _check_unmixed(names: Collection[str], source: str) -> None:
    """Names of the user's own have no known order against ranks or our names, and may be slips."""
    own = [name for name in names if name not in _TIERS and not _RANK.fullmatch(name)]
    if len(own) == len(names):
        return
    odd = own[0] if own else next(name for name in names if name in _TIERS)
    other = next(name for name in names if name not in own and (own or name not in _TIERS))
    raise ArchlineError(
        f"the layers {shown(odd)} and {shown(other)} have no known order; use only lower, middle and upper, "
        f"only ranks, or only names of your own.{did_you_mean(odd[:60], LAYERS) if own else ''}",
        source,
    )
