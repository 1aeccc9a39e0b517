"""A file's scripts as a syntax tree whose offsets are those of its text."""

import re
from bisect import bisect_right
from functools import cached_property

from tree_sitter import Node, Parser

from archline.languages.text_edits import line_end, line_start
from archline.languages.typescript.components import ComponentScripts
from archline.languages.typescript.grammars import TYPESCRIPT, grammar_of
from archline.languages.typescript.roles_and_suffixes import COMPONENTS
from archline.languages.typescript.suffix_lookup import suffix_of

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# The grammar rejects these, so it is shown something of the same length that means nearly the same.
_TYPE_BEFORE_STAR = re.compile(r"export type(?= \*)")
_IMPORTED_TYPE = re.compile(r"""import\(\s*+["'][^"'\n]*+["']\s*+\)(?=\.(?!then\b|catch\b|finally\b)|>)""")


class Code:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.suffix = suffix_of(path)
        self.is_component = self.suffix in COMPONENTS
        component = ComponentScripts(text, self.suffix) if self.is_component else None
        self.dialect = component.suffix if component else self.suffix
        self.is_typescript = self.dialect in TYPESCRIPT
        # The text with any markup blanked out.
        self.script = _aligned(component.code, text) if component else text
        self.root = Parser(grammar_of(self.dialect)).parse(_for_the_parser(self.script)).root_node

    def of(self, node: Node | None) -> str:
        return self.text[node.start_byte : node.end_byte] if node else ""

    @property
    def is_unreadable(self) -> bool:
        """Did the parser lose its way at the top level? An error inside one statement does not count."""
        return any(node.is_error for node in (self.root, *self.root.children))

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset) - 1

    def line(self, number: int) -> str:
        start = self.line_starts[number]
        return self.text[start : line_end(self.text, start)].strip()

    def has_jsx(self, node: Node) -> bool:
        return self.dialect != ".ts" and "<" in self.of(node) and "(jsx_" in str(node)

    def indent_at(self, offset: int) -> str:
        before = self.text[line_start(self.text, offset) : offset]
        return before[: len(before) - len(before.lstrip())]


def starts_line(text: str, offset: int) -> bool:
    """Is there only white space before it on its line?"""
    return not text[line_start(text, offset) : offset].strip()


def _aligned(script: str, text: str) -> str:
    """The scripts keep their lines and columns. With each line at its full length they keep offsets too."""
    lines = text.split("\n")
    kept = script.split("\n")
    kept += [""] * (len(lines) - len(kept))
    return "\n".join(part.ljust(len(line)) for part, line in zip(kept, lines, strict=True))


def _for_the_parser(script: str) -> bytes:
    """The script with one byte for each code point, so that the tree's offsets are those of the text."""
    if not script.isascii():
        script = _NOT_ASCII.sub(lambda found: " " if found[0].isspace() else "_", script)
    script = _TYPE_BEFORE_STAR.sub("export     ", script)
    return _IMPORTED_TYPE.sub(lambda found: "_" * len(found[0]), script).encode()
