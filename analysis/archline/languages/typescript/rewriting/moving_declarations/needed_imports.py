"""Gives the destination of a move the imports that the moved code needs, and checks that no names clash."""

import re

from archline.graph.paths import parent
from archline.languages.rewriting import Refusal
from archline.languages.text_edits import Edit, line_end, line_start
from archline.languages.typescript.barrels import definition
from archline.languages.typescript.rewriting.moving_declarations.move_checks import (
    check_dependency,
    check_names,
    check_new_export,
)
from archline.languages.typescript.rewriting.moving_declarations.move_state import Move
from archline.languages.typescript.rewriting.reading import jsdoc, path_literals
from archline.languages.typescript.rewriting.reading.clauses import Clause, Item
from archline.languages.typescript.rewriting.reading.import_origins import config_of, source_of, specifier_in
from archline.languages.typescript.rewriting.reading.top_level import Module, Statement
from archline.languages.typescript.rewriting.safety.lost_effects import loaded_by
from archline.languages.typescript.rewriting.specifiers.choosing import relative_path, specifier_for
from archline.languages.typescript.rewriting.specifiers.public_files import is_package_entry
from archline.languages.typescript.rewriting.specifiers.targets import package_of, target_of
from archline.languages.typescript.suffix_lookup import workspace_path
from archline.languages.typescript.summary import EVERYTHING

_JSX_PRAGMA = re.compile(r"@jsx(?:Frag)?\s+([\w$]+)")


def give_imports(move: Move) -> None:
    old, new = move.old, move.new
    arriving = set(move.names) - {"default"}
    bound = (new.declared.keys() | new.imported.keys()) - _drop_imports_of_moved(move) - {"default"}
    for name in move.shared:
        arriving |= _import_shared(move, name)
    factories = jsx_factories(move, move.moved)
    for name, (clause, item) in old.imported.items():
        if (name in move.taken or name in factories) and name not in old.declared:
            arriving |= _carry(move, clause, item, name in factories)
    _carry_bare_imports(move)
    if not old.code.is_typescript:
        arriving |= _carry_import_tags(move)
        bound |= jsdoc.names_declared(new.text)
    check_names(move, arriving, bound)


def jsx_factories(move: Move, statements: list[Statement]) -> set[str]:
    """The names that the JSX in these statements of the old file uses without saying so."""
    old = move.old
    configured = config_of(move.sources.view, old.path).jsx_factories
    names = set(_JSX_PRAGMA.findall(old.text)) or {each.partition(".")[0] for each in configured or ()}
    if not names and configured is None:
        names = {"React"} | ({"h", "Fragment"} - move.taken.keys() - move.left.keys())
    names &= old.imported.keys()
    return names if names and any(old.code.has_jsx(each.node) for each in statements) else set()


def export_keyword(statement: Statement) -> Edit:
    """Insert `export`. It goes after any decorators, where every compiler accepts it."""
    first = next(each for each in statement.node.children if each.type not in ("decorator", "comment"))
    return Edit(first.start_byte, first.start_byte, "export ")


def _identity(move: Move, module: Module, clause: Clause, item: Item) -> tuple[str, str]:
    """What is imported, in the same words whichever way it is reached."""
    view, specifier = move.sources.view, clause.specifier or ""
    if target := source_of(move.sources, module.path, clause):
        return definition(view, target, item.name)
    return (target_of(view, module.path, specifier) or specifier) + specifier.partition("?")[2], item.name


def _drop_imports_of_moved(move: Move) -> set[str]:
    """The destination's imports of what it is about to declare, through barrels too."""
    dropped = set()
    for name, (clause, item) in move.new.imported.items():
        path, alias = _identity(move, move.new, clause, item)
        if path == move.old.path and alias in move.offered:
            if name != move.offered[alias]:
                raise Refusal(f"{move.new.path} imports {move.offered[alias]} as {name}; use one name first")
            move.editor(move.new).remove(item)
            dropped.add(name)
    return dropped


def _is_imported_already(move: Move, name: str, identity: tuple[str, str], is_type: bool) -> bool:
    """If the destination has it only for types and will need the value, its import is made one of that."""
    clause, item = move.new.imported.get(name, (None, None))
    if not clause or not item or _identity(move, move.new, clause, item) != identity:
        return False
    if item.is_type and not is_type:
        move.editor(move.new).remove(item)
        move.editor(move.new).add(clause.specifier, Item(item.name, name), (move.new, clause))
    return True


def _import_shared(move: Move, name: str) -> set[str]:
    """Import a declaration that stays. Gives the name if the destination did not have it."""
    old = move.old
    aliases = [alias for alias, each in old.exports.items() if each == name]
    if not aliases:
        check_new_export(move, old.path, name, name)
        move.editor(old).edits += [export_keyword(each) for each in old.declared[name] if each.names]
        if is_package_entry(move.sources, old.path):  # The name becomes public.
            move.mention(old, old.declared[name][0].node.start_byte)
    alias = name if name in aliases or not aliases else aliases[0]
    is_type = move.are_for_types(name, move.taken[name])
    listed = (item for clause in old.clauses if clause.is_export for item in clause.items)
    if not is_type and any(item.is_type and item.alias == alias for item in listed):
        raise Refusal(f"the code uses {name}, which {old.path} exports only as a type")
    if _is_imported_already(move, name, (old.path, alias), is_type):
        return set()
    specifier = specifier_in(move.with_destination, move.new, old.path)
    move.editor(move.new).add(specifier, Item(alias, name, is_type))
    return {name}


def _carry(move: Move, clause: Clause, item: Item, is_factory: bool) -> set[str]:
    """Copy an import of the old file. Gives its name if the destination did not have it."""
    old, new, view = move.old, move.new, move.sources.view
    is_marked = move.marks_types(new)
    is_type = item.is_type or (
        is_marked and not is_factory and move.are_for_types(item.alias, move.taken[item.alias])
    )
    identity = path, name = _identity(move, old, clause, item)
    if _is_imported_already(move, item.alias, identity, is_type):
        return set()
    if path == new.path:
        if name == EVERYTHING or new.exports.get(name) != item.alias:
            raise Refusal(f"the code imports {item.alias} from {new.path}, which has no such name itself")
        return set()
    target = source_of(move.sources, old.path, clause)
    # A file does not import from itself, nor through the entry of its own package.
    if target and (
        target == new.path
        or package_of(view, old.path) != package_of(view, target) == package_of(view, new.path)
    ):
        specifier = specifier_in(move.with_destination, new, path)
    else:
        specifier, name = specifier_in_destination(move, clause.specifier or ""), item.name
    move.editor(new).add(specifier, Item(name, item.alias, is_type), (old, clause))
    return {item.alias}


def _carry_bare_imports(move: Move) -> None:
    """Copy each `import "polyfill"`, since any code may rely on it. Only JSX gets style sheets."""
    old = move.old
    has_jsx = any(old.code.has_jsx(each.node) for each in move.moved)
    for clause in old.clauses if not all(map(old.is_type, move.names)) else ():
        specifier = clause.specifier or ""
        if not clause.is_bare or (specifier.endswith(path_literals.STYLE_SHEETS) and not has_jsx):
            continue
        target = source_of(move.sources, old.path, clause)
        loaded = loaded_by(move.sources.codebase, [target]) if target else set()
        # A file of the project is loaded only if the code seems to need that, and no cycle comes of it.
        if target and (loaded.isdisjoint(move.state_changers) or loaded & {old.path, move.new.path}):
            move.mention(old, clause.start)
        else:
            move.editor(move.new).add(specifier_in_destination(move, specifier), None, (old, clause))


def _carry_import_tags(move: Move) -> set[str]:
    """Move or copy JSDoc's `@import`. Gives the names that the destination did not have."""
    old, new = move.old, move.new
    taken = jsdoc.names_used("\n".join(old.text[each.start : each.end] for each in move.moved))
    ends = [0, *(offset for each in move.moved for offset in (each.start, each.end)), len(old.text)]
    left = jsdoc.names_used("\n".join(old.text[a:b] for a, b in zip(ends[::2], ends[1::2], strict=True)))
    present = jsdoc.import_tags(new)
    clauses = [*(each.clause for each in present), *(each for each in new.clauses if not each.is_export)]
    known = {(item.alias, _identity(move, new, each, item)) for each in clauses for item in each.items}
    known |= {(name, (new.path, alias)) for alias, name in new.exports.items()}
    arriving, lines = set(), []
    for tag in jsdoc.import_tags(old):
        clause = tag.clause
        items = [each for each in clause.items if each.alias in taken]
        if not items or any(each.start <= tag.start < each.end for each in move.moved):
            continue
        wanted = [each for each in items if (each.alias, _identity(move, old, clause, each)) not in known]
        arriving |= {each.alias for each in wanted}
        if wanted:
            lines.append(
                jsdoc.written(tag, wanted, specifier_in_destination(move, clause.specifier or "")) + "\n"
            )
        if kept := [each for each in clause.items if each.alias in left or each not in items]:
            text = jsdoc.written(tag, kept, clause.specifier or "")
            move.editor(old).edits.append(Edit(tag.start, tag.end, text))
        else:
            move.editor(old).cut(tag.start, tag.end)
    above = [each.end for each in present if each.end <= new.top]
    offset = line_end(new.text, above[-1]) if above else line_start(new.text, new.top)
    move.editor(new).openings.append(Edit(offset, offset, "".join(lines)))
    return arriving


def specifier_in_destination(move: Move, specifier: str, is_required: bool = False) -> str:
    """How the destination names what the old file names so."""
    old, new, view = move.old.path, move.new.path, move.sources.view
    if parent(old) == parent(new) and specifier.startswith("."):
        return specifier
    if target := target_of(view, old, specifier, is_required):
        home = package_of(view, old)
        if home != package_of(view, new):
            return specifier_for(move.with_destination, new, target, is_required=is_required) + "".join(
                specifier.partition("?")[1:]
            )
        is_abroad = specifier.startswith(".") and package_of(view, target) != home
        return specifier_for(
            move.with_destination,
            new,
            target,
            specifier,
            is_required=is_required,
            may_leave_package=is_abroad,
        )
    if not specifier.startswith("."):
        check_dependency(move, specifier)
        return specifier
    if (place := workspace_path(view, parent(old), specifier)) is None:
        raise Refusal(f"the code imports {specifier}, which is outside the project")
    return relative_path(parent(new), place)
