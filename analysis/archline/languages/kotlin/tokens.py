"""Reads Kotlin's tokens one at a time, as the scanner asks for them.

Kotlin is scanned in one pass, with no syntax tree, because no grammar that Python can install reads it well.
`docs/languages/kotlin.md` has the figures. Tokens are plain strings, and the empty one ends the file.
"""

import re
from collections.abc import Callable
from typing import cast

from archline.languages.name_lookup.use_recorder import UseRecorder

KEYWORDS = frozenset(
    """as break class continue do else false for fun if in interface is null object package return super
    this throw true try typealias val var when while""".split()  # noqa: SIM905
)

# A comment that holds another, or has no end, is left for `_after_comment`.
_GAP = r"\s*+(?:(?://[^\n]*+|/\*(?:[^*/]++|\*(?!/)|/(?!\*))*+\*/)\s*+)*+"
_TOKEN = re.compile(
    _GAP
    + r'''( [^\W\d]\w*+(?:@\w*+)? | [(){},] | \.\.<? | \.(?!\d)
    | \$*+""" | "(?:[^"\\$\n]++|\\.)*+" | \$*+"
    | \.?\d\w*+(?:\.\d\w*+)? | '(?:[^'\\\n]|\\.\w{0,4})' | `[^`\n]*+`?
    | -> | :: | \?\. | \?:(?!:) | !! | !i[ns]\b | && | \|\| | \+\+ | -- | [=!]==? | /\*
    | [-+*/%<]= | \S | )''',
    re.VERBOSE,
)
_match_token = cast(Callable[[str, int], re.Match[str]], _TOKEN.match)  # It matches anywhere.
_COMMENT_MARK = re.compile(r"/\*|\*/")
_NOT_IN_NAME = re.compile(r"\W")

Place = tuple[str, int, int, int]


def is_name(token: str) -> bool:
    return token not in KEYWORDS if token.isidentifier() else token[:1] == "`"


def plain_name(token: str) -> str:
    """Backticks allow any name. An access path has room only for letters, digits and `_`."""
    return _NOT_IN_NAME.sub("_", token.strip("`")) or "_" if token[:1] == "`" else token


class TokenReader(UseRecorder):
    """Offsets count code points."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text
        self.token = ""
        self.start = self.end = 0
        self.last_end = 0  # Of the token before.
        self.furthest = 0  # How far it has looked ahead.

    def advance(self) -> None:
        self.last_end = self.end
        found = _match_token(self.text, self.end)
        while (token := found[1]) == "/*":
            found = _match_token(self.text, self._after_comment(found.end()))
        self.token = token
        self.start, self.end = found.span(1)

    def _after_comment(self, offset: int) -> int:
        depth = 1
        for mark in _COMMENT_MARK.finditer(self.text, offset):
            depth += 1 if mark[0] == "/*" else -1
            if not depth:
                return mark.end()
        return len(self.text)

    def resume_at(self, offset: int) -> None:
        self.furthest = max(self.furthest, self.end)
        self.end = offset
        self.advance()

    def skip(self, token: str) -> bool:
        """Pass this token, if it is the next."""
        if self.token != token:
            return False
        self.advance()
        return True

    def name(self) -> str:
        """Pass a name and return it. It is empty if the next token is none."""
        if not is_name(token := self.token):
            return ""
        self.advance()
        return plain_name(token)

    def starts_line(self) -> bool:
        return self.text.find("\n", self.last_end, self.start) >= 0

    def place(self) -> Place:
        return self.token, self.start, self.end, self.last_end

    def go_back(self, place: Place) -> None:
        self.furthest = max(self.furthest, self.end)
        self.token, self.start, self.end, self.last_end = place

    def peek(self) -> str:
        """The token after the next."""
        place = self.place()
        self.advance()
        token = self.token
        self.go_back(place)
        return token
