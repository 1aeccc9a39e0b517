"""Gives recorded uses their lines and columns."""

from archline.graph.imports import Import, Kind
from archline.languages.lines import Lines
from archline.languages.name_lookup.use_recorder import AccessUses


def sites_in(lines: Lines, uses: AccessUses) -> tuple[Import, ...]:
    """The uses in the order of the text, as `Facts.imports` has them."""
    kind, sites = Kind.RUNTIME, []
    for (scope, access_path), (count, start, end) in sorted(uses.items(), key=lambda use: use[1][1]):
        line, column, last, end_column = lines.span(start, end)
        sites.append(Import(access_path, (), kind, line, column, last, end_column, False, (scope, count)))
    return tuple(sites)
