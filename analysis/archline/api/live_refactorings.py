"""The cures and moves that an editor offers. They see its unsaved texts, and write nothing."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from posixpath import splitext

from msgspec import Struct
from msgspec.structs import replace

from archline.api.imagining import Present
from archline.api.refactorings import Doubt, Patch, doubts_between, sources_of, unfiltered_workspace
from archline.api.results import Finding
from archline.graph.paths import is_within
from archline.languages.registry import language_of
from archline.refactoring.applying import patch_between
from archline.refactoring.cures import cures_for
from archline.refactoring.moving_files import moved_together
from archline.refactoring.sources import ProjectSources, as_bytes
from archline.refactoring.sources import Sharing as Sharing
from archline.workspace.workspace import Workspace

_MOST_IMPORTERS = 20  # A move that rewrites more files is no quick fix. `archline fix` shows its diff first.


class Offer(Struct, frozen=True):
    title: str
    patch: Patch
    doubts: list[Doubt]


class CureSearch:
    """For the changing states of one project, one search at a time."""

    def __init__(self) -> None:
        self._live: Workspace | None = None
        self._unfiltered: Workspace | None = None  # That of the last search, which goes with `_live`.

    def cures(
        self, present: Present, standing: Sequence[Finding], findings: Collection[Finding], sharing: Sharing
    ) -> Iterator[tuple[Finding, list[Offer]]]:
        """For each of the findings, the best first. `standing` are all that the project has now."""
        # It is taken out first, so that a fault cannot leave it half updated.
        earlier, self._unfiltered = self._unfiltered if self._live is present.workspace else None, None
        self._live, self._unfiltered = present.workspace, unfiltered_workspace(present, earlier)
        sources = sources_of(present, self._unfiltered, sharing)
        sources.findings = standing
        for finding in findings:
            yield finding, list(_offers(sources, finding))


def _offers(sources: ProjectSources, finding: Finding) -> Iterator[Offer]:
    for attempt, cure in cures_for(sources, finding, _MOST_IMPORTERS):
        title, path = cure.title, attempt.site.path
        if path != finding.path:
            title = f"For {path}, {title[0].lower()}{title[1:]}"
        yield _offer(title, sources, cure.after)


def _offer(title: str, before: ProjectSources, after: ProjectSources) -> Offer:
    return Offer(title, patch_between(before, after), doubts_between(before, after))


def is_current(present: Present, offer: Offer) -> bool:
    """Are the files that it rewrites still as they were?"""
    content = present.workspace.content
    return all(
        as_bytes(content(each.old_path or each.path)) == (each.old_content if each.old_path else None)
        for each in offer.patch.files
    )


def move(present: Present, paths: Mapping[str, str]) -> Offer:
    """Of these files and folders. It raises if that is refused."""
    sources = sources_of(present)
    return _offer("Move", sources, moved_together(sources, paths))


def moved_sources(present: Present, paths: Collection[str]) -> list[str]:
    """The source files among these files and folders, in the languages that we rewrite."""
    files = (file for file in present.workspace.codebase.edges if any(is_within(file, p) for p in paths))
    return [file for file in files if (language := language_of(file)) and language.has_rewriter]


def without_work_of_others(patch: Patch, suffixes: Collection[str]) -> Patch:
    """Another server rewrites the files with these suffixes, when one such file of their language moves."""
    moved = (each.path for each in patch.files if each.old_path not in (None, each.path))
    languages = {language_of(path) for path in moved if splitext(path)[1] in suffixes}
    ours = (
        each
        for each in patch.files
        if each.old_path is None
        or splitext(each.path)[1] not in suffixes
        or language_of(each.path) not in languages
    )
    return replace(patch, files=tuple(ours))
