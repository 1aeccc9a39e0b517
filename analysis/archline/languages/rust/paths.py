"""Follows a path to the most specific module that it names, and to the `impl` of a type's member."""

from typing import NamedTuple

from archline.languages.protocol import View
from archline.languages.rust import names, summary
from archline.languages.rust.module_tree import Scope, place_of
from archline.languages.rust.names import Meaning, Meanings, Names, can_go_on
from archline.languages.rust.scopes import contents_of
from archline.languages.rust.summary import Path

# Starts the name that is taken from the module of an `impl`, where the type itself is only imported.
IMPL = "impl "


class End(NamedTuple):
    """Where a path leads, on one platform."""

    module: Scope  # The last module on the way.
    name: str = ""  # What it takes from that, if anything.
    is_lost: bool = False  # The module has nothing of that name.


def first_name(view: View, scope: Scope, start: Path, is_use: bool, goes_on: bool) -> tuple[Meanings, int]:
    """What the start of a path means, and how many of its segments are still to be followed."""
    meanings, rest = Names(view).start(scope, (*start, "_") if goes_on else start, is_use)
    return meanings, len(rest) - goes_on


def start_of(view: View, scope: Scope, path: Path, is_use: bool) -> tuple[Meanings, Path]:
    size = 2 if path[0] in ("", summary.EXTERN) else 1
    meanings, left = view.memo(first_name, scope, path[:size], is_use, len(path) > size)
    return meanings, path[size - left :]


def ends_of(view: View, start: Meanings, rest: Path, is_use: bool) -> tuple[End, ...]:
    """An end that is lost on one platform does not count if another has it."""
    ends: list[End] = []
    for meaning in can_go_on(start) if rest else start:
        if meaning.sort is names.MODULE:
            ends += _ends_in(view, meaning.scope, rest, is_use) if rest else [End(meaning.scope)]
        elif meaning.sort is names.LOST:
            ends.append(End(meaning.scope, meaning.name, is_lost=True))
        elif meaning.sort is names.TYPE and rest:
            ends += view.memo(implementers, meaning, rest[0], False)
    return tuple(dict.fromkeys([end for end in ends if not end.is_lost] or ends))


def _ends_in(view: View, module: Scope, path: Path, is_use: bool) -> list[End]:
    name, rest = path[0], path[1:]
    meanings = view.memo(names.member, module, name)
    may_be_outside = any(each.sort is names.EXTERNAL for each in meanings)
    if rest:
        meanings = can_go_on(meanings)
    elif not is_use:  # Code cannot name a module alone.
        meanings = tuple(each for each in meanings if each.sort is not names.MODULE) or meanings
    if not meanings:
        # Derives make types, such as builders, and seldom anything in lower case.
        return [End(module, name, is_lost=name.islower() and not view.memo(names.is_open, module))]
    ends = list(ends_of(view, meanings, rest, is_use))
    if may_be_outside and all(end.is_lost for end in ends):
        return [End(module, name)]
    for each in meanings:
        # A root gives its crate's macros without a word of its own.
        if each.sort is names.EXPORTED_MACRO and name not in contents_of(view, module).uses:
            ends.append(End(each.scope, name))
        elif each.sort not in (names.MODULE, names.LOST):
            ends.append(End(module, name))
    return ends


def implementers(view: View, owner: Meaning, member: str, is_method: bool) -> tuple[End, ...]:
    """The other modules of a type's crate that give it this member. Its own `impl`s come before traits'."""
    files = view.providers(summary.member_key(owner.name, member))
    if not files:
        return ()
    package = view.memo(place_of, owner.scope.file).package
    found: dict[bool, list[End]] = {False: [], True: []}
    for file in dict.fromkeys((owner.scope.file, *files)):
        for scope, path, members, is_of_trait in summary.summary_of(view, file)[3]:
            is_likely = (
                path[-1] == owner.name and member in members and view.memo(place_of, file).package == package
            )
            if is_likely and owner in meanings_of(view, Scope(file, scope), path):
                found[is_of_trait].append(End(Scope(file, scope), f"{IMPL}{owner.name}"))
    # Which trait a method belongs to depends on the types of its arguments, and on what is imported.
    ends = found[False] or (found[True] if len(found[True]) == 1 and not is_method else [])
    return tuple(end for end in ends if end.module.file != owner.scope.file)


def meanings_of(view: View, scope: Scope, path: Path) -> Meanings:
    """Of a path in code."""
    return followed(view, *start_of(view, scope, path, False))


def followed(view: View, meanings: Meanings, rest: Path) -> Meanings:
    """What is declared in a module at the end of a path. A type stands for its members."""
    for name in rest:
        found: list[Meaning] = []
        for each in can_go_on(meanings):
            if each.sort is names.MODULE:
                found += view.memo(names.member, each.scope, name) or [
                    Meaning(names.UNSEEN, each.scope, name)
                ]
            else:
                found.append(each)
        meanings = tuple(found)
    return meanings
