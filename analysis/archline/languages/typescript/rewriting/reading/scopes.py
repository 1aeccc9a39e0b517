"""Finds where code refers to names of the file's own scope, or to globals, and not to inner variables.

Only the nodes above a matching word are visited. An inner variable that shadows a name is such a word too.
"""

import re
from collections.abc import Collection, Iterator
from enum import Enum, auto

from msgspec import Struct
from tree_sitter import Node

from archline.graph.imports import Kind
from archline.languages.typescript.rewriting.reading.syntax_trees import Code
from archline.languages.typescript.tree_queries import FIELDS, FUNCTIONS, TYPES, is_static

WORD = re.compile(r"[\w$]+")
_TOKENS = frozenset(
    {
        *("identifier", "type_identifier"),
        *("shorthand_property_identifier", "shorthand_property_identifier_pattern"),
    }
)
_BLOCKS = frozenset({"program", "statement_block", "switch_body", "for_statement"})
_VAR_SCOPES = FUNCTIONS | {"program", "class_static_block", "internal_module", "module"}
_PATTERNS = frozenset({"object_pattern", "array_pattern", "rest_pattern", "pair_pattern"})
_DEFAULTS = frozenset({"assignment_pattern", "object_assignment_pattern"})
_AROUND_A_TARGET = frozenset({"parenthesized_expression", "non_null_expression"})
_PARAMETERS = frozenset({"required_parameter", "optional_parameter"})
_JSX_TAGS = frozenset({"jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element"})
_QUALIFIED = frozenset({"member_expression", "nested_type_identifier", "nested_identifier"})
_CLASSES = frozenset({"class", "class_declaration", "abstract_class_declaration"})
_VALUE, _TYPE = 1, 2  # The two spaces of names, as bits.
# What has a `name` that it binds in the block around it, and in which spaces.
_DECLARES = {
    **dict.fromkeys(("function_declaration", "generator_function_declaration", "function_signature"), _VALUE),
    **dict.fromkeys(("interface_declaration", "type_alias_declaration"), _TYPE),
    **dict.fromkeys(("class_declaration", "abstract_class_declaration"), _VALUE | _TYPE),
    **dict.fromkeys(("enum_declaration", "internal_module", "module"), _VALUE | _TYPE),
}
_NAMES_ITSELF = {"function_expression": _VALUE, "generator_function": _VALUE, "class": _VALUE | _TYPE}
_CALLS_AT_ONCE = re.compile(
    r"\.(?:map|flatMap|forEach|filter|reduce|reduceRight|some|every|find\w*|sort|toSorted|from|replace\w*"
    r"|call|apply)\Z|\APromise\Z"
)
_JSDOC_TYPE = re.compile(r"@(?!link|see|example|import)\w++\s*+\{[^@]*\}")
_SPIED = re.compile(r"""\s*,\s*["'`]([\w$]+)["'`]""")
_KEBAB = re.compile(r"<([a-z]\w*+(?:-\w++)*+)|\s(v(?:-\w++)++)")


class Form(Enum):
    PLAIN = auto()
    SHORTHAND = auto()  # As in `{ name }`.
    CALLED = auto()
    ASSIGNED = auto()
    SPIED = auto()  # As in `spyOn(name, "member")`.
    TEXT = auto()  # A word in markup, in JSDoc or in code that the parser misread, which may mean the name.


class Reference(Struct, frozen=True, gc=False):
    name: str
    start: int
    kind: Kind
    form: Form = Form.PLAIN
    is_value: bool = True  # It means a variable, if only for the sake of `typeof`, and not a type.
    member: str | None = None  # As in `name.member`.
    member_end: int = 0


# A node, its type, its end, and when the code directly inside it runs.
_Frame = tuple[Node, str, int, Kind]


def references(code: Code, names: Collection[str], start: int = 0, end: int | None = None) -> list[Reference]:
    """In the order of the text. The words in import statements, and those that declare, are left out."""
    finder = _Finder(code)
    for word in WORD.finditer(code.script, start, len(code.script) if end is None else end):
        if word[0] in names:
            finder.visit(word[0], *word.span())
        elif code.suffix == ".svelte" and word[0][0] == "$" and word[0][1:] in names:  # A store's value.
            finder.found.append(Reference(word[0][1:], word.start() + 1, Kind.DEFERRED, Form.TEXT))
    found = [each for each in finder.found if not finder.is_shadowed(each)]
    if code.is_component and end is None:
        found = sorted([*found, *_in_markup(code, names)], key=lambda each: each.start)
    return found


def _in_markup(code: Code, names: Collection[str]) -> Iterator[Reference]:
    for word in WORD.finditer(code.text):
        name = word[0] if word[0] in names else word[0].removeprefix("$")
        if name in names and code.script[word.start()] in " ;":
            after = re.match(r"\.([\w$]+)", code.text[word.end() : word.end() + 200])
            member, member_end = (after[1], word.end() + after.end()) if after else (None, 0)
            yield Reference(name, word.start(), Kind.DEFERRED, Form.TEXT, True, member, member_end)
    for found in _KEBAB.finditer(code.text) if code.suffix == ".vue" else ():
        camel = re.sub(r"-(\w)", lambda dash: dash[1].upper(), found[1] or found[2])
        for name in (camel, camel[0].upper() + camel[1:]):
            if name in names and code.script[found.start() + 1] == " ":
                yield Reference(name, found.start() + 1, Kind.DEFERRED, Form.TEXT)


class _Finder:
    def __init__(self, code: Code) -> None:
        self.found: list[Reference] = []
        self._code = code
        self._frames: list[_Frame] = [(code.root, "program", len(code.text) + 1, Kind.RUNTIME)]
        self._shadows: dict[str, list[tuple[int, int, int]]] = {}  # A start, an end and the spaces.
        self._has_error = code.root.has_error

    def is_shadowed(self, reference: Reference) -> bool:
        shadows = self._shadows.get(reference.name)
        if not shadows or reference.form is Form.TEXT:
            return False
        space = _VALUE if reference.is_value else _TYPE
        return any(start <= reference.start < end and spaces & space for start, end, spaces in shadows)

    def visit(self, name: str, start: int, end: int) -> None:
        code = self._code
        token = code.root.descendant_for_byte_range(start, end)
        if token is None or code.script[start - 1 : start] == "." != code.script[start - 2 : start - 1]:
            return
        token_type = token.type
        if token_type == "comment" and not code.is_typescript:
            self._in_jsdoc(token, name, start)
        if token_type == "property_identifier" and (body := _enum_of(token)):
            self._shadows.setdefault(name, []).append((*body.byte_range, _VALUE))
        if token_type not in _TOKENS and not (self._has_error and token_type != "comment"):
            return
        frames = self._descend(token, start)
        if len(frames) > 1 and frames[1][1] == "import_statement":
            return
        if self._has_error and any(frame[0].has_error for frame in frames[-2:] if frame[1] != "program"):
            self.found.append(Reference(name, start, frames[-1][3], Form.TEXT))
        elif token_type in _TOKENS and not self._declares(name, token):
            self._refer(name, token, token_type)

    def _in_jsdoc(self, comment: Node, name: str, start: int) -> None:
        types = _JSDOC_TYPE.finditer(self._code.script, comment.start_byte, comment.end_byte)
        is_label = self._code.script.startswith((":", "?:"), start + len(name))
        if not is_label and any(each.start() < start < each.end() for each in types):
            after = WORD.match(self._code.script, start + len(name) + 1)
            member = after[0] if after and self._code.script[after.start() - 1] == "." else None
            self.found.append(Reference(name, start, Kind.TYPE, Form.TEXT, True, member))

    def _descend(self, token: Node, start: int) -> list[_Frame]:
        """Make the frames those of the nodes around the token. Most are there from the word before."""
        frames = self._frames
        while frames[-1][2] <= start:
            frames.pop()
        node, _, _, kind = frames[-1]
        while (child := node.child_with_descendant(token)) is not None and child != token:
            node, node_type = child, child.type
            if kind is Kind.TYPE or node_type in TYPES:
                kind = Kind.TYPE
            elif node_type in FUNCTIONS:
                kind = kind if kind is Kind.DEFERRED or self._runs_at_once() else Kind.DEFERRED
            elif node_type in FIELDS and not is_static(node):
                kind = Kind.DEFERRED
            elif node_type in ("decorator", "computed_property_name"):  # They run with the class or object.
                kind = next((f[3] for f in reversed(frames) if f[1] in _CLASSES or f[1] == "object"), kind)
            frames.append((node, node_type, node.end_byte, kind))
        return frames

    def _runs_at_once(self) -> bool:
        """Is a function in this place called straight away, as one is by `map`?"""
        if len(self._frames) < 3:
            return False
        (outer, outer_type, _, _), (_, holder, _, _) = self._frames[-2:]
        if holder == "arguments":
            callee = outer.child_by_field_name("function") or outer.child_by_field_name("constructor")
            return _CALLS_AT_ONCE.search(self._code.of(callee)[-30:]) is not None
        return holder == "parenthesized_expression" and outer_type in ("call_expression", "member_expression")

    def _target_holder(self, token: Node) -> tuple[int, Node]:
        """Climb out of any pattern of which the token is a target: the frame reached, and its child."""
        index, child = len(self._frames) - 1, token
        while True:
            node, node_type, _, _ = self._frames[index]
            is_target = node_type in _PATTERNS or node_type in _AROUND_A_TARGET
            if not is_target and not (node_type in _DEFAULTS and node.child_by_field_name("left") == child):
                return index, child
            index, child = index - 1, node

    def _declares(self, name: str, token: Node) -> bool:
        """Does the token give a name to something? If so, note where that hides the outer name."""
        index, child = self._target_holder(token)
        node, node_type, _, _ = self._frames[index]
        above = self._frames[:index]
        scope: Node | None
        spaces = _VALUE
        if node_type == "variable_declarator" and node.child_by_field_name("name") == child:
            scope = _nearest(above, _VAR_SCOPES if above[-1][1] == "variable_declaration" else _BLOCKS)
        elif node_type in _PARAMETERS and node.child_by_field_name("value") != child:
            scope = above[-2][0] if above[-1][1] == "formal_parameters" else None  # Else a tuple's label.
        elif node_type == "formal_parameters":
            scope = above[-1][0]
        elif (
            node_type in ("arrow_function", "catch_clause") and node.child_by_field_name("parameter") == child
        ):
            scope = node
        elif node_type == "for_in_statement" and node.child_by_field_name("left") == child:
            if (keyword := node.child_by_field_name("kind")) is None:
                return False
            scope = _nearest(above, _VAR_SCOPES) if keyword.type == "var" else node
        elif node_type == "infer_type" and node.named_child(0) == child:
            for outer, outer_type, _, _ in reversed(above):
                otherwise = (
                    outer.child_by_field_name("alternative") if outer_type == "conditional_type" else None
                )
                if otherwise and otherwise.start_byte > token.start_byte:
                    self._shadows.setdefault(name, []).append((token.start_byte, otherwise.start_byte, _TYPE))
                    break
            return True
        elif node.child_by_field_name("name") != child:
            return node_type == "import_alias" and node.named_child(0) == child
        elif node_type in _DECLARES:
            scope, spaces = _nearest(above, _BLOCKS), _DECLARES[node_type]
        elif node_type in _NAMES_ITSELF:
            scope, spaces = node, _NAMES_ITSELF[node_type]
        elif node_type in ("type_parameter", "mapped_type_clause"):
            scope, spaces = above[-2 if node_type == "type_parameter" else -1][0], _TYPE
        else:
            return node_type == "index_signature"
        if scope is not None and scope.type != "program":
            self._shadows.setdefault(name, []).append((scope.start_byte, scope.end_byte, spaces))
        return True

    def _refer(self, name: str, token: Node, token_type: str) -> None:
        code, frames = self._code, self._frames
        holder, holder_type, _, kind = frames[-1]
        if holder_type == "jsx_namespace_name" or (holder_type in _JSX_TAGS and "a" <= name[0] <= "z"):
            return
        if holder_type == "export_specifier" and (
            holder.child_by_field_name("name") != token or frames[-3][0].child_by_field_name("source")
        ):
            return
        form, member, member_end = Form.PLAIN, None, 0
        index, child = self._target_holder(token)
        outer, outer_type, _, _ = frames[index]
        if holder_type in _QUALIFIED:
            if holder.start_byte != token.start_byte:
                return
            member, member_end = code.of(holder.named_child(holder.named_child_count - 1)), holder.end_byte
        elif outer_type == "update_expression" or (
            outer_type.endswith(("assignment_expression", "for_in_statement"))
            and outer.child_by_field_name("left") == child
        ):
            form = Form.ASSIGNED
        elif token_type == "shorthand_property_identifier":
            form = Form.SHORTHAND
        elif holder_type in ("call_expression", "new_expression"):
            form = Form.CALLED
        elif (
            holder_type == "arguments"
            and code.script.endswith("spyOn", 0, holder.start_byte)
            and (spied := _SPIED.match(code.script, token.end_byte))
        ):
            form, member = Form.SPIED, spied[1]
        is_type = token_type == "type_identifier"
        is_value = not is_type and not any(frame[1] == "nested_type_identifier" for frame in frames[-4:])
        kind = Kind.TYPE if is_type else kind
        self.found.append(Reference(name, token.start_byte, kind, form, is_value, member, member_end))


def _enum_of(token: Node) -> Node | None:
    """The body of the enum whose member the token names. The other members can use that name."""
    holder = token.parent
    if holder and holder.type == "enum_assignment":
        holder = holder.parent
    return holder if holder and holder.type == "enum_body" else None


def _nearest(frames: list[_Frame], types: frozenset[str]) -> Node:
    return next(node for node, node_type, _, _ in reversed(frames) if node_type in types)
