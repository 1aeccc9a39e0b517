"""Finds the functions that a file may call as it loads, without parsing it.

Their imports can close a cycle. A function too many costs only time, as the file's events decide what runs.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

# Not just any unindented line, as that may be prose in a string.
_STATEMENT_START = re.compile(
    r"\n(?=[@\w])(?=@|(?:async|def|class|from|import|if|elif|for|while|with)[ \t]|[\w.,]++[\w, ]*+[=(\[:])"
)
_DEFINITION = re.compile(r"(def|class)[ \t]++(\w++)")
_IDLE = re.compile(r"(?:from|import|async|if|elif|for|while)\b")  # Such a statement surely calls nothing.
_CALLED = re.compile(r"(?<![\w.])(?:\w++(?=\()|(?<=@)\w++)")
_CONSTRUCTOR = re.compile(r"\n([ \t]++)def __init__\(.*+(?:\n(?!\1[\w@]).*+)*+")
_ATTRIBUTE_OR_DECORATOR = re.compile(r"\n(?: {2,4}+|\t)(?:@|\w++[ \t]*+[:=]).*+")


@lru_cache(256)  # The states of one workspace, real and imagined, share most of their texts.
def lines_called(text: str, wanted: tuple[int, ...]) -> tuple[int, ...]:
    """Those of the wanted lines that lie in a function or a constructor that the file's statements call."""
    statements = _STATEMENT_START.split(text)
    bodies: dict[str, list[tuple[str, list[int]]]] = {}
    for name, start, body in _callables(statements):
        end = start + body.count("\n")
        bodies.setdefault(name, []).append((body, [line for line in wanted if start <= line <= end]))
    if not any(lines for named in bodies.values() for _, lines in named):
        return ()
    called, running = [], list(map(_run_at_once, statements))
    for code in running:  # It grows by the body of each function that is called.
        for name in _CALLED.findall(code) if "(" in code or "@" in code else ():
            for body, lines in bodies.pop(name, ()):
                called += lines
                running.append(body)
    return tuple(called)


def _callables(statements: list[str]) -> Iterator[tuple[str, int, str]]:
    """The name of each function and class, with the first line and the text of what a call runs."""
    line = 0
    for statement in statements:
        if definition := _DEFINITION.match(statement):
            if definition[1] == "def":
                yield definition[2], line, statement
            elif (at := statement.find("def __init__(")) >= 0 and (
                constructor := _CONSTRUCTOR.match(statement, statement.rfind("\n", 0, at))
            ):
                yield definition[2], line + statement.count("\n", 0, constructor.start()), constructor[0]
        line += statement.count("\n") + 1


def _run_at_once(statement: str) -> str:
    if definition := _DEFINITION.match(statement):
        return "".join(_ATTRIBUTE_OR_DECORATOR.findall(statement)) if definition[1] == "class" else ""
    return "" if _IDLE.match(statement) else statement
