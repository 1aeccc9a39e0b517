"""Reads TOML into typed values, and places every mistake on its line."""

import re
import tomllib
from functools import lru_cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from archline.errors import ArchlineError, did_you_mean
from archline.settings.loaded import Location
from archline.settings.toml_walk import Keys, tokens_of

Value = TypeVar("Value")

# The parser takes quadratic time over the parts of one key.
_DEEP_KEY = re.compile(
    r"""(?m)(?:^|[{,])[ \t\[]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){100}"""
)
_TYPE_NAMES = {
    "str": "a string",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


def parse_toml(file: Location) -> dict[str, Any]:
    if deep := _DEEP_KEY.search(file.text):
        raise file.at(deep.start()).error("This is nested too deeply.")
    try:
        return tomllib.loads(file.text)
    except RecursionError:
        raise file.error("This is nested too deeply.") from None
    except ValueError as error:
        reason, _, where = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", where)
        last = file.text.rstrip().count("\n") + 1
        raise ArchlineError(
            f"Invalid TOML: {reason}.", str(file.path), int(line[1]) if line else last
        ) from None


def locate(file: Location, keys: Keys) -> Location:
    """Where the key or list item is written, or else the nearest one that holds it."""
    offsets = _offsets(file.text)
    while keys and keys not in offsets:
        keys = keys[:-1]
    return file.at(offsets.get(keys, 0))


@lru_cache(8)
def _offsets(text: str) -> dict[Keys, int]:
    """The start of every key and list item in valid TOML."""
    return {token.keys: token.start for token in reversed(list(tokens_of(text)))}


def convert(file: Location, prefix: Keys, table: Any, shape: type[Value]) -> Value:
    """The table at `prefix` as a typed value. An error of msgspec is reworded, and given its line."""
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        problem, _, at = str(error).partition(" - at `$")
    keys: Keys = tuple(int(index) if index else key for key, index in re.findall(r"\.([\w-]+)|\[(\d+)]", at))
    names, values = _choices(inspect.type_info(shape), table, keys)
    key = next((key for key in reversed((*prefix, *keys)) if isinstance(key, str)), "")
    if found := re.fullmatch(r"(?s)Object contains unknown field `(.*)`", problem):
        keys = (*keys, found[1])
        advice = did_you_mean(found[1], names) or _listed("keys", names)
        if found[1] in _choices(inspect.type_info(shape), table, ())[0]:
            advice = " Here it is part of the table above it. Move it up, before that table's header."
        reason = f"Unknown key {found[1]!r}.{advice}"
    elif found := re.fullmatch(r"Object missing required field `(.*)`", problem):
        reason = f"The key {found[1]!r} is missing."
    elif found := re.fullmatch(r"(?s)Invalid (?:enum )?value '?(.*?)'?", problem):
        reason = f"{key!r} cannot be {found[1]!r}." + (
            did_you_mean(found[1], values) or _listed("choices", values)
        )
    elif "length >= 1" in problem:
        reason = f"{key!r} cannot be empty."
    else:
        worded = re.sub(r"`([\w |]+)`", _type_words, problem).replace(", got", ", but found")
        reason = f"{worded} in {key!r}."
    raise locate(file, (*prefix, *keys)).error(reason)


def _type_words(types: re.Match[str]) -> str:
    return " or ".join(_TYPE_NAMES.get(name, name) for name in types[1].split(" | ") if name != "null")


def _listed(what: str, names: list[str]) -> str:
    return f" The {what} are {', '.join(names)}." if names else ""


def _choices(shape: inspect.Type, value: Any, keys: Keys) -> tuple[list[str], list[str]]:
    """The keys and the values that are valid at a point in the data."""
    if isinstance(shape, inspect.Metadata):
        return _choices(shape.type, value, keys)
    if isinstance(shape, inspect.UnionType):
        tags = {each.tag: each for each in shape.types if isinstance(each, inspect.StructType) and each.tag}
        if tags and keys == ("type",):
            return [], list(map(str, tags))
        tag = value.get("type") if isinstance(value, dict) else None
        options = [tags[tag]] if isinstance(tag, str) and tag in tags else shape.types
        return max((_choices(each, value, keys) for each in options), key=any)
    if isinstance(shape, inspect.StructType) and isinstance(value, dict):
        fields = {field.encode_name: field.type for field in shape.fields}
        if not keys:
            return list(fields), []
        if keys[0] in fields:
            return _choices(fields[str(keys[0])], value[keys[0]], keys[1:])
    if isinstance(shape, inspect.VarTupleType) and isinstance(value, list) and keys:
        return _choices(shape.item_type, value[int(keys[0])], keys[1:])
    return [], list(map(str, shape.values)) if isinstance(shape, inspect.LiteralType) else []
