"""Finds the tables of a `pyproject.toml` that are meant for us, but are not read."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

import msgspec

from archline.errors import ArchlineError
from archline.settings.keys import Settings
from archline.settings.loaded import Location, Notice
from archline.settings.toml_validation import locate, parse_toml

_OURS = ("tool", "archline")
_COMMON_KEYS = {"disable", "exclude", "source-roots"}  # Many tools have these.


def unread_tables(project: Location, in_use: Location | None) -> Iterator[Notice]:
    """`in_use` is where the folder's settings are read from, if it has any."""
    try:
        document = parse_toml(project)
    except ArchlineError:
        return  # As a manifest, it has a finding of its own.
    for keys, table in _tables_like_ours(document):
        # Beside settings that are read, a table may be a leftover. But its rules would seem to be kept.
        is_error = _is_surely_ours(keys[-1], table) and (bool(table.get("rules")) or not in_use)
        if keys != _OURS:
            yield Notice(
                locate(project, keys), "This is not read. The table is named 'tool.archline'.", is_error
            )
        elif in_use and in_use.path != project.path:
            yield Notice(
                locate(project, keys), f"This is not read, as {in_use.path.name} comes first.", is_error
            )


def _tables_like_ours(document: dict[str, Any]) -> Iterator[tuple[tuple[str, ...], dict[str, Any]]]:
    holders: dict[tuple[str, ...], Any] = {(): document}
    holders |= {(key,): value for key, value in document.items() if _is_like(key, "tool", 0.75)}
    for above, holder in holders.items():
        for key, table in holder.items() if isinstance(holder, dict) else ():
            if isinstance(table, dict) and _is_like(key, "archline", 0.85):
                yield (*above, key), table


def _is_like(key: str, name: str, cutoff: float) -> bool:
    return bool(get_close_matches(key.lower(), [name], cutoff=cutoff))


def _is_surely_ours(name: str, table: dict[str, Any]) -> bool:
    """One with only a name like ours, such as `archlint`, may be another tool's. Its keys then decide."""
    if "".join(filter(str.isalpha, name.lower())) == "archline":
        return bool(table)
    has_our_rules = bool(rules := table.get("rules")) and _is_valid({"rules": rules})
    return has_our_rules or (_is_valid(table) and any(table[key] for key in table.keys() - _COMMON_KEYS))


def _is_valid(table: dict[str, Any]) -> bool:
    try:
        msgspec.convert(table, Settings)
    except msgspec.ValidationError:
        return False
    return True
