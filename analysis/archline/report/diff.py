"""What `archline diff` prints, for a terminal or for a pull request."""

import re
from collections.abc import Callable, Iterator, Sequence

from archline.api.queries.diff import DiffReport
from archline.report.listing import first_lines, indented
from archline.report.terminal_text import counted, printable
from archline.structure.difference import Cycles, Dependency, Shift

Quote = Callable[[str], str]
Bullet = tuple[str, list[str]]  # A line, and those beneath it.
TitledList = tuple[str, list[Bullet]]
LineOf = Callable[[str, str], int | None]  # Of the import behind a present edge.

_MOST_ITEMS = 12
_MOST_DETAILS = 3


def difference_text(difference: DiffReport, revision: str, line_of: LineOf, in_full: bool) -> str:
    lines = [_summary(difference, printable(revision))]
    for title, items in _sections(difference, printable, line_of, in_full):
        lines += [
            "",
            title,
            *indented(line for head, details in items for line in (head, *indented(details))),
        ]
    return "\n".join([*lines, "", _verdict(difference)])


def difference_markdown(difference: DiffReport, revision: str, line_of: LineOf, in_full: bool) -> str:
    lines = ["## Architecture", "", _summary(difference, _code(revision))]
    for title, items in _sections(difference, _code, line_of, in_full):
        lines += ["", f"### {title}", ""]
        for head, details in items:
            lines += [f"- {head}", *(f"  - {detail}" for detail in details)]
    return "\n".join([*lines, "", _verdict(difference)])


def _code(text: str) -> str:
    """A code span, in which no markup, link or mention takes effect."""
    text = printable(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _summary(difference: DiffReport, revision: str) -> str:
    added, removed, renamed = difference.added_files, difference.removed_files, difference.renamed_files
    files = _counts("file", added=len(added), removed=len(removed), renamed=len(renamed))
    imports = _counts(
        "import",
        added=difference.added_imports,
        removed=difference.removed_imports,
        broken=difference.broken_imports,
    )
    return f"Since {revision}: {'; '.join(filter(None, (files, imports))) or 'the same files and imports'}."


def _counts(noun: str, **counts: int) -> str:
    sizes = [(count, verb) for verb, count in counts.items() if count]
    return ", ".join(f"{f'{n:,}' if at else counted(n, noun)} {verb}" for at, (n, verb) in enumerate(sizes))


def _verdict(difference: DiffReport) -> str:
    scores = difference.similarity
    measures = f"MoJo {scores.mojo:,}, EdgeSim {scores.edgesim:.1f}%, MeCl {scores.mecl_min:.1f}%"
    if any(_sections(difference, str, _no_line, False)):
        return f"Subsystems then and now: {measures}."
    return f"The architecture is unchanged ({measures})."


def _no_line(source: str, target: str) -> None:
    return None


def _sections(difference: DiffReport, quote: Quote, line_of: LineOf, in_full: bool) -> Iterator[TitledList]:
    sections: dict[str, list[Bullet]] = {
        "New exceptions": [
            (f"{quote(f'{each.path}:{each.line}')}: {quote(each.message)}", [])
            for each in difference.exceptions
        ],
        "Subsystems": _subsystems(difference, quote),
        "New dependencies between subsystems": [
            _dependency(found, quote, line_of, "now both ways") for found in difference.new_dependencies
        ],
        "Removed dependencies between subsystems": [
            _dependency(found, quote, _no_line, "was both ways") for found in difference.removed_dependencies
        ],
        "New import cycles": _cycles(difference.new_cycles, quote, line_of),
        "Broken import cycles": _cycles(difference.broken_cycles, quote, _no_line),
        "Files that changed subsystem": _shifts(difference.changed_subsystem, quote),
        "Files that changed layer": _shifts(difference.changed_layer, quote),
    }
    for title, items in sections.items():
        if items:
            yield title, items if in_full else _shortened(items)


def _subsystems(difference: DiffReport, quote: Quote) -> list[Bullet]:
    lines = [
        *(f"{quote(name)} is new" for name in difference.added_subsystems),
        *(f"{quote(name)} is gone" for name in difference.removed_subsystems),
        *(f"{quote(old)} is now {quote(new)}" for old, new in difference.renamed_subsystems.items()),
    ]
    return [(line, []) for line in lines]


def _shortened(items: list[Bullet]) -> list[Bullet]:
    kept = [(head, first_lines(details, _MOST_DETAILS)) for head, details in items[:_MOST_ITEMS]]
    return kept if len(kept) == len(items) else [*kept, (f"and {len(items) - len(kept):,} more", [])]


def _import(source: str, target: str, quote: Quote, line_of: LineOf) -> str:
    line = line_of(source, target)
    return f"{quote(f'{source}:{line}' if line else source)} -> {quote(target)}"


def _dependency(dependency: Dependency, quote: Quote, line_of: LineOf, if_mutual: str) -> Bullet:
    notes = ", ".join(["types only"] * dependency.type_only + [if_mutual] * dependency.mutual)
    head = f"{quote(dependency.source)} -> {quote(dependency.target)}" + (f" ({notes})" if notes else "")
    return head, [_import(source, target, quote, line_of) for source, target in dependency.imports]


def _cycles(cycles: Cycles, quote: Quote, line_of: LineOf) -> list[Bullet]:
    return [
        (_import(source, way_back[0], quote, line_of), ["and back: " + " -> ".join(map(quote, way_back))])
        for source, *way_back in cycles.chains
    ]


def _shifts(shifts: Sequence[Shift], quote: Quote) -> list[Bullet]:
    paths: dict[tuple[str, str], list[str]] = {}
    for shift in shifts:
        paths.setdefault((shift.before, shift.after), []).append(quote(shift.path))
    return [
        (f"from {quote(before)} to {quote(after)}", paths[before, after]) for before, after in sorted(paths)
    ]
