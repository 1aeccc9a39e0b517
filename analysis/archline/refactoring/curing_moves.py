"""The moves of declarations that rid a file of an import.

A rewrite costs much. So a move is first refused if the graph and the declarations show it to be hopeless.
"""

from collections.abc import Collection, Iterable

from msgspec import Struct

from archline.graph.algorithms import components
from archline.graph.codebase import Codebase
from archline.graph.declarations import Declaration, Use
from archline.graph.imports import FileEdge, Kind
from archline.graph.paths import basename, join, parent
from archline.languages.file_names import is_entry
from archline.languages.rewriting import Refusal
from archline.refactoring.declarations import declaration_graph
from archline.refactoring.moving_declarations import moved_declarations, with_needs, with_own_helpers
from archline.refactoring.naming import new_file_for
from archline.refactoring.review_standards import Customs, is_open_to_outsiders
from archline.refactoring.sources import ProjectSources

_MOST_DECLARATIONS = 15  # More is no longer a quick fix, and nobody would know what they had accepted.


class Cure(Struct, frozen=True):
    title: str
    after: ProjectSources


class CuringMoves:
    """For the import of `target` in `path`. Nothing moves that over `most_files` import."""

    def __init__(self, sources: ProjectSources, path: str, target: str, most_files: float) -> None:
        self._sources, self._path, self._target, self._most_files = sources, path, target, most_files
        self._codebase, self._declarations = sources.codebase, declaration_graph(sources)

    def down(self, folder: str) -> Cure:
        """What the importer takes goes to a file in the folder, or to the importer if it needs that."""
        path, target, chosen = self._path, self._target, self._taken()
        group, needs = self._self_sufficient(chosen)
        self._check_few_importers(target, group)
        if path not in needs:
            destination = self._file_in(folder, target, chosen)
        elif folder == parent(path):
            destination = path
        else:
            raise Refusal(f"that needs {path}")
        keeps_importable = is_open_to_outsiders(target) or self._is_published(target, group)
        cure = self._moved(target, chosen, group, destination, keeps_importable)
        # To go on offering the names, the target must import their new file. A rule may forbid that.
        is_barred = any(each.target == destination for each in cure.after.checker.findings(target))
        if keeps_importable and is_barred and not self._is_published(target, group):
            return self._moved(target, chosen, group, destination, keep_importable=False)
        return cure

    def up(self) -> Cure:
        """The code that needs the target goes to it, or beside it if it needs something that imports that."""
        path, target, chosen = self._path, self._target, self._users()
        group = with_own_helpers(self._sources, self._declarations.file(path), path, chosen)
        if self._codebase.roles[path] != self._codebase.roles[target] or not self._is_small(path, group):
            raise Refusal(f"that is too much of {path}, or does not belong with {target}")
        importers = self._check_few_importers(path, group)
        if not importers.isdisjoint(loaded_by(self._codebase, [target], without=(path, target))):
            raise Refusal(f"{target} itself builds on the code that needs it")
        if self._is_published(path, group):
            raise Refusal(f"{path} would have to go on offering that code")
        below = loaded_by(self._codebase, _needs(path, group) - {target}, without=(path, target))
        is_apart = target in below or is_entry(target)
        destination = self._file_in(parent(target), path, chosen) if is_apart else target
        return self._moved(path, chosen, group, destination, keep_importable=False)

    def _taken(self) -> list[Declaration]:
        """The target's declarations that the importer takes."""
        importer, declared = self._declarations.file(self._path), self._declarations.by_name(self._target)
        uses = [*importer.other_uses, *(each.source for each in importer.re_exports)]
        uses += (use for each in importer.declarations for use in each.uses)
        taken = {declared.get(use.name or "") for use in uses if use.path == self._target}
        return self._movable(self._target, taken)

    def _users(self) -> list[Declaration]:
        """The importer's declarations that need the target, directly or through each other."""
        file, names = self._declarations.file(self._path), set[str]()

        def need_it(uses: Iterable[Use]) -> bool:
            return any(u.path == self._target or (u.path == self._path and u.name in names) for u in uses)

        users: set[Declaration] = set()
        while more := [each for each in file.declarations if each not in users and need_it(each.uses)]:
            users.update(more)
            names.update(_names(more))
        if need_it(file.other_uses):
            raise Refusal(f"{self._path} needs {self._target} outside its declarations")
        return self._movable(self._path, users)

    def _movable(self, path: str, wanted: Collection[Declaration | None]) -> list[Declaration]:
        """In the order of the text."""
        found = [each for each in self._declarations.file(path).declarations if each in wanted]
        if not found or len(found) < len(wanted) or any(each.why_fixed for each in found):
            raise Refusal(f"not all of that can leave {path}")
        return found

    def _self_sufficient(self, chosen: list[Declaration]) -> tuple[list[Declaration], set[str]]:
        """The target's chosen declarations with their helpers, and the files that those load."""
        path, target = self._path, self._target
        # Types go along if they can. Otherwise they are imported from the old file, which does not load it.
        for weakest in (Kind.TYPE, Kind.DEFERRED):
            group = with_needs(self._declarations.file(target), target, chosen, weakest)
            needs = _needs(target, group)
            below = loaded_by(self._codebase, needs - {path})
            if self._is_small(target, group) and below.isdisjoint((path, target)):
                return group, needs
        raise Refusal(f"that needs too much of {target}, or something that imports {path}")

    def _is_small(self, path: str, group: Collection[Declaration]) -> bool:
        movable = sum(not each.why_fixed for each in self._declarations.file(path).declarations)
        return len(group) <= _MOST_DECLARATIONS and len(group) < movable

    def _check_few_importers(self, path: str, group: Collection[Declaration]) -> set[str]:
        """Returns the files that import these declarations by name."""
        names, codebase = set(_names(group)), self._codebase
        importers = {
            importer
            for importer in codebase.importers.get(path, ())
            if any(names.intersection(link.names) for link in codebase.links_between(importer, path))
        }
        if len(importers) > self._most_files:
            raise Refusal(f"{len(importers)} files would have to change")
        return importers

    def _is_published(self, path: str, group: list[Declaration]) -> bool:
        """May code outside the project rely on finding these where they are?"""
        return all(Customs(self._sources, self._declarations, lambda _: True).ways_to_keep(path, group))

    def _file_in(self, folder: str, path: str, chosen: list[Declaration]) -> str:
        return join(folder, basename(new_file_for(self._sources, path, _names(chosen))))

    def _moved(
        self, path: str, chosen: list[Declaration], group: list[Declaration], to: str, keep_importable: bool
    ) -> Cure:
        names = _names(chosen)
        after = moved_declarations(self._sources, path, _names(group), to, keep_importable)
        what = ", ".join(names) if len(names) <= 3 else f"{len(names)} declarations"
        helpers = f" and {'their' if names[1:] else 'its'} helpers" * (len(group) > len(chosen))
        return Cure(f"Move {what}{helpers} to {to}", after)


def loaded_by(codebase: Codebase, paths: Collection[str], without: FileEdge | None = None) -> set[str]:
    """These files, and all that they import as they load."""

    def successors(path: str) -> list[str]:
        edges = codebase.edges.get(path, {}).items()
        return [target for target, edge in edges if edge.kind == Kind.RUNTIME and (path, target) != without]

    return set().union(*components(paths, successors))


def _needs(path: str, group: Collection[Declaration]) -> set[str]:
    """The files that these declarations of a file would load, once they were in another."""
    names = _names(group)
    return {
        use.path
        for each in group
        for use in each.uses
        if use.kind != Kind.TYPE
        and (use.name not in names if use.path == path else use.import_kind == Kind.RUNTIME)
    }


def _names(group: Iterable[Declaration]) -> list[str]:
    return [name for each in group for name in each.names]
