"""Reads what precedes a file's declarations. Patterns do it, so that no syntax error can hide an import."""

import re

from msgspec import Struct

from archline.graph.imports import Import, Kind
from archline.languages.generated import C_LIKE_OPENING, has_banner
from archline.languages.go.constraints import constraint_of, from_plus_build

CGO = "C"  # The package that stands for the C code in the comment above its import.
INCLUDE = "#include"  # In place of an import's name: it is a header which that comment includes.

_COMMENT = r"//[^\n]*+|/\*(?s:.*?)\*/"
_OPENING = re.compile(rf"(?:\s++|{_COMMENT})*+")
_GAP = r"(?:[ \t]++|/\*.*?\*/)*+"
_PACKAGE = re.compile(rf"package\b{_GAP}(\w*+)")
_TOKEN = re.compile(
    rf"(?P<comment>{_COMMENT})|(?P<end>\b(?:func|type|var|const)\b)|\bimport\b"
    rf"""|(?:(?P<name>\w++|\.){_GAP})?(?P<path>"[^"\n]*+"|`[^`\n]*+`)|(?P<open>"[^\n]*+)|\w++"""
)
_GO_BUILD = re.compile(r"(?m)^[ \t]*+//go:build[ \t](.*)")
_PLUS_BUILD = re.compile(r"(?m)^[ \t]*+//[ \t]*+\+build[ \t](.*)")
_GENERATED = re.compile(r"(?m)^// Code generated .* DO NOT EDIT\.$")
_INCLUDE = re.compile(r"""(?m)^(?://|/\*)?[ \t]*+\#[ \t]*+(?:include|import)[ \t]*+("[^"\n]++"|<[^>\n]++>)""")
_CGO_FLAGS = re.compile(r"#cgo\b[^:\n]*+:(.*)")
_INCLUDE_FOLDER = re.compile(r"""(?<!\S)["']?-I[ \t]*+["']?(?:\$\{SRCDIR\}/?)?([^\s"']*+)""")


class Header(Struct, frozen=True):
    package_name: str
    constraint: str
    sites: tuple[Import, ...]  # The `extra` of each is the name that it is given, if any.
    include_folders: tuple[str, ...]  # Those that `#cgo` lines add, from the file's own folder.
    generated: bool
    has_open_path: bool  # Whether an import lacks its closing quote.
    end: int  # Where the declarations begin.


def read_header(path: str, text: str) -> Header:
    start = opening.end() if (opening := _OPENING.match(text)) else 0
    package = _PACKAGE.match(text, start)
    sites: list[Import] = []
    folders: list[str] = []
    comments: list[re.Match[str]] = []  # Those since the last import.
    end, has_open_path = len(text), False
    for token in _TOKEN.finditer(text, package.end() if package else start):
        if token["end"]:
            end = token.start()
            break
        has_open_path |= bool(token["open"])
        if token["comment"]:
            comments.append(token)
        elif token["path"]:
            if imported := token["path"][1:-1]:
                sites.append(_site(text, imported, *token.span(), token["name"] or ""))
            for comment in comments if imported == CGO else ():
                sites += _includes(text, comment)
                for flags in _CGO_FLAGS.findall(comment[0]):
                    folders += _INCLUDE_FOLDER.findall(flags)
            comments = []
    lines = _GO_BUILD.findall(text, 0, start)[:1] or [
        *map(from_plus_build, _PLUS_BUILD.findall(text, 0, start))
    ]
    return Header(
        package[1] if package else "",
        constraint_of(path, lines, any(site.module == CGO for site in sites)),
        tuple(sites),
        tuple(folders),
        bool(_GENERATED.search(text, 0, end)) or has_banner(text, C_LIKE_OPENING),
        has_open_path,
        end,
    )


def _includes(text: str, comment: re.Match[str]) -> list[Import]:
    offset = comment.start()
    return [
        _site(text, found[1][1:-1], offset + found.start(1), offset + found.end(1), INCLUDE)
        for found in _INCLUDE.finditer(comment[0])
    ]


def _site(text: str, module: str, start: int, end: int, name: str) -> Import:
    line, column = text.count("\n", 0, start), start - text.rfind("\n", 0, start) - 1
    return Import(module, (), Kind.RUNTIME, line, column, line, column + end - start, extra=name)
