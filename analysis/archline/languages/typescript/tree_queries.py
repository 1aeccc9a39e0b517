"""Questions that the scanner asks of the syntax tree, such as whether a token is inside a type."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from archline.graph.imports import Kind
from archline.languages.syntax import Source

_NOT_CODE = frozenset(
    {"comment", "html_comment", "hash_bang_line", "string_fragment", "regex_pattern", "jsx_text"}
)
TYPES = frozenset(
    {
        "ambient_declaration",
        "implements_clause",
        "interface_declaration",
        "nested_type_identifier",
        "type_alias_declaration",
        "type_annotation",
        "type_arguments",
        "type_parameters",
        "type_query",
    }
)
FUNCTIONS = frozenset(
    {
        "arrow_function",
        "function_declaration",
        "function_expression",
        "generator_function",
        "generator_function_declaration",
        "method_definition",
    }
)
# These have the value of their first child.
WRAPPERS = frozenset(
    {"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"}
)
FIELDS = frozenset({"field_definition", "public_field_definition"})
_AROUND_A_LOAD = ("import", "call_expression", "await_expression")
_DEEPEST = 100  # Only a long run of operators goes deeper, and following those takes quadratic time.
_WORD_BYTE = re.compile(rb"[\w$\x80-\xff]")


def written(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def operands(node: Node) -> list[Node]:
    """The children that are neither punctuation nor comments."""
    return [child for child in node.named_children if child.type != "comment"]


def is_word_byte(data: bytes, offset: int) -> bool:
    return offset >= 0 and _WORD_BYTE.match(data, offset) is not None


def is_not_code(source: Source, token: Node, offset: int) -> bool:
    """Is the offset in a comment, a string or markup? One that is never closed ends with its line."""
    if token.type not in _NOT_CODE:
        return False
    if token.type == "comment" or source.data[offset - 1 : offset] != b"\n":
        return True
    holder = token.parent
    return holder is None or not holder.has_error


def ancestors(source: Source, token: Node) -> list[Node]:
    """The nodes around a token, innermost first. This descends once, since `Node.parent` is slow."""
    around: list[Node] = []
    node: Node | None = source.root
    while node is not None and node != token and len(around) < _DEEPEST:
        around.append(node)
        node = node.child_with_descendant(token)
    return around[::-1]


def kind_within(around: Iterable[Node]) -> Kind:
    """The kind of an import that stands inside these nodes."""
    kind = Kind.RUNTIME
    for node in around:
        if node.type in TYPES:
            return Kind.TYPE
        if node.type in FUNCTIONS or (node.type in FIELDS and not is_static(node)):
            kind = Kind.DEFERRED
    return kind


def is_static(field: Node) -> bool:
    return any(child.type == "static" for child in field.children)


def end_of_own_scope(source: Source, token: Node) -> int:
    """If the token declares a function or a parameter, the end of its scope, or else 0.

    Bundles declare a `require` of their own in this way, which is not Node's.
    """
    match [node for node in ancestors(source, token) if node.type != "required_parameter"]:
        case [holder, block, *_] if holder.type == "function_declaration":
            return block.end_byte
        case [holder, function, arguments, *outer] if holder.type == "formal_parameters":
            # The parameter of AMD's `define(function (require) {...})` does load modules.
            is_amd = arguments.type == "arguments" and source.data.startswith(b"define", outer[0].start_byte)
            return 0 if is_amd else function.end_byte
    return 0


def variables_in(pattern: Node | None) -> Iterator[Node]:
    """The variables that the left side of a declaration, or a list of parameters, binds."""
    waiting = [pattern]
    while waiting:
        if (node := waiting.pop()) is None:
            continue
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield node
        elif node.type.endswith("_parameter"):
            waiting.append(node.child_by_field_name("pattern"))
        elif node.type.endswith("assignment_pattern"):
            waiting.append(node.child_by_field_name("left"))
        elif node.type.endswith(("_pattern", "_parameters")):
            waiting += node.named_children


def destructured(source: Source, around: list[Node]) -> tuple[str, ...]:
    """The names in `const { a, b: c } = require("x")`, given the nodes around `require` or `import`."""
    holder = next((node for node in around[:4] if node.type not in _AROUND_A_LOAD), None)
    pattern = holder and holder.type == "variable_declarator" and holder.child_by_field_name("name")
    if not pattern or pattern.type != "object_pattern":
        return ()
    keys = (
        item.child_by_field_name("key") or item.child_by_field_name("left") or item
        for item in pattern.named_children
    )
    return tuple(source.text(key) for key in keys if "identifier" in key.type)
