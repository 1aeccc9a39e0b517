"""One file's imports while they are being changed: which are in force where, and which names are free."""

import ast
from collections.abc import Iterator

from archline.graph.imports import Kind
from archline.graph.paths import basename, is_within, parent
from archline.languages.python.rewriting.editing.import_editor import ImportEditor, clause_of
from archline.languages.python.rewriting.editing.import_text import Clause
from archline.languages.python.rewriting.reading.module_locations import location_of
from archline.languages.python.rewriting.reading.name_users import is_taken_from
from archline.languages.python.rewriting.reading.parsing import ImportStatement, PythonFile
from archline.languages.python.rewriting.reading.scopes import Binding, Scope, Use, names_in
from archline.languages.python.rewriting.repointing.relative_or_absolute import Speller
from archline.languages.python.rewriting.repointing.relocation import Relocation
from archline.languages.rewriting import Refusal


class FileImports:
    def __init__(self, relocation: Relocation, file: PythonFile) -> None:
        self.relocation, self.locator, self.file = relocation, relocation.locator, file
        self.speller = Speller(relocation, file.path)
        self.editor = ImportEditor(self.locator.sources, file)
        self.location = location_of(file.path)
        self._claimed: dict[str, str] = {}  # What each name that we have introduced stands for.

    def add(self, beside: ImportStatement, clause: Clause) -> None:
        self.editor.add(beside, self.speller.checked(clause))

    def claim(self, name: str, target: str) -> bool:
        """Take a name for the module at `target`, if it means nothing else anywhere in the file."""
        is_starred = any(self.locator.has(source, name) for _, source in self.locator.stars_in(self.file))
        is_submodule = self.locator.submodule(self.location, name) not in (None, target)
        if name in names_in(self.file).identifiers or is_starred or is_submodule:
            return False
        return self._claimed.setdefault(name, target) == target

    def claim_package(self, name: str, scope: Scope) -> bool:
        """Take the name for an `import name.a` in this scope. Other such imports may share it."""
        names = names_in(self.file)
        if name not in names.identifiers:
            return self.claim(name, name)
        uses = [use for use in names.uses if use.name == name]
        # An import in a function makes the name local, for the lines above it too.
        would_hide = scope.parent and any(
            use.owner is not scope and use.scope.is_within(scope) for use in uses
        )
        is_shared = all(is_whole_import(each) for each in names.bindings if each.name == name)
        return is_shared and not would_hide and all(use.bindings for use in uses)

    def require_package(self, name: str, scope: Scope) -> None:
        if not self.claim_package(name, scope):
            raise self._clash(name)

    def _clash(self, name: str) -> Refusal:
        return Refusal(f"{self.file.path} would have to import `{name}`, but already uses that name.")

    def is_offered(self, binding: Binding) -> bool:
        """May code elsewhere take this name from the file?"""
        owner = binding.scope.owner_of(binding.name)
        if owner.parent:
            return isinstance(owner.node, ast.ClassDef)
        return is_taken_from(self.locator, self.file, binding.name)

    def loading(self, location: str, weakest: Kind = Kind.RUNTIME) -> list[ImportStatement]:
        """The statements that loaded this module, or one inside it."""
        lines = {
            link.site.line + 1
            for link in self.locator.sources.codebase.links.get(self.file.path, ())
            if link.target and link.site.kind >= weakest and is_within(location_of(link.target), location)
        }
        return [statement for statement in self.file.imports if statement.lineno in lines]

    def statement_for(self, use: Use) -> ImportStatement:
        """An import beside which another one is in force for this use."""
        statements = [each.statement for each in use.bindings if each.statement]
        if not use.bindings:
            statements = [statement for statement, _ in self.locator.stars_in(self.file)]
        if not statements:
            raise Refusal(f"{self.file.path} uses `{use.name}` without importing it. Import it there first.")
        if any(each.statement and each.scope is not use.owner for each in use.bindings):
            raise Refusal(
                f"{self.file.path} imports `{use.name}` into an outer scope, from inside a function."
            )
        before = [each for each in statements if self.file.start(each) < use.start] or statements
        unconditional = [each for each in before if self.file.blocks[each][0] is use.owner.node]
        if not unconditional and len(before) > 1:
            around = self._blocks_around(use)
            unconditional = [each for each in before if id(self.file.blocks[each][1]) in around]
            if not unconditional:
                raise Refusal(
                    f"{self.file.path} imports `{use.name}` in several branches. Make that one first."
                )
        return (unconditional or before)[0]

    def _blocks_around(self, use: Use) -> set[int]:
        statements = (node for node in self.file.nodes_at(use.start) if isinstance(node, ast.stmt))
        return {id(self.file.blocks[each][1]) for each in statements}

    def clauses_in_force(self, use: Use) -> Iterator[Clause]:
        """Those that have surely run when the use does, given that its own import has."""
        file, around = self.file, self._blocks_around(use)
        own = {each.statement for each in use.bindings if each.statement}
        around.update(id(file.blocks[each][1]) for each in own)
        for statement in file.imports:
            holder, block = file.blocks[statement]
            has_run = file.start(statement) < use.start or (use.function and holder is file.tree)
            is_hidden = isinstance(holder, ast.ClassDef) and use.scope.node is not holder
            if (has_run or statement in own) and id(block) in around and not is_hidden:
                yield from self.editor.clauses(statement)

    def import_whole(self, use: Use, name: str) -> None:
        """See to it that the use comes after an `import name`, or one of a module inside it."""
        whole = (clause for clause in self.clauses_in_force(use) if not clause.name and not clause.alias)
        if not any(f"{clause.module}.".startswith(f"{name}.") for clause in whole):
            self.add(self.statement_for(use), Clause(name))

    def name_of_module(self, use: Use, target: str) -> str:
        """What the module is called where the use is. An import is added if need be."""
        beside, leaf = self.statement_for(use), basename(target)
        written = clause_of(beside, beside.names[0]).source
        source = self.locator.module_or_missing(self.file.path, written) if written else None
        plain = self.speller.module_clause(target, "", *(() if source is None else (written, source)))
        for clause in self.clauses_in_force(use):
            name = clause.alias or leaf
            is_same = clause[:2] == plain[:2] or clause[:2] == (self.speller.absolute(target), "")
            variable = use.scope.owner_of(name).bindings.get(name, [])
            is_only = len(self.locator.bound(self.file.path, variable)) <= 1 and all(
                b.statement for b in variable
            )
            if is_same and is_only and (clause.name or clause.alias or "." not in clause.module):
                return name
        for name in (leaf, f"{basename(parent(target))}_{leaf}", f"{leaf}_module"):
            if name.isidentifier() and self.claim(name, target):
                self.add(beside, plain._replace(alias="" if name == leaf else name))
                return name
        raise self._clash(leaf)


def is_whole_import(binding: Binding) -> bool:
    """Is it `import a` or `import a.b`, which binds the top-level package?"""
    return isinstance(binding.statement, ast.Import) and not getattr(binding.node, "asname", None)
