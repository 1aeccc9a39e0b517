"""Divides a file that has a syntax error, so that the error stays within one declaration.

It goes by the layout that `gofmt` gives: only a top-level declaration begins in the first column.
"""

import re
from collections.abc import Iterator

_LITERAL = rb"""//[^\n]*+|/\*(?s:.*?)\*/|`[^`]*+`|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
# All up to the line on which the next declaration begins.
_DECLARATION = re.compile(rb"""(?:[^\n/`"']++|\n(?!(?:func|type|var|const)\b)|%b|[/`"'])*+""" % _LITERAL)
_BRACKET = re.compile(rb"%b|[(\[{}\])]" % _LITERAL)
_CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}"}
_HEAD = re.compile(
    r"(func|type|var|const)\s*+(?:\((?:\s*+\w++\b(?=[\s*]++\w))?[\s*]*+(\w++)[^()\n]*+\)\s*+)?(\w*+)"
)
_IN_GROUP = re.compile(r"(?m)^(?:\t| {2,4})(\w++)")


def declaration_spans(data: bytes, start: int) -> Iterator[tuple[int, int]]:
    """Each ends where its node would, before the comments on the next."""
    while start < len(data) and (found := _DECLARATION.match(data, start)):
        end = start + len(found[0].rstrip())
        while data.startswith(b"\n//", line_end := max(start, data.rfind(b"\n", start, end))):
            end = start + len(data[start:line_end].rstrip())
        yield start, end
        start = found.end() + 1


def closers(declaration: bytes) -> bytes:
    """What closes the brackets that it leaves open."""
    needed = []
    for token in _BRACKET.findall(declaration):
        if token in _CLOSERS:
            needed.append(_CLOSERS[token])
        elif token in needed[-3:]:
            while needed.pop() != token:
                pass
    return b"".join(b"\n" + closer for closer in reversed(needed))


def declared_names(declaration: str) -> tuple[str, str, list[str]]:
    """The keyword, the receiver's type if there is one, and the names, whatever follows them."""
    head = _HEAD.match(declaration)
    if head is None:
        return "", "", []
    is_group = head[1] != "func" and declaration.startswith("(", head.end())
    return head[1], head[2] or "", _IN_GROUP.findall(declaration) if is_group else [head[3]] * bool(head[3])
