"""Which crates a package can name. A package is known by its folder, and is None where there is none."""

from archline.languages.protocol import View
from archline.languages.rust import cargo_toml
from archline.languages.rust.meanings import LOST, OUTSIDE, Meaning, Meanings, as_modules
from archline.languages.rust.module_tree import Scope, place_of

BUILT_IN_CRATES = ("std", "core", "alloc", "proc_macro", "test")


def _package(view: View, folder: str | None) -> cargo_toml.Package | None:
    return None if folder is None else view.memo(cargo_toml.package_at, folder)


def is_2015(view: View, folder: str | None) -> bool:
    package = _package(view, folder)
    return package is not None and package.is_2015


def declared(view: View, folder: str | None, name: str) -> Meanings:
    """The crate that the manifest gives this name, if any."""
    return view.memo(_declared_crates, folder).get(name, ())


def _declared_crates(view: View, folder: str | None) -> dict[str, Meanings]:
    crates: dict[str, Meanings] = dict.fromkeys(BUILT_IN_CRATES, OUTSIDE)
    if not (package := _package(view, folder)):
        return crates
    # The product's sense of a name comes last, and wins.
    for each in sorted(package.dependencies, key=lambda each: each.section == cargo_toml.PRODUCT):
        other, name = _package(view, each.folder), cargo_toml.identifier(each.key)
        if other and other.library:
            crates[name if each.is_renamed else other.library.name] = as_modules([Scope(other.library.root)])
        else:
            crates[name] = OUTSIDE if each.folder is None else (Meaning(LOST, Scope(""), name),)
    if package.library:
        crates.setdefault(package.library.name, as_modules([Scope(package.library.root)]))
    return crates


def undeclared(view: View, folder: str | None, name: str) -> Meanings:
    """A library of the same workspace, which the manifest should have listed. With no manifest, any."""
    if folder is None or not _package(view, folder):
        roots = view.memo(_every_library)
    else:
        top = view.memo(cargo_toml.workspace_of, folder)
        roots = {} if top is None else view.memo(_libraries_in, top)
    return as_modules([Scope(roots[name])]) if name in roots else OUTSIDE


def _libraries_in(view: View, top: str) -> dict[str, str]:
    packages = (_package(view, each) for each in view.memo(cargo_toml.members_of, top))
    return {each.library.name: each.library.root for each in packages if each and each.library}


def _every_library(view: View) -> dict[str, str]:
    """Those whose name no other has."""
    roots: dict[str, list[str]] = {}
    for path in view.named("lib.rs"):
        roots.setdefault(view.memo(place_of, path).name, []).append(path)
    return {name: paths[0] for name, paths in roots.items() if len(paths) == 1}
