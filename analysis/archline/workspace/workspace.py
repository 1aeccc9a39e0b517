"""The files of one folder, with unsaved buffers over the disk, and their dependencies."""

import os
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from pathlib import Path

from archline.graph.codebase import Change, Codebase
from archline.graph.paths import ancestors, basename, normalised, parent
from archline.languages.protocol import MINIFIED
from archline.settings.loaded import ReadingOptions
from archline.workspace.discovery import CONTROL_FILES, OWN_FILES, Finder
from archline.workspace.early_resolution import EarlyResolution
from archline.workspace.file_scan import (
    LARGEST_MANIFEST,
    Content,
    ScanResult,
    digest_of,
    read_file,
    scan,
    text_of,
)
from archline.workspace.frozen import FrozenWorkspace
from archline.workspace.parallel_scan import ParallelScan, Progress
from archline.workspace.query_cache import Complaint, QueryCache, TrackingQueryCache
from archline.workspace.resolver import Resolver
from archline.workspace.view import FileIndex, WorkspaceView

_SETTINGS_ENDS = tuple(OWN_FILES)


class LinksChanged(Exception):
    """A symbolic link came or went. Lookups are not recorded for that, so load the workspace anew."""


class Workspace:
    def __init__(
        self,
        root: Path,
        options: ReadingOptions,
        is_live: bool,
        buffers: Mapping[str, str] | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Only a live workspace can be updated, or can show an earlier state."""
        self.root = root
        self.finder = Finder(root, options.exclude)
        self.digests: dict[str, bytes | None] = {}  # Of every file found. None for an unsaved buffer.
        self._skipped: dict[str, str] = {}
        self._settings_files: set[str] = set()
        self._overlay: dict[str, Content] = dict(buffers or {})
        scanners = ParallelScan(str(root), with_digests=is_live)
        paths = {*self.finder.walk(on_found=scanners.expect), *filter(self.finder.admits, self._overlay)}
        self._aliases = dict(self.finder.aliases)
        view = WorkspaceView(root.as_posix(), options.source_roots, self.text, self._aliases, is_live)
        self.resolver = Resolver(view, options.roles)
        buffered = {path: scan(path, text) for path, text in self._overlay.items() if path in paths}
        early = EarlyResolution(view, view.cache, paths) if isinstance(view.cache, QueryCache) else None
        results = scanners.scan(sorted(paths), progress, early.take if early and not buffered else None)
        if early:
            early.finish(results)
        self._update(results | buffered)

    @property
    def codebase(self) -> Codebase:
        return self.resolver.codebase

    @property
    def skipped(self) -> dict[str, str]:
        """The files and folders that could not be analysed, and why."""
        return self._skipped | self.finder.unlisted

    def settings_files(self) -> list[str]:
        """The files that were found and that can hold settings or a baseline."""
        return sorted(self._settings_files)

    def complaints(self) -> list[Complaint]:
        """The faults that resolution met in manifests."""
        return self.resolver.view.cache.complaints()

    def text(self, path: str) -> str | None:
        return _text(self.root, self._overlay, path)

    def consulted(self) -> dict[str, str | None]:
        """The files that resolution has asked for, each with the text that it got, if any."""
        cache = self.resolver.view.cache
        return cache.answers_of(FileIndex.text_of) if isinstance(cache, TrackingQueryCache) else {}

    def edit(self, path: str, text: str | None) -> Change:
        """Lay an editor's text over a file, or with None, take it away."""
        if text is None:
            self._overlay.pop(path, None)
            return self.refresh([path])
        self._overlay[path] = text
        return self._update({path: scan(path, text)} if self.finder.admits(path) else {}, [path])

    def refresh(self, paths: Iterable[str]) -> Change:
        """Catch up with the disk at these files and folders, which may be gone. "" is everything."""
        named = {parent(path) if basename(path) in CONTROL_FILES else path for path in paths}
        folders = {path for path in named if self._is_or_was_folder(path)}
        folders = {folder for folder in folders if folders.isdisjoint(ancestors(folder))}
        files = {path for path in named - folders if folders.isdisjoint(ancestors(path))}
        found = {path for folder in folders for path in self.finder.walk(folder)}
        if self.finder.aliases != self._aliases or any(map(self._is_changed_link, named)):
            raise LinksChanged
        if folders:
            prefixes = tuple(folder and f"{folder}/" for folder in folders)
            files.update(
                p for p in (*self.digests, *self._overlay, *self.consulted()) if p.startswith(prefixes)
            )
        for path in named - folders:
            self.finder.note_unread(path)
        results: dict[str, ScanResult | None] = {}
        for path in sorted(files | found):
            content = (
                _content(self.root, self._overlay, path)
                if path in found or self.finder.admits(path)
                else None
            )
            digest = digest_of(content)
            if (digest is None or digest != self.digests.get(path)) and (
                content is not None or path in self.digests
            ):
                results[path] = scan(path, content, digest)
        return self._update(results, files)

    def freeze(self) -> FrozenWorkspace:
        """The present state."""
        return self._frozen(frozenset(self.finder.unread))

    def _frozen(self, unread: Collection[str]) -> FrozenWorkspace:
        view = self.resolver.view
        notes = self.skipped, self.complaints(), unread, self.settings_files()
        if isinstance(view.cache, QueryCache):  # This workspace will never change, so it need not be copied.
            return FrozenWorkspace(self.codebase, *notes, self.text, lambda: view)
        facts, root, source_roots, aliases = view.all_facts(), self.root, view.source_roots, self._aliases
        text = partial(_text, root, self._overlay | self.consulted())

        def make_view() -> WorkspaceView:
            copy = WorkspaceView(root.as_posix(), source_roots, text, aliases, is_live=False)
            copy.fill(facts)
            return copy

        return FrozenWorkspace(self.codebase.copy(), *notes, text, make_view)

    def overlaid(self, contents: Mapping[str, Content]) -> FrozenWorkspace:
        """The state in which these files hold these contents. The cost follows their number.

        The workspace is changed and changed back, so no other thread may use it meanwhile.
        """
        resolver, view = self.resolver, self.resolver.view
        present, overlay, skipped = self.codebase, self._overlay, self._skipped
        settings_files = self._settings_files
        unread = self.finder.unread.difference(contents).union(
            path
            for path, content in contents.items()
            if content is not None and self.finder.admits_unread(path)
        )
        restored = {
            path: ScanResult(view.facts_of(path)) if view.has_file(path) else None for path in contents
        }
        results = {
            path: scan(path, content) for path, content in contents.items() if self.finder.admits(path)
        }
        try:
            # Others may be reading the present codebase, so both ways are made on a copy of it.
            resolver.codebase = present.copy()
            self._overlay, self._skipped = overlay | dict(contents), dict(skipped)
            self._settings_files = set(settings_files)
            self._note(results)
            resolver.update(results, contents)
            return self._frozen(unread)
        finally:
            self._overlay, self._skipped, self._settings_files = overlay, skipped, settings_files
            resolver.update(restored, contents)
            resolver.codebase = present

    def _is_or_was_folder(self, path: str) -> bool:
        return not path or self.finder.has_met(path) or os.path.isdir(self.root / path)

    def _is_changed_link(self, path: str) -> bool:
        return self.finder.alias_of(path) != self._aliases.get(path)

    def _update(self, results: Mapping[str, ScanResult | None], other_texts: Iterable[str] = ()) -> Change:
        for path, result in results.items():
            if result is None:
                self.digests.pop(path, None)
            else:
                self.digests[path] = result.digest
        self._note(results)
        return self.resolver.update(results, other_texts)

    def _note(self, results: Mapping[str, ScanResult | None]) -> None:
        """Keep the lists of skipped files and of settings files in step."""
        own = {path for path in results if path.endswith(_SETTINGS_ENDS) and basename(path) in OWN_FILES}
        self._settings_files -= own
        self._settings_files.update(filter(results.get, own))
        for path in self._skipped.keys() & results.keys():
            del self._skipped[path]
        self._skipped.update((path, each.skipped) for path, each in results.items() if each and each.skipped)


def surprising_skips(skipped: Mapping[str, str]) -> list[tuple[str, str]]:
    """What was skipped and why, where a user would want to be told."""
    return sorted(item for item in skipped.items() if item[1] != MINIFIED)


def _content(root: Path, overlay: Mapping[str, Content], path: str, *limit: int) -> Content:
    return overlay[path] if path in overlay else read_file(f"{root}/{path}", *limit)


def _text(root: Path, overlay: Mapping[str, Content], path: str) -> str | None:
    content = _content(root, overlay, path, LARGEST_MANIFEST) if normalised(path) else None
    return text_of(content) if isinstance(content, bytes | str) else None
