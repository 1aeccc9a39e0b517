"""Works out the types that the chains of one file use."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from archline.languages.java import model
from archline.languages.java.members import Member, member_of
from archline.languages.java.types import NO_IMPORT, Type, supertypes_of, type_names
from archline.languages.protocol import View


class Meaning(Struct, frozen=True, gc=False):
    """What a chain stands for, and what its last step uses."""

    type: Type | None = None
    dimensions: int = 0
    used: tuple[Type, ...] = ()
    statement: int = NO_IMPORT  # The import that gives the first of those.
    is_name: bool = False  # The type was just named, so reaching into it is no further use.
    package: str = ""  # The name so far, if it is nothing else in the workspace.


_NOTHING = Meaning()


class Chains:
    def __init__(self, view: View, path: str) -> None:
        self.names = type_names(view, path)
        self._view, self._path = view, path
        self._meanings: dict[tuple[str, str], Meaning] = {}

    def meaning(self, scope: str, chain: str) -> Meaning:
        found = self._meanings.get((scope, chain))
        if found is None:
            before, _, step = chain.rpartition(".")
            found = self._next(self.meaning(scope, before), step) if before else self._first(scope, step)
            self._meanings[scope, chain] = found
        return found

    def _first(self, scope: str, step: str) -> Meaning:
        mark = step[:1]
        if mark == "=":
            return Meaning((self._path, step[1:]))
        if mark != ":" and (member := self._in_scope(scope, step.removeprefix("?"))):
            return member
        if mark not in (":", "?"):
            return _NOTHING
        type_, statement = self.names.simple(scope, step[1:])
        if type_:
            return Meaning(type_, 0, (type_,), statement, mark == "?")
        return Meaning(package=step[1:]) if statement == NO_IMPORT else _NOTHING

    def _in_scope(self, scope: str, step: str) -> Meaning | None:
        """A field or method without a qualifier: of an enclosing class, or else statically imported."""
        while scope:
            if member := self._view.memo(member_of, (self._path, scope), step):
                return self._reached(member, ())
            scope = scope.rpartition("/")[0]
        outline = self.names.outline
        singles = outline.singles.get(step.partition("(")[0], ())
        return self._imported(singles, step) or self._imported(outline.wildcards, step)

    def _imported(self, numbers: Iterable[int], step: str) -> Meaning | None:
        """The member that these imports give. Overloads from several classes are a use of each."""
        found: list[Meaning] = []
        owners: dict[Type, Type] = {}  # Each class that declares one, and the class that is imported.
        hiding = None
        for number in numbers:
            imported, is_static = self.names.outline.statements[number]
            if not is_static:
                continue
            holder = self.names.canonical(imported.rpartition(".")[0])
            member = holder and self._view.memo(member_of, holder, step)
            if holder and member and member.flags & model.STATIC:
                if self.names.is_visible(member.flags, member.owner):
                    found.append(self._reached(member, (holder,), number))
                    owners.setdefault(member.owner, holder)
            elif not imported.endswith("*") and not self.names.canonical(imported):
                # The member is a library's, or is generated. It hides those of the wildcards all the same.
                hiding = Meaning(used=(holder,), statement=number) if holder else _NOTHING
        if len(owners) > 1:
            return Meaning(used=tuple(owners.values()), statement=found[0].statement)
        return found[0] if found else hiding

    def _next(self, before: Meaning, step: str) -> Meaning:
        mark, owner = step[:1], before.type
        if owner is None:
            if not before.package or mark not in (":", "?"):
                return _NOTHING
            type_ = self.names.top_level(before.package, step[1:])
            return _named(type_, mark) if type_ else Meaning(package=f"{before.package}.{step[1:]}")
        if mark == "]":
            return Meaning(owner, before.dimensions + 1)
        if mark == "[":
            return Meaning(owner, before.dimensions - 1) if before.dimensions else _NOTHING
        if before.dimensions:
            return _NOTHING
        if step == "super":
            superclass, *_ = self._view.memo(supertypes_of, owner) or (None,)
            return Meaning(superclass)
        receiver = () if before.is_name or step.startswith("new(") else (owner,)
        if mark != ":" and (member := self._view.memo(member_of, owner, step.removeprefix("?"))):
            found = self._reached(member, receiver)
            return found if receiver else replace(found, used=tuple(t for t in found.used if t != owner))
        if mark in (":", "?") and (type_ := self.names.member_type(owner, step[1:])):
            return _named(type_, mark)
        return Meaning(used=receiver)

    def _reached(self, member: Member, receiver: tuple[Type, ...], statement: int = NO_IMPORT) -> Meaning:
        # The types in this file's own declarations are counted where they are written.
        mentions = () if member.owner[0] == self._path else member.mentions
        return Meaning(member.type, member.dimensions, receiver + mentions, statement)


def _named(type_: Type, mark: str) -> Meaning:
    return Meaning(type_, 0, (type_,), NO_IMPORT, mark == "?")
