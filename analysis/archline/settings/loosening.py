"""Tells how one folder's settings allow more than they did. A change that only tightens them is not told."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product
from typing import Any

from msgspec.structs import asdict, fields, replace

from archline.settings.keys import Settings
from archline.settings.loaded import FolderSettings
from archline.settings.patterns import parse_layer
from archline.settings.rule_kinds import Interface, Layer, Module, Rule, SettingsTable

# The keys of rules for which more entries, or `true`, allow more. For any other key, less allows more.
_PERMISSIONS = frozenset(
    {"ignore", "exempt", "skip", "importers", "depends_on", "deprecated", "visible_to", "expose"}
    | {"utility", "unchecked"}
)
_WITHOUT_EFFECT = ("name", "reason")

Loosening = tuple[str, str]  # The words in the settings to point at, and a sentence.


def loosened_options(before: Settings, after: Settings) -> Iterator[Loosening]:
    for pattern in _newly_matched(before.exclude, after.exclude):
        yield pattern, f"The settings now exclude {pattern!r}."
    for code in _added(before.disable, after.disable):
        yield code, f"The settings now disable {code}."
    for root in _added(after.source_roots, before.source_roots):
        yield "", f"The settings no longer have the source root {root!r}."
    for role, patterns in asdict(after.roles).items():
        earlier = getattr(before.roles, role)
        if role == "source":  # The one role that is checked in full, so here less allows more.
            when, changed = "no longer", _newly_matched(patterns, earlier)
        else:
            when, changed = "now", _newly_matched(earlier, patterns)
        for pattern in changed:
            yield pattern, f"The settings {when} count {pattern!r} as {role}."
    for kind in _added(after.inference.kinds, before.inference.kinds):
        yield "kinds", f"The settings no longer call {kind} imports upward."
    was, now = before.inference.findings, after.inference.findings
    if was != now and (was == "all" or now == "new") and not (now is None and not after.rules):
        yield "findings", "The settings no longer have a plain check infer every finding."


def loosened_rules(before: FolderSettings, after: FolderSettings) -> Iterator[tuple[str, Loosening]]:
    """Each with the name of its rule."""
    present = {declared.rule.name: declared for declared in after.rules}
    for declared in before.rules:
        old, new = declared.rule, present.get(declared.rule.name)
        if new and type(new.rule) is type(old):
            for words, change in _changes(old, new.rule):
                yield old.name, (words, f"The rule {old.name!r} {change}.")
            for package in _added(new.scope.packages, declared.scope.packages):
                yield old.name, ("", f"The rule {old.name!r} no longer reads {package!r}.")
        elif not any(_is_as_strict(each.rule, old) for each in after.rules):
            yield old.name, ("", f"The rule {old.name!r} is gone.")


def _is_as_strict(new: Rule, old: Rule) -> bool:
    """If so, the old rule was only given another name."""
    return type(new) is type(old) and not any(_changes(old, new))


def _changes(old: SettingsTable, new: SettingsTable) -> Iterator[Loosening]:
    """Of a rule, or of a table inside one. Each sentence lacks its subject."""
    for field in fields(old):
        key, was, now = field.encode_name, getattr(old, field.name), getattr(new, field.name)
        permits = field.name in _PERMISSIONS
        if was == now or field.name in _WITHOUT_EFFECT:
            continue
        if field.name == "layers":
            for lower, upper in sorted(_banned_pairs(was) - _banned_pairs(now))[:1]:
                yield key, f"now lets {lower!r} import {upper!r}"
        elif isinstance(was, tuple) and was and isinstance(was[0], Module | Interface):
            yield from _table_changes(was, now)
        elif isinstance(was, tuple) and isinstance(now, tuple):
            for entry in _added(was, now) if permits else _added(now, was):
                yield (
                    (entry, f"has {entry!r} added to `{key}`")
                    if permits
                    else (key, f"has {entry!r} taken from `{key}`")
                )
        elif now is None:
            yield "", f"no longer has `{key}`"
        elif was is not None and (isinstance(now, str) or (now > was) == permits):
            yield key, f"has `{key}` changed from {_as_toml(was)} to {_as_toml(now)}"


def _table_changes(
    old: Sequence[Module | Interface], new: Sequence[Module | Interface]
) -> Iterator[Loosening]:
    """A table is compared for each module that it names, as tables can be split and joined."""
    present = dict(_by_module(new))
    for name, table in _by_module(old):
        if name not in present:
            yield (
                "",
                f"no longer has {'the module' if isinstance(table, Module) else 'an interface for'} {name!r}",
            )
        else:
            yield from (
                (words, f"{change}, for {name!r}") for words, change in _changes(table, present[name])
            )


def _by_module(tables: Sequence[Module | Interface]) -> Iterator[tuple[str, Module | Interface]]:
    for table in tables:
        if isinstance(table, Module):
            yield from ((path, replace(table, paths=())) for path in table.paths)
        else:
            audience = "".join(f", seen by {name}" for name in table.visible_to or ())
            yield from ((module + audience, replace(table, modules=())) for module in table.modules)


def _banned_pairs(written: Sequence[str | Layer]) -> set[tuple[str, str]]:
    """Each importer with a module that these layers keep it from importing."""
    layers = [parse_layer(layer) for layer in written]
    upward = (
        pair for upper, lower in combinations(layers, 2) for pair in product(lower.modules, upper.modules)
    )
    sideways = (pair for layer in layers if layer.independent for pair in permutations(layer.modules, 2))
    return {(importer, imported) for importer, imported in (*upward, *sideways)}


def _newly_matched(before: Sequence[str], after: Sequence[str]) -> list[str]:
    """What a list in the syntax of `.gitignore` may match that it did not, as patterns without their `!`.

    The last match decides. So a `!` pattern is lost if it is deleted, or moved before one that it overruled.
    """

    def overruled(negation: str, patterns: Sequence[str]) -> set[str]:
        end = max(index for index, each in enumerate(patterns) if each == negation)
        return {each for each in patterns[:end] if not each.startswith("!")}.difference(patterns[end:])

    def is_lost(negation: str) -> bool:
        if negation not in after:
            return True
        freed = overruled(negation, before) - overruled(negation, after)
        return not freed.isdisjoint(after)

    return [
        *(each for each in _added(before, after) if not each.startswith("!")),
        *(each[1:] for each in before if each.startswith("!") and is_lost(each)),
    ]


def _added(before: Sequence[Any], after: Sequence[Any]) -> list[Any]:
    return [entry for entry in after if entry not in before]


def _as_toml(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else repr(value)
