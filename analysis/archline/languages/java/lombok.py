"""The members that Lombok adds to a class: accessors, constructors and a builder."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from archline.languages.java.type_scanner import Modifiers
from archline.languages.name_lookup import summary
from archline.languages.name_lookup.summary import MemberRow, TypeRow

_OPTION = re.compile(r"""(\w++)\s*+=\s*+"?([\w$]*+)""")
_IS_PREFIX = re.compile(r"is(?=[A-Z])")
_PLURAL = re.compile(r"(?:(?P<y>ies)|(?<=ss|sh|ch)es|(?<=x)es|s)$")


class Field(Struct, frozen=True):
    """A field, or a parameter of what a builder calls."""

    name: str
    type: str
    annotations: Modifiers
    is_static: bool = False
    is_final: bool = False
    is_boolean: bool = False
    has_value: bool = False


class Declared(Struct):
    """What a class writes itself, of what Lombok reads."""

    annotations: Modifiers
    fields: list[Field] = []
    # The constructors and methods that ask for a builder, each with its parameters and a method's result.
    factories: list[tuple[Modifiers, list[Field], str]] = []


def added_to(
    declared: Declared, inner: str, superclass: str, has_constructor: bool
) -> tuple[list[TypeRow], list[MemberRow]]:
    annotations = declared.annotations
    fields = [
        replace(
            field,
            is_final=field.is_final or "@Value" in annotations,
            has_value=field.has_value and "@Default" not in field.annotations,
        )
        for field in declared.fields
    ]
    members = [row for field in fields for row in _accessors(inner, field, annotations)]
    own = [field for field in fields if not field.is_static and not (field.is_final and field.has_value)]
    members += _constructors(inner, own, annotations, has_constructor)
    types: list[TypeRow] = []
    if "@FieldNameConstants" in annotations:
        types.append((f"{inner}/Fields", summary.STATIC, (), ""))
    for given, settable, written in ((annotations, own, ""), *declared.factories):
        result = written or f"={inner}"
        if (options := given.get("@Builder", given.get("@SuperBuilder"))) is not None:
            name = _option(options, "builderClassName") or _builder_name(result)
            parent = f"{superclass}.:{_builder_name(superclass)}" if "@SuperBuilder" in given else ""
            types.append((f"{inner}/{name}", summary.STATIC, (superclass and parent,), ""))
            members += _builder(inner, f"{inner}/{name}", options, settable, result)
    return types, members


def _option(arguments: str, name: str) -> str:
    return next((found[2] for found in _OPTION.finditer(arguments) if found[1] == name), "")


def _capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def _accessors(inner: str, field: Field, of_class: Modifiers) -> Iterator[MemberRow]:
    def is_asked(name: str, *bundles: str) -> bool:
        holder = field.annotations if name in field.annotations or field.is_static else of_class
        return "NONE" not in holder[name] if name in holder else any(each in holder for each in bundles)

    style = field.annotations.get("@Accessors", of_class.get("@Accessors", ""))
    is_fluent = _option(style, "fluent") == "true"
    is_chained = (_option(style, "chain") or str(is_fluent).lower()) == "true"
    stem = _capitalised(field.name[2:] if field.is_boolean and _IS_PREFIX.match(field.name) else field.name)
    flags = summary.STATIC if field.is_static else 0
    if is_asked("@Getter", "@Data", "@Value"):
        name = field.name if is_fluent else f"{'is' if field.is_boolean else 'get'}{stem}"
        yield inner, f"{name}(", flags, field.type, ()
    if is_asked("@Setter", "@Data") and not field.is_final:
        name = field.name if is_fluent else f"set{stem}"
        yield inner, f"{name}(", flags, f"={inner}" if is_chained else "", (field.type,)
    if is_asked("@With"):
        yield inner, f"with{stem}(", flags, f"={inner}", (field.type,)


def _constructors(
    inner: str, fields: Sequence[Field], annotations: Modifiers, has_own: bool
) -> Iterator[MemberRow]:
    every = tuple(field.type for field in fields)
    required = tuple(
        field.type
        for field in fields
        if (field.is_final or "@NonNull" in field.annotations) and not field.has_value
    )
    asked = {"@NoArgsConstructor": (), "@RequiredArgsConstructor": required, "@AllArgsConstructor": every}
    if not has_own and annotations.keys().isdisjoint(asked):
        asked = {"@Data": required, "@Value": every}
    for name, parameters in asked.items():
        if name in annotations:
            factory = _option(annotations[name], "staticName") or _option(
                annotations[name], "staticConstructor"
            )
            yield (
                inner,
                f"{factory or 'new'}(",
                summary.STATIC * bool(factory),
                factory and f"={inner}",
                parameters,
            )


def _builder_name(access_path: str) -> str:
    return re.split("[:=/]", access_path)[-1] + "Builder"


def _builder(
    inner: str, builder: str, options: str, fields: Sequence[Field], result: str
) -> Iterator[MemberRow]:
    own, prefix = f"={builder}", _option(options, "setterPrefix")
    yield inner, f"{_option(options, 'builderMethodName') or 'builder'}(", summary.STATIC, own, ()
    if _option(options, "toBuilder") == "true":
        yield inner, "toBuilder(", 0, own, ()
    yield builder, f"{_option(options, 'buildMethodName') or 'build'}(", 0, result, ()
    for field in fields:
        setters = {field.name: field.type}
        if (singular := field.annotations.get("@Singular")) is not None:
            # The type of one element is a type argument, which is not known.
            guess = _PLURAL.sub(lambda ending: "y" if ending["y"] else "", field.name)
            setters[singular.partition('"')[2].partition('"')[0] or guess] = ""
            yield builder, f"clear{_capitalised(field.name)}(", 0, own, ()
        for name, access_path in setters.items():
            yield builder, f"{prefix + _capitalised(name) if prefix else name}(", 0, own, (access_path,)
