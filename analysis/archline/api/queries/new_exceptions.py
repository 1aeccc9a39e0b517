"""The exceptions that a branch adds: comments, baseline entries, generated markers and looser settings.

Each is a way to pass a check without mending anything, so a reviewer should see it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from archline.api.fixture_detection import is_in_fixture
from archline.api.state import ProjectState
from archline.errors import ArchlineError
from archline.graph.codebase import Codebase
from archline.graph.imports import Role
from archline.graph.paths import is_within, join, parent
from archline.rules.baseline.file_format import CHAIN_END, OF_STRUCTURE, BaselineEntry
from archline.rules.baseline.folders import home_of
from archline.rules.findings import Finding, Span
from archline.rules.ignore_comments import IgnoreComment, ignores_in
from archline.settings.keys import Settings
from archline.settings.loaded import FolderSettings, LoadedSettings, Location
from archline.settings.loading import BASELINE_NAME, with_folder

Renames = Mapping[str, str]  # Earlier path to present path.


def new_exceptions(state: ProjectState) -> list[Finding]:
    """As hints, with paths from the root. Without a reference there are none."""
    if state.earlier is None or state.reference is None:
        return []
    earlier, renames = state.earlier, state.reference.renames
    earlier_paths = {now: then for then, now in renames.items()}
    found = [
        *_comments(state, earlier.codebase, renames, earlier_paths),
        *_generated_markers(state, earlier.codebase, earlier_paths),
    ]
    # Settings can exclude their own file or a baseline. Those still apply, though no workspace lists them.
    in_use = {*state.loaded.paths, *(join(each, BASELINE_NAME) for each in state.loaded.baseline_folders)}
    earlier_files = {*earlier.workspace.settings_files, *in_use}
    files = {*state.workspace.settings_files, *earlier_files}
    if any(state.workspace.text(path) != earlier.workspace.text(path) for path in files):
        as_it_was = ProjectState(_settings_of(earlier, earlier_files), earlier.workspace)
        found += [*_baseline_entries(state, as_it_was, renames), *_settings(state, as_it_was, renames)]
    return sorted(found, key=lambda finding: (finding.span, finding.message))


def _exception(span: Span, message: str) -> Finding:
    return Finding("new-exception", "hint", span, message)


def _comments(
    state: ProjectState, earlier: Codebase, renames: Renames, earlier_paths: Mapping[str, str]
) -> Iterator[Finding]:
    """A comment is old if its file already excused as much on the same import, however it was worded."""
    for path, comments in state.codebase.comments.items():
        if not comments or not state.scope.holds(path):
            continue
        then, with_tach = earlier_paths.get(path, path), bool(state.loaded.tach_comments_at(path))
        excused = {
            (renames.get(target, target), code)
            for ignore in ignores_in(earlier.comments.get(then, ()), with_tach)
            for target, code in _excused_by(ignore, earlier, then)
        }
        for ignore in ignores_in(comments, with_tach):
            pairs = _excused_by(ignore, state.codebase, path)
            if added := [
                (target, code) for target, code in pairs if excused.isdisjoint({(target, code), (target, "")})
            ]:
                codes = " and ".join(sorted({code or "any finding" for _, code in added}))
                where = f" on the import of {added[0][0]}" if added[0][0] else ""
                at = ignore.comment
                yield _exception(Span(path, at.line, at.column), f"A comment now excuses {codes}{where}.")


def _excused_by(ignore: IgnoreComment, codebase: Codebase, path: str) -> list[tuple[str, str]]:
    """Pairs of a target and a code. An empty code is any, and an empty target is the file itself."""
    targets = {link.target or link.module for link in codebase.links[path] if ignore.is_on(link)}
    return [(target, code) for target in sorted(targets) or [""] for code in ignore.codes or [""]]


def _generated_markers(
    state: ProjectState, earlier: Codebase, earlier_paths: Mapping[str, str]
) -> Iterator[Finding]:
    generated = Role.GENERATED  # Looking up a member of an enum is slow.
    for path in [path for path, role in state.codebase.roles.items() if role is generated]:
        if earlier.roles.get(earlier_paths.get(path, path)) is Role.SOURCE and state.scope.holds(path):
            yield _exception(
                Span(path), "The file now counts as generated, so it is never blamed for an upward import."
            )


def _settings_of(earlier: ProjectState, files: Iterable[str]) -> LoadedSettings:
    """Those of every folder, since the opened one may have moved. Broken ones checked nothing."""

    def read(file: Path) -> str | None:
        return earlier.workspace.text(file.relative_to(earlier.root).as_posix())

    loaded = LoadedSettings(earlier.root, baseline_folders=())
    for folder in sorted({"", *map(parent, files)}):
        with suppress(ArchlineError):
            loaded = with_folder(loaded, folder, read)
    return loaded if loaded.baseline_folders else LoadedSettings(earlier.root)


def _baseline_entries(state: ProjectState, earlier: ProjectState, renames: Renames) -> Iterator[Finding]:
    old: set[BaselineEntry] = set()
    with suppress(ArchlineError):
        old = {entry.renamed(renames) for entry in earlier.baseline.entries}
    added = [
        entry
        for entry in state.checker.accepted - old
        if state.scope.holds(entry.source) and entry.code not in OF_STRUCTURE
    ]
    # Accepting a chain also records its end, which is then no exception of its own.
    with_findings = {entry.contract for entry in added if entry.code != CHAIN_END}
    for entry in added:
        if entry.code != CHAIN_END or entry.contract not in with_findings:
            folder = home_of(entry.source, state.loaded.baseline_folders)
            is_file = entry.target in state.codebase.edges  # Else it is a module's name, or empty.
            target = state.scope.relative(entry.target) if is_file else entry.target
            what = " -> ".join(filter(None, (state.scope.relative(entry.source), target)))
            yield _exception(
                _baseline_line(state, folder, entry), f"The baseline now accepts {entry.code} for {what}."
            )


def _baseline_line(state: ProjectState, folder: str, entry: BaselineEntry) -> Span:
    file, prefix = join(folder, BASELINE_NAME), folder and f"{folder}/"
    text = state.workspace.text(file) or ""
    start = text.find(f"{entry.source.removeprefix(prefix)} -> {entry.target.removeprefix(prefix)}")
    return Span(file, text.count("\n", 0, max(start, 0)))


def _settings(state: ProjectState, earlier: ProjectState, renames: Renames) -> Iterator[Finding]:
    from archline.settings.loosening import loosened_options, loosened_rules

    after = {each.folder: each for each in state.loaded.by_folder}
    before = {
        each.folder if each.folder in after else _present_folder(each.folder, renames): each
        for each in earlier.loaded.by_folder
    }
    for folder in before.keys() | after.keys():
        if not _applies(folder, state):
            continue
        old, new = (side.get(folder) or FolderSettings(Settings(), folder) for side in (before, after))
        places = {declared.rule.name: declared.place for side in (old, new) for declared in side.rules}
        if start := new.place or old.place or next(reversed(places.values()), None):
            if bool(old.place) != bool(new.place):  # On one side, the options came from a folder above.
                was, now = _in_force(old, earlier.loaded), _in_force(new, state.loaded)
            else:
                was, now = _not_inherited(old), _not_inherited(new)
            for words, message in loosened_options(was, now):
                yield _exception(_span_of(state, start, words), message)
        for name, (words, message) in loosened_rules(old, new):
            yield _exception(_span_of(state, places[name], words), message)


def _not_inherited(here: FolderSettings) -> Settings:
    """What a folder takes from above is told where it is written."""
    return replace(here.settings, disable=here.written.disable, inference=here.written.inference)


def _in_force(here: FolderSettings, loaded: LoadedSettings) -> Settings:
    """The folder's settings, with the options that it takes from above if it has no settings of ours."""
    nearest = loaded.own_at(here.folder).settings
    return replace(here.settings, disable=nearest.disable, inference=nearest.inference)


def _applies(folder: str, state: ProjectState) -> bool:
    """Would settings there be loaded? A deleted folder's excuse nothing.

    One that has settings but no source left is not deleted, since those may be what excludes its sources.
    """
    if not state.scope.holds(folder):
        return is_within(state.scope.folder, folder)
    has_settings = any(each.folder == folder for each in state.loaded.by_folder)
    is_there = has_settings or any(is_within(path, folder) for path in state.codebase.edges)
    return is_there and not is_in_fixture(f"{folder}/", state.loaded)


def _present_folder(folder: str, renames: Renames) -> str:
    """Where most of the folder's renamed files went, if they kept their places inside it."""
    inside = ((old[len(folder) :], new) for old, new in renames.items() if folder and is_within(old, folder))
    destinations = Counter(new.removesuffix(rest) for rest, new in inside if new.endswith(rest))
    return max(destinations, key=destinations.__getitem__, default=folder)


def _span_of(state: ProjectState, place: Location, words: str) -> Span:
    at = place.of(words) if words else place
    return Span(at.path.relative_to(state.root).as_posix(), at.line - 1, at.column)
