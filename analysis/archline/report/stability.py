"""What `archline stability` prints."""

from archline.report.listing import first_rows, section
from archline.report.terminal_text import aligned, counted
from archline.structure.stability import BINS, MEASURES, Condition, Distribution, Study

_HEADINGS = ("precision/recall", "MoJo quality", "EdgeSim", "MeCl")
_MOST_DRIFTING = 12
_BAR = 12


def stability_text(study: Study, search: str, in_full: bool) -> str:
    first = study.conditions[0]
    files = f"{counted(study.files, 'file')}, {len(study.special):,} of them special"
    means = [
        [_title(condition), *(f"{s.mean:.1f} ± {s.deviation:4.1f}" for s in _distributions(condition))]
        for condition in study.conditions
    ]
    ranges = ["range, all files", *(f"{s.least:.1f} - {s.most:.1f}" for s in _distributions(first))]
    drifting = [
        (f"{share:.0f}%", path, "special" if path in study.special else "")
        for path, share in first.drift.items()
    ]
    return "\n".join(
        [
            f"{study.runs:,} runs of {search} on {files}; {counted(study.pairs, 'pair')} compared",
            "",
            *aligned([["agreement, %", *_HEADINGS], *means, ranges], right=range(1, 5)),
            *section("Pairs of runs by agreement, all files", _histogram(first, study.pairs)),
            *section(
                f"{counted(len(drifting), 'drifting file')}, by the share of pairs in which each moves",
                first_rows(drifting, None if in_full else _MOST_DRIFTING, right=[0]),
            ),
            *([] if drifting else ["", "No file drifts."]),
        ]
    )


def _distributions(condition: Condition) -> list[Distribution]:
    return [condition.measures[name] for name in MEASURES]


def _title(condition: Condition) -> str:
    files = "without special" if condition.special_removed else "all files"
    return f"{files}, isomorphic" if condition.isomorphic else files


def _histogram(condition: Condition, pairs: int) -> list[str]:
    rows = [["%", *_HEADINGS]]
    columns = [distribution.histogram for distribution in _distributions(condition)]
    used = [tens for tens in range(BINS) if any(column[tens] for column in columns)]
    for tens in range(used[-1], used[0] - 1, -1):
        bars = ["#" * -(-_BAR * column[tens] // pairs) + f" {column[tens]:,}" for column in columns]
        cells = [bar if column[tens] else "" for bar, column in zip(bars, columns, strict=True)]
        rows.append(["100" if tens == BINS - 1 else f"{tens * 10}-{tens * 10 + 9}", *cells])
    return aligned(rows, right=[0])
