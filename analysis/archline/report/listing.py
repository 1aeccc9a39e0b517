"""Long lists of files, cut down to a few lines."""

from collections import Counter
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from archline.graph.paths import ancestors
from archline.report.terminal_text import aligned, counted, printable

Label = TypeVar("Label", bound=Hashable)

WIDTH = 100


def largest_parts(labels: Mapping[str, Label]) -> dict[Label, Counter[str]]:
    """For each label, the largest folders of several files wholly in it, and its other files, with sizes."""
    labels_in: dict[str, set[Label]] = {}
    sizes: Counter[str] = Counter()
    for path, label in labels.items():
        for folder in ancestors(path):
            sizes[folder] += 1
            labels_in.setdefault(folder, set()).add(label)
    parts: dict[Label, Counter[str]] = {}
    for path, label in labels.items():
        whole = [above for above in ancestors(path) if above and len(labels_in[above]) == 1 < sizes[above]]
        parts.setdefault(label, Counter())[f"{whole[-1]}/" if whole else path] += 1
    return parts


def filled(parts: Counter[str], width: int, most_lines: int | None) -> list[str]:
    """As many of the names as fit in the lines, largest first, and a count of the rest."""
    lines: list[str] = []
    left = parts.total()
    for name, size in parts.most_common():
        entry = printable(name) + (f" ({size:,})" if name.endswith("/") else "")
        if lines and len(lines[-1]) + 2 + len(entry) <= width:
            lines[-1] += f"  {entry}"
        elif len(lines) != most_lines:
            lines.append(entry)
        else:
            return [*lines, f"and {counted(left, 'more file')}"]
        left -= size
    return lines


def first_lines(lines: Sequence[str], most: int | None) -> list[str]:
    return first_rows([[line] for line in lines], most)


def first_rows(rows: Sequence[Sequence[str]], most: int | None, right: Container[int] = ()) -> list[str]:
    """Aligned after the cut. If that is too wide, each cell after the first goes on a line beneath it."""
    shown = rows if most is None or len(rows) <= most + 1 else rows[:most]
    lines = aligned(shown, right)
    if not right and max(map(len, lines), default=0) > WIDTH - 2:
        lines = [("  " if at else "") + printable(cell) for row in shown for at, cell in enumerate(row)]
    return lines if shown is rows else [*lines, f"and {len(rows) - len(shown):,} more"]


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def section(title: str, lines: Sequence[str]) -> list[str]:
    """Nothing at all if there are no lines."""
    return ["", title, *indented(lines)] if lines else []
