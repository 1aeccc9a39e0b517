"""Regular expressions for the written forms of imports and exports.

They are used in place of queries of the tree because the grammar lags behind the language: it rejects
`export type *`, `import defer` and `import("a").B<C>`, and in some real projects it finds an error in half
of the files. The tree still says what is code and what encloses it. A pattern then reads one statement,
however broken its neighbours are.
"""

import re
from collections.abc import Iterator
from sys import intern

from msgspec import Struct

from archline.languages.typescript.summary import EVERYTHING

# The bound keeps the search linear when a comment is never closed.
_COMMENT = r"//[^\n]*+|/\*[\s\S]{0,2000}?\*/"
_PARTS = {
    "_": rf"(?:\s++|{_COMMENT})*+",
    "name": r"[\w$\x80-\xff]++",
    "end": r"(?![\w$\x80-\xff])",
    "string": r"""(?:"[^"\n]*+"|'[^'\n]*+')""",
    "template": r"`(?:[^`$\n]|\$(?!\{))*+`",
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
    r"""(?:import(?:\.defer)?|require){_}\({_}(?P<specifier>{string}|{template}){_}(?:\)|(?=,))"""
)
COMPUTED_CALL = _pattern(
    r"(?:import(?:\.defer|\.meta\.(?:glob|webpackContext)(?:<[^()]*>)?)?|require(?:\.context)?){_}\((?!{_}\))"
)
# With a second argument, the search starts in other folders.
RESOLVE = _pattern(r"require\.resolve\({_}(?:(?P<specifier>{string}|{template}){_},?{_}\)|(?!\)))")
# The path may be put together, as in `join(__dirname, "a.js")`, but not by a call that is read itself.
WORKER_BY_PATH = _pattern(
    r"""(?:Shared)?Worker\({_}(?!require\.|import\.)(?:[\w.]++\()?(?:[\w.]++\s*+[,+]\s*+|{string}\s*+,\s*+)*?
    ["'`][^"'`:\n]*\.[cm]?[jt]sx?(?:\?[^"'`\n]*+)?["'`]"""
)
MEMBER = _pattern(r"{_}\.{_}(?P<member>{name})")
AUGMENTATION = _pattern(r"""declare\s++module\s*+(?P<specifier>{string})""")
REFERENCE = _pattern(
    r"""///\s*+<reference\s++(?:path|types(?=\s*=\s*["']\.))\s*=\s*(?P<specifier>{string})"""
)

_AMD_LIST = _pattern(r"define{_}\({_}(?:{string}{_},{_})?\[")
_AMD_ITEM = _pattern(r"{_}(?P<item>(?P<specifier>{string})(?={_}[,\]])|[^,\]]++){_},?")
_GIVEN_BY_AMD = ("require", "exports", "module")
_CREATE_REQUIRE = r"createRequire\((?:[^()]|\([^()]*+\))*+\)"
# If the result is called at once, or a member of it is taken, the name is given to something else.
_CREATED_REQUIRE = _pattern(
    r"""(?<![\w$])(?!require\b)({name})(?:\s*+:\s*+[\w.]++)?\s*+=\s*+(?:[\w$:"'()]++\.)?"""
    rf"(?!{_CREATE_REQUIRE}(?:\(|\s*+\.))createRequire\("
)
_ARGUMENT = _pattern(r"\({_}(?:(?P<specifier>{string}|{template}){_},?{_}\)|(?!\)))")

_OPENING = re.compile(rb"""(?:\s++|//.*+|/\*[\s\S]*?\*/|["']use [\w ]++["'];?)*+""")
_AT_MARGIN = re.compile(rb"(?<![^\n])import\b")
_AFTER_IMPORT = re.compile(rb";?(?:[ \t]*+(?://(?!/).*+)?\n)++(?!\s*+(?:with|assert)\b)")
_NOISE = re.compile(_COMMENT)
_ITEM = re.compile(r""""[^"]*+"|'[^']*+'|[^\s,{}]++|[,}]""")

Written = tuple[str, int, int]  # A specifier, or "" if it is computed, with its start and end.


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


def amd_dependencies(data: bytes, start: int) -> list[Written]:
    """What the `define` at this offset lists."""
    found = []
    match = _AMD_LIST.match(data, start)
    while match and (match := _AMD_ITEM.match(data, match.end())):
        if (specifier := unquoted(match["specifier"] or b"")) not in _GIVEN_BY_AMD:
            found.append((specifier, *match.span("item")))
    return found


def created_require_calls(data: bytes) -> Iterator[Written]:
    """The calls of what `createRequire` returns, at once or under a name other than `require`."""
    if b"createRequire(" not in data:
        return
    callees = [_CREATE_REQUIRE.encode(), *map(re.escape, _CREATED_REQUIRE.findall(data))]
    for callee in re.finditer(rb"(?:%b)(?=\()" % b"|".join(callees), data):
        if match := _ARGUMENT.match(data, callee.end()):
            yield unquoted(match["specifier"] or b""), callee.start(), match.end()


def unquoted(literal: bytes) -> str:
    return intern(literal.decode().strip("\"'`"))


def bound_by(match: re.Match[bytes]) -> list[Binding]:
    bound = []
    if match["default"]:
        bound.append(Binding(EVERYTHING if match["required"] else "default", unquoted(match["default"])))
    if match["namespace"]:
        bound.append(Binding(EVERYTHING, unquoted(match["namespace"])))
    return bound + bindings(match["braces"]) if match["braces"] else bound


def names_of(bound: list[Binding]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([binding.name for binding in bound if binding.name != EVERYTHING]))
