"""Reads the imports of a Python file."""

import re
from functools import cache, lru_cache
from sys import intern

from msgspec.structs import replace

from archline.graph.imports import Comment, Import, Kind
from archline.languages.protocol import DIRECTIVE
from archline.languages.python.import_kinds import BlockTracker
from archline.languages.python.lexing import extent, find, search_pattern

# A module, the names taken from it, and what each of those is called here.
ImportClause = tuple[str, tuple[str, ...], tuple[str, ...]]

_GAP = r"(?:[ \t\f]|\\\n)*+"
_ON_ONE_LINE = r"(?:[^\n;#\\()'\":]++|\\\n)*+"
_UP_TO_BRACKET = r"(?:[^#()'\":=]++|\#[^\n]*+)*+\)"
_IN_BRACKETS = rf"\({_UP_TO_BRACKET}"
_STATEMENT = rf"(?:from|import|lazy)\b{_ON_ONE_LINE}(?:{_IN_BRACKETS})?"
_NAMES = r"[A-Za-z0-9_ ,\n]++"
# A *run* is any statement, and the simple, unindented ones that follow it. Most files have just one run,
# and to cut that up costs less than to search for each statement.
_FOLLOWERS = rf"(?:\n++(?:from|import) [A-Za-z0-9_ .,*]++(?:\(\n{_NAMES}\))?(?=\n|\Z))*+"
_RUNS = search_pattern(
    r"\n;:",
    rf"{_GAP}(?:from|import|lazy)\b",
    rf".{_GAP}(?P<first>{_STATEMENT})(?={_GAP}(?:[\n;#]|\Z)){_FOLLOWERS}",
)
_FOLLOWER = re.compile(r"(\n++)([^\n]++(?:(?<=\()[^)]*+\))?)")
# "import" may also be a word in a comment inside `from a import (...)`, so this reads on to such a `)`.
_REST_OF_STATEMENT = re.compile(
    rf"(?<!\w)import\b{_ON_ONE_LINE}(?:{_IN_BRACKETS})?[^\n]*+(?:{_UP_TO_BRACKET}[^\n]*+)?"
)
_NOISE = re.compile(r"\#[^\n]*+|\\\n")
_FROM = re.compile(r"from\b([\s.]*+(?:(?!import\b)\w++(?:\s*+\.\s*+\w++)*+)?)\s*+import\b(.*)", re.DOTALL)
# Most statements: they take names from a module, with single spaces and no comment.
_PLAIN = re.compile(
    rf"from (?=[\w.])(\.*+(?:(?!import\b)\w++(?:\.\w++)*+)?) import \(?+({_NAMES})\)?", re.ASCII
)
_RUNTIME, _DEFERRED = Kind.RUNTIME, Kind.DEFERRED  # Looking up a member of an enum is slow.
_RECURRING = 200  # Characters.


def scan_imports(path: str, text: str) -> tuple[list[Import], list[ImportClause]]:
    """The imports in order, and the clauses of the statements among them."""
    text = "\n" + text  # Now every line follows a line end.
    last = text.rfind("import")
    if last < 0:
        return [], []
    imports, clauses, flag_aliases = _scan_statements(text, _end_of_imports(text, last))
    if text.find("import_module", 0, last + 13) >= 0 or text.find("__import__(", 0, last + 9) >= 0:
        from archline.languages.python.import_calls import scan_calls

        imports = merged(imports, scan_calls(path, text, flag_aliases))
    if path.endswith(".pyi"):
        imports = [replace(site, kind=Kind.TYPE) for site in imports]
    return imports, clauses


def _scan_statements(text: str, end: int) -> tuple[list[Import], list[ImportClause], set[str]]:
    """Their imports and clauses, and the other names that they give to `TYPE_CHECKING`."""
    imports: list[Import] = []
    clauses: list[ImportClause] = []
    flag_aliases: set[str] = set()
    blocks = None
    line, line_start, counted, top_level = -1, 0, 0, 0
    for run in find(_RUNS, text, 0, end):
        start, followers = run.span("first")
        line += text.count("\n", counted, start)
        if text[start - 1] == "\n" and text[start - 2] != "\\":
            top_level = line_start = start
            block_kind = _RUNTIME
        else:
            line_start = text.rfind("\n", counted, start) + 1 or line_start
            blocks = blocks or BlockTracker(text, flag_aliases)
            block_kind = blocks.kind_at(
                _after_separator(text, start), line_start, top_level, is_statement=True
            )
        counted, end_line, column = start, line, start - line_start
        for line_ends, statement in (("", run["first"]), *_FOLLOWER.findall(text, followers, run.end())):
            if line_ends:
                column, block_kind = 0, _RUNTIME
            parse = _parse_recurring if len(statement) < _RECURRING else _parse
            parts, kind, height, width, flag_alias = parse(statement)
            if flag_alias:
                flag_aliases.add(flag_alias)
            if block_kind is not _RUNTIME:
                kind = min(kind, block_kind)
            clauses += parts
            first_line = end_line + len(line_ends)
            end_line, end_column = first_line + height, width if height else column + width
            for module, names, _ in parts:
                imports.append(Import(module, names, kind, first_line, column, end_line, end_column))
    return imports, clauses, flag_aliases


def merged(imports: list[Import], others: list[Import]) -> list[Import]:
    """In the order of the text."""
    return sorted(imports + others, key=lambda site: (site.line, site.column)) if others else imports


def scan_comments(text: str) -> tuple[Comment, ...]:
    # The cheapest searches go first, as they settle nearly every file.
    if text.find("ignore", text.find("#")) < 0 or not ("archline:" in text or "tach-ignore" in text):
        return ()
    text = "\n" + text
    comments, line, counted = [], -1, 0
    for match in find(_comments(), text, 0, len(text)):
        start = match.start("comment")
        line, counted = line + text.count("\n", counted, start), start
        before = text[text.rfind("\n", 0, start) + 1 : start]
        comments.append(Comment(match["comment"], line, len(before), not before.strip()))
    return tuple(comments)


@cache
def _comments() -> re.Pattern[str]:
    return search_pattern("#", rf"[^\n]*?(?:{DIRECTIVE.pattern})", r"(?P<comment>\#[^\n]*+)")


def _end_of_imports(text: str, last: int) -> int:
    """A position after the last import statement. In most files, nearly all of the text lies beyond it."""
    position = last + len("import")
    while (position := text.rfind("import", 0, position)) >= 0:
        if rest := _REST_OF_STATEMENT.match(text, position):
            return rest.end()
    return 0


def _after_separator(text: str, start: int) -> int:
    """The position just after the `:` or `;` that precedes a statement on its line, or else its start."""
    position = start
    while text[position - 1] in " \t\f" or text.startswith("\\\n", position - 2):
        position -= 2 if text[position - 1] == "\n" else 1
    return position if text[position - 1] in ":;" else start


def _parse(statement: str) -> tuple[tuple[ImportClause, ...], Kind, int, int, str | None]:
    """A statement's clauses (none if it is broken), strongest kind, extent, and alias for `TYPE_CHECKING`."""
    clauses: tuple[ImportClause, ...]
    if plain := _PLAIN.fullmatch(statement):
        names, aliases = _items(plain[2])
        clauses = ((intern(plain[1]), names, aliases),) if names else ()
    else:
        code = _NOISE.sub(" ", statement) if "#" in statement or "\\" in statement else statement
        clauses = _clauses(code.replace("(", " ").replace(")", " ").removeprefix("lazy").lstrip())
    alias = None
    if "TYPE_CHECKING" in statement and clauses:
        alias = dict(zip(*clauses[0][1:], strict=True)).get("TYPE_CHECKING")
    height, width = extent(statement.rstrip())
    return clauses, _DEFERRED if statement[0] == "l" else _RUNTIME, height, width, alias


# Short statements recur all over a project. Long ones are not cached, as each keystroke would add a copy.
_parse_recurring = lru_cache(1 << 15)(_parse)


def _clauses(code: str) -> tuple[ImportClause, ...]:
    if match := _FROM.match(code):
        module = "".join(match[1].split())
        names, aliases = _items(match[2])
        if module and names and (names == ("*",) or all(map(str.isidentifier, names))):
            return ((intern(module), names, aliases),)
    elif code.startswith("import") and code[6:7].isspace():
        modules, _ = _items(".".join(part.strip() for part in code[6:].split(".")))
        if all(part.isidentifier() for module in modules for part in module.split(".")):
            return tuple((module, (), ()) for module in modules)
    return ()


def _items(listing: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names in `a, b as c`, and what they are bound to. Nothing if an item is neither form."""
    words = listing.replace(",", " ").split()
    if "as" not in words and len(words) <= listing.count(",") + 1:
        plain = tuple(map(intern, words))
        return plain, plain
    items = [words for item in listing.split(",") if (words := item.split())]
    names = tuple([intern(words[0]) for words in items])
    if all(len(words) == 1 or (len(words) == 3 and words[1] == "as") for words in items):
        return names, tuple(words[-1] for words in items)
    return (), ()
