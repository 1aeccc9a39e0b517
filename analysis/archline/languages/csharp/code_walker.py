"""Walks C# statements, expressions and patterns, and records their access paths (see `name_lookup`)."""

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


class CodeWalker(TypeWalker):
    _tested = ""  # What stands before the latest `?.`.
    _given = ""  # What the pattern, lambda or `new()` that is being walked gets, if it names no type.

    def walk_given(self, node: Node | None, given: str) -> str:
        outer, self._given = self._given, given
        access_path = self.walk(node)
        self._given = outer
        return access_path

    # Expressions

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

    # Patterns

    def matching(self, node: Node) -> None:
        """A value, and then the patterns that it is matched against."""
        value, *rest = parts(node)
        if node.child(0) != value and node.type != "switch_statement":  # The value is `this`.
            value, rest = node.children[0], [value, *rest]
        access_path = self.walk(value)
        for each in rest:
            self.walk_given(each, access_path)

    def constant_pattern(self, node: Node) -> None:
        self.qualifier(node.children[-1])

    def recursive_pattern(self, node: Node) -> None:
        kind, name = node.child_by_field_name("type"), node.child_by_field_name("name")
        owner = self.type_of(kind) or self._given
        for clause in parts(node):
            if clause.type.endswith("_clause"):
                for each in parts(clause):
                    self.walk_given(each, owner)
            elif clause != kind:
                self._bind_names(clause, owner if clause == name else "")

    def subpattern(self, node: Node) -> None:
        *label, pattern = parts(node) or [node.children[-1]]
        access_path = self._given if label else ""
        for name in identifier(label[0]).split(".") if label and access_path else ():
            access_path = access_path and self.use(f"{access_path}.{name.strip()}", label[0], label[0])
        self.walk_given(pattern, access_path)

    # Whatever binds names

    def _bind_names(self, node: Node, access_path: str) -> None:
        """One name, or those of a deconstruction."""
        waiting = [node]
        for each in waiting:
            if each.type == "identifier":
                self.bind(identifier(each), access_path if each is node else "")
            waiting += each.named_children

    def declaration(self, node: Node) -> str:
        """A type and a name, as in a parameter, a pattern, `out var x` or `catch`."""
        kind, name = node.child_by_field_name("type"), node.child_by_field_name("name")
        access_path = self._given if kind is None or kind.type == "implicit_type" else self.type_of(kind)
        for child in node.named_children:
            if child == name or child.type.endswith("designation"):
                self._bind_names(child, access_path)
            elif child != kind:
                self.walk(child)
        return access_path

    def variables(self, node: Node) -> str:
        kind, *declarators = parts(node)
        written = self.type_of(kind)
        for declarator in declarators:
            name, *rest = declarator.children or [declarator]
            given = self.value(rest[-1], written) if rest else ""
            self._bind_names(name, written or given)
        return written

    def range_variable(self, node: Node) -> None:
        """`foreach`, or a clause of a query, which takes a name for each element of what follows `in`."""
        mark, kind = self.mark(), node.child_by_field_name("type")
        name = node.child_by_field_name("left") or node.child_by_field_name("name")
        written, source = self.type_of(kind), None
        for child in parts(node):
            if child in (kind, name):
                continue
            access_path = self.walk(child)
            if source is None and name is not None:
                source = access_path if node.type == "let_clause" else element_of(access_path)
                if name.type == "identifier":
                    self.bind(identifier(name), written or source)
                else:
                    self.walk_given(name, "")
        if node.type == "foreach_statement":
            self.unbind(mark)

    def query(self, node: Node) -> None:
        mark = self.mark()
        for child in parts(node):
            if child.type == "identifier":  # It follows `into`.
                self.bind(identifier(child), "")
            else:
                self.walk(child)
        self.unbind(mark)

    def parameters(self, node: Node | None) -> list[tuple[str, str]]:
        """Bind the parameters in a list, and return each name with the access path of its type."""
        found, spread = [], None
        for child in parts(node):
            if child.type == "parameter":
                found.append((identifier(child.child_by_field_name("name")), self.declaration(child)))
                self._given = ""
            elif child.type == "attribute_list":
                self.walk(child)
            elif spread is None:  # The type and the name after `params` have no node around them.
                spread = self.type_of(child)
            else:
                found.append((identifier(child), spread))
                self.bind(*found[-1])
        return found

    def function(self, node: Node) -> str:
        """A lambda or a local function. Returns the type of its body, if that is an expression."""
        name, kind = node.child_by_field_name("name"), node.child_by_field_name("type")
        if name:
            self.bind(identifier(name), "")
        mark, outer, access_path = self.mark(), self._given, ""
        if name:
            self.type_parameters(node)
        self.type_of(kind)
        for child in parts(node):
            if child.type == "implicit_parameter":
                self.bind(identifier(child), outer)
            elif child.type == "parameter_list":
                self.parameters(child)
            elif child not in (name, kind):
                access_path = self.walk_given(child, "")
        self._given = outer
        self.unbind(mark)
        return access_path

    handlers: ClassVar[Handlers] = {
        **TypeWalker.handlers,
        "identifier": variable,
        "conditional_access_expression": conditional_access,
        "parenthesized_expression": UseWalker.first_part,
        "await_expression": awaited,
        "with_expression": copy_with,
        "anonymous_object_creation_expression": anonymous_object,
        "ERROR": broken,
        "constant_pattern": constant_pattern,
        "recursive_pattern": recursive_pattern,
        "subpattern": subpattern,
        "variable_declaration": variables,
        "query_expression": query,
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
        **dict.fromkeys(("is_pattern_expression", "switch_expression", "switch_statement"), matching),
        **dict.fromkeys(("declaration_pattern", "declaration_expression", "var_pattern"), declaration),
        **dict.fromkeys(("catch_declaration", "receiver_parameter", "join_into_clause"), declaration),
        **dict.fromkeys(("foreach_statement", "from_clause", "join_clause", "let_clause"), range_variable),
        **dict.fromkeys(("lambda_expression", "anonymous_method_expression"), function),
        "local_function_statement": function,
        **dict.fromkeys(("block", "for_statement", "using_statement", "catch_clause"), UseWalker.block),
        **dict.fromkeys(("switch_expression_arm", "fixed_statement"), UseWalker.block),
        **dict.fromkeys(("goto_statement", "extern_alias_directive", "preproc_pragma"), UseWalker.nothing),
    }
