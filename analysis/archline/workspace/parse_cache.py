"""Keeps what loaders parse from texts, as the order of loading needs the same few files on every run.

The key of an entry is a hash of the code, the function and its arguments, so none can go out of date.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, get_type_hints

from msgspec import DecodeError
from msgspec.msgpack import Decoder, decode, encode

from archline.caches import read_cached, write_cached
from archline.languages.protocol import Answer, Arguments
from archline.workspace.stamps import code_stamp

_MOST_ENTRIES, _MOST_PROJECTS, _MOST_BYTES = 2000, 64, 128 << 20


class ParseCache:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._has_news = False

    @cached_property
    def _name(self) -> str:
        return f"parses/{_hashed(self._root).hex()}"

    @cached_property
    def _code(self) -> bytes:
        return _hashed(code_stamp())

    @cached_property
    def _entries(self) -> dict[bytes, bytes]:
        """The one that was used last comes last."""
        with suppress(DecodeError):
            return decode(read_cached(self._name) or b"", type=dict[bytes, bytes])
        return {}

    def parsed(self, parse: Callable[[*Arguments], Answer], *arguments: *Arguments) -> Answer:
        key = _hashed(self._code, parse.__module__, parse.__name__, *arguments)
        if packed := self._entries.pop(key, None):
            self._entries[key] = packed
            return _unpacked(parse, packed)  # type: ignore[no-any-return]
        answer = parse(*arguments)
        with suppress(UnicodeError, RecursionError):
            self._entries[key], self._has_news = encode(answer), True
        return answer

    def save(self) -> None:
        if self._has_news:
            self._has_news = False
            self._entries = dict(list(self._entries.items())[-_MOST_ENTRIES:])
            write_cached(self._name, encode(self._entries), _MOST_PROJECTS, _MOST_BYTES)


parse_cache = lru_cache(4)(ParseCache)  # All the states of a project share one.


@lru_cache(256)  # Those states ask for the same texts again and again.
def _unpacked(parse: Callable[..., Any], packed: bytes) -> Any:
    return _decoder(parse).decode(packed)


@cache
def _decoder(parse: Callable[..., Any]) -> "Decoder[Any]":
    return Decoder(get_type_hints(parse)["return"])


def _hashed(*parts: object) -> bytes:
    from hashlib import sha1

    return sha1("\0".join(map(str, parts)).encode(errors="surrogatepass"), usedforsecurity=False).digest()
