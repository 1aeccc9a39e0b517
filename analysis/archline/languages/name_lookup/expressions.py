"""Resolves the access paths of one file (see `summary.py`) to the declarations that they use."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from archline.languages.name_lookup import summary
from archline.languages.name_lookup.declarations import Declared, flags_of, package_of, parts_of
from archline.languages.name_lookup.dialect import dialect_of
from archline.languages.name_lookup.members import Member, member_of, mentions_of
from archline.languages.name_lookup.top_level import (
    Candidate,
    best_extension,
    extensions_in_scope,
    in_package,
    simple_name,
)
from archline.languages.name_lookup.type_names import NO_IMPORT, supertypes_of, type_names
from archline.languages.protocol import View

# How many values in a row may take their type from the next. In broken code they can form a cycle.
_DEEPEST_INFERENCE = 3


class ResolvedAccess(Struct, frozen=True, gc=False):
    """The type that an access path has, and the declarations that its last step uses."""

    type: Declared | None = None
    dimensions: int = 0
    used: tuple[Declared, ...] = ()
    statement: int = NO_IMPORT  # The number of the import that gives the first of `used`, or the package.
    is_name: bool = False  # The last step names a type, so taking a static member is not a second use.
    package: str = ""  # The dotted name so far, while it can only be a package or a library's type.
    library_type: str = ""  # The simple name of its type, if that is written and is not in the workspace.
    member: Member | None = None  # What the last step names, in a language that follows it into a lambda.


NOTHING = ResolvedAccess()


class AccessResolver:
    """Resolves step by step, and remembers each result, since access paths share their beginnings."""

    def __init__(self, view: View, path: str, depth: int = 0) -> None:
        self.names = type_names(view, path)
        self._view, self._path, self._depth = view, path, depth
        self._follows_signatures = self.names.dialect.follows_signatures
        self._resolved: dict[tuple[str, str], ResolvedAccess] = {}
        self._extensions: dict[tuple[str, str], Sequence[Candidate]] = {}
        self._outside_types: dict[tuple[str, str], ResolvedAccess | None] = {}

    def resolve(self, scope: str, access_path: str) -> ResolvedAccess:
        if (found := self._resolved.get(key := (scope, access_path))) is None:
            before, _, step = access_path.rpartition(".")
            found = self._resolved[key] = (
                self._next_step(scope, self.resolve(scope, before), step)
                if before
                else self._first_step(scope, step)
            )
        return found

    def _first_step(self, scope: str, step: str) -> ResolvedAccess:
        mark = step[:1]
        if mark == "=":
            return ResolvedAccess((self._path, step[1:]))
        if step in ("", summary.UNKNOWN):
            return NOTHING
        if mark != ":" and (member := self._in_scope(scope, step.removeprefix("?"))):
            return member
        if not (name := self._type_name_in(step)):
            return NOTHING
        type_, statement = self.names.simple(scope, name)
        if type_:
            return self._named(type_, mark, statement)
        package = self.names.package(scope, name, statement) if mark in ":?" else ""
        return ResolvedAccess(statement=statement, package=package, library_type=name * (mark == ":"))

    def _type_name_in(self, step: str) -> str:
        """The type that a step may name. Outside Java, a call can be a constructor's or a conversion."""
        if step[0] in ":?":
            return step[1:]
        constructs = self.names.dialect.calls_construct and not self._follows_signatures
        return step.partition("(")[0] if constructs and "(" in step else ""

    def _in_scope(self, scope: str, step: str) -> ResolvedAccess | None:
        """A value or function without a qualifier: of an enclosing type, or imported, or of the package."""
        enclosing = scope
        while enclosing:
            if member := self._view.memo(member_of, (self._path, enclosing), step):
                return self._member_access(member, ())
            enclosing = enclosing.rpartition("/")[0]
        if (scope, step) not in self._outside_types:
            file_scope = self.names.file_scope
            numbers = file_scope.single_imports.get(step.partition("(")[0])
            self._outside_types[scope, step] = (
                (self._imported(numbers, step) if numbers else None)
                or self._in_own_package(scope, step)
                or (
                    self._imported(file_scope.static_wildcards, step) if file_scope.static_wildcards else None
                )
            )
        return self._outside_types[scope, step]

    def _in_own_package(self, scope: str, step: str) -> ResolvedAccess | None:
        if self._follows_signatures:
            return None
        member = in_package(self.names, package_of(self._view, self._path, scope), step)
        return self._member_access(member, ()) if member else None

    def _imported(self, numbers: Iterable[int], step: str) -> ResolvedAccess | None:
        """The member that these imports give. Overloads from several classes are a use of each."""
        found: list[ResolvedAccess] = []
        owners: dict[Declared, Declared] = {}  # From a class that declares the member to the imported class.
        hiding = None
        for number in numbers:
            imported, alias, flags = self.names.file_scope.imports[number]
            if not flags & summary.STATIC:
                continue
            holder_name, declared_step = imported, step
            if alias != summary.WILDCARD:
                holder_name, _, name = imported.rpartition(".")
                declared_step = name + step.removeprefix(alias)
            if holder := self.names.canonical(holder_name):
                member = self._view.memo(member_of, holder, declared_step)
            else:
                member = in_package(self.names, holder_name, declared_step)
            if member and (not holder or member.flags & summary.STATIC):
                if self.names.is_visible(member.flags, member.owner):
                    found.append(self._member_access(member, (holder,) if holder else (), number))
                    owners.setdefault(member.owner, holder or member.declarations[0])
            elif alias != summary.WILDCARD and not self.names.canonical(imported):
                # The member comes from a library or is generated, but it still hides wildcard imports.
                hiding = ResolvedAccess(used=(holder,), statement=number) if holder else NOTHING
        if len(owners) > 1:
            return ResolvedAccess(used=tuple(owners.values()), statement=found[0].statement)
        return found[0] if found else hiding

    def _next_step(self, scope: str, before: ResolvedAccess, step: str) -> ResolvedAccess:
        mark, owner = step[:1], before.type
        if mark == "]":
            return ResolvedAccess(owner, before.dimensions + 1, library_type=before.library_type)
        if before.dimensions:
            name, bracket, _ = step.removeprefix("?").partition("(")
            added = -1 if mark == "[" else self.names.dialect.collection_members.get(name + bracket)
            if added is not None:
                kept = ResolvedAccess(owner, before.dimensions + added, library_type=before.library_type)
                return self._extension(scope, before, step) or kept
        if owner is None or before.dimensions:
            return self._in_package(before, step) or self._of_library_or_extension(scope, before, step)
        if step == "super":
            superclass, *_ = self._view.memo(supertypes_of, owner) or (None,)
            return ResolvedAccess(superclass)
        receiver = () if before.is_name or step.startswith("new(") else (owner,)
        if mark != ":" and (member := self._view.memo(member_of, owner, step.removeprefix("?"))):
            found = self._member_access(member, receiver)
            return found if receiver else replace(found, used=tuple(t for t in found.used if t != owner))
        if (name := self._type_name_in(step)) and (type_ := self.names.member_type(owner, name)):
            return self._named(type_, mark)
        if self._follows_signatures:
            return NOTHING if mark == "[" else ResolvedAccess(used=receiver)
        return self._of_library_or_extension(scope, before, step)

    def _of_library_or_extension(self, scope: str, before: ResolvedAccess, step: str) -> ResolvedAccess:
        """What a step names if no type of the workspace has it: an extension, or a library's member."""
        if found := self._extension(scope, before, step):
            return found
        result = self.names.dialect.known_results.get(step[: step.find("(") + 1] or step)
        return ResolvedAccess(library_type=result) if result else NOTHING

    def _in_package(self, before: ResolvedAccess, step: str) -> ResolvedAccess | None:
        """What a step names if all before it is a package."""
        package, mark = before.package, step[:1]
        if not package or (before.library_type and mark != ":"):  # The second is a value of a written type.
            return None
        if mark != ":" and (member := in_package(self.names, package, step.removeprefix("?"))):
            return self._member_access(member, (), before.statement)
        if (name := self._type_name_in(step)) and (type_ := self.names.top_level(package, name)):
            return self._named(type_, mark, before.statement)
        if mark not in ":?":
            return None
        return ResolvedAccess(
            statement=before.statement, package=f"{package}.{name}", library_type=name * (mark == ":")
        )

    def _extension(self, scope: str, before: ResolvedAccess, step: str) -> ResolvedAccess | None:
        if self._follows_signatures or step[:1] == ":":
            return None
        step = step.removeprefix("?")
        if (candidates := self._extensions.get((scope, step))) is None:
            candidates = self._extensions[scope, step] = extensions_in_scope(self.names, scope, step)
        if not candidates:
            return None
        found = best_extension(
            self.names, candidates, step, (before.type, before.dimensions, before.library_type)
        )
        return found and self._member_access(found[0], (), found[1])

    def _named(self, type_: Declared, mark: str, statement: int = NO_IMPORT) -> ResolvedAccess:
        if self._view.memo(flags_of, type_) & summary.FACADE:
            return ResolvedAccess(type_)  # Its member tells which of the files is used.
        return ResolvedAccess(type_, 0, self._view.memo(parts_of, type_), statement, mark == "?")

    def _member_access(
        self, member: Member, receiver: tuple[Declared, ...], statement: int = NO_IMPORT
    ) -> ResolvedAccess:
        path, scope = member.owner
        if not self._follows_signatures:
            used = member.declarations
        elif member.flags & summary.FACADE:
            used = member.declarations + mentions_of(self._view, member)
        else:
            # The types in this file's own declarations are counted where they are written.
            used = receiver if path == self._path else receiver + mentions_of(self._view, member)
        if not member.flags & summary.INFERRED:
            library_type = "" if member.type else simple_name(member.written_type)
            return ResolvedAccess(member.type, member.dimensions, used, statement, library_type=library_type)
        if self._depth == _DEEPEST_INFERENCE:
            return ResolvedAccess(used=used, statement=statement)
        value = self._view.memo(_value_of, path, scope, member.written_type, self._depth + 1)
        return replace(value, used=used, statement=statement)


def _value_of(view: View, path: str, scope: str, access_path: str, depth: int) -> ResolvedAccess:
    value = (dialect_of(path).resolver or AccessResolver)(view, path, depth).resolve(scope, access_path)
    return ResolvedAccess(value.type, value.dimensions, library_type=value.library_type)
