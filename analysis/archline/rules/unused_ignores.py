"""Findings on ignore comments: those that excuse nothing, name an unknown code, or lack a reason."""

from collections.abc import Iterator

from archline.errors import did_you_mean
from archline.rules.codes import BROKEN, CODES, NOT_ON_IMPORTS
from archline.rules.declared.context import CheckContext
from archline.rules.findings import Finding, Span
from archline.rules.ignore_comments import IgnoreComment
from archline.settings.loaded import LoadedSettings

EXCUSES_NOTHING = "This comment excuses nothing."


def findings_on_comment(
    path: str, ignore: IgnoreComment, is_used: bool, loaded: LoadedSettings, context: CheckContext
) -> Iterator[Finding]:
    comment = ignore.comment
    end = comment.column + len(comment.text.partition("\n")[0])
    span = Span(path, comment.line, comment.column, comment.line, end)
    for level, message in _faults(path, ignore, is_used, loaded, context):
        if level != "off":
            fails = level == "error" and not _is_known(path, ignore, context)
            yield Finding("unused-ignore", "warning" if fails else "hint", span, message)


def _faults(
    path: str, ignore: IgnoreComment, is_used: bool, loaded: LoadedSettings, context: CheckContext
) -> Iterator[tuple[str, str]]:
    """What is wrong with a comment, as a level and a message. The levels are tach's: error, warn or off."""
    if ignore.is_tach and (levels := loaded.tach_comments_at(path)):
        if not ignore.has_reason:
            yield levels.without_reason, "This comment gives no reason, which tach's settings require."
        # On an external import, the comment is for `tach check-external`.
        if not is_used and all(link.target for link in context.codebase.links[path] if ignore.is_on(link)):
            yield levels.unused, EXCUSES_NOTHING
    elif unknown := [code for code in ignore.codes if code not in CODES]:
        yield "error", f"No finding has the code {unknown[0]!r}.{did_you_mean(unknown[0], CODES)}"
    # If its code is disabled or is found elsewhere, we cannot tell that the comment is unused.
    elif (
        not is_used
        and {*loaded.own_at(path).settings.disable, *NOT_ON_IMPORTS}.isdisjoint(ignore.codes)
        and not _may_be_for_broken_import(path, ignore, context)
    ):
        yield "error", EXCUSES_NOTHING


def _may_be_for_broken_import(path: str, ignore: IgnoreComment, context: CheckContext) -> bool:
    """An import can stay broken for longer than any reference shows it."""
    links = context.codebase.links[path]
    return BROKEN in ignore.codes or (
        not ignore.codes and any(link.unresolved and ignore.is_on(link) for link in links)
    )


def _is_known(path: str, ignore: IgnoreComment, context: CheckContext) -> bool:
    """Did the reference have the comment? It is then still reported, but fails nothing."""
    if not (context.reference and context.excuses_reference and (earlier := context.earlier_path(path))):
        return False
    comments = context.reference.codebase.comments.get(earlier, ())
    return any(each.text == ignore.comment.text for each in comments)
