"""Has the baselines follow moved code, so that what was accepted stays accepted."""

from collections.abc import Callable, Mapping

from archline.graph.paths import basename, parent
from archline.languages.rewriting import Rewrite
from archline.refactoring.outcome import finding_changes
from archline.refactoring.sources import ProjectSources
from archline.rules.suppression.baseline import BASELINE_NAME, Baseline, BaselineEntry
from archline.rules.suppression.baseline_folders import BaselineChange, changed, file_text, parse_file


def baselines_following_files(
    before: ProjectSources, after: ProjectSources, folders: Mapping[str, str]
) -> Rewrite:
    moves = after.moves_since(before)
    # The entries for parted siblings name folders.
    inner_folders = {parent(old): parent(new) for old, new in moves.items()} if folders else {}
    change = BaselineChange(Baseline(), renames={**inner_folders, **folders, **moves})
    return _rewritten(before, after, lambda: change)


def baselines_following_declarations(
    before: ProjectSources, after: ProjectSources, path: str, destination: str
) -> Rewrite:
    """An accepted import of or by the old file is accepted for the new one, if it is still a finding."""

    def change() -> BaselineChange:
        accepted = before.checker.accepted
        heirs = {entry.renamed({path: destination}) for entry in accepted}
        following = [
            finding
            for finding in finding_changes(before, after).new
            if BaselineEntry(finding.path, finding.target or "", finding.code, finding.contract or "")
            in heirs
        ]
        mended = (each for each in accepted if each.is_in(before.codebase) and not each.is_in(after.codebase))
        return BaselineChange(after.checker.baseline_of(following), frozenset(mended))

    return _rewritten(before, after, change)


def _rewritten(
    before: ProjectSources, after: ProjectSources, change: Callable[[], BaselineChange]
) -> Rewrite:
    paths = [path for path in before.frozen.settings_files if basename(path) == BASELINE_NAME]
    if not paths:
        return Rewrite()
    moves = after.moves_since(before)
    files = {parent(path): parse_file(parent(path), before.text(path), before.text) for path in paths}
    updated, texts = changed(files, change()), {}
    for path in paths:
        present, file = moves.get(path, path), updated[parent(path)]
        if file.baseline.entries != files[parent(path)].baseline.entries or present != path:
            texts[present] = file_text(parent(present), file, after.text)
    return Rewrite(texts)
