"""The members that Lombok adds to a class: accessors, constructors and a builder."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from tree_sitter import Node

from archline.languages.name_lookup import summary
from archline.languages.name_lookup.summary import MemberRow, TypeRow
from archline.languages.name_lookup.use_walker import node_text, parts

_OPTION = re.compile(r"""(\w++)\s*+=\s*+"?([\w$]*+)""")
_IS_PREFIX = re.compile(r"is(?=[A-Z])")
_PLURAL = re.compile(r"(?:(?P<y>ies)|(?<=ss|sh|ch)es|(?<=x)es|s)$")

# By simple name, each with the text of its arguments.
Annotations = dict[str, str]


class _Field(Struct, frozen=True):
    """A field, or a parameter of what a builder calls."""

    name: str
    type: str
    annotations: Annotations
    is_static: bool = False
    is_final: bool = False
    is_boolean: bool = False
    has_value: bool = False


def added_by_lombok(
    declaration: Node, body: Sequence[Node], inner: str, superclass: str, rows: Sequence[MemberRow]
) -> tuple[list[TypeRow], list[MemberRow]]:
    """`body` has the nodes of the class's members, and `rows` what was recorded of them."""
    annotations = _annotations(declaration)
    fields = list(_fields(declaration, body, rows, "Value" in annotations))
    members = [row for field in fields for row in _accessors(inner, field, annotations)]
    own = [field for field in fields if not field.is_static and not (field.is_final and field.has_value)]
    members += _constructors(inner, own, annotations, any(name == "new(" for _, name, *_ in rows))
    types: list[TypeRow] = []
    if "FieldNameConstants" in annotations:
        types.append((f"{inner}/Fields", summary.STATIC, (), ""))
    for given, settable, result in ((annotations, own, f"={inner}"), *_factories(inner, body, rows)):
        if (options := given.get("Builder", given.get("SuperBuilder"))) is not None:
            name = _option(options, "builderClassName") or _builder_name(result)
            parent = f"{superclass}.:{_builder_name(superclass)}" if "SuperBuilder" in given else ""
            types.append((f"{inner}/{name}", summary.STATIC, (superclass and parent,), ""))
            members += _builder(inner, f"{inner}/{name}", options, settable, result)
    return types, members


def _annotations(declaration: Node) -> Annotations:
    first = declaration.child(0)
    return {
        node_text(name).rpartition(".")[2]: node_text(each.child_by_field_name("arguments"))
        for each in (parts(first) if first and first.type == "modifiers" else ())
        if (name := each.child_by_field_name("name"))
    }


def _option(arguments: str, name: str) -> str:
    return next((found[2] for found in _OPTION.finditer(arguments) if found[1] == name), "")


def _capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def _fields(
    declaration: Node, body: Sequence[Node], rows: Sequence[MemberRow], are_final: bool
) -> Iterator[_Field]:
    recorded = {name: (flags, access_path) for _, name, flags, access_path, _ in rows}
    for component in parts(declaration.child_by_field_name("parameters")):
        name = node_text(component.child_by_field_name("name"))
        yield _Field(name, recorded.get(name, (0, ""))[1], _annotations(component), is_final=True)
    for node in (each for each in body if each.type == "field_declaration"):
        is_final = are_final or any(each.type == "final" for each in node.children[0].children)
        is_boolean = node_text(node.child_by_field_name("type")) == "boolean"
        annotations = _annotations(node)
        for declarator in node.children_by_field_name("declarator"):
            name = node_text(declarator.child_by_field_name("name"))
            flags, access_path = recorded.get(name, (0, ""))
            has_value = bool(declarator.child_by_field_name("value")) and "Default" not in annotations
            is_static = bool(flags & summary.STATIC)
            yield _Field(name, access_path, annotations, is_static, is_final, is_boolean, has_value)


def _accessors(inner: str, field: _Field, of_class: Annotations) -> Iterator[MemberRow]:
    def is_asked(name: str, *bundles: str) -> bool:
        holder = field.annotations if name in field.annotations or field.is_static else of_class
        return "NONE" not in holder[name] if name in holder else any(each in holder for each in bundles)

    style = field.annotations.get("Accessors", of_class.get("Accessors", ""))
    is_fluent = _option(style, "fluent") == "true"
    is_chained = (_option(style, "chain") or str(is_fluent).lower()) == "true"
    stem = _capitalised(field.name[2:] if field.is_boolean and _IS_PREFIX.match(field.name) else field.name)
    flags = summary.STATIC if field.is_static else 0
    if is_asked("Getter", "Data", "Value"):
        name = field.name if is_fluent else f"{'is' if field.is_boolean else 'get'}{stem}"
        yield inner, f"{name}(", flags, field.type, ()
    if is_asked("Setter", "Data") and not field.is_final:
        name = field.name if is_fluent else f"set{stem}"
        yield inner, f"{name}(", flags, f"={inner}" if is_chained else "", (field.type,)
    if is_asked("With"):
        yield inner, f"with{stem}(", flags, f"={inner}", (field.type,)


def _constructors(
    inner: str, fields: Sequence[_Field], annotations: Annotations, has_own: bool
) -> Iterator[MemberRow]:
    every = tuple(field.type for field in fields)
    required = tuple(
        field.type
        for field in fields
        if (field.is_final or "NonNull" in field.annotations) and not field.has_value
    )
    asked = {"NoArgsConstructor": (), "RequiredArgsConstructor": required, "AllArgsConstructor": every}
    if not has_own and annotations.keys().isdisjoint(asked):
        asked = {"Data": required, "Value": every}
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


def _factories(
    inner: str, body: Sequence[Node], rows: Sequence[MemberRow]
) -> Iterator[tuple[Annotations, list[_Field], str]]:
    """The constructors and methods that ask for a builder, each with its parameters and its result."""
    for node in body:
        if node.type not in ("constructor_declaration", "method_declaration"):
            continue
        if "Builder" not in (annotations := _annotations(node)):
            continue
        name = node_text(node.child_by_field_name("name")) if node.type == "method_declaration" else "new"
        given = parts(node.child_by_field_name("parameters"))
        for _, _, _, result, types in [
            row for row in rows if row[1] == f"{name}(" and len(row[4]) == len(given)
        ][:1]:
            parameters = [
                _Field(node_text(each.child_by_field_name("name")), access_path, _annotations(each))
                for each, access_path in zip(given, types, strict=True)
            ]
            yield annotations, parameters, result or f"={inner}"


def _builder_name(access_path: str) -> str:
    return re.split("[:=/]", access_path)[-1] + "Builder"


def _builder(
    inner: str, builder: str, options: str, fields: Sequence[_Field], result: str
) -> Iterator[MemberRow]:
    own, prefix = f"={builder}", _option(options, "setterPrefix")
    yield inner, f"{_option(options, 'builderMethodName') or 'builder'}(", summary.STATIC, own, ()
    if _option(options, "toBuilder") == "true":
        yield inner, "toBuilder(", 0, own, ()
    yield builder, f"{_option(options, 'buildMethodName') or 'build'}(", 0, result, ()
    for field in fields:
        setters = {field.name: field.type}
        if (singular := field.annotations.get("Singular")) is not None:
            # The type of one element is a type argument, which is not known.
            guess = _PLURAL.sub(lambda ending: "y" if ending["y"] else "", field.name)
            setters[singular.partition('"')[2].partition('"')[0] or guess] = ""
            yield builder, f"clear{_capitalised(field.name)}(", 0, own, ()
        for name, access_path in setters.items():
            yield builder, f"{prefix + _capitalised(name) if prefix else name}(", 0, own, (access_path,)
