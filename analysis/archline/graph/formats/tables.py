"""CSV and TSV, as spreadsheets and people write them."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

from archline.graph.formats.text import COMMENTS, Malformed, shown

Record = tuple[int, list[str]]  # A line number and its cells, less any empty last ones after the second.

# Cells are trimmed when they are read, and `# ` starts a comment.
UNFIT_NAME = r"\A#?\s|\s\Z|\n"
_MOST_TITLE_ROWS = 20

# A spreadsheet would run these as formulas. We put an apostrophe in front, and another if one is there
# already, so that reading can always take one away.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def csv_text(rows: Iterable[Iterable[object]], delimiter: str = ",") -> str:
    """A table in which no text is a formula. None is an empty cell."""
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return out.getvalue()


def records(text: str, delimiter: str) -> Iterator[Record]:
    """The rows that hold something."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            # A quote that is never closed takes in all the lines after it.
            if reader.line_num > line:
                raise Malformed("a quote is not closed on this line", line)
            cells = [_unescaped(cell.strip()) for cell in row]
            while len(cells) > 2 and not cells[-1]:
                cells.pop()
            if any(cells):
                yield line, cells
            line += 1
    except csv.Error as error:
        raise Malformed(f"not a table: {error}", line) from error


def _unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def below_header(text: str, *needed: Collection[str]) -> tuple[list[str], Iterator[Record]] | None:
    """The first row with a heading from each of `needed`, in lower case, and the rows below it."""
    for delimiter in _delimiters(text):
        rows = records(text, delimiter)
        try:
            for _, cells in islice(rows, _MOST_TITLE_ROWS):
                headings = [" ".join(cell.lower().replace("_", " ").lstrip("#").split()) for cell in cells]
                if all(column(headings, names) is not None for names in needed):
                    # Files that were concatenated repeat the header.
                    return headings, (row for row in rows if row[1] != cells and _is_data(row))
        except Malformed:
            continue
    return None


def without_header(text: str) -> Iterator[Record]:
    """The rows, split at the first delimiter that occurs in the text."""
    return filter(_is_data, records(text, _delimiters(text)[0]))


def _is_data(record: Record) -> bool:
    cells = record[1]
    return not cells[0].startswith(COMMENTS if len(cells) == 1 else "# ")


def _delimiters(text: str) -> list[str]:
    content = re.sub(r"(?m)^# .*", "", text)
    return [delimiter for delimiter in "\t,;" if delimiter in content] or [" "]


def column(headings: Sequence[str], names: Iterable[str]) -> int | None:
    """The position of the first of the names that is a heading."""
    return next((headings.index(name) for name in names if name in headings), None)


def picked(record: Record, columns: Iterable[int | None], width: int) -> list[str]:
    """The row's cells in those columns. One that is missing is empty."""
    line, cells = record
    if len(cells) > width:
        raise Malformed(f"expected at most {width} cells, found {len(cells)}", line)
    if len(cells) == 1 and re.search(r"[\s,;]", cells[0]):
        raise Malformed(f"{shown(cells[0])} is not divided into cells as the other lines are", line)
    return [cells[position] if position is not None and position < len(cells) else "" for position in columns]
