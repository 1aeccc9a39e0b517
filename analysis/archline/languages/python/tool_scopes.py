"""Which Python files import-linter and tach look at. Their rules must see the same ones here."""

from collections.abc import Container, Iterable, Iterator, Mapping

from msgspec.structs import replace

from archline.graph.imports import Link
from archline.graph.paths import ancestors, join, parent
from archline.languages.python.site_forms import is_detour


def links_seen(links: Iterable[Link], files: Container[str]) -> list[Link]:
    """The links as those tools have them, given the files that they know. Their users rely on that.

    They see no call such as `import_module("a")` or `include("a")`, and take a detour for a way out.
    """
    seen = []
    for link in links:
        if is_detour(link):
            seen.append(replace(link, target=None))
        elif not link.site.is_call:
            is_compiled = link.target and link.target.endswith(".pyx")
            seen.append(_past_compiled_module(link, files) if is_compiled else link)
    return seen


def _past_compiled_module(link: Link, files: Container[str]) -> Link:
    """They know only its stub, or else take it for a name in its package."""
    target = link.target or ""
    if (stub := f"{target.removesuffix('.pyx')}.pyi") in files:
        return replace(link, target=stub)
    package, _, name = link.module.rpartition(".")
    init = join(parent(target), "__init__.py")
    return Link(link.site, package, init, (name,)) if package and init in files else link


def tach_files(paths: Iterable[str], source_roots: Container[str]) -> Iterator[tuple[str, str]]:
    """The files that tach knows, each with the nearest source root above it."""
    for path in paths:
        if path.endswith((".py", ".pyi")):
            root = next(filter(source_roots.__contains__, ancestors(path)), None)
            if root is not None:
                yield path, root


def is_read_by_tach(path: str) -> bool:
    """tach resolves an import to a stub, but does not check the stub's own imports."""
    return not path.endswith(".pyi")


def import_linter_files(modules: Mapping[str, str], root_packages: Iterable[str]) -> Iterator[str]:
    """The files that import-linter reads. `modules` has the module name of every file, by path."""
    for package in root_packages:
        prefix, package_path = f"{package}.", package.replace(".", "/")
        by_folder: dict[str, list[str]] = {}
        for path, module in modules.items():
            if (module.startswith(prefix) or module == package) and path.endswith(".py"):
                by_folder.setdefault(parent(path), []).append(path)
        tops = {
            folder: _top_folder(paths[0], modules[paths[0]], package) for folder, paths in by_folder.items()
        }
        # Of several regular packages with this name, Python would find only one. Prefer the usual places.
        regular = [top for top in set(tops.values()) if join(top, "__init__.py") in modules]
        usual = (package_path, f"src/{package_path}")
        chosen = min(regular, key=lambda top: (top not in usual, len(top), top), default=None)
        for folder, paths in by_folder.items():
            if chosen in (None, tops[folder]) and _is_entered(modules, tops[folder], folder):
                # A file with a second dot in its name cannot be imported.
                yield from (path for path in paths if path.count(".", len(folder)) == 1)


def _top_folder(path: str, module: str, package: str) -> str:
    """The folder of the root package, found by going up from one of its modules."""
    folder = parent(path)
    for _ in range(module.count(".") - package.count(".") - (not path.endswith("__init__.py"))):
        folder = parent(folder)
    return folder


def _is_entered(files: Container[str], top: str, folder: str) -> bool:
    """Does import-linter get from `top` to `folder`? Below a regular package, each needs `__init__.py`."""
    reached, is_in_package = top, join(top, "__init__.py") in files
    for name in filter(None, folder[len(top) :].split("/")):
        reached = join(reached, name)
        has_init = f"{reached}/__init__.py" in files
        if not name.isidentifier() or (is_in_package and not has_init):
            return False
        is_in_package = has_init
    return True
