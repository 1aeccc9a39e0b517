"""A file's top-level statements, grouped by the names that they declare."""

import ast
import re
from dataclasses import dataclass
from typing import NamedTuple

from archline.languages.python.rewriting.reading.parsing import ImportStatement, PythonFile
from archline.languages.python.rewriting.reading.scopes import Use, last_name, names_in
from archline.languages.text_edits import line_end

Def = ast.FunctionDef | ast.AsyncFunctionDef
Assignment = ast.Assign | ast.AnnAssign | ast.AugAssign

_LOGGER = re.compile(r"[\w.]*get_?logger\(__name__\)", re.IGNORECASE)


@dataclass(eq=False)
class Declared:
    """All the statements that bind a name. Names that one statement binds together are declared together."""

    names: tuple[str, ...]
    statements: list[ast.stmt]
    # A module's logger, or an import with a fallback. Code that moves away gets a copy of its own.
    is_per_file: bool = False


class TopLevel(NamedTuple):
    declared: list[Declared]
    by_name: dict[str, Declared]
    by_statement: dict[ast.stmt, Declared]
    uses: dict[ast.stmt, list[Use]]  # Only those of top-level names, builtins and imports.
    use_at: dict[ast.AST, Use]  # The same ones, by their whole dotted names.

    def uses_in(self, statements: list[ast.stmt]) -> list[Use]:
        return [use for statement in statements for use in self.uses[statement]]


def top_level(file: PythonFile) -> TopLevel:
    return file.derived(_top_level)


def _top_level(file: PythonFile) -> TopLevel:
    declared = _declared(file)
    uses: dict[ast.stmt, list[Use]] = {statement: [] for statement in file.tree.body}
    for use in names_in(file).uses:
        if is_global(use) or any(binding.statement for binding in use.bindings):
            uses[use.top].append(use)
    return TopLevel(
        declared,
        {name: each for each in declared for name in each.names},
        {statement: each for each in declared for statement in each.statements},
        uses,
        {use.outermost: use for each in uses.values() for use in each},
    )


def _declared(file: PythonFile) -> list[Declared]:
    module = names_in(file).module
    bound: dict[ast.stmt, list[str]] = {}
    for name, bindings in module.bindings.items():
        for binding in bindings:
            if binding.scope is module and not binding.statement and name != "__all__":
                bound.setdefault(binding.top, []).append(name)
    groups: dict[str, Declared] = {}
    previous: Declared | None = None
    for statement in file.tree.body:
        if statement in bound:
            earlier = dict.fromkeys(groups[name] for name in bound[statement] if name in groups)
            names = [*(name for each in earlier for name in each.names), *bound[statement]]
            statements = sorted((each for group in earlier for each in group.statements), key=file.start)
            previous = Declared(tuple(dict.fromkeys(names)), [*statements, statement])
            groups |= dict.fromkeys(names, previous)
        elif previous and _completes(statement, previous):
            previous.statements.append(statement)
        else:
            previous = None
    declared = sorted(dict.fromkeys(groups.values()), key=lambda each: file.start(each.statements[0]))
    for each in declared:
        first, *others = each.statements
        each.is_per_file = not others and (is_guarded_import(first) or _is_logger(file, first))
    return declared


def _completes(statement: ast.stmt, declared: Declared) -> bool:
    """As `save.alters_data = True` does, right after `save`."""
    return isinstance(statement, ast.Assign) and all(
        (root := root_name(target)) and root.id in declared.names for target in statement.targets
    )


def _is_logger(file: PythonFile, statement: ast.stmt) -> bool:
    value = statement.value if isinstance(statement, Assignment) else None
    return isinstance(value, ast.Call) and bool(_LOGGER.fullmatch(file.source(value)))


def is_guarded_import(statement: ast.stmt) -> bool:
    """An `if` or `try` that only imports, and perhaps sets a flag or a stand-in such as `None`."""
    if not isinstance(statement, ast.If | ast.Try):
        return False
    leaves = _leaves(statement)
    return any(isinstance(leaf, ImportStatement) for leaf in leaves) and all(
        isinstance(leaf, ImportStatement | ast.Pass | ast.Raise)
        or (
            isinstance(leaf, ast.Assign | ast.AnnAssign)
            and isinstance(leaf.value, ast.Constant | ast.Name)
            and all(isinstance(target, ast.Name) for target in targets_of(leaf))
        )
        for leaf in leaves
    )


def _leaves(statement: ast.stmt) -> list[ast.stmt]:
    if isinstance(statement, ast.If):
        inner = statement.body + statement.orelse
    elif isinstance(statement, ast.Try):
        recovery = [each for handler in statement.handlers for each in handler.body]
        inner = statement.body + recovery + statement.orelse + statement.finalbody
    else:
        return [statement]
    return [leaf for each in inner for leaf in _leaves(each)]


def names_bound_by(file: PythonFile, statements: list[ast.stmt]) -> set[str]:
    """The top-level names that these top-level statements bind."""
    bindings = names_in(file).module.bindings
    return {name for name, found in bindings.items() if any(each.top in statements for each in found)}


def is_global(use: Use) -> bool:
    """Is it looked up in the module, and then among the builtins?"""
    return not use.owner.parent or (
        use.owner.bindings.get(use.name) is not use.bindings and _is_outermost(use)
    )


def _is_outermost(use: Use) -> bool:
    """For a name that a class body reads before it has bound it: is the next one out the module's?"""
    outside = use.owner.parent
    return outside is not None and not outside.owner_of(use.name).parent


def is_assigned(use: Use) -> bool:
    """Is the last part bound anew, or deleted?"""
    return not isinstance(use.outermost.ctx, ast.Load)


def targets_of(statement: ast.stmt) -> list[ast.expr]:
    if isinstance(statement, ast.Assign | ast.Delete):
        return statement.targets
    return [statement.target] if isinstance(statement, ast.AnnAssign | ast.AugAssign) else []


def root_name(node: ast.expr) -> ast.Name | None:
    """`a`, for `a.b[c]().d`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node if isinstance(node, ast.Name) else None


def first_line(statement: ast.stmt) -> int:
    """Counting from 1, with decorators."""
    return min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))


def is_string(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def is_main_block(statement: ast.stmt) -> bool:
    test = statement.test if isinstance(statement, ast.If) else None
    return isinstance(test, ast.Compare) and last_name(test.left) == "__name__"


def is_for_type_checkers(file: PythonFile, statement: ast.stmt) -> bool:
    """Is it directly under `if TYPE_CHECKING:`?"""
    holder, block = file.blocks[statement]
    return isinstance(holder, ast.If) and last_name(holder.test) == "TYPE_CHECKING" and block is holder.body


def builds_all(file: PythonFile, statement: ast.stmt) -> bool:
    return file.text.startswith("__all__", file.start(statement))


def with_comment(file: PythonFile, statement: ast.stmt) -> str:
    """Its text, to the end of its last line."""
    return file.text[file.start(statement) : line_end(file.text, file.end(statement))].rstrip()
