"""Finds the names that a function's body, a value or a macro takes from outside itself."""

import re
from functools import lru_cache
from typing import NamedTuple

from archline.languages.c.declarators import NAME

_RESERVED = """alignof auto bool break case catch char class co_await co_return co_yield const const_cast
    constexpr continue decltype default defined delete do double dynamic_cast else enum extern false float
    for goto if inline int long namespace new noexcept NULL nullptr operator register reinterpret_cast
    return short signed size_t sizeof static static_cast struct switch template this throw true try typedef
    typename union unsigned using void volatile while"""
_KEYWORDS = frozenset(_RESERVED.split())
# A member is matched with what leads to it, and a tag or a label with its keyword, so that neither is
# taken for a global of the same name.
_MENTION = re.compile(
    rf"(?:\.|->)\s*+\w++(?: ?\()?|(?:struct|union|enum|goto) \w++|(?:::)?{NAME}(?: ?\()?|\d[\w.']*+", re.ASCII
)
_NO_TYPE = r"(?!(?:return|else|goto|case|delete|throw|new|do|using|co_\w+|sizeof|extern)\b)"
_TYPED_NAME = (
    rf"\s*+{_NO_TYPE}(?:[A-Za-z_][\w:]*+(?:<[^;(){{}}|]{{0,200}}>[\w:]*+)?[\s*&]++(?=[A-Za-z_]))++(\w++)"
)
_LOCAL = re.compile(
    rf"(?:[;{{}}]|for ?\(|catch ?\(){_TYPED_NAME}\s*+(?:[;:\[{{]|([=,][^;{{}}]*+)|(\())", re.ASCII
)
_PARAMETER = re.compile(rf"[(,;)]{_TYPED_NAME}\s*+(?=[,;)\[=])|\(\s*+\*\s*+(\w++)\s*+\)\s*+\(", re.ASCII)
_FURTHER_LOCAL = re.compile(r",[\s*]*+(\w++)\s*+(?=[=\[]|(?:,[^()]*+)?$)")
_EXTERN = re.compile(r"\bextern\s[^;{}]++")
_CONSTRUCTED = re.compile(
    rf"(?:new |make_\w++<)({NAME})|[;{{}}]\s*+(?:static |const )*+({NAME}) ++\w++ ?[;({{]", re.ASCII
)
_LONGEST_KEPT = 20_000


class Mentions(NamedTuple):
    """Names as they are written. A member has a `.` before it, and what is called has a `(` after it."""

    offsets: dict[str, int]  # Where each first stands.
    declared: tuple[str, ...]  # The statements that declare a function or an `extern` variable.


def read_mentions(code: str, body: int, has_classes: bool) -> Mentions:
    """The function's parameters stand before the offset `body`."""
    return (_mentions if len(code) > _LONGEST_KEPT else _kept_mentions)(code, body, has_classes)


def _mentions(code: str, body: int, has_classes: bool) -> Mentions:
    local = {typed or pointer for typed, pointer in _PARAMETER.findall(code, 0, body)}
    declared = _EXTERN.findall(code) if "extern" in code else []
    for name, rest, is_call in _LOCAL.findall(code, body):
        if is_call and not has_classes:
            declared.append(f"int {name}(void)")
        else:
            local.add(name)
        if "," in rest:
            local.update(_FURTHER_LOCAL.findall(rest))
    offsets: dict[str, int] = {}
    at = 0
    for written in dict.fromkeys(_MENTION.findall(code)):
        name = written.rstrip(" (")
        if name in local or name in _KEYWORDS:
            continue
        call = "(" if written[-1] == "(" else ""
        if name[0] in ".-":
            if call and has_classes:
                member = name.lstrip(".->").strip()
                at = code.find(written, at)
                offsets.setdefault(f".{member}(", at + len(name) - len(member))
        elif not (name[0].isdigit() or " " in name or name.startswith("std::")):
            at = _next_place(code, name, at)
            offsets.setdefault(name + call, at)
    for created, variable in _CONSTRUCTED.findall(code, body) if has_classes else ():
        if (name := created or variable) in offsets:
            offsets.setdefault(f"{name}(", offsets.pop(name))
    return Mentions(offsets, tuple(declared))


# An edit leaves nearly all of a file's functions as they were.
_kept_mentions = lru_cache(1024)(_mentions)


def _next_place(code: str, name: str, start: int) -> int:
    """Where the name next stands as a whole word. Compiling a pattern for each name would be slow."""
    first = at = code.find(name, start)
    while at >= 0:
        before, after = code[at - 1 : at], code[at + len(name) : at + len(name) + 1]
        if not (before.isalnum() or after.isalnum() or before in ("_", ".") or after == "_"):
            return at
        at = code.find(name, at + 1)
    return first
