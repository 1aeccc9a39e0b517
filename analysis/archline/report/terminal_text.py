"""Aligned text for a terminal."""

from collections.abc import Container, Iterable, Sequence
from unicodedata import category

# Controls, line breaks, marks that reorder or hide text, and the bytes of a name that are not UTF-8.
_ESCAPED_CATEGORIES = ("Cc", "Zl", "Zp", "Cf", "Cs")
_JOINERS = "\u200c\u200d"  # Persian words and emoji are spelt with these.


def aligned(rows: Iterable[Sequence[str]], right: Container[int] = ()) -> list[str]:
    """A line for each row, with two spaces between columns. Those numbered in `right` are flush right."""
    table = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [
        "  ".join(
            cell.rjust(widths[at]) if at in right else cell.ljust(widths[at]) for at, cell in enumerate(row)
        ).rstrip(" ")
        for row in table
    ]


def printable(text: str) -> str:
    """With escapes for the characters that a terminal would act on."""
    if text.isprintable():
        return text
    return "".join(
        repr(c)[1:-1] if category(c) in _ESCAPED_CATEGORIES and c not in _JOINERS else c for c in text
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
