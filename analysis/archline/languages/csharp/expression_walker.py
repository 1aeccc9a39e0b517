"""Walks C# expressions, and records their access paths (see `name_lookup`)."""

from itertools import pairwise
from typing import ClassVar

from tree_sitter import Node

from archline.languages.csharp.base_library import GIVES_ELEMENTS
from archline.languages.csharp.type_walker import NAMES, TypeWalker, array_of, element_of
from archline.languages.name_lookup.summary import UNKNOWN
from archline.languages.name_lookup.use_walker import Handlers, UseWalker, parts

_MEMBER, _CALL, _ELEMENT = "member_access_expression", "invocation_expression", "element_access_expression"
_STEPS = frozenset({_MEMBER, _CALL, _ELEMENT, "postfix_unary_expression"})
_BINDINGS = ("member_binding_expression", "element_binding_expression")
_TARGET_TYPED = ("implicit_object_creation_expression", "initializer_expression")
_LITERALS = {
    **dict.fromkeys(("string_literal", "verbatim_string_literal", "raw_string_literal"), ":string"),
    "boolean_literal": ":bool",
    "character_literal": ":char",
}


def _arguments(call: Node) -> list[Node]:
    """Their values, without any name or `out` before them."""
    listed, values = call.child_by_field_name("arguments"), []
    for each in listed.named_children if listed and listed.named_child_count else ():
        if each.type == "argument":
            values.append(each.child(each.child_count - 1) or each)
        elif each.is_error:
            values.append(each)
    return values


class ExpressionWalker(TypeWalker):
    _tested = ""  # What stands before the latest `?.`.
    _given = ""  # What the pattern, lambda or `new()` that is being walked gets, if it names no type.

    def walk_given(self, node: Node | None, given: str) -> str:
        outer, self._given = self._given, given
        access_path = self.walk(node)
        self._given = outer
        return access_path

    def variable(self, node: Node) -> str:
        known = self.bound.get(name := self.name(node))
        return self.use(name, node, node) if known is None else known

    def qualifier(self, node: Node) -> str:
        """The access path of what stands before a dot, which may be a variable, a type or a namespace."""
        kind = node.type
        if kind not in NAMES:
            return self.access(node, may_be_type=True) if kind == _MEMBER else self.walk(node)
        name = self.name(node) if kind == "identifier" else self._name_with_arguments(node)
        if (known := self.bound.get(name)) is not None or (known := self.bound.get(f":{name}")) is not None:
            return known
        return self.use(f"?{name}", node, node)

    def _name_with_arguments(self, node: Node) -> str:
        self.type_arguments(node)
        return self.plain_name(node)

    def this(self, node: Node) -> str:
        own = f"={self.scope}" if self.scope[0] != ":" else ""
        return own and f"{own}.super" if node.type == "base" else own

    def access(self, node: Node, may_be_type: bool = False) -> str:
        """A run of members, calls and indexes, followed from its innermost receiver outwards."""
        spine: list[tuple[Node, str]] = []
        while (kind := node.type) in _STEPS:
            spine.append((node, kind))
            node = node.child(0)  # Each step starts with its receiver.
        name_start = None
        if kind in _BINDINGS:
            access_path = self._tested
            spine.append((node, _MEMBER if kind == _BINDINGS[0] else _ELEMENT))
        elif kind in NAMES and spine[-1][1] == _CALL:
            access_path = self._call(None, node, spine.pop()[0])
        else:
            access_path, name_start = self.qualifier(node), node if kind in NAMES else None
        while spine:
            step, kind = spine.pop()
            if kind != _MEMBER:
                name_start = None
                self.walk_all(step.named_children[step.type in _STEPS :])
                if kind == _ELEMENT:
                    access_path = access_path and self.use(f"{access_path}.[", step, step)
                elif kind == _CALL:
                    access_path = ""
                continue
            name = step.child_by_field_name("name") or step
            if spine and spine[-1][1] == _CALL:
                access_path, name_start = self._call(access_path, name, spine.pop()[0]), None
                continue
            text = self.name(name) if name.type == "identifier" else self._name_with_arguments(name)
            if access_path:
                mark = "?" if name_start and (spine or may_be_type) else ""
                access_path = self.use(f"{access_path}.{mark}{text}", name_start or name, name)
        return access_path

    def _call(self, receiver: str | None, name: Node, call: Node) -> str:
        """The receiver is None for a call without one."""
        type_argument = ""
        if name.type == "generic_name":
            type_argument, name = self.type_arguments(name), name.children[0]
        text, arguments = self.name(name), _arguments(call)
        if receiver is None and text == "nameof":
            for argument in arguments:
                self.qualifier(argument)
            return ":string"
        outer, last = self._given, ""
        element = element_of(receiver) if receiver and text in GIVES_ELEMENTS else ""
        for argument in arguments:
            self._given = element
            last = self.walk(argument)
        self._given = outer
        if receiver is None:
            return "" if text in self.bound else self.use(f"{text}({len(arguments)}", name, name)
        access_path = self.use(f"{receiver or UNKNOWN}.{text}({len(arguments)}", name, name)
        if text == "Select" and arguments:
            return array_of(last)
        if type_argument and text in ("OfType", "Cast"):
            return array_of(type_argument)
        return (
            type_argument if type_argument and text in ("GetService", "GetRequiredService") else access_path
        )

    def conditional_access(self, node: Node) -> str:
        tested, *_, rest = node.children
        self._tested = self.walk(tested)
        return self.walk(rest)

    def last_child(self, node: Node) -> str:
        """For a node whose other children are keywords or labels. `this` is no named child."""
        return self.walk(node.children[-1])

    def awaited(self, node: Node) -> str:
        return element_of(self.last_child(node))

    def type_test(self, node: Node) -> str:
        """`value as T`, or `value is T`, where `T` may be a constant too."""
        value, *_, kind = node.children
        self.walk(value)
        if node.type == "as_expression":
            return self.type_of(kind)
        self.qualifier(kind)
        return ""

    def type_value(self, node: Node) -> str:
        self.typed(node)
        return ":Type"

    def literal(self, node: Node) -> str:
        return _LITERALS[node.type]

    def number(self, node: Node) -> str:
        """A suffix, or more digits than an `int` is sure to hold, leaves its type unknown."""
        written = self.text(node)
        return ":int" if written.isdigit() and len(written) < 10 else ""

    def interpolated(self, node: Node) -> str:
        self.walk_all(child for child in node.named_children if child.type == "interpolation")
        return ":string"

    def binary(self, node: Node) -> str:
        """A loop, as a long sum is too deep to recurse into."""
        steps = []
        while node.type == "binary_expression":
            node, *_, right = children = node.children
            steps.append((children[1].type, right))
        value = self.walk(node)
        for operator, right in reversed(steps):
            other = self.walk(right)
            is_text = operator == "+" and ":string" in (value, other)
            value = ":string" if is_text else (value or other) if operator == "??" else ""
        return value

    def conditional(self, node: Node) -> str:
        value = ""
        while node.type == "conditional_expression":
            *first, node = node.children
            _, *branches = [self.walk(each) for each in first]
            value = value or next(filter(None, branches), "")
        last = self.walk(node)
        return value or last

    def assignment(self, node: Node) -> None:
        target, *_, value = node.children
        self.value(value, self.walk(target))

    def creation(self, node: Node) -> str:
        kind = node.child_by_field_name("type")
        access_path = self.type_of(kind) if kind else self._given
        for child in node.named_children:
            if child != kind:
                self.walk_given(child, access_path if child.type == "initializer_expression" else "")
        return access_path

    def value(self, node: Node, expected: str) -> str:
        """Walk an expression whose type is known from its place, as that of `new()` must be."""
        if node.type == "arrow_expression_clause":
            node = node.children[-1]
        return self.walk_given(node, expected if node.type in _TARGET_TYPED else "")

    def initializer(self, node: Node) -> None:
        """In `{ Name = value }`, the name is a member of the new object and not of the code around it."""
        owner = self._given
        for child in parts(node):
            if child.type != "assignment_expression":
                self.value(child, element_of(owner))
                continue
            name, *_, value = child.children
            if name.type == "identifier":
                self.value(value, owner and self.use(f"{owner}.{self.name(name)}", name, name))
            else:
                self.walk_all(name.named_children)
                self.value(value, element_of(owner))

    def copy_with(self, node: Node) -> str:
        access_path = self.walk(node.child(0))
        self.walk_all(child.children[-1] for child in parts(node) if child.type == "with_initializer")
        return access_path

    def anonymous_object(self, node: Node) -> None:
        self.walk_all(each for each, after in pairwise(node.children) if after.type != "=")

    def broken(self, node: Node) -> None:
        """Where the parser gave up, a bare name may as well be a type."""
        after_dot = False
        for child in node.children:
            if not (after_dot and child.type in NAMES):
                self.qualifier(child)
            after_dot = child.type == "."

    handlers: ClassVar[Handlers] = {
        **TypeWalker.handlers,
        "identifier": variable,
        "conditional_access_expression": conditional_access,
        "parenthesized_expression": UseWalker.first_part,
        "await_expression": awaited,
        "with_expression": copy_with,
        "anonymous_object_creation_expression": anonymous_object,
        "ERROR": broken,
        **dict.fromkeys(("this", "base"), this),
        **dict.fromkeys(("generic_name", "alias_qualified_name"), qualifier),
        **dict.fromkeys((*_STEPS, *_BINDINGS), access),
        **dict.fromkeys(("object_creation_expression", "implicit_object_creation_expression"), creation),
        "initializer_expression": initializer,
        **dict.fromkeys(("argument", "attribute_argument", "labeled_statement"), last_child),
        **dict.fromkeys(("as_expression", "is_expression"), type_test),
        **dict.fromkeys(_LITERALS, literal),
        "integer_literal": number,
        "interpolated_string_expression": interpolated,
        "binary_expression": binary,
        "conditional_expression": conditional,
        "assignment_expression": assignment,
        **dict.fromkeys(("cast_expression", "default_expression", "sizeof_expression"), TypeWalker.typed),
        **dict.fromkeys(("array_creation_expression", "stackalloc_expression"), TypeWalker.typed),
        "typeof_expression": type_value,
    }
