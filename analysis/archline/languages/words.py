"""The identifiers of a text and the words of a name, in whichever language."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")
# Blanks each ASCII character that can be no part of an identifier. A regular expression is far slower.
_BLANK_PUNCTUATION = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "_" else ord(" ") for byte in range(256)
)


def identifiers(text: str) -> list[str]:
    """Each once, in order. Keywords are among them, as are the words of comments and strings."""
    tokens = dict.fromkeys(text.encode(errors="replace").translate(_BLANK_PUNCTUATION).split())
    return [token.decode() for token in tokens if len(token) > 1 and not token[:1].isdigit()]


def words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def singular(word: str) -> str:
    return word.removesuffix("s") or word


def distinct_words(name: str) -> list[str]:
    """Each word of the name once, in the singular."""
    return list(dict.fromkeys(map(singular, words(name))))
