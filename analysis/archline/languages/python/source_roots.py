"""Works out the folders that would be on `sys.path`, from the layout and the manifests."""

from archline.graph.paths import ancestors, basename, is_within, join, parent
from archline.languages.protocol import View
from archline.languages.python.manifests import declared_folders, declared_roots
from archline.languages.python.roles_and_suffixes import LANGUAGE
from archline.languages.python.workspaces import import_name, listing_manifest

_INSTALLABLE = ("pyproject.toml", "setup.cfg", "setup.py")
_MARKERS = (*_INSTALLABLE, "requirements.txt", "Pipfile", "manage.py")
# Rules name modules as they are named from the folder of their settings.
_SETTINGS = ("archline.toml", ".importlinter", "importlinter.toml", "tach.toml")
_CONVENTIONAL = ("src", "lib", "python")
# Code in these folders is not meant to be imported from elsewhere.
_NOT_IMPORTED_FOLDERS = frozenset(
    {*LANGUAGE.test_folders, *LANGUAGE.vendored_folders}
    | {"build", "dist", "doc", "docs", "example", "examples", "fixtures", "samples", "templates"}
)


def member_key(folder: str, name: str = "") -> str:
    """The key that a file provides if it imports `name` as a member of this folder.

    That is evidence that the folder is a namespace package. A relative import provides the key with no name.
    """
    return f"python:{folder}/{name}"


def is_package(view: View, folder: str) -> bool:
    return view.is_file(join(folder, "__init__.py")) or view.is_file(join(folder, "__init__.pyi"))


def import_root(view: View, folder: str) -> str | None:
    """The import root from which a folder's modules take their names. None if it is above the workspace."""
    upwards = (folder, *ancestors(folder))
    configured = _configured_roots(view, folder)
    if holding := [above for above in upwards if above in configured]:
        return holding[0]
    root = folder
    for above in upwards:
        if view.memo(is_package, above):
            if not above:
                return None
            root = parent(above)
        elif _is_named_root(view, above):
            return above
        elif view.memo(_is_project, above):
            break
        elif above and view.memo(_is_namespace, above):
            root = parent(above)
    return root


def _configured_roots(view: View, folder: str) -> list[str]:
    """Those that the settings above a folder name."""
    return [root for top, root in view.source_roots if is_within(folder, top)]


def _is_namespace(view: View, folder: str) -> bool:
    """Does any file import from this folder as from a package?"""
    names = ("", *(child.removesuffix(".py") for child in view.children(folder)))
    return any(view.providers(member_key(folder, name)) for name in names)


def is_outside_packages(view: View, folder: str) -> bool:
    """Is it the top of a project, which no relative import can climb to?"""
    is_top = (not folder or view.memo(_is_project, folder)) and view.memo(import_root, folder) == folder
    return is_top and not view.providers(member_key(folder))


def search_path(view: View, folder: str) -> tuple[str, ...]:
    """Where to look for an absolute import made in this folder, nearest first."""
    own = view.memo(import_root, folder) or ""
    configured = _configured_roots(view, folder)
    roots = [own, *configured] if own in configured else list(configured)
    for above in (own, *ancestors(own)):
        if not view.memo(is_package, above):
            roots += (above, *view.memo(_inner_roots, above))
    return tuple(dict.fromkeys(roots))


def is_certain_root(view: View, folder: str) -> bool:
    """Is this folder surely on `sys.path`, and so able to shadow the standard library?"""
    return (
        folder in ("", *_configured_roots(view, folder))
        or view.memo(_is_project, folder)
        or _is_named_root(view, folder)
    )


def installed_roots(view: View, name: str) -> tuple[str, ...]:
    """The roots from which installing one of the workspace's projects would give this top-level name."""
    return view.memo(_installed_names).get(name, ())


def _installed_names(view: View) -> dict[str, tuple[str, ...]]:
    holders: dict[str, dict[str, None]] = {}
    for project in _installable_projects(view):
        for root in (project, *view.memo(_inner_roots, project)):
            if root == project and view.memo(is_package, root):
                continue
            for child in view.children(root):
                name = child.removesuffix(".py").removesuffix(".pyx")
                if _installs(view, project, name, is_beside_manifest=root == project and name != child):
                    holders.setdefault(name, {})[root] = None
    return {name: tuple(roots) for name, roots in holders.items()}


def _installable_projects(view: View) -> list[str]:
    return sorted({parent(path) for marker in _INSTALLABLE for path in view.named(marker)})


def _installs(view: View, project: str, name: str, is_beside_manifest: bool) -> bool:
    """Beside a manifest, most modules are scripts. Among tests, most projects are fixtures."""
    if view.memo(listing_manifest, project):
        if name == import_name(view, project):
            return True
        is_fixture = False
    else:
        is_fixture = _is_not_imported(project) and not name.startswith(_own_name(project).partition("_")[0])
    is_script = is_beside_manifest and name != _own_name(project)
    return not (is_script or is_fixture or name in LANGUAGE.test_folders)


def _own_name(project: str) -> str:
    return basename(project).replace("-", "_")


def renamed_packages(view: View) -> dict[str, tuple[str, ...]]:
    """The packages that manifests make from folders of other names, each with those folders."""
    folders: dict[str, dict[str, None]] = {}
    for project in _installable_projects(view):
        if not _is_not_imported(project) or view.memo(listing_manifest, project):
            for place, package in view.memo(declared_folders, project):
                if package and view.is_folder(place):
                    folders.setdefault(package, {})[place] = None
    return {package: tuple(places) for package, places in folders.items()}


def possible_roots(view: View, name: str) -> tuple[str, ...]:
    """The folders that hold this name, and that may be put on the path in ways which we cannot see."""
    return view.memo(_possible_names).get(name, ())


def _possible_names(view: View) -> dict[str, tuple[str, ...]]:
    markers = [path for marker in _MARKERS if marker != "setup.py" for path in view.named(marker)]
    open_folders = {"", *map(parent, markers)}
    open_folders |= {inner for project in open_folders for inner in view.memo(_inner_roots, project)}
    open_folders |= {join(parent(path), "apps") for path in view.named("manage.py")}
    members = {
        join(root, child.removesuffix(".py")) for root in open_folders for child in view.children(root)
    }
    packages = set(map(parent, view.named("__init__.py")))
    members |= {package for package in packages if package and parent(package) not in packages}
    holders: dict[str, list[str]] = {}
    for member in sorted(members):
        if not _is_not_imported(member):
            holders.setdefault(basename(member), []).append(parent(member))
    return {name: tuple(roots) for name, roots in holders.items()}


def _is_not_imported(path: str) -> bool:
    return not _NOT_IMPORTED_FOLDERS.isdisjoint(path.split("/"))


def _is_project(view: View, folder: str) -> bool:
    return any(view.is_file(join(folder, marker)) for marker in (*_MARKERS, *_SETTINGS))


def _is_named_root(view: View, folder: str) -> bool:
    """Is the folder called `src`, or does a manifest declare it as a root?"""
    if folder.rpartition("/")[2] == "src":
        return True
    return any(folder in view.memo(declared_roots, above) for above in ancestors(folder))


def _inner_roots(view: View, folder: str) -> tuple[str, ...]:
    """The import roots directly inside a project, whether declared or conventional."""
    # `src/__init__.py` is a common mistake, so `src` counts as a root even with one.
    conventional = (
        root
        for name in _CONVENTIONAL
        if view.is_folder(root := join(folder, name)) and (name == "src" or not view.memo(is_package, root))
    )
    return (*view.memo(declared_roots, folder), *conventional)
