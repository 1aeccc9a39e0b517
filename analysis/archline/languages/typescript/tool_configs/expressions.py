"""Works out the values of expressions in a settings file from its syntax tree.

It knows literals, constants, imports from nearby files, Node's functions for paths, and functions that only
return an expression. All else is None.
"""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping

from msgspec import Struct
from tree_sitter import Node, Parser

from archline.graph.paths import parent
from archline.languages.protocol import View
from archline.languages.typescript.grammars import grammar_of
from archline.languages.typescript.suffix_lookup import any_file, suffix_of, workspace_path
from archline.languages.typescript.tool_configs.values import (
    UNKNOWN_KEY,
    Literal,
    RegExp,
    Text,
    Value,
    absolute,
    combined,
    member,
    resolved,
)
from archline.languages.typescript.tree_queries import FUNCTIONS, WRAPPERS, operands, variables_in, written

_LARGEST = 200_000  # A larger file is a bundle, whatever its name.
# Constants can refer to each other in a circle, or double in size at each step.
_DEEPEST = 40
_MOST_STEPS = 20_000
_LONGEST_VALUE = 5000
_ESCAPE = re.compile(r"\\([\\'\"`/])")
_UNCHANGED_BY = ("fileURLToPath", "pathToFileURL", "normalize", "normalizePath", "realpathSync", "freeze")

_Arguments = Mapping[str, Value]  # Those of the functions that are being called, by parameter.


class Script(Struct, frozen=True):
    path: str
    text: str
    root: Node


class _Foreign(Struct, frozen=True):
    """A global or a part of a library, known only by its last name, as `join` is in `path.posix.join`."""

    name: str
    start: str | None = None  # The folder of one that comes from Nuxt's `createResolver`.


class _Function(Struct, frozen=True):
    script: Script
    node: Node
    arguments: _Arguments


class Evaluator:
    """`folder` is the one in which the tool runs."""

    def __init__(self, view: View, folder: str) -> None:
        self._view, self._folder = view, absolute(folder)
        self._scripts: dict[str, Script] = {}
        self._depth = self._steps = 0

    def script(self, path: str) -> Script:
        if path not in self._scripts:
            text = self._view.text(path) or ""
            text = text if len(text) <= _LARGEST else ""
            tree = Parser(grammar_of(suffix_of(path))).parse(text.encode(errors="replace"))
            self._scripts[path] = Script(path, text, tree.root_node)
        return self._scripts[path]

    def value(self, script: Script, node: Node | None, arguments: _Arguments | None = None) -> Value:
        return None if node is None else self._limited(lambda: self._value(script, node, arguments or {}))

    def _limited(self, evaluate: Callable[[], Value]) -> Value:
        self._steps += 1
        if self._depth > _DEEPEST or self._steps > _MOST_STEPS:
            return None
        self._depth += 1
        value = evaluate()
        self._depth -= 1
        sized = value.value if isinstance(value, Text) else value
        return None if isinstance(sized, str | list) and len(sized) > _LONGEST_VALUE else value

    def exported(self, script: Script, name: str) -> Value:
        """With `default`, also what is assigned to `module.exports`."""
        for statement in script.root.named_children:
            if statement.type == "export_statement":
                if name == "default" and (value := statement.child_by_field_name("value")):
                    return self.value(script, value)
                if name != "default" and re.search(rf"\b{re.escape(name)}\b", written(statement)):
                    return self._variable(script, statement, name, {})
            for assignment in operands(statement)[:1] if statement.type == "expression_statement" else ():
                target, value = map(assignment.child_by_field_name, ("left", "right"))
                if written(target) == "module.exports":
                    whole = self.value(script, value)
                    return whole if name == "default" else member(whole, name)
                if written(target).removeprefix("module.") == f"exports.{name}":
                    return self.value(script, value)
        return None

    def _value(self, script: Script, node: Node, arguments: _Arguments) -> Value:
        def field(name: str) -> Value:
            return self.value(script, node.child_by_field_name(name), arguments)

        match node.type:
            case "string" | "template_string":
                return self._string(script, node, arguments)
            case "regex":
                return RegExp(written(node.child_by_field_name("pattern")))
            case "true" | "false":
                return node.type == "true"
            case "identifier" | "shorthand_property_identifier":
                return self._variable(script, node, written(node), arguments)
            case "object":
                return self._object(script, node, arguments)
            case "array":
                return self._list(script, node, arguments)
            case "member_expression" if written(node.child_by_field_name("object")) == "import.meta":
                return _own_place(script, written(node.child_by_field_name("property")))
            case "member_expression":
                return self._member(field("object"), written(node.child_by_field_name("property")))
            case "call_expression" | "new_expression":
                given = self._list(script, node.child_by_field_name("arguments"), arguments)
                callee = field("function" if node.type == "call_expression" else "constructor")
                return self._call(script, callee, given)
            case "binary_expression":
                return _operation(
                    written(node.child_by_field_name("operator")), field("left"), field("right")
                )
            case "ternary_expression":
                return _either(field("consequence"), field("alternative"))
            case kind if kind in FUNCTIONS:
                return _Function(script, node, arguments)
            case kind if kind in WRAPPERS or kind == "await_expression":
                return self.value(script, next(iter(operands(node)), None), arguments)
        return None

    def _string(self, script: Script, node: Node, arguments: _Arguments) -> Value:
        if not any(part.type == "template_substitution" for part in node.named_children):
            literal = Literal(script.path, node.start_byte + 1, node.end_byte - 1)
            return Text(_ESCAPE.sub(r"\1", written(node)[1:-1]), literal)
        text: Value = Text("")
        for part in node.named_children:
            is_fixed = part.type != "template_substitution"
            inner = None if is_fixed else self.value(script, next(iter(operands(part)), None), arguments)
            text = _operation(
                "+", text, Text(written(part), Literal(script.path, *part.byte_range)) if is_fixed else inner
            )
        return text

    def _object(self, script: Script, node: Node, arguments: _Arguments) -> Value:
        found: dict[str, Value] = {}
        for item in operands(node):
            if item.type == "spread_element":
                spread = self.value(script, next(iter(operands(item)), None), arguments)
                found |= spread if isinstance(spread, dict) else dict.fromkeys([UNKNOWN_KEY] * _adds(item))
            elif item.type == "shorthand_property_identifier":
                found[written(item)] = self.value(script, item, arguments)
            elif key := item.child_by_field_name("key"):
                is_computed = key.type == "computed_property_name"
                name = Text(written(key)) if "identifier" in key.type else None
                text = name or self.value(script, operands(key)[0] if is_computed else key, arguments)
                value = self.value(script, item.child_by_field_name("value"), arguments)
                found[text.value if isinstance(text, Text) else UNKNOWN_KEY] = value
        return found

    def _list(self, script: Script, node: Node | None, arguments: _Arguments) -> list[Value]:
        found: list[Value] = []
        for item in operands(node) if node else ():
            if item.type == "spread_element":
                spread = self.value(script, next(iter(operands(item)), None), arguments)
                found += spread if isinstance(spread, list) else [None] * _adds(item)
            else:
                found.append(self.value(script, item, arguments))
        return found

    def _member(self, holder: Value, name: str) -> Value:
        match holder:
            case Script():
                return self._limited(lambda: self.exported(holder, name))
            case _Foreign():
                return _Foreign("require.resolve" if (holder.name, name) == ("require", "resolve") else name)
            case Text():
                return holder if name in ("pathname", "href") else None
        return member(holder, name)

    def _variable(self, script: Script, node: Node, name: str, arguments: _Arguments) -> Value:
        if name in ("__dirname", "__filename"):  # An ES module defines these itself, to mean the same.
            return _own_place(script, name.removeprefix("__"))
        scope = None if name == "require" else node.parent
        while scope:
            if scope.type in FUNCTIONS and name in map(written, _parameters(scope)):
                return arguments.get(name)
            for variable in _declared_in(scope) if scope.type in ("program", "statement_block") else ():
                if written(variable) == name:
                    return _with_later_changes(script, name, self._bound(script, variable, arguments))
            scope = scope.parent
        return _Foreign(name)

    def _bound(self, script: Script, variable: Node, arguments: _Arguments) -> Value:
        """The value that a declaration, or a pattern in one, gives to this node."""
        holder = variable.parent
        if holder is None:
            return None
        match holder.type:
            case "function_declaration":
                return _Function(script, holder, arguments)
            case "variable_declarator":
                return self.value(script, holder.child_by_field_name("value"), arguments)
            case "object_pattern":
                key = written(variable.child_by_field_name("key") or variable)
                return self._member(self._bound(script, holder, arguments), key)
            case "pair_pattern":
                return self._bound(script, holder, arguments)
            case "import_specifier" | "import_clause" | "namespace_import":
                statement = holder
                while statement.parent and statement.type != "import_statement":
                    statement = statement.parent
                module = self._module(script, written(statement.child_by_field_name("source"))[1:-1])
                name = written(holder.child_by_field_name("name")) or "default"
                return module if holder.type == "namespace_import" else self._member(module, name)
        return None

    def _module(self, script: Script, specifier: str) -> Value:
        if not specifier.startswith("."):
            return _Foreign(specifier)
        file = imported_file(self._view, script.path, specifier)
        return self.script(file) if file else None

    def _call(self, script: Script, callee: Value, given: list[Value]) -> Value:
        if isinstance(callee, _Function):
            bound = dict(zip(map(written, _parameters(callee.node)), given, strict=False))
            return self.value(callee.script, _returned(callee.node), {**callee.arguments, **bound})
        if not isinstance(callee, _Foreign):
            return None
        if given and (callee.name in _UNCHANGED_BY or callee.name.startswith("define")):
            return given[0]
        parts = [each for each in given if isinstance(each, Text)]
        return self._node_function(script, callee, parts) if len(parts) == len(given) else None

    def _node_function(self, script: Script, callee: _Foreign, parts: list[Text]) -> Value:
        match callee.name, parts:
            case (("resolve" | "cwd"), _):
                return resolved(callee.start or self._folder, parts)
            case "join", _:
                path = "/".join(each.value for each in parts)
                return combined(posixpath.normpath(path) + "/" * path.endswith("/"), parts)
            case "dirname", [path]:
                return Text(posixpath.dirname(path.value.rstrip("/")))
            case "URL", [path, base]:
                url = resolved(posixpath.dirname(base.value), [path])
                is_folder = posixpath.basename(path.value) in ("", ".", "..")
                return Text(url.value + "/" * is_folder, url.last_literal)
            case "createResolver", [base]:
                is_file = base.value == absolute(script.path)
                return {"resolve": _Foreign("resolve", parent(base.value) if is_file else base.value)}
            case "require.resolve", [path]:
                return resolved(absolute(parent(script.path)), parts) if path.value.startswith(".") else path
            case "require", [path]:
                module = self._module(script, path.value)
                return (self.exported(module, "default") or module) if isinstance(module, Script) else module
            case "RegExp", [source, *_]:
                return RegExp(source.value)
        return None


def imported_file(view: View, path: str, specifier: str) -> str | None:
    """The source that a relative specifier in a settings file names."""
    place = workspace_path(view, parent(path), specifier)
    return None if place is None else any_file(view, place) or any_file(view, f"{place}/index")


def _own_place(script: Script, name: str) -> Value:
    places = {"url": script.path, "filename": script.path, "dirname": parent(script.path)}
    return Text(absolute(places[name])) if name in places else None


def _operation(operator: str, left: Value, right: Value) -> Value:
    if operator == "+" and isinstance(left, Text) and isinstance(right, Text):
        return combined(left.value + right.value, [left, right])
    if operator in ("||", "??") and isinstance(left, Text | dict | list):
        return left
    return right if operator in ("&&", "||", "??") else None


def _either(first: Value, second: Value) -> Value:
    """What holds under any condition counts. A key with a value for each is as good as computed."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first | second | {key: _either(first[key], second[key]) for key in first if key in second}
    if isinstance(first, list) and isinstance(second, list):
        return first + second
    is_same = isinstance(first, Text) and isinstance(second, Text) and first.value == second.value
    return first if is_same else None


def _adds(spread: Node) -> bool:
    """A hook that writes `...config.resolve.alias` only keeps what the tool had."""
    return re.search(r"\.(?:alias|modules)\b", written(spread)) is None


def _with_later_changes(script: Script, name: str, value: Value) -> Value:
    word = re.escape(name)
    change = rf"(?<![\w$.]){word}(?:\[[^\n]*?\]\s*=(?!=)|\.(?:push|unshift)\()|\bassign\({word}\b"
    if not isinstance(value, dict | list) or not re.search(change, script.text):
        return value
    return value | {UNKNOWN_KEY: None} if isinstance(value, dict) else [*value, None]


def _parameters(function: Node) -> list[Node]:
    listed = function.child_by_field_name("parameters") or function.child_by_field_name("parameter")
    return sorted(variables_in(listed), key=lambda each: each.start_byte)


def _returned(function: Node) -> Node | None:
    """The result of a function that only declares some names and returns."""
    body = function.child_by_field_name("body")
    if body is None or body.type != "statement_block":
        return body
    statements = [each for each in operands(body) if not each.type.endswith("_declaration")]
    is_plain = len(statements) == 1 and statements[0].type == "return_statement"
    return next(iter(operands(statements[0])), None) if is_plain else None


def _declared_in(block: Node) -> Iterator[Node]:
    """The names that the statements of a block declare or import."""
    for node in block.named_children:
        if node.type in ("function_declaration", "variable_declarator"):
            yield from variables_in(node.child_by_field_name("name"))
        elif node.type == "import_specifier":
            yield node.named_children[-1]
        elif node.type == "identifier" and "import" in block.type:
            yield node
        elif "import" in node.type or node.type in (
            "export_statement",
            "lexical_declaration",
            "variable_declaration",
        ):
            yield from _declared_in(node)
