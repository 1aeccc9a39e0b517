"""Which top-level names of the project each declaration of a file uses."""

from archline.graph.declarations import Declaration, FileDeclarations, ReExport, Use
from archline.graph.imports import Kind
from archline.languages.rewriting import Sources
from archline.languages.typescript.rewriting.moving_declarations.immovable import why_fixed
from archline.languages.typescript.rewriting.reading.clauses import Clause, Item
from archline.languages.typescript.rewriting.reading.import_origins import calls_in, source_of
from archline.languages.typescript.rewriting.reading.scopes import Form, Reference
from archline.languages.typescript.rewriting.reading.top_level import Module, Statement, module_at
from archline.languages.typescript.summary import EVERYTHING


def declarations(sources: Sources, path: str) -> FileDeclarations:
    module = module_at(sources, path)
    reader, code = _UseReader(sources, module), module.code
    public = set(module.exports.values())
    found = []
    for statements in grouped(module):
        names = tuple(dict.fromkeys(name for each in statements for name in each.names))
        words = [each.word for each in statements if each.word]
        found.append(
            Declaration(
                names,
                next((word for word in words if word not in ("type", "interface", "namespace")), words[0]),
                code.line_at(statements[0].node.start_byte),
                sum(code.text.count("\n", *each.node.byte_range) + 1 for each in statements),
                tuple(use for each in statements for use in reader.take(each)),
                not public.isdisjoint(names),
                why_fixed(module, statements),
            )
        )
    re_exports = reader.re_exports()
    passed_on = [each.source for each in re_exports if each.source.path != path]
    return FileDeclarations(tuple(found), tuple(re_exports), (*reader.rest(), *passed_on))


def grouped(module: Module) -> list[list[Statement]]:
    """The statements of each declaration. Those that share a name are of one."""
    groups, seen = [], set()
    for first in module.declared:
        names = [first]
        statements: dict[int, Statement] = {}
        for name in names:
            if name not in seen:
                seen.add(name)
                statements |= {each.start: each for each in module.declared[name]}
                names += [
                    other for each in module.declared[name] for other in each.names if other not in seen
                ]
        if statements:
            groups.append([statements[start] for start in sorted(statements)])
    return groups


class _UseReader:
    def __init__(self, sources: Sources, module: Module) -> None:
        self._module = module
        starts = module.code.line_starts
        links = sources.codebase.links.get(module.path, ())
        kinds = {starts[link.site.line] + link.site.column: link.site.kind for link in links}
        self._imports = {  # By the start of each clause that leads into the project.
            clause.start: (target, kinds.get(clause.start, Kind.RUNTIME))
            for clause in module.clauses
            if (target := source_of(sources, module.path, clause))
        }
        self._calls = {
            start: [Use(link.target, name, link.site.kind, link.site.line, link.site.kind) for name in names]
            for start, _, link in calls_in(sources, module)
            if link.target and (names := link.names or (None,))
        }
        self._taken: set[int] = set()

    def take(self, statement: Statement) -> list[Use]:
        found = self._module.references_in(statement)
        self._taken.update(each.start for each in found)
        calls = [start for start in self._calls if statement.start <= start < statement.end]
        uses = self._uses([each for each in found if each.name not in statement.owners])
        return uses + [use for start in calls for use in self._calls.pop(start)]

    def rest(self) -> list[Use]:
        """What no declaration has taken, and the imports that nothing uses."""
        module = self._module
        uses = self._uses([each for each in module.references if each.start not in self._taken])
        used = {each.name for each in module.references} | set(module.exports.values())
        for clause in module.clauses:
            if clause.start in self._imports and (clause.is_bare or not clause.is_export):
                items = clause.items or [Item(EVERYTHING, "")]
                uses += [self._of_item(clause, item) for item in items if item.alias not in used]
        return uses + [use for each in self._calls.values() for use in each]

    def re_exports(self) -> list[ReExport]:
        module, found = self._module, []
        for clause in module.clauses:
            if clause.is_export and clause.start in self._imports:
                for item in clause.items:
                    name = None if item.alias == EVERYTHING else item.alias
                    found.append(ReExport(name, self._of_item(clause, item)))
        for alias, name in module.exports.items():
            if name in module.declared and alias != name:
                line = module.code.line_at(module.declared[name][0].node.start_byte)
                kind = Kind.TYPE if module.is_type(name) else Kind.RUNTIME
                found.append(ReExport(alias, Use(module.path, name, kind, line)))
            elif name in module.imported and module.imported[name][0].start in self._imports:
                found.append(ReExport(alias, self._of_item(*module.imported[name])))
        return found

    def _of_item(self, clause: Clause, item: Item) -> Use:
        target, kind = self._imports[clause.start]
        name = None if item.name == EVERYTHING else item.name
        return Use(
            target, name, Kind.TYPE if item.is_type else kind, self._module.code.line_at(clause.start), kind
        )

    def _uses(self, references: list[Reference]) -> list[Use]:
        """Only the first of those that say the same."""
        module = self._module
        uses: dict[tuple[str, str | None, Kind, bool], Use] = {}
        for each in references:
            name: str | None = each.name
            path, kind, import_kind = module.path, each.kind, None
            if each.name not in module.declared:
                clause, item = module.imported[each.name]
                if clause.start not in self._imports:
                    continue
                path, import_kind = self._imports[clause.start]
                name = each.member if item.name == EVERYTHING else item.name
                kind = Kind.TYPE if item.is_type else min(kind, import_kind)
            elif module.is_type(each.name):
                kind = Kind.TYPE
            is_assigned = each.form is Form.ASSIGNED
            if (path, name, kind, is_assigned) not in uses:
                line = module.code.line_at(each.start)
                uses[path, name, kind, is_assigned] = Use(path, name, kind, line, import_kind, is_assigned)
        return list(uses.values())
