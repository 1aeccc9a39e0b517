"""Small changes to the text of one import statement, which keep its layout and comments.

A text starts at the statement's keyword, and takes in the comment at its end. An *item* is `a` or `a as b`.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from archline.languages.text_edits import line_end, line_start

_COMMENT = re.compile(r"#.*")
_HEAD = re.compile(r"from\b[\s\\]*(?P<module>[\w.\s\\]*?)[\s\\]*\bimport\b|import\b")
_ITEM = re.compile(r"[^\s\\(),;](?:[^(),;]*[^\s\\(),;])?")
_PRAGMA = re.compile(
    r"#\s*(?:noqa|type:|pylint:|pyright:|ty:|mypy:|pragma|nosec|archline:|tach-ignore)", re.I
)


class Clause(NamedTuple):
    """`from module import name as alias`. Without a name, `import module as alias`."""

    module: str  # With its leading dots.
    name: str = ""
    alias: str = ""

    @property
    def item(self) -> str:
        return (self.name or self.module) + (f" as {self.alias}" if self.alias else "")

    @property
    def source(self) -> str:
        """What follows `from`, if anything does."""
        return self.module if self.name else ""

    @property
    def text(self) -> str:
        return f"from {self.module} import {self.item}" if self.name else f"import {self.item}"


def clauses_of(text: str) -> list[Clause]:
    source = "".join((_head(text)["module"] or "").replace("\\", " ").split())
    items = (" ".join(match[0].replace("\\", " ").split()).partition(" as ") for match in _items(text))
    return [Clause(source, name, alias) if source else Clause(name, "", alias) for name, _, alias in items]


def has_comment(text: str) -> bool:
    return "#" in text


def pragma_of(text: str) -> str:
    """The comment that tells a tool something about the whole statement."""
    lines = text.split("\n")
    found = (_PRAGMA.search(line) for line in (lines[0], lines[-1] if lines[-1].strip()[:1] == ")" else ""))
    return next((match.string[match.start() :] for match in found if match), "")


def with_source(text: str, source: str) -> str:
    start, end = _head(text).span("module")
    first, *rest = (text[:start] + " " * (start == len("from")) + source + text[end:]).split("\n")
    if re.search(r"\(\s*\w", _masked(first)):
        # The other lines may be aligned with the first name.
        shift = len(source) - (end - start)
        is_aligned = all(len(line) - len(line.lstrip(" ")) > end for line in rest)
        rest = [" " * shift + line[max(-shift, 0) :] for line in rest] if is_aligned else rest
    return "\n".join([first, *rest])


def with_item_replaced(text: str, index: int, item: str) -> str:
    start, end = _items(text)[index].span()
    return text[:start] + item + text[end:]


def without_item(text: str, index: int) -> tuple[str, list[str], str]:
    """The rest, which must have an item; the comments above the item; and the comment after it."""
    items, code = _items(text), _masked(text)
    start, end = items[index].span()
    first, last = line_start(text, start), line_end(text, end)
    if _has_own_line(code, items[index]):
        top = first
        while text[line_start(text, top - 1) : top].lstrip().startswith("#"):
            top = line_start(text, top - 1)
        above, beside = _COMMENT.findall(text, top, first), _COMMENT.findall(text, first, last)
        return text[:top] + text[last:], above, "".join(beside)
    before = items[index - 1].end() if index else None
    after = items[index + 1].start() if index + 1 < len(items) else None
    if after is not None and (after < last or before is None or before < first):
        return text[:start] + text[after:], [], "  ".join(_COMMENT.findall(text, end, after))
    return text[: start if has_comment(text[before:start]) else before] + text[end:], [], ""


def with_item(text: str, item: str, order: Callable[[str], Any] | None, comment: str = "") -> str:
    """A comment is kept only if the items have a line each."""
    items, code = _items(text), _masked(text)
    following = next((each for each in items if order and order(each[0]) > order(item)), None)
    neighbour = following or items[-1]
    start, end = neighbour.span()
    if not _has_own_line(code, neighbour):
        return f"{text[:start]}{item}, {text[start:]}" if following else f"{text[:end]}, {item}{text[end:]}"
    at, comma = line_start(text, start), ","
    indent = text[at:start]
    if following:
        while text[line_start(text, at - 1) : at].lstrip().startswith("#"):
            at = line_start(text, at - 1)
    else:
        if not code[end:].lstrip().startswith(","):
            text, comma = f"{text[:end]},{text[end:]}", ""
        at = line_end(text, end)
    return f"{text[:at]}{indent}{commented(item + comma, comment)}\n{text[at:]}"


def is_vertical(text: str) -> bool:
    code = _masked(text)
    return all(_has_own_line(code, item) for item in _items(text))


def commented(code: str, comment: str) -> str:
    return f"{code}  {comment}" if comment else code


def widest(text: str, indent: str) -> int:
    return max(len(line.rstrip()) for line in _masked(indent + text).split("\n"))


def wrapped(text: str, indent: str, step: str) -> str:
    """With one item on each line, if that is possible and parts no comment from its item."""
    clauses, comments = clauses_of(text), _COMMENT.findall(text)
    if clauses[0].name in ("", "*") or is_vertical(text) or (comments and "\n" in text):
        return text
    head = commented(f"from {clauses[0].module} import (", "".join(comments))
    return "\n".join([head, *(f"{indent}{step}{clause.item}," for clause in clauses), f"{indent})"])


def item_order(text: str) -> Callable[[str], Any] | None:
    """The sort key that the items follow."""
    items = [match[0] for match in _items(text)]
    return next((key for key in (_by_kind, str.lower, str) if is_sorted([*map(key, items)])), None)


def is_sorted(keys: Sequence[Any]) -> bool:
    return list(keys) == sorted(keys)


def _by_kind(item: str) -> tuple[int, str]:
    """As isort does: constants, classes, then the rest."""
    name = item.split()[0]
    return 0 if name.isupper() and len(name) > 1 else 1 if name[0].isupper() else 2, item.lower()


def _by_module(clause: Clause) -> tuple[Any, ...]:
    rest = clause.module.lstrip(".")
    dots = len(clause.module) - len(rest)
    return (
        clause.module != "__future__",
        dots > 0,
        -dots,
        rest.lower(),
        (clause.name and _by_kind(clause.item)) or (),
    )


def _plain_first(clause: Clause) -> tuple[Any, ...]:
    return clause.module != "__future__", bool(clause.name), _by_module(clause)


def _ignoring_case(clause: Clause) -> tuple[Any, ...]:
    """As reorder-python-imports does, which gives each name a statement."""
    return clause.module != "__future__", bool(clause.name), clause.module.lower(), clause.name.lower()


# The usual orders of statements, as sort keys of their first clauses. The first is isort's default.
STATEMENT_ORDERS = (_plain_first, _by_module, _ignoring_case)


def _masked(text: str) -> str:
    return _COMMENT.sub(lambda comment: " " * len(comment[0]), text)


def _head(text: str) -> re.Match[str]:
    head = _HEAD.search(text)
    assert head
    return head


def _items(text: str) -> list[re.Match[str]]:
    return list(_ITEM.finditer(_masked(text), _head(text).end()))


def _has_own_line(code: str, item: re.Match[str]) -> bool:
    before, after = code[line_start(code, item.start()) : item.start()], code[item.end() :].partition("\n")[0]
    return "(" in code and not before.strip() and after.strip() in ("", ",")
