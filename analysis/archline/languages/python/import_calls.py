"""Reads the calls that import a module, such as `import_module("a")`, and lookups in `sys.modules`."""

import re
from collections.abc import Collection
from functools import cache, lru_cache

from archline.graph.imports import Import, Kind
from archline.languages.protocol import COMPUTED
from archline.languages.python.import_kinds import BlockTracker
from archline.languages.python.lexing import extent, find, search_pattern
from archline.languages.python.site_forms import Form

_IMPORTERS = ("import_module", "__import__")
_IMPORTER_ALIAS = re.compile(r"import_module[ \t]++as[ \t]++(\w{1,80}+)\b")
_IN_LAMBDA = re.compile(r"\blambda\b[^:\n]*+:[\w.( ]*+\Z")
_LEVEL = re.compile(r"[^\n]{0,200}?(?:level ?= ?[1-9]|, ?[1-9]\))")
_NEARBY = 120  # Characters.
_OWN_NAMES = r"__package__|__spec__\.parent|__name__"
_LITERAL_ARGUMENTS = (
    r"""\s*+(?:name\s*+=\s*+)?["'](?P<name>[\w.]++)["']\s*+"""
    rf"""(?:,\s*+(?:package\s*+=\s*+)?(?:["'](?P<package>[\w.]++)["']|(?P<own>{_OWN_NAMES}))\s*+)?"""
    r"(?P<close>[,)])"
)
_LOOKUP = r"""(?<=\Wsys\.)modules(?:\[|\.get\()["'](?P<name>\w[\w.]*+)["'][\]),](?!\s*+=[^=])"""


def scan_lookups(text: str) -> list[Import]:
    """The reads of `sys.modules` by a literal. They load nothing, so they are of the weakest kind."""
    text, imports = "\n" + text, []
    line, line_start, counted = -1, 0, 0
    for lookup in find(_lookups(), text, 0, len(text)):
        start, end = lookup.span("name")
        line += text.count("\n", counted, start)
        line_start, counted = text.rfind("\n", counted, start) + 1 or line_start, start
        column, end_column = start - line_start, end - line_start
        imports.append(
            Import(lookup["name"], (), Kind.TYPE, line, column, line, end_column, True, Form.LOADED)
        )
    return imports


@cache
def _lookups() -> re.Pattern[str]:
    return search_pattern(".", r"modules\b", rf"(?<!del sys)\.{_LOOKUP}")


def scan_calls(path: str, text: str, flag_aliases: Collection[str]) -> list[Import]:
    """The text must start with a line end. `flag_aliases` are its other names for `TYPE_CHECKING`."""
    functions = (*_IMPORTERS, *_IMPORTER_ALIAS.findall(text)[:1])
    blocks = BlockTracker(text, flag_aliases)
    imports = []
    line, line_start, counted = -1, 0, 0
    for call in find(_calls(functions), text, 0, len(text)):
        function = max((each for each in functions if text.endswith(each, 0, call.start("open"))), key=len)
        start = call.start("open") - len(function)
        line += text.count("\n", counted, start)
        line_start, counted = text.rfind("\n", counted, start) + 1 or line_start, start
        kind = blocks.kind_at(start, line_start, top_level=0, is_statement=False)
        if _IN_LAMBDA.search(text, max(start - _NEARBY, 0), start):
            kind = min(kind, Kind.DEFERRED)
        column, (height, width) = start - line_start, extent(text[start : call.end()])
        module, end_column = _module(path, function, call), width if height else column + width
        imports.append(Import(module or COMPUTED, (), kind, line, column, line + height, end_column, True))
    return imports


@lru_cache(16)
def _calls(functions: tuple[str, ...]) -> re.Pattern[str]:
    called = "|".join(rf"(?<=\W{function}\()(?<!def {function}\()" for function in functions)
    return search_pattern("(", f"(?:{called})", rf"(?P<open>\()(?:{_LITERAL_ARGUMENTS}|(?!\)))")


def _module(path: str, function: str, call: re.Match[str]) -> str:
    """The name of the module that a call imports, or "" if only running it would tell."""
    name = call["name"] or ""
    rest = name.lstrip(".")
    if level := len(name) - len(rest):
        if call["package"]:
            return f"{call['package'].rsplit('.', level - 1)[0]}.{rest}".rstrip(".")
        if call["own"] == "__name__" and not path.endswith("__init__.py"):
            return name[1:] if level > 1 else ""  # Relative to the module itself, not to its package.
        return name if call["own"] else ""
    if function == "__import__" and call["close"] == "," and _LEVEL.match(call.string, call.end()):
        return ""  # Relative to whichever globals it is given.
    return name
