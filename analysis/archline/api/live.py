"""A project that follows an editor and the disk. Bad input becomes a finding here, and never stops it."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from archline.api.analysis.file_nodes import FileNode, file_nodes_of
from archline.api.analysis.options import AnalysisOptions, analysis_options
from archline.api.project import Project
from archline.errors import ArchlineError
from archline.graph.codebase import Change
from archline.graph.paths import is_below
from archline.rules.checker import Checker
from archline.rules.findings import Finding, Span
from archline.rules.suppression.baseline import BASELINE_NAME, parse_baseline
from archline.settings.model import Settings
from archline.settings.reading import SETTINGS_NAMES, LoadedSettings, load_settings
from archline.workspace.base_revision import BaseRevision, editor_commits
from archline.workspace.git import GitError
from archline.workspace.parallel_scan import Progress
from archline.workspace.reading import read_file, text_of
from archline.workspace.workspace import LinksChanged

# The files whose findings may have changed. None means any of them.
Affected = set[str] | None


class LiveProject(Project):
    def __init__(self, folder: Path, buffers: dict[Path, str], progress: Progress | None = None) -> None:
        self.folder = folder
        self._buffers, self._progress = buffers, progress
        self._faults: dict[str, ArchlineError] = {}
        self._refused: list[Finding] = []  # The mistakes for which the last good settings are kept.
        self._is_worth_retrying = False
        self._is_untold = self._are_options_stale = True
        self._load(self._read_settings() or LoadedSettings(Settings(), folder))

    def path_of(self, file: Path) -> str | None:
        return "/".join(file.parts[len(self.root.parts) :]) if is_below(file, self.root) else None

    def steering_files(self) -> set[Path]:
        """The files, other than sources, whose changes matter. They need not exist."""
        labels = self.loaded.settings.inference.labels
        named = (BASELINE_NAME, *self.workspace.consulted(), *([labels] if labels else []))
        return {*self.loaded.files, *(Path(os.path.normpath(self.root / name)) for name in named)}

    def edit(self, file: Path, text: str | None) -> Affected:
        """Lay an editor's text over a file, or with None, take it away."""
        if text is None:
            self._buffers.pop(file, None)
        else:
            self._buffers[file] = text
        path = self.path_of(file)
        try:
            affected = set() if path is None else self._follow(self.workspace.edit(path, text), [path])
        except LinksChanged:
            return self._load(self.loaded)
        return None if self._reconfigure([file]) else affected

    def refresh(self, files: Collection[Path], has_git_moved: bool = False) -> Affected:
        """Catch up with the disk at these files and folders."""
        paths = [path for file in files if (path := self.path_of(file)) is not None]
        if any(file in self.root.parents for file in files):
            paths = [""]
        repositories = set(self.workspace.finder.repositories)
        try:
            change = self.workspace.refresh(paths)
        except LinksChanged:
            return self._load(self._read_settings() or self.loaded)
        may_have_moved = has_git_moved or "" in paths or repositories != self.workspace.finder.repositories
        affected = None if may_have_moved and self._follow_git() else self._follow(change, paths)
        return None if self._reconfigure(files) else affected

    def take_changes(self) -> tuple[dict[str, FileNode | None], AnalysisOptions | None, bool]:
        """What the analysis of structure has not yet been told, and whether that is everything."""
        resolver, present = self.workspace.resolver, self.codebase.edges
        changed, resolver.restructured = resolver.restructured, set()
        is_whole, self._is_untold = self._is_untold, False
        entries: dict[str, FileNode | None] = {} if is_whole else dict.fromkeys(changed)
        entries |= file_nodes_of(resolver, [path for path in changed if path in present])
        options = self._options() if self._are_options_stale else None
        self._are_options_stale = False
        return entries, options, is_whole

    def set_fault(self, topic: str, fault: ArchlineError | None) -> None:
        self._faults.pop(topic, None)
        if fault:
            self._faults[topic] = fault

    def problems(self) -> list[Finding]:
        return [*map(self._as_finding, self._faults.values()), *self._refused, *super().problems()]

    def _as_finding(self, fault: ArchlineError) -> Finding:
        files = [file for file in self.loaded.files if file.exists()]
        file = self.root / fault.path if fault.path else files[0] if files else self.root / "archline.toml"
        line = fault.line or 1
        span = Span(Path(os.path.relpath(file, self.root)).as_posix(), line - 1, 0, line, 0)
        return Finding("invalid-config", "error", span, fault.reason)

    def _load(self, loaded: LoadedSettings) -> Affected:
        self.root = loaded.root
        buffers = {path: text for file, text in self._buffers.items() if (path := self.path_of(file))}
        self._open(loaded, True, buffers, self._progress)
        self.history, self._is_untold = None, True
        self.baseline = parse_baseline(None)
        self._read_baseline()
        self._follow_git()
        return None

    def _follow(self, change: Change, paths: Iterable[str]) -> Affected:
        assert self.history is not None
        self._are_options_stale |= change.reshaped
        self._is_worth_retrying |= change.reshaped and bool(self._refused)
        if self.history.update(change.touched.union(paths), change.reshaped):
            return self._judge_anew()
        return self.checker.update(change)

    def _follow_git(self) -> bool:
        """Returns whether the reference moved."""
        commits = editor_commits(self.workspace)
        if self.history and self.history.commits == commits:
            return False
        try:
            self.history = BaseRevision(self.workspace, commits)
        except GitError:
            self.history = BaseRevision(self.workspace, {})
        self._judge_anew()
        return True

    def _judge_anew(self) -> Affected:
        self.checker = Checker(
            self.codebase, self.loaded, self.reference, self.baseline, excuse_reference=False
        )
        self._are_options_stale = True
        return None

    def _reconfigure(self, files: Collection[Path]) -> bool:
        """Read the settings and the baseline again if they may have changed. Returns whether they may."""
        labels = self.loaded.settings.inference.labels
        names = {*SETTINGS_NAMES, BASELINE_NAME, Path(labels or BASELINE_NAME).name}
        is_named = any(file.name in names or is_below(self.root, file) for file in files)
        if not is_named and not self._is_worth_retrying:
            return False
        self._refused, self._is_worth_retrying = [], False
        before, after = self.loaded, self._read_settings() or self.loaded
        if _what_is_read(before) != _what_is_read(after):
            self._load(after)
        else:
            were_good = bool(before.rules) and not self._mistakes()
            self.loaded = after
            self._read_baseline()
            self._judge_anew()
            if were_good and (mistakes := self._mistakes()):
                self.loaded, self._refused = before, mistakes
                self._judge_anew()
        return True

    def _mistakes(self) -> list[Finding]:
        return [problem for problem in self.checker.problems() if problem.severity == "error"]

    def _read_settings(self) -> LoadedSettings | None:
        try:
            loaded = load_settings(self.folder, self.text_of)
        except ArchlineError as error:
            self.set_fault("settings", error)
            return None
        self.set_fault("settings", None)
        return loaded

    def _read_baseline(self) -> None:
        try:
            self.baseline = parse_baseline(self.workspace.text(BASELINE_NAME))
            self.set_fault("baseline", None)
        except ArchlineError as error:
            self.set_fault("baseline", error)

    def _options(self) -> AnalysisOptions:
        options, fault = analysis_options(self.loaded, self.codebase)
        self.set_fault("labels", fault)
        return options

    def text_of(self, file: Path) -> str | None:
        content = self._buffers[file] if file in self._buffers else read_file(str(file))
        return text_of(content) if isinstance(content, bytes | str) else None


def _what_is_read(loaded: LoadedSettings) -> object:
    return loaded.root, loaded.settings.exclude, loaded.settings.source_roots
