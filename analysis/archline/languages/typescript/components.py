"""The scripts of a Vue or Svelte component, as one text in which each keeps its place."""

import re
from collections.abc import Iterator

_MARKUP = re.compile(
    r"""<!--(?:.*?-->|.*)
      | <svelte:head\b(?:.*?</svelte:head>|.*)
      | ^<(?P<block>template|style|docs)\b(?:[^\n]*?</(?P=block)>|(?:(?!^<script\b|^</(?P=block)>).)*+)
      | \{\#await\s++(?P<awaited>import\([^()\n]*+\))
      | (?:^|(?<=>))[ \t]*+<script\b(?P<attributes>(?:[^<>"']++|"[^"]*+"|'[^']*+')*+)>
        (?:(?<=/>)|(?P<script>.*?)(?:</script\s*+>|\Z))""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""(?<![\w:-])(lang|src|type)\s*+=\s*+["']?([^"'\s]*+)""")
_SCRIPT_TYPES = ("module", "script", "jsx", "babel", "ts")


class Component:
    """`code` has blanks for the markup, `suffix` names its language, and `sources` are `<script src>`."""

    def __init__(self, text: str) -> None:
        self.suffix = ".js"
        self.sources: list[tuple[str, int, int]] = []  # A specifier, its line and its column.
        pieces, end = [], 0
        for start, stop in self._scripts(text):
            pieces += [_blanked(text[end:start]), text[start:stop]]
            end = stop
        self.code = "".join(pieces)

    def _scripts(self, text: str) -> Iterator[tuple[int, int]]:
        line, counted = 0, 0
        for match in _MARKUP.finditer(text):
            if match["awaited"]:
                yield match.span("awaited")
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


def _blanked(markup: str) -> str:
    """As many lines, and as long a last line. The semicolon keeps two scripts from running together."""
    width = len(markup) - markup.rfind("\n") - 1
    return "\n" * markup.count("\n") + ";"[:width].ljust(width)
