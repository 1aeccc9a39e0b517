"""Reads the imports, cimports and includes of a Cython file, by way of the scanner for Python."""

import re

from msgspec.structs import replace

from archline.graph.imports import Import, Kind
from archline.languages.python.lexing import find, search_pattern
from archline.languages.python.scanner import ImportClause, merged, scan_imports
from archline.languages.python.site_forms import Form

_PURE_PREFIX = "cython.cimports."
_CIMPORT = re.compile(r"\bcimport\b")
_FUNCTION = re.compile(r"(?m)^([ \t]*+)(cp?def)\b(?![ \t]++(?:(?:public|api)[ \t]++)*+class\b)")
_INCLUDE = r"""include[ \t]*+["']([^"'\n]++)["']"""
_INCLUDES = search_pattern(r"\n", rf"[ \t]*+{_INCLUDE}", rf"\n(?P<indent>[ \t]*+)(?P<statement>{_INCLUDE})")


def _as_python(text: str) -> str:
    """With Python's keywords for imports and functions, and everything where it was."""
    text = _CIMPORT.sub("import ", text)
    return _FUNCTION.sub(lambda header: header[1] + "def".ljust(len(header[2])), text)


def scan_cython(path: str, text: str) -> tuple[list[Import], list[ImportClause]]:
    imports, clauses = scan_imports(path, _as_python(text))
    lines = text.split("\n")
    sites = [replace(site, extra=Form.CIMPORT) if _is_cimport(lines, site) else site for site in imports]
    return merged(sites, _includes("\n" + text)), clauses


def with_cimports(imports: list[Import]) -> list[Import]:
    """Plain Python writes `cimport a.b` as `import cython.cimports.a.b`."""
    return [
        replace(site, module=site.module.removeprefix(_PURE_PREFIX), is_call=True, extra=Form.CIMPORT)
        if site.module.startswith(_PURE_PREFIX)
        else site
        for site in imports
    ]


def _is_cimport(lines: list[str], site: Import) -> bool:
    statement = "\n".join(lines[site.line : site.end_line + 1])[site.column :]
    keyword = re.search(r"\b(c?)import\b", statement)
    return bool(keyword and keyword[1] and not site.is_call)


def _includes(text: str) -> list[Import]:
    sites = []
    for match in find(_INCLUDES, text, 0, len(text)) if "include" in text else ():
        line, column = text.count("\n", 0, match.start("statement")) - 1, len(match["indent"])
        name, end = match["statement"].removeprefix("include").strip()[1:-1], column + len(match["statement"])
        sites.append(Import(name, (), Kind.RUNTIME, line, column, line, end, True, Form.FILE))
    return sites
