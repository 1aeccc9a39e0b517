"""Adds imports to the head of a file, each in the section where isort would put it."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import IntEnum
from itertools import groupby

from archline.languages.python.resolution import is_standard
from archline.languages.python.rewriting.editing import import_text
from archline.languages.python.rewriting.editing.cut_and_paste import (
    indent_step,
    insertion_after,
    reparsed,
    start_with_comments,
)
from archline.languages.python.rewriting.editing.import_editor import (
    ImportEditor,
    clause_of,
    import_runs,
    keeps_apart,
    line_width,
)
from archline.languages.python.rewriting.editing.import_text import Clause
from archline.languages.python.rewriting.reading.module_locations import Locator
from archline.languages.python.rewriting.reading.parsing import ImportStatement, PythonFile
from archline.languages.python.rewriting.reading.scopes import last_name
from archline.languages.python.rewriting.reading.top_level import (
    Def,
    builds_all,
    is_for_type_checkers,
    is_guarded_import,
    is_string,
)
from archline.languages.text_edits import Edit, edited, line_end, line_start

_FLAG = "TYPE_CHECKING"
_WIDE_GAP = re.compile(r"\n\n\nif (?:\w+\.)?TYPE_CHECKING:")

Run = list[ImportStatement]


class _Section(IntEnum):
    FUTURE = 0
    STANDARD = 1
    THIRD_PARTY = 2
    PROJECT = 3
    RELATIVE = 4


def name_bound_by(clause: Clause) -> str:
    return clause.alias or clause.name or clause.module.partition(".")[0]


def end_of_imports(file: PythonFile, names: Collection[str] = ()) -> ast.stmt | None:
    """The last statement of the file's head. That ends before the first code that uses one of the names."""
    last: ast.stmt | None = None
    for index, statement in enumerate(file.tree.body):
        is_import = isinstance(statement, ImportStatement)
        is_block = is_guarded_import(statement) or _is_typing_block(statement)
        if isinstance(statement, Def | ast.ClassDef):
            break
        if names and not (is_import or is_string(statement) or builds_all(file, statement)):
            is_user = not set(re.findall(r"\w+", file.source(statement))).isdisjoint(names)
            if is_user and not _is_typing_block(statement):
                break
        if is_import or is_block or (is_string(statement) and not index):
            last = statement
    return last


def _is_typing_block(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and last_name(statement.test) == _FLAG


class ImportAdder:
    def __init__(
        self,
        locator: Locator,
        new_module: str = "",  # One that is of the project, although it has no file yet.
        pragmas: Mapping[Clause, str] | None = None,  # The comments that go beside clauses.
        model: PythonFile | None = None,  # The file whose style is followed, where the edited one shows none.
    ) -> None:
        self.locator, self.new_module, self.pragmas, self.model = locator, new_module, pragmas or {}, model

    def added(self, file: PythonFile, clauses: Collection[Clause], for_types: Collection[Clause] = ()) -> str:
        """The text with these imports. Those for types go under `if TYPE_CHECKING:`."""
        if not (clauses or for_types):
            return file.text
        last = end_of_imports(file, {name_bound_by(clause) for clause in clauses})
        limit = file.end(last) if last else 0
        runs = [run for run in file.derived(import_runs) if _starts_line(file, run[0])]
        plain = [run for run in runs if not run[0].col_offset and file.end(run[-1]) <= limit]
        typed = [run for run in runs if _is_in_top_typing_block(file, run[0])]
        editor, flag = ImportEditor(self.locator.sources, file), _flag_in([*_clauses_in(plain), *clauses])
        if for_types and not typed and not flag:
            clauses = [*clauses, Clause("typing", _FLAG)]
        edits = [*self._into(editor, plain, clauses), *self._into(editor, typed, for_types)]
        blocks = [] if plain else [*self._blocks(file, clauses, "")]
        if for_types and not typed:
            inner = self._blocks(file, for_types, indent_step(file.text))
            blocks.append(f"if {flag or _FLAG}:\n" + "\n".join(inner))
        if blocks and last and not plain and not is_string(last):
            # The file has only guarded imports, which may need the new ones.
            edits.append(_insertion_before(file, _first_code(file), "\n".join(blocks)))
        elif blocks:
            edits.append(
                insertion_after(file, last, self._joined(file, blocks), self._gap_above(file, blocks[0]))
            )
        return edited(file.text, [*editor.edits(), *edits])

    def added_to(
        self, path: str, text: str, clauses: Collection[Clause], for_types: Collection[Clause]
    ) -> str:
        return self.added(reparsed(path, text), clauses, for_types) if clauses or for_types else text

    def _joined(self, file: PythonFile, blocks: list[str]) -> str:
        return blocks[0] + "".join("\n" * self._gap_above(file, each) + each for each in blocks[1:])

    def _gap_above(self, file: PythonFile, block: str) -> int:
        """Some projects leave two blank lines between their imports and any other code."""
        return 1 + (block.startswith("if ") and bool(_WIDE_GAP.search((self.model or file).text)))

    def _into(self, editor: ImportEditor, runs: list[Run], clauses: Iterable[Clause]) -> Iterator[Edit]:
        """A clause joins a run if one has its section. The others make new runs."""
        if not runs:
            return
        file = editor.file
        sections = {s: self._section(file, clause_of(s, s.names[0])) for run in runs for s in run}
        is_unparted = any(len({sections[each] for each in run}) > 1 for run in runs)
        indent = file.text[line_start(file.text, file.start(runs[0][0])) : file.start(runs[0][0])]
        for section, group in self._by_section(file, clauses):
            lower = [each for each in sections if sections[each] <= section]
            peers = [each for each in lower if sections[each] == section]
            if peers or (is_unparted and lower):
                for clause in group:
                    same = [
                        s for s in peers if clause.name and clause_of(s, s.names[0]).source == clause.source
                    ]
                    editor.add((same or peers or lower)[-1], clause)
            elif lower:
                at = line_end(file.text, file.end(next(run for run in runs if lower[-1] in run)[-1]))
                start = "\n" * (file.text[at - 1] != "\n")
                yield Edit(at, at, f"{start}\n{self.block(file, group, indent)}")
            else:
                first = _first_code(file) if section is _Section.FUTURE else runs[0][0]
                yield _insertion_before(file, first, self.block(file, group, indent))

    def _blocks(self, file: PythonFile, clauses: Iterable[Clause], indent: str) -> list[str]:
        return [self.block(file, group, indent) for _, group in self._by_section(file, clauses)]

    def _by_section(self, file: PythonFile, clauses: Iterable[Clause]) -> list[tuple[_Section, list[Clause]]]:
        pairs = sorted((self._section(file, clause), clause) for clause in set(clauses))
        return [(key, [pair[1] for pair in group]) for key, group in groupby(pairs, lambda pair: pair[0])]

    def _section(self, file: PythonFile, clause: Clause) -> _Section:
        top = clause.module.partition(".")[0]
        if top in ("", "__future__"):
            return _Section.FUTURE if top else _Section.RELATIVE
        if is_standard(top):
            return _Section.STANDARD
        is_own = (
            clause.module == self.new_module
            or self.locator.module_or_missing(file.path, clause.module) is not None
        )
        return _Section.PROJECT if is_own else _Section.THIRD_PARTY

    def block(self, file: PythonFile, clauses: Iterable[Clause], indent: str) -> str:
        """Whole lines: sorted statements, wrapped where they are too long."""
        statements: dict[object, list[Clause]] = {}
        shows_style = keeps_apart(file, []) or any(len(each.names) > 1 for each in file.imports)
        model = file if shows_style else self.model or file
        for clause in sorted(set(clauses), key=import_text.STATEMENT_ORDERS[0]):
            is_alone = clause.name in ("", "*") or keeps_apart(model, [clause])
            statements.setdefault(
                clause if is_alone else (clause.module, self.pragmas.get(clause, "")), []
            ).append(clause)
        width, lines = line_width(self.locator.sources, file.path), []
        for first, *others in statements.values():
            code = ", ".join([first.text, *(each.item for each in others)])
            text = import_text.commented(code, self.pragmas.get(first, ""))
            is_long = len(indent + code) > width
            lines.append(import_text.wrapped(text, indent, indent_step(file.text)) if is_long else text)
        return "".join(f"{indent}{line}\n" for line in lines)


def _first_code(file: PythonFile) -> ast.stmt:
    return next(each for each in file.tree.body if not is_string(each))


def _insertion_before(file: PythonFile, statement: ast.stmt, lines: str) -> Edit:
    at = start_with_comments(file, statement)
    return Edit(at, at, f"{lines}\n")


def _starts_line(file: PythonFile, statement: ast.stmt) -> bool:
    start = file.start(statement)
    return not file.text[line_start(file.text, start) : start].strip()


def _is_in_top_typing_block(file: PythonFile, statement: ast.stmt) -> bool:
    holder = file.blocks[statement][0]
    return isinstance(holder, ast.If) and not holder.col_offset and is_for_type_checkers(file, statement)


def _clauses_in(runs: list[Run]) -> list[Clause]:
    return [clause_of(each, alias) for run in runs for each in run for alias in each.names]


def _flag_in(clauses: list[Clause]) -> str | None:
    """How a file with these imports can spell `TYPE_CHECKING`."""
    if any(name_bound_by(clause) == _FLAG for clause in clauses):
        return _FLAG
    modules = [name_bound_by(each) for each in clauses if each.module == "typing" and not each.name]
    return f"{modules[0]}.{_FLAG}" if modules else None
