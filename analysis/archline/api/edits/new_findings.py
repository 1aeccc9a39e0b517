"""Checks a project after an edit, and picks the findings that the agent has to hear of."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from archline.api.edits.last_check import last_check
from archline.api.edits.memory import Memory
from archline.api.project import Project
from archline.api.queries.check import check_report
from archline.api.results import Finding
from archline.api.state import ProjectState
from archline.graph.paths import is_within


def checked(
    root: Path, since: str | None, paths: Sequence[str], memory: Memory, is_start: bool
) -> tuple[list[Finding], Mapping[str, str], Memory]:
    """The findings to tell, the reason for each rule, and what to remember."""
    project = Project(root, since)
    read: dict[str, str | None] = {}
    state = _noting_reads(project.snapshot().state, read)
    report = check_report(state, with_misplaced=False, refuses_exceptions=False)
    untold = [] if is_start else [each for each in report.failing if key_of(each) not in memory.settled]
    # What has appeared since the last check is the agent's doing, whichever of its tools did it.
    doubtful = [each for each in untold if not memory.has_begun or key_of(each) in memory.put_aside]
    # A shell command names no file. If it is the first step, it may have made any finding.
    older = _not_made_by(paths, doubtful, project) if paths or memory.has_begun else []
    put_aside = {key_of(each): _files_of(each) for each in older}
    told = [each for each in untold if key_of(each) not in put_aside]
    edited = {*paths, *(memory.last_check.texts if memory.last_check else ())}
    with project._present() as present:
        # The edit after a finding will most likely change an import, and so have no use for a record.
        record = None if told else last_check(present, state, read, edited)
    settled = frozenset(map(key_of, report.failing)).difference(put_aside)
    return told, dict(report.rules), Memory(settled, put_aside, True, record)


def _noting_reads(state: ProjectState, read: dict[str, str | None]) -> ProjectState:
    """The same state, which adds to `read` each text that it is asked for."""
    text = state.workspace.text
    workspace = replace(state.workspace, text=lambda path: read.setdefault(path, text(path)))
    return ProjectState(state.loaded, workspace, state.reference, state.earlier)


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
