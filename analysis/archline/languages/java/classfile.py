"""Reads one compiled class: its name, and the classes that it refers to.

The format is chapter 4 of the Java Virtual Machine Specification.
"""

import re
from collections import Counter
from struct import error, unpack_from

from msgspec import Struct

_TEXT, _LONG, _DOUBLE, _CLASS, _STRING = 1, 5, 6, 7, 8
_MEMBER_REFERENCES = (9, 10, 11)
# The bytes that follow each tag of the constant pool.
_SIZES = {
    3: 4,
    4: 4,
    5: 8,
    6: 8,
    7: 2,
    8: 2,
    9: 4,
    10: 4,
    11: 4,
    12: 4,
    15: 3,
    16: 2,
    17: 4,
    18: 4,
    19: 2,
    20: 2,
}
# Descriptors and generic signatures, one token at a time, so that a type variable `TL;` is not a class.
_SIGNATURE_PART = re.compile(r"[^;<>:()\[^*+-]++:|L([^;<.]++)|T[^;]++;|\.[^;<.]++|.", re.DOTALL)
_SIGNATURE_STARTS = ("(", "[", "<", "L")


class DamagedClass(Exception):
    pass


class CompiledClass(Struct, frozen=True):
    name: str  # With slashes, as in `shop/Cart$Line`.
    outer: str | None  # The class in whose body it was declared.
    references: Counter[str]


def read_class(data: bytes) -> CompiledClass:
    if not data.startswith(b"\xca\xfe\xba\xbe"):
        raise DamagedClass
    try:
        return _read(data)
    except (error, IndexError, KeyError):
        raise DamagedClass from None


def _read(data: bytes) -> CompiledClass:
    texts, indexes, offset = _constant_pool(data)
    classes = {number: texts[text] for number, text in indexes[_CLASS].items()}
    own, _, interfaces = unpack_from(">HHH", data, offset + 2)
    offset += 8 + 2 * interfaces
    for _ in ("fields", "methods"):
        (count,) = unpack_from(">H", data, offset)
        offset += 2
        for _ in range(count):
            _, offset = _attributes(data, offset + 6, texts)
    attributes, _ = _attributes(data, offset, texts)

    references = Counter(name for name in classes.values() if not name.startswith("["))
    references.update(classes[owner] for tag in _MEMBER_REFERENCES for owner in indexes[tag].values())
    # Every other mention of a type, in annotations and local variables too, is a text of this shape.
    plain = {*indexes[_STRING].values(), *indexes[_CLASS].values()}
    for number, text in texts.items():
        if text.startswith(_SIGNATURE_STARTS) and ";" in text and (number not in plain or text[0] == "["):
            references.update(filter(None, _SIGNATURE_PART.findall(text)))
    return CompiledClass(classes[own], classes.get(_outer(data, attributes, own)), references)


def _constant_pool(data: bytes) -> tuple[dict[int, str], dict[int, dict[int, int]], int]:
    """The texts; for each tag, the first index that each entry holds; and where the pool ends."""
    texts: dict[int, str] = {}
    indexes: dict[int, dict[int, int]] = {tag: {} for tag in _SIZES}
    (count,) = unpack_from(">H", data, 8)
    number, offset = 1, 10
    while number < count:
        tag, first = unpack_from(">BH", data, offset)
        if tag == _TEXT:
            texts[number] = data[offset + 3 : offset + 3 + first].decode(errors="replace")
            offset += 3 + first
        else:
            indexes[tag][number] = first
            offset += 1 + _SIZES[tag]
        number += 2 if tag in (_LONG, _DOUBLE) else 1
    return texts, indexes, offset


def _attributes(data: bytes, offset: int, texts: dict[int, str]) -> tuple[dict[str, int], int]:
    """Where the body of each attribute in a list starts, and where the list ends."""
    starts = {}
    (count,) = unpack_from(">H", data, offset)
    offset += 2
    for _ in range(count):
        name, length = unpack_from(">HI", data, offset)
        starts[texts[name]] = offset + 6
        offset += 6 + length
    if offset > len(data):
        raise DamagedClass
    return starts, offset


def _outer(data: bytes, attributes: dict[str, int], own: int) -> int:
    """The pool index of the enclosing class, or 0. The name cannot tell, as any name may hold a `$`."""
    if start := attributes.get("EnclosingMethod"):
        return int(unpack_from(">H", data, start)[0])
    if start := attributes.get("InnerClasses"):
        for entry in range(unpack_from(">H", data, start)[0]):
            inner, outer = unpack_from(">HH", data, start + 2 + 8 * entry)
            if inner == own:
                return int(outer)
    return 0
