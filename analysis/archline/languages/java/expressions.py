"""Resolves the access paths of one file (see `summary.py`) to the types that they use."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from archline.languages.java import summary
from archline.languages.java.members import Member, member_of
from archline.languages.java.type_names import NO_IMPORT, JavaType, supertypes_of, type_names
from archline.languages.protocol import View


class ResolvedAccess(Struct, frozen=True, gc=False):
    """The type that an access path has, and the types that its last step uses."""

    type: JavaType | None = None
    dimensions: int = 0
    used: tuple[JavaType, ...] = ()
    statement: int = NO_IMPORT  # The number of the import statement that gives the first of `used`.
    is_name: bool = False  # The last step names a type, so taking a static member is not a second use.
    package: str = ""  # The dotted name so far, while it can only be a package or a library's type.


_NOTHING = ResolvedAccess()


class AccessResolver:
    """Resolves step by step, and remembers each result, since access paths share their beginnings."""

    def __init__(self, view: View, path: str) -> None:
        self.names = type_names(view, path)
        self._view, self._path = view, path
        self._resolved: dict[tuple[str, str], ResolvedAccess] = {}

    def resolve(self, scope: str, access_path: str) -> ResolvedAccess:
        found = self._resolved.get((scope, access_path))
        if found is None:
            before, _, step = access_path.rpartition(".")
            found = (
                self._next_step(self.resolve(scope, before), step)
                if before
                else self._first_step(scope, step)
            )
            self._resolved[scope, access_path] = found
        return found

    def _first_step(self, scope: str, step: str) -> ResolvedAccess:
        mark = step[:1]
        if mark == "=":
            return ResolvedAccess((self._path, step[1:]))
        if mark != ":" and (member := self._in_scope(scope, step.removeprefix("?"))):
            return member
        if mark not in (":", "?"):
            return _NOTHING
        type_, statement = self.names.simple(scope, step[1:])
        if type_:
            return ResolvedAccess(type_, 0, (type_,), statement, mark == "?")
        return ResolvedAccess(package=step[1:]) if statement == NO_IMPORT else _NOTHING

    def _in_scope(self, scope: str, step: str) -> ResolvedAccess | None:
        """A field or method without a qualifier: of an enclosing class, or else statically imported."""
        while scope:
            if member := self._view.memo(member_of, (self._path, scope), step):
                return self._member_access(member, ())
            scope = scope.rpartition("/")[0]
        file_scope = self.names.file_scope
        single_imports = file_scope.single_imports.get(step.partition("(")[0], ())
        return self._imported(single_imports, step) or self._imported(file_scope.wildcards, step)

    def _imported(self, numbers: Iterable[int], step: str) -> ResolvedAccess | None:
        """The member that these imports give. Overloads from several classes are a use of each."""
        found: list[ResolvedAccess] = []
        owners: dict[JavaType, JavaType] = {}  # From a class that declares the member to the imported class.
        hiding = None
        for number in numbers:
            imported, is_static = self.names.file_scope.statements[number]
            if not is_static:
                continue
            holder = self.names.canonical(imported.rpartition(".")[0])
            member = holder and self._view.memo(member_of, holder, step)
            if holder and member and member.flags & summary.STATIC:
                if self.names.is_visible(member.flags, member.owner):
                    found.append(self._member_access(member, (holder,), number))
                    owners.setdefault(member.owner, holder)
            elif not imported.endswith("*") and not self.names.canonical(imported):
                # The member comes from a library or is generated, but it still hides wildcard imports.
                hiding = ResolvedAccess(used=(holder,), statement=number) if holder else _NOTHING
        if len(owners) > 1:
            return ResolvedAccess(used=tuple(owners.values()), statement=found[0].statement)
        return found[0] if found else hiding

    def _next_step(self, before: ResolvedAccess, step: str) -> ResolvedAccess:
        mark, owner = step[:1], before.type
        if owner is None:
            if not before.package or mark not in (":", "?"):
                return _NOTHING
            type_ = self.names.top_level(before.package, step[1:])
            return _named(type_, mark) if type_ else ResolvedAccess(package=f"{before.package}.{step[1:]}")
        if mark == "]":
            return ResolvedAccess(owner, before.dimensions + 1)
        if mark == "[":
            return ResolvedAccess(owner, before.dimensions - 1) if before.dimensions else _NOTHING
        if before.dimensions:
            return _NOTHING
        if step == "super":
            superclass, *_ = self._view.memo(supertypes_of, owner) or (None,)
            return ResolvedAccess(superclass)
        receiver = () if before.is_name or step.startswith("new(") else (owner,)
        if mark != ":" and (member := self._view.memo(member_of, owner, step.removeprefix("?"))):
            found = self._member_access(member, receiver)
            return found if receiver else replace(found, used=tuple(t for t in found.used if t != owner))
        if mark in (":", "?") and (type_ := self.names.member_type(owner, step[1:])):
            return _named(type_, mark)
        return ResolvedAccess(used=receiver)

    def _member_access(
        self, member: Member, receiver: tuple[JavaType, ...], statement: int = NO_IMPORT
    ) -> ResolvedAccess:
        # The types in this file's own declarations are counted where they are written.
        mentions = () if member.owner[0] == self._path else member.mentions
        return ResolvedAccess(member.type, member.dimensions, receiver + mentions, statement)


def _named(type_: JavaType, mark: str) -> ResolvedAccess:
    return ResolvedAccess(type_, 0, (type_,), NO_IMPORT, mark == "?")
