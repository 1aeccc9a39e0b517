"""Finds the source files and manifests to analyse."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from archline.errors import ArchlineError
from archline.graph.paths import ancestors, basename, is_within, join, parent
from archline.languages.registry import MANIFEST_SUFFIXES, MANIFESTS, SUFFIXES
from archline.languages.unread import unread_language
from archline.settings.loading import BASELINE_NAME, SETTINGS_NAMES
from archline.workspace.gitignore import IgnoreRules

MOST_FILES = 500_000
DEEPEST_FOLDER = 100
_WANTED_SUFFIXES = SUFFIXES + MANIFEST_SUFFIXES
OWN_FILES = SETTINGS_NAMES | {BASELINE_NAME}
_WANTED_NAMES = MANIFESTS | OWN_FILES
_INSTALLED_FOLDERS = frozenset({"node_modules", "__pycache__", "site-packages", "bower_components"})
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
# A change to a file or folder of one of these names can change what is found in its folder.
CONTROL_FILES = (".gitignore", ".git", *_ENVIRONMENT_MARKERS)

_IgnoreStack = tuple[IgnoreRules, ...]  # In order of precedence: that of the deepest folder first.


def _is_wanted(name: str) -> bool:
    """Is this the base name of a source file, a manifest, or a file of settings?"""
    return name.endswith(_WANTED_SUFFIXES) or name in _WANTED_NAMES


class Finder:
    """Leaves out what `.gitignore` and the settings exclude, hidden folders, and installed packages."""

    def __init__(self, root: Path, exclude: Iterable[str] = (), ignore_case: bool = False) -> None:
        """`ignore_case` is git's `core.ignorecase`. It applies to git's files, and not to `exclude`."""
        self._root, self._ignore_case = root, ignore_case
        self._excluded = IgnoreRules(exclude) if exclude else None
        self._rules: dict[str, _IgnoreStack | None] = {}  # For each folder met. None if it is left out.
        self.repositories: set[str] = set()  # Folders with a `.git` of their own.
        self.aliases: dict[str, str] = {}  # Symbolic links, and where in the workspace they lead.
        self.unlisted: dict[str, str] = {}  # Folders that could not be read, and why.
        self.unread: set[str] = set()  # Source files in languages that no reader takes.

    def folders(self) -> dict[str, bool]:
        """Each folder met, and whether it was entered."""
        return {folder: rules is not None for folder, rules in self._rules.items()}

    def walk(self, top: str = "", on_found: Callable[[int], None] | None = None) -> list[str]:
        """The wanted files below a folder, as they are now. `on_found` is told their number so far."""
        self._forget(top)
        inherited = self._inherited(top)
        found: list[str] = []
        waiting = [(top, inherited)] if inherited is not None else []
        while waiting:
            waiting += self._list(*waiting.pop(), found)
            if on_found:
                on_found(len(found))
            if len(found) > MOST_FILES:
                raise ArchlineError(f"{self._root} has over {MOST_FILES:,} source files; open a part of it")
        return found

    def admits(self, path: str) -> bool:
        """Would a walk find this file, if it were there?"""
        return _is_wanted(basename(path)) and self._reaches(path)

    def admits_unread(self, path: str) -> bool:
        """Would a walk note this file as `unread`, if it were there?"""
        return unread_language(path) is not None and self._reaches(path)

    def note_unread(self, path: str) -> None:
        """Bring `unread` up to date for one file."""
        self.unread.discard(path)
        if self.admits_unread(path) and os.path.isfile(file := self._root / path) and not file.is_symlink():
            self.unread.add(path)

    def enters(self, folder: str) -> bool:
        """Would a walk look inside this folder?"""
        return self._rules_of(folder) is not None

    def has_met(self, folder: str) -> bool:
        """Has a walk or a question reached this folder, whether or not it was entered?"""
        return folder in self._rules or folder in self.unlisted

    def alias_of(self, path: str) -> str | None:
        """Where a symbolic link leads, if that is in the workspace. One that leads out is read as a file."""
        if not os.path.islink(self._root / path) or self._rules_of(parent(path)) is None:
            return None
        real = Path(os.path.realpath(self._root / path))
        return "/".join(real.relative_to(self._root).parts) if real.is_relative_to(self._root) else None

    def _reaches(self, path: str) -> bool:
        rules = self._rules_of(parent(path))
        return (
            rules is not None and path not in self.aliases and not self._ignores(rules, path, basename(path))
        )

    def _list(self, folder: str, inherited: _IgnoreStack, found: list[str]) -> list[tuple[str, _IgnoreStack]]:
        """Add a folder's wanted files to `found`, and return the subfolders to enter, with their rules."""
        prefix = folder and folder + "/"
        try:
            with os.scandir(f"{self._root}/{folder}") as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError as error:
            if not isinstance(error, FileNotFoundError | NotADirectoryError):
                self.unlisted[folder] = f"cannot be listed: {error.strerror}"
            return []
        rules = self._rules[folder] = self._enter(folder, inherited, entries.keys() & CONTROL_FILES)
        if rules is None:
            return []
        inner = []
        is_filtered = bool(rules or self._excluded)
        for name, entry in entries.items():
            # This is `_is_wanted`, written out because a call for each entry would slow the walk.
            is_wanted = name.endswith(_WANTED_SUFFIXES) or name in _WANTED_NAMES
            if not is_wanted and entry.is_file(follow_symlinks=False):
                if unread_language(name) and not self._ignores(rules, prefix + name, name):
                    self.unread.add(prefix + name)
                continue
            if entry.is_dir(follow_symlinks=False):
                if self._admits_folder(rules, prefix + name):
                    inner.append((prefix + name, rules))
                else:
                    self._rules[prefix + name] = None
            elif entry.is_symlink() and (real := self.alias_of(prefix + name)) is not None:
                self.aliases[prefix + name] = real
            elif is_wanted:
                path = prefix + name
                if not (is_filtered and self._ignores(rules, path, name)):
                    found.append(path)
        return inner

    def _enter(self, folder: str, inherited: _IgnoreStack, control_files: set[str]) -> _IgnoreStack | None:
        """The rules in force inside a folder, given its `control_files`. None for a virtual environment."""
        if not control_files:
            return inherited
        if folder and not control_files.isdisjoint(_ENVIRONMENT_MARKERS):
            return None
        strip = len(folder) + 1 if folder else 0
        if ".git" in control_files:
            self.repositories.add(folder)
            inherited = _read_rules(self._root / folder / ".git/info/exclude", self._ignore_case, strip)
        return _read_rules(self._root / folder / ".gitignore", self._ignore_case, strip) + inherited

    def _rules_of(self, folder: str) -> _IgnoreStack | None:
        if folder not in self._rules:
            inherited = self._inherited(folder)
            if inherited is None:
                return None
            control_files = {name for name in CONTROL_FILES if os.path.lexists(self._root / folder / name)}
            self._rules[folder] = self._enter(folder, inherited, control_files)
        return self._rules[folder]

    def _inherited(self, folder: str) -> _IgnoreStack | None:
        """The rules that a folder takes from those above it, or None if they leave it out."""
        if not folder:
            return _rules_from_above(self._root, self._ignore_case)
        if folder.count("/") > DEEPEST_FOLDER or os.path.islink(self._root / folder):
            return None
        rules = self._rules_of(parent(folder))
        return rules if rules is not None and self._admits_folder(rules, folder) else None

    def _admits_folder(self, rules: _IgnoreStack, folder: str) -> bool:
        name = basename(folder)
        if name[0] == "." or name in _INSTALLED_FOLDERS or self._ignores(rules, folder + "/", name + "/"):
            return False
        if folder.count("/") >= DEEPEST_FOLDER:
            self.unlisted[folder] = f"is nested over {DEEPEST_FOLDER} folders deep"
            return False
        return True

    def _ignores(self, rules: _IgnoreStack, path: str, name: str) -> bool:
        return bool(self._excluded and self._excluded.verdict(path, name)) or _any_ignores(rules, path, name)

    def _forget(self, top: str) -> None:
        if top and not self.has_met(top):
            return
        for table in (self._rules, self.aliases, self.unlisted):
            for path in [path for path in table if is_within(path, top)]:
                del table[path]
        self.unread = {path for path in self.unread if not is_within(path, top)}
        self.repositories = {folder for folder in self.repositories if not is_within(folder, top)}


def _any_ignores(rules: _IgnoreStack, path: str, name: str) -> bool:
    for each in rules:
        if (verdict := each.verdict(path, name)) is not None:
            return verdict
    return False


def _read_rules(file: Path, ignore_case: bool, strip: int = 0, prefix: str = "") -> _IgnoreStack:
    try:
        text = file.read_bytes().decode("utf-8-sig", "surrogateescape") if file.is_file() else ""
    except OSError:
        return ()
    lines = (line.removesuffix("\r") for line in text.split("\n"))
    return (IgnoreRules(lines, strip, prefix, ignore_case),) if text else ()


def enclosing_repository(folder: Path) -> Path | None:
    return next((above for above in (folder, *folder.parents) if os.path.lexists(above / ".git")), None)


def _rules_from_above(root: Path, ignore_case: bool) -> _IgnoreStack:
    """The ignore rules of a repository around the root, from the folders above it.

    If they ignore the root itself, it was opened on purpose, and none apply.
    """
    top = enclosing_repository(root)
    if top is None or top == root:
        return ()
    path = root.relative_to(top).as_posix()
    files = [(folder, join(folder, ".gitignore")) for folder in ancestors(path)] + [("", ".git/info/exclude")]
    rules: _IgnoreStack = ()
    for folder, file in files:
        way_down = path[len(folder) :].lstrip("/")
        steps = [step for step in (way_down, *ancestors(way_down)) if step]
        own_rules = _read_rules(top / file, ignore_case)
        if any(_any_ignores(own_rules, step + "/", basename(step) + "/") for step in steps):
            return ()
        rules += _read_rules(top / file, ignore_case, prefix=way_down + "/")
    return rules
