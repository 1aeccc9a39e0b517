"""Blanks out the unmatched quotes and brackets of half-typed code, which would derail the scanner."""

import re

from archline.languages.name_lookup.stray_braces import Bracket, stray_braces
from archline.languages.name_lookup.token_scanner import COMMENT

# A plain pair of parentheses is one token, which is passed. Most brackets are in such a pair.
_TOKEN = re.compile(
    rf'''{COMMENT} | """(?:[^"\\]++|\\[\s\S]|"(?!""))*+(?:""")? | '(?:[^'\\\n]|\\[^\n][0-9A-Fa-f]{{0,4}})'
    | "(?:[^"\\\n]++|\\.?)*+(?P<closed>")? | \{{ | \}} | \((?:[^(){{}}"'/]*+\))? | \)''',
    re.VERBOSE,
)


def without_strays(text: str) -> str:
    """The text with spaces in place of unclosed strings and unmatched brackets, so no position moves."""
    strays: list[tuple[int, int]] = []
    brackets: list[Bracket] = []
    for token in _TOKEN.finditer(text):
        if (written := token[0]) in ("{", "}", "(", ")"):
            brackets.append((token.start(), written))
        elif written[0] == '"' and not token["closed"] and not written.startswith('"""'):
            strays.append(token.span())
    braces = set(stray_braces(text, [bracket for bracket in brackets if bracket[1] in "{}"]))
    parentheses = _stray_parentheses([each for each in brackets if each[0] not in braces])
    strays += [(offset, offset + 1) for offset in (*braces, *parentheses)]
    pieces: list[str] = []
    copied = 0
    for start, end in sorted(strays):
        pieces += text[copied:start], " " * (end - start)
        copied = end
    return "".join([*pieces, text[copied:]])


def _stray_parentheses(brackets: list[Bracket]) -> list[int]:
    """The offsets of parentheses that have no partner within the same pair of braces."""
    strays: list[int] = []
    blocks: list[list[int]] = [[]]
    for offset, bracket in brackets:
        if bracket == "(":
            blocks[-1].append(offset)
        elif bracket == "{":
            blocks.append([])
        elif bracket == ")" and blocks[-1]:
            blocks[-1].pop()
        elif bracket == ")":
            strays.append(offset)
        elif len(blocks) > 1:
            strays += blocks.pop()
    return strays
