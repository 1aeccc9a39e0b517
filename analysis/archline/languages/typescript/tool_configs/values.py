"""The values that settings can be seen to have. None stands for one that only running the code would tell."""

import posixpath
from collections.abc import Sequence

from msgspec import Struct

from archline.graph.paths import is_within, join, normalised

# Stands for the workspace's absolute path, so that no result depends on where that is.
ROOT = "/<workspace>"
# The key under which an object has what cannot be read, such as the result of a call that is spread into it.
UNKNOWN_KEY = "<computed>"


class Literal(Struct, frozen=True):
    """The inside of a string as it stands in a file. Offsets count bytes."""

    path: str
    start: int
    end: int


class Text(Struct, frozen=True):
    value: str
    last_literal: Literal | None = None  # What a move would have to change, if the text is a path.


class RegExp(Struct, frozen=True):
    source: str


Value = object  # One of the above, a bool, a list or a dict of values, or None.


def from_json(content: object) -> Value:
    if isinstance(content, dict):
        return {key: from_json(each) for key, each in content.items()}
    if isinstance(content, list):
        return [from_json(each) for each in content]
    return Text(content) if isinstance(content, str) else content


def member(value: Value, *keys: str) -> Value:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def items(value: Value) -> list[Value]:
    """Those of a list, or a lone value."""
    return value if isinstance(value, list) else [value]


def texts(value: Value) -> list[str]:
    return [each.value for each in items(value) if isinstance(each, Text)]


def combined(value: str, parts: Sequence[Text]) -> Text:
    literals = (each.last_literal for each in reversed(parts) if each.value.strip("/"))
    return Text(value, next(literals, None))


def absolute(path: str) -> str:
    return join(ROOT, path)


def resolved(start: str, parts: Sequence[Text]) -> Text:
    """As Node's `path.resolve` does in the absolute folder `start`."""
    return combined(posixpath.normpath(posixpath.join(start, *(each.value for each in parts))), parts)


def place_of(folder: str, written: str) -> str | None:
    """The workspace path of a path that is absolute, or relative to a folder. None if it lies outside."""
    written = written.replace("\\", "/")
    if is_within(written, ROOT):
        return normalised(written[len(ROOT) :].lstrip("/"))
    return None if written.startswith("/") else normalised(join(folder, written))
