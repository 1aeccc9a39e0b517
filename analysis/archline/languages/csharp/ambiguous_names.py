"""Settles the uses that can be read in two ways, by what the workspace declares."""

from collections.abc import Sequence

from msgspec.structs import replace

from archline.graph.imports import Import
from archline.languages.csharp.declaration_scanner import PARTIAL
from archline.languages.csharp.scanner import scope_of
from archline.languages.csharp.type_scanner import ATTRIBUTE
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.declarations import Declared, file_scope_of, flags_of
from archline.languages.name_lookup.expressions import AccessResolver
from archline.languages.name_lookup.members import member_of
from archline.languages.name_lookup.type_names import hierarchy_of, supertypes_of
from archline.languages.protocol import View


def settled(resolver: AccessResolver, uses: Sequence[Import]) -> list[Import]:
    hidden = _inherited_values(resolver, uses)
    found = []
    for use in uses:
        if use.module[0] == ATTRIBUTE:
            use = replace(use, module=_attribute(resolver, scope_of(use), use.module[1:]))
        elif hidden and (scope_of(use), (steps := use.module.partition("."))[0]) in hidden:
            use = replace(use, module=summary.UNKNOWN + steps[1] + steps[2])
        found.append(use)
    return found


def _attribute(resolver: AccessResolver, scope: str, access_path: str) -> str:
    """`[Audit]` names `AuditAttribute`, unless `Audit` is an attribute's class itself."""
    view, type_ = resolver.names.view, resolver.resolve(scope, access_path).type
    bases = view.memo(_library_bases, type_) if type_ else ()
    name, mark, arity = access_path.rpartition("`") if access_path[-2:-1] == "`" else (access_path, "", "")
    if name.endswith("Attribute") or any("Attribute" in base for base in bases):
        return access_path
    return f"{name}Attribute{mark}{arity}"


def _inherited_values(resolver: AccessResolver, uses: Sequence[Import]) -> set[tuple[str, str]]:
    """The qualifiers that seem to be types, and are properties of a library's base class. With their scopes.

    In a controller, `User.Identity` is not of the project's class `User`. The sign is that the class has
    no such static member.
    """
    view, path = resolver.names.view, resolver.names.path
    scopes = {s for s in resolver.names.file_scope.types if view.memo(_library_bases, (path, s))}
    values: set[tuple[str, str]] = set()
    types: set[tuple[str, str]] = set()
    for use in uses if scopes else ():
        if use.module[0] != "?" or use.module.count(".") != 1 or (scope := scope_of(use)) not in scopes:
            continue
        first, step = use.module.split(".")
        if (named := resolver.resolve(scope, first)).is_name and named.type:
            (types if _may_be_static(resolver, named.type, step) else values).add((scope, first))
    return values - types


def _may_be_static(resolver: AccessResolver, type_: Declared, step: str) -> bool:
    view, name = resolver.names.view, step.removeprefix("?")
    if member := view.memo(member_of, type_, name):
        return bool(member.flags & summary.STATIC) or step[0] == "?"  # `nameof` takes any member.
    has_unseen_members = view.memo(flags_of, type_) & PARTIAL or view.memo(_library_bases, type_)
    return bool(has_unseen_members or resolver.names.member_type(type_, name))


def _library_bases(view: View, type_: Declared) -> tuple[str, ...]:
    """The access paths of the classes outside the workspace that a type extends. Names tell interfaces."""
    found = []
    for each in view.memo(hierarchy_of, type_):
        written = view.memo(file_scope_of, each[0]).types.get(each[1], (0, ()))[1]
        if written and view.memo(supertypes_of, each)[0] is None:
            name = written[0].rpartition(":")[2]
            if not (name[:1] == "I" and name[1:2].isupper()):
                found.append(written[0])
    return tuple(found)
