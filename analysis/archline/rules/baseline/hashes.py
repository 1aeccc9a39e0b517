"""The short hashes that a baseline stores, as four hexadecimal digits each."""

from collections.abc import Iterable
from zlib import crc32


def hash_of(text: str) -> int:
    # The multiplication mixes the bits, as the checksums of similar texts are too regular.
    return crc32(text.encode(errors="replace")) * 0x9E3779B1 >> 16 & 0xFFFF


def hashes_as_text(hashes: Iterable[int]) -> str:
    return "".join(f"{value:04x}" for value in sorted(hashes))


def hashes_from_text(text: str) -> frozenset[int]:
    return frozenset(int(text[at : at + 4], 16) for at in range(0, len(text), 4))
