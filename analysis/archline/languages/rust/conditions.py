"""Finds the parts of a file that are compiled only for tests."""

import re

from archline.languages.rust.lexing import Source, balanced

_PARENS, _BRACKETS = balanced("(", ")", 8), balanced("[", "]", 4)
_ATTRIBUTE = re.compile(
    rf"#(?P<inner>!)?\[\s*+(?:(?P<name>cfg|cfg_attr)\s*+(?=[^\]#]*?test\b)(?P<condition>{_PARENS})"
    rf"|(?:\w++::)*+(?:test|bench|rstest|test_case)\b(?:{_PARENS})?)\s*+\]"
)
_ITEM_START = (
    r"(?:pub\b\s*+(?:\([^()]*+\))?\s*+)?(?:fn|impl|struct|enum|trait|type|const|static|async|unsafe|let)\b"
)
# What an attribute applies to, up to its end or its body. A comma ends a field or an arm, but no item.
_SUBJECT = re.compile(
    rf"(?:\s*+#{_BRACKETS})*+\s*+(?:{_ITEM_START}(?:[^;{{}}(\[]++|{_PARENS}|{_BRACKETS})*+"
    rf"|(?:[^,;{{}}()\[<]++|{_PARENS}|{_BRACKETS}|{balanced('<', '>', 4, ';{}')}|<)*+)"
)
_TERM = re.compile(rf"(\w++)\s*+({_PARENS})?")


def bounds_of_tests(source: Source) -> list[int]:
    """The offsets at which code for tests starts and ends, by turns."""
    bounds: list[int] = []
    code, end = source.code, 0
    while found := _ATTRIBUTE.search(code, end):
        start, end = found.span()
        if found["condition"] and not _needs_tests(*_TERM.findall(found["condition"])[0]):
            continue
        if found["name"] != "cfg_attr":
            end = max(end, _enclosing_end(source, start) if found["inner"] else _subject_end(source, end))
        bounds += start, end
    return bounds


def _needs_tests(name: str, arguments: str) -> bool:
    """Is this condition false outside tests?"""
    if name not in ("all", "any"):
        return name in ("test", "doctest")
    verdicts = [_needs_tests(*term) for term in _TERM.findall(arguments)]
    return any(verdicts) if name == "all" else bool(verdicts) and all(verdicts)


def _subject_end(source: Source, start: int) -> int:
    subject = _SUBJECT.match(source.code, start)
    end = subject.end() if subject else start
    return source.group_end(end, len(source.code)) if source.code.startswith("{", end) else end


def _enclosing_end(source: Source, start: int) -> int:
    """An inner attribute stands first in its file, or in its braces."""
    brace = source.code.rfind("{", 0, start)
    return len(source.code) if brace < 0 else source.group_end(brace, len(source.code))
