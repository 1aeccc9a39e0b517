"""Translates tach's `exclude` into the patterns of a `.gitignore`.

tach's differ in two ways: `{a,b}` stands for either, and a leading `!` or `#` is an ordinary character.
"""

import glob
import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

MOST_EXPANSIONS = 256
_TOKEN = re.compile(r"\\.|\[[!^]?+.[^]]*+]|.", re.DOTALL)  # An escape, a class, or a character.


def ignore_patterns(written: str) -> list[str]:
    """Those that together exclude the same. A pattern that tach refuses raises `ValueError`."""
    trimmed = written if written.endswith("\\ ") else written.rstrip()
    body, end = (trimmed[:-1], "/") if trimmed.endswith("/") else (trimmed, "")
    # A slash in one alternative ties all of them to the top folder.
    start = "/" if "/" in body else ""
    tokens = _TOKEN.findall(body.removeprefix("/"))
    if "[" in tokens:
        raise ValueError(f"'{written}' has a '[' without a ']'.")
    expanded = (each for each in _expanded(tokens, written) if each and each == each.strip("/"))
    return [re.sub(r"^[!#]|(?<!\\) \Z", r"\\\g<0>", start + each + end) for each in dict.fromkeys(expanded)]


def is_excluded(file: str, patterns: Iterable[str]) -> bool:
    """Does one of these results of `ignore_patterns` match the file, or a folder above it?"""
    names = file.split("/")
    for pattern in patterns:
        parts = [_for_fnmatch(part) for part in pattern.strip("/").split("/")]
        parts = parts if pattern.startswith("/") else ["**", *parts]
        if _matches_start(parts, names[:-1] if pattern.endswith("/") else names):
            return True
    return False


def _expanded(tokens: Iterable[str], written: str) -> list[str]:
    """The pattern once for each choice of alternatives."""
    # For each open brace: the ways to spell what came before it, and its alternatives so far.
    open_braces: list[tuple[list[str], list[str]]] = []
    spellings = [""]
    for token in tokens:
        if token == "{":
            open_braces.append((spellings, []))
            spellings = [""]
        elif token == "}" and not open_braces:
            raise ValueError(f"'{written}' has a '}}' without a '{{'.")
        elif token == "}":
            starts, earlier = open_braces.pop()
            choices = list(filter(None, earlier + spellings)) or [""]  # tach drops an empty alternative.
            if len(starts) * len(choices) > MOST_EXPANSIONS:
                raise ValueError(f"'{written}' stands for more than {MOST_EXPANSIONS} patterns.")
            spellings = [start + choice for start in starts for choice in choices]
        elif token == "," and open_braces:
            open_braces[-1][1].extend(spellings)
            spellings = [""]
        else:
            spellings = [each + token for each in spellings]
    if open_braces:
        raise ValueError(f"'{written}' has a '{{' without a '}}'.")
    return spellings


def _for_fnmatch(part: str) -> str:
    """It knows no backslash, and no `^` in a class."""
    tokens = _TOKEN.findall(part)
    return "".join(glob.escape(each[-1]) if each[0] == "\\" else each.replace("[^", "[!") for each in tokens)


def _matches_start(parts: Sequence[str], names: Sequence[str]) -> bool:
    """Do the parts of a pattern match the first few names of a path?"""
    reached = {0}  # How many names the parts so far can have taken.
    for part in [*parts[:-1], "*" if parts[-1] == "**" else parts[-1]]:
        if part == "**":
            reached = set(range(min(reached, default=len(names)), len(names)))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
    return bool(reached)
