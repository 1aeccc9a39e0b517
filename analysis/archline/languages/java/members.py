"""Finds the field or method that a step of an access path names, and the types that it mentions."""

from msgspec import Struct

from archline.languages.java import summary
from archline.languages.java.summary import MemberRow
from archline.languages.java.type_names import JavaType, hierarchy_of, is_inherited, type_names
from archline.languages.protocol import View


class Member(Struct, frozen=True, gc=False):
    owner: JavaType
    flags: int
    type: JavaType | None  # Of the field or the result, or of its elements.
    dimensions: int
    mentions: tuple[JavaType, ...]  # What compiled code refers to when it uses the member.


def members_of(view: View, path: str) -> dict[tuple[str, str], list[MemberRow]]:
    """A file's members, by the inner name of their owner and their own name."""
    table: dict[tuple[str, str], list[MemberRow]] = {}
    for row in summary.summary_of(view, path)[1]:
        table.setdefault(row[:2], []).append(row)
    return table


def member_of(view: View, type_: JavaType, step: str) -> Member | None:
    """The type's own or inherited member. For overloads that cannot be told apart, what they share."""
    name, bracket, count = step.partition("(")
    hierarchy = (type_,) if name == "new" else view.memo(hierarchy_of, type_)
    found: dict[tuple[str, ...], Member] = {}
    for owner in hierarchy:
        for row in view.memo(members_of, owner[0]).get((owner[1], name + bracket), ()):
            flags, parameters = row[2], row[4]
            if not is_inherited(view, flags, owner, type_):
                continue
            # An override comes before the method that it hides.
            signature = tuple(access_path.rpartition(":")[2] for access_path in parameters)
            spare = int(count) - len(parameters) if count else 0
            if not spare or (flags & summary.VARARGS and spare >= -1):
                found.setdefault(signature, _member(view, owner, row))
    return _common(list(found.values()))


def _member(view: View, owner: JavaType, row: MemberRow) -> Member:
    _, _, flags, result, parameters = row
    names = type_names(view, owner[0])
    types = [
        names.written(owner[1], access_path) if access_path else None for access_path in (result, *parameters)
    ]
    mentions = [owner] if flags & summary.CONSTANT else filter(None, types)
    return Member(owner, flags, types[0], result.count("]"), tuple(dict.fromkeys(mentions)))


def _common(members: list[Member]) -> Member | None:
    if len(members) < 2:
        return members[0] if members else None
    first = members[0]
    agree = all((each.type, each.dimensions) == (first.type, first.dimensions) for each in members)
    mentions = tuple(type_ for type_ in first.mentions if all(type_ in each.mentions for each in members))
    most_open = min(members, key=lambda each: (not each.flags & summary.STATIC, each.flags))
    return Member(first.owner, most_open.flags, first.type if agree else None, first.dimensions, mentions)
