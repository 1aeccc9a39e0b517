"""Finds the project that an edit belongs to, has it checked, and remembers what was told."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from archline.api.agents.daemon_client import daemons_verdict
from archline.api.agents.memory import memory_file
from archline.api.agents.messages import Question, Verdict
from archline.api.results import Finding
from archline.errors import ArchlineError
from archline.graph.paths import is_below
from archline.workspace import git


class Edit(Struct, frozen=True):
    """One step of an agent. Its paths start at its working folder. A shell command names no file."""

    folder: Path
    written: Sequence[str] = ()
    deleted: Sequence[str] = ()
    agent: str = ""  # Whatever tells this agent's conversation from others.
    is_start: bool = False  # Nothing was edited yet, so all that is found is old.


class Review(Struct, frozen=True):
    """What an agent has yet to be told of one project. The paths of findings start at the root."""

    root: Path
    findings: Sequence[Finding] = ()
    reasons: Mapping[str, str] = {}  # By the name of a rule.
    fault: str | None = None  # Why nothing could be checked.
    since: str | None = None  # The revision that the project was compared with.


def reviews_of(edit: Edit, with_daemon: bool) -> list[Review]:
    """One for each project in which there is something to tell."""
    if not os.path.isdir(edit.folder):
        raise ArchlineError(f"no such folder: {edit.folder}")
    folder = edit.folder.resolve()
    files = [Path(os.path.realpath(folder / name)) for name in (*edit.written, *edit.deleted)]
    by_root: dict[Path | None, list[Path]] = {} if files else {_root_of(folder, folder): []}
    for file in files:
        by_root.setdefault(_root_of(file.parent, folder), []).append(file)
    reviews = [
        _review(root, [file.relative_to(root).as_posix() for file in inside], edit, with_daemon)
        for root, inside in by_root.items()
        if root
    ]
    told = [each for each in reviews if each.findings or each.fault]
    faults = [
        *(f"no such file: {file}" for file in files[: len(edit.written)] if not os.path.lexists(file)),
        *(f"{file} is outside the project" for file in by_root.get(None, ()) if _is_read(file)),
    ]
    return told or [Review(folder, fault=fault) for fault in faults[:1]]


def _root_of(folder: Path, working_folder: Path) -> Path | None:
    """The repository, as an edit can break a file anywhere in it. Else the project of the working folder."""
    home = Path(os.path.expanduser("~"))
    top = git.enclosing_repository(folder)
    if top and not is_below(home, top):
        is_submodule = "/.git/modules/" in git.git_folders(top)[0].as_posix()
        return (is_submodule and _root_of(top.parent, working_folder)) or top
    if is_below(home, working_folder):
        return None
    from archline.api.root_and_settings import settings_above
    from archline.settings.loading import read_settings_file

    try:
        root = settings_above(working_folder, read_settings_file).root
    except ArchlineError:  # The check meets it again, and tells of it once.
        root = working_folder
    return root if is_below(folder, root) else None


def _review(root: Path, paths: Sequence[str], edit: Edit, with_daemon: bool) -> Review:
    since = "HEAD" if os.path.lexists(root / ".git") else None
    with memory_file(root, edit.agent) as file:
        memory = file.read()
        # A session that is resumed, or whose context was compacted, starts again. Its findings stay its own.
        if edit.is_start and memory.has_begun:
            return Review(root)
        question = Question(os.fspath(root), since, paths, memory, edit.is_start)
        folder = file.locked_folder if with_daemon else None
        verdict = (folder and daemons_verdict(question, folder)) or _own_verdict(question)
        if verdict.fault is None:
            file.write(verdict.memory)
            return Review(root, verdict.findings, verdict.reasons, since=since)
        # Until a check has worked or code is edited, it would be noise: the folder may have no code at all.
        if verdict.fault == memory.fault or not (memory.has_begun or any(map(_is_read, paths))):
            return Review(root)
        has_begun = memory.has_begun or since is not None  # Its edits go unchecked until this is mended.
        file.write(replace(memory, has_begun=has_begun, fault=verdict.fault))
        return Review(root, fault=verdict.fault)


def _own_verdict(question: Question) -> Verdict:
    from archline.api.agents.new_findings import verdict_on
    from archline.api.kept_projects import KeptProjects

    return verdict_on(question, KeptProjects())


def _is_read(path: str | Path) -> bool:
    from archline.workspace.discovery import is_wanted

    return is_wanted(os.path.basename(path))
