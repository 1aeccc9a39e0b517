"""Resolves the imports that name many files at once: `import.meta.glob` and `require.context`."""

import re
from typing import Any, cast

from archline.graph.imports import Import, Link
from archline.graph.paths import join, parent
from archline.languages.globs import matches
from archline.languages.protocol import View
from archline.languages.typescript import path_aliases, tsconfig
from archline.languages.typescript.globs import sources_below, split_pattern
from archline.languages.typescript.resolution import RELATIVE, importer_of
from archline.languages.typescript.suffix_lookup import is_asset, is_declaration, workspace_path
from archline.languages.typescript.summary import GLOB
from archline.languages.typescript.tool_configs.alias import python_pattern

_CHOICE = re.compile(r"[@+]?\(([^()|]*+\|[^()]*+)\)")  # As in `*.(ts|js)`.
_UNKNOWN_FORM = re.compile(r"[!?*+@]\(")


class _CannotTell(Exception):
    """The pattern starts with an unknown alias, or has a form that is not understood."""


def links_of_set(view: View, path: str, site: Import) -> list[Link]:
    """A pattern that finds no source makes no gap, as it may well be for other files."""
    form, *details = cast(tuple[Any, ...], site.extra)
    try:
        found = (
            _globbed(view, path, *details) if form == GLOB else _in_context(view, path, site.module, *details)
        )
    except _CannotTell:
        return [] if is_asset(site.module) else [Link(site, site.module, None, unresolved=True)]
    files = dict.fromkeys(view.real(each) for each in found if not is_declaration(each))
    return [Link(site, file, file) for file in files if file != path]


def folder_named(view: View, path: str, written: str) -> str | None:
    """The folder that the start of a pattern in this file names, also by an alias or from the root."""
    if RELATIVE.match(written):
        return workspace_path(view, parent(path), written)
    importer, inside = view.memo(importer_of, path), f"{written.rstrip('/')}/_"
    if written.startswith("/") or not written:
        places = [workspace_path(view, top, inside[1:]) for top in (importer.home, importer.package_folder)]
    else:
        configs = (view.memo(tsconfig.load, each) for each in importer.configs)
        places = [place for each in configs for place in path_aliases.by_tsconfig(view, each, inside)[0]]
        places += path_aliases.by_settings(view, importer.home, importer.audience, inside).places
        places += path_aliases.by_framework(view, importer.package_folder, inside)
    folders = [parent(place) for place in places if place]
    return next(filter(view.is_folder, folders), next(iter(folders), None))


def _globbed(view: View, path: str, base: str, *patterns: str) -> list[str]:
    found: list[str] = []
    for written in sorted(patterns, key=lambda each: each.startswith("!")):
        pattern = _CHOICE.sub(
            lambda choice: "{" + choice[1].replace("|", ",") + "}", written.removeprefix("!")
        )
        start = parent(split_pattern(pattern.replace("[", "*"))[0])
        rest = pattern[len(start) :].lstrip("/")
        folder = folder_named(view, path, join(base, start) if RELATIVE.match(start) else start)
        if folder is None or _UNKNOWN_FORM.search(rest):
            raise _CannotTell
        if written.startswith("!"):
            folder = "" if pattern.startswith("**") else folder
            found = [each for each in found if not _fits(folder, rest, each)]
        else:
            below = view.memo(sources_below, folder, "/" in rest or "**" in rest)
            found += (each for each in below if _fits(folder, rest, each))
    return found


def _fits(folder: str, pattern: str, path: str) -> bool:
    start = f"{folder}/" if folder else ""
    return path.startswith(start) and matches(pattern, path[len(start) :], has_classes=True)


def _in_context(view: View, path: str, written: str, is_deep: bool, source: str) -> list[str]:
    folder, pattern = folder_named(view, path, written), python_pattern(source)
    if folder is None or pattern is None:
        raise _CannotTell
    below = view.memo(sources_below, folder, is_deep)
    return [each for each in below if pattern.search(f"./{each[len(folder) :].lstrip('/')}")]
