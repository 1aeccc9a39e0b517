"""Finds the file behind a module's name, as the import system would."""

import re
import sys
from typing import NamedTuple

from msgspec import Struct

from archline.graph.paths import basename, join, parent
from archline.languages.protocol import View
from archline.languages.python.roles_and_suffixes import LANGUAGE
from archline.languages.python.source_roots import (
    import_root,
    installed_roots,
    is_certain_root,
    is_outside_packages,
    possible_roots,
    renamed_packages,
    search_path,
)

# The standard library of every supported Python, so that results do not depend on the one that runs us.
_STANDARD = sys.stdlib_module_names | {
    *("annotationlib", "compression", "profiling", "aifc", "asynchat", "asyncore", "audioop", "cgi", "cgitb"),
    *("chunk", "crypt", "distutils", "imghdr", "imp", "lib2to3", "mailcap", "msilib", "nis", "nntplib"),
    *("ossaudiodev", "pipes", "smtpd", "sndhdr", "spwd", "sunau", "telnetlib", "uu", "xdrlib"),
}
# Built in or frozen, and so found before any file.
_UNSHADOWABLE = frozenset(
    {"__main__", "abc", "atexit", "builtins", "codecs", "encodings", "errno", "gc", "io", "itertools"}
    | {"marshal", "os", "posix", "posixpath", "runpy", "site", "stat", "sys", "time", "zipimport"}
)
_CYTHON_KEYWORDS = r"cdef[ \t]+class|cpdef(?:[ \t]+[^\s(]+(?=[ \t]+\w))*"
_DEFINITION = re.compile(
    rf"(?m)^(?:(?:async[ \t]+)?def|class|type|{_CYTHON_KEYWORDS})[ \t]+(\w+)|^(\w+)[ \t]*[:=]"
)


class PythonModule(NamedTuple):
    name: str
    file: str | None = None  # None for a namespace package, too.
    folders: tuple[str, ...] = ()  # Where its submodules are.
    missing: bool = False  # Its top-level package is in the workspace, but the module is not.


class SearchScope(Struct, frozen=True, cache_hash=True):
    """All that decides where an absolute import leads. Most files of a project share one."""

    roots: tuple[str, ...]
    script_folder: str | None


def search_scope(view: View, folder: str, is_script: bool) -> SearchScope:
    """`is_script` if the importing file may be run directly, which puts its folder on `sys.path`."""
    roots, own = view.memo(search_path, folder), view.memo(import_root, folder)
    if is_script and own in (None, folder):
        return SearchScope(tuple(dict.fromkeys((own or "", *roots))), own or "")
    return SearchScope((folder, *roots) if is_script else roots, None)


def package_name(view: View, folder: str) -> str:
    root = view.memo(import_root, folder)
    if root is None:
        return join(view.root.rpartition("/")[2], folder).replace("/", ".")
    return folder[len(root) :].strip("/").replace("/", ".")


def module_name(view: View, path: str) -> str:
    folder, _, file = path.rpartition("/")
    package, stem = view.memo(package_name, folder), file.rpartition(".")[0]
    return package if stem == "__init__" and package else f"{package}.{stem}".lstrip(".")


def relative(view: View, folder: str, written: str) -> PythonModule:
    rest = written.lstrip(".")
    base = folder
    for _ in range(len(written) - len(rest) - 1):
        if not base or view.memo(is_outside_packages, base := parent(base)):
            return PythonModule(written, missing=True)
    name = ".".join(filter(None, (view.memo(package_name, base), rest)))
    return _descend(view, PythonModule(name, view.memo(_init, base), (base,)), rest, name)


def absolute(view: View, within: SearchScope, name: str) -> PythonModule:
    top, _, rest = name.partition(".")
    if inside := _inside_root_package(view, name):
        return inside
    start = view.memo(_top_level, within, top)
    if start is None:
        return PythonModule(name)
    # A folder alone does not prove that a package is local: `docker/` does not hold `docker.errors`.
    if rest and not start.file and not view.memo(submodule, start.folders, rest.partition(".")[0]):
        return PythonModule(name)
    return _descend(view, start, rest, name)


def in_renamed_folder(view: View, name: str) -> PythonModule | None:
    """For a name on no known root: the module in a folder that a manifest installs under another name."""
    packages = view.memo(renamed_packages)
    package = max((each for each in packages if f"{name}.".startswith(f"{each}.")), key=len, default=None)
    if package is None or len(folders := packages[package]) > 1:
        return None
    return _descend(
        view, PythonModule(name, _init(view, folders[0]), folders), name[len(package) + 1 :], name
    )


def is_standard(name: str) -> bool:
    return name.partition(".")[0] in _STANDARD


def is_unshadowable(name: str) -> bool:
    return name.partition(".")[0] in _UNSHADOWABLE


def only_match_elsewhere(view: View, name: str, names: tuple[str, ...]) -> PythonModule | None:
    """For a name on no known root: the only module elsewhere that has everything the import asks for."""
    top, _, rest = name.partition(".")
    found = []
    for root in view.memo(possible_roots, top):
        if start := submodule(view, (root,), top):
            module = _descend(view, start, rest, name)
            has_names = bool(names) and all(_has_name(view, module, each) for each in names)
            if has_names or (rest and module.file):
                found.append(module)
    return found[0] if len(found) == 1 else None


def _has_name(view: View, module: PythonModule, name: str) -> bool:
    if submodule(view, module.folders, name):
        return True
    return module.file is not None and name in view.memo(defined_names, module.file)


def defined_names(view: View, path: str) -> frozenset[str]:
    """These are seldom needed, so they are read on demand and not by the scanner."""
    return frozenset(keyword or assigned for keyword, assigned in _DEFINITION.findall(view.text(path) or ""))


def submodule(view: View, folders: tuple[str, ...], name: str) -> PythonModule | None:
    """A package beats a module, a source beats its stub, and any file beats a namespace."""
    portions: tuple[str, ...] = ()
    for at, folder in enumerate(folders):
        path = join(folder, name)
        if is_folder := view.is_folder(path):
            portions += (path,)
        if is_folder and view.is_file(init := f"{path}/__init__.py"):
            others = folders[:at] + folders[at + 1 :]
            return PythonModule(name, init, (path, *_extensions(view, init, others, name)))
        if view.is_file(file := f"{path}.py") or view.is_file(file := f"{path}.pyx"):
            return PythonModule(name, file)
        if is_folder and view.is_file(init := f"{path}/__init__.pyi"):
            return PythonModule(name, init, (path,))
        if view.is_file(file := f"{path}.pyi") or view.is_file(file := f"{path}.pyw"):
            return PythonModule(name, file)
    return PythonModule(name, None, portions) if portions else None


def _extensions(view: View, init: str, roots: tuple[str, ...], name: str) -> list[str]:
    """The package's other folders, if it is a namespace in the style of `pkgutil` or `pkg_resources`."""
    folders = [path for root in roots if view.is_folder(path := join(root, name))]
    text = (folders and view.text(init)) or ""
    return folders if "extend_path" in text or "declare_namespace" in text else []


def _init(view: View, folder: str) -> str | None:
    return next(
        (path for name in ("__init__.py", "__init__.pyi") if view.is_file(path := join(folder, name))), None
    )


def _descend(view: View, module: PythonModule, rest: str, name: str) -> PythonModule:
    """The submodule at the dotted path `rest`, under the full name `name`."""
    for part in rest.split(".") if rest else ():
        inner = view.memo(submodule, module.folders, part)
        if inner is None:
            return PythonModule(name, missing=True)
        module = inner
    return PythonModule(name, module.file, module.folders)


def _top_level(view: View, within: SearchScope, top: str) -> PythonModule | None:
    if top in _UNSHADOWABLE:
        return None
    if top in _STANDARD:
        roots = tuple(r for r in within.roots if r == within.script_folder or is_certain_root(view, r))
        shadow = submodule(view, roots, top)
        return shadow if shadow and shadow.file else None
    others = tuple(root for root in view.memo(installed_roots, top) if root not in within.roots)
    near = submodule(view, within.roots, top)
    if near and near.file:
        return _intended_package(view, near, near.file, within.roots + others) if near.folders else near
    far = [module for root in others if (module := submodule(view, (root,), top))]
    regular = [module for module in far if module.file]
    portions = tuple(
        folder for module in (near, *far) if module and not module.file for folder in module.folders
    )
    if len(regular) == 1:
        return regular[0]._replace(folders=(*regular[0].folders, *portions))
    if regular:
        # Several projects have this package. We pick none, but each may hold a part of one namespace.
        return PythonModule(top, None, (*portions, *_disjoint_folders(view, regular)))
    return PythonModule(top, None, portions) if portions else None


def _intended_package(view: View, package: PythonModule, init: str, roots: tuple[str, ...]) -> PythonModule:
    """The nearest package, unless it is likely to be hiding the real package of that name."""
    name, folder = package.name, package.folders[0]
    root = parent(folder)
    # A project's folder with a stray `__init__.py`, or tests that mirror the package which they test.
    is_wrapper = any(view.is_file(f"{folder}/{marker}") for marker in ("pyproject.toml", "manage.py"))
    is_mirror = basename(root) in LANGUAGE.test_folders and any(
        child.startswith("test_") for child in view.children(folder)
    )
    others = tuple(each for each in roots if each != root)
    rivals = (folder, f"{folder}/src") if is_wrapper else others if is_mirror else ()
    if (rival := submodule(view, rivals, name)) and rival.file:
        return rival._replace(folders=(*rival.folders, folder))
    return package._replace(folders=(folder, *_extensions(view, init, others, name)))


def _disjoint_folders(view: View, packages: list[PythonModule]) -> tuple[str, ...]:
    """The packages' folders, if no submodule is in two of them."""
    folders = tuple(folder for package in packages for folder in package.folders)
    names = [name for folder in folders for name in view.children(folder) if not name.startswith("__init__.")]
    return folders if len(names) == len(set(names)) else ()


def _inside_root_package(view: View, name: str) -> PythonModule | None:
    """When the workspace is itself a package: the module whose name starts with that of the package."""
    if view.memo(import_root, "") is not None:
        return None
    parts = name.split(".")
    for count in range(len(parts), 0, -1):
        if view.root.endswith("/" + "/".join(parts[:count])):
            found = _descend(view, PythonModule(name, _init(view, ""), ("",)), ".".join(parts[count:]), name)
            # A repository named after the package inside it may have a stray `__init__.py`.
            return None if count == 1 and _init(view, parts[0]) else found
    return None
