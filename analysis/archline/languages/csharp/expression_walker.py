"""Walks C# expressions, and records their access paths (see `name_lookup`)."""

from itertools import pairwise
from typing import ClassVar

from tree_sitter import Node

from archline.languages.csharp.base_library import GIVES_ELEMENTS
from archline.languages.csharp.type_walker import (
    NAMES,
    TypeWalker,
    array_of,
    element_of,
    identifier,
    plain_name,
)
from archline.languages.name_lookup.summary import UNKNOWN
from archline.languages.name_lookup.use_walker import Handlers, UseWalker, parts

_MEMBER, _CALL, _ELEMENT = "member_access_expression", "invocation_expression", "element_access_expression"
_STEPS = frozenset({_MEMBER, _CALL, _ELEMENT, "postfix_unary_expression"})
_BINDINGS = ("member_binding_expression", "element_binding_expression")
_TARGET_TYPED = ("implicit_object_creation_expression", "initializer_expression")


class ExpressionWalker(TypeWalker):
    _tested = ""  # What stands before the latest `?.`.
    _given = ""  # What the pattern, lambda or `new()` that is being walked gets, if it names no type.

    def walk_given(self, node: Node | None, given: str) -> str:
        outer, self._given = self._given, given
        access_path = self.walk(node)
        self._given = outer
        return access_path

    def variable(self, node: Node) -> str:
        name = identifier(node)
        return self.bound[name] if name in self.bound else self.use(name, node, node)

    def qualifier(self, node: Node) -> str:
        """The access path of what stands before a dot, which may be a variable, a type or a namespace."""
        kind = node.type
        if kind not in NAMES:
            return self.access(node, may_be_type=True) if kind == _MEMBER else self.walk(node)
        if kind != "identifier":
            self.type_arguments(node)
        name = plain_name(node)
        known = self.bound.get(name, self.bound.get(f":{name}"))
        return self.use(f"?{name}", node, node) if known is None else known

    def this(self, node: Node) -> str:
        own = f"={self.scope}" if self.scope[0] != ":" else ""
        return own and f"{own}.super" if node.type == "base" else own

    def access(self, node: Node, may_be_type: bool = False) -> str:
        """A run of members, calls and indexes, followed from its innermost receiver outwards."""
        spine: list[tuple[Node, str]] = []
        while (kind := node.type) in _STEPS:
            spine.append((node, kind))
            node = node.children[0]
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
            self.type_arguments(name)
            if access_path:
                mark = "?" if name_start and (spine or may_be_type) else ""
                access_path = self.use(f"{access_path}.{mark}{plain_name(name)}", name_start or name, name)
        return access_path

    def _call(self, receiver: str | None, name: Node, call: Node) -> str:
        """The receiver is None for a call without one."""
        type_argument = ""
        if name.type == "generic_name":
            type_argument, name = self.type_arguments(name), name.children[0]
        text, listed = identifier(name), parts(call.child_by_field_name("arguments"))
        arguments = [each.children[-1] if each.type == "argument" else each for each in listed]
        if receiver is None and text == "nameof":
            for argument in arguments:
                self.qualifier(argument)
            return ":string"
        element = element_of(receiver) if receiver and text in GIVES_ELEMENTS else ""
        results = [self.walk_given(argument, element) for argument in arguments]
        if receiver is None:
            return "" if text in self.bound else self.use(f"{text}({len(arguments)}", name, name)
        access_path = self.use(f"{receiver or UNKNOWN}.{text}({len(arguments)}", name, name)
        if text == "Select" and results:
            return array_of(results[-1])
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

    def text(self, node: Node) -> str:
        if node.type == "interpolated_string_expression":
            self.walk_all(child for child in node.named_children if child.type == "interpolation")
        return ":string"

    def creation(self, node: Node) -> str:
        kind = node.child_by_field_name("type")
        access_path = self.type_of(kind) if kind else self._given
        for child in node.named_children:
            if child != kind:
                self.walk_given(child, access_path if child.type == "initializer_expression" else "")
        return access_path

    def value(self, node: Node, expected: str) -> str:
        """Walk an expression whose type is known from its place, as that of `new()` must be."""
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
                self.value(value, owner and self.use(f"{owner}.{identifier(name)}", name, name))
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
        **dict.fromkeys(("string_literal", "interpolated_string_expression"), text),
        **dict.fromkeys(("cast_expression", "default_expression", "sizeof_expression"), TypeWalker.typed),
        **dict.fromkeys(("array_creation_expression", "stackalloc_expression"), TypeWalker.typed),
        "typeof_expression": type_value,
    }
