"""Holds a file that has moved to another folder to the order of its new place.

Against a reference its imports are old. But they now join other folders, and can go against their order.
"""

from collections.abc import Callable, Collection, Iterable, Sequence, Set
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
from archline.structure.order.sibling_graph import is_folder


def without_new_crossings(reference: Reference, moved: Set[str], policy: Policy) -> Reference:
    """The reference, less the imports that a move has made the first to lead back between two folders."""
    earlier = reference.codebase
    order = ProjectOrder.of_edges(earlier.edges, earlier.roles, policy)
    earlier_paths = {now: then for then, now in reference.renames.items()}

    def is_new_crossing(source: str, target: str) -> bool:
        folder, (here, there) = order.nesting.fork(source, target)
        if not (is_folder(here) and is_folder(there) and folder in order.linked_folders()):
            return False
        graph = order.graph(folder)
        if (here, there) in graph.binding or (here, there) in graph.weak:
            return False
        return bool(shortest_path(there, here, lambda name: [b for a, b in graph.binding if a == name]))

    importers = (each for path in moved for each in earlier.importers.get(earlier_paths[path], ()))
    edges = dict(reference.edges)
    for source in {*moved, *(reference.renames.get(each, each) for each in importers)}:
        edges[source] = {
            target: edge
            for target, edge in edges[source].items()
            if moved.isdisjoint((source, target)) or not is_new_crossing(source, target)
        }
    return replace(reference, edges=edges)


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
