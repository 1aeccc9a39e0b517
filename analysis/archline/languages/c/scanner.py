"""Finds the includes in C and C++ text.

The preprocessor works on lines and tokens, not on syntax, so this is a lexer. tree-sitter takes about
seven times as long, and knows neither `#include_next` nor `#if 0`.
"""

import re
from collections.abc import Iterator

from archline.graph.imports import Comment, Import, Kind
from archline.languages.generated import C_LIKE_OPENING, has_banner
from archline.languages.protocol import DIRECTIVE, Facts

_BLOCK_COMMENT = r"/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
# Every branch starts with a fixed character, which lets the search skip ordinary code quickly.
_TOKEN = re.compile(
    rf"""
      {_BLOCK_COMMENT}
    | //(?:[^\n\\]++|\\.?)*+
    | "(?<=R")(?:(?<!\wR")|(?<=\b[LuU]R")|(?<=\bu8R"))(?P<fence>[^\s()\\]{{0,16}})\(.*?(?:\)(?P=fence)"|\Z)
    | "(?:[^"\n\\]++|\\.)*+"?
    | '(?:(?<![0-9A-Fa-f]')|(?<=\bu8'))(?:[^'\n\\]++|\\.)*+'?
    | \#
    """,
    re.VERBOSE | re.DOTALL,
)
_GAP = rf"(?:[ \t\f]|\\\n|{_BLOCK_COMMENT})*+"
_COMMAND = re.compile(rf"#{_GAP}(\w+){_GAP}")
_FILE = r"""(?:"[^"\n]+"|<[^<>\n]+>)"""
_OPERAND = re.compile(rf"{_FILE}|[A-Za-z_]\w*")
_FILE_MACRO = re.compile(rf"(\w+)[ \t]+({_FILE})")
_MODULE_IMPORT = re.compile(rf"(?m)^(?:export )?import (?!std\b)({_FILE}|[\w.:]++);")
_CONSTANT = re.compile(r"([01])[ \t]*(?:\n|//|/\*(?:[^*\n]|\*(?!/))*+\*/[ \t]*\n)")


def scan(text: str) -> Facts:
    """An import's module is the operand as written: `"a.h"`, `<a.h>`, or the name of an unknown macro.

    Its `extra` is true for `#include_next`.
    """
    imports: list[Import] = []
    comments: list[Comment] = []
    macros: dict[str, list[str]] = {}
    conditionals = _Conditionals()
    cursor = _Cursor(text)
    for start, end, alone in _commands_and_comments(text):
        if text[start] == "/":
            if DIRECTIVE.search(text, start, end):
                comments.append(Comment(text[start:end], *cursor.move(start), alone))
        elif command := _COMMAND.match(text, start):
            word, rest = command[1], command.end()
            if word.startswith(("if", "el", "endif")):
                constant = _CONSTANT.match(text, rest) if word in ("if", "elif") else None
                conditionals.follow(word, constant[1] if constant else "")
            elif conditionals.dead:
                continue
            elif word == "define" and (macro := _FILE_MACRO.match(text, rest)):
                macros[macro[1]] = [*macros.get(macro[1], ())[-7:], macro[2]]
            elif word in ("include", "include_next", "import") and (operand := _OPERAND.match(text, rest)):
                span = (*cursor.move(start), *cursor.move(operand.end()))
                for written in dict.fromkeys(macros.get(operand[0], [operand[0]])):
                    imports.append(Import(written, (), Kind.RUNTIME, *span, extra=word == "include_next"))
    if "import " in text:
        imports = sorted([*imports, *_module_imports(text)], key=lambda site: site.line)
    written_imports = tuple(sorted({(found.module, bool(found.extra)) for found in imports}))
    generated = has_banner(text, C_LIKE_OPENING)
    return Facts(tuple(imports), tuple(comments), summary=written_imports, generated=generated)


def _module_imports(text: str) -> Iterator[Import]:
    """The imports of C++20. That of a header is followed, and that of a named module is unresolved."""
    cursor, tokens = _Cursor(text), _TOKEN.finditer(text)
    token = next(tokens, None)
    for match in _MODULE_IMPORT.finditer(text):
        while token and token.end() <= match.start():
            token = next(tokens, None)
        if not token or token.start() > match.start():  # It is in no comment or string.
            span = (*cursor.move(match.start()), *cursor.move(match.end()))
            yield Import(match[1], (), Kind.RUNTIME, *span, extra=False)


def _commands_and_comments(text: str) -> Iterator[tuple[int, int, bool]]:
    """The range of each comment and of each `#` that opens a line, and whether no code precedes it."""
    offset, alone = 0, True
    while token := _TOKEN.search(text, offset):
        start, end = token.span()
        first = text[start]
        if first in "#/":
            line_end = text.rfind("\n", offset, start)
            alone = (alone or line_end >= 0) and not text[max(offset, line_end) : start].strip()
            if first == "/" or alone:
                yield start, end, alone
        if first == "#" and alone and (command := _COMMAND.match(text, start)):
            # Between angle brackets, slashes and quotes are only parts of a name.
            operand = _OPERAND.match(text, command.end())
            end = operand.end() if operand and command[1].startswith("i") else end
        alone = alone and first == "/"
        offset = end


class _Conditionals:
    """Follows conditionals just far enough to know the code that `#if 0` or `#if 1` rules out."""

    def __init__(self) -> None:
        self.dead = False
        # For each open conditional: whether it is in dead code, and whether a branch is known to be taken.
        self._open: list[tuple[bool, bool]] = []

    def follow(self, word: str, constant: str) -> None:
        if word.startswith("if"):
            self._open.append((self.dead, False))
        if not self._open:
            return
        is_in_dead_code, is_decided = self._open.pop()
        if word == "endif":
            self.dead = is_in_dead_code
        else:
            self.dead = is_in_dead_code or is_decided or constant == "0"
            self._open.append((is_in_dead_code, is_decided or constant == "1"))


class _Cursor:
    """Turns offsets into lines and columns, counting only the text between one and the next."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._offset = self._line = self._line_start = 0

    def move(self, offset: int) -> tuple[int, int]:
        if passed := self._text.count("\n", self._offset, offset):
            self._line += passed
            self._line_start = self._text.rfind("\n", self._offset, offset) + 1
        self._offset = offset
        return self._line, offset - self._line_start
