"""Divides C# into tokens.

A `>` is always one by itself, as it may close type arguments. An interpolated string is its opening, and
then the code of each hole, in braces.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import cast

from archline.languages.name_lookup.token_scanner import CLOSERS, COMMENT, IN_NAME, OPENERS, Token
from archline.languages.name_lookup.use_recorder import check_nesting

BUILT_IN_TYPES = frozenset(
    """bool byte char decimal double float int long nint nuint object sbyte short string uint ulong ushort
    void""".split()  # noqa: SIM905
)
STATEMENT_KEYWORDS = frozenset(
    """break case catch continue do else finally fixed for foreach goto if lock return try using
    while""".split()  # noqa: SIM905
)
DECLARATION_KEYWORDS = frozenset(
    """abstract class enum event explicit extern implicit interface internal namespace operator override
    private protected public sealed struct virtual volatile""".split()  # noqa: SIM905
)
KEYWORDS = BUILT_IN_TYPES.union(
    STATEMENT_KEYWORDS,
    DECLARATION_KEYWORDS,
    """as base checked const default delegate false in is new null out params readonly ref sizeof stackalloc
    static switch this throw true typeof unchecked unsafe""".split(),  # noqa: SIM905
)
# These are names too. But after a type or a bracket, they go on with a pattern or a query.
CONNECTIVES = frozenset(
    """and ascending by descending equals from group into join let on or orderby select when where
    with""".split()  # noqa: SIM905
)

_GAP = rf"[\0- ]*+(?:(?:{COMMENT}|\#[^\n]*+|\s|\ufeff)[\0- ]*+)*+"
_TOKEN = re.compile(
    _GAP
    + rf"""( [(),;{{}}\[\]>] | [a-zA-Z_][a-zA-Z0-9_{IN_NAME}]*+ | \.(?:\.|[0-9]\w*+)? | =[=>]?
    | [0-9]\w*+(?:\.[0-9]\w*+)?
    | (?: (?P<quotes>"{{3,}}+)(?s:.*?)(?P=quotes) | "(?:[^"\\\n]++|\\.)*+"? | @"(?:[^"]++|"")*+" ) (?:u8)?
    | (?P<opening> \$++"{{3,}}+ | \$@?" | @\$" ) | '(?:[^'\\\n]|\\.\w*+)' | @?[{IN_NAME}]++
    | \?(?:\?=?)? | :: | -> | \+\+ | -- | && | \|\| | (?:<<|[-+*/%&|^!<])=? | . | \Z )""",
    re.VERBOSE,
)
_match_token = cast(Callable[[str, int], Token], _TOKEN.match)  # It matches anywhere.
_FORMAT = re.compile(r'[^}"\n]++')


def tokens_of(text: str) -> list[Token]:
    if "$" not in text:
        return list(_TOKEN.finditer(text))
    found: list[Token] = []
    at = 0
    while True:
        for token in _TOKEN.finditer(text, at):
            found.append(token)
            if token["opening"]:
                at = _add_holes(found, token, 0)
                break
        else:
            return found


def _add_holes(found: list[Token], opening: Token, nesting: int) -> int:
    """Those of an interpolated string. Returns the offset after it."""
    check_nesting(nesting)
    text, at = opening.string, opening.end()
    while part := _string_parts(opening[1]).search(text, at):
        if part.lastgroup == "end":
            return part.end()
        at = _add_hole(found, text, part.end() - 1, nesting) if part.lastgroup else part.end()
    return len(text)


def _add_hole(found: list[Token], text: str, at: int, nesting: int) -> int:
    """Returns the offset after it. One that is left open ends with its statement."""
    depth = 0
    while (token := _match_token(text, at))[1] and (token[1] != ";" or depth > 1):
        if token[1] == ":" and depth == 1:
            at = form.end() if (form := _FORMAT.match(text, token.end())) else token.end()
            continue
        found.append(token)
        at = _add_holes(found, token, nesting + 1) if token["opening"] else token.end()
        depth += (token[1] in OPENERS) - (token[1] in CLOSERS)
        if not depth:
            break
    return at


@cache
def _string_parts(opening: str) -> re.Pattern[str]:
    """Finds the holes and the end of a string. In a raw one, dollars say how many braces open a hole."""
    if (quotes := opening.count('"')) > 1:
        return re.compile(rf'(?P<hole>\{{{{{opening.count("$")},}})|(?P<end>"{{{quotes},}})')
    escape, end = ('""', '"') if "@" in opening else (r"\\.", r'["\n]')
    return re.compile(rf"{escape}|\{{\{{|(?P<hole>\{{)|(?P<end>{end})")
