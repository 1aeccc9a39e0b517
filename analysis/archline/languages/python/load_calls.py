"""Finds the functions that a file may call as it loads, without parsing it.

Their imports can close a cycle. A function too many costs only time, as the file's events decide what runs.
"""

import re

_STATEMENT_START = re.compile(r"\n(?=[\w@])")
_DEFINITION = re.compile(r"(def|class)[ \t]++(\w++)")
# No function is surely called by a statement that starts so.
_IDLE = re.compile(r"(?:from|import|async|if|elif|for|while)\b")
_CALLED = re.compile(r"(?<![\w.])(?:\w++(?=\()|(?<=@)\w++)")
_CONSTRUCTOR = re.compile(r"\n([ \t]++)def __init__\(.*+(?:\n(?!\1[\w@]).*+)*+")


def lines_called(text: str) -> list[range]:
    """Those of each function and constructor that the file's statements call, directly or through others."""
    definitions: dict[str, list[tuple[int, str]]] = {}
    running, line = [], 0
    for statement in _STATEMENT_START.split(text):
        if definition := _DEFINITION.match(statement):
            definitions.setdefault(definition[2], []).append((line, statement))
        elif not _IDLE.match(statement):
            running.append(statement)
        line += statement.count("\n") + 1
    called = []
    for code in running:
        for name in _CALLED.findall(code) if "(" in code or code.startswith("@") else ():
            for start, definition_code in definitions.pop(name, ()):
                skipped, body = _run_by_call(definition_code)
                called.append(range(start + skipped, start + skipped + body.count("\n") + 1))
                running.append(body)
    return called


def _run_by_call(definition: str) -> tuple[int, str]:
    """The part of a definition that a call runs, after how many lines it starts."""
    if not definition.startswith("class"):
        return 0, definition
    constructor = _CONSTRUCTOR.search(definition)
    return (definition.count("\n", 0, constructor.start()), constructor[0]) if constructor else (0, "")
