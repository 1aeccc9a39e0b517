"""Parts C and C++ text into its preprocessor commands, its comments and the code that is left.

The preprocessor works on lines and tokens, not on syntax, so this is a lexer. tree-sitter takes about
seven times as long, and knows neither `#include_next` nor `#if 0`.
"""

import re
from typing import NamedTuple

from archline.languages.protocol import DIRECTIVE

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
_COMMAND = re.compile(rf"#{_GAP}(\w*){_GAP}")
_REST_OF_LINE = re.compile(r"(?:[^\n\\]++|\\[ \t]*+\n?)*+")
_CONSTANT = re.compile(r"([01])[ \t]*(?:\n|//|/\*(?:[^*\n]|\*(?!/))*+\*/[ \t]*\n)")
FILE = r"""(?:"[^"\n]+"|<[^<>\n]+>)"""
OPERAND = re.compile(rf"{FILE}|[A-Za-z_]\w*")


class Command(NamedTuple):
    """A line such as `#define A 1`, by its offsets. `rest` is where the operand starts."""

    word: str
    start: int
    rest: int
    line: str  # From `rest` on, with comments and literals blanked.


class Preprocessed(NamedTuple):
    commands: list[Command]  # Less the conditionals, and what they rule out.
    comments: list[tuple[int, int, bool]]  # The range of each directive to us, and whether it stands alone.
    # The text with spaces in place of comments, literals, commands and dead code, so that offsets hold.
    code: str


def preprocess(text: str) -> Preprocessed:
    openings, comments, bare = _lex(text)
    commands: list[Command] = []
    conditionals = _Conditionals()
    offset = 0
    for opening in openings:
        (start, rest), word = opening.span(), opening[1]
        if start < offset:
            continue  # The `#` of a macro's body, on a line that continues it.
        line = _REST_OF_LINE.match(bare, rest)
        assert line
        conditionals.add(bare[offset:start])
        offset = line.end()
        conditionals.add(" " * (offset - start))
        if word.startswith(("if", "el", "endif")):
            constant = _CONSTANT.match(text, rest) if word in ("if", "elif") else None
            conditionals.follow(word, constant[1] if constant else "")
        elif not conditionals.dead:
            commands.append(Command(word, start, rest, line[0]))
    conditionals.add(bare[offset:])
    return Preprocessed(commands, comments, "".join(conditionals.pieces))


def _lex(text: str) -> tuple[list[re.Match[str]], list[tuple[int, int, bool]], str]:
    """How each command opens, the directives to us, and the text less its comments and literals."""
    openings, comments = [], []
    pieces: list[str] = []
    offset, alone = 0, True
    while token := _TOKEN.search(text, offset):
        start, end = token.span()
        first, before = text[start], text[offset:start]
        if first in "#/":
            _, line_end, on_this_line = before.rpartition("\n")
            alone = (alone or bool(line_end)) and not on_this_line.strip()
        if first == "/" and DIRECTIVE.search(text, start, end):
            comments.append((start, end, alone))
        elif first == "#" and alone and (command := _COMMAND.match(text, start)):
            openings.append(command)
            # Between angle brackets, slashes and quotes are only parts of a name.
            if command[1].startswith("i") and (operand := OPERAND.match(text, command.end())):
                end = operand.end()
        pieces += before, "#" if first == "#" and not alone else " ", " " * (end - start - 1)
        alone = alone and first == "/"
        offset = end
    return openings, comments, "".join(pieces) + text[offset:]


class _Conditional(NamedTuple):
    is_in_dead_code: bool
    is_decided: bool = False  # A branch is known to be taken.
    is_lopsided: bool = False  # An earlier branch opens more braces than it closes, or fewer.
    first_piece: int = 0  # Of the present branch.


class _Conditionals:
    """Follows conditionals just far enough to blank the code that `#if 0` or `#if 1` rules out.

    Where two branches each open the same block, only the first keeps its braces.
    """

    def __init__(self) -> None:
        self.dead = False
        self.pieces: list[str] = []
        self._open: list[_Conditional] = []

    def add(self, code: str) -> None:
        self.pieces.append(" " * len(code) if self.dead else code)

    def follow(self, word: str, constant: str) -> None:
        if word.startswith("if"):
            self._open.append(_Conditional(self.dead, first_piece=len(self.pieces)))
        if not self._open:
            return
        is_in_dead_code, is_decided, is_lopsided, first_piece = self._open.pop()
        if word.startswith("el") or is_lopsided:
            branch = "".join(self.pieces[first_piece:])
            if branch.count("{") != branch.count("}"):
                if is_lopsided:
                    self.pieces[first_piece:] = [branch.replace("{", ";").replace("}", ";")]
                is_lopsided = True
        if word == "endif":
            self.dead = is_in_dead_code
        else:
            self.dead = is_in_dead_code or is_decided or constant == "0"
            is_decided |= constant == "1"
            self._open.append(_Conditional(is_in_dead_code, is_decided, is_lopsided, len(self.pieces)))
