"""Finds things in Python code while passing over strings and comments, without parsing.

Nearly all of the text is consumed inside one possessive pattern, which is what makes it fast, and
nothing depends on the code being valid.
"""

import re
from collections.abc import Iterator

_AFTER_TEMPLATE_PREFIX = r"(?:(?<=\W[fFtT].)|(?<=\W[rR][fFtT].)|(?<=\W[fFtT][rR].))"
_TEMPLATE_PREFIX = re.compile(_AFTER_TEMPLATE_PREFIX)
_MARK = re.compile(r"""\\[^{}]|\{\{|\"\"\"|'''|["'{}\n]""")
_DEEPEST_NESTING = 20
_LONGEST_FIELD = 2000
_MOST_BROKEN = 10  # A broken f-string is read twice. After this many, all are read as plain strings.


def _ordinary_string(quote: str) -> str:
    """A pattern for any string but an f-string or t-string that has its own quote inside a field."""
    q = quote
    field = rf"\{{\{{|\{{[^{{}}{q}\n]*+\}}"
    template = rf"{q}{q}(?:[^{q}\\{{]++|\\[^{{]?|{field}|{q}(?!{q}{q}))*+{q}{q}{q}"
    template += rf"|(?!{q}{q})(?:[^{q}\\{{\n]++|\\[^{{]?|{field})*+{q}"
    plain = rf"{q}{q}(?:[^{q}\\]++|\\.|{q}(?!{q}{q}))*+{q}{q}{q}|(?!{q}{q})(?:[^{q}\\\n]++|\\.)*+{q}?"
    return rf"{q}(?:(?!{_AFTER_TEMPLATE_PREFIX})(?:{plain})|{_AFTER_TEMPLATE_PREFIX}(?:{template}))"


def search_pattern(starts: str, ahead: str, wanted: str) -> re.Pattern[str]:
    """A pattern for `find`, which skips strings, comments and other code.

    It stops at any of the characters `starts` if the pattern `ahead` follows. There it tries the pattern
    `wanted`, which begins with that character and must hold a named group.
    """
    strings = "|".join(map(_ordinary_string, "\"'"))
    comment = rf"\#(?!{ahead})[^\n]*+" if starts == "#" else rf"[{starts}](?!{ahead})|\#[^\n]*+"
    skipped = rf"""(?:[^"'\#\\{starts}]++|{comment}|{strings}|\\.?)*+"""
    return re.compile(rf"""{skipped}(?:{wanted}|(?P<quote>["'])|.|\Z)""", re.DOTALL)


def find(pattern: re.Pattern[str], text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """The matches of a `search_pattern`, from a `start` that is outside any string."""
    broken = 0
    while start < end:
        resume, start = start, end
        for match in pattern.finditer(text, resume, end):
            if (group := match.lastgroup) == "quote":
                opening = match.end() - 1
                closing = _string_end(text, opening, end, _DEEPEST_NESTING) if broken < _MOST_BROKEN else None
                start, broken = closing or _plain_string_end(text, opening), broken + (not closing)
                break
            if group:
                yield match


def _plain_string_end(text: str, start: int) -> int:
    """The end of a string, read without its fields. One that is never closed ends with its line."""
    return _string_end(text, start, len(text), 0) or text.find("\n", start) % (len(text) + 1)


def _string_end(text: str, start: int, limit: int, nesting: int) -> int | None:
    """The end of a string, or None if it is broken. Fields are followed to a depth of `nesting`."""
    quote = text[start] * 3 if text.startswith(text[start] * 3, start) else text[start]
    has_fields = nesting and _TEMPLATE_PREFIX.match(text, start + 1)
    position = start + len(quote)
    while mark := _MARK.search(text, position, limit):
        if mark[0].startswith(quote):
            return mark.start() + len(quote)
        if mark[0] == "\n" and len(quote) == 1:
            return None
        position = mark.end()
        if mark[0] == "{" and has_fields:
            if not (end := _field_end(text, position, min(limit, position + _LONGEST_FIELD), nesting - 1)):
                return None
            position = end
    return None


def _field_end(text: str, position: int, limit: int, nesting: int) -> int | None:
    depth = 1
    while mark := _MARK.search(text, position, limit):
        position = mark.end()
        if mark[0][0] in "\"'":
            if not (end := _string_end(text, mark.start(), limit, nesting)):
                return None
            position = end
        depth += mark[0].count("{") - (mark[0] == "}")
        if not depth:
            return position
    return None


def extent(source: str) -> tuple[int, int]:
    """The number of line ends in a piece of text, and the length of its last line."""
    return source.count("\n"), len(source) - source.rfind("\n") - 1
