"""The map as Mermaid or DOT, small enough for a README."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from msgspec import Struct

from archline.graph.files.text import dot_quote
from archline.report.columns import counted, printable
from archline.report.overview import Overview
from archline.report.stack import files_in
from archline.report.upward import Pair

_MOST_BOXES = 18
_MOST_ON_A_LEVEL = 4  # Unless every part has room.
_MOST_WRONG = 4
_RED = "#d0302b"
_GREY = "#8a919c"


class _Box(Struct, frozen=True):
    name: str
    caption: str
    shelf: int
    is_fold: bool


class _Picture(Struct, frozen=True):
    boxes: Sequence[_Box]  # From the top down. Pairs are positions in this.
    layers: Sequence[tuple[str, Sequence[int]]]
    sound: Sequence[Pair]
    wrong: Mapping[Pair, int]
    struts: Sequence[Pair]  # Unseen links that keep each level above the next.


def map_mermaid(overview: Overview) -> str:
    picture = _picture(overview)
    lines = ["flowchart TB"]
    for number, (label, members) in enumerate(picture.layers):
        lines.append(f'  subgraph layer{number}["{_mermaid_text(label)}"]')
        for at in members:
            box = picture.boxes[at]
            text = "<br>".join(map(_mermaid_text, filter(None, (box.name, box.caption))))
            lines.append(f'    n{at}[["{text}"]]' if box.is_fold else f'    n{at}("{text}")')
        lines += ["  end", f"  style layer{number} fill:{_GREY}1a,stroke:none"]
    lines += [f"  n{a} --> n{b}" for a, b in picture.sound]
    lines += [f"  n{a} ~~~ n{b}" for a, b in picture.struts]
    first = len(picture.sound) + len(picture.struts)
    lines += [f'  n{a} -. "{count} {overview.term}" .-> n{b}' for (a, b), count in picture.wrong.items()]
    if picture.wrong:
        numbers = ",".join(str(first + at) for at in range(len(picture.wrong)))
        lines.append(f"  linkStyle {numbers} stroke:{_RED},stroke-width:2px")
    return "\n".join(lines)


def map_dot(overview: Overview, name: str) -> str:
    picture = _picture(overview)
    lines = [
        f"digraph {dot_quote(printable(name))} {{",
        '  graph [fontname="Helvetica", labeljust=l, newrank=true, ranksep=0.35];',
        '  node [fontname="Helvetica", fontsize=11, shape=box, style="rounded,filled", fillcolor=white];',
        f'  edge [fontname="Helvetica", fontsize=10, color="{_GREY}", arrowsize=0.7];',
    ]
    for number, (label, members) in enumerate(picture.layers):
        lines.append(f"  subgraph cluster_{number} {{")
        lines.append(f'    label={dot_quote(printable(label))}; style="rounded,filled"; color="#eef1f5";')
        for at in members:
            box = picture.boxes[at]
            text = dot_quote("\n".join(map(printable, filter(None, (box.name, box.caption)))))
            lines.append(f"    n{at} [label={text}{', peripheries=2' * box.is_fold}];")
        lines.append("  }")
    lines += [f"  n{a} -> n{b};" for a, b in picture.sound]
    lines += [f"  n{a} -> n{b} [style=invis, weight=0];" for a, b in picture.struts]
    style = f'style=dashed, color="{_RED}", fontcolor="{_RED}", constraint=false'
    lines += [
        f'  n{a} -> n{b} [label=" {n} {overview.term}", {style}];' for (a, b), n in picture.wrong.items()
    ]
    return "\n".join([*lines, "}"])


def _mermaid_text(text: str) -> str:
    """Mermaid reads markup, Markdown and directives even in quotes, so all but plain text is encoded."""
    unsafe = r"[^\w ,./-]|(?<![^\W_])_|_(?![^\W_])|^[ -]|(?<=\d)\.|(?<=www)\.|(?<=direction) "
    return re.sub(unsafe, lambda found: f"#{ord(found[0])};", printable(text))


def _picture(overview: Overview) -> _Picture:
    boxes, box_of = _boxes(overview)

    def between_boxes(counts: Mapping[Pair, int]) -> Counter[Pair]:
        merged: Counter[Pair] = Counter()
        for (a, b), count in sorted(counts.items()):
            if box_of[a] != box_of[b]:
                merged[box_of[a], box_of[b]] += count
        return merged

    wrong = dict(between_boxes(overview.wrong).most_common(_MOST_WRONG))
    downward = [(a, b) for (a, b), _ in between_boxes(overview.sound).most_common() if a < b]
    # A fold imports nearly everything and is imported by it, so links between named boxes come first.
    downward.sort(key=lambda pair: boxes[pair[1]].is_fold)
    strongest = [pair for at in range(len(boxes)) for pair in [p for p in downward if p[0] == at][:3]]
    sound = [pair for pair in _reduced(strongest) if pair not in wrong]
    runs = groupby(range(len(boxes)), key=lambda at: overview.stack.label(boxes[at].shelf))
    layers = [(label, list(run)) for label, run in runs]
    return _Picture(boxes, layers, sound, wrong, sorted(set(_struts(boxes, sound)).difference(sound)))


def _boxes(overview: Overview) -> tuple[list[_Box], dict[int, int]]:
    """The most prominent parts, a fold for the rest of each level, and the box of each part."""
    parts, subsystems = overview.stack.parts, overview.architecture.subsystems
    shelves: dict[int, list[int]] = {}
    for number, part in enumerate(parts):
        shelves.setdefault(part.shelf, []).append(number)
    kept = set(range(len(parts)))
    if len(parts) > _MOST_BOXES:
        firsts = [own[0] for own in shelves.values()]
        others = sorted(number for own in shelves.values() for number in own[1 : _MOST_ON_A_LEVEL - 1])
        kept = {*firsts, *others[: max(0, _MOST_BOXES - 2 * len(firsts))]}
    boxes: list[_Box] = []
    box_of = {}
    for shelf, own in sorted(shelves.items()):
        rest = [number for number in own if number not in kept]
        named = sorted((n for n in own if n in kept), key=lambda n: -parts[n].height)
        for numbers in filter(None, [rest, *([number] for number in named)]):
            members = [parts[number] for number in numbers]
            name = overview.fold_label(members) if members[1:] else members[0].name
            caption = counted(files_in(members), "file")
            if overview.of_files:
                caption = "" if members[1:] else f"in {subsystems[members[0].nodes[0]]}"
            box_of |= dict.fromkeys(numbers, len(boxes))
            boxes.append(_Box(name, caption, shelf, len(members) > 1))
    return boxes, box_of


def _reduced(downward: Sequence[Pair]) -> list[Pair]:
    """Without the links that others imply. Each goes from a lower number to a higher."""
    reach: dict[int, set[int]] = {}
    kept = []
    for source, target in sorted(downward, key=lambda pair: (-pair[0], pair[1])):
        if target not in reach.setdefault(source, set()):
            reach[source] |= {target, *reach.get(target, ())}
            kept.append((source, target))
    return sorted(kept)


def _struts(boxes: Sequence[_Box], sound: Sequence[Pair]) -> Iterator[Pair]:
    levels = [list(run) for _, run in groupby(range(len(boxes)), key=lambda at: boxes[at].shelf)]
    for above, below in pairwise(levels):
        lowest = [a for a in above if not any((a, other) in sound for other in above)]
        highest = [b for b in below if not any((other, b) in sound for other in below)]
        yield from ((a, highest[0]) for a in lowest)
        yield from ((lowest[0], b) for b in highest)
