"""Reads the calls by which a project's own Nuxt modules add auto-imports, such as `addImportsDir()`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from archline.languages.typescript.tool_configs.expressions import Evaluator
from archline.languages.typescript.tool_configs.values import Value, items
from archline.languages.typescript.tree_queries import operands

_CALL = re.compile(rb"\badd(Server)?(ImportsDir|ImportsSources|Imports|ComponentsDir|Component)(?=\()")
_HOOK = re.compile(rb"\b(?:imports:(?:dirs|extend|sources)|components:(?:dirs|extend))\b")


class Addition(NamedTuple):
    """One thing that a module or an option adds."""

    kind: str  # As in the name of the function that adds it, such as `ImportsDir`.
    value: Value
    where: str  # A file, and maybe a line, as a user is told of it.
    is_for_server: bool = False


def additions_in(evaluator: Evaluator, path: str) -> Iterator[Addition]:
    script = evaluator.script(path)
    data = script.text.encode(errors="replace")
    for found in _HOOK.finditer(data):
        name = script.root.descendant_for_byte_range(*found.span())
        if name and name.type == "string_fragment":  # What a hook adds is always computed.
            yield Addition("Imports", None, f"{path}:{name.start_point[0] + 1}")
    for found in _CALL.finditer(data):
        name = script.root.descendant_for_byte_range(*found.span())
        listed = name.parent.child_by_field_name("arguments") if name and name.parent else None
        for given in operands(listed)[:1] if listed else ():
            where = f"{path}:{given.start_point[0] + 1}"
            for each in items(evaluator.value(script, given)):
                yield Addition(found[2].decode(), each, where, bool(found[1]))
