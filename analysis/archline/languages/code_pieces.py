"""Cuts a file into pieces of code, and lists the names that each mentions, without parsing it.

It goes by indentation, and by a few patterns that each language gives.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

Dotted = tuple[str, ...]

_STATEMENT_START = re.compile(r"\n(?=[\w$@(])")
_ASSIGNED = re.compile(r" *+(?::[^=\n]*+)?=(?!=)")
_INDENT = re.compile(r"\n([ \t]++)\S")
_DOTTED = re.compile(r"(?<![\w$])(?:(?<!\.)|(?<=\.\.\.))(?!\d)[\w$]++(?:\.[\w$]++)*+")
_MEMBER = re.compile(r"\.#?([\w$]++)")
_CALLED = re.compile(r"(?<![\w$.])([\w$]++)(?:\.[\w$]++)*+(?:<[^()\n]*>)?\(|@([\w$]++)")


class PieceSyntax(Struct, frozen=True):
    prose: re.Pattern[str]  # A comment, or a string that holds no code.
    # These match at the start of a statement. `idle` is one that never runs at load.
    imports: re.Pattern[str]
    idle: re.Pattern[str]
    definition: re.Pattern[str]  # It always matches. Its groups are `name`, `keyword` and perhaps `default`.
    function_value: re.Pattern[str]  # After a `=`.
    # These match at the start of a class's member.
    method: re.Pattern[str]  # Its first group is the name.
    running_field: re.Pattern[str]  # It runs with the class, and does not wait for an instance.
    implicit_method: re.Pattern[str]  # The name of one that can run though no code names it.
    markup: re.Pattern[str] | None = None  # It is found in a component, which runs only when it is rendered.


class Piece(Struct, frozen=True):
    """A top-level statement or a method. The piece of a class holds all but its methods."""

    names: tuple[Dotted, ...]
    members: frozenset[str]  # The words that come after a dot.
    methods: Mapping[str, "Piece"]


class Mentions(Struct, frozen=True):
    definitions: Mapping[str, list[Piece]]
    # The code that calls something as the file loads, with the first part of each name that it calls.
    calls: list[tuple[frozenset[str], Piece]]

    def by_piece(self) -> set[tuple[str, Dotted]]:
        """Each name, with a label for the piece that mentions it. A call's members count as its callee's."""
        pieces = [(label, piece) for label, each in self.definitions.items() for piece in each]
        pieces += [
            (f"{label}.{name}", body) for label, piece in pieces for name, body in piece.methods.items()
        ]
        pieces += [(" ".join(sorted(callees)), piece) for callees, piece in self.calls]
        members = {("", (min(callees), each)) for callees, piece in self.calls for each in piece.members}
        return members | {(label, name) for label, piece in pieces for name in piece.names}


@lru_cache(512)  # The states of one workspace share most of their texts.
def mentions_in(text: str, syntax: PieceSyntax) -> Mentions:
    definitions: dict[str, list[Piece]] = {}
    running: list[str] = []
    bound: set[str] = set()
    for statement in _STATEMENT_START.split(syntax.prose.sub(" ", text)):
        if syntax.imports.match(statement):
            bound.update(_DOTTED.findall(statement.replace(".", " ")))
        elif not syntax.idle.match(statement):
            names, piece, run_at_once = _parts_of(statement, syntax)
            running += run_at_once
            for name in names:
                definitions.setdefault(name, []).append(piece)
    # What the language's own functions do with a callback is known, and is among the file's events.
    bound.update(definitions)
    calls = ((frozenset(_called_in(code)) & bound, code) for code in running)
    return Mentions(definitions, [(callees, _piece(code, syntax)) for callees, code in calls if callees])


def _parts_of(statement: str, syntax: PieceSyntax) -> tuple[list[str], Piece, list[str]]:
    """The names that it defines, what a use of those may run, and its code that runs as the file loads."""
    head = syntax.definition.match(statement)
    assert head is not None
    assigned = _ASSIGNED.match(statement, head.end())
    names = ["default"] if head.groupdict().get("default") else []
    if not (head["keyword"] or assigned):
        return names, _piece(statement, syntax), [statement]
    names, code = [*names, head["name"]], statement[head.end() :]
    if head["keyword"] == "class":
        return names, *_class_parts(code, syntax)
    is_function = head["keyword"] or (assigned and syntax.function_value.match(statement, assigned.end()))
    return names, _piece(code, syntax), [] if is_function else [code]


def _class_parts(code: str, syntax: PieceSyntax) -> tuple[Piece, list[str]]:
    indent = _INDENT.search(code)
    header, *members = re.split(rf"\n{indent[1]}(?=[\w$@#*])", code) if indent else [code]
    fields: list[str] = []
    methods: dict[str, str] = {}
    for member in members:
        if method := syntax.method.match(member):
            methods[method[1]] = f"{methods.get(method[1], '')}\n{member[method.end(1) :]}"
        else:
            fields.append(member)
    bodies = {name: _piece(body, syntax) for name, body in methods.items()}
    piece = replace(_piece("\n".join([header, *fields]), syntax), methods=bodies)
    return piece, [header, *filter(syntax.running_field.match, fields)]


def _called_in(code: str) -> Iterator[str]:
    return (function or decorator for function, decorator in _CALLED.findall(code))


def _piece(code: str, syntax: PieceSyntax) -> Piece:
    code = "" if syntax.markup and syntax.markup.search(code) else code
    names = tuple([tuple(each.split(".")) for each in dict.fromkeys(_DOTTED.findall(code))])
    return Piece(names, frozenset(_MEMBER.findall(code)), {})
