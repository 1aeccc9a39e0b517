"""What one declaration uses and what uses it, and the chains of uses between declarations."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from msgspec import Struct

from archline.api.queries.file_lookup import files_below, files_named
from archline.api.results import ChainLink, Chains
from archline.api.state import ProjectState
from archline.errors import ArchlineError, did_you_mean
from archline.graph.declaration_graph import Place
from archline.graph.declarations import Use
from archline.graph.imports import Kind, Role
from archline.graph.shortest_chains import shortest_chains
from archline.refactoring.declarations import declaration_graph, rewriter_for
from archline.refactoring.snapshot_sources import ReadOnlySources


class DeclarationLink(ChainLink, frozen=True):
    """One declaration uses another. A name is None for code outside any, and for a file as a whole."""

    source_name: str | None
    target_name: str | None


class DeclarationExplanation(Struct, frozen=True):
    path: str
    name: str
    sort: str  # Such as "function", "class", "constant" or "type".
    line: int
    line_count: int
    uses: Sequence[DeclarationLink]
    users: Sequence[DeclarationLink]


class Declarations:
    """Only the files that a question needs are parsed."""

    def __init__(self, state: ProjectState, working_folder: Path | None) -> None:
        self._state, self._working_folder = state, working_folder
        self._sources = ReadOnlySources(state.workspace)
        self.graph = declaration_graph(self._sources)

    def instead_of_files(self, name: str, error: ArchlineError) -> Place:
        """For a name that is no file's. The error says so, and stands unless it is a declaration's."""
        if place := self._named(name):
            return place
        raise error

    def _named(self, name: str) -> Place | None:
        """`FILE:NAME`, `module.NAME`, or a name that is declared only once. None if it is none of these."""
        if not (parts := re.fullmatch(r"(?:(.*[^:])([:.]))?([\w$]+)", name)):
            return None
        owner, mark, bare = parts.groups()
        if mark == ":":
            path, *others = files_named(self._state, owner, self._working_folder)
            if others:
                raise ArchlineError(f"{owner} is a folder, and only a file declares names")
            return self._in_file(path, bare)
        if mark:
            paths = [path for path, module in self._state.codebase.modules.items() if module == owner]
            place = self.graph.definition(min(paths), bare) if paths else None
            return place if place and place.name else None
        return self._anywhere(bare)

    def _in_file(self, path: str, name: str) -> Place:
        if not rewriter_for(path):
            raise ArchlineError(f"the declarations of {path} are not read; name the file alone")
        if not (place := self.graph.definition(path, name)).name:
            hint = did_you_mean(name, self.graph.by_name(path))
            raise ArchlineError(f"{path} declares no {name!r} at its top level.{hint}")
        return place

    def _anywhere(self, name: str) -> Place | None:
        """A namesake in a test does not count."""
        paths = [path for path in self._sources.containing(name) if name in self.graph.by_name(path)]
        paths = [path for path in paths if self._state.codebase.roles[path] != Role.TEST] or paths
        if paths[1:]:
            examples = " or ".join(f"{self._state.scope.relative(path)}:{name}" for path in paths[:3])
            raise ArchlineError(f"{name!r} is declared in {len(paths)} files: name one, such as {examples}")
        return self.graph.definition(paths[0], name) if paths else None

    def explanation(self, place: Place) -> DeclarationExplanation:
        declaration = self.graph.by_name(place.path)[place.name]
        users = (user for path in self._possible_users(place) for user in self.graph.places(path))
        return DeclarationExplanation(
            self._state.scope.relative(place.path),
            place.name,
            declaration.word,
            declaration.line + 1,
            declaration.line_count,
            uses=[self.link(place, used) for used in sorted(self.used_by(place))],
            users=[self.link(user, place) for user in users if place in self.used_by(user)],
        )

    def used_by(self, place: Place, kinds: Collection[Kind] = frozenset(Kind)) -> dict[Place, Use]:
        """Each with the first of its strongest uses."""
        found: dict[Place, Use] = {}
        for use in sorted(self.graph.uses(place), key=lambda use: (-use.kind, use.line)):
            if use.kind in kinds and (used := self.graph.definition(use.path, use.name)) != place:
                found.setdefault(used, use)
        return found

    def link(
        self, source: Place, target: Place, kinds: Collection[Kind] = frozenset(Kind)
    ) -> DeclarationLink:
        use, relative = self.used_by(source, kinds)[target], self._state.scope.relative
        paths, names = (
            (relative(source.path), relative(target.path)),
            (source.name or None, target.name or None),
        )
        return DeclarationLink(*paths, use.line + 1, use.kind.label, *names)

    def chains(self, start: str, end: str, kinds: Collection[Kind], most: int) -> Chains:
        """A file or a folder stands for all of its code, but for the declaration at the other end."""
        first, last = self._files_or_place(start), self._files_or_place(end)
        if first == last:
            raise ArchlineError(f"{start} and {end} are the same")
        starts = (
            [first] if isinstance(first, Place) else [p for path in first for p in self.graph.places(path)]
        )

        def is_end(place: Place) -> bool:
            return place == last if isinstance(last, Place) else place.path in last and place != first

        origins = [place for place in starts if place != last]
        chains, total = shortest_chains(origins, is_end, lambda place: self.used_by(place, kinds), most)
        return Chains([[self.link(a, b, kinds) for a, b in pairwise(each[::-1])] for each in chains], total)

    def _files_or_place(self, name: str) -> set[str] | Place:
        try:
            return set(files_below(self._state, name, self._working_folder))
        except ArchlineError as error:
            return self.instead_of_files(name, error)

    def _possible_users(self, place: Place) -> list[str]:
        """Its own file, and the importers of each file that declares it or may pass it on."""
        offering, found = [place.path], {place.path}
        for path in offering:
            for importer in self._state.codebase.importers.get(path, ()):
                found.add(importer)
                if importer not in offering and any(self._ways_through(importer, path, place)):
                    offering.append(importer)
        return sorted(found)

    def _ways_through(self, path: str, source: str, place: Place) -> Iterator[bool]:
        for each in (each for each in self.graph.file(path).re_exports if each.source.path == source):
            yield each.source.name is None or self.graph.definition(source, each.source.name) == place
