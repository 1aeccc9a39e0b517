"""Finds the file behind a module's name, as the import system would."""

import sys
from typing import NamedTuple

from archline.graph.paths import ancestors, join
from archline.languages.protocol import View
from archline.languages.python.roots import home, is_certain_root, is_package, other_projects, search_path

# Those of every Python that a project may be written for, so that the answer is the same on all of them.
_STANDARD = sys.stdlib_module_names | {
    *("annotationlib", "compression", "profiling", "aifc", "asynchat", "asyncore", "audioop", "cgi", "cgitb"),
    *("chunk", "crypt", "distutils", "imghdr", "imp", "lib2to3", "mailcap", "msilib", "nis", "nntplib"),
    *("ossaudiodev", "pipes", "smtpd", "sndhdr", "spwd", "sunau", "telnetlib", "uu", "xdrlib"),
}
# Built in or frozen, and so found before any file.
_UNSHADOWABLE = frozenset(
    {"abc", "builtins", "codecs", "io", "itertools", "os", "site", "stat", "sys", "time"}
)


class Module(NamedTuple):
    name: str
    file: str | None = None  # None for a namespace package, too.
    folders: tuple[str, ...] = ()  # Where its submodules are.
    missing: bool = False  # Its top-level package is ours, and it is not there.


class Scope(NamedTuple):
    """All that decides where an absolute import leads. Most of a project shares one."""

    roots: tuple[str, ...]
    script_folder: str | None


def scope(view: View, folder: str, is_script: bool) -> Scope:
    roots, own = view.memo(search_path, folder), view.memo(home, folder)
    if is_script and own in (None, folder):
        return Scope(tuple(dict.fromkeys((own or "", *roots))), own or "")
    if is_script and not view.memo(is_package, folder):
        return Scope((*roots, folder), None)
    return Scope(roots, None)


def package_name(view: View, folder: str) -> str:
    root = view.memo(home, folder)
    if root is None:
        return join(view.root.rpartition("/")[2], folder).replace("/", ".")
    return folder[len(root) :].strip("/").replace("/", ".")


def relative(view: View, folder: str, written: str) -> Module:
    rest = written.lstrip(".")
    bases = (folder, *ancestors(folder))
    level = len(written) - len(rest)
    if level > len(bases):
        return Module(written, missing=True)
    base = bases[level - 1]
    name = ".".join(filter(None, (view.memo(package_name, base), rest)))
    return _descend(view, Module(name, _init(view, base), (base,)), rest, name)


def absolute(view: View, within: Scope, name: str) -> Module:
    top, _, rest = name.partition(".")
    if inside := _inside_root_package(view, name):
        return inside
    start = view.memo(_top_level, within, top)
    if start is None:
        return Module(name)
    found = _descend(view, start, rest, name)
    # A mere folder is no proof that the package is ours: `docker/` does not hold `docker.errors`.
    return found._replace(missing=False) if found.missing and not start.file and "." not in rest else found


def submodule(view: View, folders: tuple[str, ...], name: str) -> Module | None:
    """A package beats a module, a source beats its stub, and any file beats a namespace."""
    portions = []
    for folder in folders:
        path = join(folder, name)
        if is_folder := view.is_folder(path):
            portions.append(path)
        if is_folder and view.is_file(init := f"{path}/__init__.py"):
            return Module(name, init, (path,))
        if view.is_file(file := f"{path}.py"):
            return Module(name, file)
        if is_folder and view.is_file(init := f"{path}/__init__.pyi"):
            return Module(name, init, (path,))
        if view.is_file(file := f"{path}.pyi"):
            return Module(name, file)
    return Module(name, None, tuple(portions)) if portions else None


def _init(view: View, folder: str) -> str | None:
    return next(
        (path for name in ("__init__.py", "__init__.pyi") if view.is_file(path := join(folder, name))), None
    )


def _descend(view: View, module: Module, rest: str, name: str) -> Module:
    for part in rest.split(".") if rest else ():
        inner = view.memo(submodule, module.folders, part)
        if inner is None:
            return Module(name, missing=True)
        module = inner
    return Module(name, module.file, module.folders)


def _top_level(view: View, within: Scope, top: str) -> Module | None:
    if top in _UNSHADOWABLE:
        return None
    if top in _STANDARD:
        roots = tuple(r for r in within.roots if r == within.script_folder or is_certain_root(view, r))
        shadow = submodule(view, roots, top)
        return shadow if shadow and shadow.file else None
    near = submodule(view, within.roots, top)
    if near and near.file:
        return near
    others = [root for root in view.memo(other_projects, top) if root not in within.roots]
    far = [module for root in others if (module := submodule(view, (root,), top))]
    regular = [module for module in far if module.file]
    portions = tuple(
        folder for module in (near, *far) if module and not module.file for folder in module.folders
    )
    if len(regular) == 1:
        return regular[0]._replace(folders=(*regular[0].folders, *portions))
    if regular:
        # Projects that share a name are never guessed between, but each may hold part of a namespace.
        return Module(top, None, (*portions, *_unshared(view, regular)))
    return Module(top, None, portions) if portions else None


def _unshared(view: View, packages: list[Module]) -> tuple[str, ...]:
    """The packages' folders, if no submodule is in two of them."""
    folders = tuple(folder for package in packages for folder in package.folders)
    names = [name for folder in folders for name in view.children(folder) if not name.startswith("__init__.")]
    return folders if len(names) == len(set(names)) else ()


def _inside_root_package(view: View, name: str) -> Module | None:
    """When the workspace is itself a package, its own name ends the path to it."""
    if view.memo(home, "") is not None:
        return None
    parts = name.split(".")
    for count in range(len(parts), 0, -1):
        if view.root.endswith("/" + "/".join(parts[:count])):
            found = _descend(view, Module(name, _init(view, ""), ("",)), ".".join(parts[count:]), name)
            # A repository named after the package inside it may have a stray `__init__.py`.
            return None if count == 1 and _init(view, parts[0]) else found
    return None
