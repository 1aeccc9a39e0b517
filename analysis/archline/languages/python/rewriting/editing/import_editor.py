"""Replaces, adds and removes the clauses of a file's imports, as its maintainer would."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from archline.graph.paths import ancestors, join
from archline.languages.python.rewriting.editing import import_text
from archline.languages.python.rewriting.editing.import_text import Clause, clauses_of
from archline.languages.python.rewriting.reading.parsing import ImportStatement, PythonFile
from archline.languages.python.rewriting.reading.scopes import last_name
from archline.languages.rewriting import Sources
from archline.languages.text_edits import Edit, line_end, line_start

_BLANK_LINES = re.compile(r"\s*")
_COMMENT_LINES = re.compile(r"\n(?:[ \t]*#.*\n)*[ \t]*")
_LATE_PRAGMA = re.compile(r"#\s*(?:noqa: ?E402|pylint: ?disable=wrong-import-position)\s*")
_DEFAULT_WIDTH = 88
_WIDTH = re.compile(r"(?m)^(?:max[-_])?line[-_]length\s*=\s*(\d{2,3})\b")
_WIDTH_SETTINGS = ("ruff.toml", ".ruff.toml", "pyproject.toml", "setup.cfg", ".flake8", "tox.ini")


def line_width(sources: Sources, path: str) -> int:
    """The limit that the project's formatter or linter sets."""
    texts = (sources.text(join(folder, name)) for folder in ancestors(path) for name in _WIDTH_SETTINGS)
    return next((int(found[1]) for text in texts if (found := _WIDTH.search(text or ""))), _DEFAULT_WIDTH)


def clause_of(statement: ImportStatement, alias: ast.alias) -> Clause:
    if isinstance(statement, ast.Import):
        return Clause(alias.name, "", alias.asname or "")
    return Clause("." * statement.level + (statement.module or ""), alias.name, alias.asname or "")


@dataclass(eq=False)
class _Entry:
    """A statement as it will be written."""

    text: str  # Empty once it is removed.
    above: list[str] = field(default_factory=list)  # The lines of comment that go with it.
    original: str = ""
    is_displaced: bool = True  # It is new, or imports from another module than it did.

    @property
    def first(self) -> Clause:
        return clauses_of(self.text)[0]

    @property
    def was_from(self) -> str:
        return clauses_of(self.original)[0].module


class ImportEditor:
    """Collects changes, and then gives the edits for them all.

    A *run* is a series of imports with no blank line or other code between them. A new clause joins a
    statement of its run where it can, and a run that was sorted stays so.
    """

    def __init__(self, sources: Sources, file: PythonFile) -> None:
        self.sources, self.file = sources, file
        self._replaced: dict[ast.alias, list[Clause]] = {}
        self._added: dict[ImportStatement, list[Clause]] = {}

    def replace(self, alias: ast.alias, *clauses: Clause) -> None:
        """With no clauses, this removes it. A block that is left empty gets `pass`, or goes."""
        self._replaced[alias] = list(clauses)

    def add(self, beside: ImportStatement, clause: Clause) -> None:
        """Add a clause to the run of this statement: after it, or in sorted place."""
        self._added.setdefault(beside, []).append(clause)

    def clauses(self, statement: ImportStatement) -> list[Clause]:
        """What the statement has become so far, with what was added beside it."""
        kept = (self._replaced.get(alias, [clause_of(statement, alias)]) for alias in statement.names)
        return [*(clause for clauses in kept for clause in clauses), *self._added.get(statement, ())]

    def edits(self) -> list[Edit]:
        for earlier, later in pairwise(self.file.derived(import_runs)):
            self._pass_up(earlier, later)
        runs: list[list[ImportStatement]] = []
        for run in self.file.derived(import_runs):
            if runs and self._go_together(runs[-1], run):
                runs[-1] = [*runs[-1], *run]
            elif any(map(self._is_changed, run)):
                runs.append(run)
        return [self._edit(run) for run in runs]

    def _pass_up(self, earlier: list[ImportStatement], later: list[ImportStatement]) -> None:
        """An import that has become absolute leaves the relative ones, for its package's run above."""
        if not (self._is_changed_section(later) and _adjoin(self.file, earlier[-1], later[0], _BLANK_LINES)):
            return
        package = clause_of(earlier[-1], earlier[-1].names[0]).module.partition(".")[0]
        for statement in later:
            clauses = self.clauses(statement)
            is_bare = "#" not in self.file.text[self.file.start(later[0]) : _end_of(self.file, statement)]
            if package and is_bare and all(each.module.partition(".")[0] == package for each in clauses):
                self._replaced |= {alias: [] for alias in statement.names}
                self._added.pop(statement, None)
                self._added.setdefault(earlier[-1], []).extend(clauses)

    def _is_changed_section(self, run: list[ImportStatement]) -> bool:
        """Was it a sorted section of relative imports, and is it so no longer?"""
        is_relative = all(isinstance(each, ast.ImportFrom) and each.level for each in run)
        clauses = [clause for statement in run for clause in self.clauses(statement)] if is_relative else []
        is_mixed = any(each.module[0] != "." for each in clauses)
        return is_mixed and all(each.name != "*" for each in clauses) and self._order(run) is not None

    def _go_together(self, first: list[ImportStatement], second: list[ImportStatement]) -> bool:
        """Are both runs removed, with only blank lines between them?"""
        is_emptied = not any(map(self.clauses, (*first, *second)))
        return is_emptied and _adjoin(self.file, first[-1], second[0], _BLANK_LINES)

    def _is_changed(self, statement: ImportStatement) -> bool:
        return self.clauses(statement) != [clause_of(statement, alias) for alias in statement.names]

    def _edit(self, run: list[ImportStatement]) -> Edit:
        file, text = self.file, self.file.text
        start, end = file.start(run[0]), _end_of(file, run[-1])
        indent = text[line_start(text, start) : start]
        entries = self._entries(run)
        if not entries:
            return self._removal(run)
        if not _has_own_lines(file, run[0]):
            return Edit(start, end, "; ".join(entry.text for entry in entries))
        texts = [f"\n{indent}".join([*entry.above, self._fitted(entry, indent)]) for entry in entries]
        absolute = (
            sum(entry.first.module[0] != "." for entry in entries) if self._is_changed_section(run) else 0
        )
        sections = (f"\n{indent}".join(each) for each in (texts[:absolute], texts[absolute:]) if each)
        return Edit(start, end, f"\n\n{indent}".join(sections))

    def _entries(self, run: list[ImportStatement]) -> list[_Entry]:
        file = self.file
        entries: list[_Entry] = []
        for previous, statement in zip([None, *run], run, strict=False):
            start = file.start(statement)
            between = file.text[_end_of(file, previous) if previous else start : start]
            original = file.text[start : _end_of(file, statement)]
            entry = _Entry(original, re.findall("#.*", between), original, is_displaced=False)
            entries += entry, *self._revise(entry, statement)
        entries = [entry for entry in entries if entry.text]
        if any(statement.names[0].name == "*" for statement in run):
            return entries  # A star import overrides the names before it, so order matters.
        for entry in [entry for entry in reversed(entries) if entry.is_displaced]:
            if any(self._merge(entry, other) for other in entries if other is not entry):
                entries.remove(entry)
        order = self._order(run)
        return sorted(entries, key=lambda entry: order(entry.first)) if order else entries

    def _revise(self, entry: _Entry, statement: ImportStatement) -> list[_Entry]:
        """Change the entry to what stays in the statement, and return entries for the rest."""
        if not self._is_changed(statement):
            return []
        old = [clause_of(statement, alias) for alias in statement.names]
        new = [self._replaced.get(alias, [was]) for alias, was in zip(statement.names, old, strict=True)]
        sources = [each[0].source for each in new if each]
        source = old[0].source if old[0].source in sources or not sources else sources[0]
        stays = [bool(each) and each[0].source == source for each in new]
        pragma, order = import_text.pragma_of(entry.text), import_text.item_order(entry.text)
        rest: list[_Entry] = []
        if not any(stays):
            entry.text = ""
        elif bool(source) != bool(old[0].source):
            # `from a import b` becomes `import b`, or the reverse, so no layout can be kept.
            comments = "  ".join(re.findall("#.*", entry.text))
            first, *others = (clause for each in new for clause in each)
            entry.text, entry.is_displaced = import_text.commented(first.text, comments), True
            rest = [_Entry(import_text.commented(clause.text, pragma)) for clause in others]
        else:
            for index in reversed(range(len(old))):
                above, comment, leaving = list[str](), "", new[index][stays[index] :]
                if stays[index] and new[index][0].item != old[index].item:
                    entry.text = import_text.with_item_replaced(entry.text, index, new[index][0].item)
                elif not stays[index]:
                    entry.text, above, comment = import_text.without_item(entry.text, index)
                rest[:0] = [_Entry(import_text.commented(c.text, comment or pragma), above) for c in leaving]
            if source != old[0].source:
                entry.text = import_text.with_source(entry.text, source)
            entry.text = _resorted(entry.text, order) if source and order else entry.text
            entry.is_displaced = entry.first.module != old[0].module
        # What is added beside an import that stands below other code is just as late.
        lateness = pragma if _LATE_PRAGMA.fullmatch(pragma) else ""
        added = self._added.get(statement, ())
        return rest + [_Entry(import_text.commented(clause.text, lateness)) for clause in added]

    def _merge(self, entry: _Entry, other: _Entry) -> bool:
        """Move the entry's clauses into the other, if they belong there and every comment stays true."""
        if entry.first.source != other.first.source or entry.above:
            return False
        if entry.original and other.original and entry.was_from == other.was_from:
            return False  # The author chose to keep them apart.
        clauses, present = clauses_of(entry.text), clauses_of(other.text)
        missing = [clause for clause in clauses if clause not in present]
        comment = "".join(re.findall("#.*", entry.text))
        is_shared = comment == import_text.pragma_of(other.text)
        is_own = not import_text.pragma_of(other.text) and import_text.is_vertical(other.text)
        if not (is_shared or (is_own and "\n" not in entry.text and len(clauses) == 1)):
            return not missing and not comment
        names = {clause.name for clause in (*clauses, *present)}
        if missing and (not names.isdisjoint(("", "*")) or keeps_apart(self.file, [*missing, *present])):
            return False
        for clause in missing:
            order = import_text.item_order(other.text)
            other.text = import_text.with_item(other.text, clause.item, order, "" if is_shared else comment)
        return True

    def _order(self, run: list[ImportStatement]) -> Callable[[Clause], Any] | None:
        """The sort key that the run follows, if its order seems to have no other meaning."""
        file = self.file
        if re.search("isort: ?(?:skip|off)", file.text):
            return None
        runs = file.derived(import_runs)
        # A short run may be sorted by chance, so the rest of the file must agree.
        for evidence in (runs, [run]) if len(run) > 2 else (runs,):
            for key in import_text.STATEMENT_ORDERS:
                if all(import_text.is_sorted([key(clause_of(s, s.names[0])) for s in r]) for r in evidence):
                    return key
        return None

    def _fitted(self, entry: _Entry, indent: str) -> str:
        if entry.text == entry.original:
            return entry.text
        limit = line_width(self.sources, self.file.path)
        if import_text.widest(entry.original, indent) <= limit < import_text.widest(entry.text, indent):
            step = re.search(r":\n([ \t]+)\S", self.file.text)
            return import_text.wrapped(entry.text, indent, step[1] if step else "    ")
        return entry.text

    def _removal(self, run: list[ImportStatement]) -> Edit:
        file, text = self.file, self.file.text
        holder, block = file.blocks[run[0]]
        start, end = file.start(run[0]), _end_of(file, run[-1])
        if not _has_own_lines(file, run[0]):
            separator = re.compile(r"[ \t]*;[ \t]*(?=[^\s#])").match(text, end)
            return Edit(start, separator.end(), "") if separator else Edit(start, end, "pass")
        is_emptied = all(isinstance(each, ImportStatement) and not self.clauses(each) for each in block)
        if is_emptied and holder is not file.tree and run[0] is block[0]:
            if not (isinstance(holder, ast.If) and self._can_go(holder) and len(run) == len(block)):
                return Edit(start, end, "pass")
            start = file.start(holder)
        return _without_lines(text, line_start(text, start), line_end(text, end))

    def _can_go(self, block: ast.If) -> bool:
        is_plain = last_name(block.test) == "TYPE_CHECKING" and not block.orelse
        holder, siblings = self.file.blocks[block]
        return is_plain and (len(siblings) > 1 or holder is self.file.tree)


def keeps_apart(file: PythonFile, clauses: list[Clause]) -> bool:
    """Does the file's style give such clauses statements of their own?"""
    statements = [each for each in file.imports if isinstance(each, ast.ImportFrom)]
    if any(clause.alias for clause in clauses):
        # By default, isort does not combine a clause that has an alias with others.
        return not any(len(each.names) > 1 and any(a.asname for a in each.names) for each in statements)
    plain = [(s.level, s.module) for s in statements if not s.names[0].asname and not s.col_offset]
    return len(set(plain)) < len(plain) and all(len(each.names) == 1 for each in statements)


def import_runs(file: PythonFile) -> list[list[ImportStatement]]:
    runs: list[list[ImportStatement]] = []
    for statement in file.imports:
        previous = runs[-1][-1] if runs else None
        if previous and _adjoin(file, previous, statement, _COMMENT_LINES):
            runs[-1].append(statement)
        else:
            runs.append([statement])
    return runs


def _adjoin(
    file: PythonFile, first: ImportStatement, second: ImportStatement, between: re.Pattern[str]
) -> bool:
    is_next = between.fullmatch(file.text, _end_of(file, first), file.start(second))
    is_sibling = file.blocks[first][1] is file.blocks[second][1]
    return bool(is_next) and is_sibling and _has_own_lines(file, first) and _has_own_lines(file, second)


def _has_own_lines(file: PythonFile, statement: ImportStatement) -> bool:
    text, start, end = file.text, file.start(statement), file.end(statement)
    before, after = text[line_start(text, start) : start], text[end : line_end(text, end)]
    return not before.strip() and after.strip()[:1] in ("", "#")


def _end_of(file: PythonFile, statement: ImportStatement) -> int:
    """With the comment that follows, if the statement has its lines to itself."""
    end = file.end(statement)
    if not _has_own_lines(file, statement):
        return end
    return end + len(file.text[end : line_end(file.text, end)].removesuffix("\n"))


def _resorted(text: str, order: Callable[[str], Any]) -> str:
    """Put a renamed item back in order."""
    items = [clause.item for clause in clauses_of(text)]
    for index, item in enumerate(items if not import_text.is_sorted([*map(order, items)]) else ()):
        if import_text.is_sorted([*map(order, items[:index] + items[index + 1 :])]):
            rest, above, comment = import_text.without_item(text, index)
            if not above and (not comment or import_text.is_vertical(rest)):
                return import_text.with_item(rest, item, order, comment)
    return text


def _without_lines(text: str, start: int, end: int) -> Edit:
    """Of the blank lines before and after, only the longer stretch stays."""
    before = start - len(text[:start].rstrip("\n")) - 1
    after = len(text) - end - len(text[end:].lstrip("\n"))
    if not start or text[:start].rstrip().endswith(":"):
        return Edit(start, end + after, "")
    return Edit(start - before, end, "") if end == len(text) else Edit(start, end + min(before, after), "")
