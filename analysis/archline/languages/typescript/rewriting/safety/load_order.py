"""A value that is computed as its file loads can depend on which other files have run by then."""

import re
from collections.abc import Iterator
from itertools import filterfalse
from operator import attrgetter

from archline.graph.codebase import Codebase
from archline.graph.imports import Kind
from archline.languages.rewriting import Refusal, Sources
from archline.languages.typescript.rewriting.reading.effects import AMBIENT_STATE
from archline.languages.typescript.rewriting.reading.import_origins import origin_of, source_of
from archline.languages.typescript.rewriting.reading.scopes import references
from archline.languages.typescript.rewriting.reading.top_level import Module, Statement, module_at
from archline.languages.typescript.rewriting.safety.lost_effects import loaded_by, roots_above
from archline.languages.typescript.rewriting.specifiers.targets import is_source

Definition = tuple[str, str]  # A file, and a name that it declares.

_PLACE = attrgetter("site.line", "site.column")
_ASSIGNED = r"(?: as any\))?\.([\w$]++)[^\s=;()]*+\s*+[?|]*+=(?!=)"
_DEFINED = rf"""defineProperty\(\s*+(?:{"|".join(sorted(AMBIENT_STATE))}),\s*+["']([\w$]++)"""
# The ways to set a global. The group is its name, and an empty one means `process.env`.
# Every file is searched, and patterns that start with a fixed word are much faster than one big one.
_SETTERS = [
    *(re.compile(rf"{name}(?<![\w$]{name}){_ASSIGNED}") for name in sorted(AMBIENT_STATE)),
    *map(re.compile, (_DEFINED, r"dotenv()", r"loadEnv()", r"assign\(\s*+process\.env()")),
]


def state_changers(sources: Sources, module: Module, statements: list[Statement]) -> dict[str, str]:
    """The files that may change what the statements read as they load, each with the name that is read.

    Those are the files that, as they load, set a global such as `process.env`, or use an object of the
    project. Calls into other files are not followed.
    """
    found: dict[str, str] = {}
    if read := _globals_read(module, statements):
        for path in loaded_by(sources.codebase, [module.path, *roots_above(sources, [module.path])]):
            if both := _globals_set(sources, path).intersection(read):
                found[path] = read[min(both)]
    for path, name in sorted(_objects_needed(sources, module, statements)):
        for user in (path, *sources.codebase.importers.get(path, ())):
            other = module_at(sources, user)
            if (path, name) in _objects_needed(sources, other, other.actions):
                found[user] = name
    found.pop(module.path, None)
    return found


def check_order_of_globals(before: Sources, after: Sources, changed: str) -> None:
    """After a change to one file's imports, what reads a global as it loads must still find it set."""
    for start in roots_above(before, [changed]):
        setters = [path for path in loaded_by(before.codebase, [start]) if _globals_set(before, path)]
        then, now = (run_order(each.codebase, start) if setters else [] for each in (before, after))
        for setter in sorted(set(setters).intersection(now)):
            names = _globals_set(before, setter)
            for path in sorted(set(then[then.index(setter) :]).intersection(now[: now.index(setter)])):
                if any(f".{name}" in (before.text(path) or "") for name in names):
                    module = module_at(before, path)
                    read = _globals_read(module, module.statements)
                    if both := names.intersection(read):
                        raise Refusal(f"{path} would read {read[min(both)]} before {setter} has set it")


def objects_needed_at_load(module: Module, statements: list[Statement]) -> set[str]:
    """Those of the names that they read as the file loads which it declares, and whose value can change."""
    return set(filter(module.holds_state, module.needed_at_load(statements)))


def run_order(codebase: Codebase, start: str) -> list[str]:
    """The files in the order in which their code runs: each after those that it imports."""
    runtime = Kind.RUNTIME  # Looking up a member of an enum is slow.

    def imports(path: str) -> Iterator[str]:
        links = sorted(codebase.links.get(path, ()), key=_PLACE)
        return iter([link.target for link in links if link.target and link.site.kind is runtime])

    order, seen, loading = [], {start}, [(start, imports(start))]
    while loading:
        if target := next(filterfalse(seen.__contains__, loading[-1][1]), None):
            seen.add(target)
            loading.append((target, imports(target)))
        else:
            order.append(loading.pop()[0])
    return order


def _globals_read(module: Module, statements: list[Statement]) -> dict[str, str]:
    """Such as `process.env`, by its last name. `window.a` and `globalThis.a` are the same."""
    names = AMBIENT_STATE - module.declared.keys()
    return {
        reference.member: f"{reference.name}.{reference.member}"
        for each in _with_functions_called(module, statements)
        for reference in references(module.code, names, each.start, each.end)
        if reference.member and (reference.kind is Kind.RUNTIME or each not in statements)
    }


def _globals_set(sources: Sources, path: str) -> frozenset[str]:
    """By their last names."""
    may_set = is_source(path) and sources.parsed(_has_setter, path)
    return module_at(sources, path).derived(_globals_set_by) if may_set else frozenset()


def _has_setter(path: str, text: str) -> bool:
    return any(each.search(text) for each in _SETTERS)


def _globals_set_by(module: Module) -> frozenset[str]:
    run = [module.code.of(each.node) for each in _with_functions_called(module, module.actions)]
    code = "\n".join([*run, *(each.specifier or "" for each in module.clauses)])
    return frozenset(name or "env" for each in _SETTERS for name in each.findall(code))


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
