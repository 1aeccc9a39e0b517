"""Regular expressions for the written forms of imports and exports.

They are used in place of queries of the tree because the grammar lags behind the language: it rejects
`export type *`, `import defer` and `import("a").B<C>`, and in some real projects it finds an error in half
of the files. The tree still says what is code and what encloses it. A pattern then reads one statement,
however broken its neighbours are.
"""

import re
from sys import intern

from msgspec import Struct

# The bound keeps the search linear when a comment is never closed.
_COMMENT = r"//[^\n]*+|/\*[\s\S]{0,2000}?\*/"
_PARTS = {
    "_": rf"(?:\s++|{_COMMENT})*+",
    "name": r"[\w$\x80-\xff]++",
    "end": r"(?![\w$\x80-\xff])",
    "string": r"""(?:"[^"\n]*+"|'[^'\n]*+')""",
    "braces": rf"""\{{(?:[^{{}}/"';=]++|{_COMMENT}|"[^"\n]*+"|'[^'\n]*+')*+\}}""",
}


def _pattern(template: str) -> re.Pattern[bytes]:
    return re.compile(template.format_map(_PARTS).encode(), re.VERBOSE)


IMPORT = _pattern(
    r"""import{_}(?:
        (?:(?P<modifier>type|typeof|defer|source){end}{_}(?!=|from{_}["']))?
        (?:(?P<default>{name}){_}(?:,{_}|(?=from|=)))?
        (?:\*{_}as{_}(?P<namespace>{name})|(?P<braces>{braces}))?{_}
        (?:from|(?P<required>={_}require{_}\()){_}
    )?(?P<specifier>{string})(?(required){_}\))"""
)
EXPORT = _pattern(
    r"""export{_}(?:
        (?:(?P<modifier>type){end}{_})?
        (?:(?P<star>\*)(?:{_}as{_}(?P<namespace>{name}|{string}))?|(?P<braces>{braces}))
        (?:{_}from{_}(?P<specifier>{string}))?
      | (?P<default>default{end}|=){_}(?:(?P<value>{name})(?=[ \t]*+(?:;|\n|\Z)))?
      | (?:(?:declare|abstract|async){end}{_})*+
        (?P<keyword>const\s++enum|class|const|enum|function|import|interface|let|module|namespace|type|var)
        {end}{_}\*?{_}(?P<declared>{name})?
    )"""
)
CALL = _pattern(
    r"""(?:import(?:\.defer)?|require){_}\({_}(?P<specifier>{string}|`(?:[^`$\n]|\$(?!\{{))*+`){_}(?:\)|(?=,))"""
)
COMPUTED_CALL = _pattern(
    r"(?:import(?:\.defer|\.meta\.(?:glob|webpackContext)(?:<[^()]*>)?)?|require(?:\.context)?){_}\((?!{_}\))"
)
MEMBER = _pattern(r"{_}\.{_}(?P<member>{name})")
AUGMENTATION = _pattern(r"""declare\s++module\s*+(?P<specifier>{string})""")
REFERENCE = _pattern(
    r"""///\s*+<reference\s++(?:path|types(?=\s*=\s*["']\.))\s*=\s*(?P<specifier>{string})"""
)

_OPENING = re.compile(rb"""(?:\s++|//.*+|/\*[\s\S]*?\*/|["']use [\w ]++["'];?)*+""")
_AT_MARGIN = re.compile(rb"(?<![^\n])import\b")
_AFTER_IMPORT = re.compile(rb";?(?:[ \t]*+(?://(?!/).*+)?\n)++(?!\s*+(?:with|assert)\b)")
_NOISE = re.compile(_COMMENT)
_ITEM = re.compile(r""""[^"]*+"|'[^']*+'|[^\s,{}]++|[,}]""")


class Binding(Struct, frozen=True, gc=False):
    """One item between braces, as in `type name as alias`."""

    name: str
    alias: str
    is_type: bool = False


def bindings(braces: bytes) -> list[Binding]:
    text = braces.decode()
    found = []
    words: list[str] = []
    for word in _ITEM.findall(_NOISE.sub(" ", text) if "/" in text else text):
        if word not in (",", "}"):
            words.append(word.strip("\"'"))
        elif words:
            is_type = len(words) in (2, 4) and words[0] in ("type", "typeof")
            found.append(Binding(intern(words[is_type]), intern(words[-1]), is_type))
            words = []
    return found


def leading_imports(data: bytes) -> tuple[dict[int, re.Match[bytes]], range]:
    """The imports with which a file begins, by their starts, and their extent. They are surely code."""
    opening = _OPENING.match(data)
    start = end = opening.end() if opening else 0
    found = {}
    while (match := _AT_MARGIN.match(data, end) and IMPORT.match(data, end)) and (
        gap := _AFTER_IMPORT.match(data, match.end())
    ):
        found[end], end = match, gap.end()
    return found, range(start, end) if found else range(0)


def unquoted(literal: bytes) -> str:
    return intern(literal.decode().strip("\"'`"))
