"""The files of one folder, with unsaved buffers over the disk, and their dependencies."""

import os
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, partial
from pathlib import Path

from archline.graph.codebase import Change, Codebase
from archline.graph.paths import ancestors, basename, is_below, normalised, parent
from archline.languages.protocol import MINIFIED, Answer, Arguments, NoText
from archline.languages.unread import unread_language
from archline.settings.loaded import ReadingOptions
from archline.settings.loading import ReadText
from archline.workspace.discovery import CONTROL_FILES, OWN_FILES, Finder, is_wanted
from archline.workspace.early_resolution import EarlyResolution
from archline.workspace.file_scan import (
    LARGEST_MANIFEST,
    Content,
    ScanResult,
    as_text,
    content_digest,
    digest_of,
    read_file,
    scan,
    text_of,
)
from archline.workspace.file_systems import respelt
from archline.workspace.frozen import FrozenWorkspace, unusable_among
from archline.workspace.frozen_sources import FrozenSources
from archline.workspace.lfs import unless_pointer
from archline.workspace.parallel_scan import ParallelScan, Progress, ScanResults
from archline.workspace.project_cache import ProjectCache
from archline.workspace.query_cache import Complaint, QueryCache, TrackingQueryCache
from archline.workspace.resolver import Resolver, followed
from archline.workspace.role_tracker import Roles
from archline.workspace.shared_resolution import share_resolution
from archline.workspace.sparse_checkout import AbsentFiles
from archline.workspace.stamps import Stamp, stamp_of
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
        starts_cache: bool = True,
    ) -> None:
        """Only a live workspace can be updated, or can show an earlier state.

        One with `buffers` is an editor's, and takes no links from the cache: the first edit that changed a
        lookup would have to wait while every file was resolved.
        """
        self.root = root
        self.finder = Finder(root, options.exclude)
        self.digests: dict[str, bytes | None] = {}  # Of every file found. None for an unsaved buffer.
        self._stamps: dict[str, Stamp | None] = {}  # What the files had when those digests were taken.
        self._skipped: dict[str, str] = {}
        self._last_scans: dict[tuple[str, Content], ScanResult | None] = {}  # Of the last imagined state.
        self._settings_files: set[str] = set()
        self._overlay: dict[str, Content] = dict(buffers or {})
        self._new_roles = partial(Roles, options.roles, options.opened)
        stored = ProjectCache(root, options, restores_links=buffers is None, may_start=starts_cache)
        with ParallelScan(str(root), with_digests=is_live or stored.is_on) as scanners:
            found = self.finder.walk(on_found=scanners.expect if stored.is_empty else None)
            self.absent = AbsentFiles(root, self.finder)
            self.aliases = self.finder.aliases | self.absent.aliases
            view = WorkspaceView(root.as_posix(), options.source_roots, self.text, self.aliases, is_live)
            self.resolver = Resolver(view, self._new_roles)
            paths = {*found, *filter(self.finder.admits, self._overlay)}
            results = self._first_scans(paths, stored, scanners, progress)
        self._update(results)
        stored.save(self.resolver, results, self.aliases)

    def _first_scans(
        self, paths: set[str], stored: ProjectCache, scanners: ParallelScan, progress: Progress | None
    ) -> ScanResults:
        """Those of all files. The resolver is left with whatever links could be had on the way."""
        resolver, view = self.resolver, self.resolver.view
        unsaved = {path: text for path, text in self._overlay.items() if path in paths}
        in_memory = {
            path: scan(path, content, digest_of(content))
            for path, content in (self.absent.contents | unsaved).items()
        }
        if progress and paths and not stored.is_empty:
            progress(0, len(paths))  # However few are scanned, the size tells a server what to prepare.
        results = stored.scans(sorted(paths - in_memory.keys())) | in_memory
        missing = sorted(paths - results.keys())
        if results or not isinstance(view.cache, QueryCache):
            results |= scanners.scan(missing, progress)
            results = {path: results[path] for path in sorted(results)}
            stored.restore(resolver, results, self.aliases)
            return results
        early = EarlyResolution(view, view.cache, paths)
        results = scanners.scan(missing, progress, early.take)
        early.finish(results)
        return share_resolution(resolver, scanners.workers, results, early.done, self.aliases)

    @property
    def codebase(self) -> Codebase:
        return self.resolver.codebase

    @property
    def skipped(self) -> dict[str, str]:
        """The files and folders that could not be analysed, and why."""
        return self._skipped | self.finder.unlisted | self.absent.skipped | self._dangling_links()

    def _dangling_links(self) -> dict[str, str]:
        targets = {path: self.aliases.get(path, path) for path in self.finder.linked_sources}
        return {
            path: "is a link that leads to no readable file"
            for path, target in targets.items()
            if not self.resolver.view.has_file(target) and isinstance(self.text(target), NoText | None)
        }

    def settings_files(self) -> list[str]:
        """The files that were found and that can hold settings or a baseline."""
        return sorted(self._settings_files)

    @property
    def unusable_manifests(self) -> frozenset[str]:
        return unusable_among(self.complaints())

    def complaints(self) -> list[Complaint]:
        """The faults that resolution met in manifests."""
        return self.resolver.view.cache.complaints()

    def text(self, path: str) -> str | None:
        return _text(self.root, self._overlay, self.absent, path)

    def content(self, path: str) -> Content:
        return _content(self.root, self._overlay, self.absent, path)

    def frozen_content(self) -> Callable[[str], Content]:
        """As `content`, with the buffers as they are now. Any thread may call it."""
        return partial(_content, self.root, dict(self._overlay), self.absent)

    def buffered(self) -> set[str]:
        """The files that have an editor's text laid over them."""
        return set(self._overlay)

    def with_absent(self, read: ReadText) -> ReadText:
        """Makes a reader of settings find the files that a sparse checkout leaves out."""

        def read_or_absent(file: Path) -> str | None:
            if (text := read(file)) is not None or not is_below(file, self.root):
                return text
            content = self.absent.content(file.relative_to(self.root).as_posix())
            return None if content is None else text_of(content)

        return read_or_absent

    def source_text(self, path: str) -> str | None:
        return self.text(path)

    def parsed(self, parse: Callable[[*Arguments], Answer], *arguments: *Arguments) -> Answer:
        """Nothing is stored, as each keystroke makes a new text."""
        return parse(*arguments)

    def derived(self, make: Callable[["Workspace"], Answer]) -> Answer:
        return make(self)

    def digest(self, path: str) -> bytes | None:
        return content_digest(self._overlay[path]) if path in self._overlay else self.digests.get(path)

    def ask(self, query: Callable[[WorkspaceView, str], Answer], argument: str) -> Answer:
        """The query's present answer, which is not kept current."""
        view = self.resolver.view
        answer = view.memo(query, argument)
        if isinstance(view.cache, TrackingQueryCache):
            view.cache.release(query, argument)
        return answer

    def consulted(self) -> dict[str, str | None]:
        """The files that resolution has asked for, each with the text that it got, if any."""
        return _consulted(self.resolver.view)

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
        if self.finder.follow_indexes():
            named.add("")
        # After a rename that changed only the case, the old name still opens. The folder's listing tells.
        named.update(_parent_in_common(old, new) for old, new in respelt(self.root, named - {""}).items())
        folders = {path for path in named if self._is_or_was_folder(path)}
        folders = {folder for folder in folders if folders.isdisjoint(ancestors(folder))}
        files = {path for path in named - folders if folders.isdisjoint(ancestors(path))}
        checkouts = dict(self.finder.checkouts)
        found = {path for folder in folders for path in self.finder.walk(folder)}
        if self.finder.checkouts != checkouts:
            self.absent = AbsentFiles(self.root, self.finder)
            found.update(self.absent.contents)
        if self.finder.aliases | self.absent.aliases != self.aliases or any(
            map(self._is_changed_link, named)
        ):
            raise LinksChanged
        if "" in folders and self.resolver.view.has_other_installs():
            raise LinksChanged
        for path in files:
            self.finder.note_file(path)
        for path in named:  # Word of a change outweighs a stamp, which a network disk can be slow to renew.
            self._stamps.pop(path, None)
        prefixes = tuple(folder and f"{folder}/" for folder in folders)
        known = (*self.digests, *self._overlay, *self.consulted()) if folders else ()
        walked = {path for path in known if path.startswith(prefixes)}
        unfound = (files | walked) - found
        may_be_there = {path for path in unfound if path in files or path in self._overlay}
        to_read = found.union(filter(self.finder.admits, may_be_there), unfound & self.absent.contents.keys())
        gone = (unfound - to_read).intersection(self.digests)
        results = dict.fromkeys(gone) | self._scans_of_changed(to_read)
        return self._update({path: results[path] for path in sorted(results)}, files | walked)

    def _scans_of_changed(self, paths: Iterable[str]) -> ScanResults:
        """A file is read only if its stamp is another, and scanned only if its digest is too."""
        results: ScanResults = {}
        root, now = str(self.root), time.time_ns()
        for path in paths:
            stamp = None if path in self._overlay else stamp_of(f"{root}/{path}", now)
            if stamp and stamp == self._stamps.get(path):
                continue
            digest = digest_of(content := self.content(path))
            if digest and digest == self.digests.get(path):
                self._stamps[path] = stamp
            elif content is not None or path in self.digests:
                results[path] = scan(path, content, digest, stamp)
        return results

    def freeze(self) -> FrozenWorkspace:
        """The present state."""
        return self._frozen(self.resolver, self.aliases, self.finder.unread | self.absent.unread)

    def overlaid(
        self,
        contents: Mapping[str, Content],
        are_tracked: bool = False,
        aliases: Mapping[str, str] | None = None,
    ) -> FrozenWorkspace:
        """The state in which these files hold these contents. The cost follows their number.

        With `are_tracked`, ignore rules do not apply to them. Other `aliases` have every file resolved again.
        The workspace is changed and changed back, so no other thread may use it meanwhile.
        """
        resolver, view = self.resolver, self.resolver.view
        present, before = self.codebase, (self._overlay, self._skipped, self._settings_files)
        reaches = self.finder.reaches_tracked if are_tracked else self.finder.reaches
        unread = (self.finder.unread | self.absent.unread).difference(contents)
        unread.update(p for p in contents if contents[p] is not None and unread_language(p) and reaches(p))
        # In a chain of rewrites, each state differs from the last in only a few files.
        self._last_scans = {
            (path, content): self._last_scans.get((path, content)) or scan(path, unless_pointer(content))
            for path, content in contents.items()
            if is_wanted(basename(path)) and (path in self.digests or reaches(path))
        }
        results = {path: result for (path, _), result in self._last_scans.items()}
        restored = {
            path: ScanResult(view.facts_of(path)) if view.has_file(path) else None for path in results
        }
        is_relinked = aliases is not None and aliases != self.aliases
        texts_read = {path: text for path, text in self.consulted().items() if not isinstance(text, NoText)}
        try:
            self._overlay = self._overlay | dict(contents)
            self._skipped, self._settings_files = dict(self._skipped), set(self._settings_files)
            self._note(results)
            if aliases is not None and is_relinked:
                return self._frozen(self._resolved_anew(results, aliases), aliases, unread)
            # Others may be reading the present codebase, so both ways are made on a copy of it.
            resolver.codebase = present.copy()
            resolver.update(results, contents)
            return self._frozen(resolver, self.aliases, unread)
        finally:
            # The way back must not read a newer text from the disk, or the next refresh would see no change.
            self._overlay = before[0] | texts_read
            try:
                if not is_relinked:
                    resolver.update(restored, contents)
                    resolver.codebase = present
            finally:
                self._overlay, self._skipped, self._settings_files = before

    def _resolved_anew(
        self, results: Mapping[str, ScanResult | None], aliases: Mapping[str, str]
    ) -> Resolver:
        view = self.resolver.view
        resolver = Resolver(
            WorkspaceView(view.root, view.source_roots, self.text, aliases, True), self._new_roles
        )
        unchanged = {path: ScanResult(facts) for path, facts in view.all_facts().items()}
        resolver.update({**unchanged, **results})
        return resolver

    def _frozen(
        self, resolver: Resolver, aliases: Mapping[str, str], unread: Collection[str]
    ) -> FrozenWorkspace:
        view, consulted = resolver.view, _consulted(resolver.view)
        notes = self.skipped, view.cache.complaints(), unread, self.settings_files(), consulted.keys()
        kept = consulted | {path: self.text(path) for path in self._settings_files}
        text = partial(_text, self.root, self._overlay | kept, self.absent)
        read = self.frozen_content()
        if isinstance(view.cache, QueryCache):  # This workspace will never change, so it need not be copied.
            sources = FrozenSources(self.root, resolver.codebase, lambda: view, read, {})
            return FrozenWorkspace(resolver.codebase, *notes, text, resolver.followed, sources)
        codebase, copy = resolver.codebase.copy(), _late_copy(resolver, text, aliases)
        digests = self.digests | {path: content_digest(content) for path, content in self._overlay.items()}
        sources = FrozenSources(self.root, codebase, copy, read, digests)
        return FrozenWorkspace(codebase, *notes, text, lambda path: copy().memo(followed, path), sources)

    def _is_or_was_folder(self, path: str) -> bool:
        return not path or self.finder.has_met(path) or os.path.isdir(self.root / path)

    def _is_changed_link(self, path: str) -> bool:
        return path not in self.absent.aliases and self.finder.alias_of(path) != self.aliases.get(path)

    def _update(self, results: Mapping[str, ScanResult | None], other_texts: Collection[str] = ()) -> Change:
        for path, result in results.items():
            if result is None:
                self.digests.pop(path, None)
                self._stamps.pop(path, None)
            else:
                self.digests[path], self._stamps[path] = result.digest, result.stamp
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


def _parent_in_common(one: str, other: str) -> str:
    folders = set(ancestors(other))
    return next(folder for folder in ancestors(one) if folder in folders)


def _consulted(view: WorkspaceView) -> dict[str, str | None]:
    return view.cache.answers_of(FileIndex.text_of) if isinstance(view.cache, TrackingQueryCache) else {}


def _late_copy(
    resolver: Resolver, text: Callable[[str], str | None], aliases: Mapping[str, str]
) -> Callable[[], WorkspaceView]:
    """Gives a copy of its view as it is now. The copy is made late, as a check seldom needs one."""
    # The frozen state's own codebase will not do, as the preview of a move changes that.
    view, codebase = resolver.view, resolver.codebase.copy()
    facts, root, source_roots = view.all_facts(), view.root, view.source_roots

    @cache
    def copy() -> WorkspaceView:
        made = WorkspaceView(root, source_roots, text, aliases, is_live=False)
        made.fill(facts)
        made.stored_resolutions = {
            path: (codebase.modules[path], links, codebase.edges[path], None)
            for path, links in codebase.links.items()
        }
        return made

    return copy


def _content(
    root: Path, overlay: Mapping[str, Content], absent: AbsentFiles, path: str, *limit: int
) -> Content:
    if path in overlay:
        return overlay[path]
    content = read_file(f"{root}/{path}", *limit)
    return unless_pointer(absent.content(path) if content is None else content)


def _text(root: Path, overlay: Mapping[str, Content], absent: AbsentFiles, path: str) -> str | None:
    return as_text(_content(root, overlay, absent, path, LARGEST_MANIFEST)) if normalised(path) else None
