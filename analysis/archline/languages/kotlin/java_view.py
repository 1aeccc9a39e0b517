"""The members by which Java knows a Kotlin declaration: those of a file's facade, accessors and statics."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from msgspec import Struct

from archline.languages.name_lookup import summary
from archline.languages.name_lookup.summary import MemberRow

_QUOTED_NAME = re.compile(r'"([\w$]++)"')
_IS_PREFIX = re.compile(r"is(?![a-z])(?=.)")


class Declaration(Struct, frozen=True):
    """A function or a property."""

    name: str  # That of a function ends in `(`.
    flags: int
    result: str
    parameters: tuple[str, ...]
    receiver: str | None
    modifiers: Mapping[str, str]  # Annotations too, by `@` and their name, with the text of their arguments.
    is_mutable: bool = False


def jvm_name(annotations: Mapping[str, str]) -> str | None:
    found = _QUOTED_NAME.search(annotations.get("@JvmName", ""))
    return found[1] if found else None


def facade_name(path: str, annotations: Mapping[str, str]) -> str:
    """The class that holds a file's top-level members: `ToolsKt` for `tools.kt`, unless it is renamed."""
    stem = re.sub(r"\W", "_", PurePosixPath(path).stem)
    return jvm_name(annotations) or f"{stem[:1].upper()}{stem[1:]}Kt"


def getter_name(name: str) -> str:
    return name if _IS_PREFIX.match(name) else f"get{name[:1].upper()}{name[1:]}"


def rows_for_java(declared: Declaration, owner: str, holder: str) -> Iterator[MemberRow]:
    """`holder` is the kind of the owner, and empty for a facade. The row that Kotlin sees is left out."""
    modifiers, name, result = declared.modifiers, declared.name, declared.result
    is_static = holder in ("", "object", "companion")
    flags = declared.flags | summary.COMPILED | (summary.STATIC if is_static else 0)
    flags |= 0 if holder else summary.FACADE
    receiver = () if declared.receiver is None else (declared.receiver,)
    is_field = "const" in modifiers or "@JvmField" in modifiers or "lateinit" in modifiers
    members = []
    if name[-1] == "(":
        members.append((f"{jvm_name(modifiers) or name[:-1]}(", result, receiver + declared.parameters))
    else:
        members.append((f"{jvm_name(modifiers) or getter_name(name)}(", result, receiver))
        if declared.is_mutable:
            written = "" if flags & summary.INFERRED else result
            members.append(
                (f"set{getter_name(name)[2 if _IS_PREFIX.match(name) else 3 :]}(", "", (*receiver, written))
            )
        if is_field:
            members.append((name, result, ()))
    for java_name, java_result, parameters in members:
        if java_name != name or receiver or not holder:
            yield owner, java_name, flags, java_result, parameters
        if holder == "companion" and (is_field or "@JvmStatic" in modifiers):
            yield owner.rpartition("/")[0], java_name, flags, java_result, parameters
