"""Completions and hovers in the settings, from their JSON Schema."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Literal, NamedTuple

from archline.api.settings_cursor import Cursor
from archline.report.reference_pages import Schema, schema
from archline.settings.toml_walk import Keys

# Gives the names that go on from a half-typed pattern, perhaps inside a container.
ModuleNames = Callable[[str, str | None], list[str]]

_RULE_SNIPPETS = {
    "layers": 'layers = ["${2:highest}", "${3:lowest}"]',
    "forbidden": 'from = ["${2:importer}"]\nto = ["${3:imported}"]',
    "independent": 'modules = ["${2:one}", "${3:other}"]',
    "protected": 'modules = ["${2:protected}"]\nimporters = ["${3:importer}"]',
    "private": 'within = ["${2:package}"]',
    "acyclic": 'within = ["${2:package}"]',
    "dependencies": 'modules = [\n    { paths = ["${2:importer}"], depends-on = ["${3:imported}"] },\n'
    '    { paths = ["${3:imported}"], depends-on = [] },\n]',
}
_KEYS_OF_PATTERNS = {
    *("layers", "containers", "exempt", "from", "to", "modules", "importers", "within", "skip", "ignore"),
    *("paths", "depends-on", "deprecated", "cannot-depend-on", "visible-to"),
}
_PLACEHOLDER = re.compile(r"\$\d|\$\{\d:([^}]*)}")


class Completion(NamedTuple):
    label: str
    kind: Literal["Property", "EnumMember", "Module", "Snippet"]  # As the protocol names them.
    text: str
    replaced: tuple[int, int]  # How many characters before the cursor, and how many behind it.
    description: str | None = None
    is_snippet: bool = False  # Its text has the protocol's placeholders.
    typed_as: str | None = None  # What the replaced text is matched against, if not the label.

    @property
    def plain_text(self) -> str:
        return _PLACEHOLDER.sub(r"\1", self.text) if self.is_snippet else self.text


def completions(cursor: Cursor, module_names: ModuleNames) -> list[Completion]:
    if cursor.role == "value":
        return [*_choices(cursor), *_modules(cursor, module_names)]
    is_alone = re.fullmatch(r"[ \t]*(\[[\w.\[]*)?", cursor.line_before) and not cursor.line_behind.strip(
        "] \t"
    )
    tables = _tables(cursor) if is_alone and cursor.ends_table else ()
    return [*(_keys(cursor) if cursor.role == "key" else ()), *tables]


def key_description(cursor: Cursor) -> str | None:
    name = cursor.before + cursor.behind
    return None if cursor.role == "value" else _description(_forms_at(cursor, (*cursor.keys, name)))


def _keys(cursor: Cursor) -> Iterator[Completion]:
    """With a value of the right type to fill in, unless one follows. A table needs its header instead."""
    has_value = cursor.line_behind.lstrip().startswith(("=", "."))
    names = (name for form in _forms_at(cursor, cursor.keys) for name in form.get("properties", ()))
    for name in dict.fromkeys(names):
        forms, replaced = _forms_at(cursor, (*cursor.keys, name)), (len(cursor.before), len(cursor.behind))
        if name == "$schema" or (*cursor.keys, name) in cursor.values:
            continue
        if has_value:
            yield Completion(name, "Property", name, replaced, _description(forms))
        elif cursor.keys or not _is_table(forms):
            text = f"{name} = {_blank_value(forms)}"
            yield Completion(name, "Property", text, replaced, _description(forms), is_snippet=True)


def _tables(cursor: Cursor) -> Iterator[Completion]:
    """Each kind of rule, and each other table. They take the place of the whole line."""
    opening = cursor.line_before.lstrip()
    replaced = len(opening + cursor.before), len(cursor.behind + cursor.line_behind)
    prefix = "".join(f"{key}." for key in cursor.prefix)
    for name in _schema()["properties"]:
        forms = _forms_at(cursor, (name,))
        if name != "rules" and _is_table(forms) and (name,) not in cursor.values:
            text = f"[{prefix}{name}]\n"
            yield Completion(name, "Property", text, replaced, _description(forms), typed_as=opening + name)
    for form in _forms_at(cursor, ("rules",)):
        for kind in form.get("properties", {}).get("type", {}).get("enum", ()):
            label, head = f"rules: {kind}", f'[[{prefix}rules]]\ntype = "{kind}"'
            text = f'{head}\nname = "${{1:My {kind} rule}}"\n{_RULE_SNIPPETS[kind]}\n'
            yield Completion(label, "Snippet", text, replaced, form["description"], True, opening + label)


def _choices(cursor: Cursor) -> Iterator[Completion]:
    quote = cursor.before[:1] * cursor.is_in_string
    replaced = len(cursor.before) - len(quote), len(cursor.behind.removesuffix(quote))
    forms = _forms_at(cursor, cursor.keys)
    for choice in dict.fromkeys(choice for form in forms for choice in form.get("enum", ())):
        yield Completion(choice, "EnumMember", choice if quote else f'"{choice}"', replaced)
    if not quote and any(form.get("type") == "boolean" for form in forms):
        yield from (Completion(word, "EnumMember", word, replaced) for word in ("true", "false"))


def _modules(cursor: Cursor, module_names: ModuleNames) -> Iterator[Completion]:
    names, rule = [key for key in cursor.keys if isinstance(key, str)], cursor.keys[:2]
    if not (cursor.is_in_string and _takes_patterns(names, cursor.values.get((*rule, "type")))):
        return
    container = cursor.values.get((*rule, "containers", 0)) if names[1] in ("layers", "exempt") else None
    typed, rest = cursor.pattern_before, re.split(r"[^\w./@-]|->", cursor.behind)[0]
    for name in module_names(typed, container):
        # A name is the user's text, and must stay within its string.
        text = json.dumps(name, ensure_ascii=False)[1:-1] if cursor.before[0] == '"' else name
        if cursor.before[0] == '"' or ("'" not in name and name.isprintable()):
            yield Completion(name, "Module", text, (len(typed), len(rest)))


def _takes_patterns(names: list[str], rule_type: str | None) -> bool:
    match names:
        case ["subsystems", _]:
            return True
        case ["rules", "interfaces", *_]:
            return False
        case ["rules", "layers"] if rule_type == "dependencies":  # These are names of the user's choice.
            return False
        case ["rules", *_, last]:
            return last in _KEYS_OF_PATTERNS
    return False


def _blank_value(forms: list[Schema]) -> str:
    types = [form.get("type") for form in forms]
    if "array" in types:
        return "[{ $1 }]" if _is_table(forms) else '["$1"]'
    if "object" in types:
        return "{ $1 }"
    if "boolean" in types:
        return f"${{1:{json.dumps(not forms[0]['default'])}}}"
    return f"${{1:{forms[0].get('default') or 0}}}" if {"integer", "number"} & {*types} else '"$1"'


def _is_table(forms: list[Schema]) -> bool:
    """Or a list of nothing but tables."""
    return {form.get("type") for form in forms} - {None, "array"} == {"object"}


def _description(forms: list[Schema]) -> str | None:
    return next((form["description"] for form in forms if "description" in form), None)


def _forms_at(cursor: Cursor, keys: Keys) -> list[Schema]:
    """The schemas that the value at these keys can have. A rule's `type` narrows them."""
    forms = [_schema()]
    for depth, key in enumerate(keys, 1):
        if isinstance(key, str):
            inner = (form["properties"][key] for form in forms if key in form.get("properties", ()))
            forms = [form for each in inner for form in _forms(each)]
        elif kind := cursor.values.get((*keys[:depth], "type")):
            forms = [
                form for form in forms if form.get("properties", {}).get("type") == {"enum": [kind]}
            ] or forms
    return forms


def _forms(shape: Schema) -> Iterator[Schema]:
    """A schema and all that it can stand for, with an array standing for its items."""
    yield shape
    if "$ref" in shape:
        yield from _forms(_schema()["definitions"][shape["$ref"].rpartition("/")[2]])
    for inner in (*shape.get("anyOf", ()), *([shape["items"]] if "items" in shape else ())):
        yield from _forms(inner)


_schema = cache(schema)
