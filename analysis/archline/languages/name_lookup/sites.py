"""Gives recorded uses their lines and columns."""

from bisect import bisect_right
from itertools import accumulate

from archline.graph.imports import Import, Kind
from archline.languages.name_lookup.use_recorder import AccessUses


class Lines:
    """Of a text whose offsets count code points."""

    def __init__(self, text: str) -> None:
        self.starts = [0, *accumulate([len(line) + 1 for line in text.split("\n")])]

    def span(self, start: int, end: int) -> tuple[int, int, int, int]:
        starts = self.starts
        line, end_line = bisect_right(starts, start) - 1, bisect_right(starts, end) - 1
        return line, start - starts[line], end_line, end - starts[end_line]


def sites_in(lines: Lines, uses: AccessUses) -> tuple[Import, ...]:
    """The uses in the order of the text, as `Facts.imports` has them."""
    starts, kind, sites = lines.starts, Kind.RUNTIME, []
    for (scope, access_path), (count, start, end) in sorted(uses.items(), key=lambda use: use[1][1]):
        line = bisect_right(starts, start) - 1
        last = line if end < starts[line + 1] else bisect_right(starts, end) - 1
        column, end_column = start - starts[line], end - starts[last]
        sites.append(Import(access_path, (), kind, line, column, last, end_column, False, (scope, count)))
    return tuple(sites)
