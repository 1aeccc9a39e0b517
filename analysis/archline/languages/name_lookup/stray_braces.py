"""Finds the unmatched braces of half-typed code, which would move all that follows into another block."""

import re

_INDENT = re.compile(r"[ \t]{0,200}")
_LONGEST_LINE = 1000
_MOST_STRAYS_AT_ONCE = 8

Bracket = tuple[int, str]  # Its offset and its character.


def stray_braces(text: str, braces: list[Bracket]) -> list[int]:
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
