"""The types that a JavaScript file imports or declares in JSDoc comments."""

import re

from msgspec import Struct

from archline.languages.typescript.rewriting.reading.clauses import Clause, Item
from archline.languages.typescript.rewriting.reading.scopes import WORD
from archline.languages.typescript.rewriting.reading.top_level import Module

_IMPORT = re.compile(r"""/\*\* @(import [^@\n]+ from ["'][^"'\n]+["'];?) \*/""")
_DECLARES = re.compile(r"@(?:typedef\s*\{[^@]*\}|callback)\s*([\w$]+)|@import\b([^@]*?)\bfrom\b")
_TYPE = re.compile(r"@(?!import|link|see|example)\w+\s*(\{(?:[^@*]|\*(?!/))*\})")
_UNQUALIFIED = re.compile(r"(?<![\w$])(?<![^.]\.)[\w$]+")


class ImportTag(Struct, frozen=True):
    """A one-line comment that holds only `@import`. Its statement is read as a module of its own."""

    start: int
    end: int
    module: Module

    @property
    def clause(self) -> Clause:
        return self.module.clauses[0]


def import_tags(module: Module) -> list[ImportTag]:
    found = () if module.code.is_typescript else _IMPORT.finditer(module.code.script)
    tags = (ImportTag(*each.span(), Module(f"{module.path}.js", each[1])) for each in found)
    return [each for each in tags if each.module.clauses]


def written(tag: ImportTag, items: list[Item], specifier: str) -> str:
    """The tag with only these of its names, and this specifier."""
    text, clause = tag.module.text, tag.clause
    parts = [text[each.start : each.end] for each in items if not clause.is_in_braces(each)]
    if inside := [text[each.start : each.end] for each in items if clause.is_in_braces(each)]:
        padding = " " * ("{ " in text)
        parts.append(f"{{{padding}{', '.join(inside)}{padding}}}")
    source = text[clause.specifier_start - 1 :].replace(clause.specifier or "", specifier, 1)
    return f"/** @import {', '.join(parts)} from {source} */"


def names_declared(text: str) -> set[str]:
    words = (word for found in _DECLARES.findall(text) for word in WORD.findall("".join(found)))
    return set(words) - {"as"}


def names_used(text: str) -> set[str]:
    """The names in the types of JSDoc tags. It errs towards too many."""
    return {name for braces in _TYPE.findall(text) for name in _UNQUALIFIED.findall(braces)}


def without_import_tags(text: str) -> str:
    return _IMPORT.sub("", text)
