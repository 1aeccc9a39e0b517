"""Users' text in Markdown."""

import re
from collections.abc import Sequence

from archline.report.terminal_text import printable


def code_span(text: str) -> str:
    """In a code span, no markup, link or mention takes effect."""
    text = printable(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def code_spans(texts: Sequence[str], most: int = 6, separator: str = ", ") -> str:
    """The first few, and a count of the rest."""
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return separator.join(map(code_span, texts[:most])) + rest
