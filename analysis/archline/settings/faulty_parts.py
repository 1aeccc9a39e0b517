"""Blanks the part of a settings file that has a fault, so that the rest can be read.

The text may not be valid TOML, so its parts are told by how their lines start. Every line keeps its number.
"""

import re
import tomllib
from collections.abc import Sequence
from itertools import pairwise

_HEADER = re.compile(r"""\[|[ \t]+\[\[?[\w. -]+]]?\s*(#.*)?$""")
_LIST_HEADER = re.compile(r"\s*\[\[\s*([\w.-]+)")
_KEY = re.compile(r"""[ \t]*(?:[\w-]|(?:"[^"]*"|'[^']*')[ \t]*[.=])""")


def without_faulty_part(text: str, line: int) -> tuple[str, str]:
    """The rest of the text, and a word for what it lacks. `line` is where the fault showed, from 1."""
    lines = text.split("\n")
    parts = [part for part in _parts(lines) if part.start < line]
    # A bracket that is left open shows only on a later line.
    faulty = next((part for part in parts if not _is_toml(lines[part.start : part.stop])), parts[-1])
    if _HEADER.match(lines[faulty.start]):  # Its keys would pass to the table above.
        later = (at for at in range(faulty.stop, len(lines)) if _HEADER.match(lines[at]))
        faulty = range(faulty.start, next(later, len(lines)))
    rest = "\n".join("" if number in faulty else each for number, each in enumerate(lines))
    first = lines[faulty.start]
    return rest, "rule" if _LIST_HEADER.match(first) else "table" if _HEADER.match(first) else "setting"


def _parts(lines: Sequence[str]) -> list[range]:
    """Each setting and each header is a part. But a table in a list, such as a rule, is one whole."""
    starts, item = [0], None
    for number, line in enumerate(lines):
        if _HEADER.match(line):
            if item and line.lstrip(" \t[").startswith(f"{item}."):
                continue
            item = (found := _LIST_HEADER.match(line)) and found[1]
            starts.append(number)
        elif not item and _KEY.match(line):
            starts.append(number)
    return [range(start, end) for start, end in pairwise([*dict.fromkeys(starts), len(lines)])]


def _is_toml(lines: Sequence[str]) -> bool:
    try:
        tomllib.loads("\n".join(lines))
    except (ValueError, RecursionError):
        return False
    return True
