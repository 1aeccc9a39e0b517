"""Flattens the tree of a `use` statement."""

import re
from collections.abc import Iterator

from archline.languages.rust.lexing import check_depth
from archline.languages.rust.summary import GLOB, Path

_TOKEN = re.compile(r"\bas\s++\w++|\$?\w++|::|[{},*]")


def leaves(tree: str) -> Iterator[tuple[str, Path]]:
    """Each name that the tree binds, or GLOB, with its path."""
    prefixes: list[list[str]] = [[]]
    path: list[str] = []
    alias, previous = "", ","
    for token in (*_TOKEN.findall(tree), ","):
        if token == "{":
            prefixes.append(path.copy())
            check_depth(len(prefixes))
        elif token in ",}":
            if previous not in ",{}" and (leaf := _leaf(path, alias)):
                yield leaf
            if token == "}" and len(prefixes) > 1:
                prefixes.pop()
            path, alias = prefixes[-1].copy(), ""
        elif token == "::":
            if not path:
                path.append("")
        elif token == GLOB:
            alias = GLOB
        elif token.startswith("as") and token[2:3].isspace():
            alias = token[2:].lstrip()
        else:
            path.append("crate" if token == "$crate" else token)
        previous = token


def _leaf(path: list[str], alias: str) -> tuple[str, Path] | None:
    """None where a macro's argument is part of the path."""
    if len(path) > 1 and path[-1] == "self":
        path = path[:-1]
    return (alias or path[-1], tuple(path)) if path and "$" not in "".join(path) else None
