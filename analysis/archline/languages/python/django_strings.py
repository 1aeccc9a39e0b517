"""Reads the strings by which Django code names other code: in `include()`, relations and `get_model()`."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from archline.graph.imports import Import, Kind
from archline.languages.protocol import COMPUTED
from archline.languages.python.import_kinds import BlockTracker
from archline.languages.python.lexing import find, search_pattern
from archline.languages.python.scanner import ImportClause
from archline.languages.python.site_forms import Form

# The endings of the names of fields, since projects derive their own, such as `TreeForeignKey`.
_RELATIONS = (
    *("ForeignKey", "OneToOneField", "ManyToManyField", "GenericRelation", "ForeignObject"),
    *("ParentalKey", "TaggableManager"),  # Of Wagtail and django-taggit.
)
_RELATION = re.compile(r"\((?:{})".format("|".join(rf"(?<={name}\()" for name in _RELATIONS)))
_GAP = r"(?:\s|\#[^\n]*+)*+"
# A dotted name in quotes, a name that may hold one, or the start of a string that is being put together.
_VALUE = (
    rf"""(?P<value>[uUrR]?["'](?P<quoted>\w[\w.]*+)["']|(?P<name>[\w.]*?get_user_model\(\)|[\w.]++))"""
    rf"""{_GAP}[,)]|(?P<start>f["']|["'][^"'\n]*+["']\s*+[%+."']|[\w.]++\s*+\+\s*+["'])"""
)
_ARGUMENT = re.compile(rf"{_GAP}(?:(?P<key>\w++)\s*+=\s*+)?(?:\({_GAP})?(?:{_VALUE})")
# Without a label, a word in lower case is `self`, or the name of a field.
_MODEL = re.compile(r"\w++\.\w++|[A-Z]\w*+")
_APP_LABEL = re.compile(r"""app_label[ \t]*+=[ \t]*+["'](\w++)["']""")
_ASSIGNMENT = re.compile(r"\n[ \t]*+(\w++)[ \t]*+(?::[^=\n]++)?=([^#\n]*+)")
_SETTING = re.compile(r"(?:\w++\.)*?\w*?settings\.([A-Z_]*MODEL)|AUTH_USER_MODEL|[\w.]*?get_user_model\(\)")
SETTINGS = "settings"  # In the place of a label, before a setting in capitals that names the model.
_LONGEST_CALL = 4000

_Named = tuple[str, int, int]  # A name, and where it starts and ends.


def app_label_key(label: str) -> str:
    """The key that a file provides if a model in it says that it belongs to this app."""
    return f"django:{label}"


def setting_key(name: str) -> str:
    """The key that a file provides if it gives this setting the name of a model."""
    return f"django setting:{name}"


@lru_cache(1)
def _assigned(text: str) -> dict[str, str]:
    """What each variable is given, as it is written. Empty unless all its assignments in the file agree."""
    values: dict[str, str] = {}
    for name, written in _ASSIGNMENT.findall("\n" + text):
        value = written.strip()
        values[name] = value if values.get(name, value) == value else ""
    return values


def constant(text: str, name: str) -> str | None:
    """The dotted name that a variable holds."""
    quoted = re.fullmatch(r"""["']([\w.]++)["']""", _assigned(text).get(name, ""))
    return quoted[1] if quoted else None


def setting_keys(text: str) -> tuple[str, ...]:
    """Settings may stand in a class."""
    names = re.findall(r"\n[ \t]*+([A-Z_]*MODEL)\b", "\n" + text)
    return tuple(map(setting_key, dict.fromkeys(names)))


def scan_strings(
    path: str, text: str, written: str, clauses: list[ImportClause]
) -> tuple[list[Import], tuple[str, ...]]:
    """The names in strings, and the file's `app_label_key`s.

    `written` has the modules of its imports, which show what is worth looking for.
    """
    aliases = [
        (name, alias)
        for _, names, aliases in clauses
        if names != aliases
        for name, alias in zip(names, aliases, strict=True)
        if name != alias
    ]
    callees = {}
    if "django" in written and ("urls" in written or ("django", ("urls",), ("urls",)) in clauses):
        names = ["include", "urls.include", *(alias for name, alias in aliases if name == "include")]
        if any(f"{name}(" in text for name in names):
            callees["include"] = "|".join(rf"(?<=[^\w.]{name}\()(?<!def {name}\()" for name in names)
            callees["include"] += r"|(?<=\.urls\.include\()"
    if has_models := _may_declare_models(path, text, written):
        names = [alias for name, alias in aliases if name.endswith(_RELATIONS) and "Generic" not in name]
        if names or _RELATION.search(text):
            fields = "|".join(rf"(?<={name}\()" for name in (*_RELATIONS, *(rf"\W{each}" for each in names)))
            callees["relation"] = rf"(?:{fields})(?<!GenericForeignKey\()"
    if "get_model(" in text:
        callees["get_model"] = r"(?<=\Wget_model\()"
    labels = dict.fromkeys(_APP_LABEL.findall(text)) if has_models else ()
    # A migration names the models as they were in its day.
    is_idle = (
        not callees or path.endswith(".pyi") or "schema_editor" in text or "migrations.Migration" in text
    )
    sites = [] if is_idle else list(_sites("\n" + text, _calls(tuple(callees.items()))))
    return sites, tuple(map(app_label_key, labels))


def _may_declare_models(path: str, text: str, written: str) -> bool:
    """A file can have all that it needs from the project's own base module."""
    return "django.db" in written or "gis.db" in written or "models" in path or "on_delete" in text


@lru_cache(32)
def _calls(callees: tuple[tuple[str, str], ...]) -> re.Pattern[str]:
    ahead = "|".join(pattern for _, pattern in callees)
    named = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in callees)
    return search_pattern("(", f"(?:{ahead})", rf"\((?:{named})")


@cache
def _marks() -> re.Pattern[str]:
    return search_pattern(r",()\[\]{}", "", r"(?P<mark>[,()\[\]{}])")


def _sites(text: str, calls: re.Pattern[str]) -> Iterator[Import]:
    blocks = BlockTracker(text, ())
    line, counted = -1, 0
    for call in find(calls, text, 0, len(text)):
        is_include = call.lastgroup == "include"
        read = _urlconf if is_include else _related_models if call.lastgroup == "relation" else _fetched_model
        for name, start, end in read(text, call.end()):
            line += text.count("\n", counted, start) - text.count("\n", start, counted)
            counted, line_start = start, text.rfind("\n", 0, start) + 1
            # Naming a model loads nothing, which is why people do it. But `include` imports its module.
            kind = blocks.kind_at(call.end() - 1, line_start, 0, False) if is_include else Kind.TYPE
            end_line, end_column = line + text.count("\n", start, end), end - text.rfind("\n", 0, end) - 1
            form = None if is_include or name == COMPUTED else Form.MODEL
            yield Import(name, (), kind, line, start - line_start, end_line, end_column, True, form)


def _urlconf(text: str, start: int) -> Iterator[_Named]:
    """Anything but a string is a module or a list, which the file has by an import."""
    if (found := _ARGUMENT.match(text, start)) and (named := _named_by(found)):
        yield named


def _related_models(text: str, start: int) -> Iterator[_Named]:
    for key, argument in _arguments(text, start).items():
        if key not in (0, "to", "through"):
            continue
        name = argument["name"] or ""
        if named := _named_by(argument):
            yield from [named] if named[0] == COMPUTED or _MODEL.fullmatch(named[0]) else ()
        elif setting := _setting_in(name) or _setting_in(_assigned(text).get(name, "")):
            yield f"{SETTINGS}.{setting}", *argument.span("value")


def _setting_in(expression: str) -> str | None:
    """The setting that names the model which an expression stands for."""
    found = _SETTING.fullmatch(expression)
    return (found[1] or "AUTH_USER_MODEL") if found else None


def _fetched_model(text: str, start: int) -> Iterator[_Named]:
    arguments = _arguments(text, start)
    parts = [arguments[key] for key in (0, "app_label", 1, "model_name") if key in arguments]
    name = ".".join(part["quoted"] or "?" for part in parts)
    if "." in name and _MODEL.fullmatch(name):
        yield name, min(part.start("value") for part in parts), max(part.end("value") for part in parts)


def _named_by(argument: re.Match[str]) -> _Named | None:
    if argument["start"]:
        return COMPUTED, *argument.span("start")
    name = argument["quoted"] or (argument["name"].isupper() and constant(argument.string, argument["name"]))
    return (name, *argument.span("value")) if name else None


def _arguments(text: str, start: int) -> dict[int | str, re.Match[str]]:
    """A call's arguments that may give a dotted name, by keyword or else by position."""
    starts, depth = [start], 0
    for mark in find(_marks(), text, start, min(start + _LONGEST_CALL, len(text))):
        depth += (mark["mark"] in "([{") - (mark["mark"] in ")]}")
        if depth < 0:
            break
        if not depth and mark["mark"] == ",":
            starts.append(mark.end())
    matches = (_ARGUMENT.match(text, each) for each in starts)
    return {match["key"] or position: match for position, match in enumerate(matches) if match}
