"""Finds the literals by which a script, a component, a page or a style sheet names other files.

Patterns find them, with no parsing, since most of the files that are searched need no change. `is_code` then
tells whether one that would change is more than the text of a comment or a string.
"""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto

from msgspec import Struct

from archline.graph.imports import Import
from archline.languages.rewriting import Mention, Sources
from archline.languages.syntax import Source
from archline.languages.text_edits import line_end, line_start
from archline.languages.typescript.bundler_calls import CONTEXT_CALLEE, GLOB_CALLEE
from archline.languages.typescript.components import ComponentScripts, mdx_layout
from archline.languages.typescript.grammars import grammar_of
from archline.languages.typescript.roles_and_suffixes import COMPONENTS
from archline.languages.typescript.scanner import scan
from archline.languages.typescript.suffix_lookup import suffix_of
from archline.languages.typescript.tree_queries import is_not_code

STYLE_SHEETS = (".css", ".scss", ".sass", ".less", ".styl", ".pcss")
PAGES = (".html", ".htm")
SEARCHED = (*STYLE_SHEETS, *PAGES)  # Beside the sources.


class Purpose(Enum):
    IMPORT = auto()  # A specifier, also that of a mock.
    REQUIRE = auto()  # The same, under the conditions of CommonJS.
    DIRECTIVE = auto()  # The path in `/// <reference path>`.
    LINK = auto()  # A path or a specifier in markup or in styles.
    SHEET = auto()  # The same in `@import` and its kin, where a suffix can be left out.
    RUNTIME_PATH = auto()  # A path from where the code runs, as in `join(__dirname, "a.txt")`.
    URL = auto()  # The same, as in `new URL("a.txt", import.meta.url)`.
    PREFIX = auto()  # The fixed start of a computed specifier, or the folder of `require.context`.
    GLOB = auto()  # A pattern of `import.meta.glob`.
    OWN_PLACE = auto()  # Any other use of the file's own place, such as a bare `__dirname`.
    LOOSE = auto()  # Any other string that looks like a relative path.


class PathLiteral(Struct, frozen=True):
    """Offsets are in code points. `start` and `end` lie inside the quotes."""

    purpose: Purpose
    written: str
    start: int
    end: int
    opening: int  # Where the keyword or call that takes it begins.
    separator: str = "/"  # What stands between the path's names. They may be arguments, as in `"a", "b"`.


_GAP = r"(?:\s++|//[^\n]*+|/\*[\s\S]{0,2000}?\*/)*+"
_PLAIN = r"""(?:"[^"\n]*+"|'[^'\n]*+'|`(?:[^`$\n]|\$(?!\{))*+`)"""
_TYPE_ARGUMENTS = r"(?:<[^\n;]{0,200}?>)?"
_MOCKS = (
    r"(?:vi|vitest|jest|rs)\s*+\.\s*+(?:(?:do|un|doUn|dont|set|deepUn)?[mM]ock|(?:import|require)(?:Actual|Mock)"
    r"|(?:create|gen)MockFromModule|unstable_(?:un)?mockModule)|mock\.module"
)
_LOADERS = rf"import(?:\.defer|\.meta\.resolve)?|(?:module\.)?require(?:\.resolve(?:Weak)?)?|{_MOCKS}"
_HOT = r"(?:import\.meta|module)\.hot[?!]?\.(?:accept|decline)"
_OWN_FOLDER = r"(?:__dirname|import\.meta\.dirname)"
_SCRIPT = re.compile(
    rf"""(?<![\w$])(?<![^.]\.)(?:
        (?:from|import|declare\s++module){_GAP}(?P<statement>"[^"\n]*+"|'[^'\n]*+')
      | (?P<loader>{_LOADERS})(?P<types>{_TYPE_ARGUMENTS})\s*+\({_GAP}
        (?:(?P<call>{_PLAIN})(?={_GAP}[,)])|["'`](?P<prefix>\.\.?/(?:[^"'`$\n]|\$(?!\{{))*+))
      | {_HOT}\({_GAP}(?P<accepted>{_PLAIN}|\[[^\]]*+)
      | define\s*+\({_GAP}(?:{_PLAIN}{_GAP},{_GAP})?(?P<listed>\[[^\]]*+)
      | (?:{CONTEXT_CALLEE})\({_GAP}(?P<context>{_PLAIN})
      | (?:{GLOB_CALLEE}){_TYPE_ARGUMENTS}\({_GAP}(?P<globs>{_PLAIN}|\[(?:{_PLAIN}|[^\]])*+)
      | new\s++URL\({_GAP}(?P<url>{_PLAIN}){_GAP},{_GAP}import\.meta\.url
      | {_OWN_FOLDER}(?:\s*+\+\s*+["']|\}})(?P<appended>/[^"'`$\n]*+)(?:(?<=/)|(?=["'`](?!\s*+\+)))
      | createRequire\(\s*+import\.meta\.url
      | (?P<own>__filename|import\.meta\.(?:url|filename)|{_OWN_FOLDER})\b
    )
    | \b(?:join|resolve)\(\s*+{_OWN_FOLDER}\s*+,\s*+(?P<joined>{_PLAIN}(?:\s*+,\s*+{_PLAIN})*+)(?=\s*+[,)])
    | ///\s*+<reference\s++(?:path|types(?=\s*=\s*["']\.))\s*=\s*(?P<directive>{_PLAIN})
    | (?=.\.\.?/)(?P<loose>{_PLAIN})""",
    re.VERBOSE,
)
# Each of its matches starts with one of these, which are found many times sooner.
_SCRIPT_START = re.compile(
    r"from|import|Astro|declare|define|module|require|createRequire|vi|jest|rs|mock|new|__|join|resolve|///"
    r"""|"\.|'\.|`\."""
)
# The purpose that each group of `_SCRIPT` stands for.
_QUOTED_GROUPS = {
    "statement": Purpose.IMPORT,
    "call": Purpose.IMPORT,
    "accepted": Purpose.IMPORT,
    "listed": Purpose.IMPORT,
    "globs": Purpose.GLOB,
    "context": Purpose.PREFIX,
    "url": Purpose.URL,
    "loose": Purpose.LOOSE,
    "directive": Purpose.DIRECTIVE,
}
_UNQUOTED_GROUPS = {"prefix": Purpose.PREFIX, "appended": Purpose.RUNTIME_PATH, "own": Purpose.OWN_PLACE}
_LITERAL = re.compile(_PLAIN)
_PATTERN_CALLEE = re.compile(f"{GLOB_CALLEE}|{CONTEXT_CALLEE}")
_PATTERN_CALLERS = ("import.meta", "Astro.glob", "require")  # These are found many times faster.
_STYLE = re.compile(
    r"""\burl\(\s*+(?P<url>"[^"\n]*+"|'[^'\n]*+'|[^\s"'()]++)
      | (?:@(?:import|use|forward|require|reference|config|plugin)(?:\s*+\([\w, ]*+\))?|\bfrom)
        \s*+(?P<sheets>(?:(?:"[^"\n]*+"|'[^'\n]*+')(?:\s*+,\s*+)?)++)""",
    re.VERBOSE,
)
_STYLE_BLOCK = re.compile(r"<style\b[^>]*+(?<!/)>(.*?)(?:</style|\Z)", re.DOTALL)
_SCRIPT_SOURCE = re.compile(r"""<script\b[^>]*?\ssrc=("[^"\n]*+"|'[^'\n]*+')""")
_ATTRIBUTE = re.compile(r"""(?<=\s)(?:src|href|poster|xlink:href)=("[^"\n]*+"|'[^'\n]*+')""")


def literals_in(path: str, text: str) -> tuple[PathLiteral, ...]:
    if path.endswith(STYLE_SHEETS):
        return tuple(_in_styles(text, 0, len(text)))
    found = list(_in_script(text, 0, len(text)))
    if path.endswith((*COMPONENTS, *PAGES)):
        found += (_quoted(Purpose.LINK, text, match.span(1), match) for match in _ATTRIBUTE.finditer(text))
        found += (each for block in _STYLE_BLOCK.finditer(text) for each in _in_styles(text, *block.span(1)))
    if path.endswith(COMPONENTS):
        found += (
            _quoted(Purpose.IMPORT, text, match.span(1), match) for match in _SCRIPT_SOURCE.finditer(text)
        )
    if path.endswith(".mdx") and (layout := mdx_layout(text)):
        found.append(PathLiteral(Purpose.IMPORT, layout[2], *layout.span(2), layout.start()))
    # Some were read twice, such as `@import "a"` in a block of styles. The later reading holds.
    return tuple({each.start: each for each in found}.values())


def has_patterns(path: str, text: str) -> bool:
    """May it load files by a glob or a context? One that finds no source has no link to show that."""
    return any(word in text for word in _PATTERN_CALLERS) and bool(_PATTERN_CALLEE.search(text))


def _in_script(text: str, start: int, end: int) -> Iterator[PathLiteral]:
    for match in _script_matches(text, start, end):
        if (group := match.lastgroup) is None:
            continue
        if match["types"]:
            yield from _in_script(text, *match.span("types"))
        literals = list(_LITERAL.finditer(text, *match.span(group)))
        if group in _UNQUOTED_GROUPS:
            yield PathLiteral(_UNQUOTED_GROUPS[group], match[group], *match.span(group), match.start())
        elif group == "joined":
            first, last = literals[0], literals[-1]
            separator = text[first.end() - 1 : literals[1].start() + 1] if len(literals) > 1 else "/"
            written = "/".join(literal[0][1:-1] for literal in literals)
            yield PathLiteral(
                Purpose.RUNTIME_PATH, written, first.start() + 1, last.end() - 1, match.start(), separator
            )
        else:
            is_required = "require" in (match["loader"] or "")
            purpose = Purpose.REQUIRE if is_required else _QUOTED_GROUPS[group]
            yield from (_quoted(purpose, text, literal.span(), match) for literal in literals)


def _script_matches(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    while opening := _SCRIPT_START.search(text, start, end):
        start = opening.start() + 1
        if match := _SCRIPT.match(text, opening.start(), end):
            start = match.end()
            yield match


def _in_styles(text: str, start: int, end: int) -> Iterator[PathLiteral]:
    for match in _STYLE.finditer(text, start, end):
        if match["url"] and match["url"][0] not in "\"'":
            yield PathLiteral(Purpose.LINK, match["url"], *match.span("url"), match.start())
        else:
            literals = _LITERAL.finditer(text, *match.span("url" if match["url"] else "sheets"))
            purpose = Purpose.LINK if match["url"] else Purpose.SHEET
            yield from (_quoted(purpose, text, literal.span(), match) for literal in literals)


def _quoted(purpose: Purpose, text: str, literal: tuple[int, int], match: re.Match[str]) -> PathLiteral:
    start, end = literal[0] + 1, literal[1] - 1
    return PathLiteral(purpose, text[start:end], start, end, match.start())


def is_code(sources: Sources, path: str, literal: PathLiteral) -> bool:
    """Imports in JSDoc count as code. So does all in pages, styles and bundles, which are not parsed."""
    if literal.purpose in (Purpose.LINK, Purpose.SHEET) or path not in sources.codebase.links:
        return True
    text = sources.text(path) or ""
    position = _position(text, literal.start)
    if _covers((link.site for link in sources.codebase.links[path]), position):
        return True
    if text.startswith("require(", literal.opening) and literal.purpose is Purpose.REQUIRE:
        # An asset has no link. The scanner also knows where `require` is a bundle's own function.
        return _covers(sources.parsed(scan, path).imports, position)
    code, source = sources.parsed(_script, path)
    line, column = _position(text, literal.opening)
    lines = code.split("\n", line + 1)
    if len(lines) <= line or not lines[line][column : column + 1].strip(" ;"):
        return False  # It is in a component's markup.
    offset = len("\n".join([*lines[:line], lines[line][:column]]).encode(errors="replace"))
    token = source.token_at(offset)
    if token.type != "comment":
        return not is_not_code(source, token, offset)
    if literal.purpose is Purpose.DIRECTIVE:
        return token.start_byte == offset
    return source.text(token).startswith("/**") and _is_in_tag(source.data[token.start_byte : offset + 7])


def mention_of(sources: Sources, path: str, literal: PathLiteral) -> Mention:
    text = sources.text(path) or ""
    line = text[line_start(text, literal.start) : line_end(text, literal.start)]
    return Mention(path, text.count("\n", 0, literal.start), line.strip())


def _covers(sites: Iterable[Import], position: tuple[int, int]) -> bool:
    return any((site.line, site.column) <= position < (site.end_line, site.end_column) for site in sites)


def _is_in_tag(comment_so_far: bytes) -> bool:
    """Is it in `@import`, or an `import()` in a tag other than `@example`?"""
    tag = comment_so_far.rpartition(b"@")[2]
    return tag.startswith(b"import") or (tag.endswith(b"import(") and not tag.startswith(b"example"))


def _script(path: str, text: str) -> tuple[str, Source]:
    component = ComponentScripts(text, suffix_of(path)) if path.endswith(COMPONENTS) else None
    code = component.code if component else text
    return code, Source(grammar_of(component.suffix if component else suffix_of(path)), path, code)


def _position(text: str, offset: int) -> tuple[int, int]:
    return text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset) - 1
