"""Finds the files that Python's import system does not: those of `cimport`, `include` and `%run`."""

from collections.abc import Iterable

from archline.graph.imports import Import, Link
from archline.graph.paths import ancestors, basename, join, normalised, parent
from archline.languages.protocol import View
from archline.languages.python import resolution
from archline.languages.python.resolution import SearchScope
from archline.languages.python.roles_and_suffixes import CYTHON, LANGUAGE, NOTEBOOK

_SHIPPED = frozenset({"cpython", "cython", "libc", "libcpp", "numpy", "openmp", "posix"})  # With Cython.
_PACKAGE_FILE = "__init__.pxd"


def cimport_links(view: View, path: str, site: Import, within: SearchScope) -> list[Link]:
    """As with an import, each name may be a submodule."""
    written, folder = site.module, parent(path)
    rest = written.lstrip(".")
    if level := len(written) - len(rest):
        roots, is_own = [*ancestors(path)][level - 1 : level], True
        module = resolution.relative(view, folder, written).name
    else:
        top = resolution.absolute(view, within, rest.partition(".")[0])
        roots, module = [*within.roots, *map(parent, top.folders), folder], written
        is_own = bool(top.file) and top.name not in _SHIPPED
    place = rest.replace(".", "/")
    links, taken = [], []
    for name in (name for name in site.names if name != "*"):
        if inner := _declarations(view, roots, join(place, name)):
            links.append(Link(site, f"{module}.{name}".lstrip("."), inner))
        else:
            taken.append(name)
    if taken or not links:
        target = _declarations(view, roots, place)
        if not (target or is_own or place.partition("/")[0] in _SHIPPED):
            # The build's `include_path` is in a script that we do not run.
            namesakes = _ending_with(view, f"{place}.pxd")
            target, is_own = namesakes[0] if len(namesakes) == 1 else None, bool(namesakes)
        links.append(Link(site, module, target, tuple(taken), is_own and not target))
    return links


def _declarations(view: View, roots: list[str], place: str) -> str | None:
    return _first(view, roots, (f"{place}.pxd", join(place, _PACKAGE_FILE)))


def file_links(view: View, path: str, site: Import, within: SearchScope) -> list[Link]:
    """A path that leaves the workspace makes no link."""
    name, folder = site.module, parent(path)
    if name.startswith(("/", "~")) or normalised(join(folder, name)) is None:
        return []
    if path.endswith(CYTHON):
        target = _first(view, [folder, *within.roots], (name,))
        if not target and len(namesakes := _ending_with(view, name)) == 1:
            target = namesakes[0]
    else:
        target = _first(view, [folder], (name, f"{name}.py", name + NOTEBOOK))
    is_module = target is not None and not target.endswith(NOTEBOOK)
    module = resolution.module_name(view, target) if target and is_module else target or name
    return [Link(site, module, target, unresolved=target is None)]


def _first(view: View, roots: Iterable[str], names: tuple[str, ...]) -> str | None:
    paths = (normalised(join(root, name)) for root in roots for name in names)
    return next(
        (path for path in paths if path and path.endswith(LANGUAGE.suffixes) and view.is_file(path)), None
    )


def _ending_with(view: View, ending: str) -> list[str]:
    paths = view.named(basename(ending)) if ending.endswith(CYTHON) else ()
    return [path for path in paths if f"/{path}".endswith(f"/{ending}")]
