"""Extracts the scripts of a Vue, Svelte, Astro or MDX file, keeping their lines and columns."""

import re
from collections.abc import Iterator

_COMMENT = r"<!--(?:.*?-->|.*)"
_ATTRIBUTES = r"""(?:[^<>"']++|"[^"]*+"|'[^']*+')*+"""
_SCRIPT = rf"<script\b(?P<attributes>{_ATTRIBUTES})>(?:(?<=/>)|(?P<script>.*?)(?:</script\s*+>|\Z))"
# A Vue file is a sequence of blocks. Only a template holds elements, and the others hold plain text.
_VUE = re.compile(rf"{_COMMENT}|{_SCRIPT}|<(?P<block>[a-z][\w-]*+){_ATTRIBUTES}>(?<!/>)", re.DOTALL)
_TEMPLATE = re.compile(rf"{_COMMENT}|</template\s*+>|<template(?![\w-]){_ATTRIBUTES}>(?<!/>)", re.DOTALL)
_SCRIPT_LINE = re.compile(r"(?m)^(?=<script\b)|\Z")
_IMPORT_CALL = r"(?P<call>import\([^()\n]*+\))"
_SVELTE = re.compile(
    rf"""{_COMMENT}
      | <(?P<block>svelte:head|style)\b(?:.*?</(?P=block)>|.*)
      | (?:\bawait\s|=>)\s*+{_IMPORT_CALL}
      | (?:^|(?<=>))[ \t]*+{_SCRIPT}""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
# A template literal that a line opens after `=` or `(` may hold Markdown, and so a line of dashes.
_FRONTMATTER = re.compile(
    r"\s*+(?:<!--.*?-->\s*+)?---(?P<code>(?:[^\n=(]++|[=(](?: *+`[^`]*+`)?|\n(?![ \t]*+---))*+)", re.DOTALL
)
# Astro bundles a script only if it has no attribute but `src`. Any other goes to the browser as it is.
_ASTRO = re.compile(
    rf"{_COMMENT}|\{{/\*(?:.*?\*/|.*)|\{{`[^`]*+`|{_SCRIPT}|(?:\bawait\s|=>|\{{)\s*+{_IMPORT_CALL}", re.DOTALL
)
_BUNDLED_ATTRIBUTES = re.compile(r"""\s*+(?:src=(?:"[^"]*+"|'[^']*+'))?\s*+/?""")
_MDX_FRONTMATTER = re.compile(r"---[ \t]*+\n.*?^---", re.DOTALL | re.MULTILINE)
_LAYOUT = re.compile(r"""(?m)^(layout:[ \t]*+["']?)([^\s"']+\.astro)\b""")
# In MDX, code is a paragraph that starts with `import` or `export`, outside fences and comments.
# Docusaurus takes away the fence around an `mdx-code-block`.
_MDX = re.compile(
    r"""^(?P<live>`{3,}+)mdx-code-block[ \t]*+\n
          (?:(?P<lifted>(?:import|export)[ {*][^`]*+)(?P=live)|.*?^(?P=live))
      | ^[ \t]*+(?P<fence>`{3,}+(?=[^`\n]*+$)|~{3,}+)(?:.*?\n[ \t]*+(?P=fence)[`~]*+[ \t]*+$|.*)
      | ^\{/\*(?:.*?\*/|.*) | ^<!--(?:.*?-->|.*)
      | ^(?P<code>(?:import|export)[ {*][^\n]*+
          (?:\n(?![ \t]*+$|```)[^\n]*+|\n[ \t]*+(?=\n(?:[ \t]++\S|[})\]])))*+)
      | ^(?![\#<]|---)[^\s][^\n]*+(?:\n(?=import |export )[^\n]*+)*+""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""(?<![\w:-])(lang|src|type)\s*+=\s*+["']?([^"'\s]*+)""")
_SCRIPT_TYPES = ("module", "script", "jsx", "babel", "ts")


class ComponentScripts:
    """`code` is the text with its markup blanked, and `suffix` is that of the language of its scripts.

    `sources` are the values of `<script src>`, and an MDX page's layout. From `first_client_line` on, the
    scripts of an Astro file run in the browser, each as a module of its own.
    """

    def __init__(self, text: str, suffix: str) -> None:
        self.suffix = ".ts" if suffix == ".astro" else ".js"
        self.first_client_line: int | None = None
        self.sources: list[tuple[str, int, int]] = []  # A specifier, its line and its column.
        pieces, end = [], 0
        for start, stop in self._spans(text, suffix):
            pieces += [_blanked(text[end:start]), text[start:stop]]
            end = stop
        self.code = "".join(pieces)

    def _spans(self, text: str, suffix: str) -> Iterator[tuple[int, int]]:
        if suffix == ".mdx":
            if layout := mdx_layout(text):
                self.sources.append((layout[2], text.count("\n", 0, layout.start()), len(layout[1])))
            frontmatter = _MDX_FRONTMATTER.match(text)
            parts = _MDX.finditer(text, frontmatter.end() if frontmatter else 0)
            yield from (each.span(group) for each in parts for group in ("code", "lifted") if each[group])
        elif suffix == ".astro":
            if frontmatter := _FRONTMATTER.match(text):
                yield frontmatter.span("code")
            elements = _ASTRO.finditer(text, frontmatter.end() if frontmatter else 0)
            if bundled := [each for each in elements if each["call"] or _is_bundled(each["attributes"])]:
                self.first_client_line = text.count("\n", 0, bundled[0].start())
            yield from self._scripts(text, iter(bundled))
        else:
            yield from self._scripts(text, _vue_blocks(text) if suffix == ".vue" else _SVELTE.finditer(text))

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


def _is_bundled(attributes: str | None) -> bool:
    return attributes is not None and _BUNDLED_ATTRIBUTES.fullmatch(attributes) is not None


def mdx_layout(text: str) -> re.Match[str] | None:
    """The line by which a page of Astro's names its layout. The second group is the specifier."""
    frontmatter = _MDX_FRONTMATTER.match(text)
    return frontmatter and _LAYOUT.search(text, 0, frontmatter.end())


def vue_template(text: str) -> tuple[int, int]:
    """Where the template of a Vue file starts and ends. One that is never closed runs to the end."""
    for block in _vue_blocks(text):
        if block["block"] == "template":
            end = _end_of_block(text, "template", block.end())
            return block.end(), len(text) if end < 0 else end
    return 0, 0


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
