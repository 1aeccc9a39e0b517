"""Has the workers that scanned a project resolve a share of it, where files need each other's facts.

A worker's answer has the form of an earlier run's links, and is taken over as those are: only if each
of its lookups has the same answer here.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property, partial
from itertools import islice

from archline.graph.build_modules import BuildModules
from archline.graph.paths import normalised
from archline.languages.builds import build_modules
from archline.workspace.file_scan import LARGEST_MANIFEST, as_text, read_file
from archline.workspace.lfs import unless_pointer
from archline.workspace.packing import UNPACKABLE, packed_resolution
from archline.workspace.parallel_scan import ScanResults, with_packed_facts
from archline.workspace.query_cache import Query
from archline.workspace.resolver import Resolver, resolved
from archline.workspace.stored_links import Mark, StoredLinks, joined, lookup_marks
from archline.workspace.view import LOOKUPS, FactsByPath, WorkspaceView, facts_in
from archline.workspace.workers import Workers

_FEWEST_FILES = 300  # Fewer are resolved about as soon as the facts of all would be sent.
# Neighbours look up the same names, so a process that is free takes a run of files. Short ones end evenly.
_RUNS = 40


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
    there, size = _WorkerResolver(new_view, facts_in(results)), len(paths) // _RUNS + 1
    for at in range(0, len(paths), size):
        run = paths[at : at + size]
        workers.add(partial(_resolve_here, view, run), partial(there.resolve, run))
    answers = [each for each in workers.results() if each]
    if answers:
        resolver.restore(joined(answers), results)
    return results


def _resolve_here(view: WorkspaceView, paths: Sequence[str]) -> None:
    for path in paths:
        view.memo(resolved, path)


def _text(root: str, path: str) -> str | None:
    if not normalised(path):
        return None
    return as_text(unless_pointer(read_file(f"{root}/{path}", LARGEST_MANIFEST)))


class _WorkerResolver:
    """Each worker gets one copy, which keeps its view from one run of files to the next."""

    def __init__(self, new_view: Callable[[], WorkspaceView], facts: FactsByPath) -> None:
        self._new_view, self._facts = new_view, facts
        self._marks_sent = Counter[Query]()  # How many, of each lookup.

    @cached_property
    def _view(self) -> WorkspaceView:
        view = self._new_view()
        view.fill(self._facts)
        return view

    @cached_property
    def _of_project(self) -> tuple[BuildModules, bytes | None]:
        return build_modules(self._view), self._view.paths_digest()

    def resolve(self, paths: Sequence[str]) -> StoredLinks:
        view = self._view
        resolutions = {path: packed_resolution(resolved(view, path)) for path in paths}
        modules, paths_digest = self._of_project
        return StoredLinks(self._new_marks(), resolutions, modules, view.cache.complaints(), paths_digest)

    def _new_marks(self) -> dict[str, dict[str, Mark]]:
        """Those of the lookups that no earlier run made. Answers come oldest first."""
        marks = {}
        for lookup, answers in self._view.cache.answers_by_query(LOOKUPS).items():
            new = dict(islice(answers.items(), self._marks_sent[lookup], None))
            marks[lookup.__name__] = lookup_marks(self._view, lookup, new)
            self._marks_sent[lookup] = len(answers)
        return marks
