"""Rigi Standard Format: one `relation subject object` on each line."""

import re
from collections.abc import Iterable, Iterator

from archline.graph.formats.text import Malformed, check_names, content_lines, shown

_FIELD = r'"[^"]++"|[^\s"]++'
_FIELDS = re.compile(_FIELD)
_LINE = re.compile(rf"(?:(?:{_FIELD})(?:\s++|\Z))++")

CONTAINMENT = ("contain", "contains")


def rsf_tuples(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and its three or four fields, the relation in lower case."""
    for number, line in content_lines(text):
        if '"' not in line:
            fields = line.split()
        elif _LINE.fullmatch(line):
            fields = [field.strip('"') for field in _FIELDS.findall(line)]
        else:
            raise Malformed(f"a quote is out of place in {shown(line)}", number)
        if len(fields) not in (3, 4):
            raise Malformed(f"expected a relation and two names, found {shown(line)}", number)
        yield number, [fields[0].lower(), *fields[1:]]


def rsf_text(triples: Iterable[tuple[str, str, str]]) -> str:
    rows = list(triples)
    check_names((name for row in rows for name in row), r'["\n]', "rsf")
    return "".join(" ".join(map(_quoted, row)) + "\n" for row in rows)


def _quoted(name: str) -> str:
    return name if name.split() == [name] else f'"{name}"'
