"""Has the baselines follow moved code, so that what was accepted stays accepted."""

from collections.abc import Callable, Mapping

from archline.graph.paths import basename, parent
from archline.languages.rewriting import Rewrite
from archline.refactoring.sources import ProjectSources
from archline.rules.baseline.file_format import BASELINE_NAME, ORDER, Baseline, BaselineEntry
from archline.rules.baseline.folders import BaselineChange, changed, file_text, parse_file, united
from archline.rules.baseline.listings import Listings, listing_names, listings
from archline.rules.baseline.orders import renamed_order
from archline.rules.baseline_making import baseline_of


def baselines_following_files(
    before: ProjectSources, after: ProjectSources, folders: Mapping[str, str]
) -> Rewrite:
    moves = after.moves_since(before)
    # The entries for parted siblings name folders.
    inner_folders = {parent(old): parent(new) for old, new in moves.items()} if folders else {}
    renames = {**inner_folders, **folders, **moves}

    def change(stored: Baseline) -> BaselineChange:
        # A file that the listings knew must not pass for a new one under its new name.
        known = Listings(stored.fingerprints, {})
        orders = {entry for entry in stored.entries if entry.code == ORDER}
        listed = {entry.renamed(renames) for entry in stored.entries - orders if known.covers(entry.source)}
        old = (
            moves.get(path, path)
            for path in before.codebase.edges
            if known.had(path) or not known.covers(path)
        )
        fresh = listings(
            listing_names(listed), old, stored.fingerprints, stored.renamed(renames).fingerprints
        )
        entries = frozenset(listed.union(renamed_order(entry, renames) for entry in orders))
        outdated = frozenset(entry.renamed(renames) for entry in orders)
        return BaselineChange(Baseline(entries, fresh), outdated, renames)

    return _rewritten(before, after, change)


def baselines_following_declarations(
    before: ProjectSources, after: ProjectSources, path: str, destination: str
) -> Rewrite:
    """An accepted import of or by the old file is accepted for the new one, if it is still a finding."""

    def change(stored: Baseline) -> BaselineChange:
        heirs = {entry.renamed({path: destination}) for entry in stored.entries} - stored.entries
        following = [
            each
            for source in {heir.source for heir in heirs}
            for each in after.checker.findings(source)
            if BaselineEntry(source, each.target or "", each.code, each.contract or "") in heirs
        ]
        mended = (
            each for each in stored.entries if each.is_in(before.codebase) and not each.is_in(after.codebase)
        )
        return BaselineChange(
            baseline_of(after.checker, following) if following else Baseline(), frozenset(mended)
        )

    return _rewritten(before, after, change)


def _rewritten(
    before: ProjectSources, after: ProjectSources, change: Callable[[Baseline], BaselineChange]
) -> Rewrite:
    paths = [path for path in before.frozen.settings_files if basename(path) == BASELINE_NAME]
    if not paths:
        return Rewrite()
    moves = after.moves_since(before)
    files = {parent(path): parse_file(parent(path), before.text(path), before.text) for path in paths}
    updated, texts = changed(files, change(united(file.baseline for file in files.values()))), {}
    for path in paths:
        present, file = moves.get(path, path), updated[parent(path)]
        if file != files[parent(path)] or present != path:
            texts[present] = file_text(parent(present), file, after.text)
    return Rewrite(texts)
