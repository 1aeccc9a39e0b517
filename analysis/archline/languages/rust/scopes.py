"""What each scope declares and imports, and which crates it can name."""

from msgspec import Struct

from archline.languages.protocol import View
from archline.languages.rust import manifests, summary
from archline.languages.rust.module_tree import Scope, Submodule, place_of, submodules

BUILT_IN_CRATES = ("std", "core", "alloc", "proc_macro", "test")


class Contents(Struct):
    """Of one scope. Nothing changes it once it is built."""

    items: dict[str, int] = {}
    uses: dict[str, list[summary.Use]] = {}  # By the name that they bind, or GLOB.
    modules: dict[str, list[Submodule]] = {}  # Those with files of their own. Included files are under "".
    is_open: bool = False  # A macro may add names that are not listed.


def contents_of(view: View, scope: Scope) -> Contents:
    return view.memo(_scopes_in, scope.file).get(scope.name) or Contents()


def _scopes_in(view: View, path: str) -> dict[str, Contents]:
    scopes = {}
    for name, items, uses, is_open in summary.summary_of(view, path)[0]:
        contents = scopes[name] = Contents(dict(items), is_open=is_open)
        for use in uses:
            contents.uses.setdefault(use[0], []).append(use)
    for module in view.memo(submodules, path, view.memo(place_of, path).owns_folder):
        scopes[module.scope].modules.setdefault(module.name, []).append(module)
    return scopes


def declared_crates(view: View, folder: str | None) -> dict[str, str | None]:
    """The names that a package's manifest gives to crates, each with its root if that is in the workspace."""
    crates: dict[str, str | None] = dict.fromkeys(BUILT_IN_CRATES)
    if folder is None or not (package := view.memo(manifests.package_at, folder)):
        return crates
    # The product's sense of a name comes last, and wins.
    for each in sorted(package.dependencies, key=lambda each: each.section == manifests.PRODUCT):
        other = None if each.folder is None else view.memo(manifests.package_at, each.folder)
        library = other.library if other else None
        name = library.name if library and not each.is_renamed else manifests.identifier(each.key)
        crates[name] = library.root if library else None
    if package.library:
        crates.setdefault(package.library.name, package.library.root)
    return crates


def lost_crates(view: View, folder: str | None) -> frozenset[str]:
    """The dependencies whose path leads into the workspace, and to no library there."""
    package = None if folder is None else view.memo(manifests.package_at, folder)
    return frozenset(
        manifests.identifier(each.key)
        for each in (package.dependencies if package else ())
        if each.folder is not None
        and not ((other := view.memo(manifests.package_at, each.folder)) and other.library)
    )


def neighbouring_crates(view: View, folder: str | None) -> dict[str, str]:
    """The roots of the libraries that a package could declare, by name. With no package, all."""
    if folder is None or view.memo(manifests.package_at, folder) is None:
        return view.memo(_every_library)
    top = view.memo(manifests.workspace_of, folder)
    return {} if top is None else view.memo(_libraries_in, top)


def _libraries_in(view: View, top: str) -> dict[str, str]:
    packages = (view.memo(manifests.package_at, each) for each in view.memo(manifests.members_of, top))
    return {each.library.name: each.library.root for each in packages if each and each.library}


def _every_library(view: View) -> dict[str, str]:
    """Those whose name no other has."""
    roots: dict[str, list[str]] = {}
    for path in view.named("lib.rs"):
        roots.setdefault(view.memo(place_of, path).name, []).append(path)
    return {name: paths[0] for name, paths in roots.items() if len(paths) == 1}


def is_2015(view: View, folder: str | None) -> bool:
    package = None if folder is None else view.memo(manifests.package_at, folder)
    return package is not None and package.is_2015
