"""Checks that a change to imports leaves the same code running as each program starts."""

from collections.abc import Iterable, Iterator

from archline.graph.codebase import Codebase
from archline.graph.imports import Kind, Role
from archline.languages.rewriting import Refusal, Sources
from archline.languages.typescript import build_outputs, packages
from archline.languages.typescript.resolution import package_entries
from archline.languages.typescript.rewriting.effects import Effect
from archline.languages.typescript.rewriting.modules import module_at
from archline.languages.typescript.rewriting.targets import is_source, package_of


def loaded_by(codebase: Codebase, starts: Iterable[str]) -> set[str]:
    """These files, and all that loading them loads."""
    waiting = list(starts)
    found = set(waiting)
    while waiting:
        for target, edge in codebase.edges.get(waiting.pop(), {}).items():
            if edge.kind is Kind.RUNTIME and target not in found:
                found.add(target)
                waiting.append(target)
    return found


def is_package_entry(sources: Sources, path: str) -> bool:
    view, folder = sources.view, package_of(sources.view, path)
    package = view.memo(packages.load, folder)
    is_main = bool(package.entries or package.exports) and path == build_outputs.main_source(view, folder)
    return is_main or path in view.memo(package_entries, folder)


def first_effect(sources: Sources, path: str) -> int | None:
    """The line of the first thing that loading the file may do to the world outside it, counting from 0."""
    module = module_at(sources, path)
    if module.code.is_component or not module.is_es_module:
        return 0 if module.actions else None
    starts = [each.start for each in module.clauses if each.is_bare and not each.is_export]
    starts += [each.node.start_byte for each in module.statements if module.effect(each) is Effect.ACTS]
    return module.code.line_at(min(starts)) if starts else None


def lost_effects(before: Sources, after: Sources, changed: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each file with an effect that would no longer be loaded, after words for who would miss it.

    A program, which is a file that runs code and that no other loads, must load all that it did. Of the other
    starting points, such as a library's entries, one is enough. Refuses if a program would load more.
    """
    old, new = before.codebase, after.codebase
    roots = _roots_above(before, changed)
    for root in roots:
        if module_at(before, root).actions:
            then, now = loaded_by(old, [root]), loaded_by(new, [root])
            for gained in sorted((now - then) & old.edges.keys()):
                if module_at(before, gained).actions:
                    raise Refusal(f"{root} would start to load {gained}, which runs code as it loads")
            yield from ((root, each) for each in sorted(then - now) if first_effect(before, each) is not None)
    unloaded = loaded_by(old, roots) - loaded_by(new, roots)
    yield from (("the project", each) for each in sorted(unloaded) if first_effect(before, each) is not None)


def _roots_above(sources: Sources, paths: Iterable[str]) -> list[str]:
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
