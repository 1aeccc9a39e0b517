"""Divides Go into tokens. The end of a line is one where it ends a statement."""

import re
from functools import cache

from archline.languages.name_lookup.token_scanner import COMMENT, Token

KEYWORDS = frozenset(
    """break case chan const continue default defer else fallthrough for func go goto if import interface map
    package range return select struct switch type var""".split()  # noqa: SIM905
)
SEPARATORS = frozenset({"\n", ";"})

_COMMENT = f"(?:{COMMENT})"
# After `1.` a statement ends, and after `x1.` it goes on. A look behind needs a pattern for each length.
_AFTER_NUMBER = "|".join(rf"(?<=\b[0-9][0-9_]{{{length}}}\.)" for length in range(20))
_MAY_END_STATEMENT = rf"""(?:(?<=[a-z)\]}}"'`\w])|(?<=\+\+|--)|(?<=[0-9]\.)(?:{_AFTER_NUMBER}))"""
# Its first alternative is only a quick way past the usual gaps.
_GAP = rf"(?:[ ]?+(?![\0- /])|{_MAY_END_STATEMENT}[ \t]*+(?:{_COMMENT}[ \t]*+)*+|\s*+(?:{_COMMENT}\s*+)*+)"
_BEFORE_DECLARATION = r"(?<=\n)(?=(?:func|type|var|const)\b)"


@cache
def _pattern(by_layout: bool) -> re.Pattern[str]:
    return re.compile(
        rf"""{_GAP}( [(),{{}}\n\[\]] | \.(?:\.\.)? | {_BEFORE_DECLARATION + "|" if by_layout else ""}
        [0-9][\w.]*+ | [a-zA-Z_\w]++ | "(?:[^"\\\n]++|\\.)*+"? | `[^`]*+` | '(?:[^'\\\n]|\\.\w*+)'
        | := | <- | \+\+ | -- | && | \|\| | (?:<<|>>|&\^|.)=?+ | \Z )""",
        re.VERBOSE,
    )


def tokens_of(text: str, by_layout: bool) -> list[Token]:
    """`by_layout` puts an end before each declaration in the first column, which an error cannot pass.

    As `gofmt` lays code out, only those at top level begin there.
    """
    return list(_pattern(by_layout).finditer(text))
