"""Finds the chains by which some files reach others that they must not, and the link to blame.

The files that a rule names are *members*. Each is one or more targets, a bit for each, and has the bits
of the targets forbidden to it. A chain leaves a member, passes through other files, and ends at a member.
Two spreads run over those other files: the forbidden bits flow along the imports, and the targets' bits
against them. An edge lies on an illegal chain where the two meet.

Every bit runs in three lanes, and the standing of an edge decides which it passes:

    lane     before the edge           after the edge
    open     no excused link           only old links, none excused
    fresh    any link                  no new link, and a last one that the baseline lacks
    whole    no new link               any link

A link that a comment excuses ends the forbidden bits in every lane.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from operator import or_

from archline.graph.algorithms import trace
from archline.graph.imports import FileEdge
from archline.rules.declared.base import BASELINED, COMMENTED, NEW, OLD
from archline.rules.declared.reachability import Spread

RECORDED = 4  # Added to a standing: the baseline has this edge as the end of a chain.
# When more files than this lead to the targets, so does the shared core, and with it nearly every file.
MOST_BEHIND = 200
_NO_EDGES: Mapping[str, int] = {}

Standings = Callable[[str], Mapping[str, int]]
Importers = Callable[[str], Iterable[str]]


class Corridor:
    """Holds only the edges that the sources lead to or, given `importers`, those that lead to the targets."""

    def __init__(
        self,
        targets: dict[str, int],  # Has every member.
        forbidden: Mapping[str, int],
        standings: Standings,
        is_indirect: bool,
        importers: Importers | None = None,
    ) -> None:
        self.targets, self.forbidden = targets, forbidden
        self._banned = reduce(or_, set(forbidden.values()), 0)
        self._standings, self._is_indirect, self._importers = standings, is_indirect, importers
        self._width = width = max((*targets.values(), *forbidden.values(), 1)).bit_length()
        self._lanes = 1 | 1 << width | 1 << 2 * width  # Multiplying by this copies bits into every lane.
        self._open = open_ = (1 << width) - 1
        self._fresh, self._whole = fresh, whole = open_ << width, open_ << 2 * width
        self._along = {OLD: -1, NEW: open_ | fresh, BASELINED: fresh | whole, COMMENTED: 0}
        self._along |= {standing + RECORDED: lanes for standing, lanes in self._along.items()}
        self._against = {OLD: -1, BASELINED: fresh | whole}
        self._against_last = {OLD: -1, OLD + RECORDED: open_ | whole}
        self._given: dict[str, int] = {}
        self._begin()

    def _begin(self) -> None:
        self._ahead, self._behind = Spread(), Spread()  # The forbidden bits, and the targets' bits.
        self.edges: dict[str, Mapping[str, int]] = {}
        self._users: dict[str, set[str]] = defaultdict(set)  # The held edges into each file between.
        self._between: set[str] = set()  # It never shrinks, as more files change no answer.
        self._tails: dict[tuple[str, int], list[str]] = {}
        self._readers: dict[tuple[str, int], set[str]] = defaultdict(set)  # The files shown each tail.
        self._with_heads: set[str] = set()
        if self._importers:
            self.update({path for node in self.goals() for path in self._importers(node)})
        else:
            self.edges = {path: _NO_EDGES for path, bits in self.forbidden.items() if bits}
            self.update(self.edges)

    def goals(self) -> list[str]:
        """The members that some other member must not reach."""
        return [node for node, bits in self.targets.items() if bits & self._banned]

    def update(self, touched: Iterable[str]) -> set[str]:
        """Catch up with these files' edges. Returns the files whose verdicts or chains may differ."""
        waiting, changed, rerouted = set(touched), set[str](), set[FileEdge]()
        while waiting:
            path = waiting.pop()
            before, edges = self.edges.get(path, {}), self._held(path)
            if edges == before:
                continue
            self.edges[path] = edges
            changed.add(path)
            if not self._is_indirect:
                continue
            differing = [t for t in before.keys() | edges.keys() if before.get(t) != edges.get(t)]
            for target in differing if before else edges:
                self._connect(path, target, edges.get(target))
            if self._tails and path not in self.targets:
                rerouted.update((path, target) for target in differing)
            if not self._importers:
                entered = [node for node in edges if node not in self.targets and node not in self._between]
                self._between.update(entered)
                self.edges.update(dict.fromkeys(entered, _NO_EDGES))
                waiting.update(entered)
                changed.update(entered)
            elif path not in self.targets and path not in self._between:
                self._between.add(path)
                waiting.update(self._importers(path))
                if len(self._between) > MOST_BEHIND:
                    held, self._importers = set(self.edges), None
                    self._begin()
                    return held.union(self.edges)
        if not changed:
            return changed
        behind = self._behind.settle()
        changed.update(self._ahead.settle(), behind, self._with_heads)
        self._with_heads.clear()
        for node, bits in behind.items():
            bits |= bits >> self._width  # A known link pairs unlike lanes.
            changed.update([user for user in self._users[node] if self._forbids(user) & bits])
        leading = {path for path, target in rerouted if target in behind or self._leads(target)}
        return changed | self._drop_tails(leading)

    def _held(self, path: str) -> Mapping[str, int]:
        if not (self.forbidden.get(path) if path in self.targets else self._is_indirect):
            return {}
        if not self._importers:
            return self._standings(path) if path in self.targets or path in self._between else {}
        edges = self._standings(path).items()
        return {
            node: standing
            for node, standing in edges
            if node in self._between or self.targets.get(node, 0) & self._banned
        }

    def _connect(self, source: str, target: str, standing: int | None) -> None:
        along = 0 if standing is None else self._along[standing]
        if target not in self.targets:
            (self._users[target].discard if standing is None else self._users[target].add)(source)
            if source in self.targets:
                self._ahead.seed(target, source, self._forbids(source) & along)
            else:
                self._ahead.link(source, target, along)
                self._behind.link(target, source, self._passes_back(target, standing))
        elif source not in self.targets:
            self._behind.seed(source, target, self._leads(target) & self._passes_back(target, standing))

    def _passes_back(self, target: str, standing: int | None) -> int:
        if standing is None:
            return 0
        if target in self.targets:
            return self._against_last.get(standing, self._whole)
        return self._against.get(standing % RECORDED, self._whole)

    def _forbids(self, path: str) -> int:
        if path not in self.targets:
            return self._ahead.bits[path]
        if path not in self._given:
            self._given[path] = self.forbidden.get(path, 0) * self._lanes
        return self._given[path]

    def _leads(self, node: str) -> int:
        bits = self.targets.get(node)
        return self._behind.bits[node] if bits is None else bits * self._lanes

    def verdicts(self, path: str) -> list[tuple[str, int, int]]:
        """The file's edges that are to blame: each one's target, standing and offending bits."""
        edges = self.edges.get(path)
        if not edges or not (forbids := self._forbids(path)):
            return []
        found = []
        is_first = path in self.targets
        for target, marked in edges.items():
            if not (leads := self._leads(target)):
                continue
            standing, is_last, met = marked % RECORDED, target in self.targets, forbids & leads
            if standing >= BASELINED:
                bits = forbids << self._width & leads & self._whole
            elif is_first and standing == OLD:
                bits = met & self._open
            elif standing == NEW:
                if not is_first and not is_last:
                    met &= ~self._behind.bits[path]  # It led there before, so this link adds nothing.
                bits = met & self._open or (0 if is_last and marked >= RECORDED else met & self._fresh)
            else:
                # An old last link that only accepted first links lead to, and that the baseline lacks.
                bits = met & self._whole if is_last and marked == OLD and not met & self._open else 0
            if bits:
                found.append((target, standing, bits))
        return found

    def chain(self, path: str, target: str, standing: int, bits: int) -> list[str]:
        """The files of the shortest chain behind a verdict. Of equally short ones, the first by name."""
        tail = [target]
        if target not in self.targets:
            if (target, bits) not in self._tails:
                self._tails[target, bits] = self._search(target, bits, self._steps_on)
            tail = self._tails[target, bits]
            self._readers[target, bits].add(path)
        if path in self.targets:
            return [path, *tail]
        self._with_heads.add(path)
        bits &= self._leads(tail[-1])
        head = self._search(path, bits >> self._width if standing >= BASELINED else bits, self._steps_back)
        return [*reversed(head), *tail]

    def _steps_on(self, path: str, bits: int) -> list[tuple[str, int]]:
        edges = self.edges[path].items()
        return [(node, bits & self._leads(node) & self._passes_back(node, mark)) for node, mark in edges]

    def _steps_back(self, path: str, bits: int) -> list[tuple[str, int]]:
        users = self._users[path]
        return [(user, bits & self._forbids(user) & self._along[self.edges[user][path]]) for user in users]

    def _search(self, start: str, bits: int, steps: Callable[[str, int], list[tuple[str, int]]]) -> list[str]:
        parents, queue = {start: start}, [start]
        for node in queue:
            for other in sorted([other for other, met in steps(node, bits) if met and other not in parents]):
                parents[other] = node
                if other in self.targets:
                    return trace(parents, other)
                queue.append(other)
        raise AssertionError("the spreads promised a chain")

    def _drop_tails(self, rerouted: set[str]) -> set[str]:
        """Forget the tails that start near enough to a changed file to pass through it."""
        if not rerouted:
            return set()
        distances, queue = dict.fromkeys(rerouted, 0), list(rerouted)
        for node in queue:
            for user in self._behind.outs[node].keys() - distances.keys():
                distances[user] = distances[node] + 1
                queue.append(user)
        readers: set[str] = set()
        for key, tail in list(self._tails.items()):
            if distances.get(key[0], len(tail)) < len(tail) - 1:
                del self._tails[key]
                readers |= self._readers.pop(key)
        return readers

    def last_links(self, starts: Iterable[str]) -> Iterable[FileEdge]:
        """The last links of the illegal chains that pass through these files."""
        seen = {start for start in starts if start not in self.targets}
        queue = list(seen)
        for path in queue:
            for target, marked in self.edges.get(path, {}).items():
                if target in self.targets:
                    if marked % RECORDED < BASELINED and self._forbids(path) & self._leads(target):
                        yield path, target
                elif marked % RECORDED != COMMENTED and target not in seen:
                    seen.add(target)
                    queue.append(target)
