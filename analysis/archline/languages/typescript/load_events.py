"""Reduces the body of an ES module to what it does as it runs. `load_semantics` adds the imports.

Nothing in a `try` counts. What is under a condition, in most loops or after a `return` is in doubt.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Language, Node, Parser

from archline.languages.load_events import OWN, Bind, Function, Name, Read
from archline.languages.syntax import Source
from archline.languages.typescript import import_patterns, tree_queries
from archline.languages.typescript.folding import with_running_code
from archline.languages.typescript.import_patterns import Binding, bindings, unquoted
from archline.languages.typescript.summary import EVERYTHING

_FUNCTION_VALUES = frozenset({"arrow_function", "function_expression", "generator_function"})
_FUNCTION_DECLARATIONS = frozenset({"function_declaration", "generator_function_declaration"})
_CLASSES = frozenset({"class", "class_declaration", "abstract_class_declaration"})
_FIELDS = frozenset({"field_definition", "public_field_definition"})
_VARIABLES = frozenset({"lexical_declaration", "variable_declaration"})
_NAMES = frozenset({"identifier", "shorthand_property_identifier"})
# These evaluate all their children.
_SEQUENCES = tree_queries.WRAPPERS | {
    *("arguments", "array", "await_expression", "computed_property_name", "expression_statement"),
    *("jsx_attribute", "jsx_element", "jsx_expression", "object", "pair", "return_statement"),
    *("sequence_expression", "spread_element", "template_string"),
    *("template_substitution", "throw_statement", "type_assertion", "unary_expression", "update_expression"),
}
# These surely evaluate only the child in this field. The others may run.
_FIRST_EVALUATED = {
    "if_statement": "condition",
    "ternary_expression": "condition",
    "while_statement": "condition",
    "switch_statement": "value",
    "for_in_statement": "right",
    "for_statement": "initializer",
}
_ONLY_EVALUATED = {"member_expression": "object", "method_definition": "name"}
_BRANCHES = frozenset({"else_clause", "switch_body", "switch_case", "switch_default"})
# Functions of the standard library that run their callback at once, if at all. Others mostly keep it.
_CALLING_BACK = re.compile(
    rb"\b(?:every|filter|find|findIndex|flatMap|forEach|from|map|Promise|reduce|some|sort)\("
)
_LINKS_OF_A_CHAIN = ("call_expression", "member_expression", "non_null_expression", "subscript_expression")
_SHORT_CIRCUITS = ("&&", "||", "??", "&&=", "||=", "??=")
_INTERRUPTION = re.compile(rb"\b(?:return|await|break|continue)\b")
_ASSIGNMENT = re.compile(rb"([\w$]++)\s*+=(?![=>])")
_DEEPEST = 150  # Only a long run of operators goes deeper.
# Reading any member tells a placeholder from a value.
_ANY_MEMBER = "prototype"


class Clause(Struct, frozen=True, gc=False):
    """An `import` or an `export ... from`, as written."""

    specifier: str
    line: int
    column: int
    bound: tuple[Binding, ...]  # `export *` has the alias `*`.
    is_export: bool


def local(name: str) -> str:
    """A module's own variables are apart from its exports, which may have the same names."""
    return OWN + name


def module_actions(source: Source) -> Iterator[Clause | Bind | Read]:
    """Where the code is broken, the statements that the parser could still make out."""
    leading, head = import_patterns.leading_imports(source.data)
    yield from filter(None, (_clause(source, start, is_export=False) for start in leading))
    source, reader = with_running_code(source, head, _CALLING_BACK), _CodeReader(source.data)
    is_interrupted = False
    for node in source.root.named_children:
        if node.start_byte in head:  # Only if the file is not folded.
            continue
        is_export = node.type == "export_statement"
        is_clause = is_export or node.type == "import_statement"
        if is_clause and (clause := _clause(source, node.start_byte, is_export)):
            yield clause
            continue
        # In broken code, the inside of a function can pass for statements of the module. It is indented.
        is_in_doubt = is_interrupted or (source.root.has_error and node.start_point.column > 0)
        for action in _exporting(source, reader, node):
            if not is_in_doubt or isinstance(action, Bind):
                yield action
        is_interrupted = is_interrupted or (not is_in_doubt and reader.may_interrupt(node))


def _clause(source: Source, start: int, is_export: bool) -> Clause | None:
    match = (import_patterns.EXPORT if is_export else import_patterns.IMPORT).match(source.data, start)
    if not match or not match["specifier"]:
        return None
    if not is_export and (match["required"] or match["modifier"] == b"type"):  # Neither loads anything here.
        return None
    bound = bindings(match["braces"] or b"")
    if not is_export and match["default"]:
        bound.append(Binding("default", unquoted(match["default"])))
    if match["namespace"] or (is_export and match["star"]):
        bound.append(Binding(EVERYTHING, unquoted(match["namespace"] or b"*")))
    place = source.position(start)
    return Clause(unquoted(match["specifier"]), *place, tuple(bound), is_export)


def _exporting(source: Source, reader: "_CodeReader", node: Node) -> Iterator[Bind | Read]:
    """The actions of a statement at the top of the module, with the exports that it makes."""
    if node.type != "export_statement":
        yield from reader.statement(node)
        return
    is_default = any(child.type == "default" for child in node.children)
    yield from reader.decorators(node)
    if declaration := node.child_by_field_name("declaration"):
        for action in reader.statement(declaration):
            yield action
            if isinstance(action, Bind):
                yield _export("default" if is_default else action.name.removeprefix(OWN), action.name)
    elif value := node.child_by_field_name("value"):
        yield from reader.expression(value)
        is_declaration = value.type in ("function_expression", "generator_function")
        yield Bind("default", reader.value_of(value), is_hoisted=is_declaration)
    elif (match := import_patterns.EXPORT.match(source.data, node.start_byte)) and not match["modifier"]:
        exported = bindings(match["braces"] or b"")
        yield from (_export(each.alias, local(each.name)) for each in exported if not each.is_type)


def _export(name: str, variable: str) -> Bind:
    return Bind(name, Name((variable,)), is_hoisted=True)


@lru_cache(256)
def call_actions(language: Language, code: str) -> tuple[Read, ...]:
    """What it does to call this function, or to make an instance of this class."""
    data = f"({code})".encode()
    root = Parser(language).parse(data).root_node
    if root.has_error:
        return ()
    return tuple(_CodeReader(data).call(_unwrapped(root.named_children[0].named_children[0])))


def _unwrapped(node: Node) -> Node:
    while node.type in tree_queries.WRAPPERS and node.named_child_count:
        node = node.named_children[0]
    return node


def _has_token(node: Node, token: str) -> bool:
    return any(child.type == token for child in node.children)


def _in_doubt(reads: Iterable[Read]) -> Iterator[Read]:
    return (replace(read, is_sure=False) for read in reads)


def _has_items(node: Node | None) -> bool:
    """Does a loop over it surely run?"""
    items = node.named_children if node and node.type == "array" else ()
    return any(item.type not in ("spread_element", "comment") for item in items)


class _CodeReader:
    """Finds the bindings that statements make, and the reads that happen."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._depth = 0

    def _text(self, node: Node) -> str:
        return self._data[node.start_byte : node.end_byte].decode(errors="replace")

    def statement(self, node: Node) -> Iterator[Bind | Read]:
        kind, name = node.type, node.child_by_field_name("name")
        if kind in _VARIABLES:
            yield from self._variables(node)
        elif name and kind in _FUNCTION_DECLARATIONS:
            yield Bind(local(self._text(name)), self.value_of(node), is_hoisted=True)
        elif name and kind in _CLASSES:
            yield from self.expression(node)
            yield Bind(local(self._text(name)), self.value_of(node))
        elif name and kind == "enum_declaration":
            # It compiles to a `var`, but the members of a `const enum` are written out where they are used.
            yield Bind(local(self._text(name)), is_hoisted=_has_token(node, "const"), has_placeholder=True)
        else:
            yield from self.expression(node)
            if match := _ASSIGNMENT.match(self._data, node.start_byte):  # It may replace a function.
                yield Bind(local(match[1].decode()), has_placeholder=True)

    def _variables(self, node: Node) -> Iterator[Bind | Read]:
        for declarator in node.named_children:
            pattern, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
            yield from self.expression(value)
            followed = self.value_of(value) if value and pattern and pattern.type == "identifier" else None
            for name in self._names_in(pattern):
                # Any code may assign another value to a `let` or a `var`.
                known = followed if node.children[0].type == "const" else None
                yield Bind(local(name), known, has_placeholder=node.type == "variable_declaration")

    def _names_in(self, pattern: Node | None) -> Iterator[str]:
        return map(self._text, tree_queries.variables_in(pattern))

    def value_of(self, node: Node) -> Function | Name | None:
        node = _unwrapped(node)
        if node.type in _FUNCTION_VALUES or node.type in _FUNCTION_DECLARATIONS or node.type in _CLASSES:
            return Function(self._constructing(node) if node.type in _CLASSES else self._text(node))
        return Name(parts) if (parts := self._dotted(node)) else None

    def _constructing(self, node: Node) -> str:
        """A class, less all that does not run when an instance is made. The rest can be vast."""
        base, body = self._base_of(node), node.child_by_field_name("body")
        members = [
            self._text(each) for each in (body.named_children if body else ()) if self._runs_in_new(each)
        ]
        return f"class {f'extends {self._text(base)}' if base else ''} {{{';'.join(members)}}}"

    def _runs_in_new(self, member: Node) -> bool:
        if member.type in _FIELDS:
            value = member.child_by_field_name("value")
            return (
                value is not None and value.type not in _FUNCTION_VALUES and not _has_token(member, "static")
            )
        name = member.child_by_field_name("name")
        return member.type == "method_definition" and name is not None and self._text(name) == "constructor"

    def _dotted(self, node: Node | None) -> tuple[str, ...]:
        """The parts of `a.b.c`, or nothing for any other expression. What follows a `?.` may not be read."""
        parts: list[str] = []
        while node and (node := _unwrapped(node)).type == "member_expression":
            member = node.child_by_field_name("property")
            if member is None or _has_token(node, "optional_chain"):
                return ()
            parts.append(self._text(member))
            node = node.child_by_field_name("object")
        return (local(self._text(node)), *parts[::-1]) if node and node.type in _NAMES else ()

    def expression(self, node: Node | None) -> Iterator[Read]:
        # The parser may have mistaken the inside of a broken function for code that runs now.
        if node is None or node.has_error or self._depth > _DEEPEST:
            return
        self._depth += 1
        yield from self._reads(node)
        self._depth -= 1

    def _each(self, nodes: Iterable[Node | None]) -> Iterator[Read]:
        for node in nodes:
            yield from self.expression(node)

    def _reads(self, node: Node) -> Iterator[Read]:
        kind, field = node.type, node.child_by_field_name
        if (kind in _NAMES or kind == "member_expression") and (parts := self._dotted(node)):
            yield Read(Name(parts))
        elif kind == "subscript_expression":
            yield from self._each((field("object"), None if self._is_optional(node) else field("index")))
        elif kind in _SEQUENCES:
            yield from self._each(node.named_children)
        elif kind == "do_statement" or (kind == "for_in_statement" and _has_items(field("right"))):
            own = set(map(local, self._names_in(field("left"))))
            yield from self.expression(field("right"))
            if not _has_token(node, "await"):
                yield from (read for read in self.expression(field("body")) if read.name.parts[0] not in own)
        elif kind in _FIRST_EVALUATED:
            first = field(_FIRST_EVALUATED[kind])
            yield from self.expression(first)
            rest = (child for child in node.named_children if child != first)
            yield from self._doubted(self._each(rest), node)
        elif kind in _BRANCHES:
            yield from self._scope(node.named_children, self._declared_in(node))
        elif kind in _ONLY_EVALUATED:
            yield from self.expression(field(_ONLY_EVALUATED[kind]))
        elif kind in ("call_expression", "new_expression"):
            yield from self._invocation(node)
        elif kind in ("binary_expression", "assignment_expression", "augmented_assignment_expression"):
            operator = field("operator")
            is_short = operator is not None and operator.type in _SHORT_CIRCUITS
            yield from self._each((field("left"), None if is_short else field("right")))
            yield from _in_doubt(self.expression(field("right")) if is_short else ())
        elif kind in _CLASSES:
            yield from self._class(node)
        elif kind == "statement_block":
            yield from self._scope(node.named_children, self._declared_in(node))
        elif kind in ("jsx_opening_element", "jsx_self_closing_element"):
            name = field("name")
            is_markup = name is not None and name.type == "identifier" and self._text(name)[0].islower()
            yield from self._each(child for child in node.named_children if child != name or not is_markup)

    def _doubted(self, reads: Iterable[Read], statement: Node) -> Iterator[Read]:
        """Less those of the statement's own variables."""
        if found := list(reads):
            own = self._declared_in(statement).union(
                map(local, self._names_in(statement.child_by_field_name("left")))
            )
            yield from _in_doubt(read for read in found if read.name.parts[0] not in own)

    def _callbacks(self, callee: Node, arguments: Node) -> Iterator[Read]:
        name = callee.child_by_field_name("property") or callee
        if _CALLING_BACK.fullmatch(self._data, name.start_byte, name.end_byte + 1):
            functions = (each for each in arguments.named_children if each.type in _FUNCTION_VALUES)
            yield from _in_doubt(read for each in functions for read in self.call(each))

    def _invocation(self, node: Node) -> Iterator[Read]:
        callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        if callee and (arguments := node.child_by_field_name("arguments")):
            yield from self._callbacks(callee, arguments)
        if callee is None or self._is_optional(node):
            yield from self.expression(callee)
        elif parts := self._dotted(callee):
            yield from self.expression(node.child_by_field_name("arguments"))
            yield Read(Name(parts), is_call=True)
        else:
            yield from self.expression(callee)
            yield from self.expression(node.child_by_field_name("arguments"))
            yield from self.call(_unwrapped(callee))

    def _is_optional(self, chain: Node | None) -> bool:
        """Does a `?.` lie on the way to this member or call, so that it may be skipped?"""
        while chain and chain.type in _LINKS_OF_A_CHAIN:
            if _has_token(chain, "optional_chain") or _has_token(chain, "?."):
                return True
            chain = chain.named_children[0]
        return False

    def decorators(self, node: Node) -> Iterator[Read]:
        for child in node.named_children:
            if child.type == "decorator":
                yield from self._each(child.named_children)

    def _class(self, node: Node) -> Iterator[Read]:
        """What it does to define a class."""
        yield from self.decorators(node)
        base, body = self._base_of(node), node.child_by_field_name("body")
        parts = self._dotted(base)
        yield from (Read(Name((*parts, _ANY_MEMBER))),) if parts else self.expression(base)
        name = node.child_by_field_name("name")
        own = local(self._text(name)) if name else ""
        for member in body.named_children if body else ():
            yield from (read for read in self._member(member) if read.name.parts[0] != own)

    def _member(self, member: Node) -> Iterator[Read]:
        if member.type == "class_static_block":
            yield from self.expression(member.child_by_field_name("body"))
        elif member.type in _FIELDS and _has_token(member, "static"):
            yield from self.expression(member.child_by_field_name("value"))

    def _base_of(self, node: Node) -> Node | None:
        heritage = next((child for child in node.named_children if child.type == "class_heritage"), None)
        base = heritage.named_children[0] if heritage and heritage.named_child_count else None
        return base.child_by_field_name("value") if base and base.type.endswith("_clause") else base

    def call(self, node: Node) -> Iterator[Read]:
        """What it does to call a function or a class. An error in an `async` one is not raised at once."""
        body = node.child_by_field_name("body")
        if body is None or _has_token(node, "async") or _has_token(node, "*"):
            return
        if node.type in _CLASSES:
            yield from self._construction(node, body)
        elif node.type in _FUNCTION_VALUES or node.type == "method_definition":
            named = (node.child_by_field_name(each) for each in ("name", "parameter", "parameters"))
            own = {local(name) for each in named for name in self._names_in(each)}
            yield from (read for read in self.expression(body) if read.name.parts[0] not in own)

    def _construction(self, node: Node, body: Node) -> Iterator[Read]:
        if parts := self._dotted(self._base_of(node)):
            yield Read(Name(parts), is_call=True)
        for member in filter(self._runs_in_new, body.named_children):
            is_field = member.type in _FIELDS
            yield from self.expression(member.child_by_field_name("value")) if is_field else self.call(member)

    def _scope(self, block: Iterable[Node], own: set[str]) -> Iterator[Read]:
        """The reads of a block, less those of its own variables."""
        is_sure = True
        for node in block:
            for action in self.statement(node):
                if isinstance(action, Read) and action.name.parts[0] not in own:
                    yield action if is_sure else replace(action, is_sure=False)
            is_sure = is_sure and not self.may_interrupt(node)

    def _declared_in(self, block: Node) -> set[str]:
        """The names that a block declares. A `var` counts however deep it lies."""
        names: set[str] = set()
        waiting = list(block.named_children)
        while waiting:
            node = waiting.pop()
            if node.type == "for_in_statement":
                names.update(self._names_in(node.child_by_field_name("left")))
            if node.type == "variable_declarator" or node.type.endswith("_declaration"):
                name = node.child_by_field_name("name")
                names.update([self._text(name)] if name and not name.child_count else self._names_in(name))
            if node.type in _VARIABLES or node.type.endswith(
                ("_statement", "_block", "_clause", "_body", "_case")
            ):
                waiting += node.named_children
        return set(map(local, names))

    def may_interrupt(self, statement: Node) -> bool:
        """May it keep the statements after it from running now, by a `return`, say, or an `await`?"""
        offset = statement.start_byte
        while word := _INTERRUPTION.search(self._data, offset, statement.end_byte):
            token = statement.descendant_for_byte_range(*word.span())
            around = statement
            while token and around != token and around.type not in tree_queries.FUNCTIONS | _CLASSES:
                around = around.child_with_descendant(token) or token
            if around == token and not around.is_named:
                return True
            offset = max(word.end(), around.end_byte)
        return False
