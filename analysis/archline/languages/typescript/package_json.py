"""Reads `package.json`, and finds the folder of the workspace that a package name stands for."""

import re
from collections.abc import Container, Iterator
from typing import Any

from msgspec import Struct

from archline.graph.paths import ancestors, is_within, join, parent
from archline.languages.globs import matches
from archline.languages.protocol import View
from archline.languages.typescript.manifests import (
    OBJECT,
    STRING,
    STRINGS,
    JsonObject,
    Shape,
    as_object,
    best_key,
    check_shapes,
    read_json,
    read_yaml,
    strings,
)
from archline.languages.typescript.suffix_lookup import workspace_path

MANIFEST = "package.json"
_DEPENDENCIES = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
_ENTRIES = ("source", "types", "typings", "main", "module", "svelte", "browser")
_SHAPES: dict[str, Shape] = {
    "name": STRING,
    "main": (str | list[str], "a string"),
    "exports": (str | list[Any] | JsonObject, "a string, a list or an object"),
    "workspaces": (list[str] | dict[str, list[str] | JsonObject], "a list of strings"),
    **dict.fromkeys(("imports", "typesVersions", *_DEPENDENCIES), OBJECT),
}
_LOCK_FILES = ("package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock")
_CATALOG = "catalog:"
_PNPM_WORKSPACE = "pnpm-workspace.yaml"
_LINKS_BY_VERSION = re.compile(r"(?m)^\s*link-workspace-packages\s*=\s*(?:true|deep)")
_BY_PATH = re.compile(r"(?:file|link|portal):(.*)|(?:workspace:)?(\.\.?/.*)")
_BY_ALIAS = re.compile(r"workspace:(@?[^@]+)@.*")
_ONE_MAJOR = re.compile(r"[~^=v]?(\d+)(?:\.[\w.+-]*)?")

# `exports` or `imports`, flattened: for each subpath, its conditions and targets in the order written.
# A target of None (`null`) means that the subpath is not exported under those conditions.
SubpathMap = dict[str, tuple[tuple[tuple[str, ...], str | None], ...]]


class PackageJson(Struct, frozen=True):
    name: str = ""
    version: str = ""
    is_module: bool = False
    entries: tuple[str, ...] = ()
    exports: SubpathMap = {}
    imports: SubpathMap = {}
    typed_paths: SubpathMap = {}  # From `typesVersions`.
    dependencies: dict[str, str] = {}
    dev_only: frozenset[str] = frozenset()  # The names among those that only `devDependencies` has.
    optional: frozenset[str] = frozenset()  # Those that are only peers or optional.
    is_private: bool = False
    workspaces: tuple[str, ...] = ()
    tsconfig: tuple[str, ...] = ()


def load(view: View, folder: str) -> PackageJson:
    content = read_json(view, join(folder, MANIFEST))
    check_shapes(view, join(folder, MANIFEST), content, _SHAPES)
    exports, workspaces = content.get("exports"), content.get("workspaces")
    if exports is not None and not any(key.startswith(".") for key in as_object(exports)):
        exports = {".": exports}
    versions = as_object(content.get("typesVersions"))
    current = (paths for compilers, paths in versions.items() if "<" not in compilers)
    return PackageJson(
        name="".join(strings(content.get("name"))),
        version="".join(strings(content.get("version"))),
        is_module=content.get("type") == "module",
        entries=tuple(entry for field in _ENTRIES for entry in strings(content.get(field))),
        exports=_subpath_map(exports),
        imports=_subpath_map(content.get("imports")),
        typed_paths=_subpath_map(next(current, None)),
        dependencies={
            name: str(wanted)
            for field in _DEPENDENCIES
            for name, wanted in as_object(content.get(field)).items()
        },
        dev_only=frozenset(as_object(content.get("devDependencies"))).difference(
            *(as_object(content.get(field)) for field in _DEPENDENCIES if field != "devDependencies")
        ),
        optional=frozenset(
            name for field in _DEPENDENCIES[:2] for name in as_object(content.get(field))
        ).difference(as_object(content.get("dependencies"))),
        is_private=content.get("private") in (True, "true"),
        workspaces=strings(as_object(workspaces).get("packages", workspaces)),
        tsconfig=strings(content.get("tsconfig")),
    )


def _subpath_map(written: object) -> SubpathMap:
    subpaths = {}
    for key, value in as_object(written).items():
        star = "*" if key.endswith("/") else ""  # The old way to export a folder.
        subpaths[key + star] = tuple(
            (required, target and target + star) for required, target in _leaves(value, ())
        )
    return subpaths


def _leaves(value: object, required: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str | None]]:
    if isinstance(value, dict):
        for condition, inner in value.items():
            yield from _leaves(inner, required if condition == "default" else (*required, condition))
    elif isinstance(value, list):
        for inner in value:
            yield from _leaves(inner, required)
    else:
        yield required, value if isinstance(value, str) else None


def targets(subpaths: SubpathMap, subpath: str, conditions: Container[str] | None) -> list[str]:
    """Where a subpath may lead under these conditions. If they are None, under any."""
    found = []
    if match := best_key(subpaths, subpath):
        for required, target in subpaths[match[0]]:
            if conditions is None or all(condition in conditions for condition in required):
                if target is not None:
                    found.append(target.replace("*", match[1]))
                elif conditions is not None:
                    break
    return found


def split(specifier: str) -> tuple[str, str]:
    """A specifier's package name, and its subpath as `exports` spells it, such as `./dates`."""
    parts = specifier.split("/")
    size = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:size]), "/".join([".", *parts[size:]])


def enclosing(view: View, folder: str) -> tuple[str, ...]:
    """The folders with a `package.json`, from this one up."""
    return tuple(each for each in (folder, *ancestors(folder)) if view.is_file(join(each, MANIFEST)))


def requirement(view: View, folder: str, name: str) -> tuple[str, str] | None:
    """The folder of the nearest package that depends on this name, and the version that it asks for."""
    for package_folder in view.memo(enclosing, folder):
        if (wanted := view.memo(load, package_folder).dependencies.get(name)) is not None:
            return package_folder, wanted
    return None


def is_installed(view: View, folder: str, name: str) -> bool:
    """Does a manifest ask for the package, or a lock file have it as another's dependency?"""
    if requirement(view, folder, name):
        return True
    locks = (view.text(join(top, lock)) or "" for top in view.memo(enclosing, folder) for lock in _LOCK_FILES)
    signs = (f'node_modules/{name}"', *(f"{before}{name}@" for before in " \n'\""))
    return any(sign in lock for lock in locks for sign in signs)


def installation_folders(view: View, folder: str, name: str) -> list[str]:
    """Where Node looks for a package, nearest first, with links followed."""
    places = (workspace_path(view, above, f"node_modules/{name}") for above in (folder, *ancestors(folder)))
    return [place if (real := view.installed(place)) is None else real for place in places if place]


def find(view: View, folder: str, name: str) -> str | None:
    """The folder in the workspace that a package manager would link under this name, if there is one."""
    for package_folder in view.memo(enclosing, folder)[:1]:
        if (own := view.memo(load, package_folder)).name == name and own.exports:
            return package_folder
    dependent, wanted = requirement(view, folder, name) or ("", "*")
    if wanted.startswith(_CATALOG):
        dependent, wanted = _from_catalog(view, dependent, name, wanted.removeprefix(_CATALOG) or "default")
    if by_path := _BY_PATH.fullmatch(wanted):
        place = workspace_path(view, dependent, by_path[1] or by_path[2] or ".")
        return view.real(place) if place is not None and view.is_folder(place) else None
    if by_alias := _BY_ALIAS.fullmatch(wanted):
        name = by_alias[1]
    candidates = view.memo(_packages_named, name)
    for top in (folder, *ancestors(folder)) if candidates else ():
        for package_folder in candidates:
            if is_member(view, top, package_folder) and _satisfies(
                view.memo(load, package_folder).version, wanted
            ):
                return package_folder
    if wanted.startswith("workspace:") and len(candidates) == 1:
        return candidates[0]  # The list of workspaces lies above the folder that was opened.
    return next(filter(view.is_folder, installation_folders(view, folder, name)), None)  # Linked by hand.


def _from_catalog(view: View, folder: str, name: str, catalog: str) -> tuple[str, str]:
    """The folder whose catalog has a version for the name, and that version."""
    for top in (folder, *ancestors(folder)):
        catalogs, links_by_version = view.memo(_catalogs, top)
        if isinstance(wanted := as_object(catalogs.get(catalog)).get(name), str):
            is_local = links_by_version or wanted.startswith("workspace:") or _BY_PATH.fullmatch(wanted)
            return top, wanted if is_local else f"npm:{name}"
    return folder, f"npm:{name}"


def _catalogs(view: View, top: str) -> tuple[JsonObject, bool]:
    """Those of pnpm or Bun by name, and whether a plain version can mean a member of the workspace."""
    if view.is_file(path := join(top, _PNPM_WORKSPACE)):
        content = view.memo(read_yaml, path)
        links_by_version = content.get("linkWorkspacePackages") in ("true", "deep") or bool(
            _LINKS_BY_VERSION.search(view.text(join(top, ".npmrc")) or "")
        )
    else:
        content = read_json(view, join(top, MANIFEST))
        content, links_by_version = content | as_object(content.get("workspaces")), True
    return {"default": content.get("catalog")} | as_object(content.get("catalogs")), links_by_version


def _packages_named(view: View, name: str) -> list[str]:
    return view.memo(_by_name).get(name, [])


def _by_name(view: View) -> dict[str, list[str]]:
    package_folders: dict[str, list[str]] = {}
    for manifest in view.named(MANIFEST):
        if name := view.memo(load, parent(manifest)).name:
            package_folders.setdefault(name, []).append(parent(manifest))
    return package_folders


def is_member(view: View, top: str, package_folder: str) -> bool:
    """Is the package one of the workspaces that the folder `top` declares?"""
    patterns = view.memo(_workspaces, top)
    if not patterns or not is_within(package_folder, top):
        return False
    verdicts = [is_wanted for pattern, is_wanted in patterns if matches(pattern, package_folder)]
    return package_folder == top or (bool(verdicts) and all(verdicts))


def _workspaces(view: View, top: str) -> list[tuple[str, bool]]:
    """The patterns of the packages that are linked below a folder, and whether each adds or removes."""
    written = view.memo(load, top).workspaces if view.is_file(join(top, MANIFEST)) else ()
    if view.is_file(path := join(top, _PNPM_WORKSPACE)):
        written += _listed_packages(view, path, view.memo(read_yaml, path))
    if view.is_file(path := join(top, "lerna.json")) and not written:
        written += _listed_packages(view, path, {"packages": ["packages/*"]} | read_json(view, path))
    places = (
        (workspace_path(view, top, each.removeprefix("!")), not each.startswith("!")) for each in written
    )
    return [(place, is_wanted) for place, is_wanted in places if place is not None]


def _listed_packages(view: View, path: str, content: JsonObject) -> tuple[str, ...]:
    check_shapes(view, path, content, {"packages": STRINGS})
    return strings(content.get("packages"))


def _satisfies(version: str, wanted: str) -> bool:
    """Can the local package be the one wanted? Not if that is an alias, a URL or another major version."""
    asked, held = _ONE_MAJOR.fullmatch(wanted), _ONE_MAJOR.fullmatch(version)
    return asked[1] == held[1] if asked and held else not wanted.startswith(("npm:", "git", "http"))
