"""The baselines of several folders, read and changed as one.

In a file, paths start at its own folder. Everywhere else they start at the project's root.
"""

import posixpath
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from functools import partial

from msgspec import Struct, field
from msgspec.structs import replace

from archline.graph.paths import is_within, join
from archline.rules.baseline.comments import Comments, comments_in, joined, text_with
from archline.rules.baseline.file_format import (
    BASELINE_NAME,
    Baseline,
    BaselineEntry,
    Subject,
    can_be_path,
    parse_baseline,
    paths_in,
)
from archline.rules.baseline.listings import listing_names

Text = Callable[[str], str | None]  # Gives the text at a path, or None if there is no such file.


class BaselineFile(Struct, frozen=True):
    baseline: Baseline
    comments: Comments


class BaselineChange(Struct, frozen=True):
    """What one writer wants. An entry that it does not mention, such as another writer's, stays."""

    accepted: Baseline
    dropped: frozenset[BaselineEntry] = frozenset()
    renames: Mapping[str, str] = field(default_factory=dict)  # Applied first.


def read_baselines(folders: Iterable[str], text: Text) -> Baseline:
    """The baselines of these folders as one. A folder need not have any."""
    return united(_read_baseline(folder, text(join(folder, BASELINE_NAME)), text) for folder in folders)


def united(baselines: Iterable[Baseline]) -> Baseline:
    found = [each for each in baselines if each.exists]
    return Baseline(
        frozenset(entry for each in found for entry in each.entries),
        {path: fingerprint for each in found for path, fingerprint in each.fingerprints.items()},
        bool(found),
    )


def parse_file(folder: str, content: str | None, text: Text) -> BaselineFile:
    """The folder's baseline, whose text is `content`, with its comments."""
    written = parse_baseline(content, join(folder, BASELINE_NAME))
    return _moved(BaselineFile(written, comments_in(content)), _from_root(folder, written, text))


def file_text(folder: str, file: BaselineFile, text: Text) -> str:
    named = [*file.baseline.lines(), *file.comments.above] if folder else []
    known = {_paths_of(subject)[0] for subject in named}
    paths = _files_among({name for subject in named for name in _paths_of(subject)}, known, text)
    written = _moved(file, {path: posixpath.relpath(f"/{path}", f"/{folder}") for path in paths})
    return text_with(written.baseline, written.comments)


def home_of(path: str, folders: Sequence[str]) -> str:
    """The folder whose baseline takes a file's entries: the nearest above it, or else the first."""
    return max((folder for folder in folders if is_within(path, folder)), key=len, default=folders[0])


def changed(files: Mapping[str, BaselineFile], change: BaselineChange) -> dict[str, BaselineFile]:
    """Each folder's file after the change. A comment follows its line, even into another file."""
    files = {folder: _moved(file, change.renames) for folder, file in files.items()}
    accepted, home = change.accepted, partial(home_of, folders=list(files))
    arriving: dict[str, set[BaselineEntry]] = {folder: set() for folder in files}
    for entry in accepted.entries:
        arriving[home(entry.source)].add(entry)
    baselines = {}
    for folder, file in files.items():
        entries = file.baseline.entries - change.dropped - accepted.entries | arriving[folder]
        fresh = _fingerprinted(arriving[folder]) & accepted.fingerprints.keys()
        stored = _fingerprinted(entries) & file.baseline.fingerprints.keys()
        fingerprints = {path: file.baseline.fingerprints[path] for path in stored}
        fingerprints |= {path: accepted.fingerprints[path] for path in fresh}
        baselines[folder] = Baseline(entries, fingerprints, file.baseline.exists or bool(entries))
    above = _comments_placed(files, baselines)
    return {
        folder: BaselineFile(baselines[folder], replace(file.comments, above=above[folder]))
        for folder, file in files.items()
    }


def _fingerprinted(entries: Collection[BaselineEntry]) -> set[str]:
    return paths_in(entries) | listing_names(entries)


def _comments_placed(
    files: Mapping[str, BaselineFile], baselines: Mapping[str, Baseline]
) -> dict[str, dict[Subject, tuple[str, ...]]]:
    """For each folder, the comments above each line of its new baseline."""
    lines = {folder: baseline.lines() for folder, baseline in baselines.items()}
    # An entry whose code or rule has changed is still about the same import, so it inherits the comments.
    heirs = {_paths_of(subject): (folder, subject) for folder in lines for subject in lines[folder]}
    above: dict[str, dict[Subject, tuple[str, ...]]] = {folder: {} for folder in files}
    for folder, file in files.items():
        for subject, block in file.comments.above.items():
            same = ((each, subject) for each in (folder, *lines) if subject in lines[each])
            place, heir = next(same, None) or heirs.get(_paths_of(subject), (folder, subject))
            above[place][heir] = joined(above[place].get(heir, ()), block)
    return above


def _paths_of(subject: Subject) -> tuple[str, ...]:
    return (subject,) if isinstance(subject, str) else (subject.source, subject.target)


def _read_baseline(folder: str, content: str | None, text: Text) -> Baseline:
    written = parse_baseline(content, join(folder, BASELINE_NAME))
    return written.renamed(_from_root(folder, written, text))


def _from_root(folder: str, written: Baseline, text: Text) -> dict[str, str]:
    """The path from the root of each file that the folder's baseline names."""

    def from_root(name: str) -> str:
        return posixpath.normpath(join(folder, name))

    if not folder:
        return {}
    known = {entry.source for entry in written.entries}.union(written.fingerprints)
    files = _files_among(paths_in(written.entries) | known, known, lambda name: text(from_root(name)))
    return {name: from_root(name) for name in files}


def _files_among(names: Iterable[str], known: Container[str], text: Text) -> list[str]:
    """Without the external modules. Sources and paths with a fingerprint are `known` to be files.

    That settles every file, except the target of an entry that was added by hand.
    """
    return [name for name in names if name in known or (can_be_path(name) and text(name) is not None)]


def _moved(file: BaselineFile, renames: Mapping[str, str]) -> BaselineFile:
    above: dict[Subject, tuple[str, ...]] = {}
    for subject, block in file.comments.above.items():
        moved = renames.get(subject, subject) if isinstance(subject, str) else subject.renamed(renames)
        above[moved] = joined(above.get(moved, ()), block)
    return BaselineFile(file.baseline.renamed(renames), replace(file.comments, above=above))
