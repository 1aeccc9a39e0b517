"""Reads the strings by which Django code names other code: in `include()`, relations and `get_model()`."""

import re
from collections.abc import Iterator
from functools import cache

from archline.graph.imports import Import, Kind
from archline.languages.protocol import COMPUTED
from archline.languages.python.import_kinds import BlockTracker
from archline.languages.python.lexing import find, search_pattern
from archline.languages.python.site_forms import Form

# The endings of the names of fields, since projects derive their own, such as `TreeForeignKey`.
_RELATIONS = (
    *("ForeignKey", "OneToOneField", "ManyToManyField", "GenericRelation", "ForeignObject"),
    *("ParentalKey", "TaggableManager"),  # Of Wagtail and django-taggit.
)
_FIELDS = "|".join(rf"(?<={name}\()" for name in _RELATIONS)
_CALLEES = {
    "relation": rf"(?:{_FIELDS})(?<!GenericForeignKey\()",
    "include": r"(?<=[^\w.]include\()(?<!def include\()|(?<=urls\.include\()",
    "get_model": r"(?<=\Wget_model\()",
}
_GAP = r"(?:\s|\#[^\n]*+)*+"
_STRING_ARGUMENT = re.compile(rf"""{_GAP}(?:(\w++)\s*+=\s*+)?(?P<string>["']([\w.]++)["']){_GAP}[,)]""")
_URLCONF = re.compile(
    rf"""{_GAP}(?:\({_GAP})?(?:(?P<string>["'](?P<name>\w[\w.]*+)["']){_GAP}[,)]|(?P<start>f?["']))"""
)
# Without a label, a word in lower case is `self`, or the name of a field.
_MODEL = re.compile(r"\w++\.\w++|[A-Z]\w*+")
_APP_LABEL = re.compile(r"""app_label[ \t]*+=[ \t]*+["'](\w++)["']""")
_LONGEST_CALL = 4000


def app_label_key(label: str) -> str:
    """The key that a file provides if a model in it says that it belongs to this app."""
    return f"django:{label}"


def scan_strings(path: str, text: str, written: str) -> tuple[list[Import], tuple[str, ...]]:
    """The names in strings, and the file's `app_label_key`s.

    `written` has the modules of its imports, which show what is worth looking for.
    """
    has_models = _may_declare_models(text, written)
    signs = {
        "include": "urls" in written and "django" in written and "include(" in text,
        "relation": has_models and any(f"{name}(" in text for name in _RELATIONS),
        "get_model": "get_model(" in text,
    }
    wanted = tuple(call for call in signs if signs[call])
    labels = dict.fromkeys(_APP_LABEL.findall(text)) if has_models else ()
    # A migration names the models as they were in its day.
    is_idle = not wanted or path.endswith(".pyi") or "schema_editor" in text or "migrations.Migration" in text
    return [] if is_idle else list(_sites("\n" + text, wanted)), tuple(map(app_label_key, labels))


def _may_declare_models(text: str, written: str) -> bool:
    """A file can have all that it needs from the project's own base module."""
    return "django.db" in written or "gis.db" in written or "on_delete" in text


@cache
def _calls(wanted: tuple[str, ...]) -> re.Pattern[str]:
    ahead = "|".join(_CALLEES[each] for each in wanted)
    named = "|".join(f"(?P<{each}>{_CALLEES[each]})" for each in wanted)
    return search_pattern("(", f"(?:{ahead})", rf"\((?:{named})")


@cache
def _marks() -> re.Pattern[str]:
    return search_pattern(r",()\[\]{}", "", r"(?P<mark>[,()\[\]{}])")


def _sites(text: str, wanted: tuple[str, ...]) -> Iterator[Import]:
    blocks = BlockTracker(text, ())
    line, counted = -1, 0
    for call in find(_calls(wanted), text, 0, len(text)):
        is_include = call.lastgroup == "include"
        read = _urlconf if is_include else _related_models if call.lastgroup == "relation" else _fetched_model
        for name, start, end in read(text, call.end()):
            line += text.count("\n", counted, start) - text.count("\n", start, counted)
            counted, line_start = start, text.rfind("\n", 0, start) + 1
            # Naming a model loads nothing, which is why people do it. But `include` imports its module.
            kind = blocks.kind_at(call.end() - 1, line_start, 0, False) if is_include else Kind.TYPE
            end_line, end_column = line + text.count("\n", start, end), end - text.rfind("\n", 0, end) - 1
            form = None if is_include else Form.MODEL
            yield Import(name, (), kind, line, start - line_start, end_line, end_column, True, form)


def _urlconf(text: str, start: int) -> Iterator[tuple[str, int, int]]:
    """Anything but a string is a module or a list, which the file has by an import."""
    if found := _URLCONF.match(text, start):
        yield (found["name"], *found.span("string")) if found["name"] else (COMPUTED, *found.span("start"))


def _related_models(text: str, start: int) -> Iterator[tuple[str, int, int]]:
    for key, argument in _string_arguments(text, start).items():
        if key in (0, "to", "through") and _MODEL.fullmatch(argument[3]):
            yield argument[3], *argument.span("string")


def _fetched_model(text: str, start: int) -> Iterator[tuple[str, int, int]]:
    arguments = _string_arguments(text, start)
    parts = [arguments[key] for key in (0, "app_label", 1, "model_name") if key in arguments]
    name = ".".join(part[3] for part in parts)
    if "." in name and _MODEL.fullmatch(name):
        yield name, min(part.start("string") for part in parts), max(part.end("string") for part in parts)


def _string_arguments(text: str, start: int) -> dict[int | str, re.Match[str]]:
    """A call's arguments that are dotted names in quotes, by keyword or else by position."""
    starts, depth = [start], 0
    for mark in find(_marks(), text, start, min(start + _LONGEST_CALL, len(text))):
        depth += (mark["mark"] in "([{") - (mark["mark"] in ")]}")
        if depth < 0:
            break
        if not depth and mark["mark"] == ",":
            starts.append(mark.end())
    matches = (_STRING_ARGUMENT.match(text, each) for each in starts)
    return {match[1] or position: match for position, match in enumerate(matches) if match}
