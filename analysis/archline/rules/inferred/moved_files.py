"""Holds a file that has moved to another folder to the order that a baseline records.

Against a reference its imports are old. But they now join other folders, and a plain check fails on those
that go against that order. So the branch that moves the file has to fail too.
"""

from collections.abc import Callable, Collection, Iterable, Sequence, Set
from itertools import chain

from archline.graph.codebase import Change
from archline.graph.imports import FileEdge
from archline.rules.findings import Violation
from archline.rules.inferred.checker import InferredChecker
from archline.rules.inferred.since_baseline import SinceBaseline


class WithMovedFiles:
    """It answers as `since` does, and adds what `plain` has against the `moved` files."""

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
