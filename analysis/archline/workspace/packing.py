"""Facts and links as bytes for the cache, and back.

What a language keeps in a `summary` or an `extra` is nested tuples of strings and numbers, or else a
struct, named tuple or enum of its own. Only such plain values can come back, so no stored byte runs as code.
"""

from collections.abc import Hashable, Iterable
from enum import Enum
from functools import cache
from importlib import import_module
from types import NoneType
from typing import Any

from msgspec import Struct
from msgspec.msgpack import Decoder, Encoder, Ext
from msgspec.structs import astuple, replace

from archline.graph.imports import Edge, Import, Link, Role, Targets
from archline.languages.protocol import Facts

# A file's module name, links and edges, and its role if its language can tell that.
Resolution = tuple[str, tuple[Link, ...], Targets, Role | None]

_PLAIN = frozenset({NoneType, bool, int, str, tuple})
_OWN_VALUE, _FROZEN_SET = 0, 1
_encode = Encoder().encode


class PackedFacts(Facts, frozen=True):
    """Facts whose `imports` and `summary` are still bytes. Those are most of them, and are seldom needed."""

    packed_imports: bytes = b""
    packed_summary: bytes = b""


def packed_facts(facts: Facts) -> PackedFacts:
    if isinstance(facts, PackedFacts):
        return facts
    imports = facts.imports if _are_plain(facts.imports) else tuple(map(_marked_site, facts.imports))
    rest = facts.generated, facts.is_marker, _encode([imports]), packed_summary(facts)
    return PackedFacts((), facts.comments, facts.provides, None, *rest)


def packed_summary(facts: Facts | None) -> bytes:
    if isinstance(facts, PackedFacts):
        return facts.packed_summary
    return _encode([_marked(facts.summary if facts else None)])


def unpacked_facts(facts: PackedFacts) -> Facts:
    (imports,), (summary,) = _imports(facts.packed_imports), _value(facts.packed_summary)
    return Facts(imports, facts.comments, facts.provides, summary, facts.generated, facts.is_marker)


def packed_resolution(resolution: Resolution) -> bytes:
    module, links, edges, role = resolution
    if not _are_plain([link.site for link in links]):
        links = tuple(replace(link, site=_marked_site(link.site)) for link in links)
    return _encode((module, [links], edges, role))


def unpacked_resolution(packed: bytes) -> Resolution:
    module, (links,), edges, role = _resolution(packed)
    return module, links, edges, role


def _are_plain(sites: Iterable[Import]) -> bool:
    return {type(site.extra) for site in sites} <= _PLAIN


def _marked_site(site: Import) -> Import:
    return site if type(site.extra) in _PLAIN else replace(site, extra=_marked(site.extra))


def _marked(value: Hashable) -> Any:
    return value if type(value) in _PLAIN else _with_classes(value)


def _with_classes(value: Any) -> Any:
    """The value, with each part that is not plain marked by its class."""
    kind = type(value)
    if kind in _PLAIN:
        return tuple(map(_with_classes, value)) if kind is tuple else value
    if kind is frozenset:
        return Ext(_FROZEN_SET, _encode([_with_classes(tuple(value))]))
    fields = (
        (value.value,) if isinstance(value, Enum) else astuple(value) if isinstance(value, Struct) else value
    )
    return Ext(_OWN_VALUE, _encode([(kind.__module__, kind.__name__, _with_classes(tuple(fields)))]))


def _unmarked(code: int, packed: memoryview) -> Hashable:
    (parts,) = _value(packed)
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


# Inside a set, msgspec makes tuples of the arrays that have no declared type. So each is a set of one.
_value = Decoder(frozenset[Any], ext_hook=_unmarked).decode
_imports = Decoder(frozenset[tuple[Import, ...]], ext_hook=_unmarked).decode
_resolution = Decoder(
    tuple[str, frozenset[tuple[Link, ...]], dict[str, Edge], Role | None], ext_hook=_unmarked
).decode
