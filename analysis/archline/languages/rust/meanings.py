"""What a name can mean. It may have several meanings: one for each platform, and as a type and a value."""

from collections.abc import Callable, Iterable
from enum import Enum, auto

from msgspec import Struct

from archline.languages.rust.module_tree import Scope
from archline.languages.rust.summary import Path


class Sort(Enum):
    MODULE = auto()
    TYPE = auto()
    VALUE = auto()
    EXPORTED_MACRO = auto()
    UNSEEN = auto()  # Its module does not show it, so a macro may have made it.
    EXTERNAL = auto()
    LOST = auto()  # A module or a crate that is declared, and has no file.

    __hash__ = object.__hash__  # That of an enum is slow, and meanings are the keys of many lookups.


MODULE, TYPE, VALUE, EXPORTED_MACRO, UNSEEN, EXTERNAL, LOST = Sort


class Meaning(Struct, frozen=True, gc=False):
    sort: Sort
    scope: Scope  # A module's own. For anything else, the one that declares it.
    name: str = ""


Meanings = tuple[Meaning, ...]
OUTSIDE = (Meaning(EXTERNAL, Scope("")),)


def as_modules(scopes: Iterable[Scope]) -> Meanings:
    return tuple([Meaning(MODULE, scope) for scope in scopes])


def can_go_on(meanings: Meanings) -> Meanings:
    """Those after which a path can go on. What is outside or unseen may be a function of the same name."""
    if len(meanings) < 2:
        return () if meanings and meanings[0].sort in (VALUE, EXPORTED_MACRO) else meanings
    own = tuple([each for each in meanings if each.sort in (MODULE, TYPE, LOST)])
    return own or tuple([each for each in meanings if each.sort in (EXTERNAL, UNSEEN)])


def followed(meanings: Meanings, rest: Path, member: Callable[[Scope, str], Meanings]) -> Meanings:
    """What the rest of a path means. A type stands for its members."""
    for name in rest:
        found: list[Meaning] = []
        for each in can_go_on(meanings):
            if each.sort is MODULE:
                found += member(each.scope, name) or [Meaning(UNSEEN, each.scope, name)]
            else:
                found.append(each)
        meanings = tuple(found)
    return meanings
