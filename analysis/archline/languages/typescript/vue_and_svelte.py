"""Extracts the scripts of a Vue or Svelte component, keeping their lines and columns."""

import re
from collections.abc import Iterator

_COMMENT = r"<!--(?:.*?-->|.*)"
_ATTRIBUTES = r"""(?:[^<>"']++|"[^"]*+"|'[^']*+')*+"""
_SCRIPT = rf"<script\b(?P<attributes>{_ATTRIBUTES})>(?:(?<=/>)|(?P<script>.*?)(?:</script\s*+>|\Z))"
# A Vue file is a sequence of blocks. Only a template holds elements, and the others hold plain text.
_VUE = re.compile(rf"{_COMMENT}|{_SCRIPT}|<(?P<block>[a-z][\w-]*+){_ATTRIBUTES}>(?<!/>)", re.DOTALL)
_TEMPLATE = re.compile(rf"{_COMMENT}|</template\s*+>|<template(?![\w-]){_ATTRIBUTES}>(?<!/>)", re.DOTALL)
_SCRIPT_LINE = re.compile(r"(?m)^(?=<script\b)|\Z")
_SVELTE = re.compile(
    rf"""{_COMMENT}
      | <(?P<block>svelte:head|style)\b(?:.*?</(?P=block)>|.*)
      | (?:\bawait\s|=>)\s*+(?P<call>import\([^()\n]*+\))
      | (?:^|(?<=>))[ \t]*+{_SCRIPT}""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""(?<![\w:-])(lang|src|type)\s*+=\s*+["']?([^"'\s]*+)""")
_SCRIPT_TYPES = ("module", "script", "jsx", "babel", "ts")


class ComponentScripts:
    """`code` is the text with its markup blanked, and `suffix` is that of the language of its scripts.

    `sources` are the values of `<script src>`.
    """

    def __init__(self, text: str, is_vue: bool) -> None:
        self.suffix = ".js"
        self.sources: list[tuple[str, int, int]] = []  # A specifier, its line and its column.
        pieces, end = [], 0
        for start, stop in self._scripts(text, _vue_blocks(text) if is_vue else _SVELTE.finditer(text)):
            pieces += [_blanked(text[end:start]), text[start:stop]]
            end = stop
        self.code = "".join(pieces)

    def _scripts(self, text: str, matches: Iterator[re.Match[str]]) -> Iterator[tuple[int, int]]:
        line, counted = 0, 0
        for match in matches:
            if match.lastgroup == "call":
                yield match.span("call")
            if match["attributes"] is None:
                continue
            attributes = {found[1]: found for found in _ATTRIBUTE.finditer(text, *match.span("attributes"))}
            if "type" in attributes and not attributes["type"][2].endswith(_SCRIPT_TYPES):
                continue
            if "lang" in attributes and attributes["lang"][2] in ("ts", "tsx", "typescript"):
                self.suffix = ".tsx" if attributes["lang"][2] == "tsx" else ".ts"
            if source := attributes.get("src"):
                start = source.start(2)
                line, counted = line + text.count("\n", counted, start), start
                self.sources.append((source[2], line, start - text.rfind("\n", 0, start) - 1))
            if match["script"]:
                yield match.span("script")


def _vue_blocks(text: str) -> Iterator[re.Match[str]]:
    offset, is_broken = 0, False
    while match := _VUE.search(text, offset):
        yield match
        offset = match.end()
        if match["block"]:
            # After a block that is never closed, only a script at the start of a line can be trusted.
            end = -1 if is_broken else _end_of_block(text, match["block"], offset)
            is_broken = end < 0
            offset = next(_SCRIPT_LINE.finditer(text, offset)).start() if is_broken else end


def _end_of_block(text: str, name: str, start: int) -> int:
    if name != "template":
        return text.find(f"</{name}", start)
    depth = 1
    for tag in _TEMPLATE.finditer(text, start):
        depth += tag[0].startswith("<t") - tag[0].startswith("</")
        if not depth:
            return tag.end()
    return -1


def _blanked(markup: str) -> str:
    """Blanks that end at the same line and column. A semicolon keeps two scripts from running together."""
    width = len(markup) - markup.rfind("\n") - 1
    return "\n" * markup.count("\n") + ";"[:width].ljust(width)
