"""Reads what bundlers turn into imports: `import.meta.glob`, `require.context` and workers' URLs."""

import re
from collections.abc import Sequence

from msgspec import Struct
from tree_sitter import Node

from archline.graph.imports import Kind
from archline.languages.protocol import COMPUTED
from archline.languages.typescript.summary import CONTEXT, GLOB, WORKER
from archline.languages.typescript.tree_queries import kind_within, operands, written

START = re.compile(rb"import\.meta\.(?:glob|url|resolve)|require\.context")
_STARTS_A_WORKER = re.compile(r"(?:Worker|\.register|\.addModule)\Z")
_LIKE_A_WORKER = re.compile(r"(?i)work(?:er|let)[^/]*\.[cm]?[jt]sx?\Z")
_AS_ASSET = re.compile(r"\b(?:raw|url|inline)\b")
_NO_FILE_NAME = re.compile(r"[./@~#$]|\w+:")


class BundlerCall(Struct, frozen=True):
    node: Node
    module: str
    kind: Kind = Kind.DEFERRED
    extra: tuple[object, ...] | None = None  # As `summary` describes it.


def bundler_call(around: Sequence[Node]) -> BundlerCall | None:
    """The call that starts at an `import` or a `require`, given the nodes around that word."""
    nodes = [node for node in around if node.type not in ("import", "meta_property")]
    nodes = nodes[1:] if nodes and written(nodes[0]) == "import.meta" else nodes
    if len(nodes) < 3:
        return None
    name, call = written(nodes[0]), nodes[1]
    if name == "import.meta.url":
        is_url = call.type == "arguments" and written(nodes[2].child_by_field_name("constructor")) == "URL"
        return _worker(nodes[2:]) if is_url and len(operands(call)) == 2 else None
    if call.type != "call_expression" or not (given := _arguments(call)):
        return None
    if name == "import.meta.resolve":
        return _worker(nodes[1:])
    if name == "require.context":
        return _context(call, given, kind_within(nodes))
    return _glob(call, given, name.endswith("Eager"))


def _arguments(call: Node) -> list[Node]:
    listed = call.child_by_field_name("arguments")
    return operands(listed) if listed else []


def _string(node: Node | None) -> str | None:
    is_plain = node and node.type in ("string", "template_string") and "${" not in written(node)
    return written(node)[1:-1] if is_plain else None


def _worker(nodes: Sequence[Node]) -> BundlerCall | None:
    """A URL can name any file. It counts if a worker is started with it, or if its name says so."""
    call = next(
        (nodes[at + 1] for at in range(1, min(3, len(nodes) - 1)) if nodes[at].type == "arguments"), None
    )
    callee = call and (call.child_by_field_name("constructor") or call.child_by_field_name("function"))
    path = _string(_arguments(nodes[0])[0])
    if not _STARTS_A_WORKER.search(written(callee)) and not (path and _LIKE_A_WORKER.search(path)):
        return None
    if not path:
        return BundlerCall(nodes[0], COMPUTED)
    is_bare = nodes[0].type == "new_expression" and not _NO_FILE_NAME.match(path)
    return BundlerCall(nodes[0], f"./{path}" if is_bare else path, extra=WORKER)


def _glob(call: Node, given: list[Node], is_eager: bool) -> BundlerCall:
    patterns = [_string(each) for each in (operands(given[0]) if given[0].type == "array" else given[:1])]
    pairs = [each for options in given[1:2] for each in operands(options)]
    options = {
        written(each.child_by_field_name("key")).strip("\"'"): each.child_by_field_name("value")
        for each in pairs
    }
    if not patterns or not all(patterns) or "" in options or any(each.type != "object" for each in given[1:]):
        return BundlerCall(call, COMPUTED)
    if any(_AS_ASSET.search(written(options.get(key))) for key in ("query", "as")):
        return BundlerCall(call, patterns[0] or "", extra=(GLOB, ""))
    # An eager glob becomes imports at the top of the file, wherever it stands.
    kind = Kind.RUNTIME if is_eager or written(options.get("eager")) == "true" else Kind.DEFERRED
    return BundlerCall(call, patterns[0] or "", kind, (GLOB, _string(options.get("base")) or "", *patterns))


def _context(call: Node, given: list[Node], kind: Kind) -> BundlerCall:
    folder = _string(given[0])
    is_deep, expression, mode = [*map(written, given[1:4]), *["true", "/./", "'sync'"][len(given) - 1 :]]
    if not folder or is_deep not in ("true", "false") or any(each.type != "regex" for each in given[2:3]):
        return BundlerCall(call, COMPUTED)
    source, _, flags = expression[1:].rpartition("/")
    extra = CONTEXT, is_deep == "true", "(?i)" * ("i" in flags) + source
    return BundlerCall(call, folder, kind if mode[1:-1] == "sync" else Kind.DEFERRED, extra)
