"""Cuts a file into pieces of code, and lists the names that each mentions, without parsing it.

It goes by indentation and a few keywords, which serves for both Python and ES modules.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

Dotted = tuple[str, ...]

_STATEMENT_START = re.compile(r"\n(?=[\w$@(])")
_IMPORT = re.compile(r"(?:from|import)\b|export (?:type )?[*{]")
_IDLE = re.compile(r"if __name__ ==|(?:export )?(?:declare|interface|type) [\w$]")
_DEFINITION = re.compile(
    r"""(?:export\ )?(?P<default>default\ )?(?:(?:abstract|async)\ )?
    (?:(?P<keyword>def|function|class)\b[ *]*+|(?:const|let|var)\ )?(?P<name>[\w$]*+)""",
    re.VERBOSE,
)
_ASSIGNED = re.compile(r" *+(?::[^=\n]*+)?=(?!=)")
_FUNCTION_VALUE = re.compile(
    r"\s*+(?:async\b\s*+)?(?:lambda\b|function\b|[\w$]++ *+=>|<|\((?!\s*+(?:\(|async|function)))"
)
_INDENT = re.compile(r"\n([ \t]++)\S")
_METHOD = re.compile(
    r"(?:(?:abstract|async|def|get|override|private|protected|public|readonly|set|static) )*+"
    r"[#*]?([\w$]++)(?:[(<]| *+= *+(?:async )?(?:lambda\b|\(|[\w$]++ *+=>))"
)
_STATIC = re.compile(r"@|(?:\w++ )?static\b")
_JSX = re.compile(r"(?m)(?:/>|</[\w.]*+>)[),;]*+$")
_DOTTED = re.compile(r"(?<![\w$])(?:(?<!\.)|(?<=\.\.\.))(?!\d)[\w$]++(?:\.[\w$]++)*+")
_MEMBER = re.compile(r"\.#?([\w$]++)")
_CALLED = re.compile(r"(?<![\w$.])([\w$]++)(?:\.[\w$]++)*+(?:<[^()\n]*>)?\(|@([\w$]++)")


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


def is_implicit(method: str) -> bool:
    """Can it run though no code names it?"""
    return method == "constructor" or method.startswith("__")


@lru_cache(512)  # The states of one workspace share most of their texts.
def mentions_in(text: str, prose: re.Pattern[str]) -> Mentions:
    """`prose` matches the language's comments and plain strings."""
    definitions: dict[str, list[Piece]] = {}
    running: list[str] = []
    bound: set[str] = set()
    for statement in _STATEMENT_START.split(prose.sub(" ", text)):
        if _IMPORT.match(statement):
            bound.update(_DOTTED.findall(statement.replace(".", " ")))
        elif not _IDLE.match(statement):
            names, piece, run_at_once = _parts_of(statement)
            running += run_at_once
            for name in names:
                definitions.setdefault(name, []).append(piece)
    # What the language's own functions do with a callback is known, and is among the file's events.
    bound.update(definitions)
    calls = ((frozenset(_called_in(code)) & bound, code) for code in running)
    return Mentions(definitions, [(callees, _piece(code)) for callees, code in calls if callees])


def _parts_of(statement: str) -> tuple[list[str], Piece, list[str]]:
    """The names that it defines, what a use of those may run, and its code that runs as the file loads."""
    head = _DEFINITION.match(statement)
    assert head is not None  # Each of its parts is optional.
    assigned = _ASSIGNED.match(statement, head.end())
    names = ["default"] if head["default"] else []
    if not (head["keyword"] or assigned):
        return names, _piece(statement), [statement]
    names, code = [*names, head["name"]], statement[head.end() :]
    if head["keyword"] == "class":
        return names, *_class_parts(code)
    is_function = head["keyword"] or (assigned and _FUNCTION_VALUE.match(statement, assigned.end()))
    return names, _piece(code), [] if is_function else [code]


def _class_parts(code: str) -> tuple[Piece, list[str]]:
    indent = _INDENT.search(code)
    header, *members = re.split(rf"\n{indent[1]}(?=[\w$@#*])", code) if indent else [code]
    fields: list[str] = []
    methods: dict[str, str] = {}
    for member in members:
        if method := _METHOD.match(member):
            methods[method[1]] = f"{methods.get(method[1], '')}\n{member[method.end(1) :]}"
        else:
            fields.append(member)
    piece = replace(
        _piece("\n".join([header, *fields])), methods={name: _piece(body) for name, body in methods.items()}
    )
    # In an ES class, a plain field waits for an instance.
    has_braces = code.rstrip().endswith("}") and not header.rstrip().endswith(":")
    return piece, [header, *(each for each in fields if not has_braces or _STATIC.match(each))]


def _called_in(code: str) -> Iterator[str]:
    return (function or decorator for function, decorator in _CALLED.findall(code))


def _piece(code: str) -> Piece:
    """Code with JSX is taken for a component, which runs only when it is rendered."""
    code = "" if _JSX.search(code) else code
    names = tuple([tuple(each.split(".")) for each in dict.fromkeys(_DOTTED.findall(code))])
    return Piece(names, frozenset(_MEMBER.findall(code)), {})
