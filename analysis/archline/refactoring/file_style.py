"""Rewriters see every file as plain text. This keeps its line ends, byte order mark and stray bytes."""

import re
from codecs import BOM_UTF8
from difflib import SequenceMatcher

from archline.workspace.file_scan import text_of


def plain_text(content: bytes) -> str:
    return text_of(content.decode(errors="surrogateescape"))


def in_style_of(model: bytes, text: str) -> bytes:
    """The text as a file like the model. A line that the model has keeps its end, even among mixed ones."""
    mark = BOM_UTF8 if model.startswith(BOM_UTF8) else b""
    plain = text.encode(errors="surrogateescape")
    if b"\r" not in model:
        return mark + plain
    old_lines = model.removeprefix(mark).splitlines(keepends=True)
    ends = re.findall(rb"\r\n?|\n", model)
    usual_end = max(dict.fromkeys(ends), key=ends.count)
    plain_lines = plain.splitlines(keepends=True)
    lines = [line.replace(b"\n", usual_end) for line in plain_lines]
    old_plain_lines = [re.sub(rb"\r\n?", b"\n", line) for line in old_lines]
    for old, new, count in SequenceMatcher(None, old_plain_lines, plain_lines).get_matching_blocks():
        lines[new : new + count] = old_lines[old : old + count]
    return mark + b"".join(lines)
