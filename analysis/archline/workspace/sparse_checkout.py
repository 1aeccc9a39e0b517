"""Reads what a sparse checkout leaves out from git's objects, so that it is judged as a full one."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from archline.graph.paths import ancestors, basename, join, normalised, parent
from archline.languages.unread import unread_language
from archline.workspace import git
from archline.workspace.discovery import Finder, is_wanted
from archline.workspace.git_blobs import StoredFiles
from archline.workspace.tracked_files import Checkout


class AbsentFiles:
    """The tracked files that are not on disk, and that were not deleted either."""

    def __init__(self, root: Path, finder: Finder) -> None:
        self._root = root
        self._owners: dict[str, tuple[Checkout, str]] = {}  # Each file's checkout, and its path there.
        self.names: dict[str, str] = {}  # Of their objects.
        self.contents: dict[str, bytes] = {}  # Of those that are wanted, and could be read.
        self.aliases: dict[str, str] = {}
        self.unread: set[str] = set()
        self.skipped: dict[str, str] = {}  # Why the others could not, by their highest absent folder.
        self.fault: git.GitError | None = None
        for folder, checkout in list(finder.checkouts.items()):
            entries = {
                inner: entry
                for inner, entry in checkout.index.sparse.items()
                if entry.mode != git.SUBMODULE
                and finder.reaches_tracked(join(folder, inner))
                and not os.path.lexists(f"{checkout.folder}/{inner}")
            }
            if entries:
                self._add(folder, checkout, entries)

    def content(self, path: str) -> bytes | None:
        """Any file can be asked for, as a manifest may name one."""
        if path in self.contents or path not in self.names:
            return self.contents.get(path)
        checkout, inner = self._owners[path]
        with suppress(git.GitError):
            return StoredFiles(checkout).read({inner: self.names[path]})[inner]
        return None

    def _add(self, folder: str, checkout: Checkout, entries: Mapping[str, git.Entry]) -> None:
        links = {inner for inner, entry in entries.items() if entry.mode == git.SYMBOLIC_LINK}
        for inner, entry in entries.items():
            self._owners[join(folder, inner)] = checkout, inner
            self.names[join(folder, inner)] = entry.name
        self.unread.update(join(folder, inner) for inner in entries.keys() - links if unread_language(inner))
        names = {inner: entry.name for inner, entry in entries.items() if is_wanted(basename(inner))}
        try:
            targets = git.blobs(checkout.folder, {entries[inner].name for inner in links})
            contents = StoredFiles(checkout).read({inner: names[inner] for inner in names.keys() - links})
        except git.GitError as error:
            self._skip([join(folder, inner) for inner in {*names, *links}], checkout, error)
            return
        self.contents.update((join(folder, inner), content) for inner, content in contents.items())
        self.aliases |= aliases_of({join(folder, inner): targets[entries[inner].name] for inner in links})

    def _skip(self, paths: list[str], checkout: Checkout, error: git.GitError) -> None:
        self.fault, cause = error, error.reason
        if isinstance(error, git.MissingObjects):
            cause = f"this partial clone lacks its files; run `{git.fetch_command(checkout.top, (), True)}`"
        missing = {folder for path in paths for folder in ancestors(path)}
        missing = {folder for folder in missing if not os.path.lexists(self._root / folder)}
        for path in paths:
            highest = [path, *(folder for folder in ancestors(path) if folder in missing)][-1]
            self.skipped[highest] = f"is outside the sparse checkout, and {cause}"


def aliases_of(links: Mapping[str, bytes]) -> dict[str, str]:
    """Where symbolic links lead, given what git stores for each. Any that lead outside are dropped."""
    written = {path: os.fsdecode(text) for path, text in links.items() if not text.startswith(b"/")}
    targets = {path: normalised(join(parent(path), text)) for path, text in written.items()}
    return {path: target for path, target in targets.items() if target is not None}
