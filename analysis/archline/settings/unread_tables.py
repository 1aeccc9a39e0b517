"""Finds the tables of a `pyproject.toml` that are meant for us, but are not read."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any, get_args

from archline.errors import ArchlineError
from archline.settings.keys import Settings
from archline.settings.loaded import Location, Notice
from archline.settings.rule_kinds import Rule
from archline.settings.toml_validation import locate, parse_toml

_OURS = ("tool", "archline")
_RULE_TYPES = [kind.__struct_config__.tag for kind in get_args(Rule)]


def unread_tables(project: Location, in_use: Location | None) -> Iterator[Notice]:
    """`in_use` is where the folder's settings are read from, if it has any.

    Another tool may have a name and keys like ours. So beside those settings, only rules are an error.
    """
    try:
        document = parse_toml(project)
    except ArchlineError:
        return  # As a manifest, it has a finding of its own.
    for keys, table in _tables_like_ours(document):
        has_only_our_keys = bool(table) and table.keys() <= set(Settings.__struct_encode_fields__)
        is_error = _has_our_rules(table) or (has_only_our_keys and not in_use)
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


def _has_our_rules(table: dict[str, Any]) -> bool:
    rules = table.get("rules")
    return isinstance(rules, list) and any(
        isinstance(rule, dict) and rule.get("type") in _RULE_TYPES for rule in rules
    )
