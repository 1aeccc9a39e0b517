"""Walks Java statements, expressions and types, and records their access paths (see `name_lookup`)."""

from typing import ClassVar

from tree_sitter import Node

from archline.languages.name_lookup.use_walker import Handlers, UseWalker, node_text, parts

_STEPS = {"method_invocation": "object", "field_access": "object", "array_access": "array"}
_INFERRED = ("var", "val")  # The second is Lombok's.
_NAMES = frozenset({"identifier", "type_identifier"})
_SCOPED_NAMES = frozenset({"scoped_identifier", "scoped_type_identifier"})


def array_of(access_path: str, dimensions: Node | None) -> str:
    """The access path of an array of this type, with a dimension for each `[` in the node."""
    return (
        access_path + ".]" * min(node_text(dimensions).count("["), 8)
        if access_path and dimensions
        else access_path
    )


class CodeWalker(UseWalker):
    # Types

    def simple_type(self, node: Node) -> str:
        start, end = node.start_byte, node.end_byte
        step = ":" + self.data[start:end].decode()
        if step in self.bound:
            return self.bound[step]
        return "" if step == ":var" else self.count(self.scope, step, start, end)

    def type_name(self, node: Node) -> str:
        if node.type not in _SCOPED_NAMES:
            return self.simple_type(node)
        first, names = node, []
        while first.type in _SCOPED_NAMES:
            first, *annotations, name = parts(first)
            self.walk_all(annotations)
            names.append(name)
        access_path = self.type_name(first) if first.type in _NAMES else self.walk(first)
        for name in reversed(names):
            access_path = access_path and self.use(f"{access_path}.:{self.text(name)}", first, name)
        return access_path

    def array_type(self, node: Node) -> str:
        return array_of(self.first_part(node), node.child_by_field_name("dimensions"))

    def annotation(self, node: Node) -> None:
        if name := node.child_by_field_name("name"):
            self.type_name(name)
        self.walk(node.child_by_field_name("arguments"))

    def type_names(self, node: Node) -> None:
        for part in parts(node):
            self.type_name(part)

    # Expressions

    def variable(self, node: Node) -> str:
        start, end = node.start_byte, node.end_byte
        name = self.data[start:end].decode()
        return self.bound[name] if name in self.bound else self.count(self.scope, name, start, end)

    def qualifier(self, node: Node) -> str:
        """The access path of what stands before a dot, which may be a variable, a type or a package."""
        return self._first_name(node) if node.type == "identifier" else self.walk(node)

    def _first_name(self, node: Node) -> str:
        start, end = node.start_byte, node.end_byte
        name = self.data[start:end].decode()
        if (known := self.bound.get(name)) is not None or (known := self.bound.get(f":{name}")) is not None:
            return known
        return self.count(self.scope, f"?{name}", start, end)

    def this(self, node: Node) -> str:
        return self.scope and f"={self.scope}"

    def superclass(self, node: Node) -> str:
        return self.scope and f"={self.scope}.super"

    def access(self, node: Node, last_is_qualifier: bool = False) -> str:
        """A run of calls, field accesses and array indexes, followed from its innermost receiver outwards."""
        spine = []
        inner: Node | None = node
        while inner is not None and (field := _STEPS.get(kind := inner.type)):
            spine.append((inner, kind))
            inner = inner.child_by_field_name(field)
        access_path = name_start = None
        if inner is not None and kind == "identifier":
            access_path, name_start = self._first_name(inner), inner
        elif inner is not None:
            access_path = self.walk(inner)
        while spine:
            step, kind = spine.pop()
            if kind == "field_access":
                name = step.child_by_field_name("field") or step
                text = self.text(name)
                if access_path and text != "this":
                    mark = "?" if name_start and (spine or last_is_qualifier) else ""
                    access_path = self.use(f"{access_path}.{mark}{text}", name_start or name, name)
                continue
            name_start = None
            if kind == "method_invocation":
                access_path = self._call(step, access_path)
            else:
                self.walk(step.child_by_field_name("index"))
                access_path = access_path and f"{access_path}.["
        return access_path or ""

    def _call(self, node: Node, receiver: str | None) -> str:
        """The receiver is None for a call without one."""
        name = node.child_by_field_name("name") or node
        if type_arguments := node.child_by_field_name("type_arguments"):
            self.walk(type_arguments)
        ending = self.arguments(node)
        if receiver == "":
            return ""
        start, end = name.start_byte, name.end_byte
        step = self.data[start:end].decode() + ending
        return self.count(self.scope, step if receiver is None else f"{receiver}.{step}", start, end)

    def arguments(self, call: Node) -> str:
        """Walk the arguments of a call, and return the end of its step, such as `(2`."""
        listed = call.child_by_field_name("arguments")
        if listed is None or not listed.named_child_count:
            return "(0"
        given = parts(listed)
        for argument in given:
            self.walk(argument)
        return f"({len(given)}"

    def method_reference(self, node: Node) -> None:
        owner, *rest = node.children
        access_path = self.access(owner, True) if owner.type == "field_access" else self.qualifier(owner)
        self.walk_all(rest[:-1])
        if access_path and rest:
            self.use(f"{access_path}.{self.text(rest[-1])}(", rest[-1], rest[-1])

    def other_constructor(self, node: Node) -> None:
        """`this(...)` or `super(...)`."""
        self.walk(node.child_by_field_name("object"))
        self.walk(node.child_by_field_name("type_arguments"))
        keyword = node.child_by_field_name("constructor") or node
        step = self.arguments(node)
        if keyword.type == "super" and self.scope:
            self.use(f"={self.scope}.super.new{step}", keyword, keyword)

    def broken(self, node: Node) -> None:
        """Where the parser gave up, a bare name may as well be a type."""
        after_dot = False
        for child in node.children:
            if not (after_dot and child.type in _NAMES):
                self.qualifier(child)
            after_dot = child.type == "."

    # Statements that bind names

    def parameter(self, node: Node) -> str:
        """Anything of the form `modifiers Type name`, perhaps with a value."""
        access_path, name = "", None
        children = parts(node)
        if len(children) == 1:
            return self.walk(children[0])  # A resource that is an existing variable.
        value = node.child_by_field_name("value")
        for child in children:
            kind = child.type
            if value and child == value:
                given = self.walk(value)
                access_path = access_path or given
            elif kind == "identifier":
                name = child
            elif kind == "variable_declarator":
                name, access_path = child.child_by_field_name("name"), access_path and f"{access_path}.]"
            elif kind == "dimensions":
                access_path = array_of(access_path, child)
            else:
                access_path = self.walk(child) or access_path
        self.bind(self.text(name), access_path)
        return access_path

    def local_variables(self, node: Node) -> None:
        access_path, is_inferred = "", self.text(node.child_by_field_name("type")) in _INFERRED
        for child in node.named_children:
            if child.type == "variable_declarator":
                name = self.text(child.child_by_field_name("name"))
                self.bind(name, array_of(access_path, child.child_by_field_name("dimensions")))
                given = self.walk(child.child_by_field_name("value"))
                if is_inferred:
                    self.bind(name, given)
            else:
                access_path = self.walk(child) or access_path

    def for_each(self, node: Node) -> None:
        mark = self.mark()
        name, value, body = (node.child_by_field_name(field) for field in ("name", "value", "body"))
        access_paths = [self.walk(child) for child in parts(node) if child not in (name, value, body)]
        source = self.walk(value)
        self.bind(self.text(name), next(filter(None, access_paths), source and f"{source}.["))
        self.walk(body)
        self.unbind(mark)

    def instance_test(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        access_paths = [self.walk(child) for child in parts(node) if child != name]
        if name:
            self.bind(self.text(name), access_paths[-1])

    def record_pattern(self, node: Node) -> None:
        for child in parts(node):
            if child.type == "identifier":
                self.type_name(child)
            else:
                self.walk(child)

    def function(self, node: Node) -> None:
        mark = self.mark()
        if parameters := node.child_by_field_name("parameters"):
            for each in parts(parameters) or [parameters]:
                if each.type == "identifier":
                    self.bind(self.text(each), "")
                else:
                    self.walk(each)
        self.walk(node.child_by_field_name("body"))
        self.unbind(mark)

    def after_name(self, node: Node) -> None:
        """A node that starts with a name of no interest, such as a label."""
        self.walk_all(parts(node)[1:])

    handlers: ClassVar[Handlers] = {
        "type_identifier": simple_type,
        "scoped_type_identifier": type_name,
        "generic_type": UseWalker.first_part,
        "annotated_type": UseWalker.last_part,
        "array_type": array_type,
        "catch_type": UseWalker.first_part,
        "annotation": annotation,
        "marker_annotation": annotation,
        "element_value_pair": after_name,
        "uses_module_directive": type_names,
        "provides_module_directive": type_names,
        "identifier": variable,
        "this": this,
        "super": superclass,
        "parenthesized_expression": UseWalker.first_part,
        "cast_expression": UseWalker.first_part,
        "method_reference": method_reference,
        "explicit_constructor_invocation": other_constructor,
        "ERROR": broken,
        "local_variable_declaration": local_variables,
        "enhanced_for_statement": for_each,
        "instanceof_expression": instance_test,
        "record_pattern": record_pattern,
        "lambda_expression": function,
        "labeled_statement": after_name,
        **dict.fromkeys(_STEPS, access),
        **dict.fromkeys(("formal_parameter", "spread_parameter", "catch_formal_parameter"), parameter),
        **dict.fromkeys(("resource", "type_pattern", "record_pattern_component"), parameter),
        **dict.fromkeys(("block", "constructor_body", "switch_block", "switch_rule"), UseWalker.block),
        **dict.fromkeys(("for_statement", "catch_clause", "try_with_resources_statement"), UseWalker.block),
        **dict.fromkeys(("break_statement", "continue_statement", "import_declaration"), UseWalker.nothing),
        **dict.fromkeys(("requires_module_directive", "exports_module_directive"), UseWalker.nothing),
        **dict.fromkeys(("opens_module_directive", "scoped_identifier", "string_literal"), UseWalker.nothing),
    }
