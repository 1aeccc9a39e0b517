"""Has a baseline remember the inferred order: for each folder, its children from the top down.

Every import that the baseline does not name went down that order. So any other that goes up it is new.
"""

from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping
from itertools import chain

from archline.graph.codebase import Codebase
from archline.graph.imports import FileEdge, Role
from archline.languages.file_names import is_entry
from archline.rules.baseline.file_format import ALLOWED, ORDER, BaselineEntry, order_entry, order_in
from archline.structure.order.nesting import Nesting
from archline.structure.order.policy import BINDING, Policy
from archline.structure.order.project_order import ProjectOrder
from archline.structure.order.sibling_graph import folder_of, fork, has_entry_file, is_folder


def order_entries(
    codebase: Codebase, policy: Policy, is_wanted: Callable[[str], bool], named: Container[FileEdge]
) -> Iterator[BaselineEntry]:
    """One for each wanted folder in which a child imports another. An entry file has no place of its own.

    Imports that go up, as a rule or a manifest may allow, get an entry too, unless they are `named` already.
    """
    order = ProjectOrder.of_edges(codebase.edges, codebase.roles, policy)
    for folder in filter(is_wanted, order.linked_folders()):
        graph = order.graph(folder)
        if not all(map(has_entry_file, (*graph.binding, *graph.weak))):
            scores = order.folder(folder).scores
            ranked = sorted((-score, name) for name, score in scores.items() if not is_entry(name))
            yield order_entry(folder, [name for _, name in ranked])
        upward = (each for edge in order.upward(folder) for each in graph.binding[edge])
        yield from (BaselineEntry(*each, ALLOWED) for each in upward if each not in named)


def renamed_order(entry: BaselineEntry, renames: Mapping[str, str]) -> BaselineEntry:
    """`renames` has files and folders. A child that has moved to another folder loses its place."""

    def renamed(sibling: str) -> str:
        path = sibling.removesuffix("/")
        return renames.get(path, path) + "/" * is_folder(sibling)

    folder, children = order_in(entry)
    stayed = [renamed(name) for name in children if folder_of(renamed(name)) == renamed(folder_of(name))]
    folder = renamed(folder)
    return order_entry(folder, [name for name in stayed if name.startswith(folder)])


class RecordedOrder:
    """A merge can leave a folder with several orders. An import then has to go up them all."""

    def __init__(self, entries: Collection[BaselineEntry]) -> None:
        self._named = {(entry.source, entry.target) for entry in entries}
        self._ranks: dict[str, list[dict[str, int]]] = {}  # By folder. The top has rank 0.
        lifted: dict[str, str] = {}
        for folder, children in sorted(order_in(entry) for entry in entries if entry.code == ORDER):
            self._ranks.setdefault(folder, []).append({name: rank for rank, name in enumerate(children)})
            lifted |= {name: folder for name in children if folder_of(name) != folder}
        self._nesting = Nesting(lifted)

    def rising(self, codebase: Codebase, policy: Policy, sources: Iterable[str]) -> set[FileEdge]:
        """The binding edges of these files that go up the order, and are new."""
        return {
            (source, target)
            for source in sources
            for target in codebase.edges.get(source, ())
            if self._goes_up(source, target) and _binds(codebase, policy, source, target)
        }

    def _goes_up(self, source: str, target: str) -> bool:
        folder, (here, there) = self._nesting.fork(source, target)
        steps = [
            each[here] - each[there] for each in self._ranks.get(folder, ()) if here in each and there in each
        ]
        return bool(steps) and min(steps) > 0 and (source, target) not in self._named

    def is_lacking(self, codebase: Codebase, policy: Policy, is_wanted: Callable[[str], bool]) -> bool:
        """Is there a wanted folder whose order was never recorded, or in which something has been renamed?"""
        unordered = (
            (source, target)
            for source, targets in codebase.edges.items()
            if self._ranks.keys().isdisjoint(self._nesting.lineage(source))
            for target in targets
            if _binds(codebase, policy, source, target)
        )
        forks = (fork(*edge) for edge in unordered)
        folders = chain(
            (folder for folder, edge in forks if not has_entry_file(edge)), self._renamed_in(codebase)
        )
        return any(map(is_wanted, folders))

    def _renamed_in(self, codebase: Codebase) -> set[str]:
        """The folders that have lost a child and gained another."""
        nesting = self._nesting
        recorded = {name for orders in self._ranks.values() for ranks in orders for name in ranks}
        files = (path for path, role in codebase.roles.items() if role is not Role.TEST)
        present = {name for path in files for name in nesting.lineage(path) if name and not is_entry(name)}
        return set(map(nesting.parent, recorded - present)) & set(map(nesting.parent, present - recorded))


def _binds(codebase: Codebase, policy: Policy, source: str, target: str) -> bool:
    kind, roles, edge = codebase.edges[source][target].kind, codebase.roles, fork(source, target)[1]
    return policy.influence((source, target), edge, kind, roles[source], roles[target]) is BINDING
