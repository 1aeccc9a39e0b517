"""Which binding each name in a file refers to, by Python's rules of scope."""

import ast
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from archline.languages.python.rewriting.reading.parsing import ImportStatement, PythonFile, parse_file

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
# Outside annotations, the strings in these calls and subscripts are types too.
_TYPE_CALLS = {"cast": slice(0, 1), "TypeVar": slice(1, None), "ForwardRef": slice(0, 1)}
_MARK = "_archline_mark_"
_GENERICS = frozenset(
    {"Optional", "Union", "Callable", "Type", "List", "Dict", "Set", "Tuple", "Sequence", "Iterable"}
    | {"Mapping", "Annotated", "type", "list", "dict", "set", "tuple"}
)


@dataclass(eq=False)
class Scope:
    node: ast.AST
    parent: "Scope | None"
    bindings: "dict[str, list[Binding]]" = field(default_factory=dict)
    outer_names: dict[str, bool] = field(default_factory=dict)  # True for `global`, False for `nonlocal`.

    @property
    def holds_type_parameters(self) -> bool:
        """Such a scope lies between a generic definition and the code around it. Its node is the first."""
        return type(self.node).__name__ in ("TypeVar", "TypeVarTuple", "ParamSpec")

    def is_within(self, outer: "Scope") -> bool:
        return self is outer or bool(self.parent and self.parent.is_within(outer))

    def owner_of(self, name: str) -> "Scope":
        """The scope in which a name that is used here is looked up. Builtins count as the module's."""
        scope, is_global = self, False
        while scope.parent:
            is_own = scope is self or (scope is self.parent and self.holds_type_parameters)
            if is_own or not isinstance(scope.node, ast.ClassDef):
                is_global = is_global or scope.outer_names.get(name, False)
                if not is_global and name in scope.bindings:
                    break
            scope = scope.parent
        return scope


@dataclass(eq=False)
class Binding:
    name: str
    node: ast.AST  # An `alias` for an import. Else a `Name`, an `arg`, a definition, a handler or a pattern.
    statement: ImportStatement | None  # If it is an import.
    scope: Scope  # Where it stands, which `global` makes differ from the scope that holds it.
    top: ast.stmt  # The top-level statement that it is in.


@dataclass(eq=False)
class Use:
    """A name with the attributes that follow it, as in `a.b.c`. It is read, assigned or deleted."""

    parts: tuple[str, ...]
    start: int
    ends: tuple[int, ...]  # Of each part.
    node: ast.Name  # In a string, its own position means nothing.
    outermost: ast.Name | ast.Attribute
    scope: Scope
    top: ast.stmt
    function: Function | None  # The outermost one whose body holds it. None if it runs on loading.
    in_annotation: bool
    in_string: bool

    @property
    def name(self) -> str:
        return self.parts[0]

    @property
    def owner(self) -> Scope:
        return self.scope.owner_of(self.name)

    @property
    def bindings(self) -> list[Binding]:
        """Empty for a builtin, or a name from a star import."""
        owner = self.owner
        found = owner.bindings.get(self.name, [])
        if owner.parent and isinstance(owner.node, ast.ClassDef) and _all_follow(found, self):
            # Until a class body has bound a name, it reads the one outside, as in `rates = rates.DEFAULT`.
            return owner.parent.owner_of(self.name).bindings.get(self.name, [])
        return found


class Names(NamedTuple):
    module: Scope
    uses: list[Use]
    bindings: list[Binding]  # In every scope.
    imports: dict[ast.alias, Binding]  # A star import binds the name "*".
    identifiers: frozenset[str]  # Every name that is bound or used in any scope.


def names_in(file: PythonFile) -> Names:
    return file.derived(_walk)


def _walk(file: PythonFile) -> Names:
    return _Walk(file).names()


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def last_name(node: ast.AST) -> str:
    """`c`, for `c` or `a.b.c`."""
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _all_follow(bindings: list[Binding], use: Use) -> bool:
    """Do they all take effect after the use? An assignment's target stands before its value."""
    line = use.node.lineno
    is_read = isinstance(use.node.ctx, ast.Load) and not use.in_string
    return is_read and all(getattr(binding.node, "lineno", 0) >= line for binding in bindings)


class _Context(NamedTuple):
    scope: Scope
    top: ast.stmt
    function: Function | None = None
    in_annotation: bool = False
    is_type: bool = False  # A string here is code.
    in_string: bool = False
    # The string or f-string around. The parser's positions inside one are missing or unreliable.
    literal: ast.expr | None = None


_Steps = Iterable[tuple[ast.AST | None, _Context]]


class _Walk:
    """It keeps its own stack, as a long chain of operators would overflow Python's."""

    def __init__(self, file: PythonFile) -> None:
        self.file = file
        self.uses: list[Use] = []
        self.bindings: list[Binding] = []
        self.found_in_literals: set[int] = set()

    def names(self) -> Names:
        module = Scope(self.file.tree, None)
        waiting: list[tuple[ast.AST | None, _Context]]
        waiting = [(top, _Context(module, top)) for top in reversed(self.file.tree.body)]
        while waiting:
            node, context = waiting.pop()
            if node is not None:
                waiting += reversed([*_VISITS.get(type(node), _Walk.children)(self, node, context)])
        for binding in self.bindings:
            if binding.name in binding.scope.outer_names:
                binding.scope.owner_of(binding.name).bindings.setdefault(binding.name, []).append(binding)
        imports = {each.node: each for each in self.bindings if isinstance(each.node, ast.alias)}
        identifiers = frozenset([each.name for each in self.bindings] + [use.name for use in self.uses])
        return Names(module, self.uses, self.bindings, imports, identifiers)

    def bind(self, name: str, node: ast.AST, at: _Context, statement: ImportStatement | None = None) -> None:
        self.bindings.append(binding := Binding(name, node, statement, at.scope, at.top))
        if name not in at.scope.outer_names:
            at.scope.bindings.setdefault(name, []).append(binding)

    def children(self, node: ast.AST, at: _Context) -> _Steps:
        return [(child, at) for child in ast.iter_child_nodes(node)]

    def chain(self, outermost: ast.Name | ast.Attribute, at: _Context) -> _Steps:
        nodes: list[ast.expr] = [outermost]
        while isinstance(first := nodes[0], ast.Attribute):
            nodes.insert(0, first.value)
        if not isinstance(first, ast.Name):
            return [(first, at)]
        parts = tuple(map(last_name, nodes))
        if at.literal:
            start, ends = self.find(parts, at.literal, at.in_string)
        else:
            start, ends = self.file.start(first), tuple(map(self.file.end, nodes))
        if isinstance(first.ctx, ast.Store):
            self.bind(first.id, first, at)
        place = at.scope, at.top, at.function, at.in_annotation, at.in_string
        self.uses.append(Use(parts, start, ends, first, outermost, *place))
        return ()

    def find(self, parts: tuple[str, ...], literal: ast.expr, in_string: bool) -> tuple[int, tuple[int, ...]]:
        """The next place in a literal where the chain is code. If escapes hide it, an empty span."""
        start, chain = self.file.start(literal), r"\s*\.\s*".join(f"({part})" for part in parts)
        pattern = re.compile(rf"(?<![\w.]){chain}(?!\w|\s*\.\s*[^\W\d])")
        matches = [*pattern.finditer(self.file.text, start, self.file.end(literal))]
        for match in (each for each in matches if each.start() not in self.found_in_literals):
            if in_string or len(matches) == 1 or _is_variable(self.file, literal, match.start()):
                self.found_in_literals.add(match.start())
                return match.start(), tuple(match.end(group + 1) for group in range(len(parts)))
        return start, (start,) * len(parts)

    def constant(self, node: ast.Constant, at: _Context) -> _Steps:
        if not (at.is_type and isinstance(node.value, str)):
            return ()
        inner = parse_file("", f"({node.value}\n)")
        at = at._replace(in_annotation=True, in_string=True, literal=at.literal or node)
        return self.children(inner.tree, at) if inner else ()

    def f_string(self, node: ast.JoinedStr, at: _Context) -> _Steps:
        return self.children(node, at._replace(is_type=False, literal=at.literal or node))

    def subscript(self, node: ast.Subscript, at: _Context) -> _Steps:
        generic = last_name(node.value)
        as_type = at._replace(is_type=generic != "Literal" and (at.is_type or generic in _GENERICS))
        if generic == "Annotated" and isinstance(node.slice, ast.Tuple) and node.slice.elts:
            first, *notes = node.slice.elts
            return [(node.value, at), (first, as_type), *((n, at._replace(is_type=False)) for n in notes)]
        return [(node.value, at), (node.slice, as_type)]

    def call(self, node: ast.Call, at: _Context) -> _Steps:
        types: list[ast.AST] = []
        if (function := last_name(node.func)) in _TYPE_CALLS:
            types += *node.args[_TYPE_CALLS[function]], *(k for k in node.keywords if k.arg == "bound")
        elif not at.is_type:
            return self.children(node, at)
        return [(child, at._replace(is_type=child in types)) for child in ast.iter_child_nodes(node)]

    def annotated(self, node: ast.AnnAssign, at: _Context) -> _Steps:
        value = at._replace(is_type=last_name(node.annotation) == "TypeAlias")
        return [(node.target, at), (node.annotation, _annotation(at)), (node.value, value)]

    def function(self, node: Function, at: _Context) -> Iterator[tuple[ast.AST | None, _Context]]:
        generic = self.generic(node, at)
        inside = at._replace(scope=Scope(node, generic.scope), function=at.function or node, is_type=False)
        given = node.args
        yield from ((default, at) for default in (*given.defaults, *given.kw_defaults))
        for each in filter(
            None, (*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg)
        ):
            self.bind(each.arg, each, inside)
            yield each.annotation, _annotation(generic)
        if isinstance(node, ast.Lambda):
            yield node.body, inside
        else:
            yield node.returns, _annotation(generic)
            yield from _type_parameters(node, generic)
            yield from self.definition(node, at, inside)

    def class_(self, node: ast.ClassDef, at: _Context) -> _Steps:
        generic = self.generic(node, at)
        bases = [(base, generic) for base in (*node.bases, *node.keywords)]
        inside = at._replace(scope=Scope(node, generic.scope))
        return [*_type_parameters(node, generic), *bases, *self.definition(node, at, inside)]

    def type_alias(self, node: Any, at: _Context) -> _Steps:
        generic = self.generic(node, at)
        return [(node.name, at), *_type_parameters(node, generic), (node.value, _annotation(generic))]

    def generic(self, node: ast.AST, at: _Context) -> _Context:
        """Where a definition's type parameters are bound, if it has any."""
        parameters = getattr(node, "type_params", ())
        inside = at._replace(scope=Scope(parameters[0], at.scope)) if parameters else at
        for parameter in parameters:
            self.bind(parameter.name, parameter, inside)
        return inside

    def definition(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, at: _Context, inside: _Context
    ) -> _Steps:
        self.bind(node.name, node, at)
        outside = [(each, at) for each in node.decorator_list]
        return [*outside, *((statement, inside) for statement in node.body)]

    def comprehension(self, node: _Comprehension, at: _Context) -> _Steps:
        inside, first = at._replace(scope=Scope(node, at.scope)), node.generators[0]
        rest = [child for child in ast.iter_child_nodes(node) if child is not first]
        return [(first.iter, at), *((child, inside) for child in (first.target, *first.ifs, *rest))]

    def walrus(self, node: ast.NamedExpr, at: _Context) -> _Steps:
        scope = at.scope
        while scope.parent and isinstance(scope.node, _Comprehension):
            scope = scope.parent
        return [(node.target, at._replace(scope=scope)), (node.value, at)]

    def import_(self, node: ImportStatement, at: _Context) -> _Steps:
        for alias in node.names:
            self.bind(bound_name(alias), alias, at, node)
        return ()

    def outer(self, node: ast.Global | ast.Nonlocal, at: _Context) -> _Steps:
        if at.scope.parent:
            at.scope.outer_names |= dict.fromkeys(node.names, isinstance(node, ast.Global))
        return ()

    def capture(self, node: ast.AST, at: _Context) -> _Steps:
        if name := getattr(node, "name", None) or getattr(node, "rest", None):
            self.bind(name, node, at)
        return self.children(node, at)


def _annotation(at: _Context) -> _Context:
    return at._replace(in_annotation=True, is_type=True)


def _type_parameters(node: ast.AST, at: _Context) -> _Steps:
    return [(each, _annotation(at)) for each in getattr(node, "type_params", ())]


def _is_variable(file: PythonFile, f_string: ast.expr, offset: int) -> bool:
    """Is the word at this offset code, and not text? To find out, we mark it and ask the parser."""
    before, after = file.text[file.start(f_string) : offset], file.text[offset : file.end(f_string)]
    marked = parse_file("", f"({before}{_MARK}{after})")
    nodes = ast.walk(marked.tree) if marked else ()
    return any(isinstance(node, ast.Name) and node.id.startswith(_MARK) for node in nodes)


_VISITS: dict[type, Callable[[_Walk, Any, _Context], _Steps]] = {
    **dict.fromkeys((ast.Name, ast.Attribute), _Walk.chain),
    **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda), _Walk.function),
    **dict.fromkeys((ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp), _Walk.comprehension),
    **dict.fromkeys((ast.Import, ast.ImportFrom), _Walk.import_),
    **dict.fromkeys((ast.Global, ast.Nonlocal), _Walk.outer),
    **dict.fromkeys((ast.ExceptHandler, ast.MatchAs, ast.MatchStar, ast.MatchMapping), _Walk.capture),
    ast.Constant: _Walk.constant,
    ast.JoinedStr: _Walk.f_string,
    ast.Subscript: _Walk.subscript,
    ast.Call: _Walk.call,
    ast.AnnAssign: _Walk.annotated,
    ast.ClassDef: _Walk.class_,
    ast.NamedExpr: _Walk.walrus,
}
if sys.version_info >= (3, 12):
    _VISITS[ast.TypeAlias] = _Walk.type_alias
