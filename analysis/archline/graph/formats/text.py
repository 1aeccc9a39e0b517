"""The text of a data file, and the values that every format spells alike."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from archline.errors import ArchlineError
from archline.graph.imports import Kind

Value = TypeVar("Value")

LARGEST_FILE = 1 << 30
# Sums and squares of such weights stay far from overflow.
HEAVIEST = 1e15
LIGHTEST = 1e-15

# The last is the fence around text that was copied from Markdown.
COMMENTS = ("#", "//", "```")

_KINDS = {kind.label: kind for kind in Kind} | {"type-only": Kind.TYPE}
_NUMBER = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")


class Malformed(Exception):
    """A fault in a text. `read` adds the name of the file."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.line = line


def read(path: Path, parsers: Mapping[str, Callable[[str], Value]], what: str) -> Value:
    """Parse a file with the parser for its suffix."""
    parse = parsers.get(path.suffix.lower())
    try:
        size = path.stat().st_size
        if parse is None or path.is_dir():
            raise Malformed(f"not {what}: the name must end in one of {', '.join(parsers)}")
        if size > LARGEST_FILE:
            raise Malformed(f"larger than the limit of {LARGEST_FILE >> 30} GiB")
        text = path.read_text(encoding="utf-8-sig")
        if "\0" in text:
            raise Malformed("not UTF-8 text; save it as UTF-8", text.count("\n", 0, text.index("\0")) + 1)
        return parse(text)
    except OSError as error:
        raise ArchlineError(error.strerror or "cannot be read", str(path)) from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ArchlineError("not UTF-8 text; save it as UTF-8", str(path), line) from error
    except Malformed as error:
        raise ArchlineError(str(error), str(path), error.line) from error


def content_lines(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines that are neither blank nor comments."""
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip()
        if line and not line.startswith(COMMENTS):
            yield number, line


def shown(text: str) -> str:
    """A piece of input, fit for a one-line message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def parse_weight(text: str, line: int | None) -> float:
    if not text:
        return 1.0
    if not _NUMBER.fullmatch(text):
        raise Malformed(f"the weight {shown(text)} is not a number such as 3 or 0.5", line)
    return checked_weight(float(text), line)


def checked_weight(weight: float, line: int | None) -> float:
    if weight < 0:
        raise Malformed(f"the weight {weight:g} is negative", line)
    if weight and not LIGHTEST <= weight <= HEAVIEST:
        raise Malformed(f"the weight {weight:g} is not between {LIGHTEST:g} and {HEAVIEST:g}", line)
    return weight


def parse_kind(text: str, line: int | None) -> Kind:
    """Other tools have kinds of their own, such as `call` or `extends`. Those are needed at run time."""
    word = text.strip().lower()
    if word and word not in _KINDS and (meant := _nearly(word)):
        raise Malformed(f"the kind {shown(text)} is unknown; did you mean {_KINDS[meant].label!r}?", line)
    return _KINDS.get(word, Kind.RUNTIME)


@lru_cache(maxsize=256)
def _nearly(word: str) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(word[:20], _KINDS, n=1, cutoff=0.75)), None)


def plain_number(weight: float) -> int | float:
    return int(weight) if weight.is_integer() else weight


def check_names(names: Iterable[str], unfit: str, format: str) -> None:
    """Refuse a name that would not read back: one that is empty, or in which the pattern `unfit` is found."""
    search = re.compile(rf"{unfit}|\A\Z|[\0\r\ud800-\udfff]").search
    for name in names:
        if search(name):
            raise ArchlineError(f"the name {shown(name)} cannot be written as {format}; try another format")


def dot_quote(text: str) -> str:
    """A DOT string that Graphviz shows as the text itself. It would expand `\\N` and `&amp;`."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return '"' + escaped.replace("\n", "\\n").replace("\r", "\\r") + '"'
