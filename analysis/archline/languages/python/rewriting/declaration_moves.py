"""Moves declarations from one file to another."""

import re
from collections.abc import Collection, Iterator, Mapping

from archline.graph.algorithms import components
from archline.graph.imports import Kind
from archline.graph.paths import basename
from archline.languages.python.rewriting.editing.cut_and_paste import check_encodable, reparsed
from archline.languages.python.rewriting.moving_declarations.move_checks import check_departure
from archline.languages.python.rewriting.moving_declarations.moving_code import (
    Departure,
    statements_of,
    uses_outside,
)
from archline.languages.python.rewriting.moving_declarations.new_file import pasted
from archline.languages.python.rewriting.moving_declarations.old_file import offered_names, text_left
from archline.languages.python.rewriting.reading.immovable_code import anchors
from archline.languages.python.rewriting.reading.module_locations import location_of
from archline.languages.python.rewriting.reading.name_origins import Origins
from archline.languages.python.rewriting.reading.name_users import names_in_examples
from archline.languages.python.rewriting.reading.parsing import PythonFile, python_file
from archline.languages.python.rewriting.reading.scopes import names_in
from archline.languages.python.rewriting.reading.side_effects import lost_effect
from archline.languages.python.rewriting.reading.top_level import top_level
from archline.languages.python.rewriting.repointing.destination_checks import (
    check_destination,
    new_module_name,
    new_package_markers,
)
from archline.languages.python.rewriting.repointing.in_project import repoint
from archline.languages.python.rewriting.repointing.relocation import Relocation
from archline.languages.python.roles_and_suffixes import LANGUAGE
from archline.languages.python.scanner import scan_imports
from archline.languages.rewriting import Mention, Refusal, Rewrite, Sources
from archline.languages.text_edits import mention_at


def move_declarations(
    sources: Sources, path: str, names: Collection[str], destination: str, keep_importable: bool
) -> Rewrite:
    origins, original = Origins(sources), python_file(sources, path)
    _check_can_leave(origins, original, names)
    module = _module_name(origins, path, destination)
    still_used = {use.name for use in uses_outside(original, statements_of(original, names))}
    spared = _outside_users(sources, path, names, destination) if keep_importable else ()
    repointed = repoint(sources, path, names, destination, still_used.intersection(names), spared)

    def file_at(where: str) -> PythonFile:
        if where in repointed.texts or sources.text(where) is None:
            return reparsed(where, repointed.texts.get(where, ""))
        return python_file(sources, where)

    move = Departure(origins, file_at(path), file_at(destination), names, module)
    offered = offered_names(move, keep_importable)
    check_departure(move, offered)
    _check_still_loaded(move, repointed.texts)
    texts = dict.fromkeys(new_package_markers(sources, [destination]), "")
    texts |= {**repointed.texts, destination: pasted(move), path: text_left(move, offered, keep_importable)}
    for each in (path, destination):
        check_encodable(each, texts[each], move.old.text + move.new.text)
    for patch in move.following_patches:
        # Other edits may have shifted it, so it is found again by its text.
        old = rf"""(?<=["']){re.escape(origins.name_of(location_of(path)))}(?=\.{patch.name}[."'])"""
        texts[patch.path] = re.sub(old, module, texts.get(patch.path) or sources.text(patch.path) or "")
    mentions = {*repointed.mentions, *_unsure_uses(move), *_doctests(move, original)}
    return Rewrite(texts, mentions=tuple(sorted(mentions)))


def _outside_users(sources: Sources, path: str, names: Collection[str], destination: str) -> set[str]:
    """A package is the proper source of the names that it offers, for all files but those that it loads."""
    codebase, private = sources.codebase, {name for name in names if name.startswith("_")}
    if basename(path) not in LANGUAGE.entry_files:
        return set()

    def loaded_by(file: str) -> list[str]:
        return [target for target, edge in codebase.edges.get(file, {}).items() if edge.kind != Kind.TYPE]

    loaded = set[str]().union(*components([path, destination], loaded_by))
    return {
        importer
        for importer in codebase.importers.get(path, ())
        if importer not in loaded
        and all(private.isdisjoint(link.names) for link in codebase.links_between(importer, path))
    }


def _check_can_leave(origins: Origins, file: PythonFile, names: Collection[str]) -> None:
    top, fixed = top_level(file), anchors(origins, file)
    for name in sorted(names):
        declared = top.by_name.get(name)
        if declared is None:
            raise Refusal(f"{file.path} declares no `{name}` at its top level.")
        if declared in fixed:
            raise Refusal(f"`{name}` cannot leave {file.path}: it {fixed[declared]}.")
        for other in sorted(set(declared.names).difference(names)):
            raise Refusal(f"One statement declares `{name}` and `{other}`, so they must move together.")


def _check_still_loaded(move: Departure, texts: Mapping[str, str]) -> None:
    """`texts` are those of the files that now take something from the new file."""
    path, stem = move.old.path, basename(location_of(move.old.path))
    leaving = [
        importer
        for importer, text in texts.items()
        if not any(stem in (*site.module.split("."), *site.names) for site in scan_imports(importer, text)[0])
    ]
    is_loaded_by_new = not all(map(move.are_for_types, move.needs.staying.values()))
    if not is_loaded_by_new and (line := lost_effect(move.origins, path, leaving)):
        raise Refusal(
            f"Nothing would load {path} any more, and the project may rely on what its line {line} does."
        )


def _module_name(origins: Origins, path: str, destination: str) -> str:
    if not destination.endswith(".py"):
        raise Refusal(f"{destination} is not a Python source file.")
    if origins.sources.text(f"{destination}i") is not None:
        raise Refusal(f"{destination} has a stub, which would lack the moved names.")
    old, new = location_of(path), location_of(destination)
    name = new_module_name(origins, old, new, {})
    if origins.sources.text(destination) is None:
        check_destination(Relocation(origins, {new: name}, modules={old: new}), old)
    return name


def _unsure_uses(move: Departure) -> Iterator[Mention]:
    for client in move.clients:
        if client.is_unsure and client.name in ("", *move.names):
            lines = (move.origins.sources.text(client.path) or "").split("\n")
            yield Mention(client.path, client.line, lines[client.line].strip())


def _doctests(move: Departure, original: PythonFile) -> Iterator[Mention]:
    """The examples that move, and use a name that only the old file has."""
    lost = names_in_examples(move.cut.text()).intersection(names_in(move.old).module.bindings)
    lost -= {*move.names, *move.needed}
    for statement in statements_of(original, move.names) if lost else ():
        for line in re.finditer(r">>>.*", original.source(statement)):
            if not lost.isdisjoint(names_in_examples(line[0])):
                yield mention_at(original.path, original.text, original.start(statement) + line.start())
