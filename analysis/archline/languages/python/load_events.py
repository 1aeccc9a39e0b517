"""Reduces Python code to what it does as it runs. Imports stay as written, for `load_semantics` to link."""

import ast
import builtins
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from archline.languages.load_events import LISTING, OWN, Bind, BindAll, Function, Listing, Name, Read
from archline.languages.python import load_calls, statements
from archline.languages.python.import_kinds import truth_at_run_time
from archline.languages.python.scanner import scan_imports

IMPORT_ERROR = "ImportError"
LOOKUP_ERROR = "AttributeError"  # Or `NameError`. We take a handler of either to catch both.
_EVERY_ERROR = frozenset({IMPORT_ERROR, LOOKUP_ERROR})
_CAUGHT_BY = {
    "BaseException": _EVERY_ERROR,
    "Exception": _EVERY_ERROR,
    "ImportError": frozenset({IMPORT_ERROR}),
    "AttributeError": frozenset({LOOKUP_ERROR}),
    "NameError": frozenset({LOOKUP_ERROR}),
}
_BUILTINS = frozenset(dir(builtins))
_BINDS_ANY_NAME = ("globals", "exec")
# These run a lambda that they are given. Other functions mostly keep it for later.
_CALLING_BACK = frozenset({"filter", "map", "max", "min", "reduce", "sort", "sorted"})
_MAY_BE_BOUND = re.compile(r"(?m)\b(?:def|class|type|as|for)[ \t]++(\w++)|\b(\w++)[ \t]*+(?::[^=\n]*+)?=")
_GLOBALS = re.compile(r"global[ \t]++(\w++(?:[ \t]*+,[ \t]*+\w++)*+)[ \t]*+[\n#;]")
# That of a function, with no dotted name and no call. Most are so, and need not be parsed.
_PLAIN_HEADER = re.compile(r"[ \t]*+(?:async[ \t]++)?def[ \t]++(\w++)\([^.()#]*+\)[^.():#]*+:")
_OWN_METACLASS = re.compile(r"\bmetaclass\s*+=\s*+(?!(?:abc\.)?ABCMeta\b)")
_LONG = 600  # Characters.
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Clause(Struct, frozen=True, gc=False, tag=True, array_like=True):
    """An import of one module, as written."""

    module: str
    names: tuple[str, ...]
    aliases: tuple[str, ...]  # What each name, or else the module, is bound to. "" if it has no `as`.
    binds: bool = True  # Not in a class, whose names are its own.


class Annotation(Struct, frozen=True, gc=False, tag=True, array_like=True):
    """A read that happens only where annotations are evaluated at once."""

    read: Read


class Block(Struct, frozen=True, gc=False, tag=True, array_like=True):
    """Becomes an `Attempt` if it catches anything, and else a `Maybe`."""

    actions: "Actions"
    catches: frozenset[str] = frozenset()
    recovery: "Actions" = ()
    otherwise: "Actions" = ()
    is_optional: bool = False


Action = Clause | Annotation | Block | Read | Bind | BindAll
Actions = tuple[Action, ...]


@lru_cache(128)  # The states of one workspace, real and imagined, share most of their texts.
def module_actions(text: str) -> Actions:
    # A function may bind these at any time, and to anything.
    shared = [name.strip() for names in _GLOBALS.findall(text) for name in names.split(",")]
    actions = (
        Bind(each.name) if isinstance(each, Bind) and each.name in shared else each
        for each in _block_actions(text)
    )
    methods = (Bind(OWN + name, Function(code)) for name, code in load_calls.methods_called(text).items())
    return (*map(Bind, shared), *methods, *actions)


@lru_cache(256)
def call_actions(source: str) -> Actions:
    """What a call of this function does. That of a generator or a coroutine does nothing yet."""
    match statements.parse(source):
        case [ast.FunctionDef() as function]:
            nodes = list(ast.walk(function))
            if not any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes):
                own = {name for node in nodes[1:] for name in _declared_by(node)}
                return _in_own_scope(_bounded(function.body), own, is_function=True)
    return ()


def _block_actions(block: str) -> Actions:
    actions: list[Action] = []
    is_decorated = False
    for statement in statements.split(block):
        actions += _statement_actions(statement, is_decorated)
        is_decorated = statement.lstrip().startswith("@")
    return tuple(actions)


def _statement_actions(statement: str, is_decorated: bool) -> Actions:
    if plain := _PLAIN_HEADER.match(statement):
        return (Bind(plain[1], None if is_decorated else Function(statement)),)
    if not statements.is_definition(statement):
        return _cached(statement)
    header, body = statements.header_and_body(statement)
    *actions, bind = _cached(header)
    if not isinstance(bind, Bind):
        return (*actions, bind)
    value: Function | None = Function(statement)
    if header.lstrip().startswith("class"):
        inner = _block_actions(body)
        members = {each.name: each.value for each in inner if isinstance(each, Bind)}
        actions += _in_own_scope(inner, set(bound_names(inner)))
        may_skip_init = "__new__" in members or _OWN_METACLASS.search(header)
        value = made if isinstance(made := members.get("__init__"), Function) and not may_skip_init else None
    # A decorator can put anything in the place of what it is given.
    return (*actions, Bind(bind.name, None if is_decorated else value))


def _cached(code: str) -> Actions:
    """Few long statements are kept, as each keystroke in one adds a copy."""
    return (_short_actions if len(code) < _LONG else _long_actions)(code)


def _code_actions(code: str) -> Actions:
    """Those of a statement, a decorator or the header of a definition, which end with its binding."""
    if code.lstrip().startswith("@"):
        return _bounded(statements.parse(f"{code}\n{_indent(code)}def _(): ...") or ())[:-1]
    if statements.is_definition(code):
        parsed = statements.parse(f"{code}\n{_indent(code)} ...") or statements.parse(code)
        return _bounded(parsed) if parsed else _guessed(code.partition("(")[0])
    return _guessed(code) if (parsed := statements.parse(code)) is None else _bounded(parsed)


_short_actions, _long_actions = lru_cache(1 << 13)(_code_actions), lru_cache(64)(_code_actions)


def _indent(statement: str) -> str:
    return statement[: len(statement) - len(statement.lstrip(" \t"))]


def _guessed(broken: str) -> Actions:
    """Code that cannot be parsed may run its imports, and bind whatever it seems to."""
    clauses = [Clause(module, names, ("",), False) for module, names, _ in scan_imports("", broken)[1]]
    names = [keyword or assigned for keyword, assigned in _MAY_BE_BOUND.findall(broken)]
    names += re.findall(r"\w+", broken) if "import" in broken else ()
    return Block(tuple(clauses)), *map(Bind, names)


def bound_names(actions: Iterable[Action]) -> Iterator[str]:
    for action in actions:
        if isinstance(action, Bind):
            yield action.name
        elif isinstance(action, Clause) and action.binds:
            written = action.names or (action.module.partition(".")[0],)
            yield from (alias or name for name, alias in zip(written, action.aliases, strict=True))
        elif isinstance(action, Block):
            yield from bound_names((*action.actions, *action.recovery, *action.otherwise))


def _declared_by(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Name(id=variable, ctx=ast.Store()) | ast.arg(arg=variable):
            yield variable
        case ast.alias():  # The linker follows what an import binds.
            return
        case _ if isinstance(name := getattr(node, "name", None), str):  # A definition, handler or pattern.
            yield name


def _in_own_scope(actions: Actions, own: Container[str], is_function: bool = False) -> Actions:
    """What the body of a class or a function does to others. Its own names hide those of the module."""
    kept: list[Action] = []
    for action in actions:
        match action:
            case Clause(module, names, aliases):
                kept.append(Clause(module, names, aliases, is_function and action.binds))
            case Block(inner, catches, recovery, otherwise):
                parts = [_in_own_scope(each, own, is_function) for each in (inner, recovery, otherwise)]
                kept.append(Block(parts[0], catches, parts[1], parts[2], action.is_optional))
            case Read(name) if name.parts[0] not in own:
                kept.append(action)
            case Annotation(read) if not is_function and read.name.parts[0] not in own:
                kept.append(action)
    return tuple(kept)


def _bounded(body: Sequence[ast.stmt]) -> Actions:
    try:
        return _body(body)
    except RecursionError:  # Only a generated `elif` chain or sum is nested so deeply.
        return (BindAll(None),)


def _body(body: Sequence[ast.stmt]) -> Actions:
    actions: list[Action] = []
    for index, node in enumerate(body):
        actions += _statement(node)
        if isinstance(node, ast.Return | ast.Raise):
            break
        if _may_return(node):
            return (*actions, Block(_body(body[index + 1 :])))
    return tuple(actions)


def _may_return(node: ast.AST) -> bool:
    if isinstance(node, (*_FUNCTIONS, ast.ClassDef, ast.expr)):
        return False
    return isinstance(node, ast.Return) or any(map(_may_return, ast.iter_child_nodes(node)))


def _has_items(source: ast.expr) -> bool:
    """Does a loop over it surely run?"""
    match source:
        case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
            return not all(isinstance(item, ast.Starred) for item in items)
        case ast.Constant(value=str(text)):
            return bool(text)
        case ast.Call(func=ast.Name(id="range"), args=[ast.Constant(value=int(count))]):
            return count > 0
    return False


def _first_pass(body: Sequence[ast.stmt]) -> Actions:
    """What a loop's body surely does: all before the first statement that may leave it."""
    leaving = (ast.Break, ast.Continue, ast.Return)
    sure = takewhile(lambda node: not any(isinstance(each, leaving) for each in ast.walk(node)), body)
    return _body(list(sure))


def _statement(node: ast.stmt) -> Iterator[Action]:
    match node:
        case ast.Import(names=items):
            yield from (Clause(item.name, (), (item.asname or "",)) for item in items)
        case ast.ImportFrom(module=module, names=items, level=level):
            names, aliases = zip(*[(item.name, item.asname or "") for item in items], strict=True)
            yield Clause("." * level + (module or ""), names, aliases)
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            yield from _definition(node)
        case ast.Assign(targets=targets, value=value):
            yield from _assignment(targets, value)
        case ast.AnnAssign(target=target, annotation=annotation, value=value):
            yield from _assignment([target], value) if value else ()
            yield from _annotations(annotation)
        case ast.AugAssign(target=target, value=value):
            yield from _expressions(value)
            yield from _assignment([target], None)
        case ast.If():
            yield from _condition(node)
        case ast.Try() | ast.TryStar():
            yield from _attempt(node)
        case ast.With():
            yield from _context(node)
        case ast.For(target=target, iter=source):
            yield from _expressions(source)
            if _has_items(source):
                yield from (*_assignment([target], None), *_first_pass(node.body))
            yield Block((*_assignment([target], None), *_body(node.body), *_body(node.orelse)))
        case ast.While(test=test):
            yield from _expressions(test)
            yield from _first_pass(node.body) if isinstance(test, ast.Constant) and test.value else ()
            yield Block((*_body(node.body), *_body(node.orelse)))
        case ast.Match(subject=subject, cases=cases):
            yield from _expressions(subject)
            yield from (Block(_body(case.body)) for case in cases)
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id="__all__")))):
            yield Bind(LISTING)
        case ast.Expr(value=value) | ast.Return(value=value):
            yield from _expressions(value)
        case _ if isinstance(alias := getattr(node, "name", None), ast.Name):  # A `type` statement.
            yield Bind(alias.id)


def _definition(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> Iterator[Action]:
    for decorator in node.decorator_list:
        yield from _expression(decorator, is_call=True)
    if isinstance(node, ast.ClassDef):
        yield from _expressions(*node.bases, *node.keywords)
        inner = _body(node.body)
        yield from _in_own_scope(inner, set(bound_names(inner)))
    else:
        given = node.args
        parameters = (*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg)
        yield from _expressions(*given.defaults, *given.kw_defaults)
        yield from _annotations(*[each.annotation for each in parameters if each], node.returns)
    yield Bind(node.name)


def _assignment(targets: Sequence[ast.expr], value: ast.expr | None) -> Iterator[Action]:
    yield from _expressions(value)
    for target in targets:
        match target:
            case ast.Name(id="__all__"):
                yield from (Bind("__all__"), Bind(LISTING, _listing(value)))
            case ast.Name(id=name):
                parts = _dotted(value)
                yield Bind(name, Name(parts) if parts and parts[0] != name else None)
            case ast.Tuple(elts=inner) | ast.List(elts=inner):
                yield from _assignment(inner, None)
            case ast.Starred(value=rest):
                yield from _assignment([rest], None)
            case ast.Attribute(value=owner) | ast.Subscript(value=owner):
                yield from _expression(owner)


def _listing(value: ast.expr | None) -> Listing | None:
    if not isinstance(value, ast.List | ast.Tuple):
        return None
    names = tuple(str(each.value) for each in value.elts if isinstance(each, ast.Constant))
    return Listing(names) if len(names) == len(value.elts) else None


def _condition(node: ast.If) -> Iterator[Action]:
    match node.test:
        case ast.Compare(
            left=ast.Name(id="__name__"), ops=[ast.Eq()], comparators=[ast.Constant("__main__")]
        ):
            truth: bool | None = False
        case ast.Constant(value=value):
            truth = bool(value)
        case test:
            truth = truth_at_run_time(test)
    if truth is None:
        yield from _expression(node.test)
        # A test of Python's version or platform may hold wherever the project runs.
        is_optional = not node.orelse and all(_dotted(each)[:1] != ("sys",) for each in ast.walk(node.test))
        yield from (Block(_body(node.body), is_optional=is_optional), Block(_body(node.orelse)))
    else:
        yield from _body(node.body if truth else node.orelse)


def _attempt(node: ast.Try | ast.TryStar) -> Iterator[Action]:
    # A handler that ends by raising saves nothing.
    handlers = [each for each in node.handlers if not isinstance(each.body[-1], ast.Raise)]
    catching = [each for each in handlers if _caught_by(each.type)]
    tried, rest = _until_raised(node.body) if handlers else _body(node.body), _body(node.orelse)
    rest = (Block(rest),) if handlers and rest else rest
    if catching:
        catches = frozenset().union(*[_caught_by(each.type) for each in catching])
        recovery = tuple(Block(_body(each.body)) for each in catching)
        yield Block(tried, catches, recovery[0].actions if len(catching) == 1 else recovery, rest)
    else:
        yield from (*tried, *rest)
    yield from (Block(_body(each.body)) for each in handlers)  # Another error may run any of them.
    yield from _body(node.finalbody)


def _until_raised(body: Sequence[ast.stmt]) -> Actions:
    """An error that is caught may cut the body short, so all is in doubt after its first import or call."""
    is_simple = not hasattr(body[0], "body")
    actions, first = _body(body), _body(body[:1]) if is_simple else ()
    risky = (
        count
        for count, each in enumerate(first, 1)
        if isinstance(each, Clause) or (isinstance(each, Read) and each.is_call)
    )
    sure = next(risky, len(first))
    return (*actions[:sure], Block(actions[sure:])) if actions[sure:] else actions


def _caught_by(errors: ast.expr | None) -> frozenset[str]:
    if isinstance(errors, ast.Tuple):
        return frozenset().union(*map(_caught_by, errors.elts))
    parts = _dotted(errors)
    return _CAUGHT_BY.get(parts[-1], frozenset()) if parts else _EVERY_ERROR


def _context(node: ast.With) -> Iterator[Action]:
    caught: list[ast.expr] = []
    for item in node.items:
        yield from _assignment([item.optional_vars] if item.optional_vars else [], item.context_expr)
        match item.context_expr:
            case ast.Call(func=function, args=errors) if _dotted(function)[-1:] in (
                ("suppress",),
                ("raises",),
            ):
                caught += errors
    body = _until_raised(node.body) if caught else _body(node.body)
    catches = frozenset[str]().union(*map(_caught_by, caught))
    yield from (Block(body, catches),) if catches else body


def _annotations(*nodes: ast.expr | None) -> Iterator[Action]:
    return (Annotation(each) for each in _expressions(*nodes) if isinstance(each, Read))


def _expressions(*nodes: ast.AST | None) -> Iterator[Action]:
    for node in nodes:
        if node is not None and not isinstance(node, ast.Constant):
            yield from _expression(node)


def _expression(node: ast.AST, is_call: bool = False) -> Iterator[Action]:
    """The reads that happen when it is evaluated."""
    if parts := _dotted(node):
        if parts[0] not in _BUILTINS:
            yield Read(Name(parts), LOOKUP_ERROR, is_call)
        elif is_call and parts[0] in _BINDS_ANY_NAME:
            yield BindAll(None)
        return
    match node:
        case ast.Call(func=function, args=arguments, keywords=keywords):
            yield from _expressions(*arguments, *keywords)
            yield from _expression(function, is_call=True)
            if isinstance(function, ast.Attribute):  # It may be a method of this file's.
                yield Read(Name((OWN + function.attr,)), LOOKUP_ERROR, is_call=True, is_sure=False)
            for argument in (*arguments, *(each.value for each in keywords)):
                yield from _if_run(argument, function)
            match _dotted(function)[-1:], arguments:
                case ("import_module" | "__import__",), [ast.Constant(value=str(module)), *_]:
                    yield Clause(module, (), ("",), binds=False)
        case ast.BoolOp(values=[first, *rest]):
            yield from (*_expression(first), *_doubted(rest))
        case ast.IfExp(test=test, body=one, orelse=other):
            yield from (*_expression(test), *_doubted([one, other]))
        case (
            ast.ListComp(generators=[only]) | ast.SetComp(generators=[only]) | ast.DictComp(generators=[only])
        ) if _has_items(only.iter) and not only.ifs:
            yield from _expression(only.iter)
            made = _expressions(*[each for each in ast.iter_child_nodes(node) if each is not only])
            yield from _in_own_scope(tuple(made), set(bound_names(_assignment([only.target], None))))
        case ast.ListComp() | ast.SetComp() | ast.DictComp():
            yield from (*_expression(node.generators[0].iter), *_doubted(ast.iter_child_nodes(node)))
        case ast.GeneratorExp():
            yield from _expression(node.generators[0].iter)
        case ast.Lambda(args=given):
            yield from _expressions(*given.defaults, *given.kw_defaults)
        case ast.NamedExpr(target=target, value=value):
            yield from _assignment([target], value)
        case _:
            yield from _expressions(*ast.iter_child_nodes(node))


def _if_run(argument: ast.expr, function: ast.expr) -> Iterator[Read]:
    """What a lambda or a generator reads, if the function that is given it runs it at once."""
    is_called = isinstance(argument, ast.Lambda) and not _CALLING_BACK.isdisjoint(_dotted(function)[-1:])
    if is_called or isinstance(argument, ast.GeneratorExp):
        yield from _doubted(ast.iter_child_nodes(argument))


def _doubted(nodes: Iterable[ast.AST]) -> Iterator[Read]:
    """The reads of code that may not run, less those of its own variables."""
    nodes = list(nodes)
    reads = [each for each in _expressions(*nodes) if isinstance(each, Read)]
    own = {name for node in nodes for each in ast.walk(node) for name in _declared_by(each)} if reads else ()
    return (replace(each, is_sure=False) for each in reads if each.name.parts[0] not in own)


def _dotted(node: ast.AST | None) -> tuple[str, ...]:
    """The parts of `a.b.c`, or nothing for any other expression."""
    parts: list[str] = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return (node.id, *parts[::-1]) if isinstance(node, ast.Name) else ()
