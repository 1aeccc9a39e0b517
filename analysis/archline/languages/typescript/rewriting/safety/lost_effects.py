"""Checks that a change to imports leaves the same code running as each program starts."""

from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct

from archline.graph.codebase import Codebase
from archline.graph.imports import Kind, Role
from archline.languages.rewriting import Refusal, Sources
from archline.languages.typescript.rewriting.reading.effects import Effect
from archline.languages.typescript.rewriting.reading.import_origins import source_of
from archline.languages.typescript.rewriting.reading.top_level import module_at
from archline.languages.typescript.rewriting.specifiers.public_files import is_package_entry
from archline.languages.typescript.rewriting.specifiers.public_files import (
    is_through_manifest as is_through_manifest,
)
from archline.languages.typescript.rewriting.specifiers.targets import is_source, target_of


class LostEffect(Struct, frozen=True):
    loader: str  # Words for what would miss it.
    path: str  # The file that would not be loaded.
    line: int  # Counting from 0.


def loaded_by(codebase: Codebase, starts: Iterable[str]) -> set[str]:
    """These files, and all that loading them loads."""
    waiting = list(starts)
    found, runtime = set(waiting), Kind.RUNTIME  # Looking up a member of an enum is slow.
    while waiting:
        for target, edge in codebase.edges.get(waiting.pop(), {}).items():
            if target not in found and edge.kind is runtime:
                found.add(target)
                waiting.append(target)
    return found


def lost_effects(before: Sources, after: Sources, changed: Collection[str]) -> Iterator[LostEffect]:
    """What loading would no longer do after a change to these files.

    A program, which is a file that runs code and that no other loads, must load all that it did. Of the other
    starting points, such as a library's entries, one is enough. Refuses if a program would run more.
    """
    old, new = before.codebase, after.codebase
    roots = roots_above(before, changed)
    programs = {root: [root] for root in roots if module_at(before, root).actions}
    for loader, starts in (programs | {"the project": roots}).items():
        then, now = loaded_by(old, starts), loaded_by(new, starts)
        for gained in sorted((now - then) & old.edges.keys()) if loader in programs else ():
            if module_at(before, gained).actions:
                raise Refusal(f"{loader} would start to load {gained}, which runs code as it loads")
        for path in sorted(then - now):
            module = module_at(before, path)
            kept = {name for each in now.intersection(changed) for name in _bare_imports(after, each)}
            offsets = [start for name, start in _bare_imports(before, path).items() if name not in kept]
            acting = [] if module.code.is_component else module.statements
            offsets += [each.node.start_byte for each in acting if module.effect(each) is Effect.ACTS]
            offsets += [each.node.start_byte for each in module.actions]
            if offsets:
                yield LostEffect(loader, path, module.code.line_at(min(offsets)))


def _bare_imports(sources: Sources, path: str) -> dict[str, int]:
    """Where each one of an asset or of another project starts, by what it loads."""
    return {
        target_of(sources.view, path, each.specifier) or each.specifier: each.start
        for each in module_at(sources, path).clauses
        if each.is_bare and each.specifier and not source_of(sources, path, each)
    }


def roots_above(sources: Sources, paths: Iterable[str]) -> list[str]:
    """Where the loading of these files can start. Tests are left out."""
    codebase = sources.codebase
    files = [each for each in paths if codebase.roles.get(each, Role.TEST) is not Role.TEST]
    seen, roots = set(files), []
    for file in files:
        loaders = {
            each
            for each in codebase.importers.get(file, ())
            if codebase.edges[each][file].kind is Kind.RUNTIME and codebase.roles[each] is not Role.TEST
        }
        if is_source(file) and (not loaders or is_package_entry(sources, file)):
            roots.append(file)
        files += loaders - seen
        seen |= loaders
    return sorted(roots)
