"""Divides Python code into statements by its indentation, so that each can be parsed alone.

A half-typed statement, or one in syntax newer than our interpreter, then costs only itself. And the body of
a function, which is most of any file, need not be parsed at all.
"""

import ast
import re
import warnings
from functools import cache, lru_cache

from archline.languages.python.lexing import find, search_pattern

_FIRST_INDENT = re.compile(r"(?m)^[ \t]*+(?=[^\s#])")
_CONTINUES = r"(?:else|elif|except|finally)\b"
_DEFINITION = re.compile(r"[ \t]*+(?:async[ \t]++)?(?:def|class)[ \t]")
_TYPE_PARAMETERS = re.compile(r"\A(\s*+(?:async\s++)?(?:def|class)\s++\w++)\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]")
_STARTS_ANEW = re.compile(r"[ \t]*+(?:@|(?:def|class|import|from|try|with|while)\b)")


@lru_cache(32)
def _line_starts(indent: str) -> re.Pattern[str]:
    return search_pattern(r"\n", rf"{indent}(?!{_CONTINUES})[^\s#)\]}}]", r"(?P<end>\n)")


@cache
def _brackets() -> re.Pattern[str]:
    return search_pattern(r"\n()\[\]{}", "", r"(?P<mark>[\n()\[\]{}])")


def split(block: str) -> list[str]:
    """The statements of a block, each with all that is indented below it. A decorator counts as one."""
    if not (first := _FIRST_INDENT.search(block)):
        return []
    ends = [match.end() for match in find(_line_starts(first[0]), block, first.end(), len(block))]
    pieces = [block[start:end] for start, end in zip([first.start(), *ends], [*ends, None], strict=True)]
    statements: list[str] = []
    depth = 0  # Between brackets, a line can have any indentation.
    for piece in pieces:
        if depth > 0 and not _STARTS_ANEW.match(piece):
            statements[-1] += piece
        else:
            statements.append(piece)
            depth = 0
        depth += 0 if is_definition(piece) else _brackets_opened(piece)
    return statements


def _brackets_opened(code: str) -> int:
    if sum(map(code.count, "([{")) == sum(map(code.count, ")]}")):
        return 0
    marks = [match["mark"] for match in find(_brackets(), code, 0, len(code))]
    return sum((mark in "([{") - (mark in ")]}") for mark in marks)


def is_definition(statement: str) -> bool:
    return _DEFINITION.match(statement) is not None


def header_and_body(definition: str) -> tuple[str, str]:
    """The first logical line of a function or a class, and the rest."""
    depth = 0
    for match in find(_brackets(), definition, 0, len(definition)):
        depth += (match["mark"] in "([{") - (match["mark"] in ")]}")
        if match["mark"] == "\n" and depth <= 0:
            return definition[: match.end()], definition[match.end() :]
    return definition, ""


def parse(statement: str) -> list[ast.stmt] | None:
    """None if it is broken. Type parameters are dropped, as they run nothing and need Python 3.12."""
    code = _TYPE_PARAMETERS.sub(r"\1", statement)
    is_indented = code.startswith((" ", "\t"))
    try:
        with warnings.catch_warnings(action="ignore"):  # Such as those on invalid escapes.
            body = ast.parse(f"if 1:\n{code}" if is_indented else code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return body[0].body if is_indented and isinstance(body[0], ast.If) else body
