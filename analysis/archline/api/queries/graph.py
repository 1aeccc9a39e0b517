"""The direct dependencies, and what is missing from them."""

from archline.api.results import DependencyGraph, Gaps, GraphEdge, SkippedFile, UnresolvedImport
from archline.api.state import ProjectState, State
from archline.graph.imports import Kind
from archline.workspace.workspace import surprising_skips

_LABELS: dict[int, str] = {kind: kind.label for kind in Kind}
_MOST_SKIPS_LISTED = 3


def dependency_graph(state: State) -> DependencyGraph:
    if not isinstance(state, ProjectState):
        from archline.graph.formats.text import plain_number

        rows = state.direct.rows()
        return DependencyGraph(
            list(state.direct.nodes),
            [
                GraphEdge(source, target, _LABELS[kind], plain_number(weight))
                for source, target, weight, kind in rows
            ],
        )
    edges = state.edges
    files = sorted(edges)
    return DependencyGraph(
        files,
        [
            GraphEdge(source, target, _LABELS[edge.kind], edge.weight)
            for source in files
            for target, edge in sorted(edges[source].items())
        ],
    )


def gaps_of(state: ProjectState) -> Gaps:
    inside = state.scope.keys_inside
    return Gaps(
        [
            SkippedFile(path, reason)
            for path, reason in sorted(inside(state.workspace.skipped).items())
            if path
        ],
        [
            UnresolvedImport(path, link.site.line + 1, link.module)
            for path, links in sorted(inside(state.codebase.links).items())
            for link in links
            if link.unresolved
        ],
    )


def reading_faults(state: ProjectState) -> list[str]:
    skipped = surprising_skips(state.workspace.skipped)
    lines = [f"skipped {path}: it {reason}" for path, reason in skipped[:_MOST_SKIPS_LISTED]]
    if len(skipped) > _MOST_SKIPS_LISTED:
        lines.append(f"skipped {len(skipped)} files in all; `archline graph --gaps` lists them")
    return lines + [f"{each.path}:{each.line}: {each.message}" for each in state.workspace.complaints]
