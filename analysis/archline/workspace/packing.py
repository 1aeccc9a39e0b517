"""Facts and links as bytes for the cache, and back.

What a language keeps in a `summary` or an `extra` is nested tuples of strings and numbers, or else a
struct, named tuple or enum of its own. Only such plain values can come back, so no stored byte runs as code.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from enum import Enum
from functools import cache, cached_property
from importlib import import_module
from types import GenericAlias, NoneType
from typing import Any

from msgspec import Raw, Struct
from msgspec.msgpack import Decoder, Encoder, Ext
from msgspec.structs import astuple, force_setattr, replace

from archline.graph.imports import Import, Link, Role, Targets
from archline.languages.protocol import Facts
from archline.workspace.file_scan import ScanResult

# A file's module name, links and edges, and its role if its language can tell that.
Resolution = tuple[str, Sequence[Link], Targets, Role | None]
# The same, with the links as bytes, followed by whether any is unresolved. Those bytes are half of the
# cache, and as `Raw` they are not copied out of it. They are encoded twice, so that a decoder leaps over
# them in one step.
PackedResolution = tuple[str, Raw, bool, Targets, Role | None]

# What packing may raise, as for a name that is no valid Unicode.
UNPACKABLE = (UnicodeError, OverflowError, RecursionError)

_PLAIN = frozenset({NoneType, bool, int, str, tuple})
_OWN_VALUE, _FROZEN_SET, _LONG_NUMBER = 0, 1, 2
_DEEPEST = 12  # Of tuples in tuples. No language has half as many.
_encode = Encoder().encode
_NO_SUMMARY = _encode(None)


class PackedFacts(Facts, frozen=True):
    """Facts whose `imports` and `summary` are still bytes. Those are most of them, and are seldom needed."""

    packed_imports: bytes = b""
    packed_summary: bytes = b""


def packed_facts(facts: Facts) -> PackedFacts:
    if isinstance(facts, PackedFacts):
        return facts
    imports = facts.imports if _are_plain(facts.imports) else tuple(map(_marked_site, facts.imports))
    rest = facts.generated, facts.is_marker, facts.has_syntax_error, _encode(imports), packed_summary(facts)
    return PackedFacts((), facts.comments, facts.provides, None, *rest)


class PackedScan(ScanResult, frozen=True):
    facts: PackedFacts | None = None


def packed_scan(result: ScanResult) -> PackedScan:
    if isinstance(result, PackedScan):
        return result
    facts = packed_facts(result.facts) if result.facts else None
    return PackedScan(facts, result.skipped, result.digest, result.stamp)


def packed_summary(facts: Facts | None) -> bytes:
    if isinstance(facts, PackedFacts):
        return facts.packed_summary
    return _encode(_marked(facts.summary if facts else None))


def with_summary(facts: PackedFacts) -> PackedFacts:
    """With the `summary` unpacked, which is all that other files ask for."""
    if facts.summary is not None or facts.packed_summary == _NO_SUMMARY:
        return facts
    summary = _value(facts.packed_summary)
    return replace(facts, summary=summary if type(summary) in _PLAIN else _without_marks(summary))


def unpacked_facts(facts: PackedFacts, pool: dict[Any, Any] | None = None) -> Facts:
    """Many files import the same. The `pool` has them share its names, which are most of their size."""
    summary = with_summary(facts).summary
    imports = _imports(facts.packed_imports)
    _restore_tuples(imports)
    if pool is not None:
        for site in imports:
            force_setattr(site, "module", pool.setdefault(site.module, site.module))
            force_setattr(site, "names", pool.setdefault(site.names, site.names))
    flags = facts.generated, facts.is_marker, facts.has_syntax_error
    return Facts(imports, facts.comments, facts.provides, summary, *flags)


class PackedLinks(Sequence[Link]):
    """A file's links, which stay bytes until they are first read. Of most files, only the edges ever are."""

    def __init__(self, packed: Raw, has_unresolved: bool) -> None:
        self.packed, self.has_unresolved = packed, has_unresolved

    def __iter__(self) -> Iterator[Link]:
        return iter(self._unpacked)

    def __len__(self) -> int:
        return len(self._unpacked)

    def __getitem__(self, index: Any) -> Any:
        return self._unpacked[index]

    def __eq__(self, other: object) -> bool:
        if type(other) is PackedLinks:
            return self.packed == other.packed or self._unpacked == other._unpacked
        return type(other) is tuple and self._unpacked == other

    def __hash__(self) -> int:
        return hash(self._unpacked)

    def __repr__(self) -> str:
        return repr(self._unpacked)

    @cached_property
    def _unpacked(self) -> tuple[Link, ...]:
        links: tuple[Link, ...] = _links(_bytes(self.packed))
        _restore_tuples([link.site for link in links])
        return links


def unresolved_among(links: Sequence[Link]) -> list[Link]:
    if type(links) is PackedLinks and not links.has_unresolved:
        return []
    return [link for link in links if link.unresolved]


def packed_resolution(resolution: Resolution) -> PackedResolution:
    module, links, edges, role = resolution
    if type(links) is PackedLinks:
        return module, links.packed, links.has_unresolved, edges, role
    if not _are_plain([link.site for link in links]):
        links = [replace(link, site=_marked_site(link.site)) for link in links]
    return module, Raw(_encode(_encode(links))), bool(unresolved_among(links)), edges, role


def unpacked_resolution(packed: PackedResolution) -> Resolution:
    module, links, has_unresolved, edges, role = packed
    return module, PackedLinks(links, has_unresolved), edges, role


def _restore_tuples(new_sites: Iterable[Import]) -> None:
    """An `extra` has no declared type, so a tuple there comes back as a list."""
    for site in new_sites:
        if type(site.extra) is list:
            force_setattr(site, "extra", _as_tuple(site.extra))


def _as_tuple(items: list[Any]) -> tuple[Any, ...]:
    for each in items:
        if type(each) is list:
            return tuple([_as_tuple(each) if type(each) is list else each for each in items])
    return tuple(items)


def _are_plain(sites: Iterable[Import]) -> bool:
    return {type(site.extra) for site in sites} <= _PLAIN


def _marked_site(site: Import) -> Import:
    return site if type(site.extra) in _PLAIN else replace(site, extra=_marked(site.extra))


def _marked(value: Hashable) -> Any:
    return value if type(value) in _PLAIN else _with_classes(value)


def _with_classes(value: Any) -> Any:
    """The value, with each part that is not plain marked by its class."""
    kind = type(value)
    if kind is int and value.bit_length() > 63:  # Such as a set of Go's platforms.
        return Ext(_LONG_NUMBER, _encode(hex(value)))
    if kind in _PLAIN:
        return tuple(map(_with_classes, value)) if kind is tuple else value
    if kind is frozenset:
        return Ext(_FROZEN_SET, _encode(_with_classes(tuple(value))))
    fields = (
        (value.value,) if isinstance(value, Enum) else astuple(value) if isinstance(value, Struct) else value
    )
    return Ext(_OWN_VALUE, _encode((kind.__module__, kind.__name__, _with_classes(tuple(fields)))))


def _without_marks(value: Any) -> Any:
    """The opposite of `_with_classes`."""
    if type(value) is tuple:
        return tuple(map(_without_marks, value))
    return _unmarked(value.code, memoryview(value.data)) if type(value) is Ext else value


def _unmarked(code: int, packed: memoryview) -> Hashable:
    parts = _without_marks(_value(packed))
    if code == _LONG_NUMBER:
        return int(parts, 16)
    if code == _FROZEN_SET:
        return frozenset(parts)
    module, name, fields = parts
    value: Hashable = _value_class(module, name)(*fields)
    return value


@cache
def _value_class(module: str, name: str) -> Any:
    if module.startswith(("archline.languages.", "archline.graph.")):
        found = getattr(import_module(module), name)
        if issubclass(found, Struct | Enum | tuple):
            return found
    raise TypeError(f"{module}.{name} is no value of a language")


def _nested_tuples(depth: int) -> Any:
    """The type of what is packed. msgspec makes lists of the arrays that have no declared type."""
    flat = str | int | bool | None | Ext
    return flat | GenericAlias(tuple, (_nested_tuples(depth - 1), ...)) if depth else flat


_value = Decoder(_nested_tuples(_DEEPEST)).decode
_bytes = Decoder(bytes).decode
_imports = Decoder(tuple[Import, ...], ext_hook=_unmarked).decode
_links = Decoder(tuple[Link, ...], ext_hook=_unmarked).decode
