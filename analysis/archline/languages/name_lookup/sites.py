"""Gives recorded uses their lines and columns."""

from msgspec.structs import replace

from archline.graph.imports import Import, Kind
from archline.languages.lines import Lines
from archline.languages.name_lookup.use_recorder import AccessUses
from archline.languages.protocol import Facts


def sites_in(lines: Lines, uses: AccessUses) -> tuple[Import, ...]:
    """The uses in the order of the text, as `Facts.imports` has them."""
    kind, sites = Kind.RUNTIME, []
    for (scope, access_path), (count, start, end) in sorted(uses.items(), key=lambda use: use[1][1]):
        line, column, last, end_column = lines.span(start, end)
        sites.append(Import(access_path, (), kind, line, column, last, end_column, False, (scope, count)))
    return tuple(sites)


def unfollowed_site(what: str, span: tuple[int, int, int, int], name: str = "") -> Import:
    """A place that may hide a use. If it gives a name, it does so only where that is the project's."""
    return Import(what, (), Kind.RUNTIME, *span, True, name)


def without_unfollowed(facts: Facts) -> tuple[Facts, tuple[Import, ...]]:
    """Parts off the `unfollowed_site`s, which come last."""
    end = len(facts.imports)
    while end and facts.imports[end - 1].is_call:
        end -= 1
    return replace(facts, imports=facts.imports[:end]), facts.imports[end:]
