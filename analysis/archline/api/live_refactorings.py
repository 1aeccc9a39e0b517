"""The cures and moves that an editor offers. They see its unsaved texts, and write nothing."""

from collections.abc import Callable, Collection, Iterator, Mapping
from posixpath import splitext

from msgspec import Struct
from msgspec.structs import replace

from archline.api.imagining import Present
from archline.api.refactorings import Doubt, Patch, doubts_between, sources_of
from archline.api.results import Finding
from archline.graph.paths import is_within
from archline.languages.registry import language_of
from archline.refactoring.applying import patch_between
from archline.refactoring.cures import attempts_for, tried
from archline.refactoring.moving import moved_together


class Offer(Struct, frozen=True):
    title: str
    patch: Patch
    doubts: list[Doubt]


def cures(
    present: Present, findings: Collection[Finding], is_outdated: Callable[[], bool]
) -> Iterator[tuple[Finding, Offer]]:
    """For each finding, the best first. The search ends once `is_outdated`, as when the user types on."""
    sources = sources_of(present)
    for finding in findings:
        for attempt in attempts_for(sources, finding):
            if is_outdated():
                return
            if cure := tried(sources, finding, attempt):
                patch, doubts = patch_between(sources, cure.after), doubts_between(sources, cure.after)
                yield finding, Offer(cure.title, patch, doubts)


def move(present: Present, paths: Mapping[str, str]) -> Offer:
    """Of these files and folders. It raises if that is refused."""
    sources = sources_of(present)
    after = moved_together(sources, paths)
    return Offer("Move", patch_between(sources, after), doubts_between(sources, after))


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
