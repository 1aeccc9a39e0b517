"""A file's declarations, and what each of them uses."""

import ast
from collections.abc import Iterator

from archline.graph.declarations import Declaration, FileDeclarations, ReExport, Use
from archline.graph.imports import Kind
from archline.graph.paths import basename
from archline.languages.python.rewriting.reading import scopes
from archline.languages.python.rewriting.reading.annotations import is_only_for_types
from archline.languages.python.rewriting.reading.immovable_code import anchors
from archline.languages.python.rewriting.reading.module_locations import Referent, exported_names
from archline.languages.python.rewriting.reading.name_origins import Origins
from archline.languages.python.rewriting.reading.parsing import ImportStatement, PythonFile, parse_file
from archline.languages.python.rewriting.reading.scopes import last_name, names_in
from archline.languages.python.rewriting.reading.top_level import (
    Declared,
    Def,
    first_line,
    is_assigned,
    is_global,
    top_level,
)
from archline.languages.python.roles_and_suffixes import LANGUAGE
from archline.languages.rewriting import Sources

_TYPE_MAKERS = frozenset({"TypeVar", "NewType", "ParamSpec", "TypeVarTuple", "Union", "Literal", "Callable"})


def declarations(sources: Sources, path: str) -> FileDeclarations:
    file = sources.parsed(parse_file, path)
    if file is None:
        links = sources.codebase.links.get(path, ())
        whole = (Use(x.target, None, x.site.kind, x.site.line, x.site.kind) for x in links if x.target)
        return FileDeclarations(other_uses=tuple(whole))
    return _Reading(Origins(sources), file).declarations()


class _Reading:
    def __init__(self, origins: Origins, file: PythonFile) -> None:
        self.origins, self.file, self.top = origins, file, top_level(file)
        self.links = origins.sources.codebase.links.get(file.path, ())
        self.kinds = {link.site.line: link.site.kind for link in self.links if not link.site.is_call}
        self.exported = {str(each.value): each.lineno - 1 for each in exported_names(file) or ()}
        self.used_imports: set[ast.alias] = set()

    def declarations(self) -> FileDeclarations:
        file, top = self.file, self.top
        uses = {
            each: [found for use in top.uses[each] for found in self.uses(use)] for each in file.tree.body
        }
        for statement, use in self.uses_by_imports():
            uses[statement].append(use)
        reasons = anchors(self.origins, file)
        others = [use for each, found in uses.items() if each not in top.by_statement for use in found]
        others += [
            Use(file.path, name, Kind.RUNTIME, at)
            for name, at in self.exported.items()
            if name in top.by_name
        ]
        return FileDeclarations(
            tuple(self.declaration(each, uses, reasons.get(each)) for each in top.declared),
            tuple(self.re_exports()),
            tuple(others),
        )

    def declaration(
        self, declared: Declared, uses: dict[ast.stmt, list[Use]], why: str | None
    ) -> Declaration:
        statements = declared.statements
        return Declaration(
            declared.names,
            _word(declared),
            first_line(statements[0]) - 1,
            sum((each.end_lineno or each.lineno) - first_line(each) + 1 for each in statements),
            tuple(dict.fromkeys(use for each in statements for use in uses[each])),
            any(name in self.exported or not name.startswith("_") for name in declared.names),
            why,
        )

    def uses(self, use: scopes.Use) -> Iterator[Use]:
        file = self.file
        line = (file.text.count("\n", 0, use.start) + 1 if use.in_string else use.node.lineno) - 1
        declared = self.top.by_name.get(use.name) if is_global(use) else None
        if declared and not declared.is_per_file:
            if declared is not self.top.by_statement.get(use.top):
                yield Use(
                    file.path, use.name, self.kind(use), line, None, len(use.parts) == 1 and is_assigned(use)
                )
            return
        for taken in self.origins.taken(file, use):
            self.used_imports.add(taken.alias)
            if path := self.origins.file_at(taken.referent.location):
                import_kind = self.import_kind(taken.statement)
                kind = min(self.kind(use), import_kind)
                assigns = len(use.parts) > 1 and not taken.rest and is_assigned(use)
                yield Use(path, taken.referent.name or None, kind, line, import_kind, assigns)

    def kind(self, use: scopes.Use) -> Kind:
        if is_only_for_types(self.origins, self.file, use):
            return Kind.TYPE
        return Kind.DEFERRED if use.function else Kind.RUNTIME

    def import_kind(self, statement: ImportStatement) -> Kind:
        return self.kinds.get(statement.lineno - 1, Kind.RUNTIME)

    def uses_by_imports(self) -> Iterator[tuple[ast.stmt, Use]]:
        """Of the imports that would stay if no code here used them, each with its top-level statement."""
        file = self.file
        wanted = {*self.exported, *self.origins.names_imported_from(file.path), "*"}
        is_barrel = basename(file.path) in LANGUAGE.entry_files
        for alias, binding in names_in(file).imports.items():
            is_offered = not binding.scope.parent and (is_barrel or binding.name in wanted)
            if binding.statement and (is_offered or alias not in self.used_imports):
                yield from ((binding.top, use) for use in self.imported(binding.statement, alias))
        for link in self.links:
            if link.site.is_call and link.target:
                statement = next(each for each in file.tree.body if (each.end_lineno or 0) > link.site.line)
                yield statement, Use(link.target, None, link.site.kind, link.site.line, link.site.kind)

    def imported(self, statement: ImportStatement, alias: ast.alias) -> Iterator[Use]:
        if isinstance(statement, ast.Import):
            location = self.origins.module(self.file.path, alias.name)
            referent = None if location is None else Referent(location)
        else:
            referent = self.origins.imported(self.file.path, statement, alias)
        if referent and (path := self.origins.file_at(referent.location)):
            kind = self.import_kind(statement)
            yield Use(
                path, None if referent.name in ("", "*") else referent.name, kind, alias.lineno - 1, kind
            )

    def re_exports(self) -> Iterator[ReExport]:
        for alias, binding in names_in(self.file).imports.items():
            statement = binding.statement
            if statement and not binding.scope.parent and (alias.asname or "." not in alias.name):
                name = None if alias.name == "*" else binding.name
                yield from (ReExport(name, use) for use in self.imported(statement, alias))


def _word(declared: Declared) -> str:
    first = declared.statements[0]
    if isinstance(first, Def):
        return "function"
    if isinstance(first, ast.ClassDef):
        return "class"
    if type(first).__name__ == "TypeAlias":  # The `type` statement, which Python 3.11 lacks.
        return "type"
    value = getattr(first, "value", None)
    maker = (
        value.func
        if isinstance(value, ast.Call)
        else value.value
        if isinstance(value, ast.Subscript)
        else first
    )
    if last_name(maker) in _TYPE_MAKERS or last_name(getattr(first, "annotation", first)) == "TypeAlias":
        return "type"
    return "constant" if declared.names[0].isupper() else "variable"
