"""The tree-sitter plumbing that readers share: parsing, positions and directive comments."""

import re
from bisect import bisect_right
from collections.abc import Callable, Container, Sequence
from copy import copy
from functools import cache, cached_property
from importlib import import_module

from tree_sitter import Language, Node, Parser, Range, Tree

from archline.graph.imports import Comment
from archline.languages.protocol import DIRECTIVE, Unreadable
from archline.languages.recent_trees import RECENT_TREES, Parse

_DIRECTIVE = re.compile(DIRECTIVE.pattern.encode())
_DIRECTIVE_WORDS = _DIRECTIVE.pattern.split(b"|")  # These are found many times faster than the pattern.
_LINE_END = re.compile(b"\n")
_COMMENTS = frozenset({"comment", "line_comment", "block_comment"})
_MOST_OPEN_COMMENTS = 2000  # The parser reads to the end of the file for each.


@cache
def grammar(package: str, function: str = "language") -> Language:
    """Load a grammar on first use, as in `grammar("tree_sitter_javascript")`."""
    return Language(getattr(import_module(package), function)())


class Source:
    """A file's text as tree-sitter sees it. Offsets count the bytes of `data`."""

    def __init__(self, language: Language, path: str, text: str) -> None:
        # An editor's buffer may hold a lone surrogate. Its replacement is one code point too.
        self.data = text.encode(errors="replace")
        self._language = language
        self._path = path
        self._last_position = (0, 0, 0)

    @cached_property
    def root(self) -> Node:
        """The syntax tree, parsed on first use."""
        tree, is_from_earlier = self._quick_tree
        # Recovery from errors depends on the earlier tree, and results must not depend on history.
        return (
            Parser(self._language).parse(self.data) if is_from_earlier and self.has_error else tree
        ).root_node

    @property
    def has_error(self) -> bool:
        """Does the text have a syntax error? After an edit, this is cheaper than asking `root`."""
        return self._quick_tree[0].root_node.has_error

    @cached_property
    def _quick_tree(self) -> tuple[Tree, bool]:
        """A tree that may be parsed incrementally from an earlier one, and whether it was."""
        return _parse(self._language, self._path, self.data)

    def without(self, gaps: Sequence[range]) -> "Source | None":
        """The same text, with a tree that lacks these parts and has no true rows. None if it has an error."""
        _check_comments(self.data)
        starts, ends = [0, *(gap.stop for gap in gaps)], [*(gap.start for gap in gaps), len(self.data)]
        kept = [Range((0, start), (0, end), start, end) for start, end in zip(starts, ends, strict=True)]
        abridged = copy(self)
        abridged.root = Parser(self._language, included_ranges=kept).parse(self.data).root_node
        return None if abridged.root.has_error else abridged

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *map(re.Match.end, _LINE_END.finditer(self.data))]

    def text(self, node: Node) -> str:
        return self.data[node.start_byte : node.end_byte].decode(errors="replace")

    def token_at(self, offset: int) -> Node:
        """The smallest node that holds this byte."""
        return self.root.descendant_for_byte_range(offset, offset + 1) or self.root

    def position(self, offset: int) -> tuple[int, int]:
        """The line and the column in code points, both from 0."""
        line = bisect_right(self._line_starts, offset) - 1
        # Count on from the last answer, so that many questions about one long line take linear time.
        start, last_line, column = self._last_position
        if last_line != line or start > offset:
            start, column = self._line_starts[line], 0
        column += len(self.data[start:offset].decode(errors="ignore"))
        self._last_position = (offset, line, column)
        return line, column

    def span(self, node: Node) -> tuple[int, int, int, int]:
        """The line, column, end line and end column, as an `Import` has them."""
        return (*self.position(node.start_byte), *self.position(node.end_byte))

    def directives(self, types: Container[str] = _COMMENTS) -> tuple[Comment, ...]:
        """The comments that hold a directive. A file without a directive's words is not even parsed."""
        if not any(word in self.data for word in _DIRECTIVE_WORDS):
            return ()
        comments = []
        offset = 0
        while match := _DIRECTIVE.search(self.data, offset):
            node = self.token_at(match.start())
            offset = match.end()
            if node.type in types:
                line, column = self.position(node.start_byte)
                alone = not self.data[self._line_starts[line] : node.start_byte].strip()
                comments.append(Comment(self.text(node), line, column, alone))
                offset = max(offset, node.end_byte)
        return tuple(comments)


def _check_comments(data: bytes) -> None:
    if data.count(b"/*", max(0, data.rfind(b"*/"))) > _MOST_OPEN_COMMENTS:
        raise Unreadable(f"opens over {_MOST_OPEN_COMMENTS:,} comments that it never closes")


def _parse(language: Language, path: str, data: bytes) -> tuple[Tree, bool]:
    """The tree, and whether an earlier one was used."""
    _check_comments(data)
    parser = Parser(language)
    key = (language, path)
    earlier = RECENT_TREES.get(key)
    if earlier and earlier.data == data:
        return earlier.tree, True
    tree = parser.parse(data, _edited(*earlier, data)) if earlier else parser.parse(data)
    if not tree.root_node.has_error:
        RECENT_TREES.put(key, Parse(data, tree))
    return tree, earlier is not None


def _edited(old: bytes, tree: Tree, new: bytes) -> Tree:
    """A copy of the old text's tree, marked with the one range in which the new text differs."""
    shortest = min(len(old), len(new))
    start = _greatest(shortest, lambda size: old[:size] == new[:size])
    tail = _greatest(shortest - start, lambda size: old.endswith(new[len(new) - size :]))
    old_end, new_end = len(old) - tail, len(new) - tail
    tree = tree.copy()
    tree.edit(start, old_end, new_end, _point(old, start), _point(old, old_end), _point(new, new_end))
    return tree


def _greatest(limit: int, holds: Callable[[int], bool]) -> int:
    """The greatest size up to the limit for which `holds`, which is true up to some size and false after."""
    return bisect_right(range(1, limit + 1), False, key=lambda size: not holds(size))


def _point(data: bytes, offset: int) -> tuple[int, int]:
    return data.count(b"\n", 0, offset), offset - data.rfind(b"\n", 0, offset) - 1
