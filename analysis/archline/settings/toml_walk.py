"""Where each key and value of a TOML text is written. The parser keeps no positions, and needs valid text."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

Keys = tuple[str | int, ...]  # The keys and list indexes that lead from the top of a file to a value.

# A string that is left open ends with its line.
_TOKEN = re.compile(
    r'''"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}|\'\'\'.*?\'{3,5}|"(?:[^"\\\n]|\\[^\n])*+"?|'[^'\n]*+'?|\#[^\n]*'''
    r"""|[\[\]{}=,.\n]|[^\s\[\]{}=,.\#"']+""",
    re.DOTALL,
)


class Token(NamedTuple):
    """One name of a header or of a key, or the start of a value. A `[[header]]` also starts a value."""

    role: Literal["header", "key", "value"]
    keys: Keys
    start: int
    text: str


def tokens_of(text: str) -> Iterator[Token]:
    last_index: dict[Keys, int] = {}  # The index reached in each list.
    brackets: list[tuple[str, Keys]] = []  # The open brackets of a value.
    table: Keys = ()
    keys: Keys = ()
    # What comes next: a "key", a "value", an "item" of a list, the rest of a "table" or "list" header,
    # or the "rest" of something that has been noted.
    state = "key"
    for match in _TOKEN.finditer(text):
        token, start = match[0], match.start()
        if token[0] == "#" or token == "." or (token == "\n" and brackets):
            continue
        if token == "\n":
            state, keys = "key", table
        elif state == "key" and token == "[":
            state, keys = "list" if text.startswith("[[", start) else "table", ()
        elif state in ("table", "list") and token == "]":
            if state == "list":
                last_index[keys] = last_index.get(keys, -1) + 1
                keys = (*keys, last_index[keys])
                yield Token("value", keys, text.rfind("[[", 0, start), "[[")
            state, table = "rest", keys
        elif token in ("]", "}"):
            state, brackets = "rest", brackets[:-1]
        elif token == ",":
            if brackets:
                state, keys = "item" if brackets[-1][0] == "[" else "key", brackets[-1][1]
        elif token == "=":
            state = "value"
        elif state in ("key", "table", "list"):
            if token != "[":
                above = (*keys, last_index[keys]) if keys in last_index else keys
                keys = (*above, token.strip("\"'"))
                yield Token("key" if state == "key" else "header", keys, start, token)
        elif state != "rest":
            if state == "item":
                last_index[keys] = last_index.get(keys, -1) + 1
                keys = (*keys, last_index[keys])
            yield Token("value", keys, start, token)
            state = {"[": "item", "{": "key"}.get(token, "rest")
            if state != "rest":
                brackets.append((token, keys))
