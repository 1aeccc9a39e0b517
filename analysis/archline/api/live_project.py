"""A project that follows an editor and the disk. Bad input becomes a finding here, and never stops it.

A snapshot is checked from the start. This keeps its findings current, at a cost that follows each edit.
"""

import os
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from archline.api.analysis.file_nodes import FileNode, file_nodes_of, nodes_inside
from archline.api.analysis.options import AnalysisOptions, analysis_options
from archline.api.imagining import Present
from archline.api.lenient_reading import read_leniently
from archline.api.open_buffers import OpenBuffers
from archline.api.queries.check import (
    misplacement_findings,
    new_findings,
    once_per_import,
)
from archline.api.queries.graph import gaps_of
from archline.api.queries.skipped_files import reading_findings
from archline.api.results import Gaps
from archline.api.root_and_settings import load_again, open_workspace, reads_same_files, settings_above
from archline.api.scope import Scope
from archline.errors import ArchlineError
from archline.graph.codebase import Change, Codebase, Reference
from archline.graph.imports import Import, Kind, Link
from archline.graph.paths import is_below, join
from archline.graph.users import Users
from archline.languages.registry import language_of
from archline.rules.baseline.file_format import Baseline
from archline.rules.baseline.folders import read_baselines
from archline.rules.baseline.status import with_unseen
from archline.rules.checker import Checker, Preview
from archline.rules.findings import Finding, Span
from archline.settings.loaded import LoadedSettings
from archline.settings.loading import BASELINE_NAME, OWN_NAME, SETTINGS_NAMES, ReadText
from archline.workspace import git
from archline.workspace.base_state import BaseRevision, editor_base
from archline.workspace.discovery import CONTROL_FILES
from archline.workspace.file_scan import read_file, text_of
from archline.workspace.parallel_scan import Progress
from archline.workspace.resolver import followed_links
from archline.workspace.workspace import LinksChanged, Workspace

if TYPE_CHECKING:
    from archline.structure.misplaced import Misplacement

__all__ = ["Affected", "Codebase", "Import", "Kind", "LiveProject", "Users", "is_rewritable", "is_source"]

# The files whose findings may have changed. None means any of them.
Affected = set[str] | None


def is_source(file: Path) -> bool:
    """Is its name that of a file in a language that we read?"""
    return language_of(file.name) is not None


def is_rewritable(file: Path) -> bool:
    """Is its name that of a file in a language whose code we can change?"""
    return (language := language_of(file.name)) is not None and language.has_rewriter


class LiveProject:
    """Its paths start at `root`. Only one thread may use it at a time."""

    def __init__(self, folder: Path, buffers: dict[Path, str], progress: Progress | None = None) -> None:
        self.folder = folder
        self._buffers, self._progress = OpenBuffers(buffers), progress
        self._faults: dict[str, Sequence[ArchlineError]] = {}  # By topic. Each is shown as a finding.
        self._git_folders: dict[tuple[Path, bool], list[Path]] = {}
        self._is_newly_loaded = self._are_options_stale = True
        self._base: BaseRevision | None = None
        self.loaded = LoadedSettings(folder)
        self._load()

    @property
    def codebase(self) -> Codebase:
        return self.workspace.codebase

    @property
    def reference(self) -> Reference | None:
        return self._base.reference if self._base else None

    @property
    def reference_notice(self) -> str | None:
        """What the user should be told, if old imports cannot be told from new ones."""
        return self._base.notice if self._base else None

    @property
    def analysed_scope(self) -> Scope:
        """The folder whose subsystems and layers are shown. The paths in `take_changes` start there."""
        return Scope(self.loaded.project_folder)

    @property
    def lenses(self) -> tuple[str, ...]:
        """Those that the settings want shown."""
        return self.loaded.settings.lenses

    def path_of(self, file: Path) -> str | None:
        return "/".join(file.parts[len(self.root.parts) :]) if is_below(file, self.root) else None

    def text_of(self, file: Path) -> str | None:
        buffers = self._buffers.texts
        content = buffers[file] if file in buffers else read_file(str(file))
        return text_of(content) if isinstance(content, bytes | str) else None

    def links_using(self, source: str, target: str) -> list[Link]:
        """The imports by which one file uses another: those of the file itself, or else of its names."""
        if source not in self.codebase.edges or target in self.codebase.edges[source]:
            return self.codebase.links_between(source, target)
        return [link for link in self.workspace.ask(followed_links, source) if link.target == target]

    # Following changes

    def edit(self, file: Path, text: str | None, preview: Preview | None = None) -> Affected:
        """Lay an editor's text over a file, or with None, take it away.

        `preview` may be given the file's first findings, so that no underline waits for the order of loading.
        """
        self._buffers.put(file, text, was_read=self.path_of(file) in self.workspace.digests)
        return self._lay_over(file, text, preview)

    def _lay_over(self, file: Path, text: str | None, preview: Preview | None = None) -> Affected:
        path = self.path_of(file)
        try:
            affected = (
                set() if path is None else self._follow(self.workspace.edit(path, text), [path], preview)
            )
        except LinksChanged:
            return self._load()
        return None if self._reconfigure([file]) else affected

    def refresh(self, files: Collection[Path], has_git_moved: bool = False) -> Affected:
        """Catch up with the disk at these files and folders."""
        changes = [self._refresh(files, has_git_moved)]
        changes += [self._lay_over(file, text) for file, text in self._buffers.follow_disk().items()]
        return None if None in changes else set[str]().union(*filter(None, changes))

    def _refresh(self, files: Collection[Path], has_git_moved: bool) -> Affected:
        paths = [path for file in files if (path := self.path_of(file)) is not None]
        if any(file in self.root.parents for file in files):
            paths = [""]
        repositories = set(self.workspace.finder.repositories)
        try:
            change = self.workspace.refresh(paths)
        except LinksChanged:
            return self._load()
        may_have_moved = has_git_moved or "" in paths or repositories != self.workspace.finder.repositories
        if any(file.name in CONTROL_FILES for file in files):
            # These decide which of a commit's files are read. With no commit, the state at the start stays.
            may_have_moved = True
            if self._base and any(self._base.commits):
                self._base = None
        affected = None if may_have_moved and self._follow_git() else self._follow(change, paths)
        return None if self._reconfigure(files, may_have_others=True) else affected

    def take_changes(self) -> tuple[dict[str, FileNode | None], AnalysisOptions | None, bool]:
        """What the analysis of structure has not yet been told, and whether that is everything.

        It also brings `users` up to date.
        """
        resolver, present = self.workspace.resolver, self.codebase.edges
        changed, resolver.restructured = resolver.restructured, set()
        for path in changed:
            defining = resolver.followed(path)[0] if path in present else {}
            self.users.follow(path, present.get(path, {}), defining)
        is_whole, self._is_newly_loaded = self._is_newly_loaded, False
        scope = self.analysed_scope
        nodes: dict[str, FileNode | None] = {} if is_whole else {**scope.keys_inside(dict.fromkeys(changed))}
        paths = [path for path in changed if path in present and scope.holds(path)]
        nodes |= nodes_inside(scope, file_nodes_of(resolver, paths))
        options = self._options() if self._are_options_stale else None
        self._are_options_stale = False
        return nodes, options, is_whole

    def prepare(self) -> None:
        """Do now the work that the next edit would otherwise wait for."""
        self.checker.prepare()

    def present(self) -> Present:
        """From this, other states can be imagined, until the next change."""
        buffers = {path: text for file, text in self._buffers.texts.items() if (path := self.path_of(file))}

        def base_of(workspace: Workspace) -> BaseRevision:
            return editor_base(workspace, None)

        return Present(
            self.loaded, self.workspace, self._base, base_of, self.text_of, buffers, excuse_reference=False
        )

    # Findings

    def findings_in(self, path: str, with_known: bool = True) -> tuple[Finding, ...]:
        return self.checker.findings(path, with_known) if path in self.codebase.edges else ()

    def is_in_baseline(self, finding: Finding) -> bool:
        return self.checker.is_in_baseline(finding)

    def flagged(self) -> Iterable[str]:
        """The files that have a finding which is not known."""
        return self.checker.flagged()

    def findings(self) -> list[Finding]:
        """All that are not known, then the problems."""
        return [*once_per_import(new_findings(self.checker)), *self.problems()]

    def problems(self) -> list[Finding]:
        """The findings on the set-up: settings, manifests, and files that could not be read."""
        skipped, complaints = self.workspace.skipped, self.workspace.complaints()
        earlier = self._base.workspace if self._base else None
        return [
            *(self._as_finding(fault) for faults in self._faults.values() for fault in faults),
            *self.checker.problems(),
            *reading_findings(
                skipped, complaints, self.codebase, self.loaded, self.checker.accepted, earlier
            ),
        ]

    def gaps(self) -> Gaps:
        """What the map of the analysed folder lacks."""
        return gaps_of(self.workspace.freeze(), self.analysed_scope)

    def misplaced(self, found: "Misplacement") -> list[Finding]:
        """Its hint, unless that is turned off."""
        return misplacement_findings([found], self.codebase, self.loaded)

    def set_fault(self, topic: str, fault: ArchlineError | None) -> None:
        self._faults[topic] = [fault] if fault else []

    # What a watcher must cover

    def folders(self) -> dict[str, bool]:
        """Each folder that was met, and whether its files are read."""
        return self.workspace.finder.folders()

    def paths(self) -> Collection[str]:
        """Every source and manifest that was found."""
        return self.workspace.digests.keys()

    def configuration_files(self) -> set[Path]:
        """The files, other than sources, whose changes matter. They need not exist."""
        labels = self.loaded.settings.inference.labels
        baselines = (join(folder, BASELINE_NAME) for folder in self.loaded.baseline_folders)
        named = (
            *baselines,
            *self.workspace.consulted(),
            *([join(self.loaded.own.folder, labels)] if labels else []),
        )
        return {*self.loaded.files, *(Path(os.path.normpath(self.root / name)) for name in named)}

    def git_folders(self) -> set[Path]:
        """Where git keeps HEAD and the refs, for the project and each repository inside it."""
        inner = self.workspace.finder.repositories
        # Finding one takes a run of git, so an answer is kept until its folder gains or loses a `.git`.
        keys = [(self.root / folder, folder in inner) for folder in {"", *inner}]
        self._git_folders = {key: self._git_folders.get(key) or git.state_folders(key[0]) for key in keys}
        return {folder for folders in self._git_folders.values() for folder in folders}

    def _as_finding(self, fault: ArchlineError) -> Finding:
        files = [file for file in self.loaded.files if file.exists()]
        file = self.root / fault.path if fault.path else files[0] if files else self.root / OWN_NAME
        line = fault.line or 1
        span = Span(Path(os.path.relpath(file, self.root)).as_posix(), line - 1, 0, line, 0)
        return Finding("invalid-config", "error", span, fault.reason)

    def _load(self) -> Affected:
        """Read everything anew."""

        def load(read: ReadText) -> tuple[LoadedSettings, Workspace]:
            above = settings_above(self.folder, read)
            inside = {file: text for file, text in self._buffers.texts.items() if is_below(file, above.root)}
            buffers = {file.relative_to(above.root).as_posix(): text for file, text in inside.items()}
            return open_workspace(above, read, True, buffers, self._progress)

        opened, self._faults["settings"] = read_leniently(load, self.text_of, self.folder)
        self.loaded, self.workspace = opened
        self.root, self.scope = self.loaded.root, Scope(self.loaded.opened)
        self._settings_files = self.workspace.settings_files()
        self.users = Users(self.codebase.importers)
        self._base = None
        self._is_newly_loaded = True
        self._read_baseline()
        self._follow_git()
        return None

    def _follow(self, change: Change, paths: Iterable[str], preview: Preview | None = None) -> Affected:
        assert self._base is not None
        self._are_options_stale |= change.reshaped
        if self._base.update(change.touched.union(paths), change.reshaped):
            return self._check_anew()
        policy = self.checker.policy
        affected = self.checker.update(change, preview)
        self._are_options_stale |= self.checker.policy is not policy
        return affected

    def _follow_git(self) -> bool:
        """Returns whether the reference moved."""
        before, self._base = self._base, editor_base(self.workspace, self._base)
        if self._base is before:
            return False
        self._check_anew()
        return True

    def _check_anew(self) -> Affected:
        self.checker = Checker(
            self.codebase,
            self.loaded,
            self.reference,
            self._baseline,
            excuse_reference=False,
            files=self.workspace,
            sources=self.workspace,
            earlier=self._base.workspace.sources if self._base else None,
        )
        self._are_options_stale = True
        return None

    def _reconfigure(self, files: Collection[Path], may_have_others: bool = False) -> bool:
        """Read the settings and the baselines again if they may have changed. Returns whether they may.

        `may_have_others` says that settings files can have come or gone with a whole folder.
        """
        labels = self.loaded.settings.inference.labels
        names = {*SETTINGS_NAMES, BASELINE_NAME, Path(labels or BASELINE_NAME).name}
        is_named = any(file.name in names or is_below(self.root, file) for file in files)
        if is_named or may_have_others:
            before_files, self._settings_files = self._settings_files, self.workspace.settings_files()
            is_named |= before_files != self._settings_files
        if not is_named:
            return False
        before, after = self.loaded, self._read_settings()
        if not reads_same_files(before, after) or before.project_folder != after.project_folder:
            self._load()
        else:
            self.loaded = after
            self._read_baseline()
            self._check_anew()
        return True

    def _read_settings(self) -> LoadedSettings:
        load = partial(load_again, self.loaded, self.workspace)
        loaded, self._faults["settings"] = read_leniently(load, self.text_of, self.root)
        return loaded

    def _read_baseline(self) -> None:
        def load(read: ReadText) -> Baseline:
            return read_baselines(self.loaded.baseline_folders, lambda path: read(self.root / path))

        def text(file: Path) -> str | None:
            return self.workspace.text(self.path_of(file) or "")

        baseline, self._faults["baseline"] = read_leniently(load, text, self.root)
        self._baseline = with_unseen(baseline, self.root, self.workspace)

    def _options(self) -> AnalysisOptions:
        options, fault = analysis_options(self.loaded, self.checker, self.analysed_scope)
        self.set_fault("labels", fault)
        return options
