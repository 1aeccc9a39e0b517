"""Finds what a C# file declares and what it uses."""

import re
from collections.abc import Iterable
from typing import cast

from archline.graph.imports import Import
from archline.languages.csharp.conditional_code import has_conditions, variants
from archline.languages.csharp.declaration_scanner import GLOBAL, DeclarationScanner
from archline.languages.generated import C_LIKE_OPENING, has_banner
from archline.languages.name_lookup import summary
from archline.languages.protocol import Facts

FAMILY = "dotnet"
# The keys of the files that have global usings, and of those that show internal types to other projects.
GLOBAL_USINGS_KEY = f"{FAMILY} global usings"
FRIENDS_KEY = f"{FAMILY} friends"

_GENERATED_NAME = re.compile(r"\.(?:g|g\.i|generated|designer)\.cs$", re.IGNORECASE)


def scan(path: str, text: str) -> Facts:
    scanners = _scanners(path, text)
    usings = {site: row for scanner in scanners for row, site in scanner.usings}
    types = _merged(row for scanner in scanners for row in scanner.types)
    members = tuple(dict.fromkeys(row for scanner in scanners for row in scanner.members))
    homes = {row[3] for row in types if "/" not in row[0]}
    package = min(homes) if len(homes) == 1 else ""
    rows = tuple((name, flags, bases, "" if package else home) for name, flags, bases, home in types)
    file_summary: summary.Summary = ((package, tuple(usings.values()), rows), members)
    namespaces = homes.union(*(scanner.namespaces for scanner in scanners))
    keys = {*summary.provided_keys(FAMILY, file_summary), *_namespace_keys(namespaces)}
    if any(flags & GLOBAL for _, _, flags in usings.values()):
        keys.add(GLOBAL_USINGS_KEY)
    if "InternalsVisibleTo" in text:
        keys.add(FRIENDS_KEY)
    return Facts(
        (*usings, *_uses(scanners)),
        tuple(dict.fromkeys(comment for scanner in scanners for comment in scanner.directives())),
        tuple(sorted(keys)),
        file_summary,
        bool(_GENERATED_NAME.search(path)) or has_banner(text, C_LIKE_OPENING),
        is_marker=bool(types) and all(name.endswith("Attribute") for name, *_ in types),
        # Some choices of branches are never built together, so one sound variant is enough.
        has_syntax_error=all(scanner.errors for scanner in scanners),
    )


def scope_of(use: Import) -> str:
    return cast(summary.UseExtra, use.extra)[0]


def _scanners(path: str, text: str) -> list[DeclarationScanner]:
    """Mostly one, which has every branch of each `#if`."""
    whole = DeclarationScanner(path, text)
    if not (whole.errors and has_conditions(text)):
        return [whole]
    return [DeclarationScanner(f"{path}#{number}", variant) for number, variant in enumerate(variants(text))]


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


def _uses(scanners: list[DeclarationScanner]) -> Iterable[Import]:
    if len(scanners) == 1:
        return scanners[0].sites()
    sites = sorted((site for each in scanners for site in each.sites()), key=lambda s: (s.line, s.column))
    firsts: dict[tuple[str, str], Import] = {}
    for site in sites:
        firsts.setdefault((scope_of(site), site.module), site)
    return firsts.values()
