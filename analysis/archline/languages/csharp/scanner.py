"""Finds what a C# file declares and what it uses."""

import re
from collections.abc import Iterable
from functools import partial
from typing import cast

from archline.graph.imports import Import
from archline.languages.csharp.conditional_code import variants, with_all_branches
from archline.languages.csharp.declaration_walker import GLOBAL, DeclarationWalker
from archline.languages.csharp.error_recovery import first_namespace, outer_types, repaired, with_usings_ended
from archline.languages.generated import C_LIKE_OPENING, has_banner
from archline.languages.name_lookup import summary
from archline.languages.protocol import Facts
from archline.languages.syntax import Source, grammar

FAMILY = "dotnet"
# The keys of the files that have global usings, and of those that show internal types to other projects.
GLOBAL_USINGS_KEY = f"{FAMILY} global usings"
FRIENDS_KEY = f"{FAMILY} friends"

_GENERATED_NAME = re.compile(r"\.(?:g|g\.i|generated|designer)\.cs$", re.IGNORECASE)


def scan(path: str, text: str) -> Facts:
    sources, is_broken = _sources(path, with_usings_ended(text))
    walkers = [_walked(f"{path}#{n}", source, text, is_broken) for n, source in enumerate(sources)]
    usings = {site: row for walker in walkers for row, site in walker.usings}
    types = _merged(row for walker in walkers for row in walker.types)
    if is_broken:
        # Its users keep their edges while a declaration is half typed.
        declared = {name for name, *_ in types}
        types += [row for row in outer_types(text) if row[0] not in declared]
    members = tuple(dict.fromkeys(row for walker in walkers for row in walker.members))
    homes = {row[3] for row in types if "/" not in row[0]}
    package = min(homes) if len(homes) == 1 else ""
    rows = tuple((name, flags, bases, "" if package else home) for name, flags, bases, home in types)
    file_summary: summary.Summary = ((package, tuple(usings.values()), rows), members)
    namespaces = homes.union(*(walker.namespaces for walker in walkers))
    keys = {*summary.provided_keys(FAMILY, file_summary), *_namespace_keys(namespaces)}
    if any(flags & GLOBAL for _, _, flags in usings.values()):
        keys.add(GLOBAL_USINGS_KEY)
    if "InternalsVisibleTo" in text:
        keys.add(FRIENDS_KEY)
    return Facts(
        (*usings, *_uses(walkers)),
        tuple(dict.fromkeys(comment for source in sources for comment in source.directives())),
        tuple(sorted(keys)),
        file_summary,
        bool(_GENERATED_NAME.search(path)) or has_banner(text, C_LIKE_OPENING),
        is_marker=bool(types) and all(name.endswith("Attribute") for name, *_ in types),
    )


def scope_of(use: Import) -> str:
    return cast(summary.UseExtra, use.extra)[0]


def _sources(path: str, text: str) -> tuple[list[Source], bool]:
    """Mostly one, which has every branch of each `#if`. With them, whether the text needed repair."""
    language, joined = grammar("tree_sitter_c_sharp"), with_all_branches(text)
    if not (whole := Source(language, path, joined)).has_error:
        return [whole], False
    sources, is_broken = [], False
    for number, variant in enumerate(variants(text)):
        name = f"{path}#{number}" if number else path
        source = whole if variant == joined else Source(language, name, variant)
        if source.has_error:
            source, is_broken = repaired(variant, partial(Source, language, name)), True
        sources.append(source)
    return sources, is_broken


def _walked(key: str, source: Source, text: str, is_broken: bool) -> DeclarationWalker:
    walker = DeclarationWalker(source)
    walker.walk_file(key)
    if is_broken and not walker.namespaces and (namespace := first_namespace(text)):
        walker = DeclarationWalker(source, namespace)
        walker.walk_file(key)
    return walker


def _merged(rows: Iterable[summary.TypeRow]) -> list[summary.TypeRow]:
    """One row for a type that the file declares in parts, or in several branches."""
    merged: dict[tuple[str, str], summary.TypeRow] = {}
    for name, flags, bases, home in rows:
        _, earlier_flags, earlier_bases, _ = merged.get((name, home), (name, flags, (), home))
        merged[name, home] = name, flags & earlier_flags, tuple(dict.fromkeys(earlier_bases + bases)), home
    return list(merged.values())


def _namespace_keys(namespaces: Iterable[str]) -> Iterable[str]:
    """Declaring `A.B` declares `A` too."""
    for namespace in namespaces:
        while namespace:
            yield summary.package_key(FAMILY, namespace)
            namespace, _, last = namespace.rpartition(".")
            yield summary.last_name_key(FAMILY, last)


def _uses(walkers: list[DeclarationWalker]) -> Iterable[Import]:
    if len(walkers) == 1:
        return walkers[0].sites()
    sites = sorted((site for each in walkers for site in each.sites()), key=lambda s: (s.line, s.column))
    firsts: dict[tuple[str, str], Import] = {}
    for site in sites:
        firsts.setdefault((scope_of(site), site.module), site)
    return firsts.values()
