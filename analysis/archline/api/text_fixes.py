"""The quick fixes that change a few words: a misspelt name, and an exception that excuses nothing."""

import re
from difflib import get_close_matches

from msgspec import Struct

from archline.api.ignore_edits import differs_only_in_comments
from archline.errors import suggestion_in
from archline.languages.registry import language_of
from archline.rules.findings import Finding, Span
from archline.rules.unused_ignores import EXCUSES_NOTHING
from archline.settings.toml_walk import tokens_of
from archline.workspace.file_scan import text_of

_QUOTED = re.compile(r"(?<!\w)'([^']+)'")
_DIRECTIVE = re.compile(r"(?:#|//|\*|<!--)[ \t]*(?:archline:[ \t]*ignore|tach-ignore)")
_NEXT_COMMENT = re.compile(r"(?<=[ \t])#[ \t]*[a-z]")  # Python's tools put several on a line.


class TextFix(Struct, frozen=True):
    title: str
    span: Span
    text: str = ""  # What takes the span's place.


def text_fix(finding: Finding, text: str) -> TextFix | None:
    """`text` is that of the finding's file."""
    lines = text_of(text).split("\n")
    if finding.span.line >= len(lines):
        return None
    if suggestion := suggestion_in(finding.message):
        return _respelling(finding, lines[finding.span.line], suggestion)
    if finding.code != "unused-ignore":
        return None
    if language_of(finding.path) is None:
        span = _entry(finding, lines)
        return TextFix("Remove this unused exception", _with_emptied_line(span, lines)) if span else None
    if finding.message != EXCUSES_NOTHING or not (span := _directive(finding.span, lines[finding.span.line])):
        return None
    span = _with_emptied_line(span, lines)
    is_safe = differs_only_in_comments(finding.path, "\n".join(lines), _without(span, lines))
    return TextFix("Remove this unused comment", span) if is_safe else None


def _respelling(finding: Finding, line: str, suggestion: str) -> TextFix | None:
    """The misspelt name is that among the message's quotations which is underlined and most alike."""
    span, places = finding.span, {}
    end = span.end_column if span.end_line == span.line else len(line)
    for name in {*_QUOTED.findall(finding.message)} - {suggestion}:
        if found := re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])").search(line, span.column, end):
            places[name] = found
    if not places or re.search(r"""["'\\]""", suggestion) or not suggestion.isprintable():
        return None
    start, end = places[get_close_matches(suggestion, list(places), 1, cutoff=0)[0]].span()
    return TextFix(f"Change to '{suggestion}'", Span(span.path, span.line, start, span.line, end), suggestion)


def _directive(comment: Span, line: str) -> Span | None:
    """The whole comment, or only our words if other tools have some in it too."""
    if not (ours := _DIRECTIVE.search(line, comment.column)):
        return None
    start, end, is_first = (
        ours.start(),
        comment.end_column,
        not line[comment.column : ours.start()].strip("/*#"),
    )
    if line.startswith(("/*", "<!--"), comment.column):
        if not (is_first and line.endswith(("*/", "-->"), 0, end)):
            return None
    elif line[comment.column] == "#" and (other := _NEXT_COMMENT.search(line, ours.end())):
        return Span(comment.path, comment.line, start, comment.line, other.start())
    start = comment.column if is_first else start
    # In the middle of a line, the space before it may part two words.
    is_parted = line[end : end + 1] in ("", " ", ")", ";", ",", "}")
    return Span(
        comment.path, comment.line, len(line[:start].rstrip()) if is_parted else start, comment.line, end
    )


def _entry(finding: Finding, lines: list[str]) -> Span | None:
    """An entry of a list, with its comma in TOML. In an INI file, it is the rest of its line."""
    span, line = finding.span, lines[finding.span.line]
    start, end = span.column, len(line)
    if span.path.endswith(".toml"):
        offset = sum(len(each) + 1 for each in lines[: span.line])
        items = (each for each in tokens_of("\n".join(lines)) if isinstance(each.keys[-1], int))
        item = next((each for each in items if 0 < offset + start - each.start < len(each.text)), None)
        if item is None or "\n" in item.text:
            return None
        start, end = item.start - offset, item.start - offset + len(item.text)
        if comma := re.compile(r"[ \t]*,[ \t]*").match(line, end):
            end = comma.end()
        elif not re.match(r"(?:\s|#.*)*+]", "\n".join([line[end:], *lines[span.line + 1 :]])):
            return None  # Its comma is on a later line.
        else:
            start = len(re.sub(r",[ \t]*$", "", line[:start]))
    return Span(span.path, span.line, start, span.line, end)


def _with_emptied_line(span: Span, lines: list[str]) -> Span:
    line = lines[span.line]
    is_emptied = not (line[: span.column] + line[span.end_column :]).strip() and span.line + 1 < len(lines)
    return Span(span.path, span.line, 0, span.line + 1, 0) if is_emptied else span


def _without(span: Span, lines: list[str]) -> str:
    joined = lines[span.line][: span.column] + lines[span.end_line][span.end_column :]
    return "\n".join([*lines[: span.line], joined, *lines[span.end_line + 1 :]])
