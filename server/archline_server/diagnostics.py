"""Findings as diagnostics. Only differences are sent."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from lsprotocol import types

from archline.api.analysis.architecture import Architecture
from archline.api.live_project import LiveProject
from archline.api.queries.check import on_each_import, once_per_import
from archline.api.results import Finding, Step
from archline.report.lens_text import place
from archline.report.terminal_text import printable
from archline_server.client import Client
from archline_server.documents import Text
from archline_server.finding_pages import rule_page

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "hint": types.DiagnosticSeverity.Hint,
}
_ACCEPTED = "Accepted in the baseline: "
Published = tuple[tuple[Finding, str], ...]  # Each with its full message.


class Publisher:
    """New findings are shown everywhere, and known ones and hints in open files only."""

    def __init__(self, client: Client, uri_of: Callable[[Path], str], owns: Callable[[Path], bool]) -> None:
        self._client, self._uri_of, self._owns = client, uri_of, owns
        self._problems: dict[str, list[Finding]] = {}
        self._sent: dict[Path, tuple[str, Published]] = {}

    def shown(self, file: Path) -> list[Finding]:
        return [finding for finding, _ in self._sent.get(file, ("", ()))[1]]

    def publish(self, project: LiveProject, architecture: Architecture | None, paths: Iterable[str]) -> None:
        for path in paths:
            file = _file_at(project.root, path)
            shown: Published = ()
            if self._owns(file):
                found = project.findings_in(path, with_known=file in self._client.open_files)
                shown = self._worded(project, architecture, path, found)
            self._send(project, file, shown)

    def preview(
        self, project: LiveProject, architecture: Architecture | None, path: str, found: Sequence[Finding]
    ) -> None:
        """Show the first findings of an edited file. `publish` follows, and sends only if it has more."""
        file = _file_at(project.root, path)
        if file in self._client.open_files and self._owns(file):
            self._send(project, file, self._worded(project, architecture, path, found))

    def publish_problems(self, project: LiveProject, architecture: Architecture | None) -> None:
        before, self._problems = self._problems, {}
        for problem in project.problems():
            self._problems.setdefault(problem.span.path, []).append(problem)
        changed = [
            path for path in before.keys() | self._problems if before.get(path) != self._problems.get(path)
        ]
        self.publish(project, architecture, changed)
        for path in changed:
            # Otherwise all that the user would see is that some findings are missing.
            is_out_of_sight = _file_at(project.root, path) not in self._client.open_files
            mistakes = _mistakes(self.shown(_file_at(project.root, path)))
            if is_out_of_sight and mistakes and not _mistakes(before.get(path, ())):
                told = f"Archline: {path}:{mistakes[0].line}: {mistakes[0].message}"
                self._client.tell(printable(told), types.MessageType.Warning)

    def publish_all(
        self, project: LiveProject, architecture: Architecture | None, is_checked_anew: bool
    ) -> None:
        self.publish_problems(project, architecture)
        # No relative path leads to another drive.
        files = [file for file in [*self._client.open_files, *self._sent] if file.drive == project.root.drive]
        paths = dict.fromkeys(Path(os.path.relpath(file, project.root)).as_posix() for file in files)
        self.publish(project, architecture, paths)
        if is_checked_anew:
            self.publish(project, architecture, sorted(set(project.flagged()).difference(paths)))

    def clear(self) -> None:
        for uri, _ in self._sent.values():
            self._client.publish(self, uri, [])
        self._sent = {}

    def _worded(
        self, project: LiveProject, architecture: Architecture | None, path: str, checked: Sequence[Finding]
    ) -> Published:
        """What to show in a file, given the findings on its imports."""
        found = once_per_import(on_each_import(checked))
        is_open = _file_at(project.root, path) in self._client.open_files
        if is_open and architecture and path in architecture.misplaced:
            found += project.misplaced(architecture.misplaced[path])
        found = [finding for finding in found if is_open or not finding.known] + self._problems.get(path, [])
        hidden = self._client.options.disable
        return tuple(
            (each, _ACCEPTED * (each.known and project.is_in_baseline(each)) + _message(each, architecture))
            for each in found
            if each.code not in hidden
        )

    def _send(self, project: LiveProject, file: Path, shown: Published) -> None:
        old_uri, old = self._sent.get(file, ("", ()))
        if not shown and not old:
            return
        uri = self._uri_of(file)
        if (uri, shown) == (old_uri, old):
            return
        if old and old_uri != uri:
            self._client.publish(self, old_uri, [])
        if not shown:
            del self._sent[file]
            self._client.publish(self, uri, [])
            return
        self._sent[file] = uri, shown
        document = self._client.open_files.get(file)
        text = document.text if document else Text(project.text_of(file) or "", self._client.encoding)
        self._client.publish(self, uri, [self._diagnostic(project, text, *each) for each in shown])

    def _diagnostic(
        self, project: LiveProject, text: Text, finding: Finding, message: str
    ) -> types.Diagnostic:
        supports = self._client.capability("text_document.publish_diagnostics")
        related = page = None
        if finding.chain and getattr(supports, "related_information", False):
            related = [self._related(project, step) for step in finding.chain]
        elif finding.chain:
            message += "".join(f"\n{s.span.path}:{s.span.line + 1} imports {s.target}" for s in finding.chain)
        if getattr(supports, "code_description_support", False) and (href := rule_page(finding.code)):
            page = types.CodeDescription(href)
        return types.Diagnostic(
            range=text.range_of(finding.span),
            message=message,
            severity=_SEVERITIES["hint" if finding.known else finding.severity],
            code=finding.code,
            code_description=page,
            source="archline",
            related_information=related,
        )

    def _related(self, project: LiveProject, step: Step) -> types.DiagnosticRelatedInformation:
        # Whole lines need no columns, and so no reading of closed files.
        lines = types.Range(types.Position(step.span.line, 0), types.Position(step.span.end_line + 1, 0))
        location = types.Location(self._uri_of(project.root / step.span.path), lines)
        return types.DiagnosticRelatedInformation(location, f"imports {step.target}")


def _mistakes(findings: Iterable[Finding]) -> list[Finding]:
    return [each for each in findings if (each.code, each.severity) == ("invalid-config", "error")]


@lru_cache(4096)  # A `Path` is slow to make, and to hash for the first time.
def _file_at(root: Path, path: str) -> Path:
    return Path(os.path.normpath(f"{root}/{path}"))


def _message(finding: Finding, architecture: Architecture | None) -> str:
    """With the subsystem and the layer at both ends, once the worker has found them."""
    if architecture is None or finding.target is None or finding.code == "misplaced-file":
        return finding.message
    source, target = map(architecture.position_of, (finding.span.path, finding.target))
    if source is None or target is None:
        return finding.message
    start, end = place(source), place(target)
    return f"{finding.message} " + (
        f"Both files are in {start}." if start == end else f"From {start} to {end}."
    )
