"""The shortest chains of imports between two files or folders."""

from collections.abc import Collection, Iterator
from itertools import islice, pairwise
from pathlib import Path

from archline.api.queries.file_lookup import files_below
from archline.api.results import ChainLink, Chains
from archline.api.state import ProjectState
from archline.errors import ArchlineError
from archline.graph.imports import Kind


def chains_between(
    state: ProjectState, start: str, end: str, kinds: Collection[Kind], most: int, working_folder: Path | None
) -> Chains:
    """Where one folder holds the other, the outer one stands for the rest of its files."""
    starts, ends = (set(files_below(state, name, working_folder)) for name in (start, end))
    if starts == ends:
        raise ArchlineError(f"{start} and {end} are the same")
    if starts < ends:
        ends -= starts
    starts -= ends
    # A breadth-first search from the ends, which counts the shortest chains from each file that it meets.
    counts = dict.fromkeys(ends, 1)
    next_files: dict[str, list[str]] = {}
    frontier, codebase = ends, state.codebase
    while frontier and starts.isdisjoint(frontier):
        found: dict[str, list[str]] = {}
        for target in sorted(frontier):
            for source in codebase.importers.get(target, ()):
                if source not in counts and codebase.edges[source][target].kind in kinds:
                    found.setdefault(source, []).append(target)
        counts |= {source: sum(counts[target] for target in targets) for source, targets in found.items()}
        next_files |= found
        frontier = set(found)
    nearest = sorted(frontier & starts)
    chains = [_links(state, files) for files in islice(_walks(nearest, next_files), max(most, 1))]
    return Chains(chains, sum(counts[file] for file in nearest))


def _walks(starts: list[str], next_files: dict[str, list[str]]) -> Iterator[list[str]]:
    waiting = [[start] for start in reversed(starts)]
    while waiting:
        files = waiting.pop()
        if files[-1] not in next_files:
            yield files
        waiting += [[*files, target] for target in reversed(next_files.get(files[-1], ()))]


def _links(state: ProjectState, files: list[str]) -> list[ChainLink]:
    relative = state.scope.relative
    return [
        ChainLink(relative(source), relative(target), site.line + 1, site.kind.label)
        for source, target in pairwise(files)
        if (site := state.codebase.strongest_import(source, target))
    ]
