"""Finds the source files and manifests to analyse."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from archline.errors import ArchlineError
from archline.graph.paths import ancestors, basename, is_within, join, parent
from archline.languages.registry import MANIFEST_SUFFIXES, MANIFESTS, SUFFIXES
from archline.languages.unread import UNREAD_SUFFIXES, unread_language
from archline.settings.loading import BASELINE_NAME, SETTINGS_NAMES
from archline.workspace import git
from archline.workspace.file_systems import HAS_JUNCTIONS, is_junction, is_link, link_target
from archline.workspace.git import enclosing_repository as enclosing_repository
from archline.workspace.gitignore import IgnoreRules, IgnoreStack, Spelling, ignores, read_rules, rules_above
from archline.workspace.tracked_files import Checkout, Index

ABSENT_SUBMODULE = "is a submodule that is not checked out"
OUTSIDE_FOLDER = "is a link to a folder outside the project, which is not entered"
MOST_FILES = 500_000
DEEPEST_FOLDER = 100
_MOST_SEARCHED = 2_000  # Of the names behind a link to a folder outside, which can be a whole disk.
_WANTED_SUFFIXES = SUFFIXES + MANIFEST_SUFFIXES
OWN_FILES = SETTINGS_NAMES | {BASELINE_NAME}
_WANTED_NAMES = MANIFESTS | OWN_FILES
_EXTENSIONS_OF_INTEREST = frozenset(each.rpartition(".")[2] for each in _WANTED_SUFFIXES + UNREAD_SUFFIXES)
_TOOL_FOLDERS = frozenset({".git", ".ipynb_checkpoints", ".yarn", "__pycache__", "bower_components"})
# A project can keep its own code in these too, to have it imported by a bare name.
_PACKAGE_FOLDERS = frozenset({"node_modules", "site-packages"})
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
# A change to a file or folder of one of these names can change what is found in its folder.
CONTROL_FILES = (".gitignore", ".git", *_ENVIRONMENT_MARKERS)

# The rules inside a folder that is entered only for the sake of the files that git tracks in it.
_ONLY_TRACKED: IgnoreStack = (IgnoreRules(["*"]),)
_Folders = list[tuple[str, IgnoreStack]]


def is_wanted(name: str) -> bool:
    """Is this the base name of a source file, a manifest, or a file of settings?"""
    return name.endswith(_WANTED_SUFFIXES) or name in _WANTED_NAMES


@lru_cache(1 << 12)  # Names recur from folder to folder.
def _interest_in(name: str) -> tuple[bool, bool]:
    """Is a file of this name wanted, and is it a source in a language that is not read?"""
    # Most files of a project can be data, so two lookups dismiss them.
    if name.rpartition(".")[2] not in _EXTENSIONS_OF_INTEREST and name not in _WANTED_NAMES:
        return False, False
    return is_wanted(name), unread_language(name) is not None


def is_of_interest(path: str) -> bool:
    return any(_interest_in(basename(path)))


class Finder:
    """Leaves out what the settings exclude and installed packages, and what is hidden or ignored, unless git
    tracks it."""

    def __init__(self, root: Path, exclude: Iterable[str] = ()) -> None:
        self._root = root
        self._excluded = IgnoreRules(exclude) if exclude else None
        self._rules: dict[str, IgnoreStack | None] = {}  # For each folder met. None if it is left out.
        self._barred: dict[str, bool] = {}  # The answers of `_is_barred`.
        self._is_walking = False
        self.checkouts: dict[
            str, Checkout
        ] = {}  # Of the root, if it is in a repository, and of those inside.
        self.repositories: set[str] = set()  # Folders with a `.git` of their own.
        self.aliases: dict[str, str] = {}  # Symbolic links, and where in the workspace they lead.
        self.linked_sources: set[str] = set()  # The links that are named like sources, wherever they lead.
        self.unlisted: dict[str, str] = {}  # Folders that could not be read, and why.
        self.unread: set[str] = set()  # Source files in languages that no reader takes.

    def folders(self) -> dict[str, bool]:
        """Each folder met, and whether it was entered."""
        return {folder: rules is not None for folder, rules in self._rules.items()}

    def walk(self, top: str = "", on_found: Callable[[list[str]], None] | None = None) -> list[str]:
        """The wanted files below a folder, as they are now. `on_found` is shown those so far."""
        self._forget(top)
        found: list[str] = []
        self._is_walking = True
        try:
            if top and is_link(self._root / top):
                self._note_link(top)
            inherited = self._inherited(top)
            waiting = [(top, inherited)] if inherited is not None else []
            doubtful: _Folders = []  # These come last, so that git has listed its files by then.
            while waiting or doubtful:
                if waiting:
                    self._list(*waiting.pop(), found, waiting, doubtful)
                else:
                    waiting += self._judge(*doubtful.pop())
                if on_found:
                    on_found(found)
                if len(found) > MOST_FILES:
                    raise ArchlineError(f"{self._root} has over {MOST_FILES:,} source files; exclude some")
        finally:
            self._is_walking = False
        self.unlisted.update(each for each in self._not_checked_out() if is_within(each[0], top))
        return found

    def admits(self, path: str) -> bool:
        """Would a walk find this file, if it were there?"""
        return is_wanted(basename(path)) and self.reaches(path)

    def reaches(self, path: str) -> bool:
        """As `admits`, whatever kind of file it is."""
        rules = self._rules_of(parent(path))
        return rules is not None and path not in self.aliases and self._keeps(rules, path, basename(path))

    def reaches_tracked(self, path: str) -> bool:
        """As `reaches`, for a file that git tracks or once tracked."""
        return not self._is_barred(parent(path)) and not self._is_excluded(path, basename(path))

    def note_file(self, path: str) -> None:
        """Bring `unread` and `linked_sources` up to date for one file."""
        self.unread.discard(path)
        self.linked_sources.discard(path)
        if is_link(file := self._root / path):
            self._note_link(path)
        elif unread_language(path) and self.reaches(path) and os.path.isfile(file):
            self.unread.add(path)

    def enters(self, folder: str) -> bool:
        """Would a walk look inside this folder?"""
        return self._rules_of(folder) is not None

    def has_met(self, folder: str) -> bool:
        """Has a walk or a question reached this folder, whether or not it was entered?"""
        return folder in self._rules or folder in self.unlisted

    def alias_of(self, path: str) -> str | None:
        """Where a symbolic link leads, if that is in the workspace. One that leads out is read as a file."""
        real = link_target(self._root, path)
        return real if real is not None and self._rules_of(parent(path)) is not None else None

    def follow_indexes(self) -> bool:
        """Catch up with commands such as `git add -f`. Returns whether a new walk could find other files."""
        has_changed = False
        for folder, old in list(self.checkouts.items()):
            if old.is_stale():
                self.checkouts[folder] = Checkout(old.folder, old.top)
                then, now = old.index, self.checkouts[folder].index
                paths = (join(folder, path) for path in now.difference(then))
                has_changed |= (now.sparse, now.submodules) != (then.sparse, then.submodules)
                has_changed |= any(map(self._depends_on_tracking, paths))
        return has_changed

    # The walk

    def _list(
        self, folder: str, inherited: IgnoreStack, found: list[str], waiting: _Folders, doubtful: _Folders
    ) -> None:
        """Add a folder's wanted files to `found`, and its subfolders to `waiting` or `doubtful`."""
        prefix = folder and folder + "/"
        try:
            with os.scandir(f"{self._root}/{folder}") as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError as error:
            if not isinstance(error, FileNotFoundError | NotADirectoryError):
                self.unlisted[folder] = f"cannot be listed: {error.strerror}"
            return
        rules = self._rules[folder] = self._enter(folder, inherited, entries.keys() & CONTROL_FILES)
        if rules is None:
            return
        is_filtered = bool(rules or self._excluded)
        for name, entry in entries.items():
            wanted, is_unread = _interest_in(name)
            if not wanted and entry.is_file(follow_symlinks=False):
                if is_unread and self._keeps(rules, prefix + name, name):
                    self.unread.add(prefix + name)
                continue
            path = prefix + name
            is_linked = entry.is_symlink() or (
                HAS_JUNCTIONS and is_junction(entry.stat(follow_symlinks=False))
            )
            if is_linked:
                self._note_link(path)
            if is_linked and (real := self.alias_of(path)) is not None:
                self.aliases[path] = real
            elif not is_linked and entry.is_dir():
                (waiting if self._is_plain(rules, path) else doubtful).append((path, rules))
            elif wanted and (not is_filtered or self._keeps(rules, path, name)):
                found.append(path)
            elif name.endswith(SUFFIXES) and not self._is_excluded(path, name):
                self._note_if_unsure(path)

    def _note_link(self, path: str) -> None:
        """Sources must not go in silence because a link to them is not followed."""
        name, file, rules = basename(path), self._root / path, self._rules_of(parent(path))
        if rules is None:
            return
        if not os.path.isdir(file):
            # Emacs locks a file with a link such as `.#a.py`, which leads nowhere.
            if name.endswith(SUFFIXES) and not name.startswith(".#") and self._keeps(rules, path, name):
                self.linked_sources.add(path)
        elif link_target(self._root, path) is None and not self._is_barred(path):
            is_plain = self._is_plain(rules, path) and self._keeps(rules, path, name)
            is_tracked = name not in _PACKAGE_FOLDERS and self._keeps(_ONLY_TRACKED, path, name)
            if (is_plain or is_tracked) and _may_hold_sources(file):
                self.unlisted[path] = f"{OUTSIDE_FOLDER}; check that folder itself, and exclude the link"

    def _judge(self, folder: str, rules: IgnoreStack) -> _Folders:
        """The folder with its rules, if it is to be entered though it is not plain."""
        if (inherited := self._rules_if_tracked(rules, folder)) is not None:
            return [(folder, inherited)]
        self._rules[folder] = None
        if not self._is_barred(folder):
            self._note_if_unsure(folder)
        return []

    def _note_if_unsure(self, path: str) -> None:
        """Sources that are left out as untracked must not go in silence, if git could not be asked."""
        if (fault := self._index_of(path)[0].fault) and self._has_sources(path):
            self.unlisted[path] = f"is hidden or ignored, and may be tracked all the same: {fault}"

    def _has_sources(self, path: str) -> bool:
        for folder, inner, names in os.walk(self._root / path):
            if not {*inner, *names}.isdisjoint(_ENVIRONMENT_MARKERS):
                inner.clear()
            elif any(name.endswith(SUFFIXES) for name in names):
                return True
            above = Path(folder).relative_to(self._root).as_posix()
            inner[:] = [name for name in inner if not self._is_barred(f"{above}/{name}")]
        return path.endswith(SUFFIXES) and os.path.isfile(self._root / path)

    def _not_checked_out(self) -> Iterator[tuple[str, str]]:
        """The folders whose files are missing and cannot be had from git's objects, each with the reason."""
        for folder, checkout in list(self.checkouts.items()):
            index = checkout.index
            if index.fault and os.path.exists(checkout.own_folder / "info/sparse-checkout"):
                yield join(folder, ".git"), f"may be that of a sparse checkout: {index.fault}"
            for inner in index.submodules:
                path = join(folder, inner)
                if (inner in index.sparse or _is_empty(self._root / path)) and not self._is_barred(path):
                    remedy = git.command_for_user(
                        checkout.top, "submodule", "update", "--init", "--recursive"
                    )
                    yield path, f"{ABSENT_SUBMODULE}; run `{remedy}`, or exclude it"

    # Which rules hold where

    def _rules_of(self, folder: str) -> IgnoreStack | None:
        if folder not in self._rules:
            inherited = self._inherited(folder)
            if inherited is None:
                return None
            control_files = {name for name in CONTROL_FILES if os.path.lexists(self._root / folder / name)}
            self._rules[folder] = self._enter(folder, inherited, control_files)
        return self._rules[folder]

    def _inherited(self, folder: str) -> IgnoreStack | None:
        """The rules that a folder takes from those above it, or None if they leave it out."""
        if not folder:
            top = enclosing_repository(self._root)
            if top is None or top == self._root:
                return ()
            checkout = self._open_checkout("", top)
            return rules_above(self._root, top, checkout.ignore_files(), checkout.spelling)
        if folder.count("/") > DEEPEST_FOLDER or is_link(self._root / folder):
            return None
        rules = self._rules_of(parent(folder))
        if rules is None or self._is_plain(rules, folder):
            return rules
        return self._rules_if_tracked(rules, folder)

    def _enter(self, folder: str, inherited: IgnoreStack, control_files: set[str]) -> IgnoreStack | None:
        """The rules in force inside a folder, given its `control_files`. None if they leave it out."""
        if not control_files:
            return inherited
        strip = len(folder) + 1 if folder else 0
        if ".git" in control_files:
            if "/." in f"/{folder}" and not self._is_tracked(folder):
                return None  # Tools keep spare worktrees and clones in their hidden folders.
            self.repositories.add(folder)
            checkout = self._open_checkout(folder, self._root / folder)
            files = checkout.ignore_files()
            inherited = tuple(each for file in files for each in read_rules(file, checkout.spelling, strip))
        if folder and not control_files.isdisjoint(_ENVIRONMENT_MARKERS):
            return _ONLY_TRACKED if ".git" in control_files or self._holds_tracked(folder) else None
        if inherited is _ONLY_TRACKED:
            return inherited
        owner = self._owner_of(join(folder, ".gitignore"))
        spelling = Spelling() if owner is None else self.checkouts[owner].spelling
        return read_rules(self._root / folder / ".gitignore", spelling, strip) + inherited

    def _is_plain(self, rules: IgnoreStack, folder: str) -> bool:
        """Is the folder entered whatever git tracks?"""
        name = basename(folder)
        return not (
            name[0] == "."
            or name in _TOOL_FOLDERS
            or name in _PACKAGE_FOLDERS
            or folder.count("/") >= DEEPEST_FOLDER
            or self._is_excluded(folder + "/", name + "/")
            or ignores(rules, folder + "/", name + "/")
        )

    def _rules_if_tracked(self, rules: IgnoreStack, folder: str) -> IgnoreStack | None:
        """For a folder that is not plain. Unless it is ignored, new files beside tracked ones are read."""
        if folder.count("/") >= DEEPEST_FOLDER:
            self.unlisted[folder] = f"is nested over {DEEPEST_FOLDER} folders deep"
        if self._is_barred(folder) or not self._holds_tracked(folder):
            return None
        return _ONLY_TRACKED if ignores(rules, folder + "/", basename(folder) + "/") else rules

    def _is_barred(self, folder: str) -> bool:
        """Is the folder left out even if git tracks files in it?"""
        if folder and folder not in self._barred:
            name = basename(folder)
            self._barred[folder] = (
                name in _TOOL_FOLDERS
                or folder.count("/") >= DEEPEST_FOLDER
                or self._is_barred(parent(folder))
                or self._is_excluded(folder + "/", name + "/")
                or (name in _PACKAGE_FOLDERS and (name == folder or _is_installed(self._root / folder)))
            )
        return bool(folder) and self._barred[folder]

    def _is_excluded(self, path: str, name: str) -> bool:
        return bool(self._excluded and self._excluded.verdict(path, name))

    def _keeps(self, rules: IgnoreStack, path: str, name: str) -> bool:
        if self._excluded and self._excluded.verdict(path, name):
            return False
        return not ignores(rules, path, name) or self._is_tracked(path)

    # What git tracks

    def _open_checkout(self, folder: str, top: Path) -> Checkout:
        checkout = self.checkouts[folder] = Checkout(self._root / folder, top)
        if self._is_walking and not folder:  # There can be hundreds of submodules.
            checkout.start_listing()
        return checkout

    def _owner_of(self, path: str) -> str | None:
        return next((above for above in ancestors(path) if above in self.checkouts), None)

    def _index_of(self, path: str) -> tuple[Index, str]:
        """The index that would list the path, and the path as it would stand there."""
        if (owner := self._owner_of(path)) is None:
            return Index("", Spelling()), path
        return self.checkouts[owner].index, path[len(owner) :].lstrip("/")

    def _is_tracked(self, path: str) -> bool:
        index, inner = self._index_of(path)
        return index.has(inner)

    def _holds_tracked(self, folder: str) -> bool:
        index, inner = self._index_of(folder)
        return any(is_within(path, inner) for path in index.submodules) or any(
            map(is_of_interest, index.below(inner))
        )

    def _depends_on_tracking(self, path: str) -> bool:
        if not (is_of_interest(path) and self.reaches_tracked(path)):
            return False
        rules = self._rules_of(parent(path))
        folders = filter(None, ancestors(path))
        is_plain = rules is not None and all(self._is_plain((), folder) for folder in folders)
        return not is_plain or ignores(rules or (), path, basename(path))

    def _forget(self, top: str) -> None:
        self._barred.clear()
        if top and not self.has_met(top):
            return
        for table in (self._rules, self.aliases, self.unlisted, self.checkouts):
            for path in [path for path in table if is_within(path, top)]:
                del table[path]
        self.unread = {path for path in self.unread if not is_within(path, top)}
        self.linked_sources = {path for path in self.linked_sources if not is_within(path, top)}
        self.repositories = {folder for folder in self.repositories if not is_within(folder, top)}


def _may_hold_sources(top: Path) -> bool:
    """Other than those of an environment or of installed packages. A large folder is presumed to."""
    searched = 0
    for _, inner, names in os.walk(top):
        if not {*inner, *names}.isdisjoint(_ENVIRONMENT_MARKERS):
            inner.clear()
        elif (searched := searched + len(inner) + len(names)) > _MOST_SEARCHED or any(
            name.endswith(SUFFIXES) for name in names
        ):
            return True
        inner[:] = set(inner) - _TOOL_FOLDERS - _PACKAGE_FOLDERS
    return False


def _names_in(folder: Path) -> list[str] | None:
    try:
        return os.listdir(folder)
    except OSError:
        return None


def _is_empty(folder: Path) -> bool:
    return _names_in(folder) == []


def _is_installed(folder: Path) -> bool:
    """Did a package manager fill this `node_modules` or `site-packages`?"""
    if folder.name == "node_modules":
        return os.path.exists(folder.parent / "package.json")
    return any(name.endswith((".dist-info", ".egg-info")) for name in _names_in(folder) or ())
