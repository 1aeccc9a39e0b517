"""Follows a path to the most specific module that it names, and to the `impl` of a type's member."""

from msgspec import Struct

from archline.languages.protocol import View
from archline.languages.rust import names, summary
from archline.languages.rust.meanings import (
    EXPORTED_MACRO,
    EXTERNAL,
    LOST,
    MODULE,
    TYPE,
    Meaning,
    Meanings,
    can_go_on,
    followed,
)
from archline.languages.rust.module_tree import Scope, place_of
from archline.languages.rust.scopes import binding_of
from archline.languages.rust.summary import Path

# Starts the name that is taken from the module of an `impl`, where the type itself is only imported.
IMPL = "impl "


class End(Struct, frozen=True, gc=False):
    """Where a path leads, on one platform."""

    module: Scope  # The last module on the way.
    name: str = ""  # What it takes from that, if anything.
    is_lost: bool = False  # The module has nothing of that name.


def _first_name(view: View, scope: Scope, start: Path, is_use: bool, goes_on: bool) -> tuple[Meanings, Path]:
    return names.Search(view, within=scope.file).start(scope, start, is_use, goes_on=goes_on)


def start_of(view: View, scope: Scope, path: Path, is_use: bool) -> tuple[Meanings, Path]:
    """What a path's first name means, and the rest of it."""
    size = 2 if path[0] in ("", summary.EXTERN) else 1
    meanings, rest = view.memo(_first_name, scope, path[:size], is_use, len(path) > size)
    return meanings, rest + path[size:]


def meanings_after(view: View, start: Meanings, rest: Path) -> Meanings:
    return followed(start, rest, lambda scope, name: view.memo(names.member, scope, name))


def ends_of(view: View, start: Meanings, rest: Path, is_use: bool) -> tuple[End, ...]:
    """An end that is lost on one platform does not count if another has it. If none has, it is lost once."""
    ends: list[End] = []
    for meaning in can_go_on(start) if rest else start:
        if meaning.sort is MODULE:
            ends += view.memo(_ends_in, meaning.scope, rest, is_use) if rest else [End(meaning.scope)]
        elif meaning.sort is LOST:
            ends.append(End(meaning.scope, meaning.name, is_lost=True))
        elif meaning.sort is TYPE and rest:
            ends += implementers(view, meaning, rest[0], False)
    if len(ends) < 2:
        return tuple(ends)
    return tuple(dict.fromkeys([end for end in ends if not end.is_lost] or ends[:1]))


def _ends_in(view: View, module: Scope, path: Path, is_use: bool) -> list[End]:
    name, rest = path[0], path[1:]
    meanings = view.memo(names.member, module, name)
    may_be_outside = any(each.sort is EXTERNAL for each in meanings)
    if rest:
        meanings = can_go_on(meanings)
    elif not is_use:  # Code cannot name a module alone.
        meanings = tuple(each for each in meanings if each.sort is not MODULE) or meanings
    if not meanings:
        # Derives make types, such as builders, and seldom anything in lower case.
        return [End(module, name, is_lost=name.islower() and not view.memo(names.is_open, module))]
    ends = list(ends_of(view, meanings, rest, is_use))
    if may_be_outside and all(end.is_lost for end in ends):
        return [End(module, name)]
    for each in meanings:
        # A root gives its crate's macros without a word of its own.
        if each.sort is EXPORTED_MACRO and not view.memo(binding_of, module, name).uses:
            ends.append(End(each.scope, name))
        elif each.sort not in (MODULE, LOST):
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
        if view.memo(place_of, file).package == package:
            for scope, is_of_trait in view.memo(_impls_of, file, owner).get(member, ()):
                found[is_of_trait].append(End(Scope(file, scope), IMPL + owner.name))
    # Which trait a method belongs to depends on the types of its arguments, and on what is imported.
    ends = found[False] or (found[True] if len(found[True]) == 1 and not is_method else [])
    return tuple(end for end in ends if end.module.file != owner.scope.file)


def _impls_of(view: View, file: str, owner: Meaning) -> dict[str, list[tuple[str, bool]]]:
    """For each member that the file gives a type: the scope of its `impl`, and whether that is a trait's."""
    found: dict[str, list[tuple[str, bool]]] = {}
    for scope, path, members, is_of_trait in summary.summary_of(view, file)[3]:
        if path[-1] == owner.name and owner in meanings_after(
            view, *start_of(view, Scope(file, scope), path, False)
        ):
            for member in members:
                found.setdefault(member, []).append((scope, is_of_trait))
    return found
