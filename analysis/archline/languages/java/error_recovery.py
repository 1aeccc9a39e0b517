"""Blanks out the unmatched quotes and brackets of half-typed code, which would derail the scanner."""

import re

from archline.languages.name_lookup.token_scanner import COMMENT

# A plain pair of parentheses is one token, which is passed. Most brackets are in such a pair.
_TOKEN = re.compile(
    rf'''{COMMENT} | """(?:[^"\\]++|\\[\s\S]|"(?!""))*+(?:""")? | '(?:[^'\\\n]|\\[^\n][0-9A-Fa-f]{{0,4}})'
    | "(?:[^"\\\n]++|\\.?)*+(?P<closed>")? | \{{ | \}} | \((?:[^(){{}}"'/]*+\))? | \)''',
    re.VERBOSE,
)
_INDENT = re.compile(r"[ \t]{0,200}")
_LONGEST_LINE = 1000
_MOST_STRAYS_AT_ONCE = 8

Bracket = tuple[int, str]  # Its offset and its character.


def without_strays(text: str) -> str:
    """The text with spaces in place of unclosed strings and unmatched brackets, so no position moves."""
    strays: list[tuple[int, int]] = []
    brackets: list[Bracket] = []
    for token in _TOKEN.finditer(text):
        if (written := token[0]) in ("{", "}", "(", ")"):
            brackets.append((token.start(), written))
        elif written[0] == '"' and not token["closed"] and not written.startswith('"""'):
            strays.append(token.span())
    stray_braces = set(_stray_braces(text, [bracket for bracket in brackets if bracket[1] in "{}"]))
    stray_parentheses = _stray_parentheses([each for each in brackets if each[0] not in stray_braces])
    strays += [(offset, offset + 1) for offset in (*stray_braces, *stray_parentheses)]
    pieces: list[str] = []
    copied = 0
    for start, end in sorted(strays):
        pieces += text[copied:start], " " * (end - start)
        copied = end
    return "".join([*pieces, text[copied:]])


def _stray_braces(text: str, braces: list[Bracket]) -> list[int]:
    """The offsets of unmatched braces. Counting tells how many there are, and indentation tells which."""
    surplus = sum(1 if brace == "{" else -1 for _, brace in braces)
    strays: list[int] = []
    opened: list[tuple[int, int]] = []  # The offset, and the indentation of its line.
    for offset, brace in braces:
        if not surplus:
            break
        line = text.rfind("\n", max(0, offset - _LONGEST_LINE), offset) + 1
        indent = len(_INDENT.findall(text, line, line + 200)[0])
        if brace == "{":
            opened.append((offset, indent))
            continue
        is_out_of_line = bool(opened) and offset == line + indent and indent != opened[-1][1]
        around = opened[-2][1] if len(opened) > 1 else -1
        if surplus > 0 and is_out_of_line:
            outwards = [each for _, each in opened[: -min(surplus, _MOST_STRAYS_AT_ONCE) - 2 : -1]]
            for _ in range(outwards.index(indent) if indent in outwards else 0):
                strays.append(opened.pop()[0])
                surplus -= 1
        elif surplus < 0 and (not opened or (is_out_of_line and not around < indent < opened[-1][1])):
            strays.append(offset)
            surplus += 1
            continue
        del opened[-1:]
    return strays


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
