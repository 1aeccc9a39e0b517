"""Moves top-level declarations to another file."""

from collections.abc import Collection

from archline.graph.imports import Kind
from archline.languages.rewriting import Rewrite, Sources
from archline.languages.typescript.rewriting.moving_declarations.move_checks import check_after, check_before
from archline.languages.typescript.rewriting.moving_declarations.move_state import Move
from archline.languages.typescript.rewriting.moving_declarations.needed_imports import (
    give_imports,
    jsx_factories,
)
from archline.languages.typescript.rewriting.moving_declarations.pasting import header, paste
from archline.languages.typescript.rewriting.moving_declarations.repointing import repoint_users
from archline.languages.typescript.rewriting.moving_declarations.unlinked_users import (
    needed_by_unlinked_users,
)
from archline.languages.typescript.rewriting.reading.clauses import Item
from archline.languages.typescript.rewriting.reading.effects import Effect
from archline.languages.typescript.rewriting.reading.import_origins import (
    passes_on_all,
    source_of,
)
from archline.languages.typescript.rewriting.reading.top_level import Module
from archline.languages.typescript.rewriting.safety import mocks
from archline.languages.typescript.rewriting.safety.lost_effects import loaded_by, lost_effects


def move_declarations(
    sources: Sources, path: str, names: Collection[str], destination: str, keep_importable: bool
) -> Rewrite:
    move = Move(sources, path, names, destination)
    check_before(move)
    _check_mocks(move)
    give_imports(move)
    paste(move)
    _cut(move)
    _offer(move, repoint_users(move, keep_importable) | needed_by_unlinked_users(move))
    after = sources.after(rewrite := _rewrite(move))
    if lost := {each.path for each in lost_effects(sources, after, move.editors)}:
        _keep_loading(move, after, lost)
        after = sources.after(rewrite := _rewrite(move))
    check_after(move, after)
    return rewrite


def _rewrite(move: Move) -> Rewrite:
    texts = {path: editor.text() for path, editor in move.editors.items()}
    if opening := header(move):
        texts[move.new.path] = opening + texts[move.new.path]
    for module in (move.old, move.new):
        # With no import or export it would be a script, whose names are global.
        text = texts[module.path]
        is_in_doubt = not any(each.export for each in (move.staying if module is move.old else move.moved))
        if is_in_doubt and not Module(module.path, text).is_es_module:
            texts[module.path] += "\n" * bool(text) + f"export {{}}{move.editor(module).style.semicolon}\n"
    changed = {path: text for path, text in texts.items() if text != move.sources.text(path)}
    return Rewrite(changed, mentions=tuple(sorted(set(move.mentions))))


def _check_mocks(move: Move) -> None:
    old = move.old
    values = {alias for alias, name in move.offered.items() if not old.is_type(name)}
    arriving = {name for name in move.exported if not old.is_type(name)}
    shared = {name for name in move.shared if not move.are_for_types(name, move.taken[name])}
    move.mentions += mocks.check_leaving(move.sources, old.path, values)
    move.mentions += mocks.check_arriving(move.sources, old.path, shared)
    move.mentions += mocks.check_arriving(move.sources, move.new.path, arriving)
    # What the code took from the destination is now its own, where no mock reaches.
    taken = (old.imported[name] for name in move.taken if name in old.imported)
    own = {
        i.name for c, i in taken if not i.is_type and source_of(move.sources, old.path, c) == move.new.path
    }
    move.mentions += mocks.check_leaving(move.sources, move.new.path, own)


def _cut(move: Move) -> None:
    """Take the declarations out of the old file, with the imports that only they needed."""
    old, editor = move.old, move.editor(move.old)
    for each in move.moved:
        editor.cut(each.start, each.end)
    needed = jsx_factories(move, move.staying) | set(old.exports.values())
    taken = move.taken.keys() | jsx_factories(move, move.moved)
    is_marked = move.marks_types(old)
    for name, (clause, item) in old.imported.items():
        if name not in taken or name in needed:
            continue
        if name not in move.left:
            editor.remove(item)
        elif is_marked and not item.is_type and move.are_for_types(name, move.left[name]):
            editor.remove(item)
            editor.add(clause.specifier, Item(item.name, name, True), (old, clause))
    for clause in old.clauses:
        for item in clause.items if clause.specifier is None else ():
            if item.name in move.names:
                editor.remove(item)
    for name in filter(move.left.__contains__, sorted(move.names, key=str.lower)):
        item = Item(move.exported_as(name), name, move.are_for_types(name, move.left[name]))
        editor.add(move.specifier_of_destination(move.old), item)
    if any(old.effect(each) is Effect.ACTS for each in move.moved):
        editor.add(move.specifier_of_destination(move.old), None)


def _offer(move: Move, aliases: set[str]) -> None:
    """Have the old file pass on these of the exports that have moved."""
    has_all = passes_on_all(move.sources.view, move.old.path, move.new.path)
    for alias, name in move.offered.items():
        if alias in aliases and not (has_all and alias == name != "default"):
            item = Item(move.exported_as(name), alias, move.old.is_type(name))
            move.editor(move.old).add(move.specifier_of_destination(move.old), item, is_export=True)


def _keep_loading(move: Move, after: Sources, lost: set[str]) -> None:
    """Leave a bare import in place of each one that led to a file with an effect."""
    before = move.sources.codebase
    for path, editor in move.editors.items():
        for clause in editor.module.clauses:
            target = source_of(move.sources, path, clause)
            then, now = (each.edges.get(path, {}).get(target or "") for each in (before, after.codebase))
            is_dropped = then and then.kind is Kind.RUNTIME and not (now and now.kind is Kind.RUNTIME)
            if target and is_dropped and not lost.isdisjoint(loaded_by(before, [target])):
                editor.add(clause.specifier, None, (editor.module, clause))
