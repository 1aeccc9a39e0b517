"""Finds the file that a specifier names, whether that is a source or an asset."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, cast

from archline.graph.paths import join, parent
from archline.languages.protocol import View
from archline.languages.typescript import package_json
from archline.languages.typescript.resolution import importer_of, resolve_specifier
from archline.languages.typescript.roles_and_suffixes import LANGUAGE

# Bundlers allow `loader!` before a specifier, and `?query` or `#fragment` after it.
_DECORATED = re.compile(r"((?:.*!)?)(#?[^?#]*)(.*)", re.DOTALL)


def split_specifier(written: str) -> tuple[str, str, str]:
    """The loaders, the specifier itself, and the query."""
    match = cast(re.Match[str], _DECORATED.fullmatch(written))
    return match[1], match[2], match[3]


def target_of(view: View, path: str, specifier: str, is_required: bool = False) -> str | None:
    """The workspace's file that a specifier in this file leads to. The file itself need not exist."""
    importer, specifier = view.memo(importer_of, path), split_specifier(specifier)[1]
    found = resolve_specifier(view, importer, parent(path), specifier, is_required)
    if found:
        return found.target
    assets = view.memo(_AssetView)
    found = resolve_specifier(cast(View, assets), importer, parent(path), specifier, is_required)
    return assets.behind(found.target) if found and found.target else None


def is_source(path: str) -> bool:
    return path.endswith(LANGUAGE.suffixes)


def is_module_for_node(view: View, path: str) -> bool:
    """Does Node take the file, or what it is compiled to, for an ES module?"""
    if path.endswith((".mjs", ".mts", ".cjs", ".cts")):
        return path.endswith((".mjs", ".mts"))
    return view.memo(package_json.load, view.memo(importer_of, path).package_folder).is_module


def package_of(view: View, path: str) -> str:
    """The folder of a file's package, or else the root. A manifest that has no name makes no package."""
    folders = view.memo(package_json.enclosing, parent(path))
    return next((folder for folder in folders if view.memo(package_json.load, folder).name), "")


class _AssetView:
    """A view in which each asset seems to be a source, `logo.svg` as `logo.svg.ts`.

    The resolver finds only sources. Through this view, its rules for aliases and packages serve assets too.
    """

    def __init__(self, view: View) -> None:
        self._view = view
        self.memo: Callable[..., Any] = cache(lambda query, *arguments: query(self, *arguments))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._view, name)

    def is_file(self, path: str) -> bool:
        return self._view.is_file(path) or self.behind(path) is not None

    def is_folder(self, path: str) -> bool:
        return self._view.is_folder(path) or self._view.text(join(path, "index.json")) is not None

    def behind(self, path: str) -> str | None:
        """The asset that seems to be this source. JSON can be named without its suffix."""
        stem = path.removesuffix(".ts")
        assets = (stem, f"{stem}.json") if stem != path else ()
        return next((asset for asset in assets if self._view.text(asset) is not None), None)
