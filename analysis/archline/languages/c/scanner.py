"""Finds what C and C++ text includes, imports, declares, defines and uses."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from archline.graph.imports import Comment, Import, Kind
from archline.languages.c.mentions import read_mentions
from archline.languages.c.outline import Outline
from archline.languages.c.preprocessor import FILE, OPERAND, Command, preprocess
from archline.languages.c.roles_and_suffixes import INCLUDED_SUFFIXES
from archline.languages.c.summary import Form, Key, Mentioned, Summary
from archline.languages.generated import C_LIKE_OPENING, has_banner
from archline.languages.protocol import Facts

_INCLUDE_FORMS = {"include": Form.INCLUDE, "import": Form.INCLUDE, "include_next": Form.INCLUDE_NEXT}
_FILE_MACRO = re.compile(rf"(\w+)[ \t]+({FILE})")
_MACRO = re.compile(r"(\w++)(?:\(([^)]*+)\))?+(?=.*?\b[A-Za-z_])", re.DOTALL)
_PASTED = re.compile(r"\b\w++(?:\s*+##\s*+\w++)++|#\s*+\w++")
_MODULE_LINE = re.compile(
    rf"(?m)^[ \t]*+(?P<line>(?P<export>export[ \t]++)?(?P<word>import|module)\b[ \t]*+"
    rf"(?P<name>{FILE}|[\w.]*+(?:[ \t]*+:[ \t]*+[\w.]++)?)[ \t]*+(?:\[\[.*\]\])?;)"
)


class _Site(NamedTuple):
    start: int
    end: int
    written: str
    extra: Form | str


def scan(path: str, text: str) -> Facts:
    """An include's module is the operand as written: `"a.h"`, `<a.h>`, or the name of an unknown macro.

    Its `extra` is its `Form`. That of a use is the scope in which the name stands.
    """
    commands, comments, code = preprocess(text)
    is_header, has_classes = path.endswith(INCLUDED_SUFFIXES), not path.endswith(".c")
    outline = Outline(code, has_classes, is_header)
    module, module_imports = _module_lines(text, code) if has_classes else ("", [])
    imported = [*_includes(text, commands), *module_imports]
    uses = (_use(at, name, scope) for (scope, name), at in outline.uses.items())
    unshared = outline.private, outline.classes, outline.members
    summary = Summary(
        imports=tuple(sorted({(site.written, site.extra) for site in imported})),
        macros=_macros(commands, has_classes),
        inlines=tuple((name, tuple(mentions)) for name, mentions in outline.inlines.items()),
        members=tuple(sorted(outline.members)),
        namespaces_used=tuple(sorted(outline.namespaces_used)),
        aliases=tuple(sorted(outline.aliases.items())),
        own=() if is_header else tuple(sorted(_definitions(outline).union(*unshared))),
    )
    cursor = _Cursor(text)
    return Facts(
        _imports(text, [*imported, *uses]),
        tuple(Comment(text[start:end], *cursor.move(start), alone) for start, end, alone in comments),
        tuple(_keys(path, module, outline, summary)),
        summary,
        has_banner(text, C_LIKE_OPENING),
    )


def _use(offset: int, name: str, scope: str) -> _Site:
    return _Site(offset, offset + len(name.strip(".(")), name, scope)


def _imports(text: str, sites: Iterable[_Site]) -> tuple[Import, ...]:
    cursor = _Cursor(text)
    imports = []
    for start, end, written, extra in sorted(sites, key=lambda site: site.start):
        line, column = cursor.move(start)
        last_break = text.rfind("\n", start, end)
        ending = (line + text.count("\n", start, end), end - last_break - 1) if last_break >= 0 else None
        end_line, end_column = ending or (line, column + end - start)
        imports.append(Import(written, (), Kind.RUNTIME, line, column, end_line, end_column, extra=extra))
    return tuple(imports)


def _includes(text: str, commands: Iterable[Command]) -> Iterator[_Site]:
    macros: dict[str, list[str]] = {}
    for word, start, rest, _ in commands:
        if word == "define" and (macro := _FILE_MACRO.match(text, rest)):
            macros[macro[1]] = [*macros.get(macro[1], ())[-7:], macro[2]]
        elif word in _INCLUDE_FORMS and (operand := OPERAND.match(text, rest)):
            for written in dict.fromkeys(macros.get(operand[0], [operand[0]])):
                yield _Site(start, operand.end(), written, _INCLUDE_FORMS[word])


def _module_lines(text: str, code: str) -> tuple[str, list[_Site]]:
    """The name by which this file is imported, if it has one, and its own imports."""
    module, primary, sites = "", "", []
    for line in _MODULE_LINE.finditer(text) if "import" in code or "module" in code else ():
        if not line["name"] or code[line.start("word")] == " ":
            continue  # It opens the part for includes, or lies in a comment or in dead code.
        name = "".join(line["name"].split())
        if line["word"] == "import":
            form = Form.INCLUDE if name[0] in '"<' else Form.MODULE
            written = primary + name if name[0] == ":" else line["name"] if form is Form.INCLUDE else name
            sites.append(_Site(*line.span("line"), written, form))
        elif name != ":private":
            primary = name.partition(":")[0]
            if line["export"] or name != primary:
                module = name
            else:  # An implementation unit imports its interface.
                sites.append(_Site(*line.span("line"), name, Form.MODULE))
    return module, sites


def _macros(commands: Iterable[Command], has_classes: bool) -> Mentioned:
    """Only those that mention any name."""
    macros: dict[str, dict[str, None]] = {}
    for command in commands:
        if command.word == "define" and (macro := _MACRO.match(command.line)):
            parameters = {each.strip(" .\t\\\n") for each in (macro[2] or "").split(",")}
            body = command.line[macro.end() :].replace("\\", " ")
            mentions = read_mentions(_PASTED.sub("", body) if "#" in body else body, 0, has_classes)
            if names := [name for name in mentions.offsets if name.strip(".(") not in parameters]:
                macros.setdefault(macro[1], {}).update(dict.fromkeys(names))
    return tuple((name, tuple(names)) for name, names in macros.items())


def _definitions(outline: Outline) -> set[str]:
    """After `using namespace shop`, a definition of `Cart::add` may be that of `shop::Cart::add`."""
    names = set(outline.defined)
    for name in outline.defined & outline.qualified:
        first, colons, rest = name.partition("::")
        names.update(f"{namespace}::{name}" for namespace in outline.namespaces_used)
        names.add(outline.aliases.get(first, first) + colons + rest)
    return names


def _keys(path: str, module: str, outline: Outline, summary: Summary) -> Iterator[str]:
    # The linker takes nothing from a header, and a module shows its definitions as a header would.
    defined = set() if path.endswith(INCLUDED_SUFFIXES) else _definitions(outline)
    names: dict[Key, Iterable[str]] = {
        Key.FOLDER: set(path.split("/")[:-1]),
        Key.MODULE: [module] if module else (),
        Key.DECLARES: outline.declared | outline.classes | (defined if module else set()),
        Key.CLASS: outline.classes,
        Key.MEMBER: {member.rpartition("::")[2] for member in outline.members},
        Key.DEFINES: defined,
        Key.MACRO: dict(summary.macros),
        Key.INLINE: outline.inlines,
        Key.USING: [""] if outline.namespaces_used else (),
        Key.ALIAS: outline.aliases,
    }
    return (key + name for key, group in names.items() for name in sorted(group))


class _Cursor:
    """Turns offsets into lines and columns, counting only the text between one and the next."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._offset = self._line = self._line_start = 0

    def move(self, offset: int) -> tuple[int, int]:
        if passed := self._text.count("\n", self._offset, offset):
            self._line += passed
            self._line_start = self._text.rfind("\n", self._offset, offset) + 1
        self._offset = offset
        return self._line, offset - self._line_start
