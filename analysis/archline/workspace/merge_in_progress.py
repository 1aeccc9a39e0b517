"""Joins the sides of a merge in progress into one reference, which has whatever either side had."""

from collections.abc import Callable, Mapping
from functools import partial

from msgspec.structs import replace

from archline.graph.algorithms import components
from archline.graph.codebase import Codebase
from archline.graph.imports import Edges, FileEdge, Kind, Link, edges_of
from archline.workspace.frozen import FrozenWorkspace
from archline.workspace.rename_detection import Renames
from archline.workspace.resolver import Followed

_ReadText = Callable[[str], str | None]


def merged(ours: FrozenWorkspace, theirs: FrozenWorkspace, present: FrozenWorkspace) -> FrozenWorkspace:
    """A file that one side has renamed goes by our name for it."""
    names = _our_names(ours, theirs, present.codebase)
    codebase = ours.codebase.copy()
    clashes = _edges_of_new_cycles(ours.codebase.edges, theirs.codebase.edges, present.codebase.edges)
    for source, links in theirs.codebase.links.items():
        path = names.get(source, source)
        if path not in codebase.edges:
            codebase.links[path], codebase.edges[path] = (), {}
            codebase.modules[path], codebase.roles[path] = (
                theirs.codebase.modules[source],
                theirs.codebase.roles[source],
            )
        if names or links != codebase.links[path]:
            known = set(map(_meaning, codebase.links[path]))
            kept = (_renamed(link, names) for link in links if (source, link.target) not in clashes)
            _add_links(codebase, path, [link for link in kept if _meaning(link) not in known])
        if comments := theirs.codebase.comments.get(source):
            codebase.comments[path] = tuple(dict.fromkeys((*codebase.comments.get(path, ()), *comments)))

    def followed(path: str) -> Followed:
        return ours.followed(path) if path in ours.codebase.edges else (codebase.edges[path], path)

    return FrozenWorkspace(
        codebase,
        {**theirs.skipped, **ours.skipped},
        sorted({*ours.complaints, *theirs.complaints}),
        {*ours.unread, *theirs.unread},
        sorted({*ours.settings_files, *theirs.settings_files}),
        (),
        partial(_merged_text, ours.text, theirs.text, present.text),
        followed,
        ours.sources,  # A blend of two texts has no order of loading.
    )


def _our_names(ours: FrozenWorkspace, theirs: FrozenWorkspace, present: Codebase) -> dict[str, str]:
    our_paths, their_paths = ours.codebase.edges.keys(), theirs.codebase.edges.keys()
    texts = {path: theirs.text(path) or "" for path in their_paths - our_paths}
    pairs = Renames(texts).pair(our_paths - their_paths, ours.text) if texts else {}
    # Where the merge kept both, they are two files that happen to be alike.
    return {old: new for old, new in pairs.items() if not (old in present.edges and new in present.edges)}


def _renamed(link: Link, names: Mapping[str, str]) -> Link:
    return replace(link, target=names[link.target]) if link.target and link.target in names else link


def _meaning(link: Link) -> tuple[object, ...]:
    return link.module, link.target, link.names, link.site.kind


def _add_links(codebase: Codebase, path: str, links: list[Link]) -> None:
    if links:
        codebase.links[path] = (*codebase.links[path], *links)
        codebase.edges[path] = edges_of(path, codebase.links[path])


def _edges_of_new_cycles(ours: Edges, theirs: Edges, present: Edges) -> set[FileEdge]:
    """Their half of each cycle that neither side had. It stays new, so that the cycle is reported."""
    either = {
        source: {
            t: edge for t, edge in targets.items() if t in ours.get(source, ()) or t in theirs.get(source, ())
        }
        for source, targets in present.items()
    }
    in_cycles = _edges_in_cycles(either) - _edges_in_cycles(theirs)
    return {(source, target) for source, target in in_cycles if target not in ours.get(source, ())}


def _edges_in_cycles(edges: Edges) -> set[FileEdge]:
    def at_runtime(path: str) -> list[str]:
        return [target for target, edge in edges.get(path, {}).items() if edge.kind == Kind.RUNTIME]

    cycles = (set(members) for members in components(edges, at_runtime) if len(members) > 1)
    return {
        (path, target) for cycle in cycles for path in cycle for target in at_runtime(path) if target in cycle
    }


def _merged_text(ours: _ReadText, theirs: _ReadText, present: _ReadText, path: str) -> str | None:
    """The present text if it is only a blend of the two sides' lines, and otherwise ours."""
    our_text, their_text = ours(path), theirs(path)
    if our_text == their_text:
        return our_text
    text = present(path)
    our_lines, their_lines, lines = (set((each or "").split("\n")) for each in (our_text, their_text, text))
    if our_lines & their_lines <= lines <= our_lines | their_lines:
        return text
    return their_text if our_text is None else our_text
