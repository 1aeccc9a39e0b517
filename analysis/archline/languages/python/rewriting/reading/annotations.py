"""Which annotations only a type checker reads, and how to keep Python from evaluating them."""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from archline.languages.python.resolution import is_standard
from archline.languages.python.rewriting.reading.name_origins import Definition, Origin, Origins
from archline.languages.python.rewriting.reading.parsing import PythonFile
from archline.languages.python.rewriting.reading.scopes import Use, last_name
from archline.languages.python.rewriting.reading.top_level import Def, is_for_type_checkers
from archline.languages.python.roles_and_suffixes import LANGUAGE
from archline.languages.rewriting import Refusal
from archline.languages.text_edits import Edit

_READING_WORDS = ("get_type_hints", "get_annotations", "__annotations__", "singledispatch")
# These libraries also read the annotations of plain functions and classes that they are handed.
_READING_LIBRARY = re.compile(
    r"(?:pydantic\w*|fastapi|litestar|ninja|typer|cyclopts|tyro|msgspec|cattrs?|dacite|mashumaro|strawberry"
    r"|sqlmodel|beartype|typeguard|injector|dishka|annotationlib)\b"
)
_MEANINGFUL = re.compile(r"\b(?:Annotated|InitVar|KW_ONLY|Mapped)\b")
_PROPERTY_PARTS = ("setter", "getter", "deleter")


class Annotation(NamedTuple):
    start: int
    node: ast.expr
    statement: Def | ast.AnnAssign


def annotations_in(file: PythonFile) -> list[Annotation]:
    return file.derived(_annotations)


def _annotations(file: PythonFile) -> list[Annotation]:
    found = []
    for statement in file.blocks:
        if isinstance(statement, ast.AnnAssign):
            found.append(Annotation(file.start(statement.annotation), statement.annotation, statement))
        elif isinstance(statement, Def):
            given = statement.args
            arguments = (*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg)
            nodes = (*(each.annotation for each in arguments if each), statement.returns)
            found += [Annotation(file.start(node), node, statement) for node in nodes if node]
    return sorted(found, key=lambda each: each.start)


def _annotation_around(file: PythonFile, use: Use) -> Annotation | None:
    """None for a type in a string elsewhere, as in `cast("Order", row)`."""
    annotations = annotations_in(file)
    at = bisect_right(annotations, use.start, key=lambda each: each.start)
    return annotations[at - 1] if at and use.start < file.end(annotations[at - 1].node) else None


def postpones_annotations(file: PythonFile) -> bool:
    """Does it have `from __future__ import annotations`, under any name?"""
    return file.derived(_postpones_annotations)


def _postpones_annotations(file: PythonFile) -> bool:
    futures = (e for e in file.tree.body if isinstance(e, ast.ImportFrom) and e.module == "__future__")
    return any(alias.name == "annotations" for each in futures for alias in each.names)


def is_only_for_types(origins: Origins, file: PythonFile, use: Use) -> bool:
    """Would the code run without this name, once any annotation around it is in quotes?"""
    if not use.in_annotation:
        return isinstance(use.top, ast.If) and any(
            is_for_type_checkers(file, each) and file.start(each) <= use.start < file.end(each)
            for each in use.top.body
        )
    if type(use.top).__name__ == "TypeAlias":
        return False  # Whatever reads an annotation with the alias in it, anywhere, evaluates the alias.
    annotation = _annotation_around(file, use)
    return not (is_read(origins, file, annotation) if annotation else origins.memo(_is_reader, file.path))


def is_read(origins: Origins, file: PythonFile, annotation: Annotation) -> bool:
    """May anything look at it while the program runs? An unknown decorator or base class may."""
    statement, holder = annotation.statement, _scope_around(file, annotation.statement)
    if isinstance(statement, ast.AnnAssign) and isinstance(holder, Def):
        return False
    text = file.source(annotation.node)
    if origins.memo(_is_reader, file.path) or _MEANINGFUL.search(text):
        return True
    if _is_handed_to_reader(origins, file, statement):
        return True
    decorators = [*getattr(statement, "decorator_list", ())]
    readers: list[Origin] = []
    if isinstance(holder, ast.ClassDef):
        decorators += holder.decorator_list
        if isinstance(statement, ast.AnnAssign):
            if "ClassVar" in text and holder.decorator_list:
                return True
            readers += origins.lineage(file, holder)
            if _is_record(holder, readers) and origins.memo(_has_loader, ""):
                return True
    readers += [origins.origin(file, each) for each in decorators if last_name(each) not in _PROPERTY_PARTS]
    return any(_may_read(origins, each) for each in readers)


def _is_record(class_: ast.ClassDef, bases: list[Origin]) -> bool:
    """Are its annotations what declares its fields, as in a dataclass?"""
    is_typed = any(isinstance(each, str) and each.endswith((".TypedDict", ".NamedTuple")) for each in bases)
    return is_typed or bool(class_.decorator_list)


def _has_loader(origins: Origins, _: str) -> bool:
    """May the project read the fields of any record? One gets there as a value, or as a field of another."""
    links = origins.sources.codebase.links
    return any(path in links for path in origins.containing("get_type_hints", LANGUAGE.suffixes)) or any(
        _READING_LIBRARY.match(link.module) for path in links if path.endswith(".py") for link in links[path]
    )


def _is_handed_to_reader(origins: Origins, file: PythonFile, statement: ast.stmt) -> bool:
    """Does a file that reads annotations import this function, or the class that has this field?"""
    holder = file.blocks[statement][0]
    owner = (
        holder
        if isinstance(statement, ast.AnnAssign) or getattr(statement, "name", "") == "__init__"
        else statement
    )
    if not isinstance(owner, Def | ast.ClassDef) or owner.col_offset:
        return False
    sources = origins.sources
    return any(
        origins.memo(_is_reader, importer) and re.search(rf"\b{owner.name}\b", sources.text(importer) or "")
        for importer in sources.codebase.importers.get(file.path, ())
    )


def _is_reader(origins: Origins, path: str) -> bool:
    """From its links and text, which spares parsing it."""
    modules = (link.module for link in origins.sources.codebase.links.get(path, ()))
    return origins.sources.parsed(_reads_annotations, path) or any(map(_READING_LIBRARY.match, modules))


def _reads_annotations(path: str, text: str) -> bool:
    if "fields(" in text and re.search(r"\bfields\(", text) and re.search(r"\.type\b", text):
        return True  # A dataclass keeps each annotation as the `type` of a field.
    return any(word in text for word in _READING_WORDS)


def _may_read(origins: Origins, origin: Origin) -> bool:
    if isinstance(origin, Definition):
        is_code = isinstance(origin.declared.statements[0], Def | ast.ClassDef) and not origin.rest
        return not is_code or origins.memo(_is_reader, origin.file.path) or ".annotation" in origin.file.text
    return origin is None or not (is_standard(origin) or origin.startswith("typing_extensions."))


def _scope_around(file: PythonFile, statement: ast.stmt) -> ast.AST:
    holder = file.blocks[statement][0]
    while not isinstance(holder, Def | ast.ClassDef | ast.Module):
        if isinstance(holder, ast.stmt):
            holder = file.blocks[holder][0]
        else:  # An `except` or a `case`, which is no statement itself.
            holder = next(each for each in file.blocks if holder in ast.iter_child_nodes(each))
    return holder


def quoting(file: PythonFile, uses: Iterable[Use]) -> list[Edit]:
    """Edits after which Python no longer evaluates the annotations that these uses are in."""
    around = (_annotation_around(file, use) for use in uses if use.in_annotation and not use.in_string)
    return [
        _quoted(file, each.node)
        for each in dict.fromkeys(filter(None, around))
        if isinstance(each.statement, Def) or not isinstance(_scope_around(file, each.statement), Def)
    ]


def _quoted(file: PythonFile, node: ast.expr) -> Edit:
    """The whole annotation goes in quotes, as `"Order" | None` would fail."""
    text = file.source(node)
    if "\n" in text or "'" in text or '"' in text:
        text = ast.unparse(node)  # On one line, and with single quotes.
    quote = '"' if "'" in text or file.text.count('"') >= file.text.count("'") else "'"
    if quote in text or "\\" in text or isinstance(node, ast.Starred):
        raise Refusal(f"The annotation on line {node.lineno} of {file.path} cannot be put in quotes.")
    return Edit(file.start(node), file.end(node), quote + text + quote)
