"""Reads `Cargo.toml`: a package's crates and dependencies, and the workspace that it belongs to."""

import re
import tomllib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from msgspec import Struct

from archline.graph.paths import ancestors, basename, is_within, join, normalised, parent
from archline.languages.manifests import manifest_text
from archline.languages.protocol import View
from archline.languages.rust.roles_and_suffixes import MANIFEST

Table = dict[str, Any]
PRODUCT, DEVELOPMENT, BUILD = "dependencies", "dev-dependencies", "build-dependencies"
_TARGET_FOLDERS = {"bin": "src/bin", "test": "tests", "example": "examples", "bench": "benches"}


class Dependency(Struct, frozen=True):
    key: str  # As the manifest lists it.
    section: str
    folder: str | None  # Of its package, unless that comes from outside.
    is_renamed: bool


class Crate(Struct, frozen=True):
    """What Cargo calls a target."""

    root: str
    kind: str  # "lib", "bin", "test", "example", "bench" or "build".
    name: str


class Package(Struct, frozen=True):
    name: str
    folder: str
    is_2015: bool  # In that edition, the path of a `use` starts at the crate's root.
    library: Crate | None
    dependencies: tuple[Dependency, ...]


def identifier(name: str) -> str:
    return name.replace("-", "_")


def document(view: View, folder: str) -> Table:
    path = join(folder, MANIFEST)
    if not view.is_file(path):
        return {}
    try:
        manifest = tomllib.loads(manifest_text(view, path))
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        _complain(view, folder, f"This file is not valid TOML: {error}", int(line[1]) if line else 1)
        return {}
    if view.text(path) and "workspace" not in manifest and not _string(table_at(manifest, "package"), "name"):
        _complain(view, folder, "This file has neither a `name` under [package] nor a [workspace]", 1)
    return manifest


def _complain(view: View, folder: str, message: str, line: int) -> None:
    """Among tests, a manifest that no workspace lists is an input, and may be broken on purpose."""
    if "tests" not in folder.split("/") or any(
        _is_listed(view, top, folder, True) for top in ancestors(folder)
    ):
        view.complain(join(folder, MANIFEST), message, line)


def table_at(table: Table, *keys: str) -> Table:
    for key in keys:
        table = found if isinstance(found := table.get(key), dict) else {}
    return table


def _string(table: Table, key: str) -> str | None:
    return found if isinstance(found := table.get(key), str) else None


def _list(table: Table, key: str, kind: type) -> list[Any]:
    return (
        [each for each in found if isinstance(each, kind)]
        if isinstance(found := table.get(key), list)
        else []
    )


def _path(view: View, folder: str, relative: str | None) -> str | None:
    path = None if relative is None else normalised(join(folder, relative.replace("\\", "/")))
    return path and view.real(path)


def workspace_of(view: View, folder: str) -> str | None:
    """The folder of the workspace in which Cargo would look for this package."""
    if (given := _string(table_at(view.memo(document, folder), "package"), "workspace")) is not None:
        return _path(view, folder, given)
    for top in (folder, *ancestors(folder)):
        if isinstance(workspace := view.memo(document, top).get("workspace"), dict):
            excluded = (_path(view, top, each) for each in _list(workspace, "exclude", str))
            if not any(each and is_within(folder, each) for each in excluded) or _is_listed(
                view, top, folder, False
            ):
                return top
    return None


def _is_listed(view: View, top: str, folder: str, by_glob: bool) -> bool:
    listed = _list(table_at(view.memo(document, top), "workspace"), "members", str)
    patterns = [each for pattern in listed if (each := normalised(join(top, pattern))) is not None]
    return any(
        fnmatchcase(folder, each) and ("**" in each or each.count("/") == folder.count("/"))
        if by_glob
        else each == folder
        for each in patterns
    )


def members_of(view: View, top: str) -> tuple[str, ...]:
    """The folders of a workspace's packages: those that it lists, and those inside it that they depend on."""
    inside = {
        folder: package
        for folder in map(parent, view.named(MANIFEST))
        if view.memo(workspace_of, folder) == top and (package := view.memo(package_at, folder))
    }
    members = [folder for folder in inside if folder == top or _is_listed(view, top, folder, True)]
    for folder in members:
        needed = {each.folder for each in inside[folder].dependencies}
        members += sorted((inside.keys() & needed).difference(members))
    return tuple(sorted(members))


def package_at(view: View, folder: str) -> Package | None:
    manifest = view.memo(document, folder)
    package = table_at(manifest, "package")
    if not (name := _string(package, "name")):
        return None
    top = view.memo(workspace_of, folder)
    top = folder if top is None else top
    edition = package.get("edition", "2015")
    if isinstance(edition, dict):
        edition = table_at(view.memo(document, top), "workspace", "package").get("edition")
    lib = table_at(manifest, "lib")
    root = _path(view, folder, _string(lib, "path") or "src/lib.rs")
    library = Crate(root, "lib", identifier(_string(lib, "name") or name)) if root else None
    is_there = library and view.is_file(library.root)
    return Package(
        name,
        folder,
        edition == "2015",
        library if is_there else None,
        tuple(_dependencies(view, folder, top)),
    )


def dependency_entries(manifest: Table) -> Iterator[tuple[str, str, Table]]:
    """The section, key and details of each dependency, for every platform."""
    platforms = (table_at(manifest, "target", name) for name in table_at(manifest, "target"))
    for holder in (manifest, *platforms):
        for section in (PRODUCT, DEVELOPMENT, BUILD):
            entries = table_at(holder, section) or table_at(holder, identifier(section))
            yield from ((section, key, table_at(entries, key)) for key in entries)


def _dependencies(view: View, folder: str, top: str) -> Iterator[Dependency]:
    shared = view.memo(document, top)
    for section, key, own in dependency_entries(view.memo(document, folder)):
        is_inherited = own.get("workspace") is True
        details = table_at(shared, "workspace", PRODUCT, key) if is_inherited else own
        renamed = _string(details, "package")
        place = _path(view, top if is_inherited else folder, _string(details, "path"))
        if "path" not in details:
            source = _string(details, "git") or _string(details, "registry") or "crates-io"
            place = _path(view, top, _string(table_at(shared, "patch", source, renamed or key), "path"))
        yield Dependency(key, section, place, renamed is not None)


def crates_at(view: View, folder: str) -> tuple[Crate, ...]:
    """The library first. Without a usable manifest, they are where Cargo would look by default."""
    manifest, package = view.memo(document, folder), view.memo(package_at, folder)
    name = identifier(package.name if package else basename(folder) or "crate")
    library = package.library if package else Crate(join(folder, "src/lib.rs"), "lib", name)
    crates = [library, Crate(join(folder, "src/main.rs"), "bin", name)]
    for kind, place in _TARGET_FOLDERS.items():
        for target in _list(manifest, kind, dict):
            if root := _path(view, folder, _string(target, "path")):
                crates.append(Crate(root, kind, identifier(_string(target, "name") or name)))
        for child in view.children(join(folder, place)):
            root = join(folder, f"{place}/{child}" if child.endswith(".rs") else f"{place}/{child}/main.rs")
            crates.append(Crate(root, kind, identifier(child.removesuffix(".rs"))))
    if script := _path(view, folder, _string(table_at(manifest, "package"), "build") or "build.rs"):
        crates.append(Crate(script, "build", "build"))
    by_root: dict[str, Crate] = {}
    for crate in crates:
        if crate and crate.root.endswith(".rs") and view.is_file(crate.root):
            by_root.setdefault(crate.root, crate)
    return tuple(by_root.values())
