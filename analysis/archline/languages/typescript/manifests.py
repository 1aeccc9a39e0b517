"""Reads the JSON and YAML files that configure resolution. A broken one is reported, and reads as empty."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from archline.languages.manifests import manifest_text
from archline.languages.protocol import View

JsonObject = dict[str, Any]
Shape = tuple[Any, str]  # The type that a value should have, and words for it.

STRING: Shape = (str, "a string")
STRINGS: Shape = (list[str], "a list of strings")
OBJECT: Shape = (dict, "an object")

LARGEST = 4 << 20
_POSITION = re.compile(r"near (\d+)")
_ONLY_COMMENTS = re.compile(r"(?:\s++|//[^\n]*+|/\*.*?\*/)*+", re.DOTALL)


def read_json(view: View, path: str) -> JsonObject:
    """Comments and trailing commas are allowed."""
    text = _text(view, path)
    if _ONLY_COMMENTS.fullmatch(text):
        return {}
    import pyjson5

    try:
        return _checked_object(view, path, pyjson5.decode(text, 64))
    except pyjson5.Json5DecoderException as error:
        near = _POSITION.search(error.message or "")
        line = text.count("\n", 0, max(0, int(near[1]) - 1)) + 1 if near else 1
        if isinstance(error, pyjson5.Json5IllegalCharacter | pyjson5.Json5ExtraData):
            reason = f"{error.character!r} is not expected here"
        elif isinstance(error, pyjson5.Json5NestingTooDeep):
            reason = "it is nested too deeply"
        else:
            reason = "what starts here is never closed"
        view.complain(path, f"This file is not valid JSON: {reason}", line)
        return {}


def read_yaml(view: View, path: str) -> JsonObject:
    if not (text := _text(view, path)):
        return {}
    import yaml

    try:
        return _checked_object(view, path, yaml.load(text, yaml.BaseLoader) or {})
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        view.complain(path, f"This file is not valid YAML: {error.problem}", line)
    except (yaml.YAMLError, RecursionError, ValueError):
        view.complain(path, "This file is not valid YAML")
    return {}


def _text(view: View, path: str) -> str:
    text = manifest_text(view, path)
    if len(text) <= LARGEST:
        return text
    view.complain(path, f"This file is larger than {LARGEST >> 20} MB")
    return ""


def _checked_object(view: View, path: str, content: object) -> JsonObject:
    if not isinstance(content, dict):
        view.complain(path, "This file should hold an object")
    return as_object(content)


def check_shapes(view: View, path: str, content: JsonObject, shapes: Mapping[str, Shape]) -> None:
    """Report each value of the wrong type, unless it is empty or false, and so says nothing anyway."""
    for key, (wanted, words) in shapes.items():
        try:
            msgspec.convert(content.get(key) or None, wanted | None)
        except msgspec.ValidationError:
            view.complain(path, f'"{key}" should be {words}', line_of(view, path, key))


def line_of(view: View, path: str, word: str) -> int:
    """The first line on which a word stands in quotes."""
    text = view.text(path) or ""
    return text.count("\n", 0, max(0, text.find(f'"{word}"'))) + 1


def as_object(value: object) -> JsonObject:
    """The value if it is a JSON object, or else an empty one."""
    return value if isinstance(value, dict) else {}


def strings(value: object) -> tuple[str, ...]:
    """The strings in a list, or a lone string."""
    return tuple(item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str))


def best_key(keys: Iterable[str], name: str) -> tuple[str, str] | None:
    """The key of `paths`, `exports` or `imports` that best matches a name, and what its `*` stands for."""
    best, best_rank = None, (-1, -1)
    for key in keys:
        prefix, star, suffix = key.partition("*")
        if key == name and not star:
            return key, ""
        if star and name.startswith(prefix) and name[len(prefix) :].endswith(suffix):
            rank = len(prefix), len(suffix)
            if rank > best_rank:
                best, best_rank = (key, name[len(prefix) : len(name) - len(suffix)]), rank
    return best
