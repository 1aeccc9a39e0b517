"""Modules by where they are, since one can have several names, and one name several modules.

A *location* is a module's path less `.py` or `/__init__.py`. So a package's is its folder.
"""

import ast
import re
from functools import cache
from typing import NamedTuple

from archline.graph.paths import ancestors, basename, join, parent
from archline.languages.python import resolution
from archline.languages.python.rewriting.reading.parsing import ImportStatement, PythonFile, parse_file
from archline.languages.python.rewriting.reading.scopes import Binding, names_in
from archline.languages.python.roles_and_suffixes import LANGUAGE
from archline.languages.python.source_roots import import_root, is_package
from archline.languages.rewriting import ANY_SUFFIX, Sources


class Referent(NamedTuple):
    """A module, or a name in one."""

    location: str
    name: str = ""


def location_of(path: str) -> str:
    return parent(path) if basename(path) in LANGUAGE.entry_files else path.rpartition(".")[0]


def written_module(statement: ast.ImportFrom) -> str:
    return "." * statement.level + (statement.module or "")


def relative_name(importer: str, location: str) -> str:
    """How the file at `importer` would spell the module with leading dots."""
    here, there = (path.split("/") if path else [] for path in (parent(importer), location))
    shared = 0
    while shared < min(len(here), len(there)) and here[shared] == there[shared]:
        shared += 1
    return "." * (len(here) - shared + 1) + ".".join(there[shared:])


def relative_location(importer: str, written: str) -> str | None:
    """The reverse of `relative_name`. None if it climbs out of the project."""
    rest = written.lstrip(".")
    folders = [*ancestors(importer)][len(written) - len(rest) - 1 :]
    return join(folders[0], rest.replace(".", "/")) if folders else None


def split_name(written: str) -> tuple[str, str]:
    """A module's package and its last part: `..` and `a` for `..a`."""
    rest = written.lstrip(".")
    package, _, last = rest.rpartition(".")
    return written[: len(written) - len(rest)] + package, last


def exported_names(file: PythonFile) -> list[ast.Constant] | None:
    """The strings in the statements that build `__all__`. None if there is no `__all__`."""
    return file.derived(_exported_names) if "__all__" in file.text else None


def _exported_names(file: PythonFile) -> list[ast.Constant] | None:
    building = [
        node
        for node in file.blocks
        if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr)
        and file.text.startswith("__all__", file.start(node))
    ]
    parts = (part for node in building for part in ast.walk(node))
    strings = [part for part in parts if isinstance(part, ast.Constant) and isinstance(part.value, str)]
    return strings if building else None


class Locator:
    """Tells what imports and attributes refer to."""

    def __init__(self, sources: Sources) -> None:
        self.sources, self.view = sources, sources.view
        self.containing = cache(sources.containing)
        self.qualifiers = cache(self._qualifiers)
        self.member = cache(self._member)

    def _qualifiers(self, name: str, suffixes: tuple[str, ...] = ANY_SUFFIX) -> set[str]:
        """Each `a` for which some text has `a.name`."""
        texts = (self.sources.text(path) or "" for path in self.containing(name, suffixes))
        return {
            found[0]
            for text in texts
            for match in re.finditer(rf"\.{name}\b", text)
            if (found := re.search(r"\w+\Z", text[max(match.start() - 80, 0) : match.start()]))
        }

    def file_at(self, location: str) -> str | None:
        found = resolution.submodule(self.view, (parent(location),), basename(location)) if location else None
        return found.file if found else "__init__.py" if not location and is_package(self.view, "") else None

    def name_of(self, location: str) -> str:
        """The absolute name. The module need not exist yet."""
        if is_package(self.view, location):
            return resolution.package_name(self.view, location)
        return f"{resolution.package_name(self.view, parent(location))}.{basename(location)}".lstrip(".")

    def root_of(self, location: str) -> str | None:
        return self.view.memo(import_root, location if is_package(self.view, location) else parent(location))

    def module(self, importer: str, written: str) -> str | None:
        """The location of the module that a file means by this name, if it is in the project."""
        folder = parent(importer)
        if written.startswith("."):
            return _location(resolution.relative(self.view, folder, written))
        # The file's own imports know of more roots, such as the folder of a script.
        for link in self.sources.codebase.links.get(importer, ()):
            if link.target and f"{link.module}.".startswith(f"{written}.") and link.site.module[0] != ".":
                parts = location_of(link.target).split("/")
                return "/".join(parts[: len(parts) - link.module[len(written) :].count(".")])
        scope = self.view.memo(resolution.search_scope, folder, False)
        return _location(resolution.absolute(self.view, scope, written))

    def module_or_missing(self, importer: str, written: str) -> str | None:
        """A package may also have modules that we cannot see, such as compiled or generated ones."""
        location = self.module(importer, written)
        package, last = split_name(written)
        if location is not None or not package or not last:
            return location
        above = self.module_or_missing(importer, package)
        is_ours = above is not None and (written.startswith(".") or self.file_at(above) or "." in package)
        return join(above or "", last) if is_ours else None

    def submodule(self, location: str, name: str) -> str | None:
        return join(location, name) if resolution.submodule(self.view, (location,), name) else None

    def imported(self, importer: str, statement: ImportStatement, alias: ast.alias) -> Referent | None:
        """What one clause of an import binds, without following re-exports. For `import a.b` that is `a`."""
        if isinstance(statement, ast.Import):
            location = self.module(importer, alias.name if alias.asname else alias.name.partition(".")[0])
            return None if location is None else Referent(location)
        written = written_module(statement)
        location = self.module(importer, written)
        if location is None:
            return None
        if location == location_of(importer) and (inner := self.submodule(location, alias.name)):
            return Referent(inner)
        # A namespace package can have its submodules in several folders.
        if self.file_at(location) is None and not statement.level and alias.name != "*":
            inner = self.module(importer, f"{written}.{alias.name}")
            return None if inner is None else Referent(inner)
        return self.member(location, alias.name)

    def _member(self, location: str, name: str) -> Referent:
        """A submodule, unless its package gives the name to something else, as `from .a import a` does.

        A star import from a package passes on its submodules too.
        """
        # It takes parsing to tell what a star gives, and few names are those of a submodule at all.
        if not any(self.submodule(each, name) for each in self._star_sources(location, None)):
            return Referent(location, name)
        holders = self._star_sources(location, name)
        inner = next(filter(None, (self.submodule(holder, name) for holder in holders)), None)
        if inner is None:
            return Referent(location, name)
        bindings = [(holder, each) for holder in holders for each in self.bindings(holder, name)]
        is_own = parent(inner) == location
        if not bindings or (is_own and any(self._imports_module(*each, inner) for each in bindings)):
            return Referent(inner)
        return Referent(location, name)

    def step(self, location: str, name: str, is_imported: bool) -> Referent:
        """As `member`, but the import system finds a submodule even if something hides it."""
        inner = self.submodule(location, name) if is_imported else None
        return self.member(location, name) if inner is None else Referent(inner)

    def _star_sources(self, location: str, name: str | None) -> list[str]:
        """The module, and those from which it would get the name, or any, by a series of star imports."""
        found = [location]
        for holder in found:
            for link in self.sources.codebase.links.get(self.file_at(holder) or "", ()):
                source = location_of(link.target) if link.target and "*" in link.site.names else location
                if source not in found and (name is None or self.star_gives(source, name)):
                    found.append(source)
        return found

    def has(self, location: str, name: str) -> bool:
        """Does the module bind the name, if only through a star import?"""
        return any(self.bindings(holder, name) for holder in self._star_sources(location, name))

    def _imports_module(self, location: str, binding: Binding, wanted: str) -> bool:
        statement, alias, importer = binding.statement, binding.node, self.file_at(location) or ""
        if not (statement and isinstance(alias, ast.alias)):
            return False
        if isinstance(statement, ast.Import):
            return self.imported(importer, statement, alias) == Referent(wanted)
        package = self.module(importer, written_module(statement))
        return package is not None and join(package, alias.name) == wanted

    def parsed(self, location: str) -> PythonFile | None:
        path = self.file_at(location)
        return self.sources.parsed(parse_file, path) if path else None

    def bindings(self, location: str, name: str) -> list[Binding]:
        """Those at the top level of a module."""
        path = self.file_at(location)
        file = self.parsed(location) if path and name in (self.sources.text(path) or "") else None
        return names_in(file).module.bindings.get(name, []) if file else []

    def bound(self, importer: str, bindings: list[Binding]) -> set[Referent | None]:
        """What these bindings of one name refer to. None stands for all but imports from the project."""
        return {
            self.imported(importer, each.statement, each.node)
            if each.statement and isinstance(each.node, ast.alias)
            else None
            for each in bindings
        }

    def as_module(self, referent: Referent, seen: frozenset[Referent] = frozenset()) -> str | None:
        """The module that this is, perhaps through other modules' imports."""
        if not referent.name:
            return referent.location
        if referent in seen or not (path := self.file_at(referent.location)):
            return None
        origins = self.bound(path, self.bindings(*referent)) or {
            self.member(source, referent.name) for _, source in self.stars(referent.location)
        }
        found = {self.as_module(origin, seen | {referent}) for origin in origins if origin} - {None}
        return found.pop() if len(found) == 1 else None

    def stars(self, location: str) -> list[tuple[ast.ImportFrom, str]]:
        """A module's star imports from the project, each with the location that it takes from."""
        path = self.file_at(location)
        links = self.sources.codebase.links.get(path or "", ())
        file = self.parsed(location) if any("*" in link.site.names for link in links) else None
        return self.stars_in(file) if file else []

    def stars_in(self, file: PythonFile) -> list[tuple[ast.ImportFrom, str]]:
        return [
            (statement, source)
            for statement in file.imports
            if isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*"
            if (source := self.module(file.path, written_module(statement))) is not None
        ]

    def star_gives(self, location: str, name: str) -> bool:
        """Would `import *` from this module take the name, if the module has it?"""
        text = self.sources.text(self.file_at(location) or "") or ""
        if "__all__" in text and name not in text:
            return False
        file = self.parsed(location) if "__all__" in text else None
        exported = exported_names(file) if file else None
        return not name.startswith("_") if exported is None else any(each.value == name for each in exported)


def _location(module: resolution.PythonModule) -> str | None:
    return location_of(module.file) if module.file else module.folders[0] if module.folders else None
