"""Walks C# patterns, and the statements that bind local names."""

from typing import ClassVar

from tree_sitter import Node

from archline.languages.csharp.expression_walker import ExpressionWalker
from archline.languages.csharp.type_walker import element_of
from archline.languages.name_lookup.use_walker import Handlers, UseWalker, parts


class CodeWalker(ExpressionWalker):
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
        for name in self.name(label[0]).split(".") if label and access_path else ():
            access_path = access_path and self.use(f"{access_path}.{name.strip()}", label[0], label[0])
        self.walk_given(pattern, access_path)

    # Whatever binds names

    def _bind_names(self, node: Node, access_path: str) -> None:
        """One name, or those of a deconstruction."""
        waiting = [node]
        for each in waiting:
            if each.type == "identifier":
                self.bind(self.name(each), access_path if each is node else "")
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
                    self.bind(self.name(name), written or source)
                else:
                    self.walk_given(name, "")
        if node.type == "foreach_statement":
            self.unbind(mark)

    def query(self, node: Node) -> None:
        mark = self.mark()
        for child in parts(node):
            if child.type == "identifier":  # It follows `into`.
                self.bind(self.name(child), "")
            else:
                self.walk(child)
        self.unbind(mark)

    def parameters(self, node: Node | None) -> list[tuple[str, str]]:
        """Bind the parameters in a list, and return each name with the access path of its type."""
        found, spread = [], None
        for child in parts(node):
            if child.type == "parameter":
                found.append((self.name(child.child_by_field_name("name")), self.declaration(child)))
                self._given = ""
            elif child.type == "attribute_list":
                self.walk(child)
            elif spread is None:  # The type and the name after `params` have no node around them.
                spread = self.type_of(child)
            else:
                found.append((self.name(child), spread))
                self.bind(*found[-1])
        return found

    def function(self, node: Node) -> str:
        """A lambda or a local function. Returns the type of its body, if that is an expression."""
        name, kind = node.child_by_field_name("name"), node.child_by_field_name("type")
        if name:
            self.bind(self.name(name), "")
        mark, outer, access_path = self.mark(), self._given, ""
        if name:
            self.type_parameters(node)
        self.type_of(kind)
        for child in parts(node):
            if child.type == "implicit_parameter":
                self.bind(self.name(child), outer)
            elif child.type == "parameter_list":
                self.parameters(child)
            elif child not in (name, kind):
                access_path = self.walk_given(child, "")
        self._given = outer
        self.unbind(mark)
        return access_path

    handlers: ClassVar[Handlers] = {
        **ExpressionWalker.handlers,
        "constant_pattern": constant_pattern,
        "recursive_pattern": recursive_pattern,
        "subpattern": subpattern,
        "variable_declaration": variables,
        "query_expression": query,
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
