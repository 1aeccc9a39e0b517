"""Accepts a finding with a comment."""

import re

from msgspec.structs import replace

from archline.graph.imports import Import
from archline.languages.protocol import Facts, Insertion
from archline.languages.registry import reader_of
from archline.rules.codes import NOT_ON_IMPORTS
from archline.rules.findings import Finding
from archline.rules.ignore_comments import ignores_in
from archline.workspace.file_scan import scan, text_of


def ignore_edit(finding: Finding, text: str, reason: str) -> Insertion | None:
    """A comment that excuses the finding in this text of its file, or None if there is no place for one.

    The language proposes places. Each is tried, and the first is taken where the comment works and nothing
    else changes.
    """
    path, is_on_file = finding.span.path, finding.code == "misplaced-file"
    if not is_on_file and (finding.target is None or finding.code in NOT_ON_IMPORTS):
        return None
    if (before := _facts(path, text)) is None:
        return None
    start = finding.span.line, finding.span.column
    number = next((at for at, site in enumerate(before.imports) if (site.line, site.column) == start), None)
    if is_on_file:
        number = None
    elif number is None:
        return None  # The text has changed since the finding was made.
    lines, words = text_of(text).split("\n"), f"archline: ignore[{finding.code}] {reason}".rstrip()
    site = None if number is None else before.imports[number]
    for insertion in reader_of(path).comment_places(path, lines, site, words):
        if (insertion.line, insertion.column) == (0, 0) and text.startswith("\ufeff"):
            continue  # A byte order mark must stay first.
        after = _facts(path, _inserted(lines, insertion))
        if after and _without_places(after) == _without_places(before):
            moved = None if number is None else after.imports[number]
            if _adds_ignore(before, after, finding.code, moved):
                return replace(insertion, text=insertion.text.replace("\n", _line_end(text)))
    return None


def differs_only_in_comments(path: str, text: str, edited: str) -> bool:
    """As far as a scan can tell."""
    before, after = _facts(path, text), _facts(path, edited)
    return bool(before and after and _without_places(before) == _without_places(after))


def _facts(path: str, text: str) -> Facts | None:
    result = scan(path, text)
    return result.facts if result else None


def _inserted(lines: list[str], insertion: Insertion) -> str:
    number, line = insertion.line, lines[insertion.line]
    edited = line[: insertion.column] + insertion.text + line[insertion.column :]
    return "\n".join([*lines[:number], edited, *lines[number + 1 :]])


def _without_places(facts: Facts) -> Facts:
    """What a new comment must leave as it was."""
    imports = tuple(replace(site, line=0, column=0, end_line=0, end_column=0) for site in facts.imports)
    return replace(facts, imports=imports, comments=())


def _adds_ignore(before: Facts, after: Facts, code: str, site: Import | None) -> bool:
    """Is there one more ignore comment, which is for this code and covers the import, if there is one?"""
    earlier, ignores = ignores_in(before.comments, with_tach=True), ignores_in(after.comments, with_tach=True)
    return len(ignores) == len(earlier) + 1 and any(
        code in ignore.codes
        and (site is None or site.line <= ignore.line <= site.end_line)
        and "\n" not in ignore.comment.text  # Else it has landed inside another comment.
        for ignore in ignores
    )


def _line_end(text: str) -> str:
    first = re.search(r"\r\n?|\n", text)
    return first[0] if first else "\n"
