"""One folder's settings, dependencies, reference and findings."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from archline.api.analysis.file_nodes import file_nodes_of, graph_of
from archline.errors import ArchlineError
from archline.graph.codebase import Codebase, Reference
from archline.graph.paths import is_within
from archline.languages.registry import LANGUAGES
from archline.rules.findings import Finding, Span
from archline.settings.reading import LoadedSettings, load_settings
from archline.workspace.parallel_scan import Progress
from archline.workspace.workspace import Workspace

if TYPE_CHECKING:
    from archline.rules.checker import Checker
    from archline.rules.suppression.baseline import Baseline
    from archline.structure.misplaced import Misplacement
    from archline.workspace.base_revision import BaseRevision


class Project:
    """A project as it is on disk. Whatever is not asked for is neither imported nor computed."""

    def __init__(self, folder: Path, since: str | None = None, progress: Progress | None = None) -> None:
        if not folder.is_dir():
            raise ArchlineError(
                f"{folder} is not a folder" if folder.exists() else f"no such folder: {folder}"
            )
        self.folder = folder.resolve()
        self.history: BaseRevision | None = None
        self._open(load_settings(self.folder), since is not None, {}, progress)
        if not any(is_within(path, self.scope) for path in self.codebase.edges):
            raise ArchlineError(self._why_empty(folder))
        if since is not None:
            from archline.workspace import base_revision

            self.history = base_revision.BaseRevision(
                self.workspace, base_revision.commits_since(self.workspace, since)
            )

    def _open(
        self, loaded: LoadedSettings, is_live: bool, buffers: Mapping[str, str], progress: Progress | None
    ) -> None:
        self.loaded = loaded
        self.root = loaded.root  # Above the folder, if its settings are.
        self.scope = "/".join(self.folder.relative_to(self.root).parts)
        self.workspace = Workspace(self.root, loaded.settings, is_live, buffers, progress)

    @property
    def codebase(self) -> Codebase:
        return self.workspace.codebase

    @property
    def reference(self) -> Reference | None:
        return self.history.reference if self.history else None

    @cached_property
    def baseline(self) -> "Baseline":
        from archline.rules.suppression.baseline import BASELINE_NAME, parse_baseline

        return parse_baseline(self.workspace.text(BASELINE_NAME))

    @cached_property
    def checker(self) -> "Checker":
        from archline.rules.checker import Checker

        return Checker(self.codebase, self.loaded, self.reference, self.baseline, excuse_reference=True)

    def shown(self, path: str) -> str | None:
        """The path relative to the folder that was asked about, or None if it lies outside."""
        if not self.scope:
            return path
        return path[len(self.scope) + 1 :] if is_within(path, self.scope) else None

    def findings(self) -> list[Finding]:
        """The findings that are not known, then the problems with the set-up. Paths are from the root."""
        flagged = sorted(self.checker.flagged())
        found = (finding for path in flagged for finding in self.checker.findings(path, with_known=False))
        return [*(finding for finding in found if not finding.known), *self.problems()]

    def problems(self) -> list[Finding]:
        complaints = self.workspace.complaints()
        problems = [
            *(Finding("invalid-config", "hint", Span(p, n - 1, 0, n, 0), said) for p, n, said in complaints),
            *(
                Finding("skipped-file", "hint", Span(path), f"Skipped, as it {reason}.")
                for path, reason in self.workspace.skipped_files()
            ),
        ]
        disabled = self.loaded.settings.disable
        return [*self.checker.problems(), *(problem for problem in problems if problem.code not in disabled)]

    def misplaced(self, found: "Iterable[Misplacement] | None" = None) -> list[Finding]:
        """The hints for these misplacements, or else for all of the project's."""
        if "misplaced-file" in self.loaded.settings.disable:
            return []
        if found is None:
            from archline.structure.misplaced import misplaced_files

            found = misplaced_files(graph_of(file_nodes_of(self.workspace.resolver, self.codebase.edges)))
        return [
            Finding("misplaced-file", "hint", Span(each.path, 0, 0, 1, 0), misplacement(each), each.folder)
            for each in found
            if not any(
                "misplaced-file" in comment.text for comment in self.codebase.comments.get(each.path, ())
            )
        ]

    def _why_empty(self, folder: Path) -> str:
        for path, reason in sorted(self.workspace.skipped.items()):
            return f"no source file in {folder} can be analysed: {path or folder} {reason}"
        names = ", ".join(language.name for language in LANGUAGES)
        return f"no source files in {folder} (looked for {names}; ignored and hidden folders are left out)"


def misplacement(found: "Misplacement") -> str:
    return (
        f"This file may belong in {f'{found.folder}/' if found.folder else 'the top folder'}. {found.reason}"
    )
