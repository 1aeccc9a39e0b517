"""What a move changes, in words."""

from collections.abc import Sequence
from itertools import groupby

from archline.api.refactorings import Refactoring
from archline.api.results import Finding
from archline.languages.registry import language_of
from archline.report.listing import first_lines, section
from archline.report.terminal_text import counted, printable

_MOST_ROWS = 20
_LONGEST_QUOTE = 100
_MOST_QUOTES = 3  # From one file that is not code, such as a catalogue of translations.


def move_text(move: Refactoring, is_applied: bool) -> str:
    if is_applied:
        head = [f"{move.title.replace('Move', 'Moved', 1)}.", *_files(move)]
    elif move.not_rewritten:
        languages = " or ".join(move.not_rewritten)
        head = [
            f"{move.title}: nothing was rewritten, as Archline does not change {languages}.",
            *_files(move),
        ]
    else:
        head = [*diff_lines(move), "", f"{move.title}: nothing was written, as this is a dry run."]
    return "\n".join([*head[:-1], printable(head[-1]), *effect_lines(move), *doubt_lines(move)])


def diff_lines(refactoring: Refactoring) -> list[str]:
    lines = refactoring.diff.replace("\r\n", "\n").removesuffix("\n").split("\n")
    return ["\t".join(map(printable, line.split("\t"))) for line in lines]


def effect_lines(refactoring: Refactoring) -> list[str]:
    before, after = refactoring.tangled_before, refactoring.tangled_after
    lines = [
        *section("Findings that end", _rows(refactoring.ended_findings)),
        *section("New findings", _rows(refactoring.new_findings)),
    ]
    if before != after:
        lines += ["", f"Files in cycles: {before:,} before, and {after:,} after."]
    return lines or ["", "No finding comes or goes, and as many files are in cycles as before."]


def doubt_lines(refactoring: Refactoring) -> list[str]:
    """Code comes first, in full. No file is left out, as the list cannot be had again after a move."""
    rows = []
    in_order = sorted(refactoring.doubts, key=lambda each: language_of(each.path) is None)
    for path, group in groupby(in_order, lambda each: each.path):
        quotes = [f"{path}:{each.line}: {each.text[:_LONGEST_QUOTE]}" for each in group]
        is_short = language_of(path) or len(quotes) <= _MOST_QUOTES
        rows += quotes if is_short else [f"{quotes[0]} (and {counted(len(quotes) - 1, 'more line')})"]
    return section("These may refer to what moved, and were left as they are", list(map(printable, rows)))


def _files(move: Refactoring) -> list[str]:
    made = [f"Created {', '.join(map(printable, move.created))}."] if move.created else []
    return [*made, *([f"Rewrote {counted(len(move.edited), 'file')}."] if move.edited else [])]


def _rows(findings: Sequence[Finding]) -> list[str]:
    rows = [
        f"{each.path}:{each.line} -> {each.target} [{each.code}{', hint' * (each.severity == 'hint')}]"
        if each.target
        else str(each)
        for each in findings
    ]
    return first_lines(list(map(printable, rows)), _MOST_ROWS)
