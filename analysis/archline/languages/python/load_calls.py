"""Finds the functions that a file may call as it loads, its own or another's, without parsing it.

Their imports can close a cycle. A function too many costs only time, as the file's events decide what runs.
"""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

# Not just any unindented line, as that may be prose in a string.
_STATEMENT_START = re.compile(
    r"\n(?=[@\w])(?=@|(?:async|def|class|from|import|if|elif|for|while|with)[ \t]|[\w.,]++[\w, ]*+[=(\[:])"
)
_DEFINITION = re.compile(r"(def|class)[ \t]++(\w++)")
_IDLE = re.compile(r"(?:from|import|async|if __name__ ==)\s")  # Such a statement calls nothing on import.
_CALLED = re.compile(r"(?<![\w.])(?:\w++(?=\()|(?<=@)\w++)")
_METHOD = re.compile(r"\n([ \t]++)def \w++\(.*+(?:\n(?!\1[\w@]).*+)*+")
_CALLED_MEMBER = re.compile(r"\.(\w++)\(")
_ATTRIBUTE_OR_DECORATOR = re.compile(r"\n(?: {2,4}+|\t)(?:@|\w++[ \t]*+[:=]).*+")


@lru_cache(256)  # The states of one workspace, real and imagined, share most of their texts.
def lines_called(text: str, wanted: tuple[int, ...]) -> tuple[tuple[int, ...], dict[str, set[int]]]:
    """Those of the wanted lines that the file's statements run by a call, and those that each name would.

    A name is that of a function, or of a class with a constructor.
    """
    statements = _STATEMENT_START.split(text)
    bodies, lines = _bodies(statements, wanted)
    if not lines:
        return (), {}
    called = tuple(line for name in _running(statements, bodies)[1] for line in lines.get(name, ()))
    waiting = list(lines)
    for callee in waiting:  # It grows by each function that calls one of them.
        for name, body in bodies.items():
            if f"{callee}(" in body and not lines[callee] <= lines.get(name, set()) and _calls(body, callee):
                lines.setdefault(name, set()).update(lines[callee])
                waiting.append(name)
    return called, lines


def names_called(text: str, names: Collection[str]) -> list[str]:
    """Those of the imported names that the file may call as it loads, whatever it calls them."""
    aliases = {name: aliases_of(text, name) for name in names if name in text}
    used = [name for name in aliases if any(_calls(text, each) for each in aliases[name])]
    code = _code_run(text) if used else ""
    return [name for name in used if any(_calls(code, each) for each in aliases[name])]


def methods_called(text: str) -> dict[str, str]:
    """The code of the file's methods that it may call as it loads, going by their names alone."""
    classes = "\n".join(each for each in _STATEMENT_START.split(text) if each.startswith("class "))
    methods: dict[str, str] = {}
    running, sought = [_code_run(text)] if classes else [], set[str]()
    for code in running:  # It grows by each method that is called.
        for name in sorted(set(_CALLED_MEMBER.findall(code)) - sought):
            sought.add(name)
            at = classes.find(f" def {name}(")
            if at >= 0 and (method := _METHOD.match(classes, classes.rfind("\n", 0, at))):
                methods[name] = method[0].partition("\nclass ")[0].removeprefix("\n")
                running.append(methods[name])
    return methods


def aliases_of(text: str, name: str) -> list[str]:
    return [name, *re.findall(rf"{name} as (\w++)", text)] if f"{name} as " in text else [name]


def _calls(code: str, name: str) -> bool:
    """As a function, a module's member or a decorator."""
    return any(
        not (start := code[code.rfind("\n", 0, found.start()) + 1 : found.start()]).endswith("def ")
        and not start[-1:].isidentifier()
        and (found[1] or start.lstrip().startswith("@"))
        for found in re.finditer(rf"{name}\b(\()?", code)
    )


@lru_cache(16)
def _code_run(text: str) -> str:
    statements = _STATEMENT_START.split(text)
    return "\n".join(_running(statements, _bodies(statements, ())[0])[0])


def _bodies(statements: list[str], wanted: tuple[int, ...]) -> tuple[dict[str, str], dict[str, set[int]]]:
    """What a call of each name runs, and the wanted lines in that, where there are any."""
    bodies: dict[str, str] = {}
    lines: dict[str, set[int]] = {}
    for name, start, body in _callables(statements):
        bodies[name], end = bodies.get(name, "") + body, start + body.count("\n")
        if held := [line for line in wanted if start <= line <= end]:
            lines.setdefault(name, set()).update(held)
    return bodies, lines


def _running(statements: list[str], bodies: dict[str, str]) -> tuple[list[str], list[str]]:
    """The code that may run as the file loads, and the names of the file's own callables in it."""
    running, called, uncalled = list(map(_run_at_once, statements)), [], dict(bodies)
    for code in running:  # It grows by the body of each function that is called.
        for name in _CALLED.findall(code) if "(" in code or "@" in code else ():
            if name in uncalled:
                called.append(name)
                running.append(uncalled.pop(name))
    return running, called


def _callables(statements: list[str]) -> Iterator[tuple[str, int, str]]:
    """The name of each function and class, with the first line and the text of what a call runs."""
    line = 0
    for statement in statements:
        if definition := _DEFINITION.match(statement):
            if definition[1] == "def":
                yield definition[2], line, statement
            elif (at := statement.find("def __init__(")) >= 0 and (
                constructor := _METHOD.match(statement, statement.rfind("\n", 0, at))
            ):
                yield definition[2], line + statement.count("\n", 0, constructor.start()), constructor[0]
        line += statement.count("\n") + 1


def _run_at_once(statement: str) -> str:
    if definition := _DEFINITION.match(statement):
        return "".join(_ATTRIBUTE_OR_DECORATOR.findall(statement)) if definition[1] == "class" else ""
    return "" if _IDLE.match(statement) else statement
