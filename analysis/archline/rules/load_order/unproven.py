"""Finds the files that a pass cannot vouch for, as the simulation does not follow all code.

They are those in a *possible cycle*: one that there would be if every deferred import ran.
"""

from collections.abc import Collection, Iterable, Mapping, Set
from functools import partial
from itertools import chain

from archline.graph.algorithms import components, nearest_first
from archline.graph.imports import Kind, Link
from archline.languages.registry import loader_of
from archline.rules.load_order.load_graph import LoadGraph


def unproven_files(graph: LoadGraph) -> set[str]:
    return _in_possible_cycles(graph, filter(graph.has, graph.codebase.links))


def unproven_since(
    now: LoadGraph, then: LoadGraph, renames: Mapping[str, str], changed: Set[str]
) -> set[str]:
    """The changed ones, and those at which a change may enter a cycle in another way."""
    inside, earlier_paths = _in_possible_cycles(now, changed), {new: old for old, new in renames.items()}
    starts = _declared_entries(now).difference(renames.get(each, each) for each in _declared_entries(then))
    for path in changed - inside:
        earlier_links = _running_links(then, earlier_paths.get(path, path))
        before = [(renames.get(target, target), kind) for target, kind in _imported(earlier_links)]
        shifted = filter(now.has, _shifted(before, _imported(_running_links(now, path))))
        starts |= now.started_by(list(shifted)).difference(now.packages_above(path))
    return inside | _first_in_possible_cycles(now, starts)


def _declared_entries(graph: LoadGraph) -> set[str]:
    """Only in the languages where not just any file is an entry."""
    loaders = filter(None, set(map(loader_of, graph.codebase.links)))
    found = (loader.entries(graph) for loader in loaders if not loader.ANY_FILE_IS_AN_ENTRY)
    return set(filter(graph.has, chain.from_iterable(found)))


def _imported(links: Iterable[Link]) -> list[tuple[str, Kind]]:
    return list(dict.fromkeys((link.target, link.site.kind) for link in links if link.target))


def _shifted(before: list[tuple[str, Kind]], after: list[tuple[str, Kind]]) -> set[str]:
    """The targets of the imports that came, went or changed places."""
    kept = set(before).intersection(after)
    places = zip(filter(kept.__contains__, before), filter(kept.__contains__, after), strict=True)
    in_place = {one for one, other in places if one == other}
    return {target for target, _ in {*before, *after} - in_place}


def _in_possible_cycles(graph: LoadGraph, paths: Iterable[str]) -> set[str]:
    paths, knot_of = set(paths), graph.knot_finder()
    knotted = set(filter(knot_of, paths))
    groups = components(sorted(knotted), lambda file: _touched_by(graph, file) & knot_of(file))
    in_cycles = knotted.intersection(chain.from_iterable(files for files in groups if len(files) > 1))
    return in_cycles.union(path for path in paths if _imports_itself(graph, path))


def _first_in_possible_cycles(graph: LoadGraph, paths: Collection[str]) -> set[str]:
    """The files at which loading these could come to one."""
    reached = {*paths, *nearest_first(paths, partial(_touched_by, graph))}
    inside = _in_possible_cycles(graph, filter(graph.has, reached))
    met = nearest_first(paths, lambda file: () if file in inside else _touched_by(graph, file))
    return inside.intersection(chain(paths, met))


def _touched_by(graph: LoadGraph, path: str) -> frozenset[str]:
    """The files that its imports start or give it a hold on. Its own packages have started already."""
    if not (links := _running_links(graph, path)):
        return frozenset()
    targets = [link.target for link in links if link.target]
    # `import a.b` binds `a`.
    taken_whole = [link.target for link in links if link.target and not link.site.names]
    started = graph.started_by(targets).difference(graph.packages_above(path))
    return started.union(targets, graph.started_by(taken_whole))


def _imports_itself(graph: LoadGraph, path: str) -> bool:
    return any(link.target == path for link in _running_links(graph, path))


def _running_links(graph: LoadGraph, path: str) -> list[Link]:
    links = graph.codebase.links[path] if graph.has(path) else ()
    return [link for link in links if link.site.kind is not Kind.TYPE]
