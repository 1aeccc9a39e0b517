"""Has the workers that scanned a project resolve a share of it, where files need each other's facts.

A worker's answer has the form of an earlier run's links, and is taken over as those are: only if each
of its lookups has the same answer here.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

from archline.graph.paths import normalised
from archline.languages.builds import build_modules
from archline.workspace.file_scan import LARGEST_MANIFEST, as_text, read_file
from archline.workspace.lfs import unless_pointer
from archline.workspace.packing import UNPACKABLE, packed_resolution
from archline.workspace.parallel_scan import ScanResults, with_packed_facts
from archline.workspace.resolver import Resolver, resolved
from archline.workspace.stored_links import StoredLinks, joined, marks_of
from archline.workspace.view import FactsByPath, WorkspaceView, facts_in
from archline.workspace.workers import Workers

_FEWEST_FILES = 300  # Fewer are resolved about as soon as the facts of all would be sent.
# Neighbours look up the same names, so a share is made of runs of files. Several runs even out the work.
_RUNS_IN_A_SHARE = 8


def share_resolution(
    resolver: Resolver,
    workers: Workers,
    results: ScanResults,
    done: Collection[str],
    aliases: Mapping[str, str],
) -> ScanResults:
    """Resolve the sources that are not `done`, and return the results with which to make the first update."""
    paths = [path for path, each in results.items() if each and each.facts and path not in done]
    if not workers.count or len(paths) < _FEWEST_FILES:
        return results
    view = resolver.view
    for path, result in results.items():
        view.put(path, result, [])
    new_view = partial(WorkspaceView, view.root, view.source_roots, partial(_text, view.root), aliases, False)
    try:
        results = with_packed_facts(results)
    except UNPACKABLE:
        return results
    own, *others = _shares(paths, workers.count + 1)
    for share in others:
        # The first update resolves whatever a worker did not.
        workers.add(lambda: None, partial(_resolve, new_view, facts_in(results), share))
    for path in own:
        view.memo(resolved, path)
    answers = [each for each in workers.results() if each]
    if answers:
        resolver.restore(joined(answers), results)
    return results


def _shares(paths: Sequence[str], count: int) -> list[list[str]]:
    size = len(paths) // (count * _RUNS_IN_A_SHARE) + 1
    return [[path for at, path in enumerate(paths) if at // size % count == each] for each in range(count)]


def _text(root: str, path: str) -> str | None:
    if not normalised(path):
        return None
    return as_text(unless_pointer(read_file(f"{root}/{path}", LARGEST_MANIFEST)))


def _resolve(new_view: Callable[[], WorkspaceView], facts: FactsByPath, paths: Sequence[str]) -> StoredLinks:
    view = new_view()
    view.fill(facts)
    resolutions = {path: packed_resolution(resolved(view, path)) for path in paths}
    modules = build_modules(view)
    return StoredLinks(marks_of(view, {}), resolutions, modules, view.cache.complaints(), view.paths_digest())
