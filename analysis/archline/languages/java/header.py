"""Reads the package and import statements, and takes the broken ones out of the text.

A parser joins a half-typed import to whatever follows it, and so loses the next import or the whole class.
"""

import re

from msgspec import Struct

from archline.graph.imports import Import, Kind
from archline.languages.generated import C_LIKE_OPENING, has_banner
from archline.languages.name_lookup.summary import STATIC, WILDCARD, ImportRow

COMMENT = r"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_GAP = rf"(?:\s++|{COMMENT})*+"
_WORD = r"(?!(?:import|public|class|interface|enum|final|abstract)(?![\w$]))[\w$]++"
_TOKEN = re.compile(
    rf"""{COMMENT} | "(?:[^"\\\n]++|\\.)*+"? | \{{
    | (?<![\w$])(?P<keyword>package|import)(?![\w$])
      (?:{_GAP}(?P<static>static(?![\w$]))?{_GAP}(?P<name>{_WORD}(?:{_GAP}\.{_GAP}(?:{_WORD}|\*))*+)
         (?:{_GAP}(?P<end>;)|(?=[ \t]*+(?:\n|//|\Z)))
      | [^\n;]*+;?)""",
    re.VERBOSE,
)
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
    text: str  # The whole file, with blanks for broken statements.
    generated: bool


def read_header(path: str, text: str) -> FileHeader:
    package, statements, sites = "", [], []
    pieces: list[str] = []
    copied = counted = line = line_start = last = 0
    # In any other file, the first brace ends the header. Here it may belong to an annotation.
    is_package_info = path.endswith("package-info.java")
    for token in _TOKEN.finditer(text):
        if token[0] == "{" and not is_package_info:
            break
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
            span = []
            for offset in (start, last):
                line += text.count("\n", counted, offset)
                line_start = max(line_start, text.rfind("\n", counted, offset) + 1)
                counted = offset
                span.append((line, offset - line_start))
            holder, _, last_name = name.rpartition(".")
            imported = holder if last_name == WILDCARD else name
            statements.append((imported, last_name, STATIC if token["static"] else 0))
            sites.append(Import(name, (), Kind.RUNTIME, *span[0], *span[1]))
    generated = has_banner(text, C_LIKE_OPENING) or _ANNOTATED.match(text, last)
    blanked = "".join([*pieces, text[copied:]])
    return FileHeader(package, tuple(statements), tuple(sites), blanked, bool(generated))
