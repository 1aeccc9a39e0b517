"""Works out an import's kind from the blocks around it, such as a function or an `if TYPE_CHECKING`."""

import re
from collections.abc import Collection
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from archline.graph.imports import Kind
from archline.languages.python.lexing import find, search_pattern

if TYPE_CHECKING:
    import ast

_KEYWORD = r"(?:def|class|if|elif|else|try|except|finally|for|while|with|match|case)\b"
_CONDITION = re.compile(
    r"""(?:\[[^\[\]\n]{0,80}+\]|"[^"\n]{0,80}+"|'[^'\n]{0,80}+'|[^:#]|\#[^\n]{0,200}+){1,400}+(?=:)"""
)
_LONGEST_HEADER = 400
_INDENT = re.compile(r"[ \t\f]{0,1000}+")  # Bounded, as it is read again for each statement on its line.
_IS_MAIN = re.compile(r"""\s*+__name__\s*+==\s*+(["'])__main__\1\s*+""")
_FLAGS = frozenset({"TYPE_CHECKING", "MYPY"})


@cache
def _headers() -> re.Pattern[str]:
    prefix = r"(?:async[ \t]++)?"
    return search_pattern(
        r"\n", rf"[ \t\f]*+{prefix}{_KEYWORD}", rf"\n(?P<indent>[ \t\f]*+){prefix}(?P<word>{_KEYWORD})"
    )


@cache
def _brackets() -> re.Pattern[str]:
    return search_pattern(r"\n()\[\]{}", "", r"(?P<mark>[\n()\[\]{}])")


class BlockTracker:
    """Follows the block headers of a text, but only as far as it is asked to."""

    def __init__(self, text: str, flag_aliases: Collection[str]) -> None:
        self._text, self._aliases = text, flag_aliases
        self._position = 0
        self._header_line = -1
        self._line = 0  # The start of a logical line, and how far it has been followed.
        self._line_end = 0
        # For each open block: its indent, its kind, and the kind of an `else` after it.
        self._open: list[tuple[int, Kind, Kind]] = []

    def kind_at(self, position: int, line_start: int, top_level: int, is_statement: bool) -> Kind:
        """The kind of an import at this position. Each call must have a later position than the last.

        `top_level` is an earlier position that is known to be outside all blocks.
        """
        text = self._text
        if top_level > self._position:
            self._position, self._open = top_level, []
        for header in _still_open(list(find(_headers(), text, self._position, position))):
            self._enter(header)
        self._position = position
        if not (is_statement and _INDENT.fullmatch(text, line_start, position)):
            line_start = self._logical_line(max(self._header_line, top_level), position)
        if line_start != self._header_line:
            self._leave(_width(text, line_start))
        return self._open[-1][1] if self._open else Kind.RUNTIME

    def _logical_line(self, known_start: int, position: int) -> int:
        """Where the statement that runs up to here began, which may be some lines above."""
        if known_start > self._line_end:
            self._line = self._line_end = known_start
        depth = 0
        for mark in find(_brackets(), self._text, self._line_end, position):
            if mark["mark"] != "\n":
                depth = depth + 1 if mark["mark"] in "([{" else max(depth - 1, 0)
            elif not depth:
                self._line = mark.end()
        self._line_end = position
        return self._line

    def _leave(self, indent: int) -> Kind:
        """Close the blocks that a line at this indent ends. Returns the kind of an `else` there."""
        otherwise = Kind.RUNTIME
        while self._open and self._open[-1][0] >= indent:
            otherwise = self._open.pop()[2]
        return otherwise

    def _enter(self, header: re.Match[str]) -> None:
        indent, word = len(header["indent"].rpartition("\f")[2]), header["word"]
        if word in ("for", "if", "else") and self._would_end_a_kind(indent) and not _is_header(header):
            return
        self._header_line = header.start("indent")
        otherwise = self._leave(indent)
        outer = self._open[-1][1] if self._open else Kind.RUNTIME
        kind = rest = min(outer, otherwise) if word in ("elif", "else") else outer
        if word == "def":
            kind = min(outer, Kind.DEFERRED)
        elif word in ("if", "elif") and (condition := _CONDITION.match(self._text, header.end())):
            value = self._value(condition[0])
            if _IS_MAIN.fullmatch(condition[0]):  # Importing the file does not run this block.
                kind = min(kind, Kind.DEFERRED)
            kind = Kind.TYPE if value is False else kind
            rest = Kind.TYPE if value is True else rest
        self._open.append((indent, kind, rest))

    def _would_end_a_kind(self, indent: int) -> bool:
        """Would a line at this indent close a block, and so change the kind?"""
        for depth, kind, _ in reversed(self._open):
            if depth < indent:
                return kind != self._open[-1][1]
        return bool(self._open) and self._open[-1][1] != Kind.RUNTIME

    def _value(self, condition: str) -> bool | None:
        """The value of a condition at run time, or None if it is not known."""
        if condition in (" TYPE_CHECKING", " False", " 0"):
            return False
        if "TYPE_CHECKING" in condition or "MYPY" in condition or any(a in condition for a in self._aliases):
            return _value_at_run_time(condition, _FLAGS.union(self._aliases))
        return None


def _still_open(headers: list[re.Match[str]]) -> list[re.Match[str]]:
    """Less most of those whose blocks have ended: a definition closes all that are indented as far."""
    kept, margin = [], None
    for header in reversed(headers):
        if margin is None or not header["indent"].startswith(margin):
            kept.append(header)
            margin = header["indent"] if header["word"] in ("def", "class") else None
            if margin == "":
                break
    return kept[::-1]


def _is_header(word: re.Match[str]) -> bool:
    """Does this keyword open a block? In a comprehension or a conditional expression it does not."""
    text, depth = word.string, 0
    for mark in find(_brackets(), text, word.end(), word.end() + _LONGEST_HEADER):
        depth += (mark["mark"] in "([{") - (mark["mark"] in ")]}")
        if depth < 0 or (not depth and mark["mark"] == "\n"):
            return not depth and ":" in text[word.end() : mark.end()]
    return True


def _width(text: str, line_start: int) -> int:
    indent = _INDENT.match(text, line_start)
    return len(indent[0].rpartition("\f")[2]) if indent else 0


@lru_cache(256)
def _value_at_run_time(condition: str, flags: frozenset[str]) -> bool | None:
    """The value of a condition when flags such as `TYPE_CHECKING` are false, if that decides it."""
    import ast

    try:
        return _evaluate(ast.parse(f"({condition})", mode="eval").body, flags)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _evaluate(node: "ast.expr", flags: frozenset[str]) -> bool | None:
    import ast

    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name) if name in flags:
            return False
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            value = _evaluate(operand, flags)
            return None if value is None else not value
        case ast.BoolOp(op=operator, values=operands):
            values = {_evaluate(operand, flags) for operand in operands}
            deciding = isinstance(operator, ast.Or)
            return deciding if deciding in values else None if None in values else not deciding
        case ast.Compare(left=left, ops=[ast.Is() | ast.Eq()], comparators=[ast.Constant(value=bool(other))]):
            value = _evaluate(left, flags)
            return None if value is None else value == other
    return None


def truth_at_run_time(condition: "ast.expr") -> bool | None:
    """The value of a condition that `TYPE_CHECKING` decides. None for any other."""
    return _evaluate(condition, _FLAGS)
