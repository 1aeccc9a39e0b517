"""Comments that excuse an import: ours, and those of tach."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from archline.graph.imports import Comment, Link

_OURS = re.compile(r"(?:#|//|\*|<!--)[ \t]*archline:[ \t]*ignore\b(?!-)(?:(?:[ \t]*\[|\()([^\])]*))?")
_TACH = re.compile(r"# *tach-ignore(?:\(([^)]{0,500}+)\))?((?:\s++[\w.]++)*+)\s*+$")


class IgnoreComment(Struct, frozen=True):
    """An `archline: ignore` or `tach-ignore` comment."""

    comment: Comment
    line: int  # The line that it covers.
    codes: tuple[str, ...] = ()  # With none, it excuses any finding.
    is_tach: bool = False
    names: tuple[str, ...] = ()  # For tach: the ends of the names that it excuses. With none, all.
    has_reason: bool = True

    def may_be_for(self, codes: Iterable[str]) -> bool:
        return not self.is_tach and (not self.codes or any(code in self.codes for code in codes))

    def is_on(self, link: Link) -> bool:
        return link.site.line <= self.line <= link.site.end_line

    def covers(self, code: str, link: Link, name: str = "") -> bool:
        """Does it excuse this finding on a name that is taken through the link?"""
        if not self.is_on(link) or (self.codes and code not in self.codes):
            return False
        if not self.names:
            return True
        taken = [f"{link.module}.{each}" for each in ([name] if name else link.names)] or [link.module]
        return all(each.endswith(self.names) for each in taken)


def ignores_in(comments: Sequence[Comment], with_tach: bool) -> list[IgnoreComment]:
    """A comment after code covers its own line. Those that stand alone cover the line below them all."""
    found = []
    covered: dict[int, int] = {}  # By the line of each comment that stands alone.
    for comment in reversed(comments):
        line = comment.line
        if comment.alone:
            after = line + comment.text.count("\n") + 1
            line = covered[comment.line] = covered.get(after, after)
        if ours := _OURS.search(comment.text):
            found.append(IgnoreComment(comment, line, tuple((ours[1] or "").replace(",", " ").split())))
        if with_tach and (tach := _TACH.search(comment.text)):
            found.append(IgnoreComment(comment, line, (), True, tuple(tach[2].split()), bool(tach[1])))
    return found[::-1]


def are_covered(ignores: Sequence[IgnoreComment], code: str, links: Iterable[Link]) -> bool:
    """Is each of an edge's imports excused by one of our own comments?"""
    ours = [ignore for ignore in ignores if not ignore.is_tach]
    return all(any(ignore.covers(code, link) for ignore in ours) for link in links)
