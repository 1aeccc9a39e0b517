"""Spares the parser the blocks that nobody asks about, which are most of a file.

Blocks are found by their indentation, as an editor finds them. That is only a guess at the syntax, so the
tree of what is left must bear it out. If it does not, the whole file is parsed.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from tree_sitter import Node

from archline.languages.syntax import Source
from archline.languages.typescript.tree_queries import FUNCTIONS, WRAPPERS

_OPENING = re.compile(rb"\n(?:(?<=[^$]\{\n)|(?<=[ (]\[\n))")  # Neither `${}` nor `list[]` would be code.
_CLOSING = {ord("{"): b"}", ord("["): b"]"}
_INDENT = re.compile(rb"[ \t]*+")
_ENDS_A_PATTERN = re.compile(rb".:|[^\n]*?(?<![=!<>])=(?![=>])")
_IDLE_HEAD = re.compile(
    rb"""[ \t}]*+(?!(?:if|else|for|while|switch|catch)\b)
    (?:(?:export\ )?(?:interface|type)\ .* | .*(?:\)(?::.*)?|=>))\ \{\Z""",
    re.VERBOSE,
)
_MOST_TRIES = 3
_LARGE_FILE = 200_000  # In bytes.
_AROUND_A_CALLEE = WRAPPERS | {"class", "class_body"}


def is_read_whole(source: Source) -> bool:
    """After a keystroke, a large file's whole tree is updated sooner than the file is folded anew.

    Only the text decides this, so that an editor and a first run read it alike.
    """
    return len(source.data) > _LARGE_FILE and not source.has_error


def folded_around(source: Source, offsets: Iterable[int], skipped: range) -> Source:
    """Its tree has the tokens at these offsets and all that encloses them, but not the skipped statements."""
    wanted = sorted(offsets)

    def is_idle(block: range) -> bool:
        return bisect_left(wanted, block.start) == bisect_left(wanted, block.stop)

    gaps = list(_blocks(source.data, is_idle, skipped.stop))
    folded = source.without([skipped, *gaps])
    return folded if folded and all(_is_harmless(folded, gap) for gap in gaps) else source


def with_running_code(source: Source, skipped: range, calling_back: re.Pattern[bytes]) -> Source:
    """Its tree lacks only the skipped statements, types, and the bodies of functions that are not called.

    A function counts as called if `calling_back` matches before it on its line.
    """
    if is_read_whole(source):
        return source
    data, needed = source.data, set[range]()

    def may_be_idle(block: range) -> bool:
        line = data.rfind(b"\n", 0, block.start) + 1
        is_needed = block in needed or calling_back.search(data, line, block.start)
        return not is_needed and _IDLE_HEAD.match(data, line, block.start) is not None

    for _ in range(_MOST_TRIES):
        gaps = list(_blocks(data, may_be_idle, skipped.stop))
        if not (folded := source.without([skipped, *gaps])):
            break
        if not (mistaken := [gap for gap in gaps if not _is_idle(_holder(folded, gap))]):
            return folded
        needed.update(mistaken)
    return source


def _is_harmless(folded: Source, gap: range) -> bool:
    """Does the gap hide neither the end of a comment or a template, nor the names of variables?"""
    if not (holder := _holder(folded, gap)):
        return not any(mark in folded.data[gap.start : gap.stop] for mark in (b"*/", b"`"))
    around: Node | None = holder
    while around and around.type.endswith("_pattern"):
        around = around.parent
    return around is None or around.type != "variable_declarator"


def _is_idle(block: Node | None) -> bool:
    if block and block.type in ("interface_body", "object_type"):
        return True
    function = block.parent if block else None
    if function is None or function.type not in FUNCTIONS:
        return False
    holder = function.parent
    while holder and holder.type in _AROUND_A_CALLEE:
        holder = holder.parent
    return holder is not None and holder.type not in ("call_expression", "new_expression")


def _blocks(data: bytes, may_fold: Callable[[range], bool], offset: int) -> Iterator[range]:
    """The insides of the outermost blocks that may be folded. What looks like a pattern is left whole."""
    while opening := _OPENING.search(data, offset):
        start, offset = opening.span()
        line = data.rfind(b"\n", 0, start) + 1
        if b"//" in data[line:start]:  # A comment would lose its end, and take in the code after the block.
            continue
        margin = _INDENT.match(data, line)
        indent = margin[0] if margin else b""
        last = _line_within(indent).search(data, start)
        if not (last and data.startswith(indent + _CLOSING[data[start - 1]], last.end())):
            continue
        block = range(start, last.end() + len(indent))
        if _ENDS_A_PATTERN.match(data, block.stop):
            offset = block.stop
        elif may_fold(block) and not _leaves_text_open(data, block):
            offset = block.stop
            yield block


def _holder(folded: Source, gap: range) -> Node | None:
    """The node whose brackets are those around the gap. None if they are only text, as in a comment."""
    node = folded.root.descendant_for_byte_range(gap.start - 1, gap.stop + 1)
    return node if node and node.byte_range == (gap.start - 1, gap.stop + 1) else None


def _leaves_text_open(data: bytes, block: range) -> bool:
    """May a comment or a template begin in the block, and go on after it?"""
    start, end = block.start, block.stop
    return (
        data.rfind(b"/*", start, end) > data.rfind(b"*/", start, end) or data.count(b"`", start, end) % 2 > 0
    )


@lru_cache(64)
def _line_within(indent: bytes) -> re.Pattern[bytes]:
    """Finds the next line that is not blank, and is indented no further than this."""
    return re.compile(rb"\n(?!%b[ \t]|[ \t]*+\n)" % indent)
