"""Findings on sources and manifests that could not be read. They fail where that could hide a finding."""

from collections.abc import Container, Mapping, Sequence

from archline.api.fixture_detection import is_in_fixture
from archline.graph.codebase import Codebase
from archline.graph.imports import Role
from archline.graph.paths import ancestors, basename, is_within, parent
from archline.languages.file_names import is_among_tests
from archline.languages.registry import language_of
from archline.rules.baseline.file_format import BaselineEntry
from archline.rules.findings import Finding, Span
from archline.settings.loaded import LoadedSettings
from archline.workspace.discovery import ABSENT_SUBMODULE, OUTSIDE_FOLDER
from archline.workspace.frozen import FrozenWorkspace
from archline.workspace.gitignore import IgnoreRules
from archline.workspace.query_cache import Complaint
from archline.workspace.role_tracker import roles_by_name
from archline.workspace.workspace import surprising_skips

SKIPPED_FILE = "skipped-file"


def reading_findings(
    skipped: Mapping[str, str],
    complaints: Sequence[Complaint],
    codebase: Codebase,
    loaded: LoadedSettings,
    accepted: Container[BaselineEntry],
    earlier: FrozenWorkspace | None,
) -> list[Finding]:
    """`accepted` has the baseline's entries, and `earlier` is the reference, if there is one."""
    # A file that has moved is no longer known by its path, so it goes by its name and its fault.
    old_skips = (
        {(basename(path), why) for path, why in earlier.skipped.items() if path not in skipped}
        if earlier
        else ()
    )

    def was_unreadable(path: str) -> bool:
        if earlier is None:
            return False
        faults = {each.path for each in earlier.complaints if each.may_hide_imports}
        return path in earlier.skipped or path in faults or (basename(path), skipped.get(path)) in old_skips

    def finding(span: Span, message: str) -> Finding:
        path = span.path
        is_known = BaselineEntry(path, "", SKIPPED_FILE) in accepted or was_unreadable(path)
        fails = not is_known and _may_hide_finding(path, skipped.get(path, ""), codebase, loaded)
        return Finding(SKIPPED_FILE, "error" if fails else "hint", span, message)

    found = [
        finding(Span(path), f"Skipped, as it {reason}.")
        for path, reason in surprising_skips(skipped)
        if _bears_on_opened_folder(path, loaded)
    ]
    # Several readers can meet one fault. It is told once, by its worst effect.
    harmful = {(each.path, each.line) for each in complaints if each.may_hide_imports}
    for each in complaints:
        span = Span(each.path, each.line - 1, 0, each.line, 0)
        if each.may_hide_imports:
            found.append(finding(span, each.message))
        elif (each.path, each.line) not in harmful:
            found.append(Finding("invalid-config", "hint", span, each.message))
    # A fixture that was already broken is no news, and hides nothing.
    news = (each for each in found if not (was_unreadable(each.path) and is_in_fixture(each.path, loaded)))
    return [each for each in news if not loaded.is_disabled(each.code, each.path)]


def _bears_on_opened_folder(path: str, loaded: LoadedSettings) -> bool:
    """An import of a skipped file leads nowhere, so a rule over both files would not see it."""
    shared = (each for each in loaded.above(loaded.opened) if is_within(path, each.folder))
    return is_within(path, loaded.opened) or any(each.rules for each in shared)


def _may_hide_finding(path: str, reason: str, codebase: Codebase, loaded: LoadedSettings) -> bool:
    if is_in_fixture(path, loaded) or _is_excluded(path, loaded):
        return False
    # Submodules and linked folders are other projects, but a rule may speak of them.
    if reason.startswith((ABSENT_SUBMODULE, OUTSIDE_FOLDER)):
        return any(each.rules for each in loaded.above(path))
    # Nothing is inferred of a test, so only a rule could find something there.
    reads_tests = any(declared.rule.tests for each in loaded.above(path) for declared in each.rules)
    return reads_tests or not _is_of_tests(path, codebase, loaded)


def _is_of_tests(path: str, codebase: Codebase, loaded: LoadedSettings) -> bool:
    """Is it a test, or the manifest of a folder among the tests that holds no other source?"""
    if language_of(path):
        return roles_by_name({path: ()}, loaded.reading.roles) == [Role.TEST]
    folder = parent(path)
    # A test folder that has a manifest itself, as `packages/test` has, may be a part of the product.
    return is_among_tests(folder) and all(
        role is Role.TEST for source, role in codebase.roles.items() if is_within(source, folder)
    )


def _is_excluded(path: str, loaded: LoadedSettings) -> bool:
    """An excluded manifest is still read where another refers to it."""
    rules = IgnoreRules(loaded.reading.exclude)
    folders = (rules.verdict(f"{folder}/", f"{basename(folder)}/") for folder in ancestors(path) if folder)
    return bool(rules.verdict(path, basename(path)) or any(folders))
