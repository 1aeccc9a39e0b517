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
_CLOSERS = {"{": "}", "(": ")", "[": "]"}
_DEEPEST_GROUP = 24  # It bounds the work on code whose brackets never close.
# What these macros hold is text for another crate, or no code at all.
_QUOTATION = re.compile(r"!(?:(?<=quote!)|(?<=quote_spanned!)|(?<=stringify!))\s*+(?=[({\[])")
# These of serde's options hold a path or a type, which the derived code uses.
_SERDE = re.compile(r"serde\(")
_SERDE_PATH = re.compile(
    r"\b(?:(?:(?:de)?serialize_)?with|default|skip_serializing_if|(?:try_)?from|into|remote|getter)"
    r'\s*+=\s*+"([\w:<>, ]++)"'
)
_RAW_NAME = re.compile(r"#(?<=\br#)\w")
_INDENT = re.compile(r"[ \t]*+")
_ONE_COMMENT = re.compile(r"//[^\n]*+|/\*(?s:.*)")


class Source:
    """A file's `text`, and its `code`: the same with spaces for comments and literals, so offsets agree.

    Line comments are a third of many a crate. Both lack them, which moves no line or column of the rest.
    """

    def __init__(self, text: str) -> None:
        self._whole_text = text
        self._parts = _NON_CODE.split(text)
        if '"' in "".join(self._parts[::3]):
            self._parts = _NON_CODE_BY_LINE.split(text)
        del self._parts[2::3]  # The hashes of raw strings.
        parts = self._parts.copy()
        parts[1::2] = ["\n" * each.count("\n") if each[:2] == "//" else each for each in parts[1::2]]
        self.text = "".join(parts)
        parts[1::2] = [each if each[:1] == "\n" else " " * len(each) for each in parts[1::2]]
        self.code = "".join(parts)
        if _RAW_NAME.search(self.text):
            self._join_raw_names()
        self._blank_quotations()
        self._restore_serde_paths()
        self.lines = Lines(self.text)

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

    def _restore_serde_paths(self) -> None:
        parts: list[str] = []
        done = 0
        for attribute in _SERDE.finditer(self.code):
            end = self.group_end(attribute.end() - 1, len(self.code))
            for path in _SERDE_PATH.finditer(self.text, max(done, attribute.end()), end):
                if self.code[path.start()] != " ":  # It is in no comment or other string.
                    parts += self.code[done : path.start(1)], path[1]
                    done = path.end(1)
        self.code = "".join((*parts, self.code[done:]))

    def group_end(self, start: int, limit: int) -> int:
        """The offset after the bracket that closes the one at `start`. If none does, indentation tells."""
        code, opener = self.code, self.code[start]
        at, depth = start, 0
        # From one closer to the next, which is twice as quick as a pattern.
        while depth < _DEEPEST_GROUP and (end := code.find(_CLOSERS[opener], at, limit) + 1):
            at, depth = end, depth + code.count(opener, at, end) - 1
            if not depth:
                return end
        line_start = self.text.rfind("\n", 0, start) + 1
        indent = _INDENT.match(self.text, line_start)
        assert indent is not None
        outdented = re.compile(rf"\n[ \t]{{0,{len(indent[0])}}}(?:[}})\]]|(?=[\w#]))")
        after = outdented.search(self.code, start, limit)
        return after.end() if after else limit

    def directives(self) -> tuple[Comment, ...]:
        text = self._whole_text
        if "archline:" not in text:  # Far quicker than the pattern, whose other words are for Python.
            return ()
        starts = list(accumulate(map(len, self._parts)))[::2]
        comments, lines = [], Lines(text)
        for start, part in zip(starts, self._parts[1::2], strict=False):
            for found in _ONE_COMMENT.finditer(part) if part[0] == "/" else ():
                if DIRECTIVE.search(found[0]):
                    offset = start + found.start()
                    line, column, _, _ = lines.span(offset, offset)
                    alone = not text[offset - column : offset].strip()
                    comments.append(Comment(found[0], line, column, alone))
        return tuple(comments)
