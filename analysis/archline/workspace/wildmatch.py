"""Translates git's wildcard patterns ("wildmatch") into regular expressions.

Whatever stands between two wildcards is matched at its first chance and never tried again. That loses no
match, and trying every place would take time that grows exponentially with the number of wildcards.
"""

import re

# One member of a bracket expression: a POSIX class, a range, or a character.
_MEMBER = r"\[:([^\]]*):\]|(\\.|[^\\])(?:-(\\.|[^\\\]]))?"
_MEMBERS = re.compile(_MEMBER, re.DOTALL)
_TOKEN = re.compile(rf"\*+|\[[!^]?+(?>{_MEMBER})(?:(?!\])(?>{_MEMBER}))*+\]|\\.|.", re.DOTALL)
# Git's own classes, which hold only ASCII in any locale.
_POSIX_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": " \t",
    "cntrl": "\0-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": " \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}


class _MalformedPattern(Exception):
    pass


def as_subject(path: str, ignore_case: bool) -> str:
    """A path in the form that the regular expressions match.

    Git compares bytes, so this has one character for each byte. Only ASCII letters have a case.
    """
    try:
        data = path.encode(errors="surrogateescape")  # A name that is not UTF-8 gets its own bytes back.
    except UnicodeEncodeError:
        data = path.encode(errors="surrogatepass")  # On Windows, a name can hold half of a surrogate pair.
    return (data.lower() if ignore_case else data).decode("latin-1")


def to_regex(pattern: str, ignore_case: bool) -> str | None:
    """A regular expression without groups, to match against a whole path. None if it is malformed."""
    runs: list[list[str]] = [[]]  # The regular expressions of the names between one `**/` and the next.
    try:
        for tokens, separator in _names(as_subject(pattern, False)):
            name = _name_regex(tokens, ignore_case) + ("/" if separator else "")
            if len(tokens) != 1 or not tokens[0].startswith("**"):
                runs[-1].append(name)
            else:
                # Only `**/` may stand for no folder. A last `**`, or `**\/`, needs at least one name.
                runs.append([] if separator == "/" else [name])
    except _MalformedPattern:
        return None
    return _joined(["".join(run) for run in runs], "(?:[^/]++/)*")


def _names(pattern: str) -> list[tuple[list[str], str]]:
    """The tokens of each name in a pattern, and the slash after it as written."""
    names = []
    tokens: list[str] = []
    for match in _TOKEN.finditer(pattern):
        if match[0] in ("/", "\\/"):
            names.append((tokens, match[0]))
            tokens = []
        else:
            tokens.append(match[0])
    return [*names, (tokens, "")]


def _name_regex(tokens: list[str], ignore_case: bool) -> str:
    pieces = [""]
    for token in tokens:
        if token[0] == "*":
            pieces.append("")
        else:
            pieces[-1] += _character_regex(token, ignore_case)
    return _joined(pieces, "[^/]*")


def _joined(pieces: list[str], wildcard: str) -> str:
    """The pieces with a wildcard between each two. Only the last wildcard may backtrack."""
    first, *rest = pieces
    middle = "".join(f"(?>{wildcard}?{piece})" for piece in rest[:-1])
    return first + middle + wildcard + rest[-1] if rest else first


def _character_regex(token: str, ignore_case: bool) -> str:
    if token in ("[", "\\"):
        raise _MalformedPattern  # A bracket that is never closed, or a backslash at the very end.
    if token == "?":
        return "[^/]"
    if token[0] == "[":
        return _bracket_regex(token[1:-1], ignore_case)
    # Git does not fold the case of an escaped letter.
    return re.escape(token.lower() if ignore_case and "A" <= token <= "Z" and len(token) == 1 else token[-1])


def _bracket_regex(content: str, ignore_case: bool) -> str:
    """Git folds the case of ranges and classes, but not of single letters."""
    is_negated = content[0] in "!^"
    singles = ranges = ""
    for posix_class, low, high in _MEMBERS.findall(content, is_negated):
        if low:
            singles += re.escape(low[-1])
            ranges += f"{re.escape(low[-1])}-{re.escape(high[-1])}" if high and low[-1] <= high[-1] else ""
        elif posix_class in _POSIX_CLASSES:
            ranges += _POSIX_CLASSES[posix_class]
        else:
            raise _MalformedPattern
    choices = [f"[{singles}]"] if singles else []
    if ranges:
        choices.append(f"(?ai:[{ranges}])" if ignore_case else f"[{ranges}]")
    return f"(?{'!' if is_negated else '='}{'|'.join(choices)})[^/]"
