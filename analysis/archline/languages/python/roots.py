"""Works out the folders that would be on `sys.path`, from the layout and the manifests."""

from collections.abc import Iterator
from typing import Any

from archline.graph.paths import ancestors, join, normalised, parent
from archline.languages.protocol import View
from archline.languages.python import LANGUAGE

_MARKERS = (*LANGUAGE.manifests, "setup.py")
_CONVENTIONAL = ("src", "lib", "python")
# Where `pyproject.toml` names roots, below `tool`. A step into a list goes into each of its items.
_DECLARED_ROOTS = (
    ("setuptools", "package-dir", ""),
    ("setuptools", "packages", "find", "where"),
    ("poetry", "packages", "from"),
    ("pdm", "build", "package-dir"),
    ("maturin", "python-source"),
    ("uv", "build-backend", "module-root"),
    ("hatch", "build", "sources"),
    ("hatch", "build", "targets", "wheel", "sources"),
    ("pytest", "pythonpath"),
    ("pytest", "ini_options", "pythonpath"),
)
_DECLARED_PACKAGES = ("hatch", "build", "targets", "wheel", "packages")


def namespace_key(folder: str) -> str:
    """Provided by a file that imports this folder by its last two names, so the first is a package."""
    return f"python:{folder}"


def is_package(view: View, folder: str) -> bool:
    return view.is_file(join(folder, "__init__.py")) or view.is_file(join(folder, "__init__.pyi"))


def home(view: View, folder: str) -> str | None:
    """The root from which a folder's modules take their names. None if it lies above the workspace."""
    upwards = (folder, *ancestors(folder))
    if configured := [above for above in upwards if above in view.source_roots]:
        return configured[0]
    root, below = folder, ""
    for above in upwards:
        if view.memo(is_package, above):
            if not above:
                return None
            root = parent(above)
        elif _is_named_root(view, above):
            return above
        elif view.memo(_is_project, above):
            break
        elif above and below and view.providers(namespace_key(below)):
            root = parent(above)
        below = above
    return root


def search_path(view: View, folder: str) -> tuple[str, ...]:
    """Where to look for an absolute import made in this folder, nearest first."""
    own = view.memo(home, folder) or ""
    roots = [own] if own in view.source_roots else []
    roots += view.source_roots
    for above in (own, *ancestors(own)):
        if not view.memo(is_package, above):
            roots += (above, *view.memo(_inner_roots, above))
    return tuple(dict.fromkeys(roots))


def is_certain_root(view: View, folder: str) -> bool:
    """Is it surely on the path, and so able to shadow the standard library?"""
    return (
        folder in ("", *view.source_roots) or view.memo(_is_project, folder) or _is_named_root(view, folder)
    )


def other_projects(view: View, name: str) -> tuple[str, ...]:
    """The roots, anywhere in the workspace, that hold this top-level name."""
    return view.memo(_top_level_names).get(name, ())


def _top_level_names(view: View) -> dict[str, tuple[str, ...]]:
    projects = sorted({parent(path) for marker in _MARKERS for path in view.named(marker)})
    # A project among the tests is a fixture, which nothing else can import.
    projects = [project for project in projects if set(project.split("/")).isdisjoint(LANGUAGE.test_folders)]
    roots = (root for project in projects for root in (project, *view.memo(_inner_roots, project)))
    holders: dict[str, list[str]] = {}
    for root in dict.fromkeys(roots):
        if not view.memo(is_package, root):
            for name in {child.removesuffix(".py") for child in view.children(root)}:
                holders.setdefault(name, []).append(root)
    return {name: tuple(roots) for name, roots in holders.items()}


def _is_project(view: View, folder: str) -> bool:
    return any(view.is_file(join(folder, marker)) for marker in _MARKERS)


def _is_named_root(view: View, folder: str) -> bool:
    if folder.rpartition("/")[2] == "src":
        return True
    return any(folder in view.memo(_declared_roots, above) for above in ancestors(folder))


def _inner_roots(view: View, folder: str) -> tuple[str, ...]:
    # `src/__init__.py` is a common slip, and leaves `src` a root all the same.
    conventional = (
        root
        for name in _CONVENTIONAL
        if view.is_folder(root := join(folder, name)) and (name == "src" or not view.memo(is_package, root))
    )
    return (*view.memo(_declared_roots, folder), *conventional)


def _declared_roots(view: View, folder: str) -> tuple[str, ...]:
    manifest = join(folder, "pyproject.toml")
    if not view.is_file(manifest):
        return ()
    import tomllib

    try:
        tool = tomllib.loads(view.text(manifest) or "").get("tool")
    except tomllib.TOMLDecodeError:
        return ()  # Reading the settings reports it, and the layout still serves.
    named = [name for steps in _DECLARED_ROOTS for name in _strings(tool, steps)]
    named += [f"{package}/.." for package in _strings(tool, _DECLARED_PACKAGES)]
    roots = (normalised(join(folder, name)) for name in named)
    return tuple(dict.fromkeys(root for root in roots if root and root != folder))


def _strings(value: Any, steps: tuple[str, ...]) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _strings(item, steps)
    elif steps and isinstance(value, dict):
        yield from _strings(value.get(steps[0]), steps[1:])
    elif not steps and isinstance(value, str):
        yield value
