"""Resolves access paths with implicit receivers, companions, lambdas and Java's getters (see `steps`)."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from archline.languages.kotlin import steps
from archline.languages.kotlin.java_view import getter_name
from archline.languages.kotlin.type_scanner import is_function_type
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.declarations import Declared, file_scope_of, flags_of, package_of
from archline.languages.name_lookup.dialect import dialect_of
from archline.languages.name_lookup.expressions import NOTHING, AccessResolver, ResolvedAccess
from archline.languages.name_lookup.members import Member, member_of
from archline.languages.name_lookup.top_level import in_package, may_be_top_level
from archline.languages.name_lookup.type_names import NO_IMPORT, hierarchy_of, type_names, unaliased
from archline.languages.protocol import View


class KotlinResolver(AccessResolver):
    def __init__(self, view: View, path: str, depth: int = 0) -> None:
        super().__init__(view, path, depth)
        self._receivers: dict[str, tuple[ResolvedAccess, ...]] = {}
        self._extenders: dict[str, list[Declared]] = {}  # Those of them that have extensions as members.
        self._effective: dict[str, str] = {}
        self._outside: dict[str, bool] = {}

    def resolve(self, scope: str, access_path: str) -> ResolvedAccess:
        if access_path[:1] == steps.BEFORE_RECEIVER:  # An inferred type, after the receivers that it needs.
            receivers, _, access_path = access_path.rpartition(steps.BEFORE_RECEIVER)
            scope += receivers
        if (effective := self._effective.get(scope)) is None:
            effective = self._effective_scope(scope)
        return self._resolved.get((effective, access_path)) or super().resolve(effective, access_path)

    def _effective_scope(self, scope: str) -> str:
        """The scope less the receivers of which nothing is known. Most lambdas so share their results."""
        outer, mark, access_path = scope.rpartition(steps.BEFORE_RECEIVER)
        if mark:
            receiver, effective = self.resolve(outer, access_path), self._effective[outer]
            if receiver.type or receiver.dimensions or receiver.library_type:
                self._receivers[effective + mark + access_path] = (
                    _value(receiver),
                    *self._receivers[effective],
                )
                effective += mark + access_path
        else:
            self._receivers[effective := scope] = tuple(self._enclosing(scope))
        if effective not in self._extenders:
            types = filter(None, (receiver.type for receiver in self._receivers[effective]))
            self._extenders[effective] = [
                each for each in types if self._view.memo(_has_member_extensions, each)
            ]
        self._effective[scope] = self._effective[effective] = effective
        return effective

    def _enclosing(self, scope: str) -> Iterator[ResolvedAccess]:
        """The types around some code, each with the companion objects that it has or inherits."""
        while scope:
            yield ResolvedAccess((self._path, scope))
            yield from map(ResolvedAccess, self._view.memo(_companions, (self._path, scope)))
            scope = scope.rpartition("/")[0]

    def _first_step(self, scope: str, step: str) -> ResolvedAccess:
        receivers, type_scope = self._receivers[scope], _type_scope(scope)
        if step[:1] in ("", ":", "=", summary.UNKNOWN):
            return super()._first_step(type_scope, step)
        if step == steps.THIS:
            return receivers[0] if receivers else NOTHING
        if step[0] == steps.EXPECTED:
            return self._expected(step)
        name = step.removeprefix("?")
        may_extend = self._extenders[scope] or self._may_be_outside_types(name.partition("(")[0])
        for receiver in receivers:
            if receiver.type is None:
                continue
            if not receiver.dimensions and (found := self._own_member(receiver.type, name)):
                return found
            if may_extend and (found := self._extension(scope, receiver, step)):
                return found
            if found := self._called_value(receiver.type, name):
                return found
        found = super()._first_step(type_scope, step)
        if found.used or not may_extend:
            return found
        # Any lambda of a library's function may have a receiver, of which we know nothing.
        others = (*(receiver for receiver in receivers if not receiver.type), NOTHING)
        return next(filter(None, (self._extension(scope, each, step) for each in others)), found)

    def _in_scope(self, scope: str, step: str) -> ResolvedAccess | None:
        """The enclosing types have been searched as receivers. A value can be called like a function."""
        name, bracket, _ = step.partition("(")
        if not (self._may_be_outside_types(name) or self._imports_all_members):
            return None
        found = super()._in_scope("", step)
        if not bracket or (found and found.used):
            return found
        value = None if name[0].isupper() else super()._in_scope("", name)
        return ResolvedAccess(used=value.used, statement=value.statement) if value and value.used else found

    def _may_be_outside_types(self, name: str) -> bool:
        """Is it perhaps at top level, or imported from a type? Most names are neither."""
        if name not in self._outside:
            self._outside[name] = may_be_top_level(self.names, name) or bool(self._imported_from_types(name))
        return self._outside[name]

    def _imported_from_types(self, name: str) -> list[tuple[int, Declared, str]]:
        """Each import that takes the name from a type of the workspace, that type, and its name there."""
        found = []
        for number in self.names.file_scope.single_imports.get(name, ()):
            holder_name, _, declared = self.names.file_scope.imports[number][0].rpartition(".")
            if holder := self.names.canonical(holder_name):
                found.append((number, holder, declared))
        return found

    @cached_property
    def _imports_all_members(self) -> bool:
        return any(level.types for level in self.names.levels(""))

    def _next_step(self, scope: str, before: ResolvedAccess, step: str) -> ResolvedAccess:
        if step in (steps.LAMBDA_RECEIVER, steps.LAMBDA_PARAMETER):
            return self._in_lambda(before, step)
        owner = before.type
        if owner is None or before.dimensions or step[:1] in ":[]" or step == "super":
            return super()._next_step(scope, before, step)
        owners = (owner, *self._view.memo(_companions, owner)[:1]) if before.is_name else (owner,)
        for each in owners:
            if found := self._own_member(each, step.removeprefix("?")):
                return found
        if type_ := self.names.member_type(owner, self._type_name_in(step)):
            return self._named(type_, step[:1])
        extensions = (self._extension(scope, ResolvedAccess(each), step) for each in reversed(owners))
        return next(filter(None, extensions), None) or self._called_value(owner, step) or NOTHING

    def _own_member(self, type_: Declared, step: str) -> ResolvedAccess | None:
        member = self._view.memo(_member_for_kotlin, type_, step)
        return self._member_access(member, ()) if member else None

    def _called_value(self, type_: Declared, step: str) -> ResolvedAccess | None:
        """A property that is called like a function. How many arguments it takes is not known."""
        name, bracket, _ = step.partition("(")
        member = self._view.memo(_member_for_kotlin, type_, name) if bracket and name[0].islower() else None
        return ResolvedAccess(used=member.declarations) if member else None

    def _extension(self, scope: str, before: ResolvedAccess, step: str) -> ResolvedAccess | None:
        found = self._extension_named(scope, before, step)
        if found and found.member and found.member.written_type == steps.SAME_AS_RECEIVER:
            return replace(_value(before), used=found.used, statement=found.statement, member=found.member)
        return found

    def _extension_named(self, scope: str, before: ResolvedAccess, step: str) -> ResolvedAccess | None:
        """One that is a member of an implicit receiver or of an object comes before one at top level."""
        name = step.removeprefix("?")
        for holder in self._extenders[scope]:
            if member := self._view.memo(member_of, holder, steps.MEMBER_EXTENSION + name):
                return self._member_access(member, ())
        bare, bracket, count = name.partition("(")
        if not self._may_be_outside_types(bare):
            return None
        for number, holder, declared in self._imported_from_types(bare):
            if member := self._view.memo(
                member_of, holder, steps.MEMBER_EXTENSION + declared + bracket + count
            ):
                return self._member_access(member, (), number)
        return super()._extension(_type_scope(scope), before, step)

    def _in_lambda(self, taker: ResolvedAccess, step: str) -> ResolvedAccess:
        """The receiver or the parameter of a call's last lambda, or of an alias of a function type."""
        if taker.member:
            return self._view.memo(_part_of_function, *taker.member.owner, taker.member.last_parameter, step)
        if taker.type and self._view.memo(flags_of, taker.type) & summary.ALIAS:
            return self._view.memo(_part_of_function, taker.type[0], "", f"={taker.type[1]}", step)
        return NOTHING

    def _expected(self, step: str) -> ResolvedAccess:
        found = in_package(self.names, self.names.file_scope.package, step)
        return ResolvedAccess(used=tuple((path, step[1:]) for path, _ in found.declarations) if found else ())

    def variants(self, type_: Declared) -> tuple[Declared, ...]:
        """The type as each platform or flavour that this file is compiled for declares it."""
        path, inner = type_
        key = summary.type_key(self.names.dialect.family, inner)
        is_shared = "/" not in inner and path != self._path and len(self._view.providers(key)) > 1
        found = self.names.declarers(package_of(self._view, path), key) if is_shared else None
        return tuple((each, inner) for each in found.paths) if found and found.paths else (type_,)

    def _named(self, type_: Declared, mark: str, statement: int = NO_IMPORT) -> ResolvedAccess:
        return ResolvedAccess(
            self._view.memo(unaliased, type_), 0, self.variants(type_), statement, mark == "?"
        )

    def _member_access(
        self, member: Member, receiver: tuple[Declared, ...], statement: int = NO_IMPORT
    ) -> ResolvedAccess:
        return replace(super()._member_access(member, receiver, statement), member=member)


def _type_scope(scope: str) -> str:
    return scope.partition(steps.BEFORE_RECEIVER)[0]


def _value(found: ResolvedAccess) -> ResolvedAccess:
    """Its type, without what was used to get it."""
    return ResolvedAccess(found.type, found.dimensions, library_type=found.library_type)


def _part_of_function(view: View, path: str, scope: str, access_path: str, step: str) -> ResolvedAccess:
    """The receiver or the first parameter of a function type, which may be written as an alias."""
    if not is_function_type(access_path):
        named = type_names(view, path).written(scope, access_path)
        if not (named and view.memo(flags_of, alias := view.memo(unaliased, named)) & summary.ALIAS):
            return NOTHING
        path, scope, access_path = alias[0], "", view.memo(file_scope_of, alias[0]).types[alias[1]][1][0]
    part, _, kind = access_path.rpartition(".")
    return _value(KotlinResolver(view, path).resolve(scope, part)) if kind == step else NOTHING


def _companions(view: View, type_: Declared) -> tuple[Declared, ...]:
    members = (view.memo(member_of, each, steps.COMPANION) for each in view.memo(hierarchy_of, type_))
    return tuple(dict.fromkeys(member.type for member in members if member and member.type))


def _member_for_kotlin(view: View, type_: Declared, step: str) -> Member | None:
    """Java's getters are properties to Kotlin, and come before its private fields."""
    member = member_of(view, type_, step)
    if member and member.flags & summary.COMPILED:
        return None
    if "(" in step or (member and not member.flags & summary.PRIVATE):
        return member
    getter = member_of(view, type_, f"{getter_name(step)}(0") if view.memo(_inherits_java, type_) else None
    return getter if getter and dialect_of(getter.owner[0]).follows_signatures else member


def _inherits_java(view: View, type_: Declared) -> bool:
    return any(dialect_of(path).follows_signatures for path, _ in view.memo(hierarchy_of, type_))


def _has_member_extensions(view: View, type_: Declared) -> bool:
    return any(inner in view.memo(_extending_types, path) for path, inner in view.memo(hierarchy_of, type_))


def _extending_types(view: View, path: str) -> frozenset[str]:
    rows = summary.summary_of(view, path)[1]
    return frozenset(owner for owner, name, *_ in rows if name[:1] == steps.MEMBER_EXTENSION)
