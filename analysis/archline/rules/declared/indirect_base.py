"""The base class of the rules that also follow indirect imports: `layers`, `forbidden` and `independent`.

A subclass says which files may not reach which. The search itself is in `indirect_imports.py`.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import cast

from archline.graph.imports import FileEdge
from archline.rules.baseline.file_format import CHAIN_END
from archline.rules.declared.base import RuleChecker
from archline.rules.declared.context import CheckContext
from archline.rules.declared.edge_status import BASELINED, NEW, OLD, EdgeStatus
from archline.rules.declared.indirect_imports import RECORDED_END, ChainFinder, MarkedStatus, Members
from archline.rules.findings import Violation, whole_imports
from archline.settings.loaded import DeclaredRule

# Searching forwards from each of many containers would cross the project's shared code each time, while
# few files lead into any one container. So with more containers than this, the search runs backwards.
_FEW_CONTAINERS = 8
_MOST_GUESSES = 5

EXTERNAL_BIT = 1  # The bit of every external package that a rule bans.


class IndirectRuleChecker(RuleChecker):
    """A subclass adds its `Members` to `_groups`, and defines `_headline`."""

    def __init__(
        self, declared: DeclaredRule, context: CheckContext, is_indirect: bool, external: Iterable[str] = ()
    ) -> None:
        super().__init__(declared, context, external)
        self._is_indirect = is_indirect
        # Each group is checked apart, by the finder of the same number. Only a rule with containers has
        # more than one.
        self._groups: list[Members] = []
        self._finders: list[ChainFinder] = []
        self._groups_holding: dict[str, list[int]] = {}  # For each file, those whose finders hold its edges.
        self._groups_banning: dict[str, list[int]] = {}  # Searching backwards, those that start from it.
        self._statuses: dict[str, dict[str, MarkedStatus]] = {}
        self._guessed_new: dict[FileEdge, MarkedStatus] = {}  # Each with its true status.

    def _headline(self, group: int, source: str, target: str) -> str:
        """The sentence that says why the one member of a group may not reach the other."""
        raise NotImplementedError

    def why_checks_nothing(self) -> str | None:
        for members in self._groups:
            present = reduce(or_, set(members.parts.values()), EXTERNAL_BIT if self._external else 0)
            if any(bits & present and self.reads(path) for path, bits in members.forbidden.items()):
                return None
        return "no file that it reads has another that it may not import"

    def start(self) -> None:
        importers = self._importers if len(self._groups) > _FEW_CONTAINERS else None
        self._finders = [
            ChainFinder(members, self._edges, self._is_indirect, importers) for members in self._groups
        ]
        for group, finder in enumerate(self._finders):
            for path in finder.edges:
                self._groups_holding.setdefault(path, []).append(group)
            for path in finder.banned_members() if importers else ():
                self._groups_banning.setdefault(path, []).append(group)
        self._guess_new_edges()

    def _edges(self, path: str) -> Mapping[str, MarkedStatus]:
        if path not in self._statuses:
            statuses = self._statuses[path] = cast(dict[str, MarkedStatus], self.edge_statuses(path))
            for target in statuses.keys() & self.baselined(path, CHAIN_END):
                statuses[target] += RECORDED_END
            # An external module becomes a member when an import of it is first seen.
            for module in statuses.keys() - self.tree.files if self._external else ():
                self._groups[0].parts[module] = EXTERNAL_BIT
        return self._statuses[path]

    def _importers(self, path: str) -> Iterable[str]:
        return self.context.codebase.importers.get(path, ())

    def update(self, touched: Iterable[str]) -> set[str]:
        super().update(touched)
        affected = {path for edge in list(self._guessed_new) for path in self._undo_guess(edge)}
        before = {path: self._statuses.pop(path, None) for path in touched}
        changed = [path for path, edges in before.items() if edges != self._edges(path)]
        affected |= self._update_finders(changed)
        return affected | self._guess_new_edges()

    def _update_finders(self, changed: list[str]) -> set[str]:
        """Tell the finders that these files have other edges. Returns the files that this affects."""
        affected: set[str] = set()
        groups: Iterable[int] = range(len(self._finders) if changed else 0)
        if len(self._finders) > _FEW_CONTAINERS:  # Tell only those that know an end of one of the edges.
            ends = {*changed, *(target for path in changed for target in self._edges(path))}
            indexes = self._groups_holding, self._groups_banning
            groups = {group for path in ends for index in indexes for group in index.get(path, ())}
        for group in groups:
            for path in self._finders[group].update(changed):
                affected.add(path)
                if group not in (holding := self._groups_holding.setdefault(path, [])):
                    holding[:] = sorted([*holding, group])
        return affected

    def candidate_files(self) -> Iterable[str]:
        return self._groups_holding

    def _blamed_edges(self, path: str) -> dict[str, tuple[int, EdgeStatus, int]]:
        """By target: the first group that blames the edge, the edge's status, and the offending bits."""
        return {
            target: (group, status, bits)
            for group in reversed(self._groups_holding.get(path, ()))
            for target, status, bits in self._finders[group].blamed_edges(path)
        }

    def violations(self, path: str) -> Iterator[Violation]:
        blamed = self._blamed_edges(path)
        imports = self.imports(path) if blamed else {}
        for target, (group, status, bits) in blamed.items():
            files = self._finders[group].chain(path, target, status, bits)
            message = self._headline(group, files[0], files[-1])
            chain = tuple(pairwise(files)) if len(files) > 2 else ()
            if chain:
                names = " -> ".join([self.tree.modules.get(file, file) for file in files])
                message += f" It does so through {names}."
            sites = whole_imports(imports[target])
            yield self.violation((path, target), message, self.is_known(status), sites, chain)

    def chain_ends(self, edges: Iterable[FileEdge]) -> set[FileEdge]:
        starts: dict[int, set[str]] = {}
        for source, target in edges:
            for group in self._groups_holding.get(source, ()):
                starts.setdefault(group, set()).add(target)
        return {edge for group, files in starts.items() for edge in self._finders[group].last_edges(files)}

    def _guess_new_edges(self) -> set[str]:
        """With a baseline and no reference, guess which edges are new. Returns the files that this affects.

        One new import in the middle of many chains would otherwise be reported at the start of each. So
        take one such chain, try each of its edges as the new one, and keep the guess that leaves the
        fewest findings.
        """
        affected: set[str] = set()
        if self.context.reference or not self.context.has_baseline:
            return affected
        guesses = self._guessed_new
        while len(guesses) < _MOST_GUESSES and len(chains := self._unexplained_chains()) > 1:
            group, blamed = chains[0][0], chains[0][1:]
            findings_left = {}
            for edge in pairwise(self._finders[group].chain(*blamed)):
                source, target = edge
                if edge not in guesses and self._edges(source)[target] % RECORDED_END < BASELINED:
                    affected |= self._guess_new(edge)
                    is_blamed = target in self._blamed_edges(source)
                    findings_left[edge] = len(self._unexplained_chains()) + is_blamed + len(guesses)
                    affected |= self._undo_guess(edge)
            best = min(findings_left, key=findings_left.__getitem__)
            if findings_left[best] > len(chains) + len(guesses):
                break
            affected |= self._guess_new(best)
        return affected

    def _unexplained_chains(self) -> list[tuple[int, str, str, EdgeStatus, int]]:
        """The old edges that are blamed for an indirect import: group, source, target, status and bits."""
        return sorted(
            (group, path, target, status, bits)
            for path in self._groups_holding
            for target, (group, status, bits) in self._blamed_edges(path).items()
            if status is OLD
            and not (path in self._groups[group].parts and target in self._groups[group].parts)
        )

    def _guess_new(self, edge: FileEdge) -> set[str]:
        old = self._guessed_new[edge] = self._statuses[edge[0]][edge[1]]
        return self._set_status(edge, old - OLD + NEW)  # This keeps the mark of a recorded end.

    def _undo_guess(self, edge: FileEdge) -> set[str]:
        return self._set_status(edge, self._guessed_new.pop(edge))

    def _set_status(self, edge: FileEdge, status: MarkedStatus) -> set[str]:
        source, target = edge
        # A copy, as the finders hold the present mapping and compare it with the next.
        self._statuses[source] = {**self._statuses[source], target: status}
        return self._update_finders([source])
