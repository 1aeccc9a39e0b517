"""The cuts of one folder, with the lines to change."""

import posixpath
from functools import partial

from archline.api.results import Cut, Cuts
from archline.api.state import ProjectState, State
from archline.errors import ArchlineError, did_you_mean
from archline.graph.imports import Kind, Role
from archline.languages.file_names import is_entry
from archline.languages.registry import reader_of
from archline.structure.cuts import untangle
from archline.structure.order.sibling_graph import edges_by_folder, folders_above

_MOST_HINTS = 150  # Each needs its file parsed, so only the cheapest cuts of a long list get one.


def cuts_of(state: State, within: str | None, kinds: frozenset[Kind], with_tests: bool = True) -> Cuts:
    """With no folder named, those of the outermost one that is tangled."""
    graph = state.direct if with_tests else state.direct.without_tests()
    edges = {(a, b): Kind(kind) for a, b, _, kind in graph.rows() if kind in kinds and a != b}
    graphs, order = edges_by_folder(edges), state.graphs.order(state.policy)
    folders = {folder for node in graph.nodes for folder in folders_above(node)}
    folder = "" if within is None else _folder_named(within, folders)
    estimates = {
        name: untangle(siblings, edges, partial(order.goes_up, name), prove=False).cuts
        for name, siblings in sorted(graphs.items())
        if name.startswith(folder)
    }
    sizes = {name: sum(map(len, cuts.values())) for name, cuts in estimates.items() if cuts}
    if within is None:
        folder = min(sizes, key=lambda name: (name.count("/"), -sizes[name]), default="")
    siblings = graphs.get(folder, {})
    found = untangle(siblings, edges, partial(order.goes_up, folder))
    upward = order.folder(folder).upward
    cheapest = [file_edge for file_edges in sorted(found.cuts.values(), key=len) for file_edge in file_edges]
    hinted = set(cheapest[:_MOST_HINTS])
    cuts = [
        Cut(
            *file_edge,
            lines,
            edges[file_edge].label,
            hint,
            (a, b),
            len(siblings.get((b, a), ())),
            (b, a) in upward,
        )
        for (a, b), file_edges in found.cuts.items()
        for file_edge in file_edges
        for lines, hint in [_in_text(state, *file_edge, kinds, file_edge in hinted)]
    ]
    inside = (node[len(folder) :].partition("/")[0] for node in graph.nodes if node.startswith(folder))
    children = sum(not is_entry(name) for name in set(inside))
    elsewhere = {name: sizes[name] for name in sorted(sizes, key=lambda name: -sizes[name]) if name != folder}
    roles = dict(zip(graph.nodes, graph.roles, strict=True))
    in_tests = sum(roles[cut.source] == Role.TEST for cut in cuts)
    return Cuts(folder, children, found.tangled, found.exact, cuts, elsewhere, in_tests)


def _folder_named(name: str, folders: set[str]) -> str:
    """A path from the input, or the end of just one, with `/` or as a dotted module."""
    path = posixpath.normpath(name.replace("\\", "/"))
    if path == ".":
        return ""
    for spelling in (f"{path}/", f"{path.replace('.', '/')}/"):
        if spelling in folders:
            return spelling
        endings = sorted(folder for folder in folders if folder.endswith(f"/{spelling}"))
        if len(endings) == 1:
            return endings[0]
        if endings:
            raise ArchlineError(f"{name!r} could be {endings[0]} or {endings[1]}: give more of its path")
    nearest = did_you_mean(path, sorted(folder[:-1] for folder in folders if folder), 3)
    raise ArchlineError(f"no folder of analysed files is called {name!r}.{nearest}")


def _in_text(
    state: State, source: str, target: str, kinds: frozenset[Kind], with_hint: bool
) -> tuple[list[int], str | None]:
    """The lines of the imports that have to go, and a hint on how."""
    if not isinstance(state, ProjectState):
        return [], None
    source, target = state.scope.from_root(source), state.scope.from_root(target)
    links = [link for link in state.codebase.links_between(source, target) if link.site.kind in kinds]
    text = state.workspace.text(source) if with_hint else None
    hint = reader_of(source).cut_hint(source, text, links) if text else None
    return sorted({link.site.line + 1 for link in links}), hint
