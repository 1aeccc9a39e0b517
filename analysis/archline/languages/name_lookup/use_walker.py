"""The part of a scanner that is the same in each language that has a syntax tree."""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from tree_sitter import Node

from archline.graph.imports import Import, Kind
from archline.languages.lines import Lines
from archline.languages.name_lookup.sites import sites_in
from archline.languages.name_lookup.use_recorder import DEEPEST_NESTING, UseRecorder
from archline.languages.syntax import Source

Handlers = dict[str, Callable[[Any, Node], str | None]]


def node_text(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def parts(node: Node | None) -> list[Node]:
    """The named children, less comments."""
    if node is None:
        return []
    children = node.named_children
    for child in children:
        if child.is_extra:  # It is rare, so the list is seldom built again.
            return [child for child in children if not child.is_extra or child.is_error]
    return children


class UseWalker(UseRecorder):
    """Walks a syntax tree. Offsets count bytes.

    A language gives it a handler for each kind of node that matters. A handler records the uses and the
    declarations in its node, and returns the access path of the node's type, if it has one.
    """

    handlers: ClassVar[Handlers] = {}

    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source = source
        self.data = source.data  # The text of the tree that is being walked.
        self._lines = Lines(source.data.decode()) if source.data.isascii() else None

    def text(self, node: Node | None) -> str:
        """It is twice as quick as `Node.text`."""
        return self.data[node.start_byte : node.end_byte].decode("utf-8", "replace") if node else ""

    def span(self, node: Node) -> tuple[int, int, int, int]:
        return self._lines.span(node.start_byte, node.end_byte) if self._lines else self._source.span(node)

    def walk_file(self, path: str) -> None:
        with self.reusing_last_scan(path):
            self.walk(self._source.root)

    def sites(self) -> tuple[Import, ...]:
        """The uses, as `Facts.imports` has them."""
        source, sites = self._source, []
        if self._lines:
            return sites_in(self._lines, self.uses)
        for (scope, access_path), (count, start, end) in sorted(self.uses.items(), key=lambda use: use[1][1]):
            line, column = source.position(start)
            written = source.data[start:end].decode(errors="replace")
            last = source.position(end) if "\n" in written else (line, column + len(written))
            sites.append(Import(access_path, (), Kind.RUNTIME, line, column, *last, extra=(scope, count)))
        return tuple(sites)

    def walk(self, node: Node | None) -> str:
        if node is None:
            return ""
        depth = self.depth
        if depth < DEEPEST_NESTING:  # This runs for most nodes, so it spares the call.
            self.depth = depth + 1
        else:
            self.descend()
        handlers, access_path = self.handlers, None
        if handler := handlers.get(node.type):
            access_path = handler(self, node)
        elif node.child_count:
            # A loop, because long sums and `else if` ladders are too deep to recurse into.
            waiting = node.named_children[::-1]
            while waiting:
                node = waiting.pop()
                if handler := handlers.get(node.type):
                    handler(self, node)
                elif node.child_count:
                    waiting += node.named_children[::-1]
        self.depth = depth
        return access_path or ""

    def walk_all(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self.walk(node)

    def use(self, access_path: str, first: Node, last: Node) -> str:
        """Count an occurrence of the access path, which is written from `first` to `last`, and return it."""
        return self.count(self.scope, access_path, first.start_byte, last.end_byte)

    def walk_apart(self, node: Node) -> None:
        """Walk a node, and forget the local names that it binds."""
        mark = self.mark()
        self.walk(node)
        self.unbind(mark)

    def walk_cached(self, member: Node, surroundings: str) -> None:
        """Record a member, reusing the last scan of the file if it and its surroundings are unchanged."""
        if not self.caches_members:
            self.walk_apart(member)
            return
        start = member.start_byte
        key = (surroundings, self._source.data[start : member.end_byte])
        scanned = self.scanned_earlier(key) or self.scan_member(start, lambda: self.walk(member))
        self.add_member(key, scanned, start)

    # Handlers that any language can use

    def first_part(self, node: Node) -> str:
        access_paths = [self.walk(part) for part in parts(node)]
        return access_paths[0] if access_paths else ""

    def last_part(self, node: Node) -> str:
        access_paths = [self.walk(part) for part in parts(node)]
        return access_paths[-1] if access_paths else ""

    def block(self, node: Node) -> None:
        mark = self.mark()
        for child in node.named_children:
            self.walk(child)
        self.unbind(mark)

    def nothing(self, node: Node) -> None:
        pass
