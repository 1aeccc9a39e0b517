"""How a file writes its imports, so that new ones look the same."""

import re
from collections.abc import Callable, Sequence

from msgspec import Struct

from archline.graph.paths import ancestors, join, parent
from archline.languages.protocol import View
from archline.languages.typescript.rewriting.reading.clauses import Item
from archline.languages.typescript.rewriting.reading.top_level import Module

_FORMATTERS = (
    *(".prettierrc", ".prettierrc.json", ".prettierrc.js", ".prettierrc.yaml", ".oxfmtrc.json"),
    *("prettier.config.js", "prettier.config.mjs", "biome.json", "package.json"),
)
_WIDTH = re.compile(r"""(?:print|line)Width["']?\s*:\s*(\d+)""")
_USUAL_WIDTH = 80
_ENOUGH_LISTS = 12  # Of names, to tell how they are sorted.
_SEMICOLON = re.compile(r"^(?![ \t]*+(?:\*|//)).*;$", re.MULTILINE)
_NO_SEMICOLON = re.compile(r"^[ \t]*+(?:export )?(?:const|let|var|type|return) .*[\w)\]'\"]$", re.MULTILINE)
_INDENT = re.compile(r"[{(\[]\n(\t| {2,4})(?![ *])")


NameOrder = Callable[[Item], str]
_NAME_ORDERS: tuple[NameOrder, ...] = (
    lambda item: item.name.lower(),
    lambda item: item.name,
    lambda item: item.alias.lower(),
    lambda item: item.alias,
)


class Style(Struct, frozen=True):
    quote: str
    semicolon: str
    padding: str  # Inside braces.
    indent: str
    last_comma: str  # After the last name, where each has its own line.
    width: int
    has_inline_types: bool  # It writes `import { a, type B }`.
    name_orders: list[NameOrder]  # The one that most of its lists follow comes first.
    marks_types: bool  # It says `type` in either way.


def style_of(view: View, module: Module, models: Sequence[Module]) -> Style:
    """What the file does not show is taken from the first of the models that does."""
    modules = (module, *models)
    clauses = [(each, clause) for each in modules for clause in each.clauses]
    texts = [each.text[clause.start : clause.end] for each, clause in clauses]
    braces = [each.text[slice(*clause.braces)] for each, clause in clauses if clause.braces and clause.items]
    quotes = [each.text[clause.specifier_start - 1] for each, clause in clauses if clause.specifier]
    code = "\n".join(each.code.script for each in modules)
    indent = _INDENT.search(code)
    lines = [text for text in texts if "\n" not in text and "," in text]
    lists = [list(filter(each.is_in_braces, each.items)) for _, each in clauses if len(each.items) > 1]
    return Style(
        quote=quotes[0] if quotes else max("\"'", key=code.count),
        semicolon=";" * (texts[0].endswith(";") if texts else _has_semicolons(code)),
        padding="" if braces and not braces[0][1].isspace() else " ",
        indent=indent[1] if indent else "  ",
        last_comma="," * next((each[:-1].rstrip().endswith(",") for each in braces if "\n" in each), True),
        width=max([view.memo(_configured_width, parent(module.path)), *map(len, lines)]),
        has_inline_types=any(item.is_type and not each.is_type for _, each in clauses for item in each.items),
        name_orders=sorted(
            _NAME_ORDERS, key=lambda key: sum(each != sorted(each, key=key) for each in lists[:_ENOUGH_LISTS])
        ),
        marks_types=any(item.is_type for _, each in clauses for item in each.items),
    )


def _has_semicolons(code: str) -> bool:
    return _SEMICOLON.search(code) is not None or _NO_SEMICOLON.search(code) is None


def _configured_width(view: View, start: str) -> int:
    texts = (
        view.text(join(folder, name)) or "" for folder in (start, *ancestors(start)) for name in _FORMATTERS
    )
    return next((int(found[1]) for text in texts if (found := _WIDTH.search(text))), _USUAL_WIDTH)
