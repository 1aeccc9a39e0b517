"""Three ways for a file to stop loading another, with no code moved."""

import re

from tree_sitter import Node

from archline.graph.imports import Kind
from archline.languages.rewriting import Mention, Refusal, Rewrite, Sources
from archline.languages.text_edits import Edit
from archline.languages.typescript.barrels import is_type
from archline.languages.typescript.rewriting.editing_imports.import_editor import Editor, has_imports_apart
from archline.languages.typescript.rewriting.reading.clauses import Clause, Item
from archline.languages.typescript.rewriting.reading.import_origins import (
    calls_in,
    has_decorator_metadata,
    named_exports,
    origin_of,
    source_of,
    specifier_in,
)
from archline.languages.typescript.rewriting.reading.scopes import Form, Reference
from archline.languages.typescript.rewriting.reading.syntax_trees import starts_line
from archline.languages.typescript.rewriting.reading.top_level import Module, module_at
from archline.languages.typescript.rewriting.safety import mocks
from archline.languages.typescript.rewriting.safety.load_order import check_order_of_globals, run_order
from archline.languages.typescript.rewriting.safety.lost_effects import (
    lost_effects,
)
from archline.languages.typescript.rewriting.specifiers.public_files import (
    is_package_entry,
    is_through_manifest,
)
from archline.languages.typescript.rewriting.specifiers.targets import is_source, package_of, target_of
from archline.languages.typescript.summary import EVERYTHING, as_summary
from archline.languages.typescript.tree_queries import FUNCTIONS


def import_from_definitions(sources: Sources, path: str, target: str) -> Rewrite:
    module, view = module_at(sources, path), sources.view
    if package_of(view, path) != package_of(view, target):
        raise Refusal(f"{target} is how another package offers these names")
    replacements: list[tuple[Clause, Item, str, str]] = []  # With the defining file, and the name there.
    mentions = []
    for clause in _clauses(sources, module, target):
        if is_package_entry(sources, target) and is_through_manifest(view, path, clause.specifier or ""):
            raise Refusal(f"{clause.specifier} may lead to another file than {target} under other conditions")
        for item in clause.items:
            file, name = _definition(sources, target, item)
            if file in (target, path) and (item.is_type or is_type(view, target, item.name)):
                continue
            if file in (target, path):
                raise Refusal(f"{item.name} is defined in {file} itself")
            if not item.is_type and not is_type(view, target, item.name):
                _check_not_spied_on(sources, target, item.name)
                mentions += mocks.check_leaving(sources, target, [item.name])
            replacements.append((clause, item, file, name))
    # Files that run code as they load must keep the order in which the barrel loads them.
    keeps_order = any(module_at(sources, file).actions for _, _, file, _ in replacements)
    if keeps_order:
        ranks = {file: rank for rank, file in enumerate(run_order(sources.codebase, target))}
        replacements.sort(key=lambda each: ranks.get(each[2], len(ranks)))
    editor = Editor(view, module, keeps_order=keeps_order)
    for clause, item, file, name in replacements:
        editor.remove(item)
        specifier = specifier_in(sources, module, file, clause.specifier)
        editor.add(
            specifier, Item(name, item.alias, item.is_type), (module, clause), is_export=clause.is_export
        )
    return _checked(sources, editor, target, mentions)


def _definition(sources: Sources, barrel: str, item: Item) -> tuple[str, str]:
    """The last file on the way that is in the barrel's package, and the name there."""
    view, (file, name) = sources.view, (barrel, item.name)
    if name == EVERYTHING or origin_of(view, file, name) is None:
        raise Refusal(f"it is not known which file defines what is imported as {item.alias}")
    seen = set()
    while (file, name) not in seen and (step := _passed_on(sources, file, name)):
        seen.add((file, name))
        if package_of(view, step[0]) != package_of(view, barrel):
            return step  # It is the other package's own way in, or else `specifier_for` refuses it.
        file, name = step
    return file, name


def _passed_on(sources: Sources, path: str, name: str) -> tuple[str, str] | None:
    """The file from which this one takes a name that it exports, and the name there."""
    summary = as_summary(sources.view.summary(path))
    is_named = name in named_exports(sources.view, path)
    for alias, specifier, there in summary.reexports if name != EVERYTHING else ():
        is_wanted = alias == (name if is_named else EVERYTHING)
        target = target_of(sources.view, path, specifier) if is_wanted else None
        if target and is_source(target) and (is_named or origin_of(sources.view, target, name)):
            return target, there if is_named else name
    return None


def _check_not_spied_on(sources: Sources, target: str, name: str) -> None:
    spy = re.compile(rf"""spyOn\(\s*+[\w$]++,\s*+["'`]{re.escape(name)}["'`]""")
    for path in sorted(sources.codebase.importers.get(target, ())):
        if spy.search(sources.text(path) or ""):
            raise Refusal(f"{path} spies on {name} in {target}, and would no longer see these calls")


def import_for_types(sources: Sources, path: str, target: str) -> Rewrite:
    module, view = module_at(sources, path), sources.view
    if not module.code.is_typescript:
        raise Refusal(f"{path} is JavaScript, which has no `import type`")
    keeps_types = has_decorator_metadata(view, module)
    editor = Editor(view, module)
    for clause in _clauses(sources, module, target):
        for item in clause.items if not clause.is_type else ():
            if not item.is_type and not is_type(view, target, item.name):
                found = _references(module, item)
                if clause.is_export or item.alias in module.exports.values():
                    raise Refusal(f"{path} exports {item.alias}, which may be a value")
                if any(each.kind is not Kind.TYPE for each in found):
                    raise Refusal(f"{path} uses {item.alias} as a value")
                if not found:
                    raise Refusal(
                        f"{path} does not name {item.alias}, so the compiler may use it, as for JSX"
                    )
                if keeps_types:
                    raise Refusal(
                        f"under `emitDecoratorMetadata`, decorators may need {item.alias} as a value"
                    )
            editor.remove(item)
            editor.add(
                clause.specifier,
                Item(item.name, item.alias, True),
                (module, clause),
                is_export=clause.is_export,
            )
    return _checked(sources, editor, target, [])


def import_in_function(sources: Sources, path: str, target: str) -> Rewrite:
    module, view = module_at(sources, path), sources.view
    editor = Editor(view, module)
    if not module.is_es_module:
        _require_in_function(sources, editor, target)
        return _checked(sources, editor, target, [])
    values: list[tuple[Clause, Item]] = []
    for clause in _clauses(sources, module, target):
        for item in clause.items if not clause.is_type else ():
            if clause.is_export or item.alias in module.exports.values():
                raise Refusal(f"{path} exports {item.alias}")
            editor.remove(item)
            found = _references(module, item)
            if module.code.is_typescript and (item.is_type or any(each.kind is Kind.TYPE for each in found)):
                editor.add(clause.specifier, Item(item.name, item.alias, True), (module, clause))
            if not item.is_type and (not found or any(each.kind is not Kind.TYPE for each in found)):
                values.append((clause, item))
    found = [each for _, item in values for each in _references(module, item) if each.kind is not Kind.TYPE]
    function, body = _one_function(module, found, [item.alias for _, item in values])
    if not any(child.type == "async" for child in function.children):
        raise Refusal("the function that needs it is not async, so it cannot wait for an import")
    holder = next(each for each in module.statements if each.start <= function.start_byte < each.end)
    if not module.needed_at_load(module.statements).isdisjoint(holder.names):
        raise Refusal(f"{holder.names[0]} is needed as {path} loads, when to wait for an import can hang")
    for _, item in values:
        _check_constant(sources, target, item)
    clause, style = values[0][0], editor.style
    if clause.attributes or not module_at(sources, target).is_es_module:
        raise Refusal(f"`import()` may give {target} in another shape")
    load = f"await import({style.quote}{clause.specifier}{style.quote}){style.semicolon}"
    named = [
        i.alias if i.name == i.alias else f"{i.name}: {i.alias}" for _, i in values if i.name != EVERYTHING
    ]
    patterns = [item.alias for _, item in values if item.name == EVERYTHING]
    patterns += [f"{{{style.padding}{', '.join(named)}{style.padding}}}"] * bool(named)
    _put_before(editor, body, found, [_fitted(editor, body, f"const {each} =", load) for each in patterns])
    return _checked(sources, editor, target, [])


def _fitted(editor: Editor, body: Node, left: str, right: str) -> str:
    """An assignment in this body, on two lines if it is too long for one."""
    margin = editor.module.code.indent_at(body.named_children[0].start_byte)
    fits = len(f"{margin}{left} {right}") <= editor.style.width
    return f"{left} {right}" if fits else f"{left}\n{margin}{editor.style.indent}{right}"


def _check_constant(sources: Sources, target: str, item: Item) -> None:
    """An import follows a variable as it changes, but what is taken from `import()` is a copy."""
    if item.name != EVERYTHING and (origin := origin_of(sources.view, target, item.name)):
        module = module_at(sources, origin[0])
        if any(
            each.word == "variable" for each in module.declared.get(module.exports.get(origin[1], ""), ())
        ):
            raise Refusal(f"{item.name} is a variable, and the function would not see it change")


def _require_in_function(sources: Sources, editor: Editor, target: str) -> None:
    module = editor.module
    calls = [
        (a, b)
        for a, b, link in calls_in(sources, module)
        if link.target == target and link.site.kind is Kind.RUNTIME
    ]
    holders = [
        each for each in module.statements if any(each.start <= start < each.end for start, _ in calls)
    ]
    plain = re.compile(r"""(?:const|let|var)\s[\w$\s{},:]+=\s*require\([^()]+\)(?:\.[\w$]+)*;?""")
    if not holders or not all(plain.fullmatch(module.code.of(each.node)) for each in holders):
        raise Refusal(f"{module.path} does more with {target} than to give it a name")
    names = [name for each in holders for name in each.names]
    found = [each for each in module.references if each.name in names]
    if any(each.form is Form.ASSIGNED for each in found):
        raise Refusal(f"{module.path} assigns to what it requires from {target}")
    _, body = _one_function(module, found, names)
    for each in holders:
        editor.cut(each.node.start_byte, each.end)
    _put_before(editor, body, found, [module.text[each.node.start_byte : each.end] for each in holders])


def _one_function(module: Module, found: list[Reference], names: list[str]) -> tuple[Node, Node]:
    """The outermost function that holds all the references, and its body."""
    if not found or {each.name for each in found} != set(names):
        raise Refusal(f"{module.path} has no function that uses all that it imports from there")
    first, last = min(each.start for each in found), max(each.start for each in found)
    node, around = module.code.root.descendant_for_byte_range(first, last + 1), []
    while node is not None:
        body = node.child_by_field_name("body") if node.type in FUNCTIONS else None
        if body and body.type == "statement_block" and body.start_byte < first:
            around.append((node, body))
        node = node.parent
    if not around or any(each.kind is Kind.RUNTIME or each.form is Form.TEXT for each in found):
        raise Refusal(f"{module.path} uses {names[0]} outside the body of one function")
    awaiting = [each for each in around if any(child.type == "async" for child in each[0].children)]
    return (awaiting or around)[-1]


def _put_before(editor: Editor, body: Node, found: list[Reference], statements: list[str]) -> None:
    """Put these as late in a function's body as they can go, so that what came before them is not delayed."""
    code, text, children = editor.module.code, editor.module.text, body.named_children
    users = [each for each in children if any(each.start_byte <= r.start < each.end_byte for r in found)]
    index = children.index(users[0])
    if any(each.type.endswith("function_declaration") for each in users):  # It can be called from above.
        index = next(at for at, each in enumerate(children) if code.of(each)[0] not in "\"'/")
    while (
        index and children[index - 1].type == "comment" and starts_line(text, children[index - 1].start_byte)
    ):
        index -= 1
    first = children[index]
    lines = (
        f"{each}\n{code.indent_at(first.start_byte)}"
        if starts_line(text, first.start_byte)
        else f"{each.rstrip(';')}; "
        for each in statements
    )
    editor.edits.append(Edit(first.start_byte, first.start_byte, "".join(lines)))


def _clauses(sources: Sources, module: Module, target: str) -> list[Clause]:
    clauses = [each for each in module.clauses if source_of(sources, module.path, each) == target]
    if any(each.is_bare for each in clauses):
        raise Refusal(f"{module.path} imports {target} for what loading it does")
    if module.code.is_unreadable:
        raise Refusal(f"{module.path} has syntax that could not be read")
    if has_imports_apart(module):
        raise Refusal(f"{module.path} has imports in several scripts, which cannot share them")
    return clauses


def _references(module: Module, item: Item) -> list[Reference]:
    return [each for each in module.references if each.name == item.alias]


def _checked(sources: Sources, editor: Editor, target: str, mentions: list[Mention]) -> Rewrite:
    path, text = editor.module.path, editor.text()
    if text == editor.module.text:
        raise Refusal(f"{path} has no such import of {target}")
    if editor.module.is_es_module and "export" not in text and not Module(path, text).is_es_module:
        text += f"\nexport {{}}{editor.style.semicolon}\n"
    rewrite = Rewrite({path: text}, mentions=tuple(sorted(set(mentions))))
    after = sources.after(rewrite)
    if (edge := after.codebase.edges[path].get(target)) and edge.kind is Kind.RUNTIME:
        raise Refusal(f"{path} would still load {target}")
    for lost in lost_effects(sources, after, [path]):
        raise Refusal(
            f"{lost.loader} would no longer load {lost.path} as it starts, "
            f"and line {lost.line + 1} there may have an effect"
        )
    check_order_of_globals(sources, after, path)
    return rewrite
