"""Go's modules: which folder an import path means, and what each module may use."""

from msgspec import Struct

from archline.graph.build_modules import BuildModule, with_transitive
from archline.graph.paths import ancestors, basename, is_within, join, normalised, parent
from archline.languages.go.go_mod import Manifest, load
from archline.languages.protocol import PathTest, View


class Location(Struct, frozen=True):
    folder: str | None = None  # None if the package is not in the workspace.
    is_own: bool = False  # Its path is that of one of the project's modules. A vendored package's is not.


class _Build(Struct, frozen=True):
    """What the `go` command sees when it is run in a module."""

    top: str  # The folder of the workspace, or else of the module.
    folders: dict[str, str | None]  # By module path. None for a module that is downloaded.
    members: tuple[str, ...]  # The folders of the workspace's modules.


def module_of(view: View, folder: str) -> str | None:
    """The folder of the module that holds this one. A vendored copy of a `go.mod` has no effect."""
    if view.is_file(join(folder, "go.mod")) and "/vendor/" not in f"/{folder}":
        return folder
    return view.memo(module_of, parent(folder)) if folder else None


def import_path_of(view: View, folder: str) -> str:
    module = view.memo(module_of, folder)
    if module is None:
        return folder or "."
    inside = folder[len(module) :].strip("/")
    if inside.startswith("vendor/"):
        return inside.removeprefix("vendor/")
    return join(_manifest(view, module).module, inside).rstrip("/")


def locate(view: View, folder: str, imported: str) -> Location:
    """Where an import in a file of this folder leads."""
    if imported.startswith("."):
        return Location(_with_code(view, normalised(join(folder, imported))), True)
    module = view.memo(module_of, folder)
    found = view.memo(_in_modules, module, imported)
    return found if module is not None or found.is_own else _without_module(view, folder, imported)


def _in_modules(view: View, module: str | None, imported: str) -> Location:
    build = _Build("", {}, ()) if module is None else view.memo(_build, module)
    everywhere = view.memo(_folders_by_module)
    prefixes = [prefix for prefix in (imported, *ancestors(imported)) if prefix]
    for prefix in prefixes:
        # A module that is not yet required is taken to be the project's own of that name.
        root = build.folders.get(prefix, everywhere.get(prefix))
        folder = (
            None if root is None else _with_code(view, join(root, imported[len(prefix) + 1 :]).rstrip("/"))
        )
        if folder is not None and view.memo(module_of, folder) == root:
            return Location(folder, True)
    if vendored := _with_code(view, join(build.top, f"vendor/{imported}")):
        return Location(vendored)
    longest = next((prefix for prefix in prefixes if prefix in build.folders or prefix in everywhere), "")
    return Location(None, longest in everywhere or build.folders.get(longest) is not None)


def _without_module(view: View, folder: str, imported: str) -> Location:
    """As with `GOPATH`, where the folders above a package spell its import path."""
    for above in (folder, *ancestors(folder)):
        if vendored := _with_code(view, join(above, f"vendor/{imported}")):
            return Location(vendored)
        name = basename(above or view.root)
        if name == "src" and (found := _with_code(view, join(above, imported))):
            return Location(found, True)
        before, slash, inside = f"/{imported}/".partition(f"/{name}/")
        # Only the project's folder is known to be a part of its import path, as `shop` is in `host/me/shop`.
        if slash and not above and (inside or "." in before):
            return Location(_with_code(view, inside.rstrip("/")), True)
    return Location()


def _with_code(view: View, folder: str | None) -> str | None:
    has_code = folder is not None and any(name.endswith(".go") for name in view.children(folder))
    return view.real(folder) if folder is not None and has_code else None


def _manifest(view: View, module: str) -> Manifest:
    return view.memo(load, join(module, "go.mod"))


def _module_folders(view: View) -> list[str]:
    return [
        parent(path) for path in view.named("go.mod") if view.memo(module_of, parent(path)) == parent(path)
    ]


def _folders_by_module(view: View) -> dict[str, str | None]:
    """The project's modules by their paths. None for a path that several have."""
    found: dict[str, str | None] = {}
    for folder in _module_folders(view):
        name = _manifest(view, folder).module
        # One that is named like `log` does not take the place of the standard library for others.
        if "." in name.partition("/")[0] and "/testdata/" not in f"/{folder}/":
            found[name] = None if name in found else folder
    return found


def _build(view: View, module: str) -> _Build:
    # Git often ignores a `go.work`, which the `go` command obeys all the same.
    places = (each for each in (module, *ancestors(module)) if view.text(join(each, "go.work")) is not None)
    top = next(places, None)
    workspace = None if top is None else view.memo(load, join(top, "go.work"))
    if top is None or workspace is None or module not in workspace.used:
        top, workspace = module, None
    members = workspace.used if workspace else (module,)
    manifests = {member: _manifest(view, member) for member in (*members, module)}
    folders: dict[str, str | None] = {name: None for each in manifests.values() for name in each.required}
    for each in (*manifests.values(), manifests[module], *([workspace] if workspace else ())):
        folders |= each.replaced
    folders |= {each.module: member for member, each in manifests.items() if each.module}
    return _Build(top, folders, members)


def read_modules(view: View, is_fixture: PathTest) -> tuple[BuildModule, ...]:
    """Any module of a repository can be made to use any other, so they all count as one build."""
    folders = [
        folder
        for folder in _module_folders(view)
        if _manifest(view, folder).module and not is_fixture(join(folder, "go.mod"))
    ]
    builds = {folder: view.memo(_build, folder) for folder in folders}
    required = {
        folder: frozenset(
            other
            for name in _manifest(view, folder).required
            if (other := build.folders.get(name)) is not None and other in builds and other != folder
        )
        for folder, build in builds.items()
    }
    return tuple(
        BuildModule(
            _manifest(view, folder).module,
            folder,
            join(folder, "go.mod"),
            build="go",
            dependencies=required[folder],
            # Modules may require each other in a circle, so long as their packages form none.
            optional_dependencies=required[folder],
            available=with_transitive({*required[folder], *build.members} - {folder}, required),
            foreign_folders=tuple(
                other for other in _module_folders(view) if other not in builds and is_within(other, folder)
            ),
            product_folder=folder,
        )
        for folder, build in builds.items()
    )
