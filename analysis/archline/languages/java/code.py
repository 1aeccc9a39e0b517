"""Walks Java statements, expressions and types, and notes the chains that they use."""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from tree_sitter import Node

from archline.languages.protocol import Unreadable

DEEPEST = 120
# A longer chain is a builder's, whose later calls say nothing new.
_LONGEST_CHAIN = 400
_STEPS = {"method_invocation": "object", "field_access": "object", "array_access": "array"}
_NAMES = frozenset({"identifier", "type_identifier"})
_SCOPED_NAMES = frozenset({"scoped_identifier", "scoped_type_identifier"})

Uses = dict[tuple[str, str], list[int]]  # For a scope and a chain: the count, and the bytes of the first.


def word(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def parts(node: Node | None) -> list[Node]:
    """The named children, less comments."""
    return [child for child in node.named_children if not child.is_extra or child.is_error] if node else []


def array_of(chain: str, dimensions: Node | None) -> str:
    return chain + ".]" * min(word(dimensions).count("["), 8) if chain and dimensions else chain


class CodeWalker:
    """Resolves what only the text can: local variables, type parameters and local classes.

    Each handler notes the uses in its node, and returns the chain of the node's type if it has one.
    """

    def __init__(self) -> None:
        self.scope = ""
        self.uses: Uses = {}
        self.bound: dict[str, str] = {}  # Variables by `name`, and types by `:Name`.
        self._shadowed: list[tuple[str, str | None]] = []
        self._depth = 0

    def walk(self, node: Node | None) -> str:
        if node is None:
            return ""
        self._depth += 1
        if self._depth > DEEPEST:
            raise Unreadable(f"is nested over {DEEPEST} levels deep")
        handlers, chain = self.handlers, None
        if handler := handlers.get(node.type):
            chain = handler(self, node)
        else:
            # A loop, because long sums and `else if` ladders are deep trees.
            waiting = node.named_children[::-1]
            while waiting:
                node = waiting.pop()
                if handler := handlers.get(node.type):
                    handler(self, node)
                else:
                    waiting += node.named_children[::-1]
        self._depth -= 1
        return chain or ""

    def walk_all(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self.walk(node)

    def use(self, chain: str, first: Node, last: Node) -> str:
        if not 0 < len(chain) <= _LONGEST_CHAIN:
            return ""
        if seen := self.uses.get((self.scope, chain)):
            seen[0] += 1
        else:
            self.uses[self.scope, chain] = [1, first.start_byte, last.end_byte]
        return chain

    def bind(self, name: str, chain: str | None) -> None:
        self._shadowed.append((name, self.bound.get(name)))
        self._set(name, chain)

    def mark(self) -> int:
        return len(self._shadowed)

    def bound_since(self, mark: int) -> list[tuple[str, str]]:
        return [(name, self.bound.get(name, "")) for name, _ in self._shadowed[mark:]]

    def unbind(self, mark: int) -> None:
        while len(self._shadowed) > mark:
            self._set(*self._shadowed.pop())

    def _set(self, name: str, chain: str | None) -> None:
        if chain is None:
            self.bound.pop(name, None)
        else:
            self.bound[name] = chain

    # Types

    def type_name(self, node: Node) -> str:
        if node.type not in _SCOPED_NAMES:
            step = f":{word(node)}"
            if step in self.bound:
                return self.bound[step]
            return "" if step == ":var" else self.use(step, node, node)
        first, names = node, []
        while first.type in _SCOPED_NAMES:
            first, *annotations, name = parts(first)
            self.walk_all(annotations)
            names.append(name)
        chain = self.type_name(first) if first.type in _NAMES else self.walk(first)
        for name in reversed(names):
            chain = chain and self.use(f"{chain}.:{word(name)}", first, name)
        return chain

    def first_part(self, node: Node) -> str:
        chains = [self.walk(part) for part in parts(node)]
        return chains[0] if chains else ""

    def last_part(self, node: Node) -> str:
        chains = [self.walk(part) for part in parts(node)]
        return chains[-1] if chains else ""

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
        name = word(node)
        return self.bound[name] if name in self.bound else self.use(name, node, node)

    def qualifier(self, node: Node) -> str:
        if node.type != "identifier":
            return self.walk(node)
        name = word(node)
        known = self.bound.get(name, self.bound.get(f":{name}"))
        return self.use(f"?{name}", node, node) if known is None else known

    def this(self, node: Node) -> str:
        return self.scope and f"={self.scope}"

    def superclass(self, node: Node) -> str:
        return self.scope and f"={self.scope}.super"

    def access(self, node: Node, last_is_qualifier: bool = False) -> str:
        """A run of calls, fields and indexes, from the inside out."""
        spine = []
        inner: Node | None = node
        while inner is not None and (field := _STEPS.get(kind := inner.type)):
            spine.append((inner, kind))
            inner = inner.child_by_field_name(field)
        chain = None if inner is None else self.qualifier(inner)
        name_start = inner if inner is not None and inner.type == "identifier" else None
        while spine:
            step, kind = spine.pop()
            if kind == "field_access":
                name = step.child_by_field_name("field") or step
                text = word(name)
                if chain and text != "this":
                    mark = "?" if name_start and (spine or last_is_qualifier) else ""
                    chain = self.use(f"{chain}.{mark}{text}", name_start or name, name)
                continue
            name_start = None
            if kind == "method_invocation":
                chain = self._call(step, chain)
            else:
                self.walk(step.child_by_field_name("index"))
                chain = chain and f"{chain}.["
        return chain or ""

    def _call(self, node: Node, receiver: str | None) -> str:
        """The receiver is None for a call without one."""
        name = node.child_by_field_name("name") or node
        self.walk(node.child_by_field_name("type_arguments"))
        step = word(name) + self.arguments(node)
        if receiver == "":
            return ""
        return self.use(step if receiver is None else f"{receiver}.{step}", name, name)

    def arguments(self, call: Node) -> str:
        given = parts(call.child_by_field_name("arguments"))
        self.walk_all(given)
        return f"({len(given)}"

    def method_reference(self, node: Node) -> None:
        owner, *rest = node.children
        chain = self.access(owner, True) if owner.type == "field_access" else self.qualifier(owner)
        self.walk_all(rest[:-1])
        if chain and rest:
            self.use(f"{chain}.{word(rest[-1])}(", rest[-1], rest[-1])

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

    def block(self, node: Node) -> None:
        mark = self.mark()
        self.walk_all(node.named_children)
        self.unbind(mark)

    def parameter(self, node: Node) -> str:
        """Anything of the form `modifiers Type name`, perhaps with a value."""
        chain, name = "", None
        value = node.child_by_field_name("value")
        children = parts(node)
        if len(children) == 1:
            return self.walk(children[0])  # A resource that is an existing variable.
        for child in children:
            kind = child.type
            if child == value:
                given = self.walk(value)
                chain = chain or given
            elif kind == "identifier":
                name = child
            elif kind == "variable_declarator":
                name, chain = child.child_by_field_name("name"), chain and f"{chain}.]"
            elif kind == "dimensions":
                chain = array_of(chain, child)
            else:
                chain = self.walk(child) or chain
        self.bind(word(name), chain)
        return chain

    def local_variables(self, node: Node) -> None:
        chain, is_inferred = "", word(node.child_by_field_name("type")) == "var"
        for child in node.named_children:
            if child.type == "variable_declarator":
                name = word(child.child_by_field_name("name"))
                self.bind(name, array_of(chain, child.child_by_field_name("dimensions")))
                given = self.walk(child.child_by_field_name("value"))
                if is_inferred:
                    self.bind(name, given)
            else:
                chain = self.walk(child) or chain

    def for_each(self, node: Node) -> None:
        mark = self.mark()
        name, value, body = (node.child_by_field_name(field) for field in ("name", "value", "body"))
        chains = [self.walk(child) for child in parts(node) if child not in (name, value, body)]
        source = self.walk(value)
        self.bind(word(name), next(filter(None, chains), source and f"{source}.["))
        self.walk(body)
        self.unbind(mark)

    def instance_test(self, node: Node) -> None:
        name = node.child_by_field_name("name")
        chains = [self.walk(child) for child in parts(node) if child != name]
        if name:
            self.bind(word(name), chains[-1])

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
                    self.bind(word(each), "")
                else:
                    self.walk(each)
        self.walk(node.child_by_field_name("body"))
        self.unbind(mark)

    def after_name(self, node: Node) -> None:
        """A node that starts with a name of no interest, such as a label."""
        self.walk_all(parts(node)[1:])

    def nothing(self, node: Node) -> None:
        pass

    handlers: ClassVar[dict[str, Callable[[Any, Node], str | None]]] = {
        "type_identifier": type_name,
        "scoped_type_identifier": type_name,
        "generic_type": first_part,
        "annotated_type": last_part,
        "array_type": array_type,
        "catch_type": first_part,
        "annotation": annotation,
        "marker_annotation": annotation,
        "element_value_pair": after_name,
        "uses_module_directive": type_names,
        "provides_module_directive": type_names,
        "identifier": variable,
        "this": this,
        "super": superclass,
        "parenthesized_expression": first_part,
        "cast_expression": first_part,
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
        **dict.fromkeys(("block", "constructor_body", "switch_block", "switch_rule"), block),
        **dict.fromkeys(("for_statement", "catch_clause", "try_with_resources_statement"), block),
        **dict.fromkeys(("break_statement", "continue_statement", "import_declaration"), nothing),
        **dict.fromkeys(("requires_module_directive", "exports_module_directive"), nothing),
        **dict.fromkeys(("opens_module_directive", "scoped_identifier", "string_literal"), nothing),
    }
