"""Where the names that a file uses come from."""

import ast
import builtins
from collections.abc import Callable, Iterator
from typing import NamedTuple

from archline.languages.python.rewriting.reading.module_locations import Locator, Referent, written_module
from archline.languages.python.rewriting.reading.parsing import ImportStatement, PythonFile
from archline.languages.python.rewriting.reading.scopes import Binding, Scope, Use, names_in
from archline.languages.python.rewriting.reading.top_level import Declared, is_main_block, top_level
from archline.languages.rewriting import Sources

BUILTINS = frozenset(dir(builtins))


class Taken(NamedTuple):
    """What a use takes from another module of the project."""

    referent: Referent
    rest: tuple[str, ...]  # The attributes that follow it.
    statement: ImportStatement
    alias: ast.alias


class Definition(NamedTuple):
    file: PythonFile
    declared: Declared
    rest: tuple[str, ...]  # The attributes that follow it.


# A definition in the project, or the dotted name of a module or of something outside. None if it is unclear.
Origin = Definition | str | None


class Origins(Locator):
    def __init__(self, sources: Sources) -> None:
        super().__init__(sources)
        self._imported: dict[ast.alias, Referent | None] = {}
        self._origins: dict[tuple[PythonFile, Scope, tuple[str, ...]], Origin] = {}
        self._answers: dict[tuple[Callable[[Origins, str], bool], str], bool] = {}

    def memo(self, ask: "Callable[[Origins, str], bool]", path: str) -> bool:
        if (ask, path) not in self._answers:
            self._answers[ask, path] = ask(self, path)
        return self._answers[ask, path]

    def imported(self, importer: str, statement: ImportStatement, alias: ast.alias) -> Referent | None:
        if alias not in self._imported:
            self._imported[alias] = super().imported(importer, statement, alias)
        return self._imported[alias]

    def taken(self, file: PythonFile, use: Use) -> list[Taken]:
        """There are several if more than one import may bind the name."""
        if not use.bindings:
            star = self.star_with(file, use.name)
            return (
                [self._taken(self.member(star[1], use.name), use, star[0], star[0].names[0])] if star else []
            )
        return [
            self._taken(referent, use, statement, alias)
            for statement, alias in imports_behind(use)
            if (referent := self.imported(file.path, statement, alias))
        ]

    def _taken(self, referent: Referent, use: Use, statement: ImportStatement, alias: ast.alias) -> Taken:
        return Taken(*self._descend(referent, use.parts[1:]), statement, alias)

    def _descend(self, referent: Referent, rest: tuple[str, ...]) -> tuple[Referent, tuple[str, ...]]:
        while rest and not referent.name:
            referent, rest = self.member(referent.location, rest[0]), rest[1:]
        return referent, rest

    def star_with(
        self, file: PythonFile, name: str, seen: frozenset[str] = frozenset()
    ) -> tuple[ast.ImportFrom, str] | None:
        """The last star import from the project that binds a name, and the location that it takes from."""
        if "*" not in names_in(file).module.bindings or file.path in seen:
            return None
        for statement, source in reversed(self.stars_in(file)):
            other = self.parsed(source)
            if other and self.star_gives(source, name):
                is_there = name in names_in(other).module.bindings or self.submodule(source, name)
                if is_there or self.star_with(other, name, seen | {file.path}):
                    return statement, source
        return None

    def has_foreign_star(self, file: PythonFile) -> bool:
        """One from outside the project, which may bind any name."""
        return len(names_in(file).module.bindings.get("*", ())) > len(self.stars_in(file))

    def origin(self, file: PythonFile, node: ast.expr) -> Origin:
        """Of an expression such as `a.b`. A call or a subscript counts as what is called or subscripted."""
        while isinstance(node, ast.Call | ast.Subscript):
            node = node.func if isinstance(node, ast.Call) else node.value
        use = top_level(file).use_at.get(node)
        if use is None:
            return None
        key = file, use.owner, use.parts
        if key not in self._origins:
            self._origins[key] = self._origin(file, use.bindings, use.parts, frozenset())
        return self._origins[key]

    def origin_of_name(self, file: PythonFile, name: str) -> Origin:
        """Of a top-level name."""
        return self._origin(file, names_in(file).module.bindings.get(name, []), (name,), frozenset())

    def _origin(
        self, file: PythonFile, bindings: list[Binding], parts: tuple[str, ...], seen: frozenset[Referent]
    ) -> Origin:
        name, rest = parts[0], parts[1:]
        imports = [each for each in bindings if each.statement]
        if bindings and not imports:
            declared = top_level(file).by_name.get(name)
            return Definition(file, declared, rest) if declared else None
        if (
            imports
            and (statement := imports[0].statement)
            and isinstance(alias := imports[0].node, ast.alias)
        ):
            referent = self.imported(file.path, statement, alias)
            if referent is None:
                return ".".join((_dotted(statement, alias), *rest))
        elif star := self.star_with(file, name):
            referent = self.member(star[1], name)
        else:
            return ".".join(("builtins", *parts)) if name in BUILTINS else None
        referent, rest = self._descend(referent, rest)
        if not referent.name:
            return self.name_of(referent.location)
        other = self.parsed(referent.location)
        if other is None or referent in seen:
            return None
        return self._origin(other, self.bindings(*referent), (referent.name, *rest), seen | {referent})

    def lineage(self, file: PythonFile, class_: ast.ClassDef) -> Iterator[Origin]:
        """Every base class and metaclass, direct or not."""
        waiting, seen = [(file, class_)], {class_}
        for where, each in waiting:
            for base in (*each.bases, *(word.value for word in each.keywords if word.arg == "metaclass")):
                yield (origin := self.origin(where, base))
                if isinstance(origin, Definition):
                    last = origin.declared.statements[0]
                    if isinstance(last, ast.ClassDef) and last not in seen:
                        seen.add(last)
                        waiting.append((origin.file, last))

    def names_imported_from(self, path: str) -> set[str]:
        """Those that other files' `from` imports list, with "*" for a star import."""
        codebase = self.sources.codebase
        importers = codebase.importers.get(path, ())
        links = (link for importer in importers for link in codebase.links_between(importer, path))
        return {name for link in links for name in (("*",) if "*" in link.site.names else link.names)}

    def loaded_by(self, importer: str, statement: ImportStatement, alias: ast.alias) -> str | None:
        """The location of the module that a clause leads to. For `import a.b` that is `a.b`."""
        if isinstance(statement, ast.Import):
            return self.module(importer, alias.name)
        referent = self.imported(importer, statement, alias)
        return referent.location if referent else None


def is_same_origin(first: Origin, second: Origin) -> bool:
    if isinstance(first, Definition) and isinstance(second, Definition):
        # A file may have been parsed twice: before and after an edit.
        return (first.file.path, first.declared.names) == (second.file.path, second.declared.names)
    return first is not None and first == second


def bindings_in_force(use: Use) -> list[Binding]:
    """Those under `if __name__ == "__main__":` are for that block's own code, if there are others."""
    bindings = use.bindings
    if len(bindings) < 2 or is_main_block(use.top):
        return bindings
    return [each for each in bindings if not is_main_block(each.top)] or bindings


def imports_behind(use: Use) -> list[tuple[ImportStatement, ast.alias]]:
    """Of `import a.b` and `import a.c`, which both bind `a`, only the first is behind `a.b.f`."""
    found = [
        (each.statement, each.node)
        for each in bindings_in_force(use)
        if each.statement and isinstance(each.node, ast.alias)
    ]
    if len(found) < 2:
        return found
    shared = [_shared_parts(*each, use) for each in found]
    return [each for each, count in zip(found, shared, strict=True) if count == max(shared)]


def _shared_parts(statement: ImportStatement, alias: ast.alias, use: Use) -> int:
    if isinstance(statement, ast.ImportFrom) or alias.asname:
        return 1
    pairs = zip(alias.name.split("."), use.parts, strict=False)
    return next(
        (at for at, (a, b) in enumerate(pairs) if a != b), min(alias.name.count(".") + 1, len(use.parts))
    )


def _dotted(statement: ImportStatement, alias: ast.alias) -> str:
    if isinstance(statement, ast.ImportFrom):
        return f"{written_module(statement)}.{alias.name}"
    return alias.name if alias.asname else alias.name.partition(".")[0]
