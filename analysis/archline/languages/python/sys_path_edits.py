"""Works out which folders a file adds to `sys.path`, where they follow from literals and `__file__`."""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterator
from posixpath import join, normpath

from msgspec.structs import replace

from archline.graph.imports import Import
from archline.graph.paths import normalised, parent
from archline.languages.protocol import COMPUTED
from archline.languages.python import statements
from archline.languages.python.conventions import NOTEBOOK
from archline.languages.python.lexing import find, search_pattern
from archline.languages.python.site_forms import AddedFolders

_EDIT = r"[ \t]*+(?:\w*sys\.path\b|(?:site\.)?addsitedir\()"
_EDITS = search_pattern(r"\n;:", _EDIT, r".[ \t]*+(?P<start>)")
_TOP = "/<workspace>"  # Paths from `__file__` start here. The others start at the working folder.
_LONGEST_STATEMENT = 2000
_MOST_EDITS = 50
_MOST_LOOKUPS = 200
_CONSTANTS = {"pardir": "..", "curdir": ".", "sep": "/"}
_KEEPING = {"abspath", "realpath", "normpath", "normcase", "fspath", "str", "resolve", "absolute", "as_posix"}
_JOINING = {"join", "joinpath", "Path", "PurePath"}


class _Computed(Exception):
    """The value is known only when the code runs."""


def with_added_folders(path: str, text: str, imports: list[Import]) -> list[Import]:
    """Each absolute import is given what the lines up to its own have added."""
    added = added_by_line(path, text)
    lines = list(added)
    return [
        replace(site, extra=added[lines[count - 1]])
        if (count := bisect_right(lines, site.line))
        and not (site.extra or site.module == COMPUTED or site.module.startswith("."))
        else site
        for site in imports
    ]


def added_by_line(path: str, text: str) -> dict[int, AddedFolders]:
    """For each line that adds a folder of the workspace, in order: all that has been added by its end."""
    text = "\n" + text
    added, by_line = AddedFolders(), {}
    for _, match in zip(range(_MOST_EDITS), find(_EDITS, text, 0, len(text)), strict=False):
        start = match.start("start")
        listed, is_front = _listed_by(_statement_at(text, start))
        values = (value for node in listed for value in _Evaluator(path, text).choices(node, start))
        if folders := tuple(folder for value in values for folder in _folders(path, value)):
            front, back = added
            added = AddedFolders(folders + front, back) if is_front else AddedFolders(front, back + folders)
            by_line[text.count("\n", 0, start) - 1] = added
    return by_line


def _statement_at(text: str, start: int, body: str = "") -> ast.stmt | None:
    line, _ = statements.header_and_body(text[start : start + _LONGEST_STATEMENT])
    return next(iter(statements.parse(line + body) or ()), None)


def _listed_by(statement: ast.stmt | None) -> tuple[list[ast.expr], bool]:
    """The entries that a statement adds, and whether they go to the front."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(attr="insert"), [index, entry])):
            return [entry], isinstance(index, ast.Constant)
        case ast.Expr(ast.Call(ast.Attribute(attr="append" | "addsitedir") | ast.Name(), [entry])):
            return [entry], False
        case ast.Expr(ast.Call(ast.Attribute(attr="extend"), [entries])) | ast.AugAssign(value=entries):
            return _items(entries), False
        case ast.Assign(value=ast.BinOp(left, ast.Add(), right)):
            return (_items(left), True) if _items(left) else (_items(right), False)
        case ast.Assign(value=entries):
            return _items(entries), True
    return [], False


def _items(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.List | ast.Tuple) else []


def _folders(path: str, value: str) -> Iterator[str]:
    """A notebook runs in its own folder. A script runs there, or at the top of the workspace."""
    value = normpath(value.replace("\\", "/"))
    if f"{value}/".startswith(f"{_TOP}/"):
        yield value[len(_TOP) + 1 :]
    elif path.endswith(NOTEBOOK) or value != ".":
        starts = (parent(path),) if path.endswith(NOTEBOOK) else (parent(path), "")
        yield from (folder for start in starts if (folder := normalised(join(start, value))) is not None)


class _Evaluator:
    """Evaluates the expressions by which people build paths. `at` is where each one's statement starts."""

    def __init__(self, path: str, text: str) -> None:
        self._path, self._text = path, text
        self._lookups = 0
        self._turn = 0  # Which turn of a loop over a literal list is being evaluated.
        self._turns = 1

    def choices(self, node: ast.expr, at: int) -> Iterator[str]:
        """Its value, or its value in each turn of a loop."""
        while self._turn < self._turns:
            try:
                yield self._value(node, at)
            except (_Computed, RecursionError):
                return
            self._turn += 1

    def _value(self, node: ast.expr, at: int) -> str:
        match node:
            case ast.Constant(str(literal)):
                return literal
            case ast.Name("__file__"):
                return f"{_TOP}/{self._path}"
            case ast.Name(name):
                return self._variable(name, at)
            case ast.Attribute(attr=name) if name in _CONSTANTS:
                return _CONSTANTS[name]
            case ast.Attribute(inner, "parent"):
                return _above(self._value(inner, at), 1)
            case ast.Subscript(ast.Attribute(inner, "parents"), ast.Constant(int(index))):
                return _above(self._value(inner, at), index + 1)
            case ast.Subscript(ast.Attribute(ast.Name("sys"), "path"), ast.Constant(0)):
                return f"{_TOP}/{parent(self._path)}"
            case ast.Subscript(ast.Call(ast.Attribute(ast.Attribute(), "split"), [inner]), ast.Constant(0)):
                return _above(self._value(inner, at), 1)
            case ast.BinOp(left, ast.Div(), right):
                return join(self._value(left, at), self._value(right, at))
            case ast.BinOp(left, ast.Add(), right):
                return self._value(left, at) + self._value(right, at)
            case ast.JoinedStr(parts):
                return "".join(self._value(part, at) for part in parts)
            case ast.FormattedValue(inner):
                return self._value(inner, at)
            case ast.Call(ast.Name(name), arguments):
                return self._call(name, arguments, at)
            case ast.Call(ast.Attribute(owner, name), arguments):
                is_method = name in ("resolve", "absolute", "as_posix", "joinpath", "with_name")
                is_of_string = isinstance(owner, ast.Constant)  # As in `"/".join(parts)`.
                return self._call("" if is_of_string else name, [owner] * is_method + arguments, at)
        raise _Computed

    def _call(self, name: str, arguments: list[ast.expr], at: int) -> str:
        match name, [self._value(each, at) for each in arguments]:
            case "getcwd" | "cwd" | "Path", []:
                return "."
            case "dirname", [path]:
                return _above(path, 1)
            case "with_name", [path, sibling]:
                return join(_above(path, 1), sibling)
            case _, [path] if name in _KEEPING:
                return normpath(path)
            case _, [path, *rest] if name in _JOINING:
                return join(path, *rest)
        raise _Computed

    def _variable(self, name: str, at: int) -> str:
        """By the nearest assignment or loop above."""
        self._lookups += 1
        binding = re.compile(rf"\n[ \t]*+({name}[ \t]*+(?::[^=\n]++)?=(?!=)|(for) {name} in\b)")
        found = [*binding.finditer(self._text, 0, at)] if self._lookups < _MOST_LOOKUPS else []
        if found:
            start = found[-1].start(1)
            match _statement_at(self._text, start, " pass" if found[-1][2] else ""):
                case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
                    return self._value(value, start)
                case ast.For(iter=listed) if items := _items(listed):
                    self._turns = max(self._turns, len(items))
                    return self._value(items[self._turn % len(items)], start)
        raise _Computed


def _above(path: str, levels: int) -> str:
    return normpath(join(path, *[".."] * min(levels, _MOST_LOOKUPS)))
