"""Reads the package and import statements, and takes the broken and the plain imports out of the text.

The scanner would join a half-typed import to whatever follows it, and so lose the whole class.
Plain imports would only cost it time.
"""

import re

from msgspec import Struct

from archline.graph.imports import Import, Kind
from archline.languages.generated import C_LIKE_OPENING, has_banner
from archline.languages.lines import Lines
from archline.languages.name_lookup.summary import STATIC, WILDCARD, ImportRow
from archline.languages.name_lookup.token_scanner import COMMENT, IN_NAME

_GAP = rf"(?:\s++|{COMMENT})*+"
_WORD = rf"(?!(?:import|public|class|interface|enum|final|abstract)(?![\w$]))[{IN_NAME}$]++"
_TOKEN = re.compile(
    rf"""{COMMENT} | "(?:[^"\\\n]++|\\.)*+"? | \{{
    | (?<![\w$])(?P<keyword>package|import)(?![\w$])
      (?:{_GAP}(?P<static>static(?![\w$]))?{_GAP}(?P<name>{_WORD}(?:{_GAP}\.{_GAP}(?:{_WORD}|\*))*+)
         (?:{_GAP}(?P<end>;)|(?=[ \t]*+(?:\n|//|\Z)))
      | [^\n;]*+;?)""",
    re.VERBOSE,
)
# Nearly all imports are written so, each on a line of its own. A run of them is read in one go.
_PLAIN_IMPORTS = re.compile(rf"(?:\n++import (?:static )?+{_WORD}(?:\.(?:{_WORD}|\*))++;)++")
_FILLER = re.compile(rf"\s++|{COMMENT}")
_MODULE_IMPORT = re.compile(r"import\s++module\s++([\w$.]++)\s*+;")
# `@Generated` among the annotations of the first type.
_MARK = r"@(?:[\w.]+\.)?Generated\b"
_IN_ARGUMENTS = r'"(?:[^"\\]|\\.)*+"|[^"()]'
_ARGUMENTS = rf"\((?:{_IN_ARGUMENTS}|\((?:{_IN_ARGUMENTS})*+\))*+\)"
_ANNOTATED = re.compile(rf"(?:\s|{COMMENT}|public|final|(?!{_MARK})@[\w.]++|{_ARGUMENTS})*+{_MARK}")

# `import module a.b;` is kept as a wildcard import of "module a.b", which no package can be called.
MODULE_PREFIX = "module "


class FileHeader(Struct, frozen=True):
    package: str
    statements: tuple[ImportRow, ...]
    sites: tuple[Import, ...]
    text: str  # The whole file, with blanks for the statements that were taken out.
    generated: bool


def read_header(path: str, text: str) -> FileHeader:
    package, statements, sites = "", [], []
    pieces: list[str] = []
    offset = copied = last = 0
    lines = Lines(text)
    # In any other file, the first brace ends the header. Here it may belong to an annotation.
    is_package_info = path.endswith("package-info.java")
    while (token := _TOKEN.search(text, offset)) and (token[0] != "{" or is_package_info):
        offset = token.end()
        if not token["keyword"]:
            continue
        start, last = token.span()
        if not token["end"]:
            pieces += text[copied:start], re.sub(r"[^\n]", " ", token[0])
            copied = last
        name = _FILLER.sub("", token["name"] or "")
        if module := _MODULE_IMPORT.fullmatch(token[0]):
            name = f"{MODULE_PREFIX}{module[1]}.*"
        if token["keyword"] == "package":
            package = package or name
        elif "." in name:
            statements.append(_row(name, token["static"]))
            sites.append(Import(name, (), Kind.RUNTIME, *lines.span(start, last)))
        if plain := _PLAIN_IMPORTS.match(text, offset):
            first_line = lines.span(offset, offset)[0]
            written = plain[0].split("\n")
            for line, statement in enumerate(written, first_line):
                if statement:
                    _, *static, name = statement[:-1].split(" ")
                    statements.append(_row(name, static))
                    sites.append(Import(name, (), Kind.RUNTIME, line, 0, line, len(statement)))
            pieces += text[copied:offset], "\n" * (len(written) - 1), " " * len(written[-1])
            offset = copied = last = plain.end()
    generated = has_banner(text, C_LIKE_OPENING) or _ANNOTATED.match(text, last)
    blanked = "".join([*pieces, text[copied:]])
    return FileHeader(package, tuple(statements), tuple(sites), blanked, bool(generated))


def _row(name: str, is_static: object) -> ImportRow:
    holder, _, last_name = name.rpartition(".")
    return holder if last_name == WILDCARD else name, last_name, STATIC if is_static else 0
