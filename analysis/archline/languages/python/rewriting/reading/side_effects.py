"""What code changes besides its own variables. Such a change happens when, and only if, its file loads."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from archline.graph.codebase import Codebase
from archline.graph.imports import Kind, Role
from archline.graph.paths import ancestors, basename, join
from archline.languages.python.resolution import is_standard
from archline.languages.python.rewriting.reading.name_origins import Definition, Origin, Origins
from archline.languages.python.rewriting.reading.parsing import PythonFile, parse_file
from archline.languages.python.rewriting.reading.scopes import Use, last_name
from archline.languages.python.rewriting.reading.top_level import (
    Def,
    first_line,
    is_assigned,
    is_main_block,
    root_name,
    targets_of,
    top_level,
)
from archline.languages.python.roles_and_suffixes import LANGUAGE

_MUTATORS = frozenset({"add", "append", "clear", "extend", "insert", "pop", "remove", "setdefault", "update"})
_REGISTERS = re.compile(r"_*(?:register|subscribe|listens?_|add_\w*(?:handler|listener|route))|\w+_register$")
# Decorators from outside the standard library that only wrap or describe what they are given.
_WRAPPERS = re.compile(
    r"(?:typing_extensions|attrs?|pydantic|cachetools|tenacity|backoff|numba|wrapt|deprecated|propcache|asgiref"
    r"|torch\.(?:no_grad|inference_mode)|django\.(?:utils|db\.transaction|views\.decorators)|pytest\.mark"
    r"|twisted\.internet\.defer)\b"
)
# Each project makes its own with pluggy. They only label a function, which is then found in its module.
HOOK_MARKERS = ("hookimpl", "hookspec")
_OTHER_GLOBALS = re.compile(r"__globals__|f_globals|sys\.modules\[")
_CREATION_HOOKS = ("__init_subclass__",)
_CONSTRUCTORS = ("__new__", "__init__", "__call__")


class Change(NamedTuple):
    line: int  # Counting from 1, of the code that sets it off.
    cause: str  # That code, such as `@app.route`.
    name: str  # The top-level name in the same file whose value changes. Empty if it is elsewhere.


def changes_on_loading(origins: Origins, file: PythonFile, statement: ast.stmt) -> Iterator[Change]:
    """Those that a top-level statement makes, itself or by its decorators, base classes and calls."""
    shape = file.derived(_shape)
    for use in top_level(file).uses[statement]:
        if use.function or use.in_annotation or use.parts[-1] in HOOK_MARKERS:
            continue
        dotted, line = ".".join(use.parts), use.node.lineno
        is_decorator = shape.decorated.get(use.outermost) is statement
        if _changes_directly(origins, file, use):
            yield Change(line, "@" * is_decorator + dotted, use.name)
        elif is_decorator or _is_called(file, use):
            origin = origins.origin(file, use.outermost)
            if isinstance(origin, Definition):
                is_method = bool(origin.rest) or not isinstance(
                    origin.declared.statements[0], Def | ast.ClassDef
                )
                names = [use.name] if is_decorator and is_method else _changed_by_calling(origins, origin)
                if is_decorator and any(
                    _OTHER_GLOBALS.search(origin.file.source(x)) for x in origin.declared.statements
                ):
                    names = ["", *names]
                cause = "@" * is_decorator + dotted
                yield from (Change(line, cause, name if origin.file is file else "") for name in names)
            elif is_decorator and not _only_wraps(origin):
                yield Change(line, f"@{dotted}", "")
    if isinstance(statement, ast.ClassDef):
        yield from _changes_by_subclassing(origins, file, statement)


def lost_effect(origins: Origins, path: str, leaving: Collection[str]) -> int | None:
    """The line of an effect on other modules, if only these importers load the file that has it."""
    codebase = origins.sources.codebase
    loaders = (
        importer
        for importer in codebase.importers.get(path, ())
        if codebase.roles[importer] is not Role.TEST
        if any(link.site.kind > Kind.TYPE for link in codebase.links_between(importer, path))
    )
    is_lost = next(loaders, None) in leaving and all(each in leaving for each in loaders)
    # A package loads with any of its modules.
    if not is_lost or basename(path) in LANGUAGE.entry_files:
        return None
    if (file := origins.sources.parsed(parse_file, path)) is None:
        return None
    declared = top_level(file).by_name
    for statement in (each for each in file.tree.body if not is_main_block(each)):
        if any(change.name not in declared for change in changes_on_loading(origins, file, statement)):
            return first_line(statement)
        call = statement.value if isinstance(statement, ast.Expr) else None
        if isinstance(call, ast.Call) and (root := root_name(call)) and root.id not in declared:
            return statement.lineno
    return None


def _only_wraps(origin: Origin) -> bool:
    return isinstance(origin, str) and (is_standard(origin) or bool(_WRAPPERS.match(origin)))


def _changes_directly(origins: Origins, file: PythonFile, use: Use) -> bool:
    if use.node in file.derived(_shape).changed or (is_assigned(use) and use.function):
        return True
    if use.parts[-1] in _MUTATORS and len(use.parts) > 1 and _is_called(file, use):
        origin = origins.origin(file, use.outermost)
        # `sys.path.append` changes something, and `numpy.append` does not.
        return bool(origin.rest) if isinstance(origin, Definition) else len(use.parts) > 2
    is_invoked = _is_called(file, use) or use.outermost in file.derived(_shape).decorated
    return is_invoked and bool(_REGISTERS.match(use.parts[-1]))


def _is_called(file: PythonFile, use: Use) -> bool:
    return file.text.startswith("(", use.ends[-1])


def _changed_by_calling(origins: Origins, called: Definition) -> list[str]:
    """The names in its own file, where it may call other functions."""
    node = called.declared.statements[-1]
    if isinstance(node, ast.ClassDef):
        functions = _methods(node, called.rest[:1] or _CONSTRUCTORS)
    else:
        functions = [each for each in called.declared.statements if isinstance(each, Def)]
    return _changed_in(origins, called.file, called.declared.statements, functions)


def _changed_in(origins: Origins, file: PythonFile, tops: list[ast.stmt], functions: list[Def]) -> list[str]:
    top = top_level(file)
    uses = [use for use in top.uses_in(tops) if use.function in functions] if functions else []
    changed, seen = [], set(tops)
    for use in uses:
        if _changes_directly(origins, file, use):
            changed.append(use.name)
        elif _is_called(file, use) and (declared := top.by_name.get(use.name)):
            called = [each for each in declared.statements if isinstance(each, Def) and each not in seen]
            seen.update(called)
            uses += top.uses_in([*called])
    return changed


def _changes_by_subclassing(origins: Origins, file: PythonFile, class_: ast.ClassDef) -> Iterator[Change]:
    for base in origins.lineage(file, class_):
        if isinstance(base, Definition) and isinstance(node := base.declared.statements[0], ast.ClassDef):
            is_metaclass = any(last_name(each).endswith(("type", "Meta")) for each in node.bases)
            hooks = _methods(node, _CONSTRUCTORS[:2] if is_metaclass else _CREATION_HOOKS)
            names = _changed_in(origins, base.file, [node], hooks)
            is_listed = "__subclasses__" in base.file.text and "__subclasses__" in base.file.source(node)
            is_listed = is_listed or node.name in origins.qualifiers("__subclasses__", LANGUAGE.suffixes)
            if is_listed or any(map(_keeps_class, hooks)):
                names.append(node.name)
            yield from (Change(class_.lineno, node.name, name if base.file is file else "") for name in names)


def _keeps_class(hook: Def) -> bool:
    """Does it put the new class somewhere, as `cls.kinds[name] = cls` does?"""
    classes = {each.arg for each in (*hook.args.posonlyargs, *hook.args.args)[:1]}
    kept: list[ast.expr] = []
    for node in ast.walk(hook):
        if isinstance(node, ast.Assign):
            if isinstance(node.value, ast.Call) and "new" in last_name(node.value.func):
                classes.update(map(last_name, node.targets))
            elif any(isinstance(target, ast.Subscript) for target in node.targets):
                kept.append(node.value)
        elif isinstance(node, ast.Call) and (
            (name := last_name(node.func)) in _MUTATORS or _REGISTERS.match(name)
        ):
            kept += node.args
    return any(isinstance(each, ast.Name) and each.id in classes for each in kept)


def _methods(class_: ast.ClassDef, names: tuple[str, ...]) -> list[Def]:
    return [each for each in class_.body if isinstance(each, Def) and each.name in names]


class _Shape(NamedTuple):
    changed: set[ast.Name]  # As `a` is in `a.b = c`, `a[b] = c` and `setattr(a, b, c)`.
    decorated: dict[ast.AST, ast.stmt]  # By each decorator, less its arguments.


def _shape(file: PythonFile) -> _Shape:
    shape = _Shape(set(), {})
    for statement in file.blocks:
        targets = [each for each in targets_of(statement) if not isinstance(each, ast.Name)]
        if isinstance(statement, ast.Expr) and isinstance(call := statement.value, ast.Call):
            targets += call.args[:1] if last_name(call.func) == "setattr" else ()
        shape.changed.update(filter(None, map(root_name, targets)))
        for each in getattr(statement, "decorator_list", ()):
            shape.decorated[each.func if isinstance(each, ast.Call) else each] = statement
    return shape


def loaded_by(codebase: Codebase, paths: Iterable[str]) -> set[str]:
    """These files, and those that loading them may load."""
    waiting = list(paths)
    found = set(waiting)
    while waiting:
        path = waiting.pop()
        targets = [
            target for target, edge in codebase.edges.get(path, {}).items() if edge.kind == Kind.RUNTIME
        ]
        inits = (join(folder, "__init__.py") for target in targets for folder in ancestors(target))
        # The packages around a file are loading already, and do not start again.
        new = {*targets, *(init for init in inits if not path.startswith(init.removesuffix("__init__.py")))}
        waiting += new - found
        found |= new
    return found
