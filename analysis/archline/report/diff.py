"""What `archline diff` prints, for a terminal or for a pull request."""

from collections.abc import Callable, Iterator, Sequence

from archline.api.queries.diff import DiffReport
from archline.api.results import Finding
from archline.report.listing import first_lines, indented
from archline.report.markdown_text import code_span
from archline.report.terminal_text import counted, printable
from archline.structure.difference import Cycles, Dependency, Shift

Quote = Callable[[str], str]
Bullet = tuple[str, list[str]]  # A line, and those beneath it.
TitledList = tuple[str, list[Bullet]]
LineOf = Callable[[str, str], int | None]  # Of the import behind a present edge.

_MOST_ITEMS = 12
_MOST_DETAILS = 3


def difference_text(difference: DiffReport, revision: str, line_of: LineOf, in_full: bool) -> str:
    lines = [*_verdict(difference), _summary(difference, printable(revision))]
    for title, items in _sections(difference, printable, line_of, in_full):
        lines += [
            "",
            title,
            *indented(line for head, details in items for line in (head, *indented(details))),
        ]
    return "\n".join(lines)


def difference_markdown(difference: DiffReport, revision: str, line_of: LineOf, in_full: bool) -> str:
    lines = ["## Architecture"]
    for paragraph in (*_verdict(difference), _summary(difference, code_span(revision))):
        lines += ["", paragraph]
    for title, items in _sections(difference, code_span, line_of, in_full):
        lines += ["", f"### {title}", ""]
        for head, details in items:
            lines += [f"- {head}", *(f"  - {detail}" for detail in details)]
    return "\n".join(lines)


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


def _verdict(difference: DiffReport) -> list[str]:
    """What got worse and what got better, in a line each."""
    worse = _phrases(
        (len(difference.new_findings), "new finding", ""),
        (len(difference.new_cycles.chains), "new import cycle", ""),
        (_mutual_pairs(difference.new_dependencies), "pair", " of subsystems now tied both ways"),
        (len(difference.exceptions), "new exception", ""),
    )
    better = _phrases(
        (len(difference.mended_findings), "finding", " mended"),
        (len(difference.broken_cycles.chains), "import cycle", " ended"),
        (_mutual_pairs(difference.removed_dependencies), "pair", " of subsystems no longer tied both ways"),
    )
    if worse or better:
        return [f"Worse: {worse or 'nothing'}.", f"Better: {better or 'nothing'}."]
    has_changed = any(_sections(difference, str, _no_line, False))
    return ["Nothing got worse or better." if has_changed else "The architecture is unchanged."]


def _phrases(*counts: tuple[int, str, str]) -> str:
    return ", ".join(counted(count, noun) + rest for count, noun, rest in counts if count)


def _mutual_pairs(dependencies: Sequence[Dependency]) -> int:
    return len({frozenset((each.source, each.target)) for each in dependencies if each.mutual})


def _no_line(source: str, target: str) -> None:
    return None


def _sections(difference: DiffReport, quote: Quote, line_of: LineOf, in_full: bool) -> Iterator[TitledList]:
    sections: dict[str, list[Bullet]] = {
        "New findings": [(_finding(each, quote), [quote(each.message)]) for each in difference.new_findings],
        "New import cycles": _cycles(difference.new_cycles, quote, line_of),
        "New exceptions": [
            (f"{quote(f'{each.path}:{each.line}')}: {quote(each.message)}", [])
            for each in difference.exceptions
        ],
        "Mended findings": [(_finding(each, quote), []) for each in difference.mended_findings],
        "Ended import cycles": _cycles(difference.broken_cycles, quote, _no_line),
        "New dependencies between subsystems": [
            _dependency(found, quote, line_of, "now both ways") for found in difference.new_dependencies
        ],
        "Removed dependencies between subsystems": [
            _dependency(found, quote, _no_line, "was both ways") for found in difference.removed_dependencies
        ],
        "Subsystems": _subsystems(difference, quote),
        "Files that changed subsystem": _shifts(difference.changed_subsystem, quote),
        "Files that changed layer": _shifts(difference.changed_layer, quote),
    }
    for title, items in sections.items():
        if items:
            yield title, items if in_full else _shortened(items)


def _finding(finding: Finding, quote: Quote) -> str:
    target = f" -> {quote(finding.target)}" if finding.target else ""
    return f"{quote(f'{finding.path}:{finding.line}')}{target} ({finding.code})"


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
