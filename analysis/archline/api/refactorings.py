"""A change to the code, as a result: what it rewrites, and what it does to the architecture."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import unified_diff
from pathlib import Path
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from archline.api.imagining import Present
from archline.api.results import Finding
from archline.api.scope import Scope
from archline.errors import ArchlineError
from archline.refactoring.applying import FileChange as FileChange
from archline.refactoring.applying import Patch as Patch
from archline.refactoring.applying import patch_between, write_patch
from archline.refactoring.outcome import finding_changes, tangled_files
from archline.refactoring.sources import Originals, ProjectSources, Sharing
from archline.rules.checker import Checker
from archline.workspace.workspace import LinksChanged, Workspace


class Doubt(Struct, frozen=True, order=True):
    """A line that may refer to what moves, and that is left as it is. Its place is the present one."""

    path: str
    line: int
    text: str


class Refactoring(Struct, frozen=True):
    """Nothing is written until `apply` is called."""

    JSON_FIELDS: ClassVar = (
        *("title", "moved", "edited", "created", "doubts", "new_findings", "ended_findings"),
        *("tangled_before", "tangled_after", "not_rewritten", "diff"),
    )

    title: str
    moved: Mapping[str, str]
    edited: Sequence[str]
    created: Sequence[str]
    doubts: Sequence[Doubt]
    new_findings: Sequence[Finding]
    ended_findings: Sequence[Finding]
    tangled_before: int  # How many files are in cycles.
    tangled_after: int
    not_rewritten: Sequence[str]  # The languages whose code would have to change. Then it cannot be applied.
    root: Path
    patch: Patch
    doubts_once_applied: Sequence[Doubt] = ()  # The same doubts, at the places that they will then have.

    @property
    def diff(self) -> str:
        """In git's form, with paths from the top of the project."""
        return "".join(line for change in self.patch.files for line in _diff_lines(change))

    def apply(self) -> None:
        """Write all of it, or raise and write nothing."""
        if self.not_rewritten:
            raise ArchlineError(f"Archline does not rewrite {self.not_rewritten[0]}, so nothing was moved")
        write_patch(self.root, self.patch)


def sources_of(
    present: Present, unfiltered: Workspace | None = None, sharing: Sharing | None = None
) -> ProjectSources:
    """An excluded file gets no findings, but must go on working. So rewriters see a workspace that has it."""
    workspace, turns = unfiltered or unfiltered_workspace(present), sharing or Sharing()

    def check(sources: ProjectSources) -> Checker:
        frozen = sources.frozen if workspace is present.workspace else None
        with turns.turn():
            state = present.imagined(sources.changed, frozen)
        return state.checker

    return ProjectSources(Originals(workspace, check, turns), {})


def unfiltered_workspace(present: Present, earlier: Workspace | None = None) -> Workspace:
    """`earlier` is one that was made for the same workspace. It is brought up to date, which is quicker."""
    reading, workspace = present.loaded.reading, present.workspace
    if not reading.exclude:
        return workspace
    if earlier:
        with suppress(LinksChanged):
            for path in earlier.buffered().union(present.buffers):
                earlier.edit(path, present.buffers.get(path))
            earlier.refresh([""])  # Nothing watches the excluded files.
            return earlier
    return Workspace(workspace.root, replace(reading, exclude=()), True, present.buffers)


def refactoring_of(
    title: str, before: ProjectSources, after: ProjectSources, scope: Scope, not_rewritten: Sequence[str] = ()
) -> Refactoring:
    patch, changes, relative = patch_between(before, after), finding_changes(before, after), scope.relative

    doubts, moves = doubts_between(before, after), after.moves_since(before)
    followed = (_followed(each, moves.get(each.path, each.path), after) for each in doubts)

    def from_folder(finding: Finding) -> Finding:
        target = finding.target
        is_file = target in before.codebase.edges or target in after.codebase.edges
        span = replace(finding.span, path=relative(finding.path))
        return replace(
            finding, span=span, target=relative(target) if target and is_file else target, chain=()
        )

    return Refactoring(
        title,
        moved={relative(old): relative(new) for old, new in patch.renames},
        edited=[relative(e.path) for e in patch.files if e.old_path and e.content != e.old_content],
        created=[relative(each.path) for each in patch.files if each.old_path is None],
        doubts=[replace(each, path=relative(each.path)) for each in doubts],
        new_findings=list(map(from_folder, changes.new)),
        ended_findings=list(map(from_folder, changes.ended)),
        tangled_before=len(tangled_files(before.codebase)),
        tangled_after=len(tangled_files(after.codebase)),
        not_rewritten=not_rewritten,
        root=before.originals.root,
        patch=patch,
        doubts_once_applied=[replace(each, path=relative(each.path)) for each in followed],
    )


def _followed(doubt: Doubt, path: str, after: ProjectSources) -> Doubt:
    """At the nearest line with its text, in the file's new place."""
    lines = (after.text(path) or "").split("\n") if path in after.changed else ()
    numbers = (number for number, line in enumerate(lines, 1) if line.strip() == doubt.text)
    return Doubt(path, min(numbers, key=lambda each: abs(each - doubt.line), default=doubt.line), doubt.text)


def doubts_between(before: ProjectSources, after: ProjectSources) -> list[Doubt]:
    """With paths from the root. A line is listed once, and not if it was rewritten after all."""
    moves, found = after.moves_since(before), {}
    for mention in (each for rewrite in after.rewrites_since(before) for each in rewrite.mentions):
        found[mention.path, mention.line] = Doubt(mention.path, mention.line + 1, mention.text)
    own = set(before.frozen.settings_files)

    def is_kept(doubt: Doubt) -> bool:
        return doubt.text in map(str.strip, (after.text(moves.get(doubt.path, doubt.path)) or "").split("\n"))

    return [doubt for doubt in sorted(found.values()) if doubt.path not in own or is_kept(doubt)]


def _diff_lines(change: FileChange) -> Iterator[str]:
    old_path, path = change.old_path or change.path, change.path
    yield f"diff --git a/{old_path} b/{path}\n"
    if change.old_path is None:
        yield "new file mode 100644\n"
    elif old_path != path:
        yield f"rename from {old_path}\nrename to {path}\n"
    if change.content != change.old_content:
        old, new = (_lines(content) for content in (change.old_content, change.content))
        for line in unified_diff(old, new, f"a/{old_path}" if change.old_path else "/dev/null", f"b/{path}"):
            yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _lines(content: bytes) -> list[str]:
    return [line.decode(errors="replace") for line in content.splitlines(keepends=True)]
