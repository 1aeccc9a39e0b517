"""The builds in which a file is compiled, where platforms and tags decide that."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Final

# A set of platforms as the bits of a number, the tags that must be set, and those that must not be.
_Term = tuple[int, frozenset[str], frozenset[str]]
Condition = frozenset[_Term]  # It holds if any of its terms does, so it is false if no build meets it.

_ANY_PLATFORM: Final = -1
_NO_TAGS: Final[frozenset[str]] = frozenset()
_MOST_TERMS = 64

NEVER: Final[Condition] = frozenset()
ALWAYS: Final[Condition] = frozenset({(_ANY_PLATFORM, _NO_TAGS, _NO_TAGS)})


def on_platforms(bits: int) -> Condition:
    return frozenset({(bits, _NO_TAGS, _NO_TAGS)})


def with_tags(present: Iterable[str] = (), absent: Iterable[str] = ()) -> Condition:
    return frozenset({(_ANY_PLATFORM, frozenset(present), frozenset(absent))})


def either(one: Condition, other: Condition) -> Condition:
    return _merged((*one, *other))


@lru_cache(4096)
def both(one: Condition, other: Condition) -> Condition:
    return _merged((a[0] & b[0], a[1] | b[1], a[2] | b[2]) for a in one for b in other)


def _merged(terms: Iterable[_Term]) -> Condition:
    """Without the terms that cannot hold. One too intricate to work with is taken to hold always."""
    by_tags: dict[tuple[frozenset[str], frozenset[str]], int] = {}
    for platforms, present, absent in terms:
        if platforms and present.isdisjoint(absent):
            by_tags[present, absent] = by_tags.get((present, absent), 0) | platforms
    if len(by_tags) > _MOST_TERMS:
        return ALWAYS
    return frozenset((platforms, *tags) for tags, platforms in by_tags.items())
