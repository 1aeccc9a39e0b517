"""Puts declarations into their new file, with the imports that they need."""

import ast
from collections.abc import Collection, Iterator

from archline.graph.paths import basename
from archline.languages.python.rewriting.editing.cut_and_paste import (
    Cut,
    coding_of,
    heading,
    indent_step,
    insertion_after,
    is_definition,
    reparsed,
)
from archline.languages.python.rewriting.editing.export_lists import (
    export_lists,
    listing_edit,
    new_export_list,
)
from archline.languages.python.rewriting.editing.import_adder import (
    ImportAdder,
    end_of_imports,
    name_bound_by,
)
from archline.languages.python.rewriting.editing.import_editor import ImportEditor, clause_of, line_width
from archline.languages.python.rewriting.editing.import_text import Clause
from archline.languages.python.rewriting.moving_declarations.moving_code import Departure
from archline.languages.python.rewriting.moving_declarations.needed_imports import is_always_bound
from archline.languages.python.rewriting.reading.annotations import (
    annotations_in,
    is_read,
    postpones_annotations,
    quoting,
)
from archline.languages.python.rewriting.reading.module_locations import location_of
from archline.languages.python.rewriting.reading.name_origins import is_same_origin
from archline.languages.python.rewriting.reading.parsing import PythonFile
from archline.languages.python.rewriting.reading.scopes import names_in
from archline.languages.python.rewriting.reading.top_level import (
    builds_all,
    is_for_type_checkers,
    is_global,
    is_guarded_import,
    is_main_block,
    names_bound_by,
    top_level,
)
from archline.languages.rewriting import Refusal
from archline.languages.text_edits import Edit, edited

_POSTPONING = Clause("__future__", "annotations")


def pasted(move: Departure) -> str:
    """The whole text of the new file."""
    old, new, needs = move.old, move.new, move.needs
    uses_of_old = [use for uses in needs.staying.values() for use in uses]
    is_old_loaded = not move.are_for_types(uses_of_old)
    # A name may exist only under `if TYPE_CHECKING:`.
    for_types = {name for name in needs.staying if not (is_old_loaded and is_always_bound(old, name))}
    source = move.new_speller.fresh(location_of(old.path)) if uses_of_old else ""
    imports = {move.new_speller.checked(Clause(source, name)): name in for_types for name in needs.staying}
    imports = {
        each: typed for each, typed in (needs.imports | imports).items() if _is_missing(move, each, typed)
    }
    imports |= dict.fromkeys(_futures(move), False)
    plain, typed = ([each for each in imports if imports[each] == flag] for flag in (False, True))
    edits = needs.edits
    if not (postpones_annotations(old) or postpones_annotations(new)):
        edits = edits + quoting(old, (use for use in uses_of_old if use.name in for_types))
    if not new.text.strip():
        new = reparsed(new.path, heading(old).replace(f"/{basename(old.path)}\n", f"/{basename(new.path)}\n"))
    text = _with_code(move, _without_typing_imports(move, new, plain), edits)
    adder = ImportAdder(move.origins, move.module, needs.pragmas, old)
    return adder.added_to(new.path, text, plain, typed)


def _with_code(move: Departure, new: PythonFile, edits: list[Edit]) -> str:
    old, statements = move.old, move.cut.statements
    code = move.cut.text(edits)
    if coding_of(old.text) != coding_of(new.text) and not code.isascii():
        raise Refusal(f"{old.path} and {new.path} have different encodings.")
    copies = [each for each in move.needs.copies if not _has_copy(old, each, new)]
    head = [_copied(move, each, edits) for each in copies]
    exported = [name for name in move.names if name in move.exported]
    changes = [listing_edit(new, each, exported) for each in export_lists(new)[:1] if exported]
    if exported and not new.tree.body:
        listing = new_export_list(
            old, exported, line_width(move.origins.sources, new.path), indent_step(code)
        )
        head.insert(sum(map(is_guarded_import, copies)), listing)
    place, last_import = _place(move, new), end_of_imports(new, move.names)
    above, below = (1 + is_definition(each) for each in (statements[0], statements[-1]))
    if head and place is last_import:
        code, above = "\n".join(head) + "\n" * above + code, 1
    elif head:
        changes.append(insertion_after(new, last_import, "\n".join(head)))
    return edited(new.text, [*changes, insertion_after(new, place, code, above, below)])


# Imports


def _is_missing(move: Departure, clause: Clause, is_for_types: bool) -> bool:
    """Must the new file get this import? Refuses if it has something else under the name."""
    origins, new, name = move.origins, move.new, name_bound_by(clause)
    is_same = is_same_origin(origins.origin_of_name(move.old, name), origins.origin_of_name(new, name))
    is_whole, head = not (clause.name or clause.alias), end_of_imports(new)
    is_there, is_doubtful = False, False
    for binding in names_in(new).module.bindings.get(name, ()):
        statement, alias = binding.statement, binding.node
        present = clause_of(statement, alias) if statement and isinstance(alias, ast.alias) else None
        if not (statement and present and (is_same or present == clause)):
            raise Refusal(f"The moved code needs `{clause.text}`, and {new.path} has another `{name}`.")
        if is_main_block(binding.top) or (
            is_whole and not f"{present.module}.".startswith(f"{clause.module}.")
        ):
            continue
        is_sure = statement is binding.top and head is not None and statement.lineno <= head.lineno
        is_there |= is_sure or is_for_types
        is_doubtful |= not (is_whole or is_for_type_checkers(new, statement))
    if is_doubtful and not is_there:
        raise Refusal(f"The moved code needs `{name}`, which {new.path} imports late or not always.")
    return not is_there


def _without_typing_imports(move: Departure, new: PythonFile, clauses: list[Clause]) -> PythonFile:
    """The file may have had these only for types."""
    editor, bindings = ImportEditor(move.origins.sources, new), names_in(new).module.bindings
    for clause in clauses:
        for binding in bindings.get(name_bound_by(clause), ()):
            statement, alias = binding.statement, binding.node
            if statement and isinstance(alias, ast.alias) and is_for_type_checkers(new, statement):
                is_replaced = clause.name or clause_of(statement, alias) == clause
                editor.replace(alias, *([] if is_replaced else [clause_of(statement, alias)]))
    return reparsed(new.path, edited(new.text, edits)) if (edits := editor.edits()) else new


def _copied(move: Departure, statement: ast.stmt, edits: list[Edit]) -> str:
    """A logger keeps its old name if anything asks for it by that."""
    text = Cut(move.old, [statement]).text(edits)
    if is_guarded_import(statement) or not move.logger_named_at:
        return text
    quote = max("\"'", key=move.old.text.count)
    return text.replace("(__name__)", f"({quote}{move.origins.name_of(location_of(move.old.path))}{quote})")


def _has_copy(old: PythonFile, statement: ast.stmt, new: PythonFile) -> bool:
    """Does the new file have such a logger, or such an import with a fallback, already?"""
    if any(ast.dump(each) == ast.dump(statement) for each in new.tree.body if type(each) is type(statement)):
        return True
    for name in sorted(names_bound_by(old, [statement]) & names_in(new).module.bindings.keys()):
        own = top_level(new).by_name.get(name)
        if own and own.is_per_file and not any(map(is_guarded_import, (statement, *own.statements))):
            return True
        raise Refusal(f"The moved code needs the `{name}` of {old.path}, and {new.path} has another.")
    return False


def _futures(move: Departure) -> Iterator[Clause]:
    """One file cannot both evaluate annotations and not do so."""
    old, new = move.old, move.new
    moved = [each for each in annotations_in(old) if move.cut.holds(each.start)]
    if postpones_annotations(old) and not postpones_annotations(new) and (moved or not new.tree.body):
        changed, file = annotations_in(new), new
        yield _POSTPONING
    elif postpones_annotations(new) and not postpones_annotations(old):
        changed, file = moved, old
    else:
        return
    for each in changed:
        if is_read(move.origins, file, each):
            raise Refusal(
                f"Only one of the files has `{_POSTPONING.text}`, "
                f"and the annotation on line {each.node.lineno} of {file.path} may be read at run time."
            )


# Order


def _place(move: Departure, new: PythonFile) -> ast.stmt | None:
    """The statement after which the code goes: the last one, unless the file needs the code earlier."""
    body, top = new.tree.body, top_level(new)
    last_import = end_of_imports(new, move.names)
    floor, end = body.index(last_import) + 1 if last_import else 0, len(body)
    while end > floor and (
        is_main_block(body[end - 1]) or (builds_all(new, body[end - 1]) and end - 1 > floor)
    ):
        end -= 1
    end = next((at for at, each in enumerate(body[:end]) if _needs(new, [each], move.names)), end)
    wanted = move.needs.at_home | names_bound_by(move.old, move.needs.copies)
    bindings = names_in(new).module.bindings
    tops = {each.top for name in wanted for each in bindings.get(name, ()) if not each.scope.parent}
    late = [at for at, each in enumerate(body) if each in tops and at >= end]
    if late:
        # A function's body can wait, unless something that runs on loading may call it.
        on_loading = [
            use for use in move.moving_uses if not use.function and use.name not in move.needs.builtins
        ]
        calls = [
            use for use in top.uses_in(body[end : late[-1] + 1]) if not use.function and not use.in_annotation
        ]
        if on_loading or any(use.name in top.by_name or use.name in move.names for use in calls):
            raise Refusal(
                f"{new.path} needs the moved code before line {body[late[0]].lineno}, which that code needs."
            )
    return body[end - 1] if end else None


def _needs(file: PythonFile, statements: list[ast.stmt], names: Collection[str]) -> bool:
    """May running these statements use one of the names, directly or through the file's own functions?"""
    top = top_level(file)
    uses = [use for use in top.uses_in(statements) if not use.function and not use.in_string]
    seen = set(statements)
    for use in filter(is_global, uses):
        if use.name in names:
            return True
        if declared := top.by_name.get(use.name):
            uses += top.uses_in([each for each in declared.statements if each not in seen])
            seen.update(declared.statements)
    return False
