"""A Python file's syntax tree, with positions as offsets into its text."""

import ast
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any, cast

from archline.languages.python.roles_and_suffixes import NOT_PLAIN
from archline.languages.rewriting import Parsed, Refusal, Sources

ImportStatement = ast.Import | ast.ImportFrom
Located = ast.stmt | ast.expr | ast.alias | ast.arg | ast.keyword | ast.excepthandler | ast.pattern

_STRAY_BYTE = re.compile("[\ud800-\udfff]")
_STAND_IN = "\N{LATIN LETTER ALVEOLAR CLICK}"  # A letter that no program is likely to have.


class PythonFile:
    def __init__(self, path: str, text: str, tree: ast.Module) -> None:
        self.path, self.text, self.tree = path, text, tree
        self._lines = _readable(text).split("\n")
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self._derived: dict[Callable[[PythonFile], Any], Any] = {}

    def derived(self, analyse: Callable[["PythonFile"], Parsed]) -> Parsed:
        """`analyse(self)`, which runs only once."""
        if analyse not in self._derived:
            self._derived[analyse] = analyse(self)
        return cast(Parsed, self._derived[analyse])

    def start(self, node: Located) -> int:
        return self._offset(node.lineno, node.col_offset)

    def end(self, node: Located) -> int:
        return self._offset(node.end_lineno or 1, node.end_col_offset or 0)

    def source(self, node: Located) -> str:
        return self.text[self.start(node) : self.end(node)]

    def _offset(self, line: int, utf8_column: int) -> int:
        text = self._lines[line - 1]
        column = utf8_column if text.isascii() else len(text.encode()[:utf8_column].decode(errors="ignore"))
        return self._line_starts[line - 1] + column

    @cached_property
    def blocks(self) -> dict[ast.stmt, tuple[ast.AST, list[ast.stmt]]]:
        """For every statement at any depth: the node that holds it, and the block that it is in."""
        return {statement: (holder, block) for holder, block in _blocks(self.tree) for statement in block}

    @cached_property
    def imports(self) -> list[ImportStatement]:
        """At any depth, in the order of the text."""
        return sorted((node for node in self.blocks if isinstance(node, ImportStatement)), key=self.start)

    def nodes_at(self, offset: int) -> list[ast.AST]:
        """Those that span the offset, outermost first. An f-string is not entered."""
        nodes: list[ast.AST] = [self.tree]
        while not isinstance(nodes[-1], ast.JoinedStr) and (inner := self._child_at(nodes[-1], offset)):
            nodes.append(inner)
        return nodes

    def _child_at(self, node: ast.AST, offset: int) -> ast.AST | None:
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, Located):
                if inner := self._child_at(child, offset):
                    return inner
            elif self.start((*getattr(child, "decorator_list", ()), child)[0]) <= offset < self.end(child):
                return child
        return None


def parse_file(path: str, text: str) -> PythonFile | None:
    """For `Sources.parsed`. None if the Python that runs us cannot parse the text, or a name is not UTF-8."""
    if path.endswith(NOT_PLAIN):  # Even the JSON of a notebook would parse, as a dictionary.
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(readable := _readable(text))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return None if readable != text and _has_unreadable_name(tree) else PythonFile(path, text, tree)


def _has_unreadable_name(tree: ast.Module) -> bool:
    nodes = (node for node in ast.walk(tree) if not isinstance(node, ast.Constant))
    values = (value for node in nodes for _, value in ast.iter_fields(node))
    return any(isinstance(value, str) and _STAND_IN in value for value in values)


def python_file(sources: Sources, path: str) -> PythonFile:
    """A file that must be understood for the change to be safe."""
    file = sources.parsed(parse_file, path)
    if file is None:
        if path.endswith(NOT_PLAIN):
            raise Refusal(
                f"{path} may need a change, but in Cython and notebooks only imports are rewritten."
            )
        if parse_file(path, _STRAY_BYTE.sub("x", sources.text(path) or "")):
            raise Refusal(f"{path} may need a change, but it has names that are not in UTF-8.")
        raise Refusal(
            f"{path} may need a change, but it has a syntax error, or syntax that is newer than "
            f"Python 3.{sys.version_info.minor}. For newer syntax, install Archline with a newer Python."
        )
    return file


def _readable(text: str) -> str:
    """With a letter for each byte that is not UTF-8, which keeps every offset."""
    return text if text.isascii() else _STRAY_BYTE.sub(_STAND_IN, text)


def _blocks(node: ast.AST) -> Iterator[tuple[ast.AST, list[ast.stmt]]]:
    for field in ("body", "handlers", "cases", "orelse", "finalbody"):
        children = getattr(node, field, [])
        if children and isinstance(children[0], ast.stmt):
            yield node, children
        for child in children:
            if hasattr(child, "body") or isinstance(child, ast.Match):
                yield from _blocks(child)
