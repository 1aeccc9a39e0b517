"""Reads what bundlers turn into imports: `import.meta.glob`, `require.context` and workers' URLs."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from msgspec import Struct
from tree_sitter import Node

from archline.graph.imports import Kind
from archline.languages.protocol import COMPUTED
from archline.languages.typescript.summary import CONTEXT, GLOB, WORKER
from archline.languages.typescript.tree_queries import FUNCTIONS, WRAPPERS, kind_within, operands, written

# People write `(import.meta as any).glob` where the bundler's types are missing.
_DOT = r"(?:\s++as\s[^()]{1,80}+\)|!)?\s*+\??\."
GLOB_CALLEE = rf"import\.meta{_DOT}glob(?:Eager)?|Astro\.glob"
CONTEXT_CALLEE = rf"require{_DOT}context|import\.meta{_DOT}webpackContext"
START = re.compile(rf"(?:{GLOB_CALLEE}|{CONTEXT_CALLEE}|import\.meta\.(?:url|resolve))\b".encode())
_STARTER = r"(?:Worker|Piscina|Tinypool|\.register|\.addModule)"
_STARTS_A_WORKER = re.compile(rf"{_STARTER}\Z")
_LIKE_A_WORKER = re.compile(r"(?i)work(?:er|let)[^/]*\.[cm]?[jt]sx?\Z")
_AS_ASSET = re.compile(r"\b(?:raw|url|inline)\b")
_NO_FILE_NAME = re.compile(r"[./@~#$]|\w+:")


class BundlerCall(Struct, frozen=True):
    node: Node
    module: str
    kind: Kind = Kind.DEFERRED
    extra: tuple[object, ...] | None = None  # As `summary` describes it.


def bundler_call(around: Sequence[Node]) -> BundlerCall | None:
    """The call whose `START` has been found, given the nodes around its first word."""
    nodes = [node for node in around if node.type not in ("import", "meta_property", *WRAPPERS)]
    nodes = nodes[1:] if nodes and written(nodes[0]) == "import.meta" else nodes
    if len(nodes) < 3:
        return None
    name, call = written(nodes[0].child_by_field_name("property")), nodes[1]
    if name == "url":
        is_url = call.type == "arguments" and written(nodes[2].child_by_field_name("constructor")) == "URL"
        return _worker(nodes[2:]) if is_url and len(operands(call)) == 2 else None
    if call.type != "call_expression" or not (given := _arguments(call)):
        return None
    if name == "resolve":
        return _worker(nodes[1:])
    if name == "context":
        options = dict(zip(("recursive", "regExp", "mode"), given[1:], strict=False))
        return _context(call, given[0], options, kind_within(nodes))
    if (named := _options(given[1:])) is None:
        return BundlerCall(call, COMPUTED)
    if name == "webpackContext":
        return _context(call, given[0], named, kind_within(nodes))
    return _glob(call, given[0], named, name == "globEager")


def _arguments(call: Node) -> list[Node]:
    listed = call.child_by_field_name("arguments")
    return [_unwrapped(each) for each in operands(listed)] if listed else []


def _unwrapped(node: Node) -> Node:
    while node.type in WRAPPERS and operands(node):
        node = operands(node)[0]
    return node


def _options(given: list[Node]) -> dict[str, Node] | None:
    """Those in a call's last argument, if it has one. None if they are computed."""
    options = {}
    for listed in given:
        if listed.type != "object":
            return None
        for pair in operands(listed):
            if (value := pair.child_by_field_name("value")) is None:
                return None
            options[written(pair.child_by_field_name("key")).strip("\"'")] = _unwrapped(value)
    return options


def _string(node: Node | None) -> str | None:
    is_plain = node and node.type in ("string", "template_string") and "${" not in written(node)
    return written(node)[1:-1] if is_plain else None


def _worker(nodes: Sequence[Node]) -> BundlerCall | None:
    """A URL can name any file. It counts if a worker is started with it, or if its name says so."""
    path = _string(next(iter(_arguments(nodes[0])), None))
    if not (path and _LIKE_A_WORKER.search(path)) and not _starts_a_worker(nodes):
        return None
    if not path:
        return BundlerCall(nodes[0], COMPUTED)
    is_bare = nodes[0].type == "new_expression" and not _NO_FILE_NAME.match(path)
    return BundlerCall(nodes[0], f"./{path}" if is_bare else path, extra=WORKER)


def _starts_a_worker(nodes: Sequence[Node]) -> bool:
    """Is the first node within the arguments of a call that does, or in a variable that is given to one?"""
    for inner, outer in pairwise(nodes):
        if outer.type in FUNCTIONS:
            break
        callee = outer.child_by_field_name("constructor") or outer.child_by_field_name("function")
        if inner.type == "arguments" and _STARTS_A_WORKER.search(written(callee)):
            return True
        if outer.type == "variable_declarator":
            name = re.escape(written(outer.child_by_field_name("name")))
            return bool(re.search(rf"{_STARTER}\(\s*+{name}(?![\w$])", written(nodes[-1])))
    return False


def _glob(call: Node, first: Node, options: Mapping[str, Node], is_eager: bool) -> BundlerCall:
    patterns = [_string(each) for each in (operands(first) if first.type == "array" else [first])]
    if not patterns or not all(patterns):
        return BundlerCall(call, COMPUTED)
    if any(_AS_ASSET.search(written(options.get(key))) for key in ("query", "as")):
        return BundlerCall(call, patterns[0] or "", extra=(GLOB, ""))
    # An eager glob becomes imports at the top of the file, wherever it stands.
    kind = Kind.RUNTIME if is_eager or written(options.get("eager")) == "true" else Kind.DEFERRED
    return BundlerCall(call, patterns[0] or "", kind, (GLOB, _string(options.get("base")) or "", *patterns))


def _context(call: Node, first: Node, options: Mapping[str, Node], kind: Kind) -> BundlerCall:
    folder, is_deep = _string(first), written(options.get("recursive")) or "true"
    expression, mode = written(options.get("regExp")) or "/./", written(options.get("mode")) or "'sync'"
    is_filtered = "include" in options or "exclude" in options
    if not folder or is_deep not in ("true", "false") or expression[0] != "/" or is_filtered:
        return BundlerCall(call, COMPUTED)
    source, _, flags = expression[1:].rpartition("/")
    extra = CONTEXT, is_deep == "true", "(?i)" * ("i" in flags) + source
    return BundlerCall(call, folder, kind if mode[1:-1] == "sync" else Kind.DEFERRED, extra)
