"""Finds the module at a place, or behind a subpath of a package in the workspace."""

from collections.abc import Iterable

from msgspec import Struct

from archline.graph.paths import join
from archline.languages.protocol import View
from archline.languages.typescript import (
    build_outputs,
    package_json,
    suffix_lookup,
    tsconfig,
)
from archline.languages.typescript.suffix_lookup import workspace_paths
from archline.languages.typescript.tsconfig import TsConfig


class ResolvedSpecifier(Struct, frozen=True, gc=False):
    """A `Link` less its position and names, so that files can share it."""

    module: str
    target: str | None = None
    unresolved: bool = False


def package_entries(view: View, package_folder: str) -> list[str]:
    """The files that an import of the package, or of a subpath that it names in full, leads to."""
    package = view.memo(package_json.load, package_folder)
    subpaths = [each for each in package.exports if "*" not in each] or ["."] * bool(package.entries)
    found = (
        exported_module(view, package_folder, each, ("import", "node"), tsconfig.DEFAULTS)
        for each in subpaths
    )
    return [view.real(each.target) for each in found if each and each.target]


def exported_module(
    view: View, package_folder: str, subpath: str, conditions: tuple[str, ...], config: TsConfig
) -> ResolvedSpecifier | None:
    """Resolve a subpath of a package that is in the workspace."""
    package = view.memo(package_json.load, package_folder)
    found = through_subpaths(view, package_folder, package.exports, subpath, conditions, config)
    written = package_json.targets(package.exports, subpath, None)
    if package.exports and config.resolution not in ("node", "node10"):  # Those two ignore `exports`.
        if subpath == "." and written and not all(map(suffix_lookup.is_asset, written)):
            return _or_main_source(view, package_folder, found)
        return found
    if found:
        return found
    if subpath == ".":
        return _or_main_source(
            view, package_folder, _entry(view, package_folder, package.entries or ["index"], config)
        )
    typed = package_json.targets(package.typed_paths, subpath[2:], None)
    return _entry(view, package_folder, [subpath, *typed, f"src/{subpath}"], config)


def _or_main_source(
    view: View, package_folder: str, found: ResolvedSpecifier | None
) -> ResolvedSpecifier | None:
    if found and not build_outputs.is_output(package_folder, found.module):
        return found
    return _to_file(build_outputs.main_source(view, package_folder)) or found


def through_subpaths(
    view: View,
    package_folder: str,
    subpaths: package_json.SubpathMap,
    subpath: str,
    conditions: tuple[str, ...],
    config: TsConfig,
) -> ResolvedSpecifier | None:
    """Resolve a subpath through `exports` or `imports`.

    If the conditions that hold lead to no source, all are tried, since a build may turn on one such as
    `source`.
    """
    found = _entry(view, package_folder, package_json.targets(subpaths, subpath, conditions), config)
    if found and not build_outputs.is_output(package_folder, found.module):
        return found
    return _entry(view, package_folder, package_json.targets(subpaths, subpath, None), config) or found


def _entry(
    view: View, package_folder: str, written: Iterable[str], config: TsConfig
) -> ResolvedSpecifier | None:
    """The first of a manifest's entries that leads to a source, else to a built or declaration file."""
    found = []
    for place in workspace_paths(view, package_folder, written):
        there = _module(view, place, config, False, has_entries=False)
        if target := build_outputs.source_of(view, there or place) or there:
            found.append(suffix_lookup.implementation(view, target))
    return _to_file(
        min(
            found,
            key=lambda each: (
                build_outputs.is_output(package_folder, each),
                suffix_lookup.is_declaration(each),
            ),
            default=None,
        )
    )


def first_module(
    view: View, places: list[str], config: TsConfig, is_folder: bool = False
) -> ResolvedSpecifier | None:
    return _first(
        _module(view, place.rstrip("/"), config, is_folder or place.endswith("/")) for place in places
    )


def first_source(view: View, built: list[str]) -> ResolvedSpecifier | None:
    return _first(build_outputs.source_of(view, place.rstrip("/")) for place in built)


def _first(targets: Iterable[str | None]) -> ResolvedSpecifier | None:
    return _to_file(next(filter(None, targets), None))


def _module(view: View, path: str, config: TsConfig, is_folder: bool, has_entries: bool = True) -> str | None:
    """A file, else a folder's entry or index."""
    if not is_folder and (found := suffix_lookup.source_file(view, path, config.module_suffixes)):
        return found
    if not path or view.is_folder(path):
        if has_entries and view.is_file(join(path, package_json.MANIFEST)):
            package_folder = view.real(path)
            if entry := _entry(
                view, package_folder, view.memo(package_json.load, package_folder).entries, config
            ):
                return entry.target
        index = join(path, "index")
        source = suffix_lookup.source_file(view, index, config.module_suffixes)
        if found := source or suffix_lookup.bundled_file(view, index):
            return found
    return None if is_folder else suffix_lookup.bundled_file(view, path)


def missing_module(view: View, module: str, places: list[str]) -> ResolvedSpecifier | None:
    """An unresolved specifier. None if it names an asset, a file that SvelteKit generates, or other data."""
    if (
        suffix_lookup.is_asset(module)
        or module.endswith(("$types", "$types.js"))
        or any(map(suffix_lookup.is_asset, places))
    ):
        return None
    for place in (each.rstrip("/") for each in places):
        others = (place, f"{place}.json", join(place, "index.json"))
        if any(view.text(other) is not None for other in others):
            return None  # It is there, and is not a source that we read.
    return ResolvedSpecifier(module, None, True)


def _to_file(target: str | None) -> ResolvedSpecifier | None:
    return ResolvedSpecifier(target, target) if target else None
