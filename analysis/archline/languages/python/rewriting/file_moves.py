"""Moves Python files and folders."""

import re
from collections.abc import Iterable, Iterator, Mapping
from posixpath import splitext

from archline.graph.paths import ancestors, is_within, join, parent
from archline.languages.python.rewriting.reading.module_locations import Locator, location_of
from archline.languages.python.rewriting.repointing.destination_checks import (
    check_destination,
    new_module_name,
    new_package_markers,
)
from archline.languages.python.rewriting.repointing.in_project import repointed
from archline.languages.python.rewriting.repointing.relocation import Relocation
from archline.languages.python.roles_and_suffixes import LANGUAGE, MODULE_SUFFIXES
from archline.languages.rewriting import Mention, Refusal, Rewrite, Sources
from archline.languages.text_edits import mention_at

_MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py")
_SOURCES = (".py", ".pyx")


def move_files(sources: Sources, moves: Mapping[str, str], folders: Mapping[str, str]) -> Rewrite:
    """The rewrite's moves are these, and those of the stubs that go along with their sources."""
    locator = Locator(sources)
    files = {**_stubs(sources, moves), **moves}
    if not any(path.endswith(LANGUAGE.suffixes) for path in files):
        return Rewrite(moves=files)
    modules = _moved_modules(locator, files, folders)
    relocation = Relocation(locator, _new_names(locator, modules, files), files, modules)
    importable = [
        head.location for head in relocation.heads if not _holds_root(locator, head.location, files)
    ]
    for location in importable:
        check_destination(relocation, location)
    rewrite = repointed(relocation)
    markers = set(new_package_markers(sources, [modules[each] for each in importable])) - set(files.values())
    mentions = {*rewrite.mentions, *_package_lists(relocation, markers)}
    return Rewrite({**dict.fromkeys(sorted(markers), ""), **rewrite.texts}, files, tuple(sorted(mentions)))


def _package_lists(relocation: Relocation, markers: Iterable[str]) -> Iterator[Mention]:
    """A manifest that lists each package by name would leave a new one out of the distribution."""
    for marker in markers:
        top = re.escape(relocation.name_after(parent(marker)).partition(".")[0])
        listing = re.compile(rf"""\bpackages *= *\[?[\s"',\w.]*?(?<![\w.]){top}["',\s]""")
        for path in (join(folder, name) for folder in ancestors(marker) for name in _MANIFESTS):
            text = relocation.locator.sources.text(path) or ""
            if "setuptools" in text or not path.endswith(".toml"):
                yield from (mention_at(path, text, match.start()) for match in listing.finditer(text))


def _stubs(sources: Sources, moves: Mapping[str, str]) -> dict[str, str]:
    """Cython's `.pxd` files count as stubs here."""
    pairs = ((splitext(old), splitext(new)) for old, new in moves.items())
    stubs = {
        old + suffix: new + suffix
        for (old, old_suffix), (new, new_suffix) in pairs
        for suffix in (".pyi", ".pxd")
        if old_suffix in _SOURCES and new_suffix in _SOURCES and sources.text(old + suffix) is not None
    }
    for stem in (old.removesuffix(".pxd") for old in moves if old.endswith(".pxd") and old not in stubs):
        for source in (stem + suffix for suffix in _SOURCES if sources.text(stem + suffix) is not None):
            raise Refusal(f"{stem}.pxd declares what {source} defines, so it moves only with that file.")
    for stub, new in stubs.items():
        if stub not in moves and new not in moves and sources.text(new) is not None:
            raise Refusal(f"{stub} must move with its source, but {new} exists.")
    return stubs


def _moved_modules(locator: Locator, files: Mapping[str, str], folders: Mapping[str, str]) -> dict[str, str]:
    """The new location of each folder, and of each module that moves by itself."""
    sources = [path for path in files if path.endswith(MODULE_SUFFIXES)]
    modules = {old: new for old, new in folders.items() if any(is_within(path, old) for path in sources)}
    for path in sources:
        old, new_path = location_of(path), files[path]
        goes_along = any(
            new_path == new + path[len(top) :] for top, new in folders.items() if is_within(path, top)
        )
        if goes_along or locator.file_at(old) != path or not new_path.endswith(MODULE_SUFFIXES):
            continue
        modules[old] = location_of(new_path)
        if old == parent(path):
            _check_package_follows(locator, path, files)
    return {old: new for old, new in modules.items() if old != new}


def _check_package_follows(locator: Locator, init: str, files: Mapping[str, str]) -> None:
    package = parent(init)
    for path in sorted(locator.sources.codebase.modules):
        if path.endswith(MODULE_SUFFIXES) and is_within(path, package) and path not in files:
            raise Refusal(
                f"{init} makes a package of its folder, where {path} would stay. "
                "Move the whole folder, or move declarations out of the file."
            )


def _new_names(locator: Locator, modules: Mapping[str, str], files: Mapping[str, str]) -> dict[str, str]:
    names = {
        new: new_module_name(locator, old, new, files)
        for old, new in modules.items()
        if not _holds_root(locator, old, files)
    }
    # What moves together with its root keeps its name.
    for path, new_path in files.items():
        old, new = location_of(path), location_of(new_path)
        root = locator.root_of(old) if path.endswith(MODULE_SUFFIXES) else None
        if root and any(each in modules for each in (root, *ancestors(root))):
            names[new] = locator.name_of(old)
    return names


def _holds_root(locator: Locator, location: str, files: Mapping[str, str]) -> bool:
    """Is it a folder of projects or scripts, rather than a package?"""
    inside = (path for path in files if path.endswith(MODULE_SUFFIXES) and path.startswith(f"{location}/"))
    roots = [locator.root_of(location_of(path)) for path in inside]
    return bool(roots) and all(root is not None and is_within(root, location) for root in roots)
