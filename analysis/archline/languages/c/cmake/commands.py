"""Parts a CMake file into its commands."""

import re
from typing import NamedTuple

from archline.languages.manifests import manifest_text
from archline.languages.protocol import View

_TOKEN = re.compile(
    r"""
      \#\[(?P<comment>=*+)\[.*?(?:\](?P=comment)\]|\Z) | \#[^\n]*+
    | \[(?P<fence>=*+)\[(?P<bracketed>.*?)(?:\](?P=fence)\]|\Z)
    | "(?P<quoted>(?:[^"\\]++|\\.)*+)"?
    | (?P<bare>(?:[^\s()\#"\\]++|\\.)(?:[^\s()\#"\\]++|\\.|"[^"\n]*+")*+)
    | [()]
    """,
    re.VERBOSE | re.DOTALL,
)


class Command(NamedTuple):
    name: str  # In lower case.
    arguments: tuple[str, ...]  # Less their quotes.


def commands_in(view: View, path: str) -> tuple[Command, ...]:
    text = manifest_text(view, path)
    commands: list[Command] = []
    words: list[str] = []
    name, start, depth = "", 0, 0
    for token in _TOKEN.finditer(text):
        if token[0] == "(":
            if not depth:
                name, start, words = words[-1].lower() if words else "", token.start(), []
            depth += 1
        elif token[0] == ")" and depth:
            depth -= 1
            if not depth:
                commands.append(Command(name, tuple(words)))
                words = []
        elif token.lastgroup in ("bare", "quoted", "bracketed"):
            words.append(token[token.lastgroup])
    if depth:
        line = text.count("\n", 0, start) + 1
        view.complain(path, f"The command `{name}(` is never closed, so the rest is not used.", line)
    return tuple(commands)
