"""A value that is computed as its file loads can depend on which other files have run by then."""

import re
from collections.abc import Iterator

from archline.graph.codebase import Codebase
from archline.graph.imports import Kind
from archline.languages.rewriting import Sources
from archline.languages.typescript.rewriting.reading.effects import AMBIENT_STATE
from archline.languages.typescript.rewriting.reading.import_origins import origin_of, source_of
from archline.languages.typescript.rewriting.reading.scopes import references
from archline.languages.typescript.rewriting.reading.top_level import Module, Statement, module_at
from archline.languages.typescript.rewriting.safety.lost_effects import loaded_by, roots_above

Definition = tuple[str, str]  # A file, and a name that it declares.
_LOADS_ENVIRONMENT = r"|\bdotenv|\bloadEnv"


def state_changers(sources: Sources, module: Module, statements: list[Statement]) -> dict[str, str]:
    """The files that may change what the statements read as they load, each with the name that is read.

    Those are the files that, as they load, assign to a global such as `process.env`, or use an object of
    the project. Calls into other files are not followed.
    """
    found: dict[str, str] = {}
    if name := _ambient_state_read(module, statements):
        loaded = loaded_by(sources.codebase, [module.path, *roots_above(sources, [module.path])])
        found = {path: name for path in loaded if _may_change_global(sources, path, name)}
    for path, name in sorted(_objects_needed(sources, module, statements)):
        for user in (path, *sources.codebase.importers.get(path, ())):
            other = module_at(sources, user)
            if (path, name) in _objects_needed(sources, other, other.actions):
                found[user] = name
    found.pop(module.path, None)
    return found


def objects_needed_at_load(module: Module, statements: list[Statement]) -> set[str]:
    """Those of the names that they read as the file loads which it declares, and whose value can change."""
    return set(filter(module.holds_state, module.needed_at_load(statements)))


def run_order(codebase: Codebase, start: str) -> list[str]:
    """The files in the order in which their code runs: each after those that it imports."""

    def imports(path: str) -> Iterator[str]:
        links = sorted(codebase.links.get(path, ()), key=lambda link: (link.site.line, link.site.column))
        return (link.target for link in links if link.target and link.site.kind is Kind.RUNTIME)

    order, seen, loading = [], {start}, [(start, imports(start))]
    while loading:
        if target := next((each for each in loading[-1][1] if each not in seen), None):
            seen.add(target)
            loading.append((target, imports(target)))
        else:
            order.append(loading.pop()[0])
    return order


def _ambient_state_read(module: Module, statements: list[Statement]) -> str | None:
    names = AMBIENT_STATE - module.declared.keys()
    for each in _with_functions_called(module, statements):
        when = Kind.RUNTIME if each in statements else Kind.DEFERRED
        for reference in references(module.code, names, each.start, each.end):
            if reference.kind is when:
                return reference.name
    return None


def _may_change_global(sources: Sources, path: str, name: str) -> bool:
    changes = rf"\b{name}[.\[][^\s=;()]*+\s*+[?|]*+=(?!=)|(?:assign|defineProperty)\(\s*+{name}\b"
    pattern = re.compile(changes + _LOADS_ENVIRONMENT * (name == "process"))
    if not pattern.search(sources.text(path) or ""):
        return False
    module = module_at(sources, path)
    run = [module.code.of(each.node) for each in _with_functions_called(module, module.actions)]
    return any(map(pattern.search, [*run, *(each.specifier or "" for each in module.clauses)]))


def _with_functions_called(module: Module, statements: list[Statement]) -> list[Statement]:
    needed = (module.declared.get(name, ()) for name in sorted(module.needed_at_load(statements)))
    return [*statements, *(each for found in needed for each in found if each.word == "function")]


def _objects_needed(sources: Sources, module: Module, statements: list[Statement]) -> set[Definition]:
    found = {(module.path, name) for name in objects_needed_at_load(module, statements)}
    for name in module.needed_at_load(statements) & module.imported.keys():
        clause, item = module.imported[name]
        target = source_of(sources, module.path, clause)
        if origin := target and origin_of(sources.view, target, item.name):
            owner = module_at(sources, origin[0])
            if owner.holds_state(declared := owner.exports.get(origin[1], "")):
                found.add((owner.path, declared))
    return found
