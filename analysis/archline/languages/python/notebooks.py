"""Reads the code of a Jupyter notebook. Positions are those in its JSON, which is what a diff shows."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice
from typing import Any

from msgspec.structs import replace

from archline.graph.imports import Import, Kind
from archline.languages.protocol import COMPUTED, Facts, Insertion, Unreadable
from archline.languages.python.lexing import find, search_pattern
from archline.languages.python.manifests import table_at
from archline.languages.python.scanner import merged
from archline.languages.python.site_forms import Form

_DECODER = json.JSONDecoder(strict=False)
_SOURCE_KEY = re.compile(r'"(?:source|input)"\s*+:\s*+')  # Inside a string, its quotes would be escaped.
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_CHARACTER = re.compile(r"(?is)\\ud[89ab]..\\ud[c-f]..|(?-i:\\u)....|\\.|.")
# A cell magic makes its cell another language, or the text of a file. These few leave it Python.
_FOREIGN_CELL = re.compile(r"\s*+%%(?!(?:time|timeit|capture|prun|memit|debug|px|ipytest)\b)")
_TIMER = re.compile(r"(?m)^([ \t]*+)(%time[ \t]++)(?=import|from)")
_MAGIC = r"%(?:run|aimport|load_ext|reload_ext)[ \t]"
_MAGICS = search_pattern(r"\n", rf"[ \t]*+{_MAGIC}", rf"\n[ \t]*+(?P<magic>{_MAGIC}[^\n#]*+)")
_WORD = re.compile(r""""([^"]++)"|'([^']++)'|([^\s,]++)""")
_MODULE = re.compile(r"\w++(?:\.\w++)*+")


class Notebook:
    """The Python cells as one text, and the way back from there to the JSON."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts: list[int] = []  # In the code, of each of the JSON's strings that make it up.
        self._origins: list[int] = []  # Where the content of each starts in the JSON.
        pieces, length = [], 0
        for start, end in _python_sources(text):
            for string in _STRING.finditer(text, start, end):
                self._starts.append(length)
                self._origins.append(string.start() + 1)
                pieces.append(_DECODER.decode(string[0]))
                length += len(pieces[-1])
            pieces.append("\n")
            length += 1
        code = "".join(pieces).replace("\r", " ")
        self.code = _TIMER.sub(lambda timer: f"{timer[1]}{';'.ljust(len(timer[2]))}", code)

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch of the code, which is not empty, stands in the JSON."""
        return self._character(start).start(), self._character(end - 1).end()

    def _character(self, offset: int) -> re.Match[str]:
        index = bisect_right(self._starts, offset) - 1
        characters = _CHARACTER.finditer(self._text, self._origins[index])
        return next(islice(characters, offset - self._starts[index], None))

    def located(self, site: Import) -> Import:
        """From an import in the code, the same in the JSON."""
        start, end = self.span(
            self.offset(site.line, site.column), self.offset(site.end_line, site.end_column)
        )
        (line, column), (end_line, end_column) = self.position(start), self.position(end)
        return replace(site, line=line, column=column, end_line=end_line, end_column=end_column)

    def offset(self, line: int, column: int) -> int:
        """Of a position in the code."""
        return self._code_lines[line] + column

    def position(self, offset: int) -> tuple[int, int]:
        """Of an offset in the JSON."""
        line = bisect_right(self._text_lines, offset) - 1
        return line, offset - self._text_lines[line]

    @cached_property
    def _code_lines(self) -> list[int]:
        return line_starts(self.code)

    @cached_property
    def _text_lines(self) -> list[int]:
        return line_starts(self._text)


def line_starts(text: str) -> list[int]:
    return [0, *accumulate(len(line) + 1 for line in text.split("\n"))]


def scan_notebook(path: str, text: str, scan_code: Callable[[str, str], Facts]) -> Facts:
    notebook = Notebook(text)
    facts = scan_code(path, notebook.code)
    sites = merged(list(facts.imports), list(_magics("\n" + notebook.code)))
    comments = []
    for comment in facts.comments:
        start = notebook.offset(comment.line, comment.column)
        line, column = notebook.position(notebook.span(start, start + 1)[0])
        comments.append(replace(comment, line=line, column=column))
    # A notebook is run from wherever its author likes, so it shows no folder to be a package.
    return Facts(tuple(map(notebook.located, sites)), tuple(comments))


def comments_after(lines: Sequence[str], site: Import | None, words: str) -> Iterator[Insertion]:
    """Only at the end of an import that ends its line of code."""
    if site and not site.is_call and lines[site.end_line].startswith(("\\n", '"'), site.end_column):
        yield Insertion(site.end_line, site.end_column, json.dumps(f"  # {words}", ensure_ascii=False)[1:-1])


def _python_sources(text: str) -> Iterator[tuple[int, int]]:
    """The span in the JSON of each Python cell's source, which is a string or a list of them."""
    keys = _SOURCE_KEY.finditer(text)
    for cell in _cells(text):
        source = cell.get("source", cell.get("input"))
        lines: list[Any] = source if isinstance(source, list) else [source]
        if not all(isinstance(line, str) for line in lines):
            continue
        for key in keys:  # Outputs and metadata can have keys of the same name.
            value, end = _DECODER.raw_decode(text, key.end())
            if value == source:
                if cell.get("cell_type") == "code" and not _FOREIGN_CELL.match("".join(lines)):
                    yield key.end(), end
                break


def _cells(text: str) -> list[dict[str, Any]]:
    """There are none if the kernel is of another language."""
    try:
        content = table_at(_DECODER.decode(text.strip() or "{}"))
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"is not valid JSON: {error}") from None
    kernel, about = (table_at(content, "metadata", key) for key in ("kernelspec", "language_info"))
    if "python" not in str(kernel.get("language") or about.get("name") or "python").lower():
        return []
    sheets = _tables_in(content, "worksheets") or [content]  # The format had these before version 4.
    return [cell for sheet in sheets for cell in _tables_in(sheet, "cells")]


def _tables_in(table: dict[str, Any], key: str) -> list[dict[str, Any]]:
    return list(map(table_at, table[key])) if isinstance(table.get(key), list) else []


def _magics(code: str) -> Iterator[Import]:
    """`%run` names a file, or with `-m` a module. The others name modules."""
    for match in find(_MAGICS, code, 0, len(code)):
        start, written = match.start("magic"), match["magic"].rstrip()
        line, column = code.count("\n", 0, start) - 1, start - code.rfind("\n", 0, start) - 1
        magic, *words = ("".join(groups) for groups in _WORD.findall(written))
        names = [word for word in words if not word.startswith("-") and not word.isdigit()]  # As in `-N 5`.
        is_file = magic == "%run" and words[:1] != ["-m"]
        for name in names[:1] if magic == "%run" else names:
            site = Import(name, (), Kind.RUNTIME, line, column, line, column + len(written), is_call=True)
            if "$" in name or "{" in name:
                yield replace(site, module=COMPUTED)
            elif is_file or _MODULE.fullmatch(name):
                yield replace(site, extra=Form.FILE if is_file else None)
