"""The map as Mermaid or DOT, small enough for a README."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

import networkx
from msgspec import Struct

from archline.api.analysis.stack import Part, Stack
from archline.graph.formats.text import dot_quote
from archline.report.map.marked_imports import NodePair
from archline.report.map.overview import Overview
from archline.report.terminal_text import counted, printable

_MOST_BOXES = 16
_MOST_ON_A_LEVEL = 4  # Unless every part has room.
_MOST_LINKS_OUT = 3  # Likewise.
_MOST_WRONG = 3
_FEW_LEVELS = 4  # With more, links within a level would make the picture too tall.
_RED = "#d0302b"
_GREY = "#8a919c"


class _Band(Struct, frozen=True):
    label: str  # Empty if it would only repeat the name of its one box.
    boxes: Sequence[int]
    note: str  # Counts the parts that have no box.


class _Picture(Struct, frozen=True):
    boxes: Sequence[Sequence[str]]  # The lines of each, from the top down. Pairs are positions in this.
    layers: Sequence[_Band]
    sound: Sequence[NodePair]
    wrong: Mapping[NodePair, int]
    spacers: Sequence[NodePair]  # Unseen links that keep each level above the next.


def map_mermaid(overview: Overview) -> str:
    picture = _picture(overview)
    lines = ["flowchart TB"]
    for number, layer in enumerate(picture.layers):
        boxes = [f'n{at}("{"<br>".join(map(_mermaid_text, picture.boxes[at]))}")' for at in layer.boxes]
        if not layer.label:
            lines.append(f"  {boxes[0]}")
            continue
        lines += [f'  subgraph layer{number}["{_mermaid_text(layer.label)}"]', *(f"    {b}" for b in boxes)]
        if layer.note:
            lines.append(f'    rest{number}["{_mermaid_text(layer.note)}"]')
            lines.append(f"    style rest{number} fill:none,stroke:{_GREY},stroke-dasharray:3")
        lines += ["  end", f"  style layer{number} fill:{_GREY}1a,stroke:none"]
    lines += [f"  n{a} --> n{b}" for a, b in picture.sound]
    lines += [f"  n{a} ~~~ n{b}" for a, b in picture.spacers]
    first = len(picture.sound) + len(picture.spacers)
    lines += [f'  n{a} -. "{count} {overview.term}" .-> n{b}' for (a, b), count in picture.wrong.items()]
    if picture.wrong:
        numbers = ",".join(str(first + at) for at in range(len(picture.wrong)))
        lines.append(f"  linkStyle {numbers} stroke:{_RED},stroke-width:2px")
    return "\n".join(lines)


def map_dot(overview: Overview, name: str) -> str:
    picture = _picture(overview)
    lines = [
        f"digraph {_dot_text(name)} {{",
        '  graph [fontname="Helvetica", labeljust=l, newrank=true, ranksep=0.35];',
        '  node [fontname="Helvetica", fontsize=11, shape=box, style="rounded,filled", fillcolor=white];',
        f'  edge [fontname="Helvetica", fontsize=10, color="{_GREY}", arrowsize=0.7];',
    ]
    for number, layer in enumerate(picture.layers):
        boxes = [f"n{at} [label={_dot_text(*picture.boxes[at])}];" for at in layer.boxes]
        if not layer.label:
            lines.append(f"  {boxes[0]}")
            continue
        if layer.note:
            boxes.append(f'rest{number} [label={_dot_text(layer.note)}, style="rounded,dashed"];')
            boxes.append(f"{{ rank=same; n{layer.boxes[0]}; rest{number}; }}")
        heading = f'label={_dot_text(layer.label)}; style="rounded,filled"; color="#eef1f5";'
        lines += [f"  subgraph cluster_{number} {{", *(f"    {line}" for line in (heading, *boxes)), "  }"]
    lines += [f"  n{a} -> n{b};" for a, b in picture.sound]
    lines += [f"  n{a} -> n{b} [style=invis, weight=0];" for a, b in picture.spacers]
    style = f'style=dashed, color="{_RED}", fontcolor="{_RED}", constraint=false'
    lines += [
        f'  n{a} -> n{b} [label=" {n} {overview.term}", {style}];' for (a, b), n in picture.wrong.items()
    ]
    return "\n".join([*lines, "}"])


def _dot_text(*lines: str) -> str:
    return dot_quote("\n".join(map(printable, lines)))


def _mermaid_text(text: str) -> str:
    """Mermaid reads markup, Markdown and directives even in quotes, so all but plain text is encoded."""
    unsafe = r"[^\w ,./-]|(?<![^\W_])_|_(?![^\W_])|^[ -]|(?<=\d)\.|(?<=www)\.|(?<=direction) "
    return re.sub(unsafe, lambda found: f"#{ord(found[0])};", printable(text))


def _picture(overview: Overview) -> _Picture:
    parts = overview.stack.parts
    box_of = {number: at for at, number in enumerate(_chosen(overview.stack))}
    rows = [parts[number].row for number in box_of]

    def heaviest(counts: Mapping[NodePair, int]) -> list[tuple[NodePair, int]]:
        shown = [((box_of[a], box_of[b]), n) for (a, b), n in counts.items() if a in box_of and b in box_of]
        return sorted(shown, key=lambda link: (-link[1], link[0]))

    wrong = dict(heaviest(overview.wrong)[:_MOST_WRONG])
    is_partial = len(box_of) < len(parts)
    is_tall = is_partial and len(set(rows)) > _FEW_LEVELS
    downward: dict[int, list[NodePair]] = {}
    for (a, b), _ in heaviest(overview.sound):
        if a < b and not (is_tall and rows[a] == rows[b]):
            downward.setdefault(a, []).append((a, b))
    most = _MOST_LINKS_OUT if is_partial else None
    sound = _reduced([pair for own in downward.values() for pair in own[:most] if pair not in wrong])
    boxes = [_lines_of(overview, parts[number]) for number in box_of]
    spacers = sorted(set(_spacers(rows, sound)).difference(sound))
    return _Picture(boxes, list(_layers(overview, box_of)), sound, wrong, spacers)


def _chosen(stack: Stack) -> list[int]:
    """The parts that get a box, from the top down: each level's first, then the most prominent."""
    parts, taken = stack.parts, Counter[int]()
    places = []
    for part in parts:
        places.append(taken[part.row])
        taken[part.row] += 1
    numbers = sorted(range(len(parts)), key=lambda number: places[number] > 0)
    if len(parts) > _MOST_BOXES:
        numbers = [number for number in numbers if places[number] < _MOST_ON_A_LEVEL]
    kept = numbers[: max(_MOST_BOXES, len(taken))]
    return sorted(kept, key=lambda number: (parts[number].row, -parts[number].height))


def _lines_of(overview: Overview, part: Part) -> list[str]:
    return [part.name] if overview.of_files else [part.name, counted(len(part.nodes), "file")]


def _layers(overview: Overview, box_of: Mapping[int, int]) -> Iterator[_Band]:
    parts, label_of = overview.stack.parts, overview.stack.label
    for label, run in groupby(box_of, key=lambda number: label_of(parts[number].row)):
        numbers = list(run)
        rows = {parts[number].row for number in numbers}
        rest = [part for number, part in enumerate(parts) if part.row in rows and number not in box_of]
        is_echo = not rest and not numbers[1:] and label.rpartition(".")[2] == parts[numbers[0]].name
        note = f"and {overview.fold_label(rest)}" if rest else ""
        yield _Band("" if is_echo else label, [box_of[number] for number in numbers], note)


def _reduced(downward: Sequence[NodePair]) -> list[NodePair]:
    """Without the links that others imply."""
    return sorted(networkx.transitive_reduction(networkx.DiGraph(downward)).edges)


def _spacers(rows: Sequence[int], sound: Sequence[NodePair]) -> Iterator[NodePair]:
    levels = [list(run) for _, run in groupby(range(len(rows)), key=rows.__getitem__)]
    for above, below in pairwise(levels):
        lowest = [a for a in above if not any((a, other) in sound for other in above)]
        highest = [b for b in below if not any((other, b) in sound for other in below)]
        yield from ((a, highest[0]) for a in lowest)
        yield from ((lowest[0], b) for b in highest)
