"""What people write into a baseline file, and how that is kept when its lines are written anew."""

import re

from msgspec import Struct, field

from archline.rules.baseline.file_format import (
    BOM,
    HEADER,
    LINE_END,
    Baseline,
    BaselineEntry,
    Subject,
    parse_line,
    place_of,
    with_format,
)

# Without this, a comment whose line has gone would seem to be about the next one.
_GONE = ("# (The line that stood here is no longer needed.)", "")


class Comments(Struct, frozen=True):
    """Every line that is neither an entry nor a fingerprint, blank ones too."""

    head: tuple[str, ...] = HEADER  # Up to the line of the format, and any paragraphs directly after it.
    above: dict[Subject, tuple[str, ...]] = field(default_factory=dict)
    tail: tuple[str, ...] = ()
    line_end: str = "\n"
    has_bom: bool = False


def comments_in(text: str | None) -> Comments:
    """The text must be one that `parse_baseline` accepts."""
    head: list[str] = []
    above: dict[Subject, tuple[str, ...]] = {}
    waiting: list[str] = []  # The comments since the last other line.
    lines = re.split(LINE_END, (text or "").removeprefix(BOM))
    for line in lines if lines[-1] else lines[:-1]:
        if not line.strip() or line.strip().startswith("#"):
            # Merging two new baselines repeats our own comment.
            waiting += [] if head and line == HEADER[0] else [line]
        elif not head:
            head, waiting = [*waiting, line], []
        elif parsed := parse_line(line.strip()):
            while not above and not all(map(str.strip, waiting)):
                head.append(waiting.pop(0))
            subject = parsed if isinstance(parsed, BaselineEntry) else parsed[0]
            # Format 1 reads one last word such as `#123` as a rule's name. We would have quoted that.
            waiting += re.findall(r'\s(#[^\s"]*)\s*$', line)
            above[subject], waiting = joined(above.get(subject, ()), tuple(waiting)), []
    line_end = re.search(LINE_END, text or "")
    return Comments(
        tuple(head) or HEADER,
        {subject: block for subject, block in above.items() if block},
        tuple(waiting),
        line_end[0] if line_end else "\n",
        (text or "").startswith(BOM),
    )


def joined(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    """The comments of two lines that become one. A merge can leave the same ones twice."""
    return first if first == second else first + second


def text_with(baseline: Baseline, comments: Comments) -> str:
    """The whole file. A comment whose line is not in the baseline stays where that line stood."""
    own, lines = baseline.lines(), [with_format(line, baseline) for line in comments.head]
    for subject in sorted(own.keys() | comments.above.keys(), key=place_of):
        lines += comments.above.get(subject, ())
        if subject in own:
            lines.append(own[subject])
        elif lines[-1].strip():
            lines += _GONE
    return BOM * comments.has_bom + "".join(line + comments.line_end for line in (*lines, *comments.tail))
