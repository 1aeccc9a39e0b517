"""Holds a file that has moved to another folder to the order of its new place.

Against a reference its imports are old. But they now join other folders, and can go against their order.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence, Set
from functools import cached_property
from itertools import chain

from msgspec.structs import replace

from archline.graph.algorithms import shortest_path
from archline.graph.codebase import Change, Reference
from archline.graph.imports import FileEdge
from archline.rules.findings import Violation
from archline.rules.inferred.checker import InferredChecker
from archline.rules.inferred.since_baseline import SinceBaseline
from archline.structure.order.policy import Policy
from archline.structure.order.project_order import ProjectOrder
from archline.structure.order.sibling_graph import (
    SiblingEdge,
    SiblingGraph,
    folder_of,
    folders_above,
    is_folder,
)


def without_new_crossings(reference: Reference, moved: Set[str], policy: Policy) -> Reference:
    """The reference, less the imports that a move has made the first to lead back between two folders."""
    crossings, earlier = _Crossings(reference, policy), reference.codebase
    importers = (each for path in moved for each in earlier.importers.get(crossings.earlier_path(path), ()))
    edges = dict(reference.edges)
    for source in {*moved, *(reference.renames.get(each, each) for each in importers)}:
        edges[source] = {
            target: edge
            for target, edge in edges[source].items()
            if moved.isdisjoint((source, target)) or not crossings.is_new(source, target)
        }
    return replace(reference, edges=edges)


class _Crossings:
    """Tells which of a reference's imports lead back between two folders only since their files moved."""

    def __init__(self, reference: Reference, policy: Policy) -> None:
        self._reference, self._policy = reference, policy
        self._earlier_paths = {now: then for then, now in reference.renames.items()}
        self._before = ProjectOrder.of_edges(reference.codebase.edges, reference.codebase.roles, policy)

    def earlier_path(self, path: str) -> str:
        return self._earlier_paths.get(path, path)

    def is_new(self, source: str, target: str) -> bool:
        folder, edge = self._before.nesting.fork(source, target)
        if not all(map(is_folder, edge)):
            return False
        if not self._lasting_folders.issuperset(edge):
            return self._goes_up_only_now(source, target)
        graph = self._before.graph(folder)
        return edge not in graph.binding and edge not in graph.weak and _has_way_back(graph, edge)

    def _goes_up_only_now(self, source: str, target: str) -> bool:
        """A new folder had no place in the order. It may be an old one by another name, with its cycles."""
        folder, edge = self._after.nesting.fork(source, target)
        then, earlier_edge = self._before.nesting.fork(self.earlier_path(source), self.earlier_path(target))
        was_in_cycle = _has_way_back(self._before.graph(then), earlier_edge)
        return not was_in_cycle and edge in self._after.upward(folder)

    @cached_property
    def _lasting_folders(self) -> set[str]:
        """Those that keep over half of their files. Any other may have passed its name on to a stranger."""
        reference = self._reference
        held = Counter(chain.from_iterable(map(_folders_around, reference.codebase.edges)))
        lost = Counter(
            folder
            for then, now in reference.renames.items()
            for folder in _folders_around(then) - _folders_around(now)
        )
        return {folder for folder, count in held.items() if 2 * lost[folder] < count}

    @cached_property
    def _after(self) -> ProjectOrder:
        """The order of the same imports, with the files where they are now."""
        renames, roles = self._reference.renames, self._reference.codebase.roles
        moved_roles = {renames.get(path, path): role for path, role in roles.items()}
        return ProjectOrder.of_edges(self._reference.edges, moved_roles, self._policy)


def _folders_around(path: str) -> set[str]:
    folder = folder_of(path)
    return {folder, *folders_above(folder)}


def _has_way_back(graph: SiblingGraph, edge: SiblingEdge) -> bool:
    return bool(shortest_path(edge[1], edge[0], lambda name: [b for a, b in graph.binding if a == name]))


class WithMovedFiles:
    """It answers as `since` does, and adds what a plain check with a baseline has against the `moved` files.

    So a branch that passes does not fail that check once it is merged.
    """

    def __init__(
        self,
        since: InferredChecker,
        plain: SinceBaseline,
        moved: Set[str],
        plain_codes: Callable[[str], Set[str]],  # Those that a plain check looks for in a file.
    ) -> None:
        self._since, self._plain, self._moved, self._plain_codes = since, plain, moved, plain_codes

    def prepare(self) -> None:
        self._since.prepare()
        self._plain.prepare()

    def update(self, change: Change) -> set[str]:
        return self._since.update(change) | self._plain.update(change)

    def settle(self) -> set[str]:
        return self._since.settle() | self._plain.settle()

    def parted(self) -> dict[str, str]:
        return self._since.parted()

    def flagged(self) -> Iterable[str]:
        return {*self._since.flagged(), *self._plain.flagged()}

    def violations(self, path: str) -> Sequence[Violation]:
        found = {each.target: each for each in self._since.violations(path)}
        for each in filter(self._comes_of_move, self._plain.violations(path)):
            if each.target not in found or not _fails(found[each.target]):
                found[each.target] = each
        return list(found.values())

    def _comes_of_move(self, violation: Violation) -> bool:
        files = chain((violation.source, violation.target), *violation.chain)
        is_sought = violation.code in self._plain_codes(violation.source)
        return _fails(violation) and is_sought and not self._moved.isdisjoint(files)

    def cycle_closed_by(self, file_edge: FileEdge, avoided: Collection[FileEdge] = ()) -> Violation | None:
        return self._since.cycle_closed_by(file_edge, avoided)


def _fails(violation: Violation) -> bool:
    return not violation.known and violation.severity != "hint"
