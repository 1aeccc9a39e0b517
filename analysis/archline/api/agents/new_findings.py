"""Checks a project after an edit, and picks the findings that the agent has to hear of."""

from collections.abc import Collection, Sequence
from pathlib import Path

from archline.api.agents.messages import Memory, Question, Verdict
from archline.api.kept_projects import KeptProjects
from archline.api.project import Project
from archline.api.results import Finding
from archline.errors import ArchlineError
from archline.graph.paths import is_within


def verdict_on(question: Question, projects: KeptProjects) -> Verdict:
    try:
        return _checked(question, projects.current(Path(question.root), question.since))
    except ArchlineError as error:
        return Verdict(question.memory, fault=str(error))


def _checked(question: Question, project: Project) -> Verdict:
    memory, paths, report = question.memory, question.paths, project.snapshot().check_report()
    untold = [each for each in report.failing if not (question.is_start or key_of(each) in memory.settled)]
    # What has appeared since the last check is the agent's doing, whichever of its tools did it.
    doubtful = [each for each in untold if not memory.has_begun or key_of(each) in memory.put_aside]
    # A shell command names no file. If it is the first step, it may have made any finding.
    older = _not_made_by(paths, doubtful, project) if paths or memory.has_begun else []
    put_aside = frozenset(map(key_of, older))
    told = [each for each in untold if key_of(each) not in put_aside]
    settled = frozenset(map(key_of, report.failing)) - put_aside
    return Verdict(Memory(settled, put_aside, True), told, dict(report.rules))


def key_of(finding: Finding) -> str:
    """It stays the same as the text moves."""
    return repr((finding.code, finding.path, finding.target or finding.message, finding.contract))


def _files_of(finding: Finding) -> frozenset[str]:
    """Those that hold its imports."""
    return frozenset({finding.path, *(step.path for step in finding.chain)})


def _not_made_by(paths: Collection[str], findings: Sequence[Finding], project: Project) -> list[Finding]:
    """Those in other files that would stand even if these were as the reference has them."""
    elsewhere = [each for each in findings if each.path not in paths]
    earlier, files = project.snapshot().state.earlier, [p for p in paths if not (project.folder / p).is_dir()]
    if not (earlier and elsewhere and files):
        return [each for each in elsewhere if _files_of(each).isdisjoint(paths)]
    # A deleted path may have been a whole folder.
    files += [file for file in earlier.codebase.edges for path in files if is_within(file, path)]
    undone = project.with_overlay({path: earlier.workspace.text(path) for path in files})
    standing = set(map(key_of, undone.check_report().failing))
    return [each for each in elsewhere if key_of(each) in standing]
