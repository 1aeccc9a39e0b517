"""Works out which folders a file adds to `sys.path`, where they follow from literals and `__file__`."""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from posixpath import join, normpath

from msgspec.structs import replace

from archline.graph.imports import Import, Kind
from archline.graph.paths import normalised, parent
from archline.languages.protocol import COMPUTED
from archline.languages.python import statements
from archline.languages.python.lexing import find, search_pattern
from archline.languages.python.roles_and_suffixes import NOTEBOOK
from archline.languages.python.site_forms import AddedFolders

_OTHER_NAME = re.compile(r"\bsys as (\w++)|\bfrom sys import [\w, ]*?\b(path)\b(?: as (\w++))?")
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
    """Each absolute import is given what the lines up to its own have added.

    One in a function that no edit precedes is given them all, as it runs later.
    """
    added = added_by_line(path, text)
    lines = list(added)
    return [
        replace(site, extra=added[lines[count - 1]])
        if (count := bisect_right(lines, site.line) or len(lines) * (site.kind is Kind.DEFERRED))
        and not (site.extra or site.module == COMPUTED or site.module.startswith("."))
        else site
        for site in imports
    ]


def added_by_line(path: str, text: str) -> dict[int, AddedFolders]:
    """For each line that adds a folder of the workspace, in order: all that has been added by its end."""
    text = "\n" + text
    added, by_line = AddedFolders(), {}
    others = (
        f"{module}.path" if module else alias or own for module, own, alias in _OTHER_NAME.findall(text)
    )
    for match in islice(find(_edits(*others), text, 0, len(text)), _MOST_EDITS):
        start = match.start("start")
        listed, is_front = _listed_by(_statement_at(text, start))
        values = (value for node in listed for value in _Evaluator(path, text).choices(node, start))
        if folders := tuple(folder for value in values for folder in _folders(path, value)):
            front, back = added
            added = AddedFolders(folders + front, back) if is_front else AddedFolders(front, back + folders)
            by_line[text.count("\n", 0, start) - 1] = added
    return by_line


@lru_cache(8)
def _edits(*other_names: str) -> re.Pattern[str]:
    names = "|".join((r"(?:os\.)?\w*sys\.path", *map(re.escape, other_names)))
    return search_pattern(
        r"\n;:", rf"[ \t]*+(?:(?:{names})\b|(?:site\.)?addsitedir\()", r".[ \t]*+(?P<start>)"
    )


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
        # Which turn of a loop over a literal list, or which call of a function, is being evaluated.
        self._turn = 0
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
            case ast.BinOp(ast.Constant(str(form)), ast.Mod(), values):
                return self._filled(form.split("%s"), _items(values) or [values], at)
            case ast.Call(ast.Attribute(ast.Constant(str(form)), "format"), arguments):
                return self._filled(re.split(r"\{0?\}", form), arguments, at)
            case ast.Call(ast.Attribute(attr="getfile"), [ast.Call(ast.Attribute(attr="currentframe"))]):
                return f"{_TOP}/{self._path}"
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

    def _filled(self, pieces: list[str], values: list[ast.expr], at: int) -> str:
        if len(pieces) != len(values) + 1:
            raise _Computed
        return pieces[0] + "".join(
            self._value(each, at) + piece for each, piece in zip(values, pieces[1:], strict=True)
        )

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
        """By the nearest assignment, loop or function above."""
        self._lookups += 1
        binding = re.compile(
            rf"\n[ \t]*+({name}[ \t]*+(?::[^=\n]++)?=(?!=)|(for) {name} in\b|def (\w++)\({name}\b)"
        )
        found = [*binding.finditer(self._text, 0, at)] if self._lookups < _MOST_LOOKUPS else []
        if not found:
            raise _Computed
        start, (_, loop, function) = found[-1].start(1), found[-1].groups()
        if function:
            return self._in_turn(list(self._first_arguments(function)))
        match _statement_at(self._text, start, " pass" if loop else ""):
            case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
                return self._value(value, start)
            case ast.For(iter=listed):
                return self._in_turn([(each, start) for each in _items(listed)])
        raise _Computed

    def _first_arguments(self, function: str) -> Iterator[tuple[ast.expr, int]]:
        for call in islice(re.finditer(rf"\n[ \t]*+({function})\(", self._text), _MOST_EDITS):
            match _statement_at(self._text, call.start(1)):
                case ast.Expr(ast.Call(args=[first, *_])):
                    yield first, call.start(1)

    def _in_turn(self, values: list[tuple[ast.expr, int]]) -> str:
        if not values:
            raise _Computed
        self._turns = max(self._turns, len(values))
        return self._value(*values[self._turn % len(values)])


def _above(path: str, levels: int) -> str:
    return normpath(join(path, *[".."] * min(levels, _MOST_LOOKUPS)))
