"""Puts declarations into their new file, with the imports that they need."""

import ast
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from archline.graph.paths import basename
from archline.languages.python.rewriting.annotations import annotations_in, is_read, postpones_annotations
from archline.languages.python.rewriting.export_lists import export_lists, listing_edit, new_export_list
from archline.languages.python.rewriting.import_editor import ImportEditor, clause_of, line_width
from archline.languages.python.rewriting.import_sections import ImportAdder, end_of_imports, name_bound_by
from archline.languages.python.rewriting.import_text import Clause
from archline.languages.python.rewriting.locations import location_of
from archline.languages.python.rewriting.needs import Needs
from archline.languages.python.rewriting.origins import Origins, is_same_origin
from archline.languages.python.rewriting.parsing import PythonFile
from archline.languages.python.rewriting.scopes import Binding, names_in
from archline.languages.python.rewriting.spacing import (
    Cut,
    coding_of,
    heading,
    indent_step,
    insertion_after,
    reparsed,
)
from archline.languages.python.rewriting.top_level import (
    Def,
    builds_all,
    is_for_type_checkers,
    is_global,
    is_guarded_import,
    is_main_block,
    top_level,
)
from archline.languages.rewriting import Refusal
from archline.languages.text_edits import Edit, edited

_POSTPONING = Clause("__future__", "annotations")


class Parcel(NamedTuple):
    """All that goes to the new file."""

    cut: Cut
    names: Collection[str]
    needs: Needs
    edits: list[Edit]  # Of the cut and of the copies.
    imports: dict[Clause, bool]  # Whether each is only for types.
    exported: list[str]  # The names that were in `__all__`.


def pasted(origins: Origins, adder: ImportAdder, parcel: Parcel, new: PythonFile) -> str:
    """The new file's whole text."""
    old = parcel.cut.file
    is_blank = not new.text.strip()
    _check_names(origins, parcel, new)
    if is_blank:
        new = reparsed(new.path, heading(old).replace(f"/{basename(old.path)}\n", f"/{basename(new.path)}\n"))
    body = parcel.cut.text(parcel.edits)
    if coding_of(old.text) != coding_of(new.text) and not body.isascii():
        raise Refusal(f"{old.path} and {new.path} have different encodings.")
    editor = ImportEditor(origins.sources, new)
    imports = {
        clause: is_for_types
        for clause, is_for_types in parcel.imports.items()
        if _is_missing(origins, old, editor, clause, is_for_types)
    }
    imports |= dict.fromkeys(_futures(origins, parcel, new), False)
    copies = [each for each in parcel.needs.copies if not _has_copy(old, each, new)]
    head = [Cut(old, [each]).text(parcel.edits) for each in copies]
    edits = [listing_edit(new, each, parcel.exported) for each in export_lists(new)[:1] if parcel.exported]
    if is_blank and parcel.exported:
        width = line_width(origins.sources, new.path)
        head.insert(
            sum(map(is_guarded_import, copies)),
            new_export_list(old, parcel.exported, width, indent_step(body)),
        )
    after = _place(parcel, new)
    last_import = end_of_imports(new, parcel.names)
    if head and after is not last_import:
        edits.append(insertion_after(new, last_import, "\n".join(head), 1))
    elif head:
        body = "\n".join(head) + "\n" * (1 + isinstance(parcel.cut.statements[0], Def | ast.ClassDef)) + body
    starts_wide = isinstance(parcel.cut.statements[0], Def | ast.ClassDef) and not (
        head and after is last_import
    )
    ends_wide = isinstance(parcel.cut.statements[-1], Def | ast.ClassDef)
    text = edited(new.text, [*edits, insertion_after(new, after, body, 1 + starts_wide, 1 + ends_wide)])
    if editor.edits():  # Done apart, as removing a block also takes the blank lines around it.
        text = _without(origins, reparsed(new.path, text), [*_promoted(editor)])
    plain, typed = ([each for each in imports if imports[each] == flag] for flag in (False, True))
    return adder.added_to(new.path, text, plain, typed)


def _promoted(editor: ImportEditor) -> Iterator[Clause]:
    for statement in editor.file.imports:
        yield from {clause_of(statement, alias) for alias in statement.names} - {*editor.clauses(statement)}


def _without(origins: Origins, file: PythonFile, clauses: list[Clause]) -> str:
    editor = ImportEditor(origins.sources, file)
    for statement in file.imports:
        for alias in statement.names if is_for_type_checkers(file, statement) else ():
            if clause_of(statement, alias) in clauses:
                editor.replace(alias)
    return edited(file.text, editor.edits())


def _check_names(origins: Origins, parcel: Parcel, new: PythonFile) -> None:
    """No name may come to mean something else, in the moved code or in the code that is there."""
    old, needs = parcel.cut.file, parcel.needs
    bound = names_in(new).module.bindings
    copied = {name for name, each in names_in(old).module.bindings.items() if each[0].top in needs.copies}
    arriving = {*parcel.names, *map(name_bound_by, parcel.imports), *copied}
    for name in sorted(parcel.names):
        if name in bound or origins.submodule(location_of(new.path), name):
            raise Refusal(f"{new.path} already has a `{name}`.")
    for use in top_level(new).use_at.values():
        if use.name in arriving and not use.bindings and not use.in_string:
            origin = origins.origin_of_name(new, use.name)
            if origin is not None and not is_same_origin(origin, origins.origin_of_name(old, use.name)):
                raise Refusal(f"{new.path} already uses another `{use.name}`, on line {use.node.lineno}.")
    for name in sorted(needs.builtins):
        if name in bound or origins.star_with(new, name):
            raise Refusal(f"The moved code uses the builtin `{name}`, and {new.path} has its own.")
    for name in sorted(needs.at_home):
        if name not in bound and not origins.star_with(new, name):
            raise Refusal(f"The moved code takes `{name}` from {new.path}, which does not define it.")
    has_star = any(clause.name == "*" for clause in parcel.imports)
    if new.tree.body and (has_star or origins.has_foreign_star(new)):
        raise Refusal(f"A star import from outside the project could change what a name in {new.path} means.")


def _is_missing(
    origins: Origins, old: PythonFile, editor: ImportEditor, clause: Clause, is_for_types: bool
) -> bool:
    """Must the new file get this import? One that it has only for types is removed if it must now run."""
    new, name = editor.file, name_bound_by(clause)
    bindings = names_in(new).module.bindings.get(name, [])
    if not bindings:
        return True
    present = [(each, _clause_behind(each)) for each in bindings]
    is_same = is_same_origin(origins.origin_of_name(old, name), origins.origin_of_name(new, name))
    if not all(each and (is_same or each == clause) for _, each in present):
        raise Refusal(f"The moved code needs `{clause.text}`, and {new.path} has another `{name}`.")
    is_whole = not clause.name and not clause.alias
    head = end_of_imports(new)
    for binding, each in present:
        if each and (not is_whole or f"{each.module}.".startswith(f"{clause.module}.")):
            is_in_head = head is not None and binding.top.lineno <= head.lineno
            if is_for_types or (binding.statement is binding.top and is_in_head):
                return False
            if (
                binding.statement
                and isinstance(binding.node, ast.alias)
                and is_for_type_checkers(new, binding.statement)
            ):
                editor.replace(binding.node)
            elif not is_whole:
                raise Refusal(f"The moved code needs `{name}`, which {new.path} imports late or not always.")
    return True


def _clause_behind(binding: Binding) -> Clause | None:
    return (
        clause_of(binding.statement, binding.node)
        if binding.statement and isinstance(binding.node, ast.alias)
        else None
    )


def _has_copy(old: PythonFile, statement: ast.stmt, new: PythonFile) -> bool:
    if any(ast.dump(each) == ast.dump(statement) for each in new.tree.body if type(each) is type(statement)):
        return True
    for name, bindings in names_in(old).module.bindings.items():
        if bindings[0].top is statement and name in names_in(new).module.bindings:
            own = top_level(new).by_name.get(name)
            if (
                own
                and own.is_per_file
                and not is_guarded_import(statement)
                and not is_guarded_import(own.statements[0])
            ):
                return True
            raise Refusal(f"The moved code needs the `{name}` of {old.path}, and {new.path} has another.")
    return False


def _futures(origins: Origins, parcel: Parcel, new: PythonFile) -> Iterator[Clause]:
    """One file cannot both evaluate annotations and not do so."""
    old = parcel.cut.file
    moved = [each for each in annotations_in(old) if parcel.cut.holds(each.start)]
    if postpones_annotations(old) and not postpones_annotations(new) and (moved or not new.tree.body):
        changed, file = annotations_in(new), new
        yield _POSTPONING
    elif postpones_annotations(new) and not postpones_annotations(old):
        changed, file = moved, old
    else:
        return
    for each in changed:
        if is_read(origins, file, each):
            raise Refusal(
                f"Only one of the files has `{_POSTPONING.text}`, "
                f"and the annotation on line {each.node.lineno} of {file.path} may be read at run time."
            )


def _place(parcel: Parcel, new: PythonFile) -> ast.stmt | None:
    """The statement after which they go: the last one, unless the file needs them earlier."""
    body, top = new.tree.body, top_level(new)
    if not body:
        return None
    last_import = end_of_imports(new, parcel.names)
    floor = body.index(last_import) + 1 if last_import else 0
    end = len(body)
    while end > floor and (
        is_main_block(body[end - 1]) or (builds_all(new, body[end - 1]) and end - 1 > floor)
    ):
        end -= 1
    end = next((at for at, each in enumerate(body[:end]) if _reaches(new, [each], parcel.names)), end)
    copied = {
        name
        for name, each in names_in(parcel.cut.file).module.bindings.items()
        if each[0].top in parcel.needs.copies
    }
    needed = [
        each
        for name in (*parcel.needs.at_home, *copied)
        if name in top.by_name
        for each in top.by_name[name].statements
    ]
    late = [each for each in needed if body.index(each) >= end]
    # A function's body can wait, unless the file calls it while it loads.
    runs_on_loading = any(
        not use.function for use in top_level(parcel.cut.file).uses_in(parcel.cut.statements)
    )
    if late and (
        runs_on_loading
        or not all(isinstance(each, Def) for each in parcel.cut.statements)
        or _is_run(new, end, late, parcel.names)
    ):
        raise Refusal(f"{new.path} needs the moved code before line {late[0].lineno}, which that code needs.")
    return body[end - 1] if end else None


def _is_run(file: PythonFile, start: int, late: list[ast.stmt], names: Iterable[str]) -> bool:
    return _reaches(file, file.tree.body[start : max(map(file.tree.body.index, late)) + 1], set(names))


def _reaches(file: PythonFile, statements: list[ast.stmt], names: Collection[str]) -> bool:
    """May running these statements use one of the names, directly or through the file's own functions?"""
    top = top_level(file)
    uses = [use for use in top.uses_in(statements) if not use.function and not use.in_string]
    seen = set(statements)
    for use in uses:
        if use.name in names and is_global(use):
            return True
        inner = (
            [each for each in top.by_name[use.name].statements if each not in seen]
            if use.name in top.by_name
            else []
        )
        seen.update(inner)
        uses += top.uses_in(inner)
    return False
