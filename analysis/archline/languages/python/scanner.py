"""Reads the imports of a Python file."""

import re
from functools import cache, lru_cache
from heapq import merge
from sys import intern

from msgspec.structs import replace

from archline.graph.imports import Comment, Import, Kind
from archline.languages.protocol import COMPUTED, DIRECTIVE
from archline.languages.python.import_kinds import BlockTracker
from archline.languages.python.lexing import find, search_pattern

# A module, the names taken from it, and what each of those is called here.
ImportClause = tuple[str, tuple[str, ...], tuple[str, ...]]

_GAP = r"(?:[ \t\f]|\\\n)*+"
_ON_ONE_LINE = r"(?:[^\n;#\\()'\":]++|\\\n)*+"
_UP_TO_BRACKET = r"(?:[^#()'\":=]++|\#[^\n]*+)*+\)"
_IN_BRACKETS = rf"\({_UP_TO_BRACKET}"
_STATEMENT = rf"(?:from|import|lazy)\b{_ON_ONE_LINE}(?:{_IN_BRACKETS})?"
_STATEMENTS = search_pattern(
    r"\n;:", rf"{_GAP}(?:from|import|lazy)\b", rf".{_GAP}(?P<statement>{_STATEMENT})(?={_GAP}(?:[\n;#]|\Z))"
)
# "import" may also be a word in a comment inside `from a import (...)`, so this reads on to such a `)`.
_REST_OF_STATEMENT = re.compile(
    rf"(?<!\w)import\b{_ON_ONE_LINE}(?:{_IN_BRACKETS})?[^\n]*+(?:{_UP_TO_BRACKET}[^\n]*+)?"
)
_NOISE = re.compile(r"\#[^\n]*+|\\\n")
_FROM = re.compile(r"from\b([\s.]*+(?:(?!import\b)\w++(?:\s*+\.\s*+\w++)*+)?)\s*+import\b(.*)", re.DOTALL)
# Most statements: they take plain names from a module, with no alias and no comment.
_PLAIN = re.compile(
    r"from (?=[\w.])(\.*+(?:(?!import\b)\w++(?:\.\w++)*+)?) import "
    r"(?:\(\s*+)?((?:[A-Za-z_]\w*+(?:,\s*+|\s*+(?=\)|\Z)))++)\)?",
    re.ASCII,
)
_IMPORTERS = ("import_module", "__import__")
_IMPORTER_ALIAS = re.compile(r"import_module[ \t]++as[ \t]++(\w{1,80}+)\b")
_IN_LAMBDA = re.compile(r"\blambda\b[^:\n]*+:[\w.( ]*+\Z")
_LEVEL = re.compile(r"[^\n]{0,200}?(?:level ?= ?[1-9]|, ?[1-9]\))")
_RUNTIME, _DEFERRED = Kind.RUNTIME, Kind.DEFERRED  # Looking up a member of an enum is slow.
_NEARBY, _RECURRING = 120, 200  # Characters.
_OWN_NAMES = r"__package__|__spec__\.parent|__name__"
_LITERAL_ARGUMENTS = (
    r"""\s*+(?:name\s*+=\s*+)?["'](?P<name>[\w.]++)["']\s*+"""
    rf"""(?:,\s*+(?:package\s*+=\s*+)?(?:["'](?P<package>[\w.]++)["']|(?P<own>{_OWN_NAMES}))\s*+)?"""
    r"(?P<close>[,)])"
)


def scan_imports(path: str, text: str) -> tuple[list[Import], list[ImportClause]]:
    """The imports in order, and the clauses of the statements among them."""
    last = text.rfind("import") + 1
    if not last:
        return [], []
    text = "\n" + text  # Now every line follows a line end.
    found = find(_STATEMENTS, text, 0, _end_of_imports(text, last))
    functions: tuple[str, ...] = ()
    if text.find("import_module", 0, last + 13) >= 0 or text.find("__import__(", 0, last + 9) >= 0:
        functions = (*_IMPORTERS, *_IMPORTER_ALIAS.findall(text)[:1])
        found = merge(found, find(_calls(functions), text, 0, len(text)), key=re.Match.end)
    imports: list[Import] = []
    clauses: list[ImportClause] = []
    flag_aliases: set[str] = set()
    blocks = None
    line, line_start, counted, top_level = -1, 0, 0, 0
    for match in found:
        if is_statement := match.lastgroup == "statement":
            start, stop = match.span("statement")
            parse = _parse_recurring if stop - start < _RECURRING else _parse
            parts, kind, height, width, flag_alias = parse(text[start:stop])
            clauses += parts
        else:
            start, parts, kind, height, width, flag_alias = *_parse_call(path, match, functions), None
        if not parts:
            continue
        line += text.count("\n", counted, start)
        if is_statement and text[start - 1] == "\n" and text[start - 2] != "\\":
            top_level = line_start = start
        else:
            line_start = text.rfind("\n", counted, start) + 1 or line_start
            blocks = blocks or BlockTracker(text, flag_aliases)
            kind = min(
                kind, blocks.kind_at(_after_separator(text, start), line_start, top_level, is_statement)
            )
        counted, column = start, start - line_start
        if flag_alias:
            flag_aliases.add(flag_alias)
        end = width if height else column + width
        for module, names, _ in parts:
            imports.append(Import(module, names, kind, line, column, line + height, end, not is_statement))
    if path.endswith(".pyi"):
        imports = [replace(site, kind=Kind.TYPE) for site in imports]
    return imports, clauses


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


@lru_cache(16)
def _calls(functions: tuple[str, ...]) -> re.Pattern[str]:
    called = "|".join(rf"(?<=\W{function}\()(?<!def {function}\()" for function in functions)
    return search_pattern("(", f"(?:{called})", rf"(?P<open>\()(?:{_LITERAL_ARGUMENTS}|(?!\)))")


def _end_of_imports(text: str, last: int) -> int:
    """A position after the last import statement. In most files, nearly all of the text lies beyond it."""
    position = last + 6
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


def _extent(source: str) -> tuple[int, int]:
    """The number of line ends in a piece of text, and the length of its last line."""
    return source.count("\n"), len(source) - source.rfind("\n") - 1


def _parse(statement: str) -> tuple[tuple[ImportClause, ...], Kind, int, int, str | None]:
    """A statement's clauses (none if it is broken), strongest kind, extent, and alias for `TYPE_CHECKING`."""
    clauses: tuple[ImportClause, ...]
    if plain := _PLAIN.fullmatch(statement):
        names = tuple(map(intern, plain[2].replace(",", " ").split()))
        clauses = ((intern(plain[1]), names, names),)
    else:
        code = _NOISE.sub(" ", statement) if "#" in statement or "\\" in statement else statement
        clauses = _clauses(code.replace("(", " ").replace(")", " ").removeprefix("lazy").lstrip())
    alias = None
    if "TYPE_CHECKING" in statement and clauses:
        alias = dict(zip(*clauses[0][1:], strict=True)).get("TYPE_CHECKING")
    height, width = _extent(statement.rstrip())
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


def _parse_call(
    path: str, match: re.Match[str], functions: tuple[str, ...]
) -> tuple[int, tuple[ImportClause, ...], Kind, int, int]:
    """For a call such as `import_module("a")`: its start, clauses, kind and extent."""
    text, name = match.string, match["name"] or ""
    function = max((each for each in functions if text.endswith(each, 0, match.start("open"))), key=len)
    start = match.start("open") - len(function)
    rest = name.lstrip(".")
    if level := len(name) - len(rest):
        if match["package"]:
            name = f"{match['package'].rsplit('.', level - 1)[0]}.{rest}".rstrip(".")
        elif match["own"] == "__name__" and not path.endswith("__init__.py"):
            name = name[1:] if level > 1 else ""  # Relative to the module itself, not to its package.
        elif not match["own"]:
            name = ""
    elif function == "__import__" and match["close"] == "," and _LEVEL.match(text, match.end()):
        name = ""  # Relative to whichever globals it is given.
    clauses: tuple[ImportClause, ...] = ((name or COMPUTED, (), ()),)
    kind = Kind.DEFERRED if _IN_LAMBDA.search(text, max(start - _NEARBY, 0), start) else Kind.RUNTIME
    return start, clauses, kind, *_extent(text[start : match.end()])
