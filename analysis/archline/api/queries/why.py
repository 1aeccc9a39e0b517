"""The shortest chains of imports between two files or folders, or of uses where an end is a declaration."""

from collections.abc import Collection
from itertools import pairwise
from pathlib import Path

from archline.api.queries.file_lookup import files_below
from archline.api.results import ChainLink, Chains
from archline.api.state import ProjectState
from archline.errors import ArchlineError
from archline.graph.imports import Kind
from archline.graph.shortest_chains import shortest_chains


def chains_between(
    state: ProjectState, start: str, end: str, kinds: Collection[Kind], most: int, working_folder: Path | None
) -> Chains:
    """Where one folder holds the other, the outer one stands for the rest of its files."""
    try:
        starts, ends = (set(files_below(state, name, working_folder)) for name in (start, end))
    except ArchlineError:
        from archline.api.queries.declarations import Declarations

        return Declarations(state, working_folder).chains(start, end, kinds, max(most, 1))
    if starts == ends:
        raise ArchlineError(f"{start} and {end} are the same")
    if starts < ends:
        ends -= starts
    starts -= ends
    edges, importers = state.codebase.edges, state.codebase.importers
    labels = {kind.label for kind in kinds}

    def sources_of(target: str) -> list[str]:
        return [source for source in importers.get(target, ()) if edges[source][target].kind.label in labels]

    chains, total = shortest_chains(ends, starts.__contains__, sources_of, max(most, 1))
    return Chains([_links(state, files) for files in chains], total)


def _links(state: ProjectState, files: list[str]) -> list[ChainLink]:
    relative = state.scope.relative
    return [
        ChainLink(relative(source), relative(target), site.line + 1, site.kind.label)
        for source, target in pairwise(files)
        if (site := state.codebase.strongest_import(source, target))
    ]
