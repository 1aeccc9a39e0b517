"""Follows `mod` declarations from the root of each crate, to find which module each file is."""

import posixpath
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from archline.graph.imports import Role
from archline.graph.paths import ancestors, basename, join, normalised, parent
from archline.languages.protocol import View
from archline.languages.rust import summary
from archline.languages.rust.cargo_toml import Crate, crates_at, identifier, package_at
from archline.languages.rust.roles_and_suffixes import MANIFEST

_ROOT_NAMES = ("lib.rs", "main.rs")


class Scope(Struct, frozen=True, gc=False, cache_hash=True):
    file: str
    name: str = ""


class Submodule(NamedTuple):
    """A declaration with its file, if that exists."""

    scope: str
    name: str  # "" for `include!`.
    file: str | None
    bits: int
    written: str  # The first of its paths.


class Place(Struct, frozen=True):
    """Where a file stands. If several crates have it, all but `roots` and `parents` tell of the first."""

    package: str | None  # Its folder.
    roots: tuple[str, ...]
    parents: tuple[Scope, ...]
    name: str  # Dotted, as rules know the module. "" in a crate that is no part of the product.
    owns_folder: bool = True  # Its modules' files lie beside it, and not in a folder of its name.
    is_for_tests: bool = False  # It is declared under `#[cfg(test)]`.
    is_included: bool = False  # It is no module, but part of its parent's text.
    keeps_macros: bool = False  # Its macros stay in scope in its parent.


def submodules(view: View, path: str, owns_folder: bool) -> tuple[Submodule, ...]:
    found = []
    for scope, name, paths, bits in summary.summary_of(view, path)[1]:
        start = parent(path) if owns_folder or bits & summary.BESIDE_FILE else path.removesuffix(".rs")
        files = (normalised(posixpath.join(start, each)) for each in paths)
        file = next(
            (view.real(each) for each in files if each and each.endswith(".rs") and view.is_file(each)), None
        )
        found.append(Submodule(scope, name, file, bits, paths[0] if paths else ""))
    return tuple(found)


def _tree(view: View, root: str, package: str | None, name: str) -> dict[str, Place]:
    places = {root: Place(package, (root,), (), name)}
    waiting = [root]
    for path in waiting:
        above = places[path]
        for scope, child, file, bits, _ in view.memo(submodules, path, above.owns_folder):
            if file is None:
                continue
            place = Place(
                package,
                above.roots,
                (Scope(path, scope),),
                above.name and dotted(above.name, scope, child),
                bool(bits & summary.HAS_PATH) or basename(file) == "mod.rs",
                above.is_for_tests or bool(bits & summary.FOR_TESTS),
                not child,
                bool(bits & summary.MACRO_USE),
            )
            if file not in places:
                waiting.append(file)
                places[file] = place
            elif file != root:
                places[file] = _merged(places[file], place)
    return places


def dotted(*names: str) -> str:
    """Joins names of modules and scopes. Blocks have no name."""
    parts = (part for name in names for part in name.split("::"))
    return ".".join(part for part in parts if part and not summary.is_block(part))


def _merged(first: Place, other: Place) -> Place:
    """A test that borrows a file of the product does not change what the file means."""
    if first.name and not other.name:
        return first
    return replace(
        first,
        roots=tuple(dict.fromkeys(first.roots + other.roots)),
        parents=tuple(dict.fromkeys(first.parents + other.parents)),
        is_for_tests=first.is_for_tests and other.is_for_tests,
    )


def _name_of(crate: Crate, crates: tuple[Crate, ...], package: str) -> str:
    """The modules of a package's main program go by the package's name, as those of its library mostly do."""
    if crate.kind != "bin":
        return crate.name if crate.kind == "lib" else ""
    return (
        package if crate == crates[0] or crate.root.endswith("src/main.rs") else f"{package}.bin.{crate.name}"
    )


def _places_in_package(view: View, folder: str) -> dict[str, Place]:
    places: dict[str, Place] = {}
    crates, package = view.memo(crates_at, folder), view.memo(package_at, folder)
    for crate in crates:
        name = _name_of(crate, crates, identifier(package.name) if package else crate.name)
        for path, place in view.memo(_tree, crate.root, folder, name).items():
            places[path] = _merged(places[path], place) if path in places else place
    return places


def _borrowed_places(view: View) -> dict[str, Place]:
    """Of the files that a package takes from outside its own folder."""
    folders = [folder for folder in map(parent, view.named(MANIFEST)) if folder]
    return {
        path: place
        for folder in reversed(folders)
        for path, place in view.memo(_places_in_package, folder).items()
        if not path.startswith(f"{folder}/")
    }


def _packages_above(view: View, folder: str) -> tuple[str, ...]:
    return tuple(each for each in (folder, *ancestors(folder)) if view.is_file(join(each, MANIFEST)))


def place_of(view: View, path: str) -> Place:
    packages = view.memo(_packages_above, parent(path))
    for folder in packages:
        if place := view.memo(_places_in_package, folder).get(path):
            return place
    return view.memo(_borrowed_places).get(path) or _usual_place(
        view, path, packages[0] if packages else None
    )


def _usual_place(view: View, path: str, package: str | None) -> Place:
    """For a file that no package reaches: another tool builds it, a macro declares it, or it is new.

    It counts as a root too, since some other tool may compile it as one.
    """
    name, folder = basename(path), parent(path)
    if name in _ROOT_NAMES:
        home = parent(folder) if basename(folder) == "src" else folder
        return Place(package, (path,), (), identifier(basename(home)) or "crate")
    for root in (join(above, each) for above in ancestors(path) for each in _ROOT_NAMES):
        if package is None and view.is_file(root):
            crate = _usual_place(view, root, None).name
            if place := view.memo(_tree, root, None, crate).get(path):
                return place
    module = folder if name == "mod.rs" else path.removesuffix(".rs")
    above = parent(module)
    for owner in (join(above, "mod.rs"), f"{above}.rs", *(join(above, each) for each in _ROOT_NAMES)):
        if module and view.is_file(owner):
            outer = view.memo(place_of, owner)
            own_name = outer.name and f"{outer.name}.{basename(module)}"
            return Place(
                outer.package,
                (*outer.roots, path),
                (Scope(owner),),
                own_name,
                name == "mod.rs",
                outer.is_for_tests,
            )
    return Place(package, (path,), (), "")


def module_name(view: View, path: str) -> str:
    place = view.memo(place_of, path)
    is_main = not place.parents and basename(path) == "main.rs" and "." not in place.name
    return f"{place.name}.main" if is_main and place.name else place.name or path


def role_of(view: View, path: str) -> Role | None:
    """For a file that is declared under `#[cfg(test)]`, or is only in test crates or the build script."""
    place = view.memo(place_of, path)
    if place.is_for_tests:
        return Role.TEST
    if place.name or place.package is None:
        return None
    kinds = set(map(view.memo(_kinds_of_crates, place.package).get, place.roots))
    return Role.TEST if kinds == {"test"} else Role.AUXILIARY if kinds == {"build"} else None


def _kinds_of_crates(view: View, folder: str) -> dict[str, str]:
    return {crate.root: crate.kind for crate in view.memo(crates_at, folder)}


def parents_of(view: View, scope: Scope) -> tuple[Scope, ...]:
    if scope.name:
        return (Scope(scope.file, summary.outer_scope(scope.name)),)
    return view.memo(place_of, scope.file).parents


def lineage(view: View, scope: Scope) -> tuple[Scope, ...]:
    """The scope, and all that hold it, nearest first."""
    found = [scope]
    for each in found:
        found += [above for above in parents_of(view, each) if above not in found]
    return tuple(found)
