"""How a file names a module: absolutely or relatively, as its own style and its package's have it."""

import keyword
from collections import Counter
from collections.abc import Iterable

from archline.graph.paths import basename, is_within, parent
from archline.languages.python.rewriting.editing.import_text import Clause
from archline.languages.python.rewriting.reading.module_locations import (
    Locator,
    location_of,
    relative_location,
    relative_name,
)
from archline.languages.python.rewriting.reading.parsing import PythonFile
from archline.languages.python.rewriting.repointing.relocation import Relocation
from archline.languages.rewriting import Refusal


def spelled(locator: Locator, file: PythonFile, location: str) -> str:
    """How the file would name a module in a new import."""
    return Speller(Relocation(locator, {}), file.path).fresh(location)


def is_identifier(word: str) -> bool:
    return word.isidentifier() and not keyword.iskeyword(word)


class Speller:
    """Spells modules for one file as it will be. A `target` is a location as it will be."""

    def __init__(self, relocation: Relocation, path: str) -> None:
        self.relocation, self.locator = relocation, relocation.locator
        self.path, self.new_path = path, relocation.path_after(path)

    def respelled(self, written: str, old: str, target: str) -> str:
        """In the manner of `written`, which led to the location `old`."""
        if not written.startswith("."):
            return self.absolute(target, written, old)
        if relative_location(self.new_path, written) == target:
            return written
        relative = relative_name(self.new_path, target)
        climbs_anew = relative.startswith("..") and not written.startswith("..")
        if self.shares_package(target) and (not climbs_anew or self._prefers_relative(climbs=True)):
            return relative
        return self.absolute(target)

    def fresh(self, target: str) -> str:
        relative = relative_name(self.new_path, target)
        is_relative = self.shares_package(target) and self._prefers_relative(relative.startswith(".."))
        return relative if is_relative else self.absolute(target)

    def absolute(self, target: str, written: str = "", old: str = "") -> str:
        """From the same root as `written`, since a file may have roots that others do not."""
        name, tail = self.relocation.name_after(target), written.replace(".", "/")
        if written and written != self.locator.name_of(old) and f"/{old}".endswith(f"/{tail}"):
            root = old.removesuffix(tail).removesuffix("/")
            is_beside = root == parent(self.path) and is_within(target, parent(self.new_path))
            root = parent(self.new_path) if is_beside else self.relocation.location_after(root)
            if is_within(parent(target), root):
                name = target[len(root) :].strip("/").replace("/", ".")
        return name

    def module_clause(self, target: str, bound: str = "", written: str = "", old: str = "") -> Clause:
        """One that binds the module itself, to `bound` or else to its last name.

        `written` is how the file has named a package, at `old`, and sets the manner.
        """
        leaf = basename(target)
        alias = bound if bound != leaf else ""
        is_inside = written.startswith(".") and relative_name(self.new_path, parent(target)) == written
        name = self.absolute(target) if written.startswith(".") else self.absolute(target, written, old)
        if "." not in name and not is_inside:
            return Clause(leaf, "", alias)
        package = self.respelled(written, old, parent(target)) if written else self.fresh(parent(target))
        return Clause(package, leaf, alias)

    def checked(self, clause: Clause) -> Clause:
        for word in filter(None, (*clause.module.split("."), clause.name.strip("*"))):
            if not is_identifier(word):
                raise Refusal(f"{self.path} would have to import `{word}`, which is not a Python identifier.")
        return clause

    def shares_package(self, target: str) -> bool:
        """Can a relative import reach it?"""
        top = self._top_package()
        return top is not None and is_within(target, top)

    def _top_package(self) -> str | None:
        location = location_of(self.new_path)
        parts = location.split("/")
        top = "/".join(parts[: max(len(parts) - self.relocation.name_after(location).count("."), 0)])
        return top if is_within(parent(self.new_path), top) else None

    def _prefers_relative(self, climbs: bool) -> bool:
        """For modules in the file's own folder and below, or with `climbs`, for the rest of its package."""
        top = self.locator.name_of(location_of(self.path)).partition(".")[0]
        modules = self.locator.sources.codebase.modules
        package = (path for path, name in modules.items() if name.partition(".")[0] == top)
        for paths in ([self.path], package):
            votes = self._votes(paths, top)
            if votes[climbs, True] or votes[climbs, False]:
                return votes[climbs, True] >= votes[climbs, False]
        return votes[not climbs, True] > votes[not climbs, False] or bool(votes[False, True])

    def _votes(self, paths: Iterable[str], top: str) -> Counter[tuple[bool, bool]]:
        """Counts the imports within a top-level package, by whether they climb and are relative."""
        links = self.locator.sources.codebase.links
        return Counter(
            (not is_within(link.target, parent(path)), link.site.module.startswith("."))
            for path in paths
            for link in links.get(path, ())
            if link.target and link.site.module.partition(".")[0] in ("", top)
        )
