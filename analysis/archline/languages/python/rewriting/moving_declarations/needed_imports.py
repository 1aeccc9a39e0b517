"""What declarations need from their file, and how they get it in another."""

import ast
from collections.abc import Collection

from archline.graph.paths import parent
from archline.languages.python.rewriting.editing.import_editor import ImportEditor, clause_of
from archline.languages.python.rewriting.editing.import_text import Clause, pragma_of
from archline.languages.python.rewriting.reading.module_locations import Referent, location_of
from archline.languages.python.rewriting.reading.name_origins import (
    BUILTINS,
    Definition,
    Origins,
    bindings_in_force,
    imports_behind,
)
from archline.languages.python.rewriting.reading.parsing import ImportStatement, PythonFile
from archline.languages.python.rewriting.reading.scopes import Use, names_in
from archline.languages.python.rewriting.reading.top_level import (
    Def,
    is_for_type_checkers,
    is_global,
    is_guarded_import,
    top_level,
    with_comment,
)
from archline.languages.python.rewriting.repointing.relative_or_absolute import Speller
from archline.languages.rewriting import Refusal
from archline.languages.text_edits import Edit


class Needs:
    """Goes through the names that the moving statements use. `speller` spells for them in their new file."""

    def __init__(
        self,
        origins: Origins,
        old: PythonFile,
        moving: list[ast.stmt],
        names: Collection[str],
        speller: Speller,
    ) -> None:
        self.origins, self.old, self.speller = origins, old, speller
        self.home = location_of(speller.new_path)
        self.imports: dict[Clause, bool] = {}  # Whether each is only for types.
        self.pragmas: dict[Clause, str] = {}
        self.copies: list[ast.stmt] = []  # A logger, or an import with a fallback.
        self.staying: dict[str, list[Use]] = {}  # The names that must be imported from the old file.
        self.builtins: set[str] = set()
        self.at_home: set[str] = set()  # The names that the old file took from the new one.
        self.edits: list[Edit] = []  # Of the moving and copied statements.
        self.uses: list[Use] = []  # All of the above, in those statements.
        self._editor = ImportEditor(origins.sources, old)
        waiting = list(moving)
        for statement in waiting:
            for use in top_level(old).uses[statement]:
                if not is_global(use):
                    self._shorten_inner(use)
                elif use.name not in names:
                    self.uses.append(use)
                    self._add(use)
            waiting += [each for each in self.copies if each not in waiting]
        for alias, binding in names_in(old).imports.items():
            if binding.statement and binding.top in waiting:
                self._respell_inner(binding.statement, alias)
        self.edits += self._editor.edits()
        self.copies.sort(key=old.start)

    def _add(self, use: Use) -> None:
        old, bindings = self.old, bindings_in_force(use)
        declared, tops = top_level(old).by_name.get(use.name), {each.top for each in bindings}
        if not bindings:
            self._add_unbound(use)
        elif any(each.scope.parent for each in bindings):
            raise Refusal(
                f"`{use.name}` is assigned by a function in {old.path}, so its users must stay with it."
            )
        elif all(each.statement and self._is_plain(each.statement) for each in bindings):
            self._add_imports(use)
        elif len(tops) == 1 and (is_guarded_import(top := tops.pop()) or (declared and declared.is_per_file)):
            self.copies += [top] if top not in self.copies else []
        else:
            self.staying.setdefault(use.name, []).append(use)

    def _is_plain(self, statement: ImportStatement) -> bool:
        holder = self.old.blocks[statement][0]
        is_typing = isinstance(holder, ast.If) and is_for_type_checkers(self.old, statement)
        return holder is self.old.tree or (
            is_typing and holder in self.old.tree.body and not _has_else(holder)
        )

    def _add_unbound(self, use: Use) -> None:
        old, origins = self.old, self.origins
        if star := origins.star_with(old, use.name):
            clause = clause_of(star[0], star[0].names[0])._replace(name=use.name)
            self._add_clause(use, star[0], clause, origins.member(star[1], use.name))
        elif origins.has_foreign_star(old):
            # Nothing tells which names these bring, and they may hide builtins.
            ours = [statement for statement, _ in origins.stars_in(old)]
            for each in names_in(old).module.bindings["*"]:
                if each.statement and each.statement not in ours:
                    self._add_clause(
                        use, each.statement, clause_of(each.statement, each.statement.names[0]), None
                    )
        elif use.name in BUILTINS or use.name == "__class__":
            self.builtins.add(use.name)
        elif inner := origins.submodule(location_of(old.path), use.name):
            self.imports[self.speller.module_clause(inner)] = False
        elif use.in_string or use.name.startswith("__"):
            self.builtins.add(use.name)
        else:
            raise Refusal(f"It is unclear where line {use.node.lineno} of {old.path} gets `{use.name}` from.")

    def _add_imports(self, use: Use) -> None:
        behind = imports_behind(use)
        if len({self._meaning(*each) for each in behind}) > 1:
            raise Refusal(f"{self.old.path} imports several things as `{use.name}`.")
        # An import that runs is preferred to one for types, and a package to one of its modules.
        statement, alias = min(behind, key=lambda each: (each[0].col_offset > 0, len(each[1].name)))
        clause = clause_of(statement, alias)
        if self._add_clause(use, statement, clause, self.origins.imported(self.old.path, statement, alias)):
            self._add_submodule(use, statement, clause)

    def _meaning(self, statement: ImportStatement, alias: ast.alias) -> object:
        is_whole = isinstance(statement, ast.Import) and not alias.asname
        referent = self.origins.imported(self.old.path, statement, alias)
        return is_whole or referent or clause_of(statement, alias)

    def _add_clause(
        self, use: Use, statement: ImportStatement, clause: Clause, referent: Referent | None
    ) -> bool:
        """False if the name comes from the new file itself."""
        if self._shorten(use):
            return False
        if referent == Referent(self.home) and (clause.name or clause.alias or "." not in clause.module):
            raise Refusal(f"Line {use.node.lineno} of {self.old.path} uses the module that it would move to.")
        if not self._is_plain(statement):
            raise Refusal(f"The import on line {statement.lineno} of {self.old.path} does not always run.")
        new = self._respelled(clause)
        new = new._replace(alias="") if new.alias == new.name else new  # Only the old file re-exports it.
        self.imports[new] = self.imports.get(new, True) and statement.col_offset > 0
        pragma = pragma_of(with_comment(self.old, statement))
        self.pragmas[new] = "" if "noqa" in pragma.lower() else pragma
        return True

    def _add_submodule(self, use: Use, statement: ImportStatement, clause: Clause) -> None:
        """After `import a`, `a.b.f` may work only because another of the file's imports has loaded `a.b`."""
        if clause.name or clause.alias:
            return
        links = self.origins.sources.codebase.links.get(self.old.path, ())
        dotted = ".".join(use.parts[:-1]) + "."
        for module in {link.module for link in links if not link.site.column}:
            if dotted.startswith(f"{module}.") and not f"{clause.module}.".startswith(f"{module}."):
                self.imports.setdefault(Clause(module), statement.col_offset > 0)

    def _shorten(self, use: Use) -> bool:
        """In the new file, `new.f` is plain `f`, and so is what was imported from it under another name."""
        for taken in self.origins.taken(self.old, use):
            location, name = taken.referent
            if location == self.home and name:
                if use.scope.owner_of(name).parent or use.ends[0] == use.start:
                    raise Refusal(f"Line {use.node.lineno} of {self.old.path} could not say plain `{name}`.")
                self.edits.append(Edit(use.start, use.ends[len(use.parts) - len(taken.rest) - 1], name))
                self.at_home.add(name)
                return True
        # A third file may only pass it on.
        origin = self.origins.origin_of_name(self.old, use.name)
        is_own = isinstance(origin, Definition) and origin.file.path == self.speller.new_path
        if isinstance(origin, Definition) and is_own and use.name in origin.declared.names:
            self.at_home.add(use.name)
            return True
        return False

    def _shorten_inner(self, use: Use) -> None:
        """A function's own `from new import f` goes, where that is the only meaning that it gives `f`."""
        for taken in self.origins.taken(self.old, use):
            is_single = (
                len(use.bindings) == 1 and use.function and not isinstance(use.owner.node, ast.ClassDef)
            )
            is_outermost = use.owner.parent and not use.owner.parent.owner_of(use.name).parent
            if (
                taken.referent == Referent(self.home, use.name) == (self.home, taken.alias.name)
                and is_single
                and is_outermost
            ):
                self._editor.replace(taken.alias)
                self.at_home.add(use.name)

    def _respell_inner(self, statement: ImportStatement, alias: ast.alias) -> None:
        clause = clause_of(statement, alias)
        if clause in self._editor.clauses(statement) and (new := self._respelled(clause)) != clause:
            self._editor.replace(alias, new)

    def _respelled(self, clause: Clause) -> Clause:
        path, new_path = self.old.path, self.speller.new_path
        if parent(path) == parent(new_path):
            return clause
        location = self.origins.module_or_missing(path, clause.module)
        if clause.module.startswith("."):
            if location is None:
                raise Refusal(f"`{clause.text}` in {path} leads nowhere.")
            return clause._replace(module=self.speller.respelled(clause.module, location, location))
        if location is not None and self.origins.module_or_missing(new_path, clause.module) != location:
            raise Refusal(f"`{clause.text}` would not lead to the same module from {new_path}.")
        return clause


def _has_else(holder: ast.AST) -> bool:
    return isinstance(holder, ast.If) and bool(holder.orelse)


def is_always_bound(file: PythonFile, name: str) -> bool:
    """Once the file has loaded, on any platform."""
    uses = (use for use in top_level(file).use_at.values() if use.parts == (name,) and is_global(use))
    if any(isinstance(use.node.ctx, ast.Del) for use in uses):
        return False
    lines = {getattr(each.node, "lineno", 0) for each in names_in(file).module.bindings[name]}
    return _binds(file.tree.body, lines)


def _binds(block: list[ast.stmt], lines: set[int]) -> bool:
    for each in block:
        if isinstance(each, ast.If):
            is_bound = _binds(each.body, lines) and _binds(each.orelse, lines)
        elif isinstance(each, ast.Try):
            is_bound = _binds(each.body + each.orelse, lines) and all(
                _binds(h.body, lines) for h in each.handlers
            )
        elif isinstance(each, ast.With):
            is_bound = _binds(each.body, lines)
        elif isinstance(each, ast.AnnAssign) and not each.value:
            is_bound = False
        elif hasattr(each, "body"):
            is_bound = isinstance(each, Def | ast.ClassDef) and each.lineno in lines
        else:
            is_raise = isinstance(each, ast.Raise)
            is_bound = is_raise or not lines.isdisjoint(range(each.lineno, (each.end_lineno or 0) + 1))
        if is_bound:
            return True
    return False
