"""The files that probably must change with some others."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from archline.api.queries.file_lookup import files_named
from archline.api.state import ProjectState
from archline.history.related import RelatedFile, related_files


class Related(Struct, frozen=True):
    files: Sequence[RelatedFile]  # The likeliest first.
    given: Sequence[str]  # The files that were asked about.
    notice: str | None  # A sentence for the user, if the history is missing or shallow.


def related_to(
    state: ProjectState, names: Sequence[str], top: int, tests: bool, working_folder: Path | None
) -> Related:
    given = sorted({path for name in names for path in files_named(state, name, working_folder)})
    found, relative = (
        related_files(state.codebase, state.history, given, top, tests=tests),
        state.scope.relative,
    )
    files = [replace(each, path=relative(each.path)) for each in found]
    return Related(files, list(map(relative, given)), state.history.notice)
