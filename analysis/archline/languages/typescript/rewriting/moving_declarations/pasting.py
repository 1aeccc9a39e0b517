"""Writes moved declarations into their destination."""

import re

from archline.graph.imports import Kind
from archline.languages.rewriting import Refusal
from archline.languages.text_edits import Edit, edited, line_end
from archline.languages.typescript.rewriting.moving_declarations.move_checks import (
    check_new_export,
)
from archline.languages.typescript.rewriting.moving_declarations.move_state import Move
from archline.languages.typescript.rewriting.moving_declarations.needed_imports import (
    export_keyword,
    specifier_in_destination,
)
from archline.languages.typescript.rewriting.reading import path_literals
from archline.languages.typescript.rewriting.reading.import_origins import source_of
from archline.languages.typescript.rewriting.reading.top_level import LICENCE, PRAGMA, Statement
from archline.languages.typescript.summary import EVERYTHING


def paste(move: Move) -> None:
    new, editor = move.new, move.editor(move.new)
    for name in sorted(move.exported):
        check_new_export(move, new.path, move.exported_as(name), name)
    for clause in new.clauses:  # What the destination passed on, it now exports itself.
        for item in clause.items if clause.is_export else ():
            if item.alias in map(move.exported_as, move.exported):
                editor.remove(item)
    editor.paste(_place(move), _body(move))


def header(move: Move) -> str:
    """What a new file takes from the top of the old one: its licence, pragmas and directives."""
    old, code = move.old, move.old.code
    if move.new.text.strip() or code.is_component:
        return ""
    blocks: list[tuple[int, int]] = []
    for node in code.root.children:
        if node.end_byte <= old.top and (node.type == "comment" or node in old.directives):
            goes_on = blocks and old.text.startswith("//", blocks[-1][0]) and code.of(node).startswith("//")
            is_next = goes_on and node.start_byte - blocks[-1][1] == 1
            is_joined = is_next and LICENCE.search(old.text[blocks[-1][0] : node.end_byte])
            blocks.append((blocks.pop()[0] if is_joined else node.start_byte, node.end_byte))
    kept = [
        old.text[start:end] + "\n" * (1 + old.text.startswith("\n\n", end))
        for start, end in blocks
        if old.text[start] != "/" or LICENCE.search(old.text[start:end]) or PRAGMA.search(old.text[start:end])
    ]
    return "".join(kept)


def _body(move: Move) -> str:
    old, pieces = move.old, []
    for earlier, each in zip([None, *move.moved], move.moved, strict=False):
        is_tight = earlier and old.text[earlier.end : each.start].strip(" \t") == "\n"
        pieces += ["" if earlier is None else "\n" if is_tight else "\n\n", _text_of(move, each)]
    if move.keeps_default and not any(each.is_default for each in move.moved):
        pieces.append(f"\n\nexport default {move.offered['default']}{move.editor(move.new).style.semicolon}")
    return "".join(pieces) + "\n"


def _text_of(move: Move, statement: Statement) -> str:
    old, edits = move.old, []
    if statement.export and statement.is_default and not move.keeps_default:
        edits.append(Edit(*statement.export, "export "))
    # All the statements for a name must be exported, or none.
    group = next(group for group in move.groups if statement in group)
    needed = move.exported.intersection(name for each in group for name in each.names)
    if statement.names and not statement.export and any(move.exported_as(name) == name for name in needed):
        edits.append(export_keyword(statement))
    for literal in move.sources.parsed(path_literals.literals_in, old.path):
        is_required = literal.purpose is path_literals.Purpose.REQUIRE
        is_specifier = is_required or literal.purpose is path_literals.Purpose.IMPORT
        is_inside = statement.start <= literal.start < statement.end
        if is_specifier and is_inside and path_literals.is_code(move.sources, old.path, literal):
            edits.append(
                Edit(literal.start, literal.end, specifier_in_destination(move, literal.written, is_required))
            )
    if margin := old.code.indent_at(statement.start):
        for line in re.compile(f"\n{margin}").finditer(old.text, statement.start, statement.end):
            token = old.code.root.descendant_for_byte_range(line.start(), line.start() + 1)
            if token is None or token.type not in ("string_fragment", "escape_sequence"):
                edits.append(Edit(*line.span(), "\n"))
    return edited(old.text[: statement.end], edits)[statement.start :]


def _place(move: Move) -> int:
    """Where the code goes: at the end, or as high as it can if the destination uses it as it loads."""
    old, new = move.old, move.new
    users = [each for each in new.statements if _may_need(move, each)]
    if not users:
        return len(new.text)
    needs = old.needed_at_load(move.moved) & new.declared.keys()
    needs |= new.needed_at_load([each for name in needs for each in new.declared[name]])
    below = [each for name in needs for each in new.declared.get(name, ())]
    if below and (last := max(below, key=lambda each: each.end)).end > users[0].start:
        raise Refusal(f"{new.path} would use the code before {last.owners[0]}, which that needs, is defined")
    return line_end(new.text, last.end) if below else move.editor(new).end_of_imports()


def _may_need(move: Move, statement: Statement) -> bool:
    """Could a statement of the destination reach the moved code as it loads?"""
    new = move.new
    waiting = [each.name for each in new.references_in(statement) if each.kind is Kind.RUNTIME]
    for name in waiting:
        clause, item = new.imported.get(name, (None, None))
        is_namespace = item is not None and item.name == EVERYTHING
        if name in move.names or (clause and is_namespace and source_of(move.sources, new.path, clause)):
            return True
        inner = (each for declared in new.declared.get(name, ()) for each in new.references_in(declared))
        waiting += {each.name for each in inner if each.kind is not Kind.TYPE}.difference(waiting)
    return False
