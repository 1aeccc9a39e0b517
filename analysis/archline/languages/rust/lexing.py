"""Separates Rust's code from its comments and literals, and finds where brackets close.

Patterns do this, and no parser, since much of a crate can stand inside macros, which a parser leaves unread.
"""

import re
from itertools import accumulate

from archline.graph.imports import Comment
from archline.languages.lines import Lines
from archline.languages.protocol import DIRECTIVE, Unreadable

_DEEPEST = 100


def check_depth(depth: int) -> None:
    if depth > _DEEPEST:
        raise Unreadable(f"is nested over {_DEEPEST} levels deep")


def balanced(opener: str, closer: str, depth: int, never: str = "") -> str:
    """A pattern for a pair of brackets, with pairs inside up to this depth, and none of `never`."""
    plain = f"[^\\{opener}\\{closer}{never}]*+"
    pattern = f"\\{opener}{plain}\\{closer}"
    for _ in range(depth):
        pattern = f"\\{opener}{plain}(?:{pattern}{plain})*+\\{closer}"
    return pattern


def _block_comment(depth: int) -> str:
    """The rest of one, after its slash. Comments nest in Rust."""
    inner = f"|/{_block_comment(depth - 1)}" if depth else ""
    return rf"\*(?:[^*/]++|\*(?!/)|/(?!\*){inner})*+\*/"


def _non_code(string: str) -> re.Pattern[str]:
    """Each alternative starts with a fixed character, which lets the search leap over code."""
    return re.compile(
        rf"(//[^\n]*+(?:\n[ \t]*+//[^\n]*+)*+|/{_block_comment(4)}|/\*[^\n]*+"
        r"""|\#(?<=r\#)(\#*+)"(?s:.*?)(?:"\#\2|\Z)|\#(?<=\br\#)(?=\w)|"(?:(?<=\br")|(?<=\b[bc]r"))[^"]*+\""""
        rf"""|{string}|'(?:[^'\\\n]|\\.[^'\n]{{0,8}})')"""
    )


_NON_CODE = _non_code(r'"(?:[^"\\]++|\\(?s:.))*+"')
# While a string is left open, every later quote would mean its opposite. Then a line's end closes strings.
_NON_CODE_BY_LINE = _non_code(r'"(?:[^"\\\n]++|\\(?s:.))*+"?')
_GROUPS = {pair[0]: re.compile(balanced(pair[0], pair[1], 24)) for pair in ("{}", "()", "[]")}
# What these macros hold is text for another crate, or no code at all.
_QUOTATION = re.compile(r"!(?:(?<=quote!)|(?<=quote_spanned!)|(?<=stringify!))\s*+(?=[({\[])")
_RAW_NAME = re.compile(r"#(?<=\br#)\w")
_INDENT = re.compile(r"[ \t]*+")
_ONE_COMMENT = re.compile(r"//[^\n]*+|/\*(?s:.*)")


class Source:
    """A file's text, and its `code`: the same with spaces for comments and literals, so offsets agree."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._parts = _NON_CODE.split(text)
        if '"' in "".join(self._parts[::3]):
            self._parts = _NON_CODE_BY_LINE.split(text)
        del self._parts[2::3]  # The hashes of raw strings.
        blanked = self._parts.copy()
        blanked[1::2] = map(" ".__mul__, map(len, blanked[1::2]))
        self.code = "".join(blanked)
        if _RAW_NAME.search(text):
            self._join_raw_names()
        self._blank_quotations()
        self.lines = Lines(text)

    def _join_raw_names(self) -> None:
        """`r#type` is the name `type`, so its `r` goes too."""
        letters = list(self.code)
        for found in _RAW_NAME.finditer(self.text):
            letters[found.start() - 1] = " "
        self.code = "".join(letters)

    def _blank_quotations(self) -> None:
        parts: list[str] = []
        done = 0
        while found := _QUOTATION.search(self.code, done):
            end = self.group_end(found.end(), len(self.code))
            inside = max(end - found.end() - 2, 0)
            parts += (
                self.code[done : found.end() + 1],
                " " * inside,
                self.code[found.end() + 1 + inside : end],
            )
            done = end
        self.code = "".join((*parts, self.code[done:]))

    def group_end(self, start: int, limit: int) -> int:
        """The offset after the bracket that closes the one at `start`. If none does, indentation tells."""
        if found := _GROUPS[self.code[start]].match(self.code, start, limit):
            return found.end()
        line_start = self.text.rfind("\n", 0, start) + 1
        indent = _INDENT.match(self.text, line_start)
        assert indent is not None
        outdented = re.compile(rf"\n[ \t]{{0,{len(indent[0])}}}(?:[}})\]]|(?=[\w#]))")
        after = outdented.search(self.code, start, limit)
        return after.end() if after else limit

    def directives(self) -> tuple[Comment, ...]:
        if "archline:" not in self.text:  # Far quicker than the pattern, whose other words are for Python.
            return ()
        starts = list(accumulate(map(len, self._parts)))[::2]
        comments = []
        for start, part in zip(starts, self._parts[1::2], strict=False):
            for found in _ONE_COMMENT.finditer(part) if part[0] == "/" else ():
                if DIRECTIVE.search(found[0]):
                    offset = start + found.start()
                    line, column, _, _ = self.lines.span(offset, offset)
                    alone = not self.text[offset - column : offset].strip()
                    comments.append(Comment(found[0], line, column, alone))
        return tuple(comments)
