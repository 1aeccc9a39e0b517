"""Cuts and pastes top-level statements, with their comments, and with the usual blank lines."""

import ast
import re
from collections.abc import Collection, Iterable
from itertools import groupby

from archline.languages.python.rewriting.reading.parsing import ImportStatement, PythonFile, parse_file
from archline.languages.python.rewriting.reading.top_level import Assignment, Def, first_line, is_string
from archline.languages.rewriting import Refusal
from archline.languages.text_edits import Edit, edited, line_end, line_start

_LICENCE = re.compile(r"(?i)copyright|licen[cs]e|\(c\)|©")
_CODING = re.compile(r"\A(?:#.*\n)?#.*?coding[:=][ \t]*([-\w.]+)")
_FILE_PRAGMA = re.compile(r"#\s*(?:.*coding[:=]|mypy:|pyright:|ruff:|flake8:|pylint:|pyre-|type: ignore)")
# A banner, a switch for a tool, or a line that must come first.
_NOT_ABOUT_CODE = re.compile(r"#!|#[\s#]*([-=#*~+])\1{3}|#\s*(?:(?:fmt|isort): ?o|(?:end)?region\b|%%)")
_INDENTED_COMMENTS = re.compile(r"(?:\n*[ \t]+#.*(?:\n|\Z))*")
_BLANK_LINES = re.compile(r"(?:[ \t\f]*\n)*")


def reparsed(path: str, text: str) -> PythonFile:
    file = parse_file(path, text)
    if file is None:
        raise Refusal(f"{path} is laid out in a way that could not be edited safely.")
    return file


def indent_step(text: str) -> str:
    step = re.search(r"(?m)^(?:def|class|if|try)\b.*:\n+([ \t]+)\S", text)
    return step[1] if step else "    "


def coding_of(text: str) -> str:
    found = _CODING.match(text)
    return re.sub("[-_]", "", found[1].lower()) if found else "utf8"


def check_encodable(path: str, text: str, earlier: str) -> None:
    """New characters are written as UTF-8, which a file in another encoding would misread.

    `earlier` has all the text that was in that encoding before.
    """
    if coding_of(text) != "utf8" and (
        new := [each for each in set(text) - set(earlier) if not each.isascii()]
    ):
        raise Refusal(f"{path} is not in UTF-8, so `{min(new)}` cannot be written in it.")


def heading(file: PythonFile) -> str:
    """The licence, the coding line and the settings for tools, out of the comments that open a file."""
    end = start_with_comments(file, file.tree.body[0]) if file.tree.body else len(file.text)
    paragraphs = []
    for paragraph in re.split(r"\n\s*\n", file.text[:end].strip()):
        lines = [line for line in paragraph.split("\n") if not line.startswith("#!")]
        kept = lines if _LICENCE.search(paragraph) else [*filter(_FILE_PRAGMA.match, lines)]
        paragraphs += ["\n".join(kept) + "\n"] if kept else []
    return "\n".join(paragraphs)


def start_with_comments(file: PythonFile, statement: ast.stmt) -> int:
    """The start of its first line, or of the comments right above it unless they are about more than it."""
    text = file.text
    first = min((statement, *getattr(statement, "decorator_list", ())), key=file.start)
    start = top = line_start(text, file.start(first))
    block = file.blocks[statement][1]
    index = block.index(statement)
    floor = file.end(block[index - 1]) if index else 0
    indent = text[start : start + statement.col_offset]
    while (
        top > floor and (above := line_start(text, top - 1)) >= floor and text.startswith(f"{indent}#", above)
    ):
        if _NOT_ABOUT_CODE.match(text, above + len(indent)):
            break
        top = above
    comments = text[top:start]
    is_opening = statement is file.tree.body[0] and (
        _LICENCE.search(comments)
        or any(map(_FILE_PRAGMA.match, comments.split("\n")))
        or is_string(statement)
    )
    return start if is_opening else top


def _end_with_comments(file: PythonFile, statement: ast.stmt) -> int:
    end = line_end(file.text, file.end(statement))
    comments = _INDENTED_COMMENTS.match(file.text, end)
    return comments.end() if comments else end


def _blank_lines_at(text: str, offset: int) -> str:
    found = _BLANK_LINES.match(text, offset)
    return found[0] if found else ""


def is_definition(statement: ast.stmt | None) -> bool:
    return isinstance(statement, Def | ast.ClassDef)


def insertion_after(
    file: PythonFile, statement: ast.stmt | None, lines: str, above: int = 1, below: int = 1
) -> Edit:
    """After a top-level statement, or else before all. The lines need so many blank ones above and below."""
    text, body = file.text, file.tree.body
    if statement:
        at = _end_with_comments(file, statement)
    else:
        at = len(text[: start_with_comments(file, body[0]) if body else len(text)].rstrip())
        at = at and line_end(text, at)
    following = body[body.index(statement) + 1 :] if statement else body
    gap = _blank_lines_at(text, at)
    before = "\n" * (max(above, 2 * is_definition(statement)) + (text[at - 1] != "\n")) if at else ""
    needed = max(below, gap.count("\n"), 2 * any(map(is_definition, following[:1])))
    return Edit(at, at + len(gap), before + lines + "\n" * needed * bool(text[at:].strip()))


class Cut:
    """Some of a file's top-level statements."""

    def __init__(self, file: PythonFile, statements: Collection[ast.stmt]) -> None:
        self.file, body = file, file.tree.body
        self.statements = [
            each
            for previous, each in _with_previous(body)
            if each in statements or (previous in statements and _documents(each, previous))
        ]
        self._spans = {each: self._span(each) for each in self.statements}

    def _span(self, statement: ast.stmt) -> tuple[int, int]:
        file, body = self.file, self.file.tree.body
        start, end = start_with_comments(file, statement), _end_with_comments(file, statement)
        index = body.index(statement)
        following = body[index + 1] if index + 1 < len(body) else None
        if statement.col_offset or (following and following.lineno == statement.end_lineno):
            raise Refusal(
                f"Line {statement.lineno} of {file.path} holds several statements. Part them first."
            )
        for each in body[index + 1 :] if isinstance(statement, Assignment) else ():
            if first_line(each) != (body[body.index(each) - 1].end_lineno or 0) + 1:
                break
            if each not in self.statements:  # The comment is the heading of a group, of which some stay.
                return line_start(file.text, file.start(statement)), end
        return start, end

    def holds(self, offset: int) -> bool:
        return any(start <= offset < end for start, end in self._spans.values())

    def text(self, edits: Iterable[Edit] = ()) -> str:
        """The statements on their own, with those of the edits that are in them."""
        edits, pieces = list(edits), list[str]()
        for previous, statement in _with_previous(self.statements):
            start, end = self._spans[statement]
            own = [Edit(e.start - start, e.end - start, e.text) for e in edits if start <= e.start < end]
            pieces += (
                self._gap(previous, statement),
                edited(self.file.text[start:end], own).rstrip("\n"),
                "\n",
            )
        return "".join(pieces)

    def _gap(self, previous: ast.stmt | None, statement: ast.stmt) -> str:
        if previous is None:
            return ""
        between = self.file.text[self._spans[previous][1] : self._spans[statement][0]]
        if not between.strip():
            return between
        return "\n\n" if is_definition(previous) or is_definition(statement) else "\n"

    def removals(self) -> list[Edit]:
        text, body = self.file.text, self.file.tree.body
        edits = []
        for _, group in groupby(self.statements, self._stretch().__getitem__):
            statements = list(group)
            start, end = self._spans[statements[0]][0], self._spans[statements[-1]][1]
            top = len(text[:start].rstrip())
            top, after = top and line_end(text, top), _blank_lines_at(text, end)
            count = max(text.count("\n", top, start), after.count("\n"))
            first, last = body.index(statements[0]), body.index(statements[-1])
            follows_imports = first and isinstance(body[first - 1], ImportStatement)
            if (
                follows_imports
                and any(map(is_definition, statements))
                and not any(map(is_definition, body[last + 1 :][:1]))
            ):
                count = min(count, 1)
            is_inside = top and text[end:].strip()
            edits.append(Edit(top, end + len(after), "\n" * count if is_inside else ""))
        return edits

    def _stretch(self) -> dict[ast.stmt, int]:
        """Statements with only blank lines between them have the same number."""
        numbers: dict[ast.stmt, int] = {}
        for previous, each in _with_previous(self.statements):
            is_joined = (
                previous and not self.file.text[self._spans[previous][1] : self._spans[each][0]].strip()
            )
            numbers[each] = numbers[previous] if previous and is_joined else len(numbers)
        return numbers


def _documents(statement: ast.stmt, previous: ast.stmt | None) -> bool:
    """A string right after a variable is its docstring."""
    return is_string(statement) and not is_definition(previous) and not isinstance(previous, ast.If | ast.Try)


def _with_previous(statements: list[ast.stmt]) -> Iterable[tuple[ast.stmt | None, ast.stmt]]:
    return zip([None, *statements], statements, strict=False)
