"""The dependencies, and what is missing from them."""

from collections import Counter

from archline.api.results import DependencyGraph, Gaps, GraphEdge, SkippedFile, UnresolvedImport
from archline.api.scope import Scope
from archline.api.state import ProjectState, State
from archline.graph.imports import Kind
from archline.languages.unread import unread_language
from archline.workspace.frozen import FrozenWorkspace
from archline.workspace.packing import unresolved_among
from archline.workspace.workspace import surprising_skips

_LABELS: dict[int, str] = {kind: kind.label for kind in Kind}
_MOST_SKIPS_LISTED = 3


def dependency_graph(state: State, definitions: bool = False) -> DependencyGraph:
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
    edges = state.edges_to_definitions if definitions else state.edges
    files = sorted(edges)
    return DependencyGraph(
        files,
        [
            GraphEdge(source, target, _LABELS[(edge := edges[source][target]).kind], edge.weight)
            for source in files
            for target in sorted(edges[source])
        ],
    )


def gaps_of(workspace: FrozenWorkspace, scope: Scope) -> Gaps:
    inside = scope.keys_inside
    skipped = {**_read_in_part(workspace, scope), **inside(workspace.skipped)}
    languages = Counter(unread_language(path) or "" for path in workspace.unread if scope.holds(path))
    return Gaps(
        [SkippedFile(path, reason) for path, reason in sorted(skipped.items()) if path],
        [
            # The root folder's name is empty, so an import of it is given as it is written.
            UnresolvedImport(path, link.site.line + 1, link.module or link.site.module)
            for path, links in sorted(inside(workspace.codebase.links).items())
            for link in unresolved_among(links)
        ],
        dict(sorted(languages.items(), key=lambda item: (-item[1], item[0]))),
    )


def _read_in_part(workspace: FrozenWorkspace, scope: Scope) -> dict[str, str]:
    """The first fault of each file that may hide imports. Even a manifest outside the folder can."""
    return {
        scope.relative(each.path): f"has a fault on line {each.line}: {each.message}"
        for each in sorted(workspace.complaints, reverse=True)
        if each.may_hide_imports
    }


def reading_faults(state: ProjectState) -> list[str]:
    skipped = surprising_skips(state.scope.keys_inside(state.workspace.skipped))
    lines = [f"skipped {path}: it {reason}" for path, reason in skipped[:_MOST_SKIPS_LISTED]]
    if len(skipped) > _MOST_SKIPS_LISTED:
        lines.append(f"skipped {len(skipped)} files in all; `archline graph --gaps` lists them")
    # Even a manifest outside the folder can hide its imports.
    faults = (
        each for each in state.workspace.complaints if each.may_hide_imports or state.scope.holds(each.path)
    )
    return lines + [f"{state.scope.relative(each.path)}:{each.line}: {each.message}" for each in faults]
