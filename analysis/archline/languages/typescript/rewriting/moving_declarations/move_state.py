"""What a move of declarations takes with it, and what it leaves."""

from collections.abc import Collection
from functools import cached_property

from archline.graph.imports import Kind
from archline.languages.rewriting import Mention, Refusal, Rewrite, Sources
from archline.languages.typescript.rewriting.editing_imports.import_editor import Editor
from archline.languages.typescript.rewriting.moving_declarations.declarations import grouped
from archline.languages.typescript.rewriting.reading.import_origins import (
    config_of,
    has_decorator_metadata,
    specifier_in,
    star_exporters,
)
from archline.languages.typescript.rewriting.reading.scopes import Reference
from archline.languages.typescript.rewriting.reading.top_level import Module, module_at
from archline.languages.typescript.rewriting.safety.load_order import state_changers
from archline.languages.typescript.rewriting.specifiers.public_files import is_package_entry


class Move:
    def __init__(self, sources: Sources, path: str, names: Collection[str], destination: str) -> None:
        self.sources = sources
        self.old, self.new = old, new = module_at(sources, path), module_at(sources, destination)
        self.is_to_new_file = not (new.statements or new.clauses)
        wanted = {name if name in old.declared else old.exports.get(name, name) for name in names}
        if unknown := wanted - old.declared.keys():
            raise Refusal(f"{path} declares no {min(unknown)} at its top level")
        self.groups = [group for group in grouped(old) if any(wanted.intersection(s.names) for s in group)]
        self.names = {name for group in self.groups for each in group for name in each.names}
        self.moved = [each for each in old.statements if self.names.intersection(each.owners)]
        self.staying = [each for each in old.statements if self.names.isdisjoint(each.owners)]
        # The references in the code that moves, and in all that stays, by name.
        self.taken: dict[str, list[Reference]] = {}
        self.left: dict[str, list[Reference]] = {}
        inside = {each.start for statement in self.moved for each in old.references_in(statement)}
        for each in old.references:
            (self.taken if each.start in inside else self.left).setdefault(each.name, []).append(each)
        self.shared = [name for name in old.declared if name in self.taken and name not in self.names]
        # The declared name behind each export of the old file that moves.
        self.offered = {alias: name for alias, name in old.exports.items() if name in self.names}
        # A default export stays one if the new file is its own, or if it has no other name.
        self.keeps_default = "default" in self.names or (
            self.is_to_new_file and [*self.offered] == ["default"]
        )
        self.editors: dict[str, Editor] = {}
        self.mentions: list[Mention] = []

    @cached_property
    def with_destination(self) -> Sources:
        """The project with the destination in it, so that specifiers can lead there."""
        is_there = self.sources.text(self.new.path) is not None
        return self.sources if is_there else self.sources.after(Rewrite({self.new.path: ""}))

    def editor(self, module: Module) -> Editor:
        if module.path not in self.editors:
            models = [self.new if module is self.old else self.old]
            if not any(clause.specifier for each in (module, *models) for clause in each.clauses):
                users = sorted(self.sources.codebase.importers.get(self.old.path, ()))
                models += [module_at(self.sources, each) for each in users[:1]]
            keeps_order = bool(self.state_changers)
            self.editors[module.path] = Editor(self.sources.view, module, models, keeps_order=keeps_order)
        return self.editors[module.path]

    @cached_property
    def state_changers(self) -> dict[str, str]:
        """The files that may change, as they load, what the moved code reads as it loads."""
        return state_changers(self.sources, self.old, self.moved)

    def marks_types(self, module: Module) -> bool:
        """Should the file say `type` on an import that only its types need?"""
        return (
            self.editor(module).style.marks_types or config_of(self.sources.view, module.path).keeps_imports
        )

    def specifier_of_destination(self, user: Module, like: str | None = None) -> str:
        """From another package, that may be the entry which passes on all that the destination exports."""
        sources = self.with_destination
        try:
            return specifier_in(sources, user, self.new.path, like)
        except Refusal:
            barrels = [] if self.keeps_default else star_exporters(sources, self.new.path)
            entry = next((each for each in barrels if is_package_entry(sources, each)), None)
            if entry is None:
                raise
            return specifier_in(sources, user, entry)

    def exported_as(self, name: str) -> str:
        """The name under which the destination offers a moved declaration."""
        return "default" if self.keeps_default and self.offered.get("default") == name else name

    @cached_property
    def exported(self) -> set[str]:
        """The moved declarations that other files will need."""
        return {*self.offered.values(), *self.names.intersection(self.left)}

    def are_for_types(self, name: str, references: list[Reference]) -> bool:
        """Can these references of the old file do with `import type`?"""
        if not self.old.code.is_typescript:
            return False
        keeps_types = has_decorator_metadata(self.sources.view, self.old)
        return self.old.is_type(name) or (not keeps_types and all(r.kind is Kind.TYPE for r in references))

    def mention(self, module: Module, offset: int) -> None:
        line = module.code.line_at(offset)
        self.mentions.append(Mention(module.path, line, module.code.line(line)))
