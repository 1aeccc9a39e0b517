"""What is left of a file when declarations have moved out of it."""

import ast
import re

from archline.graph.imports import Role
from archline.graph.paths import basename
from archline.languages.python.rewriting.editing.cut_and_paste import Cut, reparsed
from archline.languages.python.rewriting.editing.export_lists import export_lists, names_listed, unlisting
from archline.languages.python.rewriting.editing.import_adder import ImportAdder
from archline.languages.python.rewriting.editing.import_editor import ImportEditor
from archline.languages.python.rewriting.editing.import_text import Clause, pragma_of
from archline.languages.python.rewriting.moving_declarations.moving_code import Departure
from archline.languages.python.rewriting.reading.annotations import postpones_annotations, quoting
from archline.languages.python.rewriting.reading.module_locations import location_of
from archline.languages.python.rewriting.reading.name_origins import Origins, imports_behind
from archline.languages.python.rewriting.reading.name_users import names_in_examples
from archline.languages.python.rewriting.reading.parsing import ImportStatement, PythonFile
from archline.languages.python.rewriting.reading.scopes import Use, names_in
from archline.languages.python.rewriting.reading.side_effects import lost_effect
from archline.languages.python.rewriting.reading.top_level import (
    is_main_block,
    names_bound_by,
    top_level,
    with_comment,
)
from archline.languages.python.roles_and_suffixes import LANGUAGE
from archline.languages.text_edits import edited

_KEEP_UNUSED = re.compile(r"(?i)noqa(?!: ?E\d+$)|unused")


def offered_names(move: Departure, keep_importable: bool) -> set[str]:
    """The moved names that the old file must go on having, whether or not its own code uses them."""
    names = set(move.names)
    unsure = {each.name for each in move.clients if each.is_unsure}
    offered = names & (unsure | _in_examples(move))
    if keep_importable or "" in unsure:
        return offered | {name for name in names if name in move.exported or not name.startswith("_")}
    if _is_package(move.old) or move.takers("__all__"):
        return offered | (names & move.exported)
    removable = {name for each in export_lists(move.old) for name in names_listed(each)}
    return offered | (names & move.exported - removable)


def text_left(move: Departure, offered: set[str], keep_importable: bool) -> str:
    old = move.old
    uses = [use for use in move.staying_uses if use.name in move.names]
    is_for_types = not offered and move.are_for_types(uses)
    quotes = quoting(old, uses) if is_for_types and not postpones_annotations(old) else []
    aliases, statements = _unused(move, keep_importable)
    cut = Cut(old, [*move.cut.statements, *statements])
    text = edited(old.text, [*cut.removals(), *quotes, *unlisting(old, set(move.names) - offered)])
    clauses = _imports_back(move, {use.name for use in uses}, offered)
    plain, typed = ([], clauses) if is_for_types else (clauses, [])
    text = _without_imports(move, cut, text, aliases)
    return ImportAdder(move.origins, move.module).added_to(old.path, text, plain, typed)


def _imports_back(move: Departure, used: set[str], offered: set[str]) -> list[Clause]:
    old, speller, location = move.old, move.old_speller, location_of(move.new.path)
    # A file that is run as a script can have no relative imports.
    is_script = any(map(is_main_block, old.tree.body)) and not any(
        getattr(x, "level", 0) for x in old.imports
    )
    source = speller.absolute(location) if is_script else speller.fresh(location)
    # `a as a` tells linters and type checkers that the import is there to be passed on.
    unmarked = used | move.exported | (offered if _is_package(old) else set())
    return [
        speller.checked(Clause(source, name, "" if name in unmarked else name)) for name in used | offered
    ]


def _without_imports(move: Departure, cut: Cut, text: str, aliases: set[ast.alias]) -> str:
    """`text` is the old file's after the cut. The editor must see which blank lines are left in it."""
    if not aliases:
        return text
    old, file = move.old, reparsed(move.old.path, text)
    editor = ImportEditor(move.origins.sources, file)
    before = (alias for each in old.imports if not cut.holds(old.start(each)) for alias in each.names)
    after = (alias for each in file.imports for alias in each.names)
    for was, alias in zip(before, after, strict=True):
        if was in aliases:
            editor.replace(alias)
    return edited(text, editor.edits())


def _unused(move: Departure, keep_importable: bool) -> tuple[set[ast.alias], list[ast.stmt]]:
    """The imports, and the whole statements, that only the moved code needed."""
    old, wanted = move.old, _wanted(move)
    if keep_importable:
        wanted |= {name for name in top_level(old).by_name if not name.startswith("_")}
    copies: list[ast.stmt] = []
    for statement in reversed(move.needs.copies):
        others = {use.name for use in move.staying_uses if use.top not in (statement, *copies)}
        if names_bound_by(old, [statement]).isdisjoint(wanted | others):
            copies.append(statement)
    staying = [use for use in move.staying_uses if use.top not in copies]
    wanted |= names_bound_by(old, move.needs.copies)
    aliases = _only_behind(old, move.needs.uses, staying, wanted)
    blocks = [each for each in old.tree.body if _is_emptied(each, aliases)]
    staying = [use for use in staying if use.top not in blocks]
    gone = move.needs.uses + top_level(old).uses_in(blocks)
    return _only_behind(old, gone, staying, wanted), copies + blocks


def _wanted(move: Departure) -> set[str]:
    """The names that the old file must keep for the sake of code other than its own."""
    wanted = {each.name for each in move.clients if each not in move.following_patches}
    wanted |= move.exported | _in_examples(move) | move.needs.staying.keys()
    for use in move.needs.uses:
        for taken in move.origins.taken(move.old, use):
            target = move.origins.file_at(taken.referent.location)
            if target and target != move.new.path and move.origins.memo(_has_lone_effect, target):
                wanted.add(use.name)
    if _is_package(move.old) and not move.exported:
        # A package's own file offers what it imports from its modules.
        inside, bindings = f"{location_of(move.old.path)}/", names_in(move.old).module.bindings
        for name in move.needed & bindings.keys():
            referents = filter(None, move.origins.bound(move.old.path, bindings[name]))
            if not name.startswith("_") and any(each.location.startswith(inside) for each in referents):
                wanted.add(name)
    return wanted


def _has_lone_effect(origins: Origins, path: str) -> bool:
    """Does loading the file change other modules, and has it only one importer to set that off?"""
    importers = origins.sources.codebase.importers.get(path, ())
    loaders = [each for each in importers if origins.sources.codebase.roles[each] is not Role.TEST]
    return len(loaders) == 1 and lost_effect(origins, path, loaders) is not None


def _only_behind(file: PythonFile, gone: list[Use], staying: list[Use], wanted: set[str]) -> set[ast.alias]:
    kept = {alias for use in staying for _, alias in imports_behind(use)}
    return {
        alias
        for use in gone
        for statement, alias in imports_behind(use)
        if alias not in kept and use.name not in wanted and alias.asname != alias.name
        if not _KEEP_UNUSED.search(pragma_of(with_comment(file, statement)))
    }


def _is_emptied(block: ast.stmt, aliases: set[ast.alias]) -> bool:
    """Is it an `if TYPE_CHECKING:` that would have nothing left in it?"""
    return (
        isinstance(block, ast.If)
        and not block.orelse
        and all(isinstance(each, ImportStatement) and aliases.issuperset(each.names) for each in block.body)
    )


def _in_examples(move: Departure) -> set[str]:
    return names_in_examples(edited(move.old.text, move.cut.removals()))


def _is_package(file: PythonFile) -> bool:
    return basename(file.path) in LANGUAGE.entry_files
