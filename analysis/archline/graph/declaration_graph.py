"""Which top-level declaration uses which, across files. A file is read when it is first asked about."""

from collections.abc import Callable, Iterator
from functools import cache

from msgspec import Struct

from archline.graph.declarations import Declaration, FileDeclarations, Use


class Place(Struct, frozen=True, order=True, gc=False):
    """A declaration, by its first name. With no name, it is the rest of the file, or the file as a whole."""

    path: str
    name: str = ""


class DeclarationGraph:
    def __init__(self, read: Callable[[str], FileDeclarations]) -> None:
        self.file = cache(read)
        self.by_name = cache(self._by_name)
        self._definitions: dict[tuple[str, str | None], Place] = {}

    def _by_name(self, path: str) -> dict[str, Declaration]:
        return {name: each for each in self.file(path).declarations for name in each.names}

    def declaration(self, place: Place) -> Declaration | None:
        return self.by_name(place.path).get(place.name)

    def places(self, path: str) -> list[Place]:
        """The rest of the file, and then its declarations."""
        return [Place(path), *(Place(path, each.names[0]) for each in self.file(path).declarations)]

    def uses(self, place: Place) -> tuple[Use, ...]:
        declaration = self.declaration(place)
        return declaration.uses if declaration else self.file(place.path).other_uses

    def definition(self, path: str, name: str | None) -> Place:
        """Where a name that is taken from this file is declared. If that is not known, the file itself."""
        if (path, name) not in self._definitions:
            self._definitions[path, name] = next(self._followed(path, name, set()), Place(path))
        return self._definitions[path, name]

    def _followed(self, path: str, name: str | None, seen: set[tuple[str, str]]) -> Iterator[Place]:
        if name is None:
            yield Place(path)
        elif declaration := self.by_name(path).get(name):
            yield Place(path, declaration.names[0])
        elif (path, name) not in seen:
            seen.add((path, name))
            re_exports = self.file(path).re_exports
            for source in (each.source for each in re_exports if each.name == name):
                yield from self._followed(source.path, source.name, seen)
                yield Place(source.path)
            for source in (each.source for each in re_exports if each.name is None):
                yield from self._followed(source.path, name, seen)
