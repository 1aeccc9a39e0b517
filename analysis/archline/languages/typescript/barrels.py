"""Follows a name through barrels (files of re-exports) to the file that defines it."""

from msgspec import Struct

from archline.graph.paths import parent
from archline.languages.protocol import View
from archline.languages.typescript.resolution import importer_of, resolve_specifier
from archline.languages.typescript.summary import ANYTHING, EVERYTHING, as_summary


class _Exports(Struct, frozen=True):
    declared: frozenset[str]
    types: frozenset[str]
    named: dict[str, tuple[str | None, str]]  # Re-exports by alias: the file, and the name there.
    stars: tuple[str, ...]  # The files of `export * from`.


def origin(view: View, path: str, name: str) -> str:
    return definition(view, path, name)[0]


def is_type(view: View, path: str, name: str) -> bool:
    """Is a name taken from this file known to be an interface or a type alias, and no value?"""
    path, name = definition(view, path, name)
    return name in view.memo(_exports, path).types


def definition(view: View, path: str, name: str) -> tuple[str, str]:
    """The file that defines a name, and its name there.

    If the re-exports form a cycle or leave the workspace, it is the last file known to have the name.
    """
    waiting, seen = [(path, name)], set()
    while waiting:
        if (step := waiting.pop()) in seen:
            continue
        seen.add(step)
        path, name = step
        if name == EVERYTHING or name in (exports := view.memo(_exports, path)).declared:
            break
        if name in exports.named:
            target, name_there = exports.named[name]
            waiting += [(target, name_there)] if target else []
        elif exports.stars:
            files = view.memo(_starred, path).get(name) or exports.named.get(ANYTHING, ())[:1]
            waiting += [(file, name) for file in reversed(files) if file]
    return path, name


def _exports(view: View, path: str) -> _Exports:
    summary = as_summary(view.summary(path))
    named, stars = {}, []
    for alias, specifier, name in summary.reexports:
        resolved = resolve_specifier(view, view.memo(importer_of, path), parent(path), specifier)
        target = view.real(resolved.target) if resolved and resolved.target else None
        if alias != EVERYTHING:
            named[alias] = target, name
        if alias in (EVERYTHING, ANYTHING) and target:
            stars.append(target)
    return _Exports(frozenset(summary.declared), frozenset(summary.types), named, tuple(stars))


def _starred(view: View, path: str) -> dict[str, list[str]]:
    """Each name that `export *` brings, however indirectly, and the files that name it, nearest first."""
    found: dict[str, list[str]] = {}
    files, seen = [path], {path}
    for file in files:
        exports = view.memo(_exports, file)
        if file != path:
            for name in (*exports.declared, *exports.named):
                found.setdefault(name, []).append(file)
        files += [star for star in exports.stars if star not in seen]
        seen.update(exports.stars)
    found.pop("default", None)
    return found


def exporters(view: View, path: str) -> dict[str, str]:
    """Each name that a file offers, with the file that names it: itself, or one behind an `export *`."""
    exports = view.memo(_exports, path)
    starred = {name: files[0] for name, files in view.memo(_starred, path).items()} if exports.stars else {}
    return starred | dict.fromkeys(sorted({*exports.declared, *exports.named} - {ANYTHING}), path)
