"""Lets the order that a baseline records stand in for a reference.

An import that goes up that order is new. The code without those imports is therefore a reference, and they
are judged against it as `--since` would judge them. Of the other imports nothing is known, and they are
checked as they would be with no reference.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set

from msgspec.structs import replace

from archline.graph.codebase import Change, Codebase, Reference
from archline.graph.imports import FileEdge
from archline.rules.baseline.orders import RecordedOrder
from archline.rules.findings import Violation
from archline.rules.inferred.checker import InferredChecker
from archline.structure.order.policy import Policy


class SinceBaseline:
    """It answers as an `InferredChecker` does."""

    def __init__(
        self,
        codebase: Codebase,
        policy: Policy,
        lifted: Mapping[str, str],
        order: RecordedOrder,
        commented: Set[FileEdge],  # Those of the policy's excused edges that a comment excuses.
        is_sought_in: Callable[[str], bool],
    ) -> None:
        self._codebase, self._policy, self._lifted = codebase, policy, lifted
        self._order, self._commented, self._is_sought_in = order, commented, is_sought_in
        self._uncommented = replace(policy, excused=policy.excused - commented)
        self._start_over()

    def _start_over(self) -> None:
        self._new = self._rising(self._codebase.edges, self._policy)
        earlier = _without(self._codebase, self._new) if self._new else self._codebase
        self._of_rest = InferredChecker(earlier, None, self._policy, self._lifted)
        self._of_new = self._since(earlier, self._policy) if self._new else self._of_rest
        self._of_commented: InferredChecker | None = None  # Made when first needed.

    def _rising(self, sources: Iterable[str], policy: Policy) -> set[FileEdge]:
        return {
            edge
            for edge in self._order.rising(self._codebase, policy, sources)
            if self._is_sought_in(edge[0])
        }

    def _since(self, earlier: Codebase, policy: Policy) -> InferredChecker:
        return InferredChecker(self._codebase, Reference(earlier, {}, earlier.edges), policy)

    def prepare(self) -> None:
        self._of_rest.prepare()

    def update(self, change: Change) -> set[str]:
        if not (change.edges_before or change.reshaped):
            return self._of_rest.update(change)
        sources = self._codebase.edges if change.reshaped else change.edges_before
        if self._new or self._rising(sources, self._policy):
            self._start_over()  # The reference follows the code, so any verdict may differ.
            return {*change.edges_before, *self._codebase.edges}
        self._of_commented = None
        return self._of_rest.update(change).union(source for source, _ in self._commented)

    def settle(self) -> set[str]:
        return self._of_rest.settle()

    def parted(self) -> dict[str, str]:
        return self._of_rest.parted()

    def flagged(self) -> Iterable[str]:
        return {*self._of_rest.flagged(), *self._of_new.flagged()}

    def violations(self, path: str) -> Sequence[Violation]:
        found = [*self._of_rest.violations(path)]
        if any((path, target) in self._new for target in self._codebase.edges[path]):
            found += (each for each in self._of_new.violations(path) if (path, each.target) in self._new)
        return [*found, *self._only_commented(path, {each.target for each in found})]

    def _only_commented(self, path: str, reported: Set[str]) -> list[Violation]:
        """Those that a comment keeps from being new, and that only a reference shows. So it is in use."""
        edges = self._rising([path], self._uncommented) & self._commented if self._commented else ()
        if not (silent := {target for _, target in edges} - reported):
            return []
        if self._of_commented is None:
            earlier = _without(self._codebase, self._rising(self._codebase.edges, self._uncommented))
            self._of_commented = self._since(earlier, self._uncommented)
        found = self._of_commented.violations(path)
        return [replace(each, known=True) for each in found if each.target in silent]

    def cycle_closed_by(self, file_edge: FileEdge, avoided: Collection[FileEdge] = ()) -> Violation | None:
        is_of_rest = file_edge not in self._new and file_edge not in self._policy.excused
        return (self._of_rest if is_of_rest else self._of_new).cycle_closed_by(file_edge, avoided)


def _without(codebase: Codebase, edges: Iterable[FileEdge]) -> Codebase:
    earlier = codebase.copy()
    for source, target in edges:
        earlier.set_edges(
            source, {path: edge for path, edge in earlier.edges[source].items() if path != target}
        )
    return earlier
