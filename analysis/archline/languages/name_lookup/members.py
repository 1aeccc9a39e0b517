"""Finds the field, function or extension that a step of an access path names."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from archline.languages.name_lookup import summary
from archline.languages.name_lookup.declarations import Declared, member_holders, package_of
from archline.languages.name_lookup.dialect import dialect_of
from archline.languages.name_lookup.summary import MemberRow
from archline.languages.name_lookup.type_names import hierarchy_of, is_inherited, type_names, unaliased
from archline.languages.protocol import View

_Rows = dict[tuple[str, str], list[MemberRow]]  # By the owner and the name.
_NO_ROWS: _Rows = {}


class Member(Struct, frozen=True, gc=False):
    owner: Declared  # The file that declares it, and the scope.
    flags: int
    written_type: str  # The access path of the field's type or of the result, which holds in the owner.
    type: Declared | None  # What that names, or its elements. None too if it is inferred.
    dimensions: int
    signatures: tuple[tuple[str, MemberRow], ...]  # Of each overload that may be meant, after its file.
    declarations: tuple[Declared, ...]  # Its owner in each file that declares it, or at top level, itself.
    # For an extension: its receiver's type if the workspace has it, and the access path that names it.
    receiver: tuple[Declared | None, str] | None = None
    last_parameter: str = ""  # The access path of its type, which holds in the owner.


def member_of(view: View, type_: Declared, step: str) -> Member | None:
    """The type's own or inherited member. For overloads that cannot be told apart, what they share."""
    name, bracket, count = step.partition("(")
    found = _member_named(view, type_, name, bracket, count)
    if found or not dialect_of(type_[0]).has_method_groups:
        return found
    found = _member_named(view, type_, name, "" if bracket else "(", "")
    return found and replace(found, written_type="", type=None, dimensions=0)


def _member_named(view: View, type_: Declared, name: str, bracket: str, count: str) -> Member | None:
    found: dict[tuple[str, ...], Member] = {}
    key = name + bracket
    for owner, path in view.memo(_holders, type_, name != "new"):
        for row in view.memo(_rows_with_initial, path, key[:1]).get((owner[1], key), ()):
            if is_inherited(view, row[2], owner, type_) and _takes(row, count):
                signature = tuple([access_path.rpartition(":")[2] for access_path in row[4]])
                member = _member(view, path, row)
                # An override comes before the method that it hides. A variant stands beside it.
                first = found.setdefault(signature, member)
                if first is not member and _are_one_type(view, first.owner, owner):
                    found[signature] = replace(first, declarations=_declarations([first, member]))
    return common(list(found.values())) if found else None


def _holders(view: View, type_: Declared, with_ancestors: bool) -> list[tuple[Declared, str]]:
    """The types whose members a type may have, each with every file that may give it some."""
    hierarchy = view.memo(hierarchy_of, type_) if with_ancestors else (type_,)
    return [(owner, path) for owner in hierarchy for path in view.memo(member_holders, owner)]


def _are_one_type(view: View, one: Declared, other: Declared) -> bool:
    """A type can have the same name as an ancestor in another package."""
    return one[1] == other[1] and package_of(view, *one) == package_of(view, *other)


def top_level_members(view: View, path: str, step: str) -> tuple[Member, ...]:
    """A file's top-level functions or variables, and its extensions, that the step could name."""
    name, bracket, count = step.partition("(")
    rows = view.memo(_rows_with_initial, path, step[:1]).get(("", name + bracket), ())
    return tuple(_member(view, path, row) for row in rows if _takes(row, count))


def common(members: Sequence[Member]) -> Member | None:
    """What is sure whichever of these is meant. Each one's file counts as declaring it."""
    if len(members) < 2:
        return members[0] if members else None
    first = members[0]
    agree = all((each.type, each.dimensions) == (first.type, first.dimensions) for each in members)
    most_open = min(members, key=lambda each: (not each.flags & summary.STATIC, each.flags))
    return replace(
        first,
        flags=most_open.flags & ~summary.INFERRED | first.flags & summary.INFERRED,
        written_type=first.written_type if agree else "",
        type=first.type if agree else None,
        signatures=tuple(each for member in members for each in member.signatures),
        declarations=_declarations(members),
    )


def _declarations(members: Sequence[Member]) -> tuple[Declared, ...]:
    return tuple(dict.fromkeys(each for member in members for each in member.declarations))


def _rows_by_initial(view: View, path: str) -> dict[str, _Rows]:
    """A file's members. Extensions are listed as if at top level."""
    table: dict[str, _Rows] = {}
    for row in summary.summary_of(view, path)[1]:
        owner, name = "" if row[2] & summary.EXTENSION else row[0], row[1]
        table.setdefault(name[:1], {}).setdefault((owner, name), []).append(row)
    return table


def _rows_with_initial(view: View, path: str, initial: str) -> _Rows:
    """A lookup reads only these, so a new member makes few of the hundreds in a large class run again."""
    return view.memo(_rows_by_initial, path).get(initial, _NO_ROWS)


def _takes(row: MemberRow, count: str) -> bool:
    """Can it be called with so many arguments? The count is empty where there is no call."""
    flags = row[2]
    spare = int(count) - len(row[4]) + bool(flags & summary.EXTENSION) if count else 0
    if spare > 0:
        return bool(flags & summary.VARARGS)
    return not spare or bool(flags & summary.DEFAULTS or (spare == -1 and flags & summary.VARARGS))


def _written_type(view: View, owner: Declared, access_path: str) -> Declared | None:
    found = type_names(view, owner[0]).written(owner[1], access_path) if access_path else None
    return found and unaliased(view, found)


def mentions_of(view: View, member: Member) -> tuple[Declared, ...]:
    """What compiled code refers to when it uses the member, whichever overload is meant."""
    if len(member.signatures) == 1:
        return view.memo(_mentions, *member.signatures[0])
    first, *others = (view.memo(_mentions, *each) for each in member.signatures)
    return tuple(type_ for type_ in first if all(type_ in each for each in others))


def _mentions(view: View, path: str, row: MemberRow) -> tuple[Declared, ...]:
    scope, _, flags, result, parameters = row
    if flags & summary.CONSTANT:
        return ((path, scope),)
    written = parameters if flags & summary.INFERRED else (result, *parameters)
    types = (view.memo(_written_type, (path, scope), each) for each in written if each)
    return tuple(dict.fromkeys(filter(None, types)))


def _member(view: View, path: str, row: MemberRow) -> Member:
    scope, name, flags, result, parameters = row
    owner = path, scope
    written = "" if flags & summary.INFERRED else result
    extended = parameters[0] if flags & summary.EXTENSION else None
    return Member(
        owner,
        flags,
        result,
        view.memo(_written_type, owner, written) if written else None,
        written.count("]"),
        ((path, row),),
        ((path, scope or name.removesuffix("(")),),
        None if extended is None else (view.memo(_written_type, owner, extended), extended),
        parameters[-1] if parameters else "",
    )
