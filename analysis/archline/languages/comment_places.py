"""Where a comment can be added without changing what the code, or another tool's comment, means.

These functions look only at lines, so a place may lie in a string or in markup. Whoever uses one must scan
the edited text, and see that the comment is a comment.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from archline.graph.imports import Import
from archline.languages.protocol import Insertion

_MOST_BLANK_LINES_TRIED = 5


class CommentSyntax(NamedTuple):
    line_start: str  # What starts a comment that runs to the end of its line.
    # Signs that a line holds a comment. Many, such as `eslint-disable-next-line`, act on the next line.
    signs: tuple[str, ...]
    margin: str  # What separates code from a comment after it.


HASH = CommentSyntax("#", ("#",), "  ")
SLASHES = CommentSyntax("//", ("//", "/*", "*/", "<!--", "-->", "#!"), " ")


def line_comments(
    syntax: CommentSyntax, lines: Sequence[str], site: Import, words: str
) -> Iterator[Insertion]:
    """Above the import, where no formatter parts the two, or else at the end of one of its lines."""
    above = lines[site.line - 1] if site.line else ""
    if not (_has_comment(syntax, above) or above.endswith("\\") or above.lstrip().startswith("@")):
        yield own_line(syntax, lines, site.line, words)
    for number in dict.fromkeys((site.line, site.end_line)):
        line = lines[number]
        # Python's tools expect several comments on a line. Others would take ours for part of theirs.
        if not line.rstrip().endswith("\\") and (syntax is HASH or not _has_comment(syntax, line)):
            yield Insertion(number, len(line), f"{syntax.margin}{syntax.line_start} {words}")


def c_like_comments(lines: Sequence[str], site: Import | None, words: str) -> Iterator[Insertion]:
    """A line comment if one fits, or else a block comment just after the import, or inside its call."""
    if site is None:
        yield from file_comments(SLASHES, lines, words)
        return
    yield from line_comments(SLASHES, lines, site, words)
    line, end = lines[site.end_line], site.end_column
    yield Insertion(site.end_line, end + line.startswith(";", end), f" /* {words} */")
    if line.endswith(")", 0, end):
        yield Insertion(site.end_line, end - 1, f" /* {words} */")


def file_comments(syntax: CommentSyntax, lines: Sequence[str], words: str) -> Iterator[Insertion]:
    """Near the top, but not above an opening comment: a `#!` line or a coding declaration must stay first."""
    if not any(_has_comment(syntax, line) for line in lines[:2]):
        yield own_line(syntax, lines, 0, words)
    blank = [at for at in range(1, len(lines)) if not (lines[at].strip() or lines[at - 1].endswith("\\"))]
    for number in blank[:_MOST_BLANK_LINES_TRIED]:
        yield own_line(syntax, lines, number, words)


def own_line(syntax: CommentSyntax, lines: Sequence[str], number: int, words: str) -> Insertion:
    """A comment on a new line above this one, indented as that is."""
    line = lines[number]
    indent = line[: len(line) - len(line.lstrip(" \t"))]
    return Insertion(number, 0, f"{indent}{syntax.line_start} {words}\n")


def _has_comment(syntax: CommentSyntax, line: str) -> bool:
    return any(sign in line for sign in syntax.signs)
