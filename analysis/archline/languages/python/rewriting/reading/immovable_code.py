"""Why a declaration works only in the file that it is in."""

import ast
import re
from collections.abc import Iterator

from archline.graph.paths import basename
from archline.languages.python.rewriting.reading.name_origins import Definition, Origins, bindings_in_force
from archline.languages.python.rewriting.reading.parsing import ImportStatement, PythonFile
from archline.languages.python.rewriting.reading.scopes import Use, last_name, names_in
from archline.languages.python.rewriting.reading.side_effects import HOOK_MARKERS, changes_on_loading
from archline.languages.python.rewriting.reading.top_level import (
    Assignment,
    Declared,
    Def,
    builds_all,
    is_assigned,
    is_global,
    is_guarded_import,
    is_main_block,
    is_string,
    targets_of,
    top_level,
)
from archline.languages.python.roles_and_suffixes import LANGUAGE

_ABOUT_THE_FILE = frozenset(
    {"__name__", "__file__", "__package__", "__path__", "__spec__", "__loader__", "__doc__", "__all__"}
)
_OWN_NAMESPACE = re.compile(r"globals\(\)|sys\.modules\[__name__\]")
_MODEL = re.compile(r"django\.(?:\w+\.)*(?:models\.(?:base\.)?Model|auth\.\w+\.\w+)$")
_BLOCK_WORDS = {ast.If: "if", ast.Try: "try", ast.For: "for", ast.While: "while", ast.With: "with"}
# The names that tools look for in a file, by the file's path.
_CONVENTIONS = {
    r"": r"pytest_",  # Any module can be a plugin.
    r"(?:^|/)conftest\.py$": r"collect_ignore",
    r"(?:^|/)urls\.py$": r"urlpatterns$|app_name$|handler\d+$",
    r"(?:^|/)settings(?:/\w+)?\.py$|(?:^|/)global_settings\.py$": r"[A-Z][A-Z\d_]*$",
    r"(?:^|/)[aw]sgi\.py$": r"application$",
    r"(?:^|/)apps\.py$": r"\w+Config$",
    r"/management/commands/": r"Command$",
    r"/spiders/": r"\w+Spider$",
    r"/templatetags/": r"register$",
    r"(?:^|/)(?:migrations|versions)/": r"Migration$|(?:up|down)grade$|(?:down_)?revision$",
    r"(?:^|/)(?:(?:docs?|source)/conf|gunicorn\.conf|noxfile)\.py$": r"[a-z]",
}
_TEST_NAMES = r"[Tt]est|\w+Test(?:s|Case)?$|pytestmark$|(?:set[Uu]p|tear[Dd]own)_?(?:[Mm]odule|function)$"


def anchors(origins: Origins, file: PythonFile) -> dict[Declared, str]:
    """The reason for each declaration that cannot move. It completes "it ..."."""
    top = top_level(file)
    reasons = {each: why for each in top.declared if (why := next(_own_reasons(origins, file, each), None))}
    for declared, why in (*_reasons_from_loading(origins, file), *_reasons_from_order(file)):
        reasons.setdefault(declared, why)
    if lookup := next((use for uses in top.uses.values() for use in uses if _is_namespace(file, use)), None):
        why = f"may be looked up by name, through `{lookup.name}` on line {lookup.node.lineno}"
        return dict.fromkeys(top.declared, why) | reasons
    return reasons


def _is_namespace(file: PythonFile, use: Use) -> bool:
    if use.name in ("vars", "locals") and not use.scope.parent:
        return file.text.startswith("()", use.ends[0])
    if not (use.name in ("globals", "sys") and _OWN_NAMESPACE.match(file.text, use.start)):
        return False
    # `__import__(name, globals())` reads only the name of the package.
    calls = [node for node in file.nodes_at(use.start) if isinstance(node, ast.Call)]
    return not any(last_name(call.func) == "__import__" and calls[-1] in call.args[1:3] for call in calls)


def _own_reasons(origins: Origins, file: PythonFile, declared: Declared) -> Iterator[str]:
    bindings = names_in(file).module.bindings
    for statement in declared.statements:
        if hasattr(statement, "body") and not isinstance(statement, Def | ast.ClassDef):
            yield f"is bound under `{_BLOCK_WORDS.get(type(statement), 'try')}`"
    if declared.is_per_file:
        yield "is its module's own logger"
    for name in declared.names:
        if name.startswith("__") and name.endswith("__"):
            yield "describes its module"
        if any(each.statement for each in bindings[name]):
            yield "is also the name of an import"
        if origins.star_with(file, name):
            yield "overrides a name from a star import"
        if _is_conventional(file.path, name):
            yield "is looked for in this file, by its name"
        if file.path.endswith(".pyi") or re.search(
            rf"\b{name}\b", origins.sources.text(f"{file.path}i") or ""
        ):
            yield "is declared in a stub"
    for use in filter(is_global, top_level(file).uses_in(declared.statements)):
        if use.parts[-1] in HOOK_MARKERS and not use.function and isinstance(use.top, Def):
            yield "is a hook, which is looked for in this file"
        elif use.name in _ABOUT_THE_FILE or _evaluates_in_module(file, use):
            yield f"uses `{use.name}`"
        elif use.parts == (use.name,) and is_assigned(use) and use.name not in top_level(file).by_name:
            yield f"assigns the global `{use.name}`"
    if isinstance(class_ := declared.statements[0], ast.ClassDef):
        for base in origins.lineage(file, class_):
            if isinstance(base, Definition):
                base = f"{origins.sources.codebase.modules.get(base.file.path)}.{base.declared.names[0]}"
            if base and _MODEL.match(base):
                yield "is a Django model, whose app follows from its module"
        if any(last_name(target) == "__tablename__" for each in class_.body for target in targets_of(each)):
            yield "declares a table when its file loads"


def _evaluates_in_module(file: PythonFile, use: Use) -> bool:
    """Is it `eval` or `exec`, without globals of its own to run in?"""
    if use.parts not in (("eval",), ("exec",)) or use.bindings:
        return False
    call = file.nodes_at(use.start)[-2]
    return not (isinstance(call, ast.Call) and len(call.args) > 1)


def _is_conventional(path: str, name: str) -> bool:
    if re.search(LANGUAGE.test_files, basename(path)) and re.match(_TEST_NAMES, name):
        return True
    return any(re.match(names, name) and re.search(paths, path) for paths, names in _CONVENTIONS.items())


def _reasons_from_loading(origins: Origins, file: PythonFile) -> Iterator[tuple[Declared, str]]:
    """After a move, either of the two files can load without the other."""
    top = top_level(file)
    setup: ast.stmt | None = None  # The first statement that prepares something outside the file.
    last_changes: dict[Declared, int] = {}
    for statement in file.tree.body:
        declared = top.by_statement.get(statement)
        if is_main_block(statement) or builds_all(file, statement):
            continue
        for change in changes_on_loading(origins, file, statement):
            changed = top.by_name.get(change.name)
            if declared and changed is not declared:
                yield declared, f"may be registered by `{change.cause}` when its file loads"
            if changed and changed is not declared:
                yield changed, f"is changed by line {change.line} when its file loads"
                last_changes[changed] = change.line
        uses = [use for use in top.uses[statement] if not use.in_annotation]
        if _is_run_for_effect(statement, declared):
            for use in uses:
                used = top.by_name.get(use.name)
                if used and used is not declared and (is_assigned(use) or not _is_literal(used)):
                    yield used, f"is set up by line {use.node.lineno} when its file loads"
            if (
                not setup
                and isinstance(statement, ast.Expr | ast.Assign)
                and _is_about_the_process(origins, file, uses)
            ):
                setup = statement
        elif declared and setup and _depends_on_setup(file, statement, setup):
            yield declared, f"may depend on what line {setup.lineno} sets up"
    for changed, line in last_changes.items():
        for each in _built_from(file, changed):
            if each.statements[0].lineno < line:
                yield each, f"must be made before line {line} changes `{changed.names[0]}`"


def _built_from(file: PythonFile, source: Declared) -> list[Declared]:
    """The declarations that may use this one while they are made, directly or by way of others."""
    top = top_level(file)
    users: dict[Declared, list[tuple[Declared, bool]]] = {}  # Each with whether it does so on loading.
    for use in top.use_at.values():
        user, used = top.by_statement.get(use.top), top.by_name.get(use.name)
        if user and used and not use.in_annotation and is_global(use):
            users.setdefault(used, []).append((user, not use.function))
    reached, built = [source], []
    for each in reached:
        for user, is_on_loading in users.get(each, ()):
            reached += [user] if user not in reached else []
            built += [user] if is_on_loading and user is not source else []
    return built


def _reasons_from_order(file: PythonFile) -> Iterator[tuple[Declared, str]]:
    """An import gives a name's last value, but code that runs on loading may have seen an earlier one."""
    top = top_level(file)
    for use in top.use_at.values():
        is_read = not is_assigned(use) or isinstance(use.top, ast.AugAssign)
        if use.function or use.in_annotation or not is_read or not is_global(use):
            continue
        lines = [each.top.lineno for each in bindings_in_force(use) if not each.scope.parent]
        user, used = top.by_statement.get(use.top), top.by_name.get(use.name)
        # A declaration may build on its own earlier statements.
        if lines and (min(lines) >= use.top.lineno if user and user is used else max(lines) > use.top.lineno):
            if user:
                yield user, f"reads `{use.name}` before that has its last value"
            if used:
                yield used, f"has another value when line {use.node.lineno} reads it"


def _is_run_for_effect(statement: ast.stmt, declared: Declared | None) -> bool:
    if isinstance(statement, Def | ast.ClassDef | ast.Assert | ImportStatement) or is_string(statement):
        return False
    if (
        isinstance(statement, ast.If)
        and last_name(statement.test) == "TYPE_CHECKING"
        and not statement.orelse
    ):
        return False
    return not is_guarded_import(statement) and (not declared or isinstance(statement, ast.For | ast.While))


def _is_literal(declared: Declared) -> bool:
    return all(
        isinstance(each, Assignment) and isinstance(each.value, ast.Constant) for each in declared.statements
    )


def _is_about_the_process(origins: Origins, file: PythonFile, uses: list[Use]) -> bool:
    """As `sys.path.insert(...)`, `load_dotenv()` and `django.setup()` are."""
    return bool(uses) and isinstance(origins.origin(file, uses[0].outermost), str) and bool(uses[0].bindings)


def _depends_on_setup(file: PythonFile, statement: ast.stmt, setup: ast.stmt) -> bool:
    """Does it work out a value on loading, or need an import that was put off until after the setup?"""
    for use in top_level(file).uses[statement]:
        if not use.function and not use.in_annotation and file.text.startswith(("(", "["), use.ends[-1]):
            return True
        if is_global(use) and any(each.statement and each.top.lineno > setup.lineno for each in use.bindings):
            return True
    return False
