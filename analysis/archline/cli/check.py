"""`archline check`: the findings that are new."""

import posixpath
from argparse import ArgumentParser, Namespace

from msgspec.structs import replace

from archline.api.project import Project
from archline.cli.loading import progress_bar, warn_of_gaps
from archline.cli.options import add_input, add_output, emit, emit_json, warn
from archline.errors import ArchlineError
from archline.graph.paths import is_within
from archline.report import findings as report
from archline.report.columns import counted
from archline.rules.findings import Finding, Span, Step
from archline.rules.suppression.baseline import BASELINE_NAME, findings_in, write_baseline
from archline.workspace.discovery import enclosing_repository


def configure(parser: ArgumentParser) -> None:
    add_input(parser, "a folder")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--since", metavar="REV", help="report only what is new since the merge base with REV")
    mode.add_argument(
        "--update-baseline", action="store_true", help=f"accept all findings in {BASELINE_NAME}"
    )
    parser.add_argument("--all", action="store_true", help="list every finding, however many there are")
    parser.add_argument("--misplaced", action="store_true", help="also hint at files that belong elsewhere")
    add_output(parser, "sarif", "github")


def run(arguments: Namespace) -> int:
    with progress_bar("Reading") as progress:
        project = Project(arguments.input, arguments.since, progress)
    mistakes = [each for each in project.checker.problems() if each.severity == "error"]
    if arguments.update_baseline:
        return _update_baseline(arguments, project, mistakes)
    found = [*project.findings(), *(project.misplaced() if arguments.misplaced else ())]
    findings = [_relative(each, project) for each in found if _concerns(each, project)]
    _write(arguments, project, findings)
    if mistakes and (arguments.format != "text" or arguments.output):
        warn(str(_as_error(mistakes[0], project)))
    return 2 if mistakes else int(any(each.severity != "hint" for each in findings))


def _as_error(mistake: Finding, project: Project) -> ArchlineError:
    return ArchlineError(mistake.message, str(project.root / mistake.span.path), mistake.span.line + 1)


def _concerns(finding: Finding, project: Project) -> bool:
    """Settings can lie above the folder that was asked about, and a chain can run through it."""
    path = finding.span.path
    return is_within(path, project.scope) or project.root / path in project.loaded.files


def _relative(finding: Finding, project: Project) -> Finding:
    def shown(path: str) -> str:
        return posixpath.relpath(f"/{path}", f"/{project.scope}")

    def target(name: str) -> str:
        return shown(name) if name in project.codebase.edges else name

    def moved(span: Span) -> Span:
        return replace(span, path=shown(span.path))

    if not project.scope:
        return finding
    chain = tuple(Step(moved(step.span), target(step.target)) for step in finding.chain)
    return replace(
        finding, span=moved(finding.span), target=finding.target and target(finding.target), chain=chain
    )


def _write(arguments: Namespace, project: Project, findings: list[Finding]) -> None:
    if arguments.format == "json":
        emit_json(arguments, report.findings_json(findings))
        return
    rules = [each.rule for each in project.loaded.rules]
    files = sum(is_within(path, project.scope) for path in project.codebase.edges)
    entries = (
        entry for entry in findings_in(project.checker.accepted) if is_within(entry.source, project.scope)
    )
    accepted = [entry.is_in(project.codebase) for entry in entries]
    summary = report.summary(findings, files, len(rules), accepted, arguments.since)
    if arguments.format == "text":
        lines = report.findings_text(findings, {rule.name: rule.reason for rule in rules}, arguments.all)
        is_old_code = any(each.target and each.severity != "hint" for each in findings)
        advice = [report.ADOPTION] if is_old_code and not (arguments.since or project.baseline.exists) else []
        emit(arguments, "\n".join([*lines, summary, *advice]))
        return
    from archline.report import ci

    top = enclosing_repository(project.folder) or project.folder
    prefix = "/".join(project.folder.relative_to(top).parts)
    if arguments.format == "github":
        emit(arguments, "\n".join([*ci.github(findings, prefix), summary]))
    else:
        from importlib.metadata import version

        emit_json(arguments, ci.sarif(findings, prefix, version("archline")))


def _update_baseline(arguments: Namespace, project: Project, mistakes: list[Finding]) -> int:
    from archline.api.queries.baseline import updated_baseline

    if mistakes:
        raise _as_error(mistakes[0], project)
    warn_of_gaps(project)
    baseline = updated_baseline(project)
    write_baseline(project.root, baseline.text())
    before, after = findings_in(project.checker.accepted), findings_in(baseline.entries)
    changes = (
        f" ({len(after - before):,} added, {len(before - after):,} removed)"
        if project.baseline.exists
        else ""
    )
    said = f"{BASELINE_NAME} accepts {counted(len(after), 'finding')}{changes}."
    if arguments.format == "text":
        emit(arguments, said)
    else:
        warn(said)
        _write(arguments, project, [])
    return 0
