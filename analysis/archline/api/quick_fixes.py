"""Accepts a finding with a comment."""

from collections.abc import Callable

from archline.languages.registry import language_of
from archline.rules.codes import NOT_ON_IMPORTS
from archline.rules.findings import Finding


def ignore_edit(
    finding: Finding, line_text: Callable[[int], str], reason: str
) -> tuple[int, int, str] | None:
    """The line, column and text of a comment that excuses the finding, if one can.

    It takes a line of its own, where no formatter parts it from its import.
    """
    language = language_of(finding.span.path)
    is_on_import = finding.target is not None and finding.code not in NOT_ON_IMPORTS
    if language is None or not (is_on_import or finding.code == "misplaced-file"):
        return None
    number = finding.span.line
    if not is_on_import and line_text(0).lstrip().startswith(("#!", "<")):
        if line_text(0).lstrip().startswith("<"):
            return None  # A component's first line is markup.
        number = 1
    line = line_text(number)
    indent = line[: len(line) - len(line.lstrip(" \t"))]
    return number, 0, f"{indent}{language.comment} archline: ignore[{finding.code}] {reason}".rstrip() + "\n"
