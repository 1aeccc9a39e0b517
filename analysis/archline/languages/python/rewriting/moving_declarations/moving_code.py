"""Declarations that leave their file, and who uses what on either side."""

import ast
import re
from collections.abc import Collection
from functools import cached_property

from archline.languages.python.rewriting.editing.cut_and_paste import Cut
from archline.languages.python.rewriting.moving_declarations.needed_imports import Needs
from archline.languages.python.rewriting.reading.annotations import is_only_for_types
from archline.languages.python.rewriting.reading.module_locations import exported_names, location_of
from archline.languages.python.rewriting.reading.name_origins import Origins
from archline.languages.python.rewriting.reading.name_users import Client, clients
from archline.languages.python.rewriting.reading.parsing import PythonFile
from archline.languages.python.rewriting.reading.scopes import Use, names_in
from archline.languages.python.rewriting.reading.top_level import is_global, is_guarded_import, top_level
from archline.languages.python.rewriting.repointing.relative_or_absolute import Speller
from archline.languages.python.rewriting.repointing.relocation import Relocation


class Departure:
    """The two files are as they will be once all other code refers to the new place."""

    def __init__(
        self, origins: Origins, old: PythonFile, new: PythonFile, names: Collection[str], module: str
    ) -> None:
        self.origins, self.old, self.new = origins, old, new
        self.module = module  # The absolute name of the new file.
        self.names = [name for each in top_level(old).declared for name in each.names if name in names]
        self.cut = Cut(old, statements_of(old, names))
        self.moving_uses = [use for use in top_level(old).uses_in(self.cut.statements) if is_global(use)]
        self.staying_uses = uses_outside(old, self.cut.statements)
        self.exported = {str(each.value) for each in exported_names(old) or ()}
        new_names = {location_of(new.path): module}
        self.old_speller = Speller(Relocation(origins, new_names), old.path)
        # The moved code keeps the manner of its old file.
        self.new_speller = Speller(Relocation(origins, new_names, {old.path: new.path}), old.path)
        self.needs = Needs(origins, old, self.cut.statements, names, self.new_speller)
        self.needed = {use.name for use in self.needs.uses}
        self.clients = clients(origins, old.path, {*names, *self.needed, "__all__"})

    def are_for_types(self, uses: list[Use]) -> bool:
        return all(is_only_for_types(self.origins, self.old, use) for use in uses)

    def takers(self, name: str) -> list[Client]:
        """The code in other files that takes this name from the old one."""
        return [each for each in self.clients if each.name == name and not (each.span or each.replaces)]

    @cached_property
    def logger_named_at(self) -> str | None:
        """A path and line where a test or a setting may ask for the logger that the moved code uses."""
        module = self.origins.name_of(location_of(self.old.path))
        # A package's logger is set up for all of its modules.
        if all(map(is_guarded_import, self.needs.copies)) or self.module.startswith(f"{module}."):
            return None
        return self._place_of(rf"""(?i:log)(?:.*\n){{0,5}}?.*["']{re.escape(module)}["']""", module)

    @cached_property
    def warnings_filtered_at(self) -> str | None:
        """A path and line where a filter may pick the moved code's warnings by the name of its module."""
        nodes = (node for statement in self.cut.statements for node in ast.walk(statement))
        if not any(isinstance(node, ast.Call) for node in nodes):
            return None
        # It is an argument, perhaps as a regular expression, or the fourth field of `ignore:::a.b`.
        module = r"\\*\.".join(self.origins.name_of(location_of(self.old.path)).split("."))
        as_argument = rf"""filterwarnings\((?:[^()]|\([^()]*\))*?["']\^?{module}\$?["']"""
        as_field = rf"""\b(?:ignore|default|always|once|error)(?::[^:\n]*){{2}}:{module}(?![\w.\\])"""
        return self._place_of(f"{as_argument}|{as_field}", "filterwarnings")

    def _place_of(self, pattern: str, word: str) -> str | None:
        """The path and line of the first match outside the documents, in a file that holds the word."""
        for path in self.origins.containing(word):
            text = self.origins.sources.text(path) or ""
            if not path.endswith((".md", ".rst")) and (found := re.search(pattern, text)):
                line = text.count("\n", 0, found.end()) + 1
                return f"{path}:{line}"
        return None

    @cached_property
    def following_patches(self) -> list[Client]:
        """Strings such as "old.requests.get", where it can only be the moved code that they aim at."""
        shared = {use.name for use in self.staying_uses} | self.exported | self.needs.staying.keys()
        taken = self.needs.at_home | names_in(self.new).identifiers
        own = self.needed - shared - taken
        return [
            each for each in self.clients if each.span and each.name in own and not self.takers(each.name)
        ]


def statements_of(file: PythonFile, names: Collection[str]) -> list[ast.stmt]:
    declared = top_level(file).by_name
    return sorted({each for name in names for each in declared[name].statements}, key=file.start)


def uses_outside(file: PythonFile, statements: Collection[ast.stmt]) -> list[Use]:
    """Of top-level names, by the file's other statements."""
    others = [each for each in file.tree.body if each not in statements]
    return [use for use in top_level(file).uses_in(others) if is_global(use)]
