"""Changes a file's imports of another, so that loading the one no longer loads the other."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from archline.graph.imports import Kind
from archline.graph.paths import basename
from archline.languages.python.rewriting.editing.cut_and_paste import start_with_comments
from archline.languages.python.rewriting.editing.import_adder import ImportAdder
from archline.languages.python.rewriting.editing.import_editor import ImportEditor, clause_of
from archline.languages.python.rewriting.editing.import_text import Clause, pragma_of
from archline.languages.python.rewriting.reading.annotations import (
    is_only_for_types,
    postpones_annotations,
    quoting,
)
from archline.languages.python.rewriting.reading.module_locations import (
    Referent,
    exported_names,
    location_of,
    split_name,
)
from archline.languages.python.rewriting.reading.name_origins import Origins, imports_behind
from archline.languages.python.rewriting.reading.name_users import clients, named_clients, names_in_examples
from archline.languages.python.rewriting.reading.parsing import ImportStatement, PythonFile, python_file
from archline.languages.python.rewriting.reading.scopes import Binding, Use, names_in
from archline.languages.python.rewriting.reading.side_effects import lost_effect
from archline.languages.python.rewriting.reading.top_level import (
    Def,
    is_assigned,
    is_string,
    top_level,
    with_comment,
)
from archline.languages.python.rewriting.repointing.relative_or_absolute import spelled
from archline.languages.python.roles_and_suffixes import LANGUAGE
from archline.languages.python.site_forms import is_detour
from archline.languages.rewriting import Refusal, Rewrite, Sources
from archline.languages.text_edits import Edit, edited, line_start


class _Import(NamedTuple):
    """One clause that leads to the target."""

    statement: ImportStatement
    alias: ast.alias
    binding: Binding
    uses: list[Use]

    @property
    def clause(self) -> Clause:
        return clause_of(self.statement, self.alias)


def import_for_types(sources: Sources, path: str, target: str) -> Rewrite:
    origins, file = Origins(sources), python_file(sources, path)
    imports = _private_imports(origins, file, target)
    uses = [use for each in imports for use in each.uses]
    for use in uses:
        if not is_only_for_types(origins, file, use):
            how = "an annotation that may be read" if use.in_annotation else "code that runs"
            raise Refusal(f"Line {use.node.lineno} of {path} has `{use.name}` in {how} at run time.")
    _check_no_clients(origins, file, imports)
    quotes = [] if postpones_annotations(file) else quoting(file, uses)
    text = edited(file.text, [*_removals(sources, file, imports), *quotes])
    adder = ImportAdder(origins, pragmas=_pragmas(file, imports))
    return Rewrite({path: adder.added_to(path, text, (), [each.clause for each in imports])})


def import_in_function(sources: Sources, path: str, target: str) -> Rewrite:
    origins, file = Origins(sources), python_file(sources, path)
    imports = _private_imports(origins, file, target)
    function, *others = {use.function for each in imports for use in each.uses}
    if others or not isinstance(function, Def):
        raise Refusal(f"{path} uses {target} in more places than the body of one function.")
    first, *rest = function.body
    statement = rest[0] if is_string(first) and rest else first
    indent = file.text[line_start(file.text, file.start(statement)) : file.start(statement)]
    inside = [use for use in names_in(file).uses if use.function is function]
    names = {each.binding.name for each in imports}
    is_shadowed = any(use.name in names and use.owner.parent for use in inside)
    is_declared = any(isinstance(each, ast.Global) and names & {*each.names} for each in ast.walk(function))
    if indent.strip() or is_shadowed or is_declared or any(use.name == "locals" for use in inside):
        raise Refusal(f"An import cannot safely be added to `{function.name}` in {path}.")
    _check_no_clients(origins, file, imports)
    editor = ImportEditor(sources, file)
    for each in imports:
        editor.replace(each.alias)
    edits = []
    if isinstance(statement, ImportStatement):
        for each in imports:
            editor.add(statement, each.clause)
    else:
        adder = ImportAdder(origins, pragmas=_pragmas(file, imports))
        at = start_with_comments(file, statement)
        edits.append(Edit(at, at, adder.block(file, [each.clause for each in imports], indent) + "\n"))
    return Rewrite({path: edited(file.text, [*editor.edits(), *edits])})


def import_from_definitions(sources: Sources, path: str, target: str) -> Rewrite:
    origins, file = Origins(sources), python_file(sources, path)
    editor, edits = ImportEditor(sources, file), []
    taken: dict[str, Clause] = {}  # The names that the file binds anew.
    late: set[str] = set()  # Those that it looked up in the target each time.
    imports = _imports_of(origins, file, target, Kind.TYPE)
    for each in imports:
        referent = origins.imported(path, each.statement, each.alias)
        if referent and referent.name not in ("", "*"):
            editor.replace(each.alias, _bound_as(_definition(origins, file, referent), each.binding.name))
            late.update([referent.name] if each.binding.scope.parent else ())
            continue
        if not each.uses:
            raise Refusal(f"{path} imports {target} only for its effect, or to pass its names on.")
        clauses = []
        for use in each.uses:
            name, end = _name_taken(origins, file, use, target)
            clause = _bound_as(_definition(origins, file, Referent(location_of(target), name)), name)
            is_free = not use.bindings or name not in names_in(file).identifiers
            if not is_free or taken.setdefault(name, clause) != clause:
                raise Refusal(f"{path} already uses the name `{name}`.")
            clauses.append(clause)
            if use.bindings:
                edits.append(Edit(use.start, end, name))
                late.add(name)
        _check_not_offered(origins, file, each)
        editor.replace(each.alias, *dict.fromkeys(clauses))
    _check_no_clients(origins, file, [each for each in imports if _is_whole(origins, file, each)])
    for client in clients(origins, target, late):
        if client.replaces:
            raise Refusal(f"{client.place} replaces `{client.name}` in {target}, which {path} would not see.")
    return Rewrite({path: edited(file.text, [*editor.edits(), *edits])})


def _is_whole(origins: Origins, file: PythonFile, each: _Import) -> bool:
    referent = origins.imported(file.path, each.statement, each.alias)
    return not each.binding.scope.parent and referent is not None and not referent.name


def _name_taken(origins: Origins, file: PythonFile, use: Use, target: str) -> tuple[str, int]:
    """For `package.name.rest`: the name, and where it ends."""
    location = location_of(target)
    for taken in origins.taken(file, use):
        where, name = taken.referent
        if where == location and name and (taken.rest or not is_assigned(use)) and use.ends[0] > use.start:
            return name, use.ends[len(use.parts) - len(taken.rest) - 1]
    raise Refusal(f"Line {use.node.lineno} of {file.path} needs {target} itself.")


def _bound_as(clause: Clause, name: str) -> Clause:
    return clause._replace(alias="" if name == (clause.name or clause.module) else name)


def _definition(origins: Origins, file: PythonFile, referent: Referent) -> Clause:
    """How to import a name from as near to its definition as plain imports lead."""
    start, seen = referent, {referent}
    while referent.name and (other := origins.parsed(referent.location)):
        step = _source_of(origins, other, referent.name)
        if isinstance(step, Clause):
            return step
        if step is None or step in seen:
            break
        seen.add(referent := step)
    if referent == start or referent.location == location_of(file.path):
        raise Refusal(f"`{start.name}` is not simply passed on by {origins.file_at(start.location)}.")
    if referent.name and any(each.scope.parent for each in origins.bindings(*referent)):
        raise Refusal(f"`{referent.name}` is assigned anew while the program runs.")
    module = spelled(origins, file, referent.location)
    if referent.name:
        return Clause(module, referent.name)
    package, last = split_name(module)
    return Clause(package, last) if package else Clause(last)


def _source_of(origins: Origins, file: PythonFile, name: str) -> Referent | Clause | None:
    """Where a file gets a name that it only passes on. A clause if that is outside the project."""
    bindings = names_in(file).module.bindings.get(name, [])
    star = origins.star_with(file, name)
    uses = top_level(file).use_at.values()
    if any(
        use.name == name
        and not use.function
        and not use.in_annotation
        and use.top not in top_level(file).by_statement
        for use in uses
    ):
        # The file's own statements may set it up, or delete it.
        return None
    if not bindings:
        is_sure = star and star[0] in file.tree.body and not origins.has_foreign_star(file)
        return origins.member(star[1], name) if star and is_sure else None
    binding, *others = bindings
    statement, alias = binding.statement, binding.node
    if others or statement is not binding.top or not isinstance(alias, ast.alias) or statement is None:
        return None
    referent = origins.imported(file.path, statement, alias)
    if star and star[0].lineno > statement.lineno and origins.member(star[1], name) != referent:
        return None
    clause = clause_of(statement, alias)
    is_plain = not clause.module.startswith(".") and (clause.name or clause.alias or "." not in clause.module)
    return referent or (clause if is_plain else None)


def _imports_of(origins: Origins, file: PythonFile, target: str, weakest: Kind) -> list[_Import]:
    links = [x for x in origins.sources.codebase.links_between(file.path, target) if x.site.kind >= weakest]
    lines = {link.site.line + 1 for link in links}
    found = [
        _Import(statement, alias, binding, [])
        for alias, binding in names_in(file).imports.items()
        if (statement := binding.statement) and statement.lineno in lines
        if origins.loaded_by(file.path, statement, alias) == location_of(target)
    ]
    if not found or any(link.site.is_call for link in links):
        raise Refusal(f"{file.path} does not load {target} by import statements alone.")
    if any(map(is_detour, links)):
        raise Refusal(f"{file.path} finds {target} through an edit of `sys.path` or a renamed folder.")
    if line := lost_effect(origins, target, [file.path]):
        raise Refusal(f"Only {file.path} loads {target}, and may rely on what its line {line} does.")
    by_alias, names = {each.alias: each for each in found}, {each.binding.name for each in found}
    for use in top_level(file).use_at.values():
        if use.name in names or "*" in names:
            for alias in _aliases_behind(origins, file, use):
                if alias in by_alias:
                    by_alias[alias].uses.append(use)
    return found


def _aliases_behind(origins: Origins, file: PythonFile, use: Use) -> Iterator[ast.alias]:
    if use.bindings:
        return (alias for _, alias in imports_behind(use))
    return (taken.alias for taken in origins.taken(file, use))


def _private_imports(origins: Origins, file: PythonFile, target: str) -> list[_Import]:
    """Those that run on loading. Refuses unless they are plain, and serve only this file's own code."""
    imports = _imports_of(origins, file, target, Kind.RUNTIME)
    for each in imports:
        name, line = each.binding.name, each.alias.lineno
        rivals = names_in(file).module.bindings.get(name, [])
        is_rebound = any(
            x is not each.binding and not (x.statement and "." in each.alias.name) for x in rivals
        )
        if name == "*" or each.statement is not each.binding.top or is_rebound:
            raise Refusal(f"The import on line {line} of {file.path} is not a plain one.")
        if not each.uses:
            raise Refusal(f"{file.path} does not use `{name}`, so it may import it for its effect.")
        _check_not_offered(origins, file, each)
    return imports


def _check_not_offered(origins: Origins, file: PythonFile, each: _Import) -> None:
    """Code outside the project may take a name from the file."""
    if each.binding.scope.parent:
        return
    name, exported = each.binding.name, exported_names(file)
    is_barrel = basename(file.path) in LANGUAGE.entry_files and exported is None
    is_listed = any(string.value == name for string in exported or ())
    is_marked = each.alias.asname == each.alias.name or "F401" in pragma_of(
        with_comment(file, each.statement)
    )
    if name == "*":
        is_listed = bool(exported or origins.sources.codebase.importers.get(file.path))
    if is_listed or is_marked or (is_barrel and each.clause.name and not name.startswith("_")):
        raise Refusal(f"{file.path} offers `{name}` to other code.")
    if name in names_in_examples(file.text) or "globals()" in file.text:
        raise Refusal(f"A doctest, a type comment or `globals()` in {file.path} may need `{name}`.")


def _check_no_clients(origins: Origins, file: PythonFile, imports: list[_Import]) -> None:
    for client in named_clients(origins, file.path, {each.binding.name for each in imports}):
        raise Refusal(f"{client.place} needs `{client.name}` to be in {file.path}.")


def _removals(sources: Sources, file: PythonFile, imports: list[_Import]) -> list[Edit]:
    editor = ImportEditor(sources, file)
    for each in imports:
        editor.replace(each.alias)
    return editor.edits()


def _pragmas(file: PythonFile, imports: list[_Import]) -> dict[Clause, str]:
    return {each.clause: pragma_of(with_comment(file, each.statement)) for each in imports}
