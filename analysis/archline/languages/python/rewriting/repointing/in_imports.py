"""Repoints the clauses of one file's import statements."""

import ast
import re

from archline.graph.paths import basename, parent
from archline.languages.python.rewriting.editing.import_editor import clause_of
from archline.languages.python.rewriting.editing.import_text import Clause
from archline.languages.python.rewriting.reading.module_locations import Referent
from archline.languages.python.rewriting.reading.parsing import ImportStatement
from archline.languages.python.rewriting.reading.scopes import Binding, bound_name, names_in
from archline.languages.python.rewriting.repointing.imports_in_force import FileImports
from archline.languages.rewriting import Refusal


class ClauseRepointer:
    def __init__(self, imports: FileImports) -> None:
        self.imports, self.file, self.speller = imports, imports.file, imports.speller
        self.relocation, self.locator = imports.relocation, imports.locator
        self.renamed: dict[ast.AST, str] = {}  # What the uses of a clause must now say in place of its name.
        self.aliased: set[ast.AST] = set()  # The clauses that went from `import a` to `import b as a`.
        self.changed: set[str] = set()  # The old absolute names of what the changed clauses imported.

    def repoint(self, statement: ImportStatement, alias: ast.alias) -> None:
        old = clause_of(statement, alias)
        has_word = not self.relocation.words.isdisjoint((*old.module.split("."), old.name))
        if not has_word and self.file.path not in self.relocation.files:
            return
        source = self.locator.module_or_missing(self.file.path, old.module)
        if source is None:
            return
        new = self._from_import(statement, alias, source) if old.name else self._import(alias, old, source)
        if new != old:
            self.imports.editor.replace(alias, *([self.speller.checked(new)] if new else []))
            self.changed.add(f"{self.locator.name_of(source)}.{old.name}")

    def _from_import(self, statement: ImportStatement, alias: ast.alias, source: str) -> Clause | None:
        relocation, old = self.relocation, clause_of(statement, alias)
        referent = self.locator.imported(self.file.path, statement, alias)
        if referent and not referent.name and relocation.leaves_package(referent.location):
            target = relocation.location_after(referent.location)
            leaf = basename(target)
            is_renamed = not old.alias and self._can_rename(alias) and self.imports.claim(leaf, target)
            self.renamed |= {alias: leaf} if is_renamed else {}
            new = self.speller.module_clause(
                target, "" if is_renamed else bound_name(alias), old.module, source
            )
            return new._replace(alias=old.alias) if old.alias == old.name else new  # That marks a re-export.
        if referent and not referent.name and self.locator.file_at(source) is None:
            source = parent(referent.location)
        target = relocation.names.get(Referent(source, old.name), relocation.location_after(source))
        if Referent(source, old.name) in relocation.names and target == self.imports.location:
            self._use_own_name(alias)
            return None
        return old._replace(module=self.speller.respelled(old.module, source, target))

    def _import(self, alias: ast.alias, old: Clause, source: str) -> Clause:
        name = self.speller.absolute(self.relocation.location_after(source), old.module, source)
        if name == old.module:
            return old
        if old.alias:
            return Clause(name, "", "" if old.alias == name else old.alias)
        top, new_top, fellows = bound_name(alias), name.partition(".")[0], self._fellows(alias)
        scope = names_in(self.file).imports[alias].scope
        if not any("." in each.node.name for each in fellows if isinstance(each.node, ast.alias)):
            if not (self._can_rename(alias) and self.imports.claim_package(new_top, scope)):
                self.aliased.add(alias)
                return Clause(name, "", top)
            self.renamed[alias] = name
            return Clause(name)
        if new_top != top:
            self.imports.require_package(new_top, scope)
            if not all(isinstance(each.statement, ast.Import) for each in fellows):
                raise Refusal(f"{self.file.path} gives `{top}` another meaning beside `{old.text}`.")
        package = self.locator.module(self.file.path, top) or source
        self.renamed[alias] = self.speller.absolute(self.relocation.location_after(package), top, package)
        return Clause(name)

    def _use_own_name(self, alias: ast.alias) -> None:
        """The file imported a name that it is now to define."""
        if bound_name(alias) == alias.name:
            return
        if not (self._can_rename(alias) and self.imports.claim(alias.name, alias.name)):
            raise Refusal(
                f"{self.file.path} imports `{alias.name}` as `{alias.asname}`. Give it one name there first."
            )
        self.renamed[alias] = alias.name

    def _fellows(self, alias: ast.alias) -> list[Binding]:
        """All the bindings of the variable that this clause binds."""
        binding = names_in(self.file).imports[alias]
        return binding.scope.owner_of(binding.name).bindings.get(binding.name, [binding])

    def _can_rename(self, alias: ast.alias) -> bool:
        """Is it safe to give the clause's variable another name? If not, an alias keeps the old one."""
        name, fellows = bound_name(alias), self._fellows(alias)
        forms = {(type(each.statement), getattr(each.node, "asname", None)) for each in fellows}
        is_plain = len(forms) == 1 and len(self.locator.bound(self.file.path, fellows)) == 1
        has_star = "*" in names_in(self.file).identifiers
        # These all depend on the name as it is written: `global a`, `f"{a=}"`, a doctest, a type comment.
        is_spelled_out = re.search(
            rf"(?:global|nonlocal|>>>|# type:|eval\(|exec\().*\b{name}\b|\{{{name}\b[^{{}}\n]*=\s*[}}!:]",
            self.file.text,
        )
        return is_plain and not has_star and not is_spelled_out and not self.imports.is_offered(fellows[0])
