"""Tells code from strings, comments and templates without a parser, where the text leaves no doubt."""

import re
from bisect import bisect_right
from functools import lru_cache

# A part of a line in which no string or comment is open. It stops at a slash, which may begin a regex.
_CODE = re.compile(rb"""(?:[^"'`/*\\]++|"[^"\\]*+"|'[^'\\]*+')*+""")
_SHORT_TEXT = re.compile(rb"""//.*+|"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'""")
# The `%b` stands for a template within a hole. Three levels are followed.
_TEMPLATE = rb"`(?:[^`\\$]++|\\.|\$(?!\{)|\$\{(?:[^`{}]++|\{[^`{}]*+\}|%b)*+\})*+`"
_LONG_TEXT = re.compile(rb"/\*.*?\*/|" + _TEMPLATE % (_TEMPLATE % (_TEMPLATE % b"(?!)")), re.DOTALL)
_LONG_TEXT_START = re.compile(rb"`|/\*")


def is_plain_code(data: bytes, offset: int) -> bool:
    """Is the offset surely in no string, comment or template? Prose in JSX passes for code."""
    line = data.rfind(b"\n", 0, offset) + 1
    bounds = _long_text_bounds(data)
    return bisect_right(bounds, line - 1) % 2 == 0 and _CODE.fullmatch(data, line, offset) is not None


@lru_cache(1)
def _long_text_bounds(data: bytes) -> list[int]:
    """Where each template and block comment starts and ends. The first that is in doubt gets no end."""
    bounds: list[int] = []
    offset = 0
    while opening := _LONG_TEXT_START.search(data, offset):
        start = opening.start()
        code = _CODE.match(data, max(offset, data.rfind(b"\n", offset, start) + 1), start)
        end_of_code = code.end() if code else offset
        if short := _SHORT_TEXT.match(data, end_of_code):  # It may hold the opening.
            offset = short.end()
            continue
        text = _LONG_TEXT.match(data, start)
        if not text or (end_of_code < start and b"\n" in text[0]):
            return [*bounds, start]
        bounds += text.span()
        offset = text.end()
    return bounds
