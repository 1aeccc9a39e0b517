"""Open documents, and the one place that converts URIs and columns."""

import os
import re
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote_from_bytes, unquote

from lsprotocol import types
from pygls.uris import to_fs_path

from archline.api.results import Span

# Unlike `str.splitlines`, the protocol ends a line at these alone.
_LINE = re.compile(r"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]++")
_NON_ASCII = re.compile(r"(?i)(?:%[89a-f][0-9a-f])+")
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def file_of(uri: str) -> Path | None:
    """Editors spell one path in several ways, and may reach it through a link."""
    try:
        # pygls would replace the bytes of a name that is not UTF-8.
        path = to_fs_path(_NON_ASCII.sub(lambda found: unquote(found[0], errors="surrogateescape"), uri))
        return Path(os.path.realpath(path)) if path else None
    except ValueError:
        return None


@lru_cache(4096)
def uri_of(folder_uri: str, folder: Path, file: Path) -> str:
    """Under the client's own name for the folder, which may be a link."""
    if file.is_relative_to(folder):
        return uri_below(folder_uri, "/".join(file.parts[len(folder.parts) :]))
    return file.as_uri()


def uri_below(folder_uri: str, path: str) -> str:
    return folder_uri.rstrip("/") + (path and "/" + quote_from_bytes(os.fsencode(path)))


class Text:
    """Converts between code points and the units that the client counts."""

    def __init__(self, text: str, encoding: str) -> None:
        self.text, self._encoding = text, encoding
        self._lines: list[str] | None = None

    def range_of(self, span: Span) -> types.Range:
        return types.Range(
            self.position(span.line, span.column), self.position(span.end_line, span.end_column)
        )

    def position(self, line: int, column: int) -> types.Position:
        if not column or self.text.isascii():
            return types.Position(line, column)
        text = self.line(line)
        codec, width = _CODECS[self._encoding]
        before = text[: column + text.startswith("\ufeff")]  # The analysis does not count a byte order mark.
        return types.Position(line, len(before.encode(codec, "surrogatepass")) // width)

    def column(self, position: types.Position) -> int:
        """In code points, and no further than the end of the line."""
        text = self.line(position.line)
        if text.isascii():
            return min(position.character, len(text))
        codec, width = _CODECS[self._encoding]
        return len(text.encode(codec, "replace")[: position.character * width].decode(codec, "ignore"))

    def line(self, number: int) -> str:
        lines = self.lines()
        return lines[number].rstrip("\r\n") if number < len(lines) else ""

    def lines(self) -> list[str]:
        if self._lines is None:
            self._lines = _LINE.findall(self.text)
        return self._lines

    def after(self, change: types.TextDocumentContentChangeEvent) -> "Text":
        if not isinstance(change, types.TextDocumentContentChangePartial):
            return Text(change.text, self._encoding)
        lines, start, end = self.lines(), change.range.start, change.range.end
        # The lines on both sides are split again, as an edit can join a CR to an LF.
        first, last = max(min(start.line, len(lines)) - 1, 0), end.line + 2
        before = "".join(lines[first : start.line]) + self.line(start.line)[: self.column(start)]
        behind = "".join(lines[end.line : last])[self.column(end) :]
        new_lines = [*lines[:first], *_LINE.findall(before + change.text + behind), *lines[last:]]
        changed = Text("".join(new_lines), self._encoding)
        changed._lines = new_lines
        return changed


class Document:
    def __init__(self, uri: str, file: Path, text: Text, version: int) -> None:
        self.uri, self.file, self.text, self.version = uri, file, text, version
