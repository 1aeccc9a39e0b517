"""What moves where: modules, or names out of a module."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from archline.graph.paths import ancestors, basename, join, parent
from archline.languages.python.rewriting.reading.module_locations import Locator, Referent


class Break(NamedTuple):
    """The start of a chain such as `a.b.f` no longer leads where it did."""

    length: int  # This many of its parts must be replaced
    target: str  # by the module at this new location.
    old: Referent  # What moved: that module, or the name that follows.


@dataclass(frozen=True)
class Relocation:
    locator: Locator  # Of the project before the change.
    new_names: Mapping[str, str]  # The absolute name of each new location.
    files: Mapping[str, str] = field(default_factory=dict)
    modules: Mapping[str, str] = field(default_factory=dict)  # By location. Submodules go along.
    names: Mapping[Referent, str] = field(default_factory=dict)  # The location that each goes to.
    still_bound: Collection[str] = ()  # The names that their old module imports back, for its own use.

    @cached_property
    def heads(self) -> list[Referent]:
        """What moves, less the modules that only go along with their package."""
        return [*(Referent(each) for each in self.modules if self.leaves_package(each)), *self.names]

    @cached_property
    def words(self) -> frozenset[str]:
        """A reference that needs a change has one of these in it, unless its own file moves."""
        return frozenset(head.name or basename(head.location) for head in self.heads)

    def path_after(self, path: str) -> str:
        return self.files.get(path, path)

    def location_after(self, location: str) -> str:
        for above in (location, *ancestors(location)):
            if above in self.modules:
                return self.modules[above] + location[len(above) :]
        return location

    def leaves_package(self, location: str) -> bool:
        """Is it no longer the same attribute of the same package?"""
        return self.location_after(location) != join(
            self.location_after(parent(location)), basename(location)
        )

    def name_after(self, location: str) -> str:
        """The absolute name of a location as it will be."""
        if location in self.new_names:
            return self.new_names[location]
        for above in ancestors(location):
            if above in self.new_names:
                return self.new_names[above] + location[len(above) :].replace("/", ".")
        for below, name in self.new_names.items():
            depth = below[len(location) :].count("/")
            if below.startswith(f"{location}/") and depth <= name.count("."):
                return name.rsplit(".", depth)[0]
        return self.locator.name_of(location)

    def root_after(self, location: str) -> str:
        """The folder from which a location, as it will be, takes its name."""
        parts = location.split("/")
        return "/".join(parts[: max(len(parts) - self.name_after(location).count(".") - 1, 0)])

    def break_in(self, base: str, parts: Sequence[str], imported: int = 0) -> Break | None:
        """The last break in a chain whose first part is the module at `base`.

        The first `imported` parts are known to be modules, whatever else a package calls by their names.
        """
        found, location = None, base
        for index, part in enumerate(parts[1:], 1):
            if self.words.isdisjoint(parts[index:]):
                break
            member = self.locator.step(location, part, index < imported)
            if member in self.names:
                return Break(index, self.names[member], member)
            inner = self.locator.as_module(member)
            if inner is None:
                break
            if not member.name and self.leaves_package(inner):
                found = Break(index + 1, self.location_after(inner), member)
            location = inner
        return found
