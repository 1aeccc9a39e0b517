"""What an earlier run resolved, with every lookup that it made to do so.

Resolution sees a file's own facts, and all else through lookups. So while each lookup has its old answer,
a file with the same facts has the same links.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from types import MethodType

from msgspec import Struct

from archline.graph.build_modules import BuildModules
from archline.languages.protocol import NoText
from archline.workspace.file_scan import content_digest
from archline.workspace.packing import PackedResolution
from archline.workspace.query_cache import Complaint, Query, QueryKey
from archline.workspace.view import (
    LOOKUPS,
    LOOKUPS_OF_CONTENT,
    LOOKUPS_ON_DISK,
    FileIndex,
    WorkspaceView,
    installed_at,
)

# The answer of a lookup, in a form that is quick to store and to compare.
Mark = bool | bytes | tuple[str, ...] | None


class StoredLinks(Struct, frozen=True):
    marks: dict[str, dict[str, Mark]]  # By the name of the lookup, then by its argument.
    resolutions: dict[str, PackedResolution]  # By path.
    build_modules: BuildModules
    complaints: list[Complaint]
    paths_digest: bytes | None  # Of the paths of all files.

    def hold_in(self, view: WorkspaceView) -> bool:
        """Does every lookup have its old answer?"""
        # A live view follows on disk only the texts and links that it has been asked for.
        markers: dict[Query, Callable[[str], Mark]] = {
            FileIndex.text_of: lambda path: _text_mark(view.text(path)),
            installed_at: lambda path: _text_mark(view.installed(path)),
        }
        for lookup in LOOKUPS_OF_CONTENT if self.paths_digest == view.paths_digest() else LOOKUPS:
            marks, marker = self.marks[lookup.__name__], markers.get(lookup) or _marker(view, lookup)
            if list(map(marker, marks)) != list(marks.values()):
                return False
        return True

    def outlast(self, view: WorkspaceView, stale: Iterable[QueryKey]) -> bool:
        """As `hold_in`, after a change that can have affected only these lookups."""
        for lookup, argument in stale:
            marks = self.marks.get(lookup.__name__, {})
            if argument in marks and _marker(view, lookup)(argument) != marks[argument]:
                return False
        return True


def joined(parts: Sequence[StoredLinks]) -> StoredLinks:
    """Those of several shares of one project's files."""
    marks: dict[str, dict[str, Mark]] = {}
    resolutions: dict[str, PackedResolution] = {}
    for part in parts:
        resolutions |= part.resolutions
        for lookup, answers in part.marks.items():
            marks.setdefault(lookup, {}).update(answers)
    complaints = sorted({each for part in parts for each in part.complaints})
    return StoredLinks(marks, resolutions, parts[0].build_modules, complaints, parts[0].paths_digest)


def marks_of(view: WorkspaceView, earlier: Mapping[str, dict[str, Mark]]) -> dict[str, dict[str, Mark]]:
    """Of the lookups that this view has answered, added to earlier ones that still hold."""
    return {
        lookup.__name__: earlier.get(lookup.__name__, {}) | lookup_marks(view, lookup, answers)
        for lookup, answers in view.cache.answers_by_query(LOOKUPS).items()
    }


def lookup_marks(view: WorkspaceView, lookup: Query, answers: dict[str, Mark]) -> dict[str, Mark]:
    if lookup is FileIndex.summary_of:
        return {path: view.summary_digest(path) for path in answers}
    if lookup in LOOKUPS_ON_DISK:
        return {path: _text_mark(text) for path, text in answers.items()}
    return answers


def _marker(view: WorkspaceView, lookup: Query) -> Callable[[str], Mark]:
    """Gives the mark of the lookup's present answer for an argument."""
    if lookup is FileIndex.summary_of:
        return view.summary_digest
    if lookup in LOOKUPS_ON_DISK:
        return lambda path: _text_mark(lookup(view, path))
    return MethodType(lookup, view)


def _text_mark(text: object) -> Mark:
    if isinstance(text, NoText):
        return (text.reason,)
    return content_digest(text) if isinstance(text, str) else None
