"""The files that probably must change with some others, or with all that a branch has changed."""

import os
from collections.abc import Collection, Sequence
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from archline.api.queries.file_lookup import files_named
from archline.api.state import ProjectState
from archline.errors import ArchlineError
from archline.history.habits import OFTEN, USUALLY, habitual_files
from archline.history.reading import divided_at
from archline.history.related import RelatedFile, related_files
from archline.workspace.git import enclosing_repository

_MOST_OTHERS = 5


class Related(Struct, frozen=True):
    files: Sequence[RelatedFile]  # Analysed files, the likeliest first.
    given: Sequence[str]  # The files that were asked about.
    notice: str | None  # A sentence for the user, if the history is missing or shallow.
    others: Sequence[RelatedFile] = ()  # Those that often change too but are not analysed, like documents.
    # With a reference: the files of any kind that usually change too, and have not.
    forgotten: Sequence[RelatedFile] = ()


def related_to(
    state: ProjectState, names: Sequence[str], top: int, tests: bool, working_folder: Path | None
) -> Related:
    if top < 1:
        raise ArchlineError(f"the number of files to list must be at least 1, not {top}")
    if not names and state.earlier is None:
        raise ArchlineError("name a file, or give a revision with `since`")
    codebase, shown = state.codebase, state.scope.relative
    changed = _changed_sources(state)
    named = {path for name in names for path in _files_meant(state, name, working_folder)}
    given = sorted(named or filter(state.scope.holds, changed))
    # The branch's own commits would water down the very habit that it breaks.
    history, branch = divided_at(
        state.history, state.root, state.reference.commits if state.reference else ()
    )
    notice = _notice(state, given)
    files = related_files(
        codebase,
        history,
        given,
        top,
        text=state.workspace.text,
        tests=tests,
        without=() if tests else changed,
        shown=shown,
        earlier=state.earlier.codebase if state.earlier else None,
    )
    if tests:
        return Related(files, list(map(shown, given)), notice)

    committed = {path for commit in branch for path in commit.files if path not in codebase.edges}
    starts = named or {*given, *filter(state.scope.holds, committed)}

    def habitual(share: float, most: int, excluded: Collection[str]) -> list[RelatedFile]:
        found = habitual_files(history, starts, share, lambda path: None if [path] == given else shown(path))
        left = (path for path in found if path not in excluded and _is_untouched(state, path, changed))
        return [replace(found[path], path=shown(path)) for path in islice(left, most)]

    others = habitual(OFTEN, min(top, _MOST_OTHERS), codebase.edges)
    forgotten = habitual(USUALLY, top, ()) if state.earlier else []
    return Related(files, list(map(shown, given)), notice, others, forgotten)


def _files_meant(state: ProjectState, name: str, working_folder: Path | None) -> list[str]:
    """A file that is not analysed, such as a schema, has a history too."""
    try:
        return files_named(state, name, working_folder)
    except ArchlineError:
        files = (Path(os.path.realpath(top / name)) for top in (working_folder or state.folder, state.root))
        paths = (file.relative_to(state.root).as_posix() for file in files if file.is_relative_to(state.root))
        if known := [path for path in paths if path in state.history.ages]:
            return known[:1]
        raise


def _changed_sources(state: ProjectState) -> set[str]:
    """Those that are new, edited or deleted since the reference. One that has only moved is not."""
    if state.earlier is None or state.reference is None:
        return set()
    then, now = state.earlier.workspace, state.workspace
    old_paths = {new: old for old, new in state.reference.renames.items()}
    deleted = then.codebase.edges.keys() - now.codebase.edges.keys() - state.reference.renames.keys()
    return deleted | {
        path
        for path in now.codebase.edges
        if (old := old_paths.get(path, path)) not in then.codebase.edges
        # Digests alone would take other line ends for a change.
        or (now.sources.digest(path) != then.sources.digest(old) and now.text(path) != then.text(old))
    }


def _is_untouched(state: ProjectState, path: str, changed: Collection[str]) -> bool:
    if path in state.codebase.edges:
        return path not in changed
    text = state.workspace.text(path)
    return text is not None and (not state.earlier or text == state.earlier.workspace.sources.recover(path))


def _notice(state: ProjectState, given: Collection[str]) -> str | None:
    """The history is that of one repository, and has nothing of a submodule's files."""
    outer = enclosing_repository(state.root)
    for folder in sorted({(state.root / path).parent for path in given}):
        if (inner := enclosing_repository(folder)) and inner != outer:
            name = state.scope.relative(inner.relative_to(state.root).as_posix())
            return f"{name} is a repository of its own; to use its history, ask from inside it."
    return state.history.notice
