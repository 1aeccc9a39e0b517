"""Walks Go's expressions and statements, and records their access paths (see `access_paths.py`)."""

from tree_sitter import Node

from archline.languages.go.access_paths import KEY, STANDARD, companion, is_followed, yielded_by
from archline.languages.go.header import CGO
from archline.languages.go.type_walker import TypeWalker
from archline.languages.name_lookup.use_walker import UseWalker, parts

# The nodes of a run such as `a.b()[c]`. The first child of each is what precedes it.
_STEPS = frozenset({"selector_expression", "call_expression", "index_expression"})
# Since Go 1.26 `new` may be given a value, which the grammar accepts only of a function with another name.
PLAIN_NEW = "neW"
_LIKE_FIRST_ARGUMENT = frozenset({"?make", "?append", "?new", f"?{PLAIN_NEW}"})
_SCOPES = ("block", "for_statement", "expression_switch_statement", "expression_case", "default_case")
_LEAVES = ("interpreted_string_literal", "raw_string_literal", "int_literal", "nil", "comment")


class CodeWalker(TypeWalker):
    # Expressions

    def access(self, node: Node) -> str:
        """A run of selectors, calls and indexes, followed from its innermost operand outwards."""
        spine = []
        inner: Node | None = node
        while inner is not None and (kind := inner.type) in _STEPS:
            spine.append((inner, kind))
            inner = inner.child(0)
        access_path = self.name(inner) if inner and kind == "identifier" else self.walk(inner)
        for step, kind in reversed(spine):
            if kind == "call_expression":
                access_path = self._call(step, access_path)
            elif kind == "index_expression":
                self.walk(step.child_by_field_name("index"))
                access_path = yielded_by(access_path)
            else:
                access_path = self._selected(step, access_path) if is_followed(access_path) else ""
        return access_path

    def _selected(self, selector: Node, operand: str) -> str:
        if (field := selector.child_by_field_name("field")) is None:
            return ""
        start, end = field.start_byte, field.end_byte
        name = self.data[start:end].decode()
        # After a name that is not local, which may be a package's, a type can follow.
        if operand[0] == "?" and "." not in operand:
            return self.count("", f"{operand}.?{name}", selector.start_byte, end)
        return self.count("", f"{operand}.{name}", start, end)

    def _call(self, node: Node, function: str) -> str:
        if type_arguments := node.child_by_field_name("type_arguments"):
            self._as_value(type_arguments)
        arguments = node.child_by_field_name("arguments")
        if function not in _LIKE_FIRST_ARGUMENT or arguments is None:
            self.walk(arguments)
            return yielded_by(function, "(")
        return self.first_part(arguments)

    def _as_value(self, node: Node | None) -> str:
        outer, self.type_mark = self.type_mark, "?"
        access_path = self.walk(node)
        self.type_mark = outer
        return access_path

    def conversion(self, node: Node) -> str:
        """The grammar takes `f[T](x)` and `table[key](x)` for conversions too."""
        kind = node.child_by_field_name("type")
        is_doubtful = kind is not None and kind.type == "generic_type"
        access_path = yielded_by(self._as_value(kind), "(") if is_doubtful else self.walk(kind)
        self.walk(node.child_by_field_name("operand"))
        return access_path

    def instantiation(self, node: Node) -> str:
        outer, self.type_mark = self.type_mark, "?"
        access_path = self.first_part(node)
        self.type_mark = outer
        return access_path

    def unary(self, node: Node) -> str:
        operand = self.walk(node.child_by_field_name("operand"))
        return yielded_by(operand) if node.children[0].type == "<-" else operand

    def function(self, node: Node) -> str:
        mark = self.mark()
        access_path = self.signature(node)
        self.walk(node.child_by_field_name("body"))
        self.unbind(mark)
        return access_path

    def composite(self, node: Node) -> str:
        access_path = self.walk(node.child_by_field_name("type"))
        self._elements(node.child_by_field_name("body"), access_path)
        return access_path

    def _elements(self, body: Node | None, access_path: str) -> None:
        """Those of a literal of this type. A literal among them that names no type has the element's."""
        waiting = [(body, access_path)] if body else []
        for literal, kind in waiting:
            for element in literal.named_children:
                value = element
                if element.type == "keyed_element":
                    self._key(element.children[0], kind)
                    value = element.children[-1]
                if (inner := value.child(0) if value.child_count == 1 else value) is None:
                    continue
                if inner.type == "literal_value":
                    waiting.append((inner, yielded_by(kind)))
                else:
                    self.walk(inner)

    def _key(self, node: Node, kind: str) -> None:
        """A bare name is a field in a struct, and an expression in a map or an array."""
        name = self.text(node)
        # Another package's field can be named only if it is exported.
        is_foreign = kind == STANDARD or (kind.count(":") == 2 and not kind.startswith(f":{CGO}."))
        is_no_field = is_foreign and name[:1].islower()
        if is_no_field or kind.endswith(".]") or not name.isidentifier():
            self.walk(node)
        elif is_followed(kind):
            self.use(f"{kind}.{'' if name in self.bound else '{'}{name}", node, node)

    def untyped_literal(self, node: Node) -> None:
        self._elements(node, "")

    def broken(self, node: Node) -> None:
        """Where the parser gave up, a name after a dot still belongs to what precedes it."""
        access_path, is_after_dot = "", False
        for child in node.children:
            if is_after_dot and child.type.endswith("identifier"):
                member = f"{access_path}.?{self.text(child)}"
                access_path = self.use(member, child, child) if is_followed(access_path) else ""
            elif child.type != ".":
                access_path = self.walk(child)
            is_after_dot = child.type == "."

    # Statements that bind names

    def values(self, node: Node | None, count: int) -> list[str]:
        """The access paths of as many variables, to which these expressions are assigned."""
        given = parts(node) if node is not None and node.type == "expression_list" else [node] if node else []
        if count > 1 and len(given) == 1 and given[0].type == "call_expression":
            function = self.walk(given[0].child_by_field_name("function"))
            later = (companion(function, f"#{number}") for number in range(1, count))
            return [self._call(given[0], function), *later]
        return ([self.walk(each) for each in given] + [""] * count)[:count]

    def short_declaration(self, node: Node) -> None:
        names = parts(node.child_by_field_name("left"))
        self._assign(node, names, self.values(node.child_by_field_name("right"), len(names)))

    def range_clause(self, node: Node) -> None:
        source = self.walk(node.child_by_field_name("right"))
        self._assign(
            node, parts(node.child_by_field_name("left")), [companion(source, KEY), yielded_by(source)]
        )

    def _assign(self, node: Node, targets: list[Node], access_paths: list[str]) -> None:
        if node.type != "short_var_declaration" and all(child.type != ":=" for child in node.children):
            self.walk_all(targets)
            return
        for target, access_path in zip(targets, access_paths, strict=False):
            self.bind(self.text(target), access_path)

    def if_statement(self, node: Node) -> None:
        """A loop follows `else if`, as ladders can be too long to recurse into."""
        mark = self.mark()
        waiting = [node]
        for statement in waiting:
            for child in statement.named_children:
                if child.type == "if_statement":
                    waiting.append(child)
                else:
                    self.walk(child)
        self.unbind(mark)

    def type_switch(self, node: Node) -> None:
        mark = self.mark()
        self.walk(node.child_by_field_name("initializer"))
        value = self.walk(node.child_by_field_name("value"))
        alias = self.text(node.child_by_field_name("alias"))
        for case in node.named_children:
            if case.type in ("type_case", "default_case", "ERROR"):
                inside = self.mark()
                kinds = [kind for kind in case.children_by_field_name("type") if kind.is_named]
                access_paths = [self.walk(kind) for kind in kinds]
                self.bind(alias, access_paths[0] if len(kinds) == 1 else value)
                self.walk_all(case.named_children[len(kinds) :])
                self.unbind(inside)
        self.unbind(mark)

    handlers = TypeWalker.handlers | {
        "identifier": TypeWalker.name,
        "parenthesized_expression": UseWalker.first_part,
        "slice_expression": UseWalker.first_part,
        "type_assertion_expression": UseWalker.last_part,
        "type_conversion_expression": conversion,
        "type_instantiation_expression": instantiation,
        "unary_expression": unary,
        "func_literal": function,
        "composite_literal": composite,
        "literal_value": untyped_literal,
        "ERROR": broken,
        "short_var_declaration": short_declaration,
        "receive_statement": short_declaration,
        "range_clause": range_clause,
        "if_statement": if_statement,
        "type_switch_statement": type_switch,
        **dict.fromkeys(_STEPS, access),
        **dict.fromkeys((*_SCOPES, "communication_case"), UseWalker.block),
        **dict.fromkeys(_LEAVES, UseWalker.nothing),
    }
