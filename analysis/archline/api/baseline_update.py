"""Brings the baselines up to date with the code."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from archline.api.fixture_detection import is_in_fixture
from archline.api.queries.check import settings_mistakes
from archline.api.queries.skipped_files import SKIPPED_FILE, reading_findings
from archline.api.results import BaselineUpdate
from archline.api.snapshot import Snapshot
from archline.api.state import ProjectState
from archline.errors import ArchlineError
from archline.graph.paths import join
from archline.rules.baseline.file_format import (
    BASELINE_NAME,
    CHAIN_END,
    ORDER,
    TANGLED,
    Baseline,
    BaselineEntry,
    findings_in,
)
from archline.rules.baseline.folders import (
    BaselineChange,
    Text,
    changed,
    file_text,
    home_of,
    parse_file,
    united,
)
from archline.rules.baseline.renames import RenameTracker
from archline.rules.baseline.status import EntryStatus, status_of
from archline.rules.baseline_making import baseline_of, present_order
from archline.rules.checker import Checker
from archline.rules.codes import NOT_ON_IMPORTS
from archline.rules.findings import Finding
from archline.settings.loaded import LoadedSettings
from archline.workspace.workspace import surprising_skips
from archline.writing import locked, write_files

if TYPE_CHECKING:
    from archline.api.live_project import LiveProject


def can_baseline(finding: Finding) -> bool:
    return not finding.known and finding.code not in NOT_ON_IMPORTS


def update_baseline(snapshot: Snapshot) -> BaselineUpdate:
    """Write baselines that accept the snapshot's findings. Later snapshots read them."""
    if snapshot.is_imagined:
        raise ArchlineError("a baseline cannot be written from a state that is only imagined")
    state = snapshot.state
    for mistake in settings_mistakes(state.checker):
        raise ArchlineError(mistake.message, str(state.root / mistake.path), mistake.line)
    updated, earlier = updated_baseline(state), state.checker.accepted
    change = BaselineChange(
        replace(updated, entries=updated.entries - _unchecked_entries(state)),
        earlier - updated.entries,
        RenameTracker(state.codebase, state.baseline, state.reference).renames,
    )
    rewrite = _apply(change, state.loaded, state.workspace.text, state.loaded.project_folder)
    before, after = (
        findings_in(rewrite.before.renamed(change.renames).entries),
        findings_in(rewrite.after.entries),
    )
    return BaselineUpdate(
        accepted=len(after),
        added=len(after - before),
        removed=len(before - after),
        is_new=not rewrite.before.exists,
        files=tuple(map(state.scope.relative, rewrite.files)),
        written=tuple(map(state.scope.relative, rewrite.written)),
    )


def add_to_baseline(project: "LiveProject", finding: Finding) -> Path:
    """Write the finding into its baseline as that is on disk now. Returns the file."""
    loaded, change = project.loaded, BaselineChange(baseline_of(project.checker, [finding]))
    _apply(change, loaded, project.workspace.text, home_of(finding.path, loaded.baseline_folders))
    return baseline_for(project, finding)


def baseline_for(project: "LiveProject", finding: Finding) -> Path:
    """The file that would take the finding."""
    return project.root / home_of(finding.path, project.loaded.baseline_folders) / BASELINE_NAME


def baseline_text_with(project: "LiveProject", finding: Finding, unsaved: str) -> str:
    """An editor's text of that file, with the finding added. Nothing is written."""
    home, text = home_of(finding.path, project.loaded.baseline_folders), project.workspace.text
    change = BaselineChange(baseline_of(project.checker, [finding]))
    return file_text(home, changed({home: parse_file(home, unsaved, text)}, change)[home], text)


class _Rewrite(Struct, frozen=True):
    before: Baseline
    after: Baseline
    files: list[str]  # All that there now are.
    written: list[str]


def _apply(change: BaselineChange, loaded: LoadedSettings, text: Text, main_folder: str) -> _Rewrite:
    """Change the files as they are now, since another writer may have come first.

    That of `main_folder` is created or tidied in any case. Any other is written only if its lines change.
    """
    root, paths = loaded.root, {folder: join(folder, BASELINE_NAME) for folder in loaded.baseline_folders}
    with locked(root / path for folder, path in paths.items() if (root / folder).is_dir()):
        # A baseline that is not checked out can still be known to the workspace.
        contents = {folder: _exact_text(root / path) or text(path) for folder, path in paths.items()}
        before = {folder: parse_file(folder, content, text) for folder, content in contents.items()}
        after = changed(before, change)
        due = [folder for folder in paths if folder == main_folder or after[folder] != before[folder]]
        texts = {folder: file_text(folder, after[folder], text) for folder in due}
        written = {paths[folder]: new for folder, new in texts.items() if new != contents[folder]}
        write_files({root / path: new.encode(errors="surrogateescape") for path, new in written.items()})
    return _Rewrite(
        united(file.baseline for file in before.values()),
        united(file.baseline for file in after.values()),
        [path for folder, path in paths.items() if path in written or contents[folder] is not None],
        list(written),
    )


def _exact_text(file: Path) -> str | None:
    """With its line ends, its byte order mark and any bytes that are not UTF-8, to be written back."""
    try:
        return file.read_bytes().decode(errors="surrogateescape") if file.is_file() else None
    except OSError as error:
        raise ArchlineError(f"The file cannot be read: {error.strerror}.", str(file)) from None


def _unchecked_entries(state: ProjectState) -> set[BaselineEntry]:
    """Those that must stay, as this run cannot tell whether they still hold."""
    checker, codebase, is_unseen = state.checker, state.codebase, state.baseline.is_unseen
    statuses = {entry: status_of(entry, codebase, is_unseen) for entry in checker.accepted}
    waiting = {
        entry
        for entry, status in statuses.items()
        if status is EntryStatus.UNKNOWN
        and (entry.target in codebase.edges or is_unseen(entry.source) or is_unseen(entry.target))
    }
    # A chain or cycle that leads through an unseen file is not found, though its other imports are there.
    has_gaps = any(
        not is_in_fixture(path, state.loaded) for path, _ in surprising_skips(state.workspace.skipped)
    )
    rules_with_gaps = {entry.contract for entry in waiting if entry.contract}

    def is_unchecked(entry: BaselineEntry) -> bool:
        if not state.scope.holds(entry.source) or (state.scope.folder and entry.code in (CHAIN_END, TANGLED)):
            return True
        is_off = state.loaded.is_disabled(entry.code, entry.source) or not checker.looks_for(
            entry.code, entry.source, entry.contract
        )
        may_be_missed = is_off or has_gaps or entry.contract in rules_with_gaps
        return may_be_missed and statuses[entry] is EntryStatus.PRESENT

    return waiting.union(filter(is_unchecked, statuses))


def _with_skipped_files(entries: set[BaselineEntry], state: ProjectState) -> set[BaselineEntry]:
    """With entries for just those files that fail the check by being unreadable now."""
    workspace = state.workspace
    found = reading_findings(workspace.skipped, workspace.complaints, state.codebase, state.loaded, (), None)
    others = {entry for entry in entries if entry.code != SKIPPED_FILE or not state.scope.holds(entry.source)}
    return others | {BaselineEntry(each.path, "", SKIPPED_FILE) for each in found if each.severity == "error"}


def updated_baseline(state: ProjectState) -> Baseline:
    """One that accepts every present finding under the project's folder, and no former one."""
    kept = _with_skipped_files(_unchecked_entries(state), state)
    baseline = _accepting_present(state.checker, kept, state)
    if not state.reference and any(entry.code == ORDER for entry in state.checker.accepted):
        # An import that only the old order spoke against needs no entry, as it becomes part of the new one.
        baseline = _accepting_present(_plain_checker(baseline, state), kept, state)
    # Dropping entries puts their imports back into the order, where they can close a cycle. Accept those too.
    baseline, checker = _completed(baseline, state)
    order = present_order(checker)
    return baseline_of(checker, (), baseline.entries | order) if order else baseline


def _accepting_present(checker: Checker, kept: set[BaselineEntry], state: ProjectState) -> Baseline:
    """Entries that still hold are kept, so that the side of a cycle which is blamed never flips."""
    paths = {*checker.flagged(), *(entry.source for entry in findings_in(checker.accepted))}
    return baseline_of(checker, _findings_in(paths, checker, state), kept)


def _completed(baseline: Baseline, state: ProjectState) -> tuple[Baseline, Checker]:
    """With the entries that it takes for a plain check to pass, and the checker that then does."""
    while True:
        checker = _plain_checker(baseline, state)
        left = list(filter(can_baseline, _findings_in(checker.flagged(), checker, state)))
        fuller = baseline_of(checker, left, baseline.entries) if left else baseline
        if fuller.entries == baseline.entries:
            return baseline, checker
        baseline = fuller


def _plain_checker(baseline: Baseline, state: ProjectState) -> Checker:
    return Checker(state.codebase, state.loaded, None, baseline, False, sources=state.workspace.sources)


def _findings_in(paths: Iterable[str], checker: Checker, state: ProjectState) -> list[Finding]:
    return [each for path in paths if state.scope.holds(path) for each in checker.findings(path)]
