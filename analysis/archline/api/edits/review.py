"""Finds the project that an edit belongs to, and checks it only if the edit could have made a finding."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from archline.api.edits.memory import Memory, memory_file
from archline.api.results import Finding
from archline.errors import ArchlineError
from archline.graph.paths import is_below
from archline.workspace import git
from archline.workspace.discovery import is_wanted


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


def reviews_of(edit: Edit) -> list[Review]:
    """One for each project in which there is something to tell."""
    if not os.path.isdir(edit.folder):
        raise ArchlineError(f"no such folder: {edit.folder}")
    folder = edit.folder.resolve()
    files = [Path(os.path.realpath(folder / name)) for name in (*edit.written, *edit.deleted)]
    by_root: dict[Path | None, list[Path]] = {} if files else {_root_of(folder, folder): []}
    for file in files:
        by_root.setdefault(_root_of(file.parent, folder), []).append(file)
    reviews = [
        _review(root, [file.relative_to(root).as_posix() for file in inside], edit)
        for root, inside in by_root.items()
        if root
    ]
    told = [each for each in reviews if each.findings or each.fault]
    faults = [
        *(f"no such file: {file}" for file in files[: len(edit.written)] if not os.path.lexists(file)),
        *(f"{file} is outside the project" for file in by_root.get(None, ()) if is_wanted(file.name)),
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


def _review(root: Path, paths: Sequence[str], edit: Edit) -> Review:
    since = "HEAD" if os.path.lexists(root / ".git") else None
    with memory_file(root, edit.agent) as file:
        memory = file.read()
        try:
            if (edit.is_start and memory.has_begun) or _has_nothing_new(memory, root, since, paths):
                return Review(root)
            from archline.api.edits.new_findings import checked

            findings, reasons, memory = checked(root, since, paths, memory, edit.is_start)
        except ArchlineError as error:
            # It would be noise after an edit to prose, as in a folder that has no code at all.
            if str(error) == memory.fault or not any(is_wanted(os.path.basename(path)) for path in paths):
                return Review(root)
            has_begun = memory.has_begun or since is not None  # Its edits go unchecked until this is mended.
            file.write(replace(memory, has_begun=has_begun, last_check=None, fault=str(error)))
            return Review(root, fault=str(error))
        file.write(memory)
    return Review(root, findings, reasons, since=since)


def _has_nothing_new(memory: Memory, root: Path, since: str | None, paths: Sequence[str]) -> bool:
    if memory.last_check is None or not all(files.isdisjoint(paths) for files in memory.put_aside.values()):
        return False
    return memory.last_check.still_holds(root, since)
