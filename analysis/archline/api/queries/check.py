"""The findings of a project: on its imports, on its set-up, and on misplaced files."""

from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from archline.api.analysis.file_nodes import file_nodes_of, graph_of
from archline.api.queries.graph import gaps_of
from archline.api.queries.skipped_files import reading_findings
from archline.api.results import CheckReport
from archline.api.state import ProjectState
from archline.errors import ArchlineError
from archline.graph.codebase import Codebase
from archline.graph.paths import ancestors, is_within
from archline.languages.protocol import MINIFIED
from archline.languages.registry import imports_packages
from archline.rules.baseline.file_format import findings_in
from archline.rules.baseline.status import EntryStatus, status_of
from archline.rules.checker import Checker
from archline.rules.codes import FAILS, INFERRED, OF_THE_BUILD
from archline.rules.findings import Finding, Span, Step
from archline.rules.whole_check_findings import cycles_through_baseline, doubtful_failures
from archline.settings.loaded import LoadedSettings
from archline.structure.order.nesting import Nesting

if TYPE_CHECKING:
    from archline.structure.misplaced import Misplacement


def check_report(state: ProjectState, with_misplaced: bool, refuses_exceptions: bool) -> CheckReport:
    if refuses_exceptions and state.earlier is None:
        raise ArchlineError("--no-new-exceptions needs --since, to tell which are new")
    checker, scope, workspace = state.checker, state.scope, state.workspace
    earlier = state.earlier.workspace if state.earlier else None
    unreadable = reading_findings(
        workspace.skipped, workspace.complaints, state.codebase, state.loaded, checker.accepted, earlier
    )
    exceptions, gaps = exceptions_from_folder(state), gaps_of(workspace, scope)
    new = new_findings(checker)
    on_imports = judged(new, state, state.codebase, checker.nesting, workspace.text) if new else []
    found = [
        *once_per_import(on_imports),
        *cycles_through_baseline(checker, on_imports),
        *doubtful_failures(checker),
        *checker.problems(),
        *(_misplaced(state) if with_misplaced else ()),
    ]
    entries = (entry for entry in findings_in(checker.accepted) if scope.holds(entry.source))
    statuses = [status_of(entry, state.codebase, state.baseline.is_unseen) for entry in entries]
    bundles = sum(each.reason == MINIFIED for each in gaps.skipped)  # No finding tells of these.
    may_hide_cycle, may_hide_upward = _gaps_in_baseline(state)
    findings = [
        *in_folder(found, state),
        # A file elsewhere can hide a finding here, as can a manifest above the folder.
        *(
            _from_folder(each, state)
            for each in unreadable
            if each.severity != "hint" or scope.holds(each.path)
        ),
        *(replace(each, severity="error") for each in exceptions if refuses_exceptions),
    ]
    passes = all(each.severity == "hint" for each in findings)
    return CheckReport(
        findings=findings,
        exceptions=exceptions,
        unread={**gaps.unread, "minified JavaScript": bundles} if bundles else gaps.unread,
        unresolved=len(gaps.unresolved),
        unsought=_unsought(state),
        unverified=checker.rule_set.unverified_names(workspace.text),
        unproven=len(checker.unproven_files()) if passes else 0,
        files=sum(map(scope.holds, state.codebase.edges)),
        rules=[(each.rule.name, each.rule.reason) for each in state.loaded.rules],
        has_baseline=state.baseline.exists,
        may_baseline_hide_cycle=may_hide_cycle,
        may_baseline_hide_upward=may_hide_upward,
        is_survey=_is_surveyed(state.loaded.opened, state),
        accepted=statuses.count(EntryStatus.PRESENT),
        mended=statuses.count(EntryStatus.MENDED),
        mistakes=[_from_folder(each, state) for each in settings_mistakes(checker)],
    )


def _gaps_in_baseline(state: ProjectState) -> tuple[bool, bool]:
    """May it hide a new cycle, and a new upward import? Neither can hide from a reference."""
    if state.reference or not state.baseline.exists:
        return False, False
    from archline.rules.baseline_making import may_baseline_hide_cycle, may_baseline_hide_upward

    return may_baseline_hide_cycle(state.checker), may_baseline_hide_upward(state.checker)


def judged(
    findings: list[Finding],
    state: ProjectState,
    codebase: Codebase,
    nesting: Nesting,
    text_of: Callable[[str], str | None],
) -> list[Finding]:
    """With their causes. In a survey, those without strong evidence are hints.

    The codebase, its nesting and its texts may be those of a change to the state.
    """
    if not findings:
        return findings
    from archline.rules.causes import with_causes
    from archline.rules.old_code_survey import surveyed

    findings = with_causes(findings, codebase, nesting)
    old = [each for each in findings if _is_surveyed(each.path, state)]
    verdicts = dict(zip(old, surveyed(old, codebase, nesting, text_of, state.scope.holds), strict=True))
    return [verdicts.get(each, each) for each in findings]


def _is_surveyed(path: str, state: ProjectState) -> bool:
    """Not if anything tells new imports from old, or if the settings say what this code is held to."""
    settings = state.loaded.above(path)
    is_held = any(each.rules or each.settings.inference.findings for each in settings)
    return not (state.reference or state.baseline.exists or is_held)


def _unsought(state: ProjectState) -> dict[str, list[str]]:
    """By outermost folder, the codes that rules have displaced, though no setting of ours says so."""
    loaded, opened = state.loaded, state.loaded.opened
    codes = {
        folder: {
            code
            for code in (*INFERRED, FAILS, *OF_THE_BUILD)
            if not (state.checker.looks_for(code, folder) or loaded.is_disabled(code, folder))
        }
        for folder in sorted({opened, *(each.folder for each in loaded.by_folder)})
        if is_within(folder, opened) and loaded.own_at(folder).settings.inference.findings is None
    }
    return {
        "." if folder == opened else state.scope.relative(folder): sorted(left_out)
        for folder, left_out in codes.items()
        if left_out.difference(*(codes.get(above, ()) for above in ancestors(folder) if folder))
    }


def exceptions_from_folder(state: ProjectState) -> list[Finding]:
    if state.earlier is None:
        return []
    from archline.api.queries.new_exceptions import new_exceptions

    return [_from_folder(each, state) for each in new_exceptions(state)]


def new_findings(checker: Checker) -> list[Finding]:
    """Those on imports and comments that are not known, by path."""
    found = (each for path in sorted(checker.flagged()) for each in checker.findings(path, with_known=False))
    return [finding for finding in found if not finding.known]


def on_each_import(findings: Iterable[Finding]) -> list[Finding]:
    """For an editor, which underlines all that must go. A report counts the fault once."""
    return [
        replace(each, span=span, repeats=()) if each.repeats else each
        for each in findings
        for span in (each.span, *each.repeats)
    ]


def once_per_import(findings: Iterable[Finding]) -> list[Finding]:
    """An import of a whole package has a finding for each file that it reaches. One stands for them."""
    alike: dict[Hashable, list[Finding]] = {}
    for number, each in enumerate(findings):
        key = (each.span, each.code, each.contract) if imports_packages(each.path) else number
        alike.setdefault(key, []).append(each)
    return [
        min(group, key=lambda each: (each.severity == "hint", len(each.chain))) for group in alike.values()
    ]


def settings_mistakes(checker: Checker) -> list[Finding]:
    return [problem for problem in checker.problems() if problem.severity == "error"]


def misplacement_findings(
    found: "Iterable[Misplacement]", codebase: Codebase, loaded: LoadedSettings
) -> list[Finding]:
    return [
        Finding(
            "misplaced-file", "hint", Span(each.path, 0, 0, 1, 0), misplacement_message(each), each.folder
        )
        for each in found
        if not loaded.is_disabled("misplaced-file", each.path)
        and not any("misplaced-file" in comment.text for comment in codebase.comments.get(each.path, ()))
    ]


def misplacement_message(found: "Misplacement") -> str:
    folder = f"{found.folder}/" if found.folder else "the top folder"
    return f"This file may belong in {folder}. {found.reason}"


def _misplaced(state: ProjectState) -> list[Finding]:
    from archline.structure.misplaced import misplaced_files

    whole_project = graph_of(file_nodes_of(state.workspace, state.codebase.edges))
    return misplacement_findings(misplaced_files(whole_project), state.codebase, state.loaded)


def in_folder(findings: Iterable[Finding], state: ProjectState) -> list[Finding]:
    """Those that concern the folder that was opened, with their paths starting there."""
    return [_from_folder(each, state) for each in findings if _concerns_folder(each, state)]


def _concerns_folder(finding: Finding, state: ProjectState) -> bool:
    """The settings that apply to the folder can lie above it."""
    return state.scope.holds(finding.path) or state.root / finding.path in state.loaded.files


def _from_folder(finding: Finding, state: ProjectState) -> Finding:
    """With its paths starting at the folder. A chain can run outside it."""
    if not state.scope.folder:
        return finding

    def target(name: str) -> str:
        return state.scope.relative(name) if name in state.codebase.edges else name

    def moved(span: Span) -> Span:
        return replace(span, path=state.scope.relative(span.path))

    chain = tuple(Step(moved(step.span), target(step.target)) for step in finding.chain)
    return replace(
        finding, span=moved(finding.span), target=finding.target and target(finding.target), chain=chain
    )
